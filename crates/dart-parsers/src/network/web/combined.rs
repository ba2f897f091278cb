//! The combined layout as Apache and nginx write it unless told otherwise, which is most lines of most logs.
//!
//! It takes only lines that leave nothing to decide, and gives what `positional` gives several times as fast.

use std::net::Ipv4Addr;

use super::entry::Entry;
use super::present;
use crate::linux::stamp::Stamp;
use crate::network::request;

/// The length of `01/Mar/2024:09:15:02 +0000`.
pub(super) const TIME_BYTES: usize = 26;

/// `address - - [time] "request" status bytes "referrer" "agent"`, with no escapes.
pub(super) fn parse(line: &str) -> Option<Entry<'_>> {
    let mut quotes = memchr::memchr2_iter(b'"', b'\\', line.as_bytes());
    let mut start = 0;
    let [before, request, result, referrer, gap, agent] = std::array::from_fn(|_| {
        let end = quotes.next().filter(|&at| line.as_bytes()[at] == b'"')?;
        Some(&line[std::mem::replace(&mut start, end + 1)..end])
    });
    let (before, request, result, referrer, agent) = (before?, request?, result?, referrer?, agent?);
    let before = before.strip_suffix("] ").filter(|_| gap == Some(" ") && start == line.len())?;
    let (senders, time) = before.split_at_checked(before.len().checked_sub(TIME_BYTES)?)?;
    let peer = senders.strip_suffix(" - - [").filter(|peer| peer.parse::<Ipv4Addr>().is_ok())?;
    let (status, bytes) = result.strip_prefix(' ')?.strip_suffix(' ')?.split_at_checked(3)?;
    let bytes = bytes.strip_prefix(' ')?;
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let has_version = matches!(request::split_line(request), Some((_, _, Some(_))));
    if !has_version || !is_number(status) || !is_number(bytes) || time.as_bytes()[11] != b':' {
        return None;
    }
    Some(Entry {
        peer: peer.into(),
        status: status.parse().ok(),
        bytes: Some(bytes.parse().ok()?),
        referrer: present(referrer).map(Into::into),
        user_agent: present(agent).map(Into::into),
        ..Entry::new(Stamp::parse_value(time)?, request.into())
    })
}

#[cfg(test)]
mod tests {
    use dart_core::{Host, Locator, Record};

    use super::super::positional;
    use super::*;

    #[test]
    fn a_line_that_it_takes_reads_as_it_does_by_shape() {
        let line = r#"198.51.100.7 - - [01/Mar/2024:09:15:02 +0100] "GET /a?b=%41 HTTP/1.1" 200 512 "-" "curl/8 (é)""#;
        let read = |entry: Entry<'_>| {
            format!("{:?}", entry.describe(Record::new("", Locator::line(1)), &Host::default()))
        };
        let mut taken = 0;
        for (at, old) in line.char_indices() {
            for new in ["", " ", "\t", "\"", "\\", "-", "0", "[", "]", ":", ",", "é", "10.0.0.1", " HTTP/1.0"]
            {
                for end in [at, at + old.len_utf8()] {
                    let changed = [&line[..at], new, &line[end..]].concat();
                    if let Some(entry) = parse(&changed) {
                        assert_eq!(Some(read(entry)), positional::parse(&changed).map(read), "{changed}");
                        taken += 1;
                    }
                }
            }
        }
        assert!(taken > 500, "{taken}");
    }
}
