//! The fields that records of different artifacts have in common, so that they can be joined.

use crate::{IndexedRecord, Record};

/// The field of an exported Windows event that lists what the event had and the export lacks. `*` stands for any field.
/// Rules treat those as unknown, and not as empty.
pub const MISSING_FIELDS: &str = "Export_Missing";

/// A field that means the same in every artifact. Parsers use these names; Windows events keep
/// the names that Sigma expects, and are translated here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SharedField {
    /// The account that acted or logged on.
    User,
    /// The program that ran: its full path where the source has one, otherwise its name.
    Process,
    /// The program that started it.
    Parent,
    /// The command line that it was started with.
    CommandLine,
    /// The file, folder or registry key that the record is about.
    Path,
    /// The IP address of the other end.
    Address,
    /// A file's content hash, in lowercase hex.
    Hash,
}

impl SharedField {
    /// Every shared field, in the order of the timeline's columns.
    pub const ALL: [Self; 7] =
        [Self::User, Self::Process, Self::Parent, Self::CommandLine, Self::Path, Self::Address, Self::Hash];

    /// The name of the field, and of its column in the timeline.
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Process => "process",
            Self::Parent => "parent",
            Self::CommandLine => "command_line",
            Self::Path => "path",
            Self::Address => "address",
            Self::Hash => "hash",
        }
    }

    /// The Windows event fields that hold it, best first.
    fn event_fields(self) -> &'static [&'static str] {
        match self {
            Self::User => &["User", "SourceUser", "TargetUserName", "SubjectUserName", "Detection User"],
            Self::Process => &["Image", "SourceImage", "NewProcessName", "ProcessName", "Application"],
            Self::Parent => &["ParentImage", "ParentProcessName"],
            Self::CommandLine => &["CommandLine", "ImagePath", "ServiceFileName"],
            Self::Path => &["TargetFilename", "TargetObject", "ImageLoaded", "ObjectName", "Path"],
            Self::Address => &["IpAddress", "DestinationIp", "DestAddress", "ClientAddress", "Address"],
            Self::Hash => &["Hashes", "Hash"],
        }
    }
}

impl Record<'_> {
    /// The event id, when this is a Windows event from any source.
    pub fn event_id(&self) -> Option<u32> {
        u32::try_from(self.get("EventID")?.as_u64()?).ok()
    }

    /// The values of [`SharedField::ALL`], in that order.
    pub fn shared_fields(&self) -> [Option<&str>; 7] {
        IndexedRecord::new(self).shared_fields()
    }
}

impl<'r> IndexedRecord<'r> {
    /// As [`Record::event_id`].
    #[inline]
    pub fn event_id(&self) -> Option<u32> {
        u32::try_from(self.get("EventID")?.as_u64()?).ok()
    }

    /// As [`Record::shared_fields`].
    pub fn shared_fields(&self) -> [Option<&'r str>; 7] {
        if self.event_id().is_none() {
            return SharedField::ALL.map(|shared| self.text(shared.name()));
        }
        SharedField::ALL.map(|shared| {
            // In an event about a group's members, the target is the group.
            if shared == SharedField::User && self.get("MemberSid").is_some() {
                return self.text("SubjectUserName");
            }
            let mut texts = shared.event_fields().iter().filter_map(|name| self.text(name));
            let text = texts.find(|text| !matches!(*text, "" | "-"))?;
            Some(if shared == SharedField::Hash { strongest_hash(text) } else { text })
        })
    }
}

/// Sysmon lists hashes as `SHA1=…,MD5=…,SHA256=…,IMPHASH=…`.
fn strongest_hash(hashes: &str) -> &str {
    ["SHA256=", "SHA1=", "MD5="]
        .iter()
        .find_map(|kind| hashes.split(',').find_map(|hash| hash.strip_prefix(kind)))
        .unwrap_or(hashes)
}

#[cfg(test)]
mod tests {
    use crate::{Locator, Record};

    #[test]
    fn an_event_is_translated_and_placeholders_are_skipped() {
        let event = Record::new("evtx", Locator::offset(0))
            .with("EventID", "4688")
            .with("TargetUserName", "-")
            .with("SubjectUserName", "kim")
            .with("NewProcessName", r"C:\a.exe")
            .with("Hashes", "MD5=AA,SHA256=BB");
        assert_eq!(
            event.shared_fields(),
            [Some("kim"), Some(r"C:\a.exe"), None, None, None, None, Some("BB")]
        );
    }
}
