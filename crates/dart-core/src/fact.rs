//! What a record says happened, in terms that are the same for every source.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Declares an enum whose variants have a name in tables and stored parts.
macro_rules! named {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

named! {
    /// What was done.
    Verb {
        /// `how` is the way: `console`, `remote_desktop`, `ssh`, `network` and so on.
        LoggedOn = "logged_on",
        LoggedOff = "logged_off",
        /// A controller vouched for an account. `object` is the service that it was for.
        Authenticated = "authenticated",
        /// The host's own side of a logon elsewhere. `station` or `address` is where to, and `object` as whom.
        WentTo = "went_to",
        Ran = "ran",
        /// A shell read this code or command.
        Scripted = "scripted",
        /// `object` is the program that was injected into.
        Injected = "injected",
        Wrote = "wrote",
        Opened = "opened",
        Renamed = "renamed",
        Deleted = "deleted",
        Downloaded = "downloaded",
        /// `object` names the autostart, `how` is its sort and `command` is what it starts.
        Installed = "installed",
        Connected = "connected",
        /// A connection came in from `address`.
        Accepted = "accepted",
        Resolved = "resolved",
        /// A client at `address` asked a web server for the page in `object`.
        Requested = "requested",
        /// `object` is a file or a pipe on the share in `detail`.
        UsedShare = "used_share",
        /// `object` is the account, `how` the change and `detail` the group.
        ChangedAccount = "changed_account",
        ChangedDefence = "changed_defence",
        /// Security software reported the threat in `detail`, in `object`.
        Detected = "detected",
        Attached = "attached",
        /// `detail` is how many bytes.
        Sent = "sent",
        /// Something about the host itself, which `how` names: a boot, an update, an address.
        Described = "described",
        /// Any other record that a rule or an indicator picked out.
        Noted = "noted",
    }
}

named! {
    /// How far it went. The words of a finding follow from this.
    Effect {
        Happened = "happened",
        Failed = "failed",
        Blocked = "blocked",
        /// The record shows that it is there, and not when or whether it acted.
        Present = "present",
    }
}

named! {
    /// The side that a value is on.
    Slot {
        /// Who acted, or logged on.
        Account = "account",
        Sid = "sid",
        Session = "session",
        /// The program that acted. Of a start, the program that was started.
        Process = "process",
        ProcessGuid = "process_guid",
        ProcessId = "process_id",
        Parent = "parent",
        ParentGuid = "parent_guid",
        ParentId = "parent_id",
        ParentCommand = "parent_command",
        Command = "command",
        /// What it was done to.
        Object = "object",
        /// The object's SID or GUID.
        ObjectId = "object_id",
        How = "how",
        Detail = "detail",
        /// The address that a file came from.
        Origin = "origin",
        /// The other end, and never the host's own.
        Address = "address",
        Port = "port",
        /// The other end's name.
        Station = "station",
        /// This end.
        OwnAddress = "own_address",
        Hash = "hash",
    }
}

impl Slot {
    pub const COUNT: usize = Self::ALL.len();
}

/// A record gives at most one fact. Each value stands in the record letter for letter, so a finding can quote it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact<'r> {
    pub verb: Verb,
    pub effect: Effect,
    pub values: [Option<Cow<'r, str>>; Slot::COUNT],
}

impl Fact<'_> {
    pub fn get(&self, slot: Slot) -> Option<&str> {
        self.values[slot as usize].as_deref()
    }
}
