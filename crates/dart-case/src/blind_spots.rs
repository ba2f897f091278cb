//! Says where the investigation could not look.

use std::collections::{BTreeMap, BTreeSet};

use dart_core::{BlindSpot, FileEntry, FileStatus, MissingItem, SkipKind, TuningEffect};
use dart_store::Coverage;

use crate::Case;
use crate::recovered::RecoveredFile;
use crate::repeats::without_drive;
use crate::unread::is_key_log;

const MAX_NAMED: usize = 5;

/// A source that a system of some kind should have, by its artifacts or event logs, and what it would answer.
struct ExpectedSource {
    name: &'static str,
    sources: &'static [&'static str],
    question: &'static str,
}

const fn expected(
    name: &'static str,
    sources: &'static [&'static str],
    question: &'static str,
) -> ExpectedSource {
    ExpectedSource { name, sources, question }
}

const WINDOWS: &[ExpectedSource] = &[
    expected("Security log", &["Security"], "who logged on, and what accounts changed"),
    expected("System log", &["System"], "what services and drivers were installed"),
    expected(
        "Sysmon log",
        &["Microsoft-Windows-Sysmon/Operational"],
        "what each program did and where it connected",
    ),
    expected(
        "PowerShell log",
        &["Microsoft-Windows-PowerShell/Operational", "Windows PowerShell"],
        "what scripts ran",
    ),
    expected("Prefetch or Amcache", &["prefetch", "amcache"], "what programs were present and ran"),
    expected("system hive", &["services"], "what starts with the system, and what devices were attached"),
    expected("$MFT or $J", &["mft", "usnjrnl"], "what files were created, changed and deleted"),
];

const LINUX: &[ExpectedSource] = &[
    expected("authentication log or journal", &["auth_log", "journal"], "who logged on, and who used sudo"),
    expected("audit log", &["auditd"], "what programs ran"),
    expected("shell history", &["bash_history", "zsh_history", "fish_history"], "what commands were typed"),
];

impl Case {
    /// Every place where the evidence, or the way it was read, could hide an intrusion.
    pub fn blind_spots(&self) -> Vec<BlindSpot> {
        self.reasoning.blind_spots.get_or_init(|| self.find_blind_spots()).clone()
    }

    fn find_blind_spots(&self) -> Vec<BlindSpot> {
        let mut spots = Vec::from_iter(unread_spot(&self.unread_key_logs()));
        spots.extend(self.rules().tuned.iter().filter_map(TuningEffect::blind_spot));
        spots.extend(absent_spots(&self.manifest().absent));
        spots.extend(file_spots(&self.manifest().files));
        spots.extend(half_read_spots(&self.manifest().files));
        spots.extend(only_recovered_spot(&self.manifest().files));
        spots.extend(missing_sources(self.coverage()));
        let total = |count: fn(&Coverage) -> u64| self.coverage().iter().map(count).sum::<u64>();
        let counted = [
            (
                "time",
                total(|present| present.assumed_times),
                "Records whose time rests on an assumed zone or year",
                "--timezone and --year set them",
            ),
            (
                "time",
                total(|present| present.impossible_times),
                "Records with an impossible time",
                "they are kept, and left out of the case's bounds",
            ),
            (
                "unread",
                self.brief().iter().flat_map(|brief| &brief.lists).map(|list| list.unread.len() as u64).sum(),
                "Entries of the brief's indicator lists that were not searched for",
                "brief.json lists them",
            ),
            (
                "rules",
                self.rules().skipped.len() as u64,
                "Rules that could not be used",
                "rules.json gives the reasons",
            ),
        ];
        for (kind, count, what, hint) in counted {
            if count > 0 {
                spots.push(BlindSpot::new(kind, format!("{what}: {count}; {hint}.")));
            }
        }
        if !self.could_show_activity() {
            spots.push(BlindSpot::new(
                "missing",
                "No log or artifact that could show an intrusion was read.".into(),
            ));
        }
        spots
    }
}

fn unread_spot(logs: &[String]) -> Option<BlindSpot> {
    let more = if logs.len() > MAX_NAMED { ", and more in manifest.json" } else { "" };
    let named = logs[..logs.len().min(MAX_NAMED)].join(", ");
    let description = format!("Key logs of which little or nothing could be read: {named}{more}.");
    (!logs.is_empty()).then(|| BlindSpot::new("damaged", description))
}

fn absent_spots(absent: &[MissingItem]) -> Vec<BlindSpot> {
    let kinds = [
        (SkipKind::Damaged, "damaged", "Lost to damage in the archive or image"),
        (SkipKind::Unsupported, "unread", "In the archive or image, and not readable"),
        (SkipKind::NotCollected, "missing", "Not collected"),
        (SkipKind::NotSelected, "unread", "Left in the image (`collect --all` takes them)"),
        (SkipKind::Overwritten, "missing", "Deleted, and past recovery"),
        (SkipKind::NotAFile, "unread", "Links and devices, which were not extracted"),
    ];
    let spots = kinds.into_iter().filter_map(|(skip_kind, kind, label)| {
        let own: Vec<_> = absent.iter().filter(|absent| absent.kind == skip_kind).collect();
        let named =
            own.iter().take(MAX_NAMED).map(|MissingItem { what, reason, .. }| match skip_kind.is_loss() {
                true => format!("{what} ({reason})"),
                false => what.clone(),
            });
        let more =
            (own.len() > MAX_NAMED).then(|| format!("and {} more in manifest.json", own.len() - MAX_NAMED));
        let named = named.chain(more).collect::<Vec<_>>().join("; ");
        (!own.is_empty()).then(|| BlindSpot::new(kind, format!("{label}: {named}.")))
    });
    spots.collect()
}

/// An old copy of a log hides that the log itself is missing.
fn only_recovered_spot(files: &[FileEntry]) -> Option<BlindSpot> {
    let logs = files.iter().filter(|file| is_key_log(&file.path));
    let (recovered, live): (Vec<_>, Vec<_>) = logs.partition(|file| file.recovered.is_some());
    let live: BTreeSet<_> = live.iter().map(|file| without_drive(&file.path)).collect();
    let paths = recovered
        .iter()
        .filter_map(|file| RecoveredFile::new(&file.path, file.recovered.as_ref(), &|_| true));
    let gone: BTreeSet<_> =
        paths.map(|file| file.live_path).filter(|path| !live.contains(&without_drive(path))).collect();
    let more = if gone.len() > MAX_NAMED { ", and more in manifest.json" } else { "" };
    let named = gone.iter().take(MAX_NAMED).map(String::as_str).collect::<Vec<_>>().join(", ");
    let description =
        format!("Key logs that survive only as recovered copies, which show nothing later: {named}{more}.");
    (!gone.is_empty()).then(|| BlindSpot::new("missing", description))
}

fn file_spots(files: &[FileEntry]) -> Vec<BlindSpot> {
    type Test = fn(&FileEntry) -> bool;
    let kinds: [(&str, &str, Test); 4] = [
        ("damaged", "Files that could not be read", |file| file.outcome.status == FileStatus::Failed),
        ("damaged", "Files read only in part", |file| file.outcome.status == FileStatus::Partial),
        ("unread", "Links, and files that are not what their names say", |file| {
            file.outcome.status == FileStatus::Unsupported && !file.outcome.warnings.is_empty()
        }),
        ("unread", "Files of no known format, which were only hashed and described", |file| {
            file.outcome.status == FileStatus::Unsupported && file.outcome.warnings.is_empty()
        }),
    ];
    let spots = kinds.into_iter().filter_map(|(kind, label, holds)| {
        let names: Vec<_> =
            files.iter().filter(|file| holds(file)).filter_map(|file| file.path.rsplit('/').next()).collect();
        let more = if names.len() > MAX_NAMED { ", and more in manifest.json" } else { "" };
        let named = names[..names.len().min(MAX_NAMED)].join(", ");
        (!names.is_empty())
            .then(|| BlindSpot::new(kind, format!("{label}: {} ({named}{more}).", names.len())))
    });
    spots.collect()
}

/// Records that lack fields, and logs of no known format. The largest of each are named.
fn half_read_spots(files: &[FileEntry]) -> impl Iterator<Item = BlindSpot> {
    let spot = |label: String, mut named: Vec<(u64, String)>, hint: &str| {
        named.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
        let more = if named.len() > MAX_NAMED { "; and more in manifest.json" } else { "" };
        let listed: Vec<_> = named.into_iter().take(MAX_NAMED).map(|(_, text)| text).collect();
        (!listed.is_empty())
            .then(|| BlindSpot::new("unread", format!("{label} ({}{more}).{hint}", listed.join("; "))))
    };
    let incomplete = files.iter().filter(|file| file.outcome.records_incomplete > 0).map(|file| {
        let count = file.outcome.records_incomplete;
        (count, format!("{count} of {} in {}", file.outcome.records_read, file.path))
    });
    let incomplete: Vec<_> = incomplete.collect();
    let total: u64 = incomplete.iter().map(|(count, _)| count).sum();
    let unknown = files.iter().filter_map(|file| {
        let shape = file.outcome.line_shape.as_ref()?;
        Some((file.size, format!("{}, which starts like `{shape}`", file.path)))
    });
    let unknown: Vec<_> = unknown.collect();
    let layout_hint = " Describe each in a file for --layout, as docs/layouts.md shows.";
    let spots = [
        spot(format!("Records that lack the time or the fields that rules need: {total}"), incomplete, ""),
        spot(format!("Text logs of no known format: {}", unknown.len()), unknown, layout_hint),
    ];
    spots.into_iter().flatten()
}

fn missing_sources(coverage: &[Coverage]) -> Vec<BlindSpot> {
    let mut by_host = BTreeMap::<Option<&str>, Vec<&str>>::new();
    for present in coverage {
        by_host
            .entry(present.host.as_deref())
            .or_default()
            .push(present.channel.as_deref().unwrap_or(&present.artifact));
    }
    let mut spots = Vec::new();
    for system in [WINDOWS, LINUX] {
        let has = |present: &[&str], source: &ExpectedSource| {
            source.sources.iter().any(|name| present.iter().any(|own| own.eq_ignore_ascii_case(name)))
        };
        let hosts: Vec<_> =
            by_host.iter().filter(|(_, present)| system.iter().any(|source| has(present, source))).collect();
        for source in system {
            let lacking: Vec<_> = hosts.iter().filter(|(_, present)| !has(present, source)).collect();
            let place = match lacking.as_slice() {
                [] => continue,
                [(Some(host), _)] => format!(" for {host}"),
                [_] => String::new(),
                several => format!(" for {} hosts", several.len()),
            };
            spots.push(BlindSpot::new(
                "missing",
                format!("No {}{place}: it would show {}.", source.name, source.question),
            ));
        }
    }
    spots
}
