//! Builds a column that most rows leave empty. An empty cell costs nothing until a filled one follows it.

use arrow_array::ArrayRef;
use arrow_array::builder::{ArrayBuilder, ListBuilder, StringBuilder, UInt64Builder};

pub(crate) trait AppendNulls: ArrayBuilder + Default {
    fn append_nulls(&mut self, count: usize);
}

macro_rules! append_nulls {
    ($($builder:ty),+) => {$(
        impl AppendNulls for $builder {
            fn append_nulls(&mut self, count: usize) {
                Self::append_nulls(self, count);
            }
        }
    )+};
}
append_nulls!(StringBuilder, UInt64Builder, ListBuilder<StringBuilder>);

#[derive(Default)]
pub(crate) struct Column<B>(B);

pub(crate) type Texts = Column<StringBuilder>;
pub(crate) type Numbers = Column<UInt64Builder>;
pub(crate) type TextLists = Column<ListBuilder<StringBuilder>>;

impl<B: AppendNulls> Column<B> {
    /// The builder, ready to append the cell of this row. Rows must come in order.
    pub(crate) fn at(&mut self, row: usize) -> &mut B {
        if self.0.len() < row {
            self.0.append_nulls(row - self.0.len());
        }
        &mut self.0
    }

    /// Takes the column out, with this many rows.
    pub(crate) fn take(&mut self, rows: usize) -> ArrayRef {
        ArrayBuilder::finish(self.at(rows))
    }
}

impl Texts {
    #[inline]
    pub(crate) fn set(&mut self, row: usize, text: Option<&str>) {
        if let Some(text) = text {
            self.at(row).append_value(text);
        }
    }
}

impl Numbers {
    #[inline]
    pub(crate) fn set(&mut self, row: usize, number: Option<u64>) {
        if let Some(number) = number {
            self.at(row).append_value(number);
        }
    }
}

impl TextLists {
    /// An empty list is stored as null, which costs next to nothing to keep and to skip.
    pub(crate) fn set<'t>(&mut self, row: usize, items: impl Iterator<Item = &'t str>) {
        let mut items = items.peekable();
        if items.peek().is_some() {
            self.at(row).append_value(items.map(Some));
        }
    }
}
