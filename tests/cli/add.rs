//! Late evidence.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{AGENT, Desk, column, json_lines};

const ADD: [&str; 4] = ["add", "run", "--evidence", "late"];

/// A run of one host, and beside it the same intrusion on another, with the log cleared.
fn with_late_host() -> Desk {
    let desk = Desk::with_intrusion();
    desk.analyze(&[]).ok();
    let events = fs::read_to_string(desk.path("evidence/events.json")).unwrap();
    let events = events.replace("WS01", "FS02").replace("2024-03-01", "2024-03-02");
    desk.write(
        "late/events.json",
        events.replace("nslookup relay.example", "wevtutil cl Security").replace("nslookup", "wevtutil"),
    );
    desk
}

fn findings(desk: &Desk, segment: &str) -> Vec<Value> {
    desk.json(&format!("{segment}/findings.json"))["findings"].as_array().unwrap().clone()
}

#[test]
fn another_host_joins_the_case_and_earlier_findings_keep_their_ids() {
    let desk = with_late_host();
    let (sealed, before) = (desk.snapshot("run"), findings(&desk, "run"));
    desk.agent(&ADD).ok();
    assert!(sealed.iter().all(|(path, bytes)| fs::read(desk.path("run").join(path)).unwrap() == *bytes));

    let after = findings(&desk, "run/addenda/0001");
    let of = |host: &str| after.iter().filter(|finding| finding["host"] == host).collect::<Vec<_>>();
    assert_eq!(
        of("WS01").iter().map(|it| &it["id"]).collect::<Vec<_>>(),
        before.iter().map(|it| &it["id"]).collect::<Vec<_>>()
    );
    // The hosts repeat one another's process GUIDs, as clones do.
    for finding in &after {
        let cited = finding["evidence"].as_array().unwrap();
        assert!(cited.iter().all(|it| it["record"]["host"] == finding["host"]), "{finding}");
    }
    let trace = desk.audit(&["trace", of("FS02")[0]["id"].as_str().unwrap(), "run"]).ok();
    assert!(trace.contains("added-0001/events.json"), "{trace}");
    assert!(
        !column(&desk.json("run/addenda/0001/summary.json")["blind_spots"], "kind")
            .contains(&"method".into())
    );
    let hosts = desk.agent(&["query", "SELECT DISTINCT host FROM timeline ORDER BY 1", "run"]).ok();
    assert_eq!(json_lines(&hosts), [json!({ "host": "FS02" }), json!({ "host": "WS01" })]);

    for evidence in ["evidence", "late"] {
        desk.audit(&["verify", "run", "--evidence", evidence]).ok();
    }
    fs::rename(desk.path("late"), desk.path("moved")).unwrap();
    desk.agent(&["replay", "run", "--evidence", "evidence", "--evidence", "moved"]).ok();
    desk.write("moved/events.json", "{}");
    desk.agent(&["replay", "run", "--evidence", "evidence", "--evidence", "moved"]).fails(1, "was changed");
}

#[test]
fn a_case_with_too_little_evidence_gets_its_verdict_from_a_late_file() {
    let desk = Desk::with_intrusion();
    desk.write("first/readme.txt", "nothing");
    desk.agent(&["analyze", "--evidence", "first", "--out", "run"]).ok();
    assert_eq!(desk.json("run/summary.json")["verdict"], "not_enough_evidence");
    desk.agent(&["add", "run", "--evidence", "evidence/events.json"]).ok();
    assert_eq!(desk.json("run/addenda/0001/summary.json")["verdict"], "compromised");
    desk.agent(&["replay", "run"]).ok();
}

#[test]
fn host_names_evidence_that_does_not_name_itself() {
    let desk = with_late_host();
    desk.write("history/home/kim/.bash_history", "ls\n");
    desk.agent(&["add", "run", "--evidence", "history", "--host", "WS01"]).ok();
    let found =
        desk.agent(&["query", "SELECT DISTINCT host FROM timeline WHERE source LIKE 'added%'", "run"]).ok();
    assert_eq!(json_lines(&found), [json!({ "host": "WS01" })]);
}

#[test]
fn what_was_withdrawn_stays_withdrawn() {
    let desk = with_late_host();
    let first = &findings(&desk, "run")[0];
    let cited = json!([{ "audit_id": first["evidence"][0]["audit_id"], "ref": first["evidence"][0]["record"]["ref"] }]);
    let retraction = json!({ "finding": first["id"], "reason": "It was a drill.", "evidence": cited });
    desk.agent(&["call", "retract_finding", &retraction.to_string(), "run", "--analyst", "Pat"]).ok();
    desk.agent(&ADD).ok();
    let after = findings(&desk, "run/addenda/0002");
    let again: Vec<_> =
        after.iter().filter(|it| it["host"] == "WS01" && it["title"] == first["title"]).collect();
    assert_eq!(column(&json!(again), "status"), ["false_positive"]);
}

#[test]
fn evidence_that_the_case_has_is_refused_and_nothing_is_written() {
    let desk = with_late_host();
    let before = desk.snapshot("run");
    desk.agent(&["add", "run", "--evidence", "evidence"]).fails(2, "does not have already");
    desk.agent(&["add", "run", "--evidence", "absent"]).fails(2, "cannot open the evidence");
    assert!(desk.snapshot("run") == before);
}

#[test]
fn an_interrupted_addition_brings_nothing_in_and_can_be_repeated() {
    let desk = with_late_host();
    let mut child =
        desk.command(AGENT).args(ADD).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !desk.path("run/addenda/0001/progress.jsonl").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let again = desk.agent(&ADD);
    assert!(again.code == 0 && again.err.contains("must be added again"), "{}", again.err);
    let count = desk.agent(&["query", "SELECT count(*) AS n FROM timeline WHERE host = 'FS02'", "run"]).ok();
    assert_eq!(json_lines(&count), [json!({ "n": 5 })]);
    desk.agent(&["replay", "run"]).ok();
}

#[test]
fn a_file_that_the_case_has_of_that_host_is_not_counted_twice() {
    let desk = Desk::with_intrusion();
    desk.analyze(&[]).ok();
    desk.write("late/events.json", fs::read(desk.path("evidence/events.json")).unwrap());
    desk.write("late/note.txt", "new");
    desk.agent(&ADD).ok();
    let count =
        desk.agent(&["query", "SELECT count(*) AS n FROM timeline WHERE time IS NOT NULL", "run"]).ok();
    assert_eq!(json_lines(&count), [json!({ "n": 5 })]);
    assert!(desk.audit(&["verify", "run", "--evidence", "late"]).ok().contains("one of 2 deliveries"));
}

#[test]
fn what_the_examiner_declined_stays_declined() {
    let desk = with_late_host();
    let analyze = ["analyze", "--evidence", "evidence", "--out", "asked", "--step"];
    desk.typing_into(desk.command(AGENT).args(analyze), &("y\n".repeat(9) + &"n\n".repeat(9))).ok();
    let high = |segment| {
        let of_first = findings(&desk, segment).into_iter().filter(|it| it["host"] == "WS01");
        of_first.filter(|it| it["severity"] == "high" || it["severity"] == "critical").count()
    };
    desk.agent(&["add", "asked", "--evidence", "late"]).ok();
    assert!(high("run") > 0);
    assert_eq!(high("asked/addenda/0001"), 0);
}
