//! A table of friends: it gathers, a player leaves and comes back, and it stops or plays again.

use serde_json::{Value, json};

use crate::cli::Scratch;
use crate::client::Answer;
use crate::support::{OPERATOR, Server, choose, people, wait_until};

const PHONE: &str = "a-phone-of-these-tests";

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn open(server: &Server, body: Value) -> String {
    text(&server.post("/tables", OPERATOR, &body).json(201)["invitation"])
}

fn join(server: &Server, invitation: &str, body: Value) -> Answer {
    server.post("/tables/g/join", invitation, &body)
}

fn post(server: &Server, route: &str, token: &str) -> Answer {
    server.post(&format!("/games/g/{route}"), token, &json!({}))
}

#[test]
fn nothing_is_dealt_until_the_last_has_sat_down_also_across_a_kill() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "");
    let players = json!([null, { "bot": "greedy" }, null, null]);
    let invitation =
        open(&server, json!({ "id": "g", "spillere": players, "clock": { "moveMs": 60000 } }));
    let first = join(&server, &invitation, json!({ "name": " Åse ", "account": "u1" })).json(200);
    assert_eq!(server.get("/games/g/view", &text(&first["token"])).status, 404);
    assert_eq!(server.get("/games", OPERATOR).json(200)["games"], json!([]));
    for route in ["/games", "/tables"] {
        assert_eq!(
            server.post(route, OPERATOR, &json!({ "id": "g" })).json(409)["code"],
            "id-taken"
        );
    }
    // Neither her name nor her account leads to her seat.
    for (body, reason) in [
        (json!({ "name": "åse" }), "name-at-table"),
        (json!({ "name": "Eva", "account": "u1" }), "account-at-table"),
    ] {
        assert_eq!(join(&server, &invitation, body).json(409)["reason"], reason);
    }
    assert_eq!(join(&server, &invitation, json!({ "name": " " })).status, 400);
    assert_eq!(join(&server, &text(&first["token"]), json!({ "name": "Twin" })).status, 403);
    assert_eq!(server.post("/tables/g/fill", &invitation, &json!({})).status, 403);

    server.kill();
    let server = Server::start(&scratch, "");
    join(&server, &invitation, json!({ "name": "Bo" })).json(200);
    let lobby = server.get("/tables/g", &invitation).json(200);
    assert_eq!(
        (&lobby["seats"][2]["name"], &lobby["seats"][3]["taken"]),
        (&json!("Bo"), &json!(false))
    );
    let last = || join(&server, &invitation, json!({ "name": "Cato", "device": PHONE })).json(200);
    assert_eq!((last(), &last()["started"]), (last(), &json!(true)));
    assert_eq!(
        join(&server, &invitation, json!({ "name": "Late" })).json(409)["reason"],
        "table-full"
    );
    assert_eq!(server.get("/games/g/view", &invitation).status, 403);
    assert_eq!(server.get("/games/g/view", &text(&first["token"])).json(200)["visning"]["deg"], 0);

    let rows = server.get("/games?account=u1", OPERATOR).json(200)["games"].take();
    assert_eq!((&rows[0]["id"], &rows[0]["seat"]), (&json!("g"), &json!(0)));
    assert_eq!(
        (&rows[0]["bots"][0], &rows[0]["bots"][1][0]["name"]),
        (&json!([]), &json!("greedy"))
    );
    assert_eq!(server.get("/games?account=u2", OPERATOR).json(200)["games"], json!([]));
    let idle = |seconds: u32| {
        server.get(&format!("/games?idle={seconds}"), OPERATOR).json(200)["games"].take()
    };
    assert_eq!((idle(0)[0]["id"].take(), idle(3600)), (json!("g"), json!([])));
    assert_eq!(scratch.read("club/waiting-tables"), b"{}\n");

    post(&server, "seats/3/revoke", OPERATOR).json(200);
    assert_eq!(join(&server, &invitation, json!({ "name": "Cato", "device": PHONE })).status, 409);
}

#[test]
fn of_many_who_join_at_once_each_seat_goes_to_one() {
    let scratch = Scratch::new();
    let server = &Server::start(&scratch, "");
    let invitation = &open(server, json!({ "id": "g" }));
    let mut seats =
        std::thread::scope(|scope| {
            let joins = [1, 2, 3, 4, 5, 6, 7, 8].map(|it| {
                scope.spawn(move || join(server, invitation, json!({ "name": format!("P{it}") })))
            });
            let answers = joins.map(|join| join.join().unwrap());
            assert!(answers.iter().all(|answer| matches!(answer.status, 200 | 409)));
            let tokens =
                answers.iter().filter(|it| it.status == 200).map(|it| text(&it.json(200)["token"]));
            Vec::from_iter(tokens.map(|token| {
                server.get("/games/g/view", &token).json(200)["visning"]["deg"].as_u64()
            }))
        });
    seats.sort_unstable();
    assert_eq!(seats, [0, 1, 2, 3].map(Some));
}

#[test]
fn only_she_who_left_by_herself_can_take_the_seat_back() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    let waiting = server.get("/games/g/view", &tokens[1]).json(200);
    for _ in 0..2 {
        post(&server, "leave", &tokens[1]).json(200);
    }
    let act = json!({ "handling": choose(&waiting), "revision": 1, "commandId": "a" });
    assert_eq!(server.post("/games/g/actions", &tokens[1], &act).json(403)["reason"], "away");
    wait_until(|| server.get("/games/g", OPERATOR).json(200)["actions"] == 1);
    post(&server, "return", &tokens[1]).json(200);
    assert_eq!(server.get("/games/g/tokens", OPERATOR).json(200)["tokens"], json!(tokens));

    post(&server, "leave", &tokens[0]).json(200);
    let name = &server.get("/games/g", OPERATOR).json(200)["players"][0];
    server.put("/games/g/seats/0", OPERATOR, &json!({ "name": name, "bot": "greedy" })).json(200);
    assert_eq!(post(&server, "return", &tokens[0]).status, 401);
    assert_eq!(scratch.verify("club", 0)["interventions"]["playerChanges"], 4);
}

#[test]
fn a_table_stops_and_plays_again_only_when_all_agree() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", json!(["Åse", "Bo", "Cato", { "bot": "greedy" }]));
    let stop = |seat: usize, stop: bool| {
        server.post("/games/g/stop", &tokens[seat], &json!({ "stop": stop })).json(200)["status"]
            .take()
    };
    // One who has left for a while is asked too, and plays again as herself.
    post(&server, "leave", &tokens[1]).json(200);
    for (seat, wants) in [(0, true), (1, true), (2, false), (2, true), (0, true)] {
        assert_eq!(stop(seat, wants), "running");
    }
    assert_eq!(stop(1, true), "ended");

    let next = post(&server, "again", &tokens[0]).json(200);
    let id = text(&next["id"]);
    assert_eq!(server.get("/games/g/scene", &tokens[1]).json(200)["wishing"], json!([0]));
    assert_eq!(post(&server, "again", &tokens[1]).json(200)["started"], false);
    server.post(&format!("/tables/{id}/fill"), &text(&next["token"]), &json!({})).json(200);
    assert_eq!(post(&server, "again", &tokens[2]).json(403)["reason"], "seat-taken");
    assert_eq!(post(&server, "again", &tokens[0]).json(200)["token"], next["token"]);
    let row = server.get(&format!("/games/{id}"), OPERATOR).json(200);
    assert_eq!(row["players"], json!(["Åse", "Bo", null, null]));
}

#[test]
fn a_hint_is_given_against_bots_alone() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let friends = server.create("friends", people());
    assert_eq!(server.get("/games/friends/hint", &friends[1]).json(403)["reason"], "no-hint");
    let bot = json!({ "bot": "greedy" });
    let tokens = server.create("g", json!([bot, { "name": "Åse", "account": "u" }, bot, bot]));
    assert_eq!(server.get("/games?account=u", OPERATOR).json(200)["games"][0]["seat"], 1);
    let mut hint = server.get("/games/g/hint", &tokens[1]).json(200);
    hint["commandId"] = "hinted".into();
    server.post("/games/g/actions", &tokens[1], &hint).json(200);
}

#[test]
fn a_page_gets_time_for_what_it_must_show_and_is_told_of_a_time_out() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let body = |id: &str, millis: u32| json!({ "id": id, "spillere": people(), "clock": { "moveMs": millis, "standIn": "greedy" } });
    let tokens = server.post("/games", OPERATOR, &body("g", 60_000)).json(201)["tokens"].take();
    let tokens = [0, 1, 2, 3].map(|seat| text(&tokens[seat]));
    server.step("g", &tokens[1..2]);
    let deadline = || server.get("/games/g/view", OPERATOR).json(200)["deadline"].as_u64().unwrap();
    let before = deadline();
    let scene = server.get("/games/g/scene", &tokens[2]).json(200);
    assert_eq!(
        (deadline() - before, &scene["outOfTouch"]),
        (1300, &json!([true, true, false, true]))
    );

    let token = text(&server.post("/games", OPERATOR, &body("quick", 20)).json(201)["tokens"][1]);
    let missed = || server.get("/games/quick/scene", &token).json(200)["missed"].take();
    wait_until(|| missed().as_str().is_some_and(|it| it.starts_with("Your time ran out. A bot ")));
    scratch.verify("club", 0);
}

#[test]
fn one_phone_keeps_a_sheet_with_every_check_and_a_waiting_round_is_not_dropped() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let start = |id: &str, paper: Value| {
        let body = json!({ "id": id, "spillere": people(), "paper": paper });
        server.post("/games", OPERATOR, &body).json(201)["tokens"].take()
    };
    let propose = |id: &str, token: &Value, number: u8, tricks: u8| {
        let revision = server.get(&format!("/games/{id}"), OPERATOR).json(200)["revision"].take();
        let row =
            json!({ "declarer": 0, "bid": 8, "partner": 2, "tricks": [null, tricks, null, 2] });
        let body = json!({ "propose": { "number": number, "row": row }, "revision": revision, "commandId": format!("c{revision}") });
        server.post(&format!("/games/{id}/sheet"), &text(token), &body)
    };
    let (alone, scores) = (start("g", json!({ "confirm": false })), || {
        server.get("/games/g", OPERATOR).json(200)["scores"].take()
    });
    assert_eq!(propose("g", &alone[0], 1, 11).status, 422);
    propose("g", &alone[0], 1, 2).json(200);
    assert_eq!(scores(), json!([16, 2, 8, 2]));
    propose("g", &alone[0], 1, 3).json(200);
    assert_eq!(scores(), json!([-16, 3, -8, 2]));
    let stop = json!({ "propose": "stop", "revision": 3, "commandId": "stop" });
    server.post("/games/g/sheet", &text(&alone[0]), &stop).json(200);
    scratch.write("g.jsonl", server.get("/games/g/log", OPERATOR).body);
    assert_eq!(scratch.verify("g.jsonl", 0)["paperRounds"], 1);
    assert_eq!(post(&server, "again", &text(&alone[0])).json(200)["started"], true);

    let two = start("two", json!(true));
    propose("two", &two[0], 1, 2).json(200);
    assert_eq!(propose("two", &two[1], 1, 3).status, 400);
    propose("two", &two[0], 1, 1).json(200);
}

#[test]
fn a_shared_report_shows_the_senders_choice_and_opens_nothing_else() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let bot = json!({ "bot": "master:worlds=4" });
    let tokens = server.create("g", json!(["Åse", bot, bot, bot]));
    assert_eq!(server.get("/games/g/report/links", &tokens[0]).status, 403);
    wait_until(|| server.get("/games/g", OPERATOR).json(200)["turn"] == 0);
    post(&server, "abandon", OPERATOR).json(200);
    let links = server.get("/games/g/report/links", &tokens[0]).json(200);
    let (all, own) = (text(&links["all"]), text(&links["seats"][0]));
    let report = |token: &str| server.get("/games/g/report", token);
    assert_eq!(
        [report(&all).json(200)["seat"].take(), report(&own).json(200)["seat"].take()],
        [json!(null), json!(0)]
    );
    assert_eq!(report(&own[..own.len() - 1]).status, 401);
    assert!(server.get("/games/g/report/file?seat=1", &own).body.contains(r#""seat":0,"rules""#));
    for route in ["log", "report/links", "view", "scene"] {
        assert_eq!(server.get(&format!("/games/g/{route}"), &own).status, 403, "{route}");
    }
    assert_eq!(server.get("/games/g/report/reason?revision=1", &own).status, 400);
    assert_eq!(
        server.get("/games/g/report/reason?revision=1", &all).json(200)["reasons"]["outcome"],
        "agrees"
    );
    post(&server, "spectators/revoke", OPERATOR).json(200);
    assert_eq!(report(&all).status, 401);
}
