//! Tools whose answers come from outside: another program, another machine or an intelligence service.
//!
//! What comes back is an input. It is logged and stored first, and the tool then answers from that record alone.
//! So a replay needs neither the program nor the service.

mod adapter;
mod adapters;
mod bench;
mod intelligence;
mod journal;
mod process;
mod program;
mod ran;
mod remote;
mod rows;
mod unexamined;
mod wire;
mod workstation;

pub(crate) use adapter::Adapter;
use dart_case::Case;
pub(crate) use journal::Journal;
pub use journal::Replayed;
pub use process::{KEEPER, keep_programs};
pub use program::Program;
pub(crate) use ran::Fetched;
pub(crate) use remote::{OUTPUT_RESOURCE, output_resource};
use serde_json::Value;
pub use unexamined::unexamined;
pub use workstation::Workstation;

use crate::Tool;
use crate::tool::{Result, typed};

/// Says whether the caller has given up.
pub(crate) type Cancelled<'c> = &'c dyn Fn() -> bool;

/// What every outside call works with.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'s> {
    pub(crate) case: &'s Case,
    pub(crate) workstation: &'s Workstation,
    pub(crate) cancelled: Cancelled<'s>,
}

pub(crate) enum Outside {
    Program(Box<Adapter>),
    Intelligence,
}

pub(crate) fn tools() -> Vec<Tool> {
    adapters::tools().into_iter().chain([intelligence::tool()]).collect()
}

impl Outside {
    /// Does the slow part, and logs nothing. `args` are without the paging ones.
    pub(crate) fn fetch(&self, tool: &str, args: Value, setting: Setting<'_>) -> Result<Fetched> {
        let Setting { case, workstation, .. } = setting;
        match (self, &workstation.remote) {
            (Self::Intelligence, _) => {
                intelligence::look_up(tool, args.clone(), typed(args)?, case, workstation)
            }
            (Self::Program(adapter), None) => adapter.run(tool, args, setting),
            (Self::Program(adapter), Some(remote)) => remote.run(adapter, tool, args, setting),
        }
    }
}
