//! Reads a list of indicators: one to a line, or a table. JSON goes to `feeds`.

use std::collections::BTreeSet;

use dart_store::{Indicator, IndicatorKind};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down a table's header is looked for.
const MOST_TITLE_ROWS: usize = 20;
const LONGEST_UNREAD: usize = 200;
const VALUE_COLUMNS: &[&str] = &["value", "indicator", "indicatorvalue", "ioc", "iocvalue", "observable"];
const TYPE_COLUMNS: &[&str] = &["type", "kind", "indicatortype", "ioctype"];

/// What lists call each kind, in lowercase letters and digits alone.
const LABELS: &[(IndicatorKind, &str)] = &[
    (IndicatorKind::Address, "address ip ipaddress ipv4 ipv6 ipv4addr ipv6addr ipsrc ipdst srcip dstip"),
    (IndicatorKind::Domain, "domain domainname hostname fqdn"),
    (IndicatorKind::Url, "url"),
    (
        IndicatorKind::Hash,
        "hash md5 sha1 sha256 filehash filehashmd5 filehashsha1 filehashsha256 md5hash sha256hash",
    ),
    (IndicatorKind::Path, "path file filename filepath"),
    (IndicatorKind::Account, "account user username useraccount email emailsrc emailaddr"),
];
/// Values of these types can look like indicators, and are not.
const NOT_INDICATORS: &str =
    "link comment text other imphash ja3fingerprintmd5 regkey mutex targetuser targetemail targetmachine";

#[derive(Default)]
pub(super) struct Listed {
    pub(super) indicators: BTreeSet<Indicator>,
    pub(super) unread: Vec<String>,
}

impl Listed {
    /// Takes the indicators of one entry, or notes that it gave none.
    pub(super) fn take(&mut self, entry: &str, found: Vec<Indicator>) {
        if found.is_empty() {
            self.unread.push(entry.chars().take(LONGEST_UNREAD).collect());
        }
        self.indicators.extend(found);
    }
}

fn folded(label: &str) -> String {
    label.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

pub(super) fn kind_named(label: &str) -> Option<IndicatorKind> {
    let label = folded(label);
    LABELS.iter().find(|(_, names)| names.split(' ').any(|name| name == label)).map(|&(kind, _)| kind)
}

/// A value with a stated type. MISP joins two with a bar, as in `filename|sha256`.
pub(super) fn typed(label: &str, value: &str) -> Vec<Indicator> {
    if label.contains('|') {
        let parts = label.split('|').zip(value.split('|'));
        // Beside a hash, the name is only what one sample was called.
        let parts = parts.filter(|(label, _)| *label != "filename");
        return parts.filter_map(|(label, value)| Indicator::of_kind(kind_named(label)?, value)).collect();
    }
    if NOT_INDICATORS.split(' ').any(|name| name == folded(label)) {
        return Vec::new();
    }
    let as_stated = kind_named(label).and_then(|kind| Indicator::of_kind(kind, value));
    as_stated.or_else(|| Indicator::parse(value)).into_iter().collect()
}

pub(super) fn read(text: &str) -> Result<Listed, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_json = text.trim_start().starts_with('{')
        || text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let listed = match is_json {
        true => super::feeds::read(
            &serde_json::from_str(&text).map_err(|error| format!("it is not valid JSON: {error}"))?,
        ),
        false if text.trim_start().starts_with("<?xml") => {
            return Err("XML is not read; export STIX 2 or MISP as JSON".into());
        }
        false => table(&text).unwrap_or_else(|| lines(&text)),
    };
    if listed.indicators.is_empty() {
        return Err("it holds no indicator; a list is text with one to a line, CSV, STIX 2 or MISP".into());
    }
    Ok(listed)
}

/// The columns that a header names.
struct Columns {
    /// Each column of indicators, with its heading.
    values: Vec<(usize, String)>,
    kind: Option<usize>,
    for_detection: Option<usize>,
}

impl Columns {
    fn of(header: &csv::StringRecord) -> Option<Self> {
        let place = |names: &[&str]| header.iter().position(|cell| names.contains(&folded(cell).as_str()));
        let by_kind = header.iter().enumerate().filter(|(_, cell)| kind_named(cell).is_some());
        let values: Vec<_> = match place(VALUE_COLUMNS) {
            Some(column) => vec![(column, String::new())],
            None => by_kind.map(|(column, cell)| (column, cell.to_owned())).collect(),
        };
        let is_header = !values.is_empty()
            && header.len() > 1
            && header.iter().all(|cell| Indicator::parse(cell).is_none());
        is_header.then(|| Self { values, kind: place(TYPE_COLUMNS), for_detection: place(&["toids"]) })
    }

    fn indicators(&self, row: &csv::StringRecord) -> Vec<Indicator> {
        let cell = |column: Option<usize>| row.get(column?);
        if cell(self.for_detection).is_some_and(|flag| ["0", "false"].contains(&folded(flag).as_str())) {
            return Vec::new();
        }
        let of_column = |(column, heading): &(usize, String)| {
            let label = if heading.is_empty() { cell(self.kind).unwrap_or_default() } else { heading };
            typed(label, row.get(*column).unwrap_or_default())
        };
        self.values.iter().flat_map(of_column).collect()
    }
}

/// Only the columns of indicators are read, since others cite reports and sandboxes.
fn table(text: &str) -> Option<Listed> {
    SEPARATORS.into_iter().find_map(|separator| {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let rows: Vec<_> = format.from_reader(text.as_bytes()).into_records().flatten().collect();
        // Where several rows begin with a kind, `account,kim` is an entry and not a header.
        let is_labelled = |row: &&csv::StringRecord| row.get(0).and_then(kind_named).is_some();
        let has_labels = rows.iter().filter(is_labelled).count() > 1;
        let mut rows = rows.into_iter();
        let columns = rows.by_ref().take(MOST_TITLE_ROWS).find_map(|row| Columns::of(&row))?;
        if has_labels && columns.values.iter().any(|(column, _)| *column == 0) {
            return None;
        }
        let mut listed = Listed::default();
        for row in rows.filter(|row| !row.as_slice().is_empty() && !row.as_slice().starts_with('#')) {
            listed.take(&row.iter().collect::<Vec<_>>().join(", "), columns.indicators(&row));
        }
        Some(listed)
    })
}

fn lines(text: &str) -> Listed {
    let mut listed = Listed::default();
    let entries = text.lines().map(|line| line.split(" #").next().unwrap_or_default().trim());
    for line in entries.filter(|line| {
        line.contains(char::is_alphanumeric) && !line.starts_with('#') && !line.starts_with("//")
    }) {
        let line = line.trim_start_matches("- ").trim_start_matches("* ");
        let labelled =
            line.split_once([':', ',', ';', '\t', '=']).filter(|(label, _)| kind_named(label).is_some());
        let found = match labelled {
            Some((label, rest)) => typed(label, cells(rest).next().unwrap_or_default()),
            None => cells(line).filter_map(leading_indicator).collect(),
        };
        listed.take(line, found);
    }
    listed
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t', '|'])
}

/// A remark may follow an indicator, and a hosts file puts a null address before it. A name within prose is not taken.
fn leading_indicator(cell: &str) -> Option<Indicator> {
    let mut words = cell.split_whitespace().skip_while(|word| ["0.0.0.0", "127.0.0.1"].contains(word));
    Indicator::parse(cell).or_else(|| Indicator::parse(words.next()?))
}
