//! What was usual on a host before the time in question. Little history means "unknown", not "rare".

use dart_core::identity::{Place, ProgramKind};
use dart_core::{Slot, Verb};
use dart_store::Coverage;

use crate::graph::{DAY, Graph, HOUR, Key, Node, NodeId, Set, Sym, UNDATED};

/// What happened more recently than this may be part of the same intrusion.
const SETTLING_SECONDS: i64 = 12 * HOUR;
/// A log must reach back this far before a first sighting counts as new.
const MIN_HISTORY_SECONDS: i64 = 2 * DAY;
/// What began after the log did has become a habit once it has recurred on this many days.
const HABIT_DAYS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Familiarity {
    /// It was so before, as this fact shows.
    Usual(NodeId),
    /// The log reaches back far enough to have shown it, and does not.
    New,
    Unknown,
}

impl Familiarity {
    pub(crate) fn is_usual(self) -> bool {
        matches!(self, Self::Usual(_))
    }
}

/// Whether the evidence is one event log, too short to have a baseline. Nothing in it can then clear or confirm a hit.
pub(crate) fn lacks_context(coverage: &[Coverage]) -> bool {
    let mut dated =
        coverage.iter().filter(|it| it.first_seen.is_some() && it.artifact != "powershell_script");
    let is_short = |log: &Coverage| {
        log.first_seen
            .zip(log.last_seen)
            .is_some_and(|(first, last)| last.unix_seconds() - first.unix_seconds() < SETTLING_SECONDS)
    };
    dated.next().is_some_and(|log| log.channel.is_some() && is_short(log)) && dated.next().is_none()
}

impl Graph {
    /// On how many days these facts lie, counted up to `most`.
    pub(crate) fn days(&self, mut ids: &[NodeId], most: usize) -> usize {
        let mut days = 0;
        while let Some(first) =
            ids.first().map(|&id| self.node(id).second).filter(|&it| it != UNDATED && days < most)
        {
            ids = &ids[ids.partition_point(|&id| self.node(id).second / DAY == first / DAY)..];
            days += 1;
        }
        days
    }

    /// How long its log had been running when a fact was written.
    pub(crate) fn history(&self, node: &Node) -> i64 {
        self.host(node.host).spans.get(&node.log).map_or(0, |[first, _]| node.second - first)
    }

    /// Whether an account had come to this host from this source before.
    pub(crate) fn route(&self, logon: &Node) -> Familiarity {
        let route = Key::Route(logon.host, logon.who, logon.peer);
        let earlier = self.between(route, [i64::MIN, logon.second - SETTLING_SECONDS]);
        let first = self.under(route).first().map_or(logon, |&id| self.node(id));
        let is_new = self.history(first).max(self.history(logon) - (logon.second - first.second))
            > MIN_HISTORY_SECONDS;
        match earlier.first() {
            Some(&proof) if !is_new || self.days(earlier, HABIT_DAYS) >= HABIT_DAYS => {
                Familiarity::Usual(proof)
            }
            // A weekly visitor is no stranger either.
            Some(&proof) if !self.is_public(logon.peer) && logon.second - first.second > 3 * DAY => {
                Familiarity::Usual(proof)
            }
            _ if is_new && logon.who.is_some() => Familiarity::New,
            _ => Familiarity::Unknown,
        }
    }

    /// Whether what a fact is the first of was there when its log began, and went on for days.
    pub(crate) fn is_standing(&self, first: &Node, key: Key) -> bool {
        self.history(first) < MIN_HISTORY_SECONDS && self.days(self.under(key), HABIT_DAYS) >= HABIT_DAYS
    }

    /// Whether a server has started commands that begin like this one all along, as a page that resizes pictures does.
    pub(crate) fn is_servers_own(&self, start: &Node) -> bool {
        const WEIGHED: usize = 500;
        let stem = |node: &Node| self.value(node, Slot::Command).split_whitespace().take(3);
        let served = self.under(Key::Served(start.host)).iter().take(WEIGHED).copied();
        let alike: Vec<_> = served.filter(|&it| stem(self.node(it)).eq(stem(start))).collect();
        let is_old =
            alike.first().is_some_and(|&first| self.history(self.node(first)) < 2 * MIN_HISTORY_SECONDS);
        start.get(Slot::Command).is_some() && is_old && self.days(&alike, HABIT_DAYS) >= HABIT_DAYS
    }

    /// Whether an account has come from ever new outside addresses since its log began, so that one more says little.
    pub(crate) fn roams(&self, account: Sym) -> bool {
        const WEIGHED: usize = 1_000;
        const SOURCES: usize = 3;
        let is_from_outside = |&id: &NodeId| self.node(id).is_logon() && self.is_public(self.node(id).peer);
        let logons: Vec<_> =
            self.under(Key::Account(account)).iter().take(WEIGHED).copied().filter(is_from_outside).collect();
        let sources: Set<_> = logons.iter().map(|&id| self.node(id).peer).collect();
        logons.first().is_some_and(|&first| self.history(self.node(first)) < 2 * MIN_HISTORY_SECONDS)
            && sources.len() >= SOURCES
            && self.days(&logons, HABIT_DAYS) >= HABIT_DAYS
    }

    /// Whether someone else had long been logging on from a logon's outside source.
    pub(crate) fn has_regulars(&self, logon: &Node) -> bool {
        const WEIGHED: usize = 256;
        let earlier = self.between(Key::Peer(logon.peer), [i64::MIN, logon.second - SETTLING_SECONDS]);
        let is_regular = |it: &Node| {
            let is_of_old = logon.second - it.second > MIN_HISTORY_SECONDS;
            it.is_logon() && (is_of_old || self.value(it, Slot::Detail) == "publickey" && it.who != logon.who)
        };
        self.is_public(logon.peer) && earlier.iter().take(WEIGHED).any(|&it| is_regular(self.node(it)))
    }

    /// An earlier autostart of the software whose folder this one's program is in, as an update makes a new one.
    fn earlier_version(&self, autostart: &Node) -> Option<NodeId> {
        const WEIGHED: usize = 500;
        let folder = |node: &Node| {
            let program = self.path(node.program);
            let key = self.text(program.key);
            key.match_indices(['\\', '/'])
                .nth(2)
                .filter(|_| program.place == Place::Installed)
                .map(|(end, _)| &key[..end])
        };
        let own = folder(autostart).filter(|_| !autostart.who.is_some())?;
        let earlier = |verb| {
            self.between(Key::Verb(autostart.host, verb), [i64::MIN, autostart.second - SETTLING_SECONDS])
        };
        let mut known =
            [Verb::Installed, Verb::Ran].into_iter().flat_map(|verb| earlier(verb).iter().take(WEIGHED));
        known.find(|&&it| folder(self.node(it)) == Some(own)).copied()
    }

    /// An earlier run of the same command, or an earlier trace of the same program or autostart.
    pub(crate) fn habit(&self, node: &Node) -> Option<NodeId> {
        let before = |key| self.between(key, [i64::MIN, node.second - SETTLING_SECONDS]).first().copied();
        match node.verb {
            _ if node.second == UNDATED => None,
            Verb::Ran => {
                before(Key::Command(node.host, node.get(Slot::Command).or(self.path(node.program).key)))
            }
            Verb::Scripted => before(Key::Command(node.host, node.get(Slot::Command))),
            Verb::Installed => {
                let is_same = |&id: &NodeId| {
                    [node.program, Sym::NONE].contains(&self.node(id).program) || !node.program.is_some()
                };
                let is_plain = self.path(node.program).kind == ProgramKind::Other;
                let program = self.ran_before(node, node.program).filter(|_| is_plain);
                before(Key::Autostart(node.host, node.get(Slot::Object)))
                    .filter(is_same)
                    .or(program)
                    .or_else(|| self.earlier_version(node))
            }
            _ => None,
        }
    }

    /// A run of the program from well before a fact.
    pub(crate) fn ran_before(&self, node: &Node, program: Sym) -> Option<NodeId> {
        const WEIGHED: usize = 32;
        let key = self.path(program).key;
        let earlier = self.between(Key::File(node.host, key), [i64::MIN, node.second - SETTLING_SECONDS]);
        let is_run =
            |&&id: &&NodeId| self.node(id).verb == Verb::Ran && self.path(self.node(id).program).key == key;
        earlier.iter().take(WEIGHED).find(is_run).copied().filter(|_| node.second != UNDATED)
    }

    /// Whether a file had been in use since its log began, or for many days, before a fact.
    pub(crate) fn is_settled(&self, node: &Node, file: Sym) -> bool {
        let info = self.path(file);
        let earlier =
            self.between(Key::File(node.host, info.key), [i64::MIN, node.second - SETTLING_SECONDS]);
        let is_old = earlier.first().is_some_and(|&id| {
            let first = self.node(id);
            self.history(first) < MIN_HISTORY_SECONDS && !matches!(first.verb, Verb::Wrote | Verb::Downloaded)
        });
        let days = self.days(earlier, HABIT_DAYS);
        node.second != UNDATED && (is_old && days >= 2 || days >= HABIT_DAYS && !info.is_staging)
    }

    /// Whether the system or installed software had dealings with a peer before a fact, so that it is no intruder's own.
    pub(crate) fn is_common_peer(&self, node: &Node, peer: Sym) -> bool {
        const WEIGHED: usize = 64;
        let earlier = self.between(Key::Peer(peer), [i64::MIN, node.second - 1]);
        earlier.iter().take(WEIGHED).map(|&id| self.node(id)).any(|other| {
            let program = self.path(other.program);
            let is_software = match program.kind {
                ProgramKind::Hub => true,
                ProgramKind::Other => program.place == Place::Installed,
                ProgramKind::Browser => node.second - other.second > DAY,
                _ => false,
            };
            matches!(other.verb, Verb::Connected | Verb::Resolved)
                && is_software
                && other.process != node.process
        })
    }
}
