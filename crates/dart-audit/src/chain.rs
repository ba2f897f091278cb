//! Appends to the audit log, stores results, and seals.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use crate::earlier_entries::EarlierEntries;
use crate::entry::{FIRST_PREV_HASH, SEAL, stringify_inexact};
use crate::error::{AtPath, Result};
use crate::files::{self, FORMAT, LOG, RESULTS, Seal};
use crate::lock::Lock;
use crate::{AuditError, Entry, Outcome, Run, private};

/// The open end of a run's chain: its first segment, or an addendum.
pub struct Chain {
    /// The last is the one being written.
    segments: Vec<PathBuf>,
    log: File,
    index: LogIndex,
    /// Given up at the seal.
    lock: Option<Lock>,
    /// A write failed. The log may end in mid-entry, so nothing more can follow.
    is_broken: bool,
    /// The script that the next entry is for.
    script: Option<String>,
    /// In a resumed run, what was logged before the interruption and has not been done again yet.
    pub(crate) earlier_entries: EarlierEntries,
}

/// What the chain needs to know of the entries in the log.
struct LogIndex {
    head: String,
    /// By audit id.
    logged: HashMap<String, Logged>,
    /// The results that the segment being written holds.
    stored: HashSet<String>,
    /// By name, the audit id of the newest entry.
    newest: HashMap<String, String>,
}

/// Where one entry's result is, and whether a claim may cite it.
struct Logged {
    segment: usize,
    is_call: bool,
    has_custom_method: bool,
    tool_name: String,
    outcome: Outcome,
    result_digest: String,
}

impl LogIndex {
    fn empty() -> Self {
        Self {
            head: FIRST_PREV_HASH.to_owned(),
            logged: HashMap::new(),
            stored: HashSet::new(),
            newest: HashMap::new(),
        }
    }

    /// Also says whether the run's last segment is sealed.
    fn from_run(run: &Run) -> Result<(Self, bool)> {
        let mut index = Self::empty();
        let mut is_sealed = false;
        run.each_entry(|segment, entry| {
            let is_seal = entry.tool_name == SEAL;
            is_sealed = is_seal && segment + 1 == run.segments().len();
            index.add(segment, entry);
            if is_seal {
                index.stored.clear();
            }
            Ok(())
        })?;
        Ok((index, is_sealed))
    }

    fn add(&mut self, segment: usize, entry: Entry) {
        let is_call = entry.is_call();
        let has_custom_method = !entry.args["method"].is_null();
        let Entry { audit_id, tool_name, outcome, result_digest, entry_hash, .. } = entry;
        self.newest.insert(tool_name.clone(), audit_id.clone());
        self.head = entry_hash;
        self.stored.insert(result_digest.clone());
        let logged = Logged { segment, is_call, has_custom_method, tool_name, outcome, result_digest };
        self.logged.insert(audit_id, logged);
    }

    fn newest_named(&self, name: &str) -> Option<&Logged> {
        self.logged.get(self.newest.get(name)?)
    }
}

impl Chain {
    /// Starts a run in a folder that has no log yet, and makes the folder private to its owner.
    pub fn start(run: &Path) -> Result<Self> {
        private::create_dir_all(run).at(run)?;
        let chain = Self::open(vec![run.to_owned()], LogIndex::empty(), Lock::take(run)?, true)?;
        private::restrict(run);
        Ok(chain)
    }

    /// Starts the next addendum of a sealed run.
    pub fn extend(run: &Run) -> Result<Self> {
        let lock = Lock::take(run.folder())?;
        let (index, true) = LogIndex::from_run(run)? else {
            let folder = run.folder().display();
            return Err(AuditError::Unusable(format!(
                "{folder} is not sealed: it is in use, or was interrupted"
            )));
        };
        let mut segments = run.segments().to_vec();
        segments.push(files::addendum_folder(run.folder(), segments.len()));
        Self::open(segments, index, lock, true)
    }

    /// Continues the last segment, which is not sealed.
    pub(crate) fn reopen(run: &Run, lock: Lock) -> Result<Self> {
        Self::open(run.segments().to_vec(), LogIndex::from_run(run)?.0, lock, false)
    }

    fn open(segments: Vec<PathBuf>, index: LogIndex, lock: Lock, is_new: bool) -> Result<Self> {
        let folder = &segments[segments.len() - 1];
        private::create_dir_all(&folder.join(RESULTS)).at(folder)?;
        let path = folder.join(LOG);
        // Only one writer can create the log, so two cannot share a segment even where there are no locks.
        let log = private::options().append(true).create_new(is_new).open(&path).at(&path)?;
        Ok(Self {
            segments,
            log,
            index,
            lock: Some(lock),
            is_broken: false,
            script: None,
            earlier_entries: EarlierEntries::default(),
        })
    }

    /// The folder of the segment being written. Files put here are bound by the seal.
    pub fn folder(&self) -> &Path {
        &self.segments[self.segments.len() - 1]
    }

    /// Writes one of the segment's own files, and gives its SHA-256.
    pub fn write_json(&self, name: &str, content: &impl Serialize) -> Result<String> {
        let path = self.folder().join(name);
        // Findings can be tens of megabytes, so they are not held as text.
        let write = |file| {
            let mut file = std::io::BufWriter::with_capacity(1 << 16, file);
            serde_json::to_writer_pretty(&mut file, content)?;
            file.write_all(b"\n")?;
            file.flush()
        };
        private::create_new(&path).and_then(write).at(&path)?;
        files::sha256_of_file(&path)
    }

    /// Links the next entry to the script with this audit id.
    pub fn for_script(&mut self, script: Option<&str>) -> &mut Self {
        self.script = script.map(str::to_owned);
        self
    }

    /// The stored result of the newest entry of this name, in any segment.
    pub fn newest_result(&self, name: &str) -> Result<Option<Value>> {
        let Some(logged) = self.index.newest_named(name) else { return Ok(None) };
        let bytes = files::read_result(&self.segments[logged.segment], &logged.result_digest)?;
        Ok(Some(serde_json::from_slice(&bytes)?))
    }

    /// Whether the segment being written has an entry of this name.
    pub fn segment_has_entry(&self, name: &str) -> bool {
        self.index.newest_named(name).is_some_and(|logged| logged.segment + 1 == self.segments.len())
    }

    /// Stores the result and logs the call. Gives the audit id.
    pub fn append(
        &mut self,
        tool_name: &str,
        args: Value,
        outcome: Outcome,
        result: &impl Serialize,
    ) -> Result<String> {
        if tool_name == SEAL {
            return Err(AuditError::Unusable(format!("{SEAL} is the name of the closing entry")));
        }
        self.write(tool_name, args, outcome, &serde_json::to_vec(result)?)
    }

    fn write(&mut self, tool_name: &str, mut args: Value, outcome: Outcome, result: &[u8]) -> Result<String> {
        if self.lock.is_none() {
            return Err(AuditError::Unusable("the run is sealed".into()));
        } else if self.is_broken {
            return Err(AuditError::Unusable("an earlier entry could not be written".into()));
        }
        stringify_inexact(&mut args, 0);
        let audit_id = Entry::id_of(self.index.logged.len() as u64 + 1);
        let mut entry = Entry {
            audit_id: audit_id.clone(),
            timestamp: format!("{:.6}", jiff::Timestamp::now()),
            tool_name: tool_name.to_owned(),
            args,
            outcome,
            result_digest: files::sha256(result),
            script: self.script.take(),
            prev_hash: self.index.head.clone(),
            entry_hash: String::new(),
        };
        if let Some(audit_id) = self.earlier_entries.id_of(&entry)? {
            return Ok(audit_id);
        }
        entry.entry_hash = entry.computed_hash()?;
        self.store(&entry, result).inspect_err(|_| self.is_broken = true)?;
        self.index.add(self.segments.len() - 1, entry);
        Ok(audit_id)
    }

    /// The result goes first, and is never written twice: a kill cannot spoil what an entry binds.
    fn store(&mut self, entry: &Entry, result: &[u8]) -> Result<()> {
        if !self.index.stored.contains(&entry.result_digest) {
            let path = self.folder().join(files::result_name(&entry.result_digest)?);
            private::write(&path, result).at(&path)?;
        }
        let mut line = entry.canonical()?;
        line.push(b'\n');
        self.log.write_all(&line).at(&self.folder().join(LOG))
    }

    /// Whether a call set the thresholds of the trace that answered it.
    pub(crate) fn has_custom_method(&self, audit_id: &str) -> bool {
        self.index.logged.get(audit_id).is_some_and(|logged| logged.has_custom_method)
    }

    pub(crate) fn tool_of(&self, audit_id: &str) -> Option<&str> {
        self.index.logged.get(audit_id).map(|logged| logged.tool_name.as_str())
    }

    /// The stored result of a call that succeeded.
    pub(crate) fn result_of(&self, audit_id: &str) -> Result<Vec<u8>> {
        match self.index.logged.get(audit_id) {
            None => Err(AuditError::Refused(format!("no call has the audit id {audit_id:?}"))),
            Some(logged) if logged.outcome != Outcome::Ok => {
                Err(AuditError::Refused(format!("call {audit_id} did not succeed, so it shows nothing")))
            }
            Some(logged) if !logged.is_call => {
                Err(AuditError::Refused(format!("{audit_id} is not the call of a tool, so it shows nothing")))
            }
            Some(logged) => files::read_result(&self.segments[logged.segment], &logged.result_digest),
        }
    }

    /// Binds every file of the segment and closes it. Gives the chain's head.
    pub fn seal(&mut self) -> Result<String> {
        let folder = self.folder().to_owned();
        let mut seal = Seal { format: FORMAT, files: Default::default() };
        for name in files::files_of(&folder, self.segments.len() == 1)? {
            if !name.starts_with(&format!("{RESULTS}/")) {
                let digest = files::sha256_of_file(&folder.join(&name))?;
                seal.files.insert(name, digest);
            }
        }
        let args = json!({ "entries": self.index.logged.len() + 1 });
        self.write(SEAL, args, Outcome::Ok, &serde_json::to_vec(&seal)?)?;
        self.lock = None;
        self.log.sync_all().at(&folder.join(LOG))?;
        Ok(self.index.head.clone())
    }
}
