//! Which findings the report's conclusions rest on.

use dart_audit::Finding;
use dart_core::StoredRecord;

/// Each list is in order of importance.
pub(crate) struct Weighed<'f> {
    /// Neither withdrawn nor rejected by an analyst.
    pub(super) standing: Vec<&'f Finding>,
    /// Those that someone should act on.
    pub(super) serious: Vec<&'f Finding>,
    /// Those that an analyst rejected.
    pub(super) rejected: Vec<&'f Finding>,
}

impl<'f> Weighed<'f> {
    pub(crate) fn of(findings: &'f [Finding]) -> Self {
        let those = |is_wanted: fn(&Finding) -> bool| findings.iter().filter(|it| is_wanted(it)).collect();
        Self {
            standing: those(Finding::stands),
            serious: those(Finding::is_serious),
            rejected: those(Finding::is_rejected),
        }
    }

    /// The serious findings that show one of these tactics. A finding gathers the tactics of all its rules, and
    /// those after the second say little about it.
    pub(super) fn showing(&self, tactics: &[&str]) -> Vec<&'f Finding> {
        self.serious.iter().copied().filter(|finding| matches!(rank(finding, tactics), Some(0 | 1))).collect()
    }

    /// The serious findings whose times can be compared: those with a known year, or else all.
    pub(super) fn dated(&self) -> impl Iterator<Item = &'f Finding> {
        let is_any_known = self.serious.iter().any(|finding| has_known_year(finding));
        self.serious.iter().copied().filter(move |finding| has_known_year(finding) == is_any_known)
    }

    pub(super) fn is_serious(&self, id: &str) -> bool {
        self.serious.iter().any(|finding| finding.id == id)
    }
}

/// False when a source has no year, and a placeholder stands in.
pub(super) fn has_known_year(finding: &Finding) -> bool {
    !finding.evidence.iter().any(|cited| lacks_year(&cited.record))
}

pub(super) fn lacks_year(record: &StoredRecord) -> bool {
    record.assumed.iter().any(|what| what == "unknown_year")
}

/// Where the first of these tactics stands among the finding's own, which are in order of weight.
pub(super) fn rank(finding: &Finding, tactics: &[&str]) -> Option<usize> {
    finding.tactics.iter().position(|own| tactics.contains(&own.as_str()))
}
