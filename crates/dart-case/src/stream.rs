//! Records and rule hits as JSON lines, with no run folder.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::sync::{Mutex, OnceLock, PoisonError};

use dart_core::{Evidence, Level, Manifest, Outcome, Record, RefBuilder, printable_json};
use dart_sigma::{Rule, RuleSet};
use rayon::prelude::*;
use serde::Serialize;

use crate::batches;
use crate::correlation::CorrelationInputs;
use crate::error::{CaseError, Result};
use crate::inventory::{Block, Inventory, InventoryFile, Receiver};
use crate::packed::Packed;
use crate::{Progress, Settings, Stage};

/// Writes every record, in manifest order.
pub fn parse(evidence: &Evidence, settings: &Settings, out: &mut dyn Write) -> Result<Manifest> {
    let inventory = Inventory::build(evidence, settings, &())?;
    let mut outcomes = Vec::new();
    for file in &inventory.files {
        let mut ref_builder = inventory.ref_builder(file);
        let host = inventory.host_of(file);
        let mut write = |record: &Record<'_>| {
            let reference = ref_builder.next_ref(record);
            let json = ref_builder.json(&reference, record, host)?;
            writeln!(out, "{}", printable_json(&json)).map_err(CaseError::Output)
        };
        outcomes.push(inventory.read(file, None, &mut write)?);
    }
    Ok(inventory.into_manifest(outcomes))
}

/// Writes every rule hit in manifest order, then those of correlation rules.
pub fn hunt(
    evidence: &Evidence,
    rules: &RuleSet,
    settings: &Settings,
    progress: &dyn Progress,
    out: &mut (dyn Write + Send),
) -> Result<Manifest> {
    let inventory = Inventory::build(evidence, settings, progress)?;
    progress.begin(Stage::Parsing, inventory.files.iter().map(|file| file.entry.size).sum());
    let batches = batches::split_into_batches(&inventory);
    let hunt = Hunt {
        inventory: &inventory,
        rules,
        starts: rules.rules().iter().map(|_| OnceLock::new()).collect(),
    };
    let writer =
        Mutex::new(OrderedWriter { out, next: 0, waiting: BTreeMap::new(), written: BatchHits::default() });
    batches.iter().enumerate().par_bridge().try_for_each(|(number, pieces)| {
        let mut batch = BatchHits::default();
        for piece in pieces {
            let mut receiver = hunt.in_file(&inventory.files[piece.file], &mut batch);
            let outcome = inventory.read(receiver.file, piece.slice.clone(), &mut receiver)?;
            batch.outcomes.push(outcome);
            progress.advance(piece.size);
        }
        batch.pack()?;
        writer.lock().unwrap_or_else(PoisonError::into_inner).push(number, batch)
    })?;
    let OrderedWriter { out, written, .. } = writer.into_inner().unwrap_or_else(PoisonError::into_inner);
    hunt.write_correlated(written.correlation_inputs, &written.correlation_records, out)?;
    Ok(inventory.into_manifest(batches::outcomes_by_file(&batches, written.outcomes)))
}

struct Hunt<'h> {
    inventory: &'h Inventory<'h>,
    rules: &'h RuleSet,
    /// For each rule, the start of its hits' lines.
    starts: Vec<OnceLock<String>>,
}

impl<'h> Hunt<'h> {
    fn in_file<'f>(&'f self, file: &'f InventoryFile, hits: &'f mut BatchHits) -> FileHunt<'f> {
        FileHunt { hunt: self, file, refs: self.inventory.ref_builder(file), hits }
    }

    /// A hit's line up to its record.
    fn start_of(&self, rule: usize) -> &str {
        self.starts[rule].get_or_init(|| {
            // Texts and lists of them always serialise.
            let json =
                serde_json::to_string(&HitRule::from_rule(&self.rules.rules()[rule])).unwrap_or_default();
            format!(r#"{{"rule":{},"record":"#, printable_json(&json))
        })
    }

    /// Each hit shows the last of its records.
    fn write_correlated(
        &self,
        inputs: CorrelationInputs,
        records: &Packed,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut hits = inputs.correlate(self.rules)?;
        hits.retain(|(rule, _)| self.rules.rules()[*rule].reported);
        if hits.is_empty() {
            return Ok(());
        }
        let mut shown: HashMap<_, _> =
            hits.iter().filter_map(|(_, hit)| Some((hit.refs.last()?.as_str(), None))).collect();
        records.for_each(|json| {
            // A record starts with its ref.
            if let Some(place) = json.split('"').nth(3).and_then(|reference| shown.get_mut(reference)) {
                *place = Some(json.to_owned());
            }
            Ok(())
        })?;
        hits.iter().try_for_each(|(rule, hit)| {
            let record =
                hit.refs.last().and_then(|last| shown.get(last.as_str())?.as_deref()).unwrap_or("null");
            let refs = serde_json::to_string(&hit.refs)?;
            writeln!(out, r#"{}{record},"correlated":{refs}}}"#, self.start_of(*rule))
                .map_err(CaseError::Output)
        })
    }
}

/// What hunting through one batch or block gave.
#[derive(Default)]
struct BatchHits {
    lines: String,
    outcomes: Vec<Outcome>,
    correlation_inputs: CorrelationInputs,
    /// The whole records behind those inputs.
    correlation_records: Packed,
}

impl BatchHits {
    fn pack(&mut self) -> Result<()> {
        self.correlation_inputs.pack()?;
        Ok(self.correlation_records.pack()?)
    }

    fn append(&mut self, later: Self) {
        self.lines.push_str(&later.lines);
        self.outcomes.extend(later.outcomes);
        self.correlation_inputs.append(later.correlation_inputs);
        self.correlation_records.append(later.correlation_records);
    }
}

struct FileHunt<'f> {
    hunt: &'f Hunt<'f>,
    file: &'f InventoryFile,
    refs: RefBuilder<'f>,
    hits: &'f mut BatchHits,
}

impl Receiver for FileHunt<'_> {
    fn take(&mut self, record: &Record<'_>) -> Result<()> {
        let Hunt { inventory, rules, .. } = *self.hunt;
        let hits = rules.matches(record).hits;
        if hits.is_empty() {
            self.refs.skip(record);
            return Ok(());
        }
        let host = inventory.host_of(self.file);
        let reference = self.refs.next_ref(record);
        let json = self.refs.json(&reference, record, host)?;
        let json = printable_json(&json);
        for &rule in hits.iter().filter(|&&rule| rules.rules()[rule].reported) {
            self.hits.lines.extend([self.hunt.start_of(rule), &json, "}\n"]);
        }
        if let Some(input) = rules.correlation_input(record, &reference, &hits) {
            self.hits.correlation_inputs.push(&input, record, self.refs.source(), host.name_for(record))?;
            self.hits.correlation_records.push_json(&json)?;
        }
        Ok(())
    }

    fn take_blocks(&mut self, blocks: &mut (dyn Iterator<Item = Block<'_>> + Send)) -> Result<()> {
        let Self { hunt, file, .. } = *self;
        let read = |(number, block): (usize, Block<'_>)| {
            let mut hits = BatchHits::default();
            block.read(&mut hunt.in_file(file, &mut hits))?;
            hits.pack()?;
            Ok((number, hits))
        };
        let in_order: BTreeMap<_, _> = blocks.enumerate().par_bridge().map(read).collect::<Result<_>>()?;
        in_order.into_values().for_each(|hits| self.hits.append(hits));
        Ok(())
    }
}

/// Holds a batch's hits until those before it are written.
struct OrderedWriter<'o> {
    out: &'o mut (dyn Write + Send),
    next: usize,
    waiting: BTreeMap<usize, BatchHits>,
    written: BatchHits,
}

impl OrderedWriter<'_> {
    fn push(&mut self, number: usize, batch: BatchHits) -> Result<()> {
        self.waiting.insert(number, batch);
        while let Some(mut batch) = self.waiting.remove(&self.next) {
            self.out.write_all(std::mem::take(&mut batch.lines).as_bytes()).map_err(CaseError::Output)?;
            self.written.append(batch);
            self.next += 1;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct HitRule<'r> {
    id: &'r str,
    title: &'r str,
    level: Level,
    author: &'r str,
    tactics: &'r [String],
    techniques: &'r [String],
}

impl<'r> HitRule<'r> {
    fn from_rule(Rule { id, title, level, author, tactics, techniques, .. }: &'r Rule) -> Self {
        Self { id, title, level: *level, author, tactics, techniques }
    }
}
