//! The timeline: immutable Parquet parts, and the questions that DuckDB answers over them.

mod coverage;
mod density;
mod expected;
mod facts;
mod filter;
mod indicators;
mod links;
mod lookup;
mod part;
mod rows;
mod sequence;
mod sql;
mod stack;
mod text_search;
mod timeline;

pub use coverage::Coverage;
pub use density::Bin;
pub use expected::{Act, Expected};
pub use facts::{FactRow, FactWriter, facts_part};
pub use filter::{Condition, Filter, Many, Scalar};
pub use indicators::{Indicator, IndicatorKind, Seen, Sighting};
pub use links::gist;
pub use part::{PartWriter, Placement};
pub use rows::Row;
pub use sequence::Sequence;
pub use sql::Rows;
pub use stack::{DISTINCT_RECORDS, RECORD_ORDER, Stack};
pub use timeline::{Matching, Page, Result, Timeline, TimelineError};
