//! The first page and the answers, read off an incident.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Desk, column};
use crate::scenes::{event, start, with};

const SOURCE: &str = "203.0.113.9";
const SID: &str = "S-1-5-21-1-2-3-1105";
const PROGRAM: &str = r"C:\Users\Public\updsvc.exe";

fn logon(id: u32, seconds: i64, user: &str, address: &str, kind: u32) -> Value {
    let mut data = json!({ "TargetUserName": user, "IpAddress": address, "LogonType": kind });
    if id == 4624 {
        let sid =
            if user == "kim" { SID.to_owned() } else { format!("S-1-5-21-1-2-3-{}", 200_000 + seconds) };
        data =
            with(data, json!({ "TargetUserSid": sid, "TargetLogonId": format!("{:#x}", 0x50000 + seconds) }));
    }
    event("Security", id, seconds, data)
}

fn guessed(seconds: i64, user: &str, address: &str) -> Vec<Value> {
    let failures = (0..35).map(|second| logon(4625, seconds + second, user, address, 3));
    failures.chain([logon(4624, seconds + 40, user, address, 3)]).collect()
}

fn service(seconds: i64, name: &str, command: &str) -> Value {
    let data = json!({
        "Provider_Name": "Service Control Manager", "ServiceName": name, "ImagePath": command,
        "AccountName": "LocalSystem", "Security_UserID": SID,
    });
    event("System", 7045, seconds, data)
}

/// A guessed password and Remote Desktop, then two services, a new account and a hop.
fn intrusion() -> Vec<Value> {
    let by_kim = |id, seconds, data| {
        let subject = json!({
            "SubjectUserName": "kim", "SubjectDomainName": "CORP", "SubjectUserSid": SID, "SubjectLogonId": "0x5003c",
        });
        event("Security", id, seconds, with(subject, data))
    };
    let mut events = guessed(0, "kim", SOURCE);
    events.extend([
        logon(4625, 36, "guest", SOURCE, 3),
        logon(4624, 60, "kim", SOURCE, 10),
        service(200, "qwzrtp", r"cmd.exe /c echo qwzrtp > \\.\pipe\qwzrtp"),
        service(300, "updsvc", PROGRAM),
        by_kim(4720, 400, json!({ "TargetUserName": "helper", "TargetSid": "S-1-5-21-1-2-3-1200" })),
        by_kim(
            4648,
            500,
            json!({ "TargetUserName": "kim", "TargetServerName": "PAYROLL", "TargetInfo": "TERMSRV/PAYROLL" }),
        ),
    ]);
    events
}

fn analyzed(events: Vec<Value>) -> (Desk, Value) {
    let desk = Desk::with_lines("events.json", events);
    desk.analyze(&[]).ok();
    let report = desk.json("run/report.json");
    (desk, report)
}

/// Without their domains, which only some records give.
fn names(values: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = values.into_iter().map(|name| name.replace(r"CORP\", "")).collect();
    names.sort();
    names
}

/// The objects of the action that begins so.
fn objects(report: &Value, opening: &str) -> Vec<String> {
    let mut actions = report["actions"].as_array().unwrap().iter();
    let action = actions.find(|action| action["text"].as_str().unwrap().starts_with(opening));
    names(action.map_or(Vec::new(), |action| serde_json::from_value(action["objects"].clone()).unwrap()))
}

#[test]
fn scope_and_story_run_from_the_way_in() {
    let (_desk, report) = analyzed(intrusion());
    let scope = |part: &str| names(column(&report["scope"][part], "name"));
    assert_eq!(scope("accounts"), ["helper", "kim"], "guest was only tried");
    assert_eq!(scope("addresses"), [SOURCE]);
    assert_eq!(scope("hosts"), ["PAYROLL", "WS01"]);
    assert_eq!(report["scope"]["first_seen"], "2024-03-01T09:00:00.0000000Z");

    let way_in = report["stages"][0]["answer"].as_str().unwrap();
    assert!(way_in.starts_with("The password of “kim” was guessed from “203.0.113.9”."), "{way_in}");
    assert!(way_in.contains("by Remote Desktop from “203.0.113.9”"), "{way_in}");
    assert_eq!(report["stages"][0]["is_firm"], true);
    assert!(column(&report["story"], "time").is_sorted());
    assert!(column(&report["story"], "title").last().unwrap().contains("“PAYROLL”"));
}

#[test]
fn actions_name_their_objects() {
    let (_desk, report) = analyzed(intrusion());
    let expected: [(&str, &[&str]); 8] = [
        ("Isolate", &["WS01"]),
        ("Block", &[SOURCE]),
        ("Reset the passwords", &["kim"]),
        ("Disable", &["helper"]),
        ("Remove the service", &["qwzrtp", "updsvc"]),
        ("Keep a copy", &[PROGRAM]),
        ("Collect evidence from", &["PAYROLL"]),
        ("Reset the password of krbtgt", &[]),
    ];
    for (opening, named) in expected {
        assert_eq!(objects(&report, opening), named, "{opening}");
    }
}

#[test]
fn krbtgt_is_reset_when_a_controller_fell() {
    let ticket = json!({ "TargetUserName": "ann@CORP.EXAMPLE", "ServiceName": "FS1$", "Status": "0x0" });
    let (_desk, report) = analyzed([vec![event("Security", 4769, -9_000, ticket)], intrusion()].concat());
    assert_eq!(report["hosts"]["profiles"][0]["role"], "domain_controller");
    assert_eq!(objects(&report, "Reset the password of krbtgt twice"), ["krbtgt"]);
}

#[test]
fn an_unconfirmed_lead_moves_neither_the_start_nor_the_graph() {
    let desk =
        Desk::with_lines("events.json", [vec![logon(4624, -90_000, "ann", "-", 2)], intrusion()].concat());
    desk.write("brief.yaml", "indicators: [{account: ann}]");
    desk.analyze(&["--brief", "brief.yaml"]).ok();
    let report = desk.json("run/report.json");
    assert_eq!(report["scope"]["first_seen"], "2024-03-01T09:00:00.0000000Z");
    assert!(
        !report["diagram"].to_string().contains("\"ann") && !report["story"].to_string().contains("“ann”")
    );
    assert!(column(&report["actions"], "text").concat().contains("“ann” (unconfirmed)"));
}

#[test]
fn an_inside_source_is_examined_and_not_blocked() {
    let (_desk, report) = analyzed(guessed(0, "kim", "10.0.0.7"));
    assert_eq!(objects(&report, "Find out which machine"), ["10.0.0.7"]);
    assert_eq!(objects(&report, "Block"), [""; 0]);
}

#[test]
fn the_graph_leads_from_the_source_to_what_was_left() {
    let (desk, report) = analyzed(intrusion());
    let diagram = &report["diagram"];
    let name = |end: &Value| {
        let [column, row] = [0, 1].map(|part| end[part].as_u64().unwrap() as usize);
        diagram["columns"][column]["nodes"][row]["name"].as_str().unwrap().to_owned()
    };
    let lines = diagram["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| format!("{} > {}", name(&line[0]), name(&line[1])));
    let expected = [
        "203.0.113.9 > kim",
        &format!("WS01 > {PROGRAM}"),
        "WS01 > PAYROLL",
        "WS01 > helper",
        "WS01 > qwzrtp",
        "WS01 > updsvc",
        "kim > WS01",
    ];
    assert_eq!(names(lines), expected);
    assert!(fs::read_to_string(desk.path("run/report.html")).unwrap().contains(">updsvc.exe</tspan>"));
}

#[test]
fn context_is_in_the_report_and_in_no_export() {
    let (desk, report) = analyzed(intrusion());
    let indicators = report["indicators"].as_array().unwrap();
    let part = |value: &str| {
        let indicator = indicators.iter().find(|it| it["value"] == value).unwrap();
        [&indicator["role"], &indicator["use"]]
    };
    assert_eq!(part(SOURCE), ["source", "block"]);
    assert_eq!(part(PROGRAM), ["installed", "hunt"]);
    assert_eq!(part("PAYROLL"), ["reached", "context"]);
    assert_eq!(part("guest"), ["targeted", "context"]);
    let [sheet, bundle] = ["indicators", "stix"].map(|format| desk.agent(&["export", format, "run"]).ok());
    assert!(sheet.starts_with("\u{feff}\"kind\",\"value\",\"findings\",\"role\",\"use\""), "{sheet}");
    assert!(sheet.contains(SOURCE) && !sheet.contains("guest") && !sheet.contains("PAYROLL"), "{sheet}");
    assert!(bundle.contains("value = '203.0.113.9'") && !bundle.contains("'guest'"), "{bundle}");
}

#[test]
fn a_trail_that_ends_names_its_first_step_and_what_would_go_further() {
    let tool = r"C:\Users\clerk\Downloads\Kit\m.exe";
    let run = start(5, (1, r"C:\Windows\explorer.exe"), tool, &format!("{tool} sekurlsa::logonpasswords"));
    let (_desk, report) = analyzed(vec![run]);
    let stage = &report["stages"][0];
    let answer = stage["answer"].as_str().unwrap();
    assert!(answer.starts_with("The way in is not shown.") && answer.contains(tool), "{answer}");
    assert!(answer.contains(stage["trail_ends"].as_str().unwrap()), "{answer}");
    assert_eq!(stage["is_firm"], false);
}

#[test]
fn no_account_or_address_is_dropped() {
    let victims: Vec<_> = (10..25).map(|n| (n, format!("victim{n}"), format!("203.0.113.{n}"))).collect();
    let events = victims.iter().flat_map(|(n, user, address)| guessed(n * 4_000, user, address));
    let (desk, report) = analyzed(events.collect());
    assert_eq!(objects(&report, "Reset the passwords").len(), 15);
    assert_eq!(report["diagram"]["columns"][0]["left_out"], 8);
    for format in ["html", "markdown", "indicators", "stix"] {
        let copy = desk.agent(&["export", format, "run"]).ok();
        for (_, user, address) in &victims {
            assert!(copy.contains(user) && copy.contains(address), "{format} lacks {user}");
        }
    }
}

#[test]
fn a_clean_host_has_a_profile_and_bounded_tables() {
    let programs = (0..30).map(|n| {
        let image = format!(r"C:\Program Files\Ledger\part{n}.exe");
        start(10 + n, (1, r"C:\Windows\explorer.exe"), &image, &image)
    });
    let desk = Desk::with_lines("events.json", programs.chain([logon(4624, 0, "ann", "-", 2)]));
    desk.analyze(&["--timezone", "Europe/Berlin"]).ok();
    let report = desk.json("run/report.json");
    assert_eq!(report["assessment"]["verdict"], "nothing_found");
    assert_eq!(report["diagram"]["columns"], json!([]));
    let host = &report["hosts"]["profiles"][0];
    assert_eq!(
        ["name", "role", "zone", "zone_basis"].map(|member| &host[member]),
        ["WS01", "workstation", "Europe/Berlin", "as the examiner gave it"]
    );
    let programs = &report["tables"][1];
    assert_eq!((&programs["total"], programs["rows"].as_array().unwrap().len()), (&json!(30), 25));
    for format in ["html", "markdown"] {
        let copy = desk.agent(&["export", format, "run"]).ok();
        for shown in ["Europe/Berlin", "as the examiner gave it", r"\ledger\part29.exe", "get_table"] {
            assert!(copy.contains(shown), "{format} lacks {shown}");
        }
    }
}

#[test]
fn a_secret_in_a_standing_table_is_masked_before_its_value_is_cut() {
    let command =
        format!(r"C:\Windows\System32\sync.exe {} https://kim:Hunter2Hunter2@files.example", "a".repeat(250));
    let (desk, report) = analyzed(vec![service(0, "sync", &command)]);
    assert!(report["tables"][2]["rows"][0]["values"][2].as_str().unwrap().contains("https://kim:[red"));
    assert!(!fs::read_to_string(desk.path("run/report.html")).unwrap().contains("Hunter2"));
}

#[test]
fn a_question_is_answered_from_the_findings_that_bear_on_it() {
    let known = [
        ("How did they get in?", "was guessed from “203.0.113.9”", "updsvc"),
        ("Was there any persistence?", "“updsvc”", "PAYROLL"),
        ("What is updsvc.exe?", "“updsvc", "guessed"),
        ("What happened to PAYROLL?", "“PAYROLL”", "updsvc"),
        ("Who made helper?", "kim”", SOURCE),
        ("When was helper made?", "from 2024-03-01 09:06:40 UTC to 2024-03-01 09:06:40 UTC", "09:00:00"),
        ("Where did they go?", "went on to “PAYROLL”", SOURCE),
        ("Where did they come from?", SOURCE, "PAYROLL"),
    ];
    let unknown = [
        "Was the customer list stolen?",
        "Who printed the contracts?",
        "How was the safe opened?",
        "Did kim connect to 198.51.100.1?",
        "What did ann do?",
        "Is the printer working?",
    ];
    let desk =
        Desk::with_lines("events.json", [vec![logon(4624, -9_000, "ann", "-", 2)], intrusion()].concat());
    let questions: Vec<_> = known.iter().map(|(ask, ..)| *ask).chain(unknown).collect();
    desk.write("brief.yaml", json!({ "questions": questions }).to_string());
    desk.analyze(&["--brief", "brief.yaml"]).ok();
    let file = desk.json("run/answers.json");
    let (answered, open) = file["answers"].as_array().unwrap().split_at(known.len());
    for (answer, (_, says, omits)) in answered.iter().zip(known) {
        let text = answer["answer"].as_str().unwrap();
        assert!(text.contains(says) && !text.contains(omits) && answer["findings"] != json!([]), "{answer}");
    }
    for answer in open {
        assert!(answer["answer"].as_str().unwrap().starts_with("Not known."), "{answer}");
        assert!(answer["findings"] == json!([]) && answer["missing"] != json!([]), "{answer}");
    }
}
