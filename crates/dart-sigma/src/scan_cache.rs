//! Remembers what recent texts raised. Logs repeat their paths and commands, and comparing is quicker than scanning.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

const SLOTS: usize = 1 << 13;
/// A shorter text is scanned as quickly, and longer ones would take much memory.
const CACHED_BYTES: std::ops::RangeInclusive<usize> = 12..=1024;

#[derive(Clone, Default)]
struct Entry {
    scanner: u64,
    hash: u64,
    /// Empty until the same text comes a second time, which spares texts that never do from being copied.
    text: String,
    flags: Vec<usize>,
}

/// Each text has one slot, and takes it from whichever had it before.
pub(crate) struct ScanCache {
    entries: Vec<Entry>,
    /// Kept to save an allocation for each text.
    lowercase: String,
}

impl Default for ScanCache {
    fn default() -> Self {
        Self { entries: vec![Entry::default(); SLOTS], lowercase: String::new() }
    }
}

impl ScanCache {
    /// Raises the flags that `scan` raises, which must depend on nothing but `scanner` and `text`. It is given the
    /// text with its ASCII in lowercase.
    pub fn scan(
        &mut self,
        scanner: u64,
        text: &str,
        raise: &mut impl FnMut(usize),
        scan: impl FnOnce(&str, &mut dyn FnMut(usize)),
    ) {
        let scan = |raise: &mut dyn FnMut(usize)| {
            text.clone_into(&mut self.lowercase);
            self.lowercase.make_ascii_lowercase();
            scan(&self.lowercase, raise);
        };
        if !CACHED_BYTES.contains(&text.len()) {
            return scan(raise);
        }
        let hash = FixedState::with_seed(scanner).hash_one(text);
        let entry = &mut self.entries[hash as usize % SLOTS];
        if (entry.scanner, entry.hash) != (scanner, hash) {
            (entry.scanner, entry.hash) = (scanner, hash);
            entry.text.clear();
            return scan(raise);
        }
        if entry.text != text {
            entry.flags.clear();
            scan(&mut |flag| entry.flags.push(flag));
            text.clone_into(&mut entry.text);
        }
        entry.flags.iter().for_each(|&flag| raise(flag));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remembered_text_raises_what_its_own_scanner_raised() {
        let mut cache = ScanCache::default();
        let mut scans = 0;
        let mut raised_by = |scanner: u64, number: usize| {
            let mut raised = Vec::new();
            let scan = |_: &str, raise: &mut dyn FnMut(usize)| {
                scans += 1;
                [number, scanner as usize].into_iter().for_each(raise);
            };
            cache.scan(scanner, &format!("a long enough text {number}"), &mut |flag| raised.push(flag), scan);
            raised
        };
        for number in 0..3 * SLOTS {
            for scanner in [1, 1, 1, 1, 2] {
                assert_eq!(raised_by(scanner, number), [number, scanner as usize]);
            }
        }
        assert_eq!(scans, 3 * 3 * SLOTS);
    }
}
