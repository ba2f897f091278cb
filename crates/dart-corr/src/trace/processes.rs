//! Follows processes: up to the shell or program behind a fact, and down to all that it did.

use dart_core::identity::{Place, ProgramKind};
use dart_core::{Effect, Slot, Verb};

use super::{Link, Tracer};
use crate::graph::{Key, Node, NodeId, ProcessId, REQUEST_SECONDS};

impl Tracer<'_> {
    pub(super) fn follow_process(&mut self, id: NodeId, node: &Node) {
        let graph = self.graph;
        if let Some(target) = graph.injected(node) {
            self.injected.insert(target);
            self.add_process(target, node.timestamp, id);
        }
        if node.verb == Verb::Requested && node.effect == Effect::Happened {
            self.add_shells_of_request(id, node);
        }
        let Some(process) = node.process else { return };
        let time = if node.time.is_some() { node.timestamp } else { graph.process(process).since };
        let since = time - self.method.reach();
        if self.is_intruders_process(process, id, node) {
            self.add_process(process, since, id);
        } else if node.verb != Verb::Ran && graph.kind_of(process) == ProgramKind::Viewer {
            // Its command names the document.
            self.add_start(process, id, node, Link::Process);
        }
        self.add_injections(process, id, node);

        let Some(parent) = graph.process(process).parent.filter(|_| node.verb == Verb::Ran) else { return };
        self.add_injections(parent, id, node);
        match graph.kind_of(parent) {
            _ if self.is_intruders_process(parent, id, node) => self.add_process(parent, since, id),
            ProgramKind::Viewer => self.add_start(parent, id, node, Link::Process),
            ProgramKind::Server => self.add_request_of_shell(id, node),
            ProgramKind::Other => self.add_start(parent, id, node, Link::Context),
            _ => {}
        }
    }

    /// Whether all that a process did is the intruder's, given that this fact is.
    fn is_intruders_process(&self, process: ProcessId, id: NodeId, node: &Node) -> bool {
        let graph = self.graph;
        let kind = graph.kind_of(process);
        let process = graph.process(process);
        let program = graph.path(process.image);
        let is_recent = node.timestamp - process.since <= self.method.reach();
        match (kind, program.place) {
            // A shell does only what one person or script tells it to.
            (ProgramKind::Shell | ProgramKind::Interpreter, _) => true,
            (ProgramKind::Other, Place::Foreign) => {
                program.is_staging || !graph.is_established_file(node, process.image)
            }
            (ProgramKind::Other, _) if process.start == Some(id) => true,
            // A system program that was lately given a new command, as `rundll32` is, works for whoever gave it.
            (ProgramKind::Other, Place::System) => {
                is_recent
                    && process
                        .start
                        .is_some_and(|start| graph.earlier_occurrence(graph.node(start)).is_none())
            }
            // So does installed software that was started from a shell.
            (ProgramKind::Other, _) => {
                is_recent && process.parent.is_some_and(|it| graph.kind_of(it) == ProgramKind::Shell)
            }
            // Hubs such as `services.exe`, browsers and servers act for everyone.
            _ => false,
        }
    }

    /// All that a process did from a time on.
    fn add_process(&mut self, process: ProcessId, since: i64, via: NodeId) {
        let graph = self.graph;
        let is_injected = self.injected.contains(&process);
        // A process that was injected into goes on with its own work too.
        let is_its_own_work = |node: &Node| match node.verb {
            Verb::Ran => {
                let program = graph.path(node.program);
                !program.is_interpreter() && program.place != Place::Foreign
            }
            Verb::Connected | Verb::Resolved => graph.is_common_peer(node, node.peer),
            _ => true,
        };
        self.add_each(Key::Process(process), [since, i64::MAX], via, Link::Process, |tracer, id, node| {
            (!is_injected || !is_its_own_work(node) || tracer.is_seed(id)).then_some(Link::Process)
        });
    }

    /// Only the start of a process, if it is recent.
    fn add_start(&mut self, process: ProcessId, via: NodeId, node: &Node, link: Link) {
        let process = self.graph.process(process);
        if let Some(start) = process.start.filter(|_| node.timestamp - process.since <= self.method.reach()) {
            self.add(start, via, link);
        }
    }

    /// A hub is not followed, but a foreign program that had put code into it may be what acted.
    fn add_injections(&mut self, process: ProcessId, via: NodeId, node: &Node) {
        const MAX_SCANNED: usize = 256;
        let graph = self.graph;
        let window = [node.timestamp - self.method.reach(), node.timestamp];
        let injections = graph.between(Key::Verb(node.host, Verb::Injected), window);
        for &id in injections.iter().rev().take(MAX_SCANNED) {
            let injection = graph.node(id);
            let source = graph.path(injection.program);
            let is_suspect = source.place == Place::Foreign || source.is_interpreter();
            if is_suspect && graph.injected(injection) == Some(process) {
                self.add(id, via, Link::Process);
            }
        }
    }

    /// The shells that a server started while it answered a request, unless it starts those all the time.
    fn add_shells_of_request(&mut self, id: NodeId, request: &Node) {
        let graph = self.graph;
        let window = [request.timestamp - REQUEST_SECONDS, request.timestamp + REQUEST_SECONDS];
        self.add_where(Key::ServerChildren(request.host), window, id, Link::Request, |start| {
            graph.earlier_occurrence(start).is_none()
                && graph.path(start.program).is_interpreter()
                && !graph.is_usual_server_command(start)
        });
    }

    /// The request that most likely made a server start a shell.
    fn add_request_of_shell(&mut self, id: NodeId, start: &Node) {
        const MAX_SCANNED: usize = 200;
        let graph = self.graph;
        let window = [start.timestamp - REQUEST_SECONDS, start.timestamp + REQUEST_SECONDS];
        let near = graph.between(Key::Verb(start.host, Verb::Requested), window).iter().take(MAX_SCANNED);
        let could_carry_command = |request: &Node| {
            let has_input = graph.how(request) != "GET" || request.get(Slot::Command).is_some();
            has_input && request.effect == Effect::Happened
        };
        // First one that a rule matched, then one to a seldom used page, then the nearest in time.
        let rank = |&id: &NodeId| {
            let request = graph.node(id);
            let page_uses = graph.request_count(request.host, Some(request.get(Slot::Object)));
            (self.signs.on(id).is_none(), page_uses.ilog2(), (request.timestamp - start.timestamp).abs())
        };
        let candidates = near.copied().filter(|&it| could_carry_command(graph.node(it)));
        if let Some(request) = candidates.min_by_key(rank) {
            self.add(request, id, Link::Request);
        }
    }
}
