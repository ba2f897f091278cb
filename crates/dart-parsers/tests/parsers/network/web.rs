use dart_core::{FileStatus, Host, HostFact, StoredRecord, Zone};
use serde_json::{Value, json};

use crate::harness::{Sample, Shape};

const COMBINED: &str = r#"192.0.2.7 - kim [01/Mar/2024:10:15:02 +0100] "GET /a%20b.php?q=1+%2527 HTTP/1.1" 200 512 "http://a.example/" "Tool \"x\" \x22y\x22" "198.51.100.1, 10.0.0.1"
shop.example:443 2001:db8::7 - - [01/Mar/2024:09:15:03 +0000] "POST /cart HTTP/2.0" 302 -
"#;

const W3C: &str = "#Software: Microsoft Internet Information Services 10.0
#Date: 2024-03-01 09:00:00
#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status
2024-03-01 09:15:02 GET /a.aspx q=%u0027+x fe80::1%4 Tool/1+(x) 200
#Fields: time c-ip cs-username cs-uri sc-status sc-bytes cs(Referer)
09:15:03.5 192.0.2.7 CORP\\kim /b?c 404 7 \"a b\"
";

const ERRORS: &str = r#"[Fri Mar 01 10:15:02.500000 2024] [php:warn] [pid 7:tid 8] [client 2001:db8::7:4000] Oops, referer: http://a.example/
sh: 1: nc: not found
[Fri Mar 01 10:15:03 2024] [error] [client 2001:db8::7:4000] File does not exist: /srv/x
2024/03/01 10:15:04 [error] 7#7: *3 open() "/srv/x" failed, client: 192.0.2.7, server: _, request: "GET /x?y HTTP/1.1", host: "a.example:81"
"#;

fn log(format: &'static str, text: impl Into<Vec<u8>>) -> Sample {
    Sample::new(format, Shape::Text, "renamed.txt", text)
}

pub fn samples() -> Vec<Sample> {
    vec![log("access_log", COMBINED), log("iis", W3C), log("web_error_log", ERRORS)]
}

fn without_line(record: &StoredRecord) -> Value {
    let mut fields = record.fields.read().into_owned();
    fields.as_object_mut().unwrap().remove("line").unwrap();
    fields
}

fn access(line: &str) -> StoredRecord {
    log("access_log", line).parse().records.remove(0)
}

#[test]
fn combined_and_virtual_host_lines_are_decoded() {
    let records = log("access_log", COMBINED).parse().records;
    assert_eq!(records[0].time, "2024-03-01T09:15:02Z".parse().ok());
    assert_eq!(records[0].fields["line"], COMBINED.lines().next().unwrap());
    let expected = [
        json!({"address": "192.0.2.7", "forwarded_for": "198.51.100.1, 10.0.0.1", "user": "kim", "method": "GET",
               "uri": "/a%20b.php", "query": "q=1+%2527", "decoded": "/a b.php?q=1 '", "version": "HTTP/1.1",
               "status": 200, "bytes": 512, "referrer": "http://a.example/", "user_agent": r#"Tool "x" "y""#}),
        json!({"address": "2001:db8::7", "domain": "shop.example", "method": "POST", "uri": "/cart",
               "decoded": "/cart", "version": "HTTP/2.0", "status": 302, "bytes": 0}),
    ];
    assert_eq!(records.iter().map(without_line).collect::<Vec<_>>(), expected);
}

#[test]
fn a_client_cannot_forge_the_time_or_the_status() {
    let record = access(
        r#"192.0.2.7 - x [01/Jan/2000:00:00:00 +0000] \"y [01/Mar/2024:09:15:02 +0000] "GET /a\" 200 1 b HTTP/1.1" 400 9"#,
    );
    assert_eq!((record.time, &record.fields["status"]), ("2024-03-01T09:15:02Z".parse().ok(), &json!(400)));
    assert_eq!(record.fields["uri"], r#"/a" 200 1 b"#);
}

#[test]
fn clients_are_told_from_sites_and_proxies() {
    let cases = [
        ("pc.example - -", json!({"client": "pc.example"})),
        ("192.0.2.7:5000 ident kim", json!({"address": "192.0.2.7", "user": "kim"})),
        ("::ffff:192.0.2.7 - kim lee", json!({"address": "192.0.2.7", "user": "kim lee"})),
        (
            "192.0.2.7, 10.0.0.1 - \"\"",
            json!({"address": "192.0.2.7", "proxy": "10.0.0.1", "forwarded_for": "192.0.2.7"}),
        ),
    ];
    for (who, expected) in cases {
        assert_eq!(without_line(&access(&format!("{who} [2024-03-01T09:15:02Z] \"-\" -"))), expected);
    }
}

#[test]
fn a_time_without_a_zone_is_marked() {
    assert_eq!(access("192.0.2.7 - - [01/Mar/2024 09:15:02] \"GET / HTTP/1.1\" 200 -").assumed, ["zone"]);
}

#[test]
fn a_syslog_file_that_quotes_requests_is_not_an_access_log() {
    let line =
        "Mar  1 09:15:02 web nginx: 192.0.2.7 - - [01/Mar/2024:09:15:02 +0000] \"GET / HTTP/1.1\" 200 1\n";
    assert_ne!(log("access_log", line).recognised_as(), Some("access_log"));
}

#[test]
fn each_fields_line_of_an_iis_log_is_followed() {
    let records = log("iis", format!("{W3C}\0\0\0\0")).parse().records;
    assert_eq!(records[1].time, "2024-03-01T09:15:03.5Z".parse().ok());
    let expected = [
        json!({"address": "fe80::1", "method": "GET", "uri": "/a.aspx", "query": "q=%u0027+x",
               "decoded": "/a.aspx?q=' x", "status": 200, "user_agent": "Tool/1 (x)"}),
        json!({"address": "192.0.2.7", "user": r"CORP\kim", "uri": "/b", "query": "c", "decoded": "/b?c",
               "status": 404, "bytes": 7, "referrer": "a b"}),
    ];
    assert_eq!(records.iter().map(without_line).collect::<Vec<_>>(), expected);
}

#[test]
fn a_malformed_line_is_kept_and_reported() {
    for (format, text) in [("iis", W3C), ("access_log", COMBINED)] {
        let parsed = log(format, [text.as_bytes(), b"09:15:04 %3Cx%3E \xff\n"].concat()).parse();
        assert_eq!((parsed.outcome.status, parsed.outcome.warnings.len()), (FileStatus::Partial, 1));
        let expected =
            json!({"unparsed": true, "decoded": r"09:15:04 <x> \xff", "line": r"09:15:04 %3Cx%3E \xff"});
        assert_eq!(parsed.records[2].fields, expected);
    }
}

#[test]
fn error_logs_are_in_the_hosts_zone_and_keep_what_programs_printed() {
    let berlin = Host::from_facts("", [HostFact::Zone(Zone::named("Europe/Berlin").unwrap())]);
    let records = log("web_error_log", ERRORS).on(berlin).parse().records;
    assert_eq!((records[0].time, records[1].time), ("2024-03-01T09:15:02.5Z".parse().ok(), None));
    let expected = [
        json!({"level": "warn", "module": "php", "address": "2001:db8::7", "referrer": "http://a.example/",
               "message": "Oops"}),
        json!({"message": "sh: 1: nc: not found", "program_output": true}),
        json!({"level": "error", "address": "2001:db8::7:4000", "message": "File does not exist: /srv/x"}),
        json!({"level": "error", "address": "192.0.2.7", "domain": "a.example", "method": "GET", "uri": "/x",
               "query": "y", "decoded": "/x?y", "message": "open() \"/srv/x\" failed"}),
    ];
    assert_eq!(records.iter().map(without_line).collect::<Vec<_>>(), expected);
}

#[test]
fn a_private_proxys_client_is_the_address_and_a_public_peer_stays() {
    let cases = [
        ("10.0.0.5", r#""-" "a" "203.0.113.44""#, "203.0.113.44"),
        ("127.0.0.1", r#""-" "a" "8.8.8.8, 203.0.113.44, 10.0.0.4""#, "203.0.113.44"),
        ("10.0.0.5", r#""-" "a" "unknown, 203.0.113.44:5123""#, "203.0.113.44"),
        ("10.0.0.5", r#""-" "a" 203.0.113.44, 10.0.0.4 0.012"#, "203.0.113.44"),
        ("10.0.0.5", r#""-" "a" host="198.51.100.1" xff="2001:db8::7""#, "2001:db8::7"),
        ("10.0.0.5", r#""-" "a" "for=203.0.113.44;by=198.51.100.1""#, "203.0.113.44"),
        ("10.0.0.5", r#""203.0.113.44""#, "203.0.113.44"),
        ("10.0.0.5", r#""-" "a" "192.168.7.7""#, "192.168.7.7"),
        ("10.0.0.5", r#""-" "a" "-""#, "10.0.0.5"),
        ("10.0.0.5", r#""-" "a" "10.0.0.9:8080""#, "10.0.0.5"),
        ("10.0.0.5", r#""203.0.113.44" "203.0.113.44""#, "10.0.0.5"),
        ("198.51.100.9", r#""-" "a" "203.0.113.44""#, "198.51.100.9"),
    ];
    for (peer, rest, client) in cases {
        let fields =
            access(&format!("{peer} - - [2024-03-01T09:15:02Z] \"GET / HTTP/1.1\" 200 1 {rest}")).fields;
        let proxy = (peer != client).then_some(peer);
        assert_eq!((fields["address"].as_str(), fields["proxy"].as_str()), (Some(client), proxy), "{rest}");
    }
    for column in ["X-Forwarded-For", "cs(X-Real-IP)", "OriginalIP"] {
        let text = format!("#Fields: c-ip cs-uri-stem {column}\n10.0.0.5 /a 203.0.113.44,+10.0.0.4\n");
        let fields = log("iis", text).parse().records.remove(0).fields;
        assert_eq!([&fields["address"], &fields["proxy"]], ["203.0.113.44", "10.0.0.5"], "{column}");
    }
}

#[test]
fn a_long_first_line_or_zeros_within_a_line_hide_nothing() {
    let long = log("access_log", format!("{}\n{COMBINED}", "x".repeat(100_000)));
    assert_eq!(long.recognised_as(), Some("access_log"));
    let parsed = log("access_log", format!("192.0.2{}{COMBINED}", "\0".repeat(4000))).parse();
    assert_eq!(
        (&parsed.records[0].fields["line"], &parsed.records[1].fields["user"]),
        (&json!("192.0.2"), &json!("kim"))
    );
}
