//! A seat can neither see nor play another's cards.

use serde_json::{Value, json};

use crate::cli::Scratch;
use crate::support::{OPERATOR, Server, bid, choose, people};

#[test]
fn no_route_shows_a_seat_a_hidden_card() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    let view = |token: &str| server.get("/games/g/view", token).json(200)["visning"].take();
    while view(OPERATOR)["stikkSpilt"].as_u64() < Some(2) {
        server.step("g", &tokens);
        let views: Vec<Value> = tokens.iter().map(|token| view(token)).collect();
        for (seat, token) in tokens.iter().enumerate() {
            let mut seen = String::new();
            for route in ["", "/view", "/events", "/log", "/tokens"] {
                seen += &server.get(&format!("/games/g{route}"), token).body;
            }
            let mut stream = server.connect();
            stream.call("GET /games/g/stream", token, "").unwrap();
            seen += &stream.chunk().unwrap();
            assert!(!seen.contains("5e5e5e5e"), "the seed is shown");
            for (owner, view) in views.iter().enumerate() {
                let cards = ["dinHånd", "dittVrak"].map(|key| view[key].as_array().unwrap());
                // The called card is named to all, though not who holds it.
                for card in cards.into_iter().flatten().filter(|&card| *card != view["etterlyst"]) {
                    assert_eq!(seen.contains(&card.to_string()), owner == seat, "{card}");
                }
            }
        }
    }
    assert_eq!(view(OPERATOR)["dinHånd"], json!([]));
}

#[test]
fn a_move_for_another_seat_is_refused_alike_whatever_that_seat_holds() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    let view = |token: &str| server.get("/games/g/view", token).json(200);
    while view(OPERATOR)["visning"]["fase"] != "SPILL" {
        server.step("g", &tokens);
    }
    let before = view(OPERATOR);
    let seat = before["visning"]["iTur"].as_u64().unwrap() as usize;
    let other = &tokens[(seat + 1) % 4];
    let mut play = choose(&view(&tokens[seat])).unwrap();
    let held = server.post("/games/g/actions", other, &play);
    assert_eq!(held.json(403)["code"], "wrong-seat");
    server.post("/games/g/actions", OPERATOR, &play).json(403);
    play["handling"]["kort"] = view(other)["visning"]["dinHånd"][0].take();
    assert_eq!(server.post("/games/g/actions", other, &play), held);
    assert_eq!(view(OPERATOR), before);
}

#[test]
fn a_stranger_cannot_tell_whether_a_game_exists() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let (own, elsewhere) = (server.create("g", people()), server.create("other", people()));
    let altered = format!("{}{}", &own[0][..32], "0".repeat(32));
    let refusal = server.get("/games", &own[0]);
    assert_eq!(refusal.json(401)["code"], "unauthorized");
    assert_eq!(server.post("/games", &own[0], &json!({ "id": "g" })), refusal);
    for token in ["", "wrong", &OPERATOR[1..], &elsewhere[1], &altered] {
        for id in ["g", "missing"] {
            for route in ["", "/view", "/events", "/stream", "/log", "/tokens"] {
                assert_eq!(server.get(&format!("/games/{id}{route}"), token), refusal);
            }
            for route in ["actions", "abandon"] {
                let path = format!("/games/{id}/{route}");
                assert_eq!(server.post(&path, token, &bid(1, 7, 0, "a")), refusal);
            }
        }
    }
    server.post("/games/g/abandon", &own[0], &json!({})).json(403);
    server.get("/games/g/log", &own[0]).json(403);
    server.get("/games/g/tokens", &own[0]).json(403);
}
