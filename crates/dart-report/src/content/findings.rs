//! The findings with their records, cut to a size that opens quickly.

use dart_audit::{CitedRecord, Contradiction, Finding, Hypothesis, Note};
use dart_core::{Locator, Record, RecoveryMark, StoredRecord};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::clip;

const MAX_FINDINGS: usize = 250;
const MAX_VALUE_LEN: usize = 2_000;
/// The bytes of records, beyond each finding's first, that one report shows.
const RECORD_BUDGET: usize = 900_000;
const MAX_RECORD_SIZE: usize = 6_000;
/// However large a record is, it still shows that it was recovered.
const MARK_FIELDS: [&str; 6] = [
    RecoveryMark::HOW,
    RecoveryMark::CONFIDENCE,
    RecoveryMark::BASIS,
    RecoveryMark::SNAPSHOT,
    RecoveryMark::OFFSET,
    RecoveryMark::OFFSET_OF,
];

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Reported")]
pub(crate) struct ReportedFinding {
    /// As in `findings.json`, but long values are cut and say so.
    #[schemars(with = "Map<String, Value>")]
    pub(crate) finding: Finding,
    /// Who made it, and who has disputed or decided it.
    #[serde(default)]
    provenance: String,
    /// The most informative value of each record in its `evidence`.
    #[serde(rename = "gists")]
    summaries: Vec<Option<String>>,
    /// How many of its cited records are only in `findings.json`.
    records_left_out: usize,
}

impl ReportedFinding {
    pub(crate) fn within_limits(findings: &[Finding]) -> Vec<Self> {
        let shown = &findings[..findings.len().min(MAX_FINDINGS)];
        let mut unspent = RECORD_BUDGET;
        let reported = shown.iter().enumerate().map(|(index, finding)| {
            // What one finding leaves of its share goes to those after it.
            let (reported, spent) =
                Self::from_finding(finding.clone(), unspent / (shown.len() - index).min(8));
            unspent = unspent.saturating_sub(spent);
            reported
        });
        reported.collect()
    }

    fn from_finding(mut finding: Finding, share: usize) -> (Self, usize) {
        let cited = finding.evidence.len();
        let mut summaries = Vec::new();
        let mut spent = 0;
        finding.evidence.retain_mut(|cited| {
            let is_shown = summaries.is_empty() || spent < share;
            if is_shown {
                summaries.push(summary_of_fields(&cited.record.fields.read()));
                spent += shorten(&mut cited.record);
            }
            is_shown
        });
        let disputing = finding.proposed_withdrawal.iter_mut().flat_map(|it| &mut it.evidence);
        for cited in finding.cleared_by.iter_mut().chain(disputing) {
            spent += shorten(&mut cited.record);
        }
        clip(&mut finding.description, MAX_VALUE_LEN);
        let records_left_out = cited - summaries.len();
        (Self { records_left_out, provenance: finding.provenance(), finding, summaries }, spent)
    }
}

/// Cuts long values and leaves out the fields past the limit. Gives about how many bytes the record takes up.
fn shorten(record: &mut StoredRecord) -> usize {
    const PER_FIELD: usize = 20;
    let Value::Object(mut fields) = record.fields.read().into_owned() else { return 0 };
    let mut size = 400;
    let all = fields.len();
    fields.retain(|name, value| {
        let mut text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        if text.len() > MAX_VALUE_LEN {
            clip(&mut text, MAX_VALUE_LEN);
            *value = text.as_str().into();
        }
        let grown = size + name.len() + text.len() + PER_FIELD;
        let fits = grown <= MAX_RECORD_SIZE || MARK_FIELDS.contains(&name.as_str());
        if fits {
            size = grown;
        }
        fits
    });
    if fields.len() < all {
        fields.insert("…".into(), format!("{} more fields are in findings.json", all - fields.len()).into());
    }
    record.fields = Value::from(fields).into();
    size
}

/// Empties the fields of the cited records. Their refs, sources and times stay.
pub(crate) fn drop_record_fields(
    hypotheses: &mut [Hypothesis],
    contradictions: &mut [Contradiction],
    notes: &mut [Note],
) {
    let revisions = hypotheses.iter_mut().flat_map(|hypothesis| &mut hypothesis.revisions);
    let disputed = contradictions.iter_mut().flat_map(|it| it.evidence.iter_mut().chain(&mut it.settled_by));
    let noted = notes.iter_mut().flat_map(|note| &mut note.evidence);
    let cited = revisions.flat_map(|revision| &mut revision.evidence).chain(disputed).chain(noted);
    cited.for_each(|CitedRecord { record, .. }| record.fields = Value::from(Map::new()).into());
}

/// The text and number fields as a parser gave them, so that the summary can be read off.
fn as_record(fields: &Value) -> Record<'_> {
    let fields = fields.as_object().into_iter().flatten();
    fields.fold(Record::new("", Locator::offset(0)), |record, (name, value)| match value.as_u64() {
        Some(number) => record.with(name.as_str(), number),
        None => record.with_some(name.as_str(), value.as_str().or(value[0].as_str())),
    })
}

/// The value that says most about a stored record.
pub fn summary_of_fields(fields: &Value) -> Option<String> {
    dart_store::record_summary(&as_record(fields)).map(str::to_owned)
}
