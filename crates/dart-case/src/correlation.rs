//! Keeps what correlation rules need of the records, and runs those rules afterwards.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;

use dart_core::Record;
use dart_corr::CorrelationHit;
use dart_sigma::{Correlated, CorrelationInput, RuleSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::packed::Packed;

/// By host in lowercase. They are unpacked one host at a time, since no correlation spans two.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct CorrelationInputs(BTreeMap<String, HostInputs>);

#[derive(Default, Serialize, Deserialize)]
struct HostInputs {
    /// As its first record spells it.
    name: Option<String>,
    /// Each is an [`Identity`] and a [`CorrelationInput`].
    packed: Packed,
}

/// What tells, with its time, that two copies of a log hold the same event.
#[derive(Serialize, Deserialize)]
struct Identity {
    event: u64,
    /// One log can hold the same line twice, so a line is also known by which repeat it is in its own file.
    file: Option<u64>,
}

impl Identity {
    fn of(record: &Record<'_>, source: &str) -> io::Result<Self> {
        Ok(match record.get("EventRecordID") {
            Some(number) => {
                Self { event: hash((record.text("Channel"), number.as_u64(), number.as_str())), file: None }
            }
            None => {
                let mut json = Vec::new();
                record.write_fields_json(&mut json)?;
                Self { event: hash((record.artifact, json)), file: Some(hash(source)) }
            }
        })
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// In order of time. An event that several copies of a log hold counts once.
fn unpack(packed: Packed) -> io::Result<Vec<CorrelationInput>> {
    let mut inputs = Vec::<(Identity, CorrelationInput)>::new();
    packed.for_each(|json| serde_json::from_str(json).map(|input| inputs.push(input)))?;
    inputs.sort_unstable_by(|(_, a), (_, b)| (a.time, &a.reference).cmp(&(b.time, &b.reference)));
    let mut instant = None;
    let mut seen = HashSet::new();
    let mut repeats = HashMap::new();
    inputs.retain(|(Identity { event, file }, input)| {
        if instant.replace(input.time) != Some(input.time) {
            seen = HashSet::new();
            repeats = HashMap::new();
        }
        let repeat =
            file.map(|file| *repeats.entry((file, *event)).and_modify(|it| *it += 1).or_insert(0_u64));
        seen.insert((*event, repeat))
    });
    Ok(inputs.into_iter().map(|(_, input)| input).collect())
}

impl CorrelationInputs {
    pub(crate) fn push(
        &mut self,
        input: &CorrelationInput,
        record: &Record<'_>,
        source: &str,
        host: Option<&str>,
    ) -> io::Result<()> {
        self.of_host(host).packed.push(&(Identity::of(record, source)?, input))
    }

    fn of_host(&mut self, name: Option<&str>) -> &mut HostInputs {
        let new = || HostInputs { name: name.map(str::to_owned), packed: Packed::default() };
        self.0.entry(name.unwrap_or_default().to_lowercase()).or_insert_with(new)
    }

    /// Call this after the last `push`.
    pub(crate) fn pack(&mut self) -> io::Result<()> {
        self.0.values_mut().try_for_each(|host| host.packed.pack())
    }

    pub(crate) fn append(&mut self, other: Self) {
        for HostInputs { name, packed } in other.0.into_values() {
            self.of_host(name.as_deref()).packed.append(packed);
        }
    }

    /// Each match of a correlation rule, with the rule's index.
    pub(crate) fn correlate(self, rules: &RuleSet) -> io::Result<Vec<(usize, CorrelationHit)>> {
        let correlate_host = |(_, host): (String, HostInputs)| {
            let inputs = unpack(host.packed)?;
            let hit = |Correlated { rule, inputs: members }| {
                let hit = CorrelationHit {
                    rule: rules.rules()[rule].id.clone(),
                    host: host.name.clone(),
                    first_seen: members.first().map(|&index| inputs[index].time),
                    last_seen: members.last().map(|&index| inputs[index].time),
                    refs: members.iter().map(|&index| inputs[index].reference.clone()).collect(),
                };
                (rule, hit)
            };
            Ok(rules.correlate(&inputs).into_iter().map(hit).collect::<Vec<_>>())
        };
        let by_host: Vec<_> = self.0.into_par_iter().map(correlate_host).collect::<io::Result<_>>()?;
        Ok(by_host.into_iter().flatten().collect())
    }
}
