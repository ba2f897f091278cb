//! Windows Firewall's text log, `pfirewall.log`.
//!
//! The columns are described at
//! <https://learn.microsoft.com/de-de/previous-versions/windows/it-pro/windows-server-2008-R2-and-2008/ff428145(v=ws.10)>.

use dart_core::{Host, Locator, Record};

use super::artifacts::{FIREWALL, result};
use crate::framework::{Input, Output, Pattern, Probe, Result, logged_locally, utc_time};
use crate::{Parser, Tested};

pub(super) const PARSER: Parser = Parser {
    format: "windows_firewall_log",
    reads: "Windows Firewall's `pfirewall.log`, of any size.",
    artifacts: &[&FIREWALL],
    tested: Tested::RealFiles,
    recognise,
    takes_message: Some(is_entry),
    read,
    ..Parser::DEFAULT
};

/// For lines that have lost their header.
const DEFAULT_COLUMNS: &str = "date time action protocol src-ip dst-ip src-port dst-port size tcpflags tcpsyn \
                               tcpack tcpwin icmptype icmpcode info path pid";

fn is_entry(line: &str) -> bool {
    static ENTRY: Pattern =
        Pattern::new(r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (?:ALLOW|DROP|OPEN|OPEN-INBOUND|CLOSE)(?: \S+){13}");
    line.starts_with(char::is_numeric) && ENTRY.is_match(line)
}

fn recognise(probe: &Probe<'_>) -> bool {
    probe.lines().take(4).any(|line| line.starts_with("#Software: Microsoft Windows Firewall"))
        || probe.lines_fit(is_entry)
}

struct Layout {
    columns: String,
    is_utc: bool,
}

fn read(input: &Input<'_>, output: &mut Output<'_>) -> Result<()> {
    let mut layout = Layout { columns: DEFAULT_COLUMNS.to_owned(), is_utc: false };
    let mut lines = input.lines()?;
    while let Some(line) = lines.next_line()? {
        let text = line.text.trim();
        if let Some(columns) = text.strip_prefix("#Fields:") {
            columns.clone_into(&mut layout.columns);
        } else if let Some(zone) = text.strip_prefix("#Time Format:") {
            layout.is_utc = zone.trim() != "Local";
        } else if !text.starts_with('#') {
            if text.contains(" INFO-EVENTS-LOST ") {
                output.note(format!("the firewall itself dropped events: {text}"));
            }
            match layout.record(line.locator(), text, input.host) {
                Some(record) => output.record(&record)?,
                None => {
                    output.lost(1, line.locator(), format!("expected a time, an action and two ends: {text}"))
                }
            }
        }
    }
    Ok(())
}

impl Layout {
    fn record<'l>(&self, locator: Locator, line: &'l str, host: &Host) -> Option<Record<'l>> {
        let cells: Vec<_> = self.columns.split_whitespace().zip(line.split_whitespace()).collect();
        let cell = |name: &str| cells.iter().find(|(column, _)| *column == name).map(|&(_, value)| value);
        let text = |name: &str| cell(name).filter(|&value| value != "-");
        let number = |name: &str| text(name)?.parse::<u64>().ok();
        cell("dst-port")?;

        let time = format!("{} {}", text("date")?, text("time")?);
        let record = Record::new(FIREWALL.name, locator);
        let record = if self.is_utc {
            record.at(utc_time(&time)?, "logged")
        } else {
            logged_locally(record, &time, host)?
        };
        let action = text("action")?;
        // The end of a connection is no second connection.
        let is_attempt = ["ALLOW", "DROP", "OPEN", "OPEN-INBOUND"].contains(&action);
        let record = record
            .with("action", action)
            .with_some("result", is_attempt.then(|| result(action == "DROP", None)))
            .with_some("protocol", text("protocol").map(str::to_lowercase))
            .with_some("source_address", text("src-ip"))
            .with_some("source_port", number("src-port"))
            .with_some("address", text("dst-ip"))
            .with_some("port", number("dst-port"))
            .with_some("direction", text("path"))
            .with_some("pid", number("pid"));
        Some(record.with("line", line))
    }
}
