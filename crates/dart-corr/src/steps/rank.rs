//! Gives a step its severity, status and reasons, and finds where each incident begins.

use std::collections::BTreeMap;

use dart_core::identity::{is_admin_group, is_archive, is_document};
use dart_core::{Effect, Level, Role, Slot, Verb};

use super::deed::Deed;
use super::{Group, Step};
use crate::graph::{Graph, MINUTE, Node, Way};
use crate::incident::stage_of;
use crate::investigation::Judged;
use crate::seeds::{Origin, Sign};
use crate::{Innocence, Tie};

pub(super) fn rank(judged: &Judged<'_>, group: &Group, sign: Option<&Sign>, step: &mut Step) {
    let (graph, fold) = (judged.graph, &group.fold);
    let members = || group.nodes.iter().filter_map(|id| judged.members.get(id)).filter(|_| fold.is_member);
    let is_seed = members().any(|member| member.tie == Tie::Seed);
    step.tie = members()
        .filter_map(|member| if member.tie == Tie::Seed { member.link } else { Some(member.tie) })
        .min();
    step.traced.is_inferred = !is_seed && step.tie.is_some_and(Tie::is_inferred);
    step.is_confirmed = fold.piece.is_some() && fold.beside.is_none();

    let own = sign.map_or(Level::Low, |sign| sign.weight);
    let is_expected = fold.explanation.as_ref().is_some_and(|it| it.kind == Innocence::Expected);
    step.severity = match () {
        () if is_expected => own,
        () if !fold.is_member || fold.is_apart || fold.beside.is_some() => Level::Low,
        () if step.is_confirmed && is_key(judged, group, sign, step) => own.max(Level::Medium),
        () => own,
    };
    let is_pattern = sign.is_some_and(|sign| sign.is_own && matches!(sign.origin, Origin::Pattern(_)));
    step.is_reported =
        fold.is_member || is_expected && own >= Level::Medium || is_pattern && fold.explanation.is_none();

    let is_named = matches!(fold.deed, Deed::Rule(..) | Deed::Sign(_));
    if let Some(sign) = sign {
        (step.tactics, step.techniques) = (sign.tactics.clone(), sign.techniques.clone());
        step.reasons.push(sign.reason.clone());
    }
    if !is_named || step.tactics.is_empty() {
        let (tactic, technique) = conduct(graph, group, graph.node(group.nodes[0]));
        step.tactics.extend(tactic.filter(|it| !step.tactics.iter().any(|own| own == it)).map(str::to_owned));
        let hinted = step
            .rules
            .iter()
            .map(|&rule| &judged.rules[rule])
            .filter(|rule| rule.builtin)
            .filter_map(|rule| rule.techniques.first().cloned());
        for technique in technique.map(str::to_owned).into_iter().chain(hinted).collect::<Vec<_>>() {
            step.techniques.extend((!step.techniques.contains(&technique)).then_some(technique));
        }
    }
    for rule in
        step.rules.iter().map(|&rule| &judged.rules[rule]).filter(|rule| {
            rule.weight() >= Level::Medium && (rule.builtin || !sign.is_some_and(|it| it.is_own))
        })
    {
        for (own, more) in [(&mut step.tactics, &rule.tactics), (&mut step.techniques, &rule.techniques)] {
            more.iter().for_each(|name| own.extend((!own.contains(name)).then(|| name.clone())));
        }
    }
    give_reasons(judged, group, step);

    let is_firm = step.tie.is_some_and(|tie| !tie.is_inferred());
    let base = [0.3, 0.4, 0.55, 0.7, 0.75][step.severity as usize];
    let bonuses = [
        (is_firm, 0.1),
        (step.is_confirmed, 0.05),
        (step.sources.len() > 1, 0.05),
        (step.traced.is_inferred, -0.1),
    ];
    step.confidence = base + bonuses.iter().filter(|(holds, _)| *holds).map(|(_, bonus)| bonus).sum::<f64>();
    let worth = match fold.deed {
        Deed::Rule(..) | Deed::Sign(_) if sign.is_some_and(|it| it.is_own || it.is_strong()) => 12,
        Deed::Rule(..)
        | Deed::Other(Verb::Scripted | Verb::Authenticated)
        | Deed::Requests(_, Effect::Failed) => 0,
        Deed::Commands(_) | Deed::Other(_) | Deed::Requests(..) => 8,
        _ => 12,
    };
    step.score = 20 * step.severity as u64
        + worth
        + 8 * u64::from(step.is_confirmed)
        + 4 * u64::from(is_firm)
        + 2 * (step.sources.len().min(3) as u64);
}

/// Whether a step of a confirmed incident calls for action of its own: something to reset, remove, block or collect.
fn is_key(judged: &Judged<'_>, group: &Group, sign: Option<&Sign>, step: &Step) -> bool {
    let graph = judged.graph;
    let nodes = || group.nodes.iter().map(|&id| graph.node(id));
    let goes_further =
        |sign: &Sign| sign.is_own && sign.tactics.iter().any(|it| it != "discovery" && it != "execution");
    let has = |role| step.traced.entities.iter().any(|it| it.role == role);
    match group.fold.deed {
        Deed::Rule(..) => sign.is_some_and(goes_further),
        Deed::Logons(_, way) => {
            way.is_remote() && way != Way::Network || nodes().any(|it| graph.is_public(it.peer))
        }
        Deed::Hop(_) => has(Role::Reached),
        Deed::Server(_) => has(Role::Server) && step.verb == Verb::Connected,
        Deed::Autostart(_)
        | Deed::Sign(_)
        | Deed::Other(Verb::ChangedDefence | Verb::Injected | Verb::Downloaded) => true,
        Deed::Account(_) => has(Role::Made),
        Deed::Tool(_) => {
            nodes().any(|it| graph.path(it.program).is_staging && graph.how(it) != "trace")
                || group.nodes.iter().filter_map(|&id| judged.signs.on(id)).any(goes_further)
        }
        Deed::Other(Verb::Opened | Verb::Deleted) => {
            nodes().any(|it| matches!(stage_of(graph, it), Some("collection" | "impact")))
        }
        Deed::Commands(_) => has(Role::Server),
        _ => false,
    }
}

/// The tactic and the technique that a step's facts show by themselves.
fn conduct(graph: &Graph, group: &Group, first: &Node) -> (Option<&'static str>, Option<&'static str>) {
    let nodes = || group.nodes.iter().map(|&id| graph.node(id));
    let stages = nodes().filter_map(|node| stage_of(graph, node));
    let tactic = stages.min_by_key(|&stage| stage == "execution");
    let technique = match (first.verb, graph.how(first)) {
        (Verb::LoggedOn | Verb::WentTo, "remote_desktop") if tactic.is_some() => "T1021.001",
        (Verb::LoggedOn, "ssh") if tactic == Some("lateral-movement") => "T1021.004",
        (Verb::WentTo, "winrm") => "T1021.006",
        (Verb::LoggedOn | Verb::Authenticated, _) if first.is_failed_logon() => "T1110",
        (Verb::LoggedOn | Verb::Accepted, _) => "T1078",
        (Verb::Installed, "service") => "T1543.003",
        (Verb::Installed, "task") => "T1053.005",
        (Verb::Installed, "cron job" | "cron table") => "T1053.003",
        (Verb::Installed, "SSH key") => "T1098.004",
        (Verb::ChangedAccount, "created") => "T1136",
        (Verb::ChangedAccount, "joined") if is_admin_group(graph.value(first, Slot::Origin)) => "T1098",
        (Verb::Injected, _) => "T1055",
        (Verb::Downloaded, _) => "T1105",
        (Verb::Opened, _) if nodes().any(|it| is_document(graph.value(it, Slot::Object))) => "T1005",
        (Verb::Wrote, _) if is_archive(graph.value(first, Slot::Object)) => "T1560",
        _ => return (tactic, None),
    };
    (tactic, Some(technique))
}

fn give_reasons(judged: &Judged<'_>, group: &Group, step: &mut Step) {
    let fold = &group.fold;
    let reasons = [
        step.tie.map(Tie::words),
        fold.explanation.as_ref().filter(|it| it.kind != Innocence::Expected).map(|it| it.says),
        fold.is_apart.then_some(
            "It ended before the confirmed incident on this host began, and nothing ties the two.",
        ),
        (step.tie.is_none() && fold.explanation.is_none()).then_some("Nothing else is tied to it."),
    ];
    step.reasons.extend(reasons.into_iter().flatten().map(str::to_owned));
    if step.sources.len() > 1 {
        step.reasons.push(format!("{} different logs or artifacts show it.", step.sources.len()));
    }
    if let Some(weight) =
        fold.piece.map(|piece| &judged.pieces[piece].weight).filter(|weight| weight.tactics.len() > 1)
    {
        step.reasons.push(format!(
            "Its incident spans {}.",
            Vec::from_iter(weight.tactics.iter().map(|it| it.replace('-', " "))).join(", ")
        ));
    }
}

/// Whether a fact is one by which someone or something came in from outside the case's hosts.
pub(crate) fn is_entry(graph: &Graph, node: &Node) -> bool {
    match node.verb {
        Verb::LoggedOn => {
            node.is_logon()
                && node.peer.is_some()
                && node.peer_host.is_none()
                && Way::named(graph.how(node)).is_remote()
        }
        Verb::Requested => node.effect == Effect::Happened,
        Verb::Downloaded | Verb::Attached => true,
        _ => false,
    }
}

/// Marks each incident's way in or, where the trail ends sooner, its first step. A confirmed incident also gets one
/// step of `high`, since that is what the verdict rests on.
pub(super) fn mark_starts(judged: &Judged<'_>, groups: &[Group], steps: &mut [Step]) {
    /// A way in comes before the first thing that was done, give or take the logs' delays.
    const SLACK_SECONDS: i64 = 2 * MINUTE;
    let graph = judged.graph;
    let mut by_incident = BTreeMap::<_, Vec<usize>>::new();
    for (at, step) in steps
        .iter()
        .enumerate()
        .filter(|(at, _)| groups[*at].fold.beside.is_none_or(|tie| tie == Tie::Context))
    {
        step.traced.incident.clone().into_iter().for_each(|id| by_incident.entry(id).or_default().push(at));
    }
    for mut own in by_incident.into_values() {
        let nodes = |at: usize| groups[at].nodes.iter().map(|&id| graph.node(id));
        // A file's or a key's time says when it was last changed, which is no step's beginning.
        let is_dated = |at: usize| nodes(at).any(|it| it.effect != Effect::Present);
        let starts: BTreeMap<_, _> =
            own.iter().map(|&at| (at, steps[at].first_seen.filter(|_| is_dated(at)))).collect();
        let began = |at: usize| starts[&at].map_or(crate::graph::UNDATED, dart_core::Time::unix_seconds);
        own.sort_by_key(|&at| began(at));
        let is_act = |&&at: &&usize| {
            groups[at].fold.beside.is_none()
                && nodes(at).any(|it| {
                    matches!(it.verb, Verb::Ran | Verb::Installed | Verb::ChangedAccount | Verb::Scripted)
                })
        };
        let first_act = own.iter().find(is_act).map_or(i64::MAX, |&at| began(at) + SLACK_SECONDS);
        let comes_in = |&at: &usize| {
            let is_entry = nodes(at).any(|it| is_entry(graph, it))
                // On any other host, what a rule calls a way in is where the intruder went next.
                || steps[at].tactics.first().is_some_and(|it| it == "initial-access") && groups[at].fold.host == groups[own[0]].fold.host;
            is_entry && began(at) <= first_act
        };
        let ways_in: Vec<_> = own.iter().copied().filter(comes_in).collect();
        let is_confirmed = own.iter().any(|&at| steps[at].is_confirmed);
        for &at in &ways_in {
            let step = &mut steps[at];
            step.traced.is_start = true;
            if is_confirmed {
                step.tactics.retain(|it| it != "initial-access");
                step.tactics.insert(0, "initial-access".to_owned());
                step.severity = step.severity.max(if step.is_confirmed { Level::Medium } else { Level::Low });
                step.score += 30;
            }
        }
        // What came from another of the case's hosts was begun there, though that host's clock or log may lag.
        let is_effect = |&at: &usize| nodes(at).any(|it| it.has_source() && it.peer_host.is_some());
        let first = own.iter().copied().filter(|&at| groups[at].fold.beside.is_none()).min_by_key(is_effect);
        if let Some(first) = first.filter(|_| ways_in.is_empty()) {
            steps[first].traced.is_start = true;
            steps[first].traced.trail_ends =
                Some(trail_ends(graph, graph.node(groups[first].nodes[0])).to_owned());
            steps[first].score += 30;
        }
        let firm = || own.iter().copied().filter(|&at| steps[at].is_confirmed);
        if let Some(gravest) =
            firm().min_by_key(|&at| std::cmp::Reverse((steps[at].severity, steps[at].score)))
        {
            let step = &mut steps[gravest];
            if step.severity < Level::High {
                (step.severity, step.confidence) = (Level::High, step.confidence + 0.1);
                step.reasons.push(
                    "It is the weightiest step of an incident that independent signs confirm.".to_owned(),
                );
            }
        }
    }
}

/// Why the backward trace stops at this fact, and what would continue it.
fn trail_ends(graph: &Graph, first: &Node) -> &'static str {
    let session = first.session.map(|it| graph.session(it));
    match session.map(|it| (it.way, it.logon.is_some())) {
        _ if first.is_inbound() => "The source's own logs would show what sent this.",
        Some((Way::Console, _)) => {
            "It was done in a session at the console. Mail, browser and USB records would show what led to it."
        }
        Some((_, false)) => {
            "Its session began before the logs do. Older logon records, and mail and browser records, would show how."
        }
        _ if first.process.is_some() => {
            "The records do not show what led to this process. Mail, browser and file system records may."
        }
        _ => {
            "No record ties it to a process or a logon. Process auditing, and mail, browser, VPN and file system records, would."
        }
    }
}
