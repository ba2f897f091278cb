//! Many failed logons from one source, and then a logon from it.

use std::collections::VecDeque;

use dart_core::{Level, Slot};

use super::{Origin, Sign, Signs};
use crate::graph::{Graph, HOUR, Map, Node, NodeId, Set};

/// A source that fails for this many accounts is trying its luck, whichever one then works.
const SPRAYED_ACCOUNTS: usize = 3;

#[derive(Default)]
struct Failures {
    recent: VecDeque<NodeId>,
    attempts: u64,
}

/// A log may write one line for several alike.
fn attempts(graph: &Graph, failure: &Node) -> u64 {
    graph.value(failure, Slot::ObjectId).parse().unwrap_or(1)
}

impl Signs {
    pub(crate) fn add_guessing(&mut self, graph: &Graph, guesses: u32) {
        let mut by_source = Map::<_, Failures>::default();
        for (id, node) in graph.all().filter(|(_, node)| node.peer.is_some() && node.time.is_some()) {
            let is_failure = node.is_failed_logon() && node.verb == dart_core::Verb::LoggedOn;
            let is_password =
                node.is_logon() && node.who.is_some() && graph.value(node, Slot::Detail) != "publickey";
            if !is_failure && !is_password {
                continue;
            }
            let failures = by_source.entry((node.host, node.peer)).or_default();
            while let Some(old) =
                failures.recent.pop_front_if(|old| graph.node(*old).second < node.second - HOUR)
            {
                failures.attempts -= attempts(graph, graph.node(old));
            }
            if is_failure {
                failures.recent.push_back(id);
                failures.attempts += attempts(graph, node);
            } else if failures.attempts >= guesses.into() {
                let Failures { recent, .. } = std::mem::take(failures);
                let tried: Set<_> = recent.iter().map(|&failure| graph.node(failure).who).collect();
                // The transport's log of failures names no account.
                if tried.len() >= SPRAYED_ACCOUNTS
                    || tried.iter().any(|&who| who == node.who || !who.is_some())
                {
                    let reason = "The logon came from a source that had just failed many times.";
                    let technique = if tried.len() >= SPRAYED_ACCOUNTS { "T1110.003" } else { "T1110.001" };
                    let sign = Sign::new(Origin::Guessing, Level::High, reason);
                    let sign = sign.showing(&["initial-access", "credential-access"], &[technique, "T1078"]);
                    self.guessed_at.entry(node.peer).or_insert(node.second);
                    self.add(sign, recent.into_iter().chain([id]));
                }
            }
        }
    }
}
