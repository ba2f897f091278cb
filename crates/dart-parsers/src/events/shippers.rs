//! What log shippers and scripts call the parts of an event.

use std::borrow::Cow;

use dart_core::{Assumed, Host, Locator, Record, Time, Value, Zone};

use super::clock::ORIGINAL_TIME;
use super::event::{Event, Field, System};
use super::{EXPORTED, leaves, xml};
use crate::framework::Result;

/// Best first: Sigma's own names, Winlogbeat 7 and 6, Get-WinEvent, then NXLog.
const ALIASES: [(System, &[&str]); 13] = [
    (System::Channel, &["Channel", "winlog.channel", "log_name", "LogName", "channel"]),
    (
        System::Provider,
        &["Provider_Name", "winlog.provider_name", "source_name", "ProviderName", "Provider", "SourceName"],
    ),
    (System::EventId, &["EventID", "winlog.event_id", "event_id", "EventId", "EventCode", "Id"]),
    (
        System::Computer,
        &["Computer", "winlog.computer_name", "computer_name", "MachineName", "Hostname", "ComputerName"],
    ),
    (
        System::RecordId,
        &["EventRecordID", "winlog.record_id", "record_number", "RecordId", "EventRecordId", "RecordNumber"],
    ),
    (System::Level, &["Level"]),
    (System::Task, &["Task"]),
    (System::Opcode, &["OpcodeValue", "Opcode"]),
    (System::Keywords, &["Keywords"]),
    (System::ProcessId, &["Execution_ProcessID", "winlog.process.pid", "process_id", "ExecutionProcessID"]),
    (System::ThreadId, &["Execution_ThreadID", "winlog.process.thread.id", "thread_id", "ThreadID"]),
    (
        System::UserId,
        &["Security_UserID", "winlog.user.identifier", "user.identifier", "UserID", "UserId.Value", "UserId"],
    ),
    (System::ActivityId, &["Correlation_ActivityID", "winlog.activity_id", "activity_id", "ActivityID"]),
];

/// Best first. `EventTime` is late because NXLog writes it in local time.
const TIMES: [&str; 6] =
    ["TimeCreated", "SystemTime", "@timestamp", "EventTime", "Timestamp", "TimeGenerated"];

/// The shipper's own fields, where they stand among the event's.
const NOISE: [&str; 13] = [
    "host",
    "port",
    "tags",
    "type",
    "EventTime",
    "EventReceivedTime",
    "SourceModuleName",
    "SourceModuleType",
    "Severity",
    "SeverityValue",
    "ProviderGuid",
    "Opcode",
    "Timestamp",
];
/// NXLog's values for `EventType`, a name that Sysmon uses too.
const NXLOG_EVENT_TYPES: [&str; 7] =
    ["INFO", "WARNING", "ERROR", "CRITICAL", "VERBOSE", "AUDIT_SUCCESS", "AUDIT_FAILURE"];

/// Sysmon's fields, which Winlogbeat's pipeline moves to Elastic Common Schema names.
const MOVED_BY_WINLOGBEAT: [(&str, &str); 20] = [
    ("process.executable", "Image"),
    ("process.command_line", "CommandLine"),
    ("process.entity_id", "ProcessGuid"),
    ("process.pid", "ProcessId"),
    ("process.working_directory", "CurrentDirectory"),
    ("process.pe.original_file_name", "OriginalFileName"),
    ("process.parent.executable", "ParentImage"),
    ("process.parent.command_line", "ParentCommandLine"),
    ("process.parent.entity_id", "ParentProcessGuid"),
    ("process.parent.pid", "ParentProcessId"),
    ("file.path", "TargetFilename"),
    ("registry.path", "TargetObject"),
    ("source.ip", "SourceIp"),
    ("source.port", "SourcePort"),
    ("destination.ip", "DestinationIp"),
    ("destination.port", "DestinationPort"),
    ("destination.domain", "DestinationHostname"),
    ("network.transport", "Protocol"),
    ("dns.question.name", "QueryName"),
    ("rule.name", "RuleName"),
];

/// An event with whatever the exporting program put around it.
#[derive(Default)]
pub(crate) struct Export<'a> {
    event: Event<'a>,
    /// Values outside the event's own elements, by their keys joined with dots.
    loose: Vec<Field<'a>>,
    /// The event's data has a place of its own, so nothing loose is part of it.
    nested: bool,
}

impl<'a> Export<'a> {
    pub(crate) fn take(&mut self, mut path: &[Cow<'a, str>], value: Value<'a>) {
        while let [wrapper, inner @ ..] = path
            && !inner.is_empty()
            && matches!(&**wrapper, "_source" | "result" | "Event")
        {
            path = inner;
        }
        let own_key = |key: &str| matches!(key, "event_data" | "user_data");
        match path {
            [section, ..]
                if matches!(
                    &**section,
                    "System" | "EventData" | "UserData" | "RenderingInfo" | "#attributes"
                ) =>
            {
                self.nested |= path.len() > 1;
                self.event.take(path, value);
            }
            [section, name] | [_, section, name] if own_key(section) => {
                self.nested = true;
                self.event.push(name.clone(), value);
            }
            [section, name] if section == "Properties" && name == "Value" => {
                self.nested = true;
                self.event.push("Data".into(), value);
            }
            [name] => self.loose.push((name.clone(), value)),
            _ => self.loose.push((path.join(".").into(), value)),
        }
    }

    /// Takes a value from an XML document, whose root is the `Event` element.
    pub(super) fn take_element(&mut self, path: &[Cow<'a, str>], value: Value<'a>) {
        self.event.take(path.get(1..).unwrap_or_default(), value);
    }

    /// EvtxECmd keeps the event's data as JSON inside a field, with XML's escapes left in.
    fn open_payload(&mut self) -> Result<()> {
        let from_evtxecmd =
            self.loose.iter().any(|(name, _)| name == "MapDescription" || name == "ChunkNumber");
        self.nested |= from_evtxecmd;
        let Some(Value::Text(payload)) = from_evtxecmd.then(|| self.remove("Payload")).flatten() else {
            return Ok(());
        };
        leaves::walk(&payload, |path, value| {
            let path: Vec<_> = path.iter().map(|key| key.to_string().into()).collect();
            self.event.take(&path, unescaped(&value));
        })
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.loose.iter().position(|(loose, value)| loose == name && value.as_str() != Some(""))
    }

    fn remove(&mut self, name: &str) -> Option<Value<'a>> {
        Some(self.loose.remove(self.position(name)?).1)
    }

    fn resolve_aliases(&mut self) {
        for (part, names) in ALIASES {
            if self.event.get(part).is_none()
                && let Some(value) = names.iter().find_map(|name| self.remove(name))
            {
                self.event.set(part, value);
            }
        }
    }

    /// Whether this has what every Windows event has, and no other kind of log.
    pub(crate) fn is_event(&mut self) -> bool {
        self.resolve_aliases();
        let origin = [System::Channel, System::Provider, System::Computer];
        self.event.get(System::EventId).and_then(Value::as_u64).is_some()
            && origin.into_iter().filter_map(|part| self.event.get(part)).count() >= 2
    }

    /// The shipper's fields come last and have the prefix `Export_`, so no rule mistakes one for the event's.
    pub(crate) fn into_record(mut self, at: Locator, host: &Host) -> Result<Record<'a>> {
        self.open_payload()?;
        self.resolve_aliases();
        self.restore_sysmon_fields();
        let logged = self.logged_before_receipt();
        let created = self.event.created.take().or_else(|| TIMES.iter().find_map(|name| self.remove(name)));
        let mut time = created.as_ref().map_or((None, Assumed::default()), |created| time_of(created, host));
        let received = logged.and_then(|logged| time.0.replace(logged));
        if let Some(unread) = created.filter(|_| time.0.is_none()) {
            self.loose.push(("@time".into(), unread));
        }
        let mut noise = Vec::new();
        for (name, value) in self.loose {
            if name.eq_ignore_ascii_case("message") {
                self.event.data.push(("Message".into(), value));
            } else if !self.nested && !is_noise(&name, &value) {
                self.event.data.push((name, value));
            } else if value.as_str() != Some("") {
                noise.push((
                    format!("Export_{}", name.trim_start_matches('@').replace('.', "_")).into(),
                    value,
                ));
            }
        }
        self.event.data.append(&mut noise);
        self.event.data.extend(received.map(|received| (ORIGINAL_TIME.into(), received.into())));
        self.event.into_record(EXPORTED.name, at, time)
    }

    /// Logstash stamps an event when it arrives, which can be long after NXLog's `EventTime`. That is in local time,
    /// and the stamp shows the zone.
    fn logged_before_receipt(&self) -> Option<Time> {
        let text = |name| self.loose[self.position(name)?].1.as_str();
        let wall_clock = |name| format!("{}Z", text(name)?).parse::<Time>().ok();
        let logged = wall_clock("EventTime")?;
        let stamp: Time = text("@timestamp")?.parse().ok()?;
        let has_own_time = self.event.created.is_some() || TIMES[..2].iter().any(|name| text(name).is_some());
        let sent = wall_clock("EventReceivedTime").unwrap_or(logged);
        let behind = Zone::offset_near(stamp.unix_seconds() - sent.unix_seconds(), Zone::STEP_SECONDS / 2)?;
        let is_copy = behind == 0 && stamp.unix_seconds() == logged.unix_seconds();
        logged.plus_seconds(behind).filter(|&logged| !has_own_time && !is_copy && logged != stamp)
    }

    fn restore_sysmon_fields(&mut self) {
        if !self.nested
            || self.event.get(System::Provider).and_then(Value::as_str) != Some("Microsoft-Windows-Sysmon")
        {
            return;
        }
        let id = self.event.get(System::EventId).and_then(Value::as_u64);
        for (moved, name) in MOVED_BY_WINLOGBEAT {
            let name = match (id, name) {
                (Some(6 | 7), "TargetFilename") => "ImageLoaded",
                (Some(8 | 10), "Image") => "SourceImage",
                (Some(8 | 10), "ProcessId") => "SourceProcessId",
                (Some(8 | 10), "ProcessGuid") => "SourceProcessGuid",
                _ => name,
            };
            if self.event.data.iter().all(|(present, _)| present != name)
                && let Some(value) = self.remove(moved)
            {
                self.event.data.push((name.into(), value));
            }
        }
    }
}

fn unescaped(value: &Value<'_>) -> Value<'static> {
    match *value {
        Value::Text(ref text) => xml::unescaped(text).into_owned().into(),
        Value::List(ref items) => Value::List(items.iter().map(unescaped).collect()),
        Value::Int(number) => number.into(),
        Value::UInt(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Bool(flag) => flag.into(),
        Value::Time(time) => time.into(),
    }
}

fn is_noise(name: &str, value: &Value<'_>) -> bool {
    name.contains(['@', '.'])
        || NOISE.contains(&name)
        || name == "EventType" && value.as_str().is_some_and(|kind| NXLOG_EVENT_TYPES.contains(&kind))
}

/// Reads RFC 3339, a local time, seconds or milliseconds since 1970, or PowerShell's `/Date(…)/`.
fn time_of(value: &Value<'_>, host: &Host) -> (Option<Time>, Assumed) {
    let from_millis = |millis: i64| Time::from_unix_micros(millis.checked_mul(1000)?);
    let time = match value {
        Value::Time(time) => Some(*time),
        Value::Float(seconds) => Time::from_unix_micros((seconds * 1e6).round() as i64),
        Value::UInt(seconds @ ..100_000_000_000) => Time::from_unix(*seconds as i64, 0),
        Value::UInt(millis) => i64::try_from(*millis).ok().and_then(from_millis),
        Value::Text(text) => match (text.strip_prefix("/Date("), text.parse()) {
            (Some(date), _) => {
                date.split([')', '+', '-']).next().and_then(|millis| from_millis(millis.parse().ok()?))
            }
            (None, Ok(time)) => Some(time),
            (None, Err(_)) => {
                return text.parse().map_or((None, Assumed::default()), |local| host.to_utc(local));
            }
        },
        _ => None,
    };
    (time, Assumed::default())
}
