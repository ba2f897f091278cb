//! A claim as it is proposed, and the finding that it becomes.

use dart_core::{StoredRecord, Time, Traced};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Caller, Decision, Ruling};
use crate::RuleCredit;

/// `medium` and above means that someone should act.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Confirmed,
    /// It happened, and an innocent explanation has not been ruled out.
    #[default]
    Unresolved,
    /// Withdrawn. Only a retraction or an analyst's rejection gives this status.
    FalsePositive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grounding {
    /// Every value is in the cited records, or computed from them.
    Grounded,
    /// A stated deduction from grounded findings, or a step whose tie to its incident is one.
    Inferred,
}

/// Points at one record in the result of one call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    pub audit_id: String,
    #[serde(rename = "ref")]
    pub reference: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// One thing that was done, in a responder's words.
    pub title: String,
    /// Paths, hashes, addresses, times, numbers and quoted text in it must be in the cited records.
    pub description: String,
    pub severity: Severity,
    #[serde(default)]
    pub status: Status,
    /// From 0 to 1. The validator may lower it.
    pub confidence: f64,
    /// The playbook phase that found it, such as P5.
    #[serde(default)]
    pub phase: Option<String>,
    /// Why this rank and confidence.
    #[serde(default)]
    pub reasons: Vec<String>,
    /// ATT&CK tactics, such as credential-access.
    #[serde(default)]
    pub tactics: Vec<String>,
    /// ATT&CK techniques, such as T1003.001.
    #[serde(default)]
    pub techniques: Vec<String>,
    /// The records that show it, most telling first.
    #[serde(default)]
    pub evidence: Vec<Citation>,
    /// The literal values that it rests on, such as account names. Each must be in the cited records.
    #[serde(default)]
    pub values: Vec<String>,
    /// The ids of the grounded findings that it is deduced from. This makes it `inferred`.
    #[serde(default)]
    pub deduced_from: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retraction {
    /// The id of the finding to withdraw.
    pub finding: String,
    pub reason: String,
    /// The records that clear it.
    pub evidence: Vec<Citation>,
}

/// A cited record, copied from the stored result by the validator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cited {
    pub audit_id: String,
    /// The SHA-256 of the record's source file.
    pub sha256: String,
    pub record: StoredRecord,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    pub id: String,
    pub title: String,
    pub description: String,
    pub phase: Option<String>,
    pub host: Option<String>,
    pub severity: Severity,
    pub status: Status,
    pub confidence: f64,
    pub grounding: Grounding,
    /// Absent in runs that did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_by: Option<Caller>,
    /// The status that a model or a client asked for, while neither code nor an analyst has borne it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposed_status: Option<Status>,
    /// It changes nothing until an analyst rejects the finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposed_withdrawal: Option<Withdrawal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<Ruling>,
    pub reasons: Vec<String>,
    pub tactics: Vec<String>,
    pub techniques: Vec<String>,
    pub first_seen: Option<Time>,
    pub last_seen: Option<Time>,
    pub record_count: u64,
    /// The rules that its records matched, with their authors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleCredit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deduced_from: Vec<String>,
    /// Its place in an incident, when it cites a whole step of one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traced: Option<Traced>,
    pub evidence: Vec<Cited>,
    /// The records that cleared a withdrawn finding.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cleared_by: Vec<Cited>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Withdrawal {
    pub by: Caller,
    pub reason: String,
    pub evidence: Vec<Cited>,
}

impl Finding {
    pub fn stands(&self) -> bool {
        self.status != Status::FalsePositive
    }

    /// Whether it stands, and someone should act on it.
    pub fn is_serious(&self) -> bool {
        self.stands() && self.severity >= Severity::Medium
    }

    /// Whether it rests on a model's or a client's word alone.
    pub fn is_proposal(&self) -> bool {
        self.proposed_status.is_some()
    }

    pub fn is_rejected(&self) -> bool {
        self.review.as_ref().is_some_and(|review| review.decision == Decision::Rejected)
    }

    /// The title, for places that show no more of a finding. It does not pass a proposal off as a result.
    pub fn headline(&self) -> String {
        match self.made_by.as_ref().filter(|_| self.is_proposal()) {
            Some(maker) => format!("{} (only proposed, by {maker})", self.title),
            None => self.title.clone(),
        }
    }

    /// Who made it, and who has disputed or decided it, in sentences.
    pub fn provenance(&self) -> String {
        let made = match &self.made_by {
            Some(maker) if self.is_proposal() => {
                format!("Proposed by {maker}; neither code nor an analyst has borne it out.")
            }
            Some(maker) => format!("Made by {maker}."),
            None => "The run does not record who made it.".to_owned(),
        };
        let decided = self.review.as_ref().map(|review| {
            format!("{} by {}.", if self.is_rejected() { "Rejected" } else { "Accepted" }, review.analyst)
        });
        let disputed = self.proposed_withdrawal.as_ref().map(|Withdrawal { by, reason, .. }| {
            format!("It stands until an analyst rejects it, though {by} proposes to withdraw it: {reason}")
        });
        std::iter::once(made).chain(decided).chain(disputed).collect::<Vec<_>>().join(" ")
    }
}
