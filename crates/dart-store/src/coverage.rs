//! What the timeline holds, so that "nothing found" can be told from "could not look".

use dart_core::Time;
use serde::{Deserialize, Serialize};

use crate::timeline::Result;
use crate::{Filter, Timeline};

/// The records of one artifact, or one event log, of one host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coverage {
    pub host: Option<String>,
    pub artifact: String,
    pub channel: Option<String>,
    pub count: u64,
    /// Times that no clock can have shown are left out of these bounds.
    pub first_seen: Option<Time>,
    pub last_seen: Option<Time>,
    pub impossible_times: u64,
    /// How many records have a time that rests on an assumed zone or year.
    pub assumed_times: u64,
    #[serde(skip_serializing)]
    pub event_ids: Vec<u64>,
}

impl Coverage {
    /// Whether the filter could match these records, going by their kind alone.
    pub fn is_within(&self, filter: &Filter) -> bool {
        let allowed = |wanted: &[String], own: Option<&str>| {
            wanted.is_empty()
                || wanted.iter().any(|name| own.is_some_and(|own| own.eq_ignore_ascii_case(name)))
        };
        allowed(&filter.artifact, Some(&self.artifact))
            && allowed(&filter.channel, self.channel.as_deref())
            && allowed(filter.host.as_slice(), self.host.as_deref())
            && (filter.event_id.is_empty() || !self.event_ids.is_empty())
    }
}

impl Timeline {
    pub fn coverage(&self) -> Result<Vec<Coverage>> {
        self.rows(
            "SELECT host, artifact, channel, count(*) AS count,
                    spelled(min(exact(time, time_100ns)) FILTER (possible)) AS first_seen,
                    spelled(max(exact(time, time_100ns)) FILTER (possible)) AS last_seen,
                    count(*) FILTER (NOT possible) AS impossible_times, count(assumed) AS assumed_times,
                    coalesce(list(DISTINCT event_id) FILTER (event_id IS NOT NULL), []) AS event_ids
             FROM (SELECT *, year(time) BETWEEN 1981 AND 2099 AS possible FROM timeline)
             GROUP BY host, artifact, channel ORDER BY host, artifact, channel",
            &[],
        )
    }
}
