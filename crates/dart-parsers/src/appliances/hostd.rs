//! `hostd.log`, in which VMware's ESXi and Workstation log what is done through their management interface.
//!
//! The vendor describes the file, though not its lines, at
//! <https://knowledge.broadcom.com/external/article/306962/location-of-esxi-log-files.html>.

use dart_core::{Locator, Record, Time};

use super::artifacts::{APPLIANCE_LOG, event};
use crate::framework::{Input, Output, Pattern, Result, read_line_records};
use crate::{Parser, Tested};

pub(super) const PARSER: Parser = Parser {
    format: "vmware_hostd",
    reads: "`hostd.log` of VMware ESXi 6 to 8 and Workstation, of any size.",
    artifacts: &[&APPLIANCE_LOG],
    tested: Tested::RealFiles,
    recognise: |probe| probe.lines().take(20).any(|line| OWN_LINE.is_match(line)),
    takes_message: Some(|message| message.contains("[Originator@") && FORWARDED_EVENT.is_match(message)),
    read,
    ..Parser::DEFAULT
};

/// The level is a word, or since ESXi 8 such as `In(166)`. A syslog server's file has a host's name here too.
static OWN_LINE: Pattern = Pattern::new(
    r"^\d{4}-\S+ (?:(?:verbose|info|warning|error) hostd\[\w+\]|\w\w\(\d+\) Hostd\[\d+\]:) \[Originator@",
);
/// Through syslog, other services' messages look the same. Only hostd has the event manager.
static FORWARDED_EVENT: Pattern =
    Pattern::new(r"^(?:\w+ hostd\[\w+\] )?\[Originator@\d+ sub=Vimsvc\.ha-eventmgr[ \]]");

fn read(input: &Input<'_>, output: &mut Output<'_>) -> Result<()> {
    read_line_records(input, output, "a line of text", |locator, line| Some(record(locator, line)))
}

/// A line with no time goes on from the one before.
fn record(locator: Locator, line: &str) -> Record<'_> {
    static MESSAGE: Pattern =
        Pattern::new(r"^[^\[]*(?:\[\w+\]:? )?\[Originator@\d+ sub=([^ \]]+)([^\]]*)\] (.*)");
    static ACTOR: Pattern = Pattern::new(r" user=(\S+)");
    let time = line.split(' ').next().and_then(|word| word.parse::<Time>().ok());
    let record = Record::new(APPLIANCE_LOG.name, locator).at(time, "logged").with("product", "VMware hostd");
    let Some([component, context, message]) = MESSAGE.groups(line) else { return record.with("line", line) };
    let record = record.with("component", component).with("message", message).with("line", line);
    match logon(message) {
        Some((event, [user, address])) => {
            record.with("event", event).with("user", user).with("address", address)
        }
        None => with_new_account(record, message).with_some("user", ACTOR.groups(context).map(|[user]| user)),
    }
}

fn logon(message: &str) -> Option<(&'static str, [&str; 2])> {
    static LOGGED_IN: Pattern = Pattern::new(r"^Event \d+ : User (\S+)@(\S+) logged in");
    static REFUSED: Pattern =
        Pattern::new(r"^Event \d+ : Cannot login (?:user )?(.+)@([\da-fA-F.:]*[\da-fA-F])");
    let success = LOGGED_IN.groups(message).map(|parts| (event::ADMIN_LOGIN, parts));
    success.or_else(|| Some((event::ADMIN_LOGIN_FAILED, REFUSED.groups(message)?)))
}

fn with_new_account<'l>(record: Record<'l>, message: &'l str) -> Record<'l> {
    static CREATED: Pattern = Pattern::new(r"^Event \d+ : Account (\S+) was created");
    match CREATED.groups(message) {
        Some([account]) => record.with("event", event::USER_ADDED).with("target_user", account),
        None => record,
    }
}
