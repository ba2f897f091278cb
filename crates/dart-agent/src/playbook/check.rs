//! Checks a playbook whole, before anything runs.

use dart_mcp::did_you_mean;
use serde_json::{Map, Value};

use super::expressions::{Expressions, FILTERS, filters_in};
use super::language::{Document, Step};
use super::members::{Names, Reader};
use super::shape::{Shape, literal_names};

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
    names: Names,
    /// None where fields are not checked.
    record_fields: Option<Shape>,
    faults: Vec<Fault>,
}

pub(super) fn faults(document: &Document, checks_members: bool) -> Vec<Fault> {
    let mut checker = Checker {
        expressions: Expressions::new(),
        names: Names::new(),
        record_fields: checks_members.then(Shape::record_fields),
        faults: Vec::new(),
    };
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
        self.give_names(step);
        self.steps(&format!("{path}/steps"), step.steps.as_deref().unwrap_or_default());
        self.steps(&format!("{path}/repeat"), step.repeat.as_deref().unwrap_or_default());
        step.until.iter().for_each(|until| self.uses(&format!("{path}/until"), until, false));
    }

    fn give_names(&mut self, step: &Step) {
        if let (Some(value), Some(list)) = (&step.add, &step.to)
            && self.names.contains_key(list)
        {
            self.assign(list, self.shape_of(|reader| reader.value(value)));
        }
        let Some(name) = &step.name else { return };
        let tool = step.call.as_deref().and_then(dart_mcp::tool);
        match (&step.for_each, tool.zip(self.record_fields.as_ref())) {
            (Some(rows), _) => {
                drop(self.names.insert(name.clone(), self.shape_of(|reader| reader.text(rows, false))))
            }
            (_, Some((tool, fields))) => {
                self.assign(name, Shape::from_call(tool, &step.with.clone().unwrap_or_default(), fields));
            }
            _ => self.assign(name, Shape::Unknown),
        }
    }

    /// The step may not run, and the name then keeps its earlier value.
    fn assign(&mut self, name: &str, shape: Shape) {
        let shape = self.names.get(name).map_or(shape.clone(), |earlier| earlier.or(&shape));
        self.names.insert(name.to_owned(), shape);
    }

    fn shape_of(&self, read: impl FnOnce(&mut Reader) -> Shape) -> Shape {
        if self.record_fields.is_some() { read(&mut Reader::new(&self.names)) } else { Shape::Unknown }
    }

    /// Checks the names of records' fields in a call's arguments, at any depth.
    fn field_arguments(&mut self, path: &str, arguments: &Value) {
        let listed = arguments.as_array().into_iter().flatten().enumerate();
        listed.for_each(|(index, item)| self.field_arguments(&format!("{path}/{index}"), item));
        for (key, value) in arguments.as_object().into_iter().flatten() {
            let at = format!("{path}/{key}");
            let names = match (key.as_str(), value) {
                ("equals" | "contains", Value::Object(tests)) => tests.keys().map(String::as_str).collect(),
                ("by" | "same", _) => literal_names(value).unwrap_or_default(),
                _ => {
                    self.field_arguments(&at, value);
                    continue;
                }
            };
            for name in names {
                if let Some(Err(fault)) = self.record_fields.as_ref().map(|fields| fields.member(name)) {
                    self.fault(&format!("{at}/{name}"), fault);
                }
            }
        }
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
            self.assign(name, self.shape_of(|reader| reader.value(value)));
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
        if self.record_fields.is_some() {
            let mut reader = Reader::new(&self.names);
            reader.text(text, is_template);
            reader.faults.into_iter().for_each(|fault| self.fault(path, fault));
        }
        match self.expressions.names_in(text, is_template) {
            Ok(used) => {
                for name in used.iter().filter(|name| !self.names.contains_key(*name)).collect::<Vec<_>>() {
                    let suggestion = did_you_mean(name, self.names.keys().map(String::as_str));
                    self.fault(path, format!("nothing is named `{name}` at this point{suggestion}"));
                }
            }
            Err(_) if !is_template && text.trim_start().starts_with("{{") => {
                self.fault(path, "this key takes a bare expression; leave out the {{ }}".to_owned());
            }
            Err(error) => {
                let slip = if text.contains('\u{a0}') { "; it has a no-break space" } else { "" };
                self.fault(path, format!("{}: {}{slip}", error.kind(), error.detail().unwrap_or_default()))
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
        self.field_arguments(&format!("{path}/with"), &arguments.clone().into());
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
        let is_template = |value: &Value| value.as_str().is_some_and(|text| text.contains("{{"));
        if !is_template(&finding.confidence)
            && !finding.confidence.as_f64().is_some_and(|it| (0.0..=1.0).contains(&it))
        {
            self.fault(
                &format!("{path}/confidence"),
                "`confidence` is a number from 0 to 1, without quotes".to_owned(),
            );
        }
        if finding.title.trim().is_empty() {
            self.fault(&format!("{path}/title"), "a finding needs a title".to_owned());
        }
        for index in (0..finding.unless.len()).filter(|&index| finding.unless[index].cite.is_none()) {
            self.fault(&format!("{path}/unless/{index}"), "an innocent explanation needs `cite`".to_owned());
        }
    }
}
