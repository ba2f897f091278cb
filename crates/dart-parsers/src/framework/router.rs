//! Hands the messages inside a wrapper to the parsers that read them bare.
//!
//! A wrapper offers each message. Those that a parser takes are gathered, host by host, into what looks
//! to that parser like a file of its own. Its records then get their place in the real file back.
//! Wrappers are parsers too, so they nest in any order.

use std::collections::HashMap;

use dart_core::{FileStatus, Host, Locator, Outcome, Record};
use serde::de::IgnoredAny;

use super::envelope::Envelope;
use super::spool::{Envelopes, Spool};
use super::{Input, MessageParsers, Output, ParseError, Result, Sink, Source, Stopped, on_one_line};
use crate::layout::Layout;

const MAX_DEPTH: usize = 8;
/// Further hosts share a queue. Their records still name them.
const MAX_HOSTS: usize = 4096;
const MAX_HOST_BYTES: usize = 255;
/// Each numbered part is a series of its own in the records' refs, so there must not be many.
const MAX_PARTS: u64 = 256;

pub(crate) struct Router<'a> {
    pub(super) input: Input<'a>,
    spool: Spool<'a>,
    /// The format of each queue.
    formats: Vec<&'static str>,
    queues_by_host: HashMap<String, Vec<usize>>,
    first_too_deep: Option<Locator>,
    /// While one block is read: the messages that wait for those of earlier blocks.
    held: Option<Vec<HeldMessage>>,
}

/// What the router of one block was given.
pub(super) struct HeldMessages {
    messages: Vec<HeldMessage>,
    first_too_deep: Option<Locator>,
}

struct HeldMessage {
    format: &'static str,
    text: String,
    host: Option<String>,
    program: String,
    /// Without its host and program.
    envelope: Envelope<'static>,
}

impl<'a> Router<'a> {
    fn new(input: Input<'a>) -> Self {
        Self {
            input,
            spool: Spool::new(input.scratch),
            formats: Vec::new(),
            queues_by_host: HashMap::new(),
            first_too_deep: None,
            held: None,
        }
    }

    /// A router for one block, whose messages the file's own router takes over.
    pub(super) fn holding(input: Input<'a>) -> Self {
        Self { held: Some(Vec::new()), ..Self::new(input) }
    }

    pub(super) fn into_held(self) -> HeldMessages {
        HeldMessages { messages: self.held.unwrap_or_default(), first_too_deep: self.first_too_deep }
    }

    pub(super) fn take_over(&mut self, held: HeldMessages) -> Result<()> {
        self.first_too_deep = self.first_too_deep.take().or(held.first_too_deep);
        held.messages.into_iter().try_for_each(|HeldMessage { format, text, host, program, envelope }| {
            self.store(format, &text, &Envelope { host: host.as_deref(), program: &program, ..envelope })
        })
    }

    /// Runs `read`, and then the parsers of the messages that it handed on, even if it failed.
    pub(crate) fn run(
        input: &Input<'a>,
        output: &mut Output<'_>,
        read: impl FnOnce(&mut Self, &mut Output<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut router = Self::new(*input);
        let result = read(&mut router, output);
        if !matches!(result, Err(ParseError::Stopped(_))) {
            router.finish(output)?;
        }
        result
    }

    /// The format of the parser that would take `message`.
    pub(crate) fn format_of(&self, message: &str) -> Option<&'static str> {
        self.input.parsers.format_of(self.input.path, message.trim_ascii_end(), None)
    }

    /// Says whether a parser took `message`. If none did, it is the caller's to record.
    pub(crate) fn offer(&mut self, message: &str, envelope: &Envelope<'_>) -> Result<bool> {
        self.offer_if(message, envelope, |_| true)
    }

    /// The same, if `is_allowed` accepts the format of the parser that would take it.
    pub(crate) fn offer_if(
        &mut self,
        message: &str,
        envelope: &Envelope<'_>,
        is_allowed: impl FnOnce(&str) -> bool,
    ) -> Result<bool> {
        let format = self.format_of(message).filter(|format| is_allowed(format));
        format.map_or(Ok(false), |format| self.enqueue(format, message, envelope))
    }

    /// Offers an item that the parser of `own_format` would take too, but that another may know better.
    pub(crate) fn offer_to_others(
        &mut self,
        item: &str,
        envelope: &Envelope<'_>,
        own_format: &str,
    ) -> Result<bool> {
        let format = self.input.parsers.format_of(self.input.path, item.trim_ascii_end(), Some(own_format));
        format.map_or(Ok(false), |format| self.enqueue(format, item, envelope))
    }

    fn enqueue(&mut self, format: &'static str, message: &str, envelope: &Envelope<'_>) -> Result<bool> {
        let message = message.trim_end_matches(['\r', '\n']);
        let is_json = message.starts_with('{');
        // An object that is cut short, as syslog cuts long messages, is better kept as text than lost.
        if is_json && serde_json::from_str::<IgnoredAny>(message).is_err() {
            return Ok(false);
        }
        if self.input.parsers.depth() >= MAX_DEPTH {
            self.first_too_deep.get_or_insert_with(|| envelope.locator.clone());
            return Ok(false);
        }
        self.store(format, &if is_json { on_one_line(message) } else { message.into() }, envelope)?;
        Ok(true)
    }

    fn store(&mut self, format: &'static str, message: &str, envelope: &Envelope<'_>) -> Result<()> {
        let Envelope { ref locator, time, assumed, is_event_time, host, program } = *envelope;
        if let Some(held) = &mut self.held {
            held.push(HeldMessage {
                format,
                text: message.to_owned(),
                host: host.map(str::to_owned),
                program: program.to_owned(),
                envelope: Envelope { time, assumed, is_event_time, ..Envelope::bare(locator.clone()) },
            });
            return Ok(());
        }
        let queue = self.queue_for(format, host.unwrap_or_default());
        Ok(self.spool.push(queue, message, envelope)?)
    }

    /// Hosts are kept apart because parsers join neighbouring lines, such as those of one audit event.
    fn queue_for(&mut self, format: &'static str, host: &str) -> usize {
        let has_room = self.queues_by_host.len() < MAX_HOSTS && host.len() <= MAX_HOST_BYTES;
        let host = if has_room || self.queues_by_host.contains_key(host) { host } else { "" };
        let mut queues = self.queues_by_host.get(host).into_iter().flatten();
        if let Some(&queue) = queues.find(|&&queue| self.formats[queue] == format) {
            return queue;
        }
        let queue = self.spool.add_queue();
        self.formats.push(format);
        self.queues_by_host.entry(host.to_owned()).or_default().push(queue);
        queue
    }

    fn finish(self, output: &mut Output<'_>) -> Result<()> {
        if let Some(at) = &self.first_too_deep {
            let limit = ParseError::Limit { what: "the nesting of wrappers", limit: MAX_DEPTH as u64 };
            output.damage(at.clone(), format!("{limit}; the message is kept as text"));
        }
        let without_zone = self.input.host.without_zone();
        (0..self.formats.len()).try_for_each(|queue| self.parse(queue, &without_zone, output))
    }

    fn parse(&self, queue: usize, without_zone: &Host, output: &mut Output<'_>) -> Result<()> {
        let Input { path, host, scratch, parsers, .. } = self.input;
        let file = self.spool.file(queue);
        let mut envelopes = file.envelopes();
        let mut failure = None;
        let mut sink = |record: &Record<'_>| {
            let envelope = envelope_at(&mut envelopes, &record.locator);
            let written =
                envelope.and_then(|envelope| output.record(&envelope.complete(record.clone(), host)));
            written.map_err(|error| {
                failure = Some(error);
                Stopped
            })
        };
        let source = Source { files: &file, path, host: without_zone, scratch, parsers: &Deeper(parsers) };
        let outcome = parsers.parse_as(self.formats[queue], source, &mut sink);
        report(outcome.map_err(|stopped| failure.unwrap_or(stopped.into()))?, &mut envelopes, output);
        Ok(())
    }
}

/// A later line of one message becomes, say, `part 2 of line 7`, so that no two records get one ref.
fn envelope_at<'e>(envelopes: &'e mut Envelopes<'_>, at: &Locator) -> Result<Envelope<'e>> {
    let (mut envelope, lines_before) = envelopes.find(at)?;
    if lines_before > 0 {
        let part = (lines_before + 1).min(MAX_PARTS);
        envelope.locator.unit = format!("part {part} of {}", envelope.locator.unit).into();
    }
    Ok(envelope)
}

/// Adds an inner parser's warnings and losses to those of the file.
fn report(outcome: Outcome, envelopes: &mut Envelopes<'_>, output: &mut Output<'_>) {
    output.incomplete(outcome.records_incomplete);
    let mut uncounted = outcome.records_lost;
    for warning in outcome.warnings {
        if outcome.status == FileStatus::Complete {
            output.note(warning.message);
            continue;
        }
        let original = warning.at.and_then(|at| {
            let (unit, position) = at.rsplit_once(' ')?;
            // A deeper wrapper may have put `part 2 of` before the unit.
            let inner = Locator::new(unit.rsplit(' ').next()?.to_owned(), position.parse().ok()?);
            Some(envelope_at(envelopes, &inner).ok()?.locator)
        });
        output.lost(std::mem::take(&mut uncounted), original, warning.message);
    }
}

/// The same parsers, one wrapper further in.
struct Deeper<'a>(&'a dyn MessageParsers);

impl MessageParsers for Deeper<'_> {
    fn format_of(&self, path: &str, message: &str, except: Option<&str>) -> Option<&'static str> {
        self.0.format_of(path, message, except)
    }

    fn layouts(&self) -> &[Layout] {
        self.0.layouts()
    }

    fn parse_as(
        &self,
        format: &str,
        source: Source<'_>,
        sink: &mut dyn Sink,
    ) -> std::result::Result<Outcome, Stopped> {
        self.0.parse_as(format, source, sink)
    }

    fn depth(&self) -> usize {
        self.0.depth() + 1
    }
}
