//! A graph without the requests of ordinary visitors gives the steps that the whole graph gives.

use std::fmt::Write;

use dart_case::Case;
use dart_core::EntityKind;
use dart_corr::{Focus, Graph, GraphBuilder, Inputs, Investigation, Method};
use tempfile::TempDir;

use crate::harness::ingested;

const VISITOR: &str = "198.18.0.7";
const INTRUDER: &str = "203.0.113.9";
const ACCOMPLICE: &str = "203.0.113.77";
const PAGES: [&str; 6] =
    ["/", "/shop.php?item=1", "/static/app.js", "/files/prices.zip", "/old.html", "/uploads/index.php"];

/// Each request's second, client, request line and status.
type Requests = Vec<(usize, String, String, u16)>;

fn visitors(count: usize) -> Requests {
    let request = |number: usize| {
        let page = PAGES[number % PAGES.len()];
        let status = if page == "/old.html" { 404 } else { 200 };
        (
            number * 20_000 / count,
            format!("198.18.{}.{}", number % 7, number % 199),
            format!("GET {page}"),
            status,
        )
    };
    (0..count).map(request).collect()
}

fn by(client: &str, start: usize, requests: impl IntoIterator<Item = (String, u16)>) -> Requests {
    let numbered = requests.into_iter().enumerate();
    numbered.map(|(number, (line, status))| (start + 2 * number, client.to_owned(), line, status)).collect()
}

fn intrusions() -> [Requests; 3] {
    let said = |requests: &[(&str, u16)]| {
        Vec::from_iter(requests.iter().map(|&(line, status)| (line.to_owned(), status)))
    };
    let probes = (0..40).map(|number| (format!("GET /backup{number}.php"), 404));
    let guesses = (0..30).map(|_| ("POST /wp-login.php".to_owned(), 200));
    let planting = said(&[
        ("POST /wp-login.php", 302),
        ("GET /wp-admin/", 200),
        ("GET /wp-admin/plugins.php", 200),
        ("POST /wp-admin/update.php?action=upload-plugin", 200),
        ("GET /wp-content/plugins/a/x.php?c=1", 200),
        ("GET /files/prices.zip", 200),
    ]);
    let helped = by(ACCOMPLICE, 15_000, said(&[("GET /", 200), ("POST /wp-content/plugins/a/x.php", 200)]));
    let redirected = by("203.0.113.78", 16_000, said(&[("POST /wp-content/plugins/a/x.php", 302); 3]));
    let injection =
        said(&[("GET /", 200), ("GET /shop.php?item=1%20union%20select%20password%20from%20users", 200)]);
    [
        [by(INTRUDER, 9_000, guesses.chain(planting)), helped, redirected].concat(),
        // Its probes lie on both sides of a full ten minutes.
        by(INTRUDER, 5_970, probes.chain(said(&[("GET /db.sql", 200), ("GET /files/prices.zip", 200)]))),
        by(INTRUDER, 300, injection),
    ]
}

fn site(mut requests: Requests) -> (TempDir, Case) {
    requests.sort();
    let mut log = String::new();
    for (second, client, line, status) in requests {
        let time = format!("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
        let size = 300 * line.len();
        writeln!(
            log,
            r#"{client} - - [01/Mar/2025:{time} +0000] "{line} HTTP/1.1" {status} {size} "-" "Mozilla/5.0""#
        )
        .unwrap();
    }
    ingested(&[("access.log", &log)])
}

fn steps(case: &Case, graph: &Graph) -> String {
    let (rules, patterns) = (&case.rules().matched, &case.rules().patterns);
    let inputs = Inputs { rules, patterns, coverage: case.coverage(), ..Inputs::default() };
    format!("{:#?}", Investigation::run(graph, inputs, &Method::default()).steps)
}

#[test]
fn leaving_out_ordinary_requests_changes_no_step() {
    for intrusion in intrusions() {
        let (_work, case) = site([visitors(1_500), intrusion].concat());
        let focus =
            Focus { rules: &case.rules().matched, patterns: &case.rules().patterns, ..Focus::default() };
        let builder =
            GraphBuilder::without_ordinary_requests(&case.manifest().hosts, case.timeline(), &focus);
        let (lean, whole) = (builder.unwrap().build(), case.graph().unwrap());

        let requests = |graph: &Graph| graph.refs_naming(EntityKind::Address, VISITOR).len();
        assert!(requests(&lean) < requests(whole) && lean.may_omit(EntityKind::Address, VISITOR));
        assert!(steps(&case, whole).contains(INTRUDER));
        assert_eq!(steps(&case, &lean), steps(&case, whole));
    }
}

#[test]
fn an_ordinary_visitor_of_a_busy_site_can_still_be_asked_about_and_traced() {
    let requests = visitors(50_001);
    let own = requests.iter().filter(|(_, client, ..)| client == VISITOR).count();
    let (_work, case) = site(requests);
    assert!(case.graph().unwrap().may_omit(EntityKind::Address, VISITOR));

    let refs = case
        .about_entity(EntityKind::Address, VISITOR, |graph| graph.refs_naming(EntityKind::Address, VISITOR));
    let refs = refs.unwrap();
    assert_eq!(refs.len(), own);
    assert!(case.about_records(&refs[3..4], |graph| refs.iter().all(|it| graph.contains(it))).unwrap());
    let traced = case.trace_from(&refs[3..4], &Method::default()).unwrap();
    assert!(traced.steps.iter().any(|step| step.records.iter().any(|it| **it == refs[3])));
}
