//! Masks passwords and tokens in whatever is passed on.

mod patterns;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::net::IpAddr;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use serde_json::{Map, Value};

use crate::Time;

/// What stands in a secret's place.
pub const MASK: &str = "[redacted]";
const MIN_DISTINCTIVE_BYTES: usize = 8;
const MAX_REPEATED_BYTES: usize = 256;
/// What leads from a copy back to the evidence. An intruder must not erase these by using one as a password.
const IDENTIFIERS: [&str; 8] = ["audit_id", "host", "id", "ref", "refs", "sha256", "source", "techniques"];
/// The fields of a registry record that name a value, and those that hold its data.
const REGISTRY_NAMES: [&str; 4] = ["TargetObject", "ObjectValueName", "name", "value_name"];
const REGISTRY_DATA: [&str; 5] = ["Details", "NewValue", "OldValue", "data", "value"];

/// Masks a secret where its surroundings show what it is, and wherever one that it has learned is repeated.
///
/// One that has seen `net user kim Wint3r-77 /add` also masks the password in `Failed logon of Wint3r-77`.
#[derive(Default)]
pub struct Masker {
    repeats: Option<(AhoCorasick, Vec<Repeat>)>,
}

/// One way in which a secret may turn up again.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Repeat {
    text: String,
    /// How many bytes at each end are only context.
    before: usize,
    after: usize,
}

impl Masker {
    /// Learns the secrets in these texts.
    pub fn from_texts<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        Self::from_repeats(texts.into_iter().flat_map(repeats_of).collect())
    }

    fn from_repeats(repeats: BTreeSet<Repeat>) -> Self {
        if repeats.is_empty() {
            return Self::default();
        }
        let automaton = AhoCorasick::new(repeats.iter().map(|repeat| &repeat.text)).ok();
        Self { repeats: automaton.map(|automaton| (automaton, Vec::from_iter(repeats))) }
    }

    /// Learns the secrets in every text of a JSON value.
    pub fn from_json(value: &Value) -> Self {
        Self::from_texts(texts_in(value).collect::<foldhash::HashSet<_>>())
    }

    /// The same for many values, each of which is dropped before the next is made.
    pub fn from_each(values: impl IntoIterator<Item = Value>) -> Self {
        let mut seen = foldhash::HashSet::<Box<str>>::default();
        let mut repeats = BTreeSet::new();
        for value in values {
            for text in texts_in(&value) {
                if !seen.contains(text) {
                    seen.insert(text.into());
                    repeats.extend(repeats_of(text));
                }
            }
        }
        Self::from_repeats(repeats)
    }

    /// The text with [`MASK`] in place of each secret.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        masked(text, self.find(text))
    }

    /// Masks every text of a JSON value, and each member that is named like a secret.
    pub fn mask_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(masked) = self.mask(text) {
                    *text = masked;
                }
            }
            Value::Array(items) => {
                mask_arguments(items);
                items.iter_mut().for_each(|item| self.mask_json(item));
            }
            Value::Object(members) => self.mask_members(members),
            _ => {}
        }
    }

    fn mask_members(&self, members: &mut Map<String, Value>) {
        let mut value_names = REGISTRY_NAMES.iter().filter_map(|name| members.get(*name)?.as_str());
        let holds_secret_data = value_names.any(patterns::is_secret_name);
        for (name, member) in members {
            let name = name.as_str();
            let is_set =
                member.as_str().map_or(!member.is_null() && !member.is_boolean(), patterns::may_be_secret);
            if is_set
                && (patterns::is_secret_name(name) || holds_secret_data && REGISTRY_DATA.contains(&name))
            {
                *member = MASK.into();
            } else if IDENTIFIERS.contains(&name) {
                Self::default().mask_json(member);
            } else {
                self.mask_json(member);
            }
        }
    }

    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = patterns::find(text);
        let Some((automaton, repeats)) = &self.repeats else { return found };
        for hit in automaton.find_overlapping_iter(text) {
            let Repeat { before, after, .. } = repeats[hit.pattern()];
            let is_joined = text[..hit.start()].ends_with(char::is_alphanumeric)
                || text[hit.end()..].starts_with(char::is_alphanumeric);
            if (before > 0 || !is_joined) && text.parse::<Time>().is_err() {
                found.push(hit.start() + before..hit.end() - after);
            }
        }
        found
    }
}

fn texts_in(value: &Value) -> impl Iterator<Item = &str> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                Value::String(text) => return Some(text.as_str()),
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => pending.extend(members.values()),
                _ => {}
            }
        }
    })
}

fn masked(text: &str, mut secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    if secrets.is_empty() {
        return text.into();
    }
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::new();
    let mut done = 0;
    for secret in secrets {
        if secret.start > done || masked.is_empty() {
            masked.extend([&text[done..secret.start], MASK]);
        }
        done = done.max(secret.end);
    }
    (masked + &text[done..]).into()
}

/// A list of words may be one command line, whose password shows only beside the other words.
fn mask_arguments(items: &mut [Value]) {
    let Some(words) = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() else { return };
    if words.len() < 2 || words[0].contains(' ') {
        return;
    }
    let secrets = patterns::find(&words.join(" "));
    let mut start = 0;
    for item in items {
        let word = item.as_str().unwrap_or_default();
        let end = start + word.len();
        let own = secrets.iter().filter(|secret| (start..end).contains(&secret.start));
        let own: Vec<_> = own.map(|secret| secret.start - start..end - start).collect();
        if !own.is_empty() {
            *item = masked(word, own).into();
        }
        start = end + 1;
    }
}

fn repeats_of(text: &str) -> Vec<Repeat> {
    let mut repeats = Vec::new();
    let found = patterns::find(text);
    let rest = masked(text, found.clone());
    for secret in found.into_iter().map(|at| text[at].trim_matches(['"', '\'', '\\', ' '])) {
        if secret.is_empty() || secret.len() > MAX_REPEATED_BYTES {
            continue;
        }
        // The audit daemon's raw line has each argument again, quoted or in hex.
        repeats.push(Repeat { text: format!("=\"{secret}\""), before: 2, after: 1 });
        let hex = hex::encode_upper(secret);
        if hex.len() >= MIN_DISTINCTIVE_BYTES {
            // After a space, a NUL, `-p`, `:` or `=`, or as a whole argument.
            for lead in ["20", "00", "70", "3A", "3D", "="] {
                repeats.push(Repeat { text: format!("{lead}{hex}"), before: lead.len(), after: 0 });
            }
        }
        // A password that is the account's name too must not hide the account.
        if is_distinctive(secret) && !rest.contains(secret) {
            repeats.push(Repeat { text: secret.to_owned(), before: 0, after: 0 });
        }
    }
    repeats
}

/// Whether a secret can be masked wherever it stands, without hiding a word, an address, a file or a hash.
fn is_distinctive(secret: &str) -> bool {
    let has = |class: fn(char) -> bool| secret.contains(class);
    let is_mixed = has(char::is_alphabetic) && has(char::is_numeric)
        || has(char::is_uppercase) && has(|character| character.is_ascii_punctuation());
    let is_name = secret.rsplit_once('.').is_some_and(|(_, end)| {
        (2..=7).contains(&end.len()) && end.starts_with(char::is_lowercase) && !secret.contains(['!', '#'])
    });
    let is_hash = secret.len() >= 32 && secret.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_place = secret.contains(['/', '\\']) || secret.parse::<IpAddr>().is_ok();
    secret.len() >= MIN_DISTINCTIVE_BYTES && is_mixed && !is_name && !is_hash && !is_place
}

#[cfg(test)]
mod tests;
