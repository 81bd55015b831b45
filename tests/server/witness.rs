//! Phones that shuffle, sign and witness, against a real server.

#[allow(dead_code)]
#[path = "../../examples/witness.rs"]
mod example;

use serde_json::{Value, json};

use crate::cli::Scratch;
use crate::client::{Answer, head};
use crate::phone::{Phone, play_out};
use crate::support::{OPERATOR, Server, choose};

fn step(server: &Server, route: &str, body: Value) -> Answer {
    server.post(&format!("/tournaments/cup/{route}"), OPERATOR, &body)
}

fn evening(server: &Server) -> Vec<Phone> {
    server
        .post("/tournaments", OPERATOR, &json!({ "name": "cup", "regler": { "antallRunder": 1 } }))
        .json(201);
    let players = ["Åse", "Bo", "Cato", "Dina"].map(|name| json!({ "name": name }));
    step(server, "check-in", json!({ "players": players })).json(200);
    let links = server.get("/tournaments/cup/links", OPERATOR).json(200);
    let phone = |link: &Value| Phone::new(server.address, &link["token"]);
    let mut phones = Vec::from_iter(links["players"].as_array().unwrap().iter().map(phone));
    phones.iter_mut().for_each(|phone| drop(phone.give_key().json(200)));
    phones
}

/// The first phone `falls_asleep` once it has promised.
fn draw(server: &Server, phones: &mut [Phone], falls_asleep: bool, body: Value) -> Answer {
    std::thread::scope(|scope| {
        for (place, phone) in phones.iter_mut().enumerate() {
            scope.spawn(move || phone.attend(falls_asleep && place == 0));
        }
        let double_tap = scope.spawn(|| step(server, "draw", body.clone()));
        let answer = step(server, "draw", body.clone());
        assert_eq!(double_tap.join().unwrap().status, answer.status);
        answer
    })
}

fn verdict(scratch: &Scratch, phone: &mut Phone) -> Value {
    phone.contribute();
    let evidence = std::fs::read(scratch.path("cup.amlog")).unwrap();
    std::fs::write(scratch.path("own.amlog"), phone.witness.file(&evidence)).unwrap();
    scratch.verify("own.amlog", 0)
}

#[test]
fn an_evening_is_drawn_by_its_phones_and_outlasts_their_sleep_and_a_new_one() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let mut phones = evening(&server);
    let reason =
        |answer: Answer| serde_json::from_str::<Value>(&answer.body).unwrap()["reason"].take();
    assert_eq!(reason(step(&server, "draw", json!({}))), "no-phones");
    assert_eq!(
        reason(step(&server, "draw", json!({ "outsideValue": "35166241" }))),
        "call-roll-first"
    );
    for dice in ["abc", "4", "3516624", "35166247", ""] {
        step(&server, "draw", json!({ "outsideValue": dice })).json(400);
    }

    let drawn = draw(&server, &mut phones[..3], false, json!({ "round": 1 })).json(200);
    assert_eq!(
        (&drawn["phones"], &drawn["outsideValue"]),
        (&json!(["Åse", "Bo", "Cato"]), &json!(""))
    );
    assert_eq!(step(&server, "draw", json!({ "round": 1 })).json(200)["new"], false);
    for (game, token) in phones.iter_mut().map(Phone::table) {
        let seen = server.get(&format!("{game}/view"), &token).json(200);
        let unsigned =
            choose(&seen).map(|body| server.post(&format!("{game}/actions"), &token, &body));
        assert!(unsigned.is_none_or(|answer| reason(answer) == "needs-signature"));
        let thief = json!({ "key": Phone::new(server.address, &json!("")).witness.key() });
        assert_eq!(reason(server.post(&format!("{game}/key"), &token, &thief)), "other-key");
    }
    play_out(&mut phones);

    assert_eq!(reason(draw(&server, &mut phones, true, json!({ "round": 2 }))), "needs-dice");
    assert_eq!(phones[1].board()["rollCall"]["missing"], json!(["Åse"]));
    step(&server, "draw", json!({ "outsideValue": "3-5-1-6 6241" })).json(200);
    let mut new = Phone::new(server.address, &json!(phones[2].token));
    assert_eq!(reason(new.give_key()), "other-key");
    new.token =
        step(&server, "new-link", json!({ "player": "Cato" })).json(200)["players"][2]["token"]
            .as_str()
            .unwrap()
            .into();
    new.give_key().json(200);
    phones[2] = new;
    play_out(&mut phones);
    scratch.run("tournament close club --name cup --out cup.amlog", 0);

    phones[1].contribute();
    phones[1].witness.confirm_dice(2, true);
    let proved = verdict(&scratch, &mut phones[1]);
    assert_eq!(
        (&proved["verdict"]["grade"], &proved["interventions"]["newPhones"]),
        (&json!("proved"), &json!(1))
    );
    assert_eq!(proved["draws"][1]["dice"], "35166241");
    for place in [0, 2, 3] {
        assert_eq!(verdict(&scratch, &mut phones[place])["verdict"]["grade"], "partly-proved");
    }
    scratch.verify("cup.amlog --require signed", 0);
    scratch.verify("cup.amlog --require deals", 2);
    scratch.run("export club --out all.jsonl", 0);
    scratch.verify("all.jsonl --require signed", 0);
}

#[test]
fn the_phones_can_be_asked_again_and_that_is_on_record() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let mut phones = evening(&server);
    draw(&server, &mut phones, true, json!({})).json(409);
    step(&server, "draw", json!({})).json(409);
    draw(&server, &mut phones, false, json!({ "round": 1, "again": true })).json(200);
    play_out(&mut phones);
    scratch.run("tournament close club --name cup --out cup.amlog", 0);
    let report = verdict(&scratch, &mut phones[0]);
    assert_eq!(
        (&report["verdict"]["grade"], &report["draws"][0]["thrownAway"]),
        (&json!("proved"), &json!(1))
    );
    assert_eq!(report["tournaments"][0]["acts"][0]["missing"], json!(["Åse"]));
}

#[test]
fn friends_shuffle_their_own_table() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let players = json!([null, null, { "bot": "greedy" }, { "bot": "greedy" }]);
    let table = json!({ "id": "t", "spillere": players, "regler": { "antallRunder": 2 } });
    let invitation = server.post("/tables", OPERATOR, &table).json(201)["invitation"].take();
    let (address, invitation) =
        (&format!("http://{}", server.address), invitation.as_str().unwrap());
    let files = std::thread::scope(|scope| {
        let play =
            |name| scope.spawn(move || example::play(address, "t", invitation, name).unwrap());
        ["Åse", "Bo"].map(play).map(|player| player.join().unwrap())
    });
    std::fs::create_dir(scratch.path("found")).unwrap();
    for file in files {
        std::fs::write(scratch.path("found/t.amlog"), file).unwrap();
        assert_eq!(scratch.verify("found/t.amlog", 0)["verdict"]["grade"], "proved");
        assert_eq!(scratch.verify("found", 0)["verdict"]["grade"], "not-proved");
    }
    assert!(!server.get("/games/t/events", OPERATOR).body.contains("secret"));
    let token = server.get("/games/t/tokens", OPERATOR).json(200)["tokens"][0].take();
    server.post("/games/t/leave", token.as_str().unwrap(), &json!({})).json(403);
}

#[test]
fn a_client_from_elsewhere_has_routes_of_its_own() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let token = &server.create("g", crate::support::people())[0];
    let allows = |path: &str, token: &str| {
        let mut line = server.connect();
        line.send(&head(&format!("GET {path}"), token, "origin: https://pages.example")).unwrap();
        let answer = line.answer().unwrap();
        (answer.status, answer.headers.contains(&"access-control-allow-origin: *".into()))
    };
    assert_eq!(allows("/anywhere/games/g/view", token), (200, true));
    assert_eq!(allows("/anywhere/games/g/view", ""), (401, true));
    assert_eq!(allows("/games/g/view", token), (200, false));
}
