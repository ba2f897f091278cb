//! What to do now. Each recommendation follows from findings or blind spots, and names them.

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::assessment::place;
use super::scope::proves_intrusion;
use super::weighed::rank;
use super::{Indicator, Note, Scope, Summary, Verdict, Weighed, ids, listed};

/// What a finding's leading tactic calls for.
const BY_TACTIC: [(&[&str], &str); 4] = [
    (&["impact"], "Check that backups are intact, and take a copy of them off the network."),
    (
        &["credential-access"],
        "Credentials were a target. Unless the attempts are shown to have failed, change those that were \
         stored or used on the affected hosts, administrators' first.",
    ),
    (
        &["exfiltration", "collection"],
        "Establish what data was reached, and ask counsel whether anyone must be notified.",
    ),
    (
        &["persistence"],
        "Rebuild the affected hosts, or remove each means of return, once their evidence is preserved.",
    ),
];

pub(crate) fn actions(
    summary: &Summary,
    weighed: &Weighed<'_>,
    scope: &Scope,
    indicators: &[Indicator],
) -> Vec<Note> {
    let mut actions = Vec::new();
    let acted_on = Scope::hosts_acted_on(weighed);
    if let Some(hosts) = &acted_on {
        actions.push(Note {
            text: format!(
                "Isolate {} from the network. Keep the power on, and capture memory and logs before they are lost.",
                place(hosts)
            ),
            findings: ids(weighed.serious.iter().copied().filter(|finding| proves_intrusion(finding))),
        });
    } else if !weighed.serious.is_empty() {
        let hosts: Vec<_> = scope.hosts.iter().map(|host| host.name.as_str()).collect();
        actions.push(Note {
            text: format!(
                "Ask whoever runs {} whether this activity was theirs, and save its logs before they roll over. \
                 If nobody can explain it, isolate the host and take the next steps.",
                place(&hosts)
            ),
            findings: ids(weighed.serious.iter().copied()),
        });
    }
    // A bare SID is nearly always one of the named accounts again. The scope still lists it.
    let (sids, named): (Vec<_>, Vec<_>) =
        scope.accounts.iter().partition(|account| account.name.starts_with("S-1-"));
    let accounts = if named.is_empty() { sids } else { named };
    let accounts = accounts.into_iter().map(|account| (account.name.as_str(), &account.findings));
    actions.extend(about(accounts, |names| format!("Reset the passwords and end the sessions of {names}.")));
    actions.extend(network(weighed, scope, indicators));
    for (tactics, advice) in BY_TACTIC {
        let mut findings = weighed.showing(tactics);
        findings.retain(|finding| rank(finding, tactics) == Some(0));
        actions.extend(
            (!findings.is_empty()).then(|| Note { text: advice.to_owned(), findings: ids(findings) }),
        );
    }
    actions.extend(evidence(summary));
    actions
}

/// One recommendation about several named things, if there are any.
fn about<'n>(
    named: impl Iterator<Item = (&'n str, &'n Vec<String>)>,
    advise: impl Fn(String) -> String,
) -> Option<Note> {
    let (mut names, mut findings) = (Vec::new(), BTreeSet::new());
    for (name, own) in named {
        names.extend((!names.contains(&name)).then_some(name));
        findings.extend(own.iter().cloned());
    }
    (!names.is_empty()).then(|| Note { text: advise(listed(&names)), findings: Vec::from_iter(findings) })
}

fn network(weighed: &Weighed<'_>, scope: &Scope, indicators: &[Indicator]) -> impl Iterator<Item = Note> {
    let blockable = indicators.iter().filter(|indicator| {
        matches!(indicator.kind.as_str(), "address" | "domain")
            && indicator.findings.iter().any(|id| weighed.is_serious(id))
    });
    let addresses = scope.addresses.iter().map(|address| (address.name.as_str(), &address.findings));
    let (inside, outside): (Vec<_>, Vec<_>) = addresses
        .chain(blockable.map(|indicator| (indicator.value.as_str(), &indicator.findings)))
        .partition(|(name, _)| is_private(name));
    let block = about(outside.into_iter(), |names| {
        format!(
            "Block {names} unless that cuts off legitimate use, and search other hosts' logs for the same."
        )
    });
    block
        .into_iter()
        .chain(about(inside.into_iter(), |names| format!("Find and examine what was at {names}.")))
}

fn is_private(name: &str) -> bool {
    name.parse().is_ok_and(|address| match address {
        IpAddr::V4(address) => address.is_private() || address.is_link_local() || address.is_loopback(),
        IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local(),
    })
}

fn evidence(summary: &Summary) -> Option<Note> {
    let has = |kinds: &[&str]| summary.blind_spots.iter().any(|spot| kinds.contains(&spot.kind.as_str()));
    let text = match summary.verdict {
        Verdict::NotEnoughEvidence if has(&["method"]) => {
            "Correct the failed steps listed under the blind spots, and run the analysis again."
        }
        Verdict::NotEnoughEvidence => {
            "Check that the right folder was given. If it was, collect the system's logs before they roll over \
             (on Windows: event logs, registry hives, Prefetch and the $MFT; on Linux and macOS: /var/log and \
             shell histories), and run the analysis again."
        }
        Verdict::NothingFound if has(&["missing", "damaged"]) => {
            "This evidence calls for no containment. If a concern remains, collect what the blind spots list."
        }
        Verdict::NothingFound => "This evidence calls for no containment.",
        _ if has(&["missing", "damaged"]) => "Collect what the blind spots list as missing or damaged.",
        _ => return None,
    };
    Some(Note::plain(text))
}
