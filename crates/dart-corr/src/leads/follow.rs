//! Follows the incident's processes into records that no rule matched.

use std::collections::{BTreeMap, BTreeSet};

use dart_core::Time;
use dart_core::identity::file_name;
use dart_store::{Result, Timeline};
use serde::{Deserialize, Serialize};

use super::RuleInfo;
use super::incident::{Incident, is_in_system_folder};
use super::observation::Observation;
use super::telling::most_telling;
use crate::Processes;
use crate::processes::Process;

/// Scripts run these to draw the screen, wait and sift text, and Windows runs them for every console.
const CONSOLE_PLUMBING: &[&str] = &[
    "conhost.exe",
    "chcp.com",
    "mode.com",
    "more.com",
    "timeout.exe",
    "choice.exe",
    "find.exe",
    "findstr.exe",
    "sort.exe",
    "werfault.exe",
    "cvtres.exe",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FollowUpKind {
    /// A program of the incident connected to the subject, an address.
    Connections,
    /// A shell or program of the incident started the subject, a program.
    Commands,
}

#[derive(Clone, Debug)]
pub struct FollowUp {
    pub kind: FollowUpKind,
    pub host: Option<String>,
    pub subject: String,
    /// The command line, or the program that connected, of the first record.
    pub gist: String,
    pub refs: Vec<String>,
    pub count: u64,
    pub first_seen: Option<Time>,
    pub last_seen: Option<Time>,
}

#[derive(Deserialize)]
struct Step {
    #[serde(rename = "ref")]
    reference: String,
    host: Option<String>,
    time: Option<Time>,
    subject: String,
    gist: String,
}

pub(super) fn follow_ups(
    timeline: &Timeline,
    observations: &[Observation],
    rules: &[RuleInfo],
    incident: &Incident<'_>,
    processes: &Processes,
) -> Result<Vec<FollowUp>> {
    let told = observations.iter().filter(|seen| rules[seen.rules[0]].is_notable());
    let flagged: BTreeSet<_> = told.filter_map(|seen| seen.actor).collect();
    let commands = incident
        .processes
        .keys()
        .filter(|index| !flagged.contains(index))
        .map(|&index| &processes.all[index]);
    let commands = commands.map(|start| Step {
        reference: start.reference.clone(),
        host: start.host.clone(),
        time: Some(start.time),
        subject: file_name(&start.image),
        gist: start.command_line.clone().unwrap_or_else(|| start.image.clone()),
    });
    let commands = commands.filter(|step| !is_plumbing(step));
    let mut follow_ups = gathered(FollowUpKind::Connections, connections(timeline, incident, processes)?);
    follow_ups.extend(gathered(FollowUpKind::Commands, commands));
    Ok(follow_ups)
}

/// The connections of the incident's own programs, and of the programs that started them.
fn connections(timeline: &Timeline, incident: &Incident<'_>, processes: &Processes) -> Result<Vec<Step>> {
    let foreign_parents = incident.processes.keys().filter_map(|&index| processes.all[index].parent);
    let foreign_parents = foreign_parents.filter(|&index| !is_in_system_folder(&processes.all[index].image));
    let members = incident.processes.keys().copied().chain(foreign_parents);
    let on_host = |start: &Process| Some(start.guid.clone()? + start.host.as_deref().unwrap_or_default());
    let guids: BTreeSet<_> = members.filter_map(|index| on_host(&processes.all[index])).collect();
    if guids.is_empty() {
        return Ok(Vec::new());
    }
    timeline.rows(
        "SELECT ref, host, moment(time, time_100ns) AS time, address AS subject, process AS gist FROM timeline
         WHERE event_id = 3 AND address IS NOT NULL AND process IS NOT NULL
           AND NOT starts_with(address, '127.') AND address NOT IN ('::1', '0:0:0:0:0:0:0:1')
           AND concat(lower(process_guid), host) IN (SELECT unnest(from_json(?, '[\"VARCHAR\"]')))
         ORDER BY time, ref",
        &[serde_json::to_string(&guids)?],
    )
}

fn is_plumbing(Step { subject, gist, .. }: &Step) -> bool {
    let is_a_pause = subject == "ping.exe" && (gist.contains("127.0.0.1") || gist.contains("localhost"));
    // A shell with no arguments says nothing that its commands do not.
    let is_a_bare_shell = subject == "cmd.exe" && !gist.contains('/');
    is_a_pause || is_a_bare_shell || CONSOLE_PLUMBING.contains(&subject.as_str())
}

/// One follow-up for each host and subject, the most varied first.
fn gathered(kind: FollowUpKind, steps: impl IntoIterator<Item = Step>) -> Vec<FollowUp> {
    let mut by_subject = BTreeMap::<_, Vec<Step>>::new();
    for step in steps {
        by_subject.entry((step.host.clone(), step.subject.clone())).or_default().push(step);
    }
    let mut follow_ups: Vec<_> = by_subject
        .into_iter()
        .map(|((host, subject), steps)| FollowUp {
            kind,
            host,
            subject,
            gist: steps[0].gist.clone(),
            refs: most_telling(steps.iter().map(|step| (Vec::new(), step.gist.as_str())))
                .into_iter()
                .map(|index| steps[index].reference.clone())
                .collect(),
            count: steps.len() as u64,
            first_seen: steps.iter().filter_map(|step| step.time).min(),
            last_seen: steps.iter().filter_map(|step| step.time).max(),
        })
        .collect();
    follow_ups.sort_by_key(|follow_up| (std::cmp::Reverse(follow_up.refs.len()), follow_up.first_seen));
    follow_ups
}
