//! Whose link leads to which seat of a tournament, a table's call, and its clock.

use std::time::Duration;

use serde_json::{Value, json};

use crate::cli::Scratch;
use crate::support::{OPERATOR, Server, wait_until};

fn step(server: &Server, route: &str, body: Value) -> Value {
    server.post(&format!("/tournaments/cup/{route}"), OPERATOR, &body).json(200)
}

/// Three at one table, and Eva, who came after the draw. Gives the name of the one in seat 0.
fn evening(server: &Server) -> String {
    server.post("/tournaments", OPERATOR, &json!({ "name": "cup" })).json(201);
    step(
        server,
        "check-in",
        json!({ "players": [{ "name": "Åse" }, { "name": "Bo" }, { "name": "Cato" }] }),
    );
    step(server, "roll-call", json!({}));
    let drawn = step(server, "draw", json!({ "outsideValue": "35166241" }));
    step(server, "check-in", json!({ "players": [{ "name": "Eva" }] }));
    drawn["tables"][0]["players"][0]["name"].as_str().unwrap().into()
}

/// The token that her own page has for the table.
fn seat_token(server: &Server, name: &str) -> Option<String> {
    let links = server.get("/tournaments/cup/links", OPERATOR).json(200);
    let link = links["players"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    let board = server.get("/tournaments/cup/board", link["token"].as_str().unwrap()).json(200);
    board["board"]["own"]["games"][0]["token"].as_str().map(Into::into)
}

#[test]
fn a_new_link_ends_her_own_phone_and_nobody_elses() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let first = evening(&server);
    let seat = |name: &str| {
        server
            .put(
                "/games/cup-r1-t1/seats/0",
                OPERATOR,
                &json!({ "name": name, "by": "Liv", "why": "ill" }),
            )
            .json(200)
    };
    let status = |token: &str| server.get("/games/cup-r1-t1/view", token).status;
    let lost = seat_token(&server, &first).unwrap();

    seat("eva");
    let substitutes = seat_token(&server, "Eva").unwrap();
    step(&server, "new-link", json!({ "player": first }));
    assert_eq!((status(&substitutes), seat_token(&server, &first)), (200, None));
    step(&server, "new-link", json!({ "player": "Eva" }));
    assert_eq!([status(&substitutes), status(&seat_token(&server, "Eva").unwrap())], [401, 200]);

    seat(&first);
    assert_eq!([status(&lost), status(&seat_token(&server, &first).unwrap())], [401, 200]);
    seat("Nils");
    step(&server, "check-in", json!({ "players": [{ "name": "Nils" }] }));
    assert_eq!([seat_token(&server, "Eva"), seat_token(&server, "Nils")], [None, None]);
    scratch.verify("club", 0);
}

#[test]
fn a_call_for_the_director_is_news_at_once_and_outlasts_a_restart() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "");
    let token = seat_token(&server, &evening(&server)).unwrap();
    std::thread::scope(|scope| {
        let waiting = scope
            .spawn(|| server.get("/games/cup-r1-t1/scene?since=0&calling=false", &token).json(200));
        std::thread::sleep(Duration::from_millis(100));
        server.post("/games/cup-r1-t1/call", &token, &json!({ "calling": true })).json(200);
        assert_eq!(waiting.join().unwrap()["isCalling"], true);
    });
    server.kill();
    let board = Server::start(&scratch, "").get("/tournaments/cup/board", OPERATOR).json(200);
    assert_eq!(board["board"]["tables"]["cup-r1-t1"]["isCalling"], true);
}

#[test]
fn with_a_clock_a_sleeping_player_holds_up_no_draw() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let clock = json!({ "moveMs": 1, "standIn": "greedy" });
    let terms =
        json!({ "name": "cup", "regler": { "antallRunder": 1 }, "fill": "greedy", "clock": clock });
    server.post("/tournaments", OPERATOR, &terms).json(201);
    step(&server, "check-in", json!({ "players": [{ "name": "Åse" }] }));
    step(&server, "roll-call", json!({}));
    step(&server, "draw", json!({ "outsideValue": "35166241" }));
    wait_until(|| server.get("/games/cup-r1-t1", OPERATOR).json(200)["status"] == "finished");
    let names = server.get("/games/cup-r1-t1/scene", OPERATOR).json(200)["names"].to_string();
    assert_eq!(names.matches("Bot ").count(), 3, "{names}");
    step(&server, "close", json!({}));
    scratch.verify("club", 0);
    scratch.run("tournament open --name next --store club --out next.json --clock 30+2m", 0);
    assert_eq!(
        serde_json::from_str::<Value>(&scratch.read_text("next.json")).unwrap()["clock"]["bankMs"],
        120_000
    );
}

#[test]
fn a_record_has_a_persons_own_games_with_their_penalties() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let first = evening(&server);
    let grounds = |body: Value| {
        json!({ "by": "Liv", "why": "a slip" })
            .as_object()
            .unwrap()
            .clone()
            .into_iter()
            .chain(body.as_object().unwrap().clone())
            .collect()
    };
    server
        .post("/people/rename", OPERATOR, &grounds(json!({ "player": first, "to": "Ny" })))
        .json(200);
    server
        .post(
            "/games/cup-r1-t1/rulings",
            OPERATOR,
            &grounds(json!({ "player": "Ny", "adjust": -5 })),
        )
        .json(200);
    server.create("g", json!(["Ny", "Bo", "Cato", "Dina"]));
    let games = server.get("/games?person=Ny&details=true", OPERATOR).json(200)["games"].take();
    assert_eq!(
        (games.as_array().unwrap().len(), &games[0]["adjustments"]),
        (1, &json!([-5, 0, 0]))
    );
}
