//! SQL over a finished run's timeline. It writes nothing, so the run's head and signatures stay as they are.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use dart_case::Case;
use dart_core::printable_json;
use dart_store::Page;

use crate::evidence::Reading;
use crate::failure::Result;
use crate::run::verified;

const MAX_ROWS: usize = 1_000;

#[derive(Args)]
pub(crate) struct Query {
    /// One SELECT over the table `timeline`; `DESCRIBE timeline` lists its columns
    sql: String,
    /// A run folder, its audit.jsonl or a bundle [default: the newest run under out/]
    run: Option<PathBuf>,
}

impl Query {
    pub(crate) fn run(self) -> Result<()> {
        let (run, _) = verified(self.run.as_deref())?;
        let scratch = Reading::default().new_scratch()?;
        let case = Case::open(&run, scratch.path())?;
        let found = case.timeline().query(&self.sql, Page { offset: 0, limit: MAX_ROWS })?;
        let mut out = BufWriter::new(io::stdout().lock());
        for row in &found.rows {
            writeln!(out, "{}", printable_json(&serde_json::to_string(row)?))?;
        }
        out.flush()?;
        if found.has_more {
            let shown = found.rows.len();
            eprintln!("warning: only the first {shown} rows are shown; narrow the query, or use OFFSET");
        }
        Ok(())
    }
}
