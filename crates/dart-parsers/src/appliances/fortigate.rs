//! FortiGate's logs: lines of `name=value` pairs, set apart by spaces or commas, or in CEF.
//!
//! Specification: <https://docs.fortinet.com/document/fortigate/7.4.0/fortios-log-message-reference/357866/log-message-fields>
//! CEF: <https://docs.fortinet.com/document/fortigate/6.2.5/fortios-log-message-reference/998820/fortios-to-cef-log-field-mapping-guidelines>

use dart_core::{Host, Locator, Record};

use super::artifacts::{APPLIANCE_LOG, FIREWALL, event, result};
use super::pairs::{cef_pairs, pairs};
use crate::framework::{Input, Output, Pattern, Result, logged_locally, read_line_records};
use crate::linux::stamp::Stamp;
use crate::{Parser, Tested};

pub(super) const PARSER: Parser = Parser {
    format: "fortigate",
    reads: "FortiGate's traffic, security and event logs as `name=value` lines or CEF, of any size.",
    artifacts: &[&FIREWALL, &APPLIANCE_LOG],
    tested: Tested::RealFiles,
    recognise: |probe| probe.lines_fit(is_entry),
    takes_message: Some(is_entry),
    read,
    ..Parser::DEFAULT
};

/// Syslog takes the word `CEF` for the program's name where a space follows it.
static CEF: Pattern = Pattern::new(r"^(?:CEF: ?)?0\|Fortinet\|(?:[^|]*\|){5}(.*)");
/// CEF's names for FortiOS's fields. The other fields keep theirs, behind `FTNTFGT`.
const CEF_NAMES: [(&str, &str); 11] = [
    ("src", "srcip"),
    ("spt", "srcport"),
    ("dst", "dstip"),
    ("dpt", "dstport"),
    ("dhost", "hostname"),
    ("act", "action"),
    ("outcome", "status"),
    ("out", "sentbyte"),
    ("in", "rcvdbyte"),
    ("duser", "user"),
    ("deviceExternalId", "devid"),
];

fn is_entry(line: &str) -> bool {
    static ENTRY: Pattern =
        Pattern::new(r#"^(?:<\d+>)?"?(?:date|logver|itime|devname|timestamp|eventtime)=.*\blogid="*\d{10}"#);
    line.contains("logid=") && ENTRY.is_match(line)
        || line.contains("FTNTFGTeventtime=") && CEF.is_match(line)
}

fn read(input: &Input<'_>, output: &mut Output<'_>) -> Result<()> {
    read_line_records(input, output, "`name=value` pairs with a time and a type", |locator, line| {
        Entry::parse(line).record(locator, input.host).map(|record| record.with("line", line))
    })
}

struct Entry<'l>(Vec<(&'l str, &'l str)>);

impl<'l> Entry<'l> {
    fn parse(line: &'l str) -> Self {
        let mut pairs = match CEF.groups(line) {
            Some([extension]) => Self::from_cef(extension),
            None => pairs(line),
        };
        pairs.retain(|(_, value)| !["", "N/A", "(null)"].contains(value));
        Self(pairs)
    }

    fn from_cef(extension: &'l str) -> Vec<(&'l str, &'l str)> {
        let pairs = cef_pairs(extension);
        // CEF gives a tunnel's far end as the destination.
        let is_tunnel = pairs.contains(&("cat", "event:vpn"));
        let renamed = pairs.into_iter().map(|(name, value)| match name {
            "cat" => ("type", value.split(':').next().unwrap_or(value)),
            "dst" if is_tunnel => ("remip", value),
            _ => match CEF_NAMES.iter().find(|(in_cef, _)| *in_cef == name) {
                Some((_, own)) => (*own, value),
                None => (name.trim_start_matches("FTNTFGT"), value),
            },
        });
        renamed.collect()
    }

    fn text(&self, name: &str) -> Option<&'l str> {
        self.0.iter().find(|(own, _)| *own == name).map(|&(_, value)| value)
    }

    fn number(&self, name: &str) -> Option<u64> {
        self.text(name)?.parse().ok()
    }

    fn record(&self, locator: Locator, host: &Host) -> Option<Record<'l>> {
        let is_traffic = self.text("type")? != "event" && self.text("dstip").is_some();
        let record = if is_traffic { self.connection(locator) } else { self.event(locator) };
        let mut record = self.dated(record, host)?;
        record.host = self.text("devname").map(Into::into);
        for &(name, value) in &self.0 {
            if record.get(name).is_none() {
                record.push(name, value);
            }
        }
        Some(record)
    }

    /// `eventtime` counts from 1970. Older releases give only the device's wall clock.
    fn dated(&self, record: Record<'l>, host: &Host) -> Option<Record<'l>> {
        if let Some(stamp) = self.text("eventtime").and_then(Stamp::from_unix) {
            return Some(record.at(stamp.to_utc(host).0, "logged"));
        }
        let local = format!("{} {}", self.text("date")?, self.text("time")?);
        match self.text("tz").and_then(|offset| format!("{local}{offset}").parse::<dart_core::Time>().ok()) {
            Some(time) => Some(record.at(time, "logged")),
            None => logged_locally(record, &local, host),
        }
    }

    fn connection(&self, locator: Locator) -> Record<'l> {
        let action = self.text("action").unwrap_or_default();
        let is_blocked = ["deny", "block", "blocked", "dropped", "reset"].contains(&action);
        let protocol = self.text("proto").map(|number| match number {
            "1" => "icmp",
            "6" => "tcp",
            "17" => "udp",
            other => other,
        });
        let threat = ["attack", "virus"].into_iter().find_map(|name| self.text(name));
        Record::new(FIREWALL.name, locator)
            .with_some("source_address", self.text("srcip"))
            .with_some("source_port", self.number("srcport"))
            .with_some("address", self.text("dstip"))
            .with_some("port", self.number("dstport"))
            .with_some("protocol", protocol)
            .with("result", result(is_blocked, self.number("rcvdbyte")))
            .with_some("domain", self.text("hostname"))
            .with_some("duration_seconds", self.number("duration"))
            .with_some("bytes_sent", self.number("sentbyte"))
            .with_some("bytes_received", self.number("rcvdbyte"))
            .with_some("threat", threat)
            .with_some("severity", threat.and(self.text("severity").or(self.text("crlevel"))))
    }

    fn event(&self, locator: Locator) -> Record<'l> {
        let is_account = matches!(self.text("cfgpath"), Some("system.admin" | "user.local"));
        // A tunnel between two sites has no user; IPsec names its peer in `user`, and a person in `xauthuser`.
        let is_ssl = self.text("tunneltype").is_some_and(|kind| kind.starts_with("ssl"));
        let is_person = is_ssl || self.text("xauthuser").is_some();
        let event = match (self.text("subtype"), self.text("action"), self.text("status")) {
            (Some("vpn"), Some("tunnel-up"), _) if is_person => Some(event::VPN_LOGIN),
            (Some("vpn"), Some("tunnel-down"), _) if is_person => Some(event::VPN_LOGOUT),
            (Some("vpn"), Some("ssl-login-fail"), _) => Some(event::VPN_LOGIN_FAILED),
            (Some("system"), Some("login"), Some("success")) => Some(event::ADMIN_LOGIN),
            (Some("system"), Some("login"), Some("failed")) => Some(event::ADMIN_LOGIN_FAILED),
            (Some("system"), Some("Add"), _) if is_account => Some(event::USER_ADDED),
            _ => None,
        };
        Record::new(APPLIANCE_LOG.name, locator)
            .with("product", "FortiGate")
            .with_some("event", event)
            .with_some("user", self.text("xauthuser").or(self.text("user")))
            .with_some("address", self.text("remip").or(self.text("srcip")))
            .with_some("assigned_address", self.text("tunnelip").or(self.text("assignip")))
            .with_some("target_user", self.text("cfgobj").filter(|_| is_account))
            .with_some("message", self.text("msg"))
    }
}
