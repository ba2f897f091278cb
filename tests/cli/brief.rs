//! The brief, indicators and the answers.

use serde_json::{Value, json};

use crate::harness::{Desk, column};
use crate::scenes::{SYSMON, event, start, with};

const HASH: &str = "0123456789abcdef0123456789abcdef";
const TOOL: &str = r"C:\Users\Public\sync.exe";

fn pairs(rows: &Value) -> Vec<String> {
    column(rows, "kind")
        .iter()
        .zip(column(rows, "value"))
        .map(|(kind, value)| format!("{kind} {value}"))
        .collect()
}

fn with_traffic() -> Desk {
    let lookup = |seconds, name| event(SYSMON, 22, seconds, json!({ "QueryName": name }));
    let run = start(1, (0, r"C:\Windows\explorer.exe"), TOOL, "sync https://rnicrosoft.example/a");
    let events = [
        with(run, json!({ "Hashes": format!("MD5={}", HASH.to_uppercase()) })),
        with(
            start(2, (1, TOOL), r"C:\Windows\System32\cmd.exe", "cmd"),
            json!({ "Hashes": format!("MD5={}", "A".repeat(32)) }),
        ),
        event(SYSMON, 3, 3, json!({ "DestinationIp": "203.0.113.19" })),
        lookup(4, "cdn.bad.example"),
        lookup(5, "not-worse.example"),
        lookup(6, "acme-corp.example"),
        lookup(7, "www.microsoft.com"),
    ];
    Desk::with_lines("events.json", events)
}

#[test]
fn every_list_format_gives_the_same_indicators() {
    let stix = |pattern: &str| json!({ "type": "indicator", "id": "indicator--1", "pattern": pattern });
    let misp = |kind, value: &str, to_ids| json!({ "type": kind, "value": value, "to_ids": to_ids });
    let lists = [
        format!("Shared by cert.example\n# C2\n203.0.113[.]9:443 # seen twice\r\n\r\n0.0.0.0 Bad[.]example\nMD5: {HASH}\n"),
        format!(
            "Feed\n\nType;Indicator;Reference\nip;203.0.113.9;https://cert.example/1\n;;\ndomain;bad.example;\nhash;{HASH};\n\
             link;https://cert.example/2;\n"
        ),
        format!("ip,203.0.113.9\ndomain,unknown\ndomain,bad.example\nmd5,{HASH}\n"),
        format!("IP address,Domain,MD5,Source\n203.0.113.9,bad.example,{HASH},cert.example\n"),
        json!({ "type": "bundle", "objects": [
            stix("[ipv4-addr:value = '203.0.113.9/32' OR domain-name:value = 'bad.example']"),
            stix(&format!("[file:hashes.'MD5' = '{HASH}' AND file:name = 'cmd.exe']")),
            stix("[domain-name:value != 'good.example']"),
            with(stix("[domain-name:value = 'old.example']"), json!({ "revoked": true })),
        ] })
        .to_string(),
        json!({ "Event": {
            "Attribute": [misp("domain|ip", "bad.example|203.0.113.9", true), misp("domain", "victim.example", false)],
            "Object": [{ "Attribute": [misp("filename|md5", &format!("cmd.exe|{HASH}"), true)] }],
        } })
        .to_string(),
    ];
    let desk = Desk::new();
    desk.write("evidence/note", "text");
    desk.write("case/brief.yaml", "indicator_files: [list]");
    desk.write(
        "playbook.yaml",
        "{playbook: brief, phases: [{id: P0, name: Brief, steps: [{call: get_brief}]}]}",
    );
    for list in lists {
        desk.write("case/list", &list);
        desk.analyze(&["--brief", "case/brief.yaml", "--playbook", "playbook.yaml"]).ok();
        let expected =
            ["address 203.0.113.9".to_owned(), "domain bad.example".into(), format!("hash {HASH}")];
        assert_eq!(pairs(&desk.json("run/brief.json")["indicators"]), expected, "{list}");
        std::fs::remove_dir_all(desk.path("run")).unwrap();
    }
}

#[test]
fn a_faulty_brief_is_refused_before_a_run_begins() {
    let desk = Desk::with_intrusion();
    desk.write("prose.txt", "Nothing to report.\n");
    let faults = [
        ("question: [Who?]", "`questions`"),
        ("indicators: [kim]", "`account:`"),
        ("indicators: [10.0.0.0/8]", "no single address"),
        ("indicator_files: [absent.csv]", "cannot read absent.csv"),
        ("indicator_files: [prose.txt]", "holds no indicator"),
        ("expected: [{what: Patching, host: WS01}]", "needs a user"),
    ];
    for (brief, saying) in faults {
        desk.write("brief.yaml", brief);
        desk.analyze(&["--brief", "brief.yaml"]).fails(2, saying);
        assert!(!desk.path("run").exists());
    }
}

#[test]
fn a_known_indicator_is_a_finding_only_where_it_stands_whole() {
    let desk = with_traffic();
    let brief = format!(
        "lead: A partner warned us.\nindicators: ['bad[.]example', worse.example, 203.0.113.1, '{HASH}', {{account: sync}}, \
         'hxxps://rnicrosoft[.]example/a', 'D:\\users\\public\\sync.exe']"
    );
    desk.write("brief.yaml", &brief);
    desk.alerts(&["--brief", "brief.yaml"]);
    let seen = [
        r"account WS01\clerk",
        "domain bad.example",
        "domain cdn.bad.example",
        "domain rnicrosoft.example",
        &format!("hash {HASH}"),
        &format!("path {TOOL}"),
        "url https://rnicrosoft.example/a",
    ];
    let mut indicators = pairs(&desk.json("run/answers.json")["indicators"]);
    indicators.sort();
    assert_eq!(indicators, seen);
    assert_eq!(std::fs::read_to_string(desk.path("run/brief.yaml")).unwrap(), brief);
    let first = desk.json_lines("run/audit.jsonl")[0]["audit_id"].take();
    assert!(desk.audit(&["lookup", first.as_str().unwrap(), "run"]).ok().contains("brief.yaml"));
    assert!(desk.agent(&["call", "get_brief", "{}", "run"]).ok().contains("A partner warned us."));
    desk.agent(&["replay", "run"]).ok();
}

#[test]
fn extraction_flags_look_alikes_and_spares_the_system() {
    let found = with_traffic()
        .ask("extract_indicators", json!({ "filter": {}, "own_domains": "acmecorp.example" }))["groups"]
        .take();
    assert_eq!(column(&found, "looks_like")[..3], ["acmecorp.example", "microsoft", ""]);
    let expected = [
        "domain acme-corp.example",
        "domain rnicrosoft.example",
        r"account WS01\clerk",
        "address 203.0.113.19",
        "domain cdn.bad.example",
        "domain not-worse.example",
        &format!("hash {HASH}"),
        &format!("path {TOOL}"),
        "url https://rnicrosoft.example/a",
    ];
    assert_eq!(pairs(&found), expected);
}

#[test]
fn expected_activity_withdraws_only_what_it_accounts_for() {
    for (until, is_withdrawn) in [("10:00", true), ("09:05", false)] {
        let desk = Desk::with_intrusion();
        desk.write(
            "brief.yaml",
            format!("expected: [{{what: A drill, user: clerk, to: '2024-03-01T{until}:00Z'}}]"),
        );
        assert_eq!(desk.alerts(&["--brief", "brief.yaml"]).is_empty(), is_withdrawn);
        let findings = desk.json("run/findings.json")["findings"].take();
        assert_eq!(column(&findings, "status").contains(&"false_positive".into()), is_withdrawn);
    }
}

#[test]
fn an_answer_cites_findings_or_says_what_is_missing() {
    let desk = Desk::with_intrusion();
    desk.write("brief.yaml", "questions: ['Were passwords taken?', 'Who did it?', 'When?', 'How did they get in?', {ask: 'To what place?', kind: where_to}, 'Was anything encrypted?']");
    desk.alerts(&["--brief", "brief.yaml"]);
    let file = desk.json("run/answers.json");
    let (answers, said) = (file["answers"].as_array().unwrap(), column(&file["answers"], "answer"));
    let shape = |answer: &Value| (answer["findings"] != json!([]), answer["missing"] != json!([]));
    assert_eq!(
        answers.iter().map(shape).collect::<Vec<_>>(),
        [(true, false), (true, false), (true, false), (true, true), (true, false), (false, true)]
    );
    assert!(said[1].contains(r"WS01\clerk") && said[2].contains("from 2024-03-01 09:12:02 UTC"), "{said:?}");
    assert!(
        said[3].starts_with("The way in is not shown.") && said[4].contains("“relay.example”"),
        "{said:?}"
    );
    assert_eq!(
        pairs(&file["indicators"]),
        ["domain relay.example", r"account WS01\clerk", r"path C:\Temp\l.dmp"]
    );
}
