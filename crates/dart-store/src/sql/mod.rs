//! Runs a caller's own SQL, in a database that can read the timeline's parts and nothing else.

mod gate;

use duckdb::{Config, Connection};
use serde_json::Value;

use crate::timeline::{Result, literal, pattern, view_of};
use crate::{Page, Timeline, TimelineError};

const LONGEST_STATEMENT: usize = 64 << 10;
const MOST_MILLISECONDS: u32 = 30_000;
const MEMORY_LIMIT: &str = "1GB";
const LARGEST_PAGE_BYTES: usize = 4 << 20;

/// One page of a query's rows, each an object.
pub struct Rows {
    pub rows: Vec<Value>,
    pub has_more: bool,
}

impl Timeline {
    pub fn query(&self, statement: &str, page: Page) -> Result<Rows> {
        if statement.len() > LONGEST_STATEMENT {
            return Err(TimelineError::Refused(format!(
                "the statement is longer than the limit of {LONGEST_STATEMENT} bytes"
            )));
        }
        let database = self.locked_database()?;
        let tree: String =
            database
                .query_row("SELECT json_serialize_sql(?::VARCHAR)::VARCHAR", [statement], |row| row.get(0))?;
        let tree = serde_json::from_str(&tree).map_err(|_| "the statement is nested too deeply".to_owned());
        tree.and_then(|tree| gate::admit(&tree)).map_err(TimelineError::Refused)?;
        page_of(&database, statement, page).map_err(|error| match error {
            TimelineError::Query(mistake) => TimelineError::Refused(mistake.to_string()),
            other => other,
        })
    }

    /// Each query gets a new one, so that none can leave anything behind for the next.
    fn locked_database(&self) -> Result<Connection> {
        let config = Config::default().enable_autoload_extension(false)?.max_memory(MEMORY_LIMIT)?;
        let database =
            Connection::open_in_memory_with_flags(config.with("allow_community_extensions", "false")?)?;
        let spellings =
            self.parts.iter().flat_map(|part| [literal(&part.to_string_lossy()), literal(&pattern(part))]);
        let allowed = spellings.collect::<Vec<_>>().join(", ");
        database.execute_batch(&format!(
            "{}; SET temp_directory = ''; SET max_execution_time = {MOST_MILLISECONDS}; SET allowed_paths = [{allowed}];
             SET enable_external_access = false; SET lock_configuration = true;",
            view_of(&self.parts)
        ))?;
        Ok(database)
    }
}

/// The statement is bound as a value, so it cannot change the text around it.
fn page_of(database: &Connection, statement: &str, Page { offset, limit }: Page) -> Result<Rows> {
    let wrapped = format!(
        "SELECT left(to_json(dart_row)::VARCHAR, {LARGEST_PAGE_BYTES} + 1) FROM query(?) dart_row LIMIT {} OFFSET {offset}",
        limit.saturating_add(1)
    );
    let mut prepared = database.prepare(&wrapped)?;
    let (mut found, mut rows, mut bytes) = (prepared.query([statement])?, Vec::new(), 0);
    while let Some(row) = found.next()? {
        let text: String = row.get(0)?;
        bytes += text.len();
        if rows.len() == limit || bytes > LARGEST_PAGE_BYTES && !rows.is_empty() {
            return Ok(Rows { rows, has_more: true });
        }
        let unusable =
            format!("a row is larger than the limit of {LARGEST_PAGE_BYTES} bytes, or holds NaN or infinity");
        rows.push(serde_json::from_str(&text).map_err(|_| TimelineError::Refused(unusable))?);
    }
    Ok(Rows { rows, has_more: false })
}
