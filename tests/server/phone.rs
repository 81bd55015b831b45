//! A player's phone in an evening, as the page drives its witness.

use std::net::SocketAddr;
use std::time::Duration;

use amerikaner_replay::Seed;
use amerikaner_replay::witness::Witness;
use serde_json::{Value, json};

use crate::client::{Answer, Connection, choose};

pub struct Phone {
    pub witness: Witness,
    pub token: String,
    line: Connection,
}

impl Phone {
    pub fn new(address: SocketAddr, token: &Value) -> Phone {
        let (witness, line) = (Witness::new(Seed::random().unwrap()), Connection::open(address));
        Phone { witness, token: token.as_str().unwrap().into(), line: line.unwrap() }
    }

    fn ask(&mut self, route: &str, body: Value) -> Answer {
        self.line.call(route, &self.token, &body.to_string()).unwrap()
    }

    pub fn give_key(&mut self) -> Answer {
        self.ask("POST /tournaments/cup/key", json!({ "key": self.witness.key() }))
    }

    pub fn board(&mut self) -> Value {
        self.line.call("GET /tournaments/cup/board", &self.token, "").unwrap().json(200)["board"]
            .take()
    }

    /// Whether a draw is under way.
    pub fn contribute(&mut self) -> bool {
        let answer = self.ask("POST /tournaments/cup/chance", self.witness.chance()).json(200);
        self.witness.hear(&answer).unwrap()
    }

    /// Looks at the board at the page's pace, and takes part in the next draw. One that `falls_asleep` only promises.
    pub fn attend(&mut self, falls_asleep: bool) {
        while self.board()["gathering"] != true {
            std::thread::sleep(Duration::from_millis(700));
        }
        while self.contribute() {
            if falls_asleep {
                return drop(self.ask("POST /tournaments/cup/chance", self.witness.chance()));
            }
            std::thread::sleep(Duration::from_millis(150));
        }
    }

    /// Her last table's route, and its token.
    pub fn table(&mut self) -> (String, String) {
        let board = self.board();
        let own = board["own"]["games"].as_array().unwrap().last().unwrap();
        (format!("/games/{}", own["game"].as_str().unwrap()), own["token"].as_str().unwrap().into())
    }

    /// Looks at her table and makes any move that she has. It says whether the game is over.
    pub fn step(&mut self, (game, token): &(String, String)) -> bool {
        let seen = self.line.call(&format!("GET {game}/view"), token, "").unwrap().json(200);
        self.witness.see(&seen, &[]).unwrap();
        if let Some(mut body) = choose(&seen) {
            body["signature"] = json!(self.witness.sign(&seen, &body).unwrap());
            self.line
                .call(&format!("POST {game}/actions"), token, &body.to_string())
                .unwrap()
                .json(200);
        }
        seen["status"] != "running"
    }
}

/// Each is shown every step at her table.
pub fn play_out(phones: &mut [Phone]) {
    let tables = Vec::from_iter(phones.iter_mut().map(Phone::table));
    while phones
        .iter_mut()
        .zip(&tables)
        .filter_map(|(phone, table)| (!phone.step(table)).then_some(()))
        .count()
        > 0
    {}
}
