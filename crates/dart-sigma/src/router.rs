//! Finds the log sources that a record belongs to, by its channel or artifact.

use crate::source::Source;
use crate::values::{Fields, field};

/// Finds the sources of a record without trying each in turn.
#[derive(Default)]
pub(crate) struct Router {
    channels: Routes,
    artifacts: Routes,
}

#[derive(Default)]
struct Routes {
    /// The sources of each channel or artifact.
    named: Vec<(String, Vec<usize>)>,
    /// The sources that ask for `*`.
    every: Vec<usize>,
}

impl Routes {
    fn add(&mut self, name: &str, source: usize) {
        match self.named.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, sources)) => sources.push(source),
            None if name == "*" => self.every.push(source),
            None => self.named.push((name.to_owned(), vec![source])),
        }
    }

    fn named(&self, name: &str) -> &[usize] {
        self.named
            .iter()
            .find(|(known, _)| known == name || known.eq_ignore_ascii_case(name))
            .map_or(&[], |(_, sources)| sources)
    }
}

impl Router {
    pub fn new<'s>(sources: impl Iterator<Item = &'s Source>) -> Self {
        let mut router = Self::default();
        for (index, source) in sources.enumerate() {
            source.channels.iter().for_each(|channel| router.channels.add(channel, index));
            source.artifacts.iter().for_each(|artifact| router.artifacts.add(artifact, index));
        }
        router
    }

    /// Those of `sources`, the list that the router was made from, that the record belongs to.
    pub fn route<'a, S: AsRef<Source>>(
        &'a self,
        sources: &'a [S],
        artifact: &str,
        fields: &'a Fields<'a>,
    ) -> impl Iterator<Item = &'a S> + use<'a, S> {
        let event_id = field(fields, "EventID").and_then(|id| id.as_u64());
        let (every, of_channel) = match event_id.and_then(|_| field(fields, "Channel")?.as_str()) {
            Some(channel) => (&self.channels.every, self.channels.named(channel)),
            None => (&self.artifacts.every, &[][..]),
        };
        let routed = of_channel.iter().chain(self.artifacts.named(artifact)).chain(every);
        routed.map(|&index| &sources[index]).filter(move |source| source.as_ref().accepts(event_id, fields))
    }
}
