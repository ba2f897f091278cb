//! Hands the hosts' jobs to Spark, and takes back what they gave.

use std::fs;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use super::folder::{Folder, workplace};
use super::job::{Done, Job};
use super::method::whole;
use crate::failure::{Context, Failure, Result};

const DRIVER: &str = include_str!("../../../../../spark/fleet.py");

pub(super) fn submit(master: &str, jobs: &[Job], folder: &Folder) -> Result<Vec<Done>> {
    let work = workplace(&folder.root)?;
    let [driver, plan, returned] =
        ["fleet.py", "plan.json", "returned.json"].map(|name| work.path().join(name));
    let program = whole(&std::env::current_exe()?)?;
    let content = json!({ "program": program, "jobs": jobs });
    fs::write(&driver, DRIVER)?;
    fs::write(&plan, content.to_string())?;
    let status = Command::new("spark-submit")
        .args([&format!("--master={master}"), "--deploy-mode=client"])
        .args([&driver, &plan, &returned])
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .status()
        .context("cannot start spark-submit, which `pip install pyspark` provides")?;
    if !status.success() {
        return Err(Failure::Check(format!(
            "Spark did not finish ({status}), so nothing was correlated; the hosts' sealed runs are kept for a rerun"
        )));
    }
    serde_json::from_slice(&fs::read(&returned)?).context("Spark's answer")
}

/// An executor's side. A host that fails is an answer; only a job that cannot be done here is an error.
pub(super) fn serve(job: &str) -> Result<()> {
    let job: Job = serde_json::from_str(job).context("the job cannot be read")?;
    if job.version != env!("CARGO_PKG_VERSION") {
        return Err(Failure::Unusable(format!("the job is for version {} of dart-agent", job.version)));
    }
    job.check_storage()?;
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&job.run())?)?)
}
