//! The set of parsers that an analysis uses.

use std::sync::Arc;
use std::{fmt, io};

use dart_core::{FileStatus, Files, Outcome};

use crate::file::FILE;
use crate::framework::{MessageParsers, Parser, Probe, Sink, Source, Stopped};
use crate::layout::Layout;
use crate::{
    appliances, browsers, cloud, custom, events, exports, linux, macos, mail, network, ntfs, registry,
    remote_access, sync, windows, wrappers,
};

/// The artifacts that no parser makes: a file's description, and the rows of outside programs.
const RESERVED_ARTIFACTS: [&str; 3] = [FILE.name, "memory", "program_row"];

/// The first parser to recognise a file reads it, so the areas with loose text formats come late.
fn built_in() -> Vec<&'static Parser> {
    [
        vec![&custom::PARSER],
        // A host has hundreds of these, whose heads the next parsers would decode as text.
        vec![&events::evtx::PARSER],
        cloud::parsers(),
        events::parsers(),
        vec![&registry::PARSER],
        ntfs::parsers(),
        windows::parsers(),
        browsers::parsers(),
        macos::parsers(),
        appliances::parsers(),
        remote_access::parsers(),
        sync::parsers(),
        exports::parsers(),
        mail::parsers(),
        wrappers::parsers(),
        network::parsers(),
        linux::parsers(),
    ]
    .concat()
}

/// Why a parser cannot join a set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddParserError {
    /// Another parser has this format name.
    #[error("the format name `{0}` is taken")]
    FormatTaken(String),
    /// Another kind of record has this name.
    #[error("the artifact name `{0}` is taken")]
    ArtifactTaken(String),
    /// The name of the format or of an artifact could not be used in filters and rules.
    #[error("`{0}` is not a valid name: use lowercase letters, digits and `_`, and start with a letter")]
    InvalidName(String),
}

/// A set of parsers, cheap to clone. The default is the built-in ones.
#[derive(Clone)]
pub struct Parsers {
    /// The added parsers, then the built-in ones.
    all: Arc<[&'static Parser]>,
    /// Those of them that take messages. Every line of a wrapper is offered to each.
    takers: Arc<[Taker]>,
    added_count: usize,
    layouts: Arc<[Layout]>,
}

impl Default for Parsers {
    fn default() -> Self {
        Self::new(built_in(), 0, Arc::default())
    }
}

/// A format, and whether a message is of it.
type Taker = (&'static str, fn(&str) -> bool);

impl Parsers {
    fn new(all: Vec<&'static Parser>, added_count: usize, layouts: Arc<[Layout]>) -> Self {
        let takers = all.iter().filter_map(|parser| Some((parser.format, parser.takes_message?))).collect();
        Self { all: all.into(), takers, added_count, layouts }
    }

    /// This set with one more parser, which is tried after those added earlier and before the built-in ones.
    ///
    /// # Errors
    ///
    /// If the name of its format or of one of its artifacts is invalid or already taken.
    pub fn with(&self, parser: &'static Parser) -> Result<Self, AddParserError> {
        check_name(parser.format)?;
        if self.iter().any(|known| known.format == parser.format) {
            return Err(AddParserError::FormatTaken(parser.format.to_owned()));
        }
        let declared = self.iter().flat_map(|known| known.artifacts).map(|artifact| artifact.name);
        let mut taken: Vec<_> = declared.chain(RESERVED_ARTIFACTS).collect();
        for artifact in parser.artifacts {
            check_name(artifact.name)?;
            if taken.contains(&artifact.name) {
                return Err(AddParserError::ArtifactTaken(artifact.name.to_owned()));
            }
            taken.push(artifact.name);
        }
        let mut all = self.all.to_vec();
        all.insert(self.added_count, parser);
        Ok(Self::new(all, self.added_count + 1, Arc::clone(&self.layouts)))
    }

    /// This set with these layouts, in place of any that it had. They are tried in order, before the built-in parsers.
    #[must_use]
    pub fn with_layouts(&self, layouts: Vec<Layout>) -> Self {
        Self { layouts: layouts.into(), ..self.clone() }
    }

    /// The layouts that it reads by.
    pub fn layouts(&self) -> &[Layout] {
        &self.layouts
    }

    /// Every parser, in the order in which they are tried.
    pub fn iter(&self) -> impl Iterator<Item = &'static Parser> + use<> {
        let all = Arc::clone(&self.all);
        (0..all.len()).map(move |index| all[index])
    }

    /// The parsers that are not built in.
    pub fn added(&self) -> &[&'static Parser] {
        &self.all[..self.added_count]
    }

    /// Finds the parser for a file by its content; the name is only a hint.
    pub fn recognise(&self, files: &dyn Files, path: &str) -> io::Result<Option<&'static Parser>> {
        let probe = Probe::new(files, path, self)?;
        for parser in self.iter() {
            if parser.recognises(&probe)? {
                return Ok(Some(parser));
            }
        }
        Ok(custom::fits_any_line(&probe).then_some(&custom::PARSER))
    }
}

impl MessageParsers for Parsers {
    fn format_of(&self, path: &str, message: &str, except: Option<&str>) -> Option<&'static str> {
        let takes = |layout: &Layout| layout.is_for(path) && custom::takes_message(layout, message);
        if except != Some(custom::PARSER.format) && self.layouts.iter().any(takes) {
            return Some(custom::PARSER.format);
        }
        self.takers
            .iter()
            .find(|(format, takes)| Some(*format) != except && takes(message))
            .map(|(format, _)| *format)
    }

    fn layouts(&self) -> &[Layout] {
        &self.layouts
    }

    fn parse_as(&self, format: &str, source: Source<'_>, sink: &mut dyn Sink) -> Result<Outcome, Stopped> {
        match self.all.iter().find(|parser| parser.format == format) {
            Some(parser) => parser.parse(source, sink),
            None => Ok(Outcome::unread(FileStatus::Failed, format!("no parser reads the format {format}"))),
        }
    }
}

impl fmt::Debug for Parsers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter().map(|parser| parser.format)).finish()
    }
}

fn check_name(name: &str) -> Result<(), AddParserError> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    if name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_allowed) {
        Ok(())
    } else {
        Err(AddParserError::InvalidName(name.to_owned()))
    }
}
