//! What the investigation knows of a rule, and how far it trusts one.

use dart_core::Level;
use serde::{Deserialize, Serialize};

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

impl RuleInfo {
    /// The level that one hit earns alone. Sigma's `medium` asks for a review and expects false alarms,
    /// while ours asks for action.
    pub(super) fn weight(&self) -> Level {
        match self.level {
            _ if !self.reported => Level::Informational,
            level if self.hunting => level.min(Level::Low),
            Level::Medium if !self.builtin => Level::Low,
            level => level,
        }
    }

    /// A rule about live events can also see their traces in a file table, a hive or a typed command. There it
    /// cannot tell which program acted, so it was never tuned for what it sees.
    pub(super) fn weight_on_traces(&self) -> Level {
        let is_about_events =
            ["/file_", "/registry_", "/process_creation"].iter().any(|kind| self.log_source.contains(kind));
        match self.weight() {
            Level::High if is_about_events && !self.builtin => Level::Low,
            weight => weight,
        }
    }

    /// Orders the rules that match one record. Ours name a finding best, so they lead unless clearly weaker.
    pub(super) fn rank(&self) -> impl Ord + use<'_> {
        let is_strong = self.weight() >= Level::Medium;
        (
            is_strong,
            self.builtin && self.weight() > Level::Informational,
            self.weight(),
            self.level,
            !self.techniques.is_empty(),
            &self.id,
        )
    }

    /// Whether a hit is worth telling of when it is tied to the incident.
    pub(super) fn is_notable(&self) -> bool {
        self.builtin || self.level >= Level::Medium && !self.hunting
    }
}
