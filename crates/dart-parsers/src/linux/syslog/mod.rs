//! Text logs written by a syslog daemon, or printed by `journalctl` in one of its `short` forms.
//!
//! The protocol is RFC 3164 and RFC 5424. A file's layout is whatever the daemon's template makes it.

mod facts;
mod header;
mod priority;

use std::borrow::Cow;

use dart_core::{Locator, Record, escape_bytes};
pub(crate) use header::tagged;
use header::{Header, Through};

use super::messages::{self, AUTH_LOG, CRON_LOG, SYSLOG};
use super::stamp::Stamp;
use super::years::Years;
use crate::framework::{Envelope, Input, ItemList, Output, Probe, Result, Router, State, read_items};
use crate::{Parser, Tested};

pub(super) const PARSER: Parser = Parser {
    format: "syslog",
    reads: "Syslog files such as auth.log, secure, messages, cron and system.log, in the common templates of Linux, \
            BSD, macOS, Solaris, ESXi and ChromeOS, and journalctl's short forms. Messages of another known format \
            are read as that format. Streamed.",
    artifacts: &[&SYSLOG, &AUTH_LOG, &CRON_LOG],
    tested: Tested::RealFiles,
    recognise,
    takes_message: Some(takes_message),
    is_wrapper: true,
    read,
    find_host_facts: facts::find,
    ..Parser::DEFAULT
};

const LINES_TO_RECOGNISE: usize = 50;
/// Programs that log without a process id, and that an application's own log would not name in a tag's place.
const WELL_KNOWN: [&str; 8] = ["kernel", "audit", "audisp", "sysmon", "nginx", "httpd", "apache", "rsyslog"];

fn recognise(probe: &Probe<'_>) -> bool {
    let parsed = probe.lines().map(|line| (line, Header::parse(line.trim_start_matches('\0'))));
    let starts = parsed.filter(|(line, header)| header.is_some() || !is_continuation(line));
    let lines: Vec<_> = starts.take(LINES_TO_RECOGNISE).map(|(_, header)| header).collect();
    let headers: Vec<_> = lines.iter().flatten().collect();
    // Senders that only forward another log often write no tag.
    let is_syslog = |header: &Header<'_>| {
        header.is_convincing() || header.is_usual() && probe.is_known_message(&unescaped(header.message))
    };
    headers.len() * 2 >= lines.len()
        && headers.iter().filter(|header| is_syslog(header)).count() * 4 > headers.len()
}

/// One line is less to go by than a file. `2024-03-01T09:15:02Z worker pool: started` must not name a host `worker`.
fn takes_message(message: &str) -> bool {
    let Some(header) = Header::parse(message) else { return false };
    let has_plain_utc =
        message.split(' ').next().is_some_and(|time| time.ends_with('Z') && !time.contains('>'));
    let is_named = header.pid.is_some()
        || WELL_KNOWN.iter().any(|name| header.program.starts_with(name))
        || messages::is_decoded(header.program, header.message);
    let is_traditional = header.is_usual() && header.stamp.is_some_and(|stamp| stamp.year.is_none());
    is_traditional
        || repeats_of_previous(&header).is_some()
        || header.is_convincing() && (is_named || !has_plain_utc)
}

fn stamp_of(line: &str) -> Option<Stamp> {
    Header::parse_through(line, Through::Time)?.stamp
}

/// The rest of a message of several lines, or a remark that `journalctl` adds.
fn is_continuation(line: &str) -> bool {
    line.starts_with([' ', '\t']) || line.starts_with("-- ")
}

fn read(input: &Input<'_>, output: &mut Output<'_>) -> Result<()> {
    let mut lines = input.lines()?;
    let mut log = Log::new(Years::new(input, stamp_of), String::new());
    Router::run(input, output, |router, output| {
        read_items(&mut lines, router, output, &mut log, &|log, at, line, router, output| {
            log.read_line(at, &escape_bytes(line), router, output)
        })?;
        log.report(input, output);
        Ok(())
    })
}

/// What is kept from line to line.
struct Log<'a> {
    years: Years<'a>,
    /// The line that a repeat stands for.
    previous: String,
    unparsed: Count,
    untimed: Count,
}

impl State for Log<'_> {
    fn fork(&mut self, block: &ItemList) -> Self {
        let start = Self::new(self.years.fork(block), self.previous.clone());
        let can_be_repeated =
            |line: &Cow<'_, str>| Header::parse(line).is_some_and(|it| repeats_of_previous(&it).is_none());
        if let Some(last) = block.iter().rev().map(|(_, line)| escape_bytes(line)).find(can_be_repeated) {
            self.previous = last.into_owned();
        }
        start
    }

    fn join(&mut self, block: Self) {
        self.years.join(block.years);
        self.unparsed.append(block.unparsed);
        self.untimed.append(block.untimed);
    }
}

impl<'a> Log<'a> {
    fn new(years: Years<'a>, previous: String) -> Self {
        Self { years, previous, unparsed: Count::default(), untimed: Count::default() }
    }

    fn read_line(
        &mut self,
        at: Locator,
        text: &str,
        router: &mut Router<'_>,
        output: &mut Output<'_>,
    ) -> Result<()> {
        let Some(header) = Header::parse(text) else {
            if !is_continuation(text) {
                if router.offer(text, &Envelope::bare(at.clone()))? {
                    return Ok(());
                }
                self.unparsed.add(&at);
            }
            return output.record(&Record::new(SYSLOG.name, at).with("unparsed", true).with("line", text));
        };
        let (time, assumed) =
            header.stamp.map(|stamp| self.years.time(stamp)).transpose()?.unwrap_or_default();
        if header.stamp.is_none() {
            self.untimed.add(&at);
        } else if time.is_none() && !header.stamp.is_some_and(|stamp| self.years.is_unsettled(stamp)) {
            output.damage(at.clone(), "the line's date does not exist in the year worked out for it");
        }
        let repeats = repeats_of_previous(&header);
        let Header { host, program, .. } = header;
        let envelope = Envelope { locator: at, time, assumed, is_event_time: true, host, program };
        if !offer(router, header.message, &envelope)? {
            let repeated = repeats.and_then(|count| Some((Header::parse(&self.previous)?, count)));
            let record = record(envelope.locator, &header, repeated);
            output.record(&record.at(time, "logged").assuming(assumed).with("line", text))?;
        }
        if repeats.is_none() {
            text.clone_into(&mut self.previous);
        }
        Ok(())
    }

    fn report(self, input: &Input<'_>, output: &mut Output<'_>) {
        self.years.report(output);
        if let Count { lines: lines @ 1.., first } = self.unparsed {
            output
                .damage(first, format!("lines with no syslog header, kept as text without a time: {lines}"));
        }
        if let Count { lines: lines @ 1.., first } = self.untimed
            && !input.is_unwrapped()
        {
            output.damage(
                first,
                format!("lines with no date, as from `journalctl -o short-monotonic`: {lines}"),
            );
        }
    }
}

/// Lines that share a fault, which is reported once.
#[derive(Default)]
struct Count {
    lines: u64,
    first: Option<Locator>,
}

impl Count {
    fn add(&mut self, line: &Locator) {
        self.lines += 1;
        self.first.get_or_insert_with(|| line.clone());
    }

    fn append(&mut self, later: Self) {
        self.lines += later.lines;
        self.first = self.first.take().or(later.first);
    }
}

/// `#012` can also be just what the sender wrote, so the message as it stands is offered second.
fn offer(router: &mut Router<'_>, message: &str, envelope: &Envelope<'_>) -> Result<bool> {
    // This marks a message as JSON for rsyslog.
    let message = message.strip_prefix("@cee:").map_or(message, str::trim_ascii_start);
    if let Cow::Owned(original) = unescaped(message)
        && messages::offer(router, &original, envelope)?
    {
        return Ok(true);
    }
    messages::offer(router, message, envelope)
}

/// rsyslog writes a control character as `#` and three octal digits, such as `#012` for a line feed.
fn unescaped(message: &str) -> Cow<'_, str> {
    if !message.contains("#0") {
        return message.into();
    }
    let mut parts = message.split('#');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let [b'0', high @ b'0'..=b'3', low @ b'0'..=b'7', ..] = part.as_bytes() {
            text.push(char::from((high - b'0') * 8 + (low - b'0')));
            text.push_str(&part[3..]);
        } else {
            text.extend(["#", part]);
        }
    }
    text.into()
}

/// `repeated` is the earlier line that this one stands for, and how often.
fn record<'a>(locator: Locator, header: &Header<'a>, repeated: Option<(Header<'a>, u64)>) -> Record<'a> {
    let (sender, (message, count)) = match &repeated {
        Some((earlier, count)) if earlier.host == header.host || header.host.is_none() => {
            (earlier, (earlier.message, *count))
        }
        _ => (header, quoted_repeat(header.message).unwrap_or((header.message, 1))),
    };
    let mut record = Record::new(SYSLOG.name, locator);
    record.host = sender.host.map(Into::into);
    record.fields.reserve(12);
    record = record.with_some("program", Some(sender.program)).with_some("pid", sender.pid);
    record.push("message", header.message);
    record.artifact = messages::decode(&mut record, sender.program, message, count).artifact();
    record
}

/// rsyslog's `message repeated 5 times: [ text]`.
fn quoted_repeat(message: &str) -> Option<(&str, u64)> {
    let (count, quoted) = message.strip_prefix("message repeated ")?.split_once(" times: [")?;
    Some((quoted.trim_ascii_end().strip_suffix(']')?, count.parse().ok()?))
}

/// `last message repeated 5 times`, which the daemon writes under no program's name or its own.
fn repeats_of_previous(header: &Header<'_>) -> Option<u64> {
    let message = matches!(header.program, "" | "syslogd").then_some(header.message)?;
    let rest = message.trim_start_matches("--- ").strip_prefix("last message repeated ")?;
    rest.split_once(" time")?.0.parse().ok()
}
