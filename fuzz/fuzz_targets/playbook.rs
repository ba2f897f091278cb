//! The playbook loader. It belongs to a binary, so its modules are compiled in here.
#![no_main]

#[path = "../../crates/dart-agent/src/playbook"]
#[expect(dead_code, reason = "the rest serves the engine")]
mod playbook {
    mod arguments;
    mod check;
    mod expressions;
    mod language;
    mod lines;
    mod members;
    mod parse;
    mod shape;

    pub fn names_its_faults(text: &str) -> bool {
        parse::parse(text, parse::Members::Checked).err().is_none_or(|faults| !faults.is_empty())
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    assert!(str::from_utf8(input).ok().is_none_or(playbook::names_its_faults));
});
