//! Joins a table of friends, takes part in its shuffle, signs every move, and saves a witness file.
//!
//! ```sh
//! cargo run --example witness -- http://127.0.0.1:8080 TABLE INVITATION NAME
//! amerikaner-replay verify TABLE.amlog
//! ```
//!
//! It passes when it can, and otherwise makes the first legal move. `ureq` needs its feature `rustls` for HTTPS.

use std::error::Error;
use std::time::Duration;

use amerikaner_replay::Seed;
use amerikaner_replay::witness::Witness;
use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [server, table, invitation, name] = &arguments[..] else {
        return Err("give the server, the table's id, its invitation and your name".into());
    };
    Ok(std::fs::write(format!("{table}.amlog"), play(server, table, invitation, name)?)?)
}

fn get(address: &str, token: &str) -> Outcome<Vec<u8>> {
    let request = ureq::get(address).header("authorization", format!("Bearer {token}"));
    Ok(request.call()?.body_mut().read_to_vec()?)
}

fn post(address: &str, token: &str, body: &Value) -> Outcome<Value> {
    let request = ureq::post(address).header("authorization", format!("Bearer {token}"));
    Ok(serde_json::from_slice(&request.send(body.to_string())?.body_mut().read_to_vec()?)?)
}

/// Gives the witness file.
pub fn play(server: &str, table: &str, invitation: &str, name: &str) -> Outcome<Vec<u8>> {
    let (lobby, game) = (format!("{server}/tables/{table}"), format!("{server}/games/{table}"));
    let mut witness = Witness::new(Seed::random()?);
    let seated =
        post(&format!("{lobby}/join"), invitation, &json!({ "name": name, "key": witness.key() }))?;
    let token = seated["token"].as_str().ok_or("no token")?;
    loop {
        let has_started = serde_json::from_slice::<Value>(&get(&lobby, token)?)?["started"] == true;
        witness.hear(&post(&format!("{lobby}/chance"), token, &witness.chance())?)?;
        if has_started {
            break;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    loop {
        let seen: Value = serde_json::from_slice(&get(&format!("{game}/view"), token)?)?;
        witness.see(&seen, &[])?;
        if seen["status"] != "running" {
            return Ok(witness.file(&get(&format!("{game}/file"), token)?));
        }
        let Some(handling) = first_move(&seen) else {
            std::thread::sleep(Duration::from_millis(20));
            continue;
        };
        let revision = &seen["revision"];
        let mut body = json!({ "handling": handling, "revision": revision, "commandId": revision.to_string() });
        body["signature"] = json!(witness.sign(&seen, &body)?);
        match post(&format!("{game}/actions"), token, &body) {
            // Another seat has asked for the next round first.
            Err(error) if matches!(error.downcast_ref(), Some(ureq::Error::StatusCode(409))) => {}
            answer => drop(answer?),
        }
    }
}

fn first_move(seen: &Value) -> Option<Value> {
    let (legal, seat) = (&seen["lovlige"], &seen["visning"]["deg"]);
    Some(match legal["fase"].as_str()? {
        "BUDRUNDE" => json!({ "type": "BUD", "spiller": seat, "bud": "PASS" }),
        "SPILL" => json!({ "type": "SPILL", "spiller": seat, "kort": legal["kort"][0] }),
        _ => json!({ "type": "NESTE" }),
    })
}
