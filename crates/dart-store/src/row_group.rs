//! Finds records by ref in one row group of a part, and tells cheaply when it cannot hold them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::hash::BuildHasher;
use std::ops::Bound::{Included, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use arrow_array::cast::AsArray;
use dart_core::StoredRecord;
use foldhash::quality::FixedState;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReaderBuilder, RowSelection, RowSelectionPolicy,
};

use crate::batch::{RECORD_COLUMNS, lacks_column, read_record};
use crate::error::Result;

/// The refs that one lookup asks for, each with its hash.
pub(crate) struct WantedRefs<'r>(BTreeMap<&'r str, u32>);

impl<'r> WantedRefs<'r> {
    pub(crate) fn new(refs: &'r [String]) -> Self {
        Self(refs.iter().map(|reference| (reference.as_str(), short_hash(reference))).collect())
    }
}

pub(crate) struct RowGroup {
    part: PathBuf,
    metadata: ArrowReaderMetadata,
    number: usize,
    /// A hash of each ref with its row, sorted, once a lookup has read them.
    hashes: OnceLock<Vec<(u32, u32)>>,
}

impl RowGroup {
    /// The groups of a part. Only its footer is read.
    pub(crate) fn list(part: &Path) -> Result<Vec<Self>> {
        let metadata = ArrowReaderMetadata::load(&File::open(part)?, Default::default())?;
        let group = |number| Self {
            part: part.to_owned(),
            metadata: metadata.clone(),
            number,
            hashes: OnceLock::new(),
        };
        Ok((0..metadata.metadata().num_row_groups()).map(group).collect())
    }

    pub(crate) fn may_hold(&self, wanted: &WantedRefs<'_>) -> bool {
        self.hashes_in_range(wanted).next().is_some()
    }

    fn hashes_in_range<'w>(&'w self, wanted: &'w WantedRefs<'w>) -> impl Iterator<Item = &'w u32> {
        let bounds = self.ref_range().map(|(lowest, highest)| (Included(lowest), Included(highest)));
        wanted.0.range::<&str, _>(bounds.unwrap_or((Unbounded, Unbounded))).map(|(_, hash)| hash)
    }

    /// Its lowest and highest ref, from Parquet's statistics. They tell apart the groups of one large file.
    fn ref_range(&self) -> Option<(&str, &str)> {
        let columns = self.metadata.metadata().row_group(self.number).columns();
        let statistics = columns.iter().find(|column| column.column_descr().name() == "ref")?.statistics()?;
        let lowest = str::from_utf8(statistics.min_bytes_opt()?).ok()?;
        let highest = str::from_utf8(statistics.max_bytes_opt()?).ok()?;
        (lowest <= highest).then_some((lowest, highest))
    }

    /// Gives the wanted records, and now and then another whose ref has the same hash.
    pub(crate) fn fetch(&self, wanted: &WantedRefs<'_>) -> Result<Vec<StoredRecord>> {
        let hashes = self.hashes()?;
        let rows_of = |&wanted: &u32| {
            let from_first = &hashes[hashes.partition_point(|&(hash, _)| hash < wanted)..];
            from_first.iter().take_while(move |&&(hash, _)| hash == wanted).map(|&(_, row)| row as usize)
        };
        let rows: BTreeSet<_> = self.hashes_in_range(wanted).flat_map(rows_of).collect();
        let rows = RowSelection::from_consecutive_ranges(rows.iter().map(|&row| row..row + 1), hashes.len());
        let mut records = Vec::new();
        if !rows.selects_any() {
            return Ok(records);
        }
        let reader = self.reader(RECORD_COLUMNS)?.with_row_selection_policy(RowSelectionPolicy::Selectors);
        for batch in reader.with_row_selection(rows).build()? {
            let batch = batch?;
            for row in 0..batch.num_rows() {
                records.push(read_record(&batch, row)?);
            }
        }
        Ok(records)
    }

    fn hashes(&self) -> Result<&[(u32, u32)]> {
        if let Some(hashes) = self.hashes.get() {
            return Ok(hashes);
        }
        let mut hashes = Vec::new();
        for batch in self.reader(["ref"])?.build()? {
            let batch = batch?;
            let refs =
                batch.columns().first().and_then(AsArray::as_string_opt::<i32>).ok_or_else(lacks_column)?;
            hashes.extend(refs.iter().map(|own| short_hash(own.unwrap_or_default())));
        }
        let mut hashes: Vec<_> = hashes.into_iter().zip(0..).collect();
        hashes.sort_unstable();
        Ok(self.hashes.get_or_init(|| hashes))
    }

    fn reader(
        &self,
        columns: impl IntoIterator<Item = &'static str>,
    ) -> Result<ParquetRecordBatchReaderBuilder<File>> {
        let columns = ProjectionMask::columns(self.metadata.parquet_schema(), columns);
        let file = File::open(&self.part)?;
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(file, self.metadata.clone());
        Ok(reader.with_row_groups(vec![self.number]).with_projection(columns))
    }
}

fn short_hash(reference: &str) -> u32 {
    FixedState::default().hash_one(reference) as u32
}
