//! A record whose fields are looked up many times, and mostly not found.

use crate::{Record, Value};

const SLOTS: usize = 256;

/// Answers as [`Record::get`] does, without going through the fields.
pub struct IndexedRecord<'r> {
    /// The record itself.
    pub record: &'r Record<'r>,
    /// For each slot, how many fields to pass before a name of that slot can come. The most says "all of a usual record".
    skip: [u8; SLOTS],
}

/// A constant name's slot is worked out by the compiler.
#[inline]
fn slot(name: &str) -> usize {
    let bytes = name.as_bytes();
    let at = |index: usize| bytes.get(index).map_or(0, |&byte| usize::from(byte));
    (bytes.len() * 37 + at(0) * 11 + at(bytes.len() / 2) * 5 + at(bytes.len().wrapping_sub(1))) % SLOTS
}

impl<'r> IndexedRecord<'r> {
    /// Indexes the record's names.
    pub fn new(record: &'r Record<'r>) -> Self {
        let mut skip = [u8::MAX; SLOTS];
        for (index, (name, _)) in record.fields.iter().enumerate().take(u8::MAX.into()).rev() {
            skip[slot(name)] = index as u8;
        }
        Self { record, skip }
    }

    /// The value of the field with this name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&'r Value<'r>> {
        let fields = self.record.fields.get(self.skip[slot(name)].into()..)?;
        fields.iter().find(|(field, _)| field == name).map(|(_, value)| value)
    }

    /// The value of the field with this name, if it is text.
    #[inline]
    pub fn text(&self, name: &str) -> Option<&'r str> {
        self.get(name)?.as_str()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Locator;

    #[test]
    fn every_name_gives_what_the_record_gives() {
        let names: Vec<_> = (0..700).map(|number| "é".repeat(number % 3) + &number.to_string()).collect();
        for count in [0, 20, 255, 600] {
            let first = Record::new("test", Locator::line(1)).with("", "unnamed");
            let record =
                names[..count].iter().zip(0u64..).fold(first, |it, (name, value)| it.with(name, value));
            let indexed = IndexedRecord::new(&record);
            for name in names.iter().map(String::as_str).chain([""]) {
                assert_eq!(indexed.get(name), record.get(name), "{name} among {count}");
            }
        }
    }
}
