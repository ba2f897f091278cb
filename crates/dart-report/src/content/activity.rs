//! How far back each key log reaches, and how many records it holds over time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use dart_core::{StoredRecord, Time};
use dart_corr::CaseView;
use dart_store::Coverage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Story;
use super::story::lacks_year;
use crate::error::Result;

const MAX_LOGS: usize = 8;
/// How long before the first finding and after the last the bins stay fine.
const MARGIN_SECONDS: i64 = 900;
/// A finding's time that lies this far from the bulk of the others, such as a forged one, does not stretch the chart.
const STRAY_SECONDS: i64 = 366 * 86_400;
/// The event logs that an intrusion shows in, before the many that Windows also keeps.
const KEY_CHANNELS: [&str; 5] = [
    "Security",
    "System",
    "Microsoft-Windows-Sysmon/Operational",
    "Microsoft-Windows-PowerShell/Operational",
    "Microsoft-Windows-Windows Defender/Operational",
];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Activity {
    /// The key logs and artifacts, each over all hosts.
    logs: Vec<Log>,
    /// The span of the findings with a margin, in seconds since 1970. Bins are finer within it.
    focus: Option<[i64; 2]>,
    /// Where no finding has a time: the span of the logs without their few stray times. Bins are finer within it.
    #[serde(default)]
    main_span: Option<[i64; 2]>,
    /// The years that stand in where a source records none. A reader must not take them for dates.
    #[serde(default)]
    pub(crate) placeholder_years: BTreeSet<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Log {
    name: String,
    records: u64,
    #[schemars(with = "String")]
    first_seen: Time,
    #[schemars(with = "String")]
    last_seen: Time,
    /// Each is the second since 1970 of its first record, that of its last, and how many records it has.
    bins: Vec<[i64; 3]>,
}

impl Activity {
    pub(crate) fn new(case: &CaseView<'_>, story: &Story<'_>) -> Result<Self> {
        let cited = story.active.iter().flat_map(|finding| &finding.evidence).map(|cited| &cited.record);
        let mut placeholder_years: BTreeSet<_> =
            cited.filter(|record| lacks_year(record)).filter_map(|record| record.time.map(year_of)).collect();
        let mut logs = key_logs(case, story);
        let first = logs.iter().map(|log| log.first_seen.unix_seconds()).min();
        let Some(whole) = first.zip(logs.iter().map(|log| log.last_seen.unix_seconds()).max()) else {
            return Ok(Self { placeholder_years, ..Self::default() });
        };
        let focus = focus(story);
        let names: Vec<_> = logs.iter().map(|log| log.name.clone()).collect();
        let main_span = if focus.is_none() { case.timeline.main_span(&names)? } else { None };
        let main_span = main_span.map(with_margin);
        for bin in case.timeline.density(&names, whole.into(), focus.or(main_span).unwrap_or(whole.into()))? {
            placeholder_years.extend(Time::from_unix(bin.first, 0).filter(|_| bin.lacks_year).map(year_of));
            if let Some(log) = logs.iter_mut().find(|log| log.name == bin.log) {
                log.bins.push([bin.first, bin.last, bin.count]);
            }
        }
        Ok(Self { logs, focus, main_span, placeholder_years })
    }
}

fn year_of(time: Time) -> String {
    time.to_string()[..4].to_owned()
}

fn focus(story: &Story<'_>) -> Option<[i64; 2]> {
    let ends =
        story.dated_actions().into_iter().flat_map(|step| [step.finding.first_seen, step.finding.last_seen]);
    let mut times: Vec<_> = ends.flatten().map(Time::unix_seconds).collect();
    times.sort_unstable();
    let quarter = times.len() / 4;
    let bulk = times.get(quarter)? - STRAY_SECONDS..=times[times.len() - 1 - quarter] + STRAY_SECONDS;
    times.retain(|time| bulk.contains(time));
    Some(with_margin([*times.first()?, *times.last()?]))
}

fn with_margin([first, last]: [i64; 2]) -> [i64; 2] {
    [first - MARGIN_SECONDS, last + MARGIN_SECONDS]
}

/// The time of the last record of activity on these hosts, or on any if none is named.
pub(super) fn logs_end(case: &CaseView<'_>, hosts: &[&str]) -> Option<Time> {
    let is_of_hosts = |coverage: &&Coverage| {
        hosts.is_empty() || coverage.host.as_deref().is_some_and(|own| hosts.contains(&own))
    };
    case.activity_coverage.iter().copied().filter(is_of_hosts).filter_map(|coverage| coverage.last_seen).max()
}

fn key_logs(case: &CaseView<'_>, story: &Story<'_>) -> Vec<Log> {
    let mut by_name = BTreeMap::<&str, (bool, Log)>::new();
    for coverage in &case.activity_coverage {
        let Some((first_seen, last_seen)) = coverage.first_seen.zip(coverage.last_seen) else { continue };
        let name = coverage.channel.as_deref().unwrap_or(&coverage.artifact);
        let empty = Log { name: name.to_owned(), records: 0, first_seen, last_seen, bins: Vec::new() };
        let (_, log) = by_name.entry(name).or_insert((coverage.channel.is_some(), empty));
        log.records += coverage.count;
        log.first_seen = log.first_seen.min(first_seen);
        log.last_seen = log.last_seen.max(last_seen);
    }
    let records = story.serious.iter().flat_map(|finding| &finding.evidence).map(|cited| &cited.record);
    let channel = |record: &StoredRecord| record.fields.read()["Channel"].as_str().map(str::to_owned);
    let cited: BTreeSet<_> =
        records.flat_map(|record| [Some(record.artifact.clone()), channel(record)]).flatten().collect();
    let mut logs: Vec<_> = by_name.into_values().collect();
    logs.sort_by_cached_key(|(is_channel, log)| {
        let usual = KEY_CHANNELS.iter().position(|name| name.eq_ignore_ascii_case(&log.name));
        let is_cited = cited.contains(log.name.as_str());
        (usual.unwrap_or(KEY_CHANNELS.len()), !is_cited, *is_channel, Reverse(log.records))
    });
    logs.into_iter().take(MAX_LOGS).map(|(_, log)| log).collect()
}
