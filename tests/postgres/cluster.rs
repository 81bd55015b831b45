//! Databases for tests: in the cluster that `.ci/postgres` starts, or in one of a test's own.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use amerikaner_replay::Seed;
use tempfile::TempDir;

pub const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/postgres-cluster");

#[track_caller]
pub fn stdout_of(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap().trim_end().to_owned()
}

/// One of PostgreSQL's own programs.
pub fn program(name: &str) -> Command {
    static FOLDER: LazyLock<String> =
        LazyLock::new(|| stdout_of(Command::new(SCRIPT).arg("programs")));
    Command::new(Path::new(&*FOLDER).join(name))
}

pub fn unique_name() -> String {
    format!("test_{}", &Seed::random().unwrap().reveal()[..12])
}

/// A cluster that a test may configure and crash. It is removed on drop.
pub struct Cluster {
    folder: TempDir,
    url: String,
}

impl Cluster {
    pub fn start() -> Cluster {
        let folder = TempDir::new().unwrap();
        let url = stdout_of(Command::new(SCRIPT).arg("start").arg(folder.path()));
        Cluster { folder, url }
    }

    pub fn database(&self) -> Database {
        Database::create(&self.url, "")
    }

    /// The folder of its data and its settings.
    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// With `immediate`, whatever is only in the server's memory is lost.
    pub fn stop(&self, mode: &str) {
        stdout_of(Command::new(SCRIPT).arg("stop").arg(self.folder.path()).arg(mode));
    }

    pub fn resume(&self) {
        stdout_of(Command::new(SCRIPT).arg("resume").arg(self.folder.path()));
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = Command::new(SCRIPT).arg("stop").arg(self.folder.path()).arg("immediate").output();
    }
}

/// An empty database, and its owner's URL.
pub struct Database {
    pub url: String,
    pub name: String,
}

impl Database {
    pub fn new() -> Database {
        Database::with_options("")
    }

    pub fn with_options(options: &str) -> Database {
        let cluster = std::env::var("AMERIKANER_TEST_POSTGRES");
        Database::create(&cluster.expect("run these tests with .ci/postgres"), options)
    }

    fn create(cluster: &str, options: &str) -> Database {
        let name = unique_name();
        let first = Database { url: format!("{cluster}/postgres"), name: "postgres".into() };
        first.sql(&format!("CREATE DATABASE {name} TEMPLATE template0 {options}"));
        Database { url: format!("{cluster}/{name}"), name }
    }

    /// The host and the port.
    pub fn address(&self) -> &str {
        self.url.split(['@', '/']).nth(3).unwrap()
    }

    pub fn password(&self) -> &str {
        self.url.split([':', '@']).nth(2).unwrap()
    }

    pub fn psql(&self) -> Command {
        let mut psql = program("psql");
        psql.args([&self.url, "-XqAt", "-v", "ON_ERROR_STOP=1"]);
        psql.env("PGOPTIONS", "-c search_path=amerikaner");
        psql
    }

    /// What a person at `psql` would get.
    #[track_caller]
    pub fn sql(&self, statements: &str) -> String {
        stdout_of(self.psql().args(["-c", statements]))
    }

    /// The same database for a new role, named `ROLE` in `grants`.
    pub fn as_role(&self, grants: &str) -> Database {
        let (role, password) = (unique_name(), unique_name());
        let grants = grants.replace("ROLE", &role);
        self.sql(&format!("CREATE ROLE {role} LOGIN PASSWORD '{password}'; {grants}"));
        let url = format!("postgres://{role}:{password}@{}/{}", self.address(), self.name);
        Database { url, name: self.name.clone() }
    }
}
