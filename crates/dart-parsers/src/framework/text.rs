//! Text inside binary structures and JSON.

use std::borrow::Cow;
use std::fmt::Write;

use dart_core::escape_bytes;

use super::{Cursor, Result};

/// Reads UTF-16LE, writing an unpaired surrogate as `\uNNNN` so that nothing is lost.
pub(crate) fn utf16(bytes: &[u8]) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
    let mut text = String::with_capacity(bytes.len() / 2);
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(character) => text.push(character),
            Err(error) => drop(write!(text, "\\u{:04x}", error.unpaired_surrogate())),
        }
    }
    text
}

pub(crate) fn utf16_until_nul(bytes: &[u8]) -> String {
    let units = bytes.as_chunks().0.iter().take_while(|&&pair| pair != [0, 0]).count();
    utf16(&bytes[..units * 2])
}

pub(crate) fn to_utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub(crate) fn utf8_until_nul(bytes: &[u8]) -> Cow<'_, str> {
    escape_bytes(until_nul(bytes))
}

/// Reads NUL-ended text in Windows' Western code page, which gives every byte a character of its own.
pub(crate) fn code_page(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(until_nul(bytes)).0
}

fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}

/// Indented JSON on one line. In valid JSON a line end is never part of a value.
pub(crate) fn on_one_line(json: &str) -> Cow<'_, str> {
    match memchr::memchr2(b'\r', b'\n', json.as_bytes()) {
        Some(_) => json.split(['\r', '\n']).map(str::trim_ascii).collect::<String>().into(),
        None => json.into(),
    }
}

/// Reads a GUID in Windows' byte order, as lowercase text in braces.
pub(crate) fn guid(cursor: &mut Cursor<'_>) -> Result<String> {
    let bytes: [u8; 16] = cursor.array()?;
    let mut text = String::with_capacity(38);
    // Nearly every event has some, and `format!` takes several times as long.
    for (before, group) in [
        ("{", &[3, 2, 1, 0][..]),
        ("-", &[5, 4]),
        ("-", &[7, 6]),
        ("-", &[8, 9]),
        ("-", &[10, 11, 12, 13, 14, 15]),
    ] {
        text.push_str(before);
        for byte in group.iter().map(|&index| bytes[index]) {
            text.extend(
                [byte >> 4, byte & 15].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])),
            );
        }
    }
    Ok(text + "}")
}

/// Reads a binary security identifier as `S-1-5-…`.
pub(crate) fn sid(cursor: &mut Cursor<'_>) -> Result<String> {
    let revision = cursor.u8()?;
    let parts = cursor.u8()?;
    let authority = u64::from(cursor.u16_be()?) << 32 | u64::from(cursor.u32_be()?);
    let mut text = String::with_capacity(48);
    text.extend(["S-", itoa::Buffer::new().format(revision), "-", itoa::Buffer::new().format(authority)]);
    for _ in 0..parts {
        text.extend(["-", itoa::Buffer::new().format(cursor.u32()?)]);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unpaired_surrogate_is_escaped() {
        assert_eq!(utf16_until_nul(b"a\0\x00\xd8b\0\0\0c\0"), r"a\ud800b");
    }
}
