//! Fills the address book from the facts that show who had an address.

use dart_core::identity::{address_of, host_key, is_public};
use dart_core::{Effect, Slot, Verb};

use super::addresses::{Basis, Lease};
use super::{AddressBook, Graph, HOUR, HostId, Node, NodeId, Set, Sym};

/// Cloud providers name a host for its address, as in `ip-10-0-0-5`. Another name gives no address.
pub(crate) fn address_in_name(host_name: &str) -> String {
    host_key(host_name).trim_start_matches("ip-").replace('-', ".")
}

impl AddressBook {
    pub(super) fn from_graph(graph: &Graph) -> Self {
        let mut book = Self::new(&graph.hosts);
        // One sighting an hour is enough, and the facts come in order of time.
        let mut seen = Set::default();
        let mut hour = 0;
        for (proof, node) in graph.all().filter(|(_, node)| !graph.is_copied(node)) {
            if std::mem::replace(&mut hour, node.timestamp / HOUR) != hour {
                seen = Set::default();
            }
            book.note_own(graph, proof, &mut seen);
            book.note_peer(graph, proof, &mut seen);
        }
        book
    }

    fn note_own(&mut self, graph: &Graph, proof: NodeId, seen: &mut Set<(Sym, Sym, HostId)>) {
        let node = graph.node(proof);
        let own = node.get(Slot::OwnAddress);
        let host_name = graph.host(node.host).name.as_deref().unwrap_or_default();
        // A capture sees other hosts' traffic, and Sysmon mixes up the ends of UDP.
        let is_own = own.is_some() && !["traffic", "udp"].contains(&graph.how(node));
        if (is_own || host_name.starts_with("ip-")) && seen.insert((own, Sym::NONE, node.host)) {
            let from_name = address_in_name(host_name);
            let spelled = if is_own { graph.text(own).trim_end_matches('.') } else { &from_name };
            let name = host_name.split('.').next().unwrap_or_default().to_owned();
            let lease = Lease { seconds: [node.timestamp; 2], name, host: Some(node.host), proof };
            let added = self.add(spelled, Basis::Own, lease);
            self.own[node.host as usize].extend(added);
        }
    }

    fn note_peer(&mut self, graph: &Graph, proof: NodeId, seen: &mut Set<(Sym, Sym, HostId)>) {
        let node = graph.node(proof);
        let address = node.get(Slot::Address);
        let Some((basis, slot)) = naming_slot(graph, node) else { return };
        if !node.get(slot).is_some() || !seen.insert((address, node.get(slot), node.host)) {
            return;
        }
        let spelled = graph.value(node, slot);
        let name = spelled.split(['$', '.']).next().unwrap_or_default().to_owned();
        let host = self.host_named(&host_key(spelled), node.host);
        let is_inside = address_of(graph.text(address)).is_some_and(|it| !is_public(it));
        // Windows writes its own name as the station of some logons from elsewhere.
        let is_reliable = matches!(basis, Basis::Account) || host != Some(node.host);
        if is_inside && is_reliable && address_of(spelled).is_none() {
            self.add(graph.text(address), basis, Lease { seconds: [node.timestamp; 2], name, host, proof });
        }
    }
}

/// The slot in which a fact names the holder of its other end's address.
fn naming_slot(graph: &Graph, node: &Node) -> Option<(Basis, Slot)> {
    if !node.get(Slot::Address).is_some() || node.effect != Effect::Happened {
        return None;
    }
    let account = graph.value(node, Slot::Account).split('@').next().unwrap_or_default();
    match node.verb {
        Verb::LoggedOn | Verb::Authenticated if account.ends_with('$') => {
            Some((Basis::Account, Slot::Account))
        }
        Verb::LoggedOn if graph.value(node, Slot::Detail) == "NTLM" && graph.how(node) == "network" => {
            Some((Basis::Claimed, Slot::Station))
        }
        Verb::WentTo => Some((Basis::Claimed, Slot::Station)),
        _ => None,
    }
}
