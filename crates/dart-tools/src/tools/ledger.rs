//! The tools that propose to the ledger, and the one that reads it.

use dart_audit::{AuditError, Chain, Ledger, Severity, Status};
use dart_core::Time;
use dart_external::arguments::NoArguments;
use serde::Serialize;
use serde_json::{Value, json};

use crate::tool::Tool;

pub(super) fn tools() -> Vec<Tool> {
    let description = "Start here. Lists the case's findings so far, gravest first, and its hypotheses and contradictions. \
                       get_finding gives one finding in full. No findings does not mean a clean host: see get_incidents.";
    let mut status = Tool::ledger("get_status", description, status);
    status.read_only = true;
    vec![
        status,
        Tool::ledger(
            "submit_finding",
            "Reports one thing that an intruder did, and that no finding says yet. Cite its records in `evidence`. It is \
             refused, with the reason, unless every path, address, time, number and quotation in it is in those records \
             or was counted by a cited call. It stays an unresolved proposal until \
             an analyst accepts it, unless it cites a whole step of an incident and rates it no higher.",
            Ledger::submit,
        ),
        Tool::ledger(
            "retract_finding",
            "Withdraws your own proposal on cited evidence; it stays visible as a false positive. Any other finding \
             stands, with your reason beside it, until an analyst rejects it.",
            Ledger::retract,
        ),
        Tool::ledger(
            "temper_finding",
            "Lowers a finding's confidence by a fifth, once, when lookup_indicator found an indicator in its records \
             clean. Its severity and status stay.",
            Ledger::lower_confidence,
        ),
        Tool::ledger(
            "record_hypothesis",
            "Records what may have happened, before you test it: give a `statement`. To revise one, give its `id`, a `status` \
             and `evidence`. Every revision is kept.",
            Ledger::note_hypothesis,
        ),
        Tool::ledger(
            "record_contradiction",
            "Records that sources disagree, or settles such a record. It stays unresolved until cited evidence settles it.",
            Ledger::note_contradiction,
        ),
        Tool::ledger(
            "finish_case",
            "Ends the investigation and seals the report. Call it last. The summary must name by id the first finding that \
             get_status lists, such as F-001, and every unresolved contradiction, and no value that their records lack.",
            Ledger::finish,
        ),
    ]
}

#[derive(Serialize)]
struct CaseStatus {
    findings: Vec<ListedFinding>,
    hypotheses: Vec<Value>,
    contradictions: Vec<Value>,
}

#[derive(Serialize)]
struct ListedFinding {
    id: String,
    title: String,
    severity: Severity,
    status: Status,
    tactics: Vec<String>,
    first_seen: Option<Time>,
    provenance: String,
}

fn status(ledger: &mut Ledger, _: &Chain, _: NoArguments) -> Result<CaseStatus, AuditError> {
    let conclusions = ledger.conclusions();
    let findings = conclusions.findings.iter().map(|finding| ListedFinding {
        id: finding.id.clone(),
        title: finding.title.clone(),
        severity: finding.severity,
        status: finding.status,
        tactics: finding.tactics.clone(),
        first_seen: finding.first_seen,
        provenance: finding.provenance(),
    });
    let hypotheses = conclusions
        .hypotheses
        .iter()
        .map(|note| json!({ "id": note.id, "statement": note.statement, "status": note.status }));
    let contradictions = conclusions
        .contradictions
        .iter()
        .map(|note| json!({ "id": note.id, "statement": note.statement, "status": note.status }));
    Ok(CaseStatus {
        findings: findings.collect(),
        hypotheses: hypotheses.collect(),
        contradictions: contradictions.collect(),
    })
}
