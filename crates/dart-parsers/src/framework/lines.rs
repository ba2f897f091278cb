//! Streams a text file line by line.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use dart_core::{Locator, escape_bytes};

use super::compression::peek;
use super::gaps::{Gap, Gaps, MAX_TEXT_BYTES, skip_zeros};
use super::{Items, Result};

const KEPT_OF_LONG_LINE: usize = 64 * 1024;
/// So many zeros are where text was lost. What follows them is a new line, with the same number.
const MIN_GAP_BYTES: u64 = 16;
const BUFFER_BYTES: usize = 64 * 1024;
/// Room for the length of the longest message, and the space after it.
const MAX_COUNT_BYTES: usize = 10;

/// One line of a text file.
pub struct Line<'a> {
    /// Counted from 1, blank lines included.
    pub number: u64,
    /// Without its line end, and with invalid bytes escaped.
    pub text: Cow<'a, str>,
    /// The same before escaping.
    pub bytes: &'a [u8],
    unit: &'static str,
}

impl Line<'_> {
    /// Where a record that is made from this line came from.
    pub fn locator(&self) -> Locator {
        Locator::new(self.unit, self.number)
    }
}

/// The lines of a text file, read one at a time.
pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + Send + 'a>>,
    gaps: &'a Gaps,
    is_padded: bool,
    is_octet_counted: bool,
    line_end: u8,
    line: Vec<u8>,
    /// Of the line that comes next.
    number: u64,
    /// Of the line that was given last.
    last_number: u64,
}

impl<'a> Lines<'a> {
    /// Messages from a wrapper always end in a line feed, so nothing is detected for them.
    pub(super) fn new(reader: impl Read + Send + 'a, gaps: &'a Gaps, is_unwrapped: bool) -> Self {
        let (head, reader) = peek(reader, if is_unwrapped { 0 } else { BUFFER_BYTES as u64 });
        // In a file that has line feeds, a bare carriage return is part of a line: it must not forge a record.
        let line_end = if head.contains(&b'\r') && !head.contains(&b'\n') { b'\r' } else { b'\n' };
        Self {
            reader: BufReader::with_capacity(BUFFER_BYTES, reader),
            gaps,
            is_padded: false,
            is_octet_counted: is_octet_counted(&head),
            line_end,
            line: Vec::new(),
            number: 1,
            last_number: 0,
        }
    }

    /// For a log that is grown in steps, whose part not yet used is zeros.
    pub(crate) fn padded(self) -> Self {
        Self { is_padded: true, ..self }
    }

    /// The next line that is not blank.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        let unit = self.unit();
        Ok(self.next_bytes()?.map(|(number, bytes)| Line { number, text: escape_bytes(bytes), bytes, unit }))
    }

    fn unit(&self) -> &'static str {
        if self.is_octet_counted { "message" } else { "line" }
    }

    fn next_bytes(&mut self) -> Result<Option<(u64, &[u8])>> {
        loop {
            self.last_number = self.number;
            let has_more = if self.is_octet_counted { self.fill_counted()? } else { self.fill()? };
            if !self.line.trim_ascii().is_empty() {
                let end = self.line.iter().rposition(|byte| !matches!(byte, b'\r' | b'\n'));
                return Ok(Some((self.last_number, &self.line[..end.map_or(0, |last| last + 1)])));
            }
            if !has_more {
                return Ok(None);
            }
        }
    }

    /// Reads one message by its length, and says whether the file goes on.
    fn fill_counted(&mut self) -> io::Result<bool> {
        let mut digits = Vec::new();
        self.reader.by_ref().take(MAX_COUNT_BYTES as u64).read_until(b' ', &mut digits)?;
        let Some(length) = octet_count(&digits) else {
            let has_more = self.fill()?;
            self.line.splice(..0, digits);
            return Ok(has_more);
        };
        self.line.clear();
        self.reader.by_ref().take(length as u64).read_to_end(&mut self.line)?;
        self.number += 1;
        Ok(true)
    }

    /// Reads up to a line end or a gap of zeros, and says whether the file goes on.
    fn fill(&mut self) -> io::Result<bool> {
        self.line.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok(false);
            }
            let end = memchr::memchr2(self.line_end, 0, buffer);
            let is_zero = end.is_some_and(|end| buffer[end] == 0);
            let length = end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..length]);
            self.reader.consume(length);
            if end.is_some() && !is_zero && self.line.len() <= MAX_TEXT_BYTES {
                self.reader.consume(1);
                self.number += 1;
                return Ok(true);
            }
            if self.line.len() > MAX_TEXT_BYTES {
                self.gaps.add(self.number, Gap::LongLine);
                self.line.truncate(KEPT_OF_LONG_LINE);
                self.reader.skip_until(self.line_end)?;
                self.number += 1;
                return Ok(true);
            }
            if is_zero && self.ends_at_zeros()? {
                // No block can end within a line, so one that is padded with zeros must be seen to end here.
                if self.reader.fill_buf().is_ok_and(|rest| rest.first() == Some(&self.line_end)) {
                    self.reader.consume(1);
                    self.number += 1;
                }
                return Ok(true);
            }
        }
    }

    /// Takes a run of zeros. A short one within a line is part of it.
    fn ends_at_zeros(&mut self) -> io::Result<bool> {
        let zeros = skip_zeros(&mut self.reader)?;
        let is_gap = self.line.is_empty() || zeros >= MIN_GAP_BYTES;
        if !is_gap {
            self.line.resize(self.line.len() + zeros as usize, 0);
        } else if !self.is_padded {
            self.gaps.add(self.number, Gap::Zeros);
        }
        Ok(is_gap)
    }
}

impl Items for Lines<'_> {
    fn next_item(&mut self) -> Result<Option<(Locator, &[u8])>> {
        let unit = self.unit();
        Ok(self.next_bytes()?.map(|(number, bytes)| (Locator::new(unit, number), bytes)))
    }

    fn is_within_line(&self) -> bool {
        self.number == self.last_number
    }
}

/// The lines that [`Lines`] would give, with their numbers, for a text that is read whole.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
    (1..).zip(lines.map(|line| line.trim_end_matches('\r'))).filter(|(_, line)| !line.trim().is_empty())
}

/// Whether this is syslog as TCP carries it, `length <priority>…` with no line ends between the messages
/// (RFC 6587, section 3.4.1). Where each message has a line of its own, the lengths are not needed.
fn is_octet_counted(head: &[u8]) -> bool {
    fn after_frame(bytes: &[u8]) -> Option<&[u8]> {
        let (digits, rest) =
            bytes.split_at(bytes.iter().take(MAX_COUNT_BYTES).position(|&byte| byte == b' ')?);
        let length = octet_count(digits).filter(|_| digits[0].is_ascii_digit() && rest.starts_with(b" <"))?;
        Some(rest.get(1 + length..).unwrap_or_default())
    }
    after_frame(head)
        .is_some_and(|next| after_frame(next).is_some() && head[head.len() - next.len() - 1] != b'\n')
}

fn octet_count(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.trim_ascii().parse().ok().filter(|&length| length <= MAX_TEXT_BYTES)
}
