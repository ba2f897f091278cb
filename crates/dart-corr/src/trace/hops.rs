//! Follows the way from one of the case's hosts to another.

use dart_core::Verb;
use dart_core::identity::ProgramKind;

use super::footholds::runs_or_changes;
use super::{Tie, Tracer};
use crate::baseline::Familiarity;
use crate::graph::{HOUR, HostId, Key, MINUTE, Node, NodeId, Passage, Sym, Way};

/// How far two hosts' clocks may differ, which is what Kerberos allows.
pub(crate) const SKEW: i64 = 5 * MINUTE;

impl Tracer<'_> {
    pub(super) fn follow_hops(&mut self, id: NodeId, node: &Node) {
        let graph = self.graph;
        match node.peer_host {
            Some(source) if node.has_source() => self.take_hops(source, id, node),
            Some(target) if graph.is_hop(node) => self.take_arrivals(target, id, node),
            _ => {}
        }
        if node.verb == Verb::WentTo && node.whom.is_some() {
            self.take_onward(node.whom, id, node);
        }
        if node.who.is_some() && (node.is_logon() && graph.how(node) != "network" || node.verb == Verb::Ran) {
            self.take_onward(node.who, id, node);
        }
    }

    /// On the host that a logon came from, what went out at that time.
    fn take_hops(&mut self, source: HostId, id: NodeId, node: &Node) {
        let graph = self.graph;
        let seconds = [node.second - SKEW, node.second + SKEW];
        self.take(Key::Hop(source, node.host), seconds, id, Tie::Hop, |_, _, it| {
            let is_hub = it.verb == Verb::Connected && graph.path(it.program).kind == ProgramKind::Hub;
            (!is_hub && [it.who, it.whom].contains(&node.who)).then_some(Tie::Hop)
        });
    }

    fn take_arrivals(&mut self, target: HostId, id: NodeId, hop: &Node) {
        let graph = self.graph;
        let seconds = [hop.second - SKEW, hop.second + SKEW];
        let account = hop.whom.or(hop.who);
        for &logon in graph.between(Key::Account(account), seconds).iter().take(256) {
            let it = graph.node(logon);
            let is_from_here =
                it.peer_host == Some(hop.host) || it.peer_host.is_none() && !graph.route(it).is_usual();
            if it.is_logon() && it.host == target && is_from_here && Way::named(graph.how(it)).is_remote() {
                self.admit(logon, id, Tie::Hop);
            }
        }
    }

    /// The intruder holds an account on this host, so its logons from here are theirs, unless they are its usual ones.
    fn take_onward(&mut self, account: Sym, id: NodeId, node: &Node) {
        let graph = self.graph;
        let seconds = [node.second - MINUTE, node.second + self.method.reach()];
        let is_routine =
            |it: &Node| graph.passage(it).is_some_and(|passage| graph.is_routine(passage, node.second));
        self.take(Key::From(node.host, account), seconds, id, Tie::StolenAccount, |tracer, other, it| {
            let is_theirs = match graph.route(it) {
                _ if !it.is_logon() => tracer.signs.on(other).is_some(),
                familiarity if familiarity.is_usual() || is_routine(it) => tracer.rides_a_habit(it),
                Familiarity::New => true,
                _ => it.second - node.second <= HOUR,
            };
            is_theirs.then_some(Tie::StolenAccount)
        });
        // Or they have taken another account here, unless its owner is at work here too.
        self.take(Key::From(node.host, Sym::NONE), seconds, id, Tie::StolenAccount, |tracer, _, it| {
            let is_new = graph.route(it) == Familiarity::New && !is_routine(it);
            (is_new
                && it.second - node.second <= 6 * HOUR
                && !tracer.is_at_work(it.who, node.host, it.second))
            .then_some(Tie::StolenAccount)
        });
    }

    /// A usual logon is the intruder's if they alone had its account at the source, and something was done in it.
    fn rides_a_habit(&self, logon: &Node) -> bool {
        const WEIGHED: usize = 256;
        let graph = self.graph;
        let facts = logon.session.map_or(&[][..], |session| graph.under(Key::Session(session)));
        graph.passage(logon).and_then(|passage| self.sole_user(passage, logon.second)).is_some()
            && facts.iter().take(WEIGHED).any(|&it| runs_or_changes(graph, graph.node(it)))
    }

    /// The intruder's logon to a passage's source, if theirs was the only desktop or terminal of its account there.
    pub(super) fn sole_user(&self, passage: Passage, second: i64) -> Option<NodeId> {
        let graph = self.graph;
        let source = passage.from.host()?;
        let session = graph.open_at(source, second).find(|&it| graph.session(it).who == passage.account)?;
        // A scanner needs no desktop.
        let is_shared = self.is_at_work(passage.account, source, second) || graph.does_daily_rounds(passage);
        graph.session(session).logon.filter(|logon| !is_shared && self.members.contains_key(logon))
    }

    /// Whether an account has a desktop or a terminal open on a host that is not the intruder's.
    fn is_at_work(&self, account: Sym, host: HostId, second: i64) -> bool {
        let mut open = self.graph.open_at(host, second);
        open.any(|it| self.graph.session(it).who == account && !self.hostile.contains(&it))
    }
}
