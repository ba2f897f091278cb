//! A parser's declaration. Ingest, the tool surface and the reference page all read it.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use dart_core::{Files, HostFact, Outcome};

use super::gaps::Gaps;
use super::{Input, Output, ParseError, Probe, Result, Sink, Source, Stopped};

/// A kind of record. End a declaration with `..Artifact::DEFAULT`, since fields may be added.
#[derive(Debug)]
pub struct Artifact {
    /// The `artifact` of each record, in lowercase with `_` between words.
    pub name: &'static str,
    /// The tool that lists these records. Several artifacts may share one. Those of an added parser are
    /// listed by `search_records`.
    pub tool: &'static str,
    /// What a record shows, in one sentence.
    pub proves: &'static str,
    /// What it does not show, in one sentence.
    pub caveat: &'static str,
    /// The fields that the parser names. Those that take their names from evidence are not listed.
    pub fields: &'static [&'static str],
    /// Whether these records could show an intrusion, so that finding none in them means something.
    pub shows_activity: bool,
}

impl Artifact {
    /// Fills in what a declaration leaves out. Records that do not say so are not taken to show activity.
    pub const DEFAULT: Self =
        Self { name: "", tool: "search_records", proves: "", caveat: "", fields: &[], shows_activity: false };
}

/// The best evidence that a parser is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tested {
    /// It has read files that the real system or program wrote.
    RealFiles,
    /// It has only read files built from the format's specification.
    Specification,
}

/// How to recognise and read one file format. End a declaration with `..Parser::DEFAULT`.
///
/// The [crate's first page](crate) has an example. The functions are called from several threads, and must
/// give the same records for the same bytes every time.
pub struct Parser {
    /// The name that the manifest gives such files.
    pub format: &'static str,
    /// What files it reads, with versions and size limits.
    pub reads: &'static str,
    /// The kinds of record that it makes.
    pub artifacts: &'static [&'static Artifact],
    /// What it has been tested on.
    pub tested: Tested,
    /// Whether a file is of this format. It is asked of every file, so it must be quick.
    pub recognise: fn(&Probe<'_>) -> bool,
    /// Whether one message is of this format. Setting it lets the format be read inside syslog, container
    /// logs and shippers' JSON: `read` is then given the messages that were taken, one to a line, as a file.
    /// Its locators must count lines, or messages from 1. Every message is asked about, so be quick, and
    /// match from the message's start, since text further on may be an intruder's.
    pub takes_message: Option<fn(&str) -> bool>,
    /// Whether its files can hold the messages of other formats, and so give their records too.
    pub is_wrapper: bool,
    /// Writes the file's records. An error ends the file, and keeps the records already written.
    pub read: fn(&Input<'_>, &mut Output<'_>) -> Result<()>,
    /// The other files that it reads with the one at this path.
    pub find_companions: fn(&dyn Files, &str) -> Vec<String>,
    /// A quick look, before the main pass, for what the file says about its host.
    pub find_host_facts: fn(&Input<'_>) -> Result<Vec<HostFact>>,
    /// The offsets, about this many bytes apart, between which `read` can take a file in slices.
    pub find_split_points: fn(&Input<'_>, u64) -> Result<Vec<u64>>,
}

impl Parser {
    /// Fills in what a declaration leaves out: no companions, host facts or split points.
    pub const DEFAULT: Self = Self {
        format: "",
        reads: "",
        artifacts: &[],
        tested: Tested::Specification,
        recognise: |_| false,
        takes_message: None,
        is_wrapper: false,
        read: |_, _| Ok(()),
        find_companions: |_, _| Vec::new(),
        find_host_facts: |_| Ok(Vec::new()),
        find_split_points: |_, _| Ok(Vec::new()),
    };

    /// A file is reported as unread if its recognition panics, since it may well be of this format.
    pub(crate) fn recognises(&self, probe: &Probe<'_>) -> io::Result<bool> {
        catch_panic(|| Ok((self.recognise)(probe)))
            .map_err(|_| io::Error::other(format!("the {} parser crashed on this file", self.format)))
    }

    /// The paths of the other files that are read with the one at `path`, such as a hive's logs.
    pub fn companions(&self, files: &dyn Files, path: &str) -> Vec<String> {
        catch_panic(|| Ok((self.find_companions)(files, path))).unwrap_or_default()
    }

    /// A file too damaged to tell gives no facts; parsing it reports why.
    pub fn host_facts(&self, source: Source<'_>) -> Vec<HostFact> {
        let companions = self.companions(source.files, source.path);
        catch_panic(|| (self.find_host_facts)(&Input::new(source, &companions, &Gaps::default())))
            .unwrap_or_default()
    }

    /// Reads the file into `sink`. Damage is part of the outcome, never an error.
    pub fn parse(&self, source: Source<'_>, sink: &mut dyn Sink) -> std::result::Result<Outcome, Stopped> {
        self.parse_slice(source, None, sink)
    }

    /// Where the file can be split into slices of about this size. Most formats cannot be.
    pub fn split_points(&self, source: Source<'_>, slice_bytes: u64) -> Vec<u64> {
        catch_panic(|| (self.find_split_points)(&Input::new(source, &[], &Gaps::default()), slice_bytes))
            .unwrap_or_default()
    }

    /// Reads one slice, which runs from a split point or the start to the next split point or `u64::MAX`.
    pub fn parse_slice(
        &self,
        source: Source<'_>,
        slice: Option<(u64, u64)>,
        sink: &mut dyn Sink,
    ) -> std::result::Result<Outcome, Stopped> {
        let companions = self.companions(source.files, source.path);
        let gaps = Gaps::default();
        let mut input = Input::new(source, &companions, &gaps);
        input.slice = slice;
        let mut output = Output::new(sink);
        let result = catch_panic(|| (self.read)(&input, &mut output));
        gaps.report(&mut output);
        match result {
            Err(ParseError::Stopped(stopped)) => Err(stopped),
            result => Ok(output.finish(result.err().map(|error| error.to_string()))),
        }
    }
}

/// A panic in a library that we hand evidence to must cost one file, not the run.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(ParseError::malformed("the parser crashed on this file")))
}
