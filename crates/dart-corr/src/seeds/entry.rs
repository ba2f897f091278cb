//! Entry points: ordinary things that are also how intrusions begin. What followed one decides whether it is a seed.

use dart_core::identity::{Place, ProgramKind, extension, is_runnable};
use dart_core::{Level, Slot, Verb};

use super::{Origin, Sign};
use crate::baseline::Familiarity;
use crate::graph::{DAY, Graph, Key, MINUTE, Node, NodeId, Way};

/// How long before a logon a device must have arrived for the two to belong together.
const ARRIVAL_SECONDS: i64 = 30 * MINUTE;

/// Each with the facts that show it, in order of time.
pub(crate) fn entry_points(graph: &Graph) -> Vec<(Sign, Vec<NodeId>)> {
    let found =
        graph.all().filter(|(_, node)| node.time.is_some()).filter_map(|(id, node)| match node.verb {
            Verb::LoggedOn if node.is_logon() => Some((new_logon(graph, id, node)?, vec![id])),
            Verb::Downloaded => download_that_ran(graph, id, node),
            Verb::Ran => Some((unexpected_shell(graph, node)?, vec![id])),
            Verb::Attached => remote_console(graph, id, node),
            _ => None,
        });
    found.collect()
}

fn entry(points: u32, reason: &str, techniques: &[&str]) -> Sign {
    Sign::new(Origin::Entry(points), Level::Medium, reason).showing(&["initial-access"], techniques)
}

fn new_logon(graph: &Graph, id: NodeId, logon: &Node) -> Option<Sign> {
    let route = Key::Route(logon.host, logon.who, logon.peer);
    let is_first = graph.under(route).first() == Some(&id);
    if !is_first || !logon.peer.is_some() || !Way::named(graph.how(logon)).is_remote() {
        return None;
    }
    if graph.has_regulars(logon) || graph.is_standing(logon, route) {
        return None;
    }
    let is_new = graph.route(logon) == Familiarity::New;
    let is_by_key = graph.value(logon, Slot::Detail) == "publickey"
        || logon.session.is_some_and(|session| {
            let logons = graph.between(Key::Session(session), [logon.second, logon.second + MINUTE]).iter();
            logons
                .map(|&it| graph.node(it))
                .any(|it| it.is_logon() && graph.value(it, Slot::Detail) == "publickey")
        });
    let travels = || {
        const WEIGHED: usize = 500;
        let earlier = graph.between(Key::Account(logon.who), [i64::MIN, logon.second - MINUTE]);
        let mut logons =
            earlier.iter().rev().take(WEIGHED).map(|&it| graph.node(it)).filter(|it| it.is_logon());
        logons.any(|it| graph.is_public(it.peer) && it.peer != logon.peer)
    };
    let (points, reason) = match (graph.is_public(logon.peer), is_new) {
        (true, _) if graph.roams(logon.who) => {
            (1, "The account comes from many outside addresses, and this one was new.")
        }
        (true, true) if is_by_key => (1, "The account had not come from this outside address before."),
        (true, true) if !travels() => (3, "The account had never logged on from outside the network."),
        (true, true) => (2, "The account had not come from this outside address before."),
        (true, false) if !is_by_key => (2, "The logon came from outside the network."),
        (false, true) => (1, "The account had not come from this source before."),
        _ => return None,
    };
    Some(entry(points, reason, &["T1078"]))
}

fn download_that_ran(graph: &Graph, id: NodeId, download: &Node) -> Option<(Sign, Vec<NodeId>)> {
    let file = download.get(Slot::Object);
    let path = graph.text(file);
    if !is_runnable(path) && extension(path) != "lnk" || graph.path(file).place != Place::Foreign {
        return None;
    }
    let later = graph.between(
        Key::File(download.host, graph.path(file).key),
        [download.second, download.second + 7 * DAY],
    );
    let run = later.iter().copied().find(|&it| graph.node(it).verb == Verb::Ran)?;
    // People download installers all day, and scripts hardly ever.
    let points = if ["exe", "msi"].contains(&&*extension(path)) { 1 } else { 2 };
    Some((entry(points, "A downloaded file was run.", &["T1204.002"]), vec![id, run]))
}

fn unexpected_shell(graph: &Graph, start: &Node) -> Option<Sign> {
    let program = graph.path(start.program);
    let is_standing =
        || graph.is_standing(start, Key::Command(start.host, start.get(Slot::Command).or(program.key)));
    if !(program.is_interpreter() || program.is_staging) || graph.habit(start).is_some() || is_standing() {
        return None;
    }
    // Java and PHP are also run from a person's shell, and then serve nobody.
    let is_tool = || {
        let grandparent = graph.lineage(start.process).nth(2);
        grandparent.is_some_and(|it| graph.kind_of(it) == ProgramKind::Shell) && start.session.is_some()
    };
    match graph.parent_kind(start)? {
        ProgramKind::Viewer => Some(entry(3, "A program that opens documents started it.", &["T1204.002"])),
        ProgramKind::Server if !is_tool() && !graph.is_servers_own(start) => {
            Some(entry(3, "A server that answers requests started it.", &["T1190"]))
        }
        _ => None,
    }
}

/// A person plugs in a keyboard or a disk. A device that is both at once is a remote console, or types by itself.
fn remote_console(graph: &Graph, id: NodeId, device: &Node) -> Option<(Sign, Vec<NodeId>)> {
    let functions = graph.how(device);
    let is_same = |&&it: &&NodeId| graph.node(it).get(Slot::Object) == device.get(Slot::Object);
    let earlier = graph.between(Key::Verb(device.host, Verb::Attached), [i64::MIN, device.second - DAY]);
    if !functions.contains("keyboard")
        || !functions.contains("storage")
        || earlier.iter().any(|it| is_same(&it))
    {
        return None;
    }
    let later = graph
        .between(Key::Verb(device.host, Verb::LoggedOn), [device.second, device.second + ARRIVAL_SECONDS]);
    let is_at_console =
        |it: &Node| it.is_logon() && it.who.is_some() && ["console", "unlock"].contains(&graph.how(it));
    let logon = later.iter().copied().find(|&it| is_at_console(graph.node(it)))?;
    let reason = "A new device that is both keyboard and storage, as a remote console is, arrived just before the logon.";
    Some((entry(4, reason, &["T1200"]), vec![id, logon]))
}
