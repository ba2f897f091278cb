//! Follows addresses: who else came from the intruder's source, and what else called their server.

use dart_core::identity::{Place, ProgramKind, is_shared_site};
use dart_core::{Effect, Slot, Verb};

use super::{Tie, Tracer};
use crate::graph::{DAY, Graph, HOUR, Key, Node, NodeId, Sym};

impl Tracer<'_> {
    pub(super) fn follow_network(&mut self, id: NodeId, node: &Node) {
        let graph = self.graph;
        if !node.has_source() {
            graph.servers_of(node).for_each(|server| self.take_server(server, id, node));
        } else if node.peer.is_some() && node.peer_host.is_none() {
            self.take_source(id, node);
        }
    }

    fn take_source(&mut self, id: NodeId, node: &Node) {
        let graph = self.graph;
        let guessed_at = self.signs.guessed_at.get(&node.peer).copied();
        let tie = self.members.get(&id).map(|member| member.tie);
        let is_strangers = node.is_logon() && !graph.route(node).is_usual();
        let is_telling = is_strangers || tie == Some(Tie::Seed) || tie == Some(Tie::Request);
        if node.verb == Verb::Requested && is_telling {
            self.take_page(id, node);
        }
        // An inference about one logon is too little to blame a source that others were already using.
        let is_shared = || !graph.between(Key::Peer(node.peer), [i64::MIN, node.second - DAY / 2]).is_empty();
        if !is_telling
            || graph.is_proxy(node)
            || tie.is_some_and(Tie::is_inferred) && node.is_logon() && is_shared()
        {
            return;
        }
        let is_public = graph.is_public(node.peer);
        let until = if is_public { i64::MAX } else { node.second + self.method.reach() };
        let since = guessed_at.unwrap_or(node.second - HOUR);
        self.take(Key::Peer(node.peer), [i64::MIN, until], id, Tie::Peer, |_, _, it| match it.is_logon() {
            true if !it.who.is_some() => None,
            true if it.second < since && (guessed_at.is_some() || graph.route(it).is_usual()) => {
                is_public.then_some(Tie::Earlier)
            }
            true => (is_public || it.second >= since && !graph.route(it).is_usual()).then_some(Tie::Peer),
            false
                if it.second
                    < since - if guessed_at.is_some() && it.is_failed_logon() { HOUR } else { DAY } =>
            {
                None
            }
            false => {
                let is_attempt = it.is_failed_logon() || matches!(it.verb, Verb::Requested | Verb::Accepted);
                (is_public || is_attempt).then_some(Tie::Peer)
            }
        });
    }

    pub(super) fn is_web_shell(&self, request: NodeId) -> bool {
        self.signs
            .on(request)
            .is_some_and(|sign| sign.is_strong() && sign.techniques.iter().any(|it| it == "T1505.003"))
    }

    /// Whoever else a web shell answered.
    fn take_page(&mut self, id: NodeId, request: &Node) {
        let page = Key::Page(request.host, request.get(Slot::Object));
        // A page that was there all along has honest visitors too.
        let first = self.graph.under(page).first();
        if self.is_web_shell(id) && first.is_some_and(|&first| self.graph.node(first).peer == request.peer) {
            self.take(page, super::ALWAYS, id, Tie::File, |_, _, it| {
                (it.effect == Effect::Happened).then_some(Tie::File)
            });
        }
    }

    fn take_server(&mut self, server: Sym, id: NodeId, node: &Node) {
        let graph = self.graph;
        let since = if node.time.is_some() { node.second - self.method.reach() } else { i64::MIN };
        self.take(Key::Peer(server), [since, i64::MAX], id, Tie::Peer, |_, _, it| {
            let is_own_work = it.is_inbound()
                && !graph.is_public(server)
                && (!it.who.is_some() || graph.route(it).is_usual());
            (!is_own_work).then_some(Tie::Peer)
        });
    }
}

impl Graph {
    /// The other ends that a fact called or named, which are neither the case's hosts nor anyone's everyday services.
    pub(crate) fn servers_of<'g>(&'g self, node: &'g Node) -> impl Iterator<Item = Sym> {
        const SERVICE_PORTS: [&str; 10] =
            ["53", "67", "88", "123", "137", "138", "389", "464", "636", "3268"];
        let program = self.path(node.program);
        let is_everyday_program = program.place == Place::Installed
            || matches!(program.kind, ProgramKind::Browser | ProgramKind::Viewer);
        let is_service = SERVICE_PORTS.contains(&self.value(node, Slot::Port)) && !self.is_public(node.peer);
        let is_call = matches!(node.verb, Verb::Connected | Verb::Resolved);
        let is_passed_over =
            is_call && (is_everyday_program || is_service) || self.is_hop(node) || node.is_inbound();
        self.peers_of(node).filter(move |&peer| {
            let name = self.text(peer);
            let is_inside = self.addresses.holder(name, node.second).is_some()
                || self.is_own_domain(name)
                || !name.contains(['.', ':']);
            !is_passed_over && !is_inside && !is_shared_site(name) && !self.is_common_peer(node, peer)
        })
    }

    /// Whether a name lies under the domain of the case's own hosts.
    fn is_own_domain(&self, name: &str) -> bool {
        const WEIGHED: usize = 16;
        let mut domains =
            self.hosts.iter().take(WEIGHED).filter_map(|host| Some(host.name.as_deref()?.split_once('.')?.1));
        let name = name.trim_end_matches('.');
        name.ends_with(".local")
            || domains.any(|own| format!(".{name}").ends_with(&format!(".{}", own.to_lowercase())))
    }

    /// Whether most of a server's requests come from this one inside address.
    pub(crate) fn is_proxy(&self, request: &Node) -> bool {
        let all = self.under(Key::Verb(request.host, Verb::Requested)).len();
        request.verb == Verb::Requested
            && !self.is_public(request.peer)
            && self.under(Key::Peer(request.peer)).len() * 2 > all.max(100)
    }
}
