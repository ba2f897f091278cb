//! Whoever investigates only proposes. This module decides what is reported.

mod caller;
mod closing;
mod finding;
mod grounds;
mod ledger;
mod prose;
mod reasoning;
mod reopened;
mod review;
mod tempering;
mod validator;

pub use caller::Caller;
pub use closing::Closing;
pub use finding::{Citation, Cited, Claim, Finding, Grounding, Retraction, Severity, Status, Withdrawal};
pub use ledger::{Conclusions, Ledger};
pub use reasoning::{Contradiction, ContradictionNote, Hypothesis, HypothesisNote, Revision, Standing};
pub use review::{Decision, Review, Ruling};
pub use tempering::Tempering;

fn refuse<T>(reason: impl Into<String>) -> crate::error::Result<T> {
    Err(crate::AuditError::Refused(reason.into()))
}
