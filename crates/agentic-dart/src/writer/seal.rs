//! Ends a run or an addendum: checks the evidence, writes the conclusions and the report, and seals.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use dart_audit::{Chain, Conclusions, Outcome, Review, Run};
use dart_case::ParserInfo;
use dart_core::Masker;
use dart_playbook::Playbook;
use dart_report::Report;
use dart_tools::AuditTrail;
use serde_json::json;

use super::open_case::OpenCase;
use super::{RunWriter, Source};
use crate::brief::Answers;
use crate::error::{Error, Result};
use crate::progress::StageProgress;
use crate::summary::Summary;

const MAX_CHANGED_FILES_NAMED: usize = 5;

/// What sealing has at hand, so that it need not be read again.
pub(crate) struct SealedRun {
    pub(crate) stored: Run,
    pub(crate) summary: Summary,
    pub(crate) conclusions: Conclusions,
    /// Knows the secrets in the conclusions.
    pub(crate) masker: Masker,
    pub(crate) head: String,
    /// Of an addendum that took in no evidence.
    pub(crate) case: Option<OpenCase>,
}

impl RunWriter {
    pub(crate) fn seal(self) -> Result<SealedRun> {
        let changed = self.dispatcher.case().changed_files(&StageProgress(&self.context));
        let AuditTrail { chain, ledger } = &mut *self.dispatcher.lock_audit();
        if !changed.is_empty() {
            return Err(seal_without_report(chain, &self.folder, &changed)?);
        }
        let case = &*self.dispatcher.case();
        let stored = Run::open(Some(&self.folder))?;
        ledger.end_revision();
        let conclusions = ledger.conclusions();
        let ran_programs = chain.newest_result(Run::PROGRAM_RUN)?.is_some();
        let unexamined = if ran_programs { dart_external::unexamined(&stored, case)? } else { Vec::new() };

        // An addendum of calls alone needs no new report.
        let is_unchanged = match &self.source {
            Source::Reopened { unexamined: unexamined_before, .. } => {
                !chain.segment_has_entry(Review::ENTRY)
                    && *unexamined_before == unexamined
                    && stored.conclusions()? == *conclusions
            }
            Source::Ingested { .. } => {
                let hashed = case.open_files().filter(|file| file.sha256.is_some()).count();
                chain.append(
                    "evidence.rehash",
                    json!({}),
                    Outcome::Ok,
                    &json!({ "unchanged_files": hashed }),
                )?;
                false
            }
        };
        let timings = [("ingest", self.ingest_seconds), ("total", self.started.elapsed().as_secs_f64())];
        let summary =
            Summary::new(self.info, case, conclusions, [self.failed_steps, unexamined].concat(), timings);
        let write_conclusions = || -> Result<_> {
            chain.write_json(Conclusions::FILE, conclusions)?;
            chain.write_json(Summary::FILE, &summary)?;
            Ok(json!(Answers::new(case, conclusions, &summary)?))
        };
        // Each goes through all the findings' records, which can be tens of megabytes.
        let (answers, masker) =
            rayon::join(|| (!is_unchanged).then(write_conclusions), || conclusions.masker());
        if let Some(mut answers) = answers.transpose()? {
            masker.mask_json(&mut answers);
            chain.write_json(Answers::FILE, &answers)?;
            Report::new(&stored, conclusions, &case.view()?, &masker)?.write_into(chain.folder())?;
        }
        dart_case::discard_checkpoints(chain.folder())?;
        if chain.folder() != self.folder {
            Report::write_signpost(chain.folder())?;
        }
        let head = chain.seal()?;
        let conclusions = std::mem::take(ledger).into_conclusions();
        let case = match &self.source {
            Source::Reopened { scratch, .. } => {
                Some(OpenCase { case: self.dispatcher.case(), scratch: Arc::clone(scratch) })
            }
            Source::Ingested { .. } => None,
        };
        Ok(SealedRun { stored, summary, conclusions, masker, head, case })
    }
}

/// Records that the evidence changed while it was read, and gives the error to end with.
fn seal_without_report(chain: &mut Chain, run: &Path, changed: &[String]) -> Result<Error> {
    dart_case::discard_checkpoints(chain.folder())?;
    if chain.folder() != run {
        set_aside_late_evidence(chain.folder())?;
        Report::write_signpost(chain.folder())?;
    }
    chain.append("evidence.changed", json!({}), Outcome::Error, &json!({ "files": changed }))?;
    chain.seal()?;
    let names = changed[..changed.len().min(MAX_CHANGED_FILES_NAMED)].join(", ");
    Ok(Error::check_failed(format!(
        "the evidence changed while it was being read ({names}), so nothing is reported"
    )))
}

/// Late evidence that changed while it was read must not become part of the case.
fn set_aside_late_evidence(addendum: &Path) -> Result<()> {
    let aside = addendum.join("not-added");
    fs::create_dir(&aside)?;
    let names = [
        Run::MANIFEST,
        Run::COLLECTION,
        Run::PROGRAMS,
        Playbook::FILE,
        Run::RULES,
        ParserInfo::FILE,
        Run::TIMELINE,
        Run::FACTS,
    ];
    for name in names {
        if addendum.join(name).exists() {
            fs::rename(addendum.join(name), aside.join(name))?;
        }
    }
    Ok(())
}
