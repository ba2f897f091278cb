//! Opens a sealed run for an addendum.

use std::path::Path;
use std::time::Instant;

use dart_audit::{AnalystEntry, Chain, Ledger, Run};
use dart_case::BlindSpot;

use super::open_case::OpenCase;
use super::rework::Rework;
use super::{ADDITION_ENTRY, RunWriter, Source, new_dispatcher};
use crate::context::Context;
use crate::error::Result;
use crate::summary::Summary;

/// Opens a run, after sealing an addendum that was interrupted. The run is not verified yet.
fn recover(path: &Path, context: &Context) -> Result<Run> {
    let run = Run::open(Some(path))?;
    let Some((chain, mut entries)) = Chain::recover_addendum(&run)? else { return Ok(run) };
    let mut writer = RunWriter::over(&run, Ledger::from_run(&run)?, None, || Ok(chain), context)?;
    // Late evidence counts only once it is sealed, and so does what was found in it.
    let was_addition = entries.first().is_some_and(|first| first.tool_name == ADDITION_ENTRY);
    if was_addition {
        entries.clear();
    }
    entries.iter().try_for_each(|entry| writer.dispatcher.restore(entry))?;
    // A mark must not be sealed with only a part of the trace that follows from it.
    if entries.iter().any(|entry| matches!(AnalystEntry::from_entry(entry), Ok(Some(AnalystEntry::Mark(_)))))
    {
        writer.retrace(&run, &Rework::from_run(&run, context)?)?;
    }
    writer.seal()?;
    let how =
        if was_addition { "without its evidence, which must be added again" } else { "with what it held" };
    context.warn(format!("the last addendum had been interrupted; it is now sealed {how}"));
    Ok(run)
}

/// Gives a run and its head. An addendum must not put a fresh seal on top of damage.
pub(crate) fn recover_and_verify(path: &Path, context: &Context) -> Result<(Run, String)> {
    let run = recover(path, context)?;
    let head = dart_audit::verify(&run, None)?.head;
    Ok((run, head))
}

impl RunWriter {
    /// Opens a sealed run for further calls.
    pub(crate) fn reopen(path: &Path, context: &Context) -> Result<Self> {
        let run = recover(path, context)?;
        let (verified, ledger) = rayon::join(|| dart_audit::verify(&run, None), || Ledger::from_run(&run));
        verified?;
        Self::over(&run, ledger?, None, || Ok(Chain::extend(&run)?), context)
    }

    /// The same for a run that has just been verified, and whose case may be open already.
    pub(crate) fn extend(run: &Run, case: Option<OpenCase>, context: &Context) -> Result<Self> {
        Self::over(run, Ledger::from_run(run)?, case, || Ok(Chain::extend(run)?), context)
    }

    /// The chain is opened last, so that a run that cannot be read is left as it is.
    fn over(
        run: &Run,
        ledger: Ledger,
        case: Option<OpenCase>,
        open_chain: impl FnOnce() -> Result<Chain>,
        context: &Context,
    ) -> Result<Self> {
        let OpenCase { case, scratch } =
            case.map_or_else(|| OpenCase::new(run, &ledger.conclusions().marks, context), Ok)?;
        let Summary { info, blind_spots, .. } = run.read(Summary::FILE)?;
        let of_kind = |kind: &str| blind_spots.iter().filter(|spot| spot.kind == kind).cloned().collect();
        Ok(Self {
            dispatcher: new_dispatcher(case, open_chain()?, ledger, context),
            folder: run.folder().to_owned(),
            failed_steps: of_kind("method"),
            context: context.clone(),
            info,
            started: Instant::now(),
            ingest_seconds: 0.0,
            source: Source::Reopened { unexamined: of_kind(BlindSpot::PROGRAM), scratch },
        })
    }
}
