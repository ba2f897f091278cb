//! How the table reads one value from a record, and tests one.

use std::borrow::Cow;
use std::collections::BTreeMap;

use dart_core::{IndexedRecord, Value};
use serde::Deserialize;

/// What logs write for "none".
const PLACEHOLDERS: [&str; 8] =
    ["", "-", "?", "0", "0x0", "S-1-0-0", "(unknown)", "{00000000-0000-0000-0000-000000000000}"];

/// A record, with the meaning of its time, which a stored one keeps apart from its fields.
#[derive(Clone, Copy)]
pub(super) struct Source<'r> {
    pub(super) record: &'r IndexedRecord<'r>,
    pub(super) artifact: &'r str,
    pub(super) time_kind: &'r str,
}

impl<'r> Source<'r> {
    fn items(self, name: &str) -> &'r [Value<'r>] {
        match self.record.get(name) {
            Some(Value::List(items)) => items,
            Some(value) => std::slice::from_ref(value),
            None => &[],
        }
    }

    fn first(self, name: &str) -> Option<Cow<'r, str>> {
        self.items(name).first().and_then(text_of)
    }

    /// Whether the field, or an item of it, fits one of the patterns. Letter case does not matter, and `*` may stand at either end.
    pub(super) fn matches_pattern(self, name: &str, patterns: &[String]) -> bool {
        let matches_pattern = |text: &str| patterns.iter().any(|pattern| matches_pattern(text, pattern));
        match name {
            "@kind" => matches_pattern(self.time_kind),
            _ => self.items(name).iter().filter_map(text_of).any(|text| matches_pattern(&text)),
        }
    }
}

fn text_of<'r>(value: &'r Value<'_>) -> Option<Cow<'r, str>> {
    Some(match value {
        Value::Text(text) => text.as_ref().into(),
        Value::Int(number) => number.to_string().into(),
        Value::UInt(number) => number.to_string().into(),
        Value::Bool(flag) => if *flag { "true" } else { "false" }.into(),
        Value::Time(time) => time.to_string().into(),
        // A fraction of a second says nothing here, and would make every value distinct.
        Value::Float(number) => number.trunc().to_string().into(),
        Value::List(_) => return None,
    })
}

fn matches_pattern(text: &str, pattern: &str) -> bool {
    let text = text.as_bytes();
    let literal = pattern.trim_matches('*').as_bytes();
    let is_literal = |part: &[u8]| part.eq_ignore_ascii_case(literal);
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        _ if literal.is_empty() || text.len() < literal.len() => literal.is_empty() && !text.is_empty(),
        (true, true) => {
            let (lower, upper) = (literal[0].to_ascii_lowercase(), literal[0].to_ascii_uppercase());
            memchr::memchr2_iter(lower, upper, text)
                .any(|at| text.get(at..at + literal.len()).is_some_and(is_literal))
        }
        (true, false) => is_literal(&text[text.len() - literal.len()..]),
        (false, true) => is_literal(&text[..literal.len()]),
        (false, false) => is_literal(text),
    }
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub(super) enum Spec {
    /// A field's name, or `=` and fixed text.
    Field(String),
    FirstOf(Vec<Spec>),
    Derived(Derived),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Derived {
    from: String,
    #[serde(default)]
    values: BTreeMap<Key, String>,
    /// Fixed text, if the field is there.
    is: Option<String>,
    join: Option<String>,
    after: Option<String>,
    until: Option<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(untagged)]
enum Key {
    Number(u64),
    Text(String),
}

impl Spec {
    pub(super) fn read<'r>(&'r self, source: Source<'r>) -> Option<Cow<'r, str>> {
        let value = match self {
            Self::Field(name) => name.strip_prefix('=').map(Cow::from).or_else(|| source.first(name)),
            Self::FirstOf(specs) => specs.iter().find_map(|spec| spec.read(source)),
            Self::Derived(derived) => derived.read(source),
        };
        value.filter(|text| !PLACEHOLDERS.contains(&text.trim()))
    }
}

impl Derived {
    fn read<'r>(&'r self, source: Source<'r>) -> Option<Cow<'r, str>> {
        let items = source.items(&self.from);
        let first = items.first()?;
        if let Some(separator) = &self.join {
            return Some(items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(separator).into());
        }
        if !self.values.is_empty() {
            let key = first.as_u64().map(Key::Number).or_else(|| Some(Key::Text(first.as_str()?.into())))?;
            return self.values.get(&key).map(Cow::from);
        }
        let mut text = first.as_str()?;
        if let Some(delimiter) = &self.after {
            text = text.split_once(delimiter.as_str())?.1;
        }
        if let Some(delimiter) = &self.until {
            text = text.split(delimiter.as_str()).next()?;
        }
        Some(self.is.as_deref().unwrap_or(text.trim()).into())
    }
}
