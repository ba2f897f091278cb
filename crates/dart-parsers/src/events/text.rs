//! Windows events as plain text: what wevtutil prints, what Splunk's forwarder sends, and Snare's lines.
//! Each dialect is described in its module under `export`.

use dart_core::Locator;

use super::export::{EXPORTED, Export, snare, splunk, wevtutil};
use super::log::Log;
use super::powershell::SCRIPT;
use super::source::Visit;
use super::zone;
use crate::framework::{Input, MAX_TEXT_BYTES, Output, ParseError, Parser, Probe, Result, Tested};

/// A file may start with a title or a command line.
const MAX_TITLE_LINES: usize = 4;
/// More than an event can hold, however it is written. It bounds the empty lines that are put back.
const MAX_BLANK_LINES: u64 = 64 << 10;

pub(super) const PARSER: Parser = Parser {
    format: "event_text",
    reads: "Windows events as text from `wevtutil qe /f:text`, Splunk or Snare, up to 16 MiB each, in any display language.",
    artifacts: &[&EXPORTED, &SCRIPT],
    tested: Tested::Specification,
    recognise,
    takes_message: Some(|message| starts_as_snare(message) || splunk::read(message).is_some()),
    read: |input, out| Log::read_export(input, out, each_event),
    find_host_facts: |input| zone::facts(input, each_event),
    ..Parser::DEFAULT
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Wevtutil,
    Splunk,
    Snare,
}

impl Dialect {
    const ALL: [Self; 3] = [Self::Wevtutil, Self::Splunk, Self::Snare];

    /// Whether an event starts at `line`, which `next` follows.
    fn starts_at(self, line: &str, next: &str) -> bool {
        match self {
            Self::Wevtutil => wevtutil::starts_event(line, next),
            Self::Splunk => splunk::starts_event(line, next),
            Self::Snare => snare::read(line).is_some(),
        }
    }

    fn read(self, text: &str) -> Option<Export<'_>> {
        let block = match self {
            Self::Wevtutil => wevtutil::read(text),
            Self::Splunk => splunk::read(text),
            Self::Snare => snare::read(text),
        };
        block.map(Export::from_block)
    }
}

fn recognise(probe: &Probe<'_>) -> bool {
    let lines: Vec<_> = probe.lines().take(MAX_TITLE_LINES + 16).collect();
    (0..lines.len().min(MAX_TITLE_LINES + 1)).any(|start| {
        let rest = &lines[start..];
        let next = rest.get(1).copied().unwrap_or_default();
        match Dialect::ALL.into_iter().find(|dialect| dialect.starts_at(rest[0], next)) {
            // Snare's lines behind a syslog header are for the syslog parser to hand over, as other lines may follow.
            Some(Dialect::Snare) => starts_as_snare(rest[0]),
            Some(dialect) => dialect.read(&rest.join("\n")).is_some_and(|mut export| export.is_event()),
            None => false,
        }
    })
}

/// Only a host's name may come before the marker, so that another program's line cannot pass for an event by quoting one.
fn starts_as_snare(line: &str) -> bool {
    let mut words = line.split(['\t', ' ', '#']).take(2);
    line.contains(snare::MARKER)
        && words.any(|word| word.trim_start_matches("011") == snare::MARKER)
        && !line.contains('\n')
        && snare::read(line).is_some()
}

fn each_event(input: &Input<'_>, out: &mut Output<'_>, word: &str, visit: Visit<'_>) -> Result<()> {
    let mut lines = input.lines()?;
    let mut splitter = Splitter::default();
    let mut read = |event: Pending, out: &mut Output<'_>| {
        let at = Locator::line(event.line);
        let attempt = match event.dialect.read(&event.text) {
            _ if event.text.len() > MAX_TEXT_BYTES => {
                Err(ParseError::Limit { what: "an event's size in bytes", limit: MAX_TEXT_BYTES as u64 })
            }
            Some(export) if event.text.contains(word) => visit(export, at.clone(), out),
            Some(_) => Ok(()),
            None => Err(ParseError::malformed("the event's first lines are cut short or out of order")),
        };
        out.skip_on_error(at, attempt).map(drop)
    };
    // A line is held back until the next one shows whether it starts an event.
    let mut held: Option<(u64, String)> = None;
    loop {
        let next = lines.next_line()?.map(|line| (line.number, line.text.into_owned()));
        if let Some((number, line)) = &held
            && let Some(event) = splitter.push(*number, line, next.as_ref().map_or("", |(_, text)| text), out)
        {
            read(event, out)?;
        }
        held = next;
        if held.is_none() {
            return splitter.pending.map_or(Ok(()), |event| read(event, out));
        }
    }
}

/// An event whose end has not been seen yet.
struct Pending {
    dialect: Dialect,
    /// Where it starts.
    line: u64,
    text: String,
}

#[derive(Default)]
struct Splitter {
    pending: Option<Pending>,
    last_line: u64,
    /// The number that wevtutil gave the last event.
    last_heading: Option<u64>,
}

impl Splitter {
    /// Takes a line. If it starts an event, gives the one before.
    fn push(&mut self, number: u64, line: &str, next: &str, out: &mut Output<'_>) -> Option<Pending> {
        let blank_lines = number.saturating_sub(self.last_line + 1).min(MAX_BLANK_LINES);
        self.last_line = number;
        // A file keeps to one dialect, so text in a message that imitates another starts nothing.
        let current = self.pending.as_ref().map(|event| event.dialect);
        let mut dialects = Dialect::ALL.into_iter().filter(|dialect| current.is_none_or(|it| it == *dialect));
        if let Some(dialect) = dialects.find(|dialect| dialect.starts_at(line, next)) {
            self.check_numbering(number, line, out);
            return self.pending.replace(Pending { dialect, line: number, text: line.to_owned() });
        }
        match &mut self.pending {
            Some(event) if event.dialect == Dialect::Snare => {
                out.lost(1, Locator::line(number), "the line is not one of Snare's events");
            }
            Some(event) if event.text.len() <= MAX_TEXT_BYTES => {
                event.text.extend((0..=blank_lines).map(|_| "\r\n"));
                event.text.push_str(line);
            }
            _ => {}
        }
        None
    }

    /// Nothing in these formats is quoted, so a command line can imitate the start of an event. It cannot know
    /// the number that wevtutil will give the next one.
    fn check_numbering(&mut self, number: u64, line: &str, out: &mut Output<'_>) {
        let Some(heading) = wevtutil::heading_number(line) else { return };
        if let Some(last) =
            self.last_heading.replace(heading).filter(|last| last.checked_add(1) != Some(heading))
        {
            let message = format!(
                "event {heading} follows event {last}: exports were joined or edited, or text in an event imitates one"
            );
            out.damage(Locator::line(number), message);
        }
    }
}
