//! The logs of web servers.

mod client;
mod columns;
mod combined;
mod entry;
mod iis_native;
mod named;
mod positional;
mod senders;

crate::framework::parser_modules! {
    mod iis;
    mod access;
    mod errors;
}

use dart_core::Record;

use super::request;
use crate::Artifact;
use crate::framework::{Output, Result};

const fn requests(name: &'static str, fields: &'static [&'static str]) -> Artifact {
    Artifact {
        name,
        tool: "analyze_web_access_log",
        proves: "The server received this request from this address, and answered with this status.",
        caveat: "Bodies are not logged, the address is a proxy's unless the log also names its client, and status 200 alone does not show \
                 that an attack worked.",
        fields,
        shows_activity: true,
    }
}

/// Servers write a dash for a value that they do not have.
fn present(value: &str) -> Option<&str> {
    Some(value).filter(|value| !matches!(*value, "" | "-"))
}

/// Keeps a line that does not fit its log's layout, since such a line is often the attack.
fn keep_unparsed(record: Record<'_>, text: &str, out: &mut Output<'_>) -> Result<()> {
    out.damage(record.locator.clone(), "the line does not fit the log's layout, and is kept as text");
    out.record(&record.with("unparsed", true).with("decoded", request::decode(text)).with("line", text))
}
