//! Log sources: which records a rule's `logsource` stands for. The table is `log-sources.yml`.

use std::collections::BTreeMap;

use rsigma_parser::LogSource;
use serde::Deserialize;

use dart_core::Level;

use crate::mapping::{Mapping, When};
use crate::rule::Rule;
use crate::values::{Fields, field};

pub(crate) const TABLE: &str = include_str!("../log-sources.yml");
/// `dart/NAME` stands for the records of the artifact NAME, as they are.
const ARTIFACT_PREFIX: &str = "dart/";

/// One row of the table.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Source {
    /// The names of the log sources that it stands for, such as `windows/process_creation`.
    pub serves: Vec<String>,
    /// Windows events of these channels; `*` is every channel.
    pub channels: Vec<String>,
    provider: Option<String>,
    events: Vec<u64>,
    /// Records of these artifacts; `*` is every record that is not a Windows event.
    pub artifacts: Vec<String>,
    when: When,
    unless: Option<When>,
    /// If given, the ids of the only rules that it takes.
    only_rules: Option<Vec<String>>,
    /// Takes only rules of a high level that name what they look for, with no "anything except".
    only_indicators: bool,
    /// The source stands in for a richer one, so a field that it lacks is unknown and not empty.
    pub partial: bool,
    pub fields: BTreeMap<String, Mapping>,
    /// As `fields`, but a field keeps the record's own value where its mapping gives none.
    #[serde(rename = "respell")]
    pub overrides: BTreeMap<String, Mapping>,
    /// The field that holds a command or a script, of which parts may never run.
    pub command: Option<String>,
}

impl Source {
    pub fn table() -> Result<Vec<Self>, serde_yaml::Error> {
        let mut table: serde_yaml::Value = serde_yaml::from_str(TABLE)?;
        table.apply_merge()?;
        serde_yaml::from_value(table)
    }

    pub fn for_artifact(log_source: &str) -> Option<Self> {
        let artifact = log_source.strip_prefix(ARTIFACT_PREFIX)?;
        Some(Self {
            serves: vec![log_source.to_owned()],
            artifacts: vec![artifact.to_owned()],
            ..Self::default()
        })
    }

    /// Whether a rule runs on this source's records. `has_negation` is said of its condition.
    pub fn takes(&self, rule: &Rule, has_negation: bool) -> bool {
        self.serves.contains(&rule.log_source)
            && self.only_rules.as_ref().is_none_or(|ids| ids.contains(&rule.id))
            && (!self.only_indicators || rule.level >= Level::High && !has_negation)
    }

    /// Whether a record of one of its channels or artifacts meets its other conditions.
    pub fn accepts(&self, event_id: Option<u64>, fields: &Fields<'_>) -> bool {
        // Some exports drop the provider. The channel has to do for those.
        let is_from = |wanted: &String| {
            let provider = field(fields, "Provider_Name").and_then(|name| name.as_str());
            provider.is_none_or(|provider| provider == wanted || provider.eq_ignore_ascii_case(wanted))
        };
        (self.events.is_empty() || event_id.is_some_and(|id| self.events.contains(&id)))
            && self.provider.as_ref().is_none_or(is_from)
            && self.when.holds(fields)
            && !self.unless.as_ref().is_some_and(|unless| unless.holds(fields))
    }
}

/// Such as `windows/process_creation`. A category says more than a service, so it wins over one.
pub(crate) fn name_of(source: &LogSource) -> String {
    let parts = [source.product.as_deref(), source.category.as_deref().or(source.service.as_deref())];
    parts.into_iter().flatten().collect::<Vec<_>>().join("/").to_lowercase()
}
