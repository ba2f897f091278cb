//! What could not be read, or was tuned away, never passes for a clean host.

use serde_json::{Value, json};

use crate::harness::{Desk, column};

const LOGS: &str = "evidence/C/Windows/System32/winevt/Logs";
const RULE: &str = "title: Zebra ran
id: zebra
logsource: {product: windows, category: process_creation}
detection: {selection: {CommandLine|contains: notepad}, condition: selection}
tags: [attack.defense-evasion, attack.t1070.001, attack.t1685.005, attack.t1562.001]
level: critical
";

fn verdict_beside(name: &str, content: &[u8]) -> Value {
    let desk = Desk::new();
    let event = json!({
        "Channel": "System", "Provider_Name": "Service Control Manager", "EventID": 7036, "Computer": "WS01",
        "TimeCreated": "2024-03-01T09:10:00Z", "param1": "Print Spooler", "param2": "running",
    });
    desk.write(&format!("{LOGS}/System.json"), format!("{event}\n"));
    desk.write(name, content);
    desk.analyze(&[]).ok();
    desk.json("run/summary.json")["verdict"].take()
}

#[test]
fn an_unreadable_key_log_leaves_too_little_evidence() {
    let cut_header = [b"ElfFile\0".as_slice(), &[0; 92]].concat();
    let noise: Vec<u8> = (0..4096_u32).map(|at| (at * 151 % 251) as u8).collect();
    let unreadable = [
        (format!("{LOGS}/Security.evtx"), cut_header.clone()),
        (format!("{LOGS}/Security.evtx"), vec![0; 69_632]),
        (format!("{LOGS}/Security.evtx"), Vec::new()),
        (format!("{LOGS}/Microsoft-Windows-Sysmon%4Operational.evtx"), noise.clone()),
        ("evidence/renamed.evtx".to_owned(), cut_header),
        ("evidence/var/log/secure-20240301".to_owned(), noise.clone()),
    ];
    for (name, content) in unreadable {
        assert_eq!(verdict_beside(&name, &content), "not_enough_evidence", "{name}");
    }
    assert_eq!(verdict_beside("evidence/var/log/auth.log", b""), "nothing_found");
    assert_eq!(verdict_beside("evidence/usr/bin/syslog", &noise), "nothing_found");
}

fn report_with(tuning: &str) -> (Desk, Value) {
    let desk = Desk::with_intrusion();
    desk.write("rules/zebra.yml", RULE);
    desk.write("rules/ours.yml", tuning);
    desk.analyze(&["--rules", "rules"]).ok();
    let report = desk.json("run/report.json");
    (desk, report)
}

#[test]
fn the_report_says_what_tuning_hid_by_which_entry_and_why() {
    let (desk, report) = report_with(
        "tuning:
  - {rule: zebra, reason: Unused., except: {User: nobody}}
  - {rule: zebra, reason: The clerk takes minutes., except: {CommandLine|contains: minutes}}",
    );
    let said = "Tuning in ours.yml hid 1 critical hit of “Zebra ran”. Its reason: The clerk takes minutes.";
    assert!(column(&report["blind_spots"], "text").contains(&said.to_owned()), "{}", report["blind_spots"]);
    assert_eq!(report["tuned"][0]["gist"], "notepad minutes.txt");
    assert!(!report.to_string().contains("Unused."));
    for format in ["html", "markdown"] {
        let page = desk.agent(&["export", format, "run"]).ok();
        assert!(page.contains(report["tuned"][0]["ref"].as_str().unwrap()), "{format}");
    }
}

#[test]
fn a_lowered_level_and_a_filter_are_disclosed_too() {
    let filter = "title: Our editors
logsource: {product: windows, category: process_creation}
filter: {rules: [zebra], selection: {Image|endswith: notepad.exe}, condition: not selection}";
    let cases = [
        (
            "tuning: [{rule: zebra, reason: Noisy., level: low}]",
            "lowered 1 critical hit of “Zebra ran” to low",
        ),
        (filter, "hid 1 critical hit of “Zebra ran”. Its reason: Our editors"),
    ];
    for (tuning, said) in cases {
        let spots = report_with(tuning).1["blind_spots"].to_string();
        assert!(spots.contains(said), "{spots}");
    }
}

#[test]
fn the_navigator_layer_has_the_ids_of_the_release_that_it_names() {
    let (desk, _) = report_with("tuning: []");
    let layer: Value = serde_json::from_str(&desk.agent(&["export", "navigator", "run"]).ok()).unwrap();
    assert_eq!(layer["versions"]["attack"], "19");
    let mut ids = column(&layer["techniques"], "techniqueID");
    ids.retain(|id| ["T1070", "T1562", "T1685"].iter().any(|family| id.starts_with(family)));
    assert_eq!(ids, ["T1685", "T1685.005"]);
}
