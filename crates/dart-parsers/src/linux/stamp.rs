//! The time at the start of a log line.

use dart_core::{Assumed, Host, Time};
use jiff::civil::{self, Date, DateTime};
use jiff::tz::Offset;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    pub(super) year: Option<i16>,
    pub(super) month: i8,
    pub(super) day: i8,
    clock: civil::Time,
    offset: Option<Offset>,
}

impl Stamp {
    /// Reads `2024-03-01T09:15:02.5+01:00` or `Mar  1 09:15:02` and their variants, and gives what follows.
    pub(crate) fn parse(line: &str) -> Option<(Self, &str)> {
        let mut text = Scanner(line);
        let (year, month, day) = if line.starts_with(|first: char| first.is_ascii_digit()) {
            text.numeric_date()?
        } else {
            text.named_date()?
        };
        Date::new(year.unwrap_or(2000), month, day).ok()?;
        let clock = text.clock()?;
        let offset = text.attempt(Scanner::offset);
        Some((Self { year, month, day, clock, offset }, text.0))
    }

    pub(super) fn has_offset(self) -> bool {
        self.offset.is_some()
    }

    /// How far the stamp says that it is ahead of UTC.
    pub(super) fn offset_seconds(self) -> Option<i64> {
        self.offset.map(|offset| offset.seconds().into())
    }

    /// The moment, when the stamp has a year.
    pub(crate) fn to_utc(self, host: &Host) -> (Option<Time>, Assumed) {
        let date = self.year.and_then(|year| Date::new(year, self.month, self.day).ok());
        match (date.map(|date| DateTime::from_parts(date, self.clock)), self.offset) {
            (None, _) => (None, Assumed::default()),
            (Some(local), None) => host.to_utc(local),
            (Some(local), Some(offset)) => {
                (offset.to_timestamp(local).ok().and_then(Time::from_timestamp), Assumed::default())
            }
        }
    }

    pub(super) fn in_year(self, year: i16) -> Self {
        Self { year: Some(year), ..self }
    }
}

#[derive(Clone, Copy)]
struct Scanner<'a>(&'a str);

impl Scanner<'_> {
    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    fn expect(&mut self, any_of: &[char]) -> Option<()> {
        self.0 = self.0.strip_prefix(any_of)?;
        Some(())
    }

    fn spaces(&mut self) -> Option<()> {
        self.expect(&[' '])?;
        self.0 = self.0.trim_start_matches(' ');
        Some(())
    }

    fn number<T: TryFrom<u32>>(&mut self, fewest: usize, most: usize) -> Option<T> {
        let length = self.0.bytes().take(most).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.0.split_at(length);
        self.0 = rest;
        T::try_from(digits.parse().ok().filter(|_| length >= fewest)?).ok()
    }

    fn then<T: TryFrom<u32>>(&mut self, separators: &[char]) -> Option<T> {
        self.expect(separators)?;
        self.number(2, 2)
    }

    fn numeric_date(&mut self) -> Option<(Option<i16>, i8, i8)> {
        let year = self.number(4, 4)?;
        if self.spaces().is_some() {
            return self.named_date().map(|(_, month, day)| (Some(year), month, day));
        }
        let (month, day) = (self.then(&['-', '/'])?, self.then(&['-', '/'])?);
        self.expect(&['T', 't']).or_else(|| self.spaces())?;
        Some((Some(year), month, day))
    }

    fn named_date(&mut self) -> Option<(Option<i16>, i8, i8)> {
        let (name, rest) = self.0.split_at_checked(3)?;
        let (month, _) = (1..).zip(MONTHS).find(|(_, month)| month.eq_ignore_ascii_case(name))?;
        self.0 = rest;
        self.spaces()?;
        let day = self.number(1, 2)?;
        self.spaces()?;
        let year = self.attempt(|text| text.number(4, 4).filter(|_| text.spaces().is_some()));
        Some((year, month, day))
    }

    fn clock(&mut self) -> Option<civil::Time> {
        let (hour, minute, second) = (self.number(1, 2)?, self.then(&[':'])?, self.then::<i8>(&[':'])?);
        let nanoseconds = self.attempt(|text| {
            text.expect(&['.', ','])?;
            let before = text.0.len();
            let fraction: i32 = text.number(1, 9)?;
            Some((before - text.0.len()..9).fold(fraction, |scaled, _| scaled * 10))
        });
        let second = if second == 60 { 59 } else { second };
        civil::Time::new(hour, minute, second, nanoseconds.unwrap_or(0)).ok()
    }

    fn offset(&mut self) -> Option<Offset> {
        if self.expect(&['Z', 'z']).is_some() {
            return Some(Offset::UTC);
        }
        let sign = if self.0.starts_with('-') { -1 } else { 1 };
        let hours: i32 = self.then(&['+', '-'])?;
        let minutes: i32 = self.attempt(|text| text.then(&[':']).or_else(|| text.number(2, 2))).unwrap_or(0);
        Offset::from_seconds(sign * (hours * 3600 + minutes * 60)).ok()
    }
}
