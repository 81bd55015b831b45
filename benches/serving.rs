//! What one client can do to the others: memory with many readers of the longest game, and a quick
//! bot's move beside slow ones. It reads the server's peak memory from Linux's `/proc`.

#[allow(dead_code, reason = "the server's tests use the rest")]
#[path = "../tests/server/client.rs"]
mod client;
mod support;

use std::net::SocketAddr;
use std::process::Command;
use std::thread;

use client::Connection;
use serde_json::json;
use support::server::{Server, TOKEN};
use support::{BINARY, median, quantile, seconds, text};

const READERS: usize = 200;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let store = scratch.path().join("store");
    let mut simulate = Command::new(BINARY);
    simulate.args([
        "simulate",
        "--games",
        "1",
        "--seed",
        "1",
        "--rules",
        r#"{"antallRunder":1900}"#,
    ]);
    assert!(simulate.args(["--store", text(&store)]).output().unwrap().status.success());

    for route in ["events", "stream", "log"] {
        let server = Server::start(&store);
        let game = Connection::open(server.address)
            .unwrap()
            .call("GET /games", TOKEN, "")
            .unwrap()
            .json(200)["games"][0]
            .take();
        let route = format!("GET /games/{}/{route}", game["id"].as_str().unwrap());
        let time = seconds(|| {
            thread::scope(|scope| {
                (0..READERS).for_each(|_| _ = scope.spawn(|| read_through(server.address, &route)))
            });
        });
        println!(
            "{READERS} readers of {} entries, {route}: peak {} MB, {time:.0} s",
            game["revision"],
            peak_megabytes(&server)
        );
    }

    let server = Server::start(&store);
    let mut connection = Connection::open(server.address).unwrap();
    for (beside, tables) in
        [("nothing", 0), ("pimc:quality", 4), ("pimc:max:worlds=100000:ms=3600000", 4)]
    {
        let slow = json!({ "spillere": vec![json!({ "bot": beside }); 4] }).to_string();
        (0..tables)
            .for_each(|_| drop(connection.call("POST /games", TOKEN, &slow).unwrap().json(201)));
        let waits: Vec<f64> =
            (0..200).map(|_| seconds(|| await_quick_bot(&mut connection)) * 1e3).collect();
        println!(
            "a game and greedy's first move, beside {tables} more tables of {beside}: median {:.1} ms, p99 {:.1} ms",
            median(&waits),
            quantile(&waits, 0.99)
        );
    }
}

fn read_through(address: SocketAddr, route: &str) {
    let mut connection = Connection::open(address).unwrap();
    assert_eq!(connection.call(route, TOKEN, "").unwrap().status, 200);
    while !connection.chunk().unwrap().is_empty() {}
}

fn peak_megabytes(server: &Server) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() * 1024 / 1_000_000
}

fn await_quick_bot(connection: &mut Connection) {
    let game = connection
        .call("POST /games", TOKEN, r#"{"spillere":[null,{"bot":"greedy"},null,null]}"#)
        .unwrap()
        .json(201);
    let route = format!("GET /games/{}", game["id"].as_str().unwrap());
    while connection.call(&route, TOKEN, "").unwrap().json(200)["actions"] == 0 {}
}
