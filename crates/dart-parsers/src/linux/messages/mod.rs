//! What the messages of authentication, account and scheduling programs mean, in whichever log they are found.

mod artifacts;
mod patterns;

use std::net::IpAddr;
use std::sync::OnceLock;

pub(crate) use artifacts::{AUTH_LOG, CRON_LOG, SYSLOG};
use dart_core::Record;
use regex::Regex;

use crate::framework::{Envelope, Result, Router};

/// The kind of program that wrote a message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Auth,
    Cron,
    Other,
}

impl Topic {
    /// The kind of record that such a message gives in a text log.
    pub(crate) fn artifact(self) -> &'static str {
        match self {
            Self::Auth => AUTH_LOG.name,
            Self::Cron => CRON_LOG.name,
            Self::Other => SYSLOG.name,
        }
    }
}

/// A message and its meaning. Each named group of the expression becomes a field.
struct Pattern {
    action: &'static str,
    expression: &'static str,
}

/// The patterns of one program, best first, compiled when its first message is met.
struct PatternSet {
    topic: Topic,
    patterns: &'static [Pattern],
    compiled: OnceLock<Vec<(&'static str, Regex)>>,
}

impl PatternSet {
    const fn new(topic: Topic, patterns: &'static [Pattern]) -> Self {
        Self { topic, patterns, compiled: OnceLock::new() }
    }

    fn find(&self, message: &str) -> Option<&(&'static str, Regex)> {
        let compile = |pattern: &Pattern| {
            Some((pattern.action, Regex::new(&format!("(?s)^(?:{})$", pattern.expression)).ok()?))
        };
        let compiled = self.compiled.get_or_init(|| self.patterns.iter().filter_map(compile).collect());
        compiled.iter().find(|(_, regex)| regex.is_match(message))
    }
}

/// Adds `action`, `count` and the message's details to a record. `count` is how often the message was sent.
pub(crate) fn decode<'a>(record: &mut Record<'a>, program: &str, message: &'a str, count: u64) -> Topic {
    let message = message.trim_end_matches('\0').trim_ascii();
    let patterns = patterns::for_program(program, message);
    let found = patterns.and_then(|patterns| patterns.find(message));
    if let Some((action, regex)) = found {
        record.push("action", *action);
        let groups = regex.captures(message);
        for (index, name) in regex.capture_names().enumerate() {
            if let Some((name, group)) = name.zip(groups.as_ref().and_then(|groups| groups.get(index))) {
                push_detail(record, name, group.as_str());
            }
        }
    }
    if found.is_some() || count != 1 {
        record.push("count", count);
    }
    patterns.map_or(Topic::Other, |patterns| patterns.topic)
}

/// Whether [`decode`] knows the program that sent this message.
pub(crate) fn is_decoded(program: &str, message: &str) -> bool {
    patterns::for_program(program, message).is_some()
}

/// Offers a program's message to the parsers of other logs, and says whether one took it.
pub(crate) fn offer(router: &mut Router<'_>, message: &str, envelope: &Envelope<'_>) -> Result<bool> {
    match envelope.program {
        // sshd and sudo quote what a stranger typed, which must not pass for a line of another log.
        program if is_decoded(program, message) => Ok(false),
        // journald leaves only this name to show that `PATH item=0 …` is an audit record.
        "audit" if message.starts_with(|first: char| first.is_ascii_uppercase()) => {
            router.offer(&format!("audit: {message}"), envelope)
        }
        _ => router.offer(message, envelope),
    }
}

fn push_detail<'a>(record: &mut Record<'a>, name: &'static str, text: &'a str) {
    match (name, text.parse::<u32>()) {
        _ if text.is_empty() => {}
        ("remote", _) => push_remote(record, text),
        ("port" | "uid" | "gid", Ok(number)) => record.push(name, number),
        _ => record.push(name, text),
    }
}

/// Adds the other end of a connection: as `address` when it is one, otherwise as `remote_host`.
pub(crate) fn push_remote<'a>(record: &mut Record<'a>, remote: &'a str) {
    let without_interface = remote.split('%').next().unwrap_or_default();
    match without_interface.parse::<IpAddr>() {
        Ok(IpAddr::V4(_)) => record.push("address", without_interface),
        Ok(address) => record.push("address", address.to_canonical().to_string()),
        Err(_) => record.push("remote_host", remote),
    }
}
