use dart_core::FileStatus;
use serde_json::json;

use crate::harness::{Sample, Shape};
use crate::layout::{Layout, column, filetime, minute, wide};

fn item(kind: usize, data: &[u8]) -> Vec<u8> {
    Layout::default().u32(0, data.len()).u32(4, kind).put(8, data).aligned(8).0
}

fn text(text: &str) -> Vec<u8> {
    item(0x15, &wide(&format!("{text}\0")))
}

fn numbers(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| item(6, &value.to_le_bytes())).collect()
}

fn history() -> Sample {
    let marker = || text("Magic.Version:1.2");
    let time = |minute| item(0x0a, &filetime(minute).to_le_bytes());
    let tracking = Layout::default().u32(0, 42).put(4, wide("ThreatTrackingSha256\0")).u32(46, 6).u32(50, 10);
    let resource = |kind, name, tracking: &[u8]| {
        [marker(), text(kind), text(name), numbers(&[0, 0]), item(0x28, tracking)].concat()
    };
    let parts = [
        item(8, &2_147_000_001u64.to_le_bytes()),
        item(0x1e, &[1; 16]),
        marker(),
        text("HackTool:Win32/Example.A"),
        numbers(&[0, 4, 34]),
        resource("file", r"C:\Temp\a.exe", &tracking.put(54, wide("AB12\0")).0),
        resource("CmdLine", "a.exe -dump", &[]),
        resource("internalCmdLine", "i AQAA", &[]),
        time(9),
        numbers(&[0; 5]),
        text(r"CORP\kim"),
        numbers(&[0]),
        text("Unknown"),
        numbers(&[0; 3]),
        time(1),
        numbers(&[0]),
        time(2),
    ];
    Sample::new("defender_detection", Shape::Sized, "DetectionHistory/04/A1", parts.concat())
}

const LOG: &str = r#"--------------------------------------------------------------------------------
Microsoft Defender Antivirus (00000000-0000-0000-0000-000000000000) Service Log
2024-03-01T09:01:00.000Z DETECTION_ADD#1 Trojan:Win32/Example file:C:\Temp\a b.exe
2024-03-01T09:01:00.000Z DETECTIONEVENT MPSOURCE_SYSTEM Trojan:Win32/Example CmdLine:ps -c a;b c;internalCmdLine:i AQ;
2024-03-01T09:02:00.000Z DETECTION_CLEANEVENT MPSOURCE_REALTIME MP_THREAT_ACTION_QUARANTINE 0x0 Trojan:Win32/Example file:C:\a;file:C:\b;
Per-process counts:ProcessImageName: sync.exe, Pid: 77, TotalTime: 4, Count: 2, MaxTime: 1, MaxTimeFile: \Device\V\x.docx, EstimatedImpact: 0%
2024-03-01T09:03:00.000 Engine:Setting original file name "tool.exe" for "c:\temp\t.exe", hr=0x0
2024-03-01T09:03:00.000Z [Mini-filter] Blocked file: \Device\V\a.exe. Process: \Device\V\cmd.exe, Status: 0x0
Engine:EMS detection: HackTool:Win64/Example, sigseq=0x1, pid=612
SDN:Issuing SDN query for \\?\C:\s.exe (\\?\C:\s.exe) (sha1=1111111111111111111111111111111111111111, sha2=2222222222222222222222222222222222222222222222222222222222222222)
Engine:command line reported as lowfi: C:\Program Files (x86)\r.exe(r.exe add (x))
ImagePath:C:\Temp\m.exe
Path Exclusions:
  C:\Temp
Worker Threads:
  AM:34
"#;

pub fn samples() -> Vec<Sample> {
    vec![history(), Sample::new("defender_mplog", Shape::Text, "support.txt", LOG)]
}

#[test]
fn each_resource_of_a_detection_is_a_record() {
    let records = history().parse().records;
    let expected = json!({
        "threat": "HackTool:Win32/Example.A",
        "threat_id": 2_147_000_001u64,
        "detection_id": "{01010101-0101-0101-0101-010101010101}",
        "severity": "high",
        "user": r"CORP\kim",
        "remediated": minute(2),
        "resource_type": "file",
        "path": r"C:\Temp\a.exe",
        "hash": "ab12",
    });
    assert_eq!((records[0].time, &*records[0].fields), (Some(minute(1)), &expected));
    assert_eq!(column(&records, "command_line"), ["-", "a.exe -dump"]);
}

#[test]
fn every_kind_of_log_event_is_decoded() {
    let mut records = samples()[1].parse().records;
    records.retain(|record| record.fields.get("event").is_some());
    let expected = [
        ("detection", "path", r"C:\Temp\a b.exe"),
        ("detection", "command_line", "ps -c a;b c"),
        ("remediation", "path", r"C:\a"),
        ("process_activity", "process", "sync.exe"),
        ("original_name", "original_name", "tool.exe"),
        ("blocked_file", "path", r"\Device\V\a.exe"),
        ("memory_detection", "process_id", "612"),
        ("cloud_lookup", "path", r"\\?\C:\s.exe"),
        ("flagged_command", "command_line", "r.exe add (x)"),
        ("behavior_monitored", "process", r"C:\Temp\m.exe"),
        ("exclusion", "resource", r"C:\Temp"),
    ];
    assert_eq!(column(&records, "event"), expected.map(|(event, ..)| event));
    for (record, (_, field, value)) in records.iter().zip(expected) {
        assert_eq!(column([record], field), [value]);
    }
    assert_eq!((records[3].time, records[3].time_kind.as_str()), (Some(minute(2)), "logged_after"));
    assert_eq!(records[4].assumed, ["zone"]);
}

#[test]
fn a_wiped_log_is_not_an_empty_one() {
    assert_eq!(samples()[1].holding(vec![0; 512]).parse().outcome.status, FileStatus::Failed);
}
