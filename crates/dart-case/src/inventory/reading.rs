//! Reads one file of the inventory, and passes on those of its records that count.

use std::ops::Range;

use dart_core::{FileStatus, Outcome, Provenance, Record, Warning};
use dart_parsers::{Sink, Stopped, describe_file};

use super::{Inventory, InventoryFile, Plan, unread_reason};
use crate::error::{CaseError, Result};
use crate::recovered;

/// A text log of more than this is read in blocks of about this size.
const BLOCK_BYTES: usize = 16 << 20;

/// Takes the records of a file.
pub(crate) trait Receiver {
    fn take(&mut self, record: &Record<'_>) -> Result<()>;

    /// Reads the blocks of a large text log, on any threads. They come in file order, after the records taken so far.
    fn take_blocks(&mut self, blocks: &mut (dyn Iterator<Item = Block<'_>> + Send)) -> Result<()> {
        let mut receiver: &mut dyn FnMut(&Record<'_>) -> _ = &mut |record| self.take(record);
        for block in blocks {
            block.read(&mut receiver)?;
        }
        Ok(())
    }
}

impl<F: FnMut(&Record<'_>) -> Result<()>> Receiver for F {
    fn take(&mut self, record: &Record<'_>) -> Result<()> {
        self(record)
    }
}

/// A stretch of a file. Its refs can be numbered without those of the others.
pub(crate) struct Block<'b> {
    inventory: &'b Inventory<'b>,
    file: &'b InventoryFile,
    block: dart_parsers::Block<'b>,
}

impl Block<'_> {
    pub(crate) fn read(self, receiver: &mut dyn Receiver) -> Result<()> {
        let mut sink = FileSink::new(self.inventory, self.file, receiver);
        // Only the sink's own failure stops a block.
        let _ = self.block.read(&mut sink);
        sink.failure.map_or(Ok(()), Err)
    }
}

struct FileSink<'s> {
    inventory: &'s Inventory<'s>,
    file: &'s InventoryFile,
    provenance: Option<&'s Provenance>,
    receiver: &'s mut dyn Receiver,
    repeats: std::slice::Iter<'s, bool>,
    repeated: u64,
    failure: Option<CaseError>,
}

impl<'s> FileSink<'s> {
    fn new(inventory: &'s Inventory<'s>, file: &'s InventoryFile, receiver: &'s mut dyn Receiver) -> Self {
        let provenance = inventory.evidence.provenance(&file.entry.path);
        Self {
            inventory,
            file,
            provenance,
            receiver,
            repeats: file.repeats.iter(),
            repeated: 0,
            failure: None,
        }
    }

    fn pass_on(&mut self, record: &Record<'_>) -> Result<()> {
        // One file can take minutes, so this is checked for each record too.
        self.inventory.check_cancelled()?;
        if self.repeats.next() == Some(&true) {
            self.repeated += 1;
            return Ok(());
        }
        let Self { file, provenance, .. } = *self;
        if file.recovered.is_none() && (provenance.is_none() || recovered::own_confidence(record).is_none()) {
            return self.receiver.take(record);
        }
        let mut record = record.clone();
        file.recovered.iter().for_each(|file| file.mark(&mut record));
        provenance.iter().for_each(|known| recovered::add_offset(&mut record, &file.entry.path, known));
        self.receiver.take(&record)
    }

    fn stop(&mut self, failure: CaseError) -> Stopped {
        self.failure = Some(failure);
        Stopped
    }
}

impl Sink for FileSink<'_> {
    fn record(&mut self, record: &Record<'_>) -> std::result::Result<(), Stopped> {
        self.pass_on(record).map_err(|failure| self.stop(failure))
    }

    fn block_bytes(&self) -> Option<usize> {
        let bytes = self.inventory.part_bytes().unwrap_or(BLOCK_BYTES);
        // A compressed log holds about ten times its size.
        let path = self.file.entry.path.to_lowercase();
        let is_compressed = dart_parsers::without_compression_suffix(&path) != path;
        let size = self.file.entry.size.saturating_mul(if is_compressed { 10 } else { 1 });
        // Repeats are known by their place among all the file's records.
        (size > bytes as u64 && self.file.repeats.is_empty()).then_some(bytes)
    }

    fn read_blocks(
        &mut self,
        blocks: &mut (dyn Iterator<Item = dart_parsers::Block<'_>> + Send),
    ) -> std::result::Result<(), Stopped> {
        let Self { inventory, file, .. } = *self;
        let taken = self.receiver.take_blocks(&mut blocks.map(|block| Block { inventory, file, block }));
        taken.map_err(|failure| self.stop(failure))
    }
}

impl Inventory<'_> {
    /// Gives the file's records to `receiver`, and says how it went. Only its failure, or cancellation, is an error.
    pub(crate) fn read(
        &self,
        file: &InventoryFile,
        slice: Option<Range<u64>>,
        receiver: &mut dyn Receiver,
    ) -> Result<Outcome> {
        self.check_cancelled()?;
        let mut sink = FileSink::new(self, file, receiver);
        let mut outcome = self.read_into(file, slice, &mut sink).unwrap_or_default();
        outcome.records_read = outcome.records_read.saturating_sub(sink.repeated);
        outcome.records_incomplete = outcome.records_incomplete.min(outcome.records_read);
        outcome.records_repeated = sink.repeated;
        sink.failure.map_or(Ok(outcome), Err)
    }

    pub(super) fn read_into(
        &self,
        file: &InventoryFile,
        slice: Option<Range<u64>>,
        sink: &mut dyn Sink,
    ) -> std::result::Result<Outcome, Stopped> {
        // The last slice has no end, so that it can tell if the file was cut short.
        let open_ended =
            |at: Range<u64>| (at.start, if at.end < file.entry.size { at.end } else { u64::MAX });
        let source = self.source(file);
        match (file.plan, &file.entry.sha256) {
            (Plan::Parse(parser), _) => parser.parse_slice(source, slice.map(open_ended), sink),
            (Plan::Describe, Some(sha256)) => {
                let mut outcome =
                    Outcome { status: FileStatus::Unsupported, ..describe_file(source, sha256, sink)? };
                outcome
                    .warnings
                    .extend(unread_reason(&file.entry).map(|message| Warning { at: None, message }));
                Ok(outcome)
            }
            _ => Ok(file.entry.outcome.clone()),
        }
    }
}
