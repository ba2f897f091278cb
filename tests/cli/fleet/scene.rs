//! Small fleets written straight as timeline parts, so that the real queries run and no analysis has to.

use std::collections::BTreeMap;

use dart_core::{Host, HostFact, Locator, Record, StoredRecord, Time};
use dart_corr::fleet::{Alert, Correlation, Member, Tables};
use dart_store::{Expected, Indicator, PartWriter, Placement};

/// Minutes count from here.
const NOON: i64 = 1_741_003_200;
pub const DAY: i64 = 24 * 60;
const SYSMON: &str = "Microsoft-Windows-Sysmon/Operational";

#[derive(Default)]
pub struct Scene {
    hosts: BTreeMap<String, Machine>,
    pub expected: Vec<Expected>,
}

#[derive(Default)]
pub struct Machine {
    /// The current name first. The last is the one that it logs under.
    names: Vec<String>,
    records: Vec<Record<'static>>,
    alerts: Vec<Alert>,
    has_failed: bool,
}

type Fields<'f> = &'f [(&'static str, &'f str)];

impl Scene {
    pub fn on(&mut self, host: &str) -> &mut Machine {
        self.hosts
            .entry(host.to_owned())
            .or_insert_with(|| Machine { names: vec![host.to_owned()], ..Machine::default() })
    }

    pub fn correlated(self) -> Correlation {
        let (folder, mut members, mut parts) = (tempfile::tempdir().unwrap(), Vec::new(), Vec::new());
        for (number, (name, machine)) in self.hosts.into_iter().enumerate() {
            if machine.has_failed {
                members.push(Member { name, ..Member::default() });
                continue;
            }
            let run = format!("{number:016x}");
            let part = folder.path().join(format!("host-{run}/timeline/part.parquet"));
            std::fs::create_dir_all(part.parent().unwrap()).unwrap();
            let mut writer = PartWriter::create(&part).unwrap();
            for (reference, record) in machine.records.iter().enumerate() {
                let (reference, host) = (&reference.to_string(), Some(machine.names[0].as_str()));
                writer
                    .push(record, &Placement { reference, source: "log", host, rules: &[], suppressed: &[] })
                    .unwrap();
            }
            writer.finish().unwrap();
            parts.push(part);
            let profiles = vec![Host::from_facts("", machine.names.into_iter().map(HostFact::Name))];
            members.push(Member { name, run: Some(run), profiles, alerts: machine.alerts });
        }
        let watched: Vec<_> = members.iter().flat_map(Member::watches).collect();
        Correlation::of(&members, Tables::of(&parts, &watched, folder.path()).unwrap(), &self.expected)
    }

    pub fn hops(self) -> Vec<String> {
        hops(&self.correlated())
    }
}

/// Each as `A>B`, with `?` unless it is confirmed.
pub fn hops(correlation: &Correlation) -> Vec<String> {
    correlation
        .hops
        .iter()
        .map(|hop| format!("{}>{}{}", hop.from, hop.to, if hop.is_confirmed { "" } else { "?" }))
        .collect()
}

impl Machine {
    pub fn fails(&mut self) {
        self.has_failed = true;
    }

    pub fn is_called(&mut self, name: &str) -> &mut Self {
        self.names = vec![name.to_owned()];
        self
    }

    /// What follows is logged under this former name.
    pub fn was_called(&mut self, name: &str) -> &mut Self {
        self.names.push(name.to_owned());
        self
    }

    pub fn record(&mut self, artifact: &'static str, minute: i64, fields: Fields<'_>) -> &mut Self {
        let record =
            Record::new(artifact, Locator::line(1)).at(Time::from_unix(NOON + minute * 60, 0), "logged");
        self.records.push(
            fields.iter().fold(record, |record, (name, value)| record.with(*name, (*value).to_owned())),
        );
        self
    }

    pub fn event(&mut self, channel: &str, id: &str, minute: i64, fields: Fields<'_>) -> &mut Self {
        let computer = self.names.last().unwrap().clone();
        self.record(
            "evtx",
            minute,
            &[&[("Channel", channel), ("EventID", id), ("Computer", &computer)], fields].concat(),
        )
    }

    pub fn holds(&mut self, address: &str, minute: i64) -> &mut Self {
        self.event(SYSMON, "3", minute, &[("Protocol", "tcp"), ("Initiated", "true"), ("SourceIp", address)])
    }

    /// A network logon, from an address or from a client that gives its name. Its session is named for its minute.
    pub fn logon(&mut self, account: &str, [address, client]: [&str; 2], minute: i64) -> &mut Self {
        let fields = [
            ("LogonType", "3"),
            ("TargetUserName", account),
            ("IpAddress", address),
            ("WorkstationName", client),
        ];
        self.event(
            "Security",
            "4624",
            minute,
            &[&fields[..], &[("TargetLogonId", &session(minute))]].concat(),
        )
    }

    pub fn runs(&mut self, program: &str, minute: i64) -> &mut Self {
        self.event(SYSMON, "1", minute, &[("Image", program)])
    }

    /// A command by an account, in the session of the logon at a minute.
    pub fn acts(&mut self, account: &str, logon: i64, minute: i64) -> &mut Self {
        self.event(
            SYSMON,
            "1",
            minute,
            &[("User", &format!(r"CORP\{account}")), ("LogonId", &session(logon))],
        )
    }

    /// A confirmed finding of `high` on a command of the system's own account.
    pub fn is_taken(&mut self, minute: i64) -> &mut Self {
        self.event(SYSMON, "1", minute, &[("User", "SYSTEM"), ("LogonId", "0x3e7")]).alert(true)
    }

    /// Makes a finding of the last record.
    pub fn alert(&mut self, is_grave: bool) -> &mut Self {
        let last = self.records.last().unwrap();
        let record = StoredRecord {
            reference: (self.records.len() - 1).to_string(),
            artifact: last.artifact.to_owned(),
            source: "log".to_owned(),
            locator: last.locator.to_string(),
            host: Some(self.names[0].clone()),
            time: last.time,
            time_kind: last.time_kind.to_owned(),
            assumed: Vec::new(),
            fields: serde_json::to_value(last.fields_json()).unwrap(),
        };
        let indicators = last.text("Image").and_then(Indicator::parse).into_iter().collect();
        let id = format!("F-{:03}", self.alerts.len() + 1);
        self.alerts.push(Alert { id, is_grave, is_confirmed: is_grave, records: vec![record], indicators });
        self
    }
}

fn session(minute: i64) -> String {
    format!("{:#x}", 1_000_000 + minute)
}
