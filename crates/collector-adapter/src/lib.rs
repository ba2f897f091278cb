//! Turns collections and disk images into an evidence root with a SHA-256 manifest.
//!
//! An input is opened as a `Source`: a list of members and a store that reads them. `archive` does that for ZIP,
//! tar, 7z and folders; `image` and `volume` do it for disks. `collectors` then undoes what a collection tool did
//! to names and reads its logs, and `output` writes the files.

mod archive;
mod collectors;
mod error;
mod fingerprint;
mod formats;
mod image;
mod job;
mod manifest;
mod media;
mod nested;
mod output;
mod source;
mod targets;
mod volume;

use std::path::{Path, PathBuf};

use dart_core::SkipKind;
pub use error::Error;
pub use manifest::{
    CollectedFile, Collection, Container, Damage, Hole, Part, RecordedZone, Skipped, StoredHash, Times,
    Volume,
};

type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Default)]
pub struct Options {
    /// One of [`source_kinds`], where detection is not to be trusted.
    pub source: Option<String>,
    pub case_id: Option<String>,
    /// Take every file of a disk image, and a collector's own logs.
    pub all: bool,
    /// An archive's password, or text that holds the PEM private key of a Velociraptor server.
    pub password: Option<String>,
    /// The most bytes that may be extracted. The default is 200 times the input's size, and at least 1 GiB.
    pub limit: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Extracting,
    /// Hashing the container, and checking the hash stored in it.
    Verifying,
}

/// How far work on one container has come, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pub container: &'a str,
    pub stage: Stage,
    pub done: u64,
    pub total: u64,
}

/// The values that [`Options::source`] takes.
pub fn source_kinds() -> Vec<&'static str> {
    collectors::names().chain(formats::names()).collect()
}

/// Whether `path` is an archive, a disk image, or a folder that holds such containers or a collector's output.
pub fn is_container(path: &Path) -> bool {
    if !path.is_dir() {
        return formats::recognise(path).is_some();
    }
    archive::folder::open(path).is_ok_and(|folder| {
        let members = &folder.listing.members;
        let mut candidates = members.iter().filter(|member| nested::may_be_container(&member.path));
        collectors::recognises(members)
            || candidates.any(|member| formats::recognise(&path.join(&member.name)).is_some())
    })
}

/// The containers in a folder, each by its first file, and the files that are no part of one.
pub fn containers_in(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    nested::split(folder)
}

/// Extracts `input` to `output/files`, then writes `output/manifest.json`.
///
/// `output` must be new or empty, or hold an interrupted collection of the same input, which is then resumed.
/// Damage to the input is no error: it is listed in the result. `progress` is called from several threads.
pub fn collect(
    input: &Path,
    output: &Path,
    options: &Options,
    progress: impl Fn(Progress<'_>) + Sync,
) -> Result<Collection> {
    job::run(input, output, options, &progress)
}
