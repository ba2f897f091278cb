//! What is learned across the events of one file.

use std::collections::BTreeMap;

use dart_core::{Locator, Record};

use super::clock::Correction;
use super::export::{EXPORTED, Export, INCOMPLETE, ORIGINAL_TIME, UNREAD_TIME};
use super::powershell::{Scripts, part_of_script};
use super::source::{EachEvent, with_date_order};
use crate::dates::explain_unread;
use crate::framework::{Input, ItemList, Output, ParseError, Result, State, Stopped};
use crate::json::objects;

/// How many event ids the note on incomplete events lists.
const MAX_LISTED_IDS: usize = 8;

#[derive(Default)]
pub(crate) struct Log {
    scripts: Scripts,
    /// How many events of each id lack fields.
    incomplete: BTreeMap<u16, u64>,
    /// How many events have a time that could not be read.
    untimed: u64,
    /// Where the first of those is, and its time as written.
    first_untimed: Option<(Locator, String)>,
    /// Whether an event's time was taken from another field than the shipper's stamp.
    has_receipt_times: bool,
    /// In a block, which cannot join them: where the parts of scripts lie.
    script_parts: Option<Vec<Locator>>,
}

/// Makes the event of one JSON object.
pub(super) type ExportOf = for<'j> fn(&'j str) -> Result<Export<'j>>;

impl State for Log {
    fn fork(&mut self, _: &ItemList) -> Self {
        Self { script_parts: Some(Vec::new()), ..Self::default() }
    }

    fn join(&mut self, block: Self) {
        for (id, count) in block.incomplete {
            *self.incomplete.entry(id).or_default() += count;
        }
        self.untimed += block.untimed;
        self.first_untimed = self.first_untimed.take().or(block.first_untimed);
        self.has_receipt_times |= block.has_receipt_times;
        self.script_parts.get_or_insert_default().extend(block.script_parts.into_iter().flatten());
    }
}

impl Log {
    /// Runs `read`, then writes the scripts that still lack parts and reports the counts, even if it failed.
    pub(crate) fn read(
        out: &mut Output<'_>,
        read: impl FnOnce(&mut Self, &mut Output<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut log = Self::default();
        let ended = read(&mut log, out);
        if !matches!(ended, Err(ParseError::Stopped(_))) {
            log.scripts.flush(out)?;
            log.report_counts(out);
        }
        ended
    }

    /// Writes the events of an export, each at the best of its times.
    pub(crate) fn read_export(input: &Input<'_>, out: &mut Output<'_>, each_event: EachEvent) -> Result<()> {
        Self::read_export_or_objects(input, out, each_event, None)
    }

    /// The same. With `export_of`, the export is JSON, and a large one is read on several threads.
    pub(super) fn read_export_or_objects(
        input: &Input<'_>,
        out: &mut Output<'_>,
        each_event: EachEvent,
        export_of: Option<ExportOf>,
    ) -> Result<()> {
        let host = with_date_order(input, each_event);
        let mut input = *input;
        input.host = &host;
        let mut correction = Correction::find(&input, each_event);
        correction.note().into_iter().for_each(|note| out.note(note));
        // A correction follows each computer's clock from event to event.
        let export_of = export_of.filter(|_| out.takes_blocks() && !correction.is_needed());
        Self::read(out, |log, out| match export_of {
            Some(export_of) => log.read_blocks(&input, out, export_of),
            None => each_event(&input, out, "", &mut |export, at, out| {
                let mut event = log.exported(export, at, &input)?;
                correction.apply(&mut event);
                log.event(&event, out)
            }),
        })
    }

    fn exported<'e>(&mut self, export: Export<'e>, at: Locator, input: &Input<'_>) -> Result<Record<'e>> {
        let event = export.into_record(at, input.host)?;
        self.has_receipt_times |= event.get(ORIGINAL_TIME).is_some();
        Ok(event)
    }

    /// A script's parts can lie in several blocks, so those objects alone are read again, in order.
    fn read_blocks(&mut self, input: &Input<'_>, out: &mut Output<'_>, export_of: ExportOf) -> Result<()> {
        let ended = objects::each_object_in_blocks(input, out, self, |log, json, at, out| {
            let event = log.exported(export_of(json)?, at, input)?;
            log.event(&event, out)
        });
        let mut parts = self.script_parts.take().into_iter().flatten().peekable();
        if matches!(ended, Err(ParseError::Stopped(_))) || parts.peek().is_none() {
            return ended;
        }
        let mut joined = Ok(());
        Output::discarding(|discarded| {
            objects::each_object(input, discarded, |json, at, _| {
                if parts.next_if_eq(&at).is_some() {
                    joined = self.scripts.follow(&export_of(json)?.into_record(at, input.host)?, out);
                }
                if joined.is_ok() && parts.peek().is_some() { Ok(()) } else { Err(Stopped.into()) }
            })
        });
        joined.and(ended)
    }

    pub(crate) fn event(&mut self, event: &Record<'_>, out: &mut Output<'_>) -> Result<()> {
        out.record(event)?;
        if event.artifact == EXPORTED.name {
            self.count_shortfalls(event, out);
        }
        match &mut self.script_parts {
            Some(parts) if part_of_script(event).is_some() => parts.push(event.locator.clone()),
            _ => self.scripts.follow(event, out)?,
        }
        Ok(())
    }

    fn count_shortfalls(&mut self, event: &Record<'_>, out: &mut Output<'_>) {
        let unread_time = event.get(UNREAD_TIME).filter(|_| event.time.is_none());
        if let Some(unread) = unread_time {
            let text = || unread.as_str().map_or_else(|| format!("{unread:?}"), str::to_owned);
            self.first_untimed.get_or_insert_with(|| (event.locator.clone(), text()));
            self.untimed += 1;
        }
        let lacks_fields = event.get(INCOMPLETE).is_some();
        if lacks_fields {
            let id = event.event_id().and_then(|id| id.try_into().ok()).unwrap_or(u16::MAX);
            *self.incomplete.entry(id).or_default() += 1;
        }
        // Without its time, an event takes no part in counts and sequences.
        if lacks_fields || unread_time.is_some() {
            out.incomplete(1);
        }
    }

    fn report_counts(&self, out: &mut Output<'_>) {
        out.report_first(|out| {
            if self.has_receipt_times {
                out.note(format!(
                    "@timestamp is when the shipper received an event, so times are from EventTime; \
                     {ORIGINAL_TIME} keeps the other"
                ));
            }
            if let Some((at, text)) = &self.first_untimed {
                out.damage(at.clone(), explain_unread(text));
            }
        });
        if self.untimed > 1 {
            out.note(format!("{} events have no time for this reason", self.untimed));
        }
        if self.incomplete.is_empty() {
            return;
        }
        let mut counts: Vec<_> = self.incomplete.iter().collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let listed = counts.iter().take(MAX_LISTED_IDS).map(|(id, count)| format!("{count} of event {id}"));
        out.note(format!(
            "some events lack the named fields that rules read ({}): the export has none, and no known layout fits \
             its message. Use the .evtx file, or an export as XML",
            listed.collect::<Vec<_>>().join(", ")
        ));
    }
}
