//! The intrusion stage by stage and in order of time, and what may hide part of it.

use std::collections::HashSet;

use dart_audit::{Finding, Severity, Status};
use dart_core::{Time, current_technique};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scope::is_assumed;
use super::weighed::{has_known_year, rank};
use super::{Note, Summary, Weighed, ids, telling_value};

const MOST_KEY_EVENTS: usize = 10;
const STAGES: [(&str, &[&str]); 7] = [
    ("Way in", &["initial-access"]),
    ("Privilege gained", &["privilege-escalation"]),
    ("Credentials", &["credential-access"]),
    ("Persistence", &["persistence"]),
    ("Spread", &["lateral-movement"]),
    ("Data taken", &["exfiltration", "collection"]),
    ("Damage", &["impact"]),
];
/// Clearing logs or a shell's history, and turning logging off.
const ERASING: [&str; 7] =
    ["T1070.003", "T1685.001", "T1685.002", "T1685.004", "T1685.005", "T1685.006", "T1690"];

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stage {
    name: String,
    /// The title of the finding that shows it best. Null means unknown, not that it did not happen.
    answer: Option<String>,
    /// Whether that finding is confirmed and is mainly about this stage.
    is_firm: bool,
    /// The best comes first.
    findings: Vec<String>,
}

impl Stage {
    pub(crate) fn all(weighed: &Weighed<'_>) -> Vec<Self> {
        let stage = |(name, tactics): (&str, &[&str])| {
            let mut findings = weighed.showing(tactics);
            findings.sort_by_key(|finding| (rank(finding, tactics), finding.status != Status::Confirmed));
            let best = findings.first();
            Self {
                name: name.to_owned(),
                answer: best.map(|best| best.headline()),
                is_firm: best
                    .is_some_and(|best| best.status == Status::Confirmed && rank(best, tactics) == Some(0)),
                findings: ids(findings),
            }
        };
        STAGES.map(stage).into()
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct KeyEvent {
    /// That of the record. Null when it has none.
    #[schemars(with = "Option<String>")]
    time: Option<Time>,
    /// Whether the time rests on an assumed zone or year.
    is_assumed: bool,
    host: Option<String>,
    title: String,
    /// The most telling value of the record.
    gist: Option<String>,
    severity: Severity,
    finding: String,
    /// The finding's most telling record.
    #[serde(rename = "ref")]
    reference: Option<String>,
}

impl KeyEvent {
    /// The gravest findings, and always the one that began first.
    pub(crate) fn story(weighed: &Weighed<'_>) -> Vec<Self> {
        let dated = weighed.dated().filter(|finding| finding.first_seen.is_some());
        let earliest = dated.min_by_key(|finding| finding.first_seen);
        let others = weighed
            .serious
            .iter()
            .copied()
            .filter(|finding| earliest.is_none_or(|first| first.id != finding.id));
        // The same deed on many hosts must not crowd out the other deeds.
        let mut titles = HashSet::new();
        let (distinct, repeats): (Vec<_>, Vec<_>) =
            earliest.into_iter().chain(others).partition(|&finding| titles.insert(&finding.title));
        let chosen = distinct.into_iter().chain(repeats).take(MOST_KEY_EVENTS);
        let mut story: Vec<_> = chosen.map(|finding| (has_known_year(finding), Self::of(finding))).collect();
        story.sort_by_key(|(has_known_year, event)| (event.time.is_none(), !has_known_year, event.time));
        story.into_iter().map(|(_, event)| event).collect()
    }

    fn of(finding: &Finding) -> Self {
        let record = finding.evidence.first().map(|cited| &cited.record);
        let time = record.and_then(|record| record.time).or(finding.first_seen);
        Self {
            time,
            is_assumed: is_assumed(finding, time),
            host: finding.host.clone(),
            title: finding.headline(),
            gist: record.and_then(|record| telling_value(&record.fields)),
            severity: finding.severity,
            finding: finding.id.clone(),
            reference: record.map(|record| record.reference.clone()),
        }
    }
}

pub(crate) fn blind_spots(summary: &Summary, weighed: &Weighed<'_>) -> Vec<Note> {
    let erases =
        |finding: &&Finding| finding.techniques.iter().any(|own| ERASING.contains(&current_technique(own)));
    let erased = ids(weighed.standing.iter().copied().filter(erases));
    let erased = (!erased.is_empty()).then(|| Note {
        text: "There are signs that logs were cleared or logging was turned off, so records may be missing."
            .into(),
        findings: erased,
    });
    erased.into_iter().chain(summary.blind_spots.iter().map(|spot| Note::plain(&spot.description))).collect()
}
