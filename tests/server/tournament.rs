//! A tournament's games behind the server: proof for each move, and shared deals kept back.

use serde_json::json;

use crate::cli::{Scratch, column};
use crate::support::{OPERATOR, Server, choose, wait_until};

/// Two tables with the same deals, and each table's tokens.
fn duplicate_round(scratch: &Scratch) -> (Server, [Vec<String>; 2]) {
    scratch.write("roster.csv", "navn\nA\nB\nC\nD\nE\nF\nG\nH\n");
    let files = "--secret cup.secret --outside";
    scratch.run("tournament keygen --name club --out key", 0);
    let plan = r#"--name cup --rounds 1 --duplicate --rules {"antallRunder":1} --out cup.json"#;
    scratch.run(
        &format!("tournament commit roster.csv {plan} {files}-source a --outside-spelling b"),
        0,
    );
    scratch.run(&format!("tournament start --commitment cup.json --store club {files}-value 7"), 0);
    let server = Server::start(scratch, "--key key");
    let tokens = ["cup-r1-t1", "cup-r1-t2"].map(|id| {
        serde_json::from_value(
            server.get(&format!("/games/{id}/tokens"), OPERATOR).json(200)["tokens"].clone(),
        )
        .unwrap()
    });
    (server, tokens)
}

#[test]
fn no_route_shows_a_finished_table_while_another_plays_its_cards() {
    let scratch = Scratch::new();
    let (server, [first, second]) = duplicate_round(&scratch);
    while !server.step("cup-r1-t1", &first) {}
    let get = |route: &str, token: &str| server.get(&format!("/games/cup-r1-t1/{route}"), token);
    for route in ["view", "events", "stream", "log"] {
        get(route, OPERATOR).json(403);
        get(route, &second[0]).json(401);
    }
    get("log", &first[0]).json(403);
    get("events", &first[0]).json(200);
    while !server.step("cup-r1-t2", &second) {}
    get("events", OPERATOR).json(200);
    assert_eq!(get("log", &first[0]).status, 200);
}

#[test]
fn the_checkpoint_of_a_move_convicts_an_organizer_who_starts_the_game_again() {
    let scratch = Scratch::new();
    let (server, [tokens, _]) = duplicate_round(&scratch);
    scratch.run("backup club --out before", 0);
    let chosen = choose(&server.get("/games/cup-r1-t1/view", &tokens[1]).json(200)).unwrap();
    let [applied, repeated] =
        [(); 2].map(|()| server.post("/games/cup-r1-t1/actions", &tokens[1], &chosen).json(200));
    assert_eq!(applied["checkpoint"], repeated["checkpoint"]);
    scratch.write("mine.txt", applied["checkpoint"].as_str().unwrap());
    server.step("cup-r1-t1", &tokens);

    let check = "--game cup-r1-t1 --checkpoint mine.txt --key key.pub";
    let honest = scratch.verify(&format!("club {check}"), 0);
    assert_eq!(
        (&honest["checked"], &honest["newer"][0]["sealed"]),
        (&json!(["rules", "hashes", "bots", "seal"]), &json!(true))
    );
    assert_eq!(
        column(&scratch.verify(&format!("before {check}"), 1)["findings"], "code"),
        json!(["seal-shortened"])
    );
    scratch.run("tournament seal club --key key --out seal.txt --previous mine.txt", 0);
}

#[test]
fn an_evening_is_run_and_directed_while_the_server_has_the_store() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "");
    let step = |step: &str| scratch.run(&format!("tournament {step} --json"), 0).json();
    step("keygen --name own --out own.key");
    step(r#"open --name cup --store club --out cup.json --fill greedy --rules {"antallRunder":1}"#);
    step("check-in club --name cup --player Åse");
    step("roll-call club --name cup");
    let drawn = step("draw club --name cup --outside-value 35166241");
    let seat = drawn["tables"][0]["players"]
        .as_array()
        .unwrap()
        .iter()
        .position(|player| player["name"] == "Åse")
        .unwrap();
    let own = server.get("/games/cup-r1-t1/tokens", OPERATOR).json(200)["tokens"][seat]
        .as_str()
        .unwrap()
        .to_owned();

    let decide = |what: &str| step(&format!("{what} --game cup-r1-t1 --by Kari --why so"));
    let guest = decide(&format!("substitute club --seat {seat} --player Eva"));
    server.get("/games/cup-r1-t1/view", guest["token"].as_str().unwrap()).json(200);
    server.get("/games/cup-r1-t1/view", &own).json(401);
    assert_eq!(decide(&format!("substitute club --seat {seat} --player Åse"))["token"], own);
    let ended = decide("end club");
    assert_eq!(decide("end club")["outcome"], "duplicate");
    server.get("/games/cup-r1-t1/log", &own).json(403);
    decide(&format!("rule club --undo {}", ended["revision"]));
    decide(&format!("substitute club --seat {seat} --bot greedy"));
    wait_until(|| server.get("/games/cup-r1-t1", OPERATOR).json(200)["status"] == "finished");
    server.get("/tournaments/cup/log", OPERATOR).json(409);
    server.get("/tournaments/cup/standings", &own).json(401);

    server.kill();
    let server = Server::start(&scratch, "");
    step("close club --name cup --key own.key --out cup.amlog");
    assert_eq!(
        step("standings club --name cup"),
        server.get("/tournaments/cup/standings", OPERATOR).json(200)
    );
    scratch.verify(
        "cup.amlog --bots --key own.key.pub --commitment cup.json --outside-value 35166241",
        0,
    );
}

#[test]
fn a_bot_that_takes_a_seat_gets_no_time_budget_and_is_named_to_the_table() {
    let scratch = Scratch::new();
    let (server, [tokens, _]) = duplicate_round(&scratch);
    let view = server.get("/games/cup-r1-t1/scene", &tokens[0]).json(200);
    // The last to bid, so that no move follows the change.
    let turn = server.get("/games/cup-r1-t1", OPERATOR).json(200)["turn"].as_u64().unwrap();
    let seat = (turn as usize + 3) % 4;
    let (path, name) = (format!("/games/cup-r1-t1/seats/{seat}"), &view["names"][seat]);
    server.put(&path, OPERATOR, &json!({ "bot": "pimc:ms=1" })).json(409);
    server
        .put(&path, OPERATOR, &json!({ "bot": "pimc:ms=1", "by": "Liv", "why": "ill" }))
        .json(409);
    server.put(&path, OPERATOR, &json!({ "name": name, "bot": "pimc:worlds=2" })).json(200);
    let scene = server.get("/games/cup-r1-t1/scene", &tokens[1]).json(200);
    let name = name.as_str().unwrap();
    assert_eq!(
        scene["frames"][0]["text"][0],
        format!("{name} [bot: pimc v1 (worlds=2,exact=7)] takes over from {name}.")
    );
}
