//! CORS, the rate limit, metrics and the request log.

use std::fs::File;

use crate::cli::{Scratch, assert_contains, run};
use crate::client::{Answer, head};
use crate::support::{OPERATOR, SERVE, Server, bid, people};

fn with_header(server: &Server, route: &str, token: &str, header: &str) -> Answer {
    let mut connection = server.connect();
    connection.send(&head(route, token, header)).unwrap();
    connection.answer().unwrap()
}

#[test]
fn only_named_origins_are_let_in() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--cors-origin https://Cards.example:443/");
    for (route, origin, is_allowed) in [
        ("OPTIONS /games/g/seats/1", "https://cards.example", true),
        ("GET /games", "https://cards.example", true),
        ("GET /games", "https://other.example", false),
    ] {
        let headers = with_header(&server, route, "", &format!("origin: {origin}")).headers;
        assert_eq!(
            headers.contains(&format!("access-control-allow-origin: {origin}")),
            is_allowed,
            "{headers:?}"
        );
    }
    drop(server);
    for origin in ["*", "cards.example", "https://cards.example/play"] {
        let refused = run(&mut scratch.command(&format!("{SERVE} --cors-origin {origin}")), 2);
        assert_contains(&refused.stderr, "is no origin");
    }
}

#[test]
fn a_busy_token_is_slowed_and_no_other() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--rate-limit 1");
    let tokens = server.create("g", people());
    let refused = (0..100)
        .map(|_| server.get("/games/g/view", &tokens[0]))
        .find(|answer| answer.status != 200);
    assert_eq!(refused.unwrap().json(429)["code"], "rate-limited");
    server.get("/games/g/view", &tokens[1]).json(200);
}

#[test]
fn a_browsers_stream_is_told_to_come_back_where_others_get_503() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--max-connections 1");
    let mut holder = server.connect();
    holder.call("POST /games", OPERATOR, r#"{"id":"g"}"#).unwrap().json(201);
    assert_eq!(server.get("/games/g/stream", OPERATOR).status, 503);
    let told = with_header(&server, "GET /games/g/stream", OPERATOR, "accept: text/event-stream");
    assert_eq!((told.status, &*told.content_type), (200, "text/event-stream"));
    assert!(told.body.starts_with("retry: "));
}

#[test]
fn metrics_and_the_request_log_count_requests_and_hold_no_secret() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("{SERVE} --log-requests"));
    let server = Server::spawn(
        command
            .env("AMERIKANER_TOKEN", OPERATOR)
            .stderr(File::create(scratch.path("log")).unwrap()),
    );
    let tokens = server.create("g", people());
    server.post("/games/g/actions", &tokens[1], &bid(1, 7, 0, "a")).json(200);
    server.get(&format!("/games/g/stream?token={}", tokens[1]), "");
    server.get(&format!("/{}", tokens[1]), "").json(404);
    server.get("/metrics", &tokens[1]).json(401);
    let metrics = server.get("/metrics", OPERATOR).body;
    assert_contains(
        &metrics,
        r#"amerikaner_requests_total{route="/games/{id}/actions",status="200"} 1"#,
    );
    assert_contains(&metrics, r#"amerikaner_moves_total{by="person"} 1"#);
    let log = scratch.read_text("log");
    assert_contains(&log, r#""path":"/games/g/stream","status":200"#);
    assert!(
        [OPERATOR, &tokens[1], "5e5e"]
            .iter()
            .all(|secret| !log.contains(secret) && !metrics.contains(secret))
    );
}
