use dart_core::FileStatus;
use serde_json::json;

use crate::harness::{Sample, Shape};

const GENERATED: u32 = 1_100_000_000;

fn numbers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn strings(texts: &[&str]) -> Vec<u8> {
    texts.iter().flat_map(|text| text.encode_utf16().chain([0])).flat_map(u16::to_le_bytes).collect()
}

fn record(number: u32, source: &str, id: u32, texts: &[&str]) -> Vec<u8> {
    let (names, system_sid, text) =
        (strings(&[source, "XP01"]), b"\x01\x01\0\0\0\0\0\x05\x12\0\0\0", strings(texts));
    let sid_at = 56 + names.len() as u32;
    let data_at = sid_at + 12 + text.len() as u32;
    let size = (data_at + 2).next_multiple_of(4) + 4;
    let signature = u32::from_le_bytes(*b"LfLe");
    let fixed = [size, signature, number, GENERATED, GENERATED + 2, id, 8 | (texts.len() as u32) << 16, 2, 0];
    let places = [sid_at + 12, 12, sid_at, 2, data_at];
    let mut bytes =
        [numbers(&fixed), numbers(&places), names, system_sid.into(), text, vec![0xab, 1]].concat();
    bytes.resize(size as usize - 4, 0);
    [bytes, numbers(&[size])].concat()
}

/// Records 5 and 6 are live and 3 is left over. The ring is turned by `turn` bytes, under a stale header.
fn log(turn: usize) -> Sample {
    let header = numbers(&[48, u32::from_le_bytes(*b"LfLe"), 1, 1, 48, 48, 1, 0, 0x1_0000, 3, 0, 48]);
    let logon = record(5, "Security", 528, &["kim", "XP01", "(0x0,0x3E7)", "10"]);
    let service = record(6, "Service Control Manager", 0x4000_1b7b, &["Telnet", "start"]);
    let cursor = numbers(&[40, 0x1111_1111, 0x2222_2222, 0x3333_3333, 0x4444_4444, 0, 0, 7, 5, 40]);
    let mut ring = [logon, service, cursor, vec![0; 16], record(3, "EventLog", 6005, &[])].concat();
    let turn = turn % ring.len();
    ring.rotate_left(turn);
    Sample::new("evt", Shape::Sized, "config/SysEvent.Evt", [header, ring].concat())
}

pub fn samples() -> Vec<Sample> {
    vec![log(64)]
}

#[test]
fn an_event_has_the_names_of_a_modern_one() {
    let records = log(0).parse().records;
    let expected = json!({
        "Channel": "Security", "Provider_Name": "Security", "EventID": 528, "Computer": "XP01", "EventRecordID": 5,
        "TargetUserName": "kim", "TargetDomainName": "XP01", "TargetLogonId": "(0x0,0x3E7)", "LogonType": "10",
        "Binary": "AB01", "Level": 0, "Task": 2, "Keywords": "0xa0000000000000", "Security_UserID": "S-1-5-18",
        "HeaderTime": "2004-11-09T11:33:22.0000000Z",
    });
    assert_eq!((&*records[0].fields, records[0].locator.as_str()), (&expected, "offset 48"));
    assert_eq!(records[0].time.unwrap().to_string(), "2004-11-09T11:33:20.0000000Z");
    let service = ["Channel", "EventID", "Data"].map(|name| &records[1].fields[name]);
    assert_eq!(json!(service), json!(["System", 7035, ["Telnet", "start"]]));
}

#[test]
fn a_dirty_log_is_read_whole_wherever_it_wraps() {
    for turn in (0..log(0).bytes().len()).step_by(4) {
        let parsed = log(turn).parse();
        let counts = (parsed.of("evt").len(), parsed.of("evt_recovered").len());
        assert_eq!((counts, parsed.outcome.status), ((2, 1), FileStatus::Complete), "turned by {turn}");
    }
}

#[test]
fn a_wiped_record_is_counted_as_lost() {
    let mut bytes = log(0).bytes().to_vec();
    bytes[48..100].fill(0);
    let parsed = log(0).holding(bytes).parse();
    assert_eq!((parsed.of("evt").len(), parsed.outcome.records_lost), (1, 1));
}

#[test]
fn a_stale_copy_of_a_live_record_is_not_live() {
    let header = numbers(&[48, u32::from_le_bytes(*b"LfLe"), 1, 1, 48, 48, 1, 0, 0x1_0000, 3, 0, 48]);
    let live = record(5, "EventLog", 6005, &[]);
    let cursor = numbers(&[40, 0x1111_1111, 0x2222_2222, 0x3333_3333, 0x4444_4444, 48, 0, 6, 5, 40]);
    let parsed = log(0).holding([header, live.clone(), cursor, live].concat()).parse();
    assert_eq!((parsed.of("evt").len(), parsed.of("evt_recovered").len()), (1, 1));
    assert_eq!(parsed.of("evt")[0].locator, "offset 48");
}
