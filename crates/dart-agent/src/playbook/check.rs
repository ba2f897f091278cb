//! Checks a playbook whole, before anything runs.

use std::collections::BTreeSet;

use dart_mcp::did_you_mean;
use serde_json::{Map, Value};

use super::expressions::{Expressions, FILTERS, filters_in};
use super::language::{Document, Step};

/// Each action, the keys that it needs, and those that it may have. `steps` comes last, as `for_each` has it too.
const ACTIONS: &[(&str, &[&str], &[&str])] = &[
    ("call", &[], &["with", "every_page", "as"]),
    ("set", &[], &[]),
    ("add", &["to"], &[]),
    ("for_each", &["as", "steps"], &[]),
    ("repeat", &["until", "at_most"], &[]),
    ("note", &[], &[]),
    ("blind_spot", &[], &[]),
    ("hypothesis", &[], &["as"]),
    ("withdraw", &[], &[]),
    ("contradiction", &[], &["as"]),
    ("settle", &[], &[]),
    ("finding", &[], &[]),
    ("report", &[], &[]),
    ("steps", &[], &[]),
];
const ON_ANY_STEP: [&str; 3] = ["when", "why", "expect"];
/// Outside `with`, `set` and `add`, these keys hold an expression. Any other text is a template.
const EXPRESSION_KEYS: [&str; 6] = ["when", "for_each", "until", "cite", "what", "replaces"];

pub(super) struct Fault {
    pub(super) path: String,
    pub(super) message: String,
}

struct Checker {
    expressions: Expressions,
    /// The names given so far.
    names: BTreeSet<String>,
    faults: Vec<Fault>,
}

pub(super) fn faults(document: &Document) -> Vec<Fault> {
    let mut checker = Checker { expressions: Expressions::new(), names: BTreeSet::new(), faults: Vec::new() };
    checker.assignments("/settings", &document.settings);
    if document.phases.iter().all(|phase| phase.steps.is_empty()) {
        checker.fault("/phases", "the playbook has no steps".to_owned());
    }
    for (index, phase) in document.phases.iter().enumerate() {
        checker.steps(&format!("/phases/{index}/steps"), &phase.steps);
    }
    checker.faults
}

impl Checker {
    fn fault(&mut self, path: &str, message: String) {
        self.faults.push(Fault { path: path.to_owned(), message });
    }

    fn steps(&mut self, path: &str, steps: &[Step]) {
        steps.iter().enumerate().for_each(|(index, step)| self.step(&format!("{path}/{index}"), step));
    }

    fn step(&mut self, path: &str, step: &Step) {
        let mut keys =
            serde_json::to_value(step).ok().and_then(|keys| keys.as_object().cloned()).unwrap_or_default();
        keys.retain(|_, value| !value.is_null());
        self.shape(path, &keys);
        for (key, value) in &keys {
            let at = format!("{path}/{key}");
            match key.as_str() {
                "as" | "call" | "steps" | "repeat" | "until" => {}
                "set" => self.assignments(&at, &step.set.clone().unwrap_or_default()),
                "to" => self.uses(&at, step.to.as_deref().unwrap_or_default(), false),
                "with" | "add" => self.texts(&at, value, false),
                _ => self.texts(&at, value, true),
            }
        }
        step.call.iter().for_each(|tool| self.call(path, tool, &step.with.clone().unwrap_or_default()));
        step.finding.iter().for_each(|finding| self.finding(&format!("{path}/finding"), finding));
        self.names.extend(step.name.clone());
        self.steps(&format!("{path}/steps"), step.steps.as_deref().unwrap_or_default());
        self.steps(&format!("{path}/repeat"), step.repeat.as_deref().unwrap_or_default());
        step.until.iter().for_each(|until| self.uses(&format!("{path}/until"), until, false));
    }

    /// Every key is executed or refused.
    fn shape(&mut self, path: &str, keys: &Map<String, Value>) {
        let Some((action, needed, allowed)) = ACTIONS.iter().find(|(action, ..)| keys.contains_key(*action))
        else {
            let actions: Vec<_> = ACTIONS.iter().map(|(action, ..)| *action).collect();
            return self
                .fault(path, format!("this step does nothing; give it one of {}", actions.join(", ")));
        };
        for missing in needed.iter().filter(|key| !keys.contains_key(**key)) {
            self.fault(path, format!("`{action}` needs `{missing}`"));
        }
        let belongs = |key: &str| key == *action || [*needed, *allowed, &ON_ANY_STEP].concat().contains(&key);
        for stray in keys.keys().filter(|key| !belongs(key)) {
            self.fault(
                &format!("{path}/{stray}"),
                format!("`{stray}` does not go with `{action}`; make it a step of its own"),
            );
        }
    }

    fn assignments(&mut self, path: &str, values: &Map<String, Value>) {
        for (name, value) in values {
            self.texts(&format!("{path}/{name}"), value, false);
            self.names.insert(name.clone());
        }
    }

    fn texts(&mut self, path: &str, value: &Value, has_expression_keys: bool) {
        match value {
            Value::String(text) => {
                let key = path.rsplit('/').next().unwrap_or_default();
                self.uses(path, text, !(has_expression_keys && EXPRESSION_KEYS.contains(&key)));
            }
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(index, item)| {
                    self.texts(&format!("{path}/{index}"), item, has_expression_keys)
                });
            }
            Value::Object(members) => {
                members.iter().for_each(|(key, member)| {
                    self.texts(&format!("{path}/{key}"), member, has_expression_keys)
                });
            }
            _ => {}
        }
    }

    fn uses(&mut self, path: &str, text: &str, is_template: bool) {
        for filter in filters_in(text, is_template).into_iter().filter(|filter| !FILTERS.contains(filter)) {
            self.fault(
                path,
                format!("there is no filter `{filter}`{}", did_you_mean(filter, FILTERS.iter().copied())),
            );
        }
        match self.expressions.names_in(text, is_template) {
            Ok(used) => {
                for name in used.iter().filter(|name| !self.names.contains(*name)).collect::<Vec<_>>() {
                    let suggestion = did_you_mean(name, self.names.iter().map(String::as_str));
                    self.fault(path, format!("nothing is named `{name}` at this point{suggestion}"));
                }
            }
            Err(_) if !is_template && text.trim_start().starts_with("{{") => {
                self.fault(path, "this key takes a bare expression; leave out the {{ }}".to_owned());
            }
            Err(error) => {
                self.fault(path, format!("{}: {}", error.kind(), error.detail().unwrap_or_default()))
            }
        }
    }

    fn call(&mut self, path: &str, name: &str, arguments: &Map<String, Value>) {
        let Some(tool) = dart_mcp::tool(name) else {
            let suggestion = did_you_mean(name, dart_mcp::tools().iter().map(|tool| tool.name));
            return self.fault(&format!("{path}/call"), format!("there is no tool `{name}`{suggestion}"));
        };
        for (at, message) in super::arguments::faults(&Value::Object(tool.input_schema.clone()), arguments) {
            self.fault(&format!("{path}/with{at}"), format!("{name} {message}"));
        }
        let is_literal = !Value::from(arguments.clone()).to_string().contains("{{");
        if let (true, true, Err(reason)) = (is_literal, self.faults.is_empty(), tool.check(arguments)) {
            self.fault(&format!("{path}/with"), reason);
        }
    }

    fn finding(&mut self, path: &str, finding: &super::language::Finding) {
        let choices: [(&str, Option<&Value>, &[&str]); 2] = [
            ("severity", Some(&finding.severity), &["low", "medium", "high", "critical"]),
            ("status", finding.status.as_ref(), &["confirmed", "unresolved"]),
        ];
        for (key, value, known) in choices {
            if let Some(word) =
                value.and_then(Value::as_str).filter(|word| !word.contains('{') && !known.contains(word))
            {
                self.fault(
                    &format!("{path}/{key}"),
                    format!("`{word}` is not a {key}; use one of {}", known.join(", ")),
                );
            }
        }
        for index in (0..finding.unless.len()).filter(|&index| finding.unless[index].cite.is_none()) {
            self.fault(&format!("{path}/unless/{index}"), "an innocent explanation needs `cite`".to_owned());
        }
    }
}
