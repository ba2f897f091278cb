//! Tells whether a log that was still open has lost its end. Its header undercounts, so only its last chunk can show it.

use evtx::EvtxChunkHeader;

use super::chunk::{CHUNK_BYTES, CHUNK_HEADER_BYTES};
use crate::framework::Cursor;

/// Windows begins a log with one chunk, and grows it by this many.
const GROWTH_CHUNKS: u64 = 16;
/// Less room than this is too little for a usual record.
const MAX_USUAL_RECORD_BYTES: usize = 2048;

/// `first` and `last` are the chunks at the file's two ends, of which there are `count`.
pub(super) fn seems_cut(first: &[u8], last: &[u8], count: u64) -> bool {
    let Ok(header) = EvtxChunkHeader::from_bytes(last) else { return false };
    let goes_on_at_start = EvtxChunkHeader::from_bytes(first).is_ok_and(|first| {
        first.first_event_record_number.checked_sub(1) == Some(header.last_event_record_number)
    });
    let used = header.free_space_offset as usize;
    let largest = record_sizes(last, used).max().unwrap_or_default();
    // The last chunk of a whole log is rarely full. At a size that Windows never gives a file, less doubt is needed.
    let is_usual_size = count % GROWTH_CHUNKS <= 1;
    let needed = if is_usual_size { largest.min(MAX_USUAL_RECORD_BYTES) } else { largest * 2 };
    !goes_on_at_start && CHUNK_BYTES.saturating_sub(used) < needed
}

fn record_sizes(chunk: &[u8], used: usize) -> impl Iterator<Item = usize> {
    let mut start = CHUNK_HEADER_BYTES;
    std::iter::from_fn(move || {
        // A record's size follows its four-byte signature.
        let size = Cursor::new(chunk).at(start + 4).u32().ok()? as usize;
        start = start.checked_add(size).filter(|&end| size > 0 && end <= used.min(CHUNK_BYTES))?;
        Some(size)
    })
}
