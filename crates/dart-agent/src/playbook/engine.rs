//! Runs a playbook's steps.

use dart_audit::Outcome;
use dart_case::BlindSpot;
use dart_mcp::Dispatcher;
use minijinja::value::Serde;
use serde_json::{Map, Value};

use super::conclude::Draft;
use super::expressions::{Expressions, Names};
use super::language::{Document, Step};
use super::progress::{Line, Progress};
use super::results::{append_page, usable};
use crate::failure::Failure;
use crate::pauses::Pauses;

/// Why a step did not end.
pub(super) enum Halt {
    /// The run goes on without it.
    Step(String),
    /// The run folder cannot be written.
    Run(Failure),
}

pub(super) type Stepped<T> = Result<T, Halt>;

impl From<minijinja::Error> for Halt {
    fn from(error: minijinja::Error) -> Self {
        Self::Step(format!(
            "{}{}",
            error.kind(),
            error.detail().map(|detail| format!(": {detail}")).unwrap_or_default()
        ))
    }
}

impl From<serde_json::Error> for Halt {
    fn from(error: serde_json::Error) -> Self {
        Self::Step(error.to_string())
    }
}

pub(super) struct Engine<'d> {
    pub(super) dispatcher: &'d Dispatcher,
    pub(super) pauses: &'d Pauses,
    pub(super) expressions: Expressions,
    pub(super) names: Names,
    pub(super) phase: String,
    pub(super) drafts: Vec<Draft>,
    progress: &'d mut Progress,
    /// The `why` and `expect` of the nearest step that has them, until a line uses them.
    purpose: (Option<String>, Option<String>),
    failed: Vec<BlindSpot>,
    max_iterations: u32,
}

impl<'d> Engine<'d> {
    pub(super) fn new(
        dispatcher: &'d Dispatcher,
        progress: &'d mut Progress,
        pauses: &'d Pauses,
        max_iterations: u32,
    ) -> Self {
        let (names, phase, drafts, purpose, failed) = Default::default();
        Self {
            dispatcher,
            pauses,
            expressions: Expressions::new(),
            names,
            phase,
            drafts,
            progress,
            purpose,
            failed,
            max_iterations,
        }
    }

    /// Gives the steps that failed.
    pub(super) fn run(mut self, document: &Document) -> Result<Vec<BlindSpot>, Failure> {
        let settled = self.assign(&document.settings);
        self.survive("settings", settled)?;
        for (place, phase) in document.phases.iter().enumerate() {
            if place > 0
                && let Some(spot) =
                    self.pauses.stop_before(self.dispatcher, &format!("phase {}", phase.id))?
            {
                self.failed.push(spot);
                break;
            }
            self.phase.clone_from(&phase.id);
            let begun = self.log("phase", phase.name.clone(), None).and_then(|()| self.steps(&phase.steps));
            self.survive("phase", begun)?;
        }
        let reported = self.report(usize::MAX);
        self.survive("report", reported)?;
        Ok(self.failed)
    }

    fn steps(&mut self, steps: &[Step]) -> Stepped<()> {
        for (index, step) in steps.iter().enumerate() {
            let label = step
                .call
                .as_ref()
                .or(step.name.as_ref())
                .cloned()
                .unwrap_or_else(|| format!("step {}", index + 1));
            let stepped = self.step(step);
            self.survive(&label, stepped).map_err(Halt::Run)?;
        }
        Ok(())
    }

    /// A failed step is logged and becomes a blind spot, so that it can never pass for "nothing found".
    pub(super) fn survive(&mut self, label: &str, stepped: Stepped<()>) -> Result<(), Failure> {
        match stepped {
            Ok(()) => Ok(()),
            Err(Halt::Run(failure)) => Err(failure),
            Err(Halt::Step(reason)) => {
                let spot = BlindSpot::new(
                    "method",
                    format!("A step of phase {} failed ({label}): {reason}", self.phase),
                );
                if !self.failed.contains(&spot) {
                    self.failed.push(spot);
                }
                let logged = self.log("error", format!("{label}: {reason}"), None);
                self.survive(label, logged)
            }
        }
    }

    fn step(&mut self, step: &Step) -> Stepped<()> {
        if !step.when.as_ref().map_or(Ok(true), |condition| self.holds(condition))? {
            return Ok(());
        }
        if step.why.is_some() || step.expect.is_some() {
            let render = |text: &Option<String>| {
                text.as_ref().map(|text| self.expressions.render(text, &self.names)).transpose()
            };
            self.purpose = (render(&step.why)?, render(&step.expect)?);
        }
        let done = self.act(step);
        if step.why.is_some() && done.is_ok() {
            self.purpose = (None, None);
        }
        if let (Some(result), Some(name)) = (done?, &step.name) {
            self.names.insert(name.clone(), Serde(&result).into());
            // Later steps can work around the failure, but the run still owns up to it.
            return failure_of(&result);
        }
        Ok(())
    }

    /// Does the step's one action, and gives what `as` would name.
    fn act(&mut self, step: &Step) -> Stepped<Option<Value>> {
        match step {
            Step { call: Some(tool), with, name, every_page, .. } => {
                let mut arguments = self.filled(&with.clone().unwrap_or_default().into())?;
                let mut result = self.call(tool, arguments.clone(), describe)?;
                while *every_page == Some(true) && result["cursor"].is_string() {
                    arguments["cursor"] = result["cursor"].take();
                    append_page(&mut result, self.call(tool, arguments.clone(), describe)?);
                }
                return if name.is_some() { Ok(Some(result)) } else { failure_of(&result).map(|()| None) };
            }
            Step { hypothesis: Some(hypothesis), .. } => return self.hypothesis(hypothesis).map(Some),
            Step { contradiction: Some(statement), .. } => return self.contradiction(statement).map(Some),
            Step { withdraw: Some(decision), .. } => self.withdraw(decision)?,
            Step { settle: Some(decision), .. } => self.settle(decision)?,
            Step { finding: Some(finding), .. } => self.draft(finding)?,
            Step { report: Some(most), .. } => self.report(serde_json::from_value(self.filled(most)?)?)?,
            Step { set: Some(values), .. } => self.assign(values)?,
            Step { add: Some(value), to: Some(list), .. } => {
                let mut items: Vec<_> = self.expressions.evaluate(list, &self.names)?.try_iter()?.collect();
                items.push(self.expressions.fill(value, &self.names)?);
                self.names.insert(list.clone(), items.into());
            }
            Step { for_each: Some(rows), name: Some(name), steps: Some(steps), .. } => {
                self.for_each(rows, name, steps)?
            }
            Step { repeat: Some(steps), until: Some(until), at_most: Some(most), .. } => {
                self.repeat(steps, until, *most)?
            }
            Step { note: Some(note), .. } => {
                self.log("note", self.expressions.render(note, &self.names)?, None)?
            }
            Step { blind_spot: Some(what), .. } => {
                let what = self.expressions.render(what, &self.names)?;
                self.failed.push(BlindSpot::new("method", what.clone()));
                self.log("blind_spot", what, None)?;
            }
            Step { steps, .. } => self.steps(steps.as_deref().unwrap_or_default())?,
        }
        Ok(None)
    }

    fn assign(&mut self, values: &Map<String, Value>) -> Stepped<()> {
        for (name, value) in values {
            self.names.insert(name.clone(), self.expressions.fill(value, &self.names)?);
        }
        Ok(())
    }

    fn for_each(&mut self, rows: &str, name: &str, steps: &[Step]) -> Stepped<()> {
        let list = self.expressions.evaluate(rows, &self.names)?;
        if list.is_undefined() {
            return Err(Halt::Step(format!("`{rows}` has no value")));
        }
        for row in list.try_iter()? {
            self.names.insert(name.to_owned(), row);
            self.steps(steps)?;
        }
        Ok(())
    }

    fn repeat(&mut self, steps: &[Step], until: &str, at_most: u32) -> Stepped<()> {
        for _ in 0..at_most.min(self.max_iterations) {
            self.steps(steps)?;
            if self.holds(until)? {
                return Ok(());
            }
        }
        if self.max_iterations < at_most {
            return Err(Halt::Step(format!("--max-iterations ended a loop before `{until}` held")));
        }
        self.log("repeat", format!("`{until}` did not hold within {at_most} rounds."), None)
    }

    pub(super) fn holds(&self, condition: &str) -> Stepped<bool> {
        Ok(self.expressions.evaluate(condition, &self.names)?.is_true())
    }

    pub(super) fn filled(&self, value: &Value) -> Stepped<Value> {
        Ok(serde_json::to_value(self.expressions.fill(value, &self.names)?)?)
    }

    /// Calls a tool and logs the step. A refusal or failure is in the result's `error`.
    pub(super) fn call(
        &mut self,
        tool: &str,
        arguments: Value,
        found: impl Fn(&Value) -> String,
    ) -> Stepped<Value> {
        let call = self
            .dispatcher
            .call(tool, serde_json::from_value(arguments)?)
            .map_err(|error| Halt::Run(error.into()))?;
        let (audit_id, outcome, result) = (call.audit_id.clone(), call.outcome, usable(call));
        let found =
            if outcome == Outcome::Ok { found(&result) } else { text_of(&result["error"]).to_owned() };
        self.log(tool, found, Some(audit_id))?;
        Ok(result)
    }

    pub(super) fn log(&mut self, action: &str, found: String, audit_id: Option<String>) -> Stepped<()> {
        let (why, expected) = std::mem::take(&mut self.purpose);
        let line =
            Line { phase: self.phase.clone(), action: action.to_owned(), why, expected, found, audit_id };
        self.progress.push(line).map_err(|error| Halt::Run(error.into()))
    }
}

pub(super) fn failure_of(result: &Value) -> Stepped<()> {
    result["error"].as_str().map_or(Ok(()), |reason| Err(Halt::Step(reason.to_owned())))
}

pub(super) fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn describe(result: &Value) -> String {
    match text_of(&result["answer"]) {
        "found" => format!("Found {}.", result["total"]),
        "nothing_found" => "Looked, and found nothing.".to_owned(),
        "could_not_look" => format!(
            "Could not look. {}",
            result["notes"].as_array().and_then(|notes| notes.last()).map_or("", text_of)
        ),
        _ => "Done.".to_owned(),
    }
}
