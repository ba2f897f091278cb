//! What every parser is built from.

mod codes;
mod cursor;
mod error;
mod gaps;
mod input;
mod lines;
mod output;
mod parser;
mod probe;
mod text;

pub(crate) use codes::code_name;
pub(crate) use cursor::Cursor;
pub use error::Stopped;
pub(crate) use error::{ParseError, Result};
pub(crate) use gaps::{Gap, MAX_TEXT_BYTES};
pub use input::Source;
pub(crate) use input::{Input, folder_of};
pub(crate) use lines::{Line, Lines, numbered_lines};
pub(crate) use output::Output;
pub use output::Sink;
pub use parser::{Artifact, Parser, Tested};
pub(crate) use probe::Probe;
pub(crate) use text::{code_page, guid, sid, to_utf16, utf8_until_nul, utf16, utf16_until_nul};
