//! Which logs keep a run from saying that nothing happened.

use crate::harness::ingested;

#[test]
fn a_readable_log_excuses_its_own_hosts_unreadable_copy_and_no_other_hosts() {
    let readable = r#"{"EventID":4624,"Channel":"Security","Computer":"one","TargetUserName":"kim","LogonType":2,"TimeCreated":"2025-03-01T00:00:00Z"}"#;
    let (_work, case) = ingested(&[
        ("one/C/Windows/Logs/Security.json", readable),
        ("one/VSS1/Windows/Logs/Security.json", "\u{1}\u{2} cut short"),
        ("two/C/Windows/win.ini", "[fonts]"),
        ("two/VSS1/Windows/Logs/Security.json", "\u{1}\u{2} damaged"),
    ]);
    assert_eq!(case.unread_key_logs(), ["two/VSS1/Windows/Logs/Security.json"]);
}
