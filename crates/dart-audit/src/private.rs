//! Creates files and folders that only their owner can read, whatever the process's umask is.
//!
//! A run holds copies of evidence records. A library must not change its host program's umask to protect them.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// Creates a folder and any missing parents. Folders that exist keep their permissions.
pub fn create_dir_all(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Creates a file for writing, and fails if it exists.
pub fn create_new(path: &Path) -> io::Result<File> {
    options().write(true).create_new(true).open(path)
}

/// Writes a whole file, in place of any that is there.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    options().write(true).create(true).truncate(true).open(path)?.write_all(content.as_ref())
}

/// Closes an existing folder to other accounts, where that can be done.
///
/// It cannot in a folder that someone else owns, or on a file system without permissions. That is why the files
/// in a run are also created private.
pub(crate) fn restrict(folder: &Path) {
    #[cfg(unix)]
    if let Ok(metadata) = folder.metadata() {
        use std::os::unix::fs::PermissionsExt;
        let mode = metadata.permissions().mode() & !0o077;
        let _ = std::fs::set_permissions(folder, PermissionsExt::from_mode(mode));
    }
    #[cfg(not(unix))]
    let _ = folder;
}

pub(crate) fn options() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
