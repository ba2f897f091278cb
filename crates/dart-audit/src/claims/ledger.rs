//! The findings, hypotheses and contradictions of a run. Nothing enters without the validator.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::cited_evidence::CitedEvidence;
use super::result_cache::ResultCache;
use super::validator::validate;
use super::{
    Caller, Citation, CitedRecord, Claim, Conclusions, Contradiction, ContradictionNote, Decision, Finding,
    Hypothesis, HypothesisNote, HypothesisStatus, Retraction, Review, Revision, Status, Withdrawal,
};
use crate::error::{Result, refuse};
use crate::files::FORMAT;
use crate::{Chain, Run};

/// The conclusions of a run that is under way. Every change is checked against the chain's stored results.
pub struct Ledger {
    pub(super) conclusions: Conclusions,
    pub(super) results: ResultCache,
    caller: Caller,
    /// While the case is worked again: the ids from before that have not come up yet.
    pub(super) unrevised: Option<BTreeSet<String>>,
    /// Whether it is worked again because the marks have changed, and not because evidence was added.
    pub(super) is_retracing: bool,
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            conclusions: Conclusions {
                format: FORMAT,
                findings: vec![],
                hypotheses: vec![],
                contradictions: vec![],
                notes: vec![],
                marks: vec![],
            },
            results: ResultCache::default(),
            caller: Caller::Playbook,
            unrevised: None,
            is_retracing: false,
        }
    }
}

impl Ledger {
    /// Continues from the conclusions of a sealed run.
    pub fn from_run(run: &Run) -> Result<Self> {
        let mut ledger = Self { conclusions: run.conclusions()?, ..Self::default() };
        // Release 0.1.0 kept reviews in the chain alone.
        let mut reviews = Review::read_all(run)?;
        reviews.retain(|review| ledger.finding(&review.finding).is_some_and(|it| it.review.is_none()));
        for review in &reviews {
            ledger.review(review)?;
        }
        Ok(ledger)
    }

    /// Who proposes from here on.
    pub fn set_caller(&mut self, caller: Caller) {
        self.caller = caller;
    }

    /// Who is proposing now.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    fn finding(&self, id: &str) -> Option<&Finding> {
        self.conclusions.findings.iter().find(|finding| finding.id == id)
    }

    /// What has been accepted so far.
    pub fn conclusions(&self) -> &Conclusions {
        &self.conclusions
    }

    /// Ends the ledger.
    pub fn into_conclusions(self) -> Conclusions {
        self.conclusions
    }

    /// Validates a claim and records it as a finding, or refuses it with the reason.
    pub fn submit(&mut self, chain: &Chain, claim: Claim) -> Result<Finding> {
        let finding = validate(claim, &self.caller, &mut self.results, chain, &self.conclusions.findings)?;
        if let Some(revised) = self.revise(&finding) {
            return Ok(revised);
        }
        let repeats = |known: &&Finding| known.title == finding.title && known.evidence == finding.evidence;
        if let Some(known) = self.conclusions.findings.iter().find(repeats) {
            return refuse(format!("this repeats {}", known.id));
        }
        let index = self.conclusions.findings.partition_point(|known| rank_of(known) < rank_of(&finding));
        self.conclusions.findings.insert(index, finding.clone());

        Ok(finding)
    }

    /// The finding stays, as a false positive. A model or a client can withdraw only its own proposal, and only
    /// an analyst what an analyst accepted. Any other withdrawal is kept as a proposal.
    pub fn retract(&mut self, chain: &Chain, retraction: Retraction) -> Result<Finding> {
        let Retraction { finding: id, reason, evidence } = retraction;
        let Some(finding) =
            self.conclusions.findings.iter_mut().find(|finding| finding.id == id && finding.is_active())
        else {
            return refuse(format!("there is no standing finding {id:?}"));
        };
        let evidence = checked_evidence(&mut self.results, chain, &evidence, [&reason], "a retraction")?;
        let may_withdraw = match &self.caller {
            Caller::Analyst(_) => true,
            Caller::Playbook => finding.review.is_none(),
            proposer => finding.is_proposal() && finding.made_by.as_ref() == Some(proposer),
        };
        if !may_withdraw {
            finding.proposed_withdrawal = Some(Withdrawal { by: self.caller.clone(), reason, evidence });
            return Ok(finding.clone());
        }
        finding.status = Status::FalsePositive;
        finding.proposed_status = None;
        finding.proposed_withdrawal = None;
        finding.cleared_by = evidence;
        finding.reasons.push(match &self.caller {
            Caller::Playbook => format!("Withdrawn: {reason}"),
            other => format!("Withdrawn by {other}: {reason}"),
        });
        let withdrawn = finding.clone();
        self.doubt_deductions_from(&id);
        self.rank();
        Ok(withdrawn)
    }

    /// A rejected finding is withdrawn, and an accepted one has the status that its maker gave it.
    pub fn review(&mut self, review: &Review) -> Result<Finding> {
        if review.analyst.trim().is_empty() {
            return refuse("a review needs the analyst's name");
        }
        let Some(finding) = self.conclusions.findings.iter_mut().find(|it| it.id == review.finding) else {
            return refuse(format!("there is no finding {:?}", review.finding));
        };
        let was_active = finding.is_active();
        review.apply(finding);
        let reviewed = finding.clone();
        if was_active && review.decision == Decision::Rejected {
            self.doubt_deductions_from(&review.finding);
        }
        self.rank();
        Ok(reviewed)
    }

    /// What was deduced from a withdrawn finding is no longer confirmed.
    pub(super) fn doubt_deductions_from(&mut self, id: &String) {
        for deduced in
            self.conclusions.findings.iter_mut().filter(|it| it.is_active() && it.deduced_from.contains(id))
        {
            deduced.status = Status::Unresolved;
            deduced.reasons.push(premise_is_withdrawn(id));
        }
    }

    /// They stay unresolved, since nobody has weighed them since.
    pub(super) fn note_restored_premise(&mut self, id: &str) {
        let outdated = premise_is_withdrawn(id);
        let reasons = self.conclusions.findings.iter_mut().flat_map(|finding| &mut finding.reasons);
        for reason in reasons.filter(|reason| **reason == outdated) {
            *reason = format!("It was deduced from {id}, which was withdrawn for a time and stands again.");
        }
    }

    /// Lowers a finding's confidence. Its severity and status stay.
    pub fn lower_confidence(
        &mut self,
        chain: &Chain,
        reduction: super::ConfidenceReduction,
    ) -> Result<Finding> {
        let id = &reduction.finding;
        let Some(finding) = self.conclusions.findings.iter_mut().find(|it| it.id == *id && it.is_active())
        else {
            return refuse(format!("there is no standing finding {id:?}"));
        };
        reduction.apply(chain, finding).map(|()| finding.clone())
    }

    /// No proposal outranks a result that calls for action. Among findings of one severity, the order of
    /// submission is the investigator's ranking.
    pub(super) fn rank(&mut self) {
        self.conclusions.findings.sort_by(|one, other| rank_of(one).cmp(&rank_of(other)));
    }

    /// Records a hypothesis, or a new status for one.
    pub fn note_hypothesis(&mut self, chain: &Chain, note: HypothesisNote) -> Result<Hypothesis> {
        let HypothesisNote { id, statement, status, reasons, evidence, replaces } = note;
        let evidence = if status == HypothesisStatus::Open && evidence.is_empty() {
            Vec::new()
        } else {
            checked_evidence(
                &mut self.results,
                chain,
                &evidence,
                statement.iter().chain(&reasons),
                "a hypothesis that is not open",
            )?
        };
        let hypotheses = &mut self.conclusions.hypotheses;
        if let Some(old) = &replaces
            && !hypotheses.iter().any(|known| known.id == *old && known.status == HypothesisStatus::Withdrawn)
        {
            return refuse(format!("{old:?} is not a withdrawn hypothesis; withdraw it first"));
        }
        let is_restated = |known: &&Hypothesis| {
            id.is_none()
                && statement.as_ref() == Some(&known.statement)
                && self.unrevised.as_mut().is_some_and(|unrevised| unrevised.remove(&known.id))
        };
        let restated = hypotheses.iter().find(is_restated).map(|known| (Some(known.id.clone()), None));
        let index = match restated.unwrap_or((id, statement)) {
            (Some(id), None) => match hypotheses.iter().position(|known| known.id == id) {
                Some(index) => index,
                None => return refuse(format!("there is no hypothesis {id:?}")),
            },
            (None, Some(statement)) => {
                let id = format!("H-{:03}", hypotheses.len() + 1);
                hypotheses.push(Hypothesis { id, statement, status, replaces, revisions: Vec::new() });
                hypotheses.len() - 1
            }
            _ => {
                return refuse("give a statement for a new hypothesis, or an id to revise one, but not both");
            }
        };
        let hypothesis = &mut hypotheses[index];
        hypothesis.status = status;
        hypothesis.revisions.push(Revision { status, reasons, evidence });
        Ok(hypothesis.clone())
    }

    /// Records a contradiction, or settles one.
    pub fn note_contradiction(&mut self, chain: &Chain, note: ContradictionNote) -> Result<Contradiction> {
        let ContradictionNote { settles, statement, evidence } = note;
        let evidence = checked_evidence(
            &mut self.results,
            chain,
            &evidence,
            [&statement],
            "a contradiction, or its settlement,",
        )?;
        let contradictions = &mut self.conclusions.contradictions;
        let is_restated = |known: &&Contradiction| match (&settles, &mut self.unrevised) {
            (_, None) => false,
            (Some(id), Some(_)) => known.id == *id && !known.is_unresolved(),
            (None, Some(unrevised)) => known.statement == statement && unrevised.remove(&known.id),
        };
        if let Some(known) = contradictions.iter().find(is_restated) {
            return Ok(known.clone());
        }
        let Some(id) = settles else {
            let id = format!("C-{:03}", contradictions.len() + 1);
            let status = "unresolved".to_owned();
            let new =
                Contradiction { id, statement, status, evidence, settlement: None, settled_by: Vec::new() };
            contradictions.push(new.clone());
            return Ok(new);
        };
        let Some(open) = contradictions.iter_mut().find(|known| known.id == id && known.is_unresolved())
        else {
            return refuse(format!("there is no unresolved contradiction {id:?}"));
        };
        open.status = "settled".to_owned();
        open.settlement = Some(statement);
        open.settled_by = evidence;
        Ok(open.clone())
    }
}

/// The cited records, provided that there are some and that they hold every value in `prose`.
fn checked_evidence<'t>(
    results: &mut ResultCache,
    chain: &Chain,
    citations: &[Citation],
    prose: impl IntoIterator<Item = &'t String>,
    what: &str,
) -> Result<Vec<CitedRecord>> {
    if citations.is_empty() {
        return refuse(format!("{what} must cite at least one record, as {{audit_id, ref}}"));
    }
    let evidence = CitedEvidence::from_citations(results, chain, citations)?;
    evidence.check_values(prose, &[])?;
    Ok(evidence.cited)
}

/// Sorts active findings first, then serious ones, then results before proposals.
fn rank_of(finding: &Finding) -> impl Ord {
    let class = (!finding.is_active(), !finding.is_serious(), finding.is_proposal());
    (class, Reverse(finding.severity), finding.id.len(), &finding.id)
}

fn premise_is_withdrawn(id: &str) -> String {
    format!("It was deduced from {id}, which is withdrawn.")
}
