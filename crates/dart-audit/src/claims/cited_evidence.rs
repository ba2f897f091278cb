//! The records that a claim cites, and the check that they hold every value which the claim states.

use std::collections::{BTreeMap, BTreeSet};

use dart_core::{Time, TraceInfo};
use serde::Deserialize;
use serde_json::Value;

use super::prose::{StatedValue, values_in};
use super::result_cache::{IndexedResult, ResultCache};
use super::{Citation, CitedRecord, Severity, Status};
use crate::error::{Result, refuse};
use crate::{COUNT_TOOL, Chain, Group};

pub(super) const MAX_CITATIONS: usize = 200;
/// Begins each reason in which the validator states a count.
pub(super) const COUNTED: &str = "Counted by call";

/// Cited records, read back from the stored results.
#[derive(Default)]
pub(super) struct CitedEvidence {
    pub(super) cited: Vec<CitedRecord>,
    /// The groups that typed tools put the cited records in.
    pub(super) groups: Vec<Group>,
    /// How many cited records are in no group.
    ungrouped: u64,
    /// The totals of the cited calls.
    totals: BTreeSet<u64>,
    /// What the cited calls of the counting tool found, by audit id. Several may cite one record.
    counts: BTreeMap<String, Group>,
}

impl CitedEvidence {
    /// Reopens the stored results, so that nothing comes from the claimant but ids.
    pub(super) fn from_citations(
        results: &mut ResultCache,
        chain: &Chain,
        citations: &[Citation],
    ) -> Result<Self> {
        if citations.len() > MAX_CITATIONS {
            return refuse(format!("cite at most {MAX_CITATIONS} records; the cited call reaches the rest"));
        }
        let mut evidence = Self::default();
        for citation in citations {
            let result = results.get(chain, &citation.audit_id)?;
            evidence.cite(citation, citations, &result)?;
            if chain.tool_of(&citation.audit_id) == Some(COUNT_TOOL) {
                let count = result.answer.groups.first().cloned();
                evidence.counts.extend(count.map(|group| (citation.audit_id.clone(), group)));
            }
        }
        Ok(evidence)
    }

    fn cite(&mut self, citation: &Citation, all: &[Citation], result: &IndexedResult) -> Result<()> {
        let Citation { audit_id, reference } = citation;
        let answer = &result.answer;
        let record = result.record(reference);
        let Some((record, sha256)) =
            record.and_then(|record| Some((record, answer.sources.get(&record.source)?)))
        else {
            return refuse(format!(
                "call {audit_id} did not return the record {reference:?}; cite a ref from its `records`"
            ));
        };
        if self.cited.iter().any(|cited| cited.record.reference == *reference) {
            return Ok(());
        }
        self.cited.push(CitedRecord {
            audit_id: audit_id.to_owned(),
            sha256: sha256.clone(),
            record: record.clone(),
        });
        self.totals.insert(answer.total);
        let contains_it = |group: &&Group| group.refs.iter().any(|member| member == reference);
        if !self.groups.iter().any(|group| contains_it(&group)) {
            match result.group_of(reference, |member| all.iter().any(|it| it.reference == *member)) {
                Some(group) => self.groups.push(group.clone()),
                None => self.ungrouped += 1,
            }
        }
        Ok(())
    }

    /// The step that the first record belongs to. A claim that cites only part of a step shows only part of it.
    pub(super) fn traced(&self) -> Option<TraceInfo> {
        let is_cited = |member: &String| self.cited.iter().any(|cited| cited.record.reference == *member);
        let first = &self.cited.first()?.record.reference;
        let step = self.groups.first().filter(|group| group.refs.contains(first))?;
        step.traced.clone().filter(|_| step.refs.iter().all(is_cited))
    }

    /// Whether the trace reached the same conclusion: the records are a whole step of an incident, and the
    /// claim rates that step no higher than the trace does.
    pub(super) fn corroborates(&self, chain: &Chain, severity: Severity, status: Status) -> bool {
        // A caller that chooses the thresholds can have anything confirmed.
        if self.cited.iter().any(|cited| chain.has_custom_method(&cited.audit_id)) {
            return false;
        }
        let is_of_incident = self.traced().is_some_and(|step| step.incident.is_some());
        let Some(step) = self.groups.first().filter(|_| is_of_incident) else { return false };
        let traced_severity =
            step.about.get("severity").and_then(|traced| Severity::deserialize(traced).ok());
        let traced_status = step.about.get("status").and_then(|traced| Status::deserialize(traced).ok());
        traced_severity.is_some_and(|traced| severity <= traced)
            && (status != Status::Confirmed || traced_status == Some(status))
    }

    /// What each cited count was of, so that a reader can hold the claim's words against its filter.
    pub(super) fn count_statements(&self) -> impl Iterator<Item = String> {
        self.counts.iter().filter_map(|(audit_id, group)| {
            Some(format!("{COUNTED} {audit_id}: {}", group.about.get("statement")?.as_str()?))
        })
    }

    pub(super) fn record_count(&self) -> u64 {
        self.groups.iter().map(|group| group.count).fold(self.ungrouped, u64::saturating_add)
    }

    /// The first and the last time of what is claimed. A step's other records only say who and from where.
    pub(super) fn period(&self) -> [Option<Time>; 2] {
        match (self.traced(), &self.groups[..]) {
            (Some(_), [step]) if self.ungrouped == 0 => [step.first_seen, step.last_seen],
            _ => [self.times().min(), self.times().max()],
        }
    }

    fn times(&self) -> impl Iterator<Item = Time> {
        let of_groups = self.groups.iter().flat_map(|group| [group.first_seen, group.last_seen]);
        self.cited.iter().map(|cited| cited.record.time).chain(of_groups).flatten()
    }

    /// Refuses unless every one of `values`, and every value named in `prose`, is in the records or computed from them.
    pub(super) fn check_values<'t>(
        &self,
        prose: impl IntoIterator<Item = &'t String>,
        values: &[String],
    ) -> Result<()> {
        let texts = self.texts();
        for value in values {
            self.require(&StatedValue::Text { text: value, cut: false }, &texts)?;
        }
        // A rule's title is its author's statement about the record, and is credited as such.
        let mut titles: Vec<_> =
            self.groups.iter().flat_map(|group| &group.rules).map(|rule| &rule.title).collect();
        titles.sort_by_key(|title| std::cmp::Reverse(title.len()));
        for sentence in prose {
            if titles.contains(&sentence) {
                continue;
            }
            let mut unquoted = sentence.clone();
            for title in &titles {
                unquoted = unquoted.replace(&format!("“{title}”"), " ");
            }
            let after_title = titles.iter().find_map(|title| unquoted.strip_prefix(title.as_str()));
            for named in values_in(after_title.unwrap_or(&unquoted)) {
                self.require(&named, &texts)?;
            }
        }
        Ok(())
    }

    /// Every value of every cited record, in lowercase.
    fn texts(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.times().map(|time| time.to_string()).collect();
        for CitedRecord { record, sha256, .. } in &self.cited {
            texts.extend([&record.source, &record.artifact, sha256].into_iter().chain(&record.host).cloned());
            collect_values(&record.fields.read(), &mut texts);
        }
        for text in &mut texts {
            if text.is_ascii() { text.make_ascii_lowercase() } else { *text = text.to_lowercase() }
        }
        texts
    }

    fn require(&self, named: &StatedValue<'_>, texts: &[String]) -> Result<()> {
        let contains = |value: &str, cut| {
            let value = value.to_lowercase();
            texts.iter().any(|text| contains_value(text, &value, cut))
        };
        match named {
            StatedValue::Text { text, cut } if !contains(text, *cut) => refuse(format!(
                "{text:?} is not in the cited records; cite a record that holds it, or leave it out"
            )),
            StatedValue::Time(time)
                if !texts.iter().any(|text| contains_time(text, &time.to_lowercase())) =>
            {
                refuse(format!("{time} is not a time of the cited records; copy it from one, in UTC"))
            }
            StatedValue::Number(number)
                if !self.is_computed(number) && !texts.iter().any(|text| contains_number(text, number)) =>
            {
                refuse(format!("{number} is not in the cited records, nor a count that a cited call made"))
            }
            _ => Ok(()),
        }
    }

    /// Whether the number is a count or a measure that a cited call worked out.
    fn is_computed(&self, number: &str) -> bool {
        let groups = self.groups.iter().chain(self.counts.values());
        let of_groups = groups.flat_map(|group| group.measures.values().chain([&group.count]));
        let mut known =
            of_groups.chain(&self.totals).copied().chain([self.cited.len() as u64, self.record_count()]);
        number.replace(',', "").parse().is_ok_and(|number: u64| known.any(|known| known == number))
    }
}

fn collect_values(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::String(text) => found.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| collect_values(item, found)),
        Value::Object(members) => members.values().for_each(|member| collect_values(member, found)),
        other => found.push(other.to_string()),
    }
}

/// A caller quotes a record as it saw it, so a mask stands for whatever the record has in that place.
fn contains_value(text: &str, value: &str, cut: bool) -> bool {
    // Prose loses a word's closing bracket.
    let mask = dart_core::MASK.trim_end_matches(']');
    if !value.contains(mask) {
        return contains_whole(text, value, cut);
    }
    let mut parts = value.split(mask).map(|part| part.strip_prefix(']').unwrap_or(part));
    parts.try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

/// `10.0.0.1` is not in `10.0.0.13`, nor `admin` in `admin_old`.
pub(super) fn contains_whole(text: &str, value: &str, cut: bool) -> bool {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    !value.is_empty()
        && text.contains(value)
        && text.match_indices(value).any(|(at, _)| {
            // Defender writes `file:_` before a path.
            let joins_left =
                value.starts_with(is_word) && text[..at].ends_with(is_word) && !text[..at].ends_with(":_");
            let joins_right = value.ends_with(is_word) && text[at + value.len()..].starts_with(is_word);
            !joins_left && (cut || !joins_right)
        })
}

/// A time may be stated less exactly than the record has it, but minutes and seconds are not a time of day.
fn contains_time(text: &str, time: &str) -> bool {
    text.replace(' ', "t").match_indices(time).any(|(at, _)| !text[..at].ends_with(':'))
}

/// A number must stand alone: part of a time, an address or a GUID is no count.
fn contains_number(text: &str, number: &str) -> bool {
    text.split(|character: char| character.is_whitespace() || "=,;()[]\"'".contains(character))
        .any(|word| word == number)
}
