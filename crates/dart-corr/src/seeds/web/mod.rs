//! An intrusion into a web application, as its access log shows it with no attack pattern in any request.
//!
//! `request` says what one request is for, from its method, page and answer. `visit` gathers each client's requests
//! into what it tried and what it reached. `story` decides which clients are intruders, and tells their steps.
//! `survey` and `selection` keep the requests that cannot matter to any of this out of the graph.

mod request;
mod selection;
mod story;
mod survey;
mod visit;

pub use survey::Focus;
