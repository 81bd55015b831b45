//! Directors, readers and links: what each may do, and that nobody looks at a hand unseen.

use serde_json::{Value, json};

use crate::cli::{Scratch, assert_contains, json_lines};
use crate::support::{OPERATOR, Server, bid, people};

const PHONE: &str = "the-players-own-phone";
const LAPTOP: &str = "the-directors-laptop";

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn token_for(server: &Server, role: &str) -> String {
    text(
        &server.post("/tokens", OPERATOR, &json!({ "role": role, "name": "Liv" })).json(201)["token"],
    )
}

fn revoke(server: &Server, id: &Value, token: &str, status: u16) -> Value {
    server.connect().call(&format!("DELETE /tokens/{}", text(id)), token, "").unwrap().json(status)
}

fn draw_cup(server: &Server, token: &str) {
    server.post("/tournaments", token, &json!({ "name": "cup" })).json(201);
    let players = ["Åse", "Bo", "Cato"].map(|name| json!({ "name": name }));
    server.post("/tournaments/cup/check-in", token, &json!({ "players": players })).json(200);
    server.post("/tournaments/cup/roll-call", token, &json!({})).json(200);
    server.post("/tournaments/cup/draw", token, &json!({ "outsideValue": "35166241" })).json(200);
}

#[test]
fn a_code_makes_one_director_who_stays_until_she_is_revoked() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let invite =
        |token: &str| text(&server.post("/invitations", token, &json!({})).json(200)["code"]);
    let redeem = |code: &str, name: &str, device: &str| {
        server.post("/directors", "", &json!({ "code": code, "name": name, "device": device }))
    };
    let code = json_lines(&scratch.run("token invite club --json", 0).stdout)[0]["code"]
        .as_str()
        .unwrap()
        .to_owned();
    redeem(&format!("f{code}"), "Liv", LAPTOP).json(403);
    redeem(&code, " ", LAPTOP).json(400);
    let liv = redeem(&code, "Liv", LAPTOP).json(200);
    assert_eq!(redeem(&code, "Liv", LAPTOP).json(200), liv);
    assert_eq!(redeem(&code, "Liv", PHONE).json(403)["reason"], "code-spent");
    let (token, unused) = (text(&liv["token"]), invite(&text(&liv["token"])));
    let ola = redeem(&invite(&token), "Ola", PHONE).json(200);

    let listed = scratch.run("token list club", 0).stdout;
    assert_contains(&listed, "director   Ola, invited by Liv");
    assert!(!listed.contains(&token));
    revoke(&server, &liv["id"], &text(&ola["token"]), 200);
    revoke(&server, &liv["id"], OPERATOR, 200);
    revoke(&server, &json!("none"), OPERATOR, 404);
    redeem(&unused, "Per", PHONE).json(403);
    redeem(&code, "Liv", LAPTOP).json(403);
    drop(server);
    let server = Server::start(&scratch, "");
    server.get("/games", &token).json(401);
    server.get("/games", &text(&ola["token"])).json(200);
}

#[test]
fn a_director_gets_no_hand_no_seats_token_and_no_say_in_a_seed() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let (liv, secret) = (token_for(&server, "director"), "5e".repeat(32));
    server.post("/games", &liv, &json!({ "frø": secret })).json(403);
    server.post("/tournaments", &liv, &json!({ "name": "cup", "secret": secret })).json(403);
    server.post("/tokens", &liv, &json!({ "role": "reader", "name": "Mine" })).json(403);
    let mut got =
        vec![server.post("/games", &liv, &json!({ "id": "g", "spillere": people() })).json(201)];
    got.push(server.put("/games/g/seats/1", &liv, &json!({ "name": "Eva" })).json(200));
    got.push(server.post("/games/g/seats/2/revoke", &liv, &json!({})).json(200));
    draw_cup(&server, &liv);
    for game in ["g", "cup-r1-t1"] {
        for route in ["tokens", "view", "scene"] {
            got.push(server.get(&format!("/games/{game}/{route}"), &liv).json(200));
        }
        for route in ["log", "log?includeRunning=true", "report"] {
            server.get(&format!("/games/{game}/{route}"), &liv).json(403);
        }
    }
    got.extend(
        ["board", "links"]
            .map(|route| server.get(&format!("/tournaments/cup/{route}"), &liv).json(200)),
    );
    let got = json!(got).to_string();
    assert!(!got.contains("farge"));
    for game in ["g", "cup-r1-t1"] {
        let seats = server.get(&format!("/games/{game}/tokens"), OPERATOR).json(200);
        assert!(
            seats["tokens"].as_array().unwrap().iter().all(|token| !got.contains(&text(token)))
        );
    }

    server.post("/games/cup-r1-t1/rulings", &liv, &json!({ "end": true, "why": "Time" })).json(200);
    assert_eq!(server.get("/games/cup-r1-t1/log", &liv).json(403)["reason"], "may-resume");
    server
        .post("/games/g/rulings", &liv, &json!({ "void": true, "by": "Ola", "why": "Rain" }))
        .json(200);
    let log = server.get("/games/g/log", &liv).body;
    assert_contains(&log, r#""by":"Liv""#);
    assert_eq!((log.matches(r#""actor":"Liv""#).count(), log.contains("Ola")), (2, false));
}

#[test]
fn a_reader_writes_nothing_and_the_operators_token_is_not_taken_in_an_address() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    server.create("g", people());
    draw_cup(&server, OPERATOR);
    let reader = scratch.run("token reader club --name ratings", 0).stdout.trim().to_owned();
    let api = server.get("/openapi.json", "").json(200);
    for (path, methods) in api["paths"].as_object().unwrap() {
        let writes = methods.as_object().unwrap().keys().filter(|method| *method != "get");
        for method in writes.filter(|_| path != "/directors") {
            let route = format!(
                "{} {}",
                method.to_uppercase(),
                path.replace("{id}", "g").replace("{n}", "0")
            );
            for (token, status) in [(&*reader, 403), ("nobody", 401)] {
                assert_eq!(
                    server.connect().call(&route, token, "{").unwrap().status,
                    status,
                    "{route}"
                );
            }
        }
    }
    for path in ["/games/g/tokens", "/games/g/log", "/tournaments/cup/links", "/tokens"] {
        server.get(path, &reader).json(403);
    }
    for path in ["/feed", "/games", "/metrics", "/season", "/tournaments/cup/standings"] {
        assert_eq!(server.get(path, &reader).status, 200, "{path}");
    }
    for path in ["/feed/stream", "/games/g/stream"] {
        server.get(&format!("{path}?token={OPERATOR}"), "").json(403);
        assert_eq!(server.get(&format!("{path}?token={reader}"), "").status, 200);
    }
}

#[test]
fn the_operator_gets_a_running_games_cards_only_by_asking_and_the_log_shows_it() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    server.get("/games/g/log", OPERATOR).json(403);
    server.get("/games/g/log?includeRunning=true", &tokens[0]).json(403);
    assert_eq!(server.get("/games/g", OPERATOR).json(200)["revision"], 0);
    assert_contains(
        &server.get("/games/g/log?includeRunning=true", OPERATOR).body,
        r#""kind":"shown""#,
    );
    assert_eq!(
        server.get("/games/g/events", &tokens[0]).json(200)["updates"][0]["notice"]["kind"],
        "shown"
    );
}

#[test]
fn whoever_opens_a_players_link_is_shown_to_her_even_after_a_new_link() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let liv = token_for(&server, "director");
    draw_cup(&server, &liv);
    let own = |link: &str, device: &str| {
        server.get(&format!("/tournaments/cup/board?device={device}"), link).json(200)["board"]["own"].clone()
    };
    let others = |part: &Value| {
        part["devices"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|device| device["isThis"] == false)
            .count()
    };
    let link = text(&server.get("/tournaments/cup/links", &liv).json(200)["players"][0]["token"]);
    assert_eq!([others(&own(&link, PHONE)), others(&own(&link, PHONE))], [0, 0]);
    server.get("/tournaments/cup/board", &link).json(200);
    assert_eq!(others(&own(&link, PHONE)), 1);

    let seat = own(&link, PHONE)["games"][0]["seat"].as_u64().unwrap() as usize;
    let to_seat = text(&server.get("/games/cup-r1-t1/tokens", &liv).json(200)["links"][seat]);
    assert_eq!(server.get("/games/cup-r1-t1/view", &to_seat).json(403)["reason"], "not-joined");
    let joined =
        server.post("/games/cup-r1-t1/join", &to_seat, &json!({ "device": LAPTOP })).json(200);
    assert_eq!(joined["token"], own(&link, PHONE)["games"][0]["token"]);

    let links =
        server.post("/tournaments/cup/new-link", &liv, &json!({ "player": "Åse" })).json(200);
    server.post("/games/cup-r1-t1/join", &to_seat, &json!({ "device": LAPTOP })).json(401);
    let after = own(&text(&links["players"][0]["token"]), PHONE);
    let scene = server
        .get(&format!("/games/cup-r1-t1/scene?device={PHONE}"), &text(&after["games"][0]["token"]));
    assert_eq!([others(&after), others(&scene.json(200))], [2, 2]);
}

#[test]
fn a_projectors_link_can_be_replaced() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    draw_cup(&server, OPERATOR);
    let link = || text(&server.get("/tournaments/cup/links", OPERATOR).json(200)["projector"]);
    let (old, id) = (link(), server.get("/tokens", OPERATOR).json(200)["tokens"][0]["id"].clone());
    assert_eq!(revoke(&server, &id, OPERATOR, 200), revoke(&server, &id, OPERATOR, 200));
    server.get("/tournaments/cup/board", &old).json(401);
    server.get("/tournaments/cup/board", &link()).json(200);
}

#[test]
fn a_seats_token_tells_nothing_of_the_operators_without_the_store() {
    let [one, other] = [(); 2].map(|()| {
        let scratch = Scratch::new();
        Server::start(&scratch, "").create("g", people()).remove(0)
    });
    assert_ne!(one[..32], other[..32]);
}

#[test]
fn a_checkpoint_has_the_tournaments_own_key_or_is_absent() {
    let scratch = Scratch::new();
    scratch.run("tournament keygen --name own.example --out own.key", 0);
    scratch.run("tournament open --name own --store club --key own.key --out own.json", 0);
    let (server, players) = (
        Server::start(&scratch, "--key own.key"),
        ["Åse", "Bo", "Cato"].map(|name| json!({ "name": name })),
    );
    server.post("/tournaments/own/check-in", OPERATOR, &json!({ "players": players })).json(200);
    server.post("/tournaments/own/roll-call", OPERATOR, &json!({})).json(200);
    drop(server);
    for (options, game, signer) in [
        ("", "own-r1-t1", None),
        ("--key own.key", "own-r1-t1", Some("— own.example ")),
        ("--key own.key", "cup-r1-t1", Some("— club ")),
        ("", "g", Some("— club ")),
    ] {
        let server = Server::start(&scratch, options);
        if signer.is_none() {
            server
                .post("/tournaments/own/draw", OPERATOR, &json!({ "outsideValue": "35166241" }))
                .json(200);
            draw_cup(&server, OPERATOR);
            server.create("g", people());
        }
        let row = server.get(&format!("/games/{game}"), OPERATOR).json(200);
        let (seat, revision) = (row["turn"].as_u64().unwrap(), row["revision"].as_u64().unwrap());
        let token = text(
            &server.get(&format!("/games/{game}/tokens"), OPERATOR).json(200)["tokens"]
                [seat as usize],
        );
        let body = bid(seat as u8, 6 + revision as u8, revision, "a");
        let moved = server.post(&format!("/games/{game}/actions"), &token, &body).json(200);
        let note = moved["checkpoint"].as_str();
        assert_eq!(note.map(|note| note.contains(signer.unwrap())), signer.map(|_| true), "{game}");
    }
    let server = Server::start(&scratch, "--key own.key");
    server
        .post(
            "/games/cup-r1-t1/rulings",
            OPERATOR,
            &json!({ "end": true, "by": "Liv", "why": "Time" }),
        )
        .json(200);
    assert!(
        text(&server.post("/tournaments/cup/close", OPERATOR, &json!({})).json(200)["key"])
            .starts_with("club+")
    );
}

#[test]
fn a_refusal_has_a_reason_and_both_languages_also_through_a_command() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    draw_cup(&server, OPERATOR);
    let refusal = server.post("/tournaments/cup/close?lang=no", OPERATOR, &json!({})).json(409);
    assert_eq!([&refusal["code"], &refusal["reason"]], ["refused", "round-not-over"]);
    assert_eq!(refusal["message"], refusal["messages"]["no"]);
    assert_contains(&text(&refusal["messages"]["en"]), "round 1 is not over");
    let close =
        || scratch.run("tournament close club --name cup --out cup.amlog --lang no", 2).stderr;
    let served = close();
    assert_contains(&served, "runde 1 er ikke ferdig");
    drop(server);
    assert_contains(&close(), served.trim());
}

#[test]
fn a_large_roster_beside_a_server_is_stored_whole_or_not_at_all() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    server.post("/tournaments", OPERATOR, &json!({ "name": "cup" })).json(201);
    let rows = String::from_iter((0..900).map(|number| format!("{number:x<100};\n")));
    scratch.write("bad.csv", format!("navn;bot\n{rows}Last;no-such-bot\n"));
    scratch.write("good.csv", format!("navn;bot\n{rows}"));
    scratch.run("tournament check-in club --name cup --roster bad.csv", 2);
    assert_eq!(server.get("/tournaments/cup", OPERATOR).json(200)["players"], json!([]));
    assert_eq!(
        json_lines(
            &scratch.run("tournament check-in club --name cup --roster good.csv --json", 0).stdout
        )[0]["present"],
        900
    );
}

#[test]
fn lan_does_not_widen_an_address_that_was_given() {
    assert!(Server::start(&Scratch::new(), "--lan").address.ip().is_loopback());
}

#[test]
fn a_link_that_is_being_revoked_never_gets_the_new_token() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    server.create("g", people());
    for _ in 0..60 {
        let link = text(&server.get("/games/g/tokens", OPERATOR).json(200)["links"][0]);
        let join = || {
            let answers = std::iter::repeat_with(|| {
                server.post("/games/g/join", &link, &json!({ "device": PHONE }))
            });
            answers
                .take_while(|answer| answer.status == 200)
                .last()
                .map(|answer| answer.json(200)["token"].take())
        };
        std::thread::scope(|scope| {
            let joiners = [(); 4].map(|()| scope.spawn(join));
            let new =
                server.post("/games/g/seats/0/revoke", OPERATOR, &json!({})).json(200)["token"]
                    .take();
            assert!(
                joiners.into_iter().all(|joiner| joiner.join().unwrap().as_ref() != Some(&new))
            );
        });
    }
}

#[test]
fn cards_that_another_table_holds_or_an_undo_can_bring_back_are_not_shown() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let liv = token_for(&server, "director");
    server
        .post(
            "/tournaments",
            &liv,
            &json!({ "name": "d", "scoring": "duplicate", "fill": "greedy" }),
        )
        .json(201);
    let players = ["A", "B", "C", "D", "E"].map(|name| json!({ "name": name }));
    server.post("/tournaments/d/check-in", &liv, &json!({ "players": players })).json(200);
    server.post("/tournaments/d/roll-call", &liv, &json!({})).json(200);
    let drawn =
        server.post("/tournaments/d/draw", &liv, &json!({ "outsideValue": "35166241" })).json(200);
    for table in drawn["tables"].as_array().unwrap() {
        for (seat, player) in table["players"].as_array().unwrap().iter().enumerate() {
            let path = format!("/games/{}/seats/{seat}", text(&table["game"]));
            let status = if player["bot"].is_null() { 200 } else { 403 };
            server
                .put(&path, &liv, &json!({ "name": format!("Z{seat}"), "why": "Late" }))
                .json(status);
        }
    }

    draw_cup(&server, &liv);
    server.post("/games/cup-r1-t1/rulings", &liv, &json!({ "end": true, "why": "Time" })).json(200);
    let showing = ["replay club --game cup-r1-t1", "export club --game cup-r1-t1 --out -"];
    for command in showing {
        assert_contains(&scratch.run(command, 2).stderr, "--include-running");
    }
    server.post("/tournaments/cup/roll-call", &liv, &json!({})).json(200);
    showing.iter().for_each(|command| drop(scratch.run(command, 0)));
}
