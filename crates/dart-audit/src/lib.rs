//! The audit chain, stored results, the findings ledger and its validator.
//!
//! This crate knows no parser and no database, so that a run can be checked with little to trust.

mod answer;
mod bundle;
mod chain;
mod claims;
mod entry;
mod error;
mod files;
mod fleet;
mod keys;
mod lock;
pub mod process;
mod recover;
mod run;
mod scratch;
mod signature;
mod sources;
mod verify;

pub use answer::{Answer, Group, Looked, RuleCredit};
pub use bundle::write_bundle;
pub use chain::Chain;
pub use claims::{
    Caller, Citation, Cited, Claim, Closing, Conclusions, Contradiction, ContradictionNote, Decision,
    Finding, Grounding, Hypothesis, HypothesisNote, Ledger, Retraction, Review, Revision, Ruling, Severity,
    Standing, Status, Tempering, Withdrawal,
};
pub use entry::{Entry, Outcome};
pub use error::AuditError;
pub use fleet::{Enrolled, Roster};
pub use keys::{PublicKey, SigningKey};
pub use run::Run;
pub use scratch::Scratch;
pub use signature::{sign, verify_signature};
pub use sources::{Rehashed, verify_evidence, verify_files};
pub use verify::{Verified, verify};
