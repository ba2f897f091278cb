//! Takes indicators from records.

use dart_core::Time;
use dart_store::{Condition, Filter, Indicator, Result, Timeline};
use serde::Deserialize;

use super::analysed;

/// An indicator, and the records that name it.
#[derive(Debug, Deserialize)]
pub struct Extracted {
    #[serde(flatten)]
    pub indicator: Indicator,
    /// Of a domain, the part that someone registered.
    pub site: Option<String>,
    pub refs: Vec<String>,
    pub count: u64,
    pub first_seen: Option<Time>,
    pub last_seen: Option<Time>,
}

/// Leaves out the system's own programs and accounts, and the domains of software vendors.
pub fn indicators(timeline: &Timeline, filter: &Filter, most_refs: usize) -> Result<Vec<Extracted>> {
    let Condition { sql, values } = filter.condition();
    let query = format!(
        "WITH chosen AS (SELECT *, exact(time, time_100ns) AS tick FROM timeline WHERE {sql})
         SELECT * REPLACE (refs[:{most_refs}] AS refs) FROM ({}) ORDER BY kind, lower(value)",
        include_str!("sql/extract.sql")
    );
    analysed(timeline, &query, &values)
}
