//! The registry. It is the same on every machine and for every case.

mod analyses;
mod artifacts;
mod behaviour;
mod brief;
mod correlate;
mod incidents;
mod indicators;
mod inspect;
mod inventory;
mod leads;
mod ledger;
mod logons;
pub(crate) mod members;
mod pivot;
mod processes;
mod scope;
mod search;
mod sql;
mod steps;
mod tables;

use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::Tool;

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let groups = [
        inventory::tools,
        search::tools,
        sql::tools,
        incidents::tools,
        tables::tools,
        leads::tools,
        behaviour::tools,
        logons::tools,
        processes::tools,
        correlate::tools,
        analyses::tools,
        pivot::tools,
        inspect::tools,
        brief::tools,
        indicators::tools,
        ledger::tools,
        crate::outside::tools,
    ];
    let mut tools: Vec<_> = groups.into_iter().flat_map(|group| group()).collect();
    tools.extend(artifacts::tools(&tools));
    tools.push(crate::script::tool());
    tools.sort_by_key(|tool| tool.name);
    tools
});

/// Every tool, sorted by name.
pub fn tools() -> &'static [Tool] {
    &TOOLS
}

pub fn tool(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

/// For a tool that takes no arguments of its own.
#[derive(serde::Deserialize, schemars::JsonSchema)]
pub(crate) struct NoArguments {}

/// The members of a `json!` object.
pub(crate) fn members(object: Value) -> Map<String, Value> {
    match object {
        Value::Object(members) => members,
        _ => Map::new(),
    }
}
