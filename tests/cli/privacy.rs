//! Evidence is not left where other accounts can read it, nor lying about after an interruption.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::harness::{AGENT, Desk};

pub fn assert_private(path: &Path) {
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    fs::read_dir(path).into_iter().flatten().for_each(|child| assert_private(&child.unwrap().path()));
}

#[test]
fn runs_bundles_and_exports_are_their_owners_alone() {
    let desk = Desk::with_intrusion();
    let script = r#"umask 022 && mkdir made && cd made &&
        "$0" analyze --evidence ../evidence --out run && "$0" call get_status {} run &&
        "$0" export html run -o named.html && "$0" export timeline run > redirected.csv &&
        "${0%/*}/dart-audit" bundle run --output run.tar.gz"#;
    desk.typing_into(desk.command("sh").args(["-c", script, AGENT]), "").ok();
    let made: Vec<_> = fs::read_dir(desk.path("made")).unwrap().map(|child| child.unwrap().path()).collect();
    assert_eq!(made.len(), 4);
    made.iter().for_each(|path| assert_private(path));
}

/// An analysis of an archive that waits for an answer, with the evidence extracted.
fn waiting_analysis(desk: &Desk, run: &str) -> Child {
    desk.typing_into(desk.command("tar").args(["cf", "case.tar", "evidence"]), "").ok();
    let mut command = desk.command(AGENT);
    command.args(["analyze", "--step", "--evidence", "case.tar", "--out", run]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !desk.path(run).join("progress.jsonl").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child
}

fn extracted_copies(desk: &Desk) -> usize {
    let scratch = fs::read_dir(desk.path("tmp")).unwrap();
    scratch.filter(|folder| folder.as_ref().unwrap().path().join("collected").exists()).count()
}

#[test]
fn a_signal_removes_the_extracted_evidence_and_the_run_resumes() {
    let desk = Desk::with_intrusion();
    let mut child = waiting_analysis(&desk, "run");
    let _answers = child.stdin.take();
    assert_eq!(extracted_copies(&desk), 1);
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
    assert!(desk.agent(&["analyze", "--resume", "run"]).ok().contains("Verdict: compromised"));
}

#[test]
fn the_next_start_removes_what_a_killed_process_left_and_spares_a_living_ones() {
    let desk = Desk::with_intrusion();
    let children = ["one", "two"].map(|run| waiting_analysis(&desk, run));
    for (mut child, left) in children.into_iter().zip([1, 0]) {
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(extracted_copies(&desk), left + 1);
        desk.agent(&["tools"]).ok();
        assert_eq!(extracted_copies(&desk), left);
    }
}
