//! Play judged by a server.

use serde_json::json;

use crate::cli::Scratch;
use crate::support::{OPERATOR, Server, people};

#[test]
fn only_games_that_are_over_are_judged_and_only_a_director_hears_of_fair_play() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    while server.get("/games/g", OPERATOR).json(200)["actions"].as_u64() < Some(70) {
        assert!(!server.step("g", &tokens));
    }
    assert_eq!(server.get("/season/analysis", OPERATOR).json(200)["deals"], 0);
    assert_eq!(server.get("/games/g/coach", &tokens[0]).json(403)["reason"], "still-running");

    while !server.step("g", &tokens) {}
    let judged = std::iter::repeat_with(|| server.get("/season/analysis", OPERATOR).json(200))
        .find(|it| it["done"] == it["deals"])
        .unwrap();
    let printed = scratch.run("analyze club --json", 0).json();
    for (served, printed) in
        judged["players"].as_array().unwrap().iter().zip(printed["players"].as_array().unwrap())
    {
        assert_eq!(
            (&served["name"], &served["skill"], &served["rounds"]),
            (&printed["name"], &printed["skill"], &json!(2))
        );
    }
    assert!(judged["fairPlay"][0]["text"].as_str().unwrap().contains("too little play"));
    let coached = tokens.iter().map(|token| {
        server.get("/games/g/coach", token).json(200)["moves"].as_array().unwrap().len()
    });
    assert!((1..=3).contains(&coached.max().unwrap()));

    let reader =
        server.post("/tokens", OPERATOR, &json!({ "role": "reader", "name": "ratings" })).json(201);
    for (token, status) in [(reader["token"].as_str().unwrap(), 403), (&tokens[0], 401)] {
        server.get("/season/analysis", token).json(status);
    }
}
