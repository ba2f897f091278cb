//! What a fact shows by itself, whatever rule it matched: its tactic, the servers it calls, and whether it is unusual.

use dart_core::identity::{
    Place, ProgramKind, is_admin_group, is_archive, is_document, is_runnable, is_shared_site,
};
use dart_core::{Effect, Slot, Verb};

use crate::graph::{Graph, Key, Node, Sym, autostart_named};

#[rustfmt::skip]
const DISCOVERY_PROGRAMS: &[&str] = &[
    "whoami", "id", "uname", "hostname", "ipconfig", "ifconfig", "systeminfo", "tasklist", "netstat", "nltest", "quser",
    "qwinsta", "arp", "route", "dsquery", "w", "who", "last", "ss",
];
/// DNS, DHCP, Kerberos, NTP, NetBIOS and LDAP, which every host uses all day.
const INFRASTRUCTURE_PORTS: [&str; 10] = ["53", "67", "88", "123", "137", "138", "389", "464", "636", "3268"];

impl Graph {
    /// The ATT&CK tactic that a fact would serve, if an intruder did it.
    pub(crate) fn tactic_of(&self, node: &Node) -> Option<&'static str> {
        let object = self.value(node, Slot::Object);
        let tactic = match node.verb {
            _ if node.is_failed_logon() => "credential-access",
            _ if self.is_hop(node) => "lateral-movement",
            Verb::LoggedOn | Verb::UsedShare if node.peer_host.is_some() => "lateral-movement",
            Verb::Called => return self.tactic_of_call(node),
            Verb::Installed => "persistence",
            Verb::ChangedAccount => match self.how(node) {
                "became" => "privilege-escalation",
                "joined" if !is_admin_group(self.value(node, Slot::Origin)) => return None,
                _ => "persistence",
            },
            Verb::ChangedDefence | Verb::Injected => "defense-evasion",
            // Programs delete their own temporary copies of documents.
            Verb::Deleted if is_document(object) && !self.path(node.get(Slot::Object)).is_staging => "impact",
            Verb::Opened if is_document(object) => "collection",
            Verb::Wrote if is_archive(object) && node.effect == Effect::Happened => "collection",
            Verb::Connected | Verb::Resolved if self.has_server(node) => "command-and-control",
            Verb::Ran | Verb::Scripted => self.tactic_of_command(node),
            _ => return None,
        };
        Some(tactic)
    }

    fn tactic_of_command(&self, node: &Node) -> &'static str {
        let command = self.value(node, Slot::Command);
        let name = match self.program_name(node).trim_end_matches(".exe") {
            "" => command.split(' ').next().unwrap_or_default(),
            name => name,
        };
        let is_net_query = ["net", "net1"].contains(&name)
            && !command.to_lowercase().contains("/add")
            && !command.contains(" use ");
        // Outside the system's folders, a program only bears such a name.
        let is_discovery = (DISCOVERY_PROGRAMS.contains(&name) || is_net_query)
            && self.path(node.program).place != Place::Foreign;
        if autostart_named(command).is_some() {
            "persistence"
        } else if is_discovery {
            "discovery"
        } else if self.has_server(node) {
            "command-and-control"
        } else if self.files_of(node).any(|file| is_archive(self.text(file))) && !unpacks(command) {
            "collection"
        } else {
            "execution"
        }
    }

    /// Whether an administrator at honest work would hardly do this.
    pub(crate) fn is_unusual_for_admin(&self, node: &Node) -> bool {
        let mut staged = self.files_of(node).filter(|&file| self.path(file).is_staging);
        let calls_outside =
            || self.peers_of(node).any(|peer| self.is_public(peer) && !self.is_common_peer(node, peer));
        match node.verb {
            // Software is installed into its own folder, and is not told a bare address.
            Verb::Installed => staged.next().is_some() || calls_outside(),
            Verb::Connected => self.path(node.program).is_staging && !self.is_hop(node) && calls_outside(),
            // Administrators do ping outside addresses, to test the line.
            Verb::Ran | Verb::Scripted => {
                calls_outside() && self.program_name(node).trim_end_matches(".exe") != "ping"
            }
            Verb::Wrote => staged.any(|file| is_archive(self.text(file))),
            Verb::ChangedDefence => true,
            _ => false,
        }
    }

    /// Whether a fact runs something or changes the host. Reading a share is everyone's work; putting a program on one is not.
    pub(crate) fn runs_or_changes(&self, node: &Node) -> bool {
        match node.verb {
            Verb::Ran | Verb::Scripted | Verb::Injected | Verb::ChangedAccount | Verb::ChangedDefence => true,
            Verb::Installed => node.effect == Effect::Happened,
            Verb::Wrote | Verb::UsedShare => is_runnable(self.value(node, Slot::Object)),
            _ => false,
        }
    }

    /// Whether a fact is one by which someone or something came in from outside the case's hosts.
    pub(crate) fn is_entry(&self, node: &Node) -> bool {
        match node.verb {
            Verb::LoggedOn => {
                let is_from_elsewhere = node.peer.is_some() && node.peer_host.is_none();
                node.is_logon() && is_from_elsewhere && self.logon_type(node).is_remote()
            }
            Verb::Requested => node.effect == Effect::Happened,
            Verb::Called => self.is_sign_in(node) && node.peer.is_some(),
            Verb::Downloaded | Verb::Attached => true,
            _ => false,
        }
    }

    /// The other ends that a fact called or named, which are neither the case's hosts nor anyone's everyday services.
    pub(crate) fn servers_of<'g>(&'g self, node: &'g Node) -> impl Iterator<Item = Sym> {
        let program = self.path(node.program);
        let is_everyday_program = program.place == Place::Installed
            || matches!(program.kind, ProgramKind::Browser | ProgramKind::Viewer);
        let is_infrastructure =
            INFRASTRUCTURE_PORTS.contains(&self.value(node, Slot::Port)) && !self.is_public(node.peer);
        let is_call = matches!(node.verb, Verb::Connected | Verb::Resolved);
        let is_everyday_call = is_call && (is_everyday_program || is_infrastructure);
        let can_name_server = !is_everyday_call && !self.is_hop(node) && !node.is_inbound();
        self.peers_of(node).filter(move |&peer| {
            let name = self.text(peer);
            let is_inside = self.addresses.holder(name, node.timestamp).is_some()
                || self.is_own_domain(name)
                || !name.contains(['.', ':']);
            can_name_server && !is_inside && !is_shared_site(name) && !self.is_common_peer(node, peer)
        })
    }

    pub(crate) fn has_server(&self, node: &Node) -> bool {
        self.servers_of(node).next().is_some()
    }

    /// Whether a name lies under the domain of the case's own hosts.
    fn is_own_domain(&self, name: &str) -> bool {
        const MAX_SCANNED: usize = 16;
        let host_names = self.hosts.iter().take(MAX_SCANNED).filter_map(|host| host.name.as_deref());
        let mut domains = host_names.filter_map(|full| full.split_once('.')).map(|(_, domain)| domain);
        let name = name.trim_end_matches('.');
        name.ends_with(".local")
            || domains.any(|own| format!(".{name}").ends_with(&format!(".{}", own.to_lowercase())))
    }

    /// Whether most of a server's requests come from this one inside address, which then speaks for every visitor.
    pub(crate) fn is_proxy(&self, request: &Node) -> bool {
        const MIN_REQUESTS: usize = 100;
        let all = self.request_count(request.host, None);
        request.verb == Verb::Requested
            && !self.is_public(request.peer)
            && self.ids(Key::Peer(request.peer)).len() * 2 > all.max(MIN_REQUESTS)
    }
}

/// Whether a command takes files out of an archive, which collects nothing.
fn unpacks(command: &str) -> bool {
    let is_extract_flag = |word: &str| {
        let flags = word.trim_start_matches('-');
        ["e", "x", "extract", "expand-archive", "unzip", "unrar", "gunzip"].contains(&flags)
            || flags.len() <= 5 && flags.contains('x') && flags.chars().all(|flag| "xzjvf".contains(flag))
    };
    // Later words are files, and `-x` among them leaves some out.
    let command = command.to_lowercase();
    let arguments =
        command.strip_prefix('"').and_then(|rest| rest.split_once('"')).map_or(&*command, |(_, rest)| rest);
    arguments.split_whitespace().take(2).any(is_extract_flag)
}

#[cfg(test)]
mod tests {
    use super::unpacks;

    #[test]
    fn unpacking_an_archive_is_told_from_packing_one() {
        let commands = [
            "7z.exe e -pa tools.7z",
            "tar -xzf a.tgz",
            "Expand-Archive a.zip",
            "tar -czf a.tgz x",
            "zip -r a.zip . -x b",
        ];
        assert_eq!(commands.map(unpacks), [true, true, true, false, false]);
    }
}
