//! The five detectors, beacons and DNS tunnels.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{Desk, column};
use crate::scenes::{MORNING, SYSMON, event, start};

/// Forty connections, each up to a tenth of the period late.
fn flows(address: &str, port: u16, period: i64) -> Vec<Value> {
    let flow = |round: i64| {
        json!({
            "ts": MORNING + round * period + round * 7 % 11 * period / 100, "uid": "C1", "id.orig_h": "10.1.1.5",
            "id.orig_p": 50_000 + round, "id.resp_h": address, "id.resp_p": port, "proto": "tcp", "conn_state": "SF",
        })
    };
    (0..40).map(flow).collect()
}

fn lookup(seconds: i64, name: &str, kind: &str, answer: &str) -> Value {
    json!({
        "ts": MORNING + seconds, "uid": "C1", "id.orig_h": "10.1.1.5", "id.orig_p": 5_000, "id.resp_h": "10.1.1.1", "id.resp_p": 53,
        "proto": "udp", "trans_id": 1, "rejected": false, "query": name, "qtype_name": kind, "rcode": 0, "answers": [answer],
    })
}

fn encoded_lookups(site: &str, kind: &str) -> Vec<Value> {
    let name = |round: i64| format!("{}.{site}", &hex::encode(Sha256::digest(round.to_le_bytes()))[..48]);
    (0..60).map(|round| lookup(round * 2, &name(round), kind, "127.0.0.2")).collect()
}

#[test]
fn a_beacon_is_a_finding_and_ordinary_polling_is_not() {
    let browsing = flows("198.51.100.4", 443, 1).into_iter().zip(0_i64..).map(|(mut flow, round)| {
        flow["ts"] = (MORNING + round.pow(3)).into();
        flow
    });
    let series = [
        flows("203.0.113.9", 443, 60),
        flows("198.51.100.1", 123, 64),
        flows("198.51.100.2", 443, 60),
        flows("198.51.100.3", 443, 3_600),
        flows("10.1.1.20", 9_100, 30),
        vec![lookup(0, "ctldl.windowsupdate.com", "A", "198.51.100.2")],
        browsing.collect(),
    ];
    let desk = Desk::with_lines("zeek.log", series.concat());
    assert_eq!(desk.alerts(&[]), ["“203.0.113.9” was called at a steady pace, as an implant does"]);
    assert_eq!(desk.json("run/findings.json")["findings"][0]["record_count"], 40);
}

#[test]
fn on_a_host_the_program_tells_a_beacon_from_an_updater() {
    let programs = [r"C:\Users\clerk\AppData\Roaming\sync.exe", r"C:\Program Files\Vendor\updater.exe"];
    let connections = (0..20).flat_map(|round| {
        let data = |image| json!({ "Image": image, "DestinationIp": "203.0.113.9", "DestinationPort": 443 });
        programs.map(|image| event(SYSMON, 3, round * 45, data(image)))
    });
    let beacons =
        Desk::with_lines("events.json", connections).ask("get_anomalies", json!({}))["groups"].take();
    assert_eq!(column(&beacons, "process"), programs);
    assert_eq!([&beacons[0]["is_clear"], &beacons[1]["is_clear"]], [true, false]);
    assert_eq!(beacons[0]["measures"], json!({ "period_seconds": 45, "steady_percent": 100 }));
}

#[test]
fn a_tunnel_is_one_finding_and_other_lookups_are_none() {
    let ordinary =
        (0..60).map(|round| lookup(round, &format!("printer-{round}.floor.corp.example"), "A", "10.1.2.3"));
    let innocent =
        [ordinary.collect(), encoded_lookups("avts.mcafee.com", "A"), encoded_lookups("cloudfront.net", "A")]
            .concat();
    let desk = Desk::with_lines("dns.log", [innocent, encoded_lookups("t.relay.co.uk", "A")].concat());
    assert_eq!(desk.alerts(&[]), ["Data was sent in DNS lookups under “relay.co.uk”"]);
    let many = (0..300).map(|round| {
        lookup(
            round,
            &format!(
                "{:x}{round:x}.relay.example",
                (round as u128 + 7).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
            ),
            "A",
            "10.1.2.3",
        )
    });
    assert_eq!(Desk::with_lines("dns.log", many).alerts(&[]).len(), 1);
    // A rule sees this kind too.
    assert_eq!(Desk::with_lines("dns.log", encoded_lookups("relay.example", "TXT")).alerts(&[]).len(), 1);
}

#[test]
fn each_detector_names_the_odd_thing_and_none_makes_a_finding() {
    let (explorer, odd) = ((1, r"C:\Windows\explorer.exe"), r"C:\Users\clerk\Music\tune.exe");
    let notepad = |seconds| {
        start(seconds, explorer, r"C:\Windows\System32\notepad.exe", &format!("notepad {seconds}.txt"))
    };
    let (routine, burst) =
        ((2..150).map(|minute| notepad(minute * 60)), (1..50).map(|second| notepad(6_000 + second)));
    let intruder = start(3_005, explorer, odd, r"tune.exe http://203.0.113.9/a C:\Temp\a");
    let desk = Desk::with_lines("events.json", routine.chain(burst).chain([intruder]));
    let shortlist = desk.ask("get_anomalies", json!({}));
    assert_eq!(
        column(&shortlist["groups"], "kind"),
        ["suspicious_content", "rare_type", "rare_transition", "burst"]
    );
    assert_eq!(column(&shortlist["groups"], "process"), [odd, odd, odd, ""]);
    assert_eq!(shortlist["groups"][3]["measures"], json!({ "peak": 50, "usual": 1 }));
    assert_eq!(shortlist, desk.ask("get_anomalies", json!({})));
    assert_eq!(desk.alerts(&[]), [""; 0]);
}
