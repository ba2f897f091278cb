//! Works out from the strong hits which processes, files and addresses belong to the incident.

use std::collections::{BTreeMap, BTreeSet};

use dart_core::Time;
use serde::Serialize;

use super::observation::Observation;
use crate::Processes;
use dart_core::identity::file_name;

const CLOSE_SECONDS: i64 = 10 * 60;

/// What such a program starts, someone told it to.
const SHELLS: &[&str] = &[
    "cmd.exe",
    "powershell.exe",
    "pwsh.exe",
    "wscript.exe",
    "cscript.exe",
    "mshta.exe",
    "sh",
    "bash",
    "dash",
    "zsh",
];

/// These start programs for everyone, so being their child says nothing.
const LAUNCHERS: &[&str] = &[
    "explorer.exe",
    "services.exe",
    "svchost.exe",
    "wininit.exe",
    "winlogon.exe",
    "smss.exe",
    "lsass.exe",
    "userinit.exe",
    "sihost.exe",
    "taskhostw.exe",
    "runtimebroker.exe",
    "wmiprvse.exe",
    "msiexec.exe",
    "msedge.exe",
    "chrome.exe",
    "firefox.exe",
    "iexplore.exe",
];

/// Strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// It comes from the same process, or the same shell, as a strong hit.
    Lineage,
    /// It names a program that a strong hit names.
    Program,
    /// It happened within minutes of a strong hit, and on no other day.
    Time,
}

pub(super) struct Incident<'o> {
    anchors: Vec<&'o Observation>,
    /// Each process of the incident, with the anchors that led to it.
    pub(super) processes: BTreeMap<usize, BTreeSet<usize>>,
    by_host: BTreeMap<&'o Option<String>, OfHost<'o>>,
}

#[derive(Default)]
struct OfHost<'o> {
    /// In order of time, with those that have none last.
    anchors: Vec<&'o Observation>,
    /// The paths of the programs outside the system's own folders that anchors ran as.
    programs: BTreeSet<String>,
}

impl<'o> Incident<'o> {
    pub(super) fn around(observations: &'o [Observation], processes: &Processes) -> Self {
        let anchors: Vec<_> = observations.iter().filter(|seen| seen.is_anchor()).collect();
        let mut roots = BTreeMap::<usize, BTreeSet<usize>>::new();
        for (number, anchor) in anchors.iter().enumerate() {
            for root in anchor.actor.into_iter().flat_map(|actor| roots_of(actor, processes)) {
                roots.entry(root).or_default().insert(number);
            }
        }
        let mut members = BTreeMap::<usize, BTreeSet<usize>>::new();
        for (root, numbers) in roots {
            for (member, _) in processes.family(root) {
                // Two anchors are enough to tell that a process has one besides its own.
                members.entry(member).or_default().extend(numbers.iter().take(2));
            }
        }
        let mut by_host = BTreeMap::<_, OfHost<'o>>::new();
        for &anchor in &anchors {
            let of_host = by_host.entry(&anchor.host).or_default();
            of_host.anchors.push(anchor);
            of_host.programs.extend(foreign_program(anchor));
        }
        Self { anchors, processes: members, by_host }
    }

    /// How an observation is tied to an anchor other than itself.
    pub(super) fn link(&self, seen: &Observation) -> Option<Link> {
        let is_other = |anchor: &Observation| anchor.rules.first() != seen.rules.first();
        let kin = seen.actor.and_then(|actor| self.processes.get(&actor));
        if kin.is_some_and(|numbers| numbers.iter().any(|&number| is_other(self.anchors[number]))) {
            return Some(Link::Lineage);
        }
        let gist = seen.gist.as_deref().unwrap_or_default().to_lowercase();
        let own = foreign_program(seen);
        let names = |path: &String| gist.contains(path) || own.as_ref() == Some(path);
        if !seen.is_anchor() && self.by_host.get(&seen.host).is_some_and(|it| it.programs.iter().any(names)) {
            return Some(Link::Program);
        }
        let is_close = self.anchors_within(&seen.host, seen.first_seen, CLOSE_SECONDS).any(is_other);
        (is_close && seen.days == 1).then_some(Link::Time)
    }

    pub(super) fn anchors_within(
        &self,
        host: &Option<String>,
        time: Option<Time>,
        seconds: i64,
    ) -> impl Iterator<Item = &'o Observation> {
        let anchors = self.by_host.get(host).map_or(&[][..], |of_host| &of_host.anchors);
        let place = |offset: i64| {
            let bound = time.map(|time| time.unix_seconds() + offset);
            anchors.partition_point(|anchor| {
                anchor.first_seen.is_some_and(|own| Some(own.unix_seconds()) < bound)
            })
        };
        anchors[place(-seconds)..place(seconds + 1)].iter().copied()
    }
}

/// The topmost of the shells that led to a process, or the process itself.
fn roots_of(actor: usize, processes: &Processes) -> Vec<usize> {
    let is_one_of = |names: &[&str], image: &str| names.contains(&file_name(image).as_str());
    if is_one_of(LAUNCHERS, &processes.all[actor].image) && is_in_system_folder(&processes.all[actor].image) {
        return Vec::new();
    }
    let shells =
        processes.ancestors(actor).take_while(|&index| is_one_of(SHELLS, &processes.all[index].image));
    let root_index = shells.last().unwrap_or(actor);
    let root = &processes.all[root_index];
    // A shell that started before the log did is known only through its children.
    if root.parent.is_none()
        && root.parent_image.as_deref().is_some_and(|image| is_one_of(SHELLS, image))
        && let Some(siblings) = processes.siblings(root)
    {
        return siblings.to_vec();
    }
    vec![root_index]
}

/// The path of the observation's program without its drive, when it lies outside the system's own folders.
fn foreign_program(seen: &Observation) -> Option<String> {
    let path = seen.process.as_deref().filter(|path| !is_in_system_folder(path))?.to_lowercase();
    Some(path.get(path.find(":\\")? + 1..)?.to_owned())
}

pub(super) fn is_in_system_folder(path: &str) -> bool {
    let path = path.to_lowercase();
    let within = path.split_once(':').map_or(path.as_str(), |(_, within)| within);
    [
        r"\windows\system32\",
        r"\windows\syswow64\",
        r"\windows\winsxs\",
        r"\windows\microsoft.net\",
        r"\windows\explorer.exe",
        r"\program files",
        r"\programdata\microsoft\windows defender\",
    ]
    .iter()
    .any(|folder| within.starts_with(folder))
}
