//! Investigates forensic evidence by a playbook, and reports findings that can be traced to the bytes that prove them.
//!
//! Point an [`Analysis`] at a folder, a log, a collection archive or a disk image. It parses the artifacts, matches
//! Sigma rules, traces the intrusion and seals a [`Run`]: the findings, a timeline, a report, and a SHA-256 chain that
//! ties them to the evidence. The `dart-agent` command is built on this library alone.
//!
//! ```
//! use agentic_dart::{Analysis, Evidence, Run, Verdict};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().join("run");
//! let run = Analysis::new(Evidence::case_study("self-evaluation/case-01")).out(&folder).run()?;
//! assert_eq!(run.verdict(), Verdict::Compromised);
//! for finding in run.findings() {
//!     println!("{} {}", finding.id, finding.title);
//! }
//!
//! // Later, or on another machine.
//! Run::open(&folder)?.verify()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Analyze one host, or carry on after an interruption | [`Analysis`], [`Resume`] |
//! | Analyze many hosts, and follow an intrusion across them | [`fleet::Fleet`] |
//! | Read, query, review, export, verify or replay a result | [`Run`] |
//! | Search its timeline, and add an analyst's findings, notes, marks and tags | [`Search`], [`Action`] |
//! | Follow progress, cancel, or give a password | [`Context`], [`Event`] |
//! | Add a format or a tool of your own | [`parser`], [`tool`] |
//! | Get records or rule hits without making a run | [`parse`], [`hunt`] |
//! | Let an agent or a model investigate | [`mcp`], [`Model`] |
//!
//! # In your process
//!
//! The library does not print, exit, or change the process's signals or umask, and what it needs of the environment
//! comes through a [`Context`]. Its functions block, so async code calls them on a blocking thread.
//!
//! # Building
//!
//! The default feature `bundled` compiles DuckDB, which takes about 35 minutes on two cores. Without it, the library
//! links the `libduckdb` in the folder that `DUCKDB_LIB_DIR` names.
#![warn(missing_docs)]

mod action;
mod analysis;
mod approval;
mod bookmarks;
mod brief;
pub mod case_study;
pub mod collect;
mod contact_sheet;
mod context;
mod error;
mod event;
mod evidence;
pub mod fleet;
pub mod folders;
mod http;
mod layouts;
pub mod mcp;
mod method;
mod model;
mod progress;
mod recorded;
pub mod rules;
mod run;
mod sandbox;
mod scan;
pub mod score;
mod search;
mod summary;
pub mod text;
pub mod workstation;
mod writer;

pub use action::{Action, NewFinding, NewMark, NewNote};
pub use analysis::{Analysis, Resume};
pub use bookmarks::{Bookmarks, SavedSearch, Tagging};
pub use contact_sheet::{DrawnCache, contact_sheets};
pub use context::Context;
pub use dart_audit::{
    Amended, Amendment, Caller, CitedRecord, Conclusions, Contradiction, Decision, Finding, Grounding,
    HistoryItem, Hypothesis, HypothesisStatus, Mark, MarkedAs, Note, Outcome, Review, ReviewDecision,
    RuleCredit, Scratch, Severity, SigningKey, Status, Verified, Withdrawal,
};
pub use dart_core::{
    BlindSpot, Cancellation, DateOrder, Entity, EntityKind, FileEntry, FileStatus, Level, Manifest,
    MissingItem, Outcome as FileOutcome, StoredFields, StoredRecord, Time, TraceInfo, Zone, sha256_of,
};
pub use dart_corr::{Table, TableRow};
pub use dart_playbook::{Playbook, ProgressEntry};
pub use dart_report::{IncidentGraph, Indicator, Report, Verdict};
pub use dart_store::{
    Assumption, Condition, FieldTest, Filter, Histogram, OneOrMany, Page, Row, Rows, Scalar, ValueCount,
    ValueCounts,
};
pub use dart_tools::{Call, Profile, Secrets};
pub use error::{Error, ErrorKind, Result, ResultExt};
pub use event::{Event, HostStatus, Stage};
pub use evidence::Evidence;
pub use model::Model;
pub use run::{
    Addendum, Change, Export, ExportFormat, ExtractedFile, Extraction, FieldChange, Listing, RecordDetails,
    ReplayReport, Run, RunState, SearchHit, SearchPage, Trace, TraceStart, TracedStep, write_new_file,
};
pub use scan::{hunt, parse};
pub use search::{EntityName, Search};
pub use summary::{RunInfo, Summary};

/// What a program needs to write a parser of its own, for [`Context::parser`].
///
/// `examples/custom_parser.rs` is a whole one.
pub mod parser {
    pub use dart_core::{Assumed, Files, Host, HostFact, Locator, Record, Value};
    pub use dart_parsers::{
        Artifact, Input, Line, Lines, Output, ParseError, Parser, Parsers, Probe, Stopped, Tested,
    };
}

/// What a program needs to write a tool of its own, for [`Context::tool`].
///
/// `examples/custom_tool.rs` is a whole one.
pub mod tool {
    pub use dart_store::Timeline;
    pub use dart_tools::{
        Answer, AnswerStatus, Case, Found, Group, NoArguments, Registry, Tool, ToolError, empty_answer,
        list_records,
    };
}

/// For a program's `main` only: these change the whole process, so the library never calls them.
pub mod process {
    pub use dart_audit::process::{Signals, clean_up_on_signal, finish_cleaning_up, keep_files_private};
}
