//! The `dart-audit` commands.

use std::fs;

use serde_json::Value;

use crate::harness::Desk;

#[test]
fn the_newest_run_is_traced_from_a_finding_to_the_bytes() {
    let desk = Desk::with_intrusion();
    desk.agent(&["analyze", "--case", "self-evaluation/case-01"]).ok();
    let shown = desk.agent(&["analyze", "--evidence", "evidence"]).ok();
    let head = shown.lines().find_map(|line| line.strip_prefix("Head: ")).unwrap();
    let (sha256, _) =
        dart_core::sha256_of(fs::File::open(desk.path("evidence/events.json")).unwrap()).unwrap();

    let trace = desk.audit(&["trace", "F-001"]).ok();
    for expected in ["get_steps", "events.json, at line 3", &sha256, "MiniDump"] {
        assert!(trace.contains(expected), "{expected} in {trace}");
    }
    let audit_id = trace.lines().find_map(|line| line.strip_prefix("Call ")?.split(' ').next()).unwrap();
    let looked_up: Value = serde_json::from_str(&desk.audit(&["lookup", audit_id]).ok()).unwrap();
    assert_eq!(looked_up["result"]["sources"]["events.json"], sha256);
    assert!(desk.audit(&["summary"]).ok().contains("Verdict: compromised"));
    desk.audit(&["verify", "--expect-head", head]).ok();
    desk.audit(&["verify", "--expect-head", &"0".repeat(64)]).fails(1, "not the expected");
    desk.audit(&["trace", "F-999"]).fails(2, "no finding F-999");
    desk.audit(&["verify", "evidence"]).fails(2, "not a run");
}

#[test]
fn a_later_call_is_an_addendum_and_a_damaged_run_gets_none() {
    let desk = Desk::with_intrusion();
    desk.analyze(&[]).ok();
    let sealed = desk.snapshot("run");
    desk.agent(&["call", "search_records", r#"{"text": "minutes"}"#, "run/audit.jsonl"]).ok();
    desk.agent(&["call", "search_records", r#"{"txet": "minutes"}"#, "run"]).fails(2, "did you mean `text`");
    assert!(desk.audit(&["verify", "run"]).ok().contains("2 addenda"));
    assert!(sealed.iter().all(|(path, bytes)| desk.snapshot("run")[path] == *bytes));

    desk.write("run/findings.json", "{}");
    desk.audit(&["verify", "run"]).fails(1, "findings.json was changed");
    desk.agent(&["call", "get_status", "{}", "run"]).fails(1, "findings.json was changed");
}

#[test]
fn evidence_text_cannot_steer_the_terminal() {
    let desk = Desk::with_intrusion();
    let events = fs::read_to_string(desk.path("evidence/events.json")).unwrap();
    desk.write("evidence/events.json", events.replace("l.dmp", r"\u001b[2J\u202e{{ 7 * 7 }}”l.dmp"));
    let shown = desk.analyze(&[]).ok() + &desk.audit(&["trace", "F-001", "run"]).ok();
    assert!(shown.contains(r"\u{1b}[2J\u{202e}{{ 7 * 7 }}") && !shown.contains(['\u{1b}', '\u{202e}']));
}
