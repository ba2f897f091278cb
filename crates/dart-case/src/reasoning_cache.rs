//! Holds what a case works out on demand, so that each call need not do it again.

use std::sync::{Arc, Mutex, OnceLock};

use dart_core::BlindSpot;
use dart_corr::{FileActivity, Graph, Investigation, MarkedEntity, Method, Processes, Signal};
use dart_store::Sighting;

#[derive(Default)]
pub(crate) struct ReasoningCache {
    pub(crate) prepared: OnceLock<Prepared>,
    pub(crate) processes: OnceLock<Processes>,
    pub(crate) unread_key_logs: OnceLock<Vec<String>>,
    pub(crate) blind_spots: OnceLock<Vec<BlindSpot>>,
    /// The latest comes last.
    pub(crate) investigations: Mutex<Vec<(Method, Arc<Investigation>)>>,
}

/// What every investigation starts from, whatever its method.
pub(crate) struct Prepared {
    pub(crate) graph: Graph,
    pub(crate) anomalies: Vec<Signal>,
    pub(crate) file_activity: Vec<FileActivity>,
    pub(crate) sightings: Vec<Sighting>,
    pub(crate) intruders: Vec<MarkedEntity>,
    pub(crate) benign: Vec<MarkedEntity>,
}
