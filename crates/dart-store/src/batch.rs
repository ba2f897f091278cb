//! Reads records out of the Arrow batches that a part gives.

use arrow_array::cast::AsArray;
use arrow_array::types::{TimestampMicrosecondType, UInt8Type};
use arrow_array::{Array, RecordBatch};
use arrow_schema::ArrowError;
use dart_core::{StoredFields, StoredRecord, Time};

use crate::error::Result;

/// The columns that [`read_record`] needs.
pub(crate) const RECORD_COLUMNS: [&str; 10] =
    ["ref", "artifact", "source", "locator", "host", "time", "time_100ns", "time_kind", "assumed", "fields"];

pub(crate) fn lacks_column() -> ArrowError {
    ArrowError::SchemaError("a part lacks a column".into())
}

pub(crate) fn read_record(batch: &RecordBatch, row: usize) -> Result<StoredRecord> {
    let fields = StoredFields::from_json(text(batch, "fields", row).ok_or_else(lacks_column)?)?;
    Ok(record_with_fields(batch, row, fields).ok_or_else(lacks_column)?)
}

fn text<'b>(batch: &'b RecordBatch, column: &str, row: usize) -> Option<&'b str> {
    let texts = batch.column_by_name(column)?.as_string_opt::<i32>()?;
    texts.is_valid(row).then(|| texts.value(row))
}

fn record_with_fields(batch: &RecordBatch, row: usize, fields: StoredFields) -> Option<StoredRecord> {
    let owned = |column| text(batch, column, row).map(str::to_owned);
    let micros = batch.column_by_name("time")?.as_primitive_opt::<TimestampMicrosecondType>()?;
    let tenths = batch.column_by_name("time_100ns")?.as_primitive_opt::<UInt8Type>()?;
    let assumed = batch.column_by_name("assumed")?.as_list_opt::<i32>()?.value(row);
    Some(StoredRecord {
        reference: owned("ref")?,
        artifact: owned("artifact")?,
        source: owned("source")?,
        locator: owned("locator")?,
        host: owned("host"),
        time: micros.is_valid(row).then(|| Time::from_parts(micros.value(row), tenths.value(row))).flatten(),
        time_kind: owned("time_kind")?,
        assumed: assumed.as_string_opt::<i32>()?.iter().flatten().map(str::to_owned).collect(),
        fields,
    })
}
