//! Signs: the reasons to look at a fact. A strong one is a seed for the trace, and none is yet a finding.
//!
//! Each module but `sign` and `told` is one source of them, or a part of `cloud`.

mod anomalies;
mod cloud;
mod cloud_patterns;
mod cloud_scale;
mod domain;
mod entry;
mod guessing;
mod indicators;
mod marks;
mod rules;
mod sign;
mod told;
mod traffic;
mod web;

pub use anomalies::anomalies;
pub(crate) use entry::entry_points;
pub use marks::MarkedEntity;
pub use rules::{CorrelationHit, RuleInfo};
pub(crate) use sign::{Origin, Parties, Sign, SignId, Signs};
pub use web::Focus;
