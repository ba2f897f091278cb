//! Values that wait compressed until they are needed, since a large case has millions.

use std::io::{self, BufRead, BufReader};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const FASTEST_LEVEL: i32 = 1;
const MAX_UNCOMPRESSED_BYTES: usize = 4 << 20;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Packed {
    #[serde(skip)]
    uncompressed: Vec<u8>,
    /// Zstandard frames of JSON lines.
    #[serde(serialize_with = "as_hex", deserialize_with = "from_hex")]
    frames: Vec<u8>,
}

fn as_hex<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&hex::encode(bytes))
}

fn from_hex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    hex::decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Packed {
    pub(crate) fn push(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.uncompressed, value)?;
        self.push_json("")
    }

    /// Adds a value that is JSON already, on one line.
    pub(crate) fn push_json(&mut self, json: &str) -> io::Result<()> {
        self.uncompressed.extend(json.bytes().chain([b'\n']));
        if self.uncompressed.len() > MAX_UNCOMPRESSED_BYTES { self.pack() } else { Ok(()) }
    }

    /// Call this after the last `push`.
    pub(crate) fn pack(&mut self) -> io::Result<()> {
        if !self.uncompressed.is_empty() {
            self.frames.extend(zstd::bulk::compress(&std::mem::take(&mut self.uncompressed), FASTEST_LEVEL)?);
        }
        Ok(())
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.frames.extend(other.frames);
    }

    /// Unpacks one value at a time, as JSON.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(&str) -> serde_json::Result<()>) -> io::Result<()> {
        if self.frames.is_empty() {
            return Ok(());
        }
        let mut lines = BufReader::with_capacity(1 << 16, zstd::Decoder::with_buffer(&self.frames[..])?);
        let mut line = String::new();
        while lines.read_line(&mut line)? > 0 {
            visit(line.trim_end())?;
            line.clear();
        }
        Ok(())
    }
}
