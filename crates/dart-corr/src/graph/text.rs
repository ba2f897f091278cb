//! Each distinct text is kept once, and stands in the graph as a number.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// The default is "no value".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sym(u32);

impl Sym {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn is_some(self) -> bool {
        self != Self::NONE
    }

    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_some() { self } else { other }
    }
}

#[derive(Default)]
pub(crate) struct Texts(IndexSet<Box<str>, RandomState>);

impl Texts {
    pub(crate) fn add(&mut self, text: &str) -> Sym {
        match self.find(text) {
            Sym::NONE if !text.is_empty() => Sym(self.0.insert_full(text.into()).0 as u32 + 1),
            known => known,
        }
    }

    pub(crate) fn find(&self, text: &str) -> Sym {
        self.0.get_index_of(text).map_or(Sym::NONE, |index| Sym(index as u32 + 1))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|text| &**text)
    }

    /// "No value" is the empty text.
    pub(crate) fn get(&self, sym: Sym) -> &str {
        sym.0.checked_sub(1).and_then(|index| self.0.get_index(index as usize)).map_or("", |text| text)
    }
}
