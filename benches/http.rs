//! Moves over keep-alive connections to `serve` on loopback, beside a bare `fdatasync` loop.

#[allow(dead_code, reason = "the server's tests use the rest")]
#[path = "../tests/server/client.rs"]
mod client;
mod support;

use std::fs::File;
use std::io::Write;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Barrier, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use amerikaner_replay::bots::simulate;
use amerikaner_replay::{Action, Rules, Seed};
use client::Connection;
use serde_json::json;
use support::server::{Server, TOKEN};
use support::{median, quantile, seconds};

const GAMES: u64 = 2000;
const CLIENTS: [usize; 2] = [1, 64];
const DURATION: Duration = Duration::from_secs(2);

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let server = Server::start(&scratch.path().join("store"));
    let address = server.address;
    // A store takes a seed once, so each game has its own. They are more than the rounds can play.
    let games = Vec::from_iter((0..GAMES).map(|number| {
        let seed = Seed::for_simulation(number);
        let log = simulate("script", Rules::STANDARD, seed, &["greedy".parse().unwrap()]).unwrap();
        (seed, Vec::from_iter(log.entries().filter_map(|(entry, _)| entry.action())))
    }));
    let games = Mutex::new(games);

    let stretch = |clients: usize| {
        let syncs = syncs_a_second(&scratch.path().join("bare"));
        let together = Barrier::new(clients);
        let waits: Vec<f64> = thread::scope(|scope| {
            let spawn = |_| scope.spawn(|| play(address, &games, &together));
            let threads: Vec<_> = (0..clients).map(spawn).collect();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
        });
        let rate = waits.len() as f64 / DURATION.as_secs_f64();
        [rate, rate / syncs, median(&waits) * 1e3, quantile(&waits, 0.99) * 1e3]
    };
    let rounds = [(); 5].map(|()| CLIENTS.map(stretch));
    for (job, clients) in CLIENTS.into_iter().enumerate() {
        let [rate, ratio, usual, slow] =
            [0, 1, 2, 3].map(|column| median(&rounds.map(|round| round[job][column])));
        println!(
            "{clients:>2} clients  {rate:6.0} moves a second  {ratio:.2} times fdatasync  median {usual:.2} ms  p99 {slow:.2} ms"
        );
    }
}

fn syncs_a_second(path: &Path) -> f64 {
    let mut file = File::create(path).unwrap();
    let sync = |_| file.write_all(&[7; 100]).and_then(|()| file.sync_data()).unwrap();
    1000.0 / seconds(|| (0..1000).for_each(sync))
}

/// Plays game after game, and returns the seconds that each move took.
fn play(
    address: SocketAddr,
    games: &Mutex<Vec<(Seed, Vec<Action>)>>,
    together: &Barrier,
) -> Vec<f64> {
    let (mut connection, mut waits) = (Connection::open(address).unwrap(), Vec::new());
    together.wait();
    let start = Instant::now();
    loop {
        let (seed, script) = games.lock().unwrap().pop().unwrap();
        let setup = json!({ "frø": seed.reveal() }).to_string();
        let game = connection.call("POST /games", TOKEN, &setup).unwrap().json(201);
        let route = format!("POST /games/{}/actions", game["id"].as_str().unwrap());
        for (revision, action) in script.iter().enumerate() {
            let seat = action.seat().map_or(0, |seat| seat.index());
            let token = game["tokens"][seat].as_str().unwrap();
            let body = json!({ "handling": action, "revision": revision, "commandId": revision.to_string() })
                .to_string();
            waits.push(seconds(|| {
                assert_eq!(connection.call(&route, token, &body).unwrap().status, 200);
            }));
            if start.elapsed() > DURATION {
                return waits;
            }
        }
    }
}
