//! What a poll of an unchanged board costs, in a small field and in a large one. The two take turns.

#[allow(dead_code, reason = "the server's tests use the rest")]
#[path = "../tests/server/client.rs"]
mod client;
mod support;

use client::Connection;
use serde_json::{Value, json};
use support::server::{Server, TOKEN};
use support::{median, seconds};

const ROUNDS: u32 = 3;

/// Plays an evening into its last round, and gives a player's token and the projector's.
fn evening(connection: &mut Connection, players: usize) -> [String; 2] {
    let mut call = |route: String, body: Value| {
        let answer = connection.call(&route, TOKEN, &body.to_string()).unwrap();
        answer.json(answer.status.clamp(200, 201))
    };
    let path = format!("/tournaments/of-{players}");
    call("POST /tournaments".into(), json!({ "name": format!("of-{players}") }));
    let field =
        Vec::from_iter((0..players).map(|number| json!({ "name": format!("Player {number}") })));
    call(format!("POST {path}/check-in"), json!({ "players": field }));
    for round in 1..=ROUNDS {
        call(format!("POST {path}/roll-call"), json!({}));
        let drawn =
            call(format!("POST {path}/draw"), json!({ "outsideValue": format!("3516624{round}") }));
        for table in drawn["tables"].as_array().unwrap().iter().filter(|_| round < ROUNDS) {
            let route = format!("POST /games/{}/rulings", table["game"].as_str().unwrap());
            call(route, json!({ "end": true, "by": "Liv", "why": "Time" }));
        }
    }
    let links = call(format!("GET {path}/links"), json!({}));
    [&links["players"][0]["token"], &links["projector"]].map(|token| token.as_str().unwrap().into())
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let server = Server::start(&scratch.path().join("store"));
    let mut connection = Connection::open(server.address).unwrap();
    let fields = [40, 400].map(|players| (players, evening(&mut connection, players)));
    for (place, who) in ["a player", "the projector"].into_iter().enumerate() {
        let polls = fields.each_ref().map(|(players, tokens)| {
            let route = format!("GET /tournaments/of-{players}/board");
            let first = connection.call(&route, &tokens[place], "").unwrap().json(200);
            (format!("{route}?version={}", first["version"].as_str().unwrap()), &tokens[place])
        });
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..20_000 {
            for ((route, token), times) in polls.iter().zip(&mut times) {
                times.push(seconds(|| {
                    assert!(
                        connection.call(route, token, "").unwrap().body.contains(r#""board":null"#)
                    );
                }));
            }
        }
        let [small, large] =
            times.each_ref().map(|times| times.iter().sum::<f64>() / times.len() as f64 * 1e6);
        println!(
            "{who}: a mean of {small:.0} µs at 40 players, and {large:.0} µs at 400 (median {:.0}): {:.2} times",
            median(&times[1]) * 1e6,
            large / small
        );
    }
}
