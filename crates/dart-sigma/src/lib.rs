//! Loads [Sigma](https://sigmahq.io) rules and matches records against them.
//!
//! Load a [`RuleSet`] once, give it each record with [`RuleSet::matches`], and then give the hits to
//! [`RuleSet::correlate`] for the rules that span several records.
//!
//! ```
//! use dart_core::{Level, Locator, Record};
//! use dart_sigma::RuleSet;
//!
//! // The built-in rules. Folders and files in this list are added to them.
//! let rules = RuleSet::load(&[])?;
//!
//! let record = Record::new("evtx", Locator::line(1))
//!     .with("Channel", "Microsoft-Windows-Sysmon/Operational")
//!     .with("EventID", 1_u32)
//!     .with("Image", r"C:\Windows\System32\vssadmin.exe")
//!     .with("CommandLine", "vssadmin delete shadows /all /quiet");
//!
//! let matches = rules.matches(&record);
//! let mut matched = matches.hits.iter().map(|&index| &rules.rules()[index]);
//! assert!(matched.any(|rule| rule.level >= Level::Medium && rule.techniques.contains(&"T1490".into())));
//! # Ok::<(), dart_sigma::LoadError>(())
//! ```
//!
//! # Adding a built-in rule
//!
//! Put a YAML file anywhere under `rules/detections`. The build embeds that folder, so nothing lists the file. Then add
//! one line with a record that it must match to `tests/sigma/windows_attacks.txt` or `tests/sigma/unix_cases.txt`.
//!
//! # How it works
//!
//! rsigma parses the rules and decides what each test means. Ahead of it, a record is routed to its
//! log sources and each field is scanned once for the literals of all their rules, so that only a
//! few rules are ever evaluated.
//!
//! | Stage | Modules |
//! |---|---|
//! | Read the files | `files`, `documents`, `lists`, `tuning` |
//! | Turn detections into tests, and link the rules | `rewrite`, `field_test`, `logic`, `load` |
//! | Route a record, and map its fields | `source`, `router`, `index`, `mapping`, `view` |
//! | Match it | `plan`, `scan`, `prefilter`, `literals`, `detection`, `unexecuted` |
//! | Count hits over time | `correlation` |

#![warn(missing_docs)]

mod correlation;
mod detection;
mod documents;
mod field_test;
mod files;
mod index;
mod lists;
mod literals;
mod load;
mod logic;
mod mapping;
mod plan;
mod prefilter;
mod rewrite;
mod router;
mod rule;
mod scan;
mod scan_cache;
mod set;
mod source;
mod tuning;
mod unexecuted;
mod values;
mod view;

pub use correlation::{Correlated, CorrelationInput};
pub use detection::Matches;
pub use files::{BuiltIn, LoadError, RuleFile};
pub use rule::{Rule, Skipped};
pub use set::RuleSet;
pub use tuning::Adjustment;
