//! The logs of Palo Alto Networks firewalls: comma-separated values, whose fourth names the kind of log.
//!
//! The columns, here counted from 0, are listed at
//! <https://www.paloaltonetworks.com/documentation/80/pan-os/pan-os/monitoring/syslog-field-descriptions> and
//! <https://docs.paloaltonetworks.com/pan-os/10-1/pan-os-admin/monitoring/use-syslog-for-monitoring/syslog-field-descriptions/globalprotect-log-fields.html>.

use csv::StringRecord;
use dart_core::{Host, Locator, Record, Time};

use super::artifacts::{APPLIANCE_LOG, FIREWALL, event, result};
use crate::framework::{Input, Output, Pattern, Result, logged_locally};
use crate::{Parser, Tested};

pub(super) const PARSER: Parser = Parser {
    format: "pan_os",
    reads: "PAN-OS traffic, threat, system and GlobalProtect logs in their default comma-separated form, of any size.",
    artifacts: &[&FIREWALL, &APPLIANCE_LOG],
    tested: Tested::RealFiles,
    recognise: |probe| probe.lines_fit(is_entry),
    takes_message: Some(is_entry),
    read,
    ..Parser::DEFAULT
};

fn is_entry(line: &str) -> bool {
    static ENTRY: Pattern = Pattern::new(r"^\d*,\d{4}/\d\d/\d\d \d\d:\d\d:\d\d,[\w-]*,[A-Z-]{4,},");
    line.starts_with(|first: char| first == ',' || first.is_numeric()) && ENTRY.is_match(line)
}

fn read(input: &Input<'_>, output: &mut Output<'_>) -> Result<()> {
    let mut lines = input.lines()?;
    while let Some(line) = lines.next_line()? {
        let text = line.text.trim();
        // An export from the web interface begins with the columns' names.
        if text.starts_with("Domain,Receive Time,") {
            continue;
        }
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        let row = Row(reader.records().next().and_then(|row| row.ok()).unwrap_or_default());
        match row.record(line.locator(), input.host) {
            Some(record) => output.record(&record.with("line", text))?,
            None => output.lost(1, line.locator(), format!("expected the columns of a PAN-OS log: {text}")),
        }
    }
    Ok(())
}

struct Row(StringRecord);

impl Row {
    fn text(&self, column: usize) -> Option<&str> {
        self.0.get(column).filter(|value| !["", "0.0.0.0"].contains(value))
    }

    fn number(&self, column: usize) -> Option<u64> {
        self.text(column)?.parse().ok()
    }

    fn record(&self, locator: Locator, host: &Host) -> Option<Record<'_>> {
        let kind = self.text(3)?;
        let other = Record::new(APPLIANCE_LOG.name, locator.clone()).with("product", "PAN-OS");
        let (mut record, device_column) = match kind {
            "TRAFFIC" => (self.traffic(locator)?, Some(52)),
            "THREAT" => (self.threat(locator)?, Some(59)),
            "SYSTEM" => (self.system(other)?, Some(22)),
            "GLOBALPROTECT" => (self.global_protect(other)?, Some(47)),
            _ => (other, None),
        };
        record.host = device_column.and_then(|column| self.text(column)).map(Into::into);
        let record = record.with("type", kind).with_some("subtype", self.text(4));
        // Since release 10 a late column has the time with its offset. A device that lacks it writes 1969 or 1970.
        let stamps = self.0.iter().rev().filter(|value| value.len() == "2024-03-01T09:15:02.000+01:00".len());
        match stamps.filter(|value| value.starts_with('2')).find_map(|value| value.parse::<Time>().ok()) {
            Some(time) => Some(record.at(time, "logged")),
            None => logged_locally(record, self.text(6)?, host),
        }
    }

    /// The columns that traffic and threat logs share.
    fn connection(&self, locator: Locator, replies: Option<u64>) -> Option<Record<'_>> {
        let action = self.text(30)?;
        let is_blocked = !["allow", "alert", "continue", "override"].contains(&action);
        let record = Record::new(FIREWALL.name, locator)
            .with("source_address", self.0.get(7)?)
            .with_some("source_port", self.number(24))
            .with("address", self.0.get(8)?)
            .with_some("port", self.number(25))
            .with_some("protocol", self.text(29))
            .with("action", action)
            .with("result", result(is_blocked, replies))
            .with_some("rule", self.text(11))
            .with_some("user", self.text(12))
            .with_some("application", self.text(14));
        Some(record)
    }

    fn traffic(&self, locator: Locator) -> Option<Record<'_>> {
        // At a session's start, nothing has come back yet.
        let replies = self.number(33).filter(|_| self.text(4) != Some("start"));
        let record = (self.connection(locator, replies)?)
            .with_some("bytes_sent", self.number(32))
            .with_some("bytes_received", self.number(33))
            .with_some("duration_seconds", self.number(36));
        Some(record)
    }

    fn threat(&self, locator: Locator) -> Option<Record<'_>> {
        let record = self.connection(locator, None)?.with_some("subject", self.text(31));
        // URL filtering logs every visit here, with no threat.
        if self.text(4) == Some("url") {
            return Some(
                record.with_some("domain", self.text(31).and_then(|url| url.split(['/', ':']).next())),
            );
        }
        Some(record.with_some("threat", self.text(32)).with_some("severity", self.text(34)))
    }

    fn system<'r>(&'r self, record: Record<'r>) -> Option<Record<'r>> {
        static LOGGED_IN: Pattern = Pattern::new(r"^User (\S+) logged in via \w+ from (\S+)");
        static FAILED: Pattern = Pattern::new(r"^failed authentication for user '(.*?)'.* From: (\S+?)\.?$");
        let message = self.0.get(14)?.trim();
        // A failure in a virtual system is a VPN user's, which the GlobalProtect log has too.
        let failure = FAILED.groups(message).filter(|_| !message.contains("vsys 'vsys"));
        let record = record.with_some("event_name", self.text(8)).with("message", message);
        let (event, [user, address]) = match (LOGGED_IN.groups(message), failure) {
            (Some(logon), _) => (event::ADMIN_LOGIN, logon),
            (None, Some(failure)) => (event::ADMIN_LOGIN_FAILED, failure),
            (None, None) => return Some(record),
        };
        Some(record.with("event", event).with("user", user).with("address", address))
    }

    fn global_protect<'r>(&'r self, record: Record<'r>) -> Option<Record<'r>> {
        let name = self.text(8)?;
        let event = match (name, self.0.get(28)?) {
            ("portal-auth" | "gateway-auth", "failure") => Some(event::VPN_LOGIN_FAILED),
            ("portal-auth" | "gateway-auth" | "gateway-connected", "success") => Some(event::VPN_LOGIN),
            ("gateway-logout", _) => Some(event::VPN_LOGOUT),
            _ => None,
        };
        let record = (record.with("event_name", name).with_some("event", event))
            .with_some("user", self.text(12))
            .with_some("client", self.text(14))
            .with_some("address", self.text(15).or(self.text(16)))
            .with_some("assigned_address", self.text(17).or(self.text(18)))
            .with_some("message", self.text(26).or(self.text(27)));
        Some(record)
    }
}
