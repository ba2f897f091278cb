//! Named lists of values, which rules use through the placeholders of Sigma's `expand`.

use std::collections::BTreeMap;

use rsigma_parser::{SigmaString, SigmaValue, SpecialChar, StringPart};
use serde::Deserialize;

use crate::files::RuleFile;
use crate::rule::Skipped;

/// Lists can name one another this deep, which also ends a circle.
const MAX_DEPTH: usize = 8;
/// Of one list, and of one value with several placeholders.
const MAX_VALUES: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListFile {
    lists: BTreeMap<String, Vec<Entry>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an entry is a text, a whole number, or {list: NAME}")]
enum Entry {
    Text(String),
    Number(i64),
    List { list: String },
}

#[derive(Default)]
pub(crate) struct Lists(BTreeMap<String, Vec<Entry>>);

enum Piece {
    Text(String),
    Placeholder(String),
}

impl Lists {
    /// Lists of one name add up, so a site can extend a built-in one.
    pub fn read(files: &[RuleFile], skipped: &mut Vec<Skipped>) -> Self {
        let mut all = Self::default();
        for file in files {
            let Some(text) = file.text_with_key("lists:") else { continue };
            match serde_yaml::from_str(text) {
                Ok(ListFile { lists }) => {
                    lists
                        .into_iter()
                        .for_each(|(name, entries)| all.0.entry(name).or_default().extend(entries));
                }
                Err(error) => skipped.push(Skipped::new(&file.name, "", error.to_string())),
            }
        }
        all
    }

    /// The values that one with placeholders stands for. In a pattern, a placeholder is any one of its list.
    pub fn expand(&self, value: SigmaValue, is_pattern: bool) -> Result<Vec<SigmaValue>, String> {
        let SigmaValue::String(template) = &value else { return Ok(vec![value]) };
        let mut values = vec![SigmaString::from_raw("")];
        for piece in pieces(&template.original) {
            let choices = match piece {
                Piece::Text(text) if is_pattern => vec![SigmaString::from_raw(&text)],
                Piece::Text(text) => vec![SigmaString::new(&text)],
                Piece::Placeholder(name) if is_pattern => vec![any_of(&self.values(&name, 0)?)],
                Piece::Placeholder(name) => self.values(&name, 0)?,
            };
            if values.len().saturating_mul(choices.len()) > MAX_VALUES {
                return Err(format!("`{template}` stands for more than {MAX_VALUES} values"));
            }
            values = values.iter().flat_map(|start| choices.iter().map(|end| joined(start, end))).collect();
        }
        Ok(values.into_iter().map(SigmaValue::String).collect())
    }

    fn values(&self, name: &str, depth: usize) -> Result<Vec<SigmaString>, String> {
        let entries = self.0.get(name).filter(|entries| !entries.is_empty());
        let entries = entries.ok_or_else(|| format!("no list gives values to the placeholder `%{name}%`"))?;
        let mut values = Vec::new();
        for entry in entries {
            match entry {
                Entry::Text(text) => values.push(SigmaString::new(text)),
                Entry::Number(number) => values.push(SigmaString::new(&number.to_string())),
                Entry::List { list } if depth < MAX_DEPTH && values.len() < MAX_VALUES => {
                    values.extend(self.values(list, depth + 1)?);
                }
                Entry::List { .. } => return Err(format!("the list `{name}` includes itself, or too much")),
            }
        }
        Ok(values)
    }
}

/// Splits at each `%name%`. `\%` is a percent sign, and `\\%name%` a backslash before a placeholder.
fn pieces(template: &str) -> Vec<Piece> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
    let mut pieces = Vec::new();
    let mut text = String::new();
    let mut rest = template;
    while let Some(next) = rest.chars().next() {
        let placeholder = rest.strip_prefix('%').and_then(|after| after.split_once('%'));
        if let Some((name, after)) = placeholder.filter(|(name, _)| is_name(name)) {
            pieces.extend([Piece::Text(std::mem::take(&mut text)), Piece::Placeholder(name.to_owned())]);
            rest = after;
        } else if let Some(after) = rest.strip_prefix(r"\%") {
            text.push('%');
            rest = after;
        } else {
            let length = if rest.starts_with(r"\\") { 2 } else { next.len_utf8() };
            text.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    pieces.push(Piece::Text(text));
    pieces
}

fn joined(start: &SigmaString, end: &SigmaString) -> SigmaString {
    let mut parts = start.parts.clone();
    for part in &end.parts {
        match (parts.last_mut(), part) {
            (Some(StringPart::Plain(last)), StringPart::Plain(text)) => last.push_str(text),
            _ => parts.push(part.clone()),
        }
    }
    SigmaString { parts, original: format!("{start}{end}") }
}

fn any_of(values: &[SigmaString]) -> SigmaString {
    let part = |part: &StringPart| match part {
        StringPart::Plain(text) => regex_syntax::escape(text),
        StringPart::Special(SpecialChar::WildcardMulti) => ".*".to_owned(),
        StringPart::Special(SpecialChar::WildcardSingle) => ".".to_owned(),
    };
    let choices: Vec<String> = values.iter().map(|value| value.parts.iter().map(part).collect()).collect();
    SigmaString::from_raw(&format!("(?:{})", choices.join("|")))
}
