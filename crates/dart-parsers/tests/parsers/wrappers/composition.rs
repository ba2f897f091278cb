//! The same lines give the same records in any wrapper, and in any two.

use std::collections::BTreeSet;

use dart_core::{FileStatus, Host, HostFact, Record, StoredRecord, Zone};
use dart_parsers::{Artifact, Parser, Parsers, Source};
use dart_synth::wrappers::{Compression, Line, Packing, Wrapper};
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use super::{FAILED_LOGIN, REQUEST, parse, places, recognised};
use crate::harness::{Sample, Shape};
use crate::layout::column;
use crate::linux::{assert_fields, times};

const START: i64 = 1_709_284_502;

fn line(host: &str, text: impl Into<String>) -> Line {
    Line { time: Timestamp::from_second(START).unwrap(), host: host.into(), text: text.into() }
}

/// One log of each kind. `word` is text that an intruder chose.
fn logs(host: &str, second: i64, word: &str) -> Vec<Vec<Line>> {
    let time = Timestamp::from_second(START + second).unwrap();
    let audit = format!("msg=audit({}.250:7):", time.as_second());
    let target = format!("/a?{}", word.replace('\\', r"\\").replace('"', "\\\""));
    let event = "<Event><System><Provider Name=\"Linux-Sysmon\"/><EventID>1</EventID>";
    let texts = [
        vec![format!("{time} {host} sshd[70]: {FAILED_LOGIN}"), format!("{time} {host} app[8]: said {word}.")],
        vec![
            format!("type=SYSCALL {audit} syscall=59 pid=70 exe=\"/bin/sh\"\x1dAUID=\"kim\""),
            format!("type=EXECVE {audit} argc=2 a0=\"sh\" a1={}", hex::encode(word)),
        ],
        vec![format!("192.0.2.7 - - [{}] \"GET {target} HTTP/1.1\" 200 5", time.strftime("%d/%b/%Y:%H:%M:%S %z"))],
        vec![
            json!({"time": time.to_string(), "remote_addr": "192.0.2.7", "method": "GET", "uri": target, "status": 200})
                .to_string(),
        ],
        vec![format!("{} [error] 7#7: *3 no {word}., client: 192.0.2.7", time.strftime("%Y/%m/%d %H:%M:%S"))],
        vec![json!({"ts": time.as_second(), "id.orig_h": "10.0.0.5", "conn_state": "SF", "service": word}).to_string()],
        vec![format!(
            "{event}<TimeCreated SystemTime=\"{time}\"/><Channel>Linux-Sysmon/Operational</Channel><Computer>{host}\
             </Computer></System><EventData><Data Name=\"Image\">/bin/sh</Data></EventData></Event>"
        )],
    ];
    texts.map(|texts| texts.into_iter().map(|text| Line { time, host: host.into(), text }).collect()).into()
}

fn in_2024(bytes: impl Into<Vec<u8>>) -> Sample {
    let mut sample = recognised(bytes);
    sample.host.year = Some(2024);
    sample
}

/// What the records say, in a fixed order and without what only a wrapper can add.
fn meaning(records: Vec<StoredRecord>) -> Vec<String> {
    let describe = |record: StoredRecord| {
        let mut fields = record.fields.read().into_owned();
        fields.as_object_mut().unwrap().shift_remove("logged_by");
        format!("{} {:?} {fields}", record.artifact, record.time)
    };
    let mut lines: Vec<_> = records.into_iter().map(describe).collect();
    lines.sort();
    lines
}

fn bare_meaning(logs: &[Vec<Line>]) -> Vec<String> {
    meaning(logs.iter().flat_map(|log| in_2024(Packing::Lines.pack(log)).parse().records).collect())
}

#[track_caller]
fn assert_same(file: Vec<u8>, expected: &[String], how: &str) {
    let parsed = in_2024(file).parse();
    assert_eq!(parsed.outcome.status, FileStatus::Complete, "{how}: {:?}", parsed.outcome);
    assert_eq!(parsed.outcome.records_read, expected.len() as u64, "{how}: {:?}", places(&parsed.records));
    let refs: BTreeSet<_> = parsed.records.iter().map(|record| record.reference.clone()).collect();
    assert_eq!(refs.len(), expected.len(), "{how} repeats a ref");
    assert_eq!(meaning(parsed.records), expected, "{how}");
}

pub fn samples() -> Vec<Sample> {
    let mixed = logs("web1", 0, "id").concat();
    let sample = |format, wrapper: Wrapper| {
        Sample::new(format, Shape::Text, "mixed.log", Packing::Lines.pack(&wrapper.wrap(&mixed)))
    };
    vec![
        sample("syslog", Wrapper::Rsyslog),
        sample("container_log", Wrapper::Cri),
        sample("shipped_log", Wrapper::Wazuh),
    ]
}

#[test]
fn every_wrapper_and_every_pair_gives_the_bare_records() {
    let logs = logs("web1", 0, "a \"b\" \\ é");
    let expected = bare_meaning(&logs);
    assert_eq!(expected.len(), 8);
    for inner in Wrapper::ALL {
        let once = inner.wrap(&logs.concat());
        for packing in Packing::ALL {
            assert_same(packing.pack(&once).into(), &expected, &format!("{inner:?} as {packing:?}"));
        }
        for outer in Wrapper::ALL {
            assert_same(
                Packing::Lines.pack(&outer.wrap(&once)).into(),
                &expected,
                &format!("{inner:?} in {outer:?}"),
            );
        }
    }
}

#[test]
fn any_text_survives_any_stack_of_wrappers() {
    let stacks = (
        r#"[a-z"\\{}\[\]#:=,é ]{1,12}"#,
        prop::collection::vec(select(&Wrapper::ALL[..]), 1..=3),
        select(&Packing::ALL[..]),
        prop::collection::vec(select(&Compression::ALL[..]), 0..=2),
    );
    let config =
        Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let check =
        |(word, wrappers, packing, compressions): (String, Vec<Wrapper>, Packing, Vec<Compression>)| {
            let logs = [logs("web1", 0, &word), logs("db1", 60, &word)].concat();
            let lines = wrappers.iter().fold(logs.concat(), |lines, wrapper| wrapper.wrap(&lines));
            let file = compressions
                .iter()
                .fold(packing.pack(&lines).into_bytes(), |file, how| how.compress(&file).unwrap());
            assert_same(file, &bare_meaning(&logs), "the stack");
            Ok(())
        };
    TestRunner::new(config).run(&stacks, check).unwrap();
}

#[test]
fn records_keep_their_own_line_and_host_and_the_rest_stay_the_wrappers() {
    let audit = "type=CWD msg=audit(1709284502.250:7): cwd=\"/\"";
    let lines = [line("web1", "ready"), line("web1", audit), line("web2", REQUEST), line("db1", audit)];
    for wrapper in Wrapper::ALL.into_iter().filter(|wrapper| wrapper.names_host()) {
        let records = parse(Packing::Lines.pack(&wrapper.wrap(&lines))).records;
        assert_eq!(records[0].fields["message"], "ready", "{wrapper:?}");
        assert_eq!(places(&records[1..]), ["auditd at line 2", "access_log at line 3", "auditd at line 4"]);
        let hosts: Vec<_> = records.iter().map(|record| record.host.as_deref().unwrap()).collect();
        assert_eq!(hosts, ["web1", "web1", "web2", "db1"], "{wrapper:?}");
    }
}

#[test]
fn a_log_too_large_for_memory_keeps_every_locator() {
    let request = |number| {
        line("web1", format!("{} {}", REQUEST.replace("?b", &format!("?{number}")), "x".repeat(9000)))
    };
    let lines: Vec<_> = (1..=300).map(request).collect();
    let records = parse(Packing::Lines.pack(&Wrapper::Rfc5424.wrap(&lines))).records;
    assert_eq!(records.len(), 300);
    for record in records {
        assert_eq!(record.locator, format!("line {}", record.fields["query"].as_str().unwrap()));
    }
}

#[test]
fn the_envelope_settles_a_missing_year_or_zone() {
    let berlin = Host::from_facts("", [HostFact::Zone(Zone::named("Europe/Berlin").unwrap())]);
    let error = "2024/03/01 18:15:02 [error] 7#7: oops";
    let records = parse(Packing::Lines.pack(&Wrapper::Docker.wrap(&[line("a", error)]))).records;
    assert_eq!((times(&records), records[0].assumed.len()), (vec!["2024-03-01T09:15:02".to_owned()], 0));

    // A shipper's time says only that the line was written before it.
    let lines = [line("a", error), line("a", "Dec 30 10:00:00 web1 app[1]: text")];
    let records = recognised(Packing::Lines.pack(&Wrapper::Filebeat.wrap(&lines))).on(berlin).parse().records;
    assert_eq!(times(&records), ["2024-03-01T17:15:02", "2023-12-30T09:00:00"]);
    assert_eq!(records[1].assumed, ["year"]);
}

#[test]
fn nesting_past_the_limit_is_reported_and_the_text_kept() {
    let nested = |depth| {
        let lines = (0..depth).fold(vec![line("web1", REQUEST)], |lines, _| Wrapper::Rfc5424.wrap(&lines));
        parse(Packing::Lines.pack(&lines))
    };
    assert_eq!(places(&nested(8).records), ["access_log at line 1"]);
    let parsed = nested(500);
    assert_eq!(places(&parsed.records), ["syslog at line 1"]);
    assert_eq!(parsed.outcome.status, FileStatus::Partial);
    assert!(parsed.outcome.warnings[0].message.contains("past the limit of 8"));
}

#[test]
fn what_a_stranger_typed_is_not_read_as_another_log() {
    let header = "Mar  1 09:15:02 web1";
    let text = format!(
        "{header} sshd[70]: Disconnecting {REQUEST}\n{header} ftpd[71]: unknown user {REQUEST}\n\
         {header} app[72]: LOGIN user=root res=success\n"
    );
    assert_eq!(places(&parse(text).records), ["auth_log at line 1", "syslog at line 2", "syslog at line 3"]);
}

#[test]
fn an_inner_parsers_warning_points_at_the_original_line() {
    let lines = [line("a", "ready"), line("a", r#"{"ts": "soon", "id.orig_h": "10.0.0.5"}"#)];
    let outcome = parse(Packing::Lines.pack(&Wrapper::Rsyslog.wrap(&lines))).outcome;
    assert_eq!((outcome.status, outcome.warnings[0].at.as_deref()), (FileStatus::Partial, Some("line 2")));
}

#[test]
fn the_lines_of_one_message_get_locators_of_their_own() {
    let both = line("a", format!("{REQUEST}\n{REQUEST}"));
    let records = parse(Packing::Lines.pack(&Wrapper::Rsyslog.wrap(&[both]))).records;
    assert_eq!(places(&records), ["access_log at line 1", "access_log at part 2 of line 1"]);
    assert_fields(&records[1], json!({"uri": "/a", "logged_by": "relay"}));
}

#[test]
fn an_added_parser_reads_its_lines_inside_wrappers() {
    static DOOR: Parser = Parser {
        format: "door_log",
        artifacts: &[&Artifact { name: "door_entry", ..Artifact::DEFAULT }],
        takes_message: Some(|message| message.starts_with("badge ")),
        read: |input, output| {
            let mut lines = input.lines()?;
            while let Some(line) = lines.next_line()? {
                output.record(&Record::new("door_entry", line.locator()).with("user", &line.text[6..]))?;
            }
            Ok(())
        },
        ..Parser::DEFAULT
    };
    let lines =
        Wrapper::Splunk.wrap(&Wrapper::Rfc5424.wrap(&[line("gate", "ready"), line("gate", "badge kim")]));
    let sample = recognised(Packing::Lines.pack(&lines));
    let parsers = Parsers::default().with(&DOOR).unwrap();
    let source = Source {
        files: &sample,
        path: &sample.path,
        host: &sample.host,
        scratch: "".as_ref(),
        parsers: &parsers,
    };
    let mut found = Vec::new();
    let mut sink = |record: &Record<'_>| {
        let place = format!("{} {:?} {}", record.locator, record.host, record.time.unwrap());
        found.extend(record.text("user").map(|user| format!("{user} {place}")));
        Ok(())
    };
    sample.parser().parse(source, &mut sink).unwrap();
    assert_eq!(found, ["kim line 2 Some(\"gate\") 2024-03-01T09:15:02.0000000Z"]);
}

#[test]
fn bare_logs_that_were_put_in_one_file_are_each_read() {
    let error = "2024/03/01 09:15:02 [error] 7#7: oops";
    let login = format!("Mar  1 09:15:02 web1 sshd[70]: {FAILED_LOGIN}");
    let parsed = parse(format!("{REQUEST}\n{error}\n{login}\n"));
    assert_eq!(
        places(&parsed.records),
        ["access_log at line 1", "web_error_log at line 2", "auth_log at line 3"]
    );
    assert_eq!(column(&parsed.records, "logged_by"), ["-"; 3]);
    assert_eq!(parsed.outcome.status, FileStatus::Complete);
}
