//! The hosts, processes and logon sessions that facts belong to.

use dart_core::identity::ProgramKind;

use super::{HostId, Map, NodeId, ProcessId, SessionId, Set, Sym};

#[derive(Default)]
pub(crate) struct Host {
    /// As its first record spells it. Evidence need not name its host.
    pub(crate) name: Option<String>,
    /// Every name that it has had, the present one first.
    pub(crate) names: Vec<String>,
    /// Their keys.
    pub(crate) keys: Vec<String>,
    /// What tells it apart from the other hosts.
    pub(crate) label: String,
    /// In a union, the runs that hold its evidence.
    pub(crate) runs: Vec<String>,
    /// The ref of a record that bears its name.
    pub(crate) name_record: Option<Box<str>>,
    /// Whether some of its records bear a former name, or none.
    pub(crate) has_unnamed_facts: bool,
    /// Those at a desktop or a terminal, in order of their start.
    pub(crate) interactive: Vec<SessionId>,
    /// When the first and the last fact of each log lie.
    pub(crate) spans: Map<Sym, [i64; 2]>,
    /// Where some are left out of the graph: how many requests there are, in all and for some pages.
    pub(super) request_counts: Map<Option<Sym>, usize>,
    /// How many requests the builder was given, with the copies that it dropped.
    pub(super) requests_given: usize,
}

pub(crate) struct Process {
    pub(crate) image: Sym,
    /// None for one that is known only by what it did.
    pub(crate) start: Option<NodeId>,
    pub(crate) parent: Option<ProcessId>,
    pub(super) session: Option<SessionId>,
    /// When it was first seen.
    pub(crate) since: i64,
    /// What it is, where its program is not logged.
    pub(super) guessed_kind: Option<ProgramKind>,
    pub(super) has_guid: bool,
}

/// How a session was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LogonType {
    RemoteDesktop,
    Ssh,
    Vpn,
    /// AnyDesk, TeamViewer and their like.
    RemoteTool,
    Network,
    Console,
    /// A service, a batch job, an unlocked screen, or a session whose logon the logs do not hold.
    Other,
}

impl LogonType {
    pub(crate) fn from_name(how: &str) -> Self {
        match how {
            "remote_desktop" => Self::RemoteDesktop,
            "ssh" => Self::Ssh,
            "vpn" => Self::Vpn,
            "remote_tool" => Self::RemoteTool,
            "network" => Self::Network,
            "console" => Self::Console,
            _ => Self::Other,
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::RemoteDesktop => "by Remote Desktop",
            Self::Ssh => "by SSH",
            Self::Vpn => "to the VPN",
            Self::RemoteTool => "with a remote-access tool",
            Self::Network => "over the network",
            Self::Console => "at the console",
            Self::Other => "on the host",
        }
    }

    pub(crate) fn is_interactive(self) -> bool {
        matches!(self, Self::RemoteDesktop | Self::Ssh | Self::Console)
    }

    pub(crate) fn is_remote(self) -> bool {
        self <= Self::Network
    }
}

/// A VPN session, for as long as it held its inside address.
pub(super) struct Tunnel {
    pub(super) logon: NodeId,
    pub(super) begin: i64,
    pub(super) end: i64,
}

pub(crate) struct Session {
    pub(crate) host: HostId,
    pub(crate) account: Sym,
    pub(crate) logon_type: LogonType,
    /// Its first logon record that gives a source, or else its first.
    pub(crate) logon: Option<NodeId>,
    pub(crate) begin: i64,
    pub(crate) logoff: Option<NodeId>,
    pub(crate) end: i64,
    pub(super) logs: Vec<Sym>,
}

/// What is known of the requests that a graph was built without.
pub(crate) struct OmittedRequests {
    /// The clients none of whose requests are among them.
    pub(crate) whole_clients: Set<std::net::IpAddr>,
    /// The keys of the accounts that they can name.
    pub(crate) accounts: Set<String>,
}
