//! Containers inside a folder or an archive: several hosts sent together, or an image packed for transport.
//!
//! An archive that lies within a host's own folders is evidence, and is left as it is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::collectors::Item;
use crate::error::skip_kind;
use crate::formats::{self, Open};
use crate::image::Parts;
use crate::job::{Job, Place};
use crate::output::{self, Names};
use crate::source::{Skips, Source, is_inside_host};
use crate::{Error, Result, SkipKind};

const ARCHIVES: [&str; 8] = [".zip", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".txz", ".tar.zst"];
const IMAGES: [&str; 9] = ["raw", "dd", "img", "vhd", "vhdx", "avhd", "avhdx", "vmdk", "qcow2"];
/// Enough to recognise any format by; a zstd block has to be read whole.
const HEAD: u64 = 256 << 10;
const MAX_NESTING: usize = 3;

fn name_of(path: &[String]) -> String {
    path.last().map(|name| name.to_lowercase()).unwrap_or_default()
}

fn is_archive(path: &[String]) -> bool {
    let name = name_of(path);
    ARCHIVES.iter().any(|ending| name.ends_with(ending))
}

fn is_image(path: &[String]) -> bool {
    let is_segment =
        |extension: &str| matches!(extension.as_bytes(), [b'e' | b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']);
    name_of(path)
        .rsplit_once('.')
        .is_some_and(|(_, extension)| IMAGES.contains(&extension) || is_segment(extension))
}

/// Whether its place and name suggest a container, or a part of one. Its content has the last word.
pub(crate) fn may_be_container(path: &[String]) -> bool {
    !is_inside_host(path) && (is_archive(path) || is_image(path))
}

/// Collects the containers among `items`, one at a time, and removes them from the list.
pub(crate) fn take_containers(
    job: &mut Job<'_>,
    source: &Source,
    index: usize,
    place: &Place,
    items: &mut Vec<Item>,
    skips: &mut Skips,
) -> Result<()> {
    let is_candidate =
        |item: &&Item| item.holes == 0 && may_be_container(&source.listing.members[item.member].path);
    let batches = batches(source, &items.iter().filter(is_candidate).collect::<Vec<_>>())?;
    if place.depth >= MAX_NESTING {
        let reason = format!(
            "it is nested more than {MAX_NESTING} containers deep and was not opened; collect it by itself"
        );
        for item in batches.iter().flatten() {
            skips.add(SkipKind::Unsupported, &item.original, &reason);
        }
        return Ok(());
    }
    let mut taken = BTreeSet::new();
    for batch in &batches {
        let paths = match &source.folder {
            Some(folder) => {
                batch.iter().map(|item| folder.join(&source.listing.members[item.member].name)).collect()
            }
            None => spool(job, source, batch, place.depth, skips)?,
        };
        for (first, parts) in containers_among(&paths) {
            let (item, Some(format)) = (batch[first], formats::recognise(&paths[first])) else { continue };
            // A protected Velociraptor collection is a wrapper around data.zip.
            let is_all = parts.len() == items.len() || (item.path == ["data.zip"] && items.len() == 2);
            let folder = place.folder.iter().chain(item.path.iter().filter(|_| !is_all)).cloned().collect();
            match format.source(&paths[first], job.options, job.limit) {
                Ok(inner) => {
                    job.take(inner, &Place { within: Some(index), depth: place.depth + 1, folder })?
                }
                Err(Error::Read { source, .. }) => skips.add(skip_kind(&source), &item.original, source),
                Err(error @ (Error::PasswordNeeded | Error::KeyNeeded)) if !is_all => {
                    skips.add(SkipKind::Unsupported, &item.original, error);
                }
                Err(error) => return Err(error),
            }
            taken.extend(parts.into_iter().map(|part| batch[part].member));
        }
        job.output.clear_spool(place.depth)?;
    }
    items.retain(|item| !taken.contains(&item.member));
    Ok(())
}

/// The first file of each container in a folder, and the files that belong to none.
pub(crate) fn split(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let members = crate::archive::folder::open(folder)?.listing.members;
    let (candidates, others): (Vec<_>, Vec<_>) =
        members.iter().partition(|member| may_be_container(&member.path));
    let [candidates, mut others] = [candidates, others]
        .map(|files| files.iter().map(|file| folder.join(&file.name)).collect::<Vec<_>>());
    let containers = containers_among(&candidates);
    let is_left = |at: &usize| containers.iter().all(|(_, parts)| !parts.contains(at));
    others.extend((0..candidates.len()).filter(is_left).map(|at| candidates[at].clone()));
    Ok((containers.iter().map(|(first, _)| candidates[*first].clone()).collect(), others))
}

/// The files that must be at hand together: each archive alone, and the image files of each folder.
fn batches<'a>(source: &Source, candidates: &[&'a Item]) -> Result<Vec<Vec<&'a Item>>> {
    let mut recognised = BTreeSet::new();
    for group in candidates.chunks(256) {
        let wanted: Vec<usize> = group.iter().map(|item| item.member).collect();
        let heads = wanted.iter().zip(source.load(&wanted, HEAD)?);
        recognised
            .extend(heads.filter(|(_, head)| formats::recognise_media(head).is_some()).map(|(at, _)| *at));
    }
    let (archives, mut images): (Vec<&Item>, Vec<&Item>) =
        candidates.iter().partition(|item| is_archive(&item.path));
    let folder = |item: &'a Item| item.path.split_last().map(|(_, folder)| folder);
    images.sort_by_key(|item| folder(item));
    let batches = archives.chunks(1).chain(images.chunk_by(|a, b| folder(a) == folder(b)));
    Ok(batches
        .filter(|batch| batch.iter().any(|item| recognised.contains(&item.member)))
        .map(Vec::from)
        .collect())
}

/// Extracts a batch to a temporary folder, since containers are read by seeking.
fn spool(
    job: &Job<'_>,
    source: &Source,
    batch: &[&Item],
    depth: usize,
    skips: &mut Skips,
) -> Result<Vec<PathBuf>> {
    job.output.require_space(batch.iter().map(|item| item.size))?;
    let (folder, mut names) = (job.output.spool(depth), Names::default());
    let paths: Vec<PathBuf> = batch.iter().map(|item| folder.join(names.claim(item.path.last()))).collect();
    let faults: Vec<OnceLock<Vec<String>>> = batch.iter().map(|_| OnceLock::new()).collect();
    let wanted: Vec<usize> = batch.iter().map(|item| item.member).collect();
    source.store.read(&wanted, &|position, content| {
        let item = batch[position];
        let found = match output::copy(&paths[position], item, content, true, &|_| ())? {
            Ok(copied) => copied.damage.iter().map(ToString::to_string).collect(),
            Err((_, reason)) => vec![reason],
        };
        faults[position].get_or_init(|| found);
        Ok(())
    })?;
    for (item, faults) in batch.iter().zip(&faults) {
        for fault in faults.get().into_iter().flatten() {
            skips.add(SkipKind::Damaged, &item.original, fault);
        }
    }
    Ok(paths)
}

/// Each container as the position of its first file and those of all its files. A segment, an extent or a parent
/// disk is no container of its own.
fn containers_among(paths: &[PathBuf]) -> Vec<(usize, Vec<usize>)> {
    let parts_of = |first: usize| {
        let files = match formats::recognise(&paths[first])?.open {
            Open::Image(open) => {
                Parts::open(&paths[first], open).map(|(_, parts)| parts.files).unwrap_or_default()
            }
            Open::Archive(_) => Vec::new(),
        };
        let is_part = |at: &usize| *at == first || files.iter().any(|file| file.path == paths[*at]);
        Some((first, (0..paths.len()).filter(is_part).collect::<Vec<_>>()))
    };
    let found: Vec<_> = (0..paths.len()).filter_map(parts_of).collect();
    let is_inside_another = |(first, own): &(usize, Vec<usize>)| {
        found.iter().any(|(_, parts)| parts.len() > own.len() && parts.contains(first))
    };
    found.iter().filter(|container| !is_inside_another(container)).cloned().collect()
}
