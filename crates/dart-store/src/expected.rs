//! Activity that the system's owners know of, and whether it accounts for some records.

use dart_core::Time;
use dart_core::identity::file_name;
use serde::{Deserialize, Deserializer, Serialize};

use crate::filter::Condition;
use crate::timeline::Result;
use crate::{Filter, Timeline};

/// Every condition given must hold of every record. Letter case does not matter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    /// What it is, in the examiner's words.
    pub what: String,
    pub host: Option<String>,
    /// An account. Without a domain, it is that name in any domain.
    pub user: Option<String>,
    /// A program's full path, or its file name.
    pub process: Option<String>,
    /// A text within the command line.
    pub command_line: Option<String>,
    pub address: Option<String>,
    #[serde(default, deserialize_with = "as_reported")]
    pub from: Option<Time>,
    #[serde(default, deserialize_with = "as_reported")]
    pub to: Option<Time>,
}

/// Reports print times in UTC, often without saying so beside each.
fn as_reported<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Option<Time>, D::Error> {
    let read = |text: String| text.parse().or_else(|error| format!("{text} UTC").parse().map_err(|_| error));
    Option::deserialize(deserializer)?.map(read).transpose().map_err(serde::de::Error::custom)
}

/// Who did what in one record.
#[derive(Debug, Deserialize)]
pub struct Act {
    #[serde(rename = "ref")]
    pub reference: String,
    pub time: Option<Time>,
    pub host: Option<String>,
    pub user: Option<String>,
    pub process: Option<String>,
    pub command_line: Option<String>,
    pub address: Option<String>,
}

impl Expected {
    /// A host and a time alone would excuse an intruder too.
    pub fn names_an_actor(&self) -> bool {
        [&self.user, &self.process, &self.command_line, &self.address]
            .into_iter()
            .flatten()
            .any(|text| !text.trim().is_empty())
    }

    /// A record that lacks a value which is asked for is not covered.
    pub fn covers(&self, act: &Act) -> bool {
        let agree = |wanted: &Option<String>, own: &Option<String>, test: fn(&str, &str) -> bool| {
            wanted.as_ref().is_none_or(|wanted| {
                own.as_ref().is_some_and(|own| test(&wanted.to_lowercase(), &own.to_lowercase()))
            })
        };
        agree(&self.host, &act.host, |wanted, own| own == wanted || own.split('.').next() == Some(wanted))
            && agree(&self.user, &act.user, |wanted, own| {
                own == wanted || file_name(own) == wanted || own == file_name(wanted)
            })
            && agree(&self.process, &act.process, |wanted, own| own == wanted || file_name(own) == wanted)
            && agree(&self.command_line, &act.command_line, |wanted, own| own.contains(wanted))
            && agree(&self.address, &act.address, |wanted, own| own.trim_start_matches("::ffff:") == wanted)
            && self.from.is_none_or(|from| act.time.is_some_and(|time| from <= time))
            // A report leaves out the fraction of the last record's second.
            && self.to.is_none_or(|to| act.time.is_some_and(|time| time.unix_seconds() <= to.unix_seconds()))
    }
}

impl Timeline {
    /// The first `most` records that the filter matches.
    pub fn acts(&self, filter: &Filter, most: usize) -> Result<Vec<Act>> {
        let Condition { sql, values } = filter.condition();
        self.rows(
            &format!(
                "SELECT ref, moment(time, time_100ns) AS time, host, \"user\", process, command_line, address
                 FROM timeline WHERE {sql} ORDER BY time, ref LIMIT {most}"
            ),
            &values,
        )
    }
}
