//! Server-sent events.

use serde_json::{Value, json};

use crate::cli::Scratch;
use crate::client::{Connection, head};
use crate::support::{OPERATOR, Server, people, wait_until};

/// Reads at least `count` updates, or up to the event that ends the game.
pub fn updates(stream: &mut Connection, count: usize) -> Vec<Value> {
    let mut updates = Vec::new();
    while updates.len() < count {
        let chunk = stream.chunk().unwrap();
        assert!(!chunk.is_empty(), "the stream stopped without its last event");
        for message in chunk.split_terminator("\n\n") {
            match message.split_once("\ndata: ") {
                Some(("event: end", _)) => return updates,
                Some(("event: heartbeat", _)) => {}
                Some((id, data)) => {
                    let update: Value = serde_json::from_str(data).unwrap();
                    let own = update["position"]
                        .as_str()
                        .map_or(update["revision"].to_string(), str::to_owned);
                    assert_eq!(id, format!("id: {own}"));
                    updates.push(update);
                }
                None => panic!("{message}"),
            }
        }
    }
    updates
}

#[test]
fn a_stream_that_is_broken_and_resumed_equals_a_final_scan() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", json!(["Åse", "Bo", { "bot": "greedy" }, "Dina"]));
    let mut seen: Vec<Value> = Vec::new();
    for resumes_by_header in [false, false, true, true] {
        let (since, header) = match resumes_by_header {
            true => (0, format!("last-event-id: {}", seen.len())),
            false => (seen.len(), "accept: text/event-stream".into()),
        };
        let route = format!("GET /games/g/stream?since={since}&token={}", tokens[0]);
        let mut stream = server.connect();
        stream.send(&head(&route, "", &header)).unwrap();
        assert_eq!(stream.answer().unwrap().content_type, "text/event-stream");
        server.step("g", &tokens);
        seen.extend(updates(&mut stream, 1));
    }
    let mut stream = server.connect();
    stream.call(&format!("GET /games/g/stream?since={}", seen.len()), OPERATOR, "").unwrap();
    wait_until(|| server.step("g", &tokens));
    seen.extend(updates(&mut stream, usize::MAX));
    assert_eq!(stream.chunk().unwrap(), "");

    let scan = |since| server.get(&format!("/games/g/events?since={since}"), &tokens[1]).json(200);
    assert_eq!(scan(0)["updates"], json!(seen));
    assert_eq!(scan(50)["updates"], json!(seen[50..]));
}

#[test]
fn a_follower_is_told_of_an_abandonment() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, "");
    let tokens = server.create("g", people());
    let mut stream = server.connect();
    stream.call("GET /games/g/stream", &tokens[0], "").unwrap();
    server.post("/games/g/abandon", OPERATOR, &json!({ "reason": "rain" })).json(200);
    let notice = &updates(&mut stream, usize::MAX)[0]["notice"];
    assert_eq!(*notice, json!({ "kind": "abandon", "reason": "rain" }));
}
