//! Correlation across hosts. An engine aggregates the parts into [`Tables`]; every conclusion is drawn here.

mod addresses;
mod alerts;
mod indicators;
mod leads;
mod logons;
mod machines;
mod member;
mod movement;
mod spread;
mod tables;

use std::collections::BTreeSet;

use dart_core::Time;

pub use indicators::SharedIndicator;
pub use leads::FleetLead;
pub use logons::Route;
pub use member::{Alert, Member, Pointer};
pub use movement::{Hop, Tie};
pub use spread::{Entry, Spread, Stop};
pub use tables::{Tables, Watch, Way};

use self::addresses::Addresses;
use self::alerts::Alerts;
use self::logons::Logons;
use self::machines::Machines;
use dart_store::Expected;

const SECOND: i64 = 1_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// How far two hosts' clocks may differ, which is what Kerberos allows.
const SKEW: i64 = 5 * MINUTE;
/// How long after a logon a finding that names its account is put down to it.
const ACCOUNT_REACH: i64 = 6 * HOUR;
/// The same, for a finding that names its session.
const SESSION_REACH: i64 = 7 * DAY;

/// What the hosts show together. Hosts are named as [`Member::name`] has them, machines as they name themselves.
pub struct Correlation {
    pub routes: Vec<Route>,
    /// In order of time.
    pub hops: Vec<Hop>,
    /// The largest first.
    pub spreads: Vec<Spread>,
    pub shared: Vec<SharedIndicator>,
    /// The most pressing first.
    pub leads: Vec<FleetLead>,
    /// For each member, the names that it has had, the current one first.
    pub names: Vec<Vec<String>>,
    pub gaps: Gaps,
}

/// Where the correlation could not look.
pub struct Gaps {
    /// The hosts that were read and keep no record of logons.
    pub without_logons: Vec<String>,
    /// The hosts whose logon times rest on an assumed zone or year.
    pub assumed_times: Vec<String>,
    /// The private addresses that logons came from and that no host is known to have held.
    pub unknown_addresses: Vec<String>,
    /// The hosts with findings on records that another host holds too, as a clone does.
    pub copied_findings: Vec<String>,
}

impl Correlation {
    pub fn of(members: &[Member], mut tables: Tables, expected: &[Expected]) -> Self {
        tables.sort();
        let machines = Machines::of(members, &tables.names);
        let addresses = Addresses::of(&tables.addresses, &machines);
        let alerts = Alerts::of(&machines);
        let logons = Logons::of(&tables, &machines, &addresses, expected);
        let movement = movement::trace(&logons, &alerts, &machines);
        let (shared, sighted) = indicators::share(&tables.sightings, &alerts, &machines, &addresses);
        let named = |runs: BTreeSet<&String>| {
            let chosen = members.iter().filter(|it| it.run.as_ref().is_some_and(|run| runs.contains(run)));
            chosen.map(|member| member.name.clone()).collect()
        };
        let with_logons: BTreeSet<_> =
            tables.names.iter().filter(|row| row.logon_records > 0).map(|row| &row.run).collect();
        let runs = members.iter().filter_map(|member| member.run.as_ref());
        let gaps = Gaps {
            without_logons: named(runs.filter(|run| !with_logons.contains(run)).collect()),
            assumed_times: named(
                tables.routes.iter().filter(|it| it.assumed > 0).map(|it| &it.run).collect(),
            ),
            unknown_addresses: logons.unknown_addresses(),
            copied_findings: alerts.with_copies.iter().map(|&member| members[member].name.clone()).collect(),
        };
        let exposed = leads::exposed(&logons, &movement, &alerts, &machines);
        Self {
            routes: logons.listed(&machines),
            spreads: spread::spreads(&movement, &alerts, &machines),
            shared,
            leads: [sighted, exposed, leads::rare(&tables.rare, &machines)].concat(),
            names: (0..members.len()).map(|member| machines.names_in(member)).collect(),
            hops: movement.hops,
            gaps,
        }
    }
}

fn time(micros: i64) -> Option<Time> {
    Time::from_unix_micros(micros)
}

/// `CORP\Kim` and `kim@corp.example` are `kim`.
fn account_key(account: &str) -> String {
    let name = account.rsplit('\\').next().unwrap_or(account);
    name.split('@').next().unwrap_or(name).to_lowercase()
}
