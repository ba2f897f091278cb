//! KAPE's target output: a folder for each drive, beside a copy log, a skip log and a console log.

use std::collections::BTreeMap;

use dart_core::Time;

use super::{Bundle, Collector, Item, path_key};
use crate::{Result, SkipKind, Times};

pub(super) const COLLECTOR: Collector = Collector { name: "kape", top_of, arrange };

const COPY_LOG: &str = "_copylog.csv";
const SKIP_LOG: &str = "_skiplog.csv";
const CONSOLE_LOG: &str = "_consolelog.txt";
const SHA1_DIGITS: usize = 40;
const FAILURES: [&str; 5] = ["| ERR]", "| FTL]", "| E]", "| F]", "Could not "];

type Row = BTreeMap<String, String>;

fn top_of(path: &[String]) -> Option<usize> {
    let (name, folders) = path.split_last()?;
    name.to_ascii_lowercase().contains(COPY_LOG).then_some(folders.len())
}

/// Some releases end the name in `.csv.csv`.
fn is_log(item: &Item, kind: &str) -> bool {
    item.path.len() == 1 && item.name().to_ascii_lowercase().contains(kind)
}

fn arrange(bundle: &mut Bundle<'_>) -> Result<()> {
    bundle.set_aside(|item| [COPY_LOG, SKIP_LOG, CONSOLE_LOG].iter().any(|kind| is_log(item, kind)));
    read_copy_log(bundle)?;
    for row in rows(bundle, SKIP_LOG)? {
        let reason = match field(&row, "Reason") {
            "Deduped" => "KAPE had already copied a file with the same content".to_owned(),
            reason => format!("KAPE skipped it: {reason}"),
        };
        bundle.skips.add(SkipKind::NotCollected, field(&row, "SourceFile"), reason);
    }
    for (_, log) in bundle.texts(|item| is_log(item, CONSOLE_LOG))? {
        for line in log.lines() {
            if let Some((_, rest)) = line.split_once("Machine name: ") {
                bundle.host = rest.split(',').next().map(|name| name.trim().to_owned());
            } else if FAILURES.iter().any(|words| line.contains(words)) {
                bundle.skips.add(SkipKind::NotCollected, "an entry in KAPE's log", line);
            }
        }
    }
    Ok(())
}

fn read_copy_log(bundle: &mut Bundle<'_>) -> Result<()> {
    let index = bundle.index(|item| item.path.join("/").to_lowercase());
    for row in rows(bundle, COPY_LOG)? {
        let (source, destination) =
            (field(&row, "SourceFile"), path_key(field(&row, "DestinationFile")).to_lowercase());
        // The destination starts with a folder of the machine that ran KAPE.
        let mut endings = destination.match_indices('/').map(|(slash, _)| &destination[slash + 1..]);
        let found = endings.find_map(|ending| index.get(ending)).or_else(|| index.get(&path_key(source)));
        let Some(&[position, ..]) = found.map(Vec::as_slice) else {
            bundle.skips.add(
                SkipKind::NotCollected,
                source,
                "it is listed as copied, but is not in the collection",
            );
            continue;
        };
        let time = |column| format!("{}Z", field(&row, column).trim_end_matches('Z')).parse::<Time>().ok();
        let item = &mut bundle.items[position];
        source.clone_into(&mut item.original);
        let sha1 = field(&row, "SourceFileSha1");
        item.sha1 = (sha1.len() == SHA1_DIGITS).then(|| sha1.to_lowercase());
        item.times = Times {
            created: time("CreatedOnUtc"),
            modified: time("ModifiedOnUtc"),
            accessed: time("LastAccessedOnUtc"),
            ..Times::default()
        };
    }
    Ok(())
}

fn rows(bundle: &mut Bundle<'_>, log: &str) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (member, text) in bundle.texts(|item| is_log(item, log))? {
        for row in csv::Reader::from_reader(text.as_bytes()).deserialize::<Row>() {
            match row {
                Ok(row) if row.contains_key("SourceFile") => rows.push(row),
                _ => {
                    let name = &bundle.source.listing.members[member].name;
                    bundle.skips.add(SkipKind::Damaged, name, "a row of this log is not as KAPE writes it");
                }
            }
        }
    }
    Ok(rows)
}

fn field<'a>(row: &'a Row, column: &str) -> &'a str {
    row.get(column).map_or("", String::as_str)
}
