//! The indicators that several hosts' findings share, and where else they are seen.

use std::collections::BTreeMap;

use dart_store::{Indicator, IndicatorKind};
use serde::Serialize;
use serde_json::Value;

use super::addresses::{Addresses, is_private};
use super::alerts::{Alerts, Sign};
use super::machines::Machines;
use super::tables::SightingRow;
use super::{FleetLead, Pointer, time};

/// What is on more hosts without findings than this, and than one in ten, belongs to the site.
const FEW: usize = 3;

/// Indicators that findings on the same two or more machines name.
#[derive(Serialize)]
pub struct SharedIndicator {
    pub indicators: Vec<Indicator>,
    pub machines: Vec<String>,
    pub hosts: Vec<String>,
    /// For each machine, the records that name the indicators.
    pub records: Vec<Vec<Pointer>>,
    /// For each machine, a record that bears its name, where those do not.
    pub context: Vec<Option<Pointer>>,
}

type Key = (&'static str, String);

/// An indicator as the `sightings` query spells it. Accounts are left to the logons, and a URL to its server.
pub(super) fn key_of(Indicator { kind, value }: &Indicator) -> Option<Key> {
    let value = value.to_lowercase();
    match kind {
        IndicatorKind::Address => Some(("address", value)),
        IndicatorKind::Domain => Some(("domain", value)),
        IndicatorKind::Hash => Some(("hash", value)),
        IndicatorKind::Path => {
            let volume_ends = if value.starts_with(r"\volume{") {
                value.find('}')
            } else {
                value.find(':').filter(|&at| at == 1)
            };
            Some(("path", value[volume_ends.map_or(0, |at| at + 1)..].to_owned()))
        }
        IndicatorKind::Url | IndicatorKind::Account => None,
    }
}

pub(super) fn share(
    sightings: &[SightingRow],
    alerts: &Alerts<'_>,
    machines: &Machines<'_>,
    addresses: &Addresses<'_>,
) -> (Vec<SharedIndicator>, Vec<FleetLead>) {
    let (mut shared, mut leads) = (BTreeMap::<Vec<usize>, SharedIndicator>::new(), Vec::new());
    for ((kind, subject), named) in named_by_findings(alerts) {
        if kind == "address" && addresses.is_of_the_fleet(&subject) {
            continue;
        }
        let from = sightings.partition_point(|row| (row.kind.as_str(), &row.subject) < (kind, &subject));
        let seen = sightings[from..].iter().take_while(|row| row.kind == kind && row.subject == subject);
        let elsewhere: BTreeMap<_, _> = seen
            .filter_map(|row| machines.member(&row.run).map(|member| (member, row)))
            .filter_map(|(member, row)| Some((machines.at(member, &row.label)?, (member, row))))
            .filter(|(machine, _)| !named.contains_key(machine))
            .collect();
        let quiet = elsewhere.keys().filter(|&&machine| alerts.signs[machine].is_empty()).count();
        if quiet > FEW.max(machines.all.len() / 10) {
            continue;
        }
        let Some((indicator, _)) = named.values().next() else { continue };
        if named.len() > 1 {
            let entry = shared.entry(named.keys().copied().collect()).or_insert_with(|| SharedIndicator {
                indicators: Vec::new(),
                machines: named.keys().map(|&machine| machines.all[machine].name.clone()).collect(),
                hosts: named.keys().flat_map(|&machine| machines.hosts_of(machine)).collect(),
                records: vec![Vec::new(); named.len()],
                context: named
                    .iter()
                    .map(|(&machine, (_, sign))| machines.witness(machine, sign.record.host.as_deref()))
                    .collect(),
            });
            entry.indicators.push((*indicator).clone());
            for (records, (_, sign)) in entry.records.iter_mut().zip(named.values()) {
                records.push(sign.pointer(machines));
            }
        }
        let is_the_sites_own = kind == "address" && is_private(&subject) && quiet > 0;
        if !elsewhere.is_empty() && !is_the_sites_own {
            let accusers: Vec<_> = named.keys().map(|&machine| machines.all[machine].name.as_str()).collect();
            let others =
                if accusers.len() > 1 { format!(" and {} more", accusers.len() - 1) } else { String::new() };
            leads.push(FleetLead {
                kind: "indicator".to_owned(),
                subject: indicator.value.clone(),
                reason: format!(
                    "Findings on {}{others} name it. These hosts have it too, in no finding.",
                    accusers[0]
                ),
                is_pressing: true,
                first_seen: elsewhere.values().filter_map(|(_, row)| row.earliest).min().and_then(time),
                records: elsewhere
                    .values()
                    .map(|(member, row)| machines.pointer(*member, &row.r#ref))
                    .collect(),
            });
        }
    }
    let mut shared: Vec<_> = shared.into_values().collect();
    shared.sort_by_key(|it| std::cmp::Reverse(it.machines.len()));
    (shared, leads)
}

/// For each indicator, each machine's first record of a finding that holds it.
fn named_by_findings<'f>(alerts: &Alerts<'f>) -> BTreeMap<Key, BTreeMap<usize, (&'f Indicator, Sign<'f>)>> {
    let mut named = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (machine, signs) in alerts.signs.iter().enumerate() {
        for (sign, indicator) in
            signs.iter().flat_map(|it| it.alert.indicators.iter().map(move |one| (it, one)))
        {
            if let Some(key) =
                key_of(indicator).filter(|_| holds(&sign.record.fields, &indicator.value.to_lowercase()))
            {
                named.entry(key).or_default().entry(machine).or_insert((indicator, *sign));
            }
        }
    }
    named
}

/// `10.0.0.1` is not in `10.0.0.13`.
fn holds(fields: &Value, wanted: &str) -> bool {
    match fields {
        Value::String(text) => {
            let (text, is_word) = (text.to_lowercase(), |mark: char| mark.is_alphanumeric() || mark == '_');
            text.match_indices(wanted).any(|(at, _)| {
                let continues_a_word = wanted.starts_with(is_word) && text[..at].ends_with(is_word);
                !continues_a_word && !text[at + wanted.len()..].starts_with(is_word)
            })
        }
        Value::Array(items) => items.iter().any(|item| holds(item, wanted)),
        Value::Object(members) => members.values().any(|member| holds(member, wanted)),
        _ => false,
    }
}
