//! Hits are not findings. This folds repeats, ties hits to one another, and ranks what is left.

mod cluster;
mod follow;
mod incident;
mod observation;
mod rule;
mod score;
mod telling;

use dart_core::{Level, Time};

pub use follow::{FollowUp, FollowUpKind};
pub use incident::Link;
pub use observation::Pattern;
pub use rule::RuleInfo;

use crate::Processes;
use dart_store::{Result, Timeline};

/// One thing that may have been done: the hits that show it, and what speaks for and against it.
#[derive(Clone, Debug)]
pub struct Lead {
    pub host: Option<String>,
    /// Indexes into the rules given, strongest first.
    pub rules: Vec<usize>,
    pub severity: Level,
    pub tactics: Vec<String>,
    pub techniques: Vec<String>,
    /// The most telling records, best first.
    pub refs: Vec<String>,
    pub count: u64,
    pub first_seen: Option<Time>,
    pub last_seen: Option<Time>,
    /// The most telling value, the program and the account of the first record.
    pub gist: Option<String>,
    pub process: Option<String>,
    pub user: Option<String>,
    /// The kinds of source that show it. Copies of one log are one kind.
    pub sources: Vec<String>,
    /// On how many different days it was seen.
    pub days: u64,
    /// How it is tied to a strong hit elsewhere on the host, if it is.
    pub link: Option<Link>,
    /// The other tactics that strong hits show on this host within a day.
    pub tactics_nearby: Vec<String>,
    /// Whether a correlation rule saw it, in several records together.
    pub is_pattern: bool,
    pub score: u64,
}

pub struct Leads {
    /// Strongest first.
    pub leads: Vec<Lead>,
    /// What the processes behind the strong hits did that no rule matched.
    pub follow_ups: Vec<FollowUp>,
    observations: Vec<observation::Observation>,
}

impl Leads {
    /// The leads made only of what was first seen at a time that `admits` takes.
    pub fn new_within(
        &self,
        admits: impl Fn(Time) -> bool,
        rules: &[RuleInfo],
        processes: &Processes,
    ) -> Vec<Lead> {
        let incident = incident::Incident::around(&self.observations, processes);
        let new = self.observations.iter().filter(|seen| seen.first_seen.is_some_and(&admits));
        score::leads(new, rules, &incident, processes)
    }
}

pub fn leads(
    timeline: &Timeline,
    rules: &[RuleInfo],
    patterns: &[Pattern],
    processes: &Processes,
) -> Result<Leads> {
    let observations = observation::observations(timeline, rules, patterns, processes)?;
    let incident = incident::Incident::around(&observations, processes);
    let leads = score::leads(observations.iter(), rules, &incident, processes);
    let follow_ups = follow::follow_ups(timeline, &observations, rules, &incident, processes)?;
    Ok(Leads { leads, follow_ups, observations })
}
