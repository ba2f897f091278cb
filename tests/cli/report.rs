//! The report that every run writes.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Desk, column};

pub const HOSTILE: &str = "=1+1</code><img src=x onerror=alert(1)>\"'`[a](http://x.example)\u{1b}[2J\u{202e}";

/// A process start in a Sysmon log.
pub fn started(minute: u32, host: &str, user: &str, command_line: &str) -> String {
    let event = json!({
        "Channel": "Microsoft-Windows-Sysmon/Operational", "Provider_Name": "Microsoft-Windows-Sysmon",
        "EventID": 1, "Computer": host, "TimeCreated": format!("2024-03-01T09:{minute:02}:02Z"),
        "EventRecordID": minute, "ProcessGuid": format!("{{{minute}}}"), "ProcessId": minute,
        "Image": r"C:\Windows\System32\rundll32.exe", "CommandLine": command_line, "User": user,
    });
    format!("{event}\n")
}

/// Analyzes one credential dump, whose command line ends with `more`.
pub fn with_dump(host: &str, user: &str, more: &str) -> Desk {
    let desk = Desk::new();
    let command_line = format!(r"rundll32 C:\Windows\System32\comsvcs.dll, MiniDump 640 l.dmp full {more}");
    desk.write("evidence/events.json", started(1, host, user, &command_line));
    desk.analyze(&[]).ok();
    desk
}

fn page(desk: &Desk) -> String {
    fs::read_to_string(desk.path("run/report.html")).unwrap()
}

fn actions(report: &Value) -> String {
    column(&report["actions"], "text").join("\n")
}

#[test]
fn the_first_page_says_what_happened_and_what_to_do() {
    let desk = Desk::with_intrusion();
    desk.analyze(&["--examiner", "A. Examiner"]).ok();
    let (report, findings) = (desk.json("run/report.json"), desk.json("run/findings.json"));
    let statement = report["assessment"]["statement"].as_str().unwrap();
    assert!(statement.starts_with("An intruder or an insider acted on WS01"), "{statement}");
    assert!(statement.ends_with("last seen as the logs end."), "{statement}");
    assert!(actions(&report).starts_with("Isolate WS01"));
    assert!(actions(&report).contains(r"end the sessions, of “WS01\clerk”."));
    assert_eq!(report["scope"]["first_seen"], "2024-03-01T09:12:02.0000000Z");
    assert!(report["stages"][0]["answer"].as_str().unwrap().starts_with("The way in is not shown."));

    let cited = &findings["findings"][0]["evidence"][0];
    assert_eq!(report["story"][1]["ref"], cited["record"]["ref"]);
    let depths: Vec<_> = report["processes"].as_array().unwrap().iter().map(|node| &node["depth"]).collect();
    assert_eq!(depths, [0, 1, 2, 2]);
    let bins = report["activity"]["logs"][0]["bins"].as_array().unwrap();
    assert_eq!(bins.iter().map(|bin| bin[2].as_u64().unwrap()).sum::<u64>(), 5);
    for shown in
        ["<h1>Compromised</h1>", "A. Examiner", "Not yet reviewed", cited["sha256"].as_str().unwrap()]
    {
        assert!(page(&desk).contains(shown), "{shown}");
    }
}

#[test]
fn no_evidence_never_reads_as_a_clean_system() {
    let (empty, quiet) = (Desk::new(), Desk::new());
    fs::create_dir(empty.path("evidence")).unwrap();
    quiet.write("evidence/events.json", started(1, "WS01", "clerk", "rundll32 shell32.dll,Control_RunDLL"));
    for (desk, headline, says) in [
        (empty, "<h1>Not enough evidence</h1>", "not a finding that the system is clean"),
        (quiet, "<h1>Nothing found</h1>", "No Security log for WS01"),
    ] {
        desk.analyze(&[]).ok();
        assert!(page(&desk).contains(headline) && page(&desk).contains(says), "{headline}");
        assert!(!actions(&desk.json("run/report.json")).contains("Isolate"));
    }
}

#[test]
fn the_verdict_speaks_of_persistence_only_when_its_stage_does() {
    for (tags, is_shown) in [
        ("attack.privilege-escalation, attack.persistence", true),
        ("attack.privilege-escalation, attack.execution, attack.persistence", false),
    ] {
        let desk = Desk::new();
        desk.write("evidence/events.json", started(1, "WS01", "clerk", "rundll32 marked"));
        let rule = "title: Marked\nid: 1f0c1a52-0000-4000-8000-000000000003\nlevel: high\n\
             logsource: {product: windows, category: process_creation}\n\
             detection: {marked: {CommandLine|contains: marked}, condition: marked}";
        desk.write("rules/marked.yml", format!("{rule}\ntags: [{tags}]\n"));
        desk.analyze(&["--rules", "rules"]).ok();
        let report = desk.json("run/report.json");
        let statement = report["assessment"]["statement"].as_str().unwrap();
        assert_eq!(report["stages"][1]["answer"], "Marked: “rundll32.exe”");
        assert_eq!(report["stages"][3]["answer"].is_string(), is_shown, "{tags}");
        assert_eq!(statement.contains("signs of persistence"), is_shown, "{tags}");
    }
}

#[test]
fn nobody_is_told_to_reset_a_system_account() {
    for user in [r"NT AUTHORITY\SYSTEM", r"NT-AUTORITÄT\SYSTEM", r"AUTORITE NT\Système", "WS01$"] {
        assert!(!actions(&with_dump("WS01", user, "").json("run/report.json")).contains("Reset"), "{user}");
    }
}

#[test]
fn a_group_is_not_taken_for_an_account() {
    let desk = Desk::new();
    let added = json!({
        "Channel": "Security", "Provider_Name": "Microsoft-Windows-Security-Auditing", "EventID": 4732,
        "Computer": "WS01", "TimeCreated": "2024-03-01T09:13:02Z", "EventRecordID": 1, "SubjectUserName": "kim",
        "TargetUserName": "Administrators", "TargetSid": "S-1-5-32-544", "MemberSid": "S-1-5-21-1-2-3-501",
    });
    desk.write("evidence/events.json", format!("{added}\n"));
    desk.analyze(&[]).ok();
    assert_eq!(column(&desk.json("run/report.json")["scope"]["accounts"], "name"), ["kim"]);
}

#[test]
fn a_placeholder_year_is_not_shown_as_a_date() {
    let desk = Desk::new();
    let line = |second, what| {
        format!(
            "Mar  1 09:13:{second:02} web1 sshd[7]: {what} password for kim from 203.0.113.9 port 4000 ssh2\n"
        )
    };
    let failures: String = (0..40).map(|second| line(second, "Failed")).collect();
    desk.write("evidence/var/log/auth.log", failures + &line(50, "Accepted"));
    desk.analyze(&[]).ok();
    let page = page(&desk);
    assert!(page.contains("<dt>First seen<dd>????-03-01 09:13:"), "{page}");
    assert!(page.contains("<time>????-03-01 09:13</time>") && !page.contains("<time>2"));
    assert!(actions(&desk.json("run/report.json")).contains("Block “203.0.113.9”"));
}

#[test]
fn one_deed_on_many_hosts_leaves_room_for_others_and_every_host_is_listed() {
    let desk = Desk::new();
    let dumps =
        (1..=12).map(|host| started(host, &format!("WS{host}"), "kim", "m.exe sekurlsa::logonpasswords"));
    let other = started(30, "FS1", "kim", "rundll32 comsvcs.dll, MiniDump 640 l.dmp full");
    desk.write("evidence/events.json", dumps.collect::<String>() + &other);
    desk.analyze(&[]).ok();
    let hosts = column(&desk.json("run/report.json")["story"], "host");
    assert_eq!((hosts.len(), hosts[9].as_str()), (10, "FS1"));
    let page = page(&desk);
    let (_, listed) = page.split_once("id=\"entities\"").unwrap();
    assert!((1..=12).all(|host| listed.contains(&format!("<li><code>WS{host}</code>"))));
}

#[test]
fn evidence_stays_text() {
    let desk = with_dump(HOSTILE, HOSTILE, HOSTILE);
    let page = page(&desk);
    assert!(
        page.contains(r"&lt;img src=x onerror=alert(1)&gt;&quot;'`[a](http://x.example)\u{1b}[2J\u{202e}")
    );
    assert!(!page.contains("<img") && !page.contains(['\u{1b}', '\u{202e}']));
    assert_eq!(page.matches("href=\"").count(), page.matches("href=\"#").count() + 1, "only the blank icon");
    assert_eq!(
        desk.json("run/report.json")["findings"][0]["finding"]["evidence"][0]["record"]["fields"]["User"],
        HOSTILE
    );
}

#[test]
fn a_huge_value_is_cut_and_says_so() {
    let desk = with_dump("WS01", "clerk", &"é".repeat(100_000));
    assert!(page(&desk).len() < 80_000 && page(&desk).contains("more bytes]"));
}

#[test]
fn the_same_evidence_gives_the_same_report() {
    let [first, second] = [(); 2].map(|()| with_dump("WS01", "clerk", ""));
    assert_eq!(page(&first), page(&second));
}

#[test]
fn a_retraction_brings_a_revised_report_and_leaves_the_sealed_one() {
    let desk = with_dump("WS01", "clerk", "");
    let (sealed, cited) = (page(&desk), desk.json("run/findings.json")["findings"][0]["evidence"][0].clone());
    let retraction = json!({
        "finding": "F-001", "reason": "It was a test.",
        "evidence": [{"audit_id": cited["audit_id"], "ref": cited["record"]["ref"]}],
    });
    desk.agent(&["call", "retract_finding", &retraction.to_string(), "run", "--analyst", "Pat"]).ok();
    let revised = desk.json("run/addenda/0001/report.json");
    assert_eq!(revised["findings"][0]["finding"]["status"], "false_positive");
    assert_eq!(revised["story"], json!([]));
    assert_eq!(page(&desk), sealed);
    desk.audit(&["verify", "run"]).ok();
}
