//! The graph itself, and the ways to look things up in it.

use std::sync::OnceLock;

use dart_core::{Slot, Verb};

use super::endpoints::LogonHistory;
use super::entities::Tunnel;
use super::{
    AddressBook, Endpoint, Host, HostId, Key, LogonType, Map, Mention, Node, NodeId, OmittedRequests,
    PathInfo, Process, ProcessId, Session, SessionId, Set, Sym, Texts, Window,
};

/// Every fact of a case in order of time, linked to the entities that it names.
///
/// Build one with [`GraphBuilder`](crate::GraphBuilder).
#[derive(Default)]
pub struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) texts: Texts,
    pub(crate) hosts: Vec<Host>,
    pub(crate) processes: Vec<Process>,
    pub(crate) sessions: Vec<Session>,
    pub(crate) addresses: AddressBook,
    /// For each SID, or user id of a host, a fact that gives its name too, and the slot that holds the name.
    pub(crate) account_names: Map<(Option<HostId>, Sym), (NodeId, Slot)>,
    /// In a union, each run's name and the hosts that its evidence was taken from.
    pub(crate) runs: Vec<(String, Vec<HostId>)>,
    /// The refs of the records that a clone took over.
    pub(super) copies: Set<Box<str>>,
    pub(crate) dismissed: Set<NodeId>,
    /// Only the graph of a busy site leaves any out.
    pub(super) omitted: Option<OmittedRequests>,
    /// By source and account.
    pub(super) logon_histories: OnceLock<Map<(Endpoint, Sym), LogonHistory>>,
    /// The accounts that come from ever new outside addresses.
    pub(crate) mobile_accounts: OnceLock<Set<Sym>>,
    /// The VPN sessions that were given each inside address, in order of time.
    pub(super) tunnels: Map<std::net::IpAddr, Vec<Tunnel>>,
    pub(super) by_guid: Map<(HostId, Sym), ProcessId>,
    pub(super) paths: Map<Sym, PathInfo>,
    /// The keys that each distinct command names.
    pub(super) mentioned: Map<Sym, Vec<(Mention, Sym)>>,
    pub(super) index: Map<Key, Vec<NodeId>>,
    pub(super) by_ref: OnceLock<Vec<NodeId>>,
}

impl Graph {
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        (0..).zip(&self.nodes)
    }

    pub(crate) fn host(&self, id: HostId) -> &Host {
        &self.hosts[id as usize]
    }

    pub(crate) fn process(&self, id: ProcessId) -> &Process {
        &self.processes[id as usize]
    }

    pub(crate) fn session(&self, id: SessionId) -> &Session {
        &self.sessions[id as usize]
    }

    pub(crate) fn text(&self, sym: Sym) -> &str {
        self.texts.get(sym)
    }

    /// A slot's value, or the empty text.
    pub(crate) fn value(&self, node: &Node, slot: Slot) -> &str {
        self.text(node.get(slot))
    }

    pub(crate) fn how(&self, node: &Node) -> &str {
        self.value(node, Slot::How)
    }

    pub(crate) fn logon_type(&self, node: &Node) -> LogonType {
        LogonType::from_name(self.how(node))
    }

    /// Whether a logon was made with an SSH key, which cannot be guessed as a password can.
    pub(crate) fn is_by_key(&self, logon: &Node) -> bool {
        self.value(logon, Slot::Detail) == "publickey"
    }

    /// Whether a fact was seen on the network, and not on one of its two ends.
    pub(crate) fn is_traffic(&self, node: &Node) -> bool {
        node.verb == Verb::Connected && self.how(node) == "traffic"
    }

    /// What reported a threat in traffic.
    pub(crate) fn reporter(&self, node: &Node) -> &str {
        Some(self.value(node, Slot::Client)).filter(|name| !name.is_empty()).unwrap_or("the firewall")
    }

    /// Whether a fact is from a remote-access tool's log.
    pub(crate) fn is_remote_tool(&self, node: &Node) -> bool {
        self.logon_type(node) == LogonType::RemoteTool
    }

    /// For how many seconds its log had been running when a fact was written.
    pub(crate) fn log_age(&self, node: &Node) -> i64 {
        // These keep only the last logon of each account or terminal, so they show nothing to be new.
        if self.is_terminal_record(node) {
            return 0;
        }
        self.host(node.host).spans.get(&node.log).map_or(0, |[first, _]| node.timestamp - first)
    }

    /// The key of a start's command line, or of its program where none was logged.
    pub(crate) fn command_key(&self, start: &Node) -> Key {
        Key::Command(start.host, start.get(Slot::Command).or(self.path(start.program).key))
    }

    /// The accounts that logged on or were changed, in no fixed order.
    pub(crate) fn accounts(&self) -> impl Iterator<Item = Sym> {
        self.index.keys().filter_map(|key| match key {
            Key::Account(account) => Some(*account),
            _ => None,
        })
    }

    /// The file name of a fact's program, in lowercase.
    pub(crate) fn program_name(&self, node: &Node) -> &str {
        self.text(self.path(node.program).name)
    }

    pub(crate) fn path(&self, spelled: Sym) -> PathInfo {
        self.paths.get(&spelled).copied().unwrap_or(PathInfo::NONE)
    }

    /// The paths, as spelled, and the keys of the servers, that a fact's command names.
    pub(crate) fn mentioned(&self, node: &Node) -> impl Iterator<Item = (Mention, Sym)> {
        let commands =
            [Slot::Command, Slot::Detail, Slot::Origin].map(|slot| self.mentioned.get(&node.get(slot)));
        commands.into_iter().flatten().flatten().copied()
    }

    /// The process that a fact injected into.
    pub(crate) fn injected(&self, node: &Node) -> Option<ProcessId> {
        self.by_guid
            .get(&(node.host, node.get(Slot::ObjectId)))
            .copied()
            .filter(|_| node.verb == Verb::Injected)
    }

    /// The facts under a key, in order of time.
    pub(crate) fn ids(&self, key: Key) -> &[NodeId] {
        self.index.get(&key).map_or(&[], Vec::as_slice)
    }

    /// The positions in [`Self::ids`] of the facts from one second to another, both included.
    pub(crate) fn positions(&self, key: Key, [from, to]: Window) -> std::ops::Range<usize> {
        let ids = self.ids(key);
        let start = ids.partition_point(|&id| self.node(id).timestamp < from);
        start..ids.partition_point(|&id| self.node(id).timestamp <= to).max(start)
    }

    /// The facts that [`Self::between`] gives the ids of.
    pub(crate) fn nodes_between(&self, key: Key, window: Window) -> impl DoubleEndedIterator<Item = &Node> {
        self.between(key, window).iter().map(|&id| self.node(id))
    }

    pub(crate) fn between(&self, key: Key, seconds: Window) -> &[NodeId] {
        &self.ids(key)[self.positions(key, seconds)]
    }

    pub(crate) fn find(&self, reference: &str) -> Option<NodeId> {
        let sorted = self.by_ref.get_or_init(|| {
            let mut ids: Vec<_> = self.all().map(|(id, _)| id).collect();
            ids.sort_unstable_by_key(|&id| &self.node(id).reference);
            ids
        });
        sorted
            .binary_search_by(|&id| (*self.node(id).reference).cmp(reference))
            .ok()
            .map(|place| sorted[place])
    }

    /// Whether the record with this ref gave a fact.
    pub fn contains(&self, reference: &str) -> bool {
        self.find(reference).is_some()
    }
}
