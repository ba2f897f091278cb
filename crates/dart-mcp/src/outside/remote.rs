//! Has another machine's `dart-agent mcp` run a program, and fetches its raw output to be read here.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};

use super::adapter::digest_of;
use super::intelligence::check_url;
use super::journal::stored_at;
use super::ran::{Fetched, Ran, Setback};
use super::wire::Wire;
use super::{Adapter, Cancelled, Setting, Workstation};
use crate::Dispatcher;
use crate::tool::Result;

/// After it come a call's audit id for its record, and then `/OUTPUT/OFFSET` for a piece of an output, in hex.
pub(crate) const OUTPUT_RESOURCE: &str = "dart://output/";
const PIECE_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Remote {
    url: Option<String>,
    token_variable: Option<String>,
    /// A destination for ssh, and where the evidence lies there.
    ssh: Option<String>,
    evidence: Option<String>,
    /// The workstation file there.
    workstation: Option<String>,
    /// It is kept, since the far end hashes the evidence whenever it starts.
    #[serde(skip)]
    wire: Mutex<Option<Wire>>,
}

impl Remote {
    pub(super) fn check(&self) -> std::result::Result<(), String> {
        match (&self.url, &self.token_variable, &self.ssh, &self.evidence) {
            (Some(url), Some(_), None, None) => {
                check_url(url).map(drop).map_err(|fault| format!("`remote` {fault}"))
            }
            (None, None, Some(_), Some(_)) => Ok(()),
            _ => Err("`remote` takes either `url` and `token_variable`, or `ssh` and `evidence`".to_owned()),
        }
    }

    pub(super) fn name(&self) -> String {
        self.url.clone().unwrap_or_else(|| format!("ssh://{}", self.ssh.as_deref().unwrap_or_default()))
    }

    fn connect(&self, workstation: &Workstation) -> std::io::Result<Wire> {
        if let Some((url, variable)) = self.url.as_ref().zip(self.token_variable.as_ref()) {
            let token = std::env::var(variable)
                .map_err(|_| std::io::Error::other(format!("{variable} is not set")))?;
            return Wire::over_http(url, &token, workstation.longest_run());
        }
        // ssh hands the command to a shell.
        let flag = |(name, value): (&str, &Option<String>)| {
            Some(format!(" --{name}='{}'", value.as_ref()?.replace('\'', r"'\''")))
        };
        let flags =
            [("evidence", &self.evidence), ("workstation", &self.workstation)].into_iter().filter_map(flag);
        let command = format!("dart-agent mcp --show-secrets{}", flags.collect::<String>());
        Wire::over_ssh(self.ssh.as_deref().unwrap_or_default(), &command, workstation.longest_run())
    }

    pub(super) fn run(
        &self,
        adapter: &Adapter,
        tool: &str,
        args: Value,
        Setting { case, workstation, cancelled }: Setting<'_>,
    ) -> Result<Fetched> {
        let mut fetched = adapter.begin(tool, args, case)?;
        fetched.ran.how.served_by = self.name();
        let mut kept = self.wire.lock().unwrap_or_else(PoisonError::into_inner);
        let wire = kept.take().map_or_else(|| self.connect(workstation), Ok);
        let served = wire.and_then(|mut wire| {
            let setback = have_run(&mut wire, &mut fetched, workstation, cancelled)?;
            *kept = Some(wire);
            Ok(setback)
        });
        let unserved =
            |error| Some(Setback::CouldNotLook(format!("{} did not serve the call: {error}", self.name())));
        fetched.ran.gave.setback = served.unwrap_or_else(unserved);
        Ok(fetched)
    }
}

fn have_run(
    wire: &mut Wire,
    fetched: &mut Fetched,
    workstation: &Workstation,
    cancelled: Cancelled<'_>,
) -> std::io::Result<Option<Setback>> {
    let Ran { how, gave } = &mut fetched.ran;
    let (mut args, digest) = (how.args.clone(), digest_of(&gave.inputs));
    // Late evidence lies below a folder that only this run has.
    let source = args["source"].as_str().unwrap_or_default().to_owned();
    let late = source.strip_prefix("added-").and_then(|rest| rest.split_once('/')).map(|(_, path)| path);
    (args["source"], args["sha256"], args["limit"]) =
        (late.unwrap_or(&source).into(), json!(digest), json!(1));
    let reply = wire.request("tools/call", json!({ "name": how.tool, "arguments": args }), cancelled)?;
    let (reply, server) = (&reply["structuredContent"], wire.server().to_owned());
    let record = format!("{OUTPUT_RESOURCE}{}", reply["audit_id"].as_str().unwrap_or_default());
    let mut read = |uri: String| -> std::io::Result<String> {
        let read = wire.request("resources/read", json!({ "uri": uri }), cancelled)?;
        Ok(read["contents"][0]["text"].as_str().unwrap_or_default().to_owned())
    };
    let far: Ran = match (read(record.clone()), reply["error"].as_str()) {
        (Err(_), Some(refusal)) => {
            return Ok(Some(Setback::Failed(format!("{} refused: {refusal}", how.served_by))));
        }
        (text, _) => serde_json::from_str(&text?)?,
    };
    let size = far.gave.outputs.iter().fold(0, |sum: u64, output| sum.saturating_add(output.size));
    if digest_of(&far.gave.inputs) != digest || size > workstation.most_bytes() {
        return Err(std::io::Error::other("it read other evidence, or its output is past the limit"));
    }
    how.served_by += &format!(" ({server}, its call {})", &record[OUTPUT_RESOURCE.len()..]);
    (how.steps, how.complaints) = (far.how.steps, far.how.complaints);
    (gave.version, gave.aid, gave.complained) = (far.gave.version, far.gave.aid, far.gave.complained);
    for (number, output) in far.gave.outputs.iter().enumerate() {
        let path = fetched.bench.path(&number.to_string());
        let mut file = File::create_new(&path)?;
        for offset in (0..output.size).step_by(PIECE_BYTES as usize) {
            file.write_all(
                &hex::decode(read(format!("{record}/{number}/{offset}"))?).map_err(std::io::Error::other)?,
            )?;
        }
        fetched.add_output(path)?;
        if fetched.ran.gave.outputs[number].sha256 != output.sha256 {
            return Err(std::io::Error::other("an output does not have the hash that it logged"));
        }
    }
    Ok(far.gave.setback)
}

/// What the far end gives for `path`, the part of a resource's name after [`OUTPUT_RESOURCE`].
pub(crate) fn output_resource(dispatcher: &Dispatcher, path: &str) -> Option<String> {
    let (call, piece) = path.split_once('/').unwrap_or((path, ""));
    let ran = dispatcher.journal().by_call.get(call)?.clone();
    let Some((number, offset)) = piece.split_once('/') else { return serde_json::to_string(&*ran).ok() };
    let output = ran.gave.outputs.get(number.parse::<usize>().ok()?)?;
    let stored = stored_at(dispatcher.books().0.folder(), &output.sha256).ok()?;
    let (mut file, mut bytes) = (File::open(stored).ok()?, Vec::new());
    file.seek(SeekFrom::Start(offset.parse().ok()?)).ok()?;
    file.take(PIECE_BYTES).read_to_end(&mut bytes).ok()?;
    Some(hex::encode(bytes))
}
