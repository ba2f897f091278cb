//! The content of `report.json`.

use std::path::Path;

use dart_audit::{Conclusions, Contradiction, Hypothesis, Note as AnalystNote, Run, private};
use dart_core::{Masker, TuningEffect, printable_json};
use dart_corr::CaseView;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::content::{
    self, Action, Activity, Answers, Assessment, Custody, Diagram, Hosts, Indicator, KeyEvent, Note,
    OverviewTable, ProcessNode, ReportedFinding, Scope, Stage, Story, Summary, Tactic, Technique,
    UnreportedLeads,
};
use crate::error::Result;
use crate::origin::Origin;

/// The report of one case. Times are RFC 3339, in UTC. `findings` members elsewhere list finding ids.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// Raised only when a member is removed or changes its meaning.
    format: u32,
    pub(crate) assessment: Assessment,
    /// What to do now, most urgent first.
    actions: Vec<Action>,
    scope: Scope,
    stages: Vec<Stage>,
    #[serde(default)]
    diagram: Diagram,
    /// The key events, in order of time.
    story: Vec<KeyEvent>,
    blind_spots: Vec<Note>,
    pub(crate) activity: Activity,
    /// Most important first.
    pub(crate) findings: Vec<ReportedFinding>,
    /// How many findings are only in `findings.json`.
    findings_left_out: usize,
    /// Each process stands before its children.
    processes: Vec<ProcessNode>,
    tactics: Vec<Tactic>,
    pub(crate) techniques: Vec<Technique>,
    #[serde(flatten)]
    answers: Answers,
    /// The story's entities: those to block, then those to hunt, then the context.
    #[serde(default)]
    pub(crate) indicators: Vec<Indicator>,
    #[serde(default)]
    hosts: Hosts,
    #[serde(default)]
    tables: Vec<OverviewTable>,
    /// As in `findings.json`, with each record's fields left out.
    #[schemars(with = "Vec<Map<String, Value>>")]
    hypotheses: Vec<Hypothesis>,
    /// As in `findings.json`, with each record's fields left out.
    #[schemars(with = "Vec<Map<String, Value>>")]
    contradictions: Vec<Contradiction>,
    /// Analysts' remarks on records, as in `findings.json`, with each record's fields left out.
    #[serde(default)]
    #[schemars(with = "Vec<Map<String, Value>>")]
    notes: Vec<AnalystNote>,
    set_aside: UnreportedLeads,
    /// As in `rules.json`: the rule hits that tuning hid or lowered, with each entry's file and reason.
    #[serde(default)]
    #[schemars(with = "Vec<Map<String, Value>>")]
    tuned: Vec<TuningEffect>,
    pub(crate) custody: Custody,
    /// Only an exported copy has this.
    pub(crate) origin: Option<Origin>,
}

impl Report {
    /// The report as data, in a run folder.
    pub const JSON: &str = "report.json";
    /// The report as a page, in a run folder.
    pub const HTML: &str = "report.html";

    /// Gathers the report from a run whose findings and summary are written, and masks its secrets. The run need
    /// not be sealed.
    ///
    /// `masker` should have learned from the whole of the run's conclusions, since the report cuts long values.
    pub fn new(run: &Run, conclusions: &Conclusions, case: &CaseView<'_>, masker: &Masker) -> Result<Self> {
        let content = serde_json::to_value(Self::with_secrets(run, conclusions, case)?)?;
        Ok(Self::masked(content, masker)?.with_short_rows())
    }

    /// This comes after masking, since a cut can remove the words that show a secret to be one.
    fn with_short_rows(mut self) -> Self {
        self.tables.iter_mut().for_each(OverviewTable::cut_long_values);
        self
    }

    fn masked(mut content: Value, masker: &Masker) -> Result<Self> {
        masker.mask_json(&mut content);
        Ok(serde_json::from_value(content)?)
    }

    fn with_secrets(run: &Run, conclusions: &Conclusions, case: &CaseView<'_>) -> Result<Self> {
        let summary = run.read::<Summary>("summary.json")?;
        let custody = Custody::new(run, case, &summary, &conclusions.findings)?;
        let story = Story::new(&conclusions.findings)?;
        let scope = Scope::new(&story);
        let profiles = case.graph.profiles();
        let findings = ReportedFinding::within_limits(&conclusions.findings);
        let mut hypotheses = conclusions.hypotheses.clone();
        let mut contradictions = conclusions.contradictions.clone();
        let mut notes = conclusions.notes.clone();
        content::drop_record_fields(&mut hypotheses, &mut contradictions, &mut notes);
        Ok(Self {
            format: 1,
            assessment: Assessment::new(&summary, &story, &scope, case),
            actions: Action::all(&summary, &story, &profiles),
            stages: Stage::all(&story),
            story: KeyEvent::all(&story, &scope),
            blind_spots: content::blind_spots(&summary, &story),
            activity: Activity::new(case, &story)?,
            findings_left_out: conclusions.findings.len() - findings.len(),
            processes: ProcessNode::trees(case.processes, &story),
            tactics: Tactic::all(&story),
            techniques: Technique::all(&story),
            set_aside: UnreportedLeads::new(&case.investigation, &conclusions.findings),
            hypotheses,
            contradictions,
            notes,
            tuned: case.tuning.to_vec(),
            answers: Answers::read(run)?,
            indicators: story.indicators(),
            diagram: Diagram::new(&story),
            hosts: Hosts::new(case, &story, profiles),
            tables: OverviewTable::all(case.graph),
            origin: None,
            scope,
            findings,
            custody,
        })
    }

    /// Tells the reports before an addendum whether it holds a newer one. Call it last before each addendum's seal.
    ///
    /// A sealed page cannot change, and one that was opened from disk may look at no other file but a picture. So the
    /// page reads this picture's width.
    pub fn write_signpost(addendum: &Path) -> Result<()> {
        let width = if addendum.join(Self::HTML).is_file() { 2 } else { 1 };
        let picture = format!("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"1\"/>\n");
        Ok(private::write(&addendum.join("signpost.svg"), picture)?)
    }

    /// Writes both forms into the folder of an open segment.
    pub fn write_into(&self, folder: &Path) -> Result<()> {
        private::write(&folder.join(Self::JSON), self.json()?)?;
        Ok(private::write(&folder.join(Self::HTML), self.html()?)?)
    }

    /// The newest report of a sealed run, marked as a copy. One that was stored with secrets is masked now.
    pub fn copy_of(run: &Run, origin: &Origin) -> Result<Self> {
        let origin = Origin { redacted: true, ..origin.clone() };
        let masker = Masker::from_json(&run.read(Conclusions::FILE)?);
        let mut content: Value = run.read(Self::JSON)?;
        // A report that release 0.1.0 stored has its reviews without their times.
        if let Some(custody) = content.get_mut("custody").and_then(Value::as_object_mut) {
            custody.insert("history".to_owned(), serde_json::to_value(run.history()?)?);
        }
        Ok(Self { origin: Some(origin), ..Self::masked(content, &masker)? })
    }

    /// A copy for the examiner's own eyes. It is gathered again, since the stored report is masked.
    pub fn copy_with_secrets(run: &Run, case: &CaseView<'_>, origin: &Origin) -> Result<Self> {
        let origin = Origin { redacted: false, ..origin.clone() };
        Ok(Self {
            origin: Some(origin),
            ..Self::with_secrets(run, &run.conclusions()?, case)?.with_short_rows()
        })
    }

    /// The verdict in two sentences.
    pub fn statement(&self) -> &str {
        &self.assessment.statement
    }

    /// The content of `report.json`.
    pub fn json(&self) -> Result<String> {
        Ok(printable_json(&serde_json::to_string(self)?).into_owned() + "\n")
    }

    /// The JSON Schema of `report.json`.
    pub fn schema() -> Value {
        schemars::schema_for!(Self).to_value()
    }
}
