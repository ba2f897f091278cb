//! A first pass over the facts of one part, for the clients whose requests could be part of a story.
//!
//! Each test here must hold of every client that `story` could call an intruder, so the two change together.

use std::hash::BuildHasher;
use std::net::IpAddr;

use dart_core::identity::{account_key, address_of};
use dart_core::{EntityKind, Level, Slot, Time, Verb};
use dart_store::{FactPart, FactRow, Result, Sighting};

use super::request::Request;
use super::visit::{BURST_SECONDS, MIN_GUESSES, MIN_MISSING_PAGES};
use crate::graph::{HOUR, Map, Set, possible_seconds};
use crate::seeds::{CorrelationHit, RuleInfo};

/// What a case is asked about. A client's requests are all in the graph if one of them is picked out so.
#[derive(Default)]
pub struct Focus<'f> {
    /// The rules that matched.
    pub rules: &'f [RuleInfo],
    /// What the correlation rules matched.
    pub patterns: &'f [CorrelationHit],
    /// Where the evidence holds the brief's indicators.
    pub sightings: &'f [Sighting],
    /// The records that must give a fact, whatever their kind.
    pub picked: Vec<&'f str>,
    /// The addresses and accounts that an analyst marked or asks about.
    pub entities: Vec<(EntityKind, &'f str)>,
}

/// A [`Focus`], ready to be asked of each request.
pub(super) struct Wanted<'f> {
    reported_rules: Set<&'f str>,
    refs: Set<&'f str>,
    accounts: Set<String>,
}

impl<'f> Wanted<'f> {
    pub(super) fn new(focus: &Focus<'f>) -> Self {
        let reported = focus.rules.iter().filter(|rule| rule.weight() > Level::Informational);
        let accounts = focus.entities.iter().filter(|(kind, _)| *kind == EntityKind::Account);
        let correlated = focus.patterns.iter().flat_map(|pattern| &pattern.refs);
        let sighted = focus.sightings.iter().flat_map(|sighting| &sighting.refs);
        Self {
            reported_rules: reported.map(|rule| rule.id.as_str()).collect(),
            refs: correlated.chain(sighted).map(String::as_str).chain(focus.picked.iter().copied()).collect(),
            accounts: accounts.map(|(_, name)| account_key(name)).collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Attempt {
    Miss,
    Login,
}

/// What the facts of some parts show together.
#[derive(Default)]
pub(super) struct Survey {
    clients: Set<IpAddr>,
    /// By client and by stretch of [`BURST_SECONDS`].
    attempts: Map<(IpAddr, i64, Attempt), usize>,
    /// The keys of the accounts that made requests.
    pub(super) accounts: Set<String>,
    /// How many requests each host has, by its name as spelled.
    pub(super) totals: Map<Box<str>, usize>,
}

/// For each fact of a part, what is to become of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Row {
    NoRequest,
    Kept,
    LeftOut,
}

impl Survey {
    pub(super) fn from_part(part: &FactPart<'_>, wanted: &Wanted<'_>) -> Result<(Self, Vec<Row>)> {
        let mut survey = Self::default();
        let mut rows = Vec::new();
        // The first and last request of each hour show how long a log ran, and when the server had its address.
        let mut ends = Map::<u64, [(Time, usize); 2]>::default();
        let slots = [Slot::Address, Slot::OwnAddress, Slot::Account].into_iter().chain(Request::SLOTS);
        part.skim(&Vec::from_iter(slots), !wanted.refs.is_empty(), &mut |row| {
            if row.fact.verb != Verb::Requested {
                return rows.push(Row::NoRequest);
            }
            if let Some((time, seconds)) = row.time.zip(possible_seconds(row.time)) {
                let hour = (row.host, row.log, row.fact.get(Slot::OwnAddress), seconds / HOUR);
                let here = (time, rows.len());
                let [first, last] = ends.entry(ends.hasher().hash_one(hour)).or_insert_with(|| {
                    // What one of the case's hosts asks of another is never ordinary.
                    survey.clients.extend(row.fact.get(Slot::OwnAddress).and_then(address_of));
                    [here; 2]
                });
                [*first, *last] = [here.min(*first), here.max(*last)];
            }
            rows.push(if survey.add(row, wanted) { Row::Kept } else { Row::LeftOut });
        })?;
        ends.into_values().flatten().for_each(|(_, index)| rows[index] = Row::Kept);
        Ok((survey, rows))
    }

    /// Says whether the request is to be kept whoever made it.
    fn add(&mut self, row: &FactRow<'_>, wanted: &Wanted<'_>) -> bool {
        let host = row.host.unwrap_or_default();
        let is_first = self.totals.get_mut(host).map(|total| *total += 1).is_none();
        if is_first {
            self.totals.insert(host.into(), 1);
        }
        let account = row.fact.get(Slot::Account).map(account_key);
        let is_picked = row.rules.lines().any(|rule| wanted.reported_rules.contains(rule))
            || wanted.refs.contains(row.reference)
            || account.as_ref().is_some_and(|key| wanted.accounts.contains(key));
        self.accounts.extend(account);

        let client = client_of(row);
        let request = Request::from_fact(row);
        let is_telling =
            |it: &Request<'_>| (it.is_served() || it.is_taken()) && (it.is_upload() || it.is_admin());
        if is_picked || request.as_ref().is_some_and(is_telling) {
            self.clients.extend(client);
        }
        if let Some(request) = request {
            for (attempt, is_one) in
                [(Attempt::Miss, request.is_missing()), (Attempt::Login, request.is_login())]
            {
                if is_one && let Some(client) = client {
                    *self.attempts.entry((client, request.time / BURST_SECONDS, attempt)).or_default() += 1;
                }
            }
        }
        // A client that is logged by its name cannot be asked for later.
        is_picked || is_first || client.is_none()
    }

    pub(super) fn merged(mut self, other: Self) -> Self {
        self.clients.extend(other.clients);
        self.accounts.extend(other.accounts);
        other.attempts.into_iter().for_each(|(key, count)| *self.attempts.entry(key).or_default() += count);
        other.totals.into_iter().for_each(|(host, count)| *self.totals.entry(host).or_default() += count);
        self
    }

    /// Those that a rule matched, that reached the administration or sent an upload, or that may have tried their luck.
    pub(super) fn notable_clients(&self) -> Set<IpAddr> {
        let is_burst = |&(&(client, stretch, attempt), count): &(&(IpAddr, i64, Attempt), &usize)| {
            let next = self.attempts.get(&(client, stretch + 1, attempt)).unwrap_or(&0);
            count + next >= if attempt == Attempt::Miss { MIN_MISSING_PAGES } else { MIN_GUESSES }
        };
        let trying = self.attempts.iter().filter(is_burst).map(|((client, ..), _)| *client);
        trying.chain(self.clients.iter().copied()).collect()
    }
}

pub(super) fn client_of(row: &FactRow<'_>) -> Option<IpAddr> {
    address_of(row.fact.get(Slot::Address)?)
}
