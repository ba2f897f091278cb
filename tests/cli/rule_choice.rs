//! `--no-builtin-rules`, wherever rules are loaded again.

use std::fs;

use crate::harness::{Desk, column, json_lines};

const OFF: &str = "--no-builtin-rules";
const OWN_RULE: &str = "title: Notes\nid: notes\nlogsource: {product: windows, category: process_creation}\n\
                        detection: {s: {Image|endswith: notepad.exe}, condition: s}\n";

fn loaded(desk: &Desk, segment: &str) -> u64 {
    desk.json(&format!("{segment}/rules.json"))["loaded"].as_u64().unwrap()
}

#[test]
fn hunt_and_rules_use_only_the_rules_that_are_given() {
    let desk = Desk::with_intrusion();
    desk.write("own.yml", OWN_RULE);
    assert_ne!(desk.agent(&["hunt", "evidence"]).ok(), "");
    assert_eq!(desk.agent(&["hunt", "evidence", OFF]).ok(), "");
    let hits = json_lines(&desk.agent(&["hunt", "evidence", OFF, "--rules", "own.yml"]).ok());
    assert_eq!(hits.iter().map(|hit| &hit["rule"]["id"]).collect::<Vec<_>>(), ["notes"]);
    assert_eq!(desk.agent(&["rules", "list", OFF]).ok(), "");
    assert!(desk.agent(&["rules", "check", OFF]).err.contains("Loaded 0 rules"));
}

#[test]
fn a_run_without_rules_is_resumed_added_to_and_replayed_without_them() {
    let desk = Desk::with_intrusion();
    desk.analyze(&[OFF]).ok();
    let log = fs::read_to_string(desk.path("run/audit.jsonl")).unwrap();
    desk.write("run/audit.jsonl", log.split_inclusive('\n').next().unwrap());
    desk.analyze(&["--resume"]).ok();
    assert_eq!(loaded(&desk, "run"), 0);

    let events = fs::read_to_string(desk.path("evidence/events.json")).unwrap();
    desk.write("late/events.json", events.replace("WS01", "FS02"));
    desk.agent(&["add", "run", "--evidence", "late"]).ok();
    assert_eq!(loaded(&desk, "run/addenda/0001"), 0);
    desk.agent(&["replay", "run"]).ok();
}

#[test]
fn a_fleet_passes_the_choice_to_each_host() {
    let desk = Desk::with_intrusion();
    desk.write("hosts/one/events.json", fs::read(desk.path("evidence/events.json")).unwrap());
    desk.agent(&["fleet", "--evidence", "hosts", "--out", "fleet", OFF]).ok();
    let runs = column(&desk.json("fleet/correlations/0001/hosts.json")["hosts"], "run");
    assert_eq!(loaded(&desk, &format!("fleet/hosts/{}", runs[0])), 0);
}
