//! One Windows event from any source, flattened to the names that Sigma rules use.
//!
//! The schema: <https://learn.microsoft.com/windows/win32/wes/eventschema-schema>

use std::borrow::Cow;

use dart_core::{Assumed, Locator, Record, Time, Value};

use crate::framework::{ParseError, Result};

const MAX_FIELDS: usize = 2000;

/// The parts of an event's `System` element that are kept, in the order of [`SYSTEM_NAMES`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum System {
    Channel,
    Provider,
    EventId,
    Computer,
    RecordId,
    Level,
    Task,
    Opcode,
    Keywords,
    ProcessId,
    ThreadId,
    UserId,
    ActivityId,
    HeaderTime,
}

pub(super) const SYSTEM_NAMES: [&str; 14] = [
    "Channel",
    "Provider_Name",
    "EventID",
    "Computer",
    "EventRecordID",
    "Level",
    "Task",
    "Opcode",
    "Keywords",
    "Execution_ProcessID",
    "Execution_ThreadID",
    "Security_UserID",
    "Correlation_ActivityID",
    "HeaderTime",
];

#[derive(Clone, Copy)]
pub(super) enum SystemValue {
    Created,
    Field(System),
}

/// What a value below `System` is, if it is kept. `leaf` is an attribute, or stands for the element's text.
pub(super) fn system_value(element: &str, leaf: &str) -> Option<SystemValue> {
    let element = element.strip_suffix("_attributes").unwrap_or(element);
    Some(SystemValue::Field(match (element, leaf.strip_prefix('@').unwrap_or(leaf)) {
        ("TimeCreated", "SystemTime" | "TimeCreated") => return Some(SystemValue::Created),
        ("Channel", _) => System::Channel,
        ("Provider", "Name" | "Provider") => System::Provider,
        ("EventID", "EventID" | "#text" | "Value") => System::EventId,
        ("Computer", _) => System::Computer,
        ("EventRecordID", _) => System::RecordId,
        ("Level", _) => System::Level,
        ("Task", _) => System::Task,
        ("Opcode", _) => System::Opcode,
        ("Keywords", _) => System::Keywords,
        ("Execution", "ProcessID") => System::ProcessId,
        ("Execution", "ThreadID") => System::ThreadId,
        ("Security", "UserID") => System::UserId,
        ("Correlation", "ActivityID") => System::ActivityId,
        _ => return None,
    }))
}

/// Also reads `4688.0`, which is what data frames make of a column with gaps, and a spreadsheet's `4,688`.
pub(crate) fn whole_number(value: &Value<'_>) -> Option<u64> {
    match value {
        Value::Float(number) => Some(*number as u64).filter(|&whole| whole as f64 == *number),
        Value::Text(text) if text.ends_with(".0") => text[..text.len() - 2].parse().ok(),
        _ => value.as_u64().or_else(|| {
            let groups: Vec<_> = value.as_str()?.split([',', '.', ' ', '\u{a0}', '\u{202f}']).collect();
            groups.iter().skip(1).all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
        }),
    }
}

/// This many system fields come before the event's own data, and the rest after it.
const LEADING: usize = 5;

pub(crate) type Field<'a> = (Cow<'a, str>, Value<'a>);

#[derive(Default)]
pub(crate) struct Event<'a> {
    system: [Option<Value<'a>>; SYSTEM_NAMES.len()],
    /// `TimeCreated` as the source spells it.
    pub(crate) created: Option<Value<'a>>,
    pub(crate) data: Vec<Field<'a>>,
    /// The last field has its name from a `Name` attribute, and its text is still to come.
    awaits_text: bool,
}

impl<'a> Event<'a> {
    pub(crate) fn get(&self, part: System) -> Option<&Value<'a>> {
        self.system[part as usize].as_ref()
    }

    /// Sets a system field, unless it has a value already. Numbers stored as text become numbers.
    pub(crate) fn set(&mut self, part: System, value: impl Into<Value<'a>>) {
        use System::{EventId, Level, Opcode, ProcessId, RecordId, Task, ThreadId};
        let mut value = value.into();
        if matches!(part, EventId | RecordId | Level | Task | Opcode | ProcessId | ThreadId) {
            value = whole_number(&value).map_or(value, Value::UInt);
        }
        if value.as_str() != Some("") {
            self.system[part as usize].get_or_insert(value);
        }
    }

    /// Sets a system field whatever it holds, and gives the value that it had.
    pub(super) fn replace(&mut self, part: System, value: impl Into<Value<'a>>) -> Option<Value<'a>> {
        self.system[part as usize].replace(value.into())
    }

    /// Takes a value from below the `Event` element. `path` names the elements that lead to it, with
    /// attributes and text marked as JSON renderings mark them: `#attributes`, `@name` and `#text`.
    pub(crate) fn take(&mut self, path: &[Cow<'a, str>], value: Value<'a>) {
        let [section, inner @ .., leaf] = path else { return };
        match &**section {
            "System" => {
                if let Some(place) = system_value(inner.first().unwrap_or(leaf), leaf) {
                    self.set_value(place, value);
                }
            }
            "RenderingInfo" if leaf == "Message" => self.data.push((leaf.clone(), value)),
            "RenderingInfo" | "#attributes" => {}
            _ => self.take_data(path, value),
        }
    }

    pub(super) fn set_value(&mut self, place: SystemValue, value: Value<'a>) {
        match place {
            SystemValue::Created => self.created = Some(value),
            SystemValue::Field(part) => self.set(part, value),
        }
    }

    fn take_data(&mut self, path: &[Cow<'a, str>], value: Value<'a>) {
        let [.., parent, leaf] = path else { return };
        let awaits_text = std::mem::take(&mut self.awaits_text);
        if let Some(attribute) = leaf.strip_prefix('@') {
            self.take_attribute(parent, attribute, value);
        } else if let [.., element, marker, _] = path
            && marker == "#attributes"
        {
            self.take_attribute(element, leaf, value);
        } else if let Some(element) = parent.strip_suffix("_attributes") {
            self.take_attribute(element, leaf, value);
        } else if leaf != "#text" {
            self.push(leaf.clone(), value);
        } else if let Some((_, text)) = self.data.last_mut().filter(|_| awaits_text) {
            *text = value;
        } else {
            self.push(parent.clone(), value);
        }
    }

    fn take_attribute(&mut self, element: &str, attribute: &str, value: Value<'a>) {
        match (element, attribute, value) {
            ("Data" | "ComplexData", "Name", Value::Text(name)) => {
                self.data.push((name, "".into()));
                self.awaits_text = true;
            }
            (_, _, _) if attribute.starts_with("xmlns") => {}
            (_, _, value) => self.data.push((format!("{element}_{attribute}").into(), value)),
        }
    }

    /// Adds a field of the event's own data. Unnamed `Data` values gather in one list.
    pub(crate) fn push(&mut self, name: Cow<'a, str>, value: Value<'a>) {
        match (self.data.last_mut(), value) {
            (Some((last, Value::List(items))), value) if name == "Data" && *last == name => items.push(value),
            (Some((last, first)), value) if name == "Data" && *last == name => {
                *first = Value::List(vec![first.clone(), value]);
            }
            (_, Value::List(mut items)) if items.len() == 1 => self.data.push((name, items.remove(0))),
            (_, value) => self.data.push((name, value)),
        }
    }

    /// A field of the data that has a system field's name, such as the `Channel` that was cleared,
    /// gets the prefix `Data_`.
    pub(crate) fn into_record(
        self,
        artifact: &'static str,
        locator: Locator,
        (time, assumed): (Option<Time>, Assumed),
    ) -> Result<Record<'a>> {
        if self.get(System::EventId).and_then(Value::as_u64).is_none() {
            return Err(ParseError::malformed("the record has no event id"));
        }
        if self.data.len() > MAX_FIELDS {
            return Err(ParseError::Limit { what: "an event's number of fields", limit: MAX_FIELDS as u64 });
        }
        let mut record = Record::new(artifact, locator).at(time, "logged").assuming(assumed);
        if let Some(Value::Text(computer)) = self.get(System::Computer) {
            record.host = Some(computer.clone());
        }
        record.fields.reserve_exact(SYSTEM_NAMES.len() + self.data.len());
        let present = |(name, value): (&'static str, Option<Value<'a>>)| Some((name.into(), value?));
        let mut system = SYSTEM_NAMES.into_iter().zip(self.system);
        record.fields.extend(system.by_ref().take(LEADING).filter_map(present));
        // Only a name of a length and an ending that have been seen can be taken.
        let mut seen = [0u64; 64];
        for (name, value) in self.data {
            let name = if SYSTEM_NAMES.contains(&&*name) { format!("Data_{name}").into() } else { name };
            let (endings, ending) =
                (&mut seen[name.len() % 64], 1 << (name.bytes().last().unwrap_or(0) % 64));
            if std::mem::replace(endings, *endings | ending) & ending == 0 || record.get(&name).is_none() {
                record.push(name, value);
            } else {
                record.push_unique(name, value);
                seen = [u64::MAX; 64];
            }
        }
        record.fields.extend(system.filter_map(present));
        Ok(record)
    }
}
