//! The entities that a step's facts show, each with its role and what a defender should do with it.

use std::collections::BTreeSet;

use dart_core::identity::{Place, ProgramKind, address_of, is_archive, is_runnable, is_shared_site, is_sid};
use dart_core::{Effect, Entity, EntityKind, Role, Slot, StoredRecord, Use, Verb};

use super::Group;
use super::tell::merged;
use crate::graph::{Graph, Mention, Node, NodeId, Sym, Way, autostart_named};
use crate::investigation::Judged;
use crate::words::{account_of, last_part, peer_of};
use crate::{GraphBuilder, Tie};

/// The entities of records that no trace has weighed, as when a playbook or a model cites them by itself.
pub fn entities_of<'r>(
    records: impl IntoIterator<Item = &'r StoredRecord>,
) -> dart_store::Result<Vec<Entity>> {
    let mut builder = GraphBuilder::default();
    records.into_iter().try_for_each(|record| builder.add_record(record))?;
    let graph = builder.build();
    let entities = graph.all().flat_map(|(_, node)| shown_by(&graph, node));
    Ok(merged(entities.map(|it| Entity { usage: it.usage.max(Use::Hunt), ..it }).collect()))
}

pub(super) struct Collector<'c> {
    judged: &'c Judged<'c>,
    /// Whether the step only lies beside the incident, so that nothing in it can be blamed.
    is_beside: bool,
    seen: BTreeSet<(EntityKind, String)>,
    entities: Vec<Entity>,
}

impl<'c> Collector<'c> {
    pub(super) fn new(judged: &'c Judged<'c>, group: &Group) -> Self {
        let is_beside = group.fold.beside.is_some() || !group.fold.is_member || group.fold.is_apart;
        Self { judged, is_beside, seen: BTreeSet::new(), entities: Vec::new() }
    }

    fn of(&self, id: NodeId) -> Vec<Entity> {
        let (graph, node) = (self.judged.graph, self.judged.graph.node(id));
        let mut entities = shown_by(graph, node);
        for (_, known) in self.judged.signs.known.get(&id).into_iter().flatten() {
            use dart_store::IndicatorKind as Known;
            let (kind, usage) = match known.kind {
                Known::Address => (EntityKind::Address, Use::Block),
                Known::Domain => (EntityKind::Domain, Use::Block),
                Known::Url => (EntityKind::Url, Use::Block),
                Known::Hash => (EntityKind::Hash, Use::Block),
                Known::Path => (EntityKind::Path, Use::Hunt),
                Known::Account => (EntityKind::Account, Use::Hunt),
            };
            entities.push(entity(kind, &known.value, Role::Known, usage));
        }
        // A browser that fetched the intruder's file is no sign that its user is the intruder.
        let tie = self.judged.members.get(&id).map(|member| member.tie);
        let is_bystander = tie == Some(Tie::Peer)
            && matches!(node.verb, Verb::Connected | Verb::Resolved)
            && graph.servers_of(node).next().is_none();
        if self.is_beside || is_bystander {
            entities
                .iter_mut()
                .filter(|it| it.role != Role::Known)
                .for_each(|it| (it.role, it.usage) = (Role::Involved, Use::Context));
        }
        entities
    }

    /// Whether a fact shows an entity that is worth a further citation.
    pub(super) fn is_telling(&self, id: NodeId) -> bool {
        const MAX_FILES: usize = 40;
        let has_room = self.seen.len() < MAX_FILES;
        let is_wanted = |it: &Entity| {
            has_room
                || !matches!(it.kind, EntityKind::Path | EntityKind::Url | EntityKind::Hash)
                || it.role == Role::Known
        };
        self.of(id).iter().any(|it| is_wanted(it) && !self.seen.contains(&(it.kind, it.value.to_lowercase())))
    }

    /// Whether any of them is new.
    pub(super) fn add(&mut self, id: NodeId) -> bool {
        let (known, entities) = (self.seen.len(), self.of(id));
        self.seen.extend(entities.iter().map(|it| (it.kind, it.value.to_lowercase())));
        self.entities.extend(entities);
        self.seen.len() > known
    }

    pub(super) fn finish(self) -> Vec<Entity> {
        merged(self.entities)
    }
}

fn entity(kind: EntityKind, value: &str, role: Role, usage: Use) -> Entity {
    Entity { kind, value: value.to_owned(), role, usage, detail: None }
}

fn shown_by(graph: &Graph, node: &Node) -> Vec<Entity> {
    let mut found = Vec::new();
    accounts(graph, node, &mut found);
    peers(graph, node, &mut found);
    files(graph, node, &mut found);
    let autostart = match node.verb {
        Verb::Installed => Some((graph.how(node), graph.value(node, Slot::Object))),
        Verb::Ran | Verb::Scripted => autostart_named(graph.value(node, Slot::Command)),
        _ => None,
    };
    if let Some((sort, name)) = autostart.filter(|(_, name)| !name.is_empty()) {
        let name = match sort {
            "task" => name.trim_start_matches('\\'),
            "registry value" if name.to_lowercase().contains(r"\run") => last_part(name),
            "cron job" => graph.value(node, Slot::Command),
            _ => name,
        };
        found.push(Entity {
            detail: Some(sort.to_owned()),
            ..entity(EntityKind::Autostart, name, Role::Installed, Use::Hunt)
        });
    }
    if node.verb == Verb::Attached {
        found.push(entity(EntityKind::Device, graph.value(node, Slot::Object), Role::Source, Use::Hunt));
    }
    found
}

fn accounts(graph: &Graph, node: &Node, found: &mut Vec<Entity>) {
    let mut add = |key: Sym, slots, role| {
        if let Some((name, _)) = account_of(graph, node, slots).filter(|_| key.is_some()) {
            let name = name.split('@').next().unwrap_or(name);
            // An id that no record names cannot be reset, and is nearly always a named account again.
            let is_bare = is_sid(name) || name.parse::<u64>().is_ok();
            let (role, usage) = match role {
                _ if is_bare => (Role::Involved, Use::Context),
                Role::Made | Role::Used => (role, Use::Hunt),
                _ => (role, Use::Context),
            };
            found.push(entity(EntityKind::Account, name, role, usage));
        }
    };
    let actor = match node.verb {
        _ if node.effect == Effect::Failed && node.is_inbound() => Role::Targeted,
        _ if node.effect == Effect::Present || graph.how(node) == "cron" => Role::Involved,
        _ => Role::Used,
    };
    add(node.who, [Slot::Account, Slot::Sid], actor);
    let target = match (node.verb, graph.how(node)) {
        (Verb::ChangedAccount, "created" | "enabled" | "joined" | "password") => Role::Made,
        (Verb::ChangedAccount, "became") | (Verb::WentTo, _) => Role::Used,
        _ => Role::Targeted,
    };
    add(node.whom, [Slot::Object, Slot::ObjectId], target);
}

fn peers(graph: &Graph, node: &Node, found: &mut Vec<Entity>) {
    let kind_of =
        |name: &str| if address_of(name).is_some() { EntityKind::Address } else { EntityKind::Domain };
    let key = graph.text(node.peer);
    let is_address = address_of(key).is_some();
    let holder =
        graph.addresses.holder(key, node.second).map(|it| it.name.as_str()).filter(|it| !it.is_empty());
    if graph.is_hop(node) {
        let station = graph
            .value(node, Slot::Station)
            .split('.')
            .next()
            .filter(|it| node.verb == Verb::WentTo && it.contains(char::is_alphabetic));
        let is_logon =
            node.verb == Verb::WentTo || !["135", "139", "445"].contains(&graph.value(node, Slot::Port));
        let (role, usage) =
            if is_logon { (Role::Reached, Use::Context) } else { (Role::Targeted, Use::Context) };
        found.push(entity(EntityKind::Host, station.or(holder).unwrap_or(key), role, usage));
    } else if node.peer.is_some() && node.has_source() {
        let is_usual = node.is_logon() && !graph.is_public(node.peer) && graph.route(node).is_usual()
            || graph.is_proxy(node);
        // A host that an intruder has reached goes on talking to its controller.
        let is_echo = Way::named(graph.how(node)) == Way::Network && node.is_logon() && !node.who.is_some();
        let (role, usage) = match graph.is_public(node.peer) {
            _ if is_usual || is_echo || key.starts_with("fe80:") => (Role::Involved, Use::Context),
            true => (Role::Source, Use::Block),
            false => (Role::Source, Use::Hunt),
        };
        let (kind, name) = if is_address {
            (EntityKind::Address, key)
        } else {
            (EntityKind::Host, peer_of(graph, node).unwrap_or(key))
        };
        found.push(entity(kind, name, role, usage));
    }
    let servers: Vec<_> = graph
        .servers_of(node)
        .filter(|_| node.verb != Verb::Noted || node.process.is_some() || !node.peer.is_some())
        .collect();
    for peer in graph.peers_of(node).filter(|_| !node.is_inbound() && !graph.is_hop(node)) {
        let name = graph.text(peer);
        let is_inside = address_of(name).is_some() && !graph.is_public(peer);
        match servers.contains(&peer) {
            true => found.push(entity(
                kind_of(name),
                name,
                Role::Server,
                if is_inside { Use::Hunt } else { Use::Block },
            )),
            false if is_shared_site(name) => {
                found.push(entity(kind_of(name), name, Role::Involved, Use::Context))
            }
            false => {}
        }
    }
    for (_, url) in graph.mentioned(node).filter(|&(kind, _)| kind == Mention::Url) {
        let url = graph.text(url);
        let is_theirs = servers.iter().any(|&server| url.contains(graph.text(server)));
        let has_page = url.trim_end_matches('/').matches('/').count() > 2;
        if is_theirs || has_page {
            found.push(entity(
                EntityKind::Url,
                url,
                Role::Server,
                if is_theirs { Use::Block } else { Use::Hunt },
            ));
        }
    }
}

fn files(graph: &Graph, node: &Node, found: &mut Vec<Entity>) {
    for file in graph.files_of(node) {
        let (info, path) = (graph.path(file), graph.text(file));
        let is_program = file == node.program;
        let is_foreign = info.place == Place::Foreign && info.kind != ProgramKind::Collector;
        let is_tool = is_runnable(path) || is_program || is_archive(path) || info.is_staging;
        let (role, usage) = match node.verb {
            // Antivirus also reports whole command lines.
            Verb::Detected if path.to_lowercase().contains(".exe ") => continue,
            Verb::Installed
                if is_foreign
                    || is_program
                        && info.kind == ProgramKind::Other
                        && info.place == Place::System
                        && graph.ran_before(node, file).is_none() =>
            {
                (Role::Installed, Use::Hunt)
            }
            Verb::Opened => (Role::Opened, Use::Context),
            Verb::Deleted => {
                (Role::Deleted, if is_foreign && is_runnable(path) { Use::Hunt } else { Use::Context })
            }
            Verb::Ran if is_foreign && is_program => (Role::Ran, Use::Hunt),
            Verb::Wrote | Verb::Renamed | Verb::Downloaded | Verb::Detected
                if is_tool && (is_foreign || node.verb == Verb::Wrote && info.place == Place::System) =>
            {
                (Role::Written, Use::Hunt)
            }
            _ if is_foreign && is_tool => (Role::Involved, Use::Hunt),
            _ => continue,
        };
        found.push(entity(EntityKind::Path, path, role, usage));
        // A renamed copy of a system program has that program's hash, so a hash is hunted, and blocked only when known.
        let hash = graph.value(node, Slot::Hash);
        if !hash.is_empty() && is_foreign && (is_program || node.is_about_a_file()) {
            found.push(entity(EntityKind::Hash, &hash.to_lowercase(), role, Use::Hunt));
        }
    }
}
