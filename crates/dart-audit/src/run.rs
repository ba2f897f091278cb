//! Reads a run folder.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{AtPath, Result};
use crate::files::{self, FORMAT, LOG, RESULTS};
use crate::{AuditError, Entry, Scratch};

/// `out/<tier>/<case>/<timestamp>`
const MAX_RUN_DEPTH: usize = 3;

/// A run folder, open for reading. Opening checks nothing: [`verify()`](crate::verify()) does.
pub struct Run {
    /// The run folder itself, then each addendum.
    segments: Vec<PathBuf>,
    /// Where a bundle was unpacked.
    _unpacked: Option<Scratch>,
}

impl Run {
    /// The manifest of the extraction, in a segment whose evidence came out of an archive or disk image.
    pub const COLLECTION: &str = "collection.json";
    /// The list of evidence files.
    pub const MANIFEST: &str = "manifest.json";
    /// The rules that were loaded, skipped and matched.
    pub const RULES: &str = "rules.json";
    /// The folder of a segment that holds its timeline parts.
    pub const TIMELINE: &str = "timeline";
    /// The folder of the facts that were drawn from the timeline's parts.
    pub const FACTS: &str = "facts";
    /// The audit log of a segment.
    pub const LOG: &str = LOG;
    /// The folder of a segment that holds outside programs' raw output, and the timeline parts made from it.
    pub const PROGRAMS: &str = "programs";
    /// The entry that records one use of an outside program or service.
    pub const PROGRAM_RUN: &str = "program.run";

    /// Opens a run folder, its `audit.jsonl` or a fleet's newest correlation; with no path, the newest run under `out/`.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let folder = match path {
            None => Self::newest_under(Path::new("out")).ok_or_else(|| {
                AuditError::Unusable("there is no run under out/; name a run folder".into())
            })?,
            Some(path) if path.is_file() && path.ends_with(LOG) => path.with_file_name("."),
            Some(path) if path.join(LOG).exists() => path.to_owned(),
            Some(path) => {
                files::newest_correlation(path).map_or_else(|| path.to_owned(), |(_, newest)| newest)
            }
        };
        if ![LOG, RESULTS, Self::MANIFEST].iter().any(|name| folder.join(name).exists()) {
            return Err(AuditError::Unusable(format!("{} is not a run: it has no {LOG}", folder.display())));
        }
        let addenda =
            (1..).map(|number| files::addendum_folder(&folder, number)).take_while(|next| next.is_dir());
        Ok(Self { segments: std::iter::once(folder.clone()).chain(addenda).collect(), _unpacked: None })
    }

    /// Keeps the folder that a bundle was unpacked into for as long as the run is open.
    pub(crate) fn keeping(self, unpacked: Scratch) -> Self {
        Self { _unpacked: Some(unpacked), ..self }
    }

    /// The run folder, which is also the first segment.
    pub fn folder(&self) -> &Path {
        &self.segments[0]
    }

    /// The run folder, then the folder of each addendum.
    pub fn segments(&self) -> &[PathBuf] {
        &self.segments
    }

    /// The newest version of one of the run's files.
    pub fn newest(&self, name: &str) -> Option<PathBuf> {
        self.segments.iter().rev().map(|segment| segment.join(name)).find(|path| path.is_file())
    }

    /// Reads the newest version of one of the run's JSON files, unless a later release wrote it.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let missing = || AuditError::Unusable(format!("{} has no {name}", self.folder().display()));
        Self::read_file(&self.newest(name).ok_or_else(missing)?)
    }

    /// Reads a JSON file of any segment, unless a later release wrote it.
    pub fn read_file<T: DeserializeOwned>(path: &Path) -> Result<T> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let damaged = |error| AuditError::Damaged(format!("{}: {error}", path.display()));
        let bytes = fs::read(path).at(path)?;
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }
        // This release's files state it first, which spares a large one from being parsed twice.
        let mut start = bytes.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
        if !format!(r#"{{"format":{FORMAT},"#).bytes().all(|byte| start.next() == Some(byte)) {
            refuse_newer(&name, serde_json::from_slice(&bytes).map_or(0, |Versioned { format }| format))?;
        }
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    /// Visits every entry in order, with the index of its segment. It checks no hash: `verify` does.
    pub fn each_entry(&self, mut visit: impl FnMut(usize, Entry) -> Result<()>) -> Result<()> {
        for (index, segment) in self.segments.iter().enumerate() {
            each_line(segment, |_, entry, _| visit(index, entry))?;
        }
        Ok(())
    }

    /// The timeline parts that outside programs added. One counts from the moment that its entry is logged.
    pub fn program_parts(&self) -> Result<Vec<PathBuf>> {
        let mut parts = Vec::new();
        for segment in self.segments.iter().filter(|segment| segment.join(Self::PROGRAMS).is_dir()) {
            each_line(segment, |_, entry, _| {
                let name = entry.args["part"].as_str().filter(|_| entry.tool_name == Self::PROGRAM_RUN);
                let part =
                    name.filter(|name| dart_core::confine(name).is_ok()).map(|name| segment.join(name));
                parts.extend(part.filter(|part| part.is_file() && !parts.contains(part)));
                Ok(())
            })?;
        }
        Ok(parts)
    }

    /// The newest run at or below a folder.
    pub fn newest_under(folder: &Path) -> Option<PathBuf> {
        newest_under(folder, MAX_RUN_DEPTH).map(|(_, folder)| folder)
    }

    /// The stored result of an entry of the given segment, checked against its digest.
    pub fn result(&self, segment: usize, entry: &Entry) -> Result<Value> {
        let folder = self.segments.get(segment).map_or(self.folder(), PathBuf::as_path);
        Ok(serde_json::from_slice(&files::read_result(folder, &entry.result_digest)?)?)
    }
}

pub(crate) fn refuse_newer(what: &str, format: u64) -> Result<()> {
    if format > u64::from(FORMAT) {
        return Err(AuditError::Unusable(format!(
            "{what} is in format {format}, and this release reads up to format {FORMAT}; use a newer release"
        )));
    }
    Ok(())
}

/// Visits each line of a segment's log with its place, its entry and its bytes.
pub(crate) fn each_line(
    segment: &Path,
    mut visit: impl FnMut(&str, Entry, &[u8]) -> Result<()>,
) -> Result<()> {
    let path = segment.join(LOG);
    let mut reader = BufReader::new(File::open(&path).at(&path)?);
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        if reader.read_until(b'\n', &mut line).at(&path)? == 0 {
            break;
        }
        let place = format!("{} line {number}", path.display());
        if !line.ends_with(b"\n") {
            return Err(AuditError::Damaged(format!("{place} has no end: it was interrupted, or cut short")));
        }
        let entry = serde_json::from_slice(&line)
            .map_err(|error| AuditError::Damaged(format!("{place} is not an entry: {error}")))?;
        visit(&place, entry, &line)?;
    }
    Ok(())
}

/// Runs are ordered by their first entry's time, which copying a folder does not change.
fn newest_under(folder: &Path, levels: usize) -> Option<(String, PathBuf)> {
    if let Ok(log) = File::open(folder.join(LOG)) {
        let first: Entry = serde_json::from_str(&BufReader::new(log).lines().next()?.ok()?).ok()?;
        return Some((first.timestamp, folder.to_owned()));
    }
    let children = fs::read_dir(folder).ok()?.flatten();
    children.filter_map(|child| newest_under(&child.path(), levels.checked_sub(1)?)).max()
}
