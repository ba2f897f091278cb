//! What the readers of text pass over, so that the rest of a file is still read and the loss is still reported.

use std::collections::BTreeSet;
use std::io::{self, BufRead};
use std::sync::{Mutex, PoisonError};

use dart_core::Locator;

use super::Output;

/// The longest line, row or object that is held in memory.
pub(crate) const MAX_TEXT_BYTES: usize = 16 << 20;
/// More than a file's warnings have room for.
const MAX_GAPS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    Zeros,
    LongLine,
}

/// Each gap with its line. It is a set because some parsers read their file twice.
#[derive(Default)]
pub(crate) struct Gaps(Mutex<BTreeSet<(u64, Gap)>>);

impl Gaps {
    pub(crate) fn add(&self, line: u64, gap: Gap) {
        let mut gaps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if gaps.len() < MAX_GAPS {
            gaps.insert((line, gap));
        }
    }

    pub(super) fn report(self, out: &mut Output<'_>) {
        for (line, gap) in self.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
            let message = match gap {
                Gap::Zeros => {
                    "zero bytes stand in place of text, as after a crash, a rotation or a wipe".to_owned()
                }
                Gap::LongLine => {
                    format!(
                        "the line is past the limit of {MAX_TEXT_BYTES} bytes, and only its start is kept"
                    )
                }
            };
            out.damage(Locator::line(line), message);
        }
    }
}

/// Moves past the zero bytes that come next, however many, and counts them.
pub(super) fn skip_zeros(reader: &mut impl BufRead) -> io::Result<u64> {
    let mut skipped = 0;
    loop {
        let buffer = reader.fill_buf()?;
        let blocks = buffer.as_chunks::<64>().0.iter().take_while(|block| **block == [0; 64]).count();
        let zeros = blocks * 64 + buffer[blocks * 64..].iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(skipped);
        }
        reader.consume(zeros);
        skipped += zeros as u64;
    }
}
