//! A caller's own SQL.

use serde_json::json;

use crate::harness::{Desk, json_lines};
use crate::mcp::Client;

#[test]
fn a_query_prints_rows_and_leaves_the_run_as_it_was() {
    let desk = Desk::with_intrusion();
    desk.agent(&["analyze", "--evidence", "evidence", "--out", "a [run]"]).ok();
    let sql = "WITH own AS (FROM timeline WHERE fields->>'ProcessId' > '3') SELECT process_id FROM own ORDER BY 1 DESC; -- last";
    assert_eq!(
        json_lines(&desk.agent(&["query", sql, "a [run]"]).ok()),
        [json!({ "process_id": 5 }), json!({ "process_id": 4 })]
    );
    let many = desk.agent(&["query", "SELECT range FROM range(2500)", "a [run]"]).ok();
    assert_eq!(many.lines().count(), 2500);
    assert!(desk.agent(&["query", "DESCRIBE timeline", "a [run]"]).ok().contains("command_line"));
    desk.agent(&["query", "SELECT proces FROM timeline", "a [run]"]).fails(2, "process");
    assert!(desk.audit(&["verify", "a [run]"]).ok().contains("0 addenda"));
}

#[test]
fn a_statement_that_does_more_than_read_the_timeline_is_refused() {
    let desk = Desk::with_intrusion();
    desk.write("private.csv", "a\n1\n");
    let mut client = Client::on(&desk);
    let refused = [
        "",
        "SELECT 1; SELECT 2",
        "COPY timeline TO 'copy.csv'",
        "WITH written AS (COPY timeline TO 'copy.csv') SELECT 1",
        "CREATE TEMP MACRO moment(a, b) AS 1",
        "SET enable_external_access = true",
        "FROM 'private.csv'",
        "WITH \"private.csv\" AS (FROM \"private.csv\") FROM \"private.csv\"",
        "SELECT (SELECT 1 FROM read_text('private.csv'))",
        "FROM query('FROM read_csv(''private.csv'')')",
        "FROM duckdb_views",
        "SELECT sleep_ms(1)",
        "SELECT current_setting('allowed_paths')",
        "SELECT repeat('x', 5000000)",
        &format!("SELECT '{}'", "x".repeat(70_000)),
    ];
    for sql in refused {
        assert!(client.call("query_timeline", json!({ "sql": sql }))["error"].is_string(), "{sql:.80}");
    }
    assert_eq!(client.leave(), 0);
    assert!(!desk.path("copy.csv").exists());
}

#[test]
fn what_a_query_supplies_grounds_nothing() {
    let desk = Desk::with_intrusion();
    let mut client = Client::on(&desk);
    let sql = "SELECT ref, 'planted.exe' AS process FROM timeline, range(37) WHERE process_id = 5";
    let found = client.call("query_timeline", json!({ "sql": sql }));
    let mut submit = |title: &str| {
        let evidence = json!([{ "audit_id": found["audit_id"], "ref": found["records"][0]["ref"] }]);
        client.call("submit_finding", json!({ "title": title, "description": "", "severity": "low", "confidence": 0.5, "evidence": evidence }))
    };
    assert!(submit("planted.exe ran")["error"].is_string() && submit("It ran 37 times")["error"].is_string());
    assert_eq!(submit("notepad.exe ran")["id"], "F-001");
    client.leave();
}
