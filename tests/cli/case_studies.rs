//! The synthetic cases, as bundled and as generated with other names, times and ids.

use dart_synth::cases::{ALL, BUNDLED_SEED, Generator, insider, ip_kvm};

use serde_json::Value;

use crate::harness::{Desk, column, json_lines, repository, snapshot};

#[test]
fn the_bundled_cases_are_what_their_generators_make() {
    let desk = Desk::new();
    let listed = desk.agent(&["analyze", "--list"]).ok();
    for (name, generate) in ALL {
        generate(BUNDLED_SEED).unwrap().write(&desk.path(name)).unwrap();
        let mut bundled = snapshot(&repository().join("case-studies/self-evaluation").join(name));
        assert!(bundled.remove(std::path::Path::new("README.md")).is_some(), "{name} has no walkthrough");
        assert!(bundled == desk.snapshot(name), "{name} is stale; run `make generated`");
        assert!(listed.contains(&format!("self-evaluation/{name}")));
    }
}

#[test]
fn the_bundled_cases_pass_and_the_external_ones_are_not_run() {
    let desk = Desk::new();
    desk.write("page.md", "Before\n<!-- bench:start -->\nstale\n<!-- bench:end -->\nAfter\n");
    let shown = desk.agent(&["bench", "--page", "page.md"]).ok();
    assert_eq!(shown.matches("(synthetic): passed").count(), ALL.len());
    assert_eq!(shown.matches(": not run (no evidence").count(), 3);

    let page = std::fs::read_to_string(desk.path("page.md")).unwrap();
    let (real, synthetic) = page.split_once("### Synthetic evidence").unwrap();
    assert!(real.starts_with("Before\n<!-- bench:start -->\n\n### Real evidence") && !real.contains("stale"));
    assert_eq!((real.matches("| not run").count(), synthetic.matches("| passed |").count()), (3, ALL.len()));
    assert!(synthetic.contains("| self-evaluation/case-01 | passed | `compromised` | 3 of 3 | 3 of 3 |"));
    assert!(synthetic.ends_with("|\n\n<!-- bench:end -->\nAfter\n"));
}

#[test]
fn a_page_without_its_markers_is_refused_and_left_alone() {
    let desk = Desk::new();
    desk.write("page.md", "<!-- bench:end -->\n<!-- bench:start -->\n");
    let before = desk.snapshot("");
    desk.agent(&["bench", "--page", "page.md"]).fails(2, "it needs <!-- bench:start --> and then");
    assert!(desk.snapshot("") == before);
}

#[test]
fn every_case_holds_with_other_names_times_and_ids() {
    let desk = Desk::new();
    for (name, generate) in ALL {
        generate(1).unwrap().write(&desk.path(&format!("cases/{name}"))).unwrap();
    }
    let scores = json_lines(&desk.agent(&["bench", "cases", "--json"]).ok());
    assert_eq!(scores.len(), ALL.len());
    assert!(
        scores.iter().all(|case| case["score"]["passed"] == true && case["score"]["refused_claims"] == 0)
    );
}

#[test]
fn bench_fails_a_run_that_misses_the_truth() {
    let desk = Desk::new();
    ip_kvm::case(BUNDLED_SEED).unwrap().write(&desk.path("case-01")).unwrap();
    let done = desk.agent(&["bench", "case-01", "--playbook", "quick-look"]);
    assert!(done.out.contains("minutes before a console logon: missed"));
    done.fails(1, "short of their truth: case-01");
}

#[test]
fn the_innocent_hypothesis_is_tried_first_and_withdrawn() {
    let desk = Desk::new();
    desk.agent(&["analyze", "--case", "self-evaluation/case-01", "--out", "run"]).ok();
    let found = column(&desk.json_lines("run/progress.jsonl").into(), "found");
    let story = ["H-001 is open", "H-001 is withdrawn", "H-002 is supported, replacing H-001"];
    let places = story.map(|event| found.iter().position(|line| line.starts_with(event)).expect(event));
    assert!(places.is_sorted());
    assert_eq!(desk.json("run/findings.json")["findings"][0]["techniques"][0], "T1200");
}

#[test]
fn without_the_device_the_finding_goes() {
    let desk = Desk::new();
    ip_kvm::without_the_device(BUNDLED_SEED).unwrap().write(&desk.path("")).unwrap();
    desk.analyze(&[]).ok();
    let conclusions = desk.json("run/findings.json");
    assert!(!conclusions["findings"].to_string().contains("T1200"));

    assert_eq!(desk.json("run/summary.json")["verdict"], "nothing_found");
}

fn conclusions(case: &str, playbook: &str) -> Value {
    let (desk, case) = (Desk::new(), format!("self-evaluation/{case}"));
    desk.agent(&["analyze", "--case", &case, "--playbook", playbook, "--out", "run"]).ok();
    desk.json("run/findings.json")
}

fn hypotheses(conclusions: &Value, status: &str) -> Vec<Value> {
    conclusions["hypotheses"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|held| held["status"] == status)
        .cloned()
        .collect()
}

/// The one suspect of a case that its own history cleared.
fn cleared_suspect(conclusions: &Value) -> String {
    let mut statements = column(&hypotheses(conclusions, "withdrawn").into(), "statement");
    statements.retain(|statement| statement.ends_with("the intruder's doing."));
    assert_eq!(statements.len(), 1, "{}", conclusions["hypotheses"]);
    statements[0].split(['“', '”']).nth(1).unwrap().to_owned()
}

#[test]
fn an_autostart_in_the_same_key_as_the_planted_one_is_suspected_and_cleared() {
    let concluded = conclusions("case-04", "senior-analyst");
    assert_eq!(cleared_suspect(&concluded), "OneDrive");
    assert!(!concluded["findings"].to_string().contains("OneDrive.exe"));
}

#[test]
fn an_administrator_who_logs_on_during_the_attack_is_cleared_by_habit() {
    let concluded = conclusions("case-05", "senior-analyst");
    let account = cleared_suspect(&concluded);
    assert!(account.starts_with("admin") && !concluded["findings"].to_string().contains(&account));
}

/// Passes `bench` with no claim refused.
fn passes_with(playbook: &str, generate: Generator) {
    let desk = Desk::new();
    generate(2).unwrap().write(&desk.path("case")).unwrap();
    let score =
        &json_lines(&desk.agent(&["bench", "case", "--playbook", playbook, "--json"]).ok())[0]["score"];
    assert!(score["recall"] == 1.0 && score["refused_claims"] == 0, "{score}");
}

fn generator(case: &str) -> Generator {
    ALL.iter().find(|(name, _)| *name == case).unwrap().1
}

#[test]
fn the_ransomware_playbook_finds_the_chain_and_answers_what_a_restore_depends_on() {
    passes_with("ransomware", generator("case-07"));
    assert_eq!(hypotheses(&conclusions("case-07", "ransomware"), "supported").len(), 3);
}

#[test]
fn the_web_server_playbook_follows_a_shell_to_the_next_host() {
    passes_with("web-server", generator("case-06"));
}

#[test]
fn the_insider_playbook_reports_copies_and_does_not_blame_a_stick_alone() {
    passes_with("insider-theft", insider::case);
    assert_eq!(
        column(&conclusions("case-11", "insider-theft")["findings"], "severity")
            .iter()
            .find(|level| *level != "low"),
        None
    );
}
