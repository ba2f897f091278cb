//! What ties a record to a process and a logon session, and what it is mainly about.

use dart_core::{IndexedRecord, Record, SharedField, Value};

const SECURITY_PROCESS_CREATED: u32 = 4688;
const MAX_SUMMARY_LEN: usize = 400;

/// The fields that say most about a record, best first, apart from the shared ones.
const SUMMARY_FIELDS: &[&str] = &[
    "ScriptBlockText",
    "decoded",
    "script",
    "Threat Name",
    "threat",
    "TaskName",
    "ServiceName",
    "PipeName",
    "QueryName",
    "TargetImage",
    "RelativeTargetName",
    "ObjectDN",
    "Query",
    "CONSUMER",
    "MemberSid",
    "Payload",
    "url",
    "uri",
];

#[derive(Default)]
pub(crate) struct Links<'r> {
    pub(crate) process_guid: Option<&'r str>,
    pub(crate) parent_guid: Option<&'r str>,
    pub(crate) process_id: Option<u64>,
    pub(crate) parent_id: Option<u64>,
    pub(crate) logon_id: Option<u64>,
}

impl<'r> Links<'r> {
    pub(crate) fn from_record(record: &IndexedRecord<'r>, event_id: Option<u32>) -> Self {
        let text = |names: &[&str]| names.iter().find_map(|name| record.text(name));
        let number =
            |names: &[&str]| names.iter().find_map(|name| record.get(name)?.as_u64().filter(|&id| id != 0));
        let logon_id = || number(&["LogonId", "TargetLogonId", "SubjectLogonId"]);
        match event_id {
            None => Self { process_id: number(&["pid"]), parent_id: number(&["ppid"]), ..Self::default() },
            // Here `ProcessId` is the parent's.
            Some(SECURITY_PROCESS_CREATED) => Self {
                process_id: number(&["NewProcessId"]),
                parent_id: number(&["ProcessId"]),
                logon_id: logon_id(),
                ..Self::default()
            },
            Some(_) => Self {
                process_guid: text(&["ProcessGuid", "SourceProcessGuid", "SourceProcessGUID"]),
                parent_guid: text(&["ParentProcessGuid"]),
                process_id: number(&["ProcessId", "SourceProcessId", "ProcessID"]),
                parent_id: number(&["ParentProcessId"]),
                logon_id: logon_id(),
            },
        }
    }
}

/// The ends of a connection or a lookup, beside the shared `address`.
#[derive(Default)]
pub(crate) struct Traffic<'r> {
    pub(crate) source_address: Option<&'r str>,
    pub(crate) port: Option<u64>,
    pub(crate) domain: Option<&'r str>,
}

impl<'r> Traffic<'r> {
    pub(crate) fn from_record(record: &IndexedRecord<'r>, event_id: Option<u32>) -> Self {
        let text = |name| record.text(name).filter(|text| !matches!(*text, "" | "-"));
        let number = |name| record.get(name).and_then(Value::as_u64);
        match event_id {
            None => {
                Self { source_address: text("source_address"), port: number("port"), domain: text("domain") }
            }
            // Sysmon's connections, the firewall's, and the lookups of Sysmon and of the DNS client.
            Some(3) => Self {
                port: number("DestinationPort"),
                domain: text("DestinationHostname"),
                ..Self::default()
            },
            Some(5156) => Self { port: number("DestPort"), ..Self::default() },
            Some(22 | 3006 | 3008) => Self { domain: text("QueryName"), ..Self::default() },
            Some(_) => Self::default(),
        }
    }
}

/// Sysmon's own word for when a process started or a file was made, against which a log's clock is checked.
pub(crate) fn stated_time<'r>(record: &IndexedRecord<'r>, event_id: Option<u32>) -> Option<&'r str> {
    event_id.filter(|id| matches!(id, 1 | 11)).and_then(|_| record.text("UtcTime"))
}

/// The start of the one value that best tells this record from others of its kind.
pub fn record_summary<'r>(record: &'r Record<'_>) -> Option<&'r str> {
    let record = IndexedRecord::new(record);
    let shared = record.shared_fields();
    let column =
        |wanted: SharedField| SharedField::ALL.iter().zip(shared).find(|(name, _)| **name == wanted)?.1;
    let field =
        |name: &&str| record.get(name).and_then(first_text).filter(|text| !matches!(text.trim(), "" | "-"));
    let text = column(SharedField::CommandLine)
        .or_else(|| SUMMARY_FIELDS.iter().find_map(field))
        .or_else(|| {
            [SharedField::Path, SharedField::Address, SharedField::Process, SharedField::User]
                .into_iter()
                .find_map(column)
        })
        .or_else(|| ["message", "Data", "name", "line"].iter().find_map(field))?;
    Some(&text[..text.floor_char_boundary(MAX_SUMMARY_LEN)])
}

fn first_text<'r>(value: &'r Value<'_>) -> Option<&'r str> {
    match value {
        Value::List(items) => items.first()?.as_str(),
        single => single.as_str(),
    }
}
