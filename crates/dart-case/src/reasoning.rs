//! The case's graph and its investigations, each worked out when it is first asked for.

use std::sync::{Arc, PoisonError};

use dart_audit::MarkedAs;
use dart_core::EntityKind;
use dart_corr::{Focus, Graph, GraphBuilder, Inputs, Investigation, MarkedEntity, Method, Processes};

use crate::Case;
use crate::error::Result;
use crate::reasoning_cache::Prepared;

/// A caller seldom tries more methods than this, and each holds all its steps.
const MAX_CACHED: usize = 4;
/// With more than this, the graph leaves out the requests of ordinary visitors.
const MAX_HELD_REQUESTS: u64 = 50_000;

impl Case {
    /// The case's facts, and what links them.
    pub fn graph(&self) -> Result<&Graph> {
        Ok(&self.prepared()?.graph)
    }

    /// Gives `ask` a graph that has every fact which names this entity.
    pub fn about_entity<T>(&self, kind: EntityKind, value: &str, ask: impl FnOnce(&Graph) -> T) -> Result<T> {
        let prepared = self.prepared()?;
        if !prepared.graph.may_omit(kind, value) {
            return Ok(ask(&prepared.graph));
        }
        Ok(ask(&self.graph_with(None, self.inputs(prepared), Some((kind, value)))?))
    }

    /// Gives `ask` a graph that has these records' facts, and all requests of the clients among them.
    pub fn about_records<T>(&self, refs: &[String], ask: impl FnOnce(&Graph) -> T) -> Result<T> {
        let prepared = self.prepared()?;
        if !prepared.graph.omits_requests() || refs.iter().all(|it| prepared.graph.can_trace_from(it)) {
            return Ok(ask(&prepared.graph));
        }
        Ok(ask(&self.graph_with(None, Inputs { picked: refs, ..self.inputs(prepared) }, None)?))
    }

    /// The process trees of all hosts.
    pub fn processes(&self) -> Result<&Processes> {
        let graph = self.graph()?;
        Ok(self.reasoning.processes.get_or_init(|| Processes::from_graph(graph)))
    }

    /// The incidents that a method finds. The last few results are cached.
    pub fn investigation(&self, method: &Method) -> Result<Arc<Investigation>> {
        let prepared = self.prepared()?;
        let mut cached = self.reasoning.investigations.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, investigation)) = cached.iter().find(|(known, _)| known == method) {
            return Ok(Arc::clone(investigation));
        }
        let investigation = Arc::new(Investigation::run(&prepared.graph, self.inputs(prepared), method));
        if cached.len() == MAX_CACHED {
            cached.remove(0);
        }
        cached.push((method.clone(), Arc::clone(&investigation)));
        Ok(investigation)
    }

    /// Traces from these records, and from nothing else.
    pub fn trace_from(&self, picked: &[String], method: &Method) -> Result<Investigation> {
        let prepared = self.prepared()?;
        let inputs = Inputs { picked, ..self.inputs(prepared) };
        if picked.iter().all(|reference| prepared.graph.can_trace_from(reference)) {
            return Ok(Investigation::run(&prepared.graph, inputs, method));
        }
        Ok(Investigation::run(&self.graph_with(self.all_facts()?, inputs, None)?, inputs, method))
    }

    fn inputs<'c>(
        &'c self,
        Prepared { anomalies, file_activity, sightings, intruders, benign, .. }: &'c Prepared,
    ) -> Inputs<'c> {
        let expected = self.brief().map_or(&[][..], |brief| &brief.expected);
        let rules = self.rules();
        Inputs {
            rules: &rules.matched,
            patterns: &rules.patterns,
            anomalies,
            file_activity,
            sightings,
            expected,
            coverage: self.coverage(),
            intruders,
            benign,
            picked: &[],
        }
    }

    fn prepared(&self) -> Result<&Prepared> {
        if let Some(prepared) = self.reasoning.prepared.get() {
            return Ok(prepared);
        }
        let known = self.brief().map_or(&[][..], |brief| &brief.indicators);
        let sightings = if known.is_empty() { Vec::new() } else { self.timeline().sweep(known)? };
        let (facts, anomalies) =
            rayon::join(|| self.all_facts(), || dart_corr::anomalies(self.timeline(), self.coverage()));
        let anomalies = anomalies?;
        let intruders = self.marked(MarkedAs::Intruder);
        let benign = self.marked(MarkedAs::Benign);
        let inputs = Inputs {
            anomalies: &anomalies,
            sightings: &sightings,
            intruders: &intruders,
            benign: &benign,
            ..Inputs::default()
        };
        let (graph, file_activity) = rayon::join(
            || self.graph_with(facts?, inputs, None),
            || dart_corr::file_activity(self.timeline(), self.coverage()),
        );
        let (graph, file_activity) = (graph?, file_activity?);
        let prepared = Prepared { graph, anomalies, file_activity, sightings, intruders, benign };
        Ok(self.reasoning.prepared.get_or_init(|| prepared))
    }

    fn marked(&self, marked_as: MarkedAs) -> Vec<MarkedEntity> {
        let marks = self.marks.iter().filter(|mark| mark.marked_as == marked_as);
        let entities = marks.map(|mark| MarkedEntity {
            kind: mark.kind,
            value: mark.value.clone(),
            refs: mark.evidence.iter().map(|cited| cited.reference.clone()).collect(),
        });
        entities.collect()
    }

    /// Nothing, if there are too many requests to hold.
    fn all_facts(&self) -> Result<Option<GraphBuilder>> {
        let web_logs = self.coverage().iter().filter(|held| matches!(&*held.artifact, "access_log" | "iis"));
        if web_logs.map(|held| held.count).sum::<u64>() > MAX_HELD_REQUESTS {
            return Ok(None);
        }
        let mut builder = GraphBuilder::for_hosts(&self.manifest().hosts);
        builder.add_timeline(self.timeline())?;
        Ok(Some(builder))
    }

    fn graph_with(
        &self,
        all_facts: Option<GraphBuilder>,
        inputs: Inputs<'_>,
        entity: Option<(EntityKind, &str)>,
    ) -> Result<Graph> {
        let notable_facts = || {
            let marked =
                inputs.intruders.iter().chain(inputs.benign).map(|mark| (mark.kind, mark.value.as_str()));
            let focus = Focus {
                rules: &self.rules().matched,
                patterns: &self.rules().patterns,
                sightings: inputs.sightings,
                picked: inputs.refs(),
                entities: marked.chain(entity).collect(),
            };
            GraphBuilder::without_ordinary_requests(&self.manifest().hosts, self.timeline(), &focus)
        };
        let mut builder = all_facts.map_or_else(notable_facts, Ok)?;
        builder.add_picked(self.timeline(), &inputs.refs())?;
        let mut graph = builder.build();
        graph.dismiss_benign(inputs.benign);
        Ok(graph)
    }
}
