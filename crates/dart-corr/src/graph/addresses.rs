//! Which host held an address at a time.

use dart_core::identity::{address_of, host_key, is_public};
use dart_core::{Effect, Slot, Verb};

use super::{DAY, Graph, HostId, Map, NodeId};

/// A lease seldom outlasts this.
const MAX_AGE: i64 = 30 * DAY;

/// Strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// The host's own log says so.
    Own,
    /// Its computer account logged on from there. A relayed logon shows the relay's address instead.
    Account,
    /// A client gave this name for itself, or a host asked for it and was sent there.
    Claimed,
}

pub(crate) struct Holding {
    second: i64,
    basis: Basis,
    /// The holder's short name, as the proof spells it.
    pub(crate) name: String,
    /// The holder, if its evidence is in the case.
    pub(crate) host: Option<HostId>,
    pub(crate) proof: NodeId,
}

#[derive(Default)]
pub(crate) struct AddressBook {
    /// At most one for each holder, basis and day, in order of time.
    by_address: Map<String, Vec<Holding>>,
    hosts_by_key: Map<String, Vec<HostId>>,
    /// For each host, the addresses that its own logs say it had.
    pub(crate) own: Vec<std::collections::BTreeSet<String>>,
}

impl AddressBook {
    pub(super) fn of(graph: &Graph) -> Self {
        let mut book = Self { own: vec![Default::default(); graph.hosts.len()], ..Self::default() };
        for (id, host) in (0..).zip(&graph.hosts) {
            host.keys.iter().for_each(|key| book.hosts_by_key.entry(key.clone()).or_default().push(id));
        }
        let mut seen = super::Set::default();
        for (proof, node) in graph.all() {
            let day = node.second / DAY;
            let own = node.get(Slot::OwnAddress);
            let host_name = graph.host(node.host).name.as_deref().unwrap_or_default();
            // A capture sees other hosts' traffic, and Sysmon mixes up the ends of UDP.
            let is_own = own.is_some() && !["traffic", "udp"].contains(&graph.how(node));
            if (is_own || host_name.starts_with("ip-"))
                && seen.insert((own, super::Sym::NONE, node.host, day))
            {
                // Cloud providers name a host for its address.
                let from_name = host_key(host_name).trim_start_matches("ip-").replace('-', ".");
                let spelled = if is_own { graph.text(own).trim_end_matches('.') } else { &from_name };
                let name = host_name.split('.').next().unwrap_or_default().to_owned();
                let holding =
                    Holding { second: node.second, basis: Basis::Own, name, host: Some(node.host), proof };
                let added = book.add(spelled, holding);
                book.own[node.host as usize].extend(added);
            }
            let address = node.get(Slot::Address);
            if !address.is_some() || node.effect != Effect::Happened {
                continue;
            }
            let account = graph.value(node, Slot::Account).split('@').next().unwrap_or_default();
            let (basis, slot) = match node.verb {
                Verb::LoggedOn | Verb::Authenticated if account.ends_with('$') => {
                    (Basis::Account, Slot::Account)
                }
                Verb::LoggedOn
                    if graph.value(node, Slot::Detail) == "NTLM" && graph.how(node) == "network" =>
                {
                    (Basis::Claimed, Slot::Station)
                }
                Verb::WentTo => (Basis::Claimed, Slot::Station),
                _ => continue,
            };
            if node.get(slot).is_some() && seen.insert((address, node.get(slot), node.host, day)) {
                let spelled = graph.value(node, slot);
                let name = spelled.split(['$', '.']).next().unwrap_or_default().to_owned();
                let host = book.host_named(&host_key(spelled), node.host);
                // Windows writes its own name as the station of some logons from elsewhere.
                let is_inside = address_of(graph.text(address)).is_some_and(|it| !is_public(it));
                if is_inside
                    && (basis == Basis::Account || host != Some(node.host))
                    && address_of(spelled).is_none()
                {
                    book.add(graph.text(address), Holding { second: node.second, basis, name, host, proof });
                }
            }
        }
        book
    }

    fn add(&mut self, spelled: &str, holding: Holding) -> Option<String> {
        let address = address_of(spelled)?.to_string();
        self.by_address.entry(address.clone()).or_default().push(holding);
        Some(address)
    }

    /// The strongest of the sightings that lie nearest in time.
    pub(crate) fn holder(&self, address: &str, second: i64) -> Option<&Holding> {
        const WEIGHED: usize = 8;
        let holdings = self.by_address.get(address)?;
        let place = holdings.partition_point(|it| it.second < second);
        let near = &holdings[place.saturating_sub(WEIGHED)..(place + WEIGHED).min(holdings.len())];
        let age = |it: &Holding| (it.second - second).abs();
        let current =
            near.iter().filter(|it| age(it) <= MAX_AGE || it.basis == Basis::Own && holdings.len() == 1);
        current.min_by_key(|it| (age(it) > DAY, it.basis, age(it)))
    }

    /// The one host with this key. Where two have it, only the one that asks knows which is meant.
    pub(crate) fn host_named(&self, key: &str, asker: HostId) -> Option<HostId> {
        match self.hosts_by_key.get(key)?[..] {
            [only] => Some(only),
            ref several => several.contains(&asker).then_some(asker),
        }
    }
}
