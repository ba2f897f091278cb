//! What a syslog file says about the host that holds it.

use std::ops::Range;

use dart_core::{HostFact, Time};

use super::header::{Header, Through};
use crate::framework::{Input, Result};
use crate::linux::stamp::Stamp;
use crate::linux::years::Years;

const OWN_LOGS: [&str; 8] = ["auth", "secure", "syslog", "messages", "cron", "daemon", "kern", "system.log"];
/// No machine is renamed more often than this within one log.
const MAX_NAMES: usize = 8;
const MAX_OFFSETS: usize = 8;

struct Name {
    text: String,
    lines: Range<u64>,
    last_used: Option<Stamp>,
}

pub(super) fn find(input: &Input<'_>) -> Result<Vec<HostFact>> {
    let mut lines = input.lines()?;
    let mut years = Years::new(input, super::stamp_of);
    let mut names = Vec::<Name>::new();
    let mut last_dated = None;
    let mut offsets = Vec::<(Time, i64)>::new();
    let time_of = |dated: Option<Stamp>| dated?.to_utc(input.host).0;
    // A busy log has many lines a second, and one that starts as the last did only shows its name still in use.
    let mut last_start = String::new();
    let mut last_name = None::<usize>;
    while let Ok(Some(line)) = lines.next_line() {
        if let Some(index) = last_name.filter(|_| line.text.starts_with(&last_start)) {
            names[index].lines.end = line.number;
            continue;
        }
        last_name = None;
        let Some(header) = Header::parse_through(&line.text, Through::Host) else { continue };
        let Header { stamp: Some(stamp), host, .. } = header else { continue };
        let dated = years.dated(stamp)?;
        if stamp.year.is_some() {
            last_dated = dated;
        }
        if let Some(offset) = stamp.offset_seconds()
            && offsets.last().is_none_or(|&(_, last)| last != offset)
            && offsets.len() < MAX_OFFSETS
            && let Some(time) = time_of(dated)
        {
            offsets.push((time, offset));
        }
        let Some(host) = host else { continue };
        if let Some((index, name)) = names.iter_mut().enumerate().find(|(_, name)| name.text == host) {
            name.lines.end = line.number;
            name.last_used = dated;
            if let Some(start) = header.deciding_start(&line.text) {
                start.clone_into(&mut last_start);
                last_name = Some(index);
            }
        } else if names.len() <= MAX_NAMES {
            names.push(Name { text: host.to_owned(), lines: line.number..line.number, last_used: dated });
        }
    }
    if !is_own_log(input) || !follow_one_another(&names) {
        names.clear();
        offsets.clear();
    }
    // Many daemons write UTC whatever the host's zone.
    if offsets.iter().all(|&(_, offset)| offset == 0) {
        offsets.clear();
    }
    let offsets = offsets.into_iter().map(|(time, offset)| HostFact::LoggedOffset(time, offset));
    let names =
        names.into_iter().filter_map(|name| Some(HostFact::LoggedName(name.text, time_of(name.last_used)?)));
    Ok(names.chain(time_of(last_dated).map(HostFact::ActiveAt)).chain(offsets).collect())
}

/// A log server files other machines' logs under other names, or in folders of their own.
fn is_own_log(input: &Input<'_>) -> bool {
    input.path.rsplit('/').nth(1).is_none_or(|folder| folder == "log")
        && OWN_LOGS.iter().any(|name| input.name().starts_with(name))
}

/// A renamed host gives up one name for the next; hosts that share a log take turns.
fn follow_one_another(names: &[Name]) -> bool {
    names.len() <= MAX_NAMES && names.windows(2).all(|pair| pair[0].lines.end < pair[1].lines.start)
}
