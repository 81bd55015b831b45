//! An evening of 40 phones: how long each draw takes with a third of them asleep, and `verify` beside the same evening unsigned.
//! With `-- FILE.amlog`, one phone's witness file is kept there.

#[allow(dead_code, reason = "the server's tests use the rest")]
#[path = "../tests/server/client.rs"]
mod client;
#[path = "../tests/server/phone.rs"]
mod phone;
mod support;

use amerikaner_replay::log::{Change, GameLog, LogWriter};
use amerikaner_replay::verify::{Audit, Item, Options, Source};
use client::Connection;
use phone::{Phone, play_out};
use serde_json::{Value, json};
use support::server::{Server, TOKEN};
use support::{median, run, seconds, text};

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let (store, file) = (scratch.path().join("club"), scratch.path().join("cup.amlog"));
    let server = Server::start(&store);
    let call = |route: &str, body: Value| {
        let answer = Connection::open(server.address)
            .unwrap()
            .call(route, TOKEN, &body.to_string())
            .unwrap();
        answer.json(answer.status.clamp(200, 201))
    };
    call("POST /tournaments", json!({ "name": "cup", "regler": { "antallRunder": 14 } }));
    let field = Vec::from_iter((0..40).map(|number| json!({ "name": format!("Player {number}") })));
    call("POST /tournaments/cup/check-in", json!({ "players": field }));
    let links = call("GET /tournaments/cup/links", json!({}))["players"].take();
    let links = links.as_array().unwrap().iter();
    let mut phones = Vec::from_iter(links.map(|link| Phone::new(server.address, &link["token"])));
    phones.iter_mut().for_each(|phone| drop(phone.give_key().json(200)));
    for round in 1..=3 {
        std::thread::scope(|scope| {
            phones[..27].iter_mut().for_each(|phone| drop(scope.spawn(|| phone.attend(false))));
            std::thread::sleep(std::time::Duration::from_millis(50));
            let mut drawn = Value::Null;
            let taken = seconds(|| drawn = call("POST /tournaments/cup/draw", json!({})));
            println!(
                "draw {round}: {taken:.2} s, with {} of 40 phones",
                drawn["phones"].as_array().unwrap().len()
            );
        });
        play_out(&mut phones);
    }
    run(&["tournament", "close", text(&store), "--name", "cup", "--out", text(&file)]);
    let evidence = std::fs::read(file).unwrap();
    if let Some(path) = std::env::args().find(|word| word.ends_with(".amlog")) {
        std::fs::write(path, phones[0].witness.file(&evidence)).unwrap();
    }

    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let files = [true, false].map(|is_signed| games_of(&evidence, is_signed));
    let verify = |file: &Vec<u8>| {
        seconds(|| {
            let mut audit = Audit::new(Options::default());
            audit.check(Source::reader("games.amlog", &file[..]), |_| ());
            assert!(audit.finish().is_ok());
        })
    };
    let rounds = [(); 21].map(|()| files.each_ref().map(verify));
    let [signed, unsigned] = [0, 1].map(|column| median(&rounds.map(|round| round[column])));
    println!(
        "verify: {:.1} ms signed, {:.1} ms unsigned, {:.2} times",
        signed * 1e3,
        unsigned * 1e3,
        signed / unsigned
    );
}

/// The evening's games alone, as they are or as programs with no key would have played them.
fn games_of(evidence: &[u8], is_signed: bool) -> Vec<u8> {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    let copy = |item| {
        let Item::Game(game) = item else { return Ok(()) };
        let log = game.log.unwrap();
        let mut copy = GameLog::new(log.header().clone()).unwrap();
        for (mut entry, _) in
            log.entries().filter(|(it, _)| is_signed || !matches!(it.change, Change::Key { .. }))
        {
            entry.signed.take_if(|_| !is_signed);
            copy.append(&entry).unwrap();
        }
        writer.game(&copy)
    };
    Source::reader("cup.amlog", evidence).try_for_each(copy).unwrap();
    writer.finish().unwrap()
}
