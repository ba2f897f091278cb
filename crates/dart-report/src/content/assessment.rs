//! The verdict, in words.

use dart_audit::{Severity, Status};
use dart_case::Case;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::activity::logs_end;
use super::weighed::has_known_year;
use super::{Scope, Summary, Weighed, counted, ids, listed};

const HOUR: i64 = 3_600;
const DAY: i64 = 24 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// A confirmed finding shows that an intruder or an insider acted.
    Compromised,
    /// There are findings of `medium` or above, short of that.
    Suspicious,
    /// There is no such finding, in sources that could have shown one.
    NothingFound,
    /// There is no such finding, and what was read could not have shown one.
    NotEnoughEvidence,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Assessment {
    verdict: Verdict,
    severity: Option<Severity>,
    /// From 0 to 1. It ranks findings, and is not a measured probability.
    confidence: Option<f64>,
    /// What was found, and whether it may be going on.
    pub(crate) statement: String,
    /// Findings that an analyst rejected. They count for nothing.
    rejected: Vec<String>,
}

impl Assessment {
    pub(crate) fn of(summary: &Summary, weighed: &Weighed<'_>, scope: &Scope, case: &Case) -> Self {
        let statement = match summary.verdict {
            Verdict::NothingFound => {
                "Nothing that calls for action was found in the evidence that was read. \
                 That does not rule out what the blind spots hide, or what happened before the logs begin."
                    .to_owned()
            }
            Verdict::NotEnoughEvidence if !case.unread_key_logs().is_empty() => {
                "A key log could not be read, and the rest shows nothing. \
                 This is not a finding that the system is clean."
                    .to_owned()
            }
            Verdict::NotEnoughEvidence if case.could_show_activity() => {
                "Part of the investigation failed, and the rest found nothing. \
                 This is not a finding that the system is clean."
                    .to_owned()
            }
            Verdict::NotEnoughEvidence => "No log or artifact that could show an intrusion was read. \
                 This is not a finding that the system is clean."
                .to_owned(),
            _ if weighed.serious.iter().all(|finding| finding.is_proposal()) => {
                "Only a model or a client says that anything calls for action. \
                 Neither code nor an analyst has borne that out."
                    .to_owned()
            }
            verdict => {
                format!("{} {}", what_was_found(verdict, weighed, scope), ongoing(weighed, scope, case))
            }
        };
        Self {
            verdict: summary.verdict,
            severity: summary.severity,
            confidence: summary.confidence,
            statement,
            rejected: ids(weighed.rejected.iter().copied()),
        }
    }
}

fn what_was_found(verdict: Verdict, weighed: &Weighed<'_>, scope: &Scope) -> String {
    let all = weighed.serious.len();
    let confirmed = weighed.serious.iter().filter(|finding| finding.status == Status::Confirmed).count();
    let calls = format!("{} {} for action", counted(all, "finding"), if all == 1 { "calls" } else { "call" });
    if let Some(hosts) = Scope::hosts_acted_on(weighed).filter(|_| verdict == Verdict::Compromised) {
        let place = place(&hosts);
        let open = if confirmed < all { format!(", {confirmed} of them confirmed") } else { String::new() };
        format!("An intruder or an insider acted on {place}: {calls}{open}.")
    } else {
        let hosts: Vec<_> = scope.hosts.iter().map(|host| host.name.as_str()).collect();
        format!("Activity on {} may be hostile, or may have an innocent explanation: {calls}.", place(&hosts))
    }
}

pub(super) fn place(hosts: &[&str]) -> String {
    if hosts.is_empty() { "the examined system".to_owned() } else { listed(hosts) }
}

fn ongoing(weighed: &Weighed<'_>, scope: &Scope, case: &Case) -> String {
    let hosts: Vec<_> = scope.hosts.iter().map(|host| host.name.as_str()).collect();
    let quiet = scope
        .last_seen
        .zip(logs_end(case, &hosts))
        .map(|(last, end)| end.unix_seconds() - last.unix_seconds());
    // A placeholder year can be compared only with itself.
    let Some(quiet) = quiet.filter(|&quiet| quiet < 366 * DAY || weighed.dated().any(has_known_year)) else {
        return "The evidence does not show whether it is still going on.".to_owned();
    };
    let when = match quiet {
        ..120 => "as the logs end".to_owned(),
        120..7_200 => format!("{} minutes before the logs end", quiet / 60),
        7_200..172_800 => format!("{} hours before the logs end", quiet / HOUR),
        _ => format!("{} days before the logs end", quiet / DAY),
    };
    if !weighed.showing(&["persistence"]).is_empty() {
        format!("It may be ongoing: there are signs of persistence, and it was last seen {when}.")
    } else if quiet < DAY {
        format!("It may be ongoing: it was last seen {when}.")
    } else {
        format!("It was last seen {when}, which does not prove that it has stopped.")
    }
}
