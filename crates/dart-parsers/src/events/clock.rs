//! Corrects an export whose times are off, as when its writer called local time UTC. Sysmon's own time gives that away.

use std::collections::BTreeMap;

use dart_core::{Assumed, Record, Time, Zone};

use super::export::ORIGINAL_TIME;
use super::source::{EachEvent, preview};
use crate::framework::{Input, Stopped};

const SYSMON_TIME: &str = "UtcTime";
const MAX_SAMPLES: usize = 200;
/// Sysmon and a shipper can take this long over an event.
const DELAY_SECONDS: i64 = 120;
/// So many events must show an error that is no zone's offset.
const MIN_UNEVEN_SAMPLES: usize = 3;

/// The seconds to add to the times of one export.
#[derive(Default)]
pub(super) struct Correction {
    usual: i64,
    /// By computer, from its latest new process on: hosts can be in different zones, and clocks change in spring.
    latest: BTreeMap<String, i64>,
}

impl Correction {
    /// Looks at the first of Sysmon's events, wherever in the file they are.
    pub(super) fn find(input: &Input<'_>, each_event: EachEvent) -> Self {
        let mut errors = Vec::new();
        if input.holds(SYSMON_TIME, |_| true).unwrap_or_default() {
            preview(input, each_event, SYSMON_TIME, |event| {
                errors.extend(error_of(&event));
                if errors.len() < MAX_SAMPLES { Ok(()) } else { Err(Stopped) }
            });
        }
        Self { usual: agreed(errors).unwrap_or_default(), ..Self::default() }
    }

    pub(super) fn is_needed(&self) -> bool {
        self.usual != 0
    }

    pub(super) fn note(&self) -> Option<String> {
        let seconds = self.usual.unsigned_abs();
        let direction = if self.usual > 0 { "behind" } else { "ahead of" };
        (seconds > 0).then(|| {
            format!(
                "the export's times are {}:{:02}:{:02} {direction} Sysmon's {SYSMON_TIME}, so all its events were \
                 moved to agree with Sysmon; {ORIGINAL_TIME} keeps the time as written",
                seconds / 3600,
                seconds % 3600 / 60,
                seconds % 60,
            )
        })
    }

    pub(super) fn apply(&mut self, event: &mut Record<'_>) {
        let Some(written) = event.time.filter(|_| self.is_needed()) else { return };
        let computer = event.host.as_deref().unwrap_or_default();
        if event.event_id() == Some(1)
            && let Some(offset) = error_of(event).and_then(|error| Zone::offset_near(error, DELAY_SECONDS))
        {
            self.latest.insert(computer.to_owned(), offset);
        }
        let seconds = self.latest.get(computer).copied().unwrap_or(self.usual);
        let Some(corrected) = written.plus_seconds(seconds).filter(|_| seconds != 0) else { return };
        event.time = Some(corrected);
        event.assumed = Assumed::default();
        if event.get(ORIGINAL_TIME).is_none() {
            event.push(ORIGINAL_TIME, written);
        }
    }
}

/// How many seconds an event's time is behind Sysmon's own.
fn error_of(event: &Record<'_>) -> Option<i64> {
    // Connections are timed by another clock, which can be hours off after the host has slept.
    let own = event.text(SYSMON_TIME).filter(|_| event.event_id() != Some(3))?;
    let own: Time = own.parse().or_else(|_| format!("{own}Z").parse()).ok()?;
    Some(own.unix_seconds() - event.time?.unix_seconds())
}

/// The error that most of the samples show.
fn agreed(mut errors: Vec<i64>) -> Option<i64> {
    errors.sort_unstable();
    let median = *errors.get(errors.len() / 2)?;
    let agreeing =
        errors.iter().filter(|error| error.abs_diff(median) <= DELAY_SECONDS.unsigned_abs()).count();
    let uneven = (agreeing >= MIN_UNEVEN_SAMPLES).then_some(median);
    Zone::offset_near(median, DELAY_SECONDS).or(uneven).filter(|_| agreeing * 2 > errors.len())
}
