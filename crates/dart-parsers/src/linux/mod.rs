//! Linux and Unix logs and configuration.

pub(crate) mod messages;
pub(crate) mod stamp;
pub(crate) mod years;

crate::framework::parser_modules! {
    mod journal::*;
    mod wtmpdb;
    mod lastlog::*;
    mod utmp;
    mod auditd;
    mod shell_history;
    mod config::*;
    mod packages;
    mod sudo;
    pub(crate) mod syslog;
}

/// Names that every machine answers to say nothing about which one wrote a record.
pub(crate) fn names_a_host(name: &str) -> bool {
    !matches!(name, "" | "-" | "localhost" | "localhost.localdomain" | "(none)")
}

/// The first word of `text`, and what follows it.
pub(crate) fn word(text: &str) -> (&str, &str) {
    let (first, rest) =
        text.split_at(text.bytes().position(|byte| matches!(byte, b' ' | b'\t')).unwrap_or(text.len()));
    (first, rest.trim_ascii_start())
}
