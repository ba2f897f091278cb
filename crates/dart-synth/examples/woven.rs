//! Writes every woven case under `FOLDER/hosts`: `woven FOLDER SEED`.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use dart_synth::cases::woven::{ALL, HISTORY_DAYS, Setting};

const USAGE: &str = "usage: woven FOLDER SEED";

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let hosts = PathBuf::from(arguments.next().ok_or(USAGE)?).join("hosts");
    let seed = arguments.next().ok_or(USAGE)?.parse()?;
    for (name, generate) in ALL {
        // Another seed's files have other names, and would stay beside the new ones.
        let stale = hosts.join(name).join("evidence");
        if stale.exists() {
            fs::remove_dir_all(stale)?;
        }
        generate(Setting { seed, history_days: HISTORY_DAYS })?.write(&hosts.join(name))?;
    }
    Ok(())
}
