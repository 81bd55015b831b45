//! A running `serve`.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::{BINARY, text};

pub const TOKEN: &str = "the-operator-of-this-benchmark";

/// Killed on drop, so that a failed run leaves no server behind.
pub struct Server {
    pub process: Child,
    pub address: SocketAddr,
}

impl Server {
    pub fn start(store: &Path) -> Server {
        let mut command = Command::new(BINARY);
        command.args(["serve", "--json", "--listen", "127.0.0.1:0", "--store", text(store)]);
        let mut process =
            command.env("AMERIKANER_TOKEN", TOKEN).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let said: serde_json::Value = serde_json::from_str(&line).unwrap();
        Server { process, address: said["address"].as_str().unwrap().parse().unwrap() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
