//! `verify` tells of rulings, changes of player and abandonments.

use amerikaner_replay::log::{Change, GameLog, Header, LogWriter, Ruling, Setup, Verdict};
use amerikaner_replay::{Deals, Points, Rules, Seat};
use serde_json::json;

use crate::samples;
use crate::schemas::{assert_described, validator};
use crate::support::{Scratch, assert_contains, column, json_lines};

/// A log of games that have these entries and no moves.
fn log_of(games: &[(&str, Vec<Change>)]) -> Scratch {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    for (id, changes) in games {
        let setup = Setup::new(*id, Rules::STANDARD, Deals::Original(1));
        let mut log = GameLog::new(Header::simulated(setup)).unwrap();
        changes.iter().for_each(|change| _ = log.append(&change.clone().into()).unwrap());
        writer.game(&log).unwrap();
    }
    let scratch = Scratch::new();
    scratch.write("log.amlog", writer.finish().unwrap());
    scratch
}

fn bonus() -> Change {
    let (seat, points) = (Seat::new(2).unwrap(), Points::from_quarters(240));
    Change::Ruling(Ruling::new(Verdict::Adjust { seat, points }, "Liv", "a gift\u{202e}"))
}

#[test]
fn each_kind_is_counted_and_listed() {
    let scratch = Scratch::with("demo.jsonl", &samples::every_kind_of_entry());
    let report = scratch.verify("demo.jsonl --no-bots", 0);
    let (all, listed) = (&report["interventions"], &report["interventions"]["listed"]);
    assert_eq!([&all["rulings"], &all["playerChanges"], &all["abandonments"]], [2, 1, 1]);
    assert_eq!(column(listed, "kind"), json!(["player", "adjust", "abandon", "void"]));
    assert_eq!(column(listed, "entry"), json!([3, 7, 8, 9]));
    assert_eq!(column(listed, "step"), json!([1, 4, 4, 4]));
    assert_eq!(column(listed, "points"), json!([null, -2.5, null, null]));
    assert_eq!([&listed[0]["successor"], &listed[2]["reason"]], ["Ola", "fire drill"]);
    assert_described("verify-report", &[report]);

    let english = scratch.run("verify demo.jsonl --no-bots", 0).stdout;
    assert_contains(&english, "demo.jsonl: game demo, step 1: Ola took over seat 1 from ");
    assert_contains(&english, "Rulings: 2. Changes of player: 1. Abandonments: 1.\n");
    let norwegian = scratch.run("verify demo.jsonl --no-bots --lang no", 0).stdout;
    assert_contains(&norwegian, "kamp demo, steg 4: kampen ble avbrutt: fire drill");
    assert_contains(&norwegian, "Avgjørelser: 2. Spillerbytter: 1. Avbrutte kamper: 1.\n");
}

#[test]
fn a_game_without_any_says_nothing_of_them() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    assert!(!scratch.run("verify game.jsonl", 0).stdout.contains("Rulings"));
    let none = json!({ "rulings": 0, "playerChanges": 0, "abandonments": 0, "shown": 0, "newPhones": 0, "listed": [] });
    assert_eq!(scratch.verify("game.jsonl", 0)["interventions"], none);
}

#[test]
fn the_list_has_a_limit_and_the_counts_have_none() {
    let scratch = log_of(&[("a", vec![bonus(); 1]), ("b", vec![bonus(); 1200])]);
    let all = &scratch.verify("log.amlog", 0)["interventions"];
    assert_eq!((&all["rulings"], all["listed"].as_array().unwrap().len()), (&json!(1201), 1000));
    let text = scratch.run("verify log.amlog", 0).stdout;
    assert_contains(&text, r"game a, step 0: ruling by Liv: +60 points for seat 2: a gift\u{202e}");
    assert_contains(&text, "Not listed: 201.");
}

#[test]
fn allow_abandoned_still_refuses_a_running_game() {
    let abandon = Change::Abandon { reason: "rain".into() };
    let scratch = log_of(&[("left", vec![abandon]), ("open", vec![])]);
    let refused = |flags| column(&scratch.verify(flags, 1)["findings"], "game");
    assert_eq!(refused("log.amlog --require-finished"), json!(["left", "open"]));
    assert_eq!(refused("log.amlog --require-finished --allow-abandoned"), json!(["open"]));
    scratch.verify("log.amlog --require-finished --allow-abandoned --game left", 0);
}

#[test]
fn a_look_at_the_cards_is_listed_and_changes_nothing() {
    let over = vec![Change::Shown, Change::Abandon { reason: "rain".into() }];
    let old = log_of(&[("a", over.clone())]);
    let scratch = log_of(&[("a", [over, vec![Change::Shown]].concat())]);
    scratch.write("old.amlog", old.read("log.amlog"));
    scratch.write("league/league.toml", "");
    scratch.run("export log.amlog --out league/log.jsonl", 0);
    scratch.run("export league/log.jsonl --out again.amlog", 0);
    assert_eq!(scratch.read("again.amlog"), scratch.read("log.amlog"));
    assert_eq!(scratch.list("log.amlog")[0]["status"], "abandoned");

    let report = scratch.verify("league --against old.amlog", 0);
    let all = &report["interventions"];
    assert_eq!([&all["rulings"], &all["shown"]], [0, 2]);
    assert_eq!(column(&all["listed"], "kind"), json!(["shown", "abandon", "shown"]));
    assert_described("verify-report", &[report]);
    let lines = json_lines(&scratch.run("export log.amlog --out -", 0).stdout);
    assert!(lines.iter().all(|line| validator("log-line").is_valid(line)), "{lines:?}");
    assert_contains(&scratch.run("verify log.amlog", 0).stdout, "Looks at the cards: 2.");
    assert_contains(&scratch.run("replay log.amlog", 0).stdout, "The operator asked to see");
    assert_contains(&scratch.run("replay log.amlog --lang no", 0).stdout, "Operatøren ba om");
}
