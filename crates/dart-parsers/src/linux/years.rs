//! Gives a year to the lines of a log that records none.
//!
//! A first pass counts the New Years that the log crosses. The last line's year then comes from the
//! examiner or from the host's other evidence, and the rest are counted back from it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use dart_core::{Assumed, Host, Time, escape_bytes};
use jiff::civil::Date;

use super::stamp::{PLACEHOLDER_YEAR, Stamp};
use crate::framework::{Input, ItemList, Items, Output, ParseError, Result, State};
use crate::months::{LanguageEvidence, Month};

/// A step back of up to this many days is disorder or a corrected clock, not a new year.
const DISORDER_DAYS: i16 = 31;
/// A log goes on after the last login or update that dates the host, but seldom for longer than this.
const QUIET_SECONDS: i64 = 92 * 24 * 3600;
const MAX_LEAP_CYCLE: i16 = 8;

/// Follows the lines of a log and counts the New Years since its first.
#[derive(Clone, Default)]
struct Calendar {
    previous_day: Option<i16>,
    new_years: i16,
}

impl Calendar {
    fn advance(&mut self, stamp: Stamp) -> i16 {
        let date = stamp.month_number().and_then(|month| Date::new(PLACEHOLDER_YEAR, month, stamp.day).ok());
        let day = date.map_or(0, Date::day_of_year);
        let step = day - self.previous_day.replace(day).unwrap_or(day);
        if step < -DISORDER_DAYS {
            self.new_years = self.new_years.saturating_add(1);
        } else if step > 366 - DISORDER_DAYS {
            self.new_years = self.new_years.saturating_sub(1);
        }
        self.new_years
    }
}

/// The first pass over the stamps of a log, in file order.
#[derive(Default)]
pub(crate) struct YearSurvey {
    calendar: Calendar,
    last: Option<Stamp>,
    /// For each 29 February, the New Years before it.
    leap_days: BTreeSet<i16>,
}

impl YearSurvey {
    pub(crate) fn add(&mut self, stamp: Stamp) {
        if !stamp.has_year() {
            let new_years = self.calendar.advance(stamp);
            self.leap_days.extend(((stamp.month_number(), stamp.day) == (Some(2), 29)).then_some(new_years));
            self.last = Some(stamp);
        }
    }

    pub(crate) fn finish(self, host: &Host) -> YearCounter {
        YearCounter { calendar: Calendar::default(), first_year: self.first_year(host) }
    }

    fn first_year(&self, host: &Host) -> i16 {
        if let Some(given) = host.year {
            return given.saturating_sub(self.calendar.new_years);
        }
        let last_year = self.last.and_then(|last| latest_year(last, host)).unwrap_or(PLACEHOLDER_YEAR);
        let latest = last_year.saturating_sub(self.calendar.new_years);
        let has_its_leap_days = |first: &i16| {
            self.leap_days.iter().all(|&later| Date::new(first.saturating_add(later), 2, 29).is_ok())
        };
        (0..MAX_LEAP_CYCLE).map(|back| latest.saturating_sub(back)).find(has_its_leap_days).unwrap_or(latest)
    }
}

/// The second pass, over the same stamps without a year.
pub(crate) struct YearCounter {
    calendar: Calendar,
    first_year: i16,
}

impl YearCounter {
    pub(crate) fn time(&mut self, stamp: Stamp, host: &Host) -> (Option<Time>, Assumed) {
        with_inferred_year(stamp.in_year(self.first_year.saturating_add(self.calendar.advance(stamp))), host)
    }
}

fn with_inferred_year(stamp: Stamp, host: &Host) -> (Option<Time>, Assumed) {
    let (time, assumed) = stamp.to_utc(host);
    let known = host.year.is_some() || host.active_until.is_some();
    (time, Assumed { year: known, unknown_year: !known, ..assumed })
}

/// Turns the stamps of one log's lines into times. They must be given in file order.
#[derive(Clone)]
pub(crate) struct Years<'a> {
    input: Input<'a>,
    stamp_of: fn(&str) -> Option<Stamp>,
    calendar: Calendar,
    surveys: Arc<Surveys>,
    /// The first month that stayed in doubt, and how many lines have one.
    unsettled: Option<(Month, u64)>,
}

/// Each takes a pass over the file, and so waits until a line needs it.
#[derive(Default)]
struct Surveys {
    first_year: OnceLock<std::result::Result<i16, String>>,
    language: OnceLock<LanguageEvidence>,
}

impl State for Years<'_> {
    fn fork(&mut self, block: &ItemList) -> Self {
        let start = Self { unsettled: None, ..self.clone() };
        let mut days = NewDays::default();
        for (_, line) in block.iter() {
            if let Some(stamp) = days.stamp(line, self.stamp_of).and_then(|stamp| self.settled(stamp).ok()) {
                // Later blocks would pile up behind one that had to survey the file. That one reports a failure.
                let _ = self.first_year();
                self.calendar.advance(stamp);
            }
        }
        start
    }

    fn join(&mut self, block: Self) {
        if let Some((month, lines)) = block.unsettled {
            self.unsettled.get_or_insert((month, 0)).1 += lines;
        }
    }
}

impl<'a> Years<'a> {
    /// `stamp_of` reads the stamp at the start of a line.
    pub(crate) fn new(input: &Input<'a>, stamp_of: fn(&str) -> Option<Stamp>) -> Self {
        Self {
            input: *input,
            stamp_of,
            calendar: Calendar::default(),
            surveys: Arc::default(),
            unsettled: None,
        }
    }

    pub(crate) fn time(&mut self, stamp: Stamp) -> Result<(Option<Time>, Assumed)> {
        Ok(match self.dated(stamp)? {
            Some(dated) if stamp.has_year() => dated.to_utc(self.input.host),
            Some(dated) => with_inferred_year(dated, self.input.host),
            None => Default::default(),
        })
    }

    /// The stamp with its year, unless its month is in doubt.
    pub(crate) fn dated(&mut self, stamp: Stamp) -> Result<Option<Stamp>> {
        Ok(match self.settled(stamp) {
            Ok(stamp) if stamp.has_year() => Some(stamp),
            Ok(stamp) => Some(stamp.in_year(self.first_year()?.saturating_add(self.calendar.advance(stamp)))),
            Err(month) => {
                self.unsettled.get_or_insert((month, 0)).1 += 1;
                None
            }
        })
    }

    /// Whether the stamp gets no time because its month is in doubt. [`Self::report`] tells of those.
    pub(crate) fn is_unsettled(&self, stamp: Stamp) -> bool {
        self.settled(stamp).is_err()
    }

    /// For after the last line.
    pub(crate) fn report(&self, output: &mut Output<'_>) {
        if let Some((month, lines)) = self.unsettled {
            output.incomplete(lines);
            output.damage(None, format!("lines kept without a time: {lines}. {}", month.explain_unsettled()));
        }
    }

    fn settled(&self, stamp: Stamp) -> std::result::Result<Stamp, Month> {
        stamp.settled(|| {
            self.surveys.language.get_or_init(|| {
                let mut evidence = LanguageEvidence::default();
                // With no evidence the month stays in doubt.
                let _ = self.each_line(|line| {
                    (self.stamp_of)(&escape_bytes(line))
                        .into_iter()
                        .for_each(|stamp| stamp.add_to(&mut evidence));
                });
                evidence
            })
        })
    }

    fn first_year(&self) -> Result<i16> {
        let surveyed = self.surveys.first_year.get_or_init(|| {
            let mut survey = YearSurvey::default();
            let mut days = NewDays::default();
            let add = |line: &[u8]| {
                let stamp = days.stamp(line, self.stamp_of).and_then(|stamp| self.settled(stamp).ok());
                stamp.into_iter().for_each(|stamp| survey.add(stamp));
            };
            self.each_line(add).map_err(|error| error.to_string())?;
            Ok(survey.first_year(self.input.host))
        });
        surveyed.as_ref().copied().map_err(ParseError::malformed)
    }

    fn each_line(&self, mut visit: impl FnMut(&[u8])) -> Result<()> {
        let mut lines = self.input.lines()?;
        // The main pass reports an error when it gets there.
        while let Ok(Some((_, line))) = lines.next_item() {
            visit(line);
        }
        Ok(())
    }
}

/// Only a stamp without a year, on another day than the last, moves the calendar. Most lines show that they have none.
#[derive(Default)]
struct NewDays {
    /// Such as `Mar  1 `, if the last stamp without a year began so.
    day: Option<[u8; 7]>,
}

impl NewDays {
    fn stamp(&mut self, line: &[u8], stamp_of: fn(&str) -> Option<Stamp>) -> Option<Stamp> {
        let starts_with_year = matches!(line, [b'1' | b'2', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'-', ..]);
        if starts_with_year || self.day.is_some_and(|day| line.starts_with(&day)) {
            return None;
        }
        let stamp = stamp_of(&escape_bytes(line)).filter(|stamp| !stamp.has_year())?;
        let is_traditional = matches!(line, [b'A'..=b'Z', _, _, b' ', _, b'0'..=b'9', b' ', _, _, b':', ..]);
        self.day = line.first_chunk().copied().filter(|_| is_traditional);
        Some(stamp)
    }
}

/// The latest year in which the host could have written this stamp.
fn latest_year(stamp: Stamp, host: &Host) -> Option<i16> {
    let end = host.to_local(host.active_until?.plus_seconds(QUIET_SECONDS)?);
    Some(end.year() - i16::from((stamp.month_number()?, stamp.day) > (end.month(), end.day())))
}
