//! What a run concluded, as `findings.json` stores it.

use dart_core::Masker;
use serde::{Deserialize, Serialize};

use super::{Contradiction, Finding, Hypothesis, Mark, Note};
use crate::Run;
use crate::error::Result;

/// The content of `findings.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conclusions {
    /// The version of this file's layout.
    pub format: u32,
    /// Most important first.
    pub findings: Vec<Finding>,
    /// What may have happened, in the order in which it was proposed.
    pub hypotheses: Vec<Hypothesis>,
    /// Where the evidence disagrees with itself.
    pub contradictions: Vec<Contradiction>,
    /// Analysts' remarks on records, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// The entities that analysts have marked as the intruder's or as benign.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
}

impl Conclusions {
    /// The file's name in a run folder.
    pub const FILE: &str = "findings.json";

    /// Knows every secret in them.
    pub fn masker(&self) -> Masker {
        // One finding at a time, since all of them as JSON can take hundreds of megabytes.
        let rest = serde_json::json!([self.hypotheses, self.contradictions, self.notes, self.marks]);
        Masker::from_each(self.findings.iter().map(|finding| serde_json::json!(finding)).chain([rest]))
    }
}

impl Run {
    /// The newest conclusions, with reviews and late evidence taken into account.
    pub fn conclusions(&self) -> Result<Conclusions> {
        self.read(Conclusions::FILE)
    }
}
