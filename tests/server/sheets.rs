//! A table with real cards, kept on its players' phones.

use serde_json::{Value, json};

use crate::cli::{Scratch, column};
use crate::client::Answer;
use crate::support::{OPERATOR, Server, people, wait_until};

struct Table<'a> {
    server: &'a Server,
    tokens: Vec<String>,
}

fn round(number: u16, bid: Value, partner: Value, tricks: Value) -> Value {
    json!({ "number": number, "row": { "declarer": 0, "bid": bid, "partner": partner, "tricks": tricks } })
}

impl Table<'_> {
    fn view(&self) -> Value {
        self.server.get("/games/g/view", &self.tokens[0]).json(200)
    }

    fn send(&self, seat: usize, key: &str, value: &Value) -> Answer {
        let revision = self.view()["revision"].clone();
        let body = json!({ key: value, "revision": revision, "commandId": revision.to_string() });
        self.server.post("/games/g/sheet", &self.tokens[seat], &body)
    }

    fn agree(&self, motion: &Value) -> Value {
        self.send(1, "propose", motion).json(200);
        self.send(2, "confirm", motion).json(200);
        let row = self.server.get("/games/g", OPERATOR).json(200);
        json!([row["status"], row["scores"], row["winner"]])
    }
}

#[test]
fn a_round_counts_once_another_player_confirms_it_and_a_correction_moves_the_winner() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let created = server
        .post("/games", OPERATOR, &json!({ "id": "g", "spillere": people(), "paper": true }))
        .json(201);
    let table = Table {
        server: &server,
        tokens: serde_json::from_value(created["tokens"].clone()).unwrap(),
    };
    let eight = round(1, json!(8), json!(2), json!([null, 2, null, 1]));
    assert_eq!(
        table.send(0, "propose", &round(1, json!(8), json!(2), json!([9, 2, 9, 1]))).json(422)["code"],
        "impossible-round"
    );
    table.send(0, "propose", &eight).json(200);
    assert_eq!(table.view()["visning"]["totalPoeng"], json!([0, 0, 0, 0]));
    table.send(0, "confirm", &eight).json(400);
    table.send(1, "confirm", &round(1, json!(9), json!(2), json!([null, 2, null, 1]))).json(400);
    table.send(1, "dispute", &json!("it was 9")).json(200);
    table.send(1, "confirm", &eight).json(400);
    table.send(0, "write", &eight["row"]).json(400);

    assert_eq!(table.agree(&eight), json!(["running", [16, 2, 8, 1], null]));
    assert_eq!(
        table.agree(&round(2, json!(5), json!(1), json!([null, null, 3, 3]))),
        json!(["running", [26, 7, 11, 4], null])
    );
    assert_eq!(
        table.agree(&round(1, json!("SOLO"), json!(null), json!([12, 0, 0, 0]))),
        json!(["finished", [100, 0, 0, 0], 0])
    );
    assert_eq!(column(&table.view()["sheet"]["rounds"], "counts"), json!([true, false]));
    assert_eq!(table.agree(&eight), json!(["running", [26, 7, 11, 4], null]));
    assert_eq!(table.agree(&json!("stop")), json!(["ended", [26, 7, 11, 4], null]));
    table.send(1, "propose", &round(3, json!(8), json!(2), json!([null, 2, null, 1]))).json(409);
    assert_eq!(scratch.verify("club", 0)["checked"], json!(["hashes", "scores"]));
    assert_eq!(
        server.get("/feed", OPERATOR).json(200)["updates"].as_array().unwrap().last().unwrap()["status"],
        "ended"
    );
}

#[test]
fn a_table_whose_phones_have_died_carries_its_score_over() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let table = Table { server: &server, tokens: server.create("g", people()) };
    wait_until(|| {
        server.step("g", &table.tokens);
        table.view()["visning"]["spilteRunder"] == 1
    });
    let before = table.view()["visning"]["totalPoeng"].clone();
    scratch.run("tournament rule club --game g --paper --by Liv --why battery", 0);
    assert_eq!(
        (&table.view()["sheet"]["carried"], &table.view()["visning"]["dinHånd"]),
        (&before, &json!([]))
    );
    let after = table.agree(&round(1, json!(8), json!(2), json!([null, 2, null, 1])));
    assert_eq!(
        (&after[0], after[1][0].as_f64()),
        (&json!("finished"), before[0].as_f64().map(|score| score + 16.0))
    );
    assert_eq!(scratch.verify("club", 0)["interventions"]["listed"][0]["kind"], "to-paper");
    scratch.run("report club --out g.html", 0);
}
