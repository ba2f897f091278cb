//! A tool's result as a playbook sees it, and the citations that can be drawn from it.

use std::collections::BTreeSet;

use dart_audit::Outcome;
use dart_tools::Call;
use minijinja::value::ValueKind;
use serde_json::{Value, json};

/// A failed call looks like a result that could not look, with an `error`, so that later steps need no special case.
pub(crate) fn result_of(call: Call) -> Value {
    let audit_id = Value::from(call.audit_id.as_str());
    let outcome = call.outcome;
    let mut result = call.reply();
    if outcome != Outcome::Ok {
        let error = result["error"].take();
        return json!({
            "audit_id": audit_id, "error": error, "answer": "could_not_look",
            "total": 0, "records": [], "groups": [], "notes": [], "derived": {},
        });
    }
    result
}

/// The citations of a record, of a group's or a result's records, or of a list of these, each once.
pub(crate) fn citations(cited: &[minijinja::Value]) -> Vec<Value> {
    let mut found = Vec::new();
    let mut seen = BTreeSet::new();
    let mut unvisited: Vec<_> = cited.iter().rev().cloned().collect();
    let items_of = |value: &minijinja::Value| {
        let is_list = matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable);
        value.try_iter().ok().filter(|_| is_list).map(Vec::from_iter)
    };
    while let Some(value) = unvisited.pop() {
        let member = |name| value.get_attr(name).unwrap_or_default();
        match (items_of(&value).or_else(|| items_of(&member("records"))), member("ref").as_str()) {
            (Some(items), _) => unvisited.extend(items.into_iter().rev()),
            (None, Some(reference)) if seen.insert(reference.to_owned()) => {
                found.push(json!({ "audit_id": member("audit_id"), "ref": reference }));
            }
            _ => {}
        }
    }
    found
}

/// Says in a sentence what a tool's result found, for a [`ProgressEntry`](crate::ProgressEntry).
pub fn describe_result(result: &Value) -> String {
    match text_of(&result["answer"]) {
        "found" => format!("Found {}.", result["total"]),
        "nothing_found" => "Looked, and found nothing.".to_owned(),
        "could_not_look" => {
            let last_note = result["notes"].as_array().and_then(|notes| notes.last());
            format!("Could not look. {}", last_note.map_or("", text_of))
        }
        _ => "Done.".to_owned(),
    }
}

/// Empty for anything but a string.
pub(crate) fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
