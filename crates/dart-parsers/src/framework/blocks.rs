//! Reads a large text log on several threads. One cuts it into blocks of whole lines or objects, and any reads a block.
//!
//! A sink that takes no blocks is given the records item by item. Both ways give the same records and warnings.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use dart_core::{Locator, escape_bytes};

use super::output::{Account, Block};
use super::parser::catch_panic;
use super::router::HeldMessages;
use super::{Input, Items, Lines, Output, ParseError, Result, Router, Sink};

/// How a parser reads one item, with the state `S` that it keeps from one to the next.
pub(crate) type ReadItem<'r, S> =
    &'r (dyn Fn(&mut S, Locator, &[u8], &mut Router<'_>, &mut Output<'_>) -> Result<()> + Sync);

/// What a parser keeps from one item to the next.
pub(crate) trait State: Send {
    /// The state in which a block's first item is read, with nothing counted yet. This one moves on to the block's end.
    /// One thread does this for all blocks, so it must be far quicker than reading them.
    fn fork(&mut self, block: &ItemList) -> Self;

    /// Adds what a block counted. Blocks come in file order.
    fn join(&mut self, _block: Self)
    where
        Self: Sized,
    {
    }
}

impl State for () {
    fn fork(&mut self, _: &ItemList) {}
}

/// The items of one block.
#[derive(Default)]
pub(crate) struct ItemList {
    bytes: Vec<u8>,
    /// Each with its end in `bytes`.
    items: Vec<(Locator, usize)>,
}

impl ItemList {
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (&Locator, &[u8])> {
        (0..self.items.len()).map(|index| {
            let start = index.checked_sub(1).map_or(0, |before| self.items[before].1);
            let (at, end) = &self.items[index];
            (at, &self.bytes[start..*end])
        })
    }

    /// Says whether the file goes on. After an error, the list has the items before it.
    fn fill(&mut self, items: &mut dyn Items, block_bytes: usize) -> Result<bool> {
        // Very short items must not make a block large.
        const ITEM_BYTES: usize = 40;
        self.bytes.reserve(block_bytes);
        while self.bytes.len() + self.items.len() * ITEM_BYTES < block_bytes || items.is_within_line() {
            let Some((at, bytes)) = items.next_item()? else { return Ok(false) };
            self.bytes.extend_from_slice(bytes);
            self.items.push((at, self.bytes.len()));
        }
        Ok(true)
    }
}

/// Reads each line of a file, and then the messages that were handed to other parsers.
pub(crate) fn read_lines<S: State>(
    input: &Input<'_>,
    mut lines: Lines<'_>,
    output: &mut Output<'_>,
    state: &mut S,
    read: impl Fn(&mut S, Locator, &str, &mut Router<'_>, &mut Output<'_>) -> Result<()> + Sync,
) -> Result<()> {
    Router::run(input, output, |router, output| {
        read_items(&mut lines, router, output, state, &|state, at, bytes, router, output| {
            read(state, at, &escape_bytes(bytes), router, output)
        })
    })
}

/// Reads every item, in blocks if the sink takes them.
pub(crate) fn read_items<S: State>(
    items: &mut dyn Items,
    router: &mut Router<'_>,
    output: &mut Output<'_>,
    state: &mut S,
    read: ReadItem<'_, S>,
) -> Result<()> {
    let Some(block_bytes) = output.sink.block_bytes() else {
        while let Some((at, bytes)) = items.next_item()? {
            read(state, at, bytes, router, output)?;
        }
        return Ok(());
    };
    let input = router.input;
    let Output { sink, account } = output;
    let state = Mutex::new(state);
    let joined = Mutex::new(Joined { router, account, next: 0, waiting: BTreeMap::new(), failure: None });
    let mut ending = Ok(true);
    let cut = |number| {
        let mut list = ItemList::default();
        if matches!(ending, Ok(true)) {
            ending = list.fill(items, block_bytes);
        }
        let mut own = (!list.items.is_empty()).then(|| lock(&state).fork(&list))?;
        let (state, joined) = (&state, &joined);
        Some(Block::new(move |sink: &mut dyn Sink| {
            let mut router = Router::holding(input);
            let mut output = Output::new(sink);
            let read_all = || {
                list.iter()
                    .try_for_each(|(at, bytes)| read(&mut own, at.clone(), bytes, &mut router, &mut output))
            };
            match catch_panic(read_all) {
                Err(ParseError::Stopped(stopped)) => return Err(stopped),
                // Later blocks may have been read already, so this one's failure cannot end the file.
                Err(error) => output.damage(list.items.first().map(|(at, _)| at.clone()), error),
                Ok(()) => {}
            }
            lock(joined).add(number, (own, router.into_held(), output.account), state);
            Ok(())
        }))
    };
    sink.read_blocks(&mut (0..).map_while(cut))?;
    joined.into_inner().unwrap_or_else(PoisonError::into_inner).failure.map_or(ending.map(drop), Err)
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the blocks gave besides their records, put back in file order.
struct Joined<'j, 'r, S> {
    router: &'j mut Router<'r>,
    account: &'j mut Account,
    next: usize,
    waiting: BTreeMap<usize, (S, HeldMessages, Account)>,
    failure: Option<ParseError>,
}

impl<S: State> Joined<'_, '_, S> {
    fn add(&mut self, number: usize, block: (S, HeldMessages, Account), state: &Mutex<&mut S>) {
        self.waiting.insert(number, block);
        while let Some((own, messages, account)) = self.waiting.remove(&self.next) {
            lock(state).join(own);
            self.account.append(account);
            self.failure = self.failure.take().or_else(|| self.router.take_over(messages).err());
            self.next += 1;
        }
    }
}
