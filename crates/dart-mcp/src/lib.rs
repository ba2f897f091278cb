//! The tool registry, the dispatcher that every caller goes through, and the MCP server.

mod access;
mod confinement;
mod dispatcher;
mod outside;
mod prepared;
mod script;
mod server;
mod suggest;
mod tool;
mod tools;

pub use access::{Access, Secrets};
pub use confinement::{Confinement, confine_thread};
pub use dispatcher::{Call, Dispatcher};
pub use outside::{KEEPER, Program, Replayed, Workstation, keep_programs, unexamined};
pub use server::{Casework, Client, HttpEndpoint, METHOD, Profile, serve};
pub use suggest::{did_you_mean, slip_for, with_suggestion};
pub use tool::Tool;
pub use tools::members::{declared_members, usual_group_members, usual_record_fields};
pub use tools::{tool, tools};
