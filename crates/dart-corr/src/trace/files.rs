//! Follows files and autostarts: back to what wrote them, and forward to what ran them.

use dart_core::identity::{Place, ProgramKind, is_archive, is_document, is_runnable};
use dart_core::{Slot, Verb};

use super::{ALWAYS, Tie, Tracer};
use crate::graph::{Graph, Key, Node, NodeId, Sym, autostart_named};

impl Tracer<'_> {
    pub(super) fn follow_files(&mut self, id: NodeId, node: &Node) {
        let graph = self.graph;
        for file in graph.files_of(node) {
            let info = graph.path(file);
            if self.is_intruders(id, node, file) {
                let judge = |_: &Self, _, it: &Node| {
                    (graph.path(it.program).kind != ProgramKind::Collector).then_some(Tie::File)
                };
                self.take(Key::File(node.host, info.key), ALWAYS, id, Tie::File, judge);
                if info.name != info.key && info.place == Place::Foreign {
                    self.take(Key::File(node.host, info.name), ALWAYS, id, Tie::File, judge);
                }
                if node.get(Slot::Hash).is_some() && (file == node.program || node.is_about_a_file()) {
                    self.take(Key::Hash(node.get(Slot::Hash)), ALWAYS, id, Tie::File, judge);
                }
            } else if graph.path(node.program).kind == ProgramKind::Viewer && file != node.program {
                // Only where the document came from, and not who else read it.
                for key in [info.key, info.name] {
                    self.take(
                        Key::File(node.host, key),
                        [i64::MIN, node.second],
                        id,
                        Tie::Context,
                        |_, _, it| matches!(it.verb, Verb::Downloaded | Verb::Wrote).then_some(Tie::Context),
                    );
                }
            }
        }
        let name = match node.verb {
            Verb::Installed => graph.value(node, Slot::Object),
            _ => autostart_named(graph.value(node, Slot::Command)).map_or("", |(_, name)| name),
        };
        // A task's name gains a backslash once it is registered.
        for name in [name.to_owned(), format!("\\{name}")]
            .iter()
            .map(|name| graph.texts.find(name))
            .filter(|it| it.is_some())
        {
            let seconds = [node.second - crate::graph::HOUR, i64::MAX];
            self.take(Key::Autostart(node.host, name), seconds, id, Tie::File, |_, _, it| {
                (!graph.how(it).starts_with("cron")
                    || it.who == node.who && it.verb == node.verb && it.effect == node.effect)
                    .then_some(Tie::File)
            });
        }
    }

    /// Whether a file that a member names is one that the intruder brought or made, and not one that was only used.
    fn is_intruders(&self, id: NodeId, node: &Node, file: Sym) -> bool {
        let graph = self.graph;
        let (info, path) = (graph.path(file), graph.text(file));
        let is_left = matches!(node.verb, Verb::Wrote | Verb::Installed | Verb::Detected | Verb::Downloaded);
        let could_run =
            is_runnable(path) || file == node.program || path.starts_with('/') && !is_document(path);
        let is_brought = match info.place {
            Place::Unknown if !is_runnable(path) => false,
            Place::Foreign if info.is_staging => !is_document(path),
            Place::Foreign => {
                is_runnable(path) || is_archive(path) || file == node.program || is_left && could_run
            }
            _ => {
                is_left
                    && could_run
                    && info.kind == ProgramKind::Other
                    && graph.ran_before(node, file).is_none()
            }
        };
        is_brought && (self.is_seed(id) && info.is_staging || !graph.is_settled(node, file))
    }
}

impl Graph {
    /// Whether an administrator at honest work would hardly do this.
    pub(crate) fn is_odd(&self, node: &Node) -> bool {
        let program = self.path(node.program);
        let mut staged = self.files_of(node).filter(|&file| self.path(file).is_staging);
        let calls_outside =
            || self.peers_of(node).any(|peer| self.is_public(peer) && !self.is_common_peer(node, peer));
        match node.verb {
            Verb::Installed => staged.next().is_some() || calls_outside(),
            Verb::Connected => program.is_staging && !self.is_hop(node) && calls_outside(),
            Verb::Ran | Verb::Scripted => {
                calls_outside() && self.text(program.name).trim_end_matches(".exe") != "ping"
            }
            Verb::Wrote => staged.any(|file| is_archive(self.text(file))),
            Verb::ChangedDefence => true,
            _ => false,
        }
    }
}
