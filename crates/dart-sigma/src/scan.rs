//! Scans one field once for the literals of every rule.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError};
use dart_core::Value;

use crate::field_test::Anchor;
use crate::prefilter::Prefilter;
use crate::scan_cache::ScanCache;
use crate::values::any_text;

/// A DFA scans several times as fast, and building it takes as long as scanning this many bytes for each of the literals'.
const BYTES_TO_EARN_DFA: usize = 64;
/// A DFA takes about 250 bytes of memory for each byte of its literals.
const MAX_DFA_LITERAL_BYTES: usize = 64 << 10;

/// Numbers a test in its plan. The scan raises it when one of the test's literals is there.
pub(crate) type Flag = usize;

/// Lowercase literals, each with the flags that it raises.
#[derive(Default)]
pub(crate) struct Literals(HashMap<String, Vec<(Anchor, Flag)>>);

impl Literals {
    pub fn add(&mut self, text: String, anchor: Anchor, flag: Flag) {
        self.0.entry(text).or_default().push((anchor, flag));
    }
}

pub(crate) struct Scanner {
    /// No other scanner of the process has it.
    id: u64,
    prefilter: Option<Prefilter>,
    shortest: usize,
    automaton: AhoCorasick,
    literals: Vec<String>,
    /// How much more text it takes to earn the DFA.
    bytes_until_dfa: AtomicUsize,
    dfa: OnceLock<Option<AhoCorasick>>,
    raises: Vec<Vec<(Anchor, Flag)>>,
    finds_numbers: bool,
}

impl Scanner {
    pub fn new(literals: Literals) -> Result<Self, BuildError> {
        static SCANNERS: AtomicU64 = AtomicU64::new(1);
        let id = SCANNERS.fetch_add(1, Ordering::Relaxed);
        let (texts, raises): (Vec<_>, Vec<_>) = literals.0.into_iter().unzip();
        let size: usize = texts.iter().map(String::len).sum();
        let dfa = if size > MAX_DFA_LITERAL_BYTES { OnceLock::from(None) } else { OnceLock::new() };
        let finds_numbers =
            texts.iter().any(|text| text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-')));
        // Only ASCII text is filtered, and it can hold no other literal.
        let ascii: Vec<_> = texts.iter().filter(|text| text.is_ascii()).cloned().collect();
        Ok(Self {
            id,
            prefilter: Prefilter::new(&ascii),
            shortest: ascii.iter().map(String::len).min().unwrap_or(usize::MAX),
            automaton: automaton(&texts, AhoCorasickKind::ContiguousNFA)?,
            literals: texts,
            bytes_until_dfa: AtomicUsize::new(size * BYTES_TO_EARN_DFA),
            dfa,
            raises,
            finds_numbers,
        })
    }

    pub fn scan(&self, value: &Value<'_>, cache: &mut ScanCache, raise: &mut impl FnMut(Flag)) {
        if matches!(value, Value::Int(_) | Value::UInt(_)) && !self.finds_numbers {
            return;
        }
        any_text(value, &mut |text| {
            if !text.is_ascii() {
                self.scan_text(&text.to_lowercase(), raise);
            } else if self.may_match(text) {
                cache.scan(self.id, text, raise, |lowercase, raise| self.scan_text(lowercase, raise));
            }
            false
        });
    }

    fn may_match(&self, text: &str) -> bool {
        text.len() >= self.shortest
            && self.prefilter.as_ref().is_none_or(|prefilter| prefilter.may_match(text.as_bytes()))
    }

    /// The thread whose text earns the DFA builds it, and the others go on without it meanwhile.
    fn automaton_for(&self, text: &str) -> &AhoCorasick {
        if self.dfa.get().is_none() {
            let less = |left: usize| (left > 0).then(|| left.saturating_sub(text.len()));
            let before = self.bytes_until_dfa.fetch_update(Ordering::Relaxed, Ordering::Relaxed, less);
            if before.is_ok_and(|left| left <= text.len()) {
                self.dfa.get_or_init(|| automaton(&self.literals, AhoCorasickKind::DFA).ok());
            }
        }
        self.dfa.get().and_then(Option::as_ref).unwrap_or(&self.automaton)
    }

    /// `text` is in lowercase.
    fn scan_text(&self, text: &str, raise: &mut dyn FnMut(Flag)) {
        for found in self.automaton_for(text).find_overlapping_iter(text) {
            for (anchor, flag) in &self.raises[found.pattern()] {
                if (!anchor.start || found.start() == 0) && (!anchor.end || found.end() == text.len()) {
                    raise(*flag);
                }
            }
        }
    }
}

/// One that ignores case itself takes twice as long to build, and has no fast search for a few literals.
fn automaton(literals: &[String], kind: AhoCorasickKind) -> Result<AhoCorasick, BuildError> {
    AhoCorasick::builder().kind(Some(kind)).build(literals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_raises_the_same_flags_before_and_after_the_dfa_is_built() {
        let mut literals = Literals::default();
        literals.add("shell".into(), Anchor { start: false, end: true }, 0);
        literals.add("powershell".into(), Anchor { start: true, end: false }, 1);
        literals.add("hell".into(), Anchor { start: true, end: false }, 2);
        let scanner = Scanner::new(literals).unwrap();
        for _ in 0..200 {
            let mut raised = Vec::new();
            scanner.scan_text("powershell", &mut |flag| raised.push(flag));
            raised.sort_unstable();
            assert_eq!(raised, [0, 1]);
        }
        assert!(scanner.dfa.get().is_some_and(Option::is_some));
    }
}
