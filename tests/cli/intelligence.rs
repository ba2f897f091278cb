//! Lookups, against a server on this machine.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread::JoinHandle;

use serde_json::{Value, json};

use crate::harness::{AGENT, Desk};

const KEY: &str = "a-key-for-this-test";

/// An analyzed case whose endpoint gives these answers in turn, and then tells the requests that it got.
fn case_with(answers: Vec<(&'static str, String)>) -> (Desk, JoinHandle<Vec<String>>) {
    let (desk, listener) = (Desk::with_intrusion(), TcpListener::bind("127.0.0.1:0").unwrap());
    let endpoint = json!({
        "url": format!("http://{}/v1/{{indicator}}", listener.local_addr().unwrap()), "key_variable": "FEED_KEY",
        "key_header": "x-key", "clean_when": { "pointer": "/bad", "equals": 0 },
    });
    desk.write("workstation.yaml", json!({ "intelligence": { "feed": endpoint } }).to_string());
    desk.analyze(&[]).ok();
    let serve = move |(status, body): (&str, String)| {
        let (mut stream, _) = listener.accept().unwrap();
        let head = BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let head = head.collect::<Vec<_>>().join("\n");
        // A client that has read enough hangs up.
        let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        head
    };
    (desk, std::thread::spawn(move || answers.into_iter().map(serve).collect()))
}

fn call(desk: &Desk, tool: &str, arguments: Value) -> Value {
    let mut command = desk.command(AGENT);
    command.args(["call", tool, &arguments.to_string(), "run"]);
    command.envs([("FEED_KEY", KEY), ("DART_WORKSTATION", "workstation.yaml")]);
    serde_json::from_str(&desk.typing_into(&mut command, "").out).unwrap()
}

fn look_up(desk: &Desk, indicator: &str) -> Value {
    call(desk, "lookup_indicator", json!({ "endpoint": "feed", "indicator": indicator }))
}

#[test]
fn a_clean_answer_tempers_a_finding_once_and_cannot_erase_it() {
    let (desk, server) =
        case_with(vec![("200 OK", r#"{"bad": 3}"#.into()), ("200 OK", r#"{"bad": 0}"#.into())]);
    let found = call(&desk, "search_records", json!({ "text": "relay.example" }));
    let reference = &found["records"][0]["ref"];
    let evidence = json!([{ "audit_id": found["audit_id"], "ref": reference }]);
    let claim = json!({ "title": "A relay was sought", "description": "", "severity": "high", "confidence": 0.5, "evidence": evidence });
    let finding = call(&desk, "submit_finding", claim)["id"].take();
    let (bad, clean) = (look_up(&desk, "relay.example"), look_up(&desk, "relay[.]example"));
    let temper = |finding: &Value, by: &Value| {
        call(&desk, "temper_finding", json!({ "finding": finding, "audit_id": by["audit_id"] }))
    };

    assert!(temper(&finding, &bad)["error"].is_string() && temper(&finding, &found)["error"].is_string());
    assert!(temper(&json!("F-001"), &clean)["error"].as_str().unwrap().contains("not in the records"));
    let tempered = temper(&finding, &clean);
    assert_eq!([&tempered["confidence"], &tempered["severity"]], [&json!(0.4), &json!("high")]);
    assert!(temper(&finding, &clean)["error"].as_str().unwrap().contains("already"));
    let evidence = json!([{ "audit_id": clean["audit_id"], "ref": reference }]);
    let retraction = json!({ "finding": finding, "reason": "It is clean.", "evidence": evidence });
    assert!(call(&desk, "retract_finding", retraction)["error"].as_str().unwrap().contains("did not return"));

    let requests = server.join().unwrap();
    assert!(requests.iter().all(|head| head.starts_with("GET /v1/relay.example ") && head.contains(KEY)));
    assert!(desk.agent(&["replay", "run"]).ok().contains("comes from the record"));
}

#[test]
fn only_what_the_evidence_holds_is_sent_and_only_to_the_endpoint() {
    let answers = vec![
        ("302 Found\r\nLocation: /elsewhere", String::new()),
        ("200 OK", "x".repeat(300_000)),
        ("401 No", format!("{KEY} is wrong")),
    ];
    let (desk, server) = case_with(answers);
    let workstation = std::fs::read_to_string(desk.path("workstation.yaml")).unwrap();
    desk.write("workstation.yaml", workstation.replace("{indicator}", "{indicator}?key={key}"));
    for (indicator, reason) in
        [("secret.relay.example", "does not occur"), (r"C:\Temp\l.dmp", "is not an address")]
    {
        assert!(look_up(&desk, indicator)["error"].as_str().unwrap().contains(reason));
    }
    for (indicator, reason) in [
        ("10.0.0.7", "organisation's own"),
        ("http://files.corp.local/a", "organisation's own"),
        ("https://relay.example/a?token=hunter", "holds a password"),
    ] {
        assert!(look_up(&desk, indicator)["error"].as_str().unwrap().contains(reason), "{indicator}");
    }
    let arguments = r#"{"endpoint": "feed", "indicator": "relay.example"}"#;
    desk.agent(&["call", "lookup_indicator", arguments, "run"]).fails(2, "configured no endpoint");
    for reason in ["HTTP 302", "limit", "HTTP 401"] {
        assert!(look_up(&desk, "relay.example")["error"].as_str().unwrap().contains(reason), "{reason}");
    }
    assert!(
        server
            .join()
            .unwrap()
            .iter()
            .all(|head| head.starts_with(&format!("GET /v1/relay.example?key={KEY} ")))
    );
    assert!(desk.snapshot("run").values().all(|content| !String::from_utf8_lossy(content).contains(KEY)));
}
