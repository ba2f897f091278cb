//! The incidents, their steps, and traces from anywhere.

use std::collections::HashMap;

use dart_audit::Group;
use dart_case::Case;
use dart_core::EntityKind;
use dart_corr::{Cleared, Incident, Investigation, Method, Step};
use dart_store::{OneOrMany, Page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::json::into_map;
use super::leads::rule_based_answer;
use super::search::record;
use super::steps::groups_of;
use crate::error::{Result, ToolError};
use crate::tool::{Found, Tool};

/// The most steps in an incident's outline. `get_steps` has them all.
const MAX_OUTLINED: usize = 15;

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_incidents",
            "Gives the story in brief. An incident is suspicious activity that sessions, processes and files tie together. \
             Each group is one, gravest first, with its id, hosts, way in, hops between hosts and an outline in order of \
             time. get_steps gives the details.",
            incidents,
        ),
        Tool::new(
            "get_steps",
            "Lists the incidents' steps, the gravest first. Each is one thing that was done, with its title, description, \
             severity, reasons, tie and entities. To report a step, cite all of its `refs` in submit_finding.",
            steps,
        ),
        Tool::new(
            "get_cleared_suspects",
            "Lists the remote logons and autostarts that happened during a confirmed incident, and that their own history \
             clears. Each cites the suspect, and then the earlier record.",
            cleared,
        ),
        Tool::new(
            "trace",
            "Traces back to the way in and forward to all that followed, from some records or from one entity, whether or \
             not a rule matched. Give either `ref`, or both `kind` and `value`. Each group is one step, in order of time.",
            trace,
        ),
    ]
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct MethodArgs {
    method: Method,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct StepArgs {
    /// Only those of one incident, such as I-1.
    incident: Option<String>,
    /// Only those with one of these ATT&CK tactics, such as lateral-movement.
    tactic: OneOrMany<String>,
    /// Leaves out the `low` steps past this place in the list. Graver ones are always given.
    low_up_to: Option<usize>,
    method: Method,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct TraceArgs {
    /// The refs of the records to start from.
    #[serde(rename = "ref")]
    refs: OneOrMany<String>,
    /// Or the kind of an entity to start from.
    kind: Option<EntityKind>,
    /// That entity's name, address, path or hash.
    value: Option<String>,
    method: Method,
}

/// An answer that also says whether the trace reached its end.
fn found_in(case: &Case, investigation: &Investigation, total: usize, groups: Vec<Group>) -> Found {
    let mut found = rule_based_answer(case, total, groups);
    found.answer.derived = into_map(json!({ "is_complete": !investigation.is_truncated }));
    found
}

fn incidents(case: &Case, MethodArgs { method }: MethodArgs, page: Page) -> Result<Found> {
    let investigation = case.investigation(&method)?;
    let mut by_incident = HashMap::<_, Vec<&Step>>::new();
    for step in &investigation.steps {
        if let Some(id) = &step.traced.incident {
            by_incident.entry(id).or_default().push(step);
        }
    }
    let with_steps: Vec<_> = investigation
        .incidents
        .iter()
        .filter_map(|incident| Some((incident, by_incident.get(&incident.id)?)))
        .collect();
    let groups =
        page.select(&with_steps).map(|(incident, steps)| outline(&investigation, incident, steps)).collect();
    Ok(found_in(case, &investigation, with_steps.len(), groups))
}

/// `steps` come gravest first, and there is at least one.
fn outline(investigation: &Investigation, incident: &Incident, steps: &[&Step]) -> Group {
    let starts = steps.iter().filter(|step| step.traced.is_start);
    let start = starts.min_by_key(|step| step.first_seen).unwrap_or(&steps[0]);
    let mut outlined = steps[..steps.len().min(MAX_OUTLINED)].to_vec();
    outlined.sort_by_key(|step| (step.first_seen.is_none(), step.first_seen));
    let lines = outlined
        .iter()
        .map(|step| json!({ "time": step.first_seen, "host": step.host, "title": step.title }));
    let is_way_in = start.traced.is_start && start.traced.trail_ends.is_none();
    let measures = [("points", incident.points as usize), ("signs", incident.signs), ("steps", steps.len())];
    let hops = investigation.movement.hops.iter().filter(|hop| hop.incident == incident.id).map(|hop| {
        json!({
            "time": hop.time, "from": hop.from, "to": hop.to, "account": hop.account, "way": hop.kind, "tie": hop.link,
            "is_confirmed": hop.is_confirmed, "refs": Vec::from_iter(hop.records.iter().map(|record| &record.reference)),
        })
    });
    Group {
        count: steps.iter().map(|step| step.count).sum(),
        first_seen: incident.first_seen,
        last_seen: incident.last_seen,
        refs: start.refs.iter().take(2).cloned().collect(),
        measures: measures.into_iter().map(|(name, value)| (name.to_owned(), value as u64)).collect(),
        about: into_map(json!({
            "id": incident.id, "is_confirmed": incident.is_confirmed, "severity": steps[0].severity,
            "hosts": incident.hosts, "tactics": incident.tactics, "way_in": is_way_in.then_some(&start.title),
            "way_in_kind": is_way_in.then(|| start.verb.name()), "trail_ends": start.traced.trail_ends,
            "outline": lines.collect::<Vec<_>>(), "hops": hops.collect::<Vec<_>>(),
        })),
        ..Group::default()
    }
}

fn steps(
    case: &Case,
    StepArgs { incident, tactic, low_up_to, method }: StepArgs,
    page: Page,
) -> Result<Found> {
    let investigation = case.investigation(&method)?;
    if let Some(id) = &incident
        && investigation.incidents.iter().all(|known| known.id != *id)
    {
        return Err(ToolError::Refused(format!("there is no incident {id:?}; get_incidents lists them")));
    }
    let is_wanted = |step: &&Step| {
        (incident.is_none() || step.traced.incident == incident)
            && (tactic.is_empty() || step.tactics.iter().any(|own| tactic.contains(own)))
    };
    let mut steps: Vec<_> =
        investigation.steps.iter().filter(|step| step.is_reported).filter(is_wanted).collect();
    let serious = steps.partition_point(|step| step.severity > dart_core::Level::Low);
    steps.truncate(low_up_to.map_or(usize::MAX, |limit| limit.max(serious)));
    let groups = groups_of(case, &investigation, page.select(steps.iter().copied()));
    Ok(found_in(case, &investigation, steps.len(), groups))
}

fn cleared(case: &Case, MethodArgs { method }: MethodArgs, page: Page) -> Result<Found> {
    let investigation = case.investigation(&method)?;
    let suspects: Vec<_> = investigation
        .incidents
        .iter()
        .flat_map(|incident| incident.cleared.iter().map(move |suspect| (&incident.id, suspect)))
        .collect();
    let group = |&(incident, Cleared { what, reference, proof }): &(&String, &Cleared)| Group {
        count: 2,
        refs: vec![reference.clone(), proof.clone()],
        about: into_map(json!({ "incident": incident, "what": what })),
        ..Group::default()
    };
    Ok(found_in(case, &investigation, suspects.len(), page.select(&suspects).map(group).collect()))
}

fn trace(case: &Case, TraceArgs { refs, kind, value, method }: TraceArgs, page: Page) -> Result<Found> {
    let start_refs =
        match (&*refs, kind.zip(value)) {
            ([], Some((kind, value))) => {
                case.about_entity(kind, &value, |graph| graph.refs_naming(kind, &value))?
            }
            ([_, ..], None) => {
                refs.iter().map(|reference| Ok(record(case, reference)?.reference)).collect::<Result<_>>()?
            }
            _ => return Err(ToolError::Refused(
                r#"give either `ref`, or both `kind` and `value`, as in {"kind": "account", "value": "kim"}"#
                    .into(),
            )),
        };
    if start_refs.is_empty() {
        let mut found = rule_based_answer(case, 0, Vec::new());
        let note = "No fact names it. search_records also looks in the text of other records.";
        found.answer.notes.push(note.to_owned());
        return Ok(found);
    }
    let investigation = case.trace_from(&start_refs, &method)?;
    let mut steps: Vec<_> =
        investigation.steps.iter().filter(|step| step.traced.incident.is_some()).collect();
    steps.sort_by_key(|step| (step.first_seen.is_none(), step.first_seen));
    let mut groups = groups_of(case, &investigation, page.select(steps.iter().copied()));
    // Anyone can trace from anything, so these steps must not pass for the case's own incidents.
    for traced in groups.iter_mut().filter_map(|group| group.traced.as_mut()) {
        traced.incident = None;
    }
    Ok(found_in(case, &investigation, steps.len(), groups))
}
