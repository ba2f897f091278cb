//! Finds the events in an export: JSON, JSON lines, CSV with or without JSON inside, or a Log Analytics answer.

use std::borrow::Cow;
use std::io::Read;
use std::sync::LazyLock;

use dart_core::{Assumed, DateOrder, Locator, Record, Time};
use regex::Regex;
use serde::Deserialize;

use super::call::{self, Log};
use super::event::{Event, is_inner_event};
use super::tree::Tree;
use super::{aws, azure, entra, gcp, kubernetes, m365, okta, workspace};
use crate::dates::{Date, Stamp, explain_unread};
use crate::framework::{Input, Output, ParseError, Parser, Probe, Result, Tested};
use crate::json::objects;
use crate::table::{Header, Row};

pub(super) static PARSER: Parser = Parser {
    format: "cloud_audit",
    reads: "The audit logs of AWS, Microsoft 365, Entra ID, Azure, Google Cloud, Google Workspace, Okta and Kubernetes, \
            as JSON, JSON lines or CSV. Those of Entra ID and Okta have met only files built from their documentation.",
    artifacts: &[
        &aws::ARTIFACT,
        &m365::ARTIFACT,
        &entra::SIGN_IN_ARTIFACT,
        &entra::AUDIT_ARTIFACT,
        &azure::ARTIFACT,
        &gcp::ARTIFACT,
        &workspace::ARTIFACT,
        &okta::ARTIFACT,
        &kubernetes::ARTIFACT,
    ],
    tested: Tested::RealFiles,
    recognise,
    takes_message: Some(|message| message.starts_with('{') && is_event(message)),
    read,
    ..Parser::DEFAULT
};

/// The first to take an event reads it. Entra's events pass for Azure's, so they come earlier.
static LOGS: [&Log; 9] = [
    &aws::LOG,
    &m365::LOG,
    &entra::AUDIT,
    &entra::SIGN_INS,
    &azure::LOG,
    &gcp::LOG,
    &workspace::LOG,
    &okta::LOG,
    &kubernetes::LOG,
];
/// Fields that the store gives a meaning of its own, beside those of a call.
const RESERVED: [&str; 7] = ["process", "parent", "command_line", "path", "hash", "EventID", "Channel"];
const HEAD_BYTES: u64 = 64 << 10;

/// Every event has one of these keys, and other logs' JSON seldom does.
static MARKS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let keys = "event_?source|operation|operation_?name(?:value)?|activity(?:display)?name|ipaddress|logname|methodname\
                |applicationname|event_?type(?:_s)?|auditid";
    Regex::new(&format!(r#"(?i-u)"(?:{keys})\\?""#)).ok()
});
/// Every table has one of these in its header. Looking for them is quicker than splitting each file's first lines.
static COLUMN_MARKS: LazyLock<Option<regex::bytes::Regex>> = LazyLock::new(|| {
    let words = "event.?source|operation|activity|ip.?address|methodname|logname|applicationname|actor|audit|raweventdata|cloudtrail";
    regex::bytes::Regex::new(&format!("(?i-u){words}")).ok()
});
static COLUMN_NAMES: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""name"\s*:\s*"(\w+)"\s*,\s*"type""#).ok());

fn log_of(event: &Event<'_>) -> Option<&'static Log> {
    LOGS.into_iter().find(|log| (log.takes)(event) && event.has(log.times))
}

fn recognise(probe: &Probe<'_>) -> bool {
    let head = probe.text();
    // Searching the heads of binary files for a header would take a tenth of a hunt. Their zeros come early.
    let before_zeros = head.split('\0').next().unwrap_or_default();
    objects::from_first_objects(head).any(is_event)
        || is_query_answer(head)
        || table_header(before_zeros.as_bytes()).is_some()
}

/// `json` may go on after its first object.
fn is_event(json: &str) -> bool {
    MARKS.as_ref().is_some_and(|marks| marks.is_match(json))
        && Tree::deserialize(&mut serde_json::Deserializer::from_str(json)).is_ok_and(|mut tree| {
            tree.open_strings(0);
            log_of(&Event::new(&tree)).is_some()
        })
}

/// Log Analytics answers with `{"tables": [{"columns": […], "rows": [[…]]}]}`.
fn is_query_answer(head: &str) -> bool {
    let start = head.trim_start().strip_prefix('{').filter(|it| it.trim_start().starts_with("\"tables\""));
    start.zip(COLUMN_NAMES.as_ref()).is_some_and(|(start, names)| {
        has_known_columns(names.captures_iter(start).filter_map(|it| Some(it.get(1)?.as_str())))
    })
}

fn table_header(head: &[u8]) -> Option<Header> {
    let is_markup = matches!(head.trim_ascii_start().first(), Some(b'{' | b'[' | b'<'));
    if is_markup || !COLUMN_MARKS.as_ref().is_some_and(|marks| marks.is_match(head)) {
        return None;
    }
    let found = Header::find(head, |header| has_known_columns(header.names()).then_some(()));
    found.map(|(header, ())| header)
}

fn has_known_columns<'c>(columns: impl Iterator<Item = &'c str>) -> bool {
    let row = Tree::Object(columns.map(|name| (name.into(), Tree::Leaf("-".into()))).collect());
    row.members().iter().any(|(name, _)| is_inner_event(name)) || log_of(&Event::new(&row)).is_some()
}

fn read(input: &Input<'_>, out: &mut Output<'_>) -> Result<()> {
    let mut head = Vec::new();
    // Whatever stops this also stops the reading below, which reports it.
    let _ = input.text_stream()?.take(HEAD_BYTES).read_to_end(&mut head);
    let order = input.host.date_order;
    if let Some(header) = table_header(&head) {
        return header.each_row(input, out, |row, out| {
            let cells = header
                .names()
                .zip(row.cells())
                .map(|(name, text)| (name.into(), Tree::Leaf(text.trim().to_owned().into())));
            write(Tree::Object(cells.collect()), row.locator(), Dates::Table(row), out)
        });
    }
    // The rows of tables are numbered through the whole file.
    if out.takes_blocks() && !may_hold_tables(input) {
        return objects::each_object_in_blocks(input, out, &mut (), |(), json, at, out| {
            write(serde_json::from_str(json).map_err(ParseError::malformed)?, at, Dates::Stated(order), out)
        });
    }
    let mut rows = 0;
    objects::each_object(input, out, |json, at, out| {
        let tree: Tree<'_> = serde_json::from_str(json).map_err(ParseError::malformed)?;
        match tree.get("tables") {
            Some(tables) => tables.items().iter().try_for_each(|table| write_table(table, &mut rows, out)),
            None => write(tree, at, Dates::Stated(order), out),
        }
    })
}

fn may_hold_tables(input: &Input<'_>) -> bool {
    ["\"tables\"", "\"Tables\""].iter().any(|key| input.holds(key, |_| true).unwrap_or(true))
}

/// What settles a date that can be read in two ways.
#[derive(Clone, Copy)]
enum Dates<'d> {
    Table(&'d Row<'d>),
    Stated(Option<DateOrder>),
}

/// Providers log in UTC, with or without saying so. A portal's own spelling is in the viewer's zone, unless the
/// column's name says otherwise.
fn time(
    event: &Event<'_>,
    log: &Log,
    dates: Dates<'_>,
) -> std::result::Result<(Option<Time>, Assumed), String> {
    let name = event.find(log.times).map_or("", |(name, _)| name);
    let text = event.text(log.times).unwrap_or_default();
    let date = Date::parse(&text).ok_or_else(|| explain_unread(&text))?;
    let is_local = matches!(date.read(Some(DateOrder::DayFirst)), Some(Stamp::Local(_)));
    let assumed = Assumed {
        zone: is_local && text.find('-') != Some(4) && !name.ends_with("UTC"),
        ..Assumed::default()
    };
    let order = match dates {
        // The row reports a date that it cannot settle.
        Dates::Table(row) if date.is_ambiguous() && row.text(name).is_some() => {
            return Ok((row.time(name), assumed));
        }
        Dates::Table(_) => None,
        Dates::Stated(order) => order,
    };
    Ok((date.read(order).ok_or_else(|| explain_unread(&text))?.in_utc(), assumed))
}

/// `rows` counts those of the whole file.
fn write_table(table: &Tree<'_>, rows: &mut u64, out: &mut Output<'_>) -> Result<()> {
    let list = |name| table.get(name).map_or(&[][..], Tree::items);
    let columns = list("columns").iter().map(|it| it.get("name").and_then(Tree::as_str).unwrap_or_default());
    for row in list("rows") {
        *rows += 1;
        let cells = columns.clone().zip(row.items()).map(|(name, cell)| (name.into(), cell.clone()));
        let at = Locator::new("row", *rows);
        let attempt = write(Tree::Object(cells.collect()), at.clone(), Dates::Stated(None), out);
        out.skip_on_error(at, attempt)?;
    }
    Ok(())
}

fn write(mut tree: Tree<'_>, at: Locator, dates: Dates<'_>, out: &mut Output<'_>) -> Result<()> {
    tree.open_strings(0);
    let event = Event::new(&tree);
    let log =
        log_of(&event).ok_or_else(|| ParseError::malformed("it is no whole event of a known cloud log"))?;
    let mut record = Record::new(log.artifact.name, at.clone());
    match time(&event, log, dates) {
        Ok((time, assumed)) => record = record.at(time, "logged").assuming(assumed),
        Err(reason) => out.damage(at, reason),
    }
    record.host = Some(log.host.into());
    record.fields = (log.read)(&event).into_fields(&event, log);
    for (name, value) in event.fields {
        let is_taken = call::ARTIFACT.fields.contains(&&*name) || RESERVED.contains(&&*name);
        if is_taken || name.ends_with("_as_logged") {
            record.push_unique(Cow::Owned(format!("{name}_as_logged")), value);
        } else {
            record.push(name, value);
        }
    }
    out.record(&record)
}
