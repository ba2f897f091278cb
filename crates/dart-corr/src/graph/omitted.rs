//! What a graph knows of the requests that it was built without.

use dart_core::identity::{account_key, address_of};
use dart_core::{EntityKind, Slot, Verb};

use super::{Graph, Host, HostId, Key, Sym};

/// A server logs a request when it has answered, so its shell may start before or after.
pub(crate) const REQUEST_SECONDS: i64 = 10;

impl Graph {
    /// Whether it was built without the requests of ordinary visitors.
    pub fn omits_requests(&self) -> bool {
        self.omitted.is_some()
    }

    /// Whether requests that name an entity may have been left out, so that it takes another graph to tell of it.
    pub fn may_omit(&self, kind: EntityKind, value: &str) -> bool {
        self.omitted.as_ref().is_some_and(|omitted| match kind {
            EntityKind::Account => omitted.accounts.contains(&account_key(value)),
            _ => address_of(value).is_some_and(|client| !omitted.whole_clients.contains(&client)),
        })
    }

    /// Whether the record gave a fact, and the graph holds all that a trace from there can reach.
    pub fn can_trace_from(&self, reference: &str) -> bool {
        self.find(reference).map(|id| self.node(id)).is_some_and(|node| {
            node.verb != Verb::Requested
                || !self.may_omit(EntityKind::Address, self.value(node, Slot::Address))
        })
    }

    /// How many requests a host answered, in all or for one page.
    pub(crate) fn request_count(&self, host: HostId, page: Option<Sym>) -> usize {
        let all = Key::Verb(host, Verb::Requested);
        let Host { request_counts, requests_given, .. } = self.host(host);
        match request_counts.get(&page) {
            // Overlapping logs are taken to repeat those that were left out as they repeat the others.
            Some(count) => count * self.ids(all).len() / requests_given.max(&1),
            None => self.ids(page.map_or(all, |page| Key::Page(host, page))).len(),
        }
    }

    /// When servers started shells and programs, in order.
    pub(crate) fn server_starts(&self) -> Vec<i64> {
        let ids = (0..self.hosts.len() as HostId).flat_map(|host| self.ids(Key::ServerChildren(host)));
        let mut starts: Vec<_> = ids.map(|&id| self.node(id).timestamp).collect();
        starts.sort_unstable();
        starts
    }
}
