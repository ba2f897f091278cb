//! The facility and level that a daemon may write among the first words of a line.

/// The names of RFC 5424's table 1 in the usual daemons, apart from `local0` to `local7`.
#[rustfmt::skip]
const FACILITIES: [&str; 19] = [
    "kern", "kernel", "user", "mail", "daemon", "auth", "security", "syslog", "lpr", "news", "uucp", "cron",
    "authpriv", "ftp", "ntp", "audit", "console", "clock", "system",
];
/// Those of table 2, and those that programs write in their own logs, which must not pass for a host.
#[rustfmt::skip]
const LEVELS: [&str; 20] = [
    "emerg", "emergency", "panic", "alert", "crit", "critical", "fatal", "err", "error", "warn", "warning", "notice",
    "info", "informational", "information", "debug", "trace", "verbose", "ddebug", "subdebug",
];
const MAX_WORD_BYTES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Priority {
    /// Both parts, which only syslog writes: `<38>`, `auth.info`, `auth.info<38>`, `<4.6>`, AIX's
    /// `auth|security:info` or ESXi's `In(38)`.
    Whole,
    /// A word that could also be the name of a host.
    Facility,
    Level,
}

impl Priority {
    pub(super) fn from_word(word: &str) -> Option<Self> {
        if word.len() > MAX_WORD_BYTES || word.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        // Most words that are asked about are a tag. One is a priority only with more marks in it, as `auth.info:` has.
        let is_mark = |byte| matches!(byte, b'.' | b':' | b'/' | b'<');
        if word.strip_suffix(':').is_some_and(|name| !name.bytes().any(is_mark)) {
            return None;
        }
        if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return if is_level(word) {
                Some(Self::Level)
            } else {
                is_facility(word).then_some(Self::Facility)
            };
        }
        let inner = word.trim_matches(['[', ']', '<', '>', ':', ',']);
        let name = inner.split_once('<').map_or(inner, |(name, _number)| name);
        let is_named = name
            .rsplit_once(['.', ':', '/'])
            .is_some_and(|(facilities, level)| is_level(level) && facilities.split('|').all(is_facility));
        if is_named || word.starts_with('<') && inner.split('.').all(is_small_number) || is_from_esxi(word) {
            Some(Self::Whole)
        } else if word.ends_with(':') {
            // `cron:` and `kernel:` are the names of programs.
            None
        } else if is_level(inner) {
            Some(Self::Level)
        } else {
            is_facility(inner).then_some(Self::Facility)
        }
    }
}

/// Whether a word holds nothing but names and numbers of priorities, as `auth,info`, `[4.6]` or `level=info` do.
/// A host can be named so too, so this is asked only of the words after the host.
pub(super) fn is_part(word: &str) -> bool {
    let is_label = |name: &str| matches!(name, "facility" | "level" | "severity" | "priority" | "pri");
    let is_known =
        |name: &str| is_small_number(name) || is_level(name) || is_facility(name) || is_label(name);
    let names = || word.split(|character: char| !character.is_alphanumeric()).filter(|name| !name.is_empty());
    word.len() <= MAX_WORD_BYTES && names().next().is_some() && names().all(is_known)
}

/// The text after a leading `<38>`, which has no space after it.
pub(super) fn after_number(text: &str) -> Option<&str> {
    let (number, rest) = text.strip_prefix('<')?.split_once('>')?;
    is_small_number(number).then_some(rest)
}

fn is_small_number(text: &str) -> bool {
    text.parse::<u8>().is_ok()
}

fn is_level(word: &str) -> bool {
    LEVELS.iter().any(|level| level.eq_ignore_ascii_case(word))
}

fn is_facility(word: &str) -> bool {
    let is_local = word.len() == 6 && word.as_bytes()[..5].eq_ignore_ascii_case(b"local");
    is_local || FACILITIES.iter().any(|facility| facility.eq_ignore_ascii_case(word))
}

/// Two letters of the level, then the priority in brackets. `[+]` marks a line that continues a message.
fn is_from_esxi(word: &str) -> bool {
    let parts = word.trim_end_matches("[+]").strip_suffix(')').and_then(|rest| rest.split_once('('));
    parts.is_some_and(|(level, number)| level.len() == 2 && is_small_number(number))
}
