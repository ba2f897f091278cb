//! The logs of Ivanti Connect Secure, formerly Pulse Secure: as text, and as the appliance stores them.
//!
//! The text form is described at <https://help.ivanti.com/ps/help/en_US/ICS/22.x/22.7R2/ag/logging_n_monitoring.htm>.
//! The vendor does not describe the stored `.vc0` form. It has a header of 8 KiB, and then records that each follow a
//! byte 5 and hold these values between tabs: the time in hexadecimal seconds since 1970 with a dot and a serial
//! number, the appliance, the message's code, `vc0`, the realm, the client's address, the user, and the message's parts.

use std::io::{BufRead, BufReader, Read};

use dart_core::{Host, Locator, Record, Time, escape_bytes};

use super::artifacts::{APPLIANCE_LOG, event};
use super::pairs::pairs;
use crate::Parser;
use crate::framework::{
    Input, MAX_TEXT_BYTES, Output, ParseError, Pattern, Result, logged_locally, read_line_records,
};

pub(super) const PARSER: Parser = Parser {
    format: "ivanti",
    reads: "Ivanti Connect Secure's logs in the standard text format or WELF, and its `.vc0` files, of any size.",
    artifacts: &[&APPLIANCE_LOG],
    recognise: |probe| is_stored(&probe.head) || probe.lines_fit(is_line),
    takes_message: Some(is_line),
    read,
    ..Parser::DEFAULT
};

const PRODUCT: &str = "Ivanti Connect Secure";
const SIGNATURE: &[u8] = b"\x05\0\0\0\x01\0\0\0";
const HEADER_BYTES: usize = 8192;
const SEPARATOR: u8 = 5;

/// `[level code] time - node - [address] user(realm)[roles] - message`
static LINE: Pattern = Pattern::new(
    r"^(?:\w+\s+(?:- )?([A-Z]{3}\d{5})\s+(?:- )?)?(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) - (\S+) - \[([^\]]*)\] (?:[^:(]*::)?([^(]*)\((.*?)\)\[.*?\] - (?:[A-Z]{3}\d{5}: )?(.*)",
);

/// Other vendors write WELF too, but with no realm.
static WELF: Pattern = Pattern::new(r#"^id=firewall time="[^"]*" .*\bvpn=.*\brealm=""#);

fn is_line(line: &str) -> bool {
    line.contains(" - [") && LINE.is_match(line) || line.starts_with("id=") && WELF.is_match(line)
}

fn is_stored(head: &[u8]) -> bool {
    head.starts_with(SIGNATURE)
        && head.get(SIGNATURE.len()..HEADER_BYTES).is_some_and(|rest| rest.iter().all(|&byte| byte == 0))
}

fn read(input: &Input<'_>, output: &mut Output<'_>) -> Result<()> {
    let mut file = BufReader::new(input.stream()?);
    let mut header = Vec::new();
    file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    if !header.starts_with(SIGNATURE) {
        return read_line_records(input, output, "a line in the standard format or WELF", |locator, line| {
            text_record(locator, line, input.host)
        });
    }
    if header.len() < HEADER_BYTES {
        return Err(ParseError::malformed("the file ends within its header"));
    }
    let mut offset = HEADER_BYTES as u64;
    let mut bytes = Vec::new();
    while file.by_ref().take(MAX_TEXT_BYTES as u64).read_until(SEPARATOR, &mut bytes)? > 0 {
        let is_filler = |byte: &u8| byte.is_ascii_control();
        let length = bytes.iter().rposition(|byte| !is_filler(byte)).map_or(0, |last| last + 1);
        let text = escape_bytes(&bytes[..length]);
        match stored_record(Locator::offset(offset), &text) {
            Some(record) => output.record(&record)?,
            None if text.is_empty() => {}
            None => {
                output.lost(1, Locator::offset(offset), "expected a time, an appliance and a message's code")
            }
        }
        offset += bytes.len() as u64;
        bytes.clear();
    }
    Ok(())
}

fn text_record<'l>(locator: Locator, line: &'l str, host: &Host) -> Option<Record<'l>> {
    let [code, time, node, address, user, realm, message] =
        LINE.groups(line).or_else(|| welf_values(line))?;
    let record = logged_locally(Record::new(APPLIANCE_LOG.name, locator), time, host)?.with("node", node);
    Some(Entry { code, realm, address, user, message }.describe(record).with("line", line))
}

/// The same values as [`LINE`] gives.
fn welf_values(line: &str) -> Option<[&str; 7]> {
    static CODED: Pattern = Pattern::new(r"^([A-Z]{3}\d{5}): (.*)");
    let pairs = WELF.is_match(line).then(|| pairs(line))?;
    let value = |name: &str| pairs.iter().find(|(own, _)| *own == name).map_or("", |&(_, value)| value);
    let [code, message] = CODED.groups(value("msg")).unwrap_or(["", value("msg")]);
    Some([code, value("time"), value("vpn"), value("src"), value("user"), value("realm"), message])
}

fn stored_record(locator: Locator, text: &str) -> Option<Record<'_>> {
    let mut values = text.splitn(8, '\t');
    let (seconds, _serial) = values.next()?.split_once('.')?;
    let time = Time::from_unix(i64::from_str_radix(seconds, 16).ok()?, 0)?;
    let mut record = Record::new(APPLIANCE_LOG.name, locator).at(time, "logged");
    record.host = Some(values.next()?).filter(|name| !name.is_empty()).map(Into::into);
    let code = values.next()?;
    let [_, realm, address, user, message] = std::array::from_fn(|_| values.next().unwrap_or_default());
    Some(Entry { code, realm, address, user, message }.describe(record))
}

struct Entry<'l> {
    code: &'l str,
    realm: &'l str,
    address: &'l str,
    user: &'l str,
    message: &'l str,
}

impl<'l> Entry<'l> {
    fn describe(&self, record: Record<'l>) -> Record<'l> {
        static TUNNEL: Pattern =
            Pattern::new(r"^VPN Tunneling: Session (?:started|ended) for user.* with IPv4 address ([\d.]+)");
        (record.with("product", PRODUCT).with_some("event", self.event()))
            .with_some("code", Some(self.code))
            .with_some("realm", Some(self.realm))
            .with_some("user", Some(self.user))
            .with_some("address", Some(self.address))
            .with_some("assigned_address", TUNNEL.groups(self.message).map(|[address]| address))
            .with_some("message", Some(self.message))
    }

    /// A syslog line has no code, and a stored record may have only the parts of its message.
    fn event(&self) -> Option<&'static str> {
        let says = |starts: &[&str]| starts.iter().any(|start| self.message.starts_with(start));
        let is_admin = self.realm == "Admin Users";
        if says(&["Login failed"]) || self.code == "AUT23457" {
            Some(if is_admin { event::ADMIN_LOGIN_FAILED } else { event::VPN_LOGIN_FAILED })
        } else if says(&["Login succeeded", "Agent login succeeded", "VPN Tunneling: Session started"])
            || ["AUT31504", "AUT24414"].contains(&self.code)
        {
            Some(if is_admin { event::ADMIN_LOGIN } else { event::VPN_LOGIN })
        } else {
            says(&["VPN Tunneling: Session ended"]).then_some(event::VPN_LOGOUT)
        }
    }
}
