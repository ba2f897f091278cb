//! The types that every other part of Agentic-DART shares.
//!
//! - [`Evidence`] is the read-only handle on a folder of evidence, and the [`Manifest`] says what became of each file.
//! - A parser makes [`Record`]s, each with a [`Time`]. A [`RefBuilder`] turns them into [`StoredRecord`]s, which
//!   findings cite.
//! - A [`Fact`] restates a record in terms that are the same for every source, and [`identity`] decides when two
//!   spellings name the same account, host or path.
//! - A [`Masker`] hides passwords in output, and a [`Cancellation`] stops work that is under way.
//!
//! ```
//! use dart_core::{Host, Locator, Record, RefBuilder, Time};
//!
//! let time: Time = "2024-03-01T09:15:02Z".parse()?;
//! let record = Record::new("auth_log", Locator::line(12)).at(time, "logged").with("user", "kim");
//!
//! let (file_sha256, _size) = dart_core::sha256_of(&b"the bytes of the log"[..])?;
//! let mut refs = RefBuilder::new("var/log/auth.log", [file_sha256.as_str()]);
//! let stored = refs.store(&record, &Host::default())?;
//!
//! assert_eq!(stored.locator, "line 12");
//! assert_eq!(stored.fields["user"], "kim");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod attack;
mod blind_spot;
mod cancellation;
mod encoding;
mod entity;
mod evidence;
mod fact;
mod hash;
mod hash_cache;
mod holes;
mod host;
pub mod identity;
mod image_hash;
mod indexed_record;
mod level;
mod losses;
mod manifest;
pub mod mft;
mod record;
mod recovery;
mod secrets;
mod shared_field;
mod stored_fields;
mod stored_record;
mod suggest;
mod text;
mod time;
mod tuning;
mod yaml;
mod zone;

pub use attack::{ATTACK_VERSION, TACTICS, current_technique};
pub use blind_spot::BlindSpot;
pub use cancellation::{Cancellation, Cancelled};
pub use encoding::{decode_text, detect_encoding};
pub use entity::{Entity, EntityKind, Role, TraceInfo, Use};
pub use evidence::{Entry, EntryKind, Evidence, EvidenceError, Files, ReadSeek, confine};
pub use fact::{Effect, Fact, Slot, Verb};
pub use hash::sha256_of;
pub use host::{DateOrder, Host, HostFact};
pub use image_hash::HashKind;
pub use indexed_record::IndexedRecord;
pub use level::Level;
pub use losses::{Losses, MissingItem, SkipKind};
pub use manifest::{FileEntry, FileStatus, Manifest, Outcome, Warning};
pub use record::{Assumed, Locator, Record, Value};
pub use recovery::{Confidence, Extent, Provenance, Recovery, RecoveryMark, RecoveryMethod};
pub use secrets::{MASK, Masker};
pub use shared_field::{MISSING_FIELDS, SharedField};
pub use stored_fields::StoredFields;
pub use stored_record::{RefBuilder, StoredRecord};
pub use suggest::{correct_typo, did_you_mean, with_suggestion};
pub use text::{escape_bytes, printable, printable_json};
pub use time::{ParseTimeError, Time};
pub use tuning::{TunedHits, TuningEffect};
pub use yaml::yaml_hint;
pub use zone::{Zone, ZoneSource};
