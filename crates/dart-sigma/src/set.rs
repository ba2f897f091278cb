//! The loaded rules, and matching a record against them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use dart_core::{Record, StoredRecord};

use crate::correlation::{self, Correlated, Correlation};
use crate::field_test::{Condition, FieldTest};
use crate::files::{self, BuiltIn, LoadError, RuleFile};
use crate::inert::Inert;
use crate::load::{self, Loaded};
use crate::plan::Plan;
use crate::rule::{Rule, Skipped};
use crate::source::{self, Router, Source};
use crate::tuning::Adjustment;
use crate::view::{Fields, View, text_of};

/// The rules that a record matches, as ascending indexes into [`RuleSet::rules`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub hits: Vec<usize>,
    /// Matches that an exception or a filter rule hid.
    pub suppressed: Vec<usize>,
}

impl Matches {
    pub(crate) fn add(&mut self, rule: usize, suppressed: bool) {
        let list = if suppressed { &mut self.suppressed } else { &mut self.hits };
        if let Err(place) = list.binary_search(&rule) {
            list.insert(place, rule);
        }
        // A record can reach a rule through two sources, and only one may know what the exception asks for.
        self.hits.retain(|hit| !self.suppressed.contains(hit));
    }
}

pub(crate) struct Detection {
    pub rule: usize,
    pub condition: Condition,
    pub exceptions: Vec<Condition>,
}

impl Detection {
    fn run(&self, view: &View<'_>, matches: &mut Matches) {
        if holds(&self.condition, view) {
            matches.add(self.rule, self.exceptions.iter().any(|exception| holds(exception, view)));
        }
    }
}

fn holds(condition: &Condition, view: &View<'_>) -> bool {
    condition.holds(&|test, negated| FieldTest::passes(test, view, negated))
}

/// A log source with its rules, which are compiled when its first record comes.
struct Lane {
    source: Source,
    detections: Vec<usize>,
    /// `None` if there are more literals than an automaton can hold.
    plan: OnceLock<Option<Plan>>,
}

impl AsRef<Source> for Lane {
    fn as_ref(&self) -> &Source {
        &self.source
    }
}

pub struct RuleSet {
    rules: Vec<Rule>,
    skipped: Vec<Skipped>,
    digest: String,
    added_files: Vec<RuleFile>,
    built_in: BuiltIn,
    detections: Vec<Detection>,
    correlations: Vec<Correlation>,
    /// Sorted by rule.
    adjustments: Vec<Adjustment>,
    feeding: Vec<bool>,
    lanes: Vec<Lane>,
    router: Router,
}

impl RuleSet {
    /// Loads the built-in rules, and those in the given folders and files. A rule that cannot run is
    /// left out and listed by [`Self::skipped`].
    pub fn load(extra: &[PathBuf]) -> Result<Self, LoadError> {
        Self::load_with(extra, BuiltIn::Included)
    }

    /// As [`Self::load`], with or without the built-in rules.
    pub fn load_with(extra: &[PathBuf], built_in: BuiltIn) -> Result<Self, LoadError> {
        Self::from_files(files::read_added(extra)?, built_in)
    }

    /// Loads an earlier set again, from its [`Self::added_files`] and [`Self::built_in`].
    pub fn from_files(added: Vec<RuleFile>, built_in: BuiltIn) -> Result<Self, LoadError> {
        let files = files::with_built_in(added, built_in);
        let mut sources = Source::table().map_err(|error| LoadError::LogSources(error.to_string()))?;
        let Loaded { rules, skipped, detections, correlations, adjustments } =
            load::load(&files, &mut sources);
        let lane = |source: Source| {
            let served = |index: &usize| source.takes(&rules[*index], &detections[*index].condition);
            let detections: Vec<_> = (0..detections.len()).filter(served).collect();
            (!detections.is_empty()).then(|| Lane { source, detections, plan: OnceLock::new() })
        };
        let lanes: Vec<_> = sources.into_iter().filter_map(lane).collect();
        let router = Router::new(lanes.iter().map(|lane| &lane.source));
        let mut feeding = vec![false; rules.len()];
        correlations.iter().flat_map(Correlation::inputs).for_each(|rule| feeding[rule] = true);
        let digest = files::digest(&files, source::TABLE);
        let added_files = files.into_iter().filter(|file| !file.builtin).collect();
        Ok(Self {
            rules,
            skipped,
            digest,
            added_files,
            built_in,
            detections,
            correlations,
            adjustments,
            feeding,
            lanes,
            router,
        })
    }

    /// The files that are not built in.
    pub fn added_files(&self) -> &[RuleFile] {
        &self.added_files
    }

    pub fn built_in(&self) -> BuiltIn {
        self.built_in
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// SHA-256 over the content of the rules, the tuning and the log sources, in hex.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The artifacts that the rules' log sources name, for checking against what the parsers make.
    pub fn artifacts(&self) -> BTreeSet<&str> {
        let named = self.lanes.iter().flat_map(|lane| &lane.source.artifacts);
        named.map(String::as_str).filter(|name| *name != "*").collect()
    }

    /// Includes the rules that are not [`Rule::reported`], because [`Self::correlate`] needs them.
    pub fn matches(&self, record: &Record<'_>) -> Matches {
        let mut matches = Matches::default();
        for lane in self.router.route(&self.lanes, record.artifact, &record.fields) {
            let view = View::new(&lane.source, &record.fields);
            match lane.plan.get_or_init(|| Plan::new(self.detections_of(lane)).ok()) {
                Some(plan) => plan.run(&view, &mut matches),
                None => self.detections_of(lane).for_each(|detection| detection.run(&view, &mut matches)),
            }
            self.set_aside_inert(lane, &view, &mut matches);
        }
        matches
    }

    /// What [`Self::matches`] must equal: rsigma evaluates every test of every rule of the log source.
    #[doc(hidden)]
    pub fn matches_plainly(&self, record: &Record<'_>) -> Matches {
        let mut matches = Matches::default();
        for lane in self.router.route(&self.lanes, record.artifact, &record.fields) {
            let view = View::new(&lane.source, &record.fields);
            self.detections_of(lane).for_each(|detection| detection.run(&view, &mut matches));
            self.set_aside_inert(lane, &view, &mut matches);
        }
        matches
    }

    /// Where a hit rests on a part of a command that does not run, a rule that says so takes its place.
    fn set_aside_inert<'a>(&self, lane: &'a Lane, view: &View<'a>, matches: &mut Matches) {
        let Some(field) = lane.source.command.as_deref().filter(|_| !matches.hits.is_empty()) else { return };
        for inert in Inert::ALL {
            let is_concerned = |rule: &usize| {
                inert.concerns(&self.rules[*rule]) && lane.detections.binary_search(rule).is_ok()
            };
            let concerned: Vec<_> = matches.hits.iter().copied().filter(is_concerned).collect();
            let command = view.get(field).filter(|_| !concerned.is_empty());
            let Some(rest) = command.and_then(|command| inert.removed_from(&text_of(command))) else {
                continue;
            };
            let rest = view.with(field, rest);
            for rule in concerned.into_iter().filter(|&rule| !holds(&self.detections[rule].condition, &rest))
            {
                matches.hits.retain(|&hit| hit != rule);
                let fields = [("level".into(), self.rules[rule].level.to_string().into())];
                for lane in self.lanes.iter().filter(|lane| lane.source.serves == [inert.log_source()]) {
                    let view = View::new(&lane.source, &fields);
                    self.detections_of(lane).for_each(|detection| detection.run(&view, matches));
                }
            }
        }
    }

    pub fn adjustments(&self) -> &[Adjustment] {
        &self.adjustments
    }

    /// The entries that lowered a rule's level, as indexes into [`Self::adjustments`].
    pub fn lowered_by(&self, rule: usize) -> impl Iterator<Item = usize> {
        self.adjustments_of(rule).filter(|&index| self.adjustments[index].lowered_to.is_some())
    }

    /// The entry that hid one of a record's [`Matches::suppressed`], as an index into [`Self::adjustments`].
    pub fn hidden_by(&self, rule: usize, record: &Record<'_>) -> Option<usize> {
        let holds = |exception: &Condition| {
            self.router.route(&self.lanes, record.artifact, &record.fields).any(|lane| {
                let view = View::new(&lane.source, &record.fields);
                exception.holds(&|test, negated| FieldTest::passes(test, &view, negated))
            })
        };
        self.adjustments_of(rule).find(|&index| self.adjustments[index].exception.as_ref().is_some_and(holds))
    }

    fn adjustments_of(&self, rule: usize) -> std::ops::Range<usize> {
        let start = self.adjustments.partition_point(|adjustment| adjustment.rule < rule);
        start..self.adjustments.partition_point(|adjustment| adjustment.rule <= rule)
    }

    /// Whether the records that hit this rule must be given to [`Self::correlate`].
    pub fn feeds_correlation(&self, rule: usize) -> bool {
        self.feeding.get(rule).is_some_and(|feeds| *feeds)
    }

    /// Runs the correlation rules over records in time order, each with the rules that it hit.
    /// Records with no time take no part.
    pub fn correlate<'r>(
        &self,
        records: impl Iterator<Item = (&'r StoredRecord, &'r [usize])>,
    ) -> Vec<Correlated> {
        correlation::run(self, &self.correlations, records)
    }

    /// The record as `rule` saw it.
    pub(crate) fn view<'a>(
        &'a self,
        rule: usize,
        artifact: &str,
        fields: &'a Fields<'a>,
    ) -> Option<View<'a>> {
        let log_source = &self.rules.get(rule)?.log_source;
        let mut lanes = self.router.route(&self.lanes, artifact, fields);
        lanes.find(|lane| lane.source.serves.contains(log_source)).map(|lane| View::new(&lane.source, fields))
    }

    fn detections_of(&self, lane: &Lane) -> impl Iterator<Item = &Detection> {
        lane.detections.iter().map(|&index| &self.detections[index])
    }
}
