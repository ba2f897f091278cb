//! What the calls of one dispatcher share: the case, the audit trail and the journal of external programs.
//!
//! Locks are taken in one order: the audit trail, then the journal, then the case.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dart_audit::{Chain, Ledger};
use dart_case::Case;
use dart_core::{Cancellation, MASK, Masker};
use dart_external::{Journal, PendingRun, Workstation};
use serde_json::{Value, json};

use crate::error::Result;
use crate::registry::Registry;

/// A run's audit chain and its ledger. One lock covers both, so the chain has changes in the order they took effect.
pub struct AuditTrail {
    /// The log of every call.
    pub chain: Chain,
    /// The findings, hypotheses and contradictions so far.
    pub ledger: Ledger,
}

pub(crate) struct State {
    pub(crate) registry: Registry,
    pub(crate) workstation: Arc<Workstation>,
    /// Stops whatever external program is running.
    pub(crate) cancellation: Cancellation,
    audit: Mutex<AuditTrail>,
    journal: Mutex<Journal>,
    /// It is replaced when a program's rows join the timeline, and only while the audit trail is locked.
    case: Mutex<Arc<Case>>,
    masker: OnceLock<Masker>,
}

impl State {
    pub(crate) fn new(
        case: Arc<Case>,
        audit: AuditTrail,
        workstation: Arc<Workstation>,
        registry: Registry,
    ) -> Self {
        Self {
            registry,
            workstation,
            cancellation: Cancellation::new(),
            audit: Mutex::new(audit),
            journal: Mutex::default(),
            case: Mutex::new(case),
            masker: OnceLock::new(),
        }
    }

    pub(crate) fn case(&self) -> Arc<Case> {
        Arc::clone(&lock(&self.case))
    }

    pub(crate) fn audit(&self) -> MutexGuard<'_, AuditTrail> {
        lock(&self.audit)
    }

    pub(crate) fn journal(&self) -> MutexGuard<'_, Journal> {
        lock(&self.journal)
    }

    /// Logs what a program or service gave, and adds its rows to the timeline.
    pub(crate) fn record(&self, pending: PendingRun, chain: &mut Chain) -> Result<()> {
        let recorded = self.journal().record(pending, &self.case(), chain)?;
        self.add_parts(recorded.part)
    }

    /// Whether a resumed run had made this request already. The program then does not run again.
    pub(crate) fn recall(&self, tool: &str, args: &Value) -> Result<bool> {
        let mut audit = self.audit();
        let Some(recorded) = self.journal().recall(tool, args, &mut audit.chain)? else { return Ok(false) };
        self.add_parts(recorded.part)?;
        Ok(true)
    }

    /// Adds parts to the timeline. The caller holds the audit trail's lock.
    pub(crate) fn add_parts(&self, parts: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let mut case = lock(&self.case);
        for part in parts {
            if !case.has_part(part.file_name().unwrap_or_default()) {
                *case = Arc::new(case.with_part(&part)?);
            }
        }
        Ok(())
    }

    /// Has later calls trace with these marks. The caller holds the audit trail's lock.
    pub(crate) fn set_marks(&self, marks: &[dart_audit::Mark]) {
        let mut case = lock(&self.case);
        *case = Arc::new(case.with_marks(marks));
    }

    /// Masks the secrets in a result that is already stored whole.
    ///
    /// `shorten` may drop what will not be shown, once its secrets are learned.
    pub(crate) fn mask(&self, result: &mut Value, shorten: impl FnOnce(&mut Value)) {
        let strings = result["derived"].get("strings").cloned();
        let own = Masker::from_json(result);
        shorten(result);
        own.mask_json(result);
        self.masker.get_or_init(|| self.case().masker().unwrap_or_default()).mask_json(result);
        // `inspect_file` gives the same bytes in hex.
        if strings.as_ref() != result["derived"].get("strings") {
            result["derived"]["hex"] = json!([MASK]);
        }
    }
}

/// A tool that panicked must not keep the run from being sealed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
