//! Logs in the W3C extended format, as IIS and HTTP.sys write them, and in IIS's own format.
//!
//! A `#Fields:` directive names the columns of the lines below it; the W3C's working draft "Extended Log File
//! Format" defines it.

use std::sync::OnceLock;

use dart_core::{Record, Time, escape_bytes};
use jiff::civil;
use jiff::tz::Offset;

use super::client::{FORWARDING_HEADERS, address_in, is_named_after, with_client};
use super::{iis_native, keep_unparsed, present, requests};
use crate::dates::{Date, explain_unread};
use crate::framework::{Input, ItemList, Output, ParseError, Probe, Result, State, read_lines};
use crate::network::{request, url};
use crate::{Artifact, Parser, Tested};

pub(super) const PARSER: Parser = Parser {
    format: "iis",
    reads: "IIS and HTTPERR logs in the W3C extended format, with any columns, and in IIS's own format, of any size.",
    artifacts: &[&IIS],
    tested: Tested::RealFiles,
    recognise,
    takes_message: Some(takes_message),
    read,
    ..Parser::DEFAULT
};

const IIS: Artifact = requests(
    "iis",
    &[
        "address",
        "client",
        "proxy",
        "forwarded_for",
        "domain",
        "user",
        "method",
        "uri",
        "query",
        "decoded",
        "version",
        "status",
        "substatus",
        "win32_status",
        "bytes",
        "request_bytes",
        "milliseconds",
        "referrer",
        "user_agent",
        "cookie",
        "server_address",
        "port",
        "site",
        "reason",
        "unparsed",
        "line",
    ],
);

const FIELDS: &str = "#Fields:";
const MAX_COLUMNS: usize = 256;
/// What IIS 8.5 and later log unless told otherwise. Earlier versions have no referrer.
const DEFAULT_FIELDS: &str = "date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip \
                              cs(User-Agent) cs(Referer) sc-status sc-substatus sc-win32-status time-taken";

fn names_requests(line: &str) -> bool {
    let is_request = |name: &str| matches!(name, "cs-method" | "cs-uri" | "cs-uri-stem");
    line.strip_prefix(FIELDS).is_some_and(|names| names.split_ascii_whitespace().any(is_request))
}

fn recognise(probe: &Probe<'_>) -> bool {
    probe.lines().take(20).any(names_requests)
        || probe
            .lines_fit(|line| iis_native::Row::parse(line).is_some() || Layout::default_for(line).is_some())
}

fn takes_message(message: &str) -> bool {
    let is_ours = |line: &str| {
        names_requests(line)
            || line.starts_with("#Date: ")
            || looks_like_row(line)
            || iis_native::Row::parse(line).is_some()
    };
    !message.is_empty() && message.lines().all(is_ours)
}

/// A date and a time to the second, and among many more columns an address, a method and a path.
fn looks_like_row(line: &str) -> bool {
    let bytes = line.as_bytes();
    if [4, 10, 13, 19].map(|at| bytes.get(at).copied()) != [b'-', b' ', b':', b' '].map(Some) {
        return false;
    }
    let values: Vec<_> = line.split(' ').take(MAX_COLUMNS).collect();
    let is_request =
        |pair: &[&str]| pair[0].bytes().all(|byte| byte.is_ascii_uppercase()) && pair[1].starts_with('/');
    let request_at = values.windows(2).position(is_request);
    values.len() >= 10
        && request_at.is_some_and(|at| values[..at].iter().any(|value| address_in(value).is_some()))
        && !values.iter().take(4).any(|value| value.ends_with(':'))
}

/// What the directives so far say about the lines below them.
#[derive(Clone, Default)]
struct Layout {
    columns: Vec<String>,
    /// The columns that can name a proxy's client, best first.
    forwarding: Vec<String>,
    /// For a log without a date column.
    date: Option<civil::Date>,
}

impl Layout {
    fn set_columns(&mut self, names: &str) {
        self.columns = names.split_ascii_whitespace().take(MAX_COLUMNS).map(str::to_lowercase).collect();
        let named = |header| self.columns.iter().filter(move |name| is_named_after(name, header));
        self.forwarding = FORWARDING_HEADERS.into_iter().flat_map(named).cloned().collect();
    }

    /// Takes what a line says of the layout, and gives it back if it is a row.
    fn follow<'l>(&mut self, line: &'l str) -> Option<&'l str> {
        // IIS grows an open log in steps, and fills the part not yet used with zeros.
        let text = line.trim_matches('\0');
        if let Some(names) = text.strip_prefix(FIELDS) {
            self.set_columns(names);
        } else if let Some(date) = text.strip_prefix("#Date:") {
            self.date = date.trim().parse().ok();
        }
        let row = Some(text).filter(|text| !text.starts_with('#') && !text.trim().is_empty())?;
        if self.columns.is_empty()
            && let Some(default) = Self::default_for(row)
        {
            *self = default;
        }
        Some(row)
    }

    /// Shippers drop the directives. A row can still be read if it has the default columns.
    fn default_for(line: &str) -> Option<Self> {
        let mut layout = looks_like_row(line).then(Self::default)?;
        let values: Vec<_> = line.split_ascii_whitespace().take(MAX_COLUMNS).collect();
        layout.set_columns(DEFAULT_FIELDS);
        layout.columns.retain(|name| values.len() == 15 || name != "cs(referer)");
        let row = Row { layout: &layout, values };
        let fits = row.values.len() == layout.columns.len()
            && row.get("c-ip").and_then(address_in).is_some()
            && row.number("s-port").and(row.number("sc-status")).is_some();
        fits.then_some(layout)
    }
}

impl State for Layout {
    fn fork(&mut self, block: &ItemList) -> Self {
        let start = self.clone();
        for (_, line) in block.iter() {
            if self.columns.is_empty() || matches!(line, [b'#' | 0, ..]) {
                self.follow(&escape_bytes(line));
            }
        }
        start
    }
}

fn read(input: &Input<'_>, out: &mut Output<'_>) -> Result<()> {
    // It takes a pass of its own, so it is found only once a native row turns up.
    let native_order = OnceLock::new();
    read_lines(input, input.lines()?.padded(), out, &mut Layout::default(), |layout, at, line, _, out| {
        let Some(text) = layout.follow(line) else { return Ok(()) };
        let record = Record::new(IIS.name, at);
        if let Some(row) = iis_native::Row::parse(text) {
            let order =
                native_order.get_or_init(|| iis_native::date_order(input).map_err(|error| error.to_string()));
            let order = *order.as_ref().map_err(ParseError::malformed)?;
            let written = row.written_time();
            let stamp = Date::parse(&written).and_then(|date| date.read(order));
            if stamp.is_none() {
                out.incomplete(1);
                out.damage(record.locator.clone(), explain_unread(&written));
            }
            let (time, assumed) = stamp.map(|stamp| stamp.on_host(input.host)).unwrap_or_default();
            return out
                .record(&row.describe(record.at(time, "answered").assuming(assumed)).with("line", text));
        }
        let row = Row { layout, values: values(text, layout.columns.len()) };
        let record = record.at(row.time(), "answered");
        if row.values.len() == layout.columns.len() && (record.time.is_some() || row.get("time").is_none()) {
            out.record(&row.describe(record).with("line", text))
        } else {
            keep_unparsed(record, line, out)
        }
    })
}

/// IIS leaves quotes to the client, but some logging modules put them around values that hold spaces.
fn values(line: &str, expected: usize) -> Vec<&str> {
    let plain: Vec<_> = line.split_ascii_whitespace().take(MAX_COLUMNS + 1).collect();
    if plain.len() <= expected {
        return plain;
    }
    let mut rest = line;
    let next = || {
        let text = rest.trim_ascii_start();
        let value;
        (value, rest) = match text.strip_prefix('"').and_then(|inside| inside.split_once('"')) {
            Some(quoted) => quoted,
            None => text.split_once([' ', '\t']).unwrap_or((text, "")),
        };
        (!text.is_empty()).then_some(value)
    };
    std::iter::from_fn(next).take(MAX_COLUMNS + 1).collect()
}

struct Row<'a> {
    layout: &'a Layout,
    values: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn get(&self, column: &str) -> Option<&'a str> {
        present(self.values.get(self.layout.columns.iter().position(|name| name == column)?)?)
    }

    fn number(&self, column: &str) -> Option<u64> {
        self.get(column)?.parse().ok()
    }

    /// The format prescribes UTC.
    fn time(&self) -> Option<Time> {
        let date = self.get("date").map_or(self.layout.date, |date| date.parse().ok())?;
        Time::from_timestamp(
            Offset::UTC.to_timestamp(date.to_datetime(self.get("time")?.parse().ok()?)).ok()?,
        )
    }

    fn describe(&self, record: Record<'a>) -> Record<'a> {
        let forwarded = self.layout.forwarding.iter().find_map(|column| self.get(column));
        let record = with_client(record, self.get("c-ip").unwrap_or_default(), forwarded.map(Into::into))
            .with_some("domain", self.get("cs-host").or_else(|| self.get("cs(host)")).map(url::without_port))
            .with_some("user", self.get("cs-username"))
            .with_some("method", self.get("cs-method"));
        let record = match (self.get("cs-uri-stem"), self.get("cs-uri")) {
            (Some(uri), _) => request::with_uri(record, uri, self.get("cs-uri-query")),
            (None, Some(target)) => request::with_target(record, target),
            (None, None) => record,
        };
        record
            .with_some("version", self.get("cs-version"))
            .with_some("status", self.number("sc-status"))
            .with_some("substatus", self.number("sc-substatus"))
            .with_some("win32_status", self.number("sc-win32-status"))
            .with_some("bytes", self.number("sc-bytes"))
            .with_some("request_bytes", self.number("cs-bytes"))
            .with_some("milliseconds", self.number("time-taken"))
            .with_some("referrer", self.get("cs(referer)"))
            // IIS writes a header's spaces as plus signs.
            .with_some("user_agent", self.get("cs(user-agent)").map(|agent| agent.replace('+', " ")))
            .with_some("cookie", self.get("cs(cookie)"))
            .with_some("server_address", self.get("s-ip"))
            .with_some("port", self.number("s-port"))
            .with_some("site", self.get("s-sitename"))
            .with_some("reason", self.get("s-reason"))
    }
}
