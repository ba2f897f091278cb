//! The logs that an intrusion would show in, that the host had, and that could not be read.

use std::collections::HashSet;

use dart_core::{FileEntry, FileStatus, MissingItem};

use crate::Case;
use crate::recovered::RecoveredFile;
use crate::repeats::without_drive;

/// How the names of the key event logs begin, in lowercase.
const EVENT_LOGS: [&str; 7] = [
    "security",
    "archive-security",
    "system",
    "microsoft-windows-sysmon",
    "sysmon",
    "microsoft-windows-powershell",
    "windows powershell",
];
/// Windows XP's names for the Security and System logs.
const LEGACY_EVENT_LOGS: [&str; 2] = ["secevent.evt", "sysevent.evt"];
/// Names that only a log has. A rotated log adds a number or a date to its name.
const TEXT_LOGS: [&str; 6] =
    ["auth.log", "audit.log", "access.log", "access_log", "system.log", "system.journal"];
/// Names that configuration files and programs have too.
const SYSTEM_LOGS: [&str; 3] = ["secure", "messages", "syslog"];
/// The folders that key logs lie in. `*` is any one name.
const LOG_FOLDERS: [&str; 9] = [
    "windows/system32/winevt/logs",
    "windows/system32/config",
    "inetpub/logs/logfiles/*",
    "private/var/log",
    "var/log/audit",
    "var/log/journal/*",
    "var/log/apache2",
    "var/log/httpd",
    "var/log/nginx",
];
/// A host's own top folders lie no deeper than this, as in `ws01/C/Windows`.
const MAX_TOP_DEPTH: usize = 3;
/// One part in this many is much of a log, or of the evidence.
const MUCH: u64 = 4;

impl Case {
    /// While there is any, the evidence cannot show that nothing happened.
    pub fn unread_key_logs(&self) -> Vec<String> {
        self.reasoning.unread_key_logs.get_or_init(|| self.find_unread_key_logs()).clone()
    }

    fn find_unread_key_logs(&self) -> Vec<String> {
        let has_security_log = self.coverage().iter().any(|held| held.channel.as_deref() == Some("Security"));
        let is_key = |file: &FileEntry| {
            // An event log that was renamed, and of which nothing could be read, may be the Security log.
            let may_be_security = file.format.as_deref() == Some("evtx") && !has_security_log;
            // The examiner wrote a layout for it.
            let is_described = file.format.as_deref() == Some("custom_log");
            is_key_log(&file.path)
                || is_described
                || may_be_security && file.outcome.status == FileStatus::Failed
        };
        let files = &self.manifest().files;
        let unknown_logs_are_much = are_unknown_logs_much_of(files);
        let read: HashSet<_> =
            files.iter().filter(|it| is_key_log(&it.path) && !is_unread(it)).map(live_path).collect();
        let is_only_copy = |log: &FileEntry| is_key_log(&log.path) && !read.contains(&live_path(log));
        // What is recovered comes on top of what the host still had, and is often in pieces.
        let files =
            files.iter().filter(|file| file.recovered.is_none() || is_only_copy(file)).filter(|file| {
                is_unread(file) && is_key(file)
                    || is_half_read(file)
                    || unknown_logs_are_much && file.outcome.line_shape.is_some()
            });
        let is_unlisted =
            |file: &&FileEntry| file.sha256.is_none() && file.outcome.status == FileStatus::Failed;
        let folders = self.manifest().files.iter().filter(is_unlisted).filter(|it| leads_to_logs(&it.path));
        let folders = folders.map(|folder| format!("any in {}", folder.path));
        let lost = self.manifest().absent.iter().filter_map(lost_logs);
        files.map(|file| file.path.clone()).chain(folders).chain(lost).collect()
    }
}

/// The key logs that went missing with an item, in words.
fn lost_logs(item: &MissingItem) -> Option<String> {
    let path = item.path.as_ref().unwrap_or(&item.what);
    if item.may_hold_logs || item.kind.is_loss() && leads_to_logs(path) {
        return Some(format!("any in {}", item.what));
    }
    (item.kind.is_loss() && is_key_log(path)).then(|| item.what.clone())
}

/// Whether it is a folder that key logs lie in, or one above that.
fn leads_to_logs(path: &str) -> bool {
    let path = path.to_lowercase();
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let starts_folder = |ending: &[&str], folder: &str| {
        let mut names = folder.split('/');
        ending.iter().all(|part| names.next().is_some_and(|name| name == "*" || name == *part))
    };
    // One name alone, such as `Windows`, is also found deep in other places.
    let shortest = if parts.len() <= MAX_TOP_DEPTH { 1 } else { 2 };
    let mut endings = (shortest..=parts.len()).map(|length| &parts[parts.len() - length..]);
    path == "/" || endings.any(|ending| LOG_FOLDERS.iter().any(|folder| starts_folder(ending, folder)))
}

/// Where on which host a file lies, or would lie if it were live. The copies of one log have it in common.
fn live_path(file: &FileEntry) -> String {
    let recovered =
        file.recovered.as_ref().and_then(|how| RecoveredFile::new(&file.path, Some(how), &|_| true));
    without_drive(recovered.as_ref().map_or(&file.path, |it| &it.live_path))
}

/// Whether much of the file's records lack what facts and rules need. Whatever its name, it was handed over to be read.
fn is_half_read(file: &FileEntry) -> bool {
    let incomplete = file.outcome.records_incomplete;
    incomplete > 0 && incomplete.saturating_mul(MUCH) >= file.outcome.records_read
}

/// Whether text logs of no known format are much of the evidence, by size. Programs and documents are not counted.
fn are_unknown_logs_much_of(files: &[FileEntry]) -> bool {
    let size = |counts: fn(&FileEntry) -> bool| {
        files.iter().filter(|file| counts(file)).map(|it| it.size).sum::<u64>()
    };
    let unknown = size(|file| file.outcome.line_shape.is_some());
    unknown.saturating_mul(MUCH) >= unknown + size(|file| file.format.is_some())
}

fn is_unread(file: &FileEntry) -> bool {
    match file.outcome.status {
        FileStatus::Complete => false,
        FileStatus::Partial => {
            file.outcome.records_read == 0 || file.outcome.records_lost > file.outcome.records_read
        }
        FileStatus::Failed => true,
        // A text log is empty after each rotation. An event log never is.
        FileStatus::Unsupported => {
            file.sha256.is_some() && (file.size > 0 || file.path.to_lowercase().ends_with(".evtx"))
        }
    }
}

pub(crate) fn is_key_log(path: &str) -> bool {
    let path = path.to_lowercase().replace('\\', "/");
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let name = dart_parsers::without_compression_suffix(name);
    let is_rotation_of =
        |log: &&str| name.strip_prefix(log).is_some_and(|rest| !rest.contains(char::is_alphabetic));
    let is_event_log = name.rsplit_once('.').is_some_and(|(stem, extension)| match extension {
        "evtx" => EVENT_LOGS.iter().any(|log| stem.starts_with(log)) && !stem.ends_with("%4admin"),
        "json" | "jsonl" | "xml" | "csv" => ["security", "sysmon"].contains(&stem) && is_log_folder(folder),
        _ => false,
    });
    is_event_log
        || LEGACY_EVENT_LOGS.contains(&name)
        || TEXT_LOGS.iter().any(is_rotation_of)
        || SYSTEM_LOGS.iter().any(is_rotation_of) && is_log_folder(folder)
        || name.starts_with("u_ex") && name.ends_with(".log")
}

fn is_log_folder(folder: &str) -> bool {
    matches!(folder.rsplit('/').next(), Some("" | "log" | "logs"))
}

#[cfg(test)]
mod tests {
    use super::leads_to_logs;

    #[test]
    fn only_the_folders_on_the_way_to_key_logs_count() {
        for path in
            ["/", "var/", "var/log/", "web/var/log/journal/0f3a", r"C:\Windows", "a/b/C/Windows/System32"]
        {
            assert!(leads_to_logs(path), "{path}");
        }
        for path in ["", "home/", "/var/lib", "/var/log/apt", "/Users/kim/AppData/Microsoft/Windows"] {
            assert!(!leads_to_logs(path), "{path}");
        }
    }
}
