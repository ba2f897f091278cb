//! A stored record's fields. A case can cite tens of thousands of records, so they stay text until they are read.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// A record's values, as a JSON object. It dereferences to a [`serde_json::Value`].
pub struct StoredFields {
    json: Arc<RawValue>,
    parsed: OnceLock<Value>,
}

impl StoredFields {
    /// Fails if the text is not JSON.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    /// The values for one use. Dereferencing keeps them, in several times the memory of the text.
    pub fn read(&self) -> Cow<'_, Value> {
        self.parsed.get().map_or_else(|| Cow::Owned(self.parse().unwrap_or_default()), Cow::Borrowed)
    }

    fn parse(&self) -> serde_json::Result<Value> {
        serde_json::from_str(self.json.get())
    }
}

impl Deref for StoredFields {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.parsed.get_or_init(|| self.parse().unwrap_or_default())
    }
}

impl From<Value> for StoredFields {
    fn from(value: Value) -> Self {
        // A value always serialises.
        let json = serde_json::value::to_raw_value(&value).unwrap_or_default();
        Self { json: json.into(), parsed: value.into() }
    }
}

/// Copies share the text.
impl Clone for StoredFields {
    fn clone(&self) -> Self {
        Self { json: Arc::clone(&self.json), parsed: OnceLock::new() }
    }
}

impl PartialEq for StoredFields {
    fn eq(&self, other: &Self) -> bool {
        self.json.get() == other.json.get() || self.read() == other.read()
    }
}

impl PartialEq<Value> for StoredFields {
    fn eq(&self, other: &Value) -> bool {
        *self.read() == *other
    }
}

impl fmt::Debug for StoredFields {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.read(), formatter)
    }
}

impl fmt::Display for StoredFields {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.read(), formatter)
    }
}

/// As the values, so that the spacing of the text that they were read from does not show.
impl Serialize for StoredFields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.parsed.get() {
            Some(value) => value.serialize(serializer),
            None => self.parse().map_err(serde::ser::Error::custom)?.serialize(serializer),
        }
    }
}

/// Only from JSON.
impl<'de> Deserialize<'de> for StoredFields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { json: Box::<RawValue>::deserialize(deserializer)?.into(), parsed: OnceLock::new() })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn fields_are_the_same_however_they_were_spelt() {
        let value = json!({ "z": ["é", 0.1], "a": u64::MAX });
        let spaced = StoredFields::from_json(&format!("{value:#}").replace('é', r"\u00e9")).unwrap();
        assert_eq!(spaced, StoredFields::from(value.clone()));
        assert_ne!(spaced, StoredFields::from(json!({ "a": u64::MAX })));
        assert_eq!(serde_json::to_string(&spaced).unwrap(), value.to_string());
        assert_eq!(spaced.to_string(), value.to_string());
        assert!(spaced.parsed.get().is_none());
        assert_eq!(spaced["z"][0], "é");
        assert!(StoredFields::from_json("{").is_err());
    }
}
