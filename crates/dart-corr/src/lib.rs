//! From facts to the story of an intrusion. All of the product's judgement is in this crate.
//!
//! A rule says that one record looks bad. This crate says who came in, from where, and what they did, by following
//! what is linked to such records. Build a [`Graph`] from facts, and give it to [`Investigation::run`]:
//!
//! ```
//! use dart_core::{Host, Level, Locator, Record, RefBuilder, Time};
//! use dart_corr::{GraphBuilder, Inputs, Investigation, Method};
//!
//! // Thirty failed logons from one address, and then one that works.
//! let mut refs = RefBuilder::new("auth.log", []);
//! let mut builder = GraphBuilder::default();
//! for line in 1..=31 {
//!     let record = Record::new("auth_log", Locator::line(line))
//!         .at(Time::from_unix(1_741_003_200 + line as i64, 0), "logged")
//!         .with("program", "sshd")
//!         .with("action", if line <= 30 { "login_failed" } else { "login_succeeded" })
//!         .with("user", "kim")
//!         .with("address", "203.0.113.9");
//!     builder.add_record(&refs.store(&record, &Host::default())?)?;
//! }
//!
//! let graph = builder.build();
//! let investigation = Investigation::run(&graph, Inputs::default(), &Method::default());
//!
//! assert!(investigation.incidents[0].is_confirmed);
//! let step = &investigation.steps[0];
//! assert_eq!(step.title, "The password of “kim” was guessed from “203.0.113.9”");
//! assert_eq!(step.severity, Level::High);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For many hosts, add each run to a [`Union`], and the same code traces across them.
//!
//! # Where things are
//!
//! `docs/investigation.md` explains the method. Each stage uses only those above it.
//!
//! | Stage | Modules | Gives |
//! |---|---|---|
//! | Link facts by process, session, file, account and address | `graph` | [`Graph`] |
//! | Say what is usual, and what a fact shows by itself | `baseline`, `episodes`, `behaviour`, `profile` | [`Profile`] |
//! | Group cloud calls by identity and address | `cloud` | |
//! | Ask SQL questions of many records at once | `analyses` | [`Signal`] |
//! | Find *signs*, the reasons to look at a fact. A strong one is a *seed* | `seeds` | |
//! | Test their innocent explanations | `expected`, `explain` | [`Explanation`] |
//! | Follow the links from each seed | `trace` | [`Link`] |
//! | Score each connected part | `score`, `assessment`, `incident` | [`Incident`] |
//! | Group its facts, and put them into words | `sentences`, `steps` | [`Step`] |
//! | Follow documents out of the host, where no intruder is needed | `insider` | [`FileActivity`] |
//! | Follow it across hosts, and compare them | `movement`, `comparison` | [`Movement`], [`Comparison`] |
//!
//! `tables`, `entity` and `tree` list what the graph holds, and judge nothing.

#![warn(missing_docs)]

mod analyses;
mod assessment;
mod baseline;
mod behaviour;
mod case_view;
mod cloud;
mod comparison;
mod entity;
mod episodes;
mod expected;
mod explain;
mod graph;
mod incident;
mod insider;
mod investigation;
mod lead;
mod method;
mod movement;
mod pointer;
mod profile;
mod score;
mod seeds;
mod sentences;
mod steps;
mod tables;
mod trace;
mod tree;
mod union;

pub use analyses::{
    Analysis, ExtractedIndicator, Pivot, PivotValue, Shortlist, Signal, SignalFilter, Signals, indicators,
    pivot, run_analyses, shortlist,
};
pub use case_view::CaseView;
pub use comparison::{Comparison, MIN_HOSTS_TO_COMPARE, SharedIndicator};
pub use explain::Explanation;
pub use graph::{Graph, GraphBuilder, LogonKind, PriorFinding};
pub use incident::{Cleared, Incident};
pub use insider::{FileActivity, file_activity};
pub use investigation::{Inputs, Investigation};
pub use lead::Lead;
pub use method::{ExplanationKind, Method, SeedKind};
pub use movement::{Entry, Hop, Movement, Path, Route, Routes, Stop};
pub use pointer::Pointer;
pub use profile::{Episode, HostRole, Profile};
pub use seeds::{CorrelationHit, Focus, MarkedEntity, RuleInfo, anomalies};
pub use sentences::{quote, quote_within};
pub use steps::{Step, entities_of};
pub use tables::{Table, TableRow};
pub use trace::{HopLink, Link};
pub use tree::{Process, Processes};
pub use union::{RunInputs, Union};
