//! The pages of a tool's result as one variable. A result can have tens of thousands of records, so each is kept once.

use std::collections::HashMap;
use std::sync::Arc;

use minijinja::Value as Variable;
use minijinja::value::{Enumerator, Object, Serde};
use serde_json::{Map, Value};

/// A record's fields as JSON, which takes a fraction of the memory. Few are ever read.
#[derive(Debug)]
struct Fields(Box<str>);

impl Fields {
    fn members(&self) -> Map<String, Value> {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

impl Object for Fields {
    fn get_value(self: &Arc<Self>, name: &Variable) -> Option<Variable> {
        self.members().get(name.as_str()?).map(|value| Serde(value).into())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let all = Variable::from(Serde(self.members()));
        Enumerator::Values(all.try_iter().into_iter().flatten().collect())
    }
}

pub(crate) struct Pages {
    /// The first page, with its two lists emptied, and the `cursor` and `error` of the last.
    pub(crate) head: Value,
    records: Vec<Variable>,
    groups: Vec<Variable>,
}

impl Pages {
    pub(crate) fn new(mut first: Value) -> Self {
        let mut pages = Self { head: Value::Null, records: Vec::new(), groups: Vec::new() };
        pages.take_lists(&mut first);
        Self { head: first, ..pages }
    }

    /// A page that failed ends the result, which then has its `error`.
    pub(crate) fn append(&mut self, mut page: Value) {
        self.take_lists(&mut page);
        for key in ["cursor", "error"].into_iter().filter(|&key| !page[key].is_null()) {
            self.head[key] = page[key].clone();
        }
    }

    /// Each record learns the call that returned it, and each group gets its `records`.
    fn take_lists(&mut self, page: &mut Value) {
        let audit_id = Variable::from(page["audit_id"].as_str());
        let mut take =
            |list| page.get_mut(list).and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
        let mut by_ref = HashMap::new();
        for mut record in take("records") {
            let fields = record.get_mut("fields").map(|fields| Fields(fields.take().to_string().into()));
            let fields = fields.map(|fields| ("fields", Variable::from_object(fields)));
            let variable = with_members(&record, fields.into_iter().chain([("audit_id", audit_id.clone())]));
            by_ref.insert(record["ref"].take(), variable.clone());
            self.records.push(variable);
        }
        for group in take("groups") {
            let refs = group["refs"].as_array().into_iter().flatten();
            let records: Vec<_> = refs.filter_map(|reference| by_ref.get(reference).cloned()).collect();
            self.groups.push(with_members(&group, [("records", records.into())]));
        }
    }

    pub(crate) fn into_variable(self) -> Variable {
        let lists = [("records", self.records), ("groups", self.groups)];
        let present = lists.into_iter().filter(|(name, _)| self.head[name].is_array());
        with_members(&self.head, present.map(|(name, items)| (name, items.into())))
    }
}

/// The object with these members in place of its own, or added to them.
fn with_members(object: &Value, members: impl IntoIterator<Item = (&'static str, Variable)>) -> Variable {
    let own =
        object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), Serde(value).into()));
    Variable::from_pairs(own.chain(members.into_iter().map(|(name, value)| (name as &str, value))))
}
