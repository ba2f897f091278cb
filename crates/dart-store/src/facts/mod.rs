//! Facts: drawn from records by one table, and stored beside each part of the timeline.

mod read;
mod table;
mod value;
mod write;

use std::path::{Path, PathBuf};

use dart_core::{Fact, Time};
pub use read::FactPart;
pub use write::FactWriter;

/// The part's metadata names the table that made it. A part from another table is drawn again from the timeline.
const TABLE_KEY: &str = "dart.facts";
/// The columns before the slots.
const COLUMNS: [&str; 10] =
    ["ref", "host", "log", "rules", "verb", "effect", "time", "time_100ns", "is_assumed", "record_number"];

/// A fact, with the ref, host and time of its record.
pub struct FactRow<'r> {
    /// The ref of its record.
    pub reference: &'r str,
    /// The host of its record.
    pub host: Option<&'r str>,
    /// The event log, or else the artifact.
    pub log: &'r str,
    /// The ids of the rules that its record matched, each followed by a line feed.
    pub rules: &'r str,
    /// The time of its record.
    pub time: Option<Time>,
    /// Whether the time rests on an assumed zone or year.
    pub is_assumed: bool,
    /// A Windows event's number in its log, or a hash of a cloud event's id. Copies of one event share it.
    pub record_number: Option<u64>,
    /// What the record says happened.
    pub fact: Fact<'r>,
}

/// Where the facts of a part of the timeline lie.
pub fn facts_path(part: &Path) -> PathBuf {
    let segment = part.parent().and_then(Path::parent).unwrap_or(Path::new(""));
    segment.join("facts").join(part.file_name().unwrap_or_default())
}
