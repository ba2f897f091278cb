//! Keeps evidence text as text.

use std::borrow::Cow;
use std::fmt::Write;

/// Reads UTF-8, writing each invalid byte as `\xNN` so that nothing is lost.
pub fn escape_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text.into()
}

/// Shows control, direction-changing and invisible characters as escapes, so that text cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\\' | '\'' | '"' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}

/// Writes the characters that [`printable`] escapes as `\u` escapes, in a JSON text. Its values stay the same.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    const DELETE: char = '\x7f';
    if json.is_ascii() && !json.contains(DELETE) {
        return json.into();
    }
    let mut shown = String::with_capacity(json.len());
    for character in json.chars() {
        if character < DELETE || character.escape_debug().len() == 1 {
            shown.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            let _ = write!(shown, "\\u{unit:04x}");
        }
    }
    shown.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_json_has_the_same_value() {
        let value = serde_json::json!("é\u{202e}\u{9b}\u{7f}\u{e0041}");
        let shown = printable_json(&value.to_string()).into_owned();
        assert_eq!(shown, r#""é\u202e\u009b\u007f\udb40\udc41""#);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&shown).unwrap(), value);
    }

    #[test]
    fn invalid_bytes_and_terminal_codes_are_shown() {
        assert_eq!(escape_bytes(b"caf\xe9 \xc3\xa9"), r"caf\xe9 é");
        assert_eq!(printable("C:\\é\u{1b}[2J\u{202e}\n"), r"C:\é\u{1b}[2J\u{202e}\n");
    }
}
