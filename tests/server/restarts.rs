//! Clean shutdowns and kills.

use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use serde_json::{Value, json};

use crate::cli::{Scratch, json_lines};
use crate::client::{Answer, Connection, head};
use crate::support::{OPERATOR, Server, bid, choose, people, wait_until};

#[test]
fn a_signal_ends_streams_finishes_requests_and_closes_the_store() {
    for signal in ["INT", "TERM"] {
        let scratch = Scratch::new();
        let server = Server::start(&scratch, "");
        let tokens = server.create("g", people());
        let [mut idle, mut stream, mut mover] = [(); 3].map(|()| server.connect());
        stream.call("GET /games/g/stream", OPERATOR, "").unwrap();
        let body = bid(1, 7, 0, "a").to_string();
        let headers = format!("expect: 100-continue\r\ncontent-length: {}", body.len());
        mover.send(&head("POST /games/g/actions", &tokens[1], &headers)).unwrap();
        assert_eq!(mover.answer().unwrap().status, 100);

        server.signal(signal);
        assert_eq!(stream.chunk().unwrap(), "");
        assert!(idle.is_dropped());
        mover.send(&body).unwrap();
        assert_eq!(mover.answer().unwrap().json(200)["outcome"], "applied");
        assert_eq!(server.exit_status(), Some(0));
        assert!(scratch.path("club/closed").exists());
        assert_eq!(scratch.verify("club", 0)["actions"], 1);
    }
}

fn call_until_answered(server: &RwLock<Server>, route: &str, token: &str, body: &str) -> Answer {
    let mut answer = None;
    wait_until(|| {
        // Connecting under the lock keeps off a port that a killed server has given up.
        let connection = server.read().map(|server| Connection::open(server.address)).unwrap();
        answer = connection.and_then(|mut connection| connection.call(route, token, body)).ok();
        answer.is_some()
    });
    answer.unwrap()
}

/// Plays a seat to the end, and returns each move with its acknowledgement.
fn play(server: &RwLock<Server>, id: &str, token: &str, moves: &AtomicUsize) -> Vec<[Value; 2]> {
    let mut acknowledged = Vec::new();
    wait_until(|| {
        let view =
            call_until_answered(server, &format!("GET /games/{id}/view"), token, "").json(200);
        if let Some(chosen) = choose(&view) {
            let route = format!("POST /games/{id}/actions");
            let answer = call_until_answered(server, &route, token, &chosen.to_string());
            // Both people may send NESTE, and one of them is too late.
            if answer.status != 409 {
                acknowledged.push([chosen, answer.json(200)]);
                moves.fetch_add(1, SeqCst);
            }
        }
        view["status"] == "finished"
    });
    acknowledged
}

#[test]
fn clients_that_retry_finish_their_games_through_kills() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let (greedy, pimc) = (json!({ "bot": "greedy" }), json!({ "bot": "pimc:worlds=2:exact=3" }));
    let games =
        ["a", "b", "c"].map(|id| (id, server.create(id, json!(["Åse", greedy, "Bo", pimc]))));
    server.create("bots", json!([pimc, greedy, pimc, greedy]));
    let (server, moves) = (&RwLock::new(server), &AtomicUsize::new(0));

    let acknowledged = thread::scope(|scope| {
        let clients = games.each_ref().map(|(id, tokens)| {
            [0, 2].map(|seat| scope.spawn(move || play(server, id, &tokens[seat], moves)))
        });
        for kill in 0..10 {
            wait_until(|| moves.load(SeqCst) > kill * 13);
            let mut server = server.write().unwrap();
            server.kill();
            *server = Server::start(&scratch, "");
        }
        clients.map(|seats| seats.map(|client| client.join().unwrap()).concat())
    });

    let server = server.read().unwrap();
    for ((id, _), acknowledged) in games.iter().zip(acknowledged) {
        let log = json_lines(&server.get(&format!("/games/{id}/log"), OPERATOR).body);
        assert_eq!(
            log.iter().filter(|line| line["command"].is_object()).count(),
            acknowledged.len()
        );
        for [sent, answer] in acknowledged {
            let entry = &log[answer["revision"].as_u64().unwrap() as usize];
            assert_eq!(entry["command"]["id"], sent["commandId"]);
            assert_eq!((&entry["handling"], &entry["hash"]), (&sent["handling"], &answer["head"]));
        }
    }
    wait_until(|| server.get("/games/bots", OPERATOR).json(200)["finished"] == true);
    scratch.verify("club --bots --require hashes,bots --require-finished --expect-games 4", 0);
}
