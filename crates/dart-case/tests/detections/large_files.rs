//! A file that is cut into many parts gives what it gives in one, on any number of threads and after an interruption.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dart_audit::{Chain, Run};
use dart_case::{Case, CaseError, Progress, Settings, Stage};
use dart_core::{Cancellation, Evidence};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::RULES;

const PART_BYTES: Option<usize> = Some(30_000);

/// It has all that a cut could disturb: a New Year, repeats, wrapped requests, damage and a correlation.
fn evidence() -> TempDir {
    let mut log = String::new();
    for number in 0..300 {
        let day = if number < 150 { "Dec 31 23" } else { "Jan  1 00" };
        let start = format!("{day}:{:02}:{:02} web01", number / 60, number % 60);
        let _ = match number % 10 {
            3 => writeln!(log, "{start} last message repeated 2 times"),
            5 => writeln!(log, "no header é {number}"),
            7 => writeln!(
                log,
                r#"{start} nginx: 198.51.100.7 - - [01/Jan/2025:00:00:00 +0000] "GET /{number} HTTP/1.1" 404 5"#
            ),
            _ => writeln!(
                log,
                "{start} sshd[{number}]: Failed password for root from 198.51.100.7 port 22 ssh2"
            ),
        };
    }
    log.push_str(
        "Jan  1 00:05:01 web01 sshd[9]: Accepted password for root from 198.51.100.7 port 22 ssh2\n",
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("auth.log"), log).unwrap();
    let event = r#"{"EventID":1,"Channel":"Microsoft-Windows-Sysmon/Operational","Computer":"pc","Hashes":["a",1.5,true]}"#;
    fs::write(folder.path().join("events.json"), format!("{event}\n").repeat(100)).unwrap();
    folder
}

/// One log of each other kind that is read in blocks, with what a block must know of those before it.
fn other_logs() -> TempDir {
    let lines = |line: fn(usize, &str) -> String| -> String {
        (0..400)
            .map(|number| line(number, &format!("00:{:02}:{:02}", number / 60, number % 60)) + "\n")
            .collect()
    };
    let access = lines(|number, time| match number % 50 {
        7 => "cut sho".to_owned(),
        _ => format!(
            r#"198.51.100.7 - - [01/Mar/2025:{time} +0100] "GET /{number}/../etc/passwd HTTP/1.1" 404 5 "-" "a\"b""#
        ),
    });
    let iis = lines(|number, time| match number {
        0 => "#Fields: date time c-ip cs-method cs-uri-stem sc-status".to_owned(),
        1..250 => format!("2025-03-01 {time} 198.51.100.7 GET /a/page/with/a/long/path/{number}.aspx 200"),
        250 => "#Fields: date time cs-method cs-uri-stem sc-status c-ip".to_owned(),
        _ => format!("2025-03-01 {time} POST /another/page/with/a/long/path/{number}.aspx 500 198.51.100.8"),
    });
    // The two halves of each script lie 200 lines apart.
    let scripts = lines(|number, time| {
        let (half, text) = [(1, "Invoke-Mimi"), (2, "katz -DumpCreds")][number / 200];
        let event = json!({
            "EventID": 4104, "Channel": "Microsoft-Windows-PowerShell/Operational", "Computer": "pc",
            "EventRecordID": number + 1, "TimeCreated": format!("2025-03-01T{time}Z"), "ScriptBlockId": number % 200,
            "MessageNumber": half, "MessageTotal": 2, "ScriptBlockText": text,
        });
        if number == 33 { r#"{"EventID":"#.to_owned() } else { event.to_string() }
    });
    let trail = lines(|number, time| {
        let event = json!({
            "eventVersion": "1.08", "eventTime": format!("2025-03-01T{time}Z"), "eventID": number.to_string(),
            "eventSource": "cloudtrail.amazonaws.com", "eventName": "StopLogging", "sourceIPAddress": "198.51.100.7",
        });
        // Two objects on one line are numbered together.
        event.to_string().repeat(1 + number % 2)
    });
    let folder = tempfile::tempdir().unwrap();
    for (name, log) in
        [("access.log", access), ("u_ex1.log", iis), ("ps.jsonl", scripts), ("trail.jsonl", trail)]
    {
        fs::write(folder.path().join(name), log).unwrap();
    }
    folder
}

fn settings(work: &Path, part_bytes: Option<usize>) -> Settings {
    Settings { scratch: work.to_owned(), part_bytes, ..Settings::default() }
}

fn ingest(
    evidence: &Path,
    settings: &Settings,
    chain: &mut Chain,
    threads: usize,
    progress: &dyn Progress,
) -> Result<Case, CaseError> {
    let evidence = Arc::new(Evidence::open(evidence).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build().unwrap();
    pool.install(|| dart_case::ingest(evidence, &RULES, settings, chain, progress))
}

fn fresh_run(evidence: &Path, part_bytes: Option<usize>, threads: usize) -> (TempDir, Case) {
    let work = tempfile::tempdir().unwrap();
    let mut chain = Chain::start(&work.path().join("run")).unwrap();
    let case = ingest(evidence, &settings(work.path(), part_bytes), &mut chain, threads, &()).unwrap();
    (work, case)
}

/// The manifest, the rules that matched, every row and every fact, in their stored order.
fn results(case: &Case) -> Value {
    let rows: Vec<Value> = case.timeline().rows("FROM timeline", &[]).unwrap();
    let mut facts = Vec::new();
    case.timeline().each_fact(&mut |row| facts.push(format!("{} {:?}", row.reference, row.fact))).unwrap();
    json!({ "manifest": case.manifest(), "rules": case.rules(), "rows": rows, "facts": facts })
}

fn parts(work: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut parts = BTreeMap::new();
    for folder in [Run::TIMELINE, Run::FACTS] {
        for part in fs::read_dir(work.join("run").join(folder)).unwrap().map(Result::unwrap) {
            parts.insert(format!("{folder}/{}", part.file_name().display()), fs::read(part.path()).unwrap());
        }
    }
    parts
}

#[test]
fn many_parts_give_what_one_gives_on_any_number_of_threads() {
    let evidence = evidence();
    let (whole_work, whole) = fresh_run(evidence.path(), None, 2);
    assert_eq!(parts(whole_work.path()).len(), 2);
    assert!(!whole.rules().patterns.is_empty());

    let (alone, _) = fresh_run(evidence.path(), PART_BYTES, 1);
    let (shared, cut) = fresh_run(evidence.path(), PART_BYTES, 4);
    assert!(parts(shared.path()).len() > 12);
    assert!(parts(shared.path()) == parts(alone.path()));
    assert_eq!(results(&cut), results(&whole));
}

#[test]
fn blocks_of_web_and_json_logs_give_what_the_whole_files_give() {
    let evidence = other_logs();
    let (_work, whole) = fresh_run(evidence.path(), None, 2);
    let (work, cut) = fresh_run(evidence.path(), Some(8_000), 4);
    assert!(whole.manifest().files.iter().all(|file| file.outcome.records_read > 390));
    assert!(parts(work.path()).len() > 60);
    // A script is put together after the file's last block.
    let sorted = |case: &Case| {
        let mut results = results(case);
        for list in ["rows", "facts"] {
            results[list].as_array_mut().unwrap().sort_by_cached_key(Value::to_string);
        }
        results
    };
    assert_eq!(sorted(&cut), sorted(&whole));
}

#[test]
fn a_hunt_in_blocks_gives_the_same_hits() {
    for evidence in [evidence(), other_logs()] {
        let hits = |part_bytes| {
            let (scratch, mut out) = (tempfile::tempdir().unwrap(), Vec::new());
            let files = Evidence::open(evidence.path()).unwrap();
            dart_case::hunt(&files, &RULES, &settings(scratch.path(), part_bytes), &(), &mut out).unwrap();
            let mut lines: Vec<_> = String::from_utf8(out).unwrap().lines().map(str::to_owned).collect();
            lines.sort();
            lines
        };
        let whole = hits(None);
        assert!(!whole.is_empty());
        assert_eq!(hits(Some(8_000)), whole);
    }
}

/// Cancels once the last file is read.
struct CancelAfter {
    bytes: u64,
    is_parsing: AtomicBool,
    cancellation: Cancellation,
}

impl Progress for CancelAfter {
    fn begin(&self, stage: Stage, _bytes: u64) {
        self.is_parsing.store(stage == Stage::Parsing, Ordering::Relaxed);
    }

    fn advance(&self, bytes: u64) {
        if self.is_parsing.load(Ordering::Relaxed) && bytes == self.bytes {
            self.cancellation.cancel();
        }
    }
}

#[test]
fn a_resumed_run_writes_only_the_parts_that_are_missing_or_damaged() {
    let evidence = evidence();
    let (undisturbed, expected) = fresh_run(evidence.path(), PART_BYTES, 2);
    for is_damaged in [false, true] {
        let work = tempfile::tempdir().unwrap();
        let folder = work.path().join("run");
        let first = settings(work.path(), PART_BYTES);
        let cancel = CancelAfter {
            bytes: fs::metadata(evidence.path().join("events.json")).unwrap().len(),
            is_parsing: false.into(),
            cancellation: first.cancellation.clone(),
        };
        let stopped = ingest(evidence.path(), &first, &mut Chain::start(&folder).unwrap(), 2, &cancel);
        assert!(matches!(stopped, Err(CaseError::Cancelled(_))));
        if is_damaged {
            fs::remove_file(folder.join("unfinished/00000_00001.json")).unwrap();
            fs::write(folder.join("timeline/part-00000_00003.parquet"), "cut short").unwrap();
        }
        let kept =
            || fs::metadata(folder.join("timeline/part-00000_00002.parquet")).unwrap().modified().unwrap();
        let before = kept();

        let run = Run::open(Some(&folder)).unwrap();
        let mut chain = Chain::resume(&run, &dart_case::is_resumable, json!({})).unwrap();
        let case = ingest(evidence.path(), &settings(work.path(), PART_BYTES), &mut chain, 2, &()).unwrap();
        assert_eq!(kept(), before);
        assert!(parts(work.path()) == parts(undisturbed.path()));
        assert_eq!(results(&case), results(&expected));
    }
}

#[test]
fn parts_that_another_build_cut_are_not_taken_up() {
    let evidence = evidence();
    let (work, _) = fresh_run(evidence.path(), PART_BYTES, 2);
    let folder = work.path().join("run");
    fs::remove_file(folder.join("unfinished/layout")).unwrap();

    let run = Run::open(Some(&folder)).unwrap();
    let mut chain = Chain::resume(&run, &dart_case::is_resumable, json!({})).unwrap();
    ingest(evidence.path(), &settings(work.path(), None), &mut chain, 2, &()).unwrap();
    assert!(parts(work.path()) == parts(fresh_run(evidence.path(), None, 2).0.path()));
}
