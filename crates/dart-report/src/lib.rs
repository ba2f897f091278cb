//! The case report, and exports for other tools.
//!
//! A report restates what the validator accepted and adds no claim of its own. It holds no clock time,
//! so the same evidence gives the same report.

mod content;
mod error;
mod export;
mod fleet;
mod markdown;
mod render;
mod report;

pub use content::{Indicator, Step, Story, Verdict, WayIn, is_intruders_account, listed};
pub use error::ReportError;
pub use export::{Origin, TimelineFormat, Written, write_timeline};
pub use fleet::{FleetHost, FleetPath, FleetReport, FleetStep, FleetSummary, OwnFindings, Role};
pub use report::Report;
