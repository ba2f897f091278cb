//! Makes a lead of each cluster, and scores it by strength and breadth, never by volume.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::cluster::{Member, clusters};
use super::incident::Incident;
use super::observation::Observation;
use super::telling::{MOST_SHOWN, most_telling};
use super::{Lead, Link, RuleInfo};
use crate::Processes;
use dart_core::Level;

const NEARBY_SECONDS: i64 = 24 * 60 * 60;

pub(super) fn leads<'o>(
    observations: impl Iterator<Item = &'o Observation>,
    rules: &[RuleInfo],
    incident: &Incident<'_>,
    processes: &Processes,
) -> Vec<Lead> {
    let mut leads: Vec<_> = clusters(observations, rules, incident)
        .into_iter()
        .map(|members| lead_of(members, rules, incident, processes))
        .collect();
    leads.sort_by_cached_key(|lead| {
        (Reverse(lead.severity), Reverse(lead.score), lead.first_seen, lead.refs.clone())
    });
    leads
}

fn lead_of(
    mut members: Vec<Member<'_>>,
    rules: &[RuleInfo],
    incident: &Incident<'_>,
    processes: &Processes,
) -> Lead {
    // The first is of the rule that names the lead. An event says more than a trace of it does.
    let title_rule = members[0].seen.rules[0];
    members.sort_by_key(|member| (member.seen.rules[0] != title_rule, !member.seen.is_event));
    let all = || members.iter().map(|member| member.seen);
    let best = members[0].seen;
    let mut matched = distinct(all().flat_map(|seen| seen.rules.iter().copied()));
    matched[1..].sort_by_key(|&rule| Reverse(rules[rule].rank()));

    // Weak rules beside a strong one often describe the tool, not what was done with it.
    let lead_rule = &rules[matched[0]];
    let speaks = |rule: &&RuleInfo| {
        rule.id == lead_rule.id || rule.weight() >= Level::Medium && (rule.builtin || !lead_rule.builtin)
    };
    let speaking = || matched.iter().map(|&rule| &rules[rule]).filter(speaks);
    let tactics = distinct(speaking().flat_map(|rule| rule.tactics.iter().cloned()));
    let others = incident.anchors_within(&best.host, best.first_seen, NEARBY_SECONDS);
    let others = others.filter(|anchor| !matched.contains(&anchor.rules[0]));
    let tactics_nearby: BTreeSet<_> = others.flat_map(|anchor| &rules[anchor.rules[0]].tactics).collect();

    let mut lead = Lead {
        host: best.host.clone(),
        severity: all().map(|seen| seen.weight).max().unwrap_or_default(),
        techniques: distinct(speaking().flat_map(|rule| rule.techniques.iter().cloned())),
        refs: telling_refs(&members, processes),
        count: all().map(|seen| seen.count).sum(),
        first_seen: all().filter_map(|seen| seen.first_seen).min(),
        last_seen: all().filter_map(|seen| seen.last_seen).max(),
        gist: best.gist.clone(),
        process: best.process.clone(),
        user: best.user.clone(),
        sources: distinct(all().map(|seen| seen.source.clone())),
        days: all().map(|seen| seen.days).min().unwrap_or_default(),
        link: members.iter().filter_map(|member| member.link).min(),
        tactics_nearby: tactics_nearby
            .into_iter()
            .filter(|tactic| !tactics.contains(tactic))
            .cloned()
            .collect(),
        is_pattern: all().any(|seen| seen.is_pattern),
        score: 0,
        tactics,
        rules: matched,
    };
    lead.score = score(&lead);
    lead
}

fn telling_refs(members: &[Member<'_>], processes: &Processes) -> Vec<String> {
    let picked = most_telling(members.iter().map(|Member { seen, .. }| {
        let labels = [format!("#{}", seen.rules[0]), format!("@{}", seen.source)];
        let address = seen.address.iter().filter(|_| seen.is_pattern).map(|address| format!("={address}"));
        let text: Vec<_> = seen.gist.iter().chain(&seen.path).map(String::as_str).collect();
        (labels.into_iter().chain(address).collect(), text.join(" "))
    }));
    let picked = || picked.iter().map(|&index| members[index].seen);
    let firsts = picked().map(|seen| &seen.refs[0]);
    let rest = picked().flat_map(|seen| &seen.refs[1..]);
    // The start of the process that did it says who, and with what command.
    let actors = picked().filter_map(|seen| Some(&processes.all[seen.actor?].reference)).take(1);
    distinct(firsts.chain(rest).chain(actors).cloned()).into_iter().take(MOST_SHOWN).collect()
}

fn score(lead: &Lead) -> u64 {
    let capped = |count: usize, most: usize| count.min(most) as u64;
    let tied = match lead.link {
        Some(Link::Lineage) => 8,
        Some(Link::Program) => 6,
        Some(Link::Time) => 3,
        None => 0,
    };
    20 * lead.severity as u64
        + 4 * capped(lead.sources.len() - 1, 3)
        + 2 * capped(lead.rules.len() - 1, 3)
        + capped(lead.tactics_nearby.len(), 4)
        + if lead.days <= 1 { 2 } else { 0 }
        + tied
}

/// The items in their order, without repeats.
fn distinct<T: Ord + Clone>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut known = BTreeSet::new();
    items.filter(|item| known.insert(item.clone())).collect()
}
