//! Runs the real binary in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect(path)
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

pub fn to_text(lines: &[impl ToString]) -> String {
    lines.iter().map(|line| line.to_string() + "\n").collect()
}

/// The command's working folder, removed on drop.
pub struct Scratch(TempDir);

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

impl Scratch {
    /// One that holds all that a folder of the project does.
    pub fn with_copy_of(folder: &str) -> Scratch {
        let scratch = Scratch::new();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &scratch.path(""));
        scratch
    }

    pub fn new() -> Scratch {
        Scratch(TempDir::new().unwrap())
    }

    /// A folder with one file of JSON Lines.
    pub fn with(name: &str, lines: &[Value]) -> Scratch {
        let scratch = Scratch::new();
        scratch.write_lines(name, lines);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn write_lines(&self, name: &str, lines: &[Value]) {
        self.write(name, to_text(lines));
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// `arguments` are split at blanks.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_amerikaner-replay"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs the command, and checks its exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        run(&mut self.command(arguments), status)
    }

    /// The rows of `list`.
    #[track_caller]
    pub fn list(&self, path: &str) -> Vec<Value> {
        self.run(&format!("list --json {path}"), 0).json_lines()
    }

    /// The report of `verify`.
    #[track_caller]
    pub fn verify(&self, arguments: &str, status: i32) -> Value {
        let report = self.run(&format!("verify --json {arguments}"), status).json();
        assert_eq!(report["ok"], status == 0, "{report}");
        report
    }
}

#[track_caller]
pub fn run(command: &mut Command, status: i32) -> Printed {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}\n{stderr}");
    Printed { stdout, stderr }
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stdout)
    }

    pub fn json_lines(&self) -> Vec<Value> {
        json_lines(&self.stdout)
    }
}

/// One key of each object in a list.
pub fn column(objects: &Value, key: &str) -> Value {
    objects.as_array().unwrap().iter().map(|object| object[key].clone()).collect()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
