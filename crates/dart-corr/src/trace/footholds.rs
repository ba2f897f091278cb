//! What the trace has shown on each host so far, filed so that a logon can be weighed against it.

use std::collections::BTreeSet;

use dart_core::{Effect, Level, Verb};

use super::Tracer;
use super::hops::SKEW;
use crate::graph::{DAY, Graph, HostId, Map, Node, NodeId, SessionId, Sym};
use crate::seeds::Origin;

/// How long after its last seed a host still counts as the intruder's.
pub(crate) const HELD_SECONDS: i64 = 30 * DAY;

/// Facts by host, in order of time.
#[derive(Default)]
pub(crate) struct ByHost(BTreeSet<(HostId, i64, NodeId)>);

impl ByHost {
    pub(super) fn add(&mut self, host: HostId, second: i64, id: NodeId) {
        self.0.insert((host, second, id));
    }

    pub(crate) fn within(&self, host: HostId, [from, to]: [i64; 2]) -> impl Iterator<Item = NodeId> {
        let later = self.0.range((host, from, 0)..);
        later.take_while(move |it| it.0 == host && it.1 <= to).map(|it| it.2)
    }

    pub(crate) fn any(&self, host: HostId, seconds: [i64; 2]) -> bool {
        self.within(host, seconds).next().is_some()
    }

    /// The last fact that shows the host to have been the intruder's at a time.
    pub(crate) fn latest(&self, host: HostId, second: i64) -> Option<NodeId> {
        let before = self.0.range((host, second - HELD_SECONDS, 0)..=(host, second, NodeId::MAX)).next_back();
        before.map(|it| it.2).or_else(|| self.within(host, [second, second + SKEW]).next())
    }

    /// When the trouble that a host had at a time began. A quiet day ends it, so a stray seed long before is no part.
    pub(crate) fn trouble_began(&self, host: HostId, second: i64) -> i64 {
        let earlier = |&since: &i64| Some(self.0.range((host, since - DAY, 0)..(host, since, 0)).next()?.1);
        let steps = std::iter::successors(Some(second), earlier);
        steps.take_while(|&since| since >= second - HELD_SECONDS).last().unwrap_or(second)
    }
}

/// Each list is in order of time.
#[derive(Default)]
pub(super) struct Footholds {
    /// The seeds, but for attempts that failed and logons that are merely new.
    pub(super) seeds: ByHost,
    /// Those of `high` or above.
    pub(super) grave: ByHost,
    /// The seeds, and the logons by which the intruder came.
    pub(super) held: ByHost,
    pub(super) seeds_by_account: Map<(HostId, Sym), Vec<NodeId>>,
    pub(super) seeds_by_session: Map<SessionId, Vec<NodeId>>,
    /// What ran or was changed in a session that the trace reached.
    pub(super) deeds_by_session: Map<SessionId, Vec<NodeId>>,
}

impl Tracer<'_> {
    pub(super) fn footholds(&self) -> Footholds {
        let graph = self.graph;
        let mut found = Footholds::default();
        let mut reached = self.reached.clone();
        reached.sort_unstable();
        for id in reached {
            let node = graph.node(id);
            let Some(member) = self.members.get(&id).filter(|it| it.tie.leads_on()) else { continue };
            if node.time.is_none() || node.effect == Effect::Failed || graph.is_copied(node) {
                continue;
            }
            let session = node.session.or(member.session);
            if self.is_new_logon(id) {
                if node.peer_host.is_none() {
                    found.held.add(node.host, node.second, id);
                }
            } else if self.is_seed(id) {
                found.held.add(node.host, node.second, id);
                found.seeds.add(node.host, node.second, id);
                if self.is_grave(id) {
                    found.grave.add(node.host, node.second, id);
                }
                found.seeds_by_account.entry((node.host, node.who)).or_default().push(id);
                session.into_iter().for_each(|it| found.seeds_by_session.entry(it).or_default().push(id));
            } else if runs_or_changes(graph, node) {
                session.into_iter().for_each(|it| found.deeds_by_session.entry(it).or_default().push(id));
            }
        }
        found
    }

    /// Whether a logon is a seed for being new, and for what followed it.
    pub(super) fn is_new_logon(&self, id: NodeId) -> bool {
        let is_entry = self.signs.on(id).is_some_and(|sign| matches!(sign.origin, Origin::Entry(_)));
        is_entry && self.is_seed(id) && self.graph.node(id).is_logon()
    }

    pub(super) fn is_grave(&self, id: NodeId) -> bool {
        self.is_seed(id) && self.signs.on(id).is_some_and(|sign| sign.weight >= Level::High)
    }
}

/// Reading a share is everyone's work. Putting a program on one is not.
pub(super) fn runs_or_changes(graph: &Graph, node: &Node) -> bool {
    match node.verb {
        Verb::Ran | Verb::Scripted | Verb::Injected | Verb::ChangedAccount | Verb::ChangedDefence => true,
        Verb::Installed => node.effect == Effect::Happened,
        Verb::Wrote | Verb::UsedShare => {
            dart_core::identity::is_runnable(graph.value(node, dart_core::Slot::Object))
        }
        _ => false,
    }
}
