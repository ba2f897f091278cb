//! The playbook language, its checker and its engine.
//!
//! A playbook is a method of investigation, written in YAML: which tools to call, under what conditions, and what to
//! conclude. A [`Playbook`] is checked whole against a [`Registry`](dart_tools::Registry) of tools when it is loaded,
//! so a misspelt tool, argument or field is found before any evidence is read.
//!
//! [`Playbook::run`] then works through it on a [`Dispatcher`](dart_tools::Dispatcher). Each step is written to a
//! [`ProgressLog`], which tells an [`Observer`]; a [`Supervisor`] can stop the work or decline a finding.
//!
//! ```
//! use dart_playbook::Playbook;
//! use dart_tools::Registry;
//!
//! let yaml = "
//! playbook: cleared-logs
//! phases:
//!   - id: P1
//!     name: Look for cleared logs
//!     steps:
//!       - call: search_records
//!         with: {event_id: 1102}
//!         as: cleared
//!       - note: 'The Security log was cleared {{ cleared.total }} times.'
//! ";
//! let registry = Registry::default();
//! assert_eq!(Playbook::from_yaml("mine.yaml", yaml, &registry)?.name(), "cleared-logs");
//!
//! let error = Playbook::from_yaml("mine.yaml", yaml.replace("total", "totl"), &registry).unwrap_err();
//! assert_eq!(error.to_string(), "mine.yaml:10: there is no field `totl` here; did you mean `total`?");
//! # Ok::<(), dart_playbook::PlaybookError>(())
//! ```
#![warn(missing_docs)]

mod arguments;
mod check;
mod conclusions;
mod context;
mod engine;
mod error;
mod expressions;
mod inference;
mod language;
mod lines;
mod pages;
mod parse;
mod playbook;
mod progress;
mod results;
mod shape;
mod supervisor;

pub use error::{Diagnostic, PlaybookError, SupervisorError};
pub use playbook::Playbook;
pub use progress::{Observer, ProgressEntry, ProgressLog};
pub use results::describe_result;
pub use supervisor::Supervisor;
