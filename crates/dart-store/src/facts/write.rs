//! Writes the facts of one part.

use std::path::Path;

use arrow_array::RecordBatch;
use arrow_array::builder::{ArrayBuilder, BooleanBuilder, TimestampMicrosecondBuilder, UInt8Builder};
use dart_core::{IndexedRecord, Record, Slot, Time, Value};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use sha2::{Digest, Sha256};

use super::table::Table;
use super::value::Source;
use super::{COLUMNS, FactRow, TABLE_KEY};
use crate::column::{Numbers, Texts};
use crate::parquet_writer::{ColumnBuilders, GROUP_ROWS, ParquetWriter};
use crate::{RecordContext, Result};

/// Draws facts from records, and writes them to the file that goes with one part of the timeline.
pub struct FactWriter {
    table: &'static Table,
    writer: ParquetWriter<Columns>,
}

impl FactWriter {
    /// Creates the file, which must not exist. [`facts_path`](crate::facts_path) says where it belongs.
    pub fn create(path: &Path) -> Result<Self> {
        let table = Table::get()?;
        let version = KeyValue::new(TABLE_KEY.into(), table.digest.clone());
        let properties = WriterProperties::builder()
            .set_statistics_enabled(EnabledStatistics::None)
            .set_column_dictionary_enabled("ref".into(), false);
        Ok(Self { table, writer: ParquetWriter::create(path, version, properties)? })
    }

    /// Adds the record's fact, if it gives one.
    pub fn push(&mut self, record: &Record<'_>, context: &RecordContext<'_>) -> Result<()> {
        let indexed = IndexedRecord::new(record);
        let source = Source { record: &indexed, artifact: record.artifact, time_kind: record.time_kind };
        let Some(fact) = self.table.fact(source, !context.rules.is_empty()) else { return Ok(()) };
        let rules: String = context.rules.iter().flat_map(|id| [id, "\n"]).collect();
        let (log, record_number) = log_of(source);
        let row = FactRow {
            reference: context.reference,
            host: context.host,
            log,
            rules: &rules,
            time: record.time,
            is_assumed: record.assumed.labels().next().is_some(),
            record_number,
            fact,
        };
        self.writer.push(|columns| columns.push(&row))
    }

    /// Writes the last rows and closes the file.
    pub fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}

/// The event log and the record's number in it, or else the artifact.
pub(super) fn log_of(Source { record, artifact, .. }: Source<'_>) -> (&str, Option<u64>) {
    match record.text("Channel") {
        Some(channel) => (channel, record.get("EventRecordID").and_then(Value::as_u64)),
        None => (artifact, record.text("event_uid").and_then(number_of_uid)),
    }
}

/// A cloud event's id is the same in every export of it, as a Windows event's number is.
fn number_of_uid(uid: &str) -> Option<u64> {
    Sha256::digest(uid).first_chunk().copied().map(u64::from_le_bytes)
}

#[derive(Default)]
struct Columns {
    texts: [Texts; 6],
    time: TimestampMicrosecondBuilder,
    time_100ns: UInt8Builder,
    is_assumed: BooleanBuilder,
    record_number: Numbers,
    slots: [Texts; Slot::COUNT],
}

impl Columns {
    fn push(&mut self, row: &FactRow<'_>) {
        let number = self.time.len();
        let verb = row.fact.verb.name();
        let effect = row.fact.effect.name();
        let texts = [Some(row.reference), row.host, Some(row.log), Some(row.rules), Some(verb), Some(effect)];
        self.texts.iter_mut().zip(texts).for_each(|(column, text)| column.set(number, text));
        self.time.append_option(row.time.map(Time::unix_micros));
        self.time_100ns.append_option(row.time.map(Time::tenths_of_microsecond));
        self.is_assumed.append_value(row.is_assumed);
        self.record_number.set(number, row.record_number);
        self.slots
            .iter_mut()
            .zip(&row.fact.values)
            .for_each(|(column, value)| column.set(number, value.as_deref()));
    }
}

impl ColumnBuilders for Columns {
    fn is_full(&self) -> bool {
        self.time.len() >= GROUP_ROWS
    }

    fn take(&mut self) -> Result<RecordBatch> {
        let rows = self.time.len();
        let others: [&mut dyn ArrayBuilder; 3] = [&mut self.time, &mut self.time_100ns, &mut self.is_assumed];
        let others =
            others.map(|builder| builder.finish()).into_iter().chain([self.record_number.take(rows)]);
        let texts = self.texts.iter_mut().map(|column| column.take(rows));
        let arrays = texts.chain(others).chain(self.slots.iter_mut().map(|column| column.take(rows)));
        let names = COLUMNS.into_iter().chain(Slot::ALL.iter().map(|slot| slot.name()));
        Ok(RecordBatch::try_from_iter_with_nullable(
            names.zip(arrays).map(|(name, array)| (name, array, true)),
        )?)
    }
}
