//! Which process started which.

use std::collections::HashMap;

use dart_core::Time;
use dart_core::identity::file_name;
use dart_store::{Result, Timeline};
use serde::Deserialize;

/// Sysmon's and the Security log's records of one start lie this close together.
const SAME_START_SECONDS: i64 = 5;
const DEEPEST_ANCESTRY: usize = 64;

/// The start of one process.
#[derive(Clone, Debug, Deserialize)]
pub struct Process {
    #[serde(rename = "ref")]
    pub reference: String,
    pub host: Option<String>,
    pub time: Time,
    pub image: String,
    pub command_line: Option<String>,
    pub(crate) guid: Option<String>,
    pub(crate) parent_guid: Option<String>,
    pub(crate) parent_image: Option<String>,
    id: Option<u64>,
    parent_id: Option<u64>,
    #[serde(skip)]
    pub parent: Option<usize>,
    #[serde(skip)]
    pub children: Vec<usize>,
}

#[derive(Deserialize)]
struct Boot {
    host: Option<String>,
    time: Time,
}

/// Every logged process start, in order of time.
#[derive(Default)]
pub struct Processes {
    pub all: Vec<Process>,
    /// A cloned host can repeat another's GUIDs, so nothing is looked up across hosts.
    by_host: HashMap<Option<String>, OfHost>,
}

#[derive(Default)]
struct OfHost {
    by_guid: HashMap<String, usize>,
    by_parent_guid: HashMap<String, Vec<usize>>,
    by_id: HashMap<u64, Vec<usize>>,
    boots: Vec<Time>,
}

pub fn processes(timeline: &Timeline) -> Result<Processes> {
    let starts: Vec<Process> = timeline.rows(
        "SELECT DISTINCT ON (time, host, process_id, event_id)
                ref, host, moment(time, time_100ns) AS time, process AS image, left(command_line, 400) AS command_line,
                lower(process_guid) AS guid, lower(parent_guid) AS parent_guid, parent AS parent_image,
                process_id AS id, parent_id
         FROM timeline
         WHERE time IS NOT NULL AND process IS NOT NULL
           AND (event_id = 1 AND process_guid IS NOT NULL OR event_id = 4688 AND lower(channel) = 'security')
         ORDER BY time, ref",
        &[],
    )?;
    let boots: Vec<Boot> = timeline.rows(
        "SELECT DISTINCT host, moment(time, time_100ns) AS time FROM timeline WHERE time IS NOT NULL
           AND (event_id = 4608 AND lower(channel) = 'security' OR event_id = 12 AND provider ILIKE '%Kernel-General')",
        &[],
    )?;
    let mut processes = Processes::default();
    for Boot { host, time } in boots {
        processes.by_host.entry(host).or_default().boots.push(time);
    }
    starts.into_iter().for_each(|start| processes.add(start));
    Ok(processes)
}

impl Processes {
    fn add(&mut self, mut start: Process) {
        let twin = self.find(&start.host, None, start.id, Some(&start.image), start.time).filter(|&known| {
            let known = &self.all[known];
            known.guid.is_some() != start.guid.is_some()
                && start.time.unix_seconds() - known.time.unix_seconds() <= SAME_START_SECONDS
        });
        let index = twin.unwrap_or(self.all.len());
        let of_host = self.by_host.entry(start.host.clone()).or_default();
        of_host.by_guid.extend(start.guid.clone().map(|guid| (guid, index)));
        if let Some(guid) = &start.parent_guid {
            of_host.by_parent_guid.entry(guid.clone()).or_default().push(index);
        }
        if let Some(twin) = twin {
            // Sysmon's record says more, so it stands for both.
            if start.guid.is_some() {
                let known = &mut self.all[twin];
                let children = std::mem::take(&mut known.children);
                *known = Process { time: known.time, parent: known.parent, children, ..start };
            }
            return;
        }
        let (guid, image) = (start.parent_guid.as_deref(), start.parent_image.as_deref());
        start.parent =
            self.find(&start.host, guid, start.parent_id, image, start.time).filter(|&found| found != index);
        if let Some(parent) = start.parent {
            self.all[parent].children.push(index);
        }
        if let Some(id) = start.id {
            self.by_host.entry(start.host.clone()).or_default().by_id.entry(id).or_default().push(index);
        }
        self.all.push(start);
    }

    /// The process that a record names. Ids are reused, so without a GUID it is the latest start of that id
    /// since the host booted, and its program must agree.
    pub(crate) fn find(
        &self,
        host: &Option<String>,
        guid: Option<&str>,
        id: Option<u64>,
        image: Option<&str>,
        time: Time,
    ) -> Option<usize> {
        let of_host = self.by_host.get(host)?;
        if let Some(guid) = guid {
            return of_host.by_guid.get(guid).copied();
        }
        let with_id = of_host.by_id.get(&id?)?;
        let latest = *with_id[..with_id.partition_point(|&index| self.all[index].time <= time)].last()?;
        let start = &self.all[latest];
        let rebooted = of_host.boots.iter().any(|&boot| start.time < boot && boot <= time);
        (!rebooted && image.is_none_or(|image| file_name(image) == file_name(&start.image))).then_some(latest)
    }

    /// The processes that name the same parent as this one, itself included.
    pub(crate) fn siblings(&self, process: &Process) -> Option<&[usize]> {
        Some(self.by_host.get(&process.host)?.by_parent_guid.get(process.parent_guid.as_ref()?)?)
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.all[index].parent, |&at| self.all[at].parent).take(DEEPEST_ANCESTRY)
    }

    /// The process and all that descend from it, each before its children, with its depth.
    pub fn family(&self, root: usize) -> Vec<(usize, usize)> {
        let (mut family, mut waiting) = (Vec::new(), vec![(root, 0)]);
        while let Some((index, depth)) = waiting.pop() {
            family.push((index, depth));
            waiting.extend(self.all[index].children.iter().rev().map(|&child| (child, depth + 1)));
        }
        family
    }
}
