//! Clocks and bots, on the server's own threads. `tests/store/clocks.rs` has the arithmetic.

use serde_json::{Value, json};

use crate::cli::Scratch;
use crate::support::{OPERATOR, Server, bid, people, wait_until};

fn view(server: &Server, id: &str) -> Value {
    server.get(&format!("/games/{id}/view"), OPERATOR).json(200)
}

#[test]
fn a_table_of_absentees_is_played_for_and_then_pauses_until_one_is_back() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let players = json!(["Åse", "Bo", { "bot": "greedy" }, { "bot": "greedy" }]);
    let game = json!({ "id": "g", "spillere": players, "clock": { "moveMs": 5, "standIn": "pimc:worlds=2:exact=2" } });
    let created = server.post("/games", OPERATOR, &game).json(201);
    wait_until(|| {
        let view = view(&server, "g");
        view["clock"]["paused"] == true
            && view["visning"]["iTur"].as_u64().is_some_and(|seat| seat < 2)
    });
    let paused = view(&server, "g");
    assert_eq!(paused["deadline"], Value::Null);
    let updates = server.get("/games/g/events", OPERATOR).json(200)["updates"].take();
    let updates = updates.as_array().unwrap();
    assert!(updates.iter().all(|update| update["time"].is_u64()));
    assert!(updates.iter().filter(|update| update["timedOut"] == true).count() >= 6);

    let resume =
        |token: &Value| server.post("/games/g/resume", token.as_str().unwrap(), &json!({}));
    resume(&created["spectator"]).json(403);
    assert_eq!(resume(&created["tokens"][1]).json(200)["resumed"], true);
    wait_until(|| {
        view(&server, "g")["revision"].as_u64() > paused["revision"].as_u64().map(|at| at + 1)
    });
    scratch.verify("club --bots", 0);
}

#[test]
fn a_restart_gives_the_whole_time_again_and_moves_no_revision() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "");
    let game = json!({ "id": "g", "spillere": people(), "clock": { "moveMs": 600_000 } });
    let created = server.post("/games", OPERATOR, &game).json(201);
    let before = view(&server, "g");
    assert!(before["deadline"].as_u64() > before["clock"]["now"].as_u64());
    server.kill();
    let server = Server::start(&scratch, "");
    assert!(
        view(&server, "g")["deadline"].as_u64()
            >= before["clock"]["now"].as_u64().map(|time| time + 600_000)
    );
    let made = bid(1, 7, created["revision"].as_u64().unwrap(), "a");
    server.post("/games/g/actions", created["tokens"][1].as_str().unwrap(), &made).json(200);
}

const ENDLESS: &str = "pimc:max:worlds=100000:ms=3600000";

fn thinking_seconds(server: &Server) -> String {
    let metrics = server.get("/metrics", OPERATOR).body;
    metrics
        .lines()
        .find(|line| line.starts_with("amerikaner_thinking_seconds_total"))
        .unwrap()
        .into()
}

#[test]
fn slow_bots_stop_no_other_and_stop_thinking_when_their_game_ends() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--threads 1");
    for table in 0..6 {
        server.create(&format!("slow-{table}"), json!(["A", { "bot": ENDLESS }, "C", "D"]));
    }
    for bot in ["greedy", "pimc:worlds=2:exact=2:ms=600000"] {
        server.create(bot, json!(["A", { "bot": bot }, "C", "D"]));
        wait_until(|| view(&server, bot)["revision"] == 1);
    }
    for table in 0..6 {
        let answer = server.post(&format!("/games/slow-{table}/abandon"), OPERATOR, &json!({}));
        assert_eq!(answer.json(200)["revision"], 1);
    }
    wait_until(|| {
        let before = thinking_seconds(&server);
        std::thread::sleep(std::time::Duration::from_secs(1));
        before == thinking_seconds(&server)
    });
}

#[test]
fn the_operator_caps_a_bots_time_and_its_move_still_passes_an_audit() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "--max-bot-ms 20");
    server.create("g", json!(["A", { "bot": ENDLESS }, "C", "D"]));
    wait_until(|| view(&server, "g")["revision"] == 1);
    assert_eq!(scratch.verify("club --bots", 0)["bots"]["cutShort"], 1);
}
