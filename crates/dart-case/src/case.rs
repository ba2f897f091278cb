//! The open case: all that a tool may read.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use dart_audit::{Mark, Run};
use dart_core::{Evidence, FileEntry, Manifest};
use dart_parsers::Artifact;
use dart_sigma::RuleSet;
use dart_store::{Coverage, Timeline};
use rayon::prelude::*;

use crate::declarations::{self, AddedParsers, ArtifactInfo, Declarations, ParserInfo};
use crate::error::Result;
use crate::hosts::is_under;
use crate::originals::Originals;
use crate::program_rules::{RuleSource, add_matched_rules};
use crate::reasoning_cache::ReasoningCache;
use crate::{Brief, Original, Progress, RulesUsed, Stage};

/// An ingested case: its manifest, its timeline, and what is worked out from them on demand.
pub struct Case {
    manifest: Arc<Manifest>,
    rules: Arc<RulesUsed>,
    /// How many of the rules that matched did so at ingest. The rest matched only programs' rows.
    matched_at_ingest: usize,
    rule_source: Option<Arc<RuleSource>>,
    declarations: Arc<Declarations>,
    originals: Arc<Originals>,
    parts: Vec<PathBuf>,
    scratch: PathBuf,
    timeline: Arc<Timeline>,
    coverage: Vec<Coverage>,
    evidence: Option<Arc<Evidence>>,
    brief: Option<Brief>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) reasoning: ReasoningCache,
}

impl Case {
    /// Reopens a run without parsing again.
    pub fn open(run: &Run, scratch: &Path) -> Result<Self> {
        let brief = run.newest(Brief::FILE).map(|_| run.read(Brief::FILE)).transpose()?;
        let manifest = run.read(Run::MANIFEST)?;
        let rules = run.read(Run::RULES)?;
        let added_parsers = AddedParsers::from_run(run)?;
        let case = Self::assemble(
            run.segments(),
            run.program_parts()?,
            manifest,
            rules,
            added_parsers,
            None,
            scratch,
        )?;
        Ok(case.with_brief(brief))
    }

    /// Sets what the examiner knew and asked beforehand.
    pub fn with_brief(self, brief: Option<Brief>) -> Self {
        Self { brief, reasoning: ReasoningCache::default(), ..self }
    }

    /// Sets where the rules come from that read the rows of outside programs. Without it, none does.
    pub fn with_rule_source(self, source: RuleSource) -> Self {
        Self { rule_source: Some(Arc::new(source)), ..self }
    }

    /// The rules for the rows of outside programs. They are loaded at the first call.
    pub fn rule_set(&self) -> io::Result<Option<&RuleSet>> {
        self.rule_source.as_deref().map(RuleSource::get).transpose()
    }

    /// What the examiner knew and asked beforehand.
    pub fn brief(&self) -> Option<&Brief> {
        self.brief.as_ref()
    }

    /// Opens the timeline from the segments' own parts and those that outside programs added.
    pub(crate) fn assemble(
        segments: &[PathBuf],
        program_parts: Vec<PathBuf>,
        manifest: Manifest,
        mut rules: RulesUsed,
        added_parsers: AddedParsers,
        evidence: Option<Arc<Evidence>>,
        scratch: &Path,
    ) -> Result<Self> {
        let matched_at_ingest = rules.matched.len();
        for part in &program_parts {
            add_matched_rules(part, matched_at_ingest, &mut rules.matched)?;
        }
        let mut parts = program_parts.into_iter().map(std::path::absolute).collect::<io::Result<Vec<_>>>()?;
        for folder in
            segments.iter().map(|segment| segment.join(Run::TIMELINE)).filter(|folder| folder.is_dir())
        {
            for part in fs::read_dir(folder)? {
                parts.push(std::path::absolute(part?.path())?);
            }
        }
        parts.sort();
        let timeline = Timeline::open(&parts, scratch)?;
        let coverage = timeline.coverage()?;
        Ok(Self {
            manifest: Arc::new(manifest),
            rules: Arc::new(rules),
            matched_at_ingest,
            rule_source: None,
            declarations: Arc::new(Declarations::new(added_parsers)),
            originals: Arc::new(Originals::new(segments)),
            parts,
            scratch: scratch.to_owned(),
            timeline: Arc::new(timeline),
            coverage,
            evidence,
            brief: None,
            marks: Vec::new(),
            reasoning: ReasoningCache::default(),
        })
    }

    /// The case as it is with one more part in its timeline.
    pub fn with_part(&self, part: &Path) -> Result<Self> {
        let mut parts = [self.parts.clone(), vec![std::path::absolute(part)?]].concat();
        parts.sort();
        // Calls may still be reading the former state, so each has its own place to spill to.
        let spill = self.scratch.join(parts.len().to_string());
        fs::create_dir_all(&spill)?;
        let timeline = Timeline::open(&parts, &spill)?;
        let mut rules = RulesUsed::clone(&self.rules);
        add_matched_rules(part, self.matched_at_ingest, &mut rules.matched)?;
        let coverage = timeline.coverage()?;
        let timeline = Arc::new(timeline);
        Ok(Self { rules: Arc::new(rules), parts, coverage, timeline, ..self.with_marks(&self.marks) })
    }

    /// The case as it is traced with these marks of an analyst's.
    pub fn with_marks(&self, marks: &[Mark]) -> Self {
        Self {
            manifest: Arc::clone(&self.manifest),
            rules: Arc::clone(&self.rules),
            matched_at_ingest: self.matched_at_ingest,
            rule_source: self.rule_source.clone(),
            declarations: Arc::clone(&self.declarations),
            originals: Arc::clone(&self.originals),
            parts: self.parts.clone(),
            scratch: self.scratch.clone(),
            coverage: self.coverage.clone(),
            timeline: Arc::clone(&self.timeline),
            evidence: self.evidence.clone(),
            brief: self.brief.clone(),
            marks: marks.to_vec(),
            reasoning: ReasoningCache::default(),
        }
    }

    /// Whether the timeline has a part with this file name.
    pub fn has_part(&self, file_name: impl AsRef<std::ffi::OsStr>) -> bool {
        self.parts.iter().any(|part| part.file_name() == Some(file_name.as_ref()))
    }

    /// A private folder for working files.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// The evidence files and their hosts.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The rules that were loaded, skipped and matched.
    pub fn rules(&self) -> &RulesUsed {
        &self.rules
    }

    /// Every record of the case.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// What the timeline holds, by host and log.
    pub fn coverage(&self) -> &[Coverage] {
        &self.coverage
    }

    /// The evidence itself. A reopened run has none.
    pub fn evidence(&self) -> Option<&Evidence> {
        self.evidence.as_deref()
    }

    /// Every kind of record that this release can make, each once.
    pub fn built_in_artifacts() -> Vec<&'static Artifact> {
        declarations::built_in_artifacts()
    }

    /// Every kind of record that this case can hold, those of its added parsers included.
    pub fn artifacts(&self) -> &[ArtifactInfo] {
        &self.declarations.artifacts
    }

    /// The parsers that were added to read this case's evidence, then the built-in ones.
    pub fn parsers(&self) -> &[ParserInfo] {
        &self.declarations.parsers
    }

    /// Whether anything was read that could have shown an intrusion.
    pub fn could_show_activity(&self) -> bool {
        !self.activity_coverage().is_empty()
    }

    /// The coverage of the logs and artifacts that could show an intrusion.
    pub(crate) fn activity_coverage(&self) -> Vec<&Coverage> {
        let artifacts = self.artifacts();
        let shows_activity =
            |name: &str| artifacts.iter().any(|kind| kind.shows_activity && kind.name == name);
        self.coverage.iter().filter(|coverage| shows_activity(&coverage.artifact)).collect()
    }

    /// The files of the evidence that is open. While late evidence is added, that is only the late evidence.
    pub fn open_files(&self) -> impl Iterator<Item = &FileEntry> {
        let is_open =
            |file: &&FileEntry| self.evidence().is_some_and(|open| file.path.starts_with(open.prefix()));
        self.manifest.files.iter().filter(is_open)
    }

    /// Hashes the evidence again, and names the files that are no longer as the manifest has them.
    pub fn changed_files(&self, progress: &dyn Progress) -> Vec<String> {
        let Some(evidence) = self.evidence() else { return Vec::new() };
        let files: Vec<_> = self.open_files().collect();
        progress.begin(Stage::Rehashing, files.iter().map(|file| file.size).sum());
        let has_changed = |file: &&FileEntry| {
            let now = || evidence.sha256(&file.path).ok().map(|(sha256, _)| sha256);
            let has_changed = file.sha256.is_some() && file.sha256 != now();
            progress.advance(file.size);
            has_changed
        };
        let mut changed: Vec<_> =
            files.into_par_iter().filter(has_changed).map(|file| file.path.clone()).collect();
        if let Ok(listed_again) = Evidence::open(evidence.location()) {
            let listed_again = listed_again.with_prefix(evidence.prefix());
            let added = listed_again.entries().filter(|entry| self.manifest.file(&entry.path).is_none());
            changed.extend(added.map(|entry| entry.path.clone()));
        }
        changed
    }
}

/// The evidence's files, for outside programs.
impl Case {
    /// Every readable file, then each file of an archive or image.
    pub fn originals(&self) -> Result<impl Iterator<Item = Original>> {
        let files = self.manifest.files.iter().filter_map(Original::from_entry);
        let containers = self.containers()?.filter(|part| self.manifest.file(&part.source).is_none());
        Ok(files.chain(containers.cloned()))
    }

    /// The readable file, or the file of an archive or image, that has this path.
    pub fn original(&self, source: &str) -> Result<Option<Original>> {
        match self.manifest.file(source) {
            Some(file) => Ok(Original::from_entry(file)),
            None => Ok(self.originals.containers()?.get(source).cloned()),
        }
    }

    /// The files of the archives and images that the evidence was extracted from.
    pub fn containers(&self) -> Result<impl Iterator<Item = &Original>> {
        Ok(self.originals.containers()?.values())
    }

    /// Where the file is now, if it can be found.
    pub fn locate(&self, original: &Original) -> Option<PathBuf> {
        let open = self.evidence().and_then(|evidence| evidence.path_on_disk(&original.source));
        open.or_else(|| self.originals.find(original))
    }

    /// The name of the host that a file belongs to.
    pub fn host_of(&self, source: &str) -> Option<&str> {
        let owners = self.manifest.hosts.iter().filter(|host| is_under(source, &host.root));
        owners.max_by_key(|host| host.root.len())?.name.as_deref()
    }
}
