//! Private folders for working copies of evidence, which do not outlive their process for long.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

/// The folders in which this process has made scratch folders.
static PARENTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A folder that is removed when this is dropped. If its process dies first, the lock shows that it is abandoned.
pub struct Scratch {
    folder: TempDir,
    _lock: Option<File>,
}

impl Scratch {
    /// Also removes what killed processes left in `parent`.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let mut parents = parents();
        if parents.insert(std::path::absolute(parent)?) {
            Self::remove_abandoned(parent);
        }
        let prefix = prefix();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        loop {
            let folder = builder.prefix(&prefix).tempdir_in(parent)?;
            let lock = File::open(folder.path()).ok().filter(|opened| opened.lock().is_ok());
            // Until it was locked, another process could take it for abandoned.
            if folder.path().is_dir() {
                return Ok(Self { folder, _lock: lock });
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes the scratch folders in `parent` whose processes have ended.
    pub fn remove_abandoned(parent: &Path) {
        let prefix = prefix();
        for child in fs::read_dir(parent).into_iter().flatten().flatten() {
            let is_scratch = child.file_name().as_encoded_bytes().starts_with(prefix.as_bytes())
                && child.file_type().is_ok_and(|kind| kind.is_dir());
            let opened = is_scratch.then(|| File::open(child.path()).ok()).flatten();
            if let Some(_lock) = opened.filter(|opened| opened.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(child.path());
            }
        }
    }
}

/// While this is held, no scratch folder is made.
pub(crate) fn parents() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    PARENTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It stands for this account on this machine, since a lock on shared storage may not show on another.
fn prefix() -> String {
    #[cfg(unix)]
    let owner = format!("{:?} {}", rustix::system::uname().nodename(), rustix::process::geteuid().as_raw());
    #[cfg(not(unix))]
    let owner = String::new();
    format!("dart-scratch-{}-", &crate::files::sha256(owner.as_bytes())[..8])
}
