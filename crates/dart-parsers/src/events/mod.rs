//! Windows events, in every form they are kept or exported in.
//!
//! `evtx` and `evt` read the logs themselves. The other parsers split an export into events and fill an [`Export`]
//! for each, which `layouts` helps to turn back into the event's named fields.

mod clock;
mod event;
pub(crate) mod evtx;
mod export;
mod layouts;
mod log;
mod powershell;
mod source;
pub(crate) mod zone;

crate::framework::parser_modules! {
    mod evt;
    mod json;
    mod xml;
    mod text;
    mod csv;
}

pub(crate) use event::whole_number;
pub(crate) use export::{EXPORTED, Export};
pub(crate) use log::Log;
pub(crate) use powershell::SCRIPT;
pub(crate) use source::Visit;
