//! `dart-agent export`.

use std::fs;

use dart_audit::Run;
use dart_case::Case;
use dart_report::{Origin, Report};
use serde_json::{Value, json};

use crate::harness::{Desk, column, json_lines};
use crate::report::{HOSTILE, started, with_dump};

const FORMATS: [&str; 8] =
    ["timeline", "timesketch", "indicators", "stix", "navigator", "markdown", "html", "json"];

fn export(desk: &Desk, words: &[&str]) -> String {
    desk.agent(&[&["export"], words, &["run"]].concat()).ok()
}

fn head(desk: &Desk) -> String {
    desk.json_lines("run/audit.jsonl").pop().unwrap()["entry_hash"].as_str().unwrap().to_owned()
}

#[test]
fn the_timeline_has_every_record_in_order() {
    let desk = Desk::with_intrusion();
    desk.analyze(&[]).ok();
    let sheet = export(&desk, &["timeline"]);
    assert!(sheet.starts_with("\u{feff}\"time_utc\",\"time_kind\","));
    let records = desk.json("run/summary.json")["counts"]["records"].as_u64().unwrap();
    assert!(sheet.matches("\r\n").count() as u64 > records);

    let events = json_lines(&export(&desk, &["timesketch", "--from", "2024-03-01T09:14:00Z"]));
    let times = column(&events.clone().into(), "datetime");
    assert_eq!(times, ["2024-03-01T09:14:02.000000+00:00", "2024-03-01T09:15:02.000000+00:00"]);
    assert_eq!(events[0]["message"], "Microsoft-Windows-Sysmon/Operational 1 nslookup relay.example");
    assert_eq!(events[0]["timestamp_desc"], "logged");
}

#[test]
fn no_cell_is_a_formula_and_no_word_is_markup() {
    let desk = with_dump(HOSTILE, HOSTILE, HOSTILE);
    let (sheet, markdown) = (export(&desk, &["timeline"]), export(&desk, &["markdown"]));
    assert!(sheet.contains(",\"'=1+1</code>") && !sheet.contains(",\"=1+1"));
    assert!(
        markdown.contains("`=1+1</code><img` `src=x` `` onerror=alert(1)>\"'`[a](http://x.example)"),
        "{markdown}"
    );
    assert!(![sheet, markdown].concat().contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn stix_and_the_navigator_carry_the_techniques() {
    let desk = with_dump("WS01", "clerk", "");
    let [bundle, layer] = ["stix", "navigator"].map(|it| export(&desk, &[it]).parse::<Value>().unwrap());
    assert!(column(&layer["techniques"], "techniqueID").contains(&"T1003.001".to_owned()));
    let (report, others) = bundle["objects"].as_array().unwrap().split_last().unwrap();
    assert_eq!(report["object_refs"], json!(column(&json!(others), "id")));
    assert!(others.iter().any(|object| object["external_references"][0]["external_id"] == "T1003.001"));
}

#[test]
fn answers_and_each_kind_of_indicator_reach_the_page_the_sheet_and_stix() {
    let hash = "ab".repeat(16);
    let indicators = [
        ("account", "-kim", "[user-account:account_login = '-kim']".to_owned()),
        ("address", "203.0.113.9", "[ipv4-addr:value = '203.0.113.9']".to_owned()),
        ("address", "2001:db8::9", "[ipv6-addr:value = '2001:db8::9']".into()),
        ("domain", "relay.example", "[domain-name:value = 'relay.example']".into()),
        ("url", "http://relay.example/a'b", r"[url:value = 'http://relay.example/a\'b']".into()),
        (
            "path",
            r"C:\Temp\l.dmp",
            r"[file:name = 'l.dmp' AND file:parent_directory_ref.path = 'C:\\Temp']".into(),
        ),
        ("hash", &hash, format!("[file:hashes.MD5 = '{hash}']")),
    ];
    let listed = indicators
        .iter()
        .map(|(kind, value, _)| json!({"kind": kind, "value": value, "role": "known", "use": "block"}));
    let answer = json!({"question": "Who <did> it?", "answer": "Unknown.", "findings": [], "missing": ["A badge log"]});
    let desk = with_dump("WS01", "clerk", "");
    desk.write("run/answers.json", json!({"format": 1, "answers": [answer]}).to_string());
    let mut conclusions = desk.json("run/findings.json");
    conclusions["findings"][0]["traced"]["entities"] = listed.collect();
    desk.write("run/findings.json", conclusions.to_string());
    let run = Run::open(Some(&desk.path("run"))).unwrap();
    let case = Case::open(&run, &desk.path("tmp")).unwrap();
    let report = Report::new(
        &run,
        &run.conclusions().unwrap(),
        &case.view().unwrap(),
        &dart_core::Masker::from_json(&conclusions),
    )
    .unwrap();

    let (page, markdown, mut sheet) = (report.html().unwrap(), report.markdown().unwrap(), Vec::new());
    for shown in [
        "Who &lt;did&gt; it?",
        "Missing: A badge log",
        "Block “203.0.113.9”, “2001:db8::9” and “relay.example”",
    ] {
        assert!(page.contains(shown), "{shown}");
    }
    assert!(markdown.contains("- Block: domain `relay.example` (known; F-001)\n"), "{markdown}");
    report.write_indicators(None, &mut sheet).unwrap();
    assert!(
        String::from_utf8(sheet).unwrap().contains("\"account\",\"'-kim\",\"F-001\",\"known\",\"block\"\r\n")
    );
    let origin = Origin { head: head(&desk), sealed_at: "2024-03-02T00:00:00.000Z".into(), redacted: false };
    let patterns = column(&report.stix_bundle(&origin)["objects"], "pattern");
    assert_eq!(patterns[1..=indicators.len()], indicators.map(|(.., pattern)| pattern));
}

#[test]
fn a_redacted_copy_holds_no_secret_and_names_its_head() {
    let desk = with_dump("WS01", "clerk", "& net user kim Hunter2 /add");
    for format in FORMATS {
        let copy = export(&desk, &[format, "--redact"]);
        assert!(!copy.contains("Hunter2"), "{format}");
        assert!(
            copy.contains(&head(&desk)) || copy.lines().count() == 1 && format == "indicators",
            "{format}"
        );
    }
    assert!(export(&desk, &["html", "--show-secrets"]).contains("Hunter2"));
    desk.audit(&["verify", "run"]).ok();
}

#[test]
fn secrets_are_masked_in_their_usual_places_and_nothing_else_is() {
    // `§` stands for the secret.
    let lines = [
        r#"net user "kim lee" § /add"#,
        r"net use Z: \\files\c$ /user:kim §",
        r"psexec \\files -u kim -p § cmd",
        "schtasks /create /tn a /ru kim /rp §",
        "cmdkey /add:files /user:kim /pass:§",
        "curl -u kim:§ https://files.example/a",
        "wget https://kim:§@files.example/a?token=§&page=2",
        "mysqldump -u root -p§ shop",
        "ConvertTo-SecureString -String § -AsPlainText",
        "echo root:§| chpasswd",
        "tool --api-key § --verbose",
        "export DB_PASSWORD=§",
        "Authorization: §",
        "net user kim /add",
        "ssh -p 2222 kim@files.example",
        "cat /etc/passwd notes.txt",
    ];
    let desk = Desk::new();
    let events =
        (1..).zip(lines).map(|(minute, line)| started(minute, "WS01", "kim", &line.replace('§', "Hunter2")));
    desk.write("evidence/events.json", events.collect::<String>());
    desk.analyze(&[]).ok();
    let copy = export(&desk, &["timesketch", "--redact", "--to", "2024-03-02T00:00:00Z"]);
    assert_eq!(
        column(&json_lines(&copy).into(), "command_line"),
        lines.map(|line| line.replace('§', "[redacted]"))
    );
    assert!(!copy.contains("Hunter2"));
}

#[test]
fn an_export_overwrites_nothing_and_stays_out_of_the_run() {
    let desk = with_dump("WS01", "clerk", "");
    export(&desk, &["markdown", "-o", "case.md"]);
    assert!(fs::read_to_string(desk.path("case.md")).unwrap().starts_with("# Case evidence: compromised"));
    desk.agent(&["export", "stix", "run", "-o", "case.md"]).fails(2, "exists already");
    desk.agent(&["export", "stix", "run", "-o", "run/results/a.json"]).fails(2, "inside the sealed run");
    desk.agent(&["export", "stix", "run", "--to", "2024-03-01T09:14:00Z"]).fails(2, "only to timeline");

    desk.write("run/report.json", "{}");
    desk.agent(&["export", "html", "run", "-o", "case.html"]).fails(1, "report.json was changed");
    assert!(!desk.path("case.html").exists());
}
