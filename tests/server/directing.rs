//! Seats, tokens and rulings while serving, over HTTP and from the command line.

use serde_json::{Value, json};

use crate::cli::{Scratch, assert_contains, column};
use crate::support::{OPERATOR, Server, bid, people, wait_until};

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn a_bot_takes_a_seat_and_gives_it_back_and_the_game_is_found_by_both_people() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    let request = json!({ "bot": "greedy", "revision": 0, "commandId": "a" });
    let first = server.put("/games/g/seats/1", OPERATOR, &request).json(200);
    assert_eq!((&first["outcome"], &first["token"]), (&json!("applied"), &Value::Null));
    server.get("/games/g/view", &tokens[1]).json(401);
    wait_until(|| server.get("/games/g", OPERATOR).json(200)["actions"] == 1);
    assert_eq!(server.put("/games/g/seats/1", OPERATOR, &request).json(200)["head"], first["head"]);
    assert_eq!(
        server
            .put("/games/g/seats/1", OPERATOR, &json!({ "name": "Eva", "revision": 0 }))
            .json(409)["revision"],
        2
    );

    let eva = server.put("/games/g/seats/1", OPERATOR, &json!({ "name": "Eva" })).json(200);
    assert_eq!(server.get("/games/g/view", text(&eva["token"])).json(200)["visning"]["deg"], 1);
    for name in ["Bo", "Eva"] {
        let page = server.get(&format!("/games?player={name}&order=newest"), OPERATOR).json(200);
        assert_eq!(column(&page["games"], "turn"), json!([2]));
    }
    server.put("/games/g/seats/1", &tokens[0], &json!({ "name": "Me" })).json(403);
    for (seat, body) in
        [("4", json!({ "name": "X" })), ("x", json!({ "name": "X" })), ("1", json!({}))]
    {
        server.put(&format!("/games/g/seats/{seat}"), OPERATOR, &body).json(400);
    }
    scratch.verify("club --bots", 0);
}

#[test]
fn a_revoked_token_alone_stops_working_and_stays_so() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    let mut stream = server.connect();
    stream.call("GET /games/g/stream", &tokens[1], "").unwrap();
    let new = server.post("/games/g/seats/1/revoke", OPERATOR, &json!({})).json(200);
    assert_eq!(stream.rest(), "");
    for name in ["Eva", "Bo"] {
        server.put("/games/g/seats/1", OPERATOR, &json!({ "name": name })).json(200);
    }
    let statuses = [&tokens[1], text(&new["token"]), &tokens[2]]
        .map(|token| server.get("/games/g/view", token).status);
    assert_eq!(statuses, [401, 200, 200]);
}

#[test]
fn a_spectator_reads_one_game_and_sees_no_hand() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    ["g", "h"].iter().for_each(|id| drop(server.create(id, people())));
    let tokens = server.get("/games/g/tokens", OPERATOR).json(200);
    let spectator = text(&tokens["spectator"]);
    let view = server.get("/games/g/view", spectator).json(200);
    assert_eq!(view["visning"], server.get("/games/g/view", OPERATOR).json(200)["visning"]);
    assert!(view["lovlige"].is_null() && !view.to_string().contains("farge"));
    for (path, status) in [("g/events", 200), ("g/log", 403), ("g/tokens", 403), ("h/view", 401)] {
        assert_eq!(server.get(&format!("/games/{path}"), spectator).status, status, "{path}");
    }
    server.post("/games/g/actions", spectator, &bid(1, 7, 0, "a")).json(403);
    server.post("/games/g/abandon", spectator, &json!({})).json(403);
    server.get("/feed", spectator).json(401);
    server.post("/games/g/spectators/revoke", OPERATOR, &json!({})).json(200);
    server.get("/games/g/view", spectator).json(401);
}

#[test]
fn the_command_changes_a_game_alike_with_and_without_a_server() {
    let logs = [true, false].map(|is_serving| {
        let scratch = Scratch::new();
        let mut server = Server::start(&scratch, "");
        server.create("å/1", people());
        if !is_serving {
            server.kill();
        }
        let run = |command: &str, status| {
            scratch.run(&format!("{command} club --game å/1 --json"), status)
        };
        assert_eq!(run("game seat --seat 2 --name Eva", 0).json()["token"].is_string(), is_serving);
        run("game revoke --seat 0", 0);
        for _ in 0..2 {
            let ruled = run(
                "tournament rule --player Eva --adjust -5 --by judge --why late --command-id r",
                0,
            );
            assert_eq!(ruled.json()["revision"], 3);
        }
        assert_contains(
            &run("tournament rule --player Nils --adjust 1 --by a --why b", 2).stderr,
            "\"Eva\"",
        );
        assert_contains(&run("game abandon --revision 2", 2).stderr, "at revision 3");
        run("game abandon --revision 3 --why rain", 0);
        scratch.run("replay club", 0).stdout
    });
    assert_eq!(logs[0], logs[1]);
    assert_contains(&logs[0], "Ruling by judge: Cato -5 points (late)");
}

#[test]
fn after_a_restore_a_client_that_sends_its_head_learns_of_it() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    scratch.run("backup club --out saved", 0);
    let lost = server.post("/games/g/actions", &tokens[1], &bid(1, 7, 0, "a")).json(200);
    let position = server.get("/feed", OPERATOR).json(200)["next"].take();
    server.kill();
    std::fs::remove_dir_all(scratch.path("club")).unwrap();
    std::fs::rename(scratch.path("saved"), scratch.path("club")).unwrap();

    let server = Server::start(&scratch, "");
    let mut stale = bid(2, 9, 1, "b");
    stale["head"] = lost["head"].clone();
    assert_eq!(server.post("/games/g/actions", &tokens[2], &stale).json(409)["code"], "diverged");
    let other = server.post("/games/g/actions", &tokens[1], &bid(1, 8, 0, "a")).json(200);
    assert_eq!(server.post("/games/g/actions", &tokens[2], &stale).json(409)["code"], "diverged");
    let (head, position) = (text(&lost["head"]), text(&position));
    for path in [
        format!("/games/g/events?since=1&head={head}"),
        format!("/games/g/stream?since=1&head={head}"),
        format!("/feed?after={position}"),
        format!("/feed/stream?after={position}"),
    ] {
        assert_eq!(server.get(&path, OPERATOR).json(409)["code"], "diverged", "{path}");
    }
    stale["head"] = other["head"].clone();
    server.post("/games/g/actions", &tokens[2], &stale).json(200);
}
