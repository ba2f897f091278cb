//! What a parser makes: one row of the timeline, borrowing from the bytes it was read from.

use std::borrow::Cow;
use std::fmt;

use serde::ser::{Serialize, Serializer};

use crate::Time;

/// Canonical JSON holds numbers as doubles, so anything larger is written as text.
const MAX_EXACT_NUMBER: u64 = (1 << 53) - 1;

/// Where in its file a record lies, such as `offset 4608`, `line 12` or `visits row 7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locator {
    /// What the position counts, such as `offset` or `line`.
    pub unit: Cow<'static, str>,
    /// The number in that unit.
    pub position: u64,
}

impl Locator {
    /// A position in any unit, such as a table's rows.
    pub fn new(unit: impl Into<Cow<'static, str>>, position: u64) -> Self {
        Self { unit: unit.into(), position }
    }

    /// A byte offset from the start of the file.
    pub fn offset(offset: u64) -> Self {
        Self::new("offset", offset)
    }

    /// A line number, counted from 1.
    pub fn line(number: u64) -> Self {
        Self::new("line", number)
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        [&self.unit, " ", itoa::Buffer::new().format(self.position)]
            .into_iter()
            .try_for_each(|part| out.write_str(part))
    }
}

/// What had to be assumed to give a record its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assumed {
    /// A local time was read as UTC, because the host's zone is unknown.
    pub zone: bool,
    /// The source has no year; it was worked out from other evidence or given by the examiner.
    pub year: bool,
    /// The source has no year and nothing says which it is; a placeholder stands in.
    pub unknown_year: bool,
    /// The local time occurs twice, or not at all, around a clock change.
    pub hour: bool,
}

impl Assumed {
    /// The names of the assumptions that were made, as a stored record lists them.
    pub fn labels(self) -> impl Iterator<Item = &'static str> {
        [(self.zone, "zone"), (self.year, "year"), (self.unknown_year, "unknown_year"), (self.hour, "hour")]
            .into_iter()
            .filter_map(|(assumed, label)| assumed.then_some(label))
    }
}

/// The value of one field of a record.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// Text, borrowed from the file where it can be.
    Text(Cow<'a, str>),
    /// A signed whole number.
    Int(i64),
    /// An unsigned whole number.
    UInt(u64),
    /// A number with a fraction.
    Float(f64),
    /// True or false.
    Bool(bool),
    /// A moment in UTC.
    Time(Time),
    /// Several values.
    List(Vec<Value<'a>>),
}

impl Value<'_> {
    /// The text, if it is text.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value as a whole number, also when it was stored as decimal or `0x` text.
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::UInt(number) => Some(*number),
            Self::Int(number) => u64::try_from(*number).ok(),
            Self::Text(text) => match text.strip_prefix("0x") {
                Some(hex) => u64::from_str_radix(hex, 16).ok(),
                None => text.parse().ok(),
            },
            _ => None,
        }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Int(number) if number.unsigned_abs() > MAX_EXACT_NUMBER => serializer.collect_str(number),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::UInt(number) if *number > MAX_EXACT_NUMBER => serializer.collect_str(number),
            Self::UInt(number) => serializer.serialize_u64(*number),
            Self::Float(number) if number.abs() <= MAX_EXACT_NUMBER as f64 => {
                serializer.serialize_f64(*number)
            }
            Self::Float(number) => serializer.collect_str(number),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Time(time) => time.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
        }
    }
}

macro_rules! value_from {
    ($variant:ident: $($source:ty),+) => {$(
        impl<'a> From<$source> for Value<'a> {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}
value_from!(Text: &'a str, &'a String, String, Cow<'a, str>);
value_from!(Int: i8, i16, i32, i64);
value_from!(UInt: u8, u16, u32, u64);
value_from!(Float: f32, f64);
value_from!(Bool: bool);
value_from!(Time: Time);

impl From<usize> for Value<'_> {
    fn from(value: usize) -> Self {
        Self::UInt(value as u64)
    }
}

impl<'a, T: Into<Value<'a>>> From<Vec<T>> for Value<'a> {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// One row of the timeline. A source record with several meaningful times becomes several rows
/// that share a locator; they must be emitted one after the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Record<'a> {
    /// The kind of record, such as `evtx` or `prefetch`.
    pub artifact: &'static str,
    /// Where in its file it lies.
    pub locator: Locator,
    /// The host that the record itself names; without one it belongs to the host it was found on.
    pub host: Option<Cow<'a, str>>,
    /// Its time, if it has one.
    pub time: Option<Time>,
    /// What the time means, such as `last_run` or `key_written`.
    pub time_kind: &'static str,
    /// What was assumed to give it that time.
    pub assumed: Assumed,
    /// Its values by name. Names are unique within a record.
    pub fields: Vec<(Cow<'a, str>, Value<'a>)>,
}

impl<'a> Record<'a> {
    /// Starts a record with no time and no fields.
    pub fn new(artifact: &'static str, locator: Locator) -> Self {
        let assumed = Assumed::default();
        Self { artifact, locator, host: None, time: None, time_kind: "none", assumed, fields: Vec::new() }
    }

    /// A record with only the fields of a stored one.
    pub fn from_json(fields: &'a serde_json::Value) -> Self {
        fn value(json: &serde_json::Value) -> Option<Value<'_>> {
            match json {
                serde_json::Value::Array(items) => {
                    Some(Value::List(items.iter().filter_map(value).collect()))
                }
                serde_json::Value::String(text) => Some(text.into()),
                serde_json::Value::Bool(flag) => Some(Value::Bool(*flag)),
                serde_json::Value::Number(number) => {
                    let whole = number.as_u64().map(Value::UInt).or(number.as_i64().map(Value::Int));
                    whole.or(number.as_f64().map(Value::Float))
                }
                serde_json::Value::Null | serde_json::Value::Object(_) => None,
            }
        }
        let named = fields.as_object().into_iter().flatten();
        let fields = named.filter_map(|(name, json)| Some((name.as_str().into(), value(json)?))).collect();
        Self { fields, ..Self::new("", Locator::offset(0)) }
    }

    /// Sets the time, and what it means.
    #[must_use]
    pub fn at(mut self, time: impl Into<Option<Time>>, kind: &'static str) -> Self {
        self.time = time.into();
        self.time_kind = if self.time.is_some() { kind } else { "none" };
        self
    }

    /// Sets what was assumed to work out the time.
    #[must_use]
    pub fn assuming(mut self, assumed: Assumed) -> Self {
        self.assumed = assumed;
        self
    }

    /// Adds a field.
    #[must_use]
    pub fn with(mut self, name: impl Into<Cow<'a, str>>, value: impl Into<Value<'a>>) -> Self {
        self.push(name, value);
        self
    }

    /// Adds the field unless it is absent or empty text.
    #[must_use]
    pub fn with_some(self, name: impl Into<Cow<'a, str>>, value: Option<impl Into<Value<'a>>>) -> Self {
        match value.map(Into::into) {
            Some(value) if value.as_str() != Some("") => self.with(name, value),
            _ => self,
        }
    }

    /// Adds a field whose name the record does not have yet.
    pub fn push(&mut self, name: impl Into<Cow<'a, str>>, value: impl Into<Value<'a>>) {
        self.fields.push((name.into(), value.into()));
    }

    /// Adds a field whose name comes from evidence. A name already taken gets a number, so no value hides another.
    pub fn push_unique(&mut self, name: impl Into<Cow<'a, str>>, value: impl Into<Value<'a>>) {
        let mut name = name.into();
        while self.get(&name).is_some() {
            name = format!("{name}_{}", self.fields.len()).into();
        }
        self.push(name, value);
    }

    /// The value of the field with this name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Value<'a>> {
        self.fields.iter().find(|(field, _)| field == name).map(|(_, value)| value)
    }

    /// The value of the field with this name, if it is text.
    #[inline]
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// The fields as a JSON object, in the order they were added.
    pub fn fields_json(&self) -> impl Serialize {
        struct Fields<'r, 'a>(&'r [(Cow<'a, str>, Value<'a>)]);
        impl Serialize for Fields<'_, '_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
            }
        }
        Fields(&self.fields)
    }

    /// Appends the text of [`Self::fields_json`], several times as fast as `serde_json` would.
    pub fn write_fields_json(&self, json: &mut Vec<u8>) -> std::io::Result<()> {
        Ok(sonic_rs::to_writer(json, &self.fields_json())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_that_a_double_cannot_hold_are_written_as_text() {
        let record =
            Record::new("test", Locator::line(1)).with("small", 7u64).with("large", (1u64 << 53) + 1);
        let json = serde_json::to_string(&record.fields_json()).unwrap();
        assert_eq!(json, r#"{"small":7,"large":"9007199254740993"}"#);
    }

    #[test]
    fn the_quick_json_is_the_plain_one() {
        let every_byte: String = (0..=0x2ff).filter_map(char::from_u32).collect();
        let floats = vec![0.1, -0.0, 1e-7, 1.0, 123_456.789e9, f64::NAN, f64::INFINITY];
        for length in 0..80 {
            let text: String = every_byte.chars().skip(length).take(2 * length).collect();
            let record = Record::new("test", Locator::line(1))
                .with(&text, &text)
                .with("numbers", vec![i64::MIN, -1, 0])
                .with("floats", floats.clone())
                .with("time", Time::from_unix(1, 100).unwrap());
            let mut json = Vec::new();
            record.write_fields_json(&mut json).unwrap();
            assert_eq!(
                String::from_utf8(json).unwrap(),
                serde_json::to_string(&record.fields_json()).unwrap()
            );
        }
    }

    #[test]
    fn a_repeated_name_hides_no_value() {
        let mut record = Record::new("test", Locator::line(1)).with("name", "first");
        record.push_unique("name", "second");
        assert_eq!((record.text("name"), record.text("name_1")), (Some("first"), Some("second")));
    }
}
