use dart_core::FileStatus;
use dart_synth::logins::{Login, utmpx};
use serde_json::json;

use crate::harness::{Sample, Shape};
use crate::layout::{Layout, column, minute};

pub fn samples() -> Vec<Sample> {
    let local = Login { uid: 501, user: "kim", terminal: "console", host: "", time: minute(1).timestamp() };
    let remote = Login { terminal: "ttys000", host: "192.0.2.7", ..local };
    vec![Sample::new("utmpx", Shape::Appended, "var/run/utmpx", utmpx(&[local, remote]))]
}

#[test]
fn a_login_has_its_terminal_and_origin() {
    let records = samples()[0].parse().records;
    let expected = json!({"action": "login_succeeded", "type": "USER_PROCESS", "user": "kim", "terminal": "ttys000", "pid": 700,
                          "address": "192.0.2.7"});
    assert_eq!((records.len(), records[1].time, &*records[1].fields), (2, Some(minute(1)), &expected));
}

#[test]
fn a_damaged_record_is_counted_and_the_next_is_read() {
    let sample = &samples()[0];
    let parsed = sample.holding(Layout(sample.bytes().into()).u16(628 + 296, 99).0).parse();
    assert_eq!(column(&parsed.records, "terminal"), ["ttys000"]);
    assert_eq!((parsed.outcome.status, parsed.outcome.records_lost), (FileStatus::Partial, 1));
}
