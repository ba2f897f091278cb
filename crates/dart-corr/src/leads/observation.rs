//! Folds repeated hits, so that volume counts for nothing.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use dart_core::{Level, Time};
use dart_store::{DISTINCT_RECORDS, RECORD_ORDER, Result, Timeline};
use serde::{Deserialize, Serialize};

use super::RuleInfo;
use crate::Processes;

/// The records that one correlation rule matched together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    pub rule: String,
    pub host: Option<String>,
    pub first_seen: Option<Time>,
    pub last_seen: Option<Time>,
    /// In order of time.
    pub refs: Vec<String>,
}

/// Hits that say the same thing. The single values are those of the first.
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Observation {
    pub(super) host: Option<String>,
    rule_ids: Vec<String>,
    /// The event log, or else the artifact.
    pub(super) source: String,
    pub(super) gist: Option<String>,
    pub(super) process: Option<String>,
    pub(super) path: Option<String>,
    pub(super) user: Option<String>,
    pub(super) address: Option<String>,
    pub(super) count: u64,
    pub(super) days: u64,
    pub(super) first_seen: Option<Time>,
    pub(super) last_seen: Option<Time>,
    pub(super) refs: Vec<String>,
    pub(super) process_guid: Option<String>,
    process_id: Option<u64>,
    /// Whether it was logged as it happened.
    pub(super) is_event: bool,
    #[serde(default)]
    pub(super) is_pattern: bool,
    /// Indexes of its rules, strongest first. There is at least one.
    #[serde(skip)]
    pub(super) rules: Vec<usize>,
    #[serde(skip)]
    pub(super) weight: Level,
    /// The process that did it, when its start is logged.
    #[serde(skip)]
    pub(super) actor: Option<usize>,
}

impl Observation {
    /// Whether it is strong enough to start from.
    pub(super) fn is_anchor(&self) -> bool {
        self.weight >= Level::Medium
    }
}

pub(super) fn observations(
    timeline: &Timeline,
    rules: &[RuleInfo],
    patterns: &[Pattern],
    processes: &Processes,
) -> Result<Vec<Observation>> {
    let mut observations = folded_hits(timeline)?;
    let by_id: HashMap<_, _> =
        rules.iter().enumerate().map(|(index, rule)| (rule.id.as_str(), index)).collect();
    let weight_of = |pattern: &Pattern| by_id.get(pattern.rule.as_str()).map(|&rule| rules[rule].weight());
    observations.extend(patterns_seen(timeline, &telling_patterns(patterns, weight_of))?);
    for seen in &mut observations {
        let known = seen.rule_ids.iter().filter_map(|id| by_id.get(id.as_str()).copied());
        seen.rules = known.filter(|&rule| rules[rule].weight() > Level::Informational).collect();
        seen.rules.sort_by_key(|&rule| Reverse(rules[rule].rank()));
        let weight = if seen.is_event { RuleInfo::weight } else { RuleInfo::weight_on_traces };
        seen.weight = seen.rules.iter().map(|&rule| weight(&rules[rule])).max().unwrap_or_default();
        seen.actor = seen.first_seen.and_then(|time| {
            processes.find(
                &seen.host,
                seen.process_guid.as_deref(),
                seen.process_id,
                seen.process.as_deref(),
                time,
            )
        });
    }
    observations.retain(|seen| !seen.rules.is_empty());
    observations.sort_by(|a, b| {
        (a.first_seen.is_none(), a.first_seen, &a.refs).cmp(&(b.first_seen.is_none(), b.first_seen, &b.refs))
    });
    Ok(observations)
}

fn folded_hits(timeline: &Timeline) -> Result<Vec<Observation>> {
    timeline.rows(
        &format!(
            "SELECT * EXCLUDE (earliest), unnest(earliest) FROM (
                 SELECT host, rules AS rule_ids, coalesce(channel, artifact) AS source, gist, process, path,
                        bool_or(channel IS NOT NULL OR artifact = 'auditd') AS is_event,
                        {DISTINCT_RECORDS} AS count, count(DISTINCT time::DATE) AS days,
                        spelled(min(exact(time, time_100ns))) AS first_seen,
                        spelled(max(exact(time, time_100ns))) AS last_seen,
                        arg_min({{refs: [ref], \"user\": \"user\", address: address,
                                  process_guid: lower(process_guid), process_id: process_id}}, {RECORD_ORDER}) AS earliest
                 FROM timeline WHERE rules IS NOT NULL
                 GROUP BY host, rules, coalesce(channel, artifact), gist, process, path)"
        ),
        &[],
    )
}

/// A pattern is shown by its last record, which completes it, then by its first and a middle one.
fn patterns_seen(timeline: &Timeline, patterns: &[&Pattern]) -> Result<Vec<Observation>> {
    let last_refs: Vec<_> = patterns.iter().filter_map(|pattern| pattern.refs.last()).collect();
    if last_refs.is_empty() {
        return Ok(Vec::new());
    }
    let last_records: Vec<Observation> = timeline.rows(
        "SELECT [ref] AS refs, []::VARCHAR[] AS rule_ids, coalesce(channel, artifact) AS source, gist, process,
                \"user\", address, lower(process_guid) AS process_guid, process_id,
                true AS is_event, 0 AS count, 1 AS days
         FROM timeline WHERE ref IN (SELECT unnest(from_json(?, '[\"VARCHAR\"]')))",
        &[serde_json::to_string(&last_refs)?],
    )?;
    let by_ref: HashMap<_, _> = last_records.iter().map(|record| (record.refs.last(), record)).collect();
    let seen = patterns.iter().filter_map(|pattern| {
        let last = *by_ref.get(&pattern.refs.last())?;
        let mut places = vec![pattern.refs.len() - 1, 0, pattern.refs.len() / 2];
        places.truncate(pattern.refs.len());
        Some(Observation {
            host: pattern.host.clone(),
            rule_ids: vec![pattern.rule.clone()],
            count: pattern.refs.len() as u64,
            first_seen: pattern.first_seen,
            last_seen: pattern.last_seen,
            refs: places.into_iter().map(|place| pattern.refs[place].clone()).collect(),
            is_pattern: true,
            ..last.clone()
        })
    });
    Ok(seen.collect())
}

/// Leaves out each pattern whose records a stronger one holds, as a run of guesses is held by "guessed, then logged on".
fn telling_patterns(patterns: &[Pattern], weight_of: impl Fn(&Pattern) -> Option<Level>) -> Vec<&Pattern> {
    let (mut telling, mut told) = (Vec::from_iter(patterns), HashSet::new());
    telling.sort_by_key(|pattern| Reverse((weight_of(pattern), pattern.refs.len())));
    telling.retain(|pattern| pattern.refs.iter().filter(|reference| told.insert(*reference)).count() > 0);
    telling
}
