//! Follows processes: up to the shell or program behind a fact, and down to all that it did.

use dart_core::Verb;
use dart_core::identity::{Place, ProgramKind};

use super::{Tie, Tracer};
use crate::graph::{Key, Node, NodeId, ProcessId};

/// A server logs a request when it has answered, so its shell may start before or after.
const REQUEST_SECONDS: i64 = 10;

impl Tracer<'_> {
    pub(super) fn follow_process(&mut self, id: NodeId, node: &Node) {
        let graph = self.graph;
        if let Some(target) = graph.injected(node) {
            self.injected.insert(target);
            self.take_process(target, node.second, id);
        }
        if node.verb == Verb::Requested && node.effect == dart_core::Effect::Happened {
            let seconds = [node.second - REQUEST_SECONDS, node.second + REQUEST_SECONDS];
            let is_new = |start: &Node| {
                graph.habit(start).is_none()
                    && graph.path(start.program).is_interpreter()
                    && !graph.is_servers_own(start)
            };
            self.take(Key::Served(node.host), seconds, id, Tie::Request, |_, _, it| {
                is_new(it).then_some(Tie::Request)
            });
        }
        let Some(process) = node.process else { return };
        let since = node.second - self.method.reach();
        if self.is_followed(process, id, node) {
            self.take_process(process, since, id);
        } else if node.verb != Verb::Ran && graph.kind_of(process) == ProgramKind::Viewer {
            self.admit_start(process, id, node, Tie::Process);
        }
        self.follow_injection(process, id, node);
        let Some(parent) = graph.process(process).parent.filter(|_| node.verb == Verb::Ran) else { return };
        self.follow_injection(parent, id, node);

        match graph.kind_of(parent) {
            _ if self.is_followed(parent, id, node) => self.take_process(parent, since, id),
            // Its command names the document.
            ProgramKind::Viewer => self.admit_start(parent, id, node, Tie::Process),
            ProgramKind::Server => self.follow_server(id, node),
            ProgramKind::Other => self.admit_start(parent, id, node, Tie::Context),
            _ => {}
        }
    }

    /// A hub is not followed, but a foreign program that had put code into it may be what acted.
    fn follow_injection(&mut self, process: ProcessId, id: NodeId, node: &Node) {
        const WEIGHED: usize = 256;
        let graph = self.graph;
        let seconds = [node.second - self.method.reach(), node.second];
        for &earlier in
            graph.between(Key::Verb(node.host, Verb::Injected), seconds).iter().rev().take(WEIGHED)
        {
            let injection = graph.node(earlier);
            let source = graph.path(injection.program);
            if graph.injected(injection) == Some(process)
                && (source.place == Place::Foreign || source.is_interpreter())
            {
                self.admit(earlier, id, Tie::Process);
            }
        }
    }

    /// Whether all that a process did is the intruder's, given that this fact is. A hub acts for everyone.
    fn is_followed(&self, process: ProcessId, id: NodeId, node: &Node) -> bool {
        let graph = self.graph;
        let known = graph.process(process);
        let program = graph.path(known.image);
        let is_recent = node.second - known.since <= self.method.reach();
        let is_started_by_hand = || known.parent.is_some_and(|it| graph.kind_of(it) == ProgramKind::Shell);
        match (graph.kind_of(process), program.place) {
            (ProgramKind::Shell | ProgramKind::Interpreter, _) => true,
            (ProgramKind::Other, Place::Foreign) => {
                program.is_staging || !graph.is_settled(node, known.image)
            }
            (ProgramKind::Other, _) if known.start == Some(id) => true,
            (ProgramKind::Other, Place::System) => {
                known.start.is_some_and(|start| is_recent && graph.habit(graph.node(start)).is_none())
            }
            (ProgramKind::Other, _) => is_recent && is_started_by_hand(),
            _ => false,
        }
    }

    fn take_process(&mut self, process: ProcessId, since: i64, via: NodeId) {
        let graph = self.graph;
        let is_host = self.injected.contains(&process);
        self.take(Key::Process(process), [since, i64::MAX], via, Tie::Process, |tracer, id, node| {
            // A process that was injected into goes on with its own work too.
            let is_its_own = match node.verb {
                Verb::Ran => {
                    !graph.path(node.program).is_interpreter()
                        && graph.path(node.program).place != Place::Foreign
                }
                Verb::Connected | Verb::Resolved => graph.is_common_peer(node, node.peer),
                _ => true,
            };
            (!is_host || !is_its_own || tracer.is_seed(id)).then_some(Tie::Process)
        });
    }

    fn admit_start(&mut self, process: ProcessId, via: NodeId, node: &Node, tie: Tie) {
        let known = self.graph.process(process);
        if let Some(start) = known.start.filter(|_| node.second - known.since <= self.method.reach()) {
            self.admit(start, via, tie);
        }
    }

    /// The request that a server's shell answered: one that a rule picked out, or the only one to a page that takes input.
    fn follow_server(&mut self, id: NodeId, start: &Node) {
        const WEIGHED: usize = 200;
        let graph = self.graph;
        let seconds = [start.second - REQUEST_SECONDS, start.second + REQUEST_SECONDS];
        let near =
            graph.between(Key::Verb(start.host, Verb::Requested), seconds).iter().take(WEIGHED).copied();
        let takes_input =
            |request: &Node| graph.how(request) != "GET" || request.get(dart_core::Slot::Command).is_some();
        let rank = |&it: &NodeId| {
            let request = graph.node(it);
            let uses = graph.under(Key::Page(request.host, request.get(dart_core::Slot::Object))).len();
            (self.signs.on(it).is_none(), uses.ilog2(), (request.second - start.second).abs())
        };
        let candidates = near.filter(|&it| {
            takes_input(graph.node(it)) && graph.node(it).effect == dart_core::Effect::Happened
        });
        if let Some(request) = candidates.min_by_key(rank) {
            self.admit(request, id, Tie::Request);
        }
    }
}
