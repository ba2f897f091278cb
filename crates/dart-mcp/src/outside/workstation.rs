//! What the operator provides to outside programs and services. No caller of a tool can set any of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::intelligence::Endpoint;
use super::remote::Remote;
use crate::{did_you_mean, with_suggestion};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Workstation {
    pub(super) symbols: Option<PathBuf>,
    pub(super) yara_rules: Option<PathBuf>,
    pub(super) clamav_database: Option<PathBuf>,
    pub(super) recmd_batches: Option<PathBuf>,
    most_seconds: u32,
    most_megabytes: u32,
    pub(super) remote: Option<Remote>,
    pub(super) intelligence: BTreeMap<String, Endpoint>,
}

impl Default for Workstation {
    fn default() -> Self {
        Self {
            symbols: None,
            yara_rules: None,
            clamav_database: None,
            recmd_batches: None,
            most_seconds: 3_600,
            most_megabytes: 4_096,
            remote: None,
            intelligence: BTreeMap::new(),
        }
    }
}

impl Workstation {
    /// Paths in the file are relative to it. `symbols` replaces the file's.
    pub fn load(file: Option<&Path>, symbols: Option<&Path>) -> Result<Self, String> {
        let read = |path: &Path| Self::read(path).map_err(|reason| format!("{}: {reason}", path.display()));
        let mut workstation = file.map(read).transpose()?.unwrap_or_default();
        if let Some(symbols) = symbols {
            workstation.symbols = Some(existing(symbols)?);
        }
        Ok(workstation)
    }

    fn read(path: &Path) -> Result<Self, String> {
        let bytes = fs::read(path).map_err(|error| error.to_string())?;
        let read: Option<Self> = serde_yaml::from_str(&dart_core::decode_text(&bytes))
            .map_err(|error| with_suggestion(&error.to_string()))?;
        let mut read = read.unwrap_or_default();
        let places =
            [&mut read.symbols, &mut read.yara_rules, &mut read.clamav_database, &mut read.recmd_batches];
        for place in places.into_iter().flatten() {
            *place = existing(&path.with_file_name("").join(&*place))?;
        }
        read.remote.iter().try_for_each(Remote::check)?;
        for (name, endpoint) in &read.intelligence {
            endpoint.check().map_err(|reason| format!("the endpoint {name} {reason}"))?;
        }
        Ok(read)
    }

    /// One line for each thing that is set, with no key and no use of the network.
    pub fn settings(&self) -> Vec<String> {
        let places = [
            ("Volatility's symbols", &self.symbols),
            ("YARA rules", &self.yara_rules),
            ("ClamAV's signatures", &self.clamav_database),
            ("RECmd batches", &self.recmd_batches),
        ];
        let places =
            places.iter().filter_map(|(what, place)| Some(format!("{what}: {}", place.as_ref()?.display())));
        let remote = self.remote.iter().map(|remote| format!("Programs run on {}", remote.name()));
        let endpoints = self.intelligence.iter().map(|(name, it)| format!("Endpoint {name}: {}", it.state()));
        places.chain(remote).chain(endpoints).collect()
    }

    pub(super) fn longest_run(&self) -> Duration {
        Duration::from_secs(self.most_seconds.into())
    }

    pub(super) fn most_bytes(&self) -> u64 {
        u64::from(self.most_megabytes) << 20
    }
}

fn existing(path: &Path) -> Result<PathBuf, String> {
    path.canonicalize().map_err(|error| format!("cannot open {}: {error}", path.display()))
}

/// The file of this name in one of the operator's folders. The name is looked up, never joined to a path.
pub(super) fn file_named(folder: Option<&Path>, key: &str, name: &str) -> Result<PathBuf, String> {
    let folder = folder.ok_or_else(|| format!("the operator has not set `{key}` in the workstation file"))?;
    let listed = fs::read_dir(folder).map_err(|error| format!("cannot list `{key}`: {error}"))?;
    let files = listed.flatten().map(|file| (file.file_name().to_string_lossy().into_owned(), file.path()));
    let mut files: BTreeMap<_, _> = files.filter(|(_, path)| path.is_file()).collect();
    files.remove(name).ok_or_else(|| {
        let names: Vec<_> = files.keys().map(String::as_str).take(50).collect();
        let suggestion = did_you_mean(name, files.keys().map(String::as_str));
        format!("`{key}` has no file {name:?}{suggestion} (it has {})", names.join(", "))
    })
}
