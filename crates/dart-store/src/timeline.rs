//! Opens the parts in DuckDB, and finds and fetches records.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use duckdb::{Config, Connection, params_from_iter};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::Filter;
use crate::condition::Condition;
use crate::error::Result;
use crate::row_group::RowGroup;
use crate::scratch_table::ScratchTable;

/// Sorts and joins past this size go to the scratch folder.
const MEMORY_LIMIT: &str = "512MB";

/// A stretch of an ordered result.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// How many items come before it.
    pub offset: usize,
    /// How many items it has at most.
    pub limit: usize,
}

impl Page {
    /// The whole result.
    pub const ALL: Self = Self { offset: 0, limit: usize::MAX };

    /// The items that are on this page.
    pub fn select<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().skip(self.offset).take(self.limit)
    }
}

/// One page of the records that a filter matches, in order of time and ref.
pub struct MatchingRefs {
    /// The refs on the page.
    pub refs: Vec<String>,
    /// How many records match, on all pages.
    pub total: u64,
    /// The SHA-256 of all matching refs, each followed by a line feed.
    pub digest: String,
}

/// The records of a case, as the SQL view `timeline`.
pub struct Timeline {
    database: Mutex<Connection>,
    pub(crate) parts: Vec<PathBuf>,
    pub(crate) row_groups: OnceLock<Vec<RowGroup>>,
    has_definitions: Mutex<bool>,
    /// The queries of the latest selections with their results, the newest first.
    pub(crate) selections: Mutex<Vec<(Condition, Arc<ScratchTable>)>>,
    pub(crate) tables_made: AtomicU64,
}

impl Timeline {
    /// Opens the parts as one table. Large sorts and joins spill into `scratch`.
    ///
    /// It defines three SQL macros for exact times. `exact(time, time_100ns)` gives a number of 100 ns ticks,
    /// `spelled(ticks)` gives those as RFC 3339 text, and `moment(time, time_100ns)` goes straight to that text.
    pub fn open(parts: &[PathBuf], scratch: &Path) -> Result<Self> {
        parts.iter().try_for_each(|part| crate::part::check_format(part))?;
        let config = Config::default()
            .enable_autoload_extension(false)?
            .max_memory(MEMORY_LIMIT)?
            .threads(rayon::current_num_threads() as i64)?
            .with("temp_directory", scratch.join("duckdb").to_string_lossy())?;
        let database = Connection::open_in_memory_with_flags(config)?;
        let view = view_of(parts);
        database.execute_batch(&format!(
            "SET parquet_metadata_cache = true;
             {view};
             CREATE MACRO moment(micros, tenths) AS strftime(micros, '%Y-%m-%dT%H:%M:%S.%f') || tenths || 'Z';
             CREATE MACRO exact(micros, tenths) AS epoch_us(micros) * 10 + tenths;
             CREATE MACRO spelled(ticks) AS
                 moment(make_timestamp((ticks - (ticks % 10 + 10) % 10) // 10), (ticks % 10 + 10) % 10);"
        ))?;
        Ok(Self {
            database: Mutex::new(database),
            parts: parts.to_vec(),
            row_groups: OnceLock::new(),
            has_definitions: Mutex::new(false),
            selections: Mutex::default(),
            tables_made: AtomicU64::default(),
        })
    }

    /// Finds the records that a filter matches.
    pub fn matching(&self, filter: &Filter, page: Page) -> Result<MatchingRefs> {
        let mut refs = Vec::new();
        let mut total = 0;
        let mut digest = Sha256::new();
        let mut add = |text: &str| {
            if total >= page.offset && refs.len() < page.limit {
                refs.push(text.to_owned());
            }
            total += 1;
            digest.update(text);
            digest.update("\n");
            Ok(())
        };
        // DuckDB would read the refs of every part.
        if filter.refs.len() == 1 && *filter == (Filter { refs: filter.refs.clone(), ..Filter::default() }) {
            self.records(&filter.refs)?.iter().try_for_each(|record| add(&record.reference))?;
        } else {
            let Condition { sql, values } = filter.condition();
            self.each_text(
                &format!("SELECT ref FROM timeline WHERE {sql} ORDER BY time, time_100ns, ref"),
                &values,
                add,
            )?;
        }
        Ok(MatchingRefs { refs, total: total as u64, digest: hex::encode(digest.finalize()) })
    }

    /// The rows of a query, with its columns as the type's fields. Evidence text reaches it only through `values`.
    pub fn rows<T: DeserializeOwned>(&self, query: &str, values: &[String]) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each_text(&format!("SELECT to_json(answer)::VARCHAR FROM ({query}) answer"), values, |text| {
            rows.push(serde_json::from_str(text)?);
            Ok(())
        })?;
        Ok(rows)
    }

    pub(crate) fn connection(&self) -> Result<Connection> {
        Ok(self.database.lock().unwrap_or_else(PoisonError::into_inner).try_clone()?)
    }

    /// Defines macros and views for later queries. Only the first call does anything.
    pub fn define_once(&self, definitions: impl FnOnce() -> String) -> Result<()> {
        let mut has_definitions = self.has_definitions.lock().unwrap_or_else(PoisonError::into_inner);
        if !*has_definitions {
            self.connection()?.execute_batch(&definitions())?;
            *has_definitions = true;
        }
        Ok(())
    }

    fn each_text(
        &self,
        query: &str,
        values: &[String],
        mut visit: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let connection = self.connection()?;
        let mut statement = connection.prepare(query)?;
        let mut rows = statement.query(params_from_iter(values))?;
        while let Some(row) = rows.next()? {
            visit(row.get_ref(0)?.as_str().map_err(duckdb::Error::from)?)?;
        }
        Ok(())
    }
}

pub(crate) fn view_of(parts: &[PathBuf]) -> String {
    let files = parts.iter().map(|part| literal(&pattern(part))).collect::<Vec<_>>().join(", ");
    format!("CREATE VIEW timeline AS FROM read_parquet([{files}], hive_partitioning = false)")
}

/// DuckDB reads a path as a pattern, so a run folder's own brackets and stars must be escaped.
pub(crate) fn pattern(part: &Path) -> String {
    part.to_string_lossy().replace('[', "[[]").replace('*', "[*]").replace('?', "[?]")
}

pub(crate) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
