//! SQL over a finished run's timeline. It writes nothing, so the run's head and signatures stay as they are.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use dart_case::Case;
use dart_core::printable_json;
use dart_store::TimelineError;

use crate::evidence::Reading;
use crate::failure::Result;
use crate::run::verified;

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
        let mut out = BufWriter::new(io::stdout().lock());
        match case
            .timeline()
            .query_all(&self.sql, |row| writeln!(out, "{}", printable_json(&row.to_string())))
        {
            // A closed pipe ends the command quietly.
            Err(TimelineError::Io(error)) => Err(error.into()),
            ended => Ok(ended.map(|()| out.flush())??),
        }
    }
}
