//! The steps that propose to the ledger: hypotheses, contradictions and findings.

use std::cmp::Reverse;

use dart_audit::Severity;
use serde_json::{Value, json};

use crate::context::{Context, StepError, StepResult, require_success};
use crate::error::PlaybookError;
use crate::language::{Decision, Finding, Hypothesis, Statement, Test};
use crate::results::{citations, text_of};

/// A finding that waits for `report`.
pub(crate) struct Draft {
    /// Where its step is in the document.
    path: String,
    severity: Severity,
    score: i64,
    /// The arguments of `submit_finding`.
    claim: Value,
    /// The innocent explanations that apply, if any do.
    explanation: Option<PassedTests>,
}

/// What the tests whose conditions are true say, and what they cite.
#[derive(Default)]
struct PassedTests {
    statements: Vec<String>,
    cited: Vec<minijinja::Value>,
}

impl PassedTests {
    fn evaluate(context: &Context<'_>, tests: &[Test]) -> StepResult<Self> {
        let mut passed = Self::default();
        for test in tests {
            if context.is_true(&test.when)? {
                passed.statements.push(context.render(&test.says)?);
                if let Some(cite) = &test.cite {
                    passed.cited.push(context.evaluate(cite)?);
                }
            }
        }
        Ok(passed)
    }
}

pub(crate) fn hypothesis(context: &mut Context<'_>, hypothesis: &Hypothesis) -> StepResult<Value> {
    let supporting = PassedTests::evaluate(context, &hypothesis.supporting)?;
    let against = PassedTests::evaluate(context, &hypothesis.against)?;
    let evidence = citations(&[supporting.cited, against.cited].concat());
    let status = match (&supporting.statements[..], &against.statements[..]) {
        _ if evidence.is_empty() => "open",
        ([_, ..], []) => "supported",
        ([], [_, ..]) => "refuted",
        _ => "open",
    };
    let reasons_for = supporting.statements.iter().map(|statement| format!("For: {statement}"));
    let reasons_against = against.statements.iter().map(|statement| format!("Against: {statement}"));
    let reasons: Vec<_> = reasons_for.chain(reasons_against).collect();
    let replaces = match &hypothesis.replaces {
        Some(withdrawn) => json!(id_of(context, withdrawn)?),
        None => Value::Null,
    };
    let proposal = json!({
        "statement": context.render(&hypothesis.statement)?, "status": status, "reasons": reasons,
        "evidence": evidence, "replaces": replaces,
    });
    propose(context, "record_hypothesis", proposal)
}

pub(crate) fn contradiction(
    context: &mut Context<'_>,
    Statement { statement, cite }: &Statement,
) -> StepResult<Value> {
    let statement = context.render(statement)?;
    let evidence = citations(&[context.evaluate(cite)?]);
    propose(context, "record_contradiction", json!({ "statement": statement, "evidence": evidence }))
}

/// Withdraws a hypothesis.
pub(crate) fn withdraw(context: &mut Context<'_>, decision: &Decision) -> StepResult<()> {
    let (id, reason, evidence) = evaluate_decision(context, decision)?;
    let proposal = json!({ "id": id, "status": "withdrawn", "reasons": [reason], "evidence": evidence });
    propose(context, "record_hypothesis", proposal).map(drop)
}

/// Settles a contradiction.
pub(crate) fn settle(context: &mut Context<'_>, decision: &Decision) -> StepResult<()> {
    let (id, reason, evidence) = evaluate_decision(context, decision)?;
    let proposal = json!({ "settles": id, "statement": reason, "evidence": evidence });
    propose(context, "record_contradiction", proposal).map(drop)
}

fn id_of(context: &Context<'_>, expression: &str) -> StepResult<Option<minijinja::Value>> {
    Ok(context.evaluate(expression)?.get_attr("id").ok().filter(|id| !id.is_undefined()))
}

/// The id of what is decided, the reason and the citations.
fn evaluate_decision(context: &Context<'_>, decision: &Decision) -> StepResult<(Value, String, Vec<Value>)> {
    let Decision { what, because, cite } = decision;
    let id = id_of(context, what)?.map(|id| json!(id));
    let id = id.ok_or_else(|| StepError::Failed(format!("`{what}` has no id")))?;
    Ok((id, context.render(because)?, citations(&[context.evaluate(cite)?])))
}

impl Draft {
    pub(crate) fn new(context: &Context<'_>, path: &str, finding: &Finding) -> StepResult<Self> {
        let reasons = PassedTests::evaluate(context, &finding.reasons)?;
        let innocent = PassedTests::evaluate(context, &finding.unless)?;
        let mut claim = context.fill(&json!({
            "title": finding.title, "description": finding.description, "severity": finding.severity,
            "status": finding.status, "confidence": finding.confidence, "tactics": finding.tactics,
            "techniques": finding.techniques,
        }))?;
        let given_reasons: Vec<String> = match &finding.given_reasons {
            Some(given) => serde_json::from_value(context.fill(given)?)?,
            None => Vec::new(),
        };
        let cited = [vec![context.evaluate(&finding.cite)?], reasons.cited].concat();
        claim["phase"] = context.phase.as_str().into();
        claim["reasons"] = [given_reasons, reasons.statements].concat().into();
        claim["evidence"] = citations(&cited).into();
        let score = match &finding.score {
            Some(score) => context.fill(score)?.as_f64().unwrap_or_default() as i64,
            None => 0,
        };
        Ok(Self {
            path: path.to_owned(),
            severity: serde_json::from_value(claim["severity"].clone())?,
            score,
            explanation: (!innocent.statements.is_empty()).then_some(innocent),
            claim,
        })
    }

    /// Submits the finding, and withdraws it at once if it has an innocent explanation.
    fn submit(self, context: &mut Context<'_>) -> StepResult<()> {
        let is_allowed = context.supervisor.allows_finding(context.dispatcher, &self.claim);
        if !is_allowed.map_err(PlaybookError::Supervisor)? {
            return Err(StepError::Failed(format!(
                "the examiner declined “{}”",
                text_of(&self.claim["title"])
            )));
        }
        let finding = propose(context, "submit_finding", self.claim)?;
        if let Some(PassedTests { statements, cited }) = self.explanation
            && finding["status"] != "false_positive"
        {
            let retraction = json!({ "finding": finding["id"], "reason": statements.join(" "), "evidence": citations(&cited) });
            propose(context, "retract_finding", retraction)?;
        }
        Ok(())
    }
}

/// Submits the drafts, gravest first. `limit` holds back only `low` ones, never one that someone should act on.
pub(crate) fn report(
    context: &mut Context<'_>,
    mut drafts: Vec<Draft>,
    limit: usize,
) -> Result<(), PlaybookError> {
    drafts.sort_by_key(|draft| (draft.explanation.is_some(), Reverse(draft.severity), Reverse(draft.score)));
    let mut held_back = 0;
    for (index, draft) in drafts.into_iter().enumerate() {
        if index >= limit && draft.severity == Severity::Low {
            held_back += 1;
        } else {
            let path = format!("{}/finding", draft.path);
            let submitted = draft.submit(context);
            context.recover("finding", &path, Value::default, submitted)?;
        }
    }
    if held_back > 0 {
        context.log("report", format!("{held_back} low drafts stay leads, which get_steps lists."))?;
    }
    Ok(())
}

/// Proposes to the ledger, and gives what it recorded. A refusal fails the step.
fn propose(context: &mut Context<'_>, tool: &str, proposal: Value) -> StepResult<Value> {
    let result = context.call(tool, proposal, describe_recorded)?;
    require_success(&result)?;
    Ok(result)
}

fn describe_recorded(recorded: &Value) -> String {
    let id = text_of(&recorded["id"]);
    let status = text_of(&recorded["status"]);
    let replacing = recorded["replaces"].as_str().map(|old| format!(", replacing {old}")).unwrap_or_default();
    let wording = text_of(recorded.get("statement").unwrap_or(&recorded["title"]));
    format!("{id} is {status}{replacing}: {wording}")
}
