//! `schemas/openapi.json` lists every route, and describes what each really answers.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::cli::{Scratch, project_file};
use crate::support::{OPERATOR, Server, bid, people, wait_until};

fn schema_file(name: &str) -> Value {
    serde_json::from_str(&project_file(&format!("schemas/{name}"))).unwrap()
}

fn listed_routes(api: &Value) -> BTreeSet<String> {
    let paths = api["paths"].as_object().unwrap().iter();
    paths
        .flat_map(|(path, methods)| {
            let methods = methods.as_object().unwrap().keys();
            methods.map(move |method| format!("{} {path}", method.to_uppercase()))
        })
        .collect()
}

#[track_caller]
fn assert_fits(api: &Value, content: &Value, value: &Value) {
    let mut schema = content["application/json"]["schema"].clone();
    assert!(schema.is_object(), "nothing describes {value}");
    schema["components"] = api["components"].clone();
    jsonschema::validator_for(&schema).unwrap().validate(value).unwrap();
}

#[test]
fn real_requests_and_answers_fit() {
    let (scratch, api) = (Scratch::new(), schema_file("openapi.json"));
    let server = Server::start(&scratch, "");
    assert_eq!(server.get("/openapi.json", "").json(200), api);
    let mut tried = BTreeSet::new();
    let mut check = |route: &str, token: &str, body: Value, status: u16| {
        let (method, path) = route.split_once(' ').unwrap();
        let operation = &api["paths"][path][method.to_lowercase()];
        let mut text = String::new();
        if !body.is_null() {
            assert_fits(&api, &operation["requestBody"]["content"], &body);
            text = body.to_string();
        }
        let answer = server
            .connect()
            .call(
                &route.replace("{id}", "g").replace("{n}", "3").replace("{file}", "app.js"),
                token,
                &text,
            )
            .unwrap();
        let error = &api["components"]["responses"]["Error"];
        let content = &operation["responses"].get(status.to_string()).unwrap_or(error)["content"];
        assert_eq!(answer.status, status, "{route}");
        assert!(content[&answer.content_type].is_object(), "{route}: {}", answer.content_type);
        if answer.content_type == "application/json" {
            assert_fits(&api, content, &answer.json(status));
        }
        tried.insert(route.to_owned());
    };

    let tokens = server.create("g", people());
    let players = json!([{ "bot": true }, "Åse", null, { "name": "Bo", "bot": "greedy" }]);
    check("POST /games", OPERATOR, json!({ "spillere": players }), 201);
    check("POST /games", OPERATOR, json!({ "id": "g" }), 409);
    for (revision, id, status) in [(0, "a", 200), (0, "a", 200), (0, "b", 409), (1, "b", 422)] {
        check("POST /games/{id}/actions", &tokens[1], bid(1, 7, revision, id), status);
    }
    check("GET /games/{id}/view", &tokens[2], Value::Null, 200);
    check("GET /games/{id}/view", "", Value::Null, 401);
    check("GET /games/{id}/log", &tokens[2], Value::Null, 403);
    wait_until(|| {
        server.step("g", &tokens);
        server.get("/games/g/view", OPERATOR).json(200)["visning"]["spilteRunder"] == 1
    });
    check("POST /games", OPERATOR, json!({ "clock": { "moveMs": 30000, "bankMs": 1 } }), 201);
    check("PUT /games/{id}/seats/{n}", OPERATOR, json!({ "name": "Eva", "commandId": "s" }), 200);
    check("PUT /games/{id}/seats/{n}", OPERATOR, json!({ "bot": true, "revision": 0 }), 409);
    check("POST /games/{id}/seats/{n}/revoke", OPERATOR, json!({}), 200);
    check("POST /games/{id}/spectators/revoke", OPERATOR, json!({}), 200);
    check("POST /games/{id}/resume", &tokens[0], Value::Null, 200);
    let ruling = json!({ "adjust": -2.5, "player": "Eva", "by": "judge", "why": "late" });
    check("POST /games/{id}/rulings", OPERATOR, ruling, 200);
    check("POST /games/{id}/stop", &tokens[0], json!({ "stop": true }), 200);
    check("POST /games/{id}/leave", &tokens[0], Value::Null, 200);
    check("POST /games/{id}/return", &tokens[0], Value::Null, 200);
    check("POST /tables", OPERATOR, json!({ "spillere": [null, "Åse", null, null] }), 201);
    check("POST /tables/{id}/join", OPERATOR, json!({ "name": "Bo", "account": "7" }), 409);
    check("POST /tables/{id}/fill", OPERATOR, json!({ "bot": "greedy" }), 200);
    check("DELETE /tables/{id}", OPERATOR, Value::Null, 200);
    let witness =
        amerikaner_replay::witness::Witness::new(amerikaner_replay::Seed::for_simulation(1));
    check("POST /games/{id}/key", &tokens[1], json!({ "key": witness.key() }), 200);
    check("POST /tables/{id}/chance", &tokens[1], witness.chance(), 200);
    check("GET /games/{id}/view", &tokens[1], Value::Null, 200);
    check("POST /games/{id}/abandon", OPERATOR, json!({ "reason": "rain" }), 200);
    check(
        "POST /games/{id}/sheet",
        &tokens[0],
        json!({ "propose": "stop", "revision": 0, "commandId": "p" }),
        409,
    );
    let players = ["Åse", "Bo", "Cato"].map(|name| json!({ "name": name }));
    check("POST /tournaments", OPERATOR, json!({ "name": "g", "scoring": "points" }), 201);
    check("POST /tournaments/{id}/check-in", OPERATOR, json!({ "players": players }), 200);
    check(
        "POST /tournaments/{id}/check-in/preview",
        OPERATOR,
        json!({ "players": [{ "name": "bo" }, { "name": "Åse" }] }),
        200,
    );
    check("POST /tournaments/{id}/roster/preview", OPERATOR, Value::Null, 400);
    check("POST /tournaments/{id}/roll-call", OPERATOR, json!({}), 200);
    check("POST /tournaments/{id}/draw", OPERATOR, json!({ "outsideValue": "35166241" }), 200);
    let link = server.get("/tournaments/g/links", OPERATOR).json(200)["players"][0]["token"].take();
    check(
        "POST /tournaments/{id}/key",
        link.as_str().unwrap(),
        json!({ "key": witness.key() }),
        200,
    );
    check("POST /tournaments/{id}/chance", link.as_str().unwrap(), witness.chance(), 200);
    for (route, mut body) in [
        ("tournaments/{id}/swap", json!({ "players": ["Åse", "Bo"] })),
        ("people/merge", json!({ "player": "Åse", "into": "7" })),
        ("people/rename", json!({ "player": "7", "to": "Ess", "nickname": true })),
        ("people/forget", json!({ "player": "7" })),
        ("people/split", json!({ "player": "Cato", "tournaments": ["g"], "into": "Dina" })),
    ] {
        (body["by"], body["why"]) = ("judge".into(), "a slip".into());
        check(&format!("POST /{route}"), OPERATOR, body, 200);
    }
    check("POST /room", OPERATOR, json!({}), 200);
    check("POST /tournaments/{id}/withdraw", OPERATOR, json!({ "player": "Bo" }), 200);
    check("POST /tournaments/{id}/close", OPERATOR, json!({}), 409);
    check("POST /tournaments/{id}/timer", OPERATOR, json!({ "minutes": 45 }), 200);
    check("POST /tournaments/{id}/new-link", OPERATOR, json!({ "player": "Bo" }), 200);
    check("POST /tournaments/{id}/roster", OPERATOR, Value::Null, 400);
    check("POST /games/{id}/call", &tokens[0], json!({ "calling": true }), 200);
    check("POST /games/{id}/again", &tokens[0], Value::Null, 200);
    check("POST /qr", OPERATOR, json!({ "links": ["http://cards.example/"] }), 200);
    server
        .post(
            "/games/g-r1-t1/rulings",
            OPERATOR,
            &json!({ "end": true, "by": "judge", "why": "time" }),
        )
        .json(200);
    check("POST /tournaments/{id}/close", OPERATOR, json!({}), 200);
    check(
        "POST /tournaments/{id}/cancel",
        OPERATOR,
        json!({ "by": "judge", "why": "a trial" }),
        200,
    );
    let reader = json!({ "role": "reader", "name": "ratings" });
    check("POST /tokens", OPERATOR, reader, 201);
    check("DELETE /tokens/{id}", OPERATOR, Value::Null, 404);
    check("POST /invitations", OPERATOR, Value::Null, 200);
    let code = server.post("/invitations", OPERATOR, &json!({})).json(200)["code"].take();
    let device = "a-device-of-these-tests";
    check("POST /directors", "", json!({ "code": code, "name": "Liv", "device": device }), 200);
    let link = server.get("/games/g/tokens", OPERATOR).json(200)["links"][0].take();
    check("POST /games/{id}/join", link.as_str().unwrap(), json!({ "device": device }), 200);
    for route in listed_routes(&api).iter().filter(|route| route.starts_with("GET")) {
        let status = match route.rsplit('/').next() {
            Some("hint" | "coach") => 403,
            Some("reason") => 400,
            _ => 200,
        };
        check(route, OPERATOR, Value::Null, status);
    }
    assert_eq!(tried, listed_routes(&api));
}
