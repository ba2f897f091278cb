//! Rule hits as signs, and how far each rule is trusted.

use std::cmp::Reverse;

use dart_core::{Level, Time};
use serde::{Deserialize, Serialize};

use super::{Origin, Sign, Signs};
use crate::graph::{Graph, Map, NodeId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleInfo {
    pub id: String,
    pub title: String,
    pub level: Level,
    pub author: String,
    pub description: String,
    pub tactics: Vec<String>,
    pub techniques: Vec<String>,
    pub false_positives: Vec<String>,
    /// Such as `windows/process_creation`.
    pub log_source: String,
    pub builtin: bool,
    pub hunting: bool,
    /// False for a rule that only feeds a correlation.
    pub reported: bool,
}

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

impl RuleInfo {
    /// The level that one hit earns alone. Sigma's `medium` asks for a review and expects false alarms,
    /// while ours asks for action.
    pub(crate) fn weight(&self) -> Level {
        match self.level {
            _ if !self.reported => Level::Informational,
            level if self.hunting => level.min(Level::Low),
            Level::Medium if !self.builtin => Level::Low,
            level => level,
        }
    }

    /// A rule about live events can also see their traces in a file table, a hive or a typed command. There it
    /// cannot tell which program acted, so it was never tuned for what it sees.
    fn weight_on_traces(&self) -> Level {
        let is_about_events =
            ["/file_", "/registry_", "/process_creation"].iter().any(|kind| self.log_source.contains(kind));
        match self.weight() {
            Level::High if is_about_events && !self.builtin => Level::Low,
            weight => weight,
        }
    }

    /// Whether another author's rule asks for its hits to be reviewed.
    pub(crate) fn asks_for_review(&self) -> bool {
        !self.builtin && !self.hunting && self.level >= Level::Medium
    }

    fn sign(&self, origin: Origin, weight: Level) -> Sign {
        Sign {
            is_own: self.builtin,
            title: Some(self.title.clone()),
            tactics: self.tactics.clone(),
            techniques: self.techniques.clone(),
            ..Sign::new(
                origin,
                weight,
                format!("The rule “{}”, of level {}, matched.", self.title, self.level),
            )
        }
    }
}

impl Signs {
    pub(crate) fn add_hits(
        &mut self,
        graph: &Graph,
        rules: &[RuleInfo],
        patterns: &[Pattern],
        lacks_context: bool,
    ) {
        let is_reported = |&(rule, _): &(&RuleInfo, usize)| rule.weight() > Level::Informational;
        let by_id: Map<_, _> =
            rules.iter().zip(0..).filter(is_reported).map(|(rule, at)| (&*rule.id, at)).collect();
        let mut signs = Map::default();
        for (id, node) in graph.all().filter(|(_, node)| node.rules.is_some()) {
            let matched = self.rule_sets.entry(node.rules).or_insert_with(|| {
                let mut matched: Vec<_> =
                    graph.text(node.rules).lines().filter_map(|it| by_id.get(it).copied()).collect();
                matched.sort_by_key(|&rule| {
                    Reverse((rules[rule].weight(), rules[rule].builtin, rules[rule].level))
                });
                matched
            });
            let log = graph.text(node.log);
            let is_event = log == "auditd"
                || !log.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
                || log == "security";
            for rule in matched.clone() {
                let weight = if is_event { rules[rule].weight() } else { rules[rule].weight_on_traces() };
                let new = || {
                    let sign = rules[rule].sign(Origin::Rule(rule), weight);
                    let is_open = lacks_context && rules[rule].asks_for_review() && !sign.is_strong();
                    self.add(if is_open { sign.left_open() } else { sign }, [])
                };
                let sign = *signs.entry((rule, weight)).or_insert_with(new);
                self.attach(sign, id);
            }
        }
        for pattern in patterns {
            let nodes = members(graph, pattern);
            // Guessing that worked is told once, and from the facts.
            let told = nodes
                .iter()
                .filter_map(|&id| self.id_on(id))
                .find(|&it| self.all[it].origin == Origin::Guessing);
            match (by_id.get(&*pattern.rule), told) {
                (Some(&rule), Some(told)) => self.all[told].patterns.push(rule),
                (Some(&rule), None) => {
                    _ = self.add(rules[rule].sign(Origin::Pattern(rule), rules[rule].weight()), nodes)
                }
                (None, _) => {}
            }
        }
    }
}

/// A rule that groups by address cannot tell apart the logons that have none. The facts can, by their station.
fn members(graph: &Graph, pattern: &Pattern) -> Vec<NodeId> {
    let mut nodes: Vec<_> = pattern.refs.iter().filter_map(|reference| graph.find(reference)).collect();
    if let Some(source) =
        nodes.iter().map(|&id| graph.node(id)).find(|it| it.is_failed_logon()).map(|it| it.peer)
    {
        let had_a_logon = nodes.iter().any(|&id| graph.node(id).is_logon());
        nodes.retain(|&id| !graph.node(id).is_logon() || graph.node(id).peer == source);
        if had_a_logon && !nodes.iter().any(|&id| graph.node(id).is_logon()) {
            nodes.clear();
        }
    }
    nodes
}
