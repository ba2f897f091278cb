//! Why a report or an export could not be made.

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    #[error(transparent)]
    Audit(#[from] dart_audit::AuditError),
    #[error(transparent)]
    Case(#[from] dart_case::CaseError),
    #[error(transparent)]
    Timeline(#[from] dart_store::TimelineError),
    #[error("the output could not be written: {0}")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("the report could not be laid out: {0}")]
    Template(#[from] minijinja::Error),
}

pub(crate) type Result<T> = std::result::Result<T, ReportError>;
