//! What may hide part of the story.

use dart_audit::Finding;
use dart_core::current_technique;

use super::{Note, Story, Summary, ids};

/// Clearing logs or a shell's history, and turning logging off.
const ERASING: [&str; 7] =
    ["T1070.003", "T1685.001", "T1685.002", "T1685.004", "T1685.005", "T1685.006", "T1690"];

pub(crate) fn blind_spots(summary: &Summary, story: &Story<'_>) -> Vec<Note> {
    let erases =
        |finding: &&Finding| finding.techniques.iter().any(|own| ERASING.contains(&current_technique(own)));
    let erased = ids(story.standing.iter().copied().filter(erases));
    let erased = (!erased.is_empty()).then(|| Note {
        text: "There are signs that logs were cleared or logging was turned off, so records may be missing."
            .into(),
        findings: erased,
    });
    erased.into_iter().chain(summary.blind_spots.iter().map(|spot| Note::plain(&spot.description))).collect()
}
