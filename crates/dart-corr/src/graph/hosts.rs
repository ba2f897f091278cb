//! Tells which host a name means. A renamed host is one, and so is one that was collected twice.

use std::collections::BTreeSet;

use dart_core::Effect;
use dart_core::identity::{host_key, is_cloud, same_machine};

use super::{Graph, Host, HostId, Map, Sym, UNDATED};

/// Names that installers give, which many unrelated machines share.
const DEFAULT_NAMES: [&str; 9] =
    ["localhost", "ubuntu", "debian", "centos", "fedora", "kali", "linux", "raspberrypi", "minwinpc"];

/// The facts of one run. A single case is one run with no name.
#[derive(Default)]
pub(super) struct Run {
    pub(super) name: Option<String>,
    /// Where its facts begin, until they are sorted.
    pub(super) start: usize,
    /// The hosts that its evidence was taken from.
    own: BTreeSet<HostId>,
    /// Those, and the hosts that its records name.
    seen: BTreeSet<HostId>,
}

#[derive(Default)]
pub(super) struct HostResolver {
    earlier: Vec<Run>,
    pub(super) run: Run,
    /// What each spelling means in the present run.
    ids: Map<Sym, HostId>,
    /// With each host, the fullest spelling of its name.
    by_key: Map<String, Vec<(HostId, String)>>,
}

impl HostResolver {
    pub(super) fn begin_run(&mut self, name: &str, start: usize) {
        let next = Run { name: Some(name.to_owned()), start, ..Run::default() };
        self.earlier.push(std::mem::replace(&mut self.run, next));
        self.ids = Map::default();
    }

    pub(super) fn own_host(&mut self, graph: &mut Graph, name: &str) -> HostId {
        let host = self.host_named(graph, name);
        self.run.own.insert(host);
        host
    }

    pub(super) fn host_named(&mut self, graph: &mut Graph, name: &str) -> HostId {
        let spelled = graph.texts.add(name);
        if let Some(&known) = self.ids.get(&spelled) {
            return known;
        }
        let mut key = host_key(name);
        if key.is_empty() || DEFAULT_NAMES.contains(&&*key) {
            key = format!("{key}/{}", self.earlier.len());
        }
        let same_name = self.by_key.entry(key).or_default();
        let id = match same_name.iter_mut().find(|(_, longest)| same_machine(longest, name)) {
            Some((id, longest)) => {
                if name.len() > longest.len() {
                    *longest = name.to_owned();
                }
                *id
            }
            None => {
                let id = graph.add_host(name);
                same_name.push((id, name.to_owned()));
                id
            }
        };
        self.ids.insert(spelled, id);
        self.run.seen.insert(id);
        id
    }

    /// Gives each fact its final host. The facts must still be in the order that they were added.
    pub(super) fn finish(self, graph: &mut Graph) {
        let mut runs = self.earlier;
        runs.push(self.run);
        let mut runs_by_host = vec![0; graph.hosts.len()];
        runs.iter().flat_map(|run| &run.seen).for_each(|&host| runs_by_host[host as usize] += 1);
        let ends: Vec<_> = runs.iter().skip(1).map(|run| run.start).chain([graph.nodes.len()]).collect();
        for (run, end) in runs.iter_mut().zip(ends) {
            graph.merge_hosts_of_run(run, end, &runs_by_host);
        }
        for run in &runs {
            run.own.iter().for_each(|&host| graph.hosts[host as usize].runs.extend(run.name.clone()));
        }
        // A host that is known only by its forwarded events is found in the run that holds them.
        let is_owned: Vec<_> = graph.hosts.iter().map(|host| !host.runs.is_empty()).collect();
        for run in &runs {
            for &host in run.seen.iter().filter(|&&host| !is_owned[host as usize]) {
                graph.hosts[host as usize].runs.extend(run.name.clone());
            }
        }
        graph.runs = runs.into_iter().filter_map(|run| Some((run.name?, Vec::from_iter(run.own)))).collect();
        graph.label_hosts();
    }
}

impl Host {
    pub(super) fn add_name(&mut self, name: &str) {
        if !self.names.iter().any(|known| same_machine(known, name)) {
            self.names.push(name.to_owned());
        }
        let key = host_key(name);
        if !self.keys.contains(&key) {
            self.keys.push(key);
        }
    }

    /// Whether this is the key of its present name.
    pub(super) fn has_current_name(&self, key: &str) -> bool {
        self.name.is_some() && self.keys.first().is_some_and(|own| own == key)
    }
}

impl Graph {
    fn add_host(&mut self, name: &str) -> HostId {
        let mut host = Host::default();
        if !name.is_empty() {
            host.name = Some(name.to_owned());
            host.add_name(name);
        }
        self.hosts.push(host);
        self.hosts.len() as HostId - 1
    }

    /// `runs_by_host` says how many runs name each host.
    fn merge_hosts_of_run(&mut self, run: &mut Run, end: usize, runs_by_host: &[u32]) {
        let mut spans = Map::<HostId, [i64; 2]>::default();
        for node in &self.nodes[run.start..end] {
            self.hosts[node.host as usize].name_record.get_or_insert_with(|| node.reference.clone());
            if node.timestamp != UNDATED && node.effect != Effect::Present {
                let [first, last] = spans.entry(node.host).or_insert([node.timestamp; 2]);
                *first = node.timestamp.min(*first);
                *last = node.timestamp.max(*last);
            }
        }
        let (mut named, unnamed): (Vec<HostId>, Vec<HostId>) =
            run.seen.iter().partition(|&&host| self.host(host).name.is_some());
        // A cloud provider is no machine, so it is no host's former name and takes no host's files.
        let clouds: Vec<_> =
            named.extract_if(.., |&mut it| self.host(it).name.as_deref().is_some_and(is_cloud)).collect();
        if run.name.is_some() && run.own.is_empty() && named.is_empty() && !clouds.is_empty() {
            run.own.extend(clouds);
            return;
        }
        let mut merged = BTreeSet::new();
        if let Some(name) = &run.name {
            // An entry of a fleet is one host, so the name that it logged under last is its own.
            if run.own.is_empty() {
                let newest = named.iter().max_by_key(|host| spans.get(host).map(|[_, last]| last));
                let own = newest.or(unnamed.first()).copied().unwrap_or_else(|| self.add_host(""));
                if named.is_empty() {
                    self.hosts[own as usize].keys.push(host_key(name));
                }
                run.own.insert(own);
            }
            if let [own] = Vec::from_iter(run.own.iter().copied())[..] {
                let has_ended =
                    |host| spans.get(host).zip(spans.get(&own)).is_some_and(|(it, own)| it[1] <= own[0]);
                merged.extend(
                    named.iter().filter(|&it| *it != own && runs_by_host[*it as usize] == 1 && has_ended(it)),
                );
                named = Vec::from_iter(self.host(own).name.is_some().then_some(own));
            }
        }
        // Where the evidence names one host, the files that name none are that host's too.
        let [only] = named[..] else { return };
        merged.extend(unnamed);
        for &former in &merged {
            let Host { names, request_counts, requests_given, .. } =
                std::mem::take(&mut self.hosts[former as usize]);
            let host = &mut self.hosts[only as usize];
            names.iter().for_each(|name| host.add_name(name));
            host.requests_given += requests_given;
            for (page, count) in request_counts {
                *host.request_counts.entry(page).or_default() += count;
            }
            host.has_unnamed_facts = true;
            run.seen.remove(&former);
        }
        for node in self.nodes[run.start..end].iter_mut().filter(|node| merged.contains(&node.host)) {
            node.host = only;
        }
    }

    /// Each host gets the shortest of its names that no other has, or else the name of its run.
    fn label_hosts(&mut self) {
        let first_part = |name: &str| name.split('.').next().unwrap_or(name).to_owned();
        let mut uses = Map::<String, usize>::default();
        for name in self.hosts.iter().filter_map(|host| host.name.as_deref()) {
            *uses.entry(host_key(name)).or_default() += 1;
            *uses.entry(name.to_lowercase() + ".").or_default() += 1;
        }
        let is_unique = |key: String| uses.get(&key) == Some(&1);
        for host in &mut self.hosts {
            host.label = match (host.name.as_deref(), host.runs.first()) {
                (Some(name), _) if is_unique(host_key(name)) => first_part(name),
                (Some(name), _) if is_unique(name.to_lowercase() + ".") => name.to_owned(),
                (None, Some(run)) if host.name_record.is_none() => first_part(run),
                (_, Some(run)) => run.clone(),
                (name, None) => name.unwrap_or_default().to_owned(),
            };
        }
    }
}
