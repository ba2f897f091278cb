//! The form in which records are stored and printed, and the `ref` that identifies each.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Host, Record, StoredFields, Time};

/// A record as users and the validator see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRecord {
    /// The record's id. [`RefBuilder`] describes its form.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The kind of record, such as `evtx` or `prefetch`.
    pub artifact: String,
    /// The file that it came from, relative to the evidence root.
    pub source: String,
    /// Where in that file it lies, such as `line 12`.
    pub locator: String,
    /// The host that it belongs to, if the evidence names one.
    pub host: Option<String>,
    /// Its time, if it has one.
    pub time: Option<Time>,
    /// What the time means, such as `logged` or `last_run`.
    pub time_kind: String,
    /// What was assumed to give it that time: see [`Assumed`](crate::Assumed).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
    /// Its values, as a JSON object.
    pub fields: StoredFields,
}

impl StoredRecord {
    /// The fields as a parser gave them, with times as text. The artifact is left empty.
    pub fn as_record(&self) -> Record<'_> {
        Record::from_json(&self.fields)
    }
}

/// Makes the `ref` of each record of one file: `<series>-<position>-<row>`.
///
/// The series is a hash of the file's path, its content, its companions' content, the artifact and
/// the locator's unit. So a ref never depends on run order, and refs of one series sort in file order.
pub struct RefBuilder<'s> {
    source: &'s str,
    file: Sha256,
    series: Vec<Series>,
}

/// The records of one artifact whose locators have one unit.
struct Series {
    artifact: &'static str,
    unit: Cow<'static, str>,
    prefix: String,
    /// The position and row of the latest record.
    last: Option<(u64, u32)>,
}

impl<'s> RefBuilder<'s> {
    /// `hashes` are the SHA-256 of the file, then of each companion.
    pub fn new<'h>(source: &'s str, hashes: impl IntoIterator<Item = &'h str>) -> Self {
        let mut file = Sha256::new().chain_update(source);
        for hash in hashes {
            file.update([0]);
            file.update(hash);
        }
        Self { source, file, series: Vec::new() }
    }

    /// The path of the file whose records this numbers.
    pub fn source(&self) -> &'s str {
        self.source
    }

    /// Gives the ref of the file's next record. Every record must come here or to [`Self::skip`], in the order that
    /// they were emitted.
    pub fn next_ref(&mut self, record: &Record<'_>) -> String {
        const MIN_DIGITS: u32 = 10;
        let (prefix, row) = self.advance(record);
        let position = record.locator.position;
        // This runs for every record, and `format!` takes several times as long.
        let digits = (0..position.checked_ilog(16).map_or(0, |log| log + 1).max(MIN_DIGITS)).rev();
        let mut reference = String::with_capacity(prefix.len() + 16);
        reference.extend([prefix, "-"]);
        reference.extend(
            digits.map(|digit| char::from(b"0123456789abcdef"[(position >> (4 * digit)) as usize % 16])),
        );
        reference.extend(["-", itoa::Buffer::new().format(row)]);
        reference
    }

    /// Counts a record whose ref is not needed.
    pub fn skip(&mut self, record: &Record<'_>) {
        self.advance(record);
    }

    /// The record's series and row.
    fn advance(&mut self, record: &Record<'_>) -> (&str, u32) {
        let artifact = record.artifact;
        let unit = &record.locator.unit;
        let position = record.locator.position;
        let known =
            self.series.iter().rposition(|series| series.artifact == artifact && series.unit == *unit);
        let index = known.unwrap_or_else(|| {
            let digest = self.file.clone().chain_update(format!("\0\0{artifact}\0{unit}")).finalize();
            self.series.push(Series {
                artifact,
                unit: unit.clone(),
                prefix: hex::encode(&digest[..8]),
                last: None,
            });
            self.series.len() - 1
        });
        let series = &mut self.series[index];
        let row = match series.last {
            Some((last, row)) if last == position => row.saturating_add(1),
            _ => 0,
        };
        series.last = Some((position, row));
        (&series.prefix, row)
    }

    /// The stored form of the file's next record.
    pub fn store(&mut self, record: &Record<'_>, host: &Host) -> serde_json::Result<StoredRecord> {
        let reference = self.next_ref(record);
        self.stored(reference, record, host)
    }

    /// The JSON of [`Self::stored`], without building it first.
    pub fn json(&self, reference: &str, record: &Record<'_>, host: &Host) -> std::io::Result<String> {
        #[derive(Serialize)]
        struct Borrowed<'b, F> {
            #[serde(rename = "ref")]
            reference: &'b str,
            artifact: &'b str,
            source: &'b str,
            locator: String,
            host: Option<&'b str>,
            time: Option<Time>,
            time_kind: &'b str,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            assumed: Vec<&'b str>,
            fields: F,
        }
        Ok(sonic_rs::to_string(&Borrowed {
            reference,
            artifact: record.artifact,
            source: self.source,
            locator: record.locator.to_string(),
            host: host.name_for(record),
            time: record.time,
            time_kind: record.time_kind,
            assumed: record.assumed.labels().collect(),
            fields: record.fields_json(),
        })?)
    }

    /// The stored form of a record that already has its ref.
    pub fn stored(
        &self,
        reference: String,
        record: &Record<'_>,
        host: &Host,
    ) -> serde_json::Result<StoredRecord> {
        Ok(StoredRecord {
            reference,
            artifact: record.artifact.to_owned(),
            source: self.source.to_owned(),
            locator: record.locator.to_string(),
            host: host.name_for(record).map(str::to_owned),
            time: record.time,
            time_kind: record.time_kind.to_owned(),
            assumed: record.assumed.labels().map(str::to_owned).collect(),
            fields: serde_json::to_value(record.fields_json())?.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Locator;

    fn first_ref(source: &str, hashes: &[&str]) -> String {
        RefBuilder::new(source, hashes.iter().copied()).next_ref(&Record::new("evtx", Locator::offset(16)))
    }

    #[test]
    fn a_ref_depends_on_path_content_and_companions() {
        let plain = first_ref("a/log", &["11"]);
        assert_eq!(plain, first_ref("a/log", &["11"]));
        for other in
            [first_ref("b/log", &["11"]), first_ref("a/log", &["22"]), first_ref("a/log", &["11", "33"])]
        {
            assert_ne!(plain, other);
        }
    }

    #[test]
    fn a_records_json_is_that_of_its_stored_form() {
        let plain = Record::new("log", Locator::line(3));
        let assumed = crate::Assumed { zone: true, year: true, ..Default::default() };
        let full = plain.clone().at(Time::from_unix(5, 0), "logged").assuming(assumed).with("a", "\"é\n");
        for record in [plain, Record { host: Some("pc".into()), ..full }] {
            let refs = RefBuilder::new("a/log", ["11"]);
            let stored = refs.stored("r".into(), &record, &Host::default()).unwrap();
            assert_eq!(
                refs.json("r", &record, &Host::default()).unwrap(),
                serde_json::to_string(&stored).unwrap()
            );
        }
    }

    #[test]
    fn rows_from_one_source_record_are_numbered() {
        let mut ref_builder = RefBuilder::new("log", ["11"]);
        let refs =
            [16, 16, 0, u64::MAX].map(|at| ref_builder.next_ref(&Record::new("evtx", Locator::offset(at))));
        assert_eq!(
            refs.map(|text| text[16..].to_owned()),
            ["-0000000010-0", "-0000000010-1", "-0000000000-0", "-ffffffffffffffff-0"]
        );
    }
}
