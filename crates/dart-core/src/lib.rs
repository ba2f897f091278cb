//! Records, times, the read-only evidence handle and the manifest.

mod address;
mod attack;
mod encoding;
mod entity;
mod evidence;
mod hash;
mod host;
pub mod identity;
mod level;
mod losses;
mod manifest;
mod record;
mod secrets;
mod shared;
mod text;
mod time;
mod yaml;
mod zone;

pub use address::{Addresser, StoredRecord};
pub use attack::{ATTACK_VERSION, TACTICS, current_technique};
pub use encoding::{decode_text, encoding_of};
pub use entity::{Entity, EntityKind, Role, Traced, Use};
pub use evidence::{Entry, EntryKind, Evidence, EvidenceError, Files, ReadSeek, confine};
pub use hash::{BulkSha256, sha256_of};
pub use host::{Host, HostFact};
pub use level::Level;
pub use losses::{Absent, Losses, SkipKind};
pub use manifest::{FileEntry, FileStatus, Manifest, Outcome, Warning};
pub use record::{Assumed, Locator, Record, Value};
pub use secrets::{MASK, Masker};
pub use shared::Shared;
pub use text::{escape_bytes, printable, printable_json};
pub use time::Time;
pub use yaml::yaml_slip;
pub use zone::{Zone, ZoneSource};
