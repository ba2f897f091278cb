//! Runs a playbook's phases and steps in order.

use dart_case::BlindSpot;
use serde_json::{Map, Value, json};

use crate::conclusions::{self, Draft};
use crate::context::{Context, Purpose, StepError, StepResult, require_success};
use crate::error::PlaybookError;
use crate::language::{Document, Step};
use crate::pages::Pages;
use crate::progress::PHASE_ACTION;
use crate::results::describe_result;

pub(crate) struct Engine<'a> {
    context: Context<'a>,
    /// The findings that wait for `report`.
    drafts: Vec<Draft>,
    max_iterations: u32,
}

impl<'a> Engine<'a> {
    pub(crate) fn new(context: Context<'a>, max_iterations: u32) -> Self {
        Self { context, drafts: Vec::new(), max_iterations }
    }

    /// Gives the method's blind spots.
    pub(crate) fn run(mut self, document: &Document) -> Result<Vec<BlindSpot>, PlaybookError> {
        let assigned = self.assign(&document.settings);
        self.context.recover("settings", "/settings", || json!(document.settings), assigned)?;
        for (index, phase) in document.phases.iter().enumerate() {
            if index > 0 {
                let stop = self.context.supervisor.stop_before_phase(self.context.dispatcher, &phase.id);
                if let Some(blind_spot) = stop.map_err(PlaybookError::Supervisor)? {
                    self.context.blind_spots.push(blind_spot);
                    break;
                }
            }
            self.context.phase.clone_from(&phase.id);
            self.context.log(PHASE_ACTION, phase.name.clone())?;
            self.run_steps(&format!("/phases/{index}/steps"), &phase.steps)?;
        }
        conclusions::report(&mut self.context, self.drafts, usize::MAX)?;
        Ok(self.context.blind_spots)
    }

    /// A step that fails does not keep the next from running. `path` is the list's in the document.
    fn run_steps(&mut self, path: &str, steps: &[Step]) -> Result<(), PlaybookError> {
        for (index, step) in steps.iter().enumerate() {
            self.context.supervisor.before_step().map_err(PlaybookError::Supervisor)?;
            let path = format!("{path}/{index}");
            let result = self.run_step(&path, step);
            let name = step.call.as_ref().or(step.name.as_ref());
            let label = name.cloned().unwrap_or_else(|| format!("step {}", index + 1));
            self.context.recover(&label, &path, || own_keys(step), result)?;
        }
        Ok(())
    }

    fn run_step(&mut self, path: &str, step: &Step) -> StepResult<()> {
        if let Some(condition) = &step.when
            && !self.context.is_true(condition)?
        {
            return Ok(());
        }
        if step.why.is_some() || step.expect.is_some() {
            let render = |template: &Option<String>| {
                template.as_ref().map(|text| self.context.render(text)).transpose()
            };
            self.context.purpose = Purpose { why: render(&step.why)?, expected: render(&step.expect)? };
        }
        let result = self.run_action(path, step)?;
        if step.why.is_some() {
            self.context.purpose = Purpose::default();
        }
        if let (Some(result), Some(name)) = (result, &step.name) {
            let succeeded = require_success(&result.head);
            self.context.variables.insert(name.clone(), result.into_variable());
            // Later steps can work around a failure, but it is still a blind spot.
            succeeded?;
        }
        Ok(())
    }

    /// Does the step's one action, and gives what `as` would name.
    fn run_action(&mut self, path: &str, step: &Step) -> StepResult<Option<Pages>> {
        let context = &mut self.context;
        match step {
            Step { call: Some(tool), .. } => return self.call(tool, step).map(Some),
            Step { hypothesis: Some(hypothesis), .. } => {
                return conclusions::hypothesis(context, hypothesis).map(Pages::new).map(Some);
            }
            Step { contradiction: Some(statement), .. } => {
                return conclusions::contradiction(context, statement).map(Pages::new).map(Some);
            }
            Step { withdraw: Some(decision), .. } => conclusions::withdraw(context, decision)?,
            Step { settle: Some(decision), .. } => conclusions::settle(context, decision)?,
            Step { finding: Some(finding), .. } => self.drafts.push(Draft::new(context, path, finding)?),
            Step { report: Some(limit), .. } => {
                let limit = serde_json::from_value(context.fill(limit)?)?;
                conclusions::report(context, std::mem::take(&mut self.drafts), limit)?;
            }
            Step { set: Some(values), .. } => self.assign(values)?,
            Step { add: Some(value), to: Some(list), .. } => self.append(value, list)?,
            Step { for_each: Some(rows), name: Some(name), steps: Some(steps), .. } => {
                self.for_each(path, rows, name, steps)?
            }
            Step { repeat: Some(steps), until: Some(until), at_most: Some(rounds), .. } => {
                self.repeat(path, steps, until, *rounds)?;
            }
            Step { note: Some(note), .. } => context.log("note", context.render(note)?)?,
            Step { blind_spot: Some(template), .. } => {
                let description = context.render(template)?;
                context.add_blind_spot(description.clone());
                context.log("blind_spot", description)?;
            }
            Step { steps, .. } => {
                self.run_steps(&format!("{path}/steps"), steps.as_deref().unwrap_or_default())?
            }
        }
        Ok(None)
    }

    fn call(&mut self, tool: &str, step: &Step) -> StepResult<Pages> {
        let mut arguments = self.context.fill(&step.with.clone().unwrap_or_default().into())?;
        let mut result = Pages::new(self.context.call(tool, arguments.clone(), describe_result)?);
        while step.every_page == Some(true) && result.head["cursor"].is_string() {
            arguments["cursor"] = result.head["cursor"].take();
            result.append(self.context.call(tool, arguments.clone(), describe_result)?);
        }
        // A named result is checked once it has its name.
        if step.name.is_none() {
            require_success(&result.head)?;
        }
        Ok(result)
    }

    fn assign(&mut self, values: &Map<String, Value>) -> StepResult<()> {
        let Context { expressions, variables, .. } = &mut self.context;
        for (name, value) in values {
            variables.insert(name.clone(), expressions.fill(value, variables)?);
        }
        Ok(())
    }

    fn append(&mut self, value: &Value, list: &str) -> StepResult<()> {
        let Context { expressions, variables, .. } = &mut self.context;
        // A list that was never set begins here.
        let mut items =
            if variables.contains_key(list) { expressions.items(list, variables)? } else { Vec::new() };
        items.push(expressions.fill(value, variables)?);
        variables.insert(list.to_owned(), items.into());
        Ok(())
    }

    fn for_each(&mut self, path: &str, rows: &str, name: &str, steps: &[Step]) -> StepResult<()> {
        for row in self.context.expressions.items(rows, &self.context.variables)? {
            self.context.variables.insert(name.to_owned(), row);
            self.run_steps(&format!("{path}/steps"), steps)?;
        }
        Ok(())
    }

    fn repeat(&mut self, path: &str, steps: &[Step], until: &str, at_most: u32) -> StepResult<()> {
        for _ in 0..at_most.min(self.max_iterations) {
            self.run_steps(&format!("{path}/repeat"), steps)?;
            if self.context.is_true(until)? {
                return Ok(());
            }
        }
        if self.max_iterations < at_most {
            return Err(StepError::Failed(format!("--max-iterations ended a loop before `{until}` held")));
        }
        Ok(self.context.log("repeat", format!("`{until}` did not hold within {at_most} rounds."))?)
    }
}

/// A step's keys, without the steps within it, which answer for themselves.
fn own_keys(step: &Step) -> Value {
    let mut keys = json!(step);
    keys["steps"] = Value::Null;
    keys["repeat"] = Value::Null;
    keys
}
