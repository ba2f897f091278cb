//! A run whose chain is open: how it takes in evidence, is reopened, and is sealed.

mod ingest;
mod open_case;
mod reopen;
mod rework;
mod seal;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use dart_audit::{Chain, Ledger, Scratch};
use dart_case::{BlindSpot, Case};
use dart_playbook::ProgressLog;
use dart_tools::Dispatcher;
pub(crate) use ingest::{INPUT_FILES, Inputs};
pub(crate) use open_case::OpenCase;
pub(crate) use reopen::recover_and_verify;
pub(crate) use rework::Rework;
pub(crate) use seal::SealedRun;

use crate::context::Context;
use crate::error::Result;
use crate::evidence::OpenEvidence;
use crate::progress::StepProgress;
use crate::summary::RunInfo;

/// The entry that begins an addendum of late evidence.
pub(crate) const ADDITION_ENTRY: &str = "ingest.addition";

pub(crate) struct RunWriter {
    pub(crate) dispatcher: Arc<Dispatcher>,
    /// The run folder, also when an addendum is being written.
    pub(crate) folder: PathBuf,
    /// What the method left undone. While there is any, the verdict cannot be `nothing_found`.
    pub(crate) failed_steps: Vec<BlindSpot>,
    context: Context,
    info: RunInfo,
    started: Instant,
    ingest_seconds: f64,
    source: Source,
}

/// Where the open case came from, with the scratch folders that must live as long as it does.
enum Source {
    Ingested { _evidence: Box<OpenEvidence> },
    Reopened { unexamined: Vec<BlindSpot>, scratch: Arc<Scratch> },
}

impl RunWriter {
    /// The folder that is being written: the run's own, or an addendum's.
    pub(crate) fn segment(&self) -> PathBuf {
        self.dispatcher.lock_audit().chain.folder().to_owned()
    }

    pub(crate) fn progress_log(&self) -> Result<ProgressLog> {
        Ok(ProgressLog::create(&self.segment(), StepProgress(self.context.clone()))?)
    }
}

fn new_dispatcher(case: Arc<Case>, chain: Chain, ledger: Ledger, context: &Context) -> Arc<Dispatcher> {
    let dispatcher =
        Dispatcher::new(case, chain, ledger, Arc::clone(&context.workstation), context.tools.clone());
    Arc::new(dispatcher.with_cancellation(context.cancellation.clone()))
}
