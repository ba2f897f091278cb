//! The rule hits that tuning hid or lowered.

use std::collections::BTreeMap;

use dart_core::{Level, Record};
use dart_sigma::{Matches, RuleSet};
use serde::{Deserialize, Serialize};

use crate::BlindSpot;

/// What one tuning entry or filter did to the hits of one rule.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuned {
    pub rule: String,
    pub title: String,
    /// The rule's level before this entry.
    pub level: Level,
    /// Null where the hits were hidden.
    pub lowered_to: Option<Level>,
    /// The entry's file.
    pub file: String,
    pub builtin: bool,
    pub reason: String,
    #[serde(flatten)]
    pub hits: Hits,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hits {
    pub count: u64,
    /// The first record, and its most telling value.
    #[serde(rename = "ref")]
    pub reference: String,
    pub gist: Option<String>,
}

/// Hits by the index of the entry that hid or lowered them.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    hidden: BTreeMap<usize, Hits>,
    lowered: BTreeMap<usize, Hits>,
}

fn add(tally: &mut BTreeMap<usize, Hits>, entry: usize, hits: Hits) {
    tally.entry(entry).and_modify(|known| known.count += hits.count).or_insert(hits);
}

impl Tally {
    pub(crate) fn note(&mut self, rules: &RuleSet, matches: &Matches, record: &Record<'_>, reference: &str) {
        let hit = || Hits {
            count: 1,
            reference: reference.to_owned(),
            gist: dart_store::gist(record).map(str::to_owned),
        };
        for entry in matches.suppressed.iter().filter_map(|&rule| rules.hidden_by(rule, record)) {
            add(&mut self.hidden, entry, hit());
        }
        for entry in matches.hits.iter().flat_map(|&rule| rules.lowered_by(rule)) {
            add(&mut self.lowered, entry, hit());
        }
    }

    pub(crate) fn note_correlation(&mut self, rules: &RuleSet, rule: usize, refs: &[String]) {
        for entry in rules.lowered_by(rule) {
            let reference = refs.first().cloned().unwrap_or_default();
            add(&mut self.lowered, entry, Hits { count: 1, reference, gist: None });
        }
    }

    pub(crate) fn append(&mut self, later: Self) {
        later.hidden.into_iter().for_each(|(entry, hits)| add(&mut self.hidden, entry, hits));
        later.lowered.into_iter().for_each(|(entry, hits)| add(&mut self.lowered, entry, hits));
    }

    /// The examiner's own entries first, and the gravest of them.
    pub(crate) fn into_tuned(self, rules: &RuleSet) -> Vec<Tuned> {
        let hidden = self.hidden.into_iter().map(|(entry, hits)| (entry, hits, false));
        let lowered = self.lowered.into_iter().map(|(entry, hits)| (entry, hits, true));
        let described = hidden.chain(lowered).map(|(entry, hits, is_lowered)| {
            let entry = &rules.adjustments()[entry];
            let rule = &rules.rules()[entry.rule];
            Tuned {
                rule: rule.id.clone(),
                title: rule.title.clone(),
                level: entry.level,
                lowered_to: entry.lowered_to.filter(|_| is_lowered),
                file: entry.file.clone(),
                builtin: entry.builtin,
                reason: entry.reason.clone(),
                hits,
            }
        });
        let mut tuned: Vec<_> = described.collect();
        tuned.sort_by_key(|tuned| (tuned.builtin, std::cmp::Reverse(tuned.level)));
        tuned
    }
}

impl Tuned {
    /// The examiner's own tuning can change the verdict, so its reader must hear of it on the first page.
    pub(crate) fn blind_spot(&self) -> Option<BlindSpot> {
        let Self { title, level, file, reason, hits, .. } = self;
        let plural = if hits.count == 1 { "" } else { "s" };
        let what = format!("{} {level} hit{plural} of “{title}”", hits.count);
        let done = match self.lowered_to {
            Some(lower) => format!("lowered {what} to {lower}"),
            None => format!("hid {what}"),
        };
        let description = format!("Tuning in {file} {done}. Its reason: {reason}");
        (!self.builtin).then(|| BlindSpot::new("tuning", description))
    }
}
