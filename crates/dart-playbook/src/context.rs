//! What every step of a running playbook works with: its variables, the tools and the progress log.

use dart_audit::Outcome;
use dart_case::BlindSpot;
use dart_tools::Dispatcher;
use serde_json::Value;

use crate::error::PlaybookError;
use crate::expressions::{EvaluationError, Expressions, Variables};
use crate::lines::{Source, path_of_text};
use crate::progress::{ProgressEntry, ProgressLog};
use crate::results::{result_of, text_of};
use crate::supervisor::Supervisor;

/// The kind of blind spot that a playbook leaves.
const BLIND_SPOT_KIND: &str = "method";

pub(crate) enum StepError {
    /// The step failed, and the run goes on without it.
    Failed(String),
    /// The same, for a fault in one of its expressions or templates.
    Evaluation(EvaluationError),
    /// The run cannot go on.
    Fatal(PlaybookError),
}

pub(crate) type StepResult<T> = Result<T, StepError>;

impl From<PlaybookError> for StepError {
    fn from(error: PlaybookError) -> Self {
        Self::Fatal(error)
    }
}

impl From<EvaluationError> for StepError {
    fn from(error: EvaluationError) -> Self {
        Self::Evaluation(error)
    }
}

impl From<serde_json::Error> for StepError {
    fn from(error: serde_json::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// A step's `why` and `expect`.
#[derive(Default)]
pub(crate) struct Purpose {
    pub(crate) why: Option<String>,
    pub(crate) expected: Option<String>,
}

pub(crate) struct Context<'a> {
    pub(crate) dispatcher: &'a Dispatcher,
    pub(crate) supervisor: &'a dyn Supervisor,
    pub(crate) expressions: Expressions,
    pub(crate) variables: Variables,
    /// The id of the current phase.
    pub(crate) phase: String,
    /// That of the nearest step that has one, until a progress entry uses it.
    pub(crate) purpose: Purpose,
    pub(crate) blind_spots: Vec<BlindSpot>,
    progress: &'a mut ProgressLog,
    source: Source<'a>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        dispatcher: &'a Dispatcher,
        progress: &'a mut ProgressLog,
        supervisor: &'a dyn Supervisor,
        source: Source<'a>,
    ) -> Self {
        Self {
            dispatcher,
            supervisor,
            expressions: Expressions::new(),
            variables: Variables::default(),
            phase: String::new(),
            purpose: Purpose::default(),
            blind_spots: Vec::new(),
            progress,
            source,
        }
    }

    pub(crate) fn is_true(&self, condition: &str) -> StepResult<bool> {
        Ok(self.expressions.evaluate(condition, &self.variables)?.is_true())
    }

    pub(crate) fn evaluate(&self, expression: &str) -> StepResult<minijinja::Value> {
        Ok(self.expressions.evaluate(expression, &self.variables)?)
    }

    pub(crate) fn render(&self, template: &str) -> StepResult<String> {
        Ok(self.expressions.render(template, &self.variables)?)
    }

    /// Fills in every template within a value.
    pub(crate) fn fill(&self, value: &Value) -> StepResult<Value> {
        Ok(serde_json::to_value(self.expressions.fill(value, &self.variables)?)?)
    }

    /// Calls a tool, and logs the step in the words of `describe`. A refusal or failure is in the result's `error`.
    pub(crate) fn call(
        &mut self,
        tool: &str,
        arguments: Value,
        describe: fn(&Value) -> String,
    ) -> StepResult<Value> {
        let call =
            self.dispatcher.call(tool, serde_json::from_value(arguments)?).map_err(PlaybookError::Audit)?;
        let audit_id = call.audit_id.clone();
        let succeeded = call.outcome == Outcome::Ok;
        let result = result_of(call);
        let found = if succeeded { describe(&result) } else { text_of(&result["error"]).to_owned() };
        self.push_entry(tool, found, Some(audit_id))?;
        Ok(result)
    }

    /// Logs a step that called no tool.
    pub(crate) fn log(&mut self, action: &str, found: String) -> Result<(), PlaybookError> {
        self.push_entry(action, found, None)
    }

    pub(crate) fn add_blind_spot(&mut self, description: String) {
        self.blind_spots.push(BlindSpot::new(BLIND_SPOT_KIND, description));
    }

    /// A failed step is logged and becomes a blind spot, so that it can never pass for "nothing found".
    ///
    /// `path` is the step's in the document, and `keys` gives its content, in which a faulty expression is looked up.
    pub(crate) fn recover(
        &mut self,
        label: &str,
        path: &str,
        keys: impl FnOnce() -> Value,
        result: StepResult<()>,
    ) -> Result<(), PlaybookError> {
        let (below, reason) = match result {
            Ok(()) => return Ok(()),
            Err(StepError::Fatal(error)) => return Err(error),
            Err(StepError::Failed(reason)) => (None, reason),
            Err(StepError::Evaluation(error)) => (path_of_text(&keys(), &error.text), error.reason),
        };
        let place = self.source.place_of(&format!("{path}{}", below.unwrap_or_default()));
        let description = match self.phase.as_str() {
            "" => format!("The {label} failed: {place}: {reason}"),
            phase => format!("A step of phase {phase} failed ({label}): {place}: {reason}"),
        };
        let blind_spot = BlindSpot::new(BLIND_SPOT_KIND, description);
        if !self.blind_spots.contains(&blind_spot) {
            self.blind_spots.push(blind_spot);
        }
        self.log("error", format!("{label}: {place}: {reason}"))
    }

    fn push_entry(
        &mut self,
        action: &str,
        found: String,
        audit_id: Option<String>,
    ) -> Result<(), PlaybookError> {
        let Purpose { why, expected } = std::mem::take(&mut self.purpose);
        let phase = self.phase.clone();
        Ok(self.progress.push(ProgressEntry {
            phase,
            action: action.to_owned(),
            why,
            expected,
            found,
            audit_id,
        })?)
    }
}

/// Fails the step if its call was refused or failed.
pub(crate) fn require_success(result: &Value) -> StepResult<()> {
    match result["error"].as_str() {
        Some(reason) => Err(StepError::Failed(reason.to_owned())),
        None => Ok(()),
    }
}
