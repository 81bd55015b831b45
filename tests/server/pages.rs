//! What the pages are sent, and who gets it.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::cli::{Scratch, assert_contains, run};
use crate::support::{OPERATOR, Server, people};

/// Every card that some JSON names, as an object or in a sentence.
fn cards_in(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Object(card) if card.contains_key("farge") => {
            let suit = "SHRK"
                .find(card["farge"].as_str().unwrap())
                .and_then(|place| "♠♥♦♣".chars().nth(place))
                .unwrap();
            let rank = card["verdi"].as_u64().unwrap();
            found.insert(format!(
                "{suit}{}",
                rank.checked_sub(11)
                    .map_or(rank.to_string(), |honour| "JQKA"[honour as usize..][..1].into())
            ));
        }
        Value::Object(object) => object.iter().for_each(|(key, value)| {
            [&json!(key), value].into_iter().for_each(|it| cards_in(it, found))
        }),
        Value::Array(items) => items.iter().for_each(|item| cards_in(item, found)),
        Value::String(text) => {
            let words = text.split(' ').map(|word| word.trim_end_matches(['.', ',', ':']));
            found.extend(
                words
                    .filter(|word| {
                        word.starts_with(['♠', '♥', '♦', '♣']) && word.chars().count() > 1
                    })
                    .map(str::to_owned),
            );
        }
        _ => {}
    }
}

#[test]
fn no_scene_has_a_card_that_the_view_of_its_seat_has_not_had() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    let viewers = Vec::from_iter(tokens.iter().map(String::as_str).chain([OPERATOR]));
    let (mut known, mut since, mut told) = (vec![BTreeSet::new(); 5], 0, BTreeSet::new());
    // One move at a time, and one round, since by the second every card has been seen.
    'round: for mover in tokens.iter().cycle() {
        server.step("g", std::slice::from_ref(mover));
        for (token, known) in viewers.iter().zip(&mut known) {
            let view = server.get("/games/g/view", token).json(200);
            if view["visning"]["rundeNr"] == 1 {
                break 'round;
            }
            cards_in(&view, known);
            let query =
                if view["revision"] == since { String::new() } else { format!("?since={since}") };
            let (mut scene, mut sent) =
                (server.get(&format!("/games/g/scene{query}"), token).json(200), BTreeSet::new());
            // Those are all the cards that the declarer has not seen, wherever they are.
            scene["help"]["callable"].take();
            cards_in(&scene["frames"], &mut told);
            cards_in(&scene, &mut sent);
            assert!(sent.is_subset(known), "{:?}", sent.difference(known));
        }
        since = server.get("/games/g", OPERATOR).json(200)["revision"].as_u64().unwrap();
    }
    assert_eq!((told.len(), known[4].len()), (52, 48));
    viewers.iter().for_each(|token| drop(server.get("/games/g/report", token).json(403)));
}

#[test]
fn a_link_opens_its_own_seats_and_nothing_else_until_it_is_replaced() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let post =
        |path: &str, body: Value| server.post(&format!("/tournaments{path}"), OPERATOR, &body);
    for name in ["cup", "other"] {
        post("", json!({ "name": name })).json(201);
        post(
            &format!("/{name}/check-in"),
            json!({ "players": (["Åse", "Bo", "Cato"].map(|name| json!({ "name": name }))) }),
        )
        .json(200);
    }
    post("/cup/roll-call", json!({})).json(200);
    post("/cup/draw", json!({ "outsideValue": "35166241" })).json(200);
    let links = server.get("/tournaments/cup/links", OPERATOR).json(200);
    let [own, projector] =
        [&links["players"][0]["token"], &links["projector"]].map(|token| token.as_str().unwrap());
    let seat_token = |link: &str| {
        server.get("/tournaments/cup/board", link).json(200)["board"]["own"]["games"][0]["token"]
            .clone()
    };
    let (seat, all) = (
        seat_token(own),
        server.get("/games/cup-r1-t1/tokens", OPERATOR).json(200)["tokens"].clone(),
    );
    for (link, sent) in [(own, 1), (projector, 0)] {
        let board = server.get("/tournaments/cup/board", link).body;
        assert_eq!(
            all.as_array()
                .unwrap()
                .iter()
                .filter(|token| board.contains(token.as_str().unwrap()))
                .count(),
            sent
        );
        for path in [
            "/tournaments/other/board",
            "/tournaments/none/board",
            "/tournaments/cup/links",
            "/games",
            "/games/cup-r1-t1/view",
        ] {
            server.get(path, link).json(401);
        }
        server.post("/games", link, &json!({})).json(401);
        server.get("/tournaments/cup/log", link).json(409);
    }
    server.get("/tournaments/cup/board", &format!("{}0001{}", &own[..32], &own[36..])).json(401);

    let new =
        post("/cup/new-link", json!({ "player": "Åse" })).json(200)["players"][0]["token"].clone();
    server.get("/tournaments/cup/board", own).json(401);
    server.get("/games/cup-r1-t1/view", seat.as_str().unwrap()).json(401);
    server
        .get("/games/cup-r1-t1/view", seat_token(new.as_str().unwrap()).as_str().unwrap())
        .json(200);
}

#[test]
fn serve_needs_no_flag_and_prints_a_directors_link_after_its_first_line() {
    let scratch = Scratch::new();
    let mut command = scratch.command("serve --listen 127.0.0.1:0");
    let command = command.env("XDG_DATA_HOME", scratch.path("data")).env_remove("AMERIKANER_TOKEN");
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines: Vec<_> =
        BufReader::new(server.stdout.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
    server.kill().and_then(|()| server.wait()).unwrap();
    let (address, token) = (
        lines[0].strip_prefix("listening on ").unwrap(),
        scratch.read_text("data/amerikaner-replay/games/operator-token"),
    );
    assert_contains(&lines[1], &format!("{address}/#code="));
    assert!(!lines[1].contains(token.trim()));
}

#[test]
#[ignore = "needs Chromium, Firefox, Node.js and `npm ci` in tools/web"]
fn the_pages_work_in_browsers() {
    let mut node = Command::new("node");
    node.args(["tools/web/run.js", "app"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    print!("{}", run(node.env("COMMAND", env!("CARGO_BIN_EXE_amerikaner-replay")), 0).stdout);
}
