//! An analyst's decision on a finding.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use dart_audit::Decision;

use crate::failure::Result;
use crate::run::OpenRun;
use crate::terminal::show_outcome;

#[derive(Args)]
pub(crate) struct Review {
    /// What you decide
    decision: Choice,
    /// A finding's id, such as F-001
    finding: String,
    /// A run folder or its audit.jsonl [default: the newest run under out/]
    run: Option<PathBuf>,
    /// Who decides
    #[arg(long, value_name = "NAME")]
    analyst: String,
    /// Why, for the report
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// The finding stands, with the status that its maker gave it
    Accept,
    /// The finding is withdrawn
    Reject,
    /// Only the note is added
    Annotate,
}

impl Review {
    pub(crate) fn run(self) -> Result<()> {
        let review = dart_audit::Review {
            finding: self.finding.to_uppercase(),
            decision: match self.decision {
                Choice::Accept => Decision::Accepted,
                Choice::Reject => Decision::Rejected,
                Choice::Annotate => Decision::Annotated,
            },
            analyst: self.analyst,
            note: self.note.unwrap_or_default(),
        };
        Ok(show_outcome(&OpenRun::review(self.run.as_deref(), &review)?)?)
    }
}
