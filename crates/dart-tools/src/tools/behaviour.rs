//! The tools that ask for the leads of one kind of behaviour.

use std::collections::BTreeMap;

use dart_audit::{Answer, AnswerStatus};
use dart_case::Case;
use dart_parsers::Artifact;
use dart_store::{Filter, Page};
use serde_json::json;

use super::json::into_map;
use super::leads::{LeadFilter, leads, rule_based_answer};
use super::scope::list_records;
use crate::error::Result;
use crate::tool::{Found, Tool};

struct Behaviour {
    tool: &'static str,
    what: &'static str,
    /// The ATT&CK tactics and techniques that it covers.
    covers: &'static [&'static str],
    /// The artifacts or event logs, one of which it needs. With none listed, any that shows activity will do.
    needs: &'static [&'static str],
}

const SYSMON: &str = "Microsoft-Windows-Sysmon/Operational";

const fn tactic(tool: &'static str, what: &'static str, covers: &'static [&'static str]) -> Behaviour {
    Behaviour { tool, what, covers, needs: &[] }
}

const BEHAVIOURS: &[Behaviour] = &[
    tactic("detect_credential_access", "credential dumping, theft and guessing", &["credential-access"]),
    tactic(
        "detect_defense_evasion",
        "masquerading, log clearing and tampering with defences",
        &["defense-evasion"],
    ),
    tactic("detect_discovery", "reconnaissance of the host, its network and its domain", &["discovery"]),
    tactic(
        "detect_exfiltration",
        "the gathering, staging and transfer of data",
        &["collection", "exfiltration"],
    ),
    tactic(
        "detect_lateral_movement",
        "movement by RDP, SMB, WinRM, WMI, services and SSH",
        &["lateral-movement"],
    ),
    tactic(
        "detect_persistence",
        "autostarts, tasks, services and accounts that keep access",
        &["persistence"],
    ),
    tactic(
        "detect_privilege_escalation",
        "UAC bypasses, token theft and exploits",
        &["privilege-escalation"],
    ),
    tactic(
        "detect_ransomware_behavior",
        "backup deletion, stopped services and mass encryption",
        &["T1485", "T1486", "T1489", "T1490"],
    ),
    tactic("detect_webshell", "web shells, by their content and their use", &["T1505.003"]),
    Behaviour {
        tool: "detect_brute_force_rdp",
        what: "password guessing and spraying against Windows logons, RDP included",
        covers: &["T1110"],
        needs: &["Security", "Microsoft-Windows-RemoteDesktopServices-RdpCoreTS/Operational"],
    },
    Behaviour {
        tool: "analyze_kerberos_events",
        what: "Kerberoasting, AS-REP roasting, and forged or passed tickets",
        covers: &["T1558", "T1550.003"],
        needs: &["Security", SYSMON],
    },
];

pub(super) fn tools(artifacts: &[&'static Artifact]) -> Vec<Tool> {
    let attack_map = Tool::new(
        "map_mitre_attack",
        "Lists the ATT&CK tactics that the leads show, each with its techniques and leads.",
        map_attack,
    );
    BEHAVIOURS.iter().map(|behaviour| detection_tool(behaviour, artifacts)).chain([attack_map]).collect()
}

fn detection_tool(behaviour: &'static Behaviour, artifacts: &[&'static Artifact]) -> Tool {
    let listed = artifacts.iter().filter(|artifact| artifact.tool == behaviour.tool);
    let listed: Vec<_> = listed.map(|artifact| artifact.name).collect();
    let mut description = format!("Gives the leads on {}.", behaviour.what);
    if !listed.is_empty() {
        description += &format!(" It also lists every {} record.", listed.join(", "));
    }
    Tool::new(behaviour.tool, description, move |case, wanted: LeadFilter, page| {
        detect(case, behaviour, &listed, &wanted, page)
    })
}

/// The behaviour's leads, and the records of the `artifacts` that its tool lists.
fn detect(
    case: &Case,
    behaviour: &Behaviour,
    artifacts: &[&str],
    wanted: &LeadFilter,
    page: Page,
) -> Result<Found> {
    let mut found = leads(case, wanted, behaviour.covers, page)?;
    let is_in_evidence = |name: &&str| {
        case.coverage()
            .iter()
            .any(|held| held.channel.as_ref().unwrap_or(&held.artifact).eq_ignore_ascii_case(name))
    };
    if !behaviour.needs.is_empty() && !behaviour.needs.iter().any(is_in_evidence) {
        found.answer.answer = AnswerStatus::CouldNotLook;
        found.answer.notes.push(format!("The evidence holds none of: {}.", behaviour.needs.join(", ")));
    }
    if artifacts.is_empty() {
        return Ok(found);
    }
    // Leads and records are paged side by side, until the longer list ends.
    let filter =
        Filter { artifact: artifacts.to_vec().into(), host: wanted.host.clone(), ..Filter::default() };
    let listed = list_records(case, &filter, page)?;
    let derived = into_map(json!({ "leads": found.answer.total, "listed": listed.answer.total }));
    let total = found.answer.total.max(listed.answer.total);
    Ok(Found {
        answer: Answer { total, derived, refs_digest: listed.answer.refs_digest, ..found.answer },
        refs: listed.refs,
    })
}

fn map_attack(case: &Case, wanted: LeadFilter, page: Page) -> Result<Found> {
    let mut by_tactic = BTreeMap::<_, Vec<_>>::new();
    let investigation = case.investigation(&dart_corr::Method::default())?;
    for lead in wanted.leads(&investigation) {
        for tactic in &lead.tactics {
            let row = json!({
                "title": lead.title, "severity": lead.severity, "techniques": lead.techniques,
                "first_seen": lead.first_seen,
            });
            by_tactic.entry(tactic.clone()).or_default().push(row);
        }
    }
    let mut found = rule_based_answer(case, by_tactic.len(), Vec::new());
    found.answer.derived = into_map(json!({ "tactics": page.select(by_tactic).collect::<BTreeMap<_, _>>() }));
    Ok(found)
}
