//! Gives each logon its two ends, and knows which are habit.

use std::collections::{BTreeMap, BTreeSet};

use dart_core::Time;
use dart_store::Expected;
use serde::Serialize;
use serde_json::json;

use super::addresses::{Addresses, End, is_private};
use super::machines::Machines;
use super::tables::{Basis, LogonRow};
use super::{HOUR, Pointer, Tables, Way, account_key, time};

/// A route is habit if it was in use this long before the trouble began.
const HABIT_NEEDS: i64 = 12 * HOUR;
/// An account that goes from one machine to this many is doing rounds, as an administrator or a scanner does.
const ROUND_HOSTS: usize = 8;
const ROUND_DAYS: u64 = 3;

/// Who logged on where from where.
#[derive(Serialize)]
pub struct Route {
    pub from: String,
    pub to: String,
    pub account: String,
    pub way: Way,
    /// Whether both ends are among the fleet's hosts.
    pub within_fleet: bool,
    /// One logon can leave a record in each of several logs.
    pub records: u64,
    pub first_seen: Option<Time>,
    pub last_seen: Option<Time>,
    pub first_record: Pointer,
}

pub(super) struct Logon<'f> {
    pub(super) row: &'f LogonRow,
    /// The member that recorded it.
    pub(super) member: usize,
    pub(super) from: End,
    pub(super) to: End,
    pub(super) account: String,
    /// The record that says whose the address was.
    pub(super) address_record: Option<Pointer>,
    /// The address had passed to another holder by the route's last logon.
    has_changed_hands: bool,
    /// The brief accounts for it.
    pub(super) is_expected: bool,
}

/// When a route was first taken, and on how many days.
type Uses = BTreeMap<End, (i64, u64)>;

pub(super) struct Logons<'f> {
    /// The first logon of each route, in order of time.
    pub(super) routes: Vec<Logon<'f>>,
    /// The logons near findings, in order of time.
    pub(super) arrivals: Vec<Logon<'f>>,
    /// By source and account.
    habits: BTreeMap<(End, String), Uses>,
}

impl<'f> Logons<'f> {
    pub(super) fn of(
        tables: &'f Tables,
        machines: &Machines<'_>,
        addresses: &Addresses<'_>,
        expected: &[Expected],
    ) -> Self {
        let placed = |rows: &'f [LogonRow]| -> Vec<_> {
            rows.iter().filter_map(|row| Logon::of(row, machines, addresses, expected)).collect()
        };
        let (routes, mut habits) = (placed(&tables.routes), BTreeMap::<_, Uses>::new());
        for Logon { row, from, to, account, .. } in &routes {
            let uses = habits.entry((from.clone(), account.clone())).or_default();
            let (_, days) = uses.entry(to.clone()).or_insert((row.micros, 0));
            *days = row.days.max(*days);
        }
        Self { routes, arrivals: placed(&tables.arrivals), habits }
    }

    /// Whether the account went this way, or did rounds from the same machine, before `trouble`; or does them daily.
    pub(super) fn is_routine(&self, logon: &Logon<'_>, trouble: i64) -> bool {
        let Some(uses) = self.habits.get(&(logon.from.clone(), logon.account.clone())) else { return false };
        let is_old = |(first, _): &&(i64, u64)| *first < trouble - HABIT_NEEDS;
        uses.get(&logon.to).is_some_and(|it| is_old(&it))
            || uses.values().filter(is_old).count() >= ROUND_HOSTS
            || uses.values().filter(|(_, days)| *days >= ROUND_DAYS).count() >= ROUND_HOSTS
    }

    pub(super) fn listed(&self, machines: &Machines<'_>) -> Vec<Route> {
        let mut folded = BTreeMap::new();
        for logon @ Logon { row, .. } in &self.routes {
            let (from, to) = (logon.name_of(&logon.from, machines), logon.name_of(&logon.to, machines));
            let from =
                if logon.has_changed_hands && row.way != Way::Outgoing { row.address.clone() } else { from };
            let route =
                folded.entry((from.clone(), to.clone(), &logon.account, row.way)).or_insert_with(|| Route {
                    from,
                    to,
                    account: row.account.clone(),
                    way: row.way,
                    within_fleet: logon.from.machine().and(logon.to.machine()).is_some(),
                    records: 0,
                    first_seen: time(row.micros),
                    last_seen: None,
                    first_record: logon.pointer(machines),
                });
            route.records += row.logons;
            route.last_seen = route.last_seen.max(time(row.latest));
        }
        folded.into_values().collect()
    }

    pub(super) fn unknown_addresses(&self) -> Vec<String> {
        let unknown = self.routes.iter().filter_map(|logon| match &logon.from {
            End::Outside(address) if is_private(address) => Some(address.clone()),
            _ => None,
        });
        unknown.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl<'f> Logon<'f> {
    /// Nothing, for a machine's logon to itself under any of its names.
    fn of(
        row: &'f LogonRow,
        machines: &Machines<'_>,
        addresses: &Addresses<'_>,
        expected: &[Expected],
    ) -> Option<Self> {
        let member = machines.member(&row.run)?;
        let here = machines.at(member, &row.label)?;
        let name = Some(row.peer.as_str())
            .filter(|peer| !peer.is_empty() && peer.parse::<std::net::IpAddr>().is_err());
        let address = if row.address.is_empty() { &row.peer } else { &row.address };
        // An address outweighs the name that a client gives, unless it too is known only from such names.
        let held = addresses.holder(address, row.micros);
        let held =
            held.filter(|held| name.is_none() || row.way != Way::Outgoing && held.basis != Basis::Claimed);
        let other = match (held, name) {
            (Some(held), _) => held.holder.clone(),
            (None, Some(name)) if machines.bore(here, name) => return None,
            (None, Some(name)) => End::named(name, machines),
            (None, None) => End::Outside(address.clone()),
        };
        // A record that a clone took over from its original is about the original.
        if other.machine().is_some_and(|other| other == here || machines.is_called(other, &row.computer)) {
            return None;
        }
        let (from, to) = match row.way {
            Way::Outgoing => (End::Machine(here), other),
            _ => (other, End::Machine(here)),
        };
        Some(Self {
            row,
            member,
            from,
            to,
            account: account_key(&row.account),
            address_record: held.map(|held| held.record.clone()),
            has_changed_hands: row.latest > row.micros
                && held
                    .zip(addresses.holder(address, row.latest))
                    .is_some_and(|(first, last)| first.holder != last.holder),
            is_expected: is_expected(row, expected),
        })
    }

    pub(super) fn pointer(&self, machines: &Machines<'_>) -> Pointer {
        machines.pointer(self.member, &self.row.r#ref)
    }

    /// An end outside the fleet is named as this record has it.
    pub(super) fn name_of(&self, end: &End, machines: &Machines<'_>) -> String {
        match end {
            End::Machine(machine) => machines.all[*machine].name.clone(),
            End::Outside(_) if self.row.address.is_empty() || self.row.way == Way::Outgoing => {
                self.row.peer.clone()
            }
            End::Outside(_) => self.row.address.clone(),
        }
    }
}

fn is_expected(row: &LogonRow, expected: &[Expected]) -> bool {
    !expected.is_empty()
        && {
            let act = json!({
                "ref": row.r#ref, "time": time(row.micros), "host": row.label, "user": row.account, "address": row.address,
            });
            serde_json::from_value(act).is_ok_and(|act| expected.iter().any(|known| known.covers(&act)))
        }
}
