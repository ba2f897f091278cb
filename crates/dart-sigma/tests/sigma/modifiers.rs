//! What values and modifiers mean, above all where rsigma 0.23 departs from the specification.

use dart_core::Value;

use crate::harness::{TEST_SOURCE, hits, load, record, rule};

type Fields<'a> = &'a [(&'a str, &'a str)];

fn assert_selects(selection: &str, matching: &[Fields<'_>], others: &[Fields<'_>]) {
    let rules = load(&[rule("a", TEST_SOURCE, &format!("s: {selection}, condition: s"))]);
    for (records, expected) in [(matching, 1), (others, 0)] {
        for fields in records {
            assert_eq!(hits(&rules, &record("test", fields)).len(), expected, "{selection} on {fields:?}");
        }
    }
}

#[test]
fn all_keywords_may_lie_in_different_fields() {
    assert_selects("{'|all': [one, two]}", &[&[("a", "x one"), ("b", "two y")]], &[&[("a", "one")]]);
}

#[test]
fn all_takes_a_single_value() {
    assert_selects("{a|contains|all: [one]}", &[&[("a", "gone")]], &[&[("a", "two")]]);
}

#[test]
fn a_missing_field_differs_from_any_value_and_is_null_in_a_list() {
    assert_selects("{a|neq: one}", &[&[], &[("a", "two")]], &[&[("a", "ONE")]]);
    assert_selects("{a: [one, null]}", &[&[], &[("a", "one")]], &[&[("a", "two")]]);
}

#[test]
fn numbers_are_exact_and_meet_hex_and_keywords() {
    let rules = load(&[
        rule("exact", TEST_SOURCE, "s: {a: 9007199254740993}, condition: s"),
        rule("hex", TEST_SOURCE, "s: {a: 0x1410}, condition: s"),
        rule("keyword", TEST_SOURCE, "s: [4444], condition: s"),
    ]);
    let found = |value: Value<'_>| hits(&rules, &record("test", &[]).with("a", value)).join(" ");
    assert_eq!(found(9_007_199_254_740_993_u64.into()), "exact");
    assert_eq!(found(9_007_199_254_740_992_u64.into()), "");
    assert_eq!(found("0x1410".into()), "hex");
    assert_eq!(found(4444.into()), "keyword");
    assert_eq!(found("port 4444".into()), "keyword");
}

#[test]
fn a_wildcard_keeps_its_anchor_and_crosses_lines() {
    assert_selects("{a|startswith: 'b*d'}", &[&[("a", "bcde")], &[("a", "B\nD")]], &[&[("a", "abcd")]]);
    assert_selects("{a|endswith: 'b?d'}", &[&[("a", "abcd")]], &[&[("a", "bcde")], &[("a", "bd")]]);
    assert_selects(r"{a: 'b\*'}", &[&[("a", "b*")]], &[&[("a", "bc")]]);
}

#[test]
fn windash_varies_flags_only() {
    let flags: [Fields<'_>; 3] =
        [&[("a", "x /no-logo")], &[("a", "x \u{2013}no-logo")], &[("a", "x -no-logo")]];
    assert_selects("{a|contains|windash: ' -no-logo'}", &flags, &[&[("a", "x -no/logo")]]);
    assert_selects("{a|contains|windash: ' /no*go'}", &flags, &[&[("a", "x +no-logo")]]);
}

#[test]
fn dashes_are_varied_before_encoding() {
    assert_selects("{a|windash|base64: '-e'}", &[&[("a", "LWU=")], &[("a", "L2U=")]], &[&[("a", "-e")]]);
}

#[test]
fn base64offset_finds_a_value_whatever_surrounds_it() {
    // "httpx", "_httpx" and "__httpx".
    let shifted: [Fields<'_>; 3] = [&[("a", "aHR0cHg=")], &[("a", "X2h0dHB4")], &[("a", "X19odHRweA==")]];
    assert_selects("{a|base64offset|contains: http}", &shifted, &[&[("a", "http")]]);
    // "IEX x" in UTF-16.
    assert_selects(
        "{a|wide|base64offset|contains: IEX}",
        &[&[("a", "SQBFAFgAIAB4AA==")]],
        &[&[("a", "SUVY")]],
    );
}

#[test]
fn case_is_ignored_beyond_ascii_unless_the_rule_says_otherwise() {
    assert_selects("{a|endswith: 'ÉTÉ'}", &[&[("a", "İ été")]], &[&[("a", "ete")]]);
    assert_selects("{a|cased: One}", &[&[("a", "One")]], &[&[("a", "one")]]);
    assert_selects("{a|re: 'On+e'}", &[&[("a", "xOnne")]], &[&[("a", "one")]]);
    assert_selects("{a|re|i: 'ask'}", &[&[("a", "aſ\u{212a}")]], &[&[("a", "as")]]);
}

#[test]
fn networks_comparisons_and_references_are_evaluated() {
    assert_selects("{a|cidr: 192.0.2.0/24}", &[&[("a", "192.0.2.9")]], &[&[("a", "192.0.3.9")]]);
    assert_selects("{a|gte: 10}", &[&[("a", "10")]], &[&[("a", "9")], &[]]);
    assert_selects("{a|fieldref: b}", &[&[("a", "x"), ("b", "X")]], &[&[("a", "x")]]);
    assert_selects("{a|exists: false}", &[&[]], &[&[("a", "")]]);
}

#[test]
fn a_word_boundary_is_pcres_and_an_escaped_backslash_is_not_one() {
    assert_selects(r"{a|re: '\bin\\b'}", &[&[("a", r"éin\b")]], &[&[("a", r"bin\b")], &[("a", r"in\x")]]);
}

#[test]
fn times_are_read_as_sysmon_writes_them_and_numbers_as_hex() {
    let time = [("a", "2024-03-01 09:15:02.123")];
    assert_selects("{a|hour: 9, a|minute: 15}", &[&time], &[&[("a", "2024-03-01 10:15:02.123")]]);
    assert_selects("{a|gte: 4112}", &[&[("a", "0x1010")], &[("a", "4112")]], &[&[("a", "0x100F")]]);
    assert_selects("{a|lt: '0x10'}", &[&[("a", "0xf")], &[("a", "15")]], &[&[("a", "0x10")]]);
}
