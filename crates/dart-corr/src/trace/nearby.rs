//! The weakest tie: the same host, at about the same time. Default logging often leaves no other.

use dart_core::identity::{is_archive, is_runnable};
use dart_core::{Effect, Slot, Verb};

use super::{Tie, Tracer};
use crate::graph::{HOUR, HostId, Key, MINUTE, Map, NodeId, Sym};

/// Pieces of the trace this close together on a host are taken for one incident.
const APART_SECONDS: i64 = HOUR;
/// How long after a seed a weak sign, or a change that nothing explains, is noted beside it.
const BESIDE_SECONDS: i64 = 10 * MINUTE;
/// How long before a seed a download is noted beside it.
const DOWNLOAD_SECONDS: i64 = 30 * MINUTE;

impl Tracer<'_> {
    pub(crate) fn tie_by_time(&mut self) {
        let graph = self.graph;
        let is_firm = |id: &NodeId| self.members.get(id).is_some_and(|member| member.tie.leads_on());
        let mut firm: Vec<_> = self.reached.iter().copied().filter(is_firm).collect();
        firm.sort_unstable();
        let mut latest = Map::<HostId, NodeId>::default();
        let mut latest_seeds = Map::<(HostId, Sym), NodeId>::default();
        for id in firm {
            let node = graph.node(id);
            // Two signs of one account on one host, within the trace's reach, are hardly two intruders.
            if self.is_seed(id) && node.who.is_some() && !node.is_inbound() && node.time.is_some() {
                let before = latest_seeds.insert((node.host, node.who), id);
                if let Some(before) =
                    before.filter(|&it| node.second - graph.node(it).second <= self.method.reach())
                {
                    self.join(id, before);
                }
            }
            // The internet knocks at every hour, so an attempt from there is near everything.
            if node.is_inbound() && graph.is_public(node.peer) && !node.is_logon() {
                continue;
            }
            let is_close =
                |it: &&NodeId| node.time.is_none() || node.second - graph.node(**it).second <= APART_SECONDS;
            if let Some(&before) = latest.get(&node.host).filter(is_close) {
                self.admit(id, before, Tie::Time);
                self.admit(before, id, Tie::Time);
                self.join(id, before);
            }
            // Clearing a log hides what came before it, so time alone ties it to nothing later.
            if graph.how(node) != "cleared" {
                latest.insert(node.host, id);
                self.is_seed(id).then(|| self.take_beside(id));
            }
        }
    }

    fn take_beside(&mut self, seed: NodeId) {
        let graph = self.graph;
        let node = graph.node(seed);
        let seconds = [node.second, node.second + BESIDE_SECONDS];
        if node.time.is_none() {
            return;
        }
        // What the same person fetched just before may be what began it.
        let before = [node.second - DOWNLOAD_SECONDS, node.second];
        self.take(Key::Verb(node.host, Verb::Downloaded), before, seed, Tie::Time, |_, _, it| {
            let file = graph.value(it, Slot::Object);
            (it.who.is_some() && it.who == node.who && (is_runnable(file) || is_archive(file)))
                .then_some(Tie::Time)
        });
        for verb in
            Verb::ALL.iter().copied().filter(|verb| !matches!(verb, Verb::Described | Verb::Requested))
        {
            self.take(Key::Verb(node.host, verb), seconds, seed, Tie::Time, |tracer, id, it| {
                let is_weak_sign = tracer.signs.on(id).is_some_and(|sign| sign.is_own && !sign.is_strong());
                let is_change = matches!(verb, Verb::Installed | Verb::ChangedAccount | Verb::ChangedDefence)
                    && it.effect == Effect::Happened;
                let is_colleagues = it.who.is_some() && node.who.is_some() && it.who != node.who
                    || it.is_inbound() && it.peer != Sym::NONE && it.peer != node.peer;
                let is_told =
                    is_weak_sign && graph.habit(it).is_none() || is_change && tracer.is_deed(id, it);
                (is_told && !is_colleagues && !tracer.is_seed(id)).then_some(Tie::Time)
            });
        }
    }
}
