//! Creating, playing, listing and abandoning.

use serde_json::json;

use crate::cli::{Scratch, assert_contains, column, run};
use crate::support::{OPERATOR, SERVE, Server, bid, people, wait_until};

#[test]
fn people_and_bots_play_a_whole_game() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--threads 1");
    let pimc = json!({ "name": "Pia", "bot": "pimc:worlds=2:exact=3" });
    let tokens = server.create("g", json!(["Åse", pimc, { "name": "Bo" }, { "bot": "greedy" }]));
    assert_eq!(tokens.iter().map(String::len).collect::<Vec<_>>(), [64, 0, 64, 0]);
    wait_until(|| server.step("g", &tokens));

    let row = server.get("/games/g", &tokens[0]).json(200);
    assert_eq!(row["status"], "finished");
    let log = server.get("/games/g/log", &tokens[2]).body;
    assert_contains(&log, "ms=1700");
    scratch.write("g.jsonl", log);
    scratch.verify("g.jsonl --bots --require hashes,bots --require-finished", 0);
    // Only a store knows when a game was created; a file has the time of its first entry.
    let mut listed = scratch.list("g.jsonl");
    assert!(listed[0]["began"].as_u64() >= row["began"].as_u64());
    listed[0]["began"] = row["began"].clone();
    assert_eq!(listed[0]["bots"][1][0]["name"], "pimc");
    listed[0]["adjustments"] = json!([0, 0, 0, 0]);
    assert_eq!(listed, [row]);
}

#[test]
fn a_game_can_name_only_the_genome_files_that_the_operator_gave() {
    let scratch = Scratch::new();
    scratch.run("bot train neat --out run --population 1 --deals 2 --generations 1", 0);
    scratch.write("other.genome", scratch.read("run/champion.genome"));
    let server = Server::start(&scratch, "--genome run/champion.genome");
    let players = |bot| json!(["Åse", { "bot": bot }, { "bot": "neat" }, { "bot": "greedy" }]);
    let refused =
        server.post("/games", OPERATOR, &json!({ "spillere": players("neat:other.genome") }));
    assert_contains(&refused.json(400).to_string(), "no file is opened");

    let tokens = server.create("g", players("neat:run/champion.genome"));
    wait_until(|| server.step("g", &tokens));
    scratch.write("g.jsonl", server.get("/games/g/log", &tokens[0]).body);
    scratch.verify("g.jsonl --bots --require bots --require-finished", 0);
}

#[test]
fn a_move_is_applied_once_however_often_it_is_sent() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    let act = |seat: usize, body| server.post("/games/g/actions?lang=no", &tokens[seat], &body);
    let mut first = act(1, bid(1, 7, 0, "a")).json(200);
    assert_eq!((&first["outcome"], &first["revision"]), (&json!("applied"), &json!(1)));
    act(2, bid(2, 8, 1, "a")).json(200);
    first["outcome"] = "duplicate".into();
    assert_eq!(act(1, bid(1, 7, 0, "a")).json(200), first);
    assert_eq!(act(1, bid(1, 9, 0, "a")).json(409)["code"], "command-reused");
    assert_eq!(act(3, bid(3, 9, 1, "b")).json(409)["revision"], 2);

    let norwegian = act(0, bid(0, 9, 2, "b")).json(422);
    let english = server.post("/games/g/actions", &tokens[0], &bid(0, 9, 2, "b")).json(422);
    assert_eq!(norwegian["code"], "not-your-turn");
    assert_ne!(norwegian["message"], english["message"]);
}

#[test]
fn games_are_listed_in_pages_and_abandoned() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("a/å", people());
    server.create("b", json!([null, null, null, "Eli"]));
    server.create("c", people());
    let abandon =
        || server.post("/games/a%2F%C3%A5/abandon", OPERATOR, &json!({ "reason": "rain" }));
    assert_eq!(abandon().json(200)["revision"], 1);
    assert_eq!(abandon().json(409)["code"], "game-ended");
    assert_eq!(server.get("/games/a%2F%C3%A5/view", &tokens[1]).json(200)["lovlige"], json!(null));

    for (query, ids, next) in [
        ("limit=2", json!(["a/å", "b"]), json!("b")),
        ("limit=1&after=b", json!(["c"]), json!(null)),
        ("player=%C3%85se&status=running", json!(["c"]), json!(null)),
    ] {
        let page = server.get(&format!("/games?{query}"), OPERATOR).json(200);
        assert_eq!((column(&page["games"], "id"), &page["next"]), (ids, &next));
    }
}

#[test]
fn a_game_needs_no_settings_and_gets_its_own_id_and_cards() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let [one, other] = [(); 2].map(|()| {
        let game = server.post("/games", OPERATOR, &json!({})).json(201);
        let path = format!("/games/{}/view", game["id"].as_str().unwrap());
        server.get(&path, game["tokens"][0].as_str().unwrap()).json(200)["visning"].take()
    });
    assert_ne!(one["dinHånd"], other["dinHånd"]);
    server.create("g", json!([{ "bot": true }, "A", "B", "C"]));
    assert_contains(
        &server.get("/games/g/log?includeRunning=true", OPERATOR).body,
        r#""bot":{"name":"master""#,
    );
}

#[test]
fn a_bad_request_is_told_what_is_wrong() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let seat = &server.create("g", people())[1];
    for (route, body, status, part) in [
        ("POST /games", "{", 400, "not valid JSON"),
        ("POST /games", &"[".repeat(9000), 400, "not valid JSON"),
        ("POST /games", "[]", 400, "expected an object"),
        ("POST /games", r#"{"id":"g"}"#, 409, "already a game"),
        ("POST /games", r#"{"id":""}"#, 400, "must not be empty"),
        ("POST /games", r#"{"id":".."}"#, 400, "address"),
        ("POST /games", r#"{"frø":42}"#, 400, "64 hex digits"),
        ("POST /games", r#"{"rules":{}}"#, 400, "unknown key"),
        ("POST /games", r#"{"spillere":["A"]}"#, 400, "1 players for 4 seats"),
        ("POST /games", r#"{"spillere":[{"bot":"x"}]}"#, 400, "spillere[0].bot"),
        ("POST /games/g/actions", r#"{"revision":0}"#, 400, "commandId"),
        ("POST /games/g/actions", &bid(1, 7, 0, "").to_string(), 400, "command id"),
        ("POST /games/g/actions?lang=sv", "", 400, "en, no"),
        ("GET /games?limit=0", "", 400, "1 to 1000"),
        ("GET /games?staus=running", "", 400, "unknown key"),
        ("GET /games/g/events?since=-1", "", 400, "since"),
        ("GET /games/g/stream?since=9", "", 400, "no revision 9"),
        ("GET /games/%FF", "", 400, "UTF-8"),
        ("GET /games/h", "", 404, "no game"),
        ("GET /nowhere", "", 404, "openapi"),
        ("PUT /games", "", 405, "Allow"),
    ] {
        let token = if route.contains("actions") { seat } else { OPERATOR };
        let error = server.connect().call(route, token, body).unwrap().json(status);
        assert_contains(error["message"].as_str().unwrap(), part);
    }
}

#[test]
fn readers_work_beside_a_server_and_a_second_server_is_refused() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    server.post("/games/g/actions", &tokens[1], &bid(1, 7, 0, "a")).json(200);
    assert_eq!(scratch.verify("club", 0)["actions"], 1);
    assert_eq!(scratch.list("club")[0]["head"], server.get("/games/g", OPERATOR).json(200)["head"]);
    assert_contains(&scratch.run("replay club --include-running", 0).stdout, "Bo");
    let sent = server.get("/games/g/log?includeRunning=true", OPERATOR).body;
    assert_eq!(scratch.run("export club --include-running --out -", 0).stdout, sent);
    let second = run(scratch.command(SERVE).env("AMERIKANER_TOKEN", OPERATOR), 2);
    assert_contains(&second.stderr, "open for writing in another process");
}
