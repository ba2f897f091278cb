//! A parser's declaration. Ingest, the tool surface and the reference page all read it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dart_core::{Files, HostFact, Outcome};

use super::gaps::Gaps;
use super::{Input, Output, ParseError, Probe, Result, Sink, Source, Stopped};

/// A kind of record.
pub struct Artifact {
    pub name: &'static str,
    /// The tool that lists these records. Several artifacts may share one.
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

/// The best evidence that a parser is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tested {
    /// It has read files that the real system or program wrote.
    RealFiles,
    /// It has only read files built from the format's specification.
    Specification,
}

pub struct Parser {
    /// The name that the manifest gives such files.
    pub format: &'static str,
    /// What files it reads, with versions and size limits.
    pub reads: &'static str,
    pub artifacts: &'static [&'static Artifact],
    pub tested: Tested,
    pub(crate) recognise: fn(&Probe<'_>) -> bool,
    pub(crate) read: fn(&Input<'_>, &mut Output<'_>) -> Result<()>,
    /// The other files that it reads with the one at this path.
    pub(crate) find_companions: fn(&dyn Files, &str) -> Vec<String>,
    /// A quick look, before the main pass, for what the file says about its host.
    pub(crate) find_host_facts: fn(&Input<'_>) -> Result<Vec<HostFact>>,
    /// The offsets, about this many bytes apart, between which `read` can take a file in slices.
    pub(crate) find_cuts: fn(&Input<'_>, u64) -> Result<Vec<u64>>,
}

impl Parser {
    /// Fills in what a declaration leaves out: no companions, host facts or cuts.
    pub(crate) const PLAIN: Self = Self {
        format: "",
        reads: "",
        artifacts: &[],
        tested: Tested::Specification,
        recognise: |_| false,
        read: |_, _| Ok(()),
        find_companions: |_, _| Vec::new(),
        find_host_facts: |_| Ok(Vec::new()),
        find_cuts: |_, _| Ok(Vec::new()),
    };

    pub fn companions(&self, files: &dyn Files, path: &str) -> Vec<String> {
        (self.find_companions)(files, path)
    }

    /// A file too damaged to tell gives no facts; parsing it reports why.
    pub fn host_facts(&self, source: Source<'_>) -> Vec<HostFact> {
        let companions = self.companions(source.files, source.path);
        guarded(|| (self.find_host_facts)(&Input::new(source, &companions, &Gaps::default())))
            .unwrap_or_default()
    }

    /// Reads the file into `sink`. Damage is part of the outcome, never an error.
    pub fn parse(&self, source: Source<'_>, sink: &mut dyn Sink) -> std::result::Result<Outcome, Stopped> {
        self.parse_slice(source, None, sink)
    }

    /// Where the file can be cut into slices of about this size. Most formats cannot be.
    pub fn cuts(&self, source: Source<'_>, slice_bytes: u64) -> Vec<u64> {
        guarded(|| (self.find_cuts)(&Input::new(source, &[], &Gaps::default()), slice_bytes))
            .unwrap_or_default()
    }

    /// A slice runs from a cut or the start to the next cut, or to `u64::MAX`.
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
        let ended = guarded(|| (self.read)(&input, &mut output));
        gaps.report(&mut output);
        match ended {
            Err(ParseError::Stopped(stopped)) => Err(stopped),
            ended => Ok(output.finish(ended.err().map(|error| error.to_string()))),
        }
    }
}

/// A panic in a library that we hand evidence to must cost one file, not the run.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(ParseError::malformed("the parser crashed on this file")))
}
