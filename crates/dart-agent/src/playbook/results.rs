//! A tool's result as a playbook sees it, and the citations that can be drawn from it.

use std::collections::{BTreeSet, HashMap};

use dart_audit::Outcome;
use dart_mcp::Call;
use serde_json::{Value, json};

/// Each record learns the call that returned it, and each group gets its `records`. A failed call looks like a
/// result that could not look, with an `error`, so that later steps need no special case.
pub(super) fn usable(call: Call) -> Value {
    let (audit_id, outcome) = (Value::from(call.audit_id.as_str()), call.outcome);
    let mut result = call.reply();
    if outcome != Outcome::Ok {
        let error = result["error"].take();
        return json!({
            "audit_id": audit_id, "error": error, "answer": "could_not_look",
            "total": 0, "records": [], "groups": [], "notes": [], "derived": {},
        });
    }
    let mut by_ref = HashMap::new();
    for record in result.get_mut("records").and_then(Value::as_array_mut).into_iter().flatten() {
        record["audit_id"] = audit_id.clone();
        by_ref.insert(record["ref"].clone(), record.clone());
    }
    for group in result.get_mut("groups").and_then(Value::as_array_mut).into_iter().flatten() {
        let refs = group["refs"].as_array().into_iter().flatten();
        group["records"] = refs.filter_map(|reference| by_ref.get(reference).cloned()).collect();
    }
    result
}

/// A page that failed ends the result, which then has its `error`.
pub(super) fn append_page(result: &mut Value, mut page: Value) {
    for list in ["records", "groups"] {
        if let (Some(so_far), Some(more)) = (result[list].as_array_mut(), page[list].as_array_mut()) {
            so_far.append(more);
        }
    }
    for key in ["cursor", "error"].into_iter().filter(|&key| !page[key].is_null()) {
        result[key] = page[key].clone();
    }
}

/// The citations of a record, of a group's or a result's records, or of a list of these, each once.
pub(super) fn citations(cited: &[Value]) -> Vec<Value> {
    let (mut found, mut known, mut waiting) =
        (Vec::new(), BTreeSet::new(), Vec::from_iter(cited.iter().rev()));
    while let Some(value) = waiting.pop() {
        match (value.as_array().or(value["records"].as_array()), value["ref"].as_str()) {
            (Some(items), _) => waiting.extend(items.iter().rev()),
            (None, Some(reference)) if known.insert(reference) => {
                found.push(json!({ "audit_id": value["audit_id"], "ref": reference }));
            }
            _ => {}
        }
    }
    found
}
