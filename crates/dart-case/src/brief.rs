//! What the examiner knew and asked before the evidence was read.

use dart_store::{Expected, Indicator};
use serde::{Deserialize, Serialize};

/// The content of `brief.json`: the brief, with the indicators of its lists read in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Brief {
    pub format: u32,
    /// What started the case.
    pub lead: Option<String>,
    pub indicators: Vec<Indicator>,
    pub lists: Vec<IndicatorList>,
    /// The organisation's own domains, whose look-alikes are flagged.
    pub own_domains: Vec<String>,
    pub expected: Vec<Expected>,
    pub questions: Vec<Question>,
}

impl Brief {
    pub const FILE: &str = "brief.json";
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IndicatorList {
    /// As the brief names it.
    pub file: String,
    pub sha256: String,
    pub indicators: usize,
    /// The entries that gave no indicator, and so are not swept for.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    pub ask: String,
    pub kind: QuestionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    What,
    Who,
    How,
    When,
    WhereTo,
}
