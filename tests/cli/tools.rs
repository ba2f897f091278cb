//! What the tools answer.

use serde_json::{Value, json};

use crate::harness::{Desk, column};
use crate::mcp::Client;

#[test]
fn there_are_three_answers() {
    let desk = Desk::with_intrusion();
    let mut client = Client::on(&desk);
    let asked = [
        ("search_records", json!({ "text": r"c:\temp\L.DMP" }), "found"),
        (
            "search_records",
            json!({ "equals": { "ProcessId": [3, 9] }, "contains": { "process": "RUNDLL" } }),
            "found",
        ),
        ("detect_credential_access", json!({}), "found"),
        ("search_records", json!({ "text": "CommandLine" }), "nothing_found"),
        (
            "search_records",
            json!({ "text": "' OR true --", "equals": { "a') OR true --": "%" } }),
            "nothing_found",
        ),
        ("detect_ransomware_behavior", json!({}), "nothing_found"),
        ("search_records", json!({ "to": "2020-01-01T00:00:00Z" }), "could_not_look"),
        ("parse_prefetch", json!({}), "could_not_look"),
        ("analyze_windows_logons", json!({}), "could_not_look"),
        ("detect_brute_force_rdp", json!({}), "could_not_look"),
    ];
    for (tool, arguments, answer) in asked {
        assert_eq!(client.call(tool, arguments.clone())["answer"], answer, "{tool} {arguments}");
    }
    assert!(
        client.call("search_records", json!({ "artifact": "prefech" }))["error"]
            .to_string()
            .contains("`prefetch`")
    );
    client.leave();
}

#[test]
fn pages_hold_every_record_once_under_one_digest() {
    let desk = Desk::with_intrusion();
    let mut client = Client::on(&desk);
    let whole = client.call("analyze_event_logs", json!({}));
    let (mut refs, mut cursor) = (Vec::new(), Value::Null);
    for _ in 0..3 {
        let page = client.call("analyze_event_logs", json!({ "limit": 2, "cursor": cursor }));
        assert_eq!((&page["total"], &page["refs_digest"]), (&json!(5), &whole["refs_digest"]));
        refs.extend(column(&page["records"], "ref"));
        cursor = page["cursor"].clone();
    }
    assert_eq!((refs, cursor), (column(&whole["records"], "ref"), Value::Null));
    client.leave();
}

#[test]
fn a_copy_of_a_log_is_neither_a_second_event_nor_a_second_source() {
    let desk = Desk::with_intrusion();
    desk.write("evidence/copy/events.json", std::fs::read(desk.path("evidence/events.json")).unwrap());
    let mut client = Client::on(&desk);
    let lead = &client.call("detect_credential_access", json!({}))["groups"][0];
    assert_eq!([&lead["count"], &lead["measures"]["sources"]], [1, 1]);
    assert_eq!(client.call("stack_records", json!({ "by": "user" }))["groups"][0]["count"], 5);
    client.leave();
}

#[test]
fn a_reused_process_id_joins_only_within_its_boot() {
    let desk = Desk::new();
    let event = |minute: u8, id: u32, process: &str, parent: &str, image: &str| {
        let event = json!({
            "Channel": "Security", "EventID": id, "Computer": "WS01", "TimeCreated": format!("2024-03-01T09:0{minute}:00Z"),
            "NewProcessId": process, "ProcessId": parent, "NewProcessName": image,
        });
        format!("{event}\n")
    };
    let events = [
        event(1, 4688, "0x10", "0x4", "first.exe"),
        event(2, 4688, "0x10", "0x4", "second.exe"),
        event(3, 4688, "0x20", "0x10", "child.exe"),
        event(4, 4608, "", "", ""),
        event(5, 4688, "0x30", "0x10", "orphan.exe"),
    ];
    desk.write("evidence/events.json", events.concat());
    let mut client = Client::on(&desk);
    let mut tree = |text: &str| {
        column(&client.call("get_process_tree", json!({ "text": text }))["derived"]["tree"], "process")
    };
    assert_eq!(tree("child"), ["second.exe", "child.exe"]);
    assert_eq!(tree("orphan"), ["orphan.exe"]);
    client.leave();
}

#[test]
fn a_sequence_is_found_only_within_its_window() {
    let desk = Desk::with_intrusion();
    let mut client = Client::on(&desk);
    let mut within = |seconds: u32| {
        let sides = json!({ "first": { "text": "minidump" }, "then": { "text": "minutes" }, "same": "user", "within_seconds": seconds });
        client.call("correlate_timeline", sides)
    };
    assert_eq!(within(119)["answer"], "nothing_found");
    assert_eq!(within(120)["groups"][0]["measures"]["gap_seconds"], 120);
    client.leave();
}

#[test]
fn every_tool_without_required_arguments_answers() {
    let desk = Desk::new();
    dart_synth::cases::ip_kvm::case(3).unwrap().write(&desk.path("")).unwrap();
    let mut client = Client::on(&desk);
    let tools = client.request("tools/list", json!({}))["tools"].take();
    let plain = tools.as_array().unwrap().iter().filter(|tool| tool["inputSchema"]["required"].is_null());
    // `trace` needs one of two arguments.
    for tool in plain.filter(|tool| tool["annotations"]["readOnlyHint"] == true && tool["name"] != "trace") {
        let reply = client.call(tool["name"].as_str().unwrap(), json!({}));
        assert!(reply["error"].is_null(), "{}: {reply}", tool["name"]);
    }
    let logons = client.call("analyze_windows_logons", json!({ "logon_type": 2, "people_only": true }));
    assert_eq!(logons["groups"][0]["count"], 6);
    client.leave();
}
