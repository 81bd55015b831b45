//! Large, slow and many clients.

use crate::cli::Scratch;
use crate::client::head;
use crate::support::{OPERATOR, Server, wait_until};

#[test]
fn a_body_may_have_64_kib() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let largest = " ".repeat(64 * 1024 - 2) + "{}";
    server.connect().call("POST /games", OPERATOR, &largest).unwrap().json(201);
    for request in [
        head("POST /games", OPERATOR, "content-length: 65537"),
        head("POST /games", OPERATOR, "transfer-encoding: chunked") + "10001\r\n " + &largest,
    ] {
        let mut connection = server.connect();
        connection.send(&request).unwrap();
        assert_eq!(connection.answer().unwrap().json(413)["code"], "too-large");
    }
}

#[test]
fn slow_clients_are_dropped() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--client-timeout 1");
    let [mut silent, mut slow_head, mut slow_body] = [(); 3].map(|()| server.connect());
    slow_head.send("GET /health HTTP/1.1\r\nhost:").unwrap();
    slow_body.send(&(head("POST /games", OPERATOR, "content-length: 2") + "{")).unwrap();
    assert_eq!(slow_body.answer().unwrap().json(408)["code"], "timeout");
    assert!(silent.is_dropped() && slow_head.is_dropped() && slow_body.is_dropped());
}

#[test]
fn a_client_that_stops_reading_loses_its_place() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--client-timeout 1 --max-connections 1");
    let mut deaf = server.connect();
    deaf.send(&"GET /amerikaner.schema.json HTTP/1.1\r\n\r\n".repeat(1000)).unwrap();
    assert_eq!(server.get("/health", "").status, 503);
    wait_until(|| server.get("/health", "").status == 200);
}

#[test]
fn connections_beyond_the_limit_get_503_until_one_leaves() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--max-connections 2");
    let [mut player, mut follower] = [(); 2].map(|()| server.connect());
    player.call("POST /games", OPERATOR, r#"{"id":"g"}"#).unwrap().json(201);
    assert_eq!(follower.call("GET /games/g/stream", OPERATOR, "").unwrap().status, 200);
    assert_eq!(server.get("/health", "").json(503)["code"], "too-many-connections");
    player.call("GET /health", "", "").unwrap().json(200);
    drop(follower);
    wait_until(|| server.get("/health", "").status == 200);
}
