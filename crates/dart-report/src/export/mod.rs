//! The case in the formats of other tools.

mod navigator;
mod sheet;
mod stix;
mod timeline;

use dart_core::Use;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use timeline::{TimelineFormat, Written, write_timeline};

use crate::{Indicator, Report};

/// The sealed run that an export was made from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Origin {
    /// The hash of the chain's last entry.
    pub head: String,
    /// The time of that entry.
    pub sealed_at: String,
    /// Whether passwords and tokens are masked.
    pub redacted: bool,
}

impl Origin {
    fn sentence(&self) -> String {
        let copy = if self.redacted { "A redacted copy" } else { "A copy" };
        format!("{copy} from the run with the head {}.", self.head)
    }
}

impl Report {
    /// Other tools block what they are given, so they are not given the context.
    fn exported_indicators(&self) -> impl Iterator<Item = &Indicator> {
        self.indicators.iter().filter(|indicator| indicator.usage != Use::Context)
    }
}

/// A variant's name, as the JSON spells it.
fn name_of(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}
