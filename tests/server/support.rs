//! A running `serve`, and a simple player.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::cli::Scratch;
pub use crate::client::choose;
use crate::client::{Answer, Connection, PATIENCE};

pub const OPERATOR: &str = "the-operator-of-these-tests";
pub const SERVE: &str = "serve --store club --listen 127.0.0.1:0 --json";

/// Killed on drop.
pub struct Server {
    process: Child,
    pub address: SocketAddr,
}

impl Server {
    pub fn start(scratch: &Scratch, options: &str) -> Server {
        let mut command = scratch.command(&format!("{SERVE} {options}"));
        Server::spawn(command.env("AMERIKANER_TOKEN", OPERATOR))
    }

    pub fn spawn(command: &mut Command) -> Server {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let said: Value = serde_json::from_str(&line).expect("serve prints its address");
        Server { process, address: said["address"].as_str().unwrap().parse().unwrap() }
    }

    pub fn connect(&self) -> Connection {
        Connection::open(self.address).unwrap()
    }

    pub fn get(&self, path: &str, token: &str) -> Answer {
        self.connect().call(&format!("GET {path}"), token, "").unwrap()
    }

    pub fn post(&self, path: &str, token: &str, body: &Value) -> Answer {
        self.connect().call(&format!("POST {path}"), token, &body.to_string()).unwrap()
    }

    pub fn put(&self, path: &str, token: &str, body: &Value) -> Answer {
        self.connect().call(&format!("PUT {path}"), token, &body.to_string()).unwrap()
    }

    /// Starts a game of two rounds, and returns its tokens. A bot's is empty.
    pub fn create(&self, id: &str, players: Value) -> Vec<String> {
        // A store takes a seed once.
        let seed = match id {
            "g" => "5e".repeat(32),
            _ => blake3::hash(id.as_bytes()).to_string(),
        };
        let game =
            json!({ "id": id, "regler": { "antallRunder": 2 }, "spillere": players, "frø": seed });
        let created = self.post("/games", OPERATOR, &game).json(201);
        let tokens = created["tokens"].as_array().unwrap().iter();
        tokens.map(|token| token.as_str().unwrap_or_default().to_owned()).collect()
    }

    /// Makes a move for each of these seats that has one, and says whether the game is over.
    pub fn step(&self, id: &str, tokens: &[String]) -> bool {
        tokens.iter().filter(|token| !token.is_empty()).any(|token| {
            let view = self.get(&format!("/games/{id}/view"), token).json(200);
            if let Some(chosen) = choose(&view) {
                self.post(&format!("/games/{id}/actions"), token, &chosen).json(200);
            }
            view["status"] != "running"
        })
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    pub fn exit_status(mut self) -> Option<i32> {
        wait_until(|| self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap().code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

pub fn people() -> Value {
    json!(["Åse", "Bo", "Cato", "Dina"])
}

#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn bid(seat: u8, tricks: u8, revision: u64, command_id: &str) -> Value {
    let action = json!({ "type": "BUD", "spiller": seat, "bud": tricks });
    json!({ "handling": action, "revision": revision, "commandId": command_id })
}
