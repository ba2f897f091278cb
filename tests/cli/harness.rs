//! Runs the binaries in a folder of their own.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const AGENT: &str = env!("CARGO_BIN_EXE_dart-agent");

pub struct Desk(TempDir);

pub struct Done {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Done {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn fails(self, code: i32, saying: &str) {
        assert!(self.code == code && self.err.contains(saying), "exit {}: {}", self.code, self.err);
    }
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir(desk.path("tmp")).unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        json_lines(&fs::read_to_string(self.path(name)).unwrap())
    }

    /// The home and temporary folders are inside the desk too, so that a stray file shows. Its `bin` leads the PATH.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env("HOME", self.path("tmp")).env("TMPDIR", self.path("tmp"));
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = [self.path("bin")].into_iter().chain(std::env::split_paths(&path));
        command.env("PATH", std::env::join_paths(folders).unwrap()).env_remove("DART_WORKSTATION");
        command
    }

    fn run(&self, program: impl AsRef<Path>, words: &[&str]) -> Done {
        self.typing_into(self.command(program).args(words), "")
    }

    pub fn typing_into(&self, command: &mut Command, input: &str) -> Done {
        let mut typed = tempfile::tempfile().unwrap();
        typed.write_all(input.as_bytes()).and_then(|()| typed.rewind()).unwrap();
        let output = command.stdin(typed).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Done { code: output.status.code().unwrap(), out, err }
    }

    pub fn agent(&self, words: &[&str]) -> Done {
        self.run(AGENT, words)
    }

    pub fn audit(&self, words: &[&str]) -> Done {
        self.run(Path::new(AGENT).with_file_name("dart-audit"), words)
    }

    /// Analyzes `evidence/` into `run/`.
    pub fn analyze(&self, more: &[&str]) -> Done {
        self.agent(&[&["analyze", "--evidence", "evidence", "--out", "run"], more].concat())
    }

    /// The newest version of one of the JSON files of `run/`.
    pub fn current(&self, name: &str) -> Value {
        dart_audit::Run::open(Some(&self.path("run"))).unwrap().read(name).unwrap()
    }

    pub fn titles(&self, run: &str) -> Vec<String> {
        column(&self.json(&format!("{run}/findings.json"))["findings"], "title")
    }

    /// Every file below a folder, with its content.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        snapshot(&self.path(folder))
    }

    /// A shell that dumps credentials and looks around, beside ordinary work.
    pub fn with_intrusion() -> Self {
        let desk = Self::new();
        let started = [
            (1, 0, r"C:\Windows\explorer.exe", "explorer.exe"),
            (2, 1, r"C:\Windows\System32\cmd.exe", "cmd.exe"),
            (
                3,
                2,
                r"C:\Windows\System32\rundll32.exe",
                r"rundll32 C:\Windows\System32\comsvcs.dll, MiniDump 640 C:\Temp\l.dmp full",
            ),
            (4, 2, r"C:\Windows\System32\nslookup.exe", "nslookup relay.example"),
            (5, 1, r"C:\Windows\System32\notepad.exe", "notepad minutes.txt"),
        ];
        let events = started.map(|(id, parent, image, command_line)| {
            json!({
                "Channel": "Microsoft-Windows-Sysmon/Operational", "Provider_Name": "Microsoft-Windows-Sysmon",
                "EventID": 1, "Computer": "WS01", "TimeCreated": format!("2024-03-01T09:1{id}:02Z"), "EventRecordID": id,
                "ProcessGuid": format!("{{{id}}}"), "ParentProcessGuid": format!("{{{parent}}}"), "ProcessId": id,
                "Image": image, "CommandLine": command_line, "User": r"WS01\clerk",
            })
        });
        desk.write("evidence/events.json", events.map(|event| format!("{event}\n")).concat());
        desk
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// One member of each object of a list, as text.
pub fn column(rows: &Value, name: &str) -> Vec<String> {
    rows.as_array().unwrap().iter().map(|row| row[name].as_str().unwrap_or_default().to_owned()).collect()
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn snapshot(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut waiting) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = waiting.pop() {
        if path.symlink_metadata().unwrap().is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|child| child.unwrap().path()));
        } else {
            files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap_or_default());
        }
    }
    files
}
