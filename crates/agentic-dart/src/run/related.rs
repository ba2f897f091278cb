//! The records that belong to a finding, to the incident, or to an entity.

use std::collections::HashMap;
use std::sync::Arc;

use dart_audit::{CitedRecord, Finding};
use dart_corr::{Investigation, Method, PriorFinding, Step};
use dart_playbook::Playbook;
use dart_report::Story;

use super::Run;
use crate::error::{Error, Result};
use crate::search::EntityName;
use crate::text::json_name;

impl Run {
    /// The finding with this id.
    pub fn finding(&self, id: &str) -> Result<&Finding> {
        let found = self.findings().iter().find(|finding| finding.id == id);
        found.ok_or_else(|| Error::invalid(format!("there is no finding {id:?}")))
    }

    /// The refs of all the records that show a finding, of which it cites only the most telling; or those of a note.
    ///
    /// They are those of its step in the trace. For a finding that is no such step, or that counts records which give
    /// no facts, they are those that it cites and those like them within its time, and so may not be as many as it counts.
    pub fn records_of(&self, id: &str) -> Result<Vec<String>> {
        match self.conclusions.notes.iter().find(|note| note.id == id) {
            Some(note) => Ok(refs(&note.evidence)),
            None => self.records_of_findings([self.finding(id)?]),
        }
    }

    pub(super) fn incident_records(&self) -> Result<&[String]> {
        if let Some(records) = self.incident_records.get() {
            return Ok(records);
        }
        let story = Story::new(self.findings())?;
        let records = self.records_of_findings(story.steps.iter().map(|step| step.finding))?;
        Ok(self.incident_records.get_or_init(|| Arc::new(records)))
    }

    fn records_of_findings<'f>(
        &self,
        findings: impl IntoIterator<Item = &'f Finding>,
    ) -> Result<Vec<String>> {
        let cites_all = |finding: &&Finding| finding.evidence.len() as u64 >= finding.record_count;
        let (whole, partial): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| finding.traced.is_none() && cites_all(finding));
        let mut records: Vec<_> = whole.iter().flat_map(|finding| refs(&finding.evidence)).collect();
        if !partial.is_empty() {
            let case = self.case()?;
            let investigation = case.investigation(&self.method()?)?;
            let steps = by_main_ref(&investigation);
            let mut untraced = Vec::new();
            for finding in partial {
                let is_its_own = |step: &&&Step| step.records.len() as u64 == finding.record_count;
                match finding.main_ref().and_then(|main| steps.get(main)).filter(is_its_own) {
                    Some(step) => records.extend(step.records.iter().map(|it| it.to_string())),
                    None if cites_all(&finding) => records.extend(refs(&finding.evidence)),
                    None => {
                        let Finding { first_seen, last_seen, .. } = *finding;
                        untraced.push(PriorFinding {
                            is_active: true,
                            refs: refs(&finding.evidence),
                            first_seen,
                            last_seen,
                        });
                    }
                }
            }
            let cited: Vec<_> = untraced.iter().flat_map(|known| known.refs.clone()).collect();
            case.about_records(&cited, |graph| {
                records.extend(untraced.iter().flat_map(|known| graph.records_like(known)))
            })?;
            records.extend(cited);
        }
        records.sort_unstable();
        records.dedup();
        Ok(records)
    }

    /// The refs of the records whose facts name an entity. It fails if there are none.
    pub fn records_naming(&self, EntityName { kind, value }: &EntityName) -> Result<Vec<String>> {
        let of_facts = self.case()?.about_entity(*kind, value, |graph| graph.refs_naming(*kind, value))?;
        if !of_facts.is_empty() {
            return Ok(of_facts);
        }
        // A step can also take an entity from a command's words, or from the brief.
        let wanted = value.to_lowercase();
        let names_it = |finding: &&Finding| {
            let mut entities = finding.traced.iter().flat_map(|traced| &traced.entities);
            entities.any(|entity| entity.kind == *kind && entity.value.to_lowercase() == wanted)
        };
        let as_in_json = serde_json::to_string(&wanted)?;
        let holds_it = |cited: &&CitedRecord| {
            cited.record.fields.to_string().to_lowercase().contains(&as_in_json[1..as_in_json.len() - 1])
        };
        let cited = self.findings().iter().filter(names_it).flat_map(|finding| &finding.evidence);
        let mut records = refs(cited.filter(holds_it));
        records.sort_unstable();
        records.dedup();
        if records.is_empty() {
            let kind = json_name(kind);
            return Err(Error::invalid(format!(
                "the trace knows no {kind} {value:?}; a search for it as text also looks in other records"
            )));
        }
        Ok(records)
    }

    /// How the run's playbook traces.
    pub(super) fn method(&self) -> Result<Method> {
        let playbook = Playbook::from_run(&self.stored, &self.context.tools)?;
        Ok(playbook.map(|playbook| playbook.method()).unwrap_or_default())
    }
}

fn refs<'c>(cited: impl IntoIterator<Item = &'c CitedRecord>) -> Vec<String> {
    cited.into_iter().map(|cited| cited.record.reference.clone()).collect()
}

/// Of two steps with one main record, the graver.
fn by_main_ref(investigation: &Investigation) -> HashMap<&str, &Step> {
    investigation.steps.iter().rev().filter_map(|step| Some((step.refs.first()?.as_str(), step))).collect()
}
