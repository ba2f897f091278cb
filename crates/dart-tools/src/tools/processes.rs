//! The tool that gives processes with their ancestors and descendants.

use dart_audit::{Answer, AnswerStatus};
use dart_case::Case;
use dart_corr::Process;
use dart_store::Page;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::json::into_map;
use crate::error::Result;
use crate::tool::{Found, Tool};

pub(super) const NOT_LOGGED: &str = "The evidence logs no process starts (Sysmon 1 or Security 4688).";

pub(super) fn tools() -> Vec<Tool> {
    let description = "Gives the processes asked for with their ancestors and descendants, each parent before its children. \
                       It joins by GUID, or else by process id within one boot.";
    vec![Tool::new("get_process_tree", description, tree)]
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct ProcessFilter {
    host: Option<String>,
    /// The ref of a process start.
    #[serde(rename = "ref")]
    reference: Option<String>,
    /// Text in the program's path or command line.
    text: Option<String>,
}

impl ProcessFilter {
    fn matches(&self, start: &Process) -> bool {
        let holds = |text: &String| {
            start
                .command_line
                .iter()
                .chain([&start.image])
                .any(|own| own.to_lowercase().contains(&text.to_lowercase()))
        };
        self.host
            .as_ref()
            .is_none_or(|host| start.host.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(host)))
            && self.reference.as_ref().is_none_or(|reference| *reference == start.reference)
            && self.text.as_ref().is_none_or(holds)
    }
}

fn tree(case: &Case, wanted: ProcessFilter, page: Page) -> Result<Found> {
    let processes = case.processes()?;
    // A parent comes before its children, so one pass finds the descendants.
    let mut is_shown = Vec::<bool>::with_capacity(processes.all.len());
    for start in &processes.all {
        is_shown.push(start.parent.is_some_and(|parent| is_shown[parent]) || wanted.matches(start));
    }
    for (index, start) in processes.all.iter().enumerate().rev() {
        if let Some(parent) = start.parent.filter(|_| is_shown[index]) {
            is_shown[parent] = true;
        }
    }
    let roots = (0..is_shown.len()).filter(|&index| is_shown[index] && processes.all[index].parent.is_none());
    let in_order: Vec<_> =
        roots.flat_map(|root| processes.subtree(root)).filter(|&(index, _)| is_shown[index]).collect();

    let on_page: Vec<_> =
        page.select(&in_order).map(|&(index, depth)| (&processes.all[index], depth)).collect();
    let nodes = on_page.iter().map(|(start, depth)| {
        let parent = start.parent.map(|parent| &processes.all[parent].reference);
        json!({ "ref": start.reference, "parent": parent, "depth": depth, "time": start.time, "process": start.image })
    });
    let (answer, notes) = if processes.all.is_empty() {
        (AnswerStatus::CouldNotLook, vec![NOT_LOGGED.to_owned()])
    } else {
        (AnswerStatus::NothingFound, Vec::new())
    };
    let derived = into_map(json!({ "tree": nodes.collect::<Vec<_>>() }));
    Ok(Found {
        answer: Answer { answer, notes, total: in_order.len() as u64, derived, ..Answer::default() },
        refs: on_page.iter().map(|(start, _)| start.reference.clone()).collect(),
    })
}
