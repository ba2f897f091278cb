use dart_core::{FileStatus, HostFact};
use dart_synth::logins::{Login, lastlog};
use serde_json::json;

use crate::harness::{Sample, Shape};
use crate::layout::{Layout, column, minute};
use crate::sqlite::database;

fn file(bytes: Vec<u8>) -> Sample {
    Sample::new("lastlog", Shape::Appended, "var/log/lastlog", bytes)
}

pub fn samples() -> Vec<Sample> {
    let root = Login { uid: 0, user: "root", terminal: "tty7", host: ":0", time: minute(0).timestamp() };
    let kim =
        Login { uid: 30, user: "kim", terminal: "pts/0", host: "192.0.2.7", time: minute(1).timestamp() };
    let script =
        "CREATE TABLE Lastlog2(Name TEXT PRIMARY KEY, Time INTEGER, TTY TEXT, RemoteHost TEXT, Service TEXT);
                  INSERT INTO Lastlog2 VALUES ('kim', 1709283660, 'pts/0', 'gate.example', 'sshd');";
    vec![file(lastlog(&[root, kim])), database("lastlog2", "renamed.db", script)]
}

#[test]
fn each_account_that_logged_in_has_a_record_and_a_display_is_no_host() {
    let records = samples()[0].parse().records;
    let expected = [
        json!({"uid": 0, "terminal": "tty7", "display": ":0"}),
        json!({"uid": 30, "terminal": "pts/0", "address": "192.0.2.7"}),
    ];
    assert_eq!(records.iter().map(|record| record.fields.clone()).collect::<Vec<_>>(), expected);
    assert!(matches!(samples()[0].host_facts()[..], [HostFact::ActiveAt(time)] if time == minute(1)));
    let record = &samples()[1].parse().records[0];
    let expected =
        json!({"user": "kim", "terminal": "pts/0", "service": "sshd", "remote_host": "gate.example"});
    assert_eq!((record.time, &*record.fields), (Some(minute(1)), &expected));
}

#[test]
fn every_layout_is_told_apart_even_after_a_long_hole() {
    let seconds = minute(1).unix_seconds();
    let layouts = [
        (292, 36, (seconds as u32).to_le_bytes().to_vec()),
        (296, 40, seconds.to_le_bytes().into()),
        (296, 40, seconds.to_be_bytes().into()),
        (272, 16, seconds.to_le_bytes().into()),
        (32, 16, seconds.to_le_bytes().into()),
        (28, 12, (seconds as u32).to_le_bytes().into()),
    ];
    for (size, host_at, time) in layouts {
        let entry = Layout::zeros(size).put(0, &time).put(time.len(), "pts/0").put(host_at, "192.0.2.7");
        let sample = file(Layout::default().put(5001 * size, entry.0).0);
        assert_eq!(sample.recognised_as(), Some("lastlog"));
        let records = sample.parse().records;
        let expected = json!({"uid": 5001, "terminal": "pts/0", "address": "192.0.2.7"});
        assert_eq!(
            (records.len(), records[0].time, &*records[0].fields),
            (1, Some(minute(1)), &expected),
            "{size}"
        );
    }
}

#[test]
fn an_entry_whose_time_was_wiped_is_counted() {
    let parsed = file(Layout(samples()[0].bytes().into()).u32(0, 0).0).parse();
    assert_eq!(column(&parsed.records, "uid"), ["30"]);
    assert_eq!((parsed.outcome.status, parsed.outcome.records_lost), (FileStatus::Partial, 1));
}

#[test]
fn what_the_command_prints_is_not_claimed() {
    let text = "Username  Port  From  Latest\nroot  tty1  **Never logged in**\n";
    assert_eq!(Sample::new("lastlog", Shape::Text, "lastlog.txt", text).recognised_as(), None);
}
