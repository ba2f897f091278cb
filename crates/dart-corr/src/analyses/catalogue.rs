//! Each analysis, and the sources without which it cannot look.

use Source::{Artifact, Channel, Event, Events, NamedLike};
use dart_store::Coverage;

enum Source {
    Artifact(&'static str),
    /// The artifacts whose names end in this.
    NamedLike(&'static str),
    /// An event log, by a part of its name. It would hold the events if they had happened.
    Channel(&'static str),
    /// Events that are only logged when asked for, so that without any the log shows nothing.
    Event(&'static str, u64),
    /// Any event log.
    Events,
}

impl Source {
    fn is(&self, held: &Coverage) -> bool {
        let is_channel = |part| held.channel.as_ref().is_some_and(|name| name.to_lowercase().contains(part));
        match *self {
            Artifact(name) => held.artifact == name,
            NamedLike(end) => held.artifact.ends_with(end),
            Channel(name) => held.channel.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)),
            Event(channel, id) => held.event_ids.contains(&id) && is_channel(channel),
            Events => !held.event_ids.is_empty(),
        }
    }
}

/// Sources of which one will do.
struct Need {
    what: &'static str,
    any_of: &'static [&'static [Source]],
}

const STARTS: &[Source] = &[Event("sysmon", 1), Event("security", 4688), Artifact("auditd")];
const TRACES: &[Source] = &[Artifact("prefetch"), Artifact("bam"), Artifact("userassist"), Artifact("pca")];
const UNIX_LOGS: &[Source] =
    &[Artifact("auth_log"), Artifact("syslog"), Artifact("journal"), Artifact("auditd")];
const TRAFFIC: &[Source] = &[Artifact("flow"), Artifact("http"), Artifact("tls")];
const FILE_CHANGES: &[Source] =
    &[Artifact("mft"), Artifact("usnjrnl"), Artifact("fsevents"), Event("sysmon", 11)];

const RUNS: Need = Need { what: "record of what ran", any_of: &[STARTS, TRACES] };
const FILE_TABLE: Need = Need { what: "$MFT", any_of: &[&[Artifact("mft")]] };
const MEMORY: Need = Need { what: "memory image that Volatility has read", any_of: &[&[Artifact("memory")]] };

pub struct Analysis {
    pub name: &'static str,
    pub(super) sql: &'static str,
    needs: &'static [Need],
    /// A baseline takes this many records of one source.
    fewest_records: u64,
    /// The events that it looks for, where a log without them need not be read.
    sought: &'static [u64],
}

macro_rules! analysis {
    ($name:literal, $needs:expr $(, $key:ident: $value:expr)*) => {
        Analysis {
            $($key: $value,)*
            ..Analysis {
                name: $name,
                sql: include_str!(concat!("sql/", $name, ".sql")),
                needs: $needs,
                fewest_records: 1,
                sought: &[],
            }
        }
    };
}

impl Analysis {
    const BEACON: Self = analysis!(
        "beacon",
        &[Need { what: "log or capture of enough connections", any_of: &[TRAFFIC, &[Event("sysmon", 3), Event("security", 5156)]] }],
        fewest_records: 8
    );

    /// Those whose clear signals are seeds for the trace.
    pub(crate) const SEEDS: [&[Self]; 5] =
        [&[Self::BEACON], Self::DNS_TUNNELS, Self::SUPPLY_CHAIN, Self::MASS_RENAMING, Self::MEMORY];

    pub const ANOMALIES: &[Self] = &[
        analysis!(
            "rare_type",
            &[Need { what: "log long enough for a baseline", any_of: &[&[Events, Artifact("prefetch")], UNIX_LOGS] }],
            fewest_records: 100
        ),
        analysis!(
            "rare_transition",
            &[Need { what: "log of enough process starts or logons", any_of: &[STARTS, &[Event("security", 4624)]] }],
            fewest_records: 20
        ),
        analysis!(
            "burst",
            &[Need {
                what: "log long enough for a baseline",
                any_of: &[&[Events, Artifact("usnjrnl"), Artifact("access_log"), Artifact("iis")], UNIX_LOGS, TRAFFIC],
            }],
            fewest_records: 34
        ),
        Self::BEACON,
        analysis!(
            "suspicious_content",
            &[Need { what: "log of enough command lines", any_of: &[STARTS, UNIX_LOGS, &[Event("system", 7045), NamedLike("sh_history")]] }],
            fewest_records: 20
        ),
    ];

    pub const DNS_TUNNELS: &[Self] = &[analysis!(
        "dns_tunnel",
        &[Need {
            what: "log or capture of DNS lookups",
            any_of: &[&[
                Artifact("dns"),
                Event("sysmon", 22),
                Event("dns-client", 3006),
                Event("dns-client", 3008)
            ]],
        }]
    )];

    pub const DOWNLOADS_RUN: &[Self] = &[analysis!(
        "download_run",
        &[
            RUNS,
            Need {
                what: "record of downloads",
                any_of: &[&[
                    NamedLike("_downloads"),
                    Artifact("zone_identifier"),
                    Event("sysmon", 11),
                    Event("sysmon", 15)
                ]],
            },
        ]
    )];

    pub const LOGON_SESSIONS: &[Self] = &[analysis!(
        "logon_session",
        &[Need { what: "log of logons", any_of: &[&[Event("security", 4624), Artifact("utmp")], UNIX_LOGS] }]
    )];

    pub const CONTRADICTIONS: &[Self] = &[
        analysis!(
            "clock_error",
            &[Need {
                what: "Sysmon log of processes or files",
                any_of: &[&[Event("sysmon", 1), Event("sysmon", 11)]]
            }]
        ),
        analysis!("clock_set_back", &[Need { what: "Security log", any_of: &[&[Channel("Security")]] }], sought: &[4616]),
        analysis!("run_against_file_table", &[RUNS, FILE_TABLE]),
        analysis!(
            "two_names",
            &[Need {
                what: "record of programs' hashes",
                any_of: &[&[Event("sysmon", 1), Artifact("amcache")]]
            }]
        ),
    ];

    pub const MEMORY: &[Self] =
        &[analysis!("memory_alone", &[MEMORY]), analysis!("memory_against_disk", &[MEMORY])];

    pub const TIMESTOMPING: &[Self] = &[
        analysis!(
            "backdating_event",
            &[Need { what: "Sysmon log of changed file times", any_of: &[&[Event("sysmon", 2)]] }]
        ),
        analysis!("backdated_entry", &[FILE_TABLE]),
    ];

    pub const LOG_GAPS: &[Self] = &[
        analysis!(
            "cleared_log",
            &[Need { what: "Security or System log", any_of: &[&[Channel("Security"), Channel("System")]] }],
            sought: &[104, 517, 1102]
        ),
        analysis!("missing_records", &[Need { what: "EVTX file", any_of: &[&[Artifact("evtx")]] }]),
    ];

    pub const SUPPLY_CHAIN: &[Self] = &[
        analysis!("install_script", &[Need { what: "log of process starts", any_of: &[STARTS] }]),
        analysis!(
            "autoload",
            &[Need { what: "file, or list of files", any_of: &[&[Artifact("file")], FILE_CHANGES] }]
        ),
    ];

    pub const MASS_RENAMING: &[Self] = &[analysis!(
        "mass_renaming",
        &[Need { what: "file table or log of file changes", any_of: &[FILE_CHANGES] }]
    )];

    /// Says what the evidence lacks for this analysis, if anything.
    pub fn hindrance(&self, held: &[&Coverage]) -> Option<String> {
        let is_met = |need: &&Need| {
            let mut sources = need.any_of.iter().copied().flatten();
            sources.any(|source| held.iter().any(|held| held.count >= self.fewest_records && source.is(held)))
        };
        let unmet = self.needs.iter().find(|need| !is_met(need))?;
        Some(format!("{} could not look: the evidence holds no {}.", self.name, unmet.what))
    }

    /// False when it is plain without a query that there is nothing to find.
    pub fn could_find(&self, held: &[&Coverage]) -> bool {
        self.sought.is_empty()
            || held.iter().flat_map(|held| &held.event_ids).any(|id| self.sought.contains(id))
    }
}
