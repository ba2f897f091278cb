//! The examiner's own files are read however they were saved and typed.

use serde_json::json;

use crate::harness::{Desk, column};
use crate::report::started;

const FILES: [(&str, &str); 5] = [
    ("brief.yaml", "lead: Jürgen rang.\nindicator_files: [list.csv]\n"),
    ("list.csv", "type;value\nfilename;Überweisung.exe\n"),
    ("own.yaml", "playbook: Prüfung\nphases:\n  - {id: P1, name: Look, steps: [{call: get_leads}]}\n"),
    (
        "rules/rule.yml",
        "title: Überweisung ran\nid: own\nlogsource: {product: windows, category: process_creation}\n\
         detection: {selection: {CommandLine|contains: Überweisung}, condition: selection}\nlevel: high\n",
    ),
    ("rules/tuning.yml", "tuning:\n  - {rule: own, reason: Zürich does this., level: low}\n"),
];

#[test]
fn a_brief_a_list_a_playbook_a_rule_and_tuning_read_alike_in_utf_16_and_windows_1252() {
    let utf_16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252 = |text: &str| text.chars().map(|letter| letter as u8).collect();
    for encode in [utf_16, windows_1252] as [fn(&str) -> Vec<u8>; 2] {
        let desk = Desk::new();
        desk.write("evidence/events.json", started(1, "WS01", "kim", "Überweisung.exe"));
        FILES.iter().for_each(|(name, text)| desk.write(name, encode(&text.replace('\n', "\r\n"))));
        desk.analyze(&["--brief", "brief.yaml", "--playbook", "own.yaml", "--rules", "rules"]).ok();

        let brief = desk.json("run/brief.json");
        assert_eq!(brief["lead"], "Jürgen rang.");
        assert_eq!(column(&brief["indicators"], "value"), ["Überweisung.exe"]);
        assert_eq!(desk.json("run/summary.json")["playbook"], "Prüfung");
        let tuned = &desk.json("run/rules.json")["tuned"][0];
        assert_eq!([&tuned["title"], &tuned["reason"]], ["Überweisung ran", "Zürich does this."]);
    }
}

#[test]
fn a_brief_takes_a_time_as_the_report_prints_it() {
    let spellings =
        ["2024-03-01 09:15:00 UTC", "2024-03-01 09:15:00", "2024-03-01 09:15", "2024-03-01 10:15 UTC+01:00"];
    let expected = spellings.map(|from| json!({ "what": "Patching", "user": "ops", "from": from }));
    let desk = Desk::with_intrusion();
    desk.write("brief.yaml", json!({ "expected": expected }).to_string());
    desk.analyze(&["--brief", "brief.yaml"]).ok();
    assert_eq!(column(&desk.json("run/brief.json")["expected"], "from"), ["2024-03-01T09:15:00.0000000Z"; 4]);
}

#[test]
fn a_list_entry_that_gives_no_indicator_is_a_blind_spot() {
    let desk = Desk::with_intrusion();
    desk.write("list.txt", "203.0.113.9\n198.51.100.0/24\n");
    desk.write("brief.yaml", "indicator_files: [list.txt]");
    assert!(desk.analyze(&["--brief", "brief.yaml"]).ok().contains("that were not searched for: 1;"));
}

#[test]
fn a_slip_that_yaml_forbids_is_named_with_its_line() {
    let slips = [
        ("```yaml\nlead: x\n```\n", "line 1 is a Markdown fence"),
        ("lead: x\nquestions:\n\t- Who?\n", "line 3 is indented with a tab"),
        ("lead:\u{a0}x\nquestions: []\n", "line 1 has a no-break space"),
    ];
    let desk = Desk::with_intrusion();
    for (text, said) in slips {
        desk.write("own.yaml", text);
        desk.analyze(&["--brief", "own.yaml"]).fails(2, said);
        desk.agent(&["playbook", "check", "own.yaml"]).fails(2, said);
        assert!(
            desk.agent(&["hunt", "evidence", "--no-builtin-rules", "--rules", "own.yaml"]).err.contains(said)
        );
    }
}
