//! The timeline: immutable Parquet files, called parts, and the queries that DuckDB answers over them.
//!
//! A [`PartWriter`] writes the records of one part, and a [`FactWriter`] the facts drawn from them. A [`Timeline`]
//! opens any number of parts as one table, and a [`Filter`] says which records a query is about. This is the only
//! crate that names DuckDB.
//!
//! ```
//! use dart_core::{Locator, Record};
//! use dart_store::{Filter, Page, PartWriter, RecordContext, Timeline};
//!
//! let folder = tempfile::tempdir()?;
//! let part = folder.path().join("part-00000.parquet");
//! let mut writer = PartWriter::create(&part)?;
//! let record = Record::new("bash_history", Locator::line(1)).with("command_line", "curl a.example | sh");
//! let context = RecordContext { reference: "r1", source: ".bash_history", host: None, rules: &[], suppressed: &[] };
//! writer.push(&record, &context)?;
//! writer.finish()?;
//!
//! let timeline = Timeline::open(&[part], folder.path())?;
//! let filter = Filter { text: Some("CURL".into()), ..Filter::default() };
//! assert_eq!(timeline.matching(&filter, Page::ALL)?.refs, ["r1"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod browse;
mod column;
mod condition;
mod coverage;
mod density;
mod error;
mod expected;
mod facts;
mod field_names;
mod filter;
mod indicators;
mod links;
mod lookup;
mod parquet_writer;
mod part;
mod row_group;
mod rows;
mod scratch_table;
mod sequence;
mod sql;
mod stack;
mod tally;
mod text_search;
mod timeline;

pub use browse::{Assumption, FieldTest, Histogram, Matches, Selection, ValueCount, ValueCounts};
pub use condition::Condition;
pub use coverage::Coverage;
pub use density::Bin;
pub use error::{Result, TimelineError};
pub use expected::{Expected, RecordAction};
pub use facts::{FactPart, FactRow, FactWriter, facts_path};
pub use filter::{Filter, OneOrMany, Scalar};
pub use indicators::{Indicator, IndicatorKind, Occurrence, Sighting};
pub use links::record_summary;
pub use part::{PartWriter, RecordContext};
pub use rows::Row;
pub use sequence::Sequence;
pub use sql::Rows;
pub use stack::{DISTINCT_RECORDS, RECORD_ORDER, Stack};
pub use tally::Tally;
pub use timeline::{MatchingRefs, Page, Timeline};
