//! Gathers facts from one or many runs, and builds the graph from them.

use dart_core::{Host, StoredRecord, Time, Verb};
use dart_store::{FactRow, Result, Timeline};

use super::hosts::HostResolver;
use super::{AddressBook, Graph, HostId, Map, Node, OmittedRequests, Set, Sym, UNDATED};

/// No clock that was set shows a time outside these.
const POSSIBLE_SECONDS: std::ops::Range<i64> = 347_155_200..4_102_444_800;

/// A time in Unix seconds, unless no clock can have shown it.
pub(crate) fn possible_seconds(time: Option<Time>) -> Option<i64> {
    time.map(Time::unix_seconds).filter(|it| POSSIBLE_SECONDS.contains(it))
}

/// Builds a [`Graph`]. It takes facts in any order of time.
#[derive(Default)]
pub struct GraphBuilder {
    graph: Graph,
    hosts_by_name: HostResolver,
    /// For each event or line that was taken, the source that it came from.
    seen: Map<(HostId, Sym, Time, u64), Sym>,
}

impl GraphBuilder {
    /// Starts with the hosts that the evidence was taken from.
    pub fn for_hosts(hosts: &[Host]) -> Self {
        let mut builder = Self::default();
        for host in hosts {
            builder.name_host(host.name.iter().chain(&host.other_names).map(String::as_str));
        }
        builder
    }

    /// Notes how many requests a host has in all, or for one page, with those that are not added.
    pub(crate) fn count_requests(&mut self, host: &str, page: Option<&str>, count: usize) {
        let host = self.hosts_by_name.host_named(&mut self.graph, host);
        let page = page.map(|page| self.graph.texts.add(page));
        *self.graph.hosts[host as usize].request_counts.entry(page).or_default() += count;
    }

    pub(crate) fn omit(&mut self, omitted: OmittedRequests) {
        self.graph.omitted = Some(omitted);
    }

    /// What is added from now on is another run's. Its refs get its name and a slash before them.
    pub(crate) fn begin_run(&mut self, name: &str) {
        self.hosts_by_name.begin_run(name, self.graph.nodes.len());
    }

    /// Says that these are the names of one host, the current one first.
    pub fn name_host<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        let mut names = names.into_iter();
        let Some(current) = names.next() else { return };
        let host = self.hosts_by_name.own_host(&mut self.graph, current);
        names.for_each(|name| self.graph.hosts[host as usize].add_name(name));
    }

    /// Adds all of a timeline's facts.
    pub fn add_timeline(&mut self, timeline: &Timeline) -> Result<()> {
        // A list that grows is held twice for a moment. The rest is room for the records that are picked out.
        let count = timeline.stored_fact_count()?;
        // A damaged part can claim any number.
        let _ = self.graph.nodes.try_reserve(count.saturating_add(count / 8));
        timeline.each_fact(&mut |row| self.add(row))
    }

    /// Adds those of the records that have given no fact yet. Any record that is picked out gives one.
    pub fn add_picked(&mut self, timeline: &Timeline, refs: &[&str]) -> Result<()> {
        let mut missing: Set<_> = refs.iter().copied().collect();
        for node in self.graph.nodes[self.hosts_by_name.run.start..].iter().filter(|_| !refs.is_empty()) {
            missing.remove(node.reference.rsplit('/').next().unwrap_or_default());
        }
        let missing: Vec<_> =
            refs.iter().filter(|it| missing.contains(*it)).map(|&it| it.to_owned()).collect();
        timeline.records(&missing)?.iter().try_for_each(|record| self.add_record(record))
    }

    /// Adds the fact of one record.
    pub fn add_record(&mut self, record: &StoredRecord) -> Result<()> {
        FactRow::for_record(record, &mut |row| self.add(row))
    }

    /// Adds one fact. An event that several copies of a log hold counts once.
    pub fn add(&mut self, row: &FactRow<'_>) {
        let host = self.hosts_by_name.host_named(&mut self.graph, row.host.unwrap_or_default());
        self.graph.hosts[host as usize].requests_given += usize::from(row.fact.verb == Verb::Requested);
        let reference: Box<str> = match &self.hosts_by_name.run.name {
            Some(run) => format!("{run}/{}", row.reference).into(),
            None => row.reference.into(),
        };
        let texts = &mut self.graph.texts;
        let values =
            std::array::from_fn(|slot| row.fact.values[slot].as_ref().map_or(Sym::NONE, |it| texts.add(it)));
        let log = texts.add(row.log);
        if let Some(time) = row.time {
            let content = || std::hash::BuildHasher::hash_one(self.seen.hasher(), (row.fact.verb, values));
            let event = (host, log, time, row.record_number.unwrap_or_else(content));
            // One log can hold the same line twice, so only another source's is a copy.
            let source = texts.add(reference.rsplitn(3, '-').last().unwrap_or_default());
            // A provider's export can repeat an event within one file, which its id shows.
            let is_repeat = row.fact.verb == Verb::Called
                && row.record_number.is_some()
                && self.seen.contains_key(&event);
            if is_repeat || *self.seen.entry(event).or_insert(source) != source {
                return;
            }
        }
        let timestamp = possible_seconds(row.time);
        self.graph.nodes.push(Node {
            reference,
            verb: row.fact.verb,
            effect: row.fact.effect,
            host,
            time: row.time.filter(|_| timestamp.is_some()),
            timestamp: timestamp.unwrap_or(UNDATED),
            is_assumed: row.is_assumed,
            log,
            rules: texts.add(row.rules),
            values,
            account: Sym::NONE,
            target_account: Sym::NONE,
            peer: Sym::NONE,
            peer_host: None,
            program: Sym::NONE,
            process: None,
            session: None,
        });
    }

    /// Sorts the facts by time, and links them to the entities that they name.
    pub fn build(self) -> Graph {
        let Self { mut graph, hosts_by_name, seen } = self;
        drop(seen);
        hosts_by_name.finish(&mut graph);
        graph.nodes.sort_unstable_by(|a, b| {
            (a.timestamp, a.time, &a.reference).cmp(&(b.timestamp, b.time, &b.reference))
        });
        graph.remove_copies();
        graph.remove_repeated_logons();
        graph.unmark_what_is_still_there();
        graph.measure_logs();
        graph.resolve_accounts();
        graph.resolve_paths();
        graph.addresses = AddressBook::from_graph(&graph);
        graph.resolve_peers();
        graph.resolve_tunnels();
        graph.link_sessions();
        graph.link_processes();
        graph.build_index();
        graph
    }
}
