//! Bytes to text, for every file whose format does not state its encoding.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The text of a file in UTF-8, in UTF-16 with a byte order mark, or in a code page such as Windows-1252.
///
/// ```
/// assert_eq!(dart_core::decode_text(b"Z\xfcrich"), "Zürich");
/// assert_eq!(dart_core::decode_text(b"\xff\xfeZ\0\xfc\0"), "Zü");
/// ```
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    // Guessing is slow, and most files need none.
    let is_plain = Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok();
    let encoding = if is_plain { encoding_rs::UTF_8 } else { encoding_of(bytes, true) };
    encoding.decode(bytes).0
}

/// The encoding to decode a stream with, from its start. The decoder lets a byte order mark override it.
pub fn encoding_of(start: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(start, is_whole);
    // One accented letter fits many code pages. A Western domain as the hint makes Windows-1252 win such ties.
    detector.guess(Some(b"de"), Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let texts = [
            "path: Überweisung.exe",
            "account: josé",
            "C:\\Users\\Søren\\año.exe",
            "Rechnung – “März” 5 €",
            "é",
            "user: François, Åsa, João",
        ];
        for text in texts {
            let marked = format!("\u{feff}{text}");
            let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big, &WINDOWS_1252.encode(text).0] {
                assert_eq!(decode_text(bytes), text);
            }
        }
    }

    #[test]
    fn another_script_is_not_read_as_western() {
        let text = "lead: Подозрительный вход на сервер бухгалтерии после полуночи";
        assert_eq!(decode_text(&WINDOWS_1251.encode(text).0), text);
    }
}
