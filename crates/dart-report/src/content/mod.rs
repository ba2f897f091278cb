//! Works out each part of the report.

mod actions;
mod activity;
mod answers;
mod assessment;
mod attack;
mod blind_spots;
mod custody;
mod diagram;
mod findings;
mod hosts;
mod indicators;
mod key_events;
mod processes;
mod scope;
mod set_aside;
mod stages;
mod story;
mod tables;
mod way_in;

use std::collections::BTreeMap;

use dart_audit::{Finding, Severity};
use dart_case::BlindSpot;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use actions::Action;
pub(crate) use activity::Activity;
pub(crate) use answers::Answers;
pub(crate) use assessment::Assessment;
pub use assessment::Verdict;
pub(crate) use attack::{Tactic, Technique};
pub(crate) use blind_spots::blind_spots;
pub(crate) use custody::Custody;
pub(crate) use diagram::Diagram;
pub(crate) use findings::{Reported, keep_addresses_only, telling_value};
pub(crate) use hosts::Hosts;
pub use indicators::{Indicator, is_intruders_account};
pub(crate) use key_events::KeyEvent;
pub(crate) use processes::ProcessNode;
pub(crate) use scope::Scope;
pub(crate) use set_aside::SetAside;
pub(crate) use stages::Stage;
pub use story::{Step, Story};
pub(crate) use tables::StandingTable;
pub use way_in::WayIn;

const MAX_NAMED: usize = 8;

/// What the report takes from `summary.json`.
#[derive(Deserialize)]
pub(crate) struct Summary {
    verdict: Verdict,
    severity: Option<Severity>,
    confidence: Option<f64>,
    case_id: String,
    examiner: Option<String>,
    version: String,
    playbook: Option<String>,
    playbook_sha256: Option<String>,
    counts: BTreeMap<String, u64>,
    blind_spots: Vec<BlindSpot>,
}

/// A sentence, and the findings that it follows from.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Note {
    text: String,
    findings: Vec<String>,
}

impl Note {
    fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), findings: Vec::new() }
    }
}

fn ids<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Vec<String> {
    findings.into_iter().map(|finding| finding.id.clone()).collect()
}

/// Such as "a, b and c", or "a, b and 9 more".
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
    match names.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        _ if names.len() > MAX_NAMED => {
            format!("{} and {} more", names[..MAX_NAMED].join(", "), names.len() - MAX_NAMED)
        }
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Cuts a text to about `most` bytes, and says so.
fn clip(text: &mut String, most: usize) {
    if text.len() > most {
        let kept = text.floor_char_boundary(most);
        text.replace_range(kept.., &format!(" … [{} more bytes]", text.len() - kept));
    }
}

fn clipped(text: impl Into<String>, most: usize) -> String {
    let mut text = text.into();
    clip(&mut text, most);
    text
}
