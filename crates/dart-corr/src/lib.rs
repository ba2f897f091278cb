//! The timeline: immutable Parquet parts, and the questions that DuckDB answers over them.

mod analyses;
mod coverage;
mod density;
mod expected;
mod filter;
pub mod fleet;
mod indicators;
mod leads;
mod links;
mod lookup;
mod part;
mod processes;
mod rows;
mod sequence;
mod sql;
mod stack;
mod text_search;
mod timeline;

pub use analyses::{Analysis, Narrowing, Pivot, Reached, Shortlist, Signal, Signals};
pub use coverage::Coverage;
pub use density::Bin;
pub use expected::{Act, Expected};
pub use filter::{Filter, Many, Scalar};
pub use indicators::{Extracted, Indicator, IndicatorKind, Seen, Sighting};
pub use leads::{FollowUp, FollowUpKind, Lead, Leads, Level, Link, Pattern, RuleInfo};
pub use links::gist;
pub use part::{PartWriter, Placement};
pub use processes::{Process, Processes, file_name};
pub use rows::Row;
pub use sequence::Sequence;
pub use sql::Rows;
pub use stack::Stack;
pub use timeline::{Matching, Page, Timeline, TimelineError};
