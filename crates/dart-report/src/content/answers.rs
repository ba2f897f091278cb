//! What the report takes from `answers.json`.

use dart_audit::Run;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;

const FILE: &str = "answers.json";

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Answers {
    /// What started the case, in the examiner's words.
    lead: Option<String>,
    answers: Vec<Answer>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Answer {
    question: String,
    answer: String,
    findings: Vec<String>,
    /// Evidence that would answer it better.
    missing: Vec<String>,
}

impl Answers {
    pub(crate) fn read(run: &Run) -> Result<Self> {
        Ok(if run.newest(FILE).is_some() { run.read(FILE)? } else { Self::default() })
    }
}
