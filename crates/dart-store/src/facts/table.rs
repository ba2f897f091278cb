//! Loads `facts.yml`, and finds the row that takes a record.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use dart_core::identity::{Place, extension, is_archive, is_document, is_runnable, place_of};
use dart_core::{Effect, Fact, RecoveryMark, Slot, Verb};
use foldhash::HashMap;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::value::{Source, Spec};
use crate::{OneOrMany, Result, TimelineError};

const TEXT: &str = include_str!("../../facts.yml");
/// A script's start says what it is, and the record keeps the rest.
const MAX_VALUE_BYTES: usize = 2_000;

/// The content of `facts.yml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TableFile {
    slots: BTreeMap<String, BTreeMap<Slot, Spec>>,
    rows: Vec<Row>,
}

/// Which records give a fact, and which of their fields fills each slot.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    #[serde(default)]
    log: OneOrMany<String>,
    provider: Option<String>,
    #[serde(default)]
    events: Vec<u32>,
    #[serde(default)]
    artifacts: Vec<String>,
    #[serde(default)]
    when: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    unless: BTreeMap<String, Vec<String>>,
    only: Option<Only>,
    fact: Verb,
    effect: Option<Effect>,
    /// The shared sets of slots that it uses.
    #[serde(default)]
    with: Vec<String>,
    slots: BTreeMap<Slot, Spec>,
}

/// Keeps bulky sources from giving a fact for every record. A record that was picked out always gives one.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Only {
    Hit,
    /// The object is a program, a script, an archive or a document, and no part of the system.
    NotableFile,
}

pub(super) struct Table {
    rows: Vec<Row>,
    by_event: HashMap<u32, Vec<usize>>,
    by_artifact: HashMap<String, Vec<usize>>,
    /// The rows that name no source.
    general: Vec<usize>,
    pub(super) digest: String,
}

impl Table {
    pub(super) fn get() -> Result<&'static Self> {
        static TABLE: LazyLock<std::result::Result<Table, String>> = LazyLock::new(Table::load);
        TABLE
            .as_ref()
            .map_err(|reason| TimelineError::Refused(format!("the table of facts is faulty: {reason}")))
    }

    fn load() -> std::result::Result<Self, String> {
        let TableFile { slots, mut rows } = serde_yaml::from_str(TEXT).map_err(|error| error.to_string())?;
        let mut by_event = HashMap::<_, Vec<_>>::default();
        let mut by_artifact = HashMap::<_, Vec<_>>::default();
        let mut general = Vec::new();
        for (index, row) in rows.iter_mut().enumerate() {
            for name in &row.with {
                for (slot, spec) in slots.get(name).ok_or(format!("there are no slots named {name}"))? {
                    row.slots.entry(*slot).or_insert_with(|| spec.clone());
                }
            }
            for &id in &row.events {
                by_event.entry(id).or_default().push(index);
            }
            for name in &row.artifacts {
                by_artifact.entry(name.clone()).or_default().push(index);
            }
            if row.events.is_empty() && row.artifacts.is_empty() {
                general.push(index);
            }
        }
        Ok(Self { rows, by_event, by_artifact, general, digest: hex::encode(Sha256::digest(TEXT)) })
    }

    /// `is_hit` says that a rule or an indicator picked the record out.
    pub(super) fn fact<'r>(&'r self, source: Source<'r>, is_hit: bool) -> Option<Fact<'r>> {
        let specific = match source.record.event_id() {
            Some(id) => self.by_event.get(&id),
            None => self.by_artifact.get(source.artifact),
        };
        let mut rows = specific.into_iter().flatten().chain(&self.general).map(|&index| &self.rows[index]);
        let row = rows.find(|row| row.applies_to(source, is_hit))?;
        let mut fact = Fact {
            verb: row.fact,
            effect: row.effect.unwrap_or(Effect::Happened),
            values: Default::default(),
        };
        for (&slot, spec) in &row.slots {
            fact.values[slot as usize] = spec.read(source).map(|value| match value {
                Cow::Borrowed(text) => text[..text.floor_char_boundary(MAX_VALUE_BYTES)].into(),
                owned => owned,
            });
        }
        if fact.effect == Effect::Present {
            fact.values[Slot::Recovered as usize] = source.record.text(RecoveryMark::HOW).map(Cow::from);
        }
        Some(fact)
    }
}

impl Row {
    fn applies_to(&self, source: Source<'_>, is_hit: bool) -> bool {
        let is = |field: &str, wanted: &str| {
            source.record.text(field).is_some_and(|it| it == wanted || it.eq_ignore_ascii_case(wanted))
        };
        let object = || self.slots.get(&Slot::Object).and_then(|spec| spec.read(source));
        (is_hit || self.only != Some(Only::Hit))
            && (self.log.is_empty() || self.log.iter().any(|log| is("Channel", log)))
            && self.provider.as_ref().is_none_or(|provider| is("Provider_Name", provider))
            && self.when.iter().all(|(field, patterns)| source.matches_pattern(field, patterns))
            && !self.unless.iter().any(|(field, patterns)| source.matches_pattern(field, patterns))
            && (is_hit || self.only.is_none() || object().is_some_and(|path| is_notable(&path)))
    }
}

fn is_notable(path: &str) -> bool {
    // Updates write programs by the thousand into the component store, and PowerShell tests its policy at each start.
    const MAINTENANCE: [&str; 5] =
        ["\\WinSxS\\", "\\SoftwareDistribution\\", "\\servicing\\", "\\assembly\\", "__PSScriptPolicyTest"];
    if is_runnable(path) {
        return !MAINTENANCE.iter().any(|part| path.contains(part));
    }
    let is_data =
        is_document(path) || is_archive(path) || ["dmp", "lnk", "kirbi", "dit"].contains(&&*extension(path));
    (is_data || path.starts_with('/')) && place_of(path) != Place::System
}

#[cfg(test)]
mod tests {
    use dart_core::{IndexedRecord, Locator, Record};

    use super::*;

    fn slots(record: &Record<'_>, is_hit: bool) -> Option<String> {
        let indexed = IndexedRecord::new(record);
        let source = Source { record: &indexed, artifact: record.artifact, time_kind: record.time_kind };
        let fact = Table::get().unwrap().fact(source, is_hit)?;
        let filled =
            Slot::ALL.iter().filter_map(|&slot| Some(format!(" {}={}", slot.name(), fact.get(slot)?)));
        Some(format!("{} {}{}", fact.verb.name(), fact.effect.name(), filled.collect::<String>()))
    }

    fn event(channel: &'static str, id: u32) -> Record<'static> {
        Record::new("evtx", Locator::offset(0)).with("Channel", channel).with("EventID", id)
    }

    #[test]
    fn a_logon_has_the_same_slots_on_windows_and_linux() {
        let windows = event("Security", 4625)
            .with("TargetUserName", "kim")
            .with("LogonType", "10")
            .with("IpAddress", "203.0.113.9")
            .with("WorkstationName", "-");
        let linux = Record::new("auth_log", Locator::line(1))
            .with("action", "login_failed")
            .with("user", "kim")
            .with("address", "203.0.113.9");
        let expected = |how| Some(format!("logged_on failed account=kim how={how} address=203.0.113.9"));
        assert_eq!(
            [slots(&windows, false), slots(&linux, false)],
            [expected("remote_desktop"), expected("ssh")]
        );
    }

    #[test]
    fn the_other_end_of_a_connection_that_came_in_is_its_source() {
        let inbound = event("Microsoft-Windows-Sysmon/Operational", 3)
            .with("Initiated", false)
            .with("SourceIp", "203.0.113.9")
            .with("DestinationIp", "10.0.0.5");
        assert_eq!(
            slots(&inbound, false).unwrap(),
            "accepted happened address=203.0.113.9 own_address=10.0.0.5"
        );
    }

    #[test]
    fn host_artifacts_say_no_more_than_they_show() {
        let fact = |artifact, time_kind, fields: &[(&'static str, &'static str)]| {
            let record = Record { time_kind, ..Record::new(artifact, Locator::offset(0)) };
            let record = fields.iter().fold(record, |record, &(name, value)| record.with(name, value));
            slots(&record, false).unwrap_or_default()
        };
        let path = ("path", r"C:\Temp\a.exe");
        let facts = [
            (fact("windows_search", "created", &[("kind", "file"), path]), "wrote present"),
            (fact("windows_search", "started", &[("kind", "activity"), path]), "opened happened"),
            (fact("notepad_tab", "none", &[path]), "opened present"),
            (fact("tcc", "modified", &[path]), "wrote present"),
            (
                fact("bits_job", "created", &[("kind", "transfer"), ("job_type", "upload"), path]),
                "opened happened",
            ),
        ];
        for (fact, expected) in facts {
            assert_eq!(fact, format!("{expected} object={}", path.1));
        }
        let unfinished =
            |sign| fact("bits_job", "created", &[("kind", "transfer"), ("finished", "false"), sign]);
        assert_eq!(unfinished(("job_type", "download")), "downloaded failed how=bits");
        assert_eq!(unfinished(("temporary_path", "BIT1.tmp")), "downloaded failed how=bits");
        assert_eq!(unfinished(("size", "7")), "noted happened");
        assert_eq!(
            fact("task_job", "last_run", &[("process", "a.exe")]),
            "ran happened process=a.exe how=trace"
        );
        assert_eq!(fact("task_job", "last_run", &[("process", "a.exe"), ("start_error", "0x80070002")]), "");
        assert_eq!(fact("email_attachment", "sent", &[("name", "a.exe")]), "");
    }

    #[test]
    fn another_logs_event_of_the_same_number_gives_a_fact_only_when_it_was_picked_out() {
        let other = event("Application", 4624).with("TargetUserName", "kim");
        assert_eq!(slots(&other, false), None);
        assert_eq!(slots(&other, true).unwrap(), "noted happened account=kim object=kim");
    }
}
