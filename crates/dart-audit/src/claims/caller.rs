//! Who proposes to the ledger.

use std::fmt;

use serde::{Deserialize, Serialize};

const MAX_NAME_CHARS: usize = 80;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "name", rename_all = "snake_case")]
pub enum Caller {
    #[default]
    Playbook,
    Model(String),
    /// A program that calls the tools, by the name that it gives itself.
    Client(String),
    Analyst(String),
}

impl Caller {
    /// The chain entry that names the caller of the ledger calls after it. Each segment begins with the playbook.
    pub const ENTRY: &str = "ledger.caller";

    pub fn client(name: &str) -> Self {
        Self::Client(name.chars().take(MAX_NAME_CHARS).collect())
    }

    /// The validator checks values, not meaning, and text in the evidence can steer a model.
    pub fn only_proposes(&self) -> bool {
        matches!(self, Self::Model(_) | Self::Client(_))
    }
}

impl fmt::Display for Caller {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Playbook => write!(out, "the playbook"),
            Self::Model(name) => write!(out, "the model {name}"),
            Self::Client(name) => write!(out, "the client {name}"),
            Self::Analyst(name) => write!(out, "the analyst {name}"),
        }
    }
}
