//! Reads facts back, or draws them from the timeline where a run has none stored.

use std::fs::File;
use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::types::{TimestampMicrosecondType, UInt8Type, UInt64Type};
use arrow_array::{Array, BooleanArray, RecordBatch, StringArray};
use dart_core::{Effect, Fact, IndexedRecord, Slot, StoredRecord, Time, Verb};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReaderBuilder, RowSelection, RowSelectionPolicy};

use super::table::Table;
use super::value::Source;
use super::write::log_of;
use super::{COLUMNS, FactRow, TABLE_KEY, facts_path};
use crate::batch::{self, lacks_column};
use crate::{Result, Timeline};

impl Timeline {
    /// How many facts are stored. Parts whose facts must be drawn again are not counted.
    pub fn stored_fact_count(&self) -> Result<usize> {
        let table = Table::get()?;
        let mut count = 0;
        for part in &self.parts {
            let rows =
                stored(&facts_path(part), table)?.map_or(0, |it| it.metadata().file_metadata().num_rows());
            count = usize::try_from(rows).unwrap_or(0).saturating_add(count);
        }
        Ok(count)
    }

    /// Visits every fact, part by part.
    pub fn each_fact(&self, visit: &mut dyn FnMut(&FactRow<'_>)) -> Result<()> {
        self.fact_parts().iter().try_for_each(|part| part.read(|all| all, visit))
    }

    /// The facts of each part, which several threads can read at once.
    pub fn fact_parts(&self) -> Vec<FactPart<'_>> {
        self.parts.iter().map(|part| FactPart(part)).collect()
    }
}

type Reader = ParquetRecordBatchReaderBuilder<File>;

/// The facts of one part of the timeline. They always come in the same order.
pub struct FactPart<'t>(&'t Path);

impl FactPart<'_> {
    /// Visits every fact quickly. Other slots than these may be left empty, and so may its ref unless it is asked for.
    pub fn skim(&self, slots: &[Slot], with_refs: bool, visit: &mut dyn FnMut(&FactRow<'_>)) -> Result<()> {
        let names = COLUMNS.into_iter().filter(|&name| name != "ref" || with_refs);
        let names = names.chain(slots.iter().map(|slot| slot.name()));
        let narrowed = |reader: Reader| {
            let columns = ProjectionMask::columns(reader.parquet_schema(), names);
            reader.with_projection(columns)
        };
        self.read(narrowed, visit)
    }

    /// Visits the facts whose place in `taken` is true.
    pub fn each_of(&self, taken: &[bool], visit: &mut dyn FnMut(&FactRow<'_>)) -> Result<()> {
        if !taken.contains(&true) {
            return Ok(());
        }
        let table = Table::get()?;
        let Some(reader) = stored(&facts_path(self.0), table)? else {
            let mut taken = taken.iter();
            return visit_derived(self.0, table, &mut |row| {
                taken.next().filter(|&&it| it).map_or((), |_| visit(row))
            });
        };
        let rows = RowSelection::from_filters(&[BooleanArray::from(taken.to_vec())]);
        visit_all(
            reader.with_row_selection(rows).with_row_selection_policy(RowSelectionPolicy::Selectors),
            visit,
        )
    }

    fn read(
        &self,
        narrowed: impl FnOnce(Reader) -> Reader,
        visit: &mut dyn FnMut(&FactRow<'_>),
    ) -> Result<()> {
        let table = Table::get()?;
        match stored(&facts_path(self.0), table)? {
            Some(reader) => visit_all(narrowed(reader), visit),
            None => visit_derived(self.0, table, visit),
        }
    }
}

impl FactRow<'_> {
    /// Visits the fact of a record that was picked out, which always gives one.
    pub fn for_record(record: &StoredRecord, visit: &mut dyn FnMut(&FactRow<'_>)) -> Result<()> {
        visit_fact(record, "", true, Table::get()?, visit);
        Ok(())
    }
}

/// A reader for the stored facts, unless there are none or another release's table made them.
fn stored(path: &Path, table: &Table) -> Result<Option<Reader>> {
    if !path.exists() {
        return Ok(None);
    }
    let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(path)?)?;
    let mut metadata = reader.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    let is_current = metadata.any(|pair| pair.key == TABLE_KEY && pair.value.as_ref() == Some(&table.digest));
    Ok(is_current.then_some(reader))
}

fn visit_all(reader: Reader, visit: &mut dyn FnMut(&FactRow<'_>)) -> Result<()> {
    reader.build()?.try_for_each(|batch| Ok(visit_stored(&batch?, visit).ok_or_else(lacks_column)?))
}

fn visit_stored(batch: &RecordBatch, visit: &mut dyn FnMut(&FactRow<'_>)) -> Option<()> {
    let texts = |name| batch.column_by_name(name).and_then(AsArray::as_string_opt::<i32>);
    let [reference, host, log, rules, verb, effect, ..] = COLUMNS.map(texts);
    let [.., micros, tenths, assumed, numbers] = COLUMNS.map(|name| batch.column_by_name(name));
    let micros = micros?.as_primitive_opt::<TimestampMicrosecondType>()?;
    let tenths = tenths?.as_primitive_opt::<UInt8Type>()?;
    let assumed = assumed?.as_boolean_opt()?;
    let numbers = numbers?.as_primitive_opt::<UInt64Type>()?;
    let slots = Slot::ALL.iter().filter_map(|&slot| Some((slot as usize, texts(slot.name())?)));
    let filled: Vec<_> = slots.filter(|(_, column)| column.null_count() < column.len()).collect();
    // A fact is large and mostly empty, so one is filled again and again.
    let fact = Fact { verb: Verb::Noted, effect: Effect::Happened, values: Default::default() };
    let mut row = FactRow {
        reference: "",
        host: None,
        log: "",
        rules: "",
        time: None,
        is_assumed: false,
        record_number: None,
        fact,
    };
    for index in 0..batch.num_rows() {
        row.reference = text_at(reference, index).unwrap_or_default();
        row.host = text_at(host, index);
        row.log = text_at(log, index)?;
        row.rules = text_at(rules, index)?;
        row.time = micros
            .is_valid(index)
            .then(|| Time::from_parts(micros.value(index), tenths.value(index)))
            .flatten();
        row.is_assumed = assumed.value(index);
        row.record_number = numbers.is_valid(index).then(|| numbers.value(index));
        row.fact.verb = Verb::from_name(text_at(verb, index)?)?;
        row.fact.effect = Effect::from_name(text_at(effect, index)?)?;
        for &(slot, column) in &filled {
            row.fact.values[slot] = text_at(Some(column), index).map(Into::into);
        }
        visit(&row);
    }
    Some(())
}

fn text_at(column: Option<&StringArray>, row: usize) -> Option<&str> {
    column.filter(|it| it.is_valid(row)).map(|it| it.value(row))
}

fn visit_derived(part: &Path, table: &Table, visit: &mut dyn FnMut(&FactRow<'_>)) -> Result<()> {
    let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(part)?)?;
    let columns =
        ProjectionMask::columns(reader.parquet_schema(), batch::RECORD_COLUMNS.into_iter().chain(["rules"]));
    for batch in reader.with_projection(columns).build()? {
        let batch = batch?;
        let hits =
            batch.column_by_name("rules").and_then(AsArray::as_list_opt::<i32>).ok_or_else(lacks_column)?;
        for row in 0..batch.num_rows() {
            let record = batch::read_record(&batch, row)?;
            let ids = hits.value(row);
            let ids = ids.as_string_opt::<i32>().into_iter().flatten().flatten();
            let rules: String = ids.flat_map(|id| [id, "\n"]).collect();
            visit_fact(&record, &rules, !rules.is_empty(), table, visit);
        }
    }
    Ok(())
}

fn visit_fact(
    stored: &StoredRecord,
    rules: &str,
    is_hit: bool,
    table: &Table,
    visit: &mut dyn FnMut(&FactRow<'_>),
) {
    let record = stored.as_record();
    let record = IndexedRecord::new(&record);
    let source = Source { record: &record, artifact: &stored.artifact, time_kind: &stored.time_kind };
    if let Some(fact) = table.fact(source, is_hit) {
        let (log, record_number) = log_of(source);
        visit(&FactRow {
            reference: &stored.reference,
            host: stored.host.as_deref(),
            log,
            rules,
            time: stored.time,
            is_assumed: !stored.assumed.is_empty(),
            record_number,
            fact,
        });
    }
}
