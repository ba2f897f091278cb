//! The inventory of the evidence: each file's hash, format, companions and host.

mod copies;
mod reading;

use std::collections::{BTreeMap, HashMap, HashSet, btree_map};
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use dart_core::{
    Cancellation, Cancelled, Entry, EntryKind, Evidence, FileEntry, FileStatus, Host, HostFact, Losses,
    Manifest, Outcome, RefBuilder, Warning, Zone, ZoneSource, sha256_of,
};
use dart_parsers::{Parser, Parsers, Source};
use rayon::prelude::*;
pub(crate) use reading::{Block, Receiver};

use crate::recovered::{self, RecoveredFile};
use crate::{Progress, Stage, clocks, hosts};

const LARGE_FILE_BYTES: u64 = 64 << 20;

/// What the examiner says about how to read the evidence.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The hosts' time zone, in place of what the evidence says.
    pub zone: Option<Zone>,
    /// The year of the last line of a log that records none.
    pub year: Option<i16>,
    /// How to read a date such as `3/4/2025` where its own file does not settle it.
    pub date_order: Option<dart_core::DateOrder>,
    /// A private folder for working copies.
    pub scratch: PathBuf,
    /// The built-in parsers, and any that the program has added.
    pub parsers: Parsers,
    /// Stops the work early, with [`CaseError::Cancelled`](crate::CaseError::Cancelled).
    pub cancellation: Cancellation,
    /// Lets a test cut a small file into many parts. A resumed run must be given the same.
    #[doc(hidden)]
    pub part_bytes: Option<usize>,
}

/// One file, and how it is to be read.
pub(crate) struct InventoryFile {
    pub(crate) entry: FileEntry,
    plan: Plan,
    host: usize,
    recovered: Option<RecoveredFile>,
    /// For each record of a recovered file, whether another file gives it. It may be empty if none is.
    repeats: Vec<bool>,
}

impl InventoryFile {
    /// Where in the evidence it lies, or would lie if it were live.
    fn live_path(&self) -> &str {
        self.recovered.as_ref().map_or(&self.entry.path, |file| &file.live_path)
    }
}

#[derive(Clone, Copy)]
enum Plan {
    Parse(&'static Parser),
    Describe,
    /// It cannot be opened, or is read only with another file.
    Nothing,
}

pub(crate) struct Inventory<'e> {
    evidence: &'e Evidence,
    settings: &'e Settings,
    hosts: Vec<Host>,
    /// Sorted by path.
    pub(crate) files: Vec<InventoryFile>,
}

impl<'e> Inventory<'e> {
    /// Hashes and recognises every file, and works out the hosts.
    pub(crate) fn build(
        evidence: &'e Evidence,
        settings: &'e Settings,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let entries: Vec<_> = evidence.entries().collect();
        progress.begin(Stage::Hashing, entries.iter().map(|entry| entry.size).sum());
        let with_drives = recovered::folders_with_drives(entries.iter().map(|entry| entry.path.as_str()));
        let inspect = |entry: &Entry| {
            settings.cancellation.check()?;
            let inspected = inspect_file(entry, evidence, settings, &with_drives);
            progress.advance(entry.size);
            Ok(inspected)
        };
        let inspected =
            entries.par_iter().with_max_len(1).map(|entry| Ok((entry.path.clone(), inspect(entry)?)));
        let mut by_path: BTreeMap<_, _> = inspected.collect::<Result<_, Cancelled>>()?;
        mark_companions(&mut by_path, evidence, inspect)?;
        add_collected_zones(&mut by_path, evidence);

        let (mut files, mut facts): (Vec<_>, Vec<_>) = by_path.into_values().unzip();
        // Live files come first, so that they give a host its present name and zone, and keep their records.
        let mut ranked: Vec<usize> = (0..files.len()).collect();
        ranked.sort_by_key(|&index| files[index].recovered.as_ref().map(RecoveredFile::precedence));
        let facts_by_path: Vec<_> = ranked
            .iter()
            .map(|&index| (files[index].live_path(), std::mem::take(&mut facts[index])))
            .collect();
        let (mut hosts, owners) = hosts::assign(&facts_by_path);
        for (&index, owner) in ranked.iter().zip(owners) {
            files[index].host = owner;
        }
        for host in &mut hosts {
            host.year = settings.year;
            host.date_order = settings.date_order;
            if let Some(zone) = &settings.zone {
                host.offer_zone(zone.clone(), ZoneSource::Examiner);
            }
        }
        let mut inventory = Self { evidence, settings, hosts, files };
        inventory.compare_clocks();
        if inventory.files.iter().any(|file| file.recovered.is_some()) {
            inventory.skip_unchanged(&ranked);
            inventory.find_repeats(&ranked)?;
        }
        Ok(inventory)
    }

    /// Gives a host that states no zone the one that its logs show when they are laid side by side.
    fn compare_clocks(&mut self) {
        let mut logs = vec![Vec::new(); self.hosts.len()];
        for file in &self.files {
            if let Plan::Parse(parser) = file.plan
                && file.recovered.is_none()
            {
                logs[file.host].push((parser, self.source(file)));
            }
        }
        let zones: Vec<_> = logs.par_iter().map(|logs| clocks::infer_zone(logs)).collect();
        for (host, zone) in self.hosts.iter_mut().zip(zones) {
            if let Some(zone) = zone {
                host.offer_zone(zone, ZoneSource::Comparison);
            }
        }
    }

    /// Makes late evidence part of a case, or says why it cannot be.
    pub(crate) fn join_case(&mut self, case: &Manifest, name: Option<&str>) -> Result<(), String> {
        let prefix = self.evidence.prefix();
        if case.files.iter().any(|file| file.path.starts_with(prefix)) {
            return Err(format!("the case's own evidence has a folder {prefix}, where this would go"));
        }
        let known_files: HashSet<_> = case.files.iter().map(|file| &file.sha256).collect();
        if self
            .files
            .iter()
            .all(|file| file.entry.sha256.is_none() || known_files.contains(&file.entry.sha256))
        {
            return Err("the evidence holds no file that the case does not have already".to_owned());
        }
        if name.is_some() && self.hosts.iter().filter(|host| host.name.is_some()).count() > 1 {
            return Err("the evidence is of several hosts, so --host cannot name it".to_owned());
        }
        let mut known_roots = Vec::new();
        for (index, host) in self.hosts.iter_mut().enumerate() {
            if host.root.is_empty() {
                prefix.trim_end_matches('/').clone_into(&mut host.root);
            }
            if let Some(name) = name {
                host.rename(name);
            }
            let is_same = |known: &&Host| host.name.as_deref().is_some_and(|name| known.is_called(name));
            let is_alike = |known: &&Host| is_same(known) || (host.name.is_none() && known.name.is_none());
            known_roots.extend(case.hosts.iter().filter(is_alike).map(|known| (index, known.root.as_str())));
            let Some(known) = case.hosts.iter().find(is_same) else { continue };
            if let Some(name) = &known.name {
                host.rename(name);
            }
            host.active_until = host.active_until.max(known.active_until);
            let states_its_own = host.zone_source().is_some_and(|source| source < ZoneSource::Comparison);
            if let Some(zone) = known.zone().and_then(Zone::named).filter(|_| !states_its_own) {
                host.offer_zone(zone, known.zone_source().unwrap_or(ZoneSource::Settings));
            }
        }
        for (host, root) in known_roots {
            self.skip_copies(host, case, root);
        }
        Ok(())
    }

    /// A second collection of a host repeats many files, whose records would then count twice.
    fn skip_copies(&mut self, host: usize, case: &Manifest, root: &str) {
        let is_read = |file: &&FileEntry| file.outcome.records_read > 0 && hosts::is_under(&file.path, root);
        let known_files: HashMap<_, _> =
            case.files.iter().filter(is_read).map(|it| (&it.sha256, it)).collect();
        for InventoryFile { entry, plan, .. } in self.files.iter_mut().filter(|file| file.host == host) {
            let is_alone = matches!(plan, Plan::Parse(_)) && entry.companions.is_empty();
            let has_same_name =
                |known: &&&FileEntry| known.path.rsplit('/').next() == entry.path.rsplit('/').next();
            let Some(known) = known_files.get(&entry.sha256).filter(has_same_name).filter(|_| is_alone)
            else {
                continue;
            };
            let message = format!("a copy of {}, so its records are not added again", known.path);
            *plan = Plan::Nothing;
            entry.outcome = Outcome::unread(FileStatus::Complete, message);
        }
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Cancelled> {
        self.settings.cancellation.check()
    }

    pub(crate) fn part_bytes(&self) -> Option<usize> {
        self.settings.part_bytes
    }

    /// A hash of all that the records depend on.
    pub(crate) fn digest(&self) -> io::Result<String> {
        let files: Vec<_> = self.files.iter().map(|file| &file.entry).collect();
        Ok(sha256_of(&*serde_json::to_vec(&(files, &self.hosts))?)?.0)
    }

    /// Nothing, for a file that is read whole.
    pub(crate) fn slices(&self, file: &InventoryFile, slice_bytes: u64) -> Vec<Range<u64>> {
        let cuts = match file.plan {
            // Repeats are known by their place among all the file's records.
            Plan::Parse(parser) if file.entry.size > slice_bytes && file.repeats.is_empty() => {
                parser.split_points(self.source(file), slice_bytes)
            }
            _ => Vec::new(),
        };
        let starts = [0].into_iter().chain(cuts.clone());
        let ends = cuts.iter().chain([&file.entry.size]);
        starts.zip(ends).map(|(start, &end)| start..end).filter(|_| !cuts.is_empty()).collect()
    }

    fn source<'s>(&'s self, file: &'s InventoryFile) -> Source<'s> {
        let path = &file.entry.path;
        let host = self.host_of(file);
        Source {
            files: self.evidence,
            path,
            host,
            scratch: &self.settings.scratch,
            parsers: &self.settings.parsers,
        }
    }

    pub(crate) fn host_of(&self, file: &InventoryFile) -> &Host {
        &self.hosts[file.host]
    }

    pub(crate) fn ref_builder<'f>(&self, file: &'f InventoryFile) -> RefBuilder<'f> {
        RefBuilder::new(&file.entry.path, self.hashes(file))
    }

    /// The SHA-256 of the file, then of each companion.
    fn hashes<'f>(&'f self, file: &'f InventoryFile) -> impl Iterator<Item = &'f str> {
        let companions = file.entry.companions.iter().filter_map(|path| {
            Some(&self.files[self.files.binary_search_by(|known| known.entry.path.cmp(path)).ok()?].entry)
        });
        std::iter::once(&file.entry).chain(companions).filter_map(|entry| entry.sha256.as_deref())
    }

    /// `outcomes` are in the order of the files.
    pub(crate) fn into_manifest(self, outcomes: impl IntoIterator<Item = Outcome>) -> Manifest {
        let Losses { damage, absent } = self.evidence.losses();
        let files = self.files.into_iter().zip(outcomes).map(|(file, mut outcome)| {
            // A parser can find nothing wrong with a file that its container gave up only in part.
            for message in damage.get(&file.entry.path).into_iter().flatten() {
                outcome.warnings.push(Warning { at: None, message: message.clone() });
                outcome.status = outcome.status.max(FileStatus::Partial).min(FileStatus::Failed);
            }
            FileEntry { outcome, ..file.entry }
        });
        Manifest {
            format: Manifest::FORMAT,
            hosts: self.hosts,
            files: files.collect(),
            absent: absent.clone(),
        }
    }
}

/// A file, and what it says about its host.
type Inspected = (InventoryFile, Vec<HostFact>);

/// Marks the files that are read only together with another, such as a hive's transaction logs.
fn mark_companions(
    by_path: &mut BTreeMap<String, Inspected>,
    evidence: &Evidence,
    inspect: impl Fn(&Entry) -> Result<Inspected, Cancelled>,
) -> Result<(), Cancelled> {
    let mut companions = Vec::new();
    for (main, _) in by_path.values() {
        companions.extend(main.entry.companions.iter().map(|path| (path.clone(), main.entry.format.clone())));
    }
    for (path, format) in companions {
        let Some(entry) = evidence.entry(&path) else { continue };
        // The companions of a single file lie beside it, and were not listed.
        let was_listed = by_path.contains_key(&path);
        let (file, _) = match by_path.entry(path) {
            btree_map::Entry::Occupied(known) => known.into_mut(),
            btree_map::Entry::Vacant(new) => new.insert(inspect(entry)?),
        };
        if file.entry.sha256.is_some() && (matches!(file.plan, Plan::Describe) || !was_listed) {
            file.plan = Plan::Nothing;
            file.entry.format = format.map(|format| format!("{format}_companion"));
            file.entry.outcome.status = FileStatus::Complete;
        }
    }
    Ok(())
}

/// Attaches each zone that the collection recorded to the first file of its system, and so to that file's host.
fn add_collected_zones(by_path: &mut BTreeMap<String, Inspected>, evidence: &Evidence) {
    for (folder, zone) in evidence.zones() {
        let folder = format!("{}{folder}", evidence.prefix());
        let first = by_path.iter_mut().find(|(path, _)| hosts::is_of_system(path, &folder));
        if let Some((_, (_, facts))) = first {
            facts.push(HostFact::CollectedZone(zone.clone()));
        }
    }
}

fn inspect_file(
    entry: &Entry,
    evidence: &Evidence,
    settings: &Settings,
    with_drives: &HashSet<&str>,
) -> Inspected {
    let path = entry.path.clone();
    let outcome = Outcome::default();
    let known = evidence.provenance(&path).and_then(|provenance| provenance.recovered.as_ref());
    let recovered = RecoveredFile::new(&path, known, &|folder| with_drives.contains(folder));
    let listed = FileEntry {
        path,
        size: entry.size,
        sha256: None,
        format: None,
        companions: Vec::new(),
        recovered: recovered.as_ref().map(|file| file.recovery.clone()),
        outcome,
    };
    let mut file =
        InventoryFile { entry: listed, plan: Plan::Nothing, host: 0, recovered, repeats: Vec::new() };
    let mut facts = Vec::new();
    let mut open = || -> io::Result<()> {
        let hash = || evidence.sha256(&entry.path);
        let examine = || examine(&entry.path, evidence, settings);
        // Each can take a pass over the file.
        let (hashed, examined) =
            if entry.size > LARGE_FILE_BYTES { rayon::join(hash, examine) } else { (hash(), examine()) };
        let (sha256, size) = hashed?;
        file.entry.sha256 = Some(sha256);
        file.entry.size = size;
        file.plan = match examined? {
            Some((parser, found)) => {
                file.entry.format = Some(parser.format.to_owned());
                file.entry.companions = parser.companions(evidence, &entry.path);
                facts = found;
                Plan::Parse(parser)
            }
            None => Plan::Describe,
        };
        Ok(())
    };
    let unread = match &entry.kind {
        EntryKind::File => open().err().map(|error| (FileStatus::Failed, error.to_string())),
        EntryKind::Link { target } => {
            Some((FileStatus::Unsupported, format!("a link to {target}, which is not followed")))
        }
        EntryKind::Special => Some((FileStatus::Unsupported, "a device, socket or pipe".to_owned())),
        EntryKind::KeyFile => Some((FileStatus::Unsupported, EntryKind::KEY_FILE_REASON.to_owned())),
        EntryKind::Unreadable { reason } => Some((FileStatus::Failed, reason.clone())),
    };
    if let EntryKind::Link { target } = &entry.kind {
        facts.extend(Zone::from_link(&entry.path, target).map(HostFact::Zone));
    }
    if file.recovered.as_ref().is_some_and(|file| !file.describes_host()) {
        facts.clear();
    }
    if let Some((status, reason)) = unread {
        file.entry.outcome = Outcome::unread(status, reason);
    }
    (file, facts)
}

/// The file's parser, if it has one, and what the file says about its host.
fn examine(
    path: &str,
    evidence: &Evidence,
    settings: &Settings,
) -> io::Result<Option<(&'static Parser, Vec<HostFact>)>> {
    let Settings { scratch, parsers, .. } = settings;
    let source = Source { files: evidence, path, host: &Host::default(), scratch, parsers };
    Ok(parsers.recognise(evidence, path)?.map(|parser| (parser, parser.host_facts(source))))
}

/// A zero-filled log is not just an unknown file: someone expects records from it.
fn unread_reason(file: &FileEntry) -> Option<String> {
    const EXTENSIONS: [&str; 8] = ["evtx", "evt", "pf", "hve", "lnk", "pcap", "pcapng", "journal"];
    const NAMES: [&str; 11] = [
        "system",
        "software",
        "sam",
        "security",
        "ntuser.dat",
        "usrclass.dat",
        "$mft",
        "$j",
        "srudb.dat",
        "auth.log",
        "audit.log",
    ];
    let name = file.path.rsplit('/').next()?.to_lowercase();
    let is_expected = NAMES.contains(&name.as_str())
        || name.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end));
    let content = if file.size == 0 { "it is empty" } else { "its content is not" };
    is_expected.then(|| format!("it is named like an artifact, but {content}"))
}
