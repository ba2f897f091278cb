//! Logs that a user's layout describes.

use dart_core::{DateOrder, FileStatus, StoredRecord};
use dart_parsers::Layout;
use dart_synth::wrappers::{Line, Packing, Wrapper};
use serde_json::json;

use crate::harness::{Sample, Shape};
use crate::layout::column;
use crate::linux::{assert_fields, times};

const MEANING: &str = "
roles: {address: client, outcome: result}
actions:
  - {action: login_failed, when: {outcome: [denied, lock*]}}
  - {action: login_succeeded, when: {result: ok}}";
const PATTERN: &str = r"pattern: '(?<time>.+) (?<result>\w+) user=(?<user>\S*) from (?<client>\S+)'";
const LINES: &str = "2024-03-01 09:15:02 DENIED user=kim from 192.0.2.7:4000\n\
                     2024-03-01 09:15:03 ok user=kim from [::ffff:192.0.2.7]:4001\n\
                     2024-03-01 09:15:04 idle user=- from gateway\n";
const CSV: &str = "Report\n\nTime;User;Größe;Result;Client\n2024-03-01 09:15:02;kim;1;DENIED;192.0.2.7\n\
                   2024-03-01 09:15:03;kim;2;ok;192.0.2.7\n2024-03-01 09:15:04;;3;idle;gateway\n";
const JSON: &str = r#"{"time": "2024-03-01 09:15:02", "user": "kim", "result": "locked", "client": "192.0.2.7"}
{"time": "2024-03-01 09:15:03", "user": "kim", "result": "ok", "client": "192.0.2.7"}
{"time": "2024-03-01 09:15:04", "result": "idle", "client": "gateway"}
"#;

fn sample(layout: &str, text: &str) -> Sample {
    let layouts = vec![format!("name: portal\nfiles: Portal.*\n{layout}")];
    Sample { layouts, ..Sample::new("custom_log", Shape::Text, "srv/portal.log", text) }
}

pub fn samples() -> Vec<Sample> {
    vec![
        sample(&format!("{PATTERN}{MEANING}"), LINES),
        sample(&format!("keys: [time, user, result, client]{MEANING}"), JSON),
        sample(&format!("columns: [time, user, größe, result, client]{MEANING}"), CSV),
    ]
}

#[track_caller]
fn assert_portal(records: &[StoredRecord], how: &str) {
    assert_eq!(column(records, "action"), ["login_failed", "login_succeeded", "-"], "{how}");
    assert_eq!(column(records, "user"), ["kim", "kim", "-"], "{how}");
    assert_eq!(column(records, "address"), ["192.0.2.7", "192.0.2.7", "-"], "{how}");
    assert_eq!(
        times(records),
        ["2024-03-01T09:15:02", "2024-03-01T09:15:03", "2024-03-01T09:15:04"],
        "{how}"
    );
    assert_eq!([&records[1].artifact, &records[2].artifact], ["custom_event", "custom_log"], "{how}");
    assert_fields(&records[2], json!({"layout": "portal", "remote_host": "gateway", "outcome": "idle"}));
}

#[test]
fn lines_objects_and_rows_give_the_same_records() {
    for sample in samples() {
        assert_portal(&sample.parse().records, &sample.layouts[0]);
    }
}

#[test]
fn lines_and_objects_are_read_inside_every_wrapper_of_the_layouts_files() {
    let time = "2024-03-01T09:15:09Z".parse().unwrap();
    for bare in &samples()[..2] {
        let texts = str::from_utf8(bare.bytes()).unwrap().lines();
        let lines: Vec<_> = texts.map(|text| Line { time, host: "web1".into(), text: text.into() }).collect();
        for wrapper in Wrapper::ALL {
            let mut wrapped = bare.holding(Packing::Lines.pack(&wrapper.wrap(&lines)));
            // A pattern that starts with `.+` would take a syslog header for part of the time.
            wrapped.layouts[0] = wrapped.layouts[0].replace("<time>.+", r"<time>\d+-\d+-\d+ \S+");
            wrapped.format = wrapped.recognised_as().unwrap();
            assert_portal(&wrapped.parse().records, &format!("{wrapper:?}"));
            wrapped.layouts[0] = wrapped.layouts[0].replace("Portal.*", "other.log");
            assert!(wrapped.parse().of("custom_event").is_empty(), "{wrapper:?}");
        }
    }
}

#[test]
fn a_line_that_does_not_match_is_lost_unless_another_parser_knows_it() {
    let known = "Mar  1 09:15:02 web1 sshd[70]: Invalid user pi from 192.0.2.7 port 40\n";
    let mixed = samples()[0].holding(format!("{}{LINES}{known}", "  at a.b(c)\n".repeat(30)));
    assert_eq!(mixed.recognised_as(), Some("custom_log"));
    let parsed = mixed.parse();
    assert_eq!((parsed.outcome.status, parsed.outcome.records_lost), (FileStatus::Partial, 30));
    assert_eq!(parsed.of("auth_log").len(), 1);
    assert_eq!(samples()[0].holding(known).recognised_as(), Some("syslog"));
}

#[test]
fn an_entry_that_lacks_what_its_action_needs_is_counted_and_is_no_event() {
    let parsed = samples()[0].holding("2024-03-01 09:15:03 ok user= from 192.0.2.7\n").parse();
    assert_eq!((parsed.records[0].artifact.as_str(), parsed.outcome.records_incomplete), ("custom_log", 1));
    assert!(parsed.outcome.warnings[0].message.contains("`login_succeeded` without `user`"));
}

#[test]
fn a_logs_own_fields_cannot_pass_for_those_with_a_meaning() {
    let object =
        r#"{"at": 1709284502, "who": {"id": 7.0}, "EventID": 4624, "action": "login_failed", "path": "/a"}"#;
    let records =
        sample("keys: [at, who.id]\ntime: {field: at}\nroles: {user: who.id}", object).parse().records;
    let expected = json!({"layout": "portal", "user": "7", "log_EventID": 4624, "log_action": "login_failed", "log_path": "/a"});
    assert_eq!((&*records[0].fields, times(&records)), (&expected, vec!["2024-03-01T09:15:02".to_owned()]));
}

#[test]
fn a_request_gets_the_fields_of_a_web_servers_log() {
    let layout = "pattern: |\n  (?x) (?<time>\\S+) \\s (?<url>\\S+) # the rest\nactions: [{action: request}]";
    let records = sample(layout, "2024-03-01T09:15:02Z https://Shop.example/a%20b?c=%27\n").parse().records;
    assert_fields(&records[0], json!({"domain": "shop.example", "uri": "/a%20b", "decoded": "/a b?c='"}));
}

fn timed(keys: &str, stamps: &[&str]) -> Sample {
    let lines: String = stamps.iter().map(|stamp| format!("{stamp}|x\n")).collect();
    sample(&format!("pattern: '(?<time>[^|]+)\\|x'\ntime: {{{keys}}}"), &lines)
}

#[test]
fn a_time_is_read_by_its_format_and_zone() {
    let spellings = [
        ("format: '%Y_%m_%d %H%M%S', zone: Europe/Berlin", "2024_03_01 101502"),
        ("format: '%d/%m/%y %H:%M:%S %z', zone: Asia/Tokyo", "01/03/24 10:15:02 +0100"),
        ("format: '%s'", "1709284502"),
        ("zone: UTC+05:30", "2024-03-01 14:45:02,250"),
        ("", "01/Mar/2024:10:15:02 +0100"),
    ];
    for (keys, stamp) in spellings {
        let records = timed(keys, &[stamp]).parse().records;
        assert_eq!(times(&records), ["2024-03-01T09:15:02"], "{stamp}");
        assert!(records[0].assumed.is_empty(), "{stamp}");
    }
    let split =
        sample("columns: [Day, Clock]\ntime: {field: [Day, Clock]}", "Day,Clock\n2024-03-01,09:15:02\n");
    let records = split.parse().records;
    assert_eq!(times(&records), ["2024-03-01T09:15:02"]);
    assert_eq!(records[0].assumed, ["zone"]);
}

#[test]
fn a_missing_year_is_counted_back_from_the_last_line() {
    for (keys, stamps) in
        [("", ["Dec 31 23:00:00", "Jan  1 01:00:00"]), ("format: '%m%d %H'", ["1231 23", "0101 01"])]
    {
        let mut sample = timed(keys, &stamps);
        assert!(sample.parse().records[0].assumed.contains(&"unknown_year".to_owned()));
        sample.host.year = Some(2024);
        assert_eq!(times(&sample.parse().records), ["2023-12-31T23:00:00", "2024-01-01T01:00:00"]);
    }
}

#[test]
fn a_date_that_can_be_read_two_ways_is_never_guessed() {
    let settled = timed("", &["3/4/2024 9:15:02", "13/4/2024 9:15:02"]).parse().records;
    assert_eq!(times(&settled)[0], "2024-04-03T09:15:02");
    let mut open = timed("", &["3/4/2024 9:15:02"]);
    let parsed = open.parse();
    assert_eq!((parsed.records[0].time, parsed.outcome.records_incomplete), (None, 1));
    assert!(parsed.outcome.warnings[0].message.contains("--date-order"));
    open.host.date_order = Some(DateOrder::MonthFirst);
    assert_eq!(times(&open.parse().records), ["2024-03-04T09:15:02"]);
}

#[test]
fn each_mistake_is_refused_with_its_line_and_a_way_out() {
    let mistakes = [
        ("colums: [a]", 3, "did you mean `columns`?"),
        ("", 1, "add `pattern` for lines"),
        ("columns: [a]\nkeys: [a]", 4, "keep only one"),
        ("columns: []", 3, "one or more"),
        ("pattern: \"(?<a>\\S+)\"", 3, "single quotes"),
        ("pattern:\n  - '(?<a>.)'\n  - '(?<a>.'", 5, "unclosed group"),
        ("pattern: '(.+)'", 3, "no field is named"),
        ("keys: [who]\nroles:\n  usr: who", 5, "did you mean `user`?"),
        ("keys: [client]\nroles:\n  # clent\n  address: clent", 6, "did you mean `client`?"),
        ("keys: [user]\nactions:\n  - action: login_faild", 5, "did you mean `login_failed`?"),
        ("keys: [user]\nactions:\n  - action: logout\n  - action: request", 6, "needs `url`"),
        (
            "keys: [user, result]\nactions:\n  - action: logout\n    when: {reslt: a}",
            6,
            "did you mean `result`?",
        ),
        ("keys: [at]\ntime: at", 4, "{field: stamp"),
        ("keys: [time]\ntime:\n  zone: Berlin", 5, "such as UTC"),
        ("keys: [time]\ntime:\n  format: yyyy-MM-dd", 5, "%d/%m/%Y"),
        ("keys: [time]\ntime:\n\tzone: UTC", 5, "use spaces"),
    ];
    for (rest, line, advice) in mistakes {
        let error = Layout::from_yaml(&format!("name: a\nfiles: a\n{rest}")).unwrap_err();
        assert!(error.line == line && error.message.contains(advice), "{rest}: {error}");
    }
}
