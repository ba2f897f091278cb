//! PowerShell that no single event shows: script blocks logged in parts, and encoded code.

mod decode;

use std::collections::BTreeMap;

use dart_core::{Record, Value};

use crate::Artifact;
use crate::framework::{Output, Result};

/// Past either of these, the scripts that wait for parts are written as they are.
const MAX_WAITING_BYTES: usize = 32 << 20;
const MAX_WAITING_SCRIPTS: usize = 10_000;
const MAX_LISTED_GAPS: usize = 100;
const SCRIPT_BLOCK: u32 = 4104;

pub(crate) const SCRIPT: Artifact = Artifact {
    name: "powershell_script",
    tool: "parse_powershell_scripts",
    proves: "PowerShell was given this code: a script block joined from its parts, or code decoded from an event.",
    caveat: "It restates its events and does not corroborate them; plain scripts of one part are only in the log, \
             and encrypted or computed layers stay hidden.",
    fields: &[
        "script",
        "decoded",
        "layers",
        "embedded_programs",
        "decoding_cut",
        "event_id",
        "event_record_id",
        "script_block_id",
        "parts",
        "part_locators",
        "complete",
        "missing_parts",
        "user",
        "user_sid",
        "process",
        "parent",
        "path",
    ],
    shows_activity: true,
};

#[derive(Default)]
pub(super) struct Scripts {
    /// By computer and script block id.
    waiting: BTreeMap<(String, String), Block>,
    waiting_bytes: usize,
}

struct Block {
    /// Made from the earliest part.
    origin: Record<'static>,
    total: u64,
    /// Each part's text and locator, by its number.
    parts: BTreeMap<u64, (String, String)>,
}

impl Scripts {
    pub(super) fn follow(&mut self, event: &Record<'_>, out: &mut Output<'_>) -> Result<()> {
        let Some(code) = code_in(event) else { return Ok(()) };
        if let Some((part, total)) = part_of_script(event) {
            return self.add_part(event, code, part, total, out);
        }
        let decoded = decode::layers(code);
        if decoded.is_empty() {
            return Ok(());
        }
        out.record(&decoded.added_to(origin(event).with("script", code)))
    }

    fn add_part(
        &mut self,
        event: &Record<'_>,
        text: &str,
        part: u64,
        total: u64,
        out: &mut Output<'_>,
    ) -> Result<()> {
        let owned = |name| event.text(name).unwrap_or_default().to_owned();
        let key = (owned("Computer"), owned("ScriptBlockId"));
        // A block can be logged again under the same id.
        if self.waiting.get(&key).is_some_and(|block| block.parts.contains_key(&part)) {
            self.write(&key, out)?;
        }
        let new = || Block { origin: origin(event), total, parts: BTreeMap::new() };
        let block = self.waiting.entry(key.clone()).or_insert_with(new);
        if block.parts.first_key_value().is_some_and(|(&first, _)| part < first) {
            block.origin = origin(event);
        }
        let locator = event.locator.to_string();
        self.waiting_bytes += text.len() + locator.len();
        block.parts.insert(part, (text.to_owned(), locator));
        if block.parts.len() as u64 >= block.total {
            self.write(&key, out)?;
        }
        if self.waiting_bytes > MAX_WAITING_BYTES || self.waiting.len() > MAX_WAITING_SCRIPTS {
            self.flush(out)?;
        }
        Ok(())
    }

    fn write(&mut self, key: &(String, String), out: &mut Output<'_>) -> Result<()> {
        let Some(block) = self.waiting.remove(key) else { return Ok(()) };
        self.waiting_bytes -=
            block.parts.values().map(|(text, locator)| text.len() + locator.len()).sum::<usize>();
        out.record(&block.into_record())
    }

    pub(super) fn flush(&mut self, out: &mut Output<'_>) -> Result<()> {
        self.waiting_bytes = 0;
        std::mem::take(&mut self.waiting).into_values().try_for_each(|block| out.record(&block.into_record()))
    }
}

impl Block {
    fn into_record(self) -> Record<'static> {
        let missing = (1..=self.total).filter(|part| !self.parts.contains_key(part));
        let missing: Vec<_> = missing.take(MAX_LISTED_GAPS).collect();
        let mut script = String::new();
        let mut locators = Vec::new();
        let mut previous = None;
        for (part, (text, locator)) in self.parts {
            // Joined across a gap, two parts could spell something that was never there.
            if previous.replace(part).is_some_and(|previous| previous + 1 != part) {
                script.push_str("\n[missing part]\n");
            }
            script.push_str(&text);
            locators.push(locator);
        }
        decode::layers(&script).added_to(
            self.origin
                .with("parts", self.total)
                .with("part_locators", locators)
                .with("complete", missing.is_empty())
                .with_some("missing_parts", (!missing.is_empty()).then_some(missing))
                .with("script", script),
        )
    }
}

/// Which part of how many the event holds, if its script was logged in several.
pub(super) fn part_of_script(event: &Record<'_>) -> Option<(u64, u64)> {
    event.event_id().filter(|&id| id == SCRIPT_BLOCK)?;
    let number = |name| event.get(name).and_then(Value::as_u64);
    number("MessageNumber").zip(number("MessageTotal").filter(|&total| total > 1))
}

/// The field of an event that can hold PowerShell code, or a command that starts some.
fn code_in<'r>(event: &'r Record<'_>) -> Option<&'r str> {
    let name = match event.event_id()? {
        SCRIPT_BLOCK => "ScriptBlockText",
        1 | 4688 => "CommandLine",
        13 => "Details",
        20 => "Destination",
        4697 => "ServiceFileName",
        4698 => "TaskContent",
        7045 => "ImagePath",
        400 if event.text("Provider_Name") == Some("PowerShell") => "Data",
        _ => return None,
    };
    match event.get(name)? {
        Value::List(items) => items.last()?.as_str(),
        value => value.as_str(),
    }
}

/// A script's record with what its event says about it.
fn origin(event: &Record<'_>) -> Record<'static> {
    let owned = |text: Option<&str>| text.map(str::to_owned);
    let [user, process, parent, _, path, ..] = event.shared_fields();
    let host = event.host.as_deref().map(|host| host.to_owned().into());
    Record { host, ..Record::new(SCRIPT.name, event.locator.clone()) }
        .at(event.time, event.time_kind)
        .assuming(event.assumed)
        .with_some("event_id", event.event_id())
        .with_some("event_record_id", event.get("EventRecordID").and_then(Value::as_u64))
        .with_some("script_block_id", owned(event.text("ScriptBlockId")))
        .with_some("user", owned(user))
        .with_some("user_sid", owned(event.text("Security_UserID").filter(|_| user.is_none())))
        .with_some("process", owned(process))
        .with_some("parent", owned(parent))
        .with_some("path", owned(path))
}
