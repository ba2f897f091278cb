//! A record as the rules of one log source see it.

use std::borrow::Cow;

use dart_core::{MISSING_FIELDS, Value};
use rsigma_eval::{Event, EventValue};

use crate::source::Source;
use crate::values::{Fields, any_text, field, is_searchable, text_of};

/// A record's own fields, with those that its log source maps laid over them.
pub(crate) struct View<'a> {
    source: &'a Source,
    own: &'a Fields<'a>,
    mapped: Vec<(&'a str, Value<'a>)>,
    /// The fields that an exported event has lost.
    missing: Option<&'a Value<'a>>,
}

impl<'a> View<'a> {
    pub fn new(source: &'a Source, own: &'a Fields<'a>) -> Self {
        let mappings = source.fields.iter().chain(&source.overrides);
        let mapped = mappings.filter_map(|(name, mapping)| Some((name.as_str(), mapping.apply(own)?)));
        Self { source, own, mapped: mapped.collect(), missing: field(own, MISSING_FIELDS) }
    }

    /// The same view with another text in one field.
    pub fn with(&self, name: &'a str, text: String) -> Self {
        let others = self.mapped.iter().filter(|(known, _)| *known != name).cloned();
        Self { mapped: others.chain([(name, text.into())]).collect(), ..*self }
    }

    /// Whether the field is absent because it was not recorded, rather than because it was empty.
    pub fn is_unrecorded(&self, name: &str) -> bool {
        let is_lost = |missing| any_text(missing, &mut |lost| lost == name || lost == "*");
        (self.source.partial || self.missing.is_some_and(is_lost)) && self.get(name).is_none()
    }

    pub fn get(&self, name: &str) -> Option<&Value<'a>> {
        match self.mapped.iter().find(|(known, _)| *known == name) {
            Some((_, value)) => Some(value),
            None => field(self.own, name).filter(|_| !self.hides(name)),
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value<'a>)> {
        let shown = self.fields_and_hidden().filter(|&(name, _, is_own)| !(is_own && self.hides(name)));
        shown.map(|(name, value, _)| (name, value))
    }

    /// Each with whether it is the record's own, which the view may hide.
    pub fn fields_and_hidden(&self) -> impl Iterator<Item = (&str, &Value<'a>, bool)> {
        let own = self.own.iter().map(|(name, value)| (name.as_ref(), value, true));
        self.mapped.iter().map(|(name, value)| (*name, value, false)).chain(own)
    }

    /// A mapped name means what its mapping says, even where the record has a field of that name.
    pub fn hides(&self, name: &str) -> bool {
        self.mapped.iter().any(|(known, _)| *known == name)
            || !self.source.fields.is_empty() && self.source.fields.contains_key(name)
    }
}

fn event_value<'v>(value: &'v Value<'_>) -> EventValue<'v> {
    match value {
        Value::Int(number) => EventValue::Int(*number),
        Value::UInt(number) if let Ok(number) = i64::try_from(*number) => EventValue::Int(number),
        Value::Float(number) => EventValue::Float(*number),
        Value::Bool(flag) => EventValue::Bool(*flag),
        Value::List(items) => EventValue::Array(items.iter().map(event_value).collect()),
        Value::Text(_) | Value::UInt(_) | Value::Time(_) => EventValue::Str(text_of(value)),
    }
}

impl Event for View<'_> {
    fn get_field(&self, name: &str) -> Option<EventValue<'_>> {
        self.get(name).map(event_value)
    }

    fn any_string_value(&self, accept: &dyn Fn(&str) -> bool) -> bool {
        self.fields().any(|(_, value)| is_searchable(value) && any_text(value, &mut |text| accept(text)))
    }

    fn all_string_values(&self) -> Vec<Cow<'_, str>> {
        self.fields().filter(|(_, value)| is_searchable(value)).map(|(_, value)| text_of(value)).collect()
    }

    fn to_json(&self) -> serde_json::Value {
        self.fields().map(|(name, value)| (name, event_value(value).to_json())).collect()
    }
}
