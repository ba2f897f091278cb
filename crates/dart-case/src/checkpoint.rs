//! What is kept of each finished part until the seal, so that a resumed run need not parse it again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use dart_audit::{Run, private};
use dart_core::{Outcome, sha256_of};
use serde::{Deserialize, Serialize};

use crate::CaseError;
use crate::correlation::CorrelationInputs;
use crate::error::Result;

const FOLDER: &str = "unfinished";
/// Raised whenever parts are cut elsewhere, or a checkpoint changes. Another build's parts are then written again.
const LAYOUT: &str = "2";

/// What reading a batch, or one part of it, gave besides the records.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Batch {
    /// One for each piece.
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) correlation_inputs: CorrelationInputs,
    pub(crate) rules_hit: BTreeSet<usize>,
    pub(crate) tuned: crate::tuning::Tally,
    /// Whether another part of the same batch follows.
    #[serde(default)]
    pub(crate) is_continued: bool,
}

impl Batch {
    pub(crate) fn append(&mut self, later: Self) {
        self.outcomes.extend(later.outcomes);
        self.correlation_inputs.append(later.correlation_inputs);
        self.rules_hit.extend(later.rules_hit);
        self.tuned.append(later.tuned);
        self.is_continued = later.is_continued;
    }
}

/// One part of a batch. Names sort as the ids do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartId {
    batch: usize,
    index: usize,
}

impl PartId {
    pub(crate) fn first(batch: usize) -> Self {
        Self { batch, index: 0 }
    }

    pub(crate) fn next(self) -> Self {
        Self { index: self.index + 1, ..self }
    }

    pub(crate) fn is_first(self) -> bool {
        self.index == 0
    }

    /// Relative to the run's folder.
    pub(crate) fn file_name(self) -> String {
        format!("{}/part-{}.parquet", Run::TIMELINE, self.numbers())
    }

    fn numbers(self) -> String {
        let Self { batch, index } = self;
        if self.is_first() { format!("{batch:05}") } else { format!("{batch:05}_{index:05}") }
    }
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// Of the part, and then its facts.
    part_sha256: String,
    batch: Batch,
}

pub(crate) struct Checkpoints {
    segment: PathBuf,
}

/// Whether a file of an interrupted run is one that ingest can take up again.
pub fn is_resumable(name: &str) -> bool {
    [
        format!("{FOLDER}/"),
        format!("{}/part-", Run::TIMELINE),
        format!("{}/part-", Run::FACTS),
        format!("{}/", Run::PROGRAMS),
    ]
    .iter()
    .any(|start| name.starts_with(start))
}

/// Removes the checkpoints. Call it just before the seal.
pub fn discard_checkpoints(segment: &Path) -> io::Result<()> {
    let folder = segment.join(FOLDER);
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

impl Checkpoints {
    /// `evidence` is a digest of all that the parts depend on. It must be the one that an earlier attempt read.
    pub(crate) fn open(segment: &Path, evidence: &str) -> Result<Self> {
        private::create_dir_all(&segment.join(FOLDER))?;
        let path = segment.join(FOLDER).join("evidence");
        match fs::read_to_string(&path).unwrap_or_default() {
            before if before == evidence => {}
            // No part is begun until the digest is written whole.
            before if before.len() < evidence.len() => fs::write(path, evidence)?,
            _ => return Err(CaseError::OtherEvidence),
        }
        let layout = segment.join(FOLDER).join("layout");
        let is_cut_otherwise = fs::read_to_string(&layout).unwrap_or_default() != LAYOUT;
        for name in [Run::TIMELINE, Run::FACTS].map(|name| segment.join(name)) {
            if is_cut_otherwise && name.exists() {
                fs::remove_dir_all(&name)?;
            }
            private::create_dir_all(&name)?;
        }
        if is_cut_otherwise {
            private::write(&layout, LAYOUT)?;
        }
        Ok(Self { segment: segment.to_owned() })
    }

    /// What a batch gave, if an earlier attempt finished all its parts.
    pub(crate) fn finished_batch(&self, number: usize) -> Option<Batch> {
        let mut id = PartId::first(number);
        let mut batch = self.finished(id)?;
        while batch.is_continued {
            id = id.next();
            batch.append(self.finished(id)?);
        }
        Some(batch)
    }

    /// What a part gave, if an earlier attempt finished it.
    pub(crate) fn finished(&self, id: PartId) -> Option<Batch> {
        // One that was cut short does not parse.
        let earlier: Checkpoint =
            serde_json::from_reader(BufReader::new(File::open(self.path(id)).ok()?)).ok()?;
        (self.part_sha256(id).ok()? == earlier.part_sha256).then_some(earlier.batch)
    }

    /// Removes what an earlier attempt left of a part, and gives the path at which to write it.
    pub(crate) fn clear(&self, id: PartId) -> io::Result<PathBuf> {
        let part = self.segment.join(id.file_name());
        let facts = dart_store::facts_path(&part);
        [&part, &facts].into_iter().filter(|file| file.exists()).try_for_each(fs::remove_file)?;
        Ok(part)
    }

    /// Notes that a part and its facts are written.
    pub(crate) fn save(&self, id: PartId, batch: Batch) -> Result<Batch> {
        let checkpoint = Checkpoint { part_sha256: self.part_sha256(id)?, batch };
        let mut file = BufWriter::new(File::create(self.path(id))?);
        serde_json::to_writer(&mut file, &checkpoint)?;
        file.flush()?;
        Ok(checkpoint.batch)
    }

    fn path(&self, id: PartId) -> PathBuf {
        self.segment.join(FOLDER).join(format!("{}.json", id.numbers()))
    }

    fn part_sha256(&self, id: PartId) -> io::Result<String> {
        let part = self.segment.join(id.file_name());
        let facts = File::open(dart_store::facts_path(&part))?;
        Ok(sha256_of(File::open(part)?.chain(facts))?.0)
    }
}
