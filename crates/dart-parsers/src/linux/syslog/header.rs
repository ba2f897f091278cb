//! Splits a syslog line into its time, host, program and message.
//!
//! RFC 5424 fixes the order of the parts. Files follow RFC 3164 loosely: a time, mostly a host, then a tag,
//! with the facility and level before, between or after them as the daemon's template has it.

use std::net::IpAddr;

use super::priority::{self, Priority};
use crate::linux::stamp::Stamp;
use crate::linux::{messages, names_a_host, word};

const MAX_TAG_LEN: usize = 128;
/// In one place: a facility, a level and an address.
const MAX_ADDED_WORDS: usize = 3;

#[derive(Default)]
pub(super) struct Header<'a> {
    /// Absent where the line gives only the seconds since boot, or a dash.
    pub(super) stamp: Option<Stamp>,
    pub(super) host: Option<&'a str>,
    pub(super) program: &'a str,
    pub(super) pid: Option<u32>,
    pub(super) message: &'a str,
    has_priority: bool,
    has_bare_level: bool,
}

/// The last part of a line that is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Through {
    Time,
    Host,
    Message,
}

impl<'a> Header<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        Self::parse_through(line, Through::Message)
    }

    /// Takes the same lines as [`Self::parse`], but may leave the later parts empty, which is much quicker.
    pub(super) fn parse_through(line: &'a str, last: Through) -> Option<Self> {
        let mut header = Self::default();
        let numbered = priority::after_number(without_octet_count(line));
        header.has_priority = numbered.is_some();
        let line = numbered.unwrap_or(line);
        if let Some(rest) = line.strip_prefix("1 ") {
            return header.rfc5424(rest);
        }
        let rest = header.read_time(line).or_else(|| {
            let after_priority = header.skip_priority(line.trim_ascii_start());
            header.read_time(after_priority).filter(|_| header.has_priority || header.has_bare_level)
        })?;
        if last == Through::Time {
            return Some(header);
        }
        let rest = header.skip_priority(rest);
        let rest = header.read_host(rest);
        if last == Through::Host {
            return Some(header);
        }
        let rest = header.skip_to_tag(rest);
        (header.program, header.pid, header.message) = tagged(rest).unwrap_or(("", None, rest));
        header.message = without_priority(header.program, header.message);
        Some(header)
    }

    /// The start of its line, such as `Mar  1 09:15:02 web01 `, if any line that starts so has the same time and host.
    pub(super) fn deciding_start<'l>(&self, line: &'l str) -> Option<&'l str> {
        const STAMP_LEN: usize = "Mar  1 09:15:02 ".len();
        // What follows these words can make them something else.
        let is_certain = |host: &&str| {
            *host != "last"
                && host.starts_with(char::is_alphabetic)
                && !host.contains('[')
                && Priority::from_word(host).is_none()
        };
        let host = self.host.filter(is_certain)?;
        let start = line.get(..=STAMP_LEN + host.len())?;
        let is_traditional = matches!(
            start.as_bytes(),
            [b'A'..=b'Z', _, _, b' ', _, _, b' ', _, _, b':', _, _, b':', _, _, b' ', ..]
        );
        (is_traditional && start[STAMP_LEN..].strip_suffix(' ') == Some(host)).then_some(start)
    }

    /// Whether a syslog daemon surely wrote this. Many programs start their own logs with a time and a word.
    pub(super) fn is_convincing(&self) -> bool {
        match self.stamp {
            _ if !self.has_plain_host() => false,
            _ if self.has_priority => true,
            // The kernel's own buffer has the same times, and no host.
            None => self.pid.is_some() && self.host.is_some(),
            Some(_) if self.pid.is_some() => true,
            Some(_) if self.has_bare_level => self.program == "kernel",
            Some(_) => self.is_usual() && !self.program.is_empty(),
        }
    }

    /// Whether the time is written as syslog daemons write it, and no level or bracket stands in the host's place.
    pub(super) fn is_usual(&self) -> bool {
        let is_usual = |stamp: Stamp| stamp.year.is_none() || stamp.has_offset();
        self.stamp.is_some_and(is_usual) && self.has_plain_host() && !self.has_bare_level
    }

    fn has_plain_host(&self) -> bool {
        self.host.is_none_or(|host| host.starts_with(char::is_alphanumeric))
    }

    /// `time host program pid message-id structured-data message`
    fn rfc5424(mut self, text: &'a str) -> Option<Self> {
        let rest = match text.strip_prefix("- ").filter(|_| self.has_priority) {
            Some(rest) => rest,
            None => self.read_time(text)?,
        };
        let mut parts = rest.splitn(5, ' ');
        self.host = Some(parts.next()?).filter(|host| names_a_host(host));
        self.program = Some(parts.next()?).filter(|program| *program != "-").unwrap_or_default();
        self.pid = parts.next()?.parse().ok();
        let after_message_id = parts.nth(1)?;
        self.message =
            after_structured_data(after_message_id).trim_ascii_start().trim_start_matches('\u{feff}');
        Some(self)
    }

    fn read_time(&mut self, text: &'a str) -> Option<&'a str> {
        let rest = match Stamp::parse(text).or_else(|| unix_time(text)) {
            Some((stamp, rest)) => {
                self.stamp = Some(stamp);
                rest.strip_prefix(':').unwrap_or(rest)
            }
            None => after_uptime(text)?,
        };
        Some(rest.strip_prefix([' ', '\t'])?.trim_ascii_start())
    }

    fn skip_priority(&mut self, mut text: &'a str) -> &'a str {
        for _ in 0..MAX_ADDED_WORDS {
            let (first, rest) = word(text);
            match Priority::from_word(first) {
                Some(Priority::Whole) => self.has_priority = true,
                Some(Priority::Level) => self.has_bare_level = true,
                // In `mail info sshd[7]:` it is the host.
                Some(Priority::Facility)
                    if Priority::from_word(word(rest).0) == Some(Priority::Level)
                        && !is_tag(word(rest).1) => {}
                _ => break,
            }
            text = rest;
        }
        text
    }

    fn read_host(&mut self, text: &'a str) -> &'a str {
        if is_tag(text) || text.starts_with("--- ") || text.starts_with("last message repeated ") {
            return text;
        }
        let (names, rest) = word(text);
        // syslog-ng writes `source@host`, or `host/relay`.
        let name = &names[names.bytes().rposition(|byte| byte == b'@').map_or(0, |at| at + 1)..];
        let name = &name[..name.bytes().position(|byte| byte == b'/').unwrap_or(name.len())];
        self.host = Some(name).filter(|name| names_a_host(name));
        rest
    }

    /// Passes a priority or the sender's address. Words that could start a message are passed only if a tag follows.
    fn skip_to_tag(&mut self, mut text: &'a str) -> &'a str {
        let mut ahead = text;
        let mut has_bare_level = false;
        for _ in 0..=MAX_ADDED_WORDS {
            if let Some(rest) = priority::after_number(ahead).filter(|rest| is_tag(rest)) {
                self.has_priority = true;
                ahead = rest;
            }
            let (first, rest) = word(ahead);
            match Priority::from_word(first) {
                Some(Priority::Whole) => {
                    self.has_priority = true;
                    text = rest;
                }
                Some(priority) => has_bare_level |= priority == Priority::Level,
                None if is_tag(ahead) => {
                    self.has_bare_level |= has_bare_level;
                    return ahead;
                }
                None if first.trim_matches(['(', ')', '[', ']']).parse::<IpAddr>().is_ok() => {}
                None if priority::is_part(first) => has_bare_level = true,
                None => break,
            }
            ahead = rest;
        }
        text
    }
}

/// RFC 6587 puts the message's length before its priority.
fn without_octet_count(line: &str) -> &str {
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    rest.strip_prefix(' ').filter(|_| rest.len() < line.len()).unwrap_or(line)
}

/// `1709284502.250000`, from `journalctl -o short-unix`, or the same without the fraction.
fn unix_time(text: &str) -> Option<(Stamp, &str)> {
    let (count, rest) = text.split_at(text.bytes().take(18).position(|byte| byte == b' ')?);
    let fits = count.len() == 10 || count.len() == 17 && count.as_bytes()[10] == b'.';
    Some((fits.then(|| Stamp::from_unix(count))??, rest))
}

/// What follows `[ 4316.084359]`, or `[ 4316.084359 < 0.000100 >]` from `journalctl -o short-delta`.
fn after_uptime(text: &str) -> Option<&str> {
    let (inside, rest) = text.strip_prefix('[')?.split_once(']')?;
    let (seconds, microseconds) = word(inside.trim_ascii_start()).0.split_once('.')?;
    (seconds.parse::<u32>().is_ok() && microseconds.len() == 6 && microseconds.parse::<u32>().is_ok())
        .then_some(rest)
}

/// Whether the first word is `name:` or `name[pid]`.
fn is_tag(text: &str) -> bool {
    let (first, _) = word(text);
    let has_pid = || first.bytes().position(|byte| byte == b'[').is_some_and(|at| at > 0);
    first.ends_with(':') && !first.ends_with("::") || has_pid() && tagged(text).is_some()
}

/// Reads `name: text` or `name[pid]: text`. macOS allows spaces in the name and remarks after the pid.
pub(crate) fn tagged(text: &str) -> Option<(&str, Option<u32>, &str)> {
    let end = text.bytes().take(MAX_TAG_LEN).position(|byte| matches!(byte, b':' | b'['))?;
    let (name, rest) = text.split_at(end);
    // A message with no tag can be JSON, XML or another syslog line.
    if name.bytes().any(|byte| matches!(byte, b'{' | b'<' | b'"' | b'\t')) {
        return None;
    }
    if let Some(message) = rest.strip_prefix(':') {
        let is_time_or_address = message.starts_with(':')
            || name.starts_with(|first: char| first.is_ascii_digit()) && !message.starts_with(' ');
        return (!name.contains(' ') && !is_time_or_address)
            .then(|| (name, None, message.trim_ascii_start()));
    }
    let (pid, rest) = rest.strip_prefix('[').filter(|_| !name.is_empty())?.split_once(']')?;
    let message = match rest.split_once(':') {
        // The services of ESXi 7 write no colon.
        _ if rest.starts_with(" [Originator@") => rest,
        Some((remark, message)) if remark.is_empty() || remark.ends_with(['>', ')']) => message,
        Some((remark, message)) if priority::is_part(remark) => message,
        _ => return None,
    };
    Some((name, Some(pid.parse().ok()?), message.trim_ascii_start()))
}

/// Solaris starts each message with `[ID 800047 auth.info]`, and some templates with the priority alone.
fn without_priority<'a>(program: &str, message: &'a str) -> &'a str {
    let after_id = message.strip_prefix("[ID ").map(|rest| word(rest).1);
    let (first, rest) = word(after_id.unwrap_or(message));
    match Priority::from_word(first) {
        Some(Priority::Whole) => rest,
        // Other programs, such as NetworkManager, write a level of their own there.
        Some(Priority::Level) if first.starts_with(['<', '[']) && messages::is_decoded(program, rest) => rest,
        _ => message,
    }
}

/// Skips `-` or `[id name="value"]…`, where a value may hold `\]`.
fn after_structured_data(text: &str) -> &str {
    if !text.starts_with('[') {
        return text.strip_prefix('-').unwrap_or(text);
    }
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b']' && !escaped && !text[at + 1..].starts_with('[') {
            return &text[at + 1..];
        }
        escaped = byte == b'\\' && !escaped;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_with_one_deciding_start_have_one_host() {
        let endings = ["sshd[7]: a", "info sshd[7]: a", "message repeated 2 times", "x]: a", ""];
        let mut starts = 0;
        for word in ["web01", "last", "mail", "a[7", "src@web01", "web01/relay", "2025", "kernel:"] {
            let lines = endings.map(|ending| format!("Mar  1 09:15:02 {word} {ending}"));
            let host_of = |line| Header::parse(line).and_then(|header| header.host);
            for line in &lines {
                if Header::parse(line).is_some_and(|header| header.deciding_start(line).is_some()) {
                    assert!(lines.iter().all(|other| host_of(other) == host_of(line)), "{line}");
                    starts += 1;
                }
            }
        }
        assert_eq!(starts, endings.len());
    }
}
