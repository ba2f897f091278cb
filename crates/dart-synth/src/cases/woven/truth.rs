//! What really happened in a woven case, noted as it is written.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::cases::{Case, Files};

/// What a report's first page must get right.
pub(super) struct Story<'a> {
    pub(super) entry: &'a str,
    pub(super) first_time: Timestamp,
    pub(super) entry_markers: &'a [&'a dyn ToString],
    pub(super) accounts: &'a [&'a dyn ToString],
    pub(super) addresses: &'a [&'a dyn ToString],
    pub(super) hosts: &'a [&'a dyn ToString],
    /// The kind and value of the one indicator from which the rest should follow.
    pub(super) lead: (&'a str, &'a str),
}

#[derive(Default)]
pub(super) struct Truth {
    steps: Vec<Value>,
    look_alikes: Vec<Value>,
    bystanders: Vec<String>,
}

fn texts(values: &[&dyn ToString]) -> Vec<String> {
    values.iter().map(|value| value.to_string()).collect()
}

impl Truth {
    /// A step of the intrusion. No honest record may hold one of its indicators.
    pub(super) fn step(&mut self, title: &str, technique: &str, indicators: &[&dyn ToString]) {
        let id = format!("T-{:03}", self.steps.len() + 1);
        let indicators = texts(indicators);
        self.steps
            .push(json!({ "id": id, "title": title, "techniques": [technique], "indicators": indicators }));
    }

    /// Something that looks suspicious and must not be blamed.
    pub(super) fn look_alike(&mut self, title: &str, indicators: &[&dyn ToString]) {
        self.look_alikes.push(json!({ "title": title, "indicators": texts(indicators) }));
    }

    /// Accounts, addresses and names that a report must not give as the intruder's.
    pub(super) fn bystanders(&mut self, names: &[&dyn ToString]) {
        self.bystanders.extend(texts(names));
    }

    /// It has no story, since there is nothing to tell.
    pub(super) fn clean(self, title: &str, files: Files) -> Case {
        let mut case = Case::new(title, "clean", files);
        case.truth["benign"] = self.look_alikes.into();
        case
    }

    pub(super) fn compromised(mut self, story: &Story<'_>, files: Files) -> Case {
        let accounts = texts(story.accounts);
        self.bystanders.retain(|name| !accounts.contains(name));
        let mut case = Case::new(story.entry, "compromised", files);
        case.truth["findings"] = self.steps.into();
        case.truth["benign"] = self.look_alikes.into();
        case.truth["story"] = json!({
            "first_time": story.first_time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
            "entry": story.entry,
            "entry_markers": texts(story.entry_markers),
            "accounts": accounts,
            "addresses": texts(story.addresses),
            "hosts": texts(story.hosts),
            "benign": self.bystanders,
            "lead": { story.lead.0: story.lead.1 },
        });
        case
    }
}
