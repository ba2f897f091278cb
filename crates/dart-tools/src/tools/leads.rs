//! Rule hits, the leads made of them, and where those lead.

use std::cmp::Reverse;

use dart_audit::{Answer, AnswerStatus, Group};
use dart_case::Case;
use dart_core::{Level, Time, Verb};
use dart_corr::{Investigation, Method, Step};
use dart_external::arguments::NoArguments;
use dart_store::{OneOrMany, Page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::json::into_map;
use super::steps::{credit, groups_of};
use crate::error::Result;
use crate::tool::{Found, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_rule_hits",
            "Lists the rules that matched, strongest first, with how many hits each had and how many an exception hid. \
             search_records with `rule` gives a rule's records.",
            rule_hits,
        ),
        Tool::new(
            "get_leads",
            "Lists what the detection rules matched, strongest first. Each group is a lead: one thing that may have been \
             done, with its most telling records, its tie to other leads, and on how many days it recurs. A lead may be innocent.",
            |case, wanted: LeadFilter, page| leads(case, &wanted, &[], page),
        ),
        Tool::new(
            "follow_leads",
            "Follows the processes behind the strong leads into records that no rule matched: the other programs that \
             their shells ran, and the addresses that they connected to.",
            follow,
        ),
    ]
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct LeadFilter {
    pub(super) host: Option<String>,
    /// Only what was first seen at or after this time.
    #[schemars(with = "Option<String>")]
    from: Option<Time>,
    /// Only what was first seen at or before this time.
    #[schemars(with = "Option<String>")]
    to: Option<Time>,
    /// Only leads of these severities.
    severity: OneOrMany<Level>,
    /// Only leads with one of these ATT&CK tactics.
    tactic: OneOrMany<String>,
    /// Only leads with one of these ATT&CK techniques, or a sub-technique of one.
    technique: OneOrMany<String>,
}

impl LeadFilter {
    pub(super) fn leads<'i>(&self, investigation: &'i Investigation) -> Vec<&'i Step> {
        investigation.steps.iter().filter(|step| !step.rules.is_empty() && self.matches(step)).collect()
    }

    fn matches(&self, lead: &Step) -> bool {
        self.host
            .as_ref()
            .is_none_or(|host| lead.host.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(host)))
            && self.from.is_none_or(|from| lead.first_seen.is_some_and(|time| from <= time))
            && self.to.is_none_or(|to| lead.first_seen.is_some_and(|time| time <= to))
            && (self.severity.is_empty() || self.severity.contains(&lead.severity))
            && (self.tactic.is_empty() || has_attack_tag(lead, &self.tactic))
            && (self.technique.is_empty() || has_attack_tag(lead, &self.technique))
    }
}

/// Whether the lead has one of these tactics or techniques.
fn has_attack_tag(lead: &Step, wanted: &[impl AsRef<str>]) -> bool {
    lead.tactics
        .iter()
        .chain(&lead.techniques)
        .any(|own| wanted.iter().any(|name| own.starts_with(name.as_ref())))
}

/// Rules can only have found nothing where there were records to match.
pub(super) fn rule_based_answer(case: &Case, total: usize, groups: Vec<Group>) -> Found {
    let could_look = case.could_show_activity() && case.unread_key_logs().is_empty();
    let answer = if could_look { AnswerStatus::NothingFound } else { AnswerStatus::CouldNotLook };
    let notes = case
        .blind_spots()
        .into_iter()
        .filter(|spot| spot.kind != "time")
        .map(|spot| spot.description)
        .collect();
    Answer { answer, total: total as u64, notes, groups, ..Answer::default() }.into()
}

/// `covers` narrows the leads to some tactics and techniques, unless it is empty.
pub(super) fn leads(case: &Case, wanted: &LeadFilter, covers: &[&str], page: Page) -> Result<Found> {
    let investigation = case.investigation(&Method::default())?;
    let mut leads = wanted.leads(&investigation);
    leads.retain(|lead| covers.is_empty() || has_attack_tag(lead, covers));
    let mut groups = groups_of(case, &investigation, page.select(leads.iter().copied()));
    // A lead goes by the name of its strongest rule, which a playbook can credit with `cited_rule`.
    for group in &mut groups {
        group.about["title"] = group.rules.first().map(|rule| &*rule.title).into();
    }
    Ok(rule_based_answer(case, leads.len(), groups))
}

fn rule_hits(case: &Case, _: NoArguments, page: Page) -> Result<Found> {
    let counts = case.timeline().hit_counts()?;
    let used = case.rules();
    let mut rules: Vec<_> = used.matched.iter().filter(|rule| rule.reported).collect();
    rules.sort_by_key(|rule| (Reverse(rule.level), &rule.title));
    let rows = page.select(&rules).map(|rule| {
        let counted = counts.iter().find(|(id, ..)| *id == rule.id);
        let (hits, hidden) = counted.map_or((0, 0), |&(_, hits, hidden)| (hits, hidden));
        let patterns = used.patterns.iter().filter(|pattern| pattern.rule == rule.id).count() as u64;
        json!({ "rule": credit(rule), "hits": hits + patterns, "hidden": hidden })
    });
    let mut found = rule_based_answer(case, rules.len(), Vec::new());
    found.answer.derived = into_map(json!({ "rules": rows.collect::<Vec<_>>(), "loaded": used.loaded }));
    Ok(found)
}

fn follow(case: &Case, _: NoArguments, page: Page) -> Result<Found> {
    let investigation = case.investigation(&Method::default())?;
    let is_followed = |step: &&Step| {
        step.traced.incident.is_some()
            && step.link.is_some()
            && matches!(step.verb, Verb::Ran | Verb::Connected)
    };
    let followed: Vec<_> =
        investigation.steps.iter().filter(is_followed).filter(|step| !step.is_named_by_a_rule).collect();
    let mut found = rule_based_answer(
        case,
        followed.len(),
        groups_of(case, &investigation, page.select(followed.iter().copied())),
    );
    if case.processes()?.all.is_empty() {
        found.answer.answer = AnswerStatus::CouldNotLook;
        found.answer.notes.push(super::processes::NOT_LOGGED.to_owned());
    }
    Ok(found)
}
