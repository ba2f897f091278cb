//! Finds the JSON objects in a file, whether they are one to a line, indented, in an array, or listed in a
//! log server's answer to a search.

use std::io::{BufRead, BufReader};

use dart_core::{Locator, escape_bytes};
use memchr::memmem;

use crate::framework::{
    Envelope, Gap, Gaps, Input, Items, MAX_TEXT_BYTES, Output, ParseError, Result, Router, State, read_items,
};

const RECOGNISED_LINES: usize = 4;
/// What comes before the list in an answer is short. The limit keeps the search for a list linear.
const MAX_PREAMBLE_BYTES: usize = 32 << 10;
/// RFC 7464 puts this before each object.
const RECORD_SEPARATOR: u8 = 0x1e;
/// Server-sent events put this before each object.
const EVENT_PREFIX: &str = "data: ";

/// A list of results in an answer.
struct List {
    key: &'static [u8],
    /// How many objects lie around it.
    depth: u32,
    /// A key that comes before the list, unless the list comes first. An event can have a list of this name too.
    after: &'static [u8],
}

const LISTS: [List; 14] = [
    // Elasticsearch and OpenSearch
    List { key: b"\"hits\"", depth: 2, after: b"\"hits\"" },
    // Splunk
    List { key: b"\"results\"", depth: 1, after: b"\"preview\"" },
    // Graylog
    List { key: b"\"messages\"", depth: 1, after: b"\"built_query\"" },
    // CloudWatch Logs
    List { key: b"\"logEvents\"", depth: 1, after: b"\"logGroup\"" },
    // CloudTrail's files, and `lookup-events`
    List { key: b"\"Records\"", depth: 1, after: b"\"NextToken\"" },
    List { key: b"\"Events\"", depth: 1, after: b"\"NextToken\"" },
    // Azure's diagnostic settings, Microsoft Graph, and Defender's hunting by its two interfaces
    List { key: b"\"records\"", depth: 1, after: b"\"nextLink\"" },
    List { key: b"\"value\"", depth: 1, after: b"\"@odata." },
    List { key: b"\"Results\"", depth: 1, after: b"\"Schema\"" },
    List { key: b"\"results\"", depth: 1, after: b"\"@odata." },
    // Google's Logging and Reports interfaces, and collectors that save the latter
    List { key: b"\"entries\"", depth: 1, after: b"\"nextPageToken\"" },
    List { key: b"\"activities\"", depth: 1, after: b"\"nextPageToken\"" },
    List { key: b"\"items\"", depth: 1, after: b"#activities\"" },
    // Kubernetes' audit webhook
    List { key: b"\"items\"", depth: 1, after: b"\"EventList\"" },
];

/// Calls `read` with each object. One that it cannot read goes to any other parser that takes it, since a
/// log server's export mixes many logs, and is otherwise counted as lost.
pub(crate) fn each_object(
    input: &Input<'_>,
    out: &mut Output<'_>,
    mut read: impl FnMut(&str, Locator, &mut Output<'_>) -> Result<()>,
) -> Result<()> {
    with_objects(input, out, |objects, router, out| {
        while let Some((at, bytes)) = objects.next_item()? {
            read_object(input, at, bytes, router, out, &mut read)?;
        }
        Ok(())
    })
}

/// As [`each_object`], on several threads if the file is large.
pub(crate) fn each_object_in_blocks<S: State>(
    input: &Input<'_>,
    out: &mut Output<'_>,
    state: &mut S,
    read: impl Fn(&mut S, &str, Locator, &mut Output<'_>) -> Result<()> + Sync,
) -> Result<()> {
    with_objects(input, out, |objects, router, out| {
        read_items(objects, router, out, state, &|state, at, bytes, router, out| {
            read_object(input, at, bytes, router, out, &mut |json, at, out| read(state, json, at, out))
        })
    })
}

fn with_objects(
    input: &Input<'_>,
    out: &mut Output<'_>,
    read: impl FnOnce(&mut dyn Items, &mut Router<'_>, &mut Output<'_>) -> Result<()>,
) -> Result<()> {
    let mut objects = Objects::new(BufReader::with_capacity(1 << 16, input.text_stream()?), input.gaps);
    Router::run(input, out, |router, out| {
        read(&mut objects, router, out)?;
        if objects.in_array {
            out.damage(None, "the file ends before its array does");
        }
        Ok(())
    })
}

fn read_object(
    input: &Input<'_>,
    at: Locator,
    bytes: &[u8],
    router: &mut Router<'_>,
    out: &mut Output<'_>,
    read: &mut dyn FnMut(&str, Locator, &mut Output<'_>) -> Result<()>,
) -> Result<()> {
    if bytes.len() > MAX_TEXT_BYTES {
        out.lost(
            1,
            at,
            ParseError::Limit { what: "an object's size in bytes", limit: MAX_TEXT_BYTES as u64 },
        );
    } else if !is_banner(bytes) {
        let text = escape_bytes(bytes);
        let text = text.strip_prefix(EVENT_PREFIX).unwrap_or(&text);
        let attempt = read(text, at.clone(), out);
        // What came out of a wrapper has been offered to the others already.
        let is_foreign = matches!(attempt, Err(ParseError::Malformed(_))) && !input.is_unwrapped();
        if !(is_foreign && router.offer(text, &Envelope::bare(at.clone()))?) {
            out.skip_on_error(at, attempt)?;
        }
    }
    Ok(())
}

/// The head of a file from each of its first few objects on, since the very first may be damaged.
pub(crate) fn from_first_objects(head: &str) -> impl Iterator<Item = &str> {
    let is_lead_in = |text: &str| {
        let text = text.trim_matches(|character: char| character.is_whitespace() || character == '\x1e');
        matches!(text, "" | "[") || text == EVENT_PREFIX.trim_end()
    };
    let first = head.find('{').filter(|&at| is_lead_in(&head[..at]));
    let line_starts = head.match_indices('\n').take(RECOGNISED_LINES).map(|(at, _)| at + 1);
    let objects =
        first.into_iter().chain(line_starts).map(|at| &head[at..]).filter(|rest| rest.starts_with('{'));
    objects.map(|text| &text[first_result(text).unwrap_or(0)..])
}

/// Where the first result starts, if `text` starts with an answer that lists some.
fn first_result(text: &str) -> Option<usize> {
    let mut nesting = Nesting::default();
    let mut scan = Scan::default();
    for (at, byte) in text.bytes().enumerate().take(MAX_PREAMBLE_BYTES) {
        match nesting.step(byte, &mut scan) {
            Step::End => break,
            Step::ArrayOpened if opens_list(&text.as_bytes()[..at], nesting.depth) => {
                return Some(at + text[at..].find('{')?);
            }
            _ => {}
        }
    }
    None
}

/// `before` is all of an object up to a `[`.
fn opens_list(before: &[u8], depth: u32) -> bool {
    let Some(named) =
        before.trim_ascii_end().strip_suffix(b":").filter(|_| before.len() < MAX_PREAMBLE_BYTES)
    else {
        return false;
    };
    LISTS.iter().filter(|list| list.depth == depth).any(|list| {
        let preamble = named.trim_ascii_end().strip_suffix(list.key);
        preamble.is_some_and(|text| text.trim_ascii() == b"{" || memmem::find(text, list.after).is_some())
    })
}

/// evtx_dump writes `Record 12` before each object.
fn is_banner(text: &[u8]) -> bool {
    text.trim_ascii()
        .strip_prefix(b"Record ")
        .is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_digit))
}

struct Objects<'a, R> {
    reader: R,
    gaps: &'a Gaps,
    scan: Scan,
    in_array: bool,
    /// While a list of results is read, how many objects lie around it.
    list_depth: Option<u32>,
    /// The latest object, how many there have been, and the line that it starts on.
    text: Vec<u8>,
    count: u64,
    line: u64,
}

impl<R: BufRead + Send> Items for Objects<'_, R> {
    fn next_item(&mut self) -> Result<Option<(Locator, &[u8])>> {
        let mut text = std::mem::take(&mut self.text);
        let Some(line) = self.next_into(&mut text)? else { return Ok(None) };
        self.text = text;
        self.count += 1;
        let shares_line = std::mem::replace(&mut self.line, line) == line;
        Ok(Some((
            if shares_line { Locator::new("object", self.count) } else { Locator::line(line) },
            &self.text,
        )))
    }
}

impl<'a, R: BufRead> Objects<'a, R> {
    fn new(reader: R, gaps: &'a Gaps) -> Self {
        Self {
            reader,
            gaps,
            scan: Scan::default(),
            in_array: false,
            list_depth: None,
            text: Vec::new(),
            count: 0,
            line: 0,
        }
    }

    /// Reads the next object, or whatever stands in its place, and gives the line that it starts on.
    /// Of one that is too large, only enough is kept to show that.
    fn next_into(&mut self, text: &mut Vec<u8>) -> Result<Option<u64>> {
        'objects: while self.skip_separators()? {
            let line = self.scan.line_ends + 1;
            let mut nesting = Nesting::default();
            text.clear();
            while self.read_on(&mut nesting, text)? == Step::ArrayOpened {
                if self.list_depth.is_none()
                    && text.strip_suffix(b"[").is_some_and(|before| opens_list(before, nesting.depth))
                {
                    self.list_depth = Some(nesting.depth);
                    self.in_array = true;
                    continue 'objects;
                }
            }
            return Ok(Some(line));
        }
        Ok(None)
    }

    /// Adds to `text` up to the end of the object, or up to and with the next `[`.
    fn read_on(&mut self, nesting: &mut Nesting, text: &mut Vec<u8>) -> Result<Step> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let (length, step) =
                if buffer.is_empty() { (0, Step::End) } else { nesting.steps(buffer, &mut self.scan) };
            if text.len() <= MAX_TEXT_BYTES {
                text.extend_from_slice(&buffer[..length]);
            }
            self.reader.consume(length);
            if step != Step::Within {
                return Ok(step);
            }
        }
    }

    /// Says whether anything follows them.
    fn skip_separators(&mut self) -> Result<bool> {
        while let Some(&byte) = self.reader.fill_buf()?.first() {
            match byte {
                b'[' | b']' => self.in_array = byte == b'[',
                b',' | b' ' | b'\t' | b'\r' | b'\n' | RECORD_SEPARATOR => {}
                0 if self.scan.previous != 0 => self.gaps.add(self.scan.line_ends + 1, Gap::Zeros),
                0 => {}
                _ => return Ok(true),
            }
            self.scan.pass(byte);
            self.reader.consume(1);
            if let Some(depth) = self.list_depth.take_if(|_| byte == b']') {
                // The rest of the answer holds counts and timings.
                let mut rest = Nesting { depth, ..Nesting::default() };
                while self.read_on(&mut rest, &mut Vec::new())? != Step::End {}
            }
        }
        Ok(false)
    }
}

#[derive(Default)]
struct Scan {
    line_ends: u64,
    previous: u8,
}

impl Scan {
    fn pass(&mut self, byte: u8) {
        self.line_ends += u64::from(byte == b'\r' || byte == b'\n' && self.previous != b'\r');
        self.previous = byte;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Within,
    ArrayOpened,
    /// The object ends before this byte.
    End,
}

#[derive(Default)]
struct Nesting {
    depth: u32,
    in_string: bool,
    escaped: bool,
    closed: bool,
}

/// The bytes that [`Nesting::step`] does more with than pass them.
const MEANINGFUL: [bool; 256] = {
    let mut table = [false; 256];
    let mut rest: &[u8] = b"\0\r\n\\\"{}[";
    while let [byte, others @ ..] = rest {
        table[*byte as usize] = true;
        rest = others;
    }
    table
};

impl Nesting {
    /// Steps through `bytes` until the object ends or an array opens. Gives how many belong to it so far.
    fn steps(&mut self, bytes: &[u8], scan: &mut Scan) -> (usize, Step) {
        let mut at = 0;
        while at < bytes.len() {
            if !self.closed && !self.escaped {
                let plain = bytes[at..].iter().take_while(|&&byte| !MEANINGFUL[usize::from(byte)]).count();
                at += plain;
                if plain > 0 {
                    scan.previous = bytes[at - 1];
                }
            }
            match bytes.get(at).map(|&byte| self.step(byte, scan)) {
                Some(Step::Within) => at += 1,
                Some(Step::ArrayOpened) => return (at + 1, Step::ArrayOpened),
                Some(Step::End) => return (at, Step::End),
                None => {}
            }
        }
        (at, Step::Within)
    }

    /// A cut object must not swallow the ones after it, so it also ends at a line end inside a string
    /// and before a brace that starts a line.
    fn step(&mut self, byte: u8, scan: &mut Scan) -> Step {
        let mut step = Step::Within;
        match byte {
            _ if self.closed => return Step::End,
            0 => return Step::End,
            b'\r' | b'\n' if self.in_string || self.depth == 0 => return Step::End,
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' if self.depth > 0 && matches!(scan.previous, b'\r' | b'\n') => return Step::End,
            b'{' => self.depth += 1,
            b'}' if self.depth > 0 => {
                self.depth -= 1;
                self.closed = self.depth == 0;
            }
            b'[' => step = Step::ArrayOpened,
            _ => {}
        }
        scan.pass(byte);
        step
    }
}
