//! The parts of many runs as one table.

use std::path::{Path, PathBuf};

use duckdb::{Config, Connection, params_from_iter};
use serde::de::DeserializeOwned;

use crate::timeline::{Result, literal, pattern};

const MEMORY_LIMIT: &str = "2GB";

/// A database with the view `parts`, whose column `part` says which file a row is from.
pub struct Union(Connection);

impl Union {
    pub fn of(parts: &[PathBuf], scratch: &Path) -> Result<Self> {
        let config = Config::default()
            .enable_autoload_extension(false)?
            .max_memory(MEMORY_LIMIT)?
            .with("temp_directory", scratch.join("duckdb").to_string_lossy())?;
        let database = Connection::open_in_memory_with_flags(config)?;
        let files = parts.iter().map(|part| literal(&pattern(part))).collect::<Vec<_>>().join(", ");
        database.execute_batch(&format!(
            "CREATE VIEW parts AS SELECT *, epoch_us(time) AS micros, \"user\" AS account
             FROM read_parquet([{files}], hive_partitioning = false, filename = 'part')"
        ))?;
        Ok(Self(database))
    }

    pub fn define(&self, statements: &str, values: &[String]) -> Result<()> {
        match values {
            [] => Ok(self.0.execute_batch(statements)?),
            _ => Ok(self.0.execute(statements, params_from_iter(values)).map(drop)?),
        }
    }

    pub fn rows<T: DeserializeOwned>(&self, query: &str) -> Result<Vec<T>> {
        let mut statement =
            self.0.prepare(&format!("SELECT to_json(answer)::VARCHAR FROM ({query}) answer"))?;
        let texts = statement.query_map([], |row| row.get::<_, String>(0))?;
        texts.map(|text| Ok(serde_json::from_str(&text?)?)).collect()
    }
}
