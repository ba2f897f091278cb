//! The access logs of web servers, proxies and load balancers.

use std::net::IpAddr;

use dart_core::Record;

use super::entry::Entry;
use super::{combined, keep_unparsed, named, positional, requests};
use crate::framework::{Envelope, Input, Output, ParseError, Probe, Result, on_one_line, read_lines};
use crate::json::objects;
use crate::{Artifact, Parser, Tested};

pub(super) const PARSER: Parser = Parser {
    format: "access_log",
    reads: "Access logs of any size: the common and combined layouts with any added columns, those of NetScaler, \
            Confluence, HAProxy, Envoy and Amazon's load balancers, and JSON or `key=value` lines from nginx, Caddy, \
            Traefik and their like.",
    artifacts: &[&ACCESS],
    tested: Tested::RealFiles,
    recognise,
    takes_message: Some(takes_message),
    read,
    ..Parser::DEFAULT
};

const ACCESS: Artifact = requests(
    "access_log",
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
        "bytes",
        "referrer",
        "user_agent",
        "unparsed",
        "line",
    ],
);

fn parse(line: &str) -> Option<Entry<'_>> {
    if line.starts_with('{') {
        let (entry, is_whole) = named::from_json(line);
        return entry.filter(|_| is_whole);
    }
    combined::parse(line).or_else(|| named::from_pairs(line)).or_else(|| positional::parse(line))
}

fn recognise(probe: &Probe<'_>) -> bool {
    if probe.lines().next().is_some_and(starts_json_document) {
        return objects::from_first_objects(probe.text()).any(|json| named::from_json(json).0.is_some());
    }
    probe.lines_fit(|line| parse(line).is_some())
}

/// An array or an indented object, which cannot be read line by line.
fn starts_json_document(first_line: &str) -> bool {
    let line = first_line.trim_ascii();
    line == "{"
        || line.strip_prefix('[').is_some_and(|rest| rest.is_empty() || rest.trim_ascii().starts_with('{'))
}

fn takes_message(message: &str) -> bool {
    if message.starts_with('{') {
        return named::may_hold_request(message) && parse(message).is_some();
    }
    let may_be_entry = message.contains("] \"") || named::may_hold_request(message);
    may_be_entry && message.lines().all(|line| has_common_layout(line) || parse(line).is_some())
}

/// `address - - [01/Mar/2024:09:15:02 +0000] "… HTTP/1.1" 200`, which spares most lines from being parsed twice.
fn has_common_layout(line: &str) -> bool {
    let (peer, rest) = line.split_once(' ').unwrap_or_default();
    let request =
        rest.strip_prefix("- - [").and_then(|rest| rest.get(combined::TIME_BYTES..)?.strip_prefix("] \""));
    let after = request
        .and_then(|request| request.split_once('"'))
        .filter(|(request, _)| request.ends_with("HTTP/1.1"));
    after.is_some_and(|(_, after)| matches!(after.as_bytes(), [b' ', b'1'..=b'5', _, _, b' ', ..]))
        && peer.parse::<IpAddr>().is_ok()
}

fn read(input: &Input<'_>, out: &mut Output<'_>) -> Result<()> {
    if input.lines()?.next_line()?.is_some_and(|line| starts_json_document(&line.text)) {
        return objects::each_object_in_blocks(input, out, &mut (), |(), json, locator, out| {
            let entry = parse(json).ok_or_else(|| ParseError::malformed("the object is not a request"))?;
            out.record(
                &entry
                    .describe(Record::new(ACCESS.name, locator), input.host)
                    .with("line", on_one_line(json)),
            )
        });
    }
    read_lines(input, input.lines()?, out, &mut (), |(), at, text, router, out| {
        let record = Record::new(ACCESS.name, at);
        match parse(text) {
            Some(entry) => out.record(&entry.describe(record, input.host).with("line", text)),
            // A container's output has the server's errors among its requests.
            None if router.offer(text, &Envelope::bare(record.locator.clone()))? => Ok(()),
            None => keep_unparsed(record, text, out),
        }
    })
}
