//! An analyst's word on a finding.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Finding, Status};
use crate::Run;
use crate::error::Result;

/// What an analyst said of a finding.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    pub finding: String,
    pub decision: Decision,
    pub analyst: String,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Accepted,
    Rejected,
    /// A note that leaves any earlier decision as it is.
    Annotated,
}

/// The latest review that accepted or rejected a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub decision: Decision,
    pub analyst: String,
    pub note: String,
    /// The finding's status when it is accepted, so that a rejection can be undone.
    pub status_if_accepted: Status,
}

impl Review {
    /// The name of the chain entry whose arguments are a review. No tool can have it.
    pub const ENTRY: &str = "finding.review";

    /// Every review in a run, oldest first.
    pub fn all_in(run: &Run) -> Result<Vec<Self>> {
        let mut reviews = Vec::new();
        run.each_entry(|_, entry| {
            if entry.tool_name == Self::ENTRY {
                reviews.push(serde_json::from_value(entry.args)?);
            }
            Ok(())
        })?;
        Ok(reviews)
    }

    /// Either decision settles what a model or a client proposed about the finding.
    pub(super) fn apply(&self, finding: &mut Finding) {
        if self.decision == Decision::Annotated {
            return;
        }
        let status_if_accepted = match &finding.review {
            Some(earlier) if finding.is_rejected() => earlier.status_if_accepted,
            _ => finding.proposed_status.take().unwrap_or(finding.status),
        };
        let withdrawal = finding.proposed_withdrawal.take();
        if self.decision == Decision::Rejected {
            finding.status = Status::FalsePositive;
            finding.cleared_by.extend(withdrawal.into_iter().flat_map(|withdrawal| withdrawal.evidence));
        } else {
            finding.status = status_if_accepted;
        }
        if finding.stands() {
            finding.cleared_by.clear();
        }
        finding.review = Some(Ruling {
            decision: self.decision,
            analyst: self.analyst.clone(),
            note: self.note.clone(),
            status_if_accepted,
        });
    }
}
