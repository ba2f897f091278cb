//! Parses one file and says which rules it sets off.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use dart_audit::Chain;
use dart_case::{Case, Settings};
use dart_core::{Evidence, Host, Level, Record};
use dart_parsers::{Parsers, Source, describe_file};
use dart_sigma::RuleSet;
use tempfile::TempDir;

pub static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load(&[]).unwrap());

/// The case of these files, and the folder that holds them and the run.
pub fn ingested(files: &[(&str, &str)]) -> (TempDir, Case) {
    let work = tempfile::tempdir().unwrap();
    let root = work.path().join("evidence");
    for (path, content) in files {
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), content).unwrap();
    }
    let evidence = Arc::new(Evidence::open(&root).unwrap());
    let settings = Settings { scratch: work.path().to_owned(), ..Settings::default() };
    let mut chain = Chain::start(&work.path().join("run")).unwrap();
    let case = dart_case::ingest(evidence, &RULES, &settings, &mut chain, &()).unwrap();
    (work, case)
}

/// The reported rules that matched.
pub struct Hits {
    rules: BTreeSet<usize>,
    input: String,
}

impl Hits {
    pub fn of_record(record: &Record<'_>) -> Self {
        Self { rules: RULES.matches(record).hits.into_iter().collect(), input: format!("{record:?}") }
    }

    pub fn of_file(name: &str, content: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), content).unwrap();
        let evidence = Evidence::open(folder.path()).unwrap();
        let host = Host::default();
        let source = Source {
            files: &evidence,
            path: name,
            host: &host,
            scratch: folder.path(),
            parsers: &Parsers::default(),
        };
        let mut inputs = Vec::new();
        let mut matched = Vec::new();
        let mut sink = |record: &Record<'_>| {
            let hits = RULES.matches(record).hits;
            inputs.extend(RULES.correlation_input(record, "", &hits));
            matched.push(hits);
            Ok(())
        };
        let outcome = match Parsers::default().recognise(&evidence, name).unwrap() {
            Some(parser) => parser.parse(source, &mut sink),
            None => describe_file(source, "", &mut sink),
        };
        assert!(outcome.unwrap().warnings.is_empty() && !matched.is_empty(), "{content}");
        let correlated = RULES.correlate(&inputs);
        let direct = matched.into_iter().flatten();
        Self {
            rules: direct.chain(correlated.iter().map(|found| found.rule)).collect(),
            input: content.into(),
        }
    }

    fn titles(&self, lowest: Level) -> Vec<&'static str> {
        let rules = self.rules.iter().map(|&index| &RULES.rules()[index]);
        rules.filter(|rule| rule.level >= lowest).map(|rule| rule.title.as_str()).collect()
    }

    /// Asserts that a rule with `words` in its title matched.
    #[track_caller]
    pub fn include(&self, words: &str) -> &Self {
        let titles = self.titles(Level::Low);
        assert!(
            titles.iter().any(|title| title.contains(words)),
            "no {words:?} in {titles:?} for {}",
            self.input
        );
        self
    }

    /// Asserts that nothing matched that someone would have to act on.
    #[track_caller]
    pub fn need_no_action(&self) {
        assert_eq!(self.titles(Level::Medium), [""; 0], "{}", self.input);
    }
}

#[test]
fn every_rule_of_these_areas_loads() {
    let areas = ["detections/web/", "detections/network/", "detections/files/"];
    let skipped = RULES.skipped().iter().filter(|rule| areas.iter().any(|area| rule.file.starts_with(area)));
    assert_eq!(skipped.map(|rule| format!("{rule:?}")).collect::<Vec<_>>(), [""; 0]);
}
