//! The aggregation over all hosts' parts: one SQL text for DuckDB and Spark, and the rows that it gives.

use std::path::{Path, PathBuf};

use dart_store::{Result, Union};
use serde::{Deserialize, Serialize};

/// Spark's names for what DuckDB calls otherwise.
const SPARK_FUNCTIONS: &str = "
    CREATE MACRO get_json_object(json, path) AS json_extract_string(json, path);
    CREATE MACRO regexp_like(text, pattern) AS regexp_matches(text, pattern);
    CREATE MACRO regexp_replace(text, pattern, instead) AS system.main.regexp_replace(text, pattern, instead, 'g');";

const WATCHED: &str = r#"CREATE TABLE watched AS SELECT unnest(from_json(?,
    '[{"run": "VARCHAR", "kind": "VARCHAR", "subject": "VARCHAR", "earliest": "BIGINT", "latest": "BIGINT"}]'), recursive := true)"#;

/// What a host's findings ask the aggregation to look for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Watch {
    pub(super) run: String,
    /// `period`, `session` or a kind of indicator.
    pub(super) kind: String,
    pub(super) subject: String,
    pub(super) earliest: i64,
    pub(super) latest: i64,
}

/// The rows of each of [`Self::QUERIES`], under its name. Times are microseconds since 1970.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tables {
    pub(super) names: Vec<NameRow>,
    pub(super) addresses: Vec<AddressRow>,
    pub(super) routes: Vec<LogonRow>,
    pub(super) arrivals: Vec<LogonRow>,
    pub(super) sightings: Vec<SightingRow>,
    pub(super) rare: Vec<RareRow>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) struct NameRow {
    pub(super) run: String,
    pub(super) label: String,
    pub(super) r#ref: String,
    pub(super) records: u64,
    pub(super) earliest: Option<i64>,
    pub(super) latest: Option<i64>,
    pub(super) logon_records: u64,
    pub(super) forwarded: u64,
}

/// Why an address is thought to be a machine's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Basis {
    /// It is set in the machine's configuration.
    Fixed,
    /// The machine's own records used it.
    Own,
    /// The machine's account logged on from it.
    Account,
    /// A client gave that name.
    Claimed,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) struct AddressRow {
    pub(super) run: String,
    pub(super) r#ref: String,
    pub(super) label: String,
    pub(super) address: String,
    pub(super) holder: String,
    pub(super) basis: Basis,
    pub(super) earliest: i64,
    pub(super) latest: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Network,
    RemoteDesktop,
    Ssh,
    /// The source recorded that it used credentials towards the target, which does not show that they worked.
    Outgoing,
}

/// One logon, or the first of a route's with their counts.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) struct LogonRow {
    pub(super) micros: i64,
    pub(super) run: String,
    pub(super) r#ref: String,
    pub(super) label: String,
    pub(super) way: Way,
    pub(super) account: String,
    pub(super) address: String,
    pub(super) peer: String,
    pub(super) computer: String,
    pub(super) logon_id: String,
    #[serde(default)]
    pub(super) latest: i64,
    #[serde(default)]
    pub(super) logons: u64,
    #[serde(default)]
    pub(super) days: u64,
    #[serde(default)]
    pub(super) assumed: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) struct SightingRow {
    pub(super) kind: String,
    pub(super) subject: String,
    pub(super) run: String,
    pub(super) label: String,
    pub(super) r#ref: String,
    pub(super) earliest: Option<i64>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) struct RareRow {
    pub(super) kind: String,
    pub(super) subject: String,
    pub(super) run: String,
    pub(super) r#ref: String,
    pub(super) hosts: u64,
    pub(super) peers: u64,
    pub(super) earliest: Option<i64>,
    pub(super) near_findings: u8,
}

impl Tables {
    /// The views that the queries use, each by name, in the order to define them.
    pub const VIEWS: [(&str, &str); 3] = [
        ("records", include_str!("sql/records.sql")),
        ("logons", include_str!("sql/logons.sql")),
        ("remote", include_str!("sql/remote.sql")),
    ];
    pub const QUERIES: [(&str, &str); 6] = [
        ("names", include_str!("sql/names.sql")),
        ("addresses", include_str!("sql/addresses.sql")),
        ("routes", include_str!("sql/routes.sql")),
        ("arrivals", include_str!("sql/arrivals.sql")),
        ("sightings", include_str!("sql/sightings.sql")),
        ("rare", include_str!("sql/rare.sql")),
    ];

    /// Runs the queries in DuckDB. Each part lies in a run whose folder's name ends in `-` and the run's key.
    pub fn of(parts: &[PathBuf], watched: &[Watch], scratch: &Path) -> Result<Self> {
        if parts.is_empty() {
            return Ok(Self::default());
        }
        let database = Union::of(parts, scratch)?;
        database.define(SPARK_FUNCTIONS, &[])?;
        database.define(WATCHED, &[serde_json::to_string(watched)?])?;
        for (name, query) in Self::VIEWS {
            database.define(&format!("CREATE VIEW {name} AS {query}"), &[])?;
        }
        let [names, addresses, routes, arrivals, sightings, rare] = Self::QUERIES.map(|(_, query)| query);
        Ok(Self {
            names: database.rows(names)?,
            addresses: database.rows(addresses)?,
            routes: database.rows(routes)?,
            arrivals: database.rows(arrivals)?,
            sightings: database.rows(sightings)?,
            rare: database.rows(rare)?,
        })
    }

    /// An engine gives rows in any order.
    pub(super) fn sort(&mut self) {
        self.names.sort();
        self.addresses.sort();
        self.routes.sort();
        self.arrivals.sort();
        self.sightings.sort();
        self.rare.sort();
    }
}
