//! What exporting programs call the parts that every event has, and which of their fields are their own.

use std::sync::LazyLock;

use dart_core::Value;
use foldhash::HashMap;

use crate::events::event::System;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::events) enum Role {
    System(System),
    Time,
    Message,
    /// The whole event as it reached a log server.
    Raw,
}

/// Best first. A name in lowercase letters alone matches any spelling of it, such as `Event ID` or `event_id`.
/// The others must be exact, because an event's own data can have a field that is spelt nearly the same.
#[rustfmt::skip]
const ALIASES: [(Role, &[&str]); 16] = [
    (Role::System(System::Channel), &[
        "Channel", "winlogchannel", "logname", "channel", "eventlog", "eventchannel", "Protokollname", "log",
    ]),
    (Role::System(System::Provider), &[
        "Provider_Name", "winlogprovidername", "SourceName", "source_name", "providername", "provider", "eventprovider",
        "eventsourcename", "eventsource", "sourcename", "source",
    ]),
    (Role::System(System::EventId), &[
        "EventID", "winlogeventid", "eventid", "eventcode", "eventidentifier", "signatureid", "Id", "id",
    ]),
    (Role::System(System::Computer), &[
        "Computer", "winlogcomputername", "computer_name", "machinename", "Hostname", "computername", "computer",
        "hostname", "host",
    ]),
    (Role::System(System::RecordId), &[
        "EventRecordID", "winlogrecordid", "eventrecordid", "recordid", "recordnumber", "Index",
    ]),
    (Role::System(System::Level), &["Level"]),
    (Role::System(System::Task), &["Task"]),
    (Role::System(System::Opcode), &["OpcodeValue", "Opcode"]),
    (Role::System(System::Keywords), &["Keywords"]),
    (Role::System(System::ProcessId), &["Execution_ProcessID", "winlogprocesspid", "ExecutionProcessID"]),
    (Role::System(System::ThreadId), &["Execution_ThreadID", "winlogprocessthreadid", "thread_id", "ThreadID", "ThreadId"]),
    (Role::System(System::UserId), &[
        "Security_UserID", "winloguseridentifier", "user.identifier", "UserID", "UserId.Value", "UserId",
    ]),
    (Role::System(System::ActivityId), &["Correlation_ActivityID", "winlogactivityid", "activityid"]),
    // `EventTime` is late because NXLog writes it in local time.
    (Role::Time, &[
        "systemtime", "timecreatedsystemtime", "timecreated", "timecreatedutc", "_time", "@timestamp", "eventtime",
        "timegenerated", "timegeneratedutc", "timestamp", "timestamputc", "eventtimeutc", "dateandtime", "datetime",
        "datetimeutc", "eventdate", "logtime", "logged", "timeutc", "time", "date", "timewritten", "utctime",
    ]),
    (Role::Message, &["fullmessage", "message", "rendereddescription", "eventmessage", "shortmessage"]),
    (Role::Raw, &["_raw", "eventoriginal", "rawlog", "rawevent", "xml", "eventxml"]),
];

/// Spellings that few logs but Windows' use. Two of them mark an event of any provider.
#[rustfmt::skip]
pub(super) const DISTINCTIVE: [&str; 15] = [
    "EventID", "Channel", "LogName", "log_name", "Provider", "ProviderName", "Provider_Name", "SourceName", "source_name",
    "Computer", "ComputerName", "computer_name", "MachineName", "Hostname", "EntryType",
];

/// The fields of NXLog, Logstash, PowerShell and log servers, where they stand among the event's.
#[rustfmt::skip]
const EXPORTERS_OWN: [&str; 31] = [
    "host", "port", "tags", "type", "index", "source", "sourcetype", "timestamp", "short_message",
    "EventTime", "EventReceivedTime", "SourceModuleName", "SourceModuleType", "Severity", "SeverityValue", "ProviderGuid",
    "Opcode", "Timestamp", "Qualifiers", "ProviderId", "ContainerLog", "MatchedQueryIds", "RelatedActivityId",
    "LevelDisplayName", "OpcodeDisplayName", "TaskDisplayName", "KeywordsDisplayNames", "Task Category",
    "PSComputerName", "RunspaceId.Guid", "PSShowComputerName",
];
/// NXLog's values for `EventType`, a name that Sysmon uses too.
const NXLOG_EVENT_TYPES: [&str; 7] =
    ["INFO", "WARNING", "ERROR", "CRITICAL", "VERBOSE", "AUDIT_SUCCESS", "AUDIT_FAILURE"];

/// The part of an event that a field of this name holds, and the name's rank. The lowest rank is the best.
pub(in crate::events) fn role_of(name: &str) -> Option<(Role, usize)> {
    static ROLES: LazyLock<HashMap<&str, (Role, usize)>> = LazyLock::new(|| {
        let each = ALIASES
            .iter()
            .flat_map(|(role, names)| (0..).zip(*names).map(|(rank, name)| (*name, (*role, rank))));
        each.collect()
    });
    // Elasticsearch gives every document an id of its own.
    if name == "_id" {
        return None;
    }
    // This runs for every field of every event, so the letters are folded on the stack.
    let mut folded = [0; 32];
    let letters = name.bytes().filter(u8::is_ascii_alphanumeric);
    let length =
        folded.iter_mut().zip(letters).map(|(place, letter)| *place = letter.to_ascii_lowercase()).count();
    ROLES.get(name).or_else(|| ROLES.get(str::from_utf8(&folded[..length]).ok()?)).copied()
}

pub(super) fn is_exporters_own(name: &str, value: &Value<'_>) -> bool {
    name.contains(['@', '.'])
        || name.starts_with('_')
        || EXPORTERS_OWN.contains(&name)
        || name == "EventType" && value.as_str().is_some_and(|kind| NXLOG_EVENT_TYPES.contains(&kind))
}

/// PowerShell writes the name of an object's type where it does not go into the object.
pub(super) fn is_type_name(value: &Value<'_>) -> bool {
    match value {
        Value::List(items) => items.first().is_some_and(is_type_name),
        _ => value.as_str().and_then(|text| text.strip_prefix("System.")).is_some_and(|name| {
            ["Diagnostics.Eventing.Reader.", "Collections."].iter().any(|space| name.starts_with(space))
                || name.ends_with("[]") && !name.contains(' ')
        }),
    }
}
