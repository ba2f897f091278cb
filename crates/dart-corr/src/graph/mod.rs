//! The graph: every fact in order of time, linked to the processes, sessions, files, accounts and addresses it names.
//!
//! A fact is a `Node`, and its id is its position in time. There are no edges as such. Instead the index lists, under
//! a `Key` for each entity, the facts that name it, so two facts are connected when they share a list. Texts are
//! interned as `Sym`s. Nothing here judges whether a fact is hostile.

mod address_sightings;
mod addresses;
mod builder;
mod copies;
mod directory;
mod endpoints;
mod entities;
mod hosts;
mod index;
mod key;
mod mentions;
mod model;
mod node;
mod omitted;
mod past_state;
mod prior_findings;
mod processes;
mod remote_logons;
mod resolve;
mod sessions;
mod terminal_records;
mod text;
mod tunnels;
mod types;

pub(crate) use address_sightings::address_in_name;
pub(crate) use addresses::AddressBook;
pub use builder::GraphBuilder;
pub(crate) use builder::possible_seconds;
pub(crate) use directory::KERBEROS_PORT;
pub use endpoints::LogonKind;
pub(crate) use endpoints::{Endpoint, RemoteLogon};
pub(crate) use entities::{Host, LogonType, OmittedRequests, Process, Session};
pub(crate) use key::Key;
pub(crate) use mentions::{Mention, autostart_named};
pub use model::Graph;
pub(crate) use node::{Node, PathInfo};
pub(crate) use omitted::REQUEST_SECONDS;
pub use prior_findings::PriorFinding;
pub(crate) use text::{Sym, Texts};
pub(crate) use types::{
    ALWAYS, DAY, HOUR, HostId, MINUTE, Map, NodeId, ProcessId, SessionId, Set, UNDATED, Window,
};
