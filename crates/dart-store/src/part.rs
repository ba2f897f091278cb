//! Writes one Parquet part of the timeline.

use std::fmt::Write as _;
use std::fs::File;
use std::path::Path;

use arrow_array::RecordBatch;
use arrow_array::builder::{ArrayBuilder, StringBuilder, TimestampMicrosecondBuilder, UInt8Builder};
use dart_core::{IndexedRecord, Record, SharedField, Value};
use parquet::file::metadata::{KeyValue, ParquetMetaDataReader};
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use crate::column::{Numbers, TextLists, Texts};
use crate::error::{Result, TimelineError};
use crate::links::{Links, Traffic, record_summary, stated_time};
use crate::parquet_writer::{ColumnBuilders, GROUP_ROWS, ParquetWriter};

/// Raised whenever a column is added, removed or changes its meaning.
const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "dart.format";
const GROUP_BYTES: usize = 8 << 20;
/// To fetch a record, its page of fields is unpacked whole.
const PAGE_BYTES: usize = 256 << 10;
/// A page's size is checked after this many rows.
const PAGE_STEP_ROWS: usize = 256;
/// The columns by whose range in a row group a query can skip it. Finding the range of the others would be wasted.
const RANGED: [&str; 5] = ["ref", "time", "event_id", "channel", "artifact"];
/// A dictionary would only make these columns larger.
const MOSTLY_DISTINCT: [&str; 3] = ["ref", "locator", "fields"];

/// A record's ref, file and host, and what the rules said of it.
pub struct RecordContext<'a> {
    /// The record's ref.
    pub reference: &'a str,
    /// Its file, relative to the evidence root.
    pub source: &'a str,
    /// Its host.
    pub host: Option<&'a str>,
    /// The ids of the rules that matched.
    pub rules: &'a [&'a str],
    /// The rules that matched and that an exception hid.
    pub suppressed: &'a [&'a str],
}

/// Writes records to one part of the timeline.
pub struct PartWriter {
    writer: ParquetWriter<Columns>,
    /// A buffer for a record's fields, kept to save an allocation for each.
    json: Vec<u8>,
}

impl PartWriter {
    /// Creates the file, which must not exist.
    pub fn create(path: &Path) -> Result<Self> {
        let version = KeyValue::new(FORMAT_KEY.into(), FORMAT.to_string());
        let mut properties = WriterProperties::builder()
            .set_statistics_enabled(EnabledStatistics::None)
            .set_write_batch_size(PAGE_STEP_ROWS)
            .set_column_data_page_size_limit("fields".into(), PAGE_BYTES);
        for name in RANGED {
            properties = properties.set_column_statistics_enabled(name.into(), EnabledStatistics::Chunk);
        }
        for name in MOSTLY_DISTINCT {
            properties = properties.set_column_dictionary_enabled(name.into(), false);
        }
        Ok(Self { writer: ParquetWriter::create(path, version, properties)?, json: Vec::new() })
    }

    /// Adds a record.
    pub fn push(&mut self, record: &Record<'_>, context: &RecordContext<'_>) -> Result<()> {
        self.json.clear();
        record.write_fields_json(&mut self.json)?;
        let fields = str::from_utf8(&self.json).map_err(std::io::Error::other)?;
        self.writer.push(|columns| {
            columns.push_origin(record, context);
            columns.push_extracted(&IndexedRecord::new(record), context);
            columns.fields.append_value(fields);
        })
    }

    /// Writes the last rows and closes the file.
    pub fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}

/// Refuses a part whose columns this release could misread.
pub(crate) fn check_format(part: &Path) -> Result<()> {
    let metadata = ParquetMetaDataReader::new().parse_and_finish(&File::open(part)?)?;
    let mut stated = metadata.file_metadata().key_value_metadata().into_iter().flatten();
    let stated =
        stated.find(|pair| pair.key == FORMAT_KEY).and_then(|pair| pair.value.as_ref()?.parse().ok());
    let part = part.to_owned();
    match stated {
        Some(format) if format <= FORMAT => Ok(()),
        Some(format) => Err(TimelineError::NewerFormat { part, format, known: FORMAT }),
        None => Err(TimelineError::NotAPart(part)),
    }
}

#[derive(Default)]
struct Columns {
    reference: StringBuilder,
    artifact: StringBuilder,
    source: StringBuilder,
    locator: StringBuilder,
    host: Texts,
    time: TimestampMicrosecondBuilder,
    time_100ns: UInt8Builder,
    time_kind: StringBuilder,
    assumed: TextLists,
    channel: Texts,
    provider: Texts,
    event_id: Numbers,
    event_record_id: Numbers,
    shared: [Texts; SharedField::ALL.len()],
    process_guid: Texts,
    parent_guid: Texts,
    process_id: Numbers,
    parent_id: Numbers,
    logon_id: Numbers,
    source_address: Texts,
    port: Numbers,
    domain: Texts,
    stated_time: Texts,
    rules: TextLists,
    suppressed: TextLists,
    summary: Texts,
    /// A row is added here last, so its length is the number of the row being added.
    fields: StringBuilder,
}

impl Columns {
    /// Where and when the record is from.
    fn push_origin(&mut self, record: &Record<'_>, context: &RecordContext<'_>) {
        let row = self.fields.len();
        self.reference.append_value(context.reference);
        self.artifact.append_value(record.artifact);
        self.source.append_value(context.source);
        // Writing to a builder cannot fail, and the next append ends the value.
        let _ = write!(self.locator, "{}", record.locator);
        self.locator.append_value("");
        self.host.set(row, context.host);
        self.time.append_option(record.time.map(dart_core::Time::unix_micros));
        self.time_100ns.append_option(record.time.map(dart_core::Time::tenths_of_microsecond));
        self.time_kind.append_value(record.time_kind);
        self.assumed.set(row, record.assumed.labels());
    }

    /// The values that most queries use, copied out of its fields.
    fn push_extracted(&mut self, record: &IndexedRecord<'_>, context: &RecordContext<'_>) {
        let row = self.fields.len();
        let event_id = record.event_id();
        if let Some(id) = event_id {
            self.channel.set(row, record.text("Channel"));
            self.provider.set(row, record.text("Provider_Name"));
            self.event_id.set(row, Some(id.into()));
            self.event_record_id.set(row, record.get("EventRecordID").and_then(Value::as_u64));
        }
        self.shared.iter_mut().zip(record.shared_fields()).for_each(|(column, value)| column.set(row, value));

        let links = Links::from_record(record, event_id);
        self.process_guid.set(row, links.process_guid);
        self.parent_guid.set(row, links.parent_guid);
        self.process_id.set(row, links.process_id);
        self.parent_id.set(row, links.parent_id);
        self.logon_id.set(row, links.logon_id);

        let traffic = Traffic::from_record(record, event_id);
        self.source_address.set(row, traffic.source_address);
        self.port.set(row, traffic.port);
        self.domain.set(row, traffic.domain);
        self.stated_time.set(row, stated_time(record, event_id));

        self.rules.set(row, context.rules.iter().copied());
        self.suppressed.set(row, context.suppressed.iter().copied());
        if !context.rules.is_empty() {
            self.summary.set(row, record_summary(record.record));
        }
    }
}

impl ColumnBuilders for Columns {
    fn is_full(&self) -> bool {
        self.fields.len() >= GROUP_ROWS || self.fields.values_slice().len() >= GROUP_BYTES
    }

    fn take(&mut self) -> Result<RecordBatch> {
        let rows = self.fields.len();
        let before = [
            ("ref", ArrayBuilder::finish(&mut self.reference)),
            ("artifact", ArrayBuilder::finish(&mut self.artifact)),
            ("source", ArrayBuilder::finish(&mut self.source)),
            ("locator", ArrayBuilder::finish(&mut self.locator)),
            ("host", self.host.take(rows)),
            ("time", ArrayBuilder::finish(&mut self.time)),
            ("time_100ns", ArrayBuilder::finish(&mut self.time_100ns)),
            ("time_kind", ArrayBuilder::finish(&mut self.time_kind)),
            ("assumed", self.assumed.take(rows)),
            ("channel", self.channel.take(rows)),
            ("provider", self.provider.take(rows)),
            ("event_id", self.event_id.take(rows)),
            ("event_record_id", self.event_record_id.take(rows)),
        ];
        let shared = SharedField::ALL
            .iter()
            .zip(&mut self.shared)
            .map(|(shared, column)| (shared.name(), column.take(rows)));
        let after = [
            ("process_guid", self.process_guid.take(rows)),
            ("parent_guid", self.parent_guid.take(rows)),
            ("process_id", self.process_id.take(rows)),
            ("parent_id", self.parent_id.take(rows)),
            ("logon_id", self.logon_id.take(rows)),
            ("source_address", self.source_address.take(rows)),
            ("port", self.port.take(rows)),
            ("domain", self.domain.take(rows)),
            ("stated_time", self.stated_time.take(rows)),
            ("rules", self.rules.take(rows)),
            ("suppressed", self.suppressed.take(rows)),
            ("gist", self.summary.take(rows)),
            ("fields", ArrayBuilder::finish(&mut self.fields)),
        ];
        let columns = before.into_iter().chain(shared).chain(after);
        Ok(RecordBatch::try_from_iter_with_nullable(columns.map(|(name, array)| (name, array, true)))?)
    }
}
