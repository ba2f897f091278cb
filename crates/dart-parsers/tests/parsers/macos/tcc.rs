use serde_json::json;

use crate::harness::Sample;
use crate::layout::minute;
use crate::sqlite::database;

pub fn samples() -> Vec<Sample> {
    let with = |columns: &str, values: &str| {
        let script = format!(
            "CREATE TABLE admin (key, value); CREATE TABLE access (service, client, client_type, {columns});
             INSERT INTO access VALUES ('kTCCServiceScreenCapture', {values});"
        );
        database("tcc", "Users/kim/renamed.db", &script)
    };
    vec![
        with(
            "auth_value, auth_reason, indirect_object_identifier, last_modified",
            "'/tmp/agent', 1, 2, 3, 'UNUSED', 1709283660",
        ),
        with("allowed", "'org.example.app', 0, 0"),
    ]
}

#[test]
fn new_and_old_tables_give_the_decision() {
    let new = &samples()[0].parse().records[0];
    let expected = json!({"user": "kim", "service": "kTCCServiceScreenCapture", "client": "/tmp/agent", "path": "/tmp/agent",
                          "decision": "allowed", "reason": "user_set"});
    assert_eq!((new.time, &*new.fields), (Some(minute(1)), &expected));
    let old = &samples()[1].parse().records[0];
    let expected = json!({"user": "kim", "service": "kTCCServiceScreenCapture", "client": "org.example.app", "decision": "denied"});
    assert_eq!((old.time, &*old.fields), (None, &expected));
}
