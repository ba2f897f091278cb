//! Follows accounts: those that the intruder made or changed, and those that they may have stolen.

use dart_core::Verb;
use dart_core::identity::ProgramKind;

use super::{Tie, Tracer};
use crate::baseline::Familiarity;
use crate::graph::{Key, MINUTE, Node, NodeId, Way};

impl Tracer<'_> {
    pub(super) fn follow_account(&mut self, id: NodeId, node: &Node) {
        let graph = self.graph;
        let reach = self.method.reach();
        let is_new = |it: &Node| it.is_logon() && it.peer.is_some() && graph.route(it) == Familiarity::New;
        if node.verb == Verb::ChangedAccount
            && node.whom.is_some()
            && !["became", "deleted"].contains(&graph.how(node))
        {
            let account = Key::Account(node.whom);
            let lately = graph.between(account, [node.second - reach, node.second]);
            let is_made = lately.iter().take(16).any(|&it| graph.how(graph.node(it)) == "created");
            self.take(account, [node.second - MINUTE, i64::MAX], id, Tie::Account, |_, _, it| {
                (is_made || is_new(it) || !it.is_logon() && it.who == node.who).then_some(Tie::Account)
            });
        }
        let is_stolen = node.is_logon() && node.who.is_some() && Way::named(graph.how(node)).is_remote();
        if is_stolen && (self.is_seed(id) || !graph.route(node).is_usual()) {
            let seconds = [node.second, node.second + 7 * reach];
            let is_guessed = self.signs.guessed_at.contains_key(&node.peer);
            self.take(Key::Account(node.who), seconds, id, Tie::StolenAccount, |_, _, it| {
                let is_near = match graph.is_public(it.peer) {
                    true => is_guessed || !graph.roams(node.who),
                    false => it.second - node.second <= reach,
                };
                (is_new(it) && is_near && !graph.has_regulars(it)).then_some(Tie::StolenAccount)
            });
        }
        // Whoever runs commands on a server can read the passwords that it keeps.
        let is_foothold = graph.parent_kind(node) == Some(ProgramKind::Server)
            || node.verb == Verb::Requested && self.is_web_shell(id);
        if is_foothold {
            let seconds = [node.second, node.second + 3 * reach];
            self.take(Key::Verb(node.host, Verb::LoggedOn), seconds, id, Tie::StolenAccount, |_, _, it| {
                let is_by_password = graph.value(it, dart_core::Slot::Detail) == "password"
                    || graph.how(it) == "remote_desktop";
                (is_new(it) && is_by_password && graph.is_public(it.peer) && !graph.has_regulars(it))
                    .then_some(Tie::StolenAccount)
            });
        }
    }
}
