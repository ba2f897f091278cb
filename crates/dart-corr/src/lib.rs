//! What the records show together: anomalies, leads and the spread across hosts.

mod analyses;
pub mod fleet;
mod leads;
mod processes;

pub use analyses::{
    Analysis, Extracted, Narrowing, Pivot, Reached, Shortlist, Signal, Signals, indicators, pivot, shortlist,
    signals_of_each,
};
pub use leads::{FollowUp, FollowUpKind, Lead, Leads, Link, Pattern, RuleInfo, leads};
pub use processes::{Process, Processes, processes};
