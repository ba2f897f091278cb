//! Works out, before the main pass, which recovered files and records are copies of others.

use std::collections::{BTreeMap, HashMap};

use dart_core::{Cancelled, FileStatus, Outcome, Record};
use dart_parsers::Stopped;
use rayon::prelude::*;

use super::{Inventory, InventoryFile, LARGE_FILE_BYTES, Plan};
use crate::repeats::{self, Fingerprint, Seen};

impl Inventory<'_> {
    /// Leaves a recovered file unread if one before it in `ranked` has the same path on the host and the same content.
    pub(super) fn skip_unchanged(&mut self, ranked: &[usize]) {
        let mut first_of = HashMap::new();
        let mut copies = Vec::new();
        for &index in ranked {
            let file = &self.files[index];
            let path = repeats::without_drive(file.live_path());
            let first =
                *first_of.entry((file.host, path, self.hashes(file).collect::<Vec<_>>())).or_insert(index);
            if first != index && file.recovered.is_some() && !matches!(file.plan, Plan::Nothing) {
                copies.push((index, self.files[first].entry.path.clone()));
            }
        }
        for (index, original) in copies {
            let file = &mut self.files[index];
            let message = format!("a copy of {original}, so its records are not added again");
            file.plan = Plan::Nothing;
            file.entry.outcome = Outcome::unread(FileStatus::Complete, message);
        }
    }

    /// Reads the recovered files, and the live ones that could share records with them, before the main pass.
    pub(super) fn find_repeats(&mut self, ranked: &[usize]) -> Result<(), Cancelled> {
        let mut scopes = BTreeMap::<_, Vec<usize>>::new();
        for &index in ranked {
            let file = &self.files[index];
            if let Plan::Parse(parser) = file.plan {
                let scope = repeats::scope(parser.format, file.live_path());
                scopes.entry((parser.format, file.host, scope)).or_default().push(index);
            }
        }
        let found =
            scopes.par_iter().map(|((format, ..), files)| self.repeats_among(files, Seen::new(format)));
        let found: Vec<_> = found.collect::<Result<_, _>>()?;
        for (index, repeats) in found.into_iter().flatten() {
            self.files[index].repeats = repeats;
        }
        Ok(())
    }

    fn repeats_among(&self, files: &[usize], mut seen: Seen) -> Result<Vec<(usize, Vec<bool>)>, Cancelled> {
        let is_recovered = |index: &usize| self.files[*index].recovered.is_some();
        let mut found = Vec::new();
        if !files.iter().any(is_recovered) || (files.len() == 1 && !seen.finds_repeats_within_a_file()) {
            return Ok(found);
        }
        // Only a few files' fingerprints are held at a time.
        let has_large_file = files.iter().any(|&index| self.files[index].entry.size > LARGE_FILE_BYTES);
        for some in files.chunks(if has_large_file { 2 } else { 2 * rayon::current_num_threads() }) {
            let records = some.par_iter().map(|&index| self.fingerprints(&self.files[index]));
            let records: Vec<_> = records.collect::<Result<_, _>>()?;
            let repeats = some.iter().zip(records).map(|(&index, records)| (index, seen.add(&records)));
            found.extend(repeats.filter(|(index, _)| is_recovered(index)));
        }
        Ok(found)
    }

    fn fingerprints(&self, file: &InventoryFile) -> Result<Vec<Fingerprint>, Cancelled> {
        let mut fingerprints = Vec::new();
        let mut buffer = Vec::new();
        let read = self.read_into(file, None, &mut |record: &Record<'_>| {
            fingerprints.push(repeats::fingerprint(record, &file.entry.path, &mut buffer));
            self.check_cancelled().map_err(|_| Stopped)
        });
        read.map(|_| fingerprints).map_err(|_| Cancelled)
    }
}
