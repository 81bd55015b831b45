//! The feed of all games, and answers that are too long to hold.

use serde_json::{Value, json};

use crate::cli::Scratch;
use crate::client::head;
use crate::streams::updates;
use crate::support::{OPERATOR, Server, people, wait_until};

#[test]
fn pages_a_resumed_stream_and_the_command_give_the_same_updates() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "");
    let mut stream = server.connect();
    stream.call("GET /feed/stream", OPERATOR, "").unwrap();
    let tokens = ["a", "b"].map(|id| server.create(id, people()));
    wait_until(|| server.step("a", &tokens[0]) & server.step("b", &tokens[1]));
    let mut streamed = updates(&mut stream, 9);
    server.kill();

    let server = Server::start(&scratch, "");
    server
        .post("/games/a/rulings", OPERATOR, &json!({ "void": true, "by": "judge", "why": "late" }))
        .json(200);
    let (mut paged, mut after) = (Vec::<Value>::new(), String::new());
    loop {
        let page = server.get(&format!("/feed?limit=7{after}"), OPERATOR).json(200);
        after = format!("&after={}", page["next"].as_str().unwrap());
        match &page["updates"].as_array().unwrap()[..] {
            [] => break,
            more => paged.extend_from_slice(more),
        }
    }
    let (mut stream, last) =
        (server.connect(), streamed.last().unwrap()["position"].as_str().unwrap());
    stream.send(&head("GET /feed/stream", OPERATOR, &format!("last-event-id: {last}"))).unwrap();
    stream.answer().unwrap();
    streamed.extend(updates(&mut stream, paged.len() - streamed.len()));
    assert_eq!(streamed, paged);
    assert_eq!(scratch.run("feed club --json", 0).json_lines(), paged);

    assert!(
        paged[0]["revision"] == 0
            && paged[0]["time"].is_u64()
            && paged[0]["notice"]["players"][0]["name"] == "Åse"
    );
    assert_eq!(paged.last().unwrap()["status"], "voided");
    assert!(!json!(paged).to_string().contains("5e5e5e5e"));
    server.get("/feed?after=7", OPERATOR).json(400);
}

#[test]
fn a_long_game_comes_whole_to_a_client_that_does_not_page() {
    let scratch = Scratch::new();
    scratch.run(r#"simulate --games 1 --seed 1 --rules {"antallRunder":60} --store club"#, 0);
    let row = scratch.list("club").remove(0);
    let (server, id) = (Server::start(&scratch, ""), row["id"].as_str().unwrap());
    let fetch = |path: &str| {
        let mut connection = server.connect();
        assert_eq!(
            connection.call(&format!("GET /games/{id}/{path}"), OPERATOR, "").unwrap().body,
            ""
        );
        connection.rest()
    };
    let all: Value = serde_json::from_str(&fetch("events")).unwrap();
    let all = all["updates"].as_array().unwrap();
    assert!(
        all.iter()
            .map(|update| update["revision"].as_u64())
            .eq((1..=row["revision"].as_u64().unwrap()).map(Some))
    );
    for limit in [1, 128, 300] {
        let page =
            server.get(&format!("/games/{id}/events?since=1000&limit={limit}"), OPERATOR).json(200);
        assert_eq!(page["updates"], json!(all[1000..][..limit]));
    }
    assert_eq!(fetch("log"), scratch.run("export club --out -", 0).stdout);
}
