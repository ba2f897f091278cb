//! Reads what the fleet needs from a host's sealed run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use dart_audit::{Answer, Finding, Run, Severity, Status};
use dart_core::{Manifest, StoredRecord};
use dart_corr::fleet::{Alert, Member};
use dart_report::Report;
use dart_store::{Indicator, Timeline};
use serde::Deserialize;

use crate::brief::Answers;
use crate::failure::{Failure, Result};

#[derive(Deserialize)]
struct Listed {
    indicators: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    #[serde(flatten)]
    indicator: Indicator,
    findings: Vec<String>,
}

#[derive(Deserialize)]
struct Reported {
    assessment: Assessment,
}

#[derive(Deserialize)]
struct Assessment {
    rejected: Vec<String>,
}

/// The findings that call for action, gravest first, without those that an analyst has rejected.
pub(super) fn alerts(run: &Run) -> Result<Vec<Finding>> {
    let mut findings = run.conclusions()?.findings;
    findings.retain(|finding| finding.stands() && finding.severity >= Severity::Medium);
    if run.segments().len() > 1 {
        let rejected = run.read::<Reported>(Report::JSON)?.assessment.rejected;
        findings.retain(|finding| !rejected.contains(&finding.id));
    }
    Ok(findings)
}

/// `folder` is the name of the run's folder, which ends in its key.
pub(super) fn member(name: &str, folder: &str, run: &Run) -> Result<Member> {
    let named = run.read::<Listed>(Answers::FILE)?.indicators;
    let alert = |finding: Finding| Alert {
        indicators: named
            .iter()
            .filter(|it| it.findings.contains(&finding.id))
            .map(|it| it.indicator.clone())
            .collect(),
        is_grave: finding.severity >= Severity::High,
        is_confirmed: finding.status == Status::Confirmed,
        records: finding.evidence.into_iter().map(|cited| cited.record).collect(),
        id: finding.id,
    };
    Ok(Member {
        name: name.to_owned(),
        run: folder.rsplit('-').next().map(str::to_owned),
        profiles: run.read::<Manifest>(Run::MANIFEST)?.hosts,
        alerts: alerts(run)?.into_iter().map(alert).collect(),
    })
}

pub(super) fn parts(run: &Run) -> Result<Vec<PathBuf>> {
    let mut parts = Vec::new();
    for folder in run.segments().iter().map(|segment| segment.join(Run::TIMELINE)).filter(|it| it.is_dir()) {
        for part in fs::read_dir(folder)? {
            parts.push(part?.path());
        }
    }
    parts.sort();
    Ok(parts)
}

/// Fetches records by ref from the hosts' timelines. The host's name goes before each ref and source.
pub(super) fn fetch(
    wanted: BTreeMap<&str, Vec<String>>,
    runs: &BTreeMap<&str, Run>,
    scratch: &Path,
) -> Result<Answer> {
    let mut answer = Answer::default();
    for (name, refs) in wanted {
        let run = runs.get(name).ok_or_else(|| Failure::Check(format!("the host {name} has no run")))?;
        let manifest: Manifest = run.read(Run::MANIFEST)?;
        for record in Timeline::open(&parts(run)?, scratch)?.records(&refs)? {
            let (reference, source) =
                (format!("{name}/{}", record.reference), format!("{name}/{}", record.source));
            let sha256 = manifest.file(&record.source).and_then(|file| file.sha256.clone());
            answer.sources.extend(sha256.map(|sha256| (source.clone(), sha256)));
            answer.records.push(StoredRecord { reference, source, ..record });
        }
    }
    Ok(answer)
}
