//! Named lists and the placeholders that use them.

use crate::harness::{TEST_SOURCE, hits, load_files, record, rule};

const LISTS: &str = r"
lists:
  tools: [one.exe, 't?o.exe']
  all_tools: [{list: tools}, 3]
  shells: ['\fish.exe']
  nets: [10.0.0.0/8]
  circle: [{list: circle}]
";

/// Those of the values that the selection takes, or why its rule was skipped.
fn selected(selection: &str, values: &[&str]) -> String {
    let text = rule("a", TEST_SOURCE, &format!("s: {selection}, condition: s"));
    let rules = load_files(&[("a.yml", &text), ("z.yml", LISTS)]);
    let taken = values.iter().filter(|value| !hits(&rules, &record("test", &[("a", value)])).is_empty());
    let reasons = rules.skipped().iter().map(|skipped| skipped.reason.as_str());
    taken.copied().chain(reasons).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_placeholder_stands_for_each_value_of_its_list() {
    assert_eq!(
        selected("{a|expand: '%all_tools%'}", &["ONE.exe", "two.exe", "3", "four"]),
        "ONE.exe two.exe 3"
    );
    assert_eq!(
        selected(r"{a|expand: '\%temp\%\\%tools%'}", &[r"%temp%\one.exe", "one.exe"]),
        r"%temp%\one.exe"
    );
    assert_eq!(selected(r"{a|re|expand: '^%tools%\d$'}", &["two.exe1", "oneXexe1"]), "two.exe1");
    assert_eq!(selected("{a|cidr|expand: '%nets%'}", &["10.1.2.3", "11.1.2.3"]), "10.1.2.3");
    assert_eq!(
        selected("{a|contains|all|expand: ['%tools%', x1]}", &["one.exe x1", "one.exe"]),
        "one.exe x1"
    );
}

#[test]
fn a_sites_list_adds_to_the_built_in_one() {
    let programs = [r"C:\cmd.exe", r"C:\fish.exe", r"C:\calc.exe"];
    assert_eq!(selected("{a|endswith|expand: '%shells%'}", &programs), r"C:\cmd.exe C:\fish.exe");
}

#[test]
fn a_missing_list_and_a_circle_are_refused() {
    assert!(selected("{a|expand: '%absent%'}", &[]).contains("`%absent%`"));
    assert!(selected("{a|expand: '%circle%'}", &[]).contains("includes itself"));
}
