//! Turns the bytes of an evidence file into records, with one module per format.
//!
//! A [`Parser`] declares how it recognises a file, how it reads it, and which kinds of record
//! ([`Artifact`]) it makes. [`Parsers`] is the set that an analysis uses: the built-in ones, and any that
//! a program adds. Parsers know nothing of rules or storage. They push each record to a [`Sink`], and
//! report damage in the file's [`Outcome`](dart_core::Outcome) instead of failing.
//!
//! # Example
//!
//! This adds a parser for a door controller's log, and reads one file with it.
//!
//! ```
//! use dart_core::{Evidence, FileStatus, Host, Record, Time};
//! use dart_parsers::{Artifact, Input, Output, ParseError, Parser, Parsers, Source};
//!
//! static DOOR_ENTRY: Artifact = Artifact {
//!     name: "door_entry",
//!     proves: "This person's badge opened the door.",
//!     caveat: "Badges can be lent or copied.",
//!     fields: &["user"],
//!     ..Artifact::DEFAULT
//! };
//!
//! static DOOR_LOG: Parser = Parser {
//!     format: "door_log",
//!     reads: "The door controller's log.",
//!     artifacts: &[&DOOR_ENTRY],
//!     recognise: |probe| probe.name().ends_with(".door"),
//!     read,
//!     ..Parser::DEFAULT
//! };
//!
//! fn read(input: &Input<'_>, output: &mut Output<'_>) -> Result<(), ParseError> {
//!     let mut lines = input.lines()?;
//!     while let Some(line) = lines.next_line()? {
//!         let (time, user) = line.text.split_once(' ').unwrap_or_default();
//!         let Ok(time) = time.parse::<Time>() else {
//!             output.lost(1, line.locator(), "expected a time and a name");
//!             continue;
//!         };
//!         let record = Record::new(DOOR_ENTRY.name, line.locator());
//!         output.record(&record.at(time, "logged").with("user", user))?;
//!     }
//!     Ok(())
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! let scratch = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("lab.door"), "2024-03-01T09:15:02Z alice\ngarbled\n")?;
//! let evidence = Evidence::open(folder.path())?;
//!
//! let parsers = Parsers::default().with(&DOOR_LOG)?;
//! let parser = parsers.recognise(&evidence, "lab.door")?.ok_or("no parser knows the file")?;
//! let host = Host::default();
//! let source = Source { files: &evidence, path: "lab.door", host: &host, scratch: scratch.path(), parsers: &parsers };
//!
//! let mut users = Vec::new();
//! let outcome = parser.parse(source, &mut |record: &Record<'_>| {
//!     users.extend(record.text("user").map(str::to_owned));
//!     Ok(())
//! })?;
//! assert_eq!(users, ["alice"]);
//! assert_eq!(outcome.status, FileStatus::Partial);
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod appliances;
mod browsers;
mod cloud;
mod custom;
mod dates;
mod ese;
mod events;
mod exports;
mod file;
mod framework;
mod json;
mod layout;
mod linux;
mod macos;
mod mail;
mod months;
mod network;
mod ntfs;
mod parsers;
mod property_list;
mod registry;
mod remote_access;
mod sqlite;
mod sync;
pub mod table;
mod windows;
mod wrappers;

pub use file::{FILE, describe_file};
pub use framework::{
    Artifact, Block, Input, Line, Lines, MessageParsers, Output, ParseError, Parser, Probe, Sink, Source,
    Stopped, Tested, without_compression_suffix,
};
pub use layout::{Layout, LayoutError};
pub use parsers::{AddParserError, Parsers};
pub use windows::{ContactSheets, draw_contact_sheets};
