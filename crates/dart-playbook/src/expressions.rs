//! Expressions and templates, which are Jinja's. Evidence is only ever a value in them, never their text.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use dart_core::Time;
use minijinja::value::{Object, Serde};
use minijinja::{Environment, Error, ErrorKind, Expression, UndefinedBehavior};
use serde_json::Value;

/// Ends an expression that would run for minutes.
const FUEL: u64 = 5_000_000;

type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an expression or a template failed when it ran.
pub(crate) struct EvaluationError {
    pub(crate) reason: String,
    /// The expression or template, as the playbook has it.
    pub(crate) text: String,
}

impl EvaluationError {
    pub(crate) fn new(error: &Error, text: &str) -> Self {
        let reason = match error.detail() {
            Some(detail) => format!("{}: {detail}", error.kind()),
            None => error.kind().to_string(),
        };
        Self { reason, text: text.to_owned() }
    }
}

/// The values that a playbook has named. An expression borrows them all without copying any.
#[derive(Default)]
pub(crate) struct Variables(Arc<Named>);

#[derive(Clone, Debug, Default)]
struct Named(BTreeMap<String, minijinja::Value>);

impl Object for Named {
    fn get_value(self: &Arc<Self>, name: &minijinja::Value) -> Option<minijinja::Value> {
        self.0.get(name.as_str()?).cloned()
    }
}

impl Variables {
    pub(crate) fn insert(&mut self, name: String, value: minijinja::Value) {
        Arc::make_mut(&mut self.0).0.insert(name, value);
    }

    pub(crate) fn contains_key(&self, name: &str) -> bool {
        self.0.0.contains_key(name)
    }

    fn as_context(&self) -> minijinja::Value {
        minijinja::Value::from_dyn_object(Arc::clone(&self.0))
    }
}

/// A step in a loop has the same texts in every round, so each is compiled once.
pub(crate) struct Expressions {
    compiled: RefCell<HashMap<String, Expression<'static, 'static>>>,
    /// It gains each template, under its own text.
    templates: RefCell<Environment<'static>>,
}

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    // A misspelt field is an error when printed or looped over, and never an empty answer.
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_fuel(Some(FUEL));
    environment.add_filter("quote", dart_corr::quote);
    environment.add_filter("cited_rule", |title: &str| format!("“{title}”"));
    environment.add_filter("flatten", |lists: Vec<Vec<minijinja::Value>>| lists.concat());
    environment.add_filter("clock", |time: &str| {
        time.get(..19).map(|start| format!("{} UTC", start.replace('T', " ")))
    });
    environment.add_filter("plus_seconds", plus_seconds);
    environment.add_filter("file_name", |path: &str| dart_core::identity::file_name(path));
    // A template's name is its text, which must not switch escaping on by ending like a file's name.
    environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
    environment
});

impl Expressions {
    pub(crate) fn new() -> Self {
        Self { compiled: RefCell::default(), templates: RefCell::new(ENVIRONMENT.clone()) }
    }

    pub(crate) fn evaluate(
        &self,
        expression: &str,
        variables: &Variables,
    ) -> Result<minijinja::Value, EvaluationError> {
        let failed = |error| EvaluationError::new(&error, expression);
        let mut compiled = self.compiled.borrow_mut();
        if !compiled.contains_key(expression) {
            let new = ENVIRONMENT.compile_expression_owned(expression.to_owned()).map_err(failed)?;
            compiled.insert(expression.to_owned(), new);
        }
        compiled[expression].eval(variables.as_context()).map_err(failed)
    }

    /// The items of the list that an expression gives.
    pub(crate) fn items(
        &self,
        expression: &str,
        variables: &Variables,
    ) -> Result<Vec<minijinja::Value>, EvaluationError> {
        let list = self.evaluate(expression, variables)?;
        if list.is_undefined() {
            let reason = format!("`{expression}` has no value");
            return Err(EvaluationError { reason, text: expression.to_owned() });
        }
        Ok(list.try_iter().map_err(|error| EvaluationError::new(&error, expression))?.collect())
    }

    pub(crate) fn render(&self, template: &str, variables: &Variables) -> Result<String, EvaluationError> {
        let failed = |error| EvaluationError::new(&error, template);
        let mut templates = self.templates.borrow_mut();
        if templates.get_template(template).is_err() {
            templates.add_template_owned(template.to_owned(), template.to_owned()).map_err(failed)?;
        }
        let rendered = templates.get_template(template).and_then(|it| it.render(variables.as_context()));
        Ok(rendered.map_err(failed)?.trim().to_owned())
    }

    /// Fills in every text within a value. One that is a single `{{ expression }}` keeps the expression's type.
    pub(crate) fn fill(
        &self,
        value: &Value,
        variables: &Variables,
    ) -> Result<minijinja::Value, EvaluationError> {
        Ok(match value {
            Value::String(text) => match sole_expression(text) {
                Some(expression) => {
                    let value = self
                        .evaluate(expression, variables)
                        .map_err(|error| EvaluationError { text: text.clone(), ..error })?;
                    if value.is_undefined() {
                        let error = Error::new(ErrorKind::UndefinedError, expression.trim().to_owned());
                        return Err(EvaluationError::new(&error, text));
                    }
                    value
                }
                None => self.render(text, variables)?.into(),
            },
            Value::Array(items) => {
                items.iter().map(|item| self.fill(item, variables)).collect::<Result<Vec<_>, _>>()?.into()
            }
            Value::Object(members) => {
                let filled =
                    members.iter().map(|(name, member)| Ok((name.clone(), self.fill(member, variables)?)));
                filled.collect::<Result<BTreeMap<_, _>, EvaluationError>>()?.into()
            }
            plain => Serde(plain).into(),
        })
    }

    /// The variables that an expression or a template uses and does not define itself, or why it cannot be read.
    pub(crate) fn variables_used(&self, text: &str, is_template: bool) -> Result<Vec<String>> {
        let used = match is_template {
            true => ENVIRONMENT.template_from_str(text)?.undeclared_variables(false),
            false => ENVIRONMENT.compile_expression_owned(text.to_owned())?.undeclared_variables(false),
        };
        let mut used: Vec<_> =
            used.into_iter().filter(|name| ENVIRONMENT.globals().all(|(global, _)| global != name)).collect();
        used.sort();
        Ok(used)
    }
}

/// The filters that a playbook may use: Jinja's, then ours.
pub(crate) const FILTERS: &[&str] = &[
    "abs",
    "attr",
    "batch",
    "bool",
    "capitalize",
    "chain",
    "count",
    "default",
    "dictsort",
    "first",
    "float",
    "format",
    "groupby",
    "int",
    "items",
    "join",
    "last",
    "length",
    "lines",
    "list",
    "lower",
    "map",
    "max",
    "min",
    "reject",
    "rejectattr",
    "replace",
    "reverse",
    "round",
    "select",
    "selectattr",
    "slice",
    "sort",
    "split",
    "string",
    "sum",
    "title",
    "trim",
    "unique",
    "upper",
    "zip",
    "cited_rule",
    "clock",
    "file_name",
    "flatten",
    "plus_seconds",
    "quote",
];

/// The filters named in an expression or a template. Jinja itself looks them up only when it runs.
pub(crate) fn filters_in(text: &str, is_template: bool) -> Vec<&str> {
    let tags = text.split('{').skip(1).filter_map(|tag| tag.split('}').next());
    let code: Vec<_> = if is_template { tags.collect() } else { vec![text] };
    let unquoted = code.into_iter().flat_map(|code| code.split(['\'', '"']).step_by(2));
    let after_bars = unquoted.flat_map(|code| code.split('|').skip(1));
    after_bars
        .filter_map(|rest| {
            rest.trim_start().split(|character: char| !character.is_alphanumeric() && character != '_').next()
        })
        .collect()
}

/// The expression, if the text is one `{{ expression }}` and nothing else.
fn sole_expression(text: &str) -> Option<&str> {
    text.trim().strip_prefix("{{")?.strip_suffix("}}").filter(|inner| !inner.contains("{{"))
}

fn plus_seconds(time: &str, seconds: i64) -> Result<String> {
    let moved = time.parse::<Time>().ok().and_then(|time| time.plus_seconds(seconds));
    moved
        .map(|time| time.to_string())
        .ok_or_else(|| Error::new(ErrorKind::InvalidOperation, format!("{time:?} is not a time")))
}
