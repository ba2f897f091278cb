//! Where a parser puts its records, and its account of what it could not read.

use dart_core::{FileStatus, Locator, Outcome, Record, Time, Warning};

use super::{ParseError, Result, Stopped};

const MAX_WARNINGS: usize = 20;
const MAX_WARNING_LEN: usize = 500;

/// Receives each record as it is read.
pub trait Sink {
    /// Takes one record, or ends the reading with [`Stopped`].
    fn record(&mut self, record: &Record<'_>) -> std::result::Result<(), Stopped>;

    /// About how large the blocks of a text log are to be, if the sink can read them on several threads.
    fn block_bytes(&self) -> Option<usize> {
        None
    }

    /// Reads every block, each into a sink of its own. They come in file order, after the records taken so far.
    fn read_blocks(
        &mut self,
        blocks: &mut (dyn Iterator<Item = Block<'_>> + Send),
    ) -> std::result::Result<(), Stopped> {
        let mut sink: &mut dyn FnMut(&Record<'_>) -> _ = &mut |record| self.record(record);
        for block in blocks {
            block.read(&mut sink)?;
        }
        Ok(())
    }
}

/// A stretch of a file that any thread can read. No locator is shared between two.
pub struct Block<'b>(Box<ReadBlock<'b>>);

type ReadBlock<'b> = dyn FnOnce(&mut dyn Sink) -> std::result::Result<(), Stopped> + Send + 'b;

impl<'b> Block<'b> {
    pub(super) fn new(
        read: impl FnOnce(&mut dyn Sink) -> std::result::Result<(), Stopped> + Send + 'b,
    ) -> Self {
        Self(Box::new(read))
    }

    /// Gives the block's records to `sink`. What could not be read becomes part of the file's outcome.
    pub fn read(self, sink: &mut dyn Sink) -> std::result::Result<(), Stopped> {
        (self.0)(sink)
    }
}

impl<F: FnMut(&Record<'_>) -> std::result::Result<(), Stopped>> Sink for F {
    fn record(&mut self, record: &Record<'_>) -> std::result::Result<(), Stopped> {
        self(record)
    }
}

/// Takes a parser's records, and its account of what it could not read.
pub struct Output<'a> {
    pub(super) sink: &'a mut dyn Sink,
    pub(super) account: Account,
}

/// How the reading of a file or a block went.
#[derive(Default)]
pub(super) struct Account {
    outcome: Outcome,
    damaged: bool,
    warnings_left_out: u64,
}

impl Account {
    pub(super) fn append(&mut self, later: Self) {
        let Outcome { records_read, records_lost, records_incomplete, warnings, .. } = &mut self.outcome;
        *records_read += later.outcome.records_read;
        *records_lost = records_lost.saturating_add(later.outcome.records_lost);
        *records_incomplete = records_incomplete.saturating_add(later.outcome.records_incomplete);
        warnings.extend(later.outcome.warnings);
        self.warnings_left_out +=
            later.warnings_left_out + warnings.len().saturating_sub(MAX_WARNINGS) as u64;
        warnings.truncate(MAX_WARNINGS);
        self.damaged |= later.damaged;
    }
}

impl<'a> Output<'a> {
    pub(super) fn new(sink: &'a mut dyn Sink) -> Self {
        Self { sink, account: Account::default() }
    }

    /// Whether a text log's records are read in blocks, which do not see one another's state.
    pub(crate) fn takes_blocks(&self) -> bool {
        self.sink.block_bytes().is_some()
    }

    /// For a first look at a file. The main pass reports whatever is wrong with it.
    pub(crate) fn discarding(look: impl FnOnce(&mut Output<'_>) -> Result<()>) {
        let _ = look(&mut Output::new(&mut |_: &Record<'_>| Ok(())));
    }

    /// Writes one record. It fails only when the sink has stopped; pass that on with `?`.
    pub fn record(&mut self, record: &Record<'_>) -> Result<()> {
        self.account.outcome.records_read += 1;
        Ok(self.sink.record(record)?)
    }

    /// Writes a row for each of `times` that is known, or else `record` as it is.
    pub fn record_at_each(
        &mut self,
        mut record: Record<'_>,
        times: impl IntoIterator<Item = (Option<Time>, &'static str)>,
    ) -> Result<()> {
        let mut known = times.into_iter().filter(|(time, _)| time.is_some()).peekable();
        if known.peek().is_none() {
            return self.record(&record);
        }
        for (time, kind) in known {
            record = record.at(time, kind);
            self.record(&record)?;
        }
        Ok(())
    }

    /// Puts the warnings that `report` gives before the others, so that they are among those listed.
    pub(crate) fn report_first(&mut self, report: impl FnOnce(&mut Self)) {
        let others = std::mem::take(&mut self.account);
        report(self);
        self.account.append(others);
    }

    /// Says something that a reader should know, though nothing was lost.
    pub fn note(&mut self, message: impl ToString) {
        self.warn(None, message);
    }

    /// Reports damage that hides an unknown number of records. The file can no longer be complete.
    pub fn damage(&mut self, at: impl Into<Option<Locator>>, message: impl ToString) {
        self.account.damaged = true;
        self.warn(at.into(), message);
    }

    /// Reports `count` records that could not be read.
    pub fn lost(&mut self, count: u64, at: impl Into<Option<Locator>>, message: impl ToString) {
        self.account.outcome.records_lost = self.account.outcome.records_lost.saturating_add(count);
        self.damage(at, message);
    }

    /// Gives the value of `attempt`, or counts one record as lost so that parsing can go on.
    pub fn skip_on_error<T>(&mut self, at: Locator, attempt: Result<T>) -> Result<Option<T>> {
        match attempt {
            Ok(value) => Ok(Some(value)),
            Err(ParseError::Stopped(stopped)) => Err(stopped.into()),
            Err(error) => {
                self.lost(1, at, error);
                Ok(None)
            }
        }
    }

    /// Counts records that were written, but lack a time or fields that facts and rules need.
    pub fn incomplete(&mut self, count: u64) {
        self.account.outcome.records_incomplete =
            self.account.outcome.records_incomplete.saturating_add(count);
    }

    fn warn(&mut self, at: Option<Locator>, message: impl ToString) {
        if self.account.outcome.warnings.len() == MAX_WARNINGS {
            self.account.warnings_left_out += 1;
            return;
        }
        let mut message = message.to_string();
        message.truncate(message.floor_char_boundary(MAX_WARNING_LEN));
        self.account.outcome.warnings.push(Warning { at: at.map(|at| at.to_string()), message });
    }

    /// `failure` is why the parser gave up, if it did.
    pub(super) fn finish(self, failure: Option<String>) -> Outcome {
        let Account { mut outcome, damaged, warnings_left_out } = self.account;
        outcome.status = match (damaged || failure.is_some(), outcome.records_read) {
            (false, _) => FileStatus::Complete,
            (true, 0) => FileStatus::Failed,
            (true, _) => FileStatus::Partial,
        };
        // Counts read from a damaged header can be anything, and must stay exact in JSON.
        outcome.records_lost = outcome.records_lost.min(u32::MAX.into());
        let left_out =
            (warnings_left_out > 0).then(|| format!("{warnings_left_out} more warnings are not listed"));
        for message in left_out.into_iter().chain(failure) {
            outcome.warnings.push(Warning { at: None, message });
        }
        outcome
    }
}
