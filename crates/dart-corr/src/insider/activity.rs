//! Reads what was done with files, whichever artifact shows it.
//!
//! A fact has no room for a volume, an earlier name or a parent folder, so this asks the timeline itself.

use dart_core::Time;
use dart_store::{Coverage, Result, Timeline};
use serde::Deserialize;

use super::catalogue;
use crate::analyses::query_rows;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Opened,
    Created,
    Renamed,
    Deleted,
    /// A sync client logged that it sent the file.
    Uploaded,
    /// A sync client names the file, and does not say which way it went.
    Synced,
    Mailed,
    Ran,
    Visited,
    Attached,
    /// It shows who was at work, and on which host.
    LoggedOn,
}

impl Kind {
    pub(super) fn is_about_a_file(self) -> bool {
        !matches!(self, Self::Ran | Self::Visited | Self::Attached | Self::LoggedOn)
    }
}

/// One thing that was done with a file, or with a program, site or disk that can carry files off.
#[derive(Clone, Debug, Deserialize)]
pub struct FileActivity {
    #[serde(rename = "ref")]
    pub(super) reference: String,
    pub(super) host: Option<String>,
    pub(super) time: Time,
    pub(super) is_assumed: Option<bool>,
    pub(super) log: String,
    pub(super) kind: Kind,
    pub(super) user: Option<String>,
    /// The file, program, address or device, as the record spells it.
    pub(super) object: String,
    /// The name that a renamed file had, and the record of that.
    pub(super) earlier: Option<String>,
    pub(super) earlier_ref: Option<String>,
    /// The folder of a file whose record has only its name, and the record of that.
    pub(super) folder: Option<String>,
    pub(super) folder_ref: Option<String>,
    pub(super) drive_type: Option<String>,
    /// The volume's serial number.
    pub(super) serial: Option<String>,
    /// The volume's label, the share, the sync account or the mail's first recipient.
    pub(super) label: Option<String>,
    /// When the file was created, if its times are those of a copy.
    pub(super) copied_at: Option<Time>,
    /// Who sent a mail, and the record of the message.
    pub(super) sender: Option<String>,
    pub(super) message_ref: Option<String>,
}

impl FileActivity {
    pub(super) fn seconds(&self) -> i64 {
        self.time.unix_seconds()
    }

    /// The file's path, as far as it is known.
    pub(super) fn path(&self) -> String {
        match &self.folder {
            Some(folder) => format!("{folder}\\{}", self.object),
            None => self.object.clone(),
        }
    }
}

/// All such activity of a case, in order of time.
pub fn file_activity(timeline: &Timeline, coverage: &[Coverage]) -> Result<Vec<FileActivity>> {
    const QUERY: &str = include_str!("activity.sql");
    // The query reads events, downloads and the artifacts that it names. Over other logs it would only take time.
    let is_named = |held: &Coverage| {
        held.artifact.ends_with("_downloads") || QUERY.contains(&format!("'{}'", held.artifact))
    };
    let has_artifacts = coverage.iter().any(is_named);
    if !has_artifacts && coverage.iter().all(|held| held.event_ids.is_empty()) {
        return Ok(Vec::new());
    }
    let values = [
        catalogue::data_pattern(),
        catalogue::program_pattern(),
        catalogue::visit_pattern(),
        has_artifacts.to_string(),
    ];
    query_rows(timeline, QUERY, &values)
}
