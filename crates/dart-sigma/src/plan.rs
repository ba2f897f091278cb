//! The rules of one log source, compiled: scan each field, then evaluate the rules that the scan triggered.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use aho_corasick::BuildError;

use crate::detection::{Detection, Matches};
use crate::field_test::{Anchor, Expected, FieldTest};
use crate::literals;
use crate::logic::Logic;
use crate::scan::{Flag, Literals, Scanner};
use crate::scan_cache::ScanCache;
use crate::values::is_searchable;
use crate::view::View;

thread_local! {
    // No result depends on what it held before.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

#[derive(Default)]
struct Scratch {
    /// A flag is raised if it holds the current round, so nothing needs clearing between records.
    flags: Vec<u64>,
    round: u64,
    candidates: Vec<usize>,
    cache: ScanCache,
}

/// What the scan for literals says about a test.
enum Shortcut {
    /// The test is true exactly when the flag is raised.
    Decides(Flag),
    /// The test is false unless the flag is raised.
    Guards(Flag),
    None,
}

/// A leaf of a planned condition.
struct PlannedTest {
    test: Arc<FieldTest>,
    shortcut: Shortcut,
    likelihood: f64,
}

impl PlannedTest {
    /// The flag that must be raised for the test to pass, and how likely that is.
    fn trigger(&self) -> Option<(Flag, f64)> {
        match self.shortcut {
            Shortcut::Decides(flag) | Shortcut::Guards(flag) => Some((flag, self.likelihood)),
            Shortcut::None => None,
        }
    }

    /// Answers from the flags alone, in the rule's favour where they leave the test open.
    fn may_pass(&self, negated: bool, raised: impl Fn(Flag) -> bool) -> bool {
        match self.shortcut {
            Shortcut::Decides(flag) => raised(flag),
            Shortcut::Guards(flag) => raised(flag) && !negated,
            Shortcut::None => !negated,
        }
    }

    fn passes(&self, view: &View<'_>, negated: bool, raised: impl Fn(Flag) -> bool) -> bool {
        match self.shortcut {
            Shortcut::Decides(flag) if raised(flag) => true,
            Shortcut::Guards(flag) if raised(flag) => self.test.matches(view),
            Shortcut::Decides(_) | Shortcut::Guards(_) => negated && self.test.is_undecidable(view),
            Shortcut::None => self.test.passes(view, negated),
        }
    }
}

struct PlannedRule {
    rule: usize,
    condition: Logic<PlannedTest>,
    exceptions: Logic<PlannedTest>,
}

pub(crate) struct Plan {
    rules: Vec<PlannedRule>,
    fields: foldhash::HashMap<String, Scanner>,
    keywords: Option<Scanner>,
    /// For each flag, the rules to evaluate when it is raised.
    triggered_by: Vec<Vec<usize>>,
    /// The rules that can match with no flag raised.
    always: Vec<usize>,
}

impl Plan {
    pub fn new<'d>(detections: impl Iterator<Item = &'d Detection>) -> Result<Self, BuildError> {
        let mut builder = PlanBuilder::default();
        let rules: Vec<_> = detections
            .map(|detection| PlannedRule {
                rule: detection.rule,
                condition: detection.condition.map(&mut |test| builder.plan_test(test)),
                exceptions: Logic::Any(detection.exceptions.clone()).map(&mut |test| builder.plan_test(test)),
            })
            .collect();
        let mut triggered_by = vec![Vec::new(); builder.flags];
        let mut always = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            match rule.condition.triggers(&PlannedTest::trigger) {
                Some((flags, _)) => flags.into_iter().for_each(|flag| triggered_by[flag].push(index)),
                None => always.push(index),
            }
        }
        let mut fields = foldhash::HashMap::default();
        let mut keywords = None;
        for (field, literals) in builder.literals {
            match field {
                Some(name) => drop(fields.insert(name, Scanner::new(literals)?)),
                None => keywords = Some(Scanner::new(literals)?),
            }
        }
        Ok(Self { rules, fields, keywords, triggered_by, always })
    }

    /// Adds the rules that a record matches.
    pub fn run(&self, view: &View<'_>, matches: &mut Matches) {
        SCRATCH.with_borrow_mut(|scratch| {
            self.scan(view, scratch);
            let raised = |flag: Flag| scratch.flags[flag] == scratch.round;
            let passes = |test: &PlannedTest, negated| test.passes(view, negated, raised);
            for planned in scratch.candidates.iter().chain(&self.always).map(|&index| &self.rules[index]) {
                let may_hold = planned.condition.holds(&|test, negated| test.may_pass(negated, raised));
                if may_hold && planned.condition.holds(&passes) {
                    matches.add(planned.rule, planned.exceptions.holds(&passes));
                }
            }
        });
    }

    /// Raises the flag of each literal that the record holds, and lists the rules that those flags trigger.
    fn scan(&self, view: &View<'_>, scratch: &mut Scratch) {
        scratch.round += 1;
        scratch.candidates.clear();
        if scratch.flags.len() < self.triggered_by.len() {
            scratch.flags.resize(self.triggered_by.len(), 0);
        }
        let mut raise = |flag: Flag| {
            if std::mem::replace(&mut scratch.flags[flag], scratch.round) != scratch.round {
                scratch.candidates.extend_from_slice(&self.triggered_by[flag]);
            }
        };
        for (name, value, is_own) in view.fields_and_hidden() {
            let scanners = [self.fields.get(name), self.keywords.as_ref().filter(|_| is_searchable(value))];
            if scanners.iter().all(Option::is_none) || is_own && view.hides(name) {
                continue;
            }
            for scanner in scanners.into_iter().flatten() {
                scanner.scan(value, &mut scratch.cache, &mut raise);
            }
        }
        scratch.candidates.sort_unstable();
        scratch.candidates.dedup();
    }
}

/// Gives each test a flag, and gathers the literals of each field.
#[derive(Default)]
struct PlanBuilder {
    literals: BTreeMap<Option<String>, Literals>,
    flags: usize,
}

impl PlanBuilder {
    fn plan_test(&mut self, test: &Arc<FieldTest>) -> PlannedTest {
        let flag = self.flags;
        let (shortcut, anchor, texts) = match &test.wanted {
            Expected::Texts { anchor, cased: false, texts } if !texts.iter().any(String::is_empty) => {
                (Shortcut::Decides(flag), *anchor, texts.iter().map(|text| text.to_lowercase()).collect())
            }
            Expected::Pattern(pattern) if let Some(texts) = literals::required(pattern) => {
                (Shortcut::Guards(flag), Anchor::NONE, texts)
            }
            _ => return PlannedTest { test: Arc::clone(test), shortcut: Shortcut::None, likelihood: 1.0 },
        };
        self.flags += 1;
        let literals = self.literals.entry(test.field.clone()).or_default();
        let mut likelihood = 0.0;
        for text in texts {
            likelihood += if text.is_ascii() { literals::likelihood(&text) } else { 0.0 };
            literals.add(text, anchor, flag);
        }
        PlannedTest { test: Arc::clone(test), shortcut, likelihood }
    }
}
