//! What one host's run brings to the fleet.

use std::collections::BTreeSet;

use dart_core::{Host, StoredRecord};
use dart_store::Indicator;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::indicators::key_of;
use super::{ACCOUNT_REACH, SESSION_REACH, SKEW, Watch};

/// Lower logon ids are the system's own, and the same on every host.
const FIRST_USER_SESSION: u64 = 0x3e8;

/// One entry of the fleet's evidence folder.
#[derive(Default)]
pub struct Member {
    pub name: String,
    /// The key that ends its run folder's name. A host that failed has none.
    pub run: Option<String>,
    pub profiles: Vec<Host>,
    pub alerts: Vec<Alert>,
}

/// A host's own finding that calls for action.
pub struct Alert {
    pub id: String,
    /// It is `high` or above.
    pub is_grave: bool,
    pub is_confirmed: bool,
    pub records: Vec<StoredRecord>,
    pub indicators: Vec<Indicator>,
}

/// A record in a host's run. A ref alone is not enough, since two hosts can hold the same file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pointer {
    pub host: String,
    #[serde(rename = "ref")]
    pub reference: String,
}

impl Member {
    /// The periods, sessions and indicators of its alerts. The periods do not overlap.
    pub fn watches(&self) -> Vec<Watch> {
        let Some(run) = &self.run else { return Vec::new() };
        let watch = |kind: &str, subject: String, earliest, latest| Watch {
            run: run.clone(),
            kind: kind.to_owned(),
            subject,
            earliest,
            latest,
        };
        let (mut watches, mut times) = (BTreeSet::new(), BTreeSet::new());
        for record in self.alerts.iter().flat_map(|alert| &alert.records) {
            let Some(micros) = record.time.map(|time| time.unix_micros()) else { continue };
            times.insert(micros);
            watches.extend(
                sessions_in(record).map(|id| watch("session", id, micros - SESSION_REACH, micros + SKEW)),
            );
        }
        let indicators = self.alerts.iter().flat_map(|alert| &alert.indicators).filter_map(key_of);
        watches.extend(indicators.map(|(kind, subject)| watch(kind, subject, 0, 0)));
        let times = Vec::from_iter(times);
        let periods = times.chunk_by(|before, after| after - before <= ACCOUNT_REACH + SKEW);
        let periods =
            periods.map(|it| watch("period", String::new(), it[0] - ACCOUNT_REACH, it[it.len() - 1] + SKEW));
        watches.into_iter().chain(periods).collect()
    }
}

/// The logon ids that a record names, in decimal.
pub(super) fn sessions_in(record: &StoredRecord) -> impl Iterator<Item = String> {
    let number = |value: &Value| match value {
        Value::String(text) => dart_core::Value::from(text).as_u64(),
        other => other.as_u64(),
    };
    let ids = ["LogonId", "SubjectLogonId", "TargetLogonId"].map(|name| number(&record.fields[name]));
    ids.into_iter().flatten().filter(|&id| id >= FIRST_USER_SESSION).map(|id| id.to_string())
}
