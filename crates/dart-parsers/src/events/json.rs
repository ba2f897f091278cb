//! Windows events that another program wrote as JSON, one object for each.
//!
//! Winlogbeat's fields: <https://www.elastic.co/guide/en/beats/winlogbeat/current/exported-fields-winlog.html>

use super::export::{EXPORTED, Export};
use super::log::Log;
use super::powershell::SCRIPT;
use super::source::Visit;
use super::zone;
use crate::framework::{Input, Output, ParseError, Parser, Result, Tested};
use crate::json::{leaves, objects};

pub(super) const PARSER: Parser = Parser {
    format: "event_json",
    reads: "Windows events as JSON lines or an array, up to 16 MiB each, from Get-WinEvent, Get-EventLog, evtx_dump, \
            EvtxECmd, Velociraptor, Winlogbeat, NXLog, Wazuh, Graylog or Splunk.",
    artifacts: &[&EXPORTED, &SCRIPT],
    tested: Tested::RealFiles,
    recognise: |probe| objects::from_first_objects(probe.text()).any(is_event),
    takes_message: Some(is_event),
    read: |input, out| Log::read_export_or_objects(input, out, each_event, Some(export_of)),
    find_host_facts: |input| zone::facts(input, each_event),
    ..Parser::DEFAULT
};

/// Whether the text starts with an event's object.
fn is_event(json: &str) -> bool {
    if !json.starts_with('{') {
        return false;
    }
    let mut export = Export::default();
    // The walk fails where the object or the head ends, having seen all there is to see.
    let _ = leaves::walk(json, |path, value| export.take(path, value));
    export.is_event()
}

fn each_event(input: &Input<'_>, out: &mut Output<'_>, word: &str, visit: Visit<'_>) -> Result<()> {
    objects::each_object(input, out, |json, at, out| {
        if json.contains(word) { visit(export_of(json)?, at, out) } else { Ok(()) }
    })
}

fn export_of(json: &str) -> Result<Export<'_>> {
    let mut export = Export::default();
    leaves::walk(json, |path, value| export.take(path, value))?;
    if export.is_event() {
        Ok(export)
    } else {
        Err(ParseError::malformed("the object is not a Windows event"))
    }
}
