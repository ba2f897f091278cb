//! The steps that propose to the ledger: hypotheses, contradictions and findings.

use std::cmp::Reverse;

use dart_audit::Severity;
use serde_json::{Value, json};

use super::engine::{Engine, Halt, Stepped, failure_of, text_of};
use super::language::{Decision, Finding, Hypothesis, Statement, Test};
use super::results::citations;

/// A finding that waits for `report`.
pub(super) struct Draft {
    severity: Severity,
    score: i64,
    claim: Value,
    /// The innocent explanation that held, if one did.
    cleared: Option<Held>,
}

/// What the tests that hold say, and what they cite.
#[derive(Default)]
struct Held {
    says: Vec<String>,
    cited: Vec<Value>,
}

impl Engine<'_> {
    fn text(&self, template: &str) -> Stepped<String> {
        Ok(self.expressions.render(template, &self.names)?)
    }

    fn value(&self, expression: &str) -> Stepped<Value> {
        Ok(serde_json::to_value(self.expressions.evaluate(expression, &self.names)?)?)
    }

    fn held(&self, tests: &[Test]) -> Stepped<Held> {
        let mut held = Held::default();
        for test in tests {
            if self.holds(&test.when)? {
                held.says.push(self.text(&test.says)?);
                held.cited.extend(test.cite.as_ref().map(|cite| self.value(cite)).transpose()?);
            }
        }
        Ok(held)
    }

    /// Proposes to the ledger. A refusal fails the step.
    fn propose(&mut self, tool: &str, proposal: Value) -> Stepped<Value> {
        let result = self.call(tool, proposal, |kept| {
            let wording = kept.get("statement").unwrap_or(&kept["title"]);
            let replaces =
                kept["replaces"].as_str().map(|old| format!(", replacing {old}")).unwrap_or_default();
            format!(
                "{} is {}{replaces}: {}",
                text_of(&kept["id"]),
                text_of(&kept["status"]),
                text_of(wording)
            )
        })?;
        failure_of(&result).map(|()| result)
    }

    pub(super) fn hypothesis(&mut self, hypothesis: &Hypothesis) -> Stepped<Value> {
        let (supporting, against) = (self.held(&hypothesis.supporting)?, self.held(&hypothesis.against)?);
        let evidence = citations(&[supporting.cited, against.cited].concat());
        let status = match (supporting.says.is_empty(), against.says.is_empty()) {
            _ if evidence.is_empty() => "open",
            (false, true) => "supported",
            (true, false) => "refuted",
            _ => "open",
        };
        let marked = |mark: &'static str, says: Vec<String>| {
            says.into_iter().map(move |said| format!("{mark}: {said}"))
        };
        let reasons: Vec<_> = marked("For", supporting.says).chain(marked("Against", against.says)).collect();
        let replaces =
            hypothesis.replaces.as_ref().map(|old| self.value(old)).transpose()?.map(|old| old["id"].clone());
        let statement = self.text(&hypothesis.statement)?;
        let note = json!({ "statement": statement, "status": status, "reasons": reasons, "evidence": evidence, "replaces": replaces });
        self.propose("record_hypothesis", note)
    }

    pub(super) fn contradiction(&mut self, Statement { statement, cite }: &Statement) -> Stepped<Value> {
        let note = json!({ "statement": self.text(statement)?, "evidence": citations(&[self.value(cite)?]) });
        self.propose("record_contradiction", note)
    }

    fn decided(&self, Decision { what, because, cite }: &Decision) -> Stepped<(Value, String, Vec<Value>)> {
        let id =
            self.value(what)?.get("id").cloned().ok_or_else(|| Halt::Step(format!("`{what}` has no id")))?;
        Ok((id, self.text(because)?, citations(&[self.value(cite)?])))
    }

    pub(super) fn withdraw(&mut self, decision: &Decision) -> Stepped<()> {
        let (id, because, evidence) = self.decided(decision)?;
        self.propose(
            "record_hypothesis",
            json!({ "id": id, "status": "withdrawn", "reasons": [because], "evidence": evidence }),
        )
        .map(drop)
    }

    pub(super) fn settle(&mut self, decision: &Decision) -> Stepped<()> {
        let (id, because, evidence) = self.decided(decision)?;
        self.propose(
            "record_contradiction",
            json!({ "settles": id, "statement": because, "evidence": evidence }),
        )
        .map(drop)
    }

    pub(super) fn draft(&mut self, finding: &Finding) -> Stepped<()> {
        let (reasons, innocent) = (self.held(&finding.reasons)?, self.held(&finding.unless)?);
        let mut claim = self.filled(&json!({
            "title": finding.title, "description": finding.description, "severity": finding.severity,
            "status": finding.status, "confidence": finding.confidence, "tactics": finding.tactics,
            "techniques": finding.techniques,
        }))?;
        claim["phase"] = self.phase.as_str().into();
        let given = finding.given_reasons.as_ref().map(|given| self.filled(given)).transpose()?;
        let given: Vec<String> = given.map(serde_json::from_value).transpose()?.unwrap_or_default();
        claim["reasons"] = [given, reasons.says].concat().into();
        claim["evidence"] = citations(&[vec![self.value(&finding.cite)?], reasons.cited].concat()).into();
        let score = finding.score.as_ref().map(|score| self.filled(score)).transpose()?;
        self.drafts.push(Draft {
            severity: serde_json::from_value(claim["severity"].clone())?,
            score: score.as_ref().and_then(Value::as_f64).unwrap_or_default() as i64,
            cleared: (!innocent.says.is_empty()).then_some(innocent),
            claim,
        });
        Ok(())
    }

    /// `most` never holds back a draft that someone should act on.
    pub(super) fn report(&mut self, most: usize) -> Stepped<()> {
        let mut drafts = std::mem::take(&mut self.drafts);
        drafts.sort_by_key(|draft| (draft.cleared.is_some(), Reverse(draft.severity), Reverse(draft.score)));
        let mut held_back = 0;
        for (place, draft) in drafts.into_iter().enumerate() {
            if place >= most && draft.severity == Severity::Low {
                held_back += 1;
                continue;
            }
            let submitted = self.submit(draft);
            self.survive("finding", submitted).map_err(Halt::Run)?;
        }
        if held_back > 0 {
            self.log("report", format!("{held_back} low drafts stay leads, which get_steps lists."), None)?;
        }
        Ok(())
    }

    fn submit(&mut self, Draft { claim, cleared, .. }: Draft) -> Stepped<()> {
        if self.pauses.admits(self.dispatcher, &claim).map_err(Halt::Run)? == Some(false) {
            return Err(Halt::Step(format!("the examiner declined “{}”", text_of(&claim["title"]))));
        }
        let finding = self.propose("submit_finding", claim)?;
        let Some(Held { says, cited }) = cleared.filter(|_| finding["status"] != "false_positive") else {
            return Ok(());
        };
        let retraction =
            json!({ "finding": finding["id"], "reason": says.join(" "), "evidence": citations(&cited) });
        self.propose("retract_finding", retraction).map(drop)
    }
}
