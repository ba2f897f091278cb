//! What is movement, and what only looks like it.

use serde_json::json;

use super::scene::{DAY, Scene};

const FROM_A: [&str; 2] = ["10.0.0.1", "-"];
const NONE: [&str; 0] = [];

/// A, at 10.0.0.1, is the intruder's from minute 0.
fn with_a_taken() -> Scene {
    let mut scene = Scene::default();
    scene.on("A").holds("10.0.0.1", 0).is_taken(0);
    scene
}

#[test]
fn a_logon_is_a_hop_only_when_findings_follow_from_it() {
    let mut scene = with_a_taken();
    scene.on("SESSION").logon("kim", FROM_A, 10).acts("other", 10, 2 * DAY).alert(false);
    scene.on("ACCOUNT").logon("kim", FROM_A, 20).acts("kim", 99, 200).alert(false);
    scene.on("TIME").logon("kim", FROM_A, 30).is_taken(35);
    scene.on("LATER").logon("kim", FROM_A, 40).is_taken(200);
    scene.on("EARLIER").is_taken(45).logon("kim", FROM_A, 50).is_taken(55);
    scene.on("QUIET").logon("kim", FROM_A, 60);
    let traced = scene.traced();
    assert_eq!(traced.hops(), ["A>SESSION", "A>ACCOUNT", "A>TIME?"]);
    assert_eq!(traced.logon_leads(), ["kim from A to LATER", "kim from A to EARLIER", "kim from A to QUIET"]);
    assert_eq!(traced.investigation.incidents[0].hosts, ["A", "ACCOUNT", "SESSION", "TIME"]);
}

#[test]
fn the_trace_crosses_hosts_on_which_no_rule_matched() {
    let mut scene = Scene::default();
    scene.on("A").holds("10.0.0.1", 0).desktop("kim", ["10", "203.0.113.5"], 0).acts("kim", 0, 1).alert(true);
    let towards_b = [
        ("SubjectUserName", "kim"),
        ("SubjectLogonId", "0xf4240"),
        ("TargetUserName", "lee"),
        ("TargetServerName", "B"),
    ];
    scene.on("A").event("Security", "4648", 10, &towards_b);
    scene.on("B").holds("10.0.0.2", 0).logon("lee", FROM_A, 10).acts("lee", 10, 11);
    // Only its account ties this one, and the account's owner could have made it.
    scene.on("C").logon("lee", ["10.0.0.2", "-"], 20).acts("lee", 20, 21);
    assert_eq!(scene.hops(), ["A>B", "B>C?"]);
}

#[test]
fn a_colleague_at_work_on_the_intruders_host_makes_no_hop() {
    let mut scene = Scene::default();
    let shared = scene.on("A").holds("10.0.0.1", 0).desktop("lee", ["2", "-"], -60);
    shared.desktop("kim", ["10", "203.0.113.5"], 0).acts("kim", 0, 1).alert(true);
    scene.on("B").desktop("admin", ["2", "-"], -9 * DAY).logon("lee", FROM_A, 10).acts("lee", 10, 11);
    let traced = scene.traced();
    assert_eq!(traced.hops(), NONE);
    assert_eq!(traced.investigation.incidents[0].hosts, ["A"]);
    assert_eq!(traced.logon_leads(), ["lee from A to B"]);
}

#[test]
fn a_rejected_finding_links_nothing_even_by_the_records_that_it_does_not_cite() {
    let mut scene = with_a_taken();
    for host in ["KEPT", "REJECTED"] {
        scene
            .on(host)
            .logon("kim", FROM_A, 10)
            .acts("kim", 10, 11)
            .alert(true)
            .acts("kim", 10, 12)
            .alert(true);
    }
    scene.on("REJECTED").is_rejected(11);
    assert_eq!(scene.hops(), ["A>KEPT"]);
}

#[test]
fn the_best_explanation_of_a_hosts_findings_wins() {
    let mut scene = with_a_taken();
    let target = scene.on("B").logon("kim", FROM_A, 10).logon("lee", ["203.0.113.5", "-"], 11);
    target.acts("lee", 11, 12).alert(true);
    assert_eq!(scene.hops(), NONE);
}

#[test]
fn rounds_are_not_movement_even_from_a_host_with_findings() {
    let mut scene = with_a_taken();
    for number in 0..9 {
        // The scanner comes every day, from the day that its own host has findings; the administrator came last week.
        let host = scene.on(&format!("H{number}")).logon("admin", FROM_A, -7 * DAY);
        for minute in [10, DAY, 2 * DAY] {
            host.logon("scan", FROM_A, minute).acts("scan", minute, minute + 1).alert(false);
        }
    }
    scene.on("NEW").logon("admin", FROM_A, 20).acts("admin", 20, 21).alert(false);
    assert_eq!(scene.hops(), NONE);
}

#[test]
fn an_intruder_who_rides_a_habit_is_still_seen_but_not_confirmed() {
    let mut scene = with_a_taken();
    scene.on("B").logon("admin", FROM_A, -DAY).logon("admin", FROM_A, 20).acts("admin", 20, 21).alert(true);
    assert_eq!(scene.hops(), ["A>B?"]);
}

#[test]
fn a_habit_is_no_cover_while_only_the_intruder_has_the_account_at_its_source() {
    let mut scene = Scene::default();
    scene
        .on("A")
        .holds("10.0.0.1", 0)
        .desktop("admin", ["10", "203.0.113.5"], 0)
        .acts("admin", 0, 1)
        .alert(true);
    for host in ["DC", "FILES"] {
        scene.on(host).logon("admin", FROM_A, -DAY).logon("admin", FROM_A, 20);
    }
    scene.on("DC").acts("admin", 20, 21);
    assert_eq!(scene.hops(), ["A>DC"]);
}

#[test]
fn a_stray_seed_of_last_week_does_not_date_the_path() {
    let mut scene = with_a_taken();
    scene.on("A").runs(r"C:\Windows\System32\net.exe", -7 * DAY).alert(false);
    scene.on("B").logon("kim", FROM_A, 10).acts("kim", 10, 11).alert(true);
    let investigation = scene.traced().investigation;
    let began = [investigation.movement.paths[0].stops[0].since, investigation.incidents[0].first_seen];
    assert_eq!(began.map(|time| time.unwrap().to_string()), ["2025-03-03T12:00:00.0000000Z"; 2]);
}

#[test]
fn one_night_of_deployment_to_many_hosts_is_no_round() {
    let mut scene = with_a_taken();
    for number in 0..12 {
        scene.on(&format!("H{number}")).logon("admin", FROM_A, 10).acts("admin", 10, 11).alert(false);
    }
    assert_eq!(scene.traced().investigation.movement.paths[0].stops.len(), 13);
}

#[test]
fn a_responder_or_an_administrator_from_a_clean_host_is_not_the_first_host() {
    let mut scene = with_a_taken();
    scene.on("DESK").holds("10.0.0.2", 0);
    scene.on("A").logon("responder", ["10.0.0.2", "-"], DAY).acts("responder", DAY, DAY + 1).alert(true);
    scene.on("B").logon("admin", ["10.0.0.2", "-"], 10).acts("admin", 10, 11).alert(false);
    assert_eq!(scene.hops(), NONE);
}

#[test]
fn the_brief_can_account_for_a_logon() {
    let mut scene = with_a_taken();
    scene.on("B").logon("kim", FROM_A, 10).acts("kim", 10, 11).alert(true);
    scene.expected.push(serde_json::from_value(json!({ "what": "a test", "user": "kim" })).unwrap());
    assert_eq!(scene.hops(), NONE);
}

#[test]
fn a_renamed_host_or_one_collected_twice_does_not_move_to_itself() {
    let mut scene = Scene::default();
    scene.on("OLD").is_taken(0);
    scene.on("NEW").was_called("OLD").logon("kim", ["-", "OLD"], 10).acts("kim", 10, 11).alert(true);
    scene.on("march").is_called("W.corp.example").holds("10.0.0.7", 0).is_taken(0);
    scene.on("april").is_called("W").logon("kim", ["10.0.0.7", "-"], 10).acts("kim", 10, 11).alert(true);
    scene
        .on("web")
        .is_taken(0)
        .logged_as("staging")
        .logon("kim", ["-", "staging"], 10)
        .acts("kim", 10, 11)
        .alert(true);
    let traced = scene.traced();
    assert_eq!(traced.hops(), NONE);
    assert_eq!(traced.graph.routes().all.len(), 0);
    assert_eq!(traced.graph.names_by_run().last().unwrap(), ["web", "staging"]);
}

#[test]
fn hosts_with_one_stock_name_are_two_and_go_by_their_folders() {
    let mut scene = Scene::default();
    scene.on("one").is_called("ubuntu").holds("10.0.0.1", 0).is_taken(0);
    scene.on("two").is_called("ubuntu").logon("kim", FROM_A, 10).acts("kim", 10, 11).alert(true);
    assert_eq!(scene.hops(), ["one>two"]);
}

#[test]
fn a_clone_does_not_inherit_the_intrusion_of_its_original() {
    let mut scene = with_a_taken();
    scene.on("CLONE").was_called("B");
    for host in ["B", "CLONE"] {
        scene
            .on(host)
            .logon("kim", FROM_A, 10)
            .acts("kim", 10, 11)
            .alert(true)
            .runs(r"C:\Temp\x.exe", 12)
            .alert(true);
    }
    let traced = scene.traced();
    assert_eq!(traced.hops(), ["A>B"]);
    assert_eq!(traced.compared().shared.len(), 0);
    assert_eq!(["B/log-0001-0", "CLONE/log-0001-0"].map(|it| traced.graph.is_copy(it)), [false, true]);
}

#[test]
fn the_past_of_a_template_links_none_of_its_clones() {
    let mut scene = with_a_taken();
    for host in ["ONE", "TWO"] {
        let clone = scene.on(host).was_called("TEMPLATE");
        clone.logon("kim", FROM_A, 10).acts("kim", 10, 11).alert(true).runs(r"C:\Temp\x.exe", 12).alert(true);
    }
    let traced = scene.traced();
    assert_eq!(traced.hops(), NONE);
    assert_eq!(traced.compared().shared.len(), 0);
}

#[test]
fn an_address_is_its_holders_at_the_time_and_no_ones_when_that_is_unclear() {
    let source = |others_minute| {
        let mut scene = with_a_taken();
        scene.on("DC").logon("OTHER$", FROM_A, others_minute);
        scene.on("OTHER").holds("10.0.0.3", -9 * DAY);
        scene.on("B").logon("kim", FROM_A, 3 * DAY).acts("kim", 3 * DAY, 3 * DAY + 1).alert(true);
        scene.traced().graph.routes().all.swap_remove(0).from
    };
    assert_eq!([-20 * DAY, 3 * DAY - 60, 5 * DAY].map(source), ["A", "OTHER", "10.0.0.1"]);
}

#[test]
fn a_name_given_through_a_proxy_does_not_hide_the_host_that_relayed_it() {
    let mut scene = with_a_taken();
    scene.on("B").logon("kim", ["10.0.0.1", "LAPTOP"], 90).acts("kim", 90, 91).alert(true);
    assert_eq!(scene.hops(), ["A>B"]);
}

#[test]
fn ssh_desktop_and_source_side_records_all_carry_the_path() {
    let mut scene = with_a_taken();
    let linux = scene.on("web");
    linux.record(
        "syslog",
        0,
        &[("program", "dhclient"), ("message", "bound to 10.0.0.4 -- renewal in 900 seconds.")],
    );
    linux.record(
        "auth_log",
        10,
        &[("action", "login_succeeded"), ("user", "kim"), ("address", "::ffff:10.0.0.1")],
    );
    linux.record("auth_log", 12, &[("action", "sudo"), ("user", "kim")]).alert(true);
    let sessions = "Microsoft-Windows-TerminalServices-LocalSessionManager/Operational";
    let desktop = scene.on("C").event(sessions, "21", 30, &[("User", r"CORP\lee"), ("Address", "10.0.0.4")]);
    desktop.acts("lee", 99, 31).alert(true);
    desktop.event(
        "Security",
        "4648",
        50,
        &[("TargetUserName", "lee"), ("TargetServerName", "wiped.corp.example")],
    );
    scene.on("WIPED").is_taken(52);
    assert_eq!(scene.hops(), ["A>web", "web>C", "C>WIPED?"]);
}

#[test]
fn the_first_host_stays_first_when_the_intruder_returns_or_a_clock_is_behind() {
    let mut scene = with_a_taken();
    scene.on("B").holds("10.0.0.2", 0).logon("kim", FROM_A, 60).acts("kim", 60, 61).alert(true);
    scene.on("C").logon("kim", ["10.0.0.2", "-"], 58).acts("kim", 58, 59).alert(true);
    scene.on("A").logon("kim", ["10.0.0.2", "-"], 90).acts("kim", 90, 91).alert(true);
    scene.on("A").logon("lee", ["10.9.9.9", "-"], -2).acts("lee", -2, -1).alert(true);
    let paths = scene.traced().investigation.movement.paths;
    assert_eq!((paths.len(), paths[0].stops[0].machine.as_str()), (1, "A"));
    assert!(paths[0].entry.as_ref().is_some_and(|entry| entry.from == "10.9.9.9" && entry.is_internal));
}

#[test]
fn a_host_that_failed_can_still_be_a_source() {
    let mut scene = Scene::default();
    scene.on("LOST.zip").fails();
    scene.on("B").logon("kim", ["10.0.0.8", "LOST"], 10).acts("kim", 10, 11).alert(true);
    let traced = scene.traced();
    assert_eq!(traced.hops(), ["LOST>B?"]);
    assert!(!traced.investigation.movement.paths[0].stops[0].has_findings);
}

#[test]
fn indicators_are_shared_unless_the_whole_site_has_them_and_rare_things_are_leads() {
    let mut scene = Scene::default();
    for number in 0..8 {
        let host = scene.on(&format!("H{number}"));
        host.runs(&format!(r"C:\Users\clerk{number}\AppData\Chat\app-1.{number}.0\chat.exe"), 0)
            .runs(r"C:\Tools\agent.exe", 0);
        if number < 2 {
            host.alert(false).runs(r"C:\Temp\x.exe", 5).alert(true);
        }
    }
    scene.on("H7").runs(r"D:\TEMP\X.EXE", 9).event("System", "7045", 9, &[("ServiceName", "Odd")]);
    (0..7).for_each(|number| {
        _ = scene.on(&format!("H{number}")).event("System", "7045", 1, &[("ServiceName", "Usual")])
    });
    let compared = scene.traced().compared();
    let shared: Vec<_> =
        compared.shared.iter().map(|it| [it.values.join(" "), it.machines.join(" ")]).collect();
    assert_eq!(shared, [[r"C:\Temp\x.exe", "H0 H1"]]);
    let leads = compared.sighted.iter().chain(&compared.rare);
    let leads: Vec<_> = leads.map(|it| [it.kind, &it.subject, &it.records[0].host]).collect();
    assert_eq!(leads, [["indicator", r"C:\Temp\x.exe", "H7"], ["service", "odd", "H7"]]);
}
