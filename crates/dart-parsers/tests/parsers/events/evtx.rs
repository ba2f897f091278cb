use dart_core::{FileStatus, Host, HostFact};
use dart_synth::evtx::{Data, Event, log};
use jiff::Timestamp;
use serde_json::json;

use crate::harness::{Parsed, Sample, Shape};

const FIRST_CHUNK: usize = 4096;
const CHUNK: usize = 65536;

pub fn at(second: u32) -> Timestamp {
    Timestamp::from_second(1_709_284_500 + i64::from(second)).unwrap()
}

pub fn sample(events: &[Event]) -> Sample {
    Sample::new("evtx", Shape::Sized, "Logs/System.evtx", log(events).unwrap())
}

fn logon(second: u32) -> Event {
    Event::new("Security", "Microsoft-Windows-Security-Auditing", 4624, at(second), "ws01.corp.example")
        .with("TargetUserName", "kim")
        .with("TargetLogonId", Data::Hex(0x3e7))
        .with("LogonType", 10)
        .with("ProcessName", r"C:\Windows\System32\svchost.exe")
        .with("WorkstationName", "")
}

/// Six of these fill a chunk.
fn bulky(second: u32, computer: &str) -> Event {
    Event::new("System", "Filler", 1, at(second), computer).with("Text", "x".repeat(5000))
}

fn three_chunks() -> Sample {
    sample(&(0..18).map(|second| bulky(second, "WS01")).collect::<Vec<_>>())
}

fn changed(sample: &Sample, change: impl FnOnce(&mut Vec<u8>)) -> Parsed {
    let mut bytes = sample.bytes().to_vec();
    change(&mut bytes);
    sample.holding(bytes).parse()
}

/// A log of `now`, written over one of `before`.
fn overwritten(before: &[Event], now: &[Event]) -> Sample {
    let (mut old, new) = (log(before).unwrap(), log(now).unwrap());
    let used = FIRST_CHUNK + usize::from(u16::from_le_bytes([new[FIRST_CHUNK + 48], new[FIRST_CHUNK + 49]]));
    old[..used].copy_from_slice(&new[..used]);
    sample(now).holding(old)
}

pub fn samples() -> Vec<Sample> {
    vec![overwritten(&[logon(1), logon(2), logon(3)], &[logon(8), logon(9)])]
}

#[test]
fn an_event_is_flat_and_located_by_its_offset() {
    let sample = sample(&[logon(2), logon(3)]);
    let records = sample.parse().records;
    let expected = json!({
        "Channel": "Security", "Provider_Name": "Microsoft-Windows-Security-Auditing", "EventID": 4624,
        "Computer": "ws01.corp.example", "EventRecordID": 1, "TargetUserName": "kim", "TargetLogonId": "0x3e7",
        "LogonType": 10, "ProcessName": r"C:\Windows\System32\svchost.exe", "WorkstationName": "",
        "Level": 4, "Keywords": "0x8000000000000000", "Execution_ProcessID": 4,
    });
    assert_eq!(records[0].fields.to_string(), expected.to_string());
    assert_eq!(records[0].time.unwrap().to_string(), "2024-03-01T09:15:02.0000000Z");
    assert_eq!(records[0].locator, "offset 4608");
    let second: usize = records[1].locator.strip_prefix("offset ").unwrap().parse().unwrap();
    assert_eq!((&sample.bytes()[second..second + 4], sample.bytes()[second + 8]), (&b"**\0\0"[..], 2));
}

#[test]
fn user_data_and_unnamed_data_are_kept_and_hide_no_system_field() {
    let cleared = Event::new("System", "Microsoft-Windows-Eventlog", 104, at(0), "WS01");
    let cleared = Event { user_data: Some("LogFileCleared".into()), ..cleared };
    let classic = Event::new("Application", "Setup", 1033, at(1), "WS01").with("", "Viewer");
    let events = [cleared.with("Channel", "Application"), classic.clone(), classic.with("", "1.2")];
    let records = sample(&events).parse().records;
    assert_eq!(
        [&records[0].fields["Channel"], &records[0].fields["Data_Channel"]],
        ["System", "Application"]
    );
    assert_eq!(records[1].fields["Data"], "Viewer");
    assert_eq!(records[2].fields["Data"], json!(["Viewer", "1.2"]));
}

#[test]
fn a_forwarded_event_keeps_its_own_host_and_time() {
    let forwarded = Event { written: Some(at(50)), ..logon(2) };
    let collector = Host::from_facts("", [HostFact::Name("COLLECTOR".into())]);
    let record = sample(&[forwarded]).on(collector).parse().records.remove(0);
    assert_eq!(record.host.as_deref(), Some("ws01.corp.example"));
    assert_eq!(record.time.unwrap().to_string(), "2024-03-01T09:15:02.0000000Z");
    assert_eq!(record.fields["HeaderTime"], "2024-03-01T09:15:50.0000000Z");
}

#[test]
fn chunks_that_the_header_does_not_count_are_read() {
    let parsed = changed(&three_chunks(), |bytes| {
        bytes[42] = 1;
        bytes.extend([0; CHUNK]);
        bytes.extend(b"left on the disk ".repeat(5000));
    });
    assert_eq!((parsed.records.len(), parsed.outcome.status), (18, FileStatus::Complete));
}

#[test]
fn damage_costs_only_the_records_it_touches() {
    let second = FIRST_CHUNK + CHUNK;
    let read_after = |change: &dyn Fn(&mut Vec<u8>)| {
        let parsed = changed(&three_chunks(), change);
        assert_eq!(parsed.outcome.status, FileStatus::Partial);
        parsed.of("evtx").len()
    };
    assert_eq!(read_after(&|bytes| bytes[second..second + CHUNK].fill(0)), 12);
    assert_eq!(read_after(&|bytes| bytes[second..second + CHUNK].fill(7)), 12);
    assert_eq!(read_after(&|bytes| bytes[..FIRST_CHUNK].fill(0)), 18);
    assert_eq!(read_after(&|bytes| bytes[second + 5000] ^= 1), 18);
    assert_eq!(read_after(&|bytes| bytes[second + 512] = 0), 17);
    assert_eq!(read_after(&|bytes| bytes.truncate(second + CHUNK / 2)), 9);
}

#[test]
fn slack_is_read_only_through_the_template_it_was_written_with() {
    let recovered = overwritten(&[logon(1), logon(2), logon(3)], &[logon(9)]).parse();
    let ids: Vec<_> =
        recovered.of("evtx_recovered").iter().map(|record| &record.fields["EventRecordID"]).collect();
    assert_eq!(ids, [2, 3]);

    let mut other = logon(9);
    other.data[0].0 = "TargetHostName".into();
    assert!(overwritten(&[logon(1), logon(2)], &[other]).parse().of("evtx_recovered").is_empty());
}

#[test]
fn slack_that_repeats_the_chunk_before_is_not_counted_twice() {
    let parsed = changed(&sample(&(0..8).map(|second| bulky(second, "WS01")).collect::<Vec<_>>()), |bytes| {
        bytes.copy_within(FIRST_CHUNK + CHUNK / 2..FIRST_CHUNK + CHUNK, FIRST_CHUNK + CHUNK + CHUNK / 2);
    });
    assert_eq!((parsed.records.len(), parsed.outcome.status), (8, FileStatus::Complete));
}

#[test]
fn a_chunk_without_its_header_is_carved() {
    let parsed = changed(&three_chunks(), |bytes| bytes[FIRST_CHUNK..FIRST_CHUNK + 512].fill(0));
    assert_eq!((parsed.of("evtx_recovered").len(), parsed.of("evtx").len()), (6, 12));
    assert_eq!(
        (&parsed.records[5].fields["EventRecordID"], parsed.outcome.status),
        (&json!(6), FileStatus::Partial)
    );
}

#[test]
fn the_system_log_gives_every_name_of_a_renamed_host() {
    let name =
        |second| [(2, "WIN-SETUP"), (4, "TEMPLATE"), (18, "WS01")].iter().find(|(end, _)| second < *end);
    let events: Vec<_> = (0..18).map(|second| bulky(second, name(second).unwrap().1)).collect();
    let host = Host::from_facts("", sample(&events).host_facts());
    assert_eq!(host.name.as_deref(), Some("WS01"));
    assert_eq!(host.other_names, ["TEMPLATE", "WIN-SETUP"]);
    assert_eq!(host.active_until.unwrap().timestamp(), at(17));
    assert_eq!(sample(&[logon(1)]).host_facts(), []);
}

#[test]
fn an_empty_log_is_complete_and_an_oversized_event_cannot_be_written() {
    assert_eq!(sample(&[]).parse().outcome.status, FileStatus::Complete);
    assert!(log(&[logon(0).with("Text", "x".repeat(40_000))]).is_err());
}

#[test]
fn the_latest_uptime_event_gives_the_zone_whatever_the_log_is_called() {
    let uptime = |second, zone| {
        Event::new("System", "EventLog", 6013, at(second), "WS01").with("", "60").with("", zone)
    };
    let mut events = vec![uptime(0, "480 Pacific Standard Time"), uptime(1, "-540 Korea Standard Time")];
    events.extend((2..20).map(|second| bulky(second, "WS01")));
    for path in ["Logs/System.evtx", "copy.evtx"] {
        let facts = Sample::new("evtx", Shape::Sized, path, log(&events).unwrap()).host_facts();
        assert_eq!(Host::from_facts("", facts).zone(), Some("Asia/Seoul"), "{path}");
    }
}

#[test]
fn an_open_log_that_was_cut_between_chunks_is_not_complete() {
    let whole = sample(&(0..20).map(|second| bulky(second, "WS01")).collect::<Vec<_>>());
    let status = |chunks: usize| {
        let parsed = changed(&whole, |bytes| {
            (bytes[42], bytes[120]) = (1, 1);
            bytes.resize(FIRST_CHUNK + chunks * CHUNK, 0);
        });
        parsed.outcome.status
    };
    assert_eq!([2, 3].map(status), [FileStatus::Partial; 2]);
    assert_eq!([4, 5].map(status), [FileStatus::Complete; 2]);
}
