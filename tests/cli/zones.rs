//! A zone that the evidence shows or that its collection records is used, and the manifest says how it is known.

use serde_json::{Value, json};

use crate::harness::{Desk, json_lines};

/// 2025-03-03T08:00:00Z.
const START: i64 = 1_740_988_800;
const DAY: i64 = 86_400;

fn syslog_line(local: i64, pid: i64) -> String {
    let stamp = jiff::Timestamp::from_second(local).unwrap().strftime("%b %e %H:%M:%S");
    format!("{stamp} web01 sshd[{pid}]: Accepted password for kim from 192.0.2.7 port 4000 ssh2\n")
}

fn wtmp_login(utc: i64, pid: i64) -> Vec<u8> {
    let mut entry = vec![0; 384];
    let numbers = [7, pid as u32, utc as u32].map(u32::to_le_bytes);
    let parts: [(usize, &[u8]); 6] = [
        (0, &numbers[0]),
        (4, &numbers[1]),
        (8, b"pts/0"),
        (44, b"kim"),
        (76, b"192.0.2.7"),
        (340, &numbers[2]),
    ];
    parts.into_iter().for_each(|(at, bytes)| entry[at..at + bytes.len()].copy_from_slice(bytes));
    entry
}

/// Logins at these times in UTC, which auth.log has this many hours later and wtmp under other process ids.
fn with_logins(logins: impl IntoIterator<Item = (i64, i64)>) -> Desk {
    let desk = Desk::new();
    let logins: Vec<_> = logins.into_iter().zip(500..).collect();
    let lines = logins.iter().map(|&((utc, hours), pid)| syslog_line(utc + hours * 3600, pid));
    desk.write("evidence/var/log/auth.log", lines.collect::<String>());
    let entries = logins.iter().flat_map(|&((utc, _), pid)| wtmp_login(utc + 1, pid + 9000));
    desk.write("evidence/var/log/wtmp", entries.collect::<Vec<_>>());
    desk
}

fn zone(desk: &Desk, more: &[&str]) -> Value {
    desk.analyze(more).ok();
    let host = &desk.json("run/manifest.json")["hosts"][0];
    json!([host["zone"], host["zone_source"]])
}

fn first_syslog_time(desk: &Desk, path: &str) -> String {
    let records = json_lines(&desk.agent(&["parse", path, "--year", "2025"]).ok());
    let login = records.iter().find(|record| record["artifact"] == "auth_log").unwrap();
    login["time"].as_str().unwrap()[..19].to_owned()
}

#[test]
fn wtmp_shows_the_zone_of_auth_log_unless_the_examiner_gives_one() {
    let logins = || (0..4).map(|day| (START + day * (DAY + 977), 9));
    let desk = with_logins(logins());
    assert_eq!(zone(&desk, &[]), json!(["UTC+09:00", "comparison"]));
    assert_eq!(first_syslog_time(&desk, "evidence"), "2025-03-03T08:00:00");
    assert_eq!(zone(&with_logins(logins()), &["--timezone", "UTC"]), json!(["UTC", "examiner"]));
}

#[test]
fn logins_on_both_sides_of_a_clock_change_show_daylight_saving() {
    let logins = [(0, -5), (2, -5), (10, -4), (12, -4)].map(|(day, hours)| (START + day * DAY, hours));
    assert_eq!(zone(&with_logins(logins), &[]), json!(["America/New_York", "comparison"]));
}

#[test]
fn logins_on_every_hour_show_no_zone() {
    let logins = (0..72).map(|hour| (START + hour * 3600, 9));
    assert_eq!(zone(&with_logins(logins), &[]), json!([null, null]));
}

#[test]
fn the_audit_log_shows_the_zone_by_process_id() {
    let desk = Desk::new();
    let logins = [(START, 811), (START + 4000, 912)];
    desk.write("evidence/var/log/secure", logins.map(|(utc, pid)| syslog_line(utc + 19_800, pid)).concat());
    let audited = logins.map(|(utc, pid)| {
        format!("type=USER_START msg=audit({utc}.120:{pid}): pid={pid} uid=0 msg='op=PAM:session_open res=success'\n")
    });
    desk.write("evidence/var/log/audit/audit.log", audited.concat());
    assert_eq!(zone(&desk, &[]), json!(["UTC+05:30", "comparison"]));
}

#[test]
fn the_offset_of_one_log_serves_those_that_have_none() {
    let desk = Desk::new();
    desk.write("evidence/var/log/syslog", "2025-03-03T17:00:00+09:00 web01 cron[7]: started\n");
    assert_eq!(zone(&desk, &[]), json!(["UTC+09:00", "logged_offset"]));
}

#[cfg(unix)]
#[test]
fn a_uac_collection_gives_its_zone_by_link_by_name_or_by_offset() {
    let cases = [
        ("+0000 INF Hostname: web01", true),
        ("+0000 INF Time zone: Asia/Seoul", false),
        ("+0900 INF Time zone: KST", false),
    ];
    for (logged, has_link) in cases {
        let desk = Desk::new();
        desk.write("evidence/uac.log", format!("2025-03-04 10:00:00 {logged}\n"));
        desk.write("evidence/[root]/etc/hostname", "web01\n");
        desk.write("evidence/[root]/var/log/secure", syslog_line(START + 9 * 3600, 811));
        if has_link {
            let link = desk.path("evidence/[root]/etc/localtime");
            std::os::unix::fs::symlink("../usr/share/zoneinfo/Asia/Seoul", link).unwrap();
        }
        assert_eq!(first_syslog_time(&desk, "evidence"), "2025-03-03T08:00:00", "{logged}");
        assert_eq!(zone(&desk, &[])[1], "collection");
    }
}
