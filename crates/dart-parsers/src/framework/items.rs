//! The pieces that a text log is read in.

use dart_core::Locator;

use super::Result;

/// The lines or the objects of a file.
pub(crate) trait Items: Send {
    /// The next item as it lies in the file, and where that is.
    fn next_item(&mut self) -> Result<Option<(Locator, &[u8])>>;

    /// Whether the next item may have the locator of the last. Their refs are numbered together, so no cut is between them.
    fn is_within_line(&self) -> bool {
        false
    }
}
