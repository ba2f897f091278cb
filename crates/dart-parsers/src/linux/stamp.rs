//! The time at the start of a log line, or in one of its fields.

use dart_core::{Assumed, Host, Time};
use jiff::Timestamp;
use jiff::civil::{self, Date, DateTime};
use jiff::tz::Offset;

use crate::months::{LanguageEvidence, Month};

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const MAX_MONTH_BYTES: usize = 24;
const MAX_BYTES_TO_CLOCK: usize = 64;
/// A leap year, so that every date exists in it.
pub(crate) const PLACEHOLDER_YEAR: i16 = 2000;

/// Abbreviations of zones, with the minutes that each is ahead of UTC. Those that several large countries
/// share, such as CST and IST, are left to the host's own zone.
#[rustfmt::skip]
const ZONES: [(&str, i32); 27] = [
    ("UTC", 0), ("GMT", 0), ("WET", 0), ("WEST", 60), ("BST", 60), ("CET", 60), ("CEST", 120), ("EET", 120),
    ("EEST", 180), ("MSK", 180), ("SAST", 120), ("HKT", 480), ("AWST", 480), ("JST", 540), ("KST", 540),
    ("AEST", 600), ("AEDT", 660), ("NZST", 720), ("NZDT", 780), ("EDT", -240), ("EST", -300), ("CDT", -300),
    ("MDT", -360), ("MST", -420), ("PDT", -420), ("PST", -480), ("HST", -600),
];

/// A time as it was written, which may lack its year and its zone.
#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    pub(super) year: Option<i16>,
    pub(super) month: Month,
    pub(super) day: i8,
    clock: civil::Time,
    offset: Option<Offset>,
}

impl Stamp {
    /// Reads `2024-03-01T09:15:02.5+01:00`, `Mar  1 09:15:02`, `01/Mar/2024:09:15:02 +0100`,
    /// `Fri 2024-03-01 09:15:02 CET` and their variants, and gives what follows.
    pub(crate) fn parse(line: &str) -> Option<(Self, &str)> {
        // This is asked of every message in a wrapper, and few have a clock near their start.
        memchr::memchr(b':', &line.as_bytes()[..line.len().min(MAX_BYTES_TO_CLOCK)])?;
        let mut text = Scanner(line);
        let has_weekday = text.attempt(Scanner::weekday).is_some();
        let date = text.date()?;
        // Without a weekday, a word in capitals after the time is more likely a host's name than a zone's.
        Some((text.after_date(date, has_weekday)?, text.0))
    }

    /// Reads a field that holds only a time. That may also be a count since 1970.
    pub(crate) fn parse_value(value: &str) -> Option<Self> {
        let mut text = Scanner(value.trim_ascii());
        text.attempt(Scanner::weekday);
        match text.date() {
            Some(date) => {
                text.after_date(date, true).filter(|stamp| stamp.year.is_some() && text.0.is_empty())
            }
            None => Self::from_unix(value),
        }
    }

    /// Reads seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their length.
    pub(crate) fn from_unix(count: &str) -> Option<Self> {
        let (whole, fraction) = count.split_once('.').unwrap_or((count, ""));
        let is_count = matches!(whole.len(), 10 | 13 | 16 | 19);
        if !is_count || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let digits = whole.bytes().chain(fraction.bytes()).chain(std::iter::repeat(b'0')).take(19);
        let nanoseconds = digits.fold(0, |number, digit| number * 10 + i128::from(digit - b'0'));
        let utc = Offset::UTC.to_datetime(Timestamp::from_nanosecond(nanoseconds).ok()?);
        Some(Self { offset: Some(Offset::UTC), ..Self::local(utc) })
    }

    pub(crate) fn local(time: DateTime) -> Self {
        Self {
            year: Some(time.year()),
            month: Month::Number(time.month()),
            day: time.day(),
            clock: time.time(),
            offset: None,
        }
    }

    pub(crate) fn without_year(time: DateTime, offset: Option<Offset>) -> Self {
        Self { year: None, offset, ..Self::local(time) }
    }

    pub(crate) fn has_year(self) -> bool {
        self.year.is_some()
    }

    pub(crate) fn has_offset(self) -> bool {
        self.offset.is_some()
    }

    /// How far the stamp says that it is ahead of UTC.
    pub(super) fn offset_seconds(self) -> Option<i64> {
        self.offset.map(|offset| offset.seconds().into())
    }

    /// `None` for a name that means different months in different languages.
    pub(super) fn month_number(self) -> Option<i8> {
        self.month.number_on(self.day)
    }

    /// The moment, when the stamp has a year and its month is certain.
    pub(crate) fn to_utc(self, host: &Host) -> (Option<Time>, Assumed) {
        let date = self.year.and_then(|year| Date::new(year, self.month_number()?, self.day).ok());
        let Some(local) = date.map(|date| DateTime::from_parts(date, self.clock)) else {
            return (None, Assumed::default());
        };
        match self.offset {
            None => host.to_utc(local),
            Some(offset) => {
                (offset.to_timestamp(local).ok().and_then(Time::from_timestamp), Assumed::default())
            }
        }
    }

    /// Adds its month's name to what is known of the file's language.
    pub(crate) fn add_to(self, evidence: &mut LanguageEvidence) {
        evidence.add(self.month, self.day);
    }

    /// The same stamp with a month that is certain, or else the month that is in doubt.
    pub(crate) fn settled<'e>(self, evidence: impl FnOnce() -> &'e LanguageEvidence) -> Result<Self, Month> {
        let number = self.month_number().or_else(|| evidence().settle(self.month, self.day));
        number.map(|number| Self { month: Month::Number(number), ..self }).ok_or(self.month)
    }

    pub(super) fn in_year(self, year: i16) -> Self {
        Self { year: Some(year), ..self }
    }
}

struct WrittenDate {
    year: Option<i16>,
    month: Month,
    day: i8,
}

/// Holds the text that is still to be read.
#[derive(Clone, Copy)]
struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// Reads a whole word after a space, or does not move.
    fn next_word<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.attempt(|text| {
            text.expect(b" ")?;
            read(text).filter(|_| text.0.is_empty() || text.0.starts_with([' ', '\t']))
        })
    }

    fn expect(&mut self, any_of: &[u8]) -> Option<()> {
        self.0.as_bytes().first().filter(|byte| any_of.iter().any(|wanted| wanted == *byte))?;
        self.0 = &self.0[1..];
        Some(())
    }

    fn spaces(&mut self) -> Option<()> {
        self.expect(b" \t")?;
        self.0 = self.0.trim_start_matches(' ');
        Some(())
    }

    fn take_while(&mut self, max_bytes: usize, accept: impl Fn(u8) -> bool) -> Option<&'a str> {
        let length = self.0.bytes().take(max_bytes).take_while(|&byte| accept(byte)).count();
        let (taken, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(taken)
    }

    /// From one to nine digits.
    fn number<T: TryFrom<u32>>(&mut self, min_digits: usize, max_digits: usize) -> Option<T> {
        let digits =
            self.take_while(max_digits, |byte| byte.is_ascii_digit()).filter(|it| it.len() >= min_digits)?;
        T::try_from(digits.bytes().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))).ok()
    }

    fn two_digits_after<T: TryFrom<u32>>(&mut self, separators: &[u8]) -> Option<T> {
        self.expect(separators)?;
        self.number(2, 2)
    }

    fn weekday(&mut self) -> Option<()> {
        self.0 = WEEKDAYS.iter().find_map(|name| self.0.strip_prefix(name))?;
        self.expect(b",");
        self.spaces()
    }

    fn date(&mut self) -> Option<WrittenDate> {
        self.attempt(Self::year_first)
            .or_else(|| self.attempt(Self::day_first))
            .or_else(|| self.month_first())
    }

    /// `2024-03-01T` or `2024 Mar  1 `
    fn year_first(&mut self) -> Option<WrittenDate> {
        let year = Some(self.number(4, 4)?);
        if self.spaces().is_some() {
            return Some(WrittenDate { year, ..self.month_first()? });
        }
        let month = Month::Number(self.two_digits_after(b"-/")?);
        let day = self.two_digits_after(b"-/")?;
        self.expect(b"Tt").or_else(|| self.spaces())?;
        Some(WrittenDate { year, month, day })
    }

    /// `Mar  1 `, `Mar  1 2024 ` or Kibana's `Mar 1, 2024 @ `
    fn month_first(&mut self) -> Option<WrittenDate> {
        // Catalan writes `de març`, and a counted month is padded with a space.
        let padded =
            self.0.strip_prefix(' ').filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
        self.0 = padded.or(self.0.strip_prefix("de ")).unwrap_or(self.0);
        let name = self.take_while(MAX_MONTH_BYTES, |byte| byte != b' ')?;
        self.spaces()?;
        let day = self.number(1, 2)?;
        self.expect(b",");
        self.spaces()?;
        let year = self.attempt(|text| text.number(4, 4).filter(|_| text.spaces().is_some()));
        self.0 = self.0.strip_prefix("@ ").unwrap_or(self.0);
        Some(WrittenDate { year, month: Month::parse(name.trim_end_matches('\u{a0}'))?, day })
    }

    /// `01/Mar/2024:` or `1 Mar 2024 `
    fn day_first(&mut self) -> Option<WrittenDate> {
        const SEPARATORS: &[u8] = b"/- ";
        let day = self.number(1, 2)?;
        self.expect(SEPARATORS)?;
        let month = Month::parse(self.take_while(MAX_MONTH_BYTES, |byte| !SEPARATORS.contains(&byte))?)?;
        self.expect(SEPARATORS)?;
        let year = Some(self.number(4, 4)?);
        self.expect(b": ")?;
        Some(WrittenDate { year, month, day })
    }

    /// The time of day, then the zone and, as `date` prints it, the year.
    fn after_date(&mut self, date: WrittenDate, may_name_zone: bool) -> Option<Stamp> {
        let WrittenDate { year, month, day } = date;
        let exists_in = |month| Date::new(year.unwrap_or(PLACEHOLDER_YEAR), month, day).is_ok();
        if !month.number_on(day).map_or_else(|| month.has_day(day), exists_in) {
            return None;
        }
        let clock = self.clock()?;
        let offset = self.attempt(Self::offset).or_else(|| self.next_word(Self::offset));
        let offset = offset.or_else(|| self.next_word(|text| text.zone_name(may_name_zone)).flatten());
        let is_recent = |year: &i16| (1970..2100).contains(year);
        let year = year.or_else(|| self.next_word(|text| text.number(4, 4).filter(is_recent)));
        Some(Stamp { year, month, day, clock, offset })
    }

    fn clock(&mut self) -> Option<civil::Time> {
        let hour = self.number(1, 2)?;
        let minute = self.two_digits_after(b":")?;
        let second: i8 = self.two_digits_after(b":")?;
        let nanoseconds = self.attempt(|text| {
            text.expect(b".,")?;
            let before = text.0.len();
            let fraction: i32 = text.number(1, 9)?;
            Some((before - text.0.len()..9).fold(fraction, |scaled, _| scaled * 10))
        });
        let second = if second == 60 { 59 } else { second };
        civil::Time::new(hour, minute, second, nanoseconds.unwrap_or(0)).ok()
    }

    fn offset(&mut self) -> Option<Offset> {
        if self.expect(b"Zz").is_some() {
            return Some(Offset::UTC);
        }
        let sign = if self.0.starts_with('-') { -1 } else { 1 };
        let hours: i32 = self.two_digits_after(b"+-")?;
        let minutes = self.attempt(|text| text.two_digits_after(b":").or_else(|| text.number::<i32>(2, 2)));
        Offset::from_seconds(sign * (hours * 3600 + minutes.unwrap_or(0) * 60)).ok()
    }

    /// Gives `Some(None)` for the name of a zone whose offset is not known.
    fn zone_name(&mut self, may_be_any: bool) -> Option<Option<Offset>> {
        let name = self.take_while(5, |byte| byte.is_ascii_uppercase())?;
        let is_zone = matches!(name, "UTC" | "GMT") || may_be_any && name.len() >= 3;
        let known = || ZONES.iter().find(|(known, _)| *known == name);
        is_zone.then(|| known().and_then(|(_, minutes)| Offset::from_seconds(minutes * 60).ok()))
    }
}
