//! What the facts say of a host or an entity, before anything is judged.

use dart_audit::{AnswerStatus, Group};
use dart_case::Case;
use dart_core::EntityKind;
use dart_core::identity::same_machine;
use dart_corr::{Table, TableRow};
use dart_external::arguments::NoArguments;
use dart_store::Page;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::json::into_map;
use super::leads::rule_based_answer;
use crate::error::Result;
use crate::tool::{Found, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_host_profile",
            "Gives each host's role, addresses, users, software and episodes, and how many days of logons it has.",
            profiles,
        ),
        Tool::new(
            "get_table",
            "Gives an overview of the logons, programs, autostarts, files, devices, downloads or bytes sent, suspicious or \
             not. Each group is one row. What is no part of the operating system comes first, and then the latest.",
            table,
        ),
        Tool::new(
            "get_entity",
            "Shows what an account, address, domain, host, file, hash or autostart did, and what was done to it, in order \
             of time.",
            |case, EntityArgs { kind, value }, page| {
                Ok(rows(
                    case,
                    &["verb", "what"],
                    &case.about_entity(kind, &value, |graph| graph.entity(kind, &value))?,
                    page,
                ))
            },
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct TableArgs {
    table: Table,
    host: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct EntityArgs {
    kind: EntityKind,
    /// Its name, address, path or hash, such as Administrator or 203.0.113.7.
    value: String,
}

fn profiles(case: &Case, _: NoArguments, page: Page) -> Result<Found> {
    let profiles = case.graph()?.profiles();
    let mut found = rule_based_answer(case, profiles.len(), Vec::new());
    found.answer.derived = into_map(json!({ "hosts": page.select(profiles).collect::<Vec<_>>() }));
    Ok(found)
}

fn table(case: &Case, TableArgs { table, host }: TableArgs, page: Page) -> Result<Found> {
    let mut all = case.graph()?.table(table);
    all.retain(|row| {
        host.as_ref().is_none_or(|host| row.host.as_ref().is_some_and(|own| same_machine(own, host)))
    });
    let mut found = rows(case, table.columns(), &all, page);
    if all.is_empty() {
        // A host in use always has some, so none means that their sources were not collected.
        found.answer.answer = AnswerStatus::CouldNotLook;
        found.answer.notes.push(format!("No record shows any. They come from {}.", table.sources()));
    }
    Ok(found)
}

fn rows(case: &Case, columns: &[&str], rows: &[TableRow], page: Page) -> Found {
    let group = |row: &TableRow| {
        let values: Map<_, _> = columns
            .iter()
            .zip(&row.values)
            .map(|(&name, value)| (name.to_owned(), Value::from(&**value)))
            .collect();
        Group {
            count: row.count,
            first_seen: row.first_seen,
            last_seen: row.last_seen,
            refs: row.refs.clone(),
            measures: row.bytes.map(|bytes| ("bytes".to_owned(), bytes)).into_iter().collect(),
            about: into_map(json!({ "host": row.host, "values": values })),
            ..Group::default()
        }
    };
    rule_based_answer(case, rows.len(), page.select(rows).map(group).collect())
}
