//! Reads a batch, matches the rules, and writes its parts of the timeline.
//!
//! Most batches give one part. A large text log gives one for each block, which one thread reads and writes. Any other
//! large file that cannot be sliced is parsed by one thread, which hands each part's records to another. The cuts
//! depend on the evidence alone, so a part is the same whichever thread writes it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use dart_core::{Level, Outcome, Record, RefBuilder};
use dart_sigma::RuleSet;
use dart_store::{FactWriter, PartWriter, RecordContext};
use rayon::prelude::*;

use crate::Progress;
use crate::batches::FilePiece;
use crate::checkpoint::{Batch, Checkpoints, PartId};
use crate::error::Result;
use crate::inventory::{Block, Inventory, Receiver};
use crate::record_buffer::RecordBuffer;

/// As [`RecordBuffer::size_of`] counts.
const PART_BYTES: usize = 48 << 20;
/// One parser cannot keep more threads busy than this, and each buffer holds a part's records.
const MAX_BUFFERS: usize = 5;

pub(crate) struct BatchWriter<'a> {
    inventory: &'a Inventory<'a>,
    rules: &'a RuleSet,
    checkpoints: &'a Checkpoints,
    progress: &'a dyn Progress,
    /// How many more parts may be buffered, over all batches.
    free_buffers: AtomicUsize,
}

/// Where the records of the current part go.
enum Destination {
    /// An earlier attempt finished the part.
    Finished(Batch),
    /// The thread that parses writes it.
    Files(Box<PartFiles>),
    /// Another thread will write it.
    Buffer(RecordBuffer),
}

struct PartFiles {
    timeline: PartWriter,
    facts: FactWriter,
    batch: Batch,
}

/// The parts of one batch, while it is read.
struct Parts<'p, H> {
    writer: &'p BatchWriter<'p>,
    /// Takes each part that is full.
    hand_on: H,
    id: PartId,
    /// The part with that id, once it has a record.
    current: Option<Destination>,
    bytes: usize,
    /// The parts that blocks gave.
    written: Vec<(PartId, Batch)>,
}

/// Takes the records of one file into the parts of its batch.
struct FileParts<'f, 'p, H> {
    parts: &'f mut Parts<'p, H>,
    file: usize,
    refs: RefBuilder<'f>,
}

impl<H: FnMut(PartId, Destination) -> Result<()>> Parts<'_, H> {
    fn cut(&mut self) -> Result<()> {
        let Some(full) = self.current.take() else { return Ok(()) };
        (self.hand_on)(self.id, full)?;
        self.id = self.id.next();
        self.bytes = 0;
        Ok(())
    }
}

impl<H: FnMut(PartId, Destination) -> Result<()>> Receiver for FileParts<'_, '_, H> {
    fn take(&mut self, record: &Record<'_>) -> Result<()> {
        let Self { parts, file, refs } = self;
        let writer = parts.writer;
        if parts.bytes > writer.inventory.part_bytes().unwrap_or(PART_BYTES) {
            parts.cut()?;
        }
        parts.bytes += RecordBuffer::size_of(record);
        let destination = match &mut parts.current {
            Some(destination) => destination,
            none => none.insert(writer.open(parts.id, !parts.id.is_first())?),
        };
        writer.add(destination, *file, &refs.next_ref(record), record)
    }

    fn take_blocks(&mut self, blocks: &mut (dyn Iterator<Item = Block<'_>> + Send)) -> Result<()> {
        self.parts.cut()?;
        let (writer, file) = (self.parts.writer, self.file);
        let write = |(id, block): (PartId, Block<'_>)| {
            let mut destination = writer.open(id, false)?;
            let mut refs = writer.inventory.ref_builder(&writer.inventory.files[file]);
            block.read(&mut |record: &Record<'_>| {
                writer.add(&mut destination, file, &refs.next_ref(record), record)
            })?;
            Ok((id, writer.close(id, destination, None)?))
        };
        let ids = std::iter::successors(Some(self.parts.id), |id| Some(id.next()));
        let written: Vec<_> = ids.zip(blocks).par_bridge().map(write).collect::<Result<_>>()?;
        self.parts.id = written.iter().map(|(id, _)| id.next()).max().unwrap_or(self.parts.id);
        self.parts.written.extend(written);
        Ok(())
    }
}

impl<'a> BatchWriter<'a> {
    pub(crate) fn new(
        inventory: &'a Inventory<'a>,
        rules: &'a RuleSet,
        checkpoints: &'a Checkpoints,
        progress: &'a dyn Progress,
    ) -> Self {
        let threads = rayon::current_num_threads();
        let buffers = if threads == 1 { 0 } else { MAX_BUFFERS.min(threads + 1) };
        Self { inventory, rules, checkpoints, progress, free_buffers: buffers.into() }
    }

    /// Writes whichever parts of the batch an earlier attempt did not finish.
    pub(crate) fn write(&self, number: usize, pieces: &[FilePiece]) -> Result<Batch> {
        if let Some(batch) = self.checkpoints.finished_batch(number) {
            self.progress.advance(pieces.iter().map(|piece| piece.size).sum());
            return Ok(batch);
        }
        let (sender, receiver) = mpsc::channel();
        let mut written = BTreeMap::new();
        let mut take_written = || -> Result<()> {
            for (id, batch) in receiver.try_iter() {
                written.insert(id, batch?);
            }
            Ok(())
        };
        let read = rayon::in_place_scope(|scope| {
            self.read(number, pieces, |id, full| {
                let is_buffered = matches!(full, Destination::Buffer(_));
                let sender = sender.clone();
                // The receiver outlives the scope.
                let close = move || drop(sender.send((id, self.close(id, full, None))));
                if is_buffered {
                    scope.spawn(|_| close());
                } else {
                    close();
                }
                // Another thread's failure, such as a full disk, ends the parsing too.
                take_written()
            })
        })?;
        take_written()?;
        written.extend(read);
        let mut all = Batch::default();
        written.into_values().for_each(|batch| all.append(batch));
        Ok(all)
    }

    /// Gives each part that is full to `hand_on`, and finishes the others itself.
    fn read(
        &self,
        number: usize,
        pieces: &[FilePiece],
        hand_on: impl FnMut(PartId, Destination) -> Result<()>,
    ) -> Result<Vec<(PartId, Batch)>> {
        let id = PartId::first(number);
        let mut parts = Parts { writer: self, hand_on, id, current: None, bytes: 0, written: Vec::new() };
        let mut outcomes = Vec::new();
        for piece in pieces {
            let file = &self.inventory.files[piece.file];
            let refs = self.inventory.ref_builder(file);
            let mut receiver = FileParts { parts: &mut parts, file: piece.file, refs };
            outcomes.push(self.inventory.read(file, piece.slice.clone(), &mut receiver)?);
            self.progress.advance(piece.size);
        }
        let Parts { id, current, mut written, .. } = parts;
        let last = current.map_or_else(|| self.open(id, false), Ok)?;
        written.push((id, self.close(id, last, Some(outcomes))?));
        Ok(written)
    }

    /// A thread never waits for a buffer. With none free, the other threads are busy, and it writes the part itself.
    fn open(&self, id: PartId, may_buffer: bool) -> Result<Destination> {
        if let Some(batch) = self.checkpoints.finished(id) {
            return Ok(Destination::Finished(batch));
        }
        let one_less = |free: usize| free.checked_sub(1);
        if may_buffer
            && self.free_buffers.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_less).is_ok()
        {
            return Ok(Destination::Buffer(RecordBuffer::default()));
        }
        Ok(Destination::Files(Box::new(self.create(id)?)))
    }

    fn add(
        &self,
        destination: &mut Destination,
        file: usize,
        reference: &str,
        record: &Record<'_>,
    ) -> Result<()> {
        match destination {
            Destination::Finished(_) => {}
            Destination::Files(files) => self.push(files, file, reference, record)?,
            Destination::Buffer(buffer) => buffer.push(file, reference, record),
        }
        Ok(())
    }

    fn create(&self, id: PartId) -> Result<PartFiles> {
        let path = self.checkpoints.clear(id)?;
        Ok(PartFiles {
            timeline: PartWriter::create(&path)?,
            facts: FactWriter::create(&dart_store::facts_path(&path))?,
            batch: Batch::default(),
        })
    }

    /// The last part of a batch has the `outcomes` of all its pieces.
    fn close(&self, id: PartId, destination: Destination, outcomes: Option<Vec<Outcome>>) -> Result<Batch> {
        let PartFiles { timeline, facts, mut batch } = match destination {
            Destination::Finished(batch) => return Ok(batch),
            Destination::Files(files) => *files,
            Destination::Buffer(buffer) => {
                let mut files = self.create(id)?;
                buffer
                    .try_for_each(|file, reference, record| self.push(&mut files, file, reference, record))?;
                self.free_buffers.fetch_add(1, Ordering::Relaxed);
                files
            }
        };
        timeline.finish()?;
        facts.finish()?;
        batch.correlation_inputs.pack()?;
        batch.is_continued = outcomes.is_none();
        batch.outcomes = outcomes.unwrap_or_default();
        self.checkpoints.save(id, batch)
    }

    fn push(&self, part: &mut PartFiles, file: usize, reference: &str, record: &Record<'_>) -> Result<()> {
        let PartFiles { timeline, facts, batch } = part;
        let rules = self.rules;
        let file = &self.inventory.files[file];
        let ids = |indexes: &[usize]| {
            indexes.iter().map(|&rule| rules.rules()[rule].id.as_str()).collect::<Vec<_>>()
        };
        let matches = rules.matches(record);
        let context = RecordContext {
            reference,
            source: &file.entry.path,
            host: self.inventory.host_of(file).name_for(record),
            rules: &ids(&matches.hits),
            suppressed: &ids(&matches.suppressed),
        };
        timeline.push(record, &context)?;
        facts.push(record, &context)?;
        let hit = matches.hits.iter().map(|&rule| &rules.rules()[rule]);
        for rule in hit.filter(|rule| rule.level == Level::Critical && rule.reported) {
            self.progress.critical_hit(&rule.title, &file.entry.path);
        }
        batch.rules_hit.extend(matches.hits.iter().chain(&matches.suppressed));
        batch.tuned.count(rules, &matches, record, reference);
        if let Some(input) = rules.correlation_input(record, reference, &matches.hits) {
            batch.correlation_inputs.push(&input, record, context.source, context.host)?;
        }
        Ok(())
    }
}
