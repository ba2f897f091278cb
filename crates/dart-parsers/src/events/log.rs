//! What is learned across the events of one file.

use dart_core::Record;

use super::clock::{Correction, ORIGINAL_TIME};
use super::powershell::Scripts;
use super::{EXPORTED, EachEvent};
use crate::framework::{Input, Output, ParseError, Result};

#[derive(Default)]
pub(crate) struct Log {
    scripts: Scripts,
}

impl Log {
    /// Runs `read`, then writes the scripts that still lack parts, even if it failed.
    pub(crate) fn read(
        out: &mut Output<'_>,
        read: impl FnOnce(&mut Self, &mut Output<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut log = Self::default();
        let ended = read(&mut log, out);
        if !matches!(ended, Err(ParseError::Stopped(_))) {
            log.scripts.flush(out)?;
        }
        ended
    }

    /// Writes the events of an export, each at the best of its times.
    pub(crate) fn read_export(input: &Input<'_>, out: &mut Output<'_>, each_event: EachEvent) -> Result<()> {
        let mut correction = Correction::find(input, each_event);
        correction.note().into_iter().for_each(|note| out.note(note));
        let mut is_receipt_noted = false;
        Self::read(out, |log, out| {
            each_event(input, out, "", &mut |mut event, out| {
                if !is_receipt_noted && event.get(ORIGINAL_TIME).is_some() {
                    is_receipt_noted = true;
                    out.note(format!(
                        "@timestamp is when the shipper received an event, so times are from EventTime; \
                         {ORIGINAL_TIME} keeps the other"
                    ));
                }
                correction.apply(&mut event);
                log.event(&event, out)
            })
        })
    }

    pub(crate) fn event(&mut self, event: &Record<'_>, out: &mut Output<'_>) -> Result<()> {
        out.record(event)?;
        if event.artifact == EXPORTED.name
            && event.time.is_none()
            && let Some(unread) = event.text("Export_time")
        {
            let message =
                format!("`{unread}` is not a time like 2024-03-01T09:15:02Z, so the event has none");
            out.damage(event.locator.clone(), message);
        }
        self.scripts.follow(event, out)
    }
}
