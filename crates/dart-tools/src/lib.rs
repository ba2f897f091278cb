//! The forensic tools, and the one way to call them.
//!
//! A [`Registry`] holds the [`Tool`]s. A [`Dispatcher`] runs them on a case and logs every call in the audit chain,
//! for playbooks, models and MCP clients alike. A tool only names records by their refs; the dispatcher fetches
//! them, so no tool can make a record up.
//!
//! A program adds its own tool with an argument type and a function:
//!
//! ```
//! use dart_tools::{Case, Filter, Found, Page, Registry, Tool, ToolError, list_records};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Args {
//!     /// The host to look at. The default is all of them.
//!     host: Option<String>,
//! }
//!
//! fn new_services(case: &Case, args: Args, page: Page) -> Result<Found, ToolError> {
//!     let filter = Filter { host: args.host, event_id: vec![7045_u32].into(), ..Filter::default() };
//!     list_records(case, &filter, page)
//! }
//!
//! let tool = Tool::new("get_new_services", "Lists the services that were installed.", new_services);
//! let registry = Registry::default().with(tool)?;
//!
//! let arguments: Vec<_> = registry.get("get_new_services").into_iter().flat_map(Tool::arguments).collect();
//! assert_eq!(arguments, ["host", "limit", "cursor", "fields"]);
//! # Ok::<(), dart_tools::RegistryError>(())
//! ```
#![warn(missing_docs)]

mod access;
mod call;
mod catalog;
mod client_schema;
mod dispatcher;
mod error;
mod name_check;
mod paging;
mod prepared;
mod profile;
mod registry;
mod script;
mod selection;
mod state;
mod tool;
mod tools;
mod truncate;

pub use access::{Access, Secrets};
pub use call::Call;
pub use dart_audit::{Answer, AnswerStatus, Group};
pub use dart_case::Case;
pub use dart_external::OUTPUT_RESOURCE;
pub use dart_external::arguments::NoArguments;
pub use dart_store::{Filter, Page};
pub use dispatcher::Dispatcher;
pub use error::ToolError;
pub use prepared::PreparedCall;
pub use profile::{Profile, UnknownProfile};
pub use registry::{Registry, RegistryError};
pub use script::script_reference;
pub use state::AuditTrail;
pub use tool::{Found, MAX_LIMIT, Tool};
pub use tools::result_members::{ResultSection, declared_members, result_sections, usual_group_members};
pub use tools::scope::{empty_answer, list_records};
