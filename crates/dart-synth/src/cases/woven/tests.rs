use serde_json::Value;

use super::{ALL, Setting};
use crate::cases::Case;

/// A short history keeps the tests quick. The woven day is the same.
const SETTING: Setting = Setting { seed: 7, history_days: 1 };

/// The evidence's paths and bytes in lower case. Without its zero bytes, UTF-16 reads as ASCII does.
fn text_of(case: &Case) -> String {
    let mut bytes =
        case.files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]).collect::<Vec<_>>().join(&b'\n');
    bytes.retain(|byte| (1..128).contains(byte));
    bytes.make_ascii_lowercase();
    String::from_utf8(bytes).unwrap()
}

/// auditd writes an argument in hex when it holds a space.
fn hex(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

/// Logon ids are stored as numbers.
fn holds_logon_id(case: &Case, indicator: &str) -> bool {
    let Some(digits) = indicator.strip_prefix("0x") else { return false };
    let id = u64::from_str_radix(digits, 16).unwrap().to_le_bytes();
    let mut logs = case.files.iter().filter(|(path, _)| path.ends_with("Security.evtx"));
    logs.any(|(_, bytes)| bytes.windows(id.len()).any(|window| window == id))
}

fn indicators(items: &Value) -> Vec<String> {
    let lists = items.as_array().unwrap().iter().map(|item| item["indicators"].as_array().unwrap());
    lists.flatten().map(|value| value.as_str().unwrap().to_lowercase()).collect()
}

#[test]
fn a_seed_gives_the_same_bytes_twice() {
    for (name, generate) in ALL {
        let first = generate(SETTING).unwrap();
        let second = generate(SETTING).unwrap();
        assert!(first.files == second.files, "{name}");
        assert_eq!(first.truth, second.truth, "{name}");
    }
}

#[test]
fn another_seed_gives_another_story() {
    let (_, generate) = ALL[0];
    let one = generate(SETTING).unwrap().truth;
    let other = generate(Setting { seed: 8, ..SETTING }).unwrap().truth;
    for key in ["first_time", "addresses", "hosts", "lead"] {
        assert_ne!(one["story"][key], other["story"][key], "{key}");
    }
}

#[test]
fn every_indicator_is_in_the_evidence() {
    for (name, generate) in ALL {
        let case = generate(SETTING).unwrap();
        let text = text_of(&case);
        let mut wanted = [indicators(&case.truth["findings"]), indicators(&case.truth["benign"])].concat();
        if case.truth["verdict"] == "compromised" {
            let steps = case.truth["findings"].as_array().unwrap().len();
            assert!((6..=10).contains(&steps), "{name} has {steps} steps");
            let story = &case.truth["story"];
            let lists = ["entry_markers", "accounts", "addresses", "hosts"];
            let named = lists.iter().flat_map(|key| story[key].as_array().unwrap());
            let lead = story["lead"].as_object().unwrap().values();
            wanted.extend(named.chain(lead).map(|value| value.as_str().unwrap().to_lowercase()));
        }
        assert!(!wanted.is_empty(), "{name}");
        wanted.retain(|indicator| {
            !text.contains(indicator) && !text.contains(&hex(indicator)) && !holds_logon_id(&case, indicator)
        });
        assert!(wanted.is_empty(), "{name} lacks {wanted:?}");
    }
}
