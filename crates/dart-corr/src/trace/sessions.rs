//! Follows logon sessions.

use dart_core::identity::{Place, ProgramKind};
use dart_core::{Effect, Slot, Verb};

use super::{ALWAYS, Tie, Tracer};
use crate::baseline::Familiarity;
use crate::graph::{Key, MINUTE, Node, NodeId, SessionId, Sym, Way};

/// A remote tool installs its service this soon after it logs on.
const REMOTE_INSTALL_SECONDS: i64 = 15;
/// How many lines of a history, before one that stood out, are taken with it.
const HISTORY_LINES_BEFORE: usize = 3;
const MAX_LOGONS_WEIGHED: usize = 1_000;

impl Tracer<'_> {
    pub(super) fn follow_session(&mut self, id: NodeId, node: &Node) {
        let graph = self.graph;
        match node.session {
            Some(session) if node.is_logon() => self.take_session(session, id, node),
            Some(session) => self.weigh_session(session, id, Tie::Session),
            None if node.time.is_none() && node.verb == Verb::Scripted => self.follow_history(id, node),
            None if node.time.is_some() && !node.is_inbound() && node.effect != Effect::Present => {
                if let Some(session) = self.likely_session(node) {
                    self.members.entry(id).and_modify(|member| member.session = Some(session));
                    self.weigh_session(session, id, Tie::OpenSession);
                }
            }
            None => {}
        }
        // Remote Desktop checks the password in a logon of its own, which may give no address.
        if node.is_logon()
            && node.who.is_some()
            && graph.how(node) == "network"
            && !node.get(Slot::Address).is_some()
        {
            let is_desktop = |it: &Node| {
                it.host == node.host && graph.how(it) == "remote_desktop" && !graph.route(it).is_usual()
            };
            for &later in
                graph.between(Key::Account(node.who), [node.second, node.second + MINUTE]).iter().take(16)
            {
                if is_desktop(graph.node(later)) {
                    self.admit(later, id, Tie::StolenAccount);
                }
            }
        }
    }

    /// The intruder acted in this session. It is wholly theirs if it came from elsewhere, by no usual route.
    /// Otherwise it is the owner's, and only the intruder's processes within it are followed.
    fn weigh_session(&mut self, session: SessionId, via: NodeId, tie: Tie) {
        let session = self.graph.session(session);
        let Some(logon) = session.logon.filter(|_| session.way.is_remote()) else { return };
        let is_owners = self.graph.route(self.graph.node(logon)).is_usual() && session.way != Way::Network;
        self.admit(logon, via, if is_owners { Tie::Context } else { tie });
    }

    /// Where no record names a fact's session: the network logon just before it, or the one stranger who was there.
    fn likely_session(&self, node: &Node) -> Option<SessionId> {
        let graph = self.graph;
        let fits = |who: Sym| who.is_some() && (who == node.who || !node.who.is_some());
        if node.verb == Verb::Installed {
            let seconds = [node.second - REMOTE_INSTALL_SECONDS, node.second];
            let before = graph.between(Key::Verb(node.host, Verb::LoggedOn), seconds).iter().rev().take(64);
            let is_stranger = |it: &&Node| {
                it.is_logon() && graph.how(it) == "network" && fits(it.who) && !graph.route(it).is_usual()
            };
            if let Some(logon) =
                before.map(|&it| graph.node(it)).find(|it| is_stranger(it) && it.peer.is_some())
            {
                return logon.session;
            }
        }
        let open: Vec<_> =
            graph.open_at(node.host, node.second).filter(|&it| fits(graph.session(it).who)).collect();
        let is_strange = |&&it: &&SessionId| {
            let logon = graph.session(it).logon.map(|logon| graph.node(logon));
            logon.is_some_and(|logon| {
                logon.peer.is_some() && graph.route(logon) == Familiarity::New && !graph.roams(logon.who)
            })
        };
        let hostile = open.iter().find(|it| self.hostile.contains(it));
        // A system's own process was started by no session.
        let is_sessionless = node.process.is_some() && !node.who.is_some();
        hostile
            .or(open.iter().filter(is_strange).max_by_key(|&&it| graph.session(it).begin))
            .or(open.first().filter(|_| open.len() == 1))
            .copied()
            .filter(|_| !is_sessionless)
    }

    fn take_session(&mut self, id: SessionId, via: NodeId, logon: &Node) {
        let graph = self.graph;
        let session = graph.session(id);
        self.hostile.insert(id);
        self.take(Key::Session(id), ALWAYS, via, Tie::Session, |_, _, _| Some(Tie::Session));
        let (begin, end) = match session.way {
            Way::Network => (session.begin, session.begin + REMOTE_INSTALL_SECONDS),
            way if way.is_interactive() || graph.how(logon) == "unlock" => (session.begin, session.end),
            _ => return,
        };
        let root = graph.texts.find("root");
        let accounts =
            [Some(session.who), Some(Sym::NONE), (session.way == Way::Ssh && root.is_some()).then_some(root)];
        for account in accounts.into_iter().flatten() {
            let key = Key::Loose(session.host, account);
            if session.way == Way::Network {
                let is_install = |&&it: &&NodeId| {
                    graph.node(it).verb == Verb::Installed && self.is_deed(it, graph.node(it))
                };
                let installs: Vec<_> =
                    graph.between(key, [begin, end]).iter().take(64).filter(is_install).copied().collect();
                installs.into_iter().for_each(|it| self.put_down_to(id, it, via, Tie::OpenSession));
                continue;
            }
            for places in self.unread(key, Tie::OpenSession, graph.span(key, [begin, end]), via) {
                for &loose in &graph.under(key)[places] {
                    if let Some(tie) = self.claim(id, loose, graph.node(loose)) {
                        self.put_down_to(id, loose, via, tie);
                    }
                }
            }
        }
        // With no history of its own, all that an account typed is the intruder's.
        let uses = graph.under(Key::Account(session.who));
        let is_theirs = |id: &NodeId| self.members.get(id).is_some_and(|it| it.tie.leads_on());
        let has_other_user = || {
            let mut logons = uses.iter().take(MAX_LOGONS_WEIGHED).filter(|&&it| graph.node(it).is_logon());
            logons.any(|it| {
                graph.node(*it).peer.is_some() && graph.node(*it).peer != logon.peer && !is_theirs(it)
            })
        };
        if session.way == Way::Ssh && uses.first().is_some_and(is_theirs) && !has_other_user() {
            self.take(Key::History(session.host, session.who), ALWAYS, via, Tie::History, |_, _, _| {
                Some(Tie::History)
            });
        }
    }

    fn put_down_to(&mut self, session: SessionId, id: NodeId, via: NodeId, tie: Tie) {
        self.admit(id, via, tie);
        if tie.leads_on() {
            self.members.entry(id).and_modify(|member| member.session = member.session.or(Some(session)));
        }
    }

    /// How firmly a fact with no recorded session can be put down to the intruder's.
    fn claim(&self, session: SessionId, id: NodeId, node: &Node) -> Option<Tie> {
        let graph = self.graph;
        let own = graph.session(session);
        let is_rival = |&other: &SessionId| {
            let rival = graph.session(other);
            let logon = rival.logon.map(|it| graph.node(it));
            let is_same_visitor =
                logon.zip(own.logon).is_some_and(|(it, own)| it.peer == graph.node(own).peer);
            !self.hostile.contains(&other)
                && !is_same_visitor
                && (rival.who == node.who || node.who != own.who)
        };
        // Of two people at work, the one who came last is the likelier to have done it.
        let has_rival = graph
            .open_at(node.host, node.second)
            .filter(is_rival)
            .any(|it| node.who.is_some() || graph.session(it).begin > own.begin);
        match self.is_deed(id, node) {
            true if has_rival && !graph.is_odd(node) && !self.is_seed(id) => {
                Some(Tie::Time).filter(|_| node.who == own.who || !node.who.is_some())
            }
            true => Some(Tie::OpenSession),
            false => None,
        }
    }

    /// Whether a person is likely to have done it, rather than the system at its upkeep.
    pub(super) fn is_deed(&self, id: NodeId, node: &Node) -> bool {
        let graph = self.graph;
        let program = graph.path(node.program);
        let object = graph.path(node.get(Slot::Object));
        match node.verb {
            _ if self.is_seed(id) => true,
            _ if node.process.is_some() && !node.who.is_some() || program.kind == ProgramKind::Collector => {
                false
            }
            Verb::Installed => {
                let is_systems = graph.value(node, Slot::Object).starts_with(r"\Microsoft\")
                    || graph.text(node.program).ends_with(".sys");
                let is_upkeep = !node.who.is_some()
                    && (is_systems || graph.episode_at(node).is_some() || program.kind == ProgramKind::Hub);
                let is_listed = node.effect == Effect::Present
                    && program.place != Place::Foreign
                    && !program.is_interpreter();
                graph.habit(node).is_none() && !is_listed && (!is_upkeep || program.is_staging)
            }
            Verb::Ran => {
                node.who.is_some()
                    || graph.habit(node).is_none()
                        && (program.place == Place::Foreign || self.signs.on(id).is_some())
            }
            Verb::Wrote | Verb::Renamed | Verb::Deleted if !node.who.is_some() => {
                object.place == Place::Foreign
                    && !graph.value(node, Slot::Object).contains(r"\Microsoft\")
                    && graph.episode_at(node).is_none()
            }
            Verb::Connected | Verb::Resolved | Verb::Noted => {
                node.who.is_some() && self.signs.on(id).is_some()
            }
            _ => true,
        }
    }

    fn follow_history(&mut self, id: NodeId, node: &Node) {
        let key = Key::History(node.host, node.who);
        let lines = self.graph.under(key);
        if self.members.get(&id).is_some_and(|member| member.tie != Tie::History) {
            let from = lines.partition_point(|&line| line < id).saturating_sub(HISTORY_LINES_BEFORE);
            for places in
                self.unread(key, Tie::History, from..lines.len().min(from + 20 * HISTORY_LINES_BEFORE), id)
            {
                lines[places].iter().for_each(|&line| self.admit(line, id, Tie::History));
            }
        }
    }
}
