//! Windows event logs, read a chunk at a time in file order.
//!
//! The format, as libevtx documents it:
//! <https://github.com/libyal/libevtx/blob/main/documentation/Windows%20XML%20Event%20Log%20(EVTX).asciidoc>

mod artifacts;
mod chunk;
mod decoder;
mod ending;
mod file;
mod host;
mod plan;
mod slices;
mod values;

use std::io::{Seek, SeekFrom};

use artifacts::{LIVE, RECOVERED};
use chunk::{CHUNK_BYTES, explained};
use dart_core::Locator;
use decoder::Decoder;
use evtx::{EvtxChunk, EvtxChunkData, EvtxChunkHeader, EvtxFileHeader, HeaderFlags};
use file::{FILE_HEADER_BYTES, FILE_SIGNATURE, chunk_offset, next_block};

use super::log::Log;
use super::powershell::SCRIPT;
use crate::framework::{Input, Output, Result};
use crate::{Parser, Tested};

pub(crate) const PARSER: Parser = Parser {
    format: "evtx",
    reads: "Event logs of Windows Vista and later, of any size, with dirty or wrapped files and records in slack.",
    artifacts: &[&LIVE, &RECOVERED, &SCRIPT],
    tested: Tested::RealFiles,
    recognise: |probe| {
        let first_chunk = probe.head.get(FILE_HEADER_BYTES as usize..).unwrap_or_default();
        probe.head.starts_with(FILE_SIGNATURE) || first_chunk.starts_with(chunk::SIGNATURE)
    },
    read: |input, out| Log::read(out, |log, out| read(input, log, out)),
    find_host_facts: host::facts,
    find_split_points: slices::cuts,
    ..Parser::DEFAULT
};

fn read(input: &Input<'_>, log: &mut Log, out: &mut Output<'_>) -> Result<()> {
    let mut file = input.stream()?;
    let header = EvtxFileHeader::from_bytes(&next_block(&mut file, FILE_HEADER_BYTES as usize)?);
    let stated_chunks = header.as_ref().map_or(0, |header| u64::from(header.chunk_count));
    let is_dirty = header.as_ref().is_ok_and(|header| header.flags.contains(HeaderFlags::DIRTY));
    let (start, end) = input.slice.unwrap_or((0, u64::MAX));
    if let Err(error) = header
        && start == 0
    {
        out.damage(Locator::offset(0), explained(error));
    }
    let mut reader = ChunkReader { log, out, previous: Vec::new() };
    let first = start.saturating_sub(FILE_HEADER_BYTES) / CHUNK_BYTES as u64;
    if first > 0 {
        let mut stored = input.as_stored()?;
        stored.seek(SeekFrom::Start(chunk_offset(first - 1)))?;
        reader.previous = next_block(&mut stored, CHUNK_BYTES)?;
        file = stored;
    }
    let mut ends_in_use = false;
    // A dirty file's header undercounts, so the chunks are followed to the end of the file.
    for number in (first..).take_while(|&number| chunk_offset(number) < end) {
        let offset = chunk_offset(number);
        let bytes = next_block(&mut file, CHUNK_BYTES)?;
        let cut = bytes.len() < CHUNK_BYTES;
        // Space that the log has not used yet holds zeros, or whatever was on the disk.
        if number < stated_chunks || chunk::is_used(&bytes) {
            ends_in_use = true;
            if cut {
                reader
                    .out
                    .damage(Locator::offset(offset), format!("the file ends within chunk {}", number + 1));
            }
            reader.read(bytes, offset)?;
        } else if !bytes.is_empty() {
            ends_in_use = false;
        } else if is_dirty && ends_in_use && ending::seems_cut(&first_chunk(input)?, &reader.previous, number)
        {
            let message = "the log was still open and ends with a full chunk, so its newest records were probably cut off";
            reader.out.damage(Locator::offset(offset), message);
        }
        if cut {
            break;
        }
    }
    Ok(())
}

fn first_chunk(input: &Input<'_>) -> Result<Vec<u8>> {
    let mut file = input.stream()?;
    next_block(&mut file, FILE_HEADER_BYTES as usize)?;
    next_block(&mut file, CHUNK_BYTES)
}

struct ChunkReader<'r, 'o> {
    log: &'r mut Log,
    out: &'r mut Output<'o>,
    previous: Vec<u8>,
}

impl ChunkReader<'_, '_> {
    fn read(&mut self, mut bytes: Vec<u8>, offset: u64) -> Result<()> {
        let at = Locator::offset(offset);
        if let Ok(header) = EvtxChunkHeader::from_bytes(&bytes) {
            let data = EvtxChunkData { header, data: bytes, number: None };
            if let Ok(chunk) = chunk::open(&data.data, &data.header, true) {
                if !data.validate_checksum() {
                    self.out
                        .damage(at, "the chunk's checksum is wrong, so its records may have been changed");
                }
                self.records(chunk, offset, false)?;
                self.previous = data.data;
                return Ok(());
            }
            bytes = data.data;
        }
        self.out.damage(at, "the chunk's header is damaged, so its records can only be carved");
        chunk::replace_header(&mut bytes);
        let header = EvtxChunkHeader::from_bytes(&bytes).map_err(explained)?;
        self.records(chunk::open(&bytes, &header, true)?, offset, true)
    }

    /// With `carve_all`, no record is taken for live, and what cannot be read is not counted.
    fn records(&mut self, mut chunk: EvtxChunk<'_>, offset: u64, carve_all: bool) -> Result<()> {
        let mut decoder = Decoder::for_chunk_at(offset);
        for found in chunk.iter() {
            let event = match found {
                Ok(stale) if stale.recovered || carve_all => {
                    let is_new =
                        !chunk::is_also_in(&stale, &self.previous) && chunk::templates_survive(&stale);
                    if is_new { decoder.decode(stale, RECOVERED.name).ok() } else { None }
                }
                Ok(live) => {
                    self.out.skip_on_error(decoder.locator(&live), decoder.decode(live, LIVE.name))?
                }
                Err(_) if carve_all => None,
                Err(error) => self.out.skip_on_error(Locator::offset(offset), Err(explained(error)))?,
            };
            if let Some(event) = event {
                self.log.event(&event, self.out)?;
            }
        }
        Ok(())
    }
}
