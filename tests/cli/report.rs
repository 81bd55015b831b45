//! `report`: the file, and the data in it.

mod browsers;
mod faults;
mod hindsight;
mod one_seat;

use std::fs::File;

use amerikaner_replay::log::{Change, GameLog, Header, LogWriter, Player, Ruling, Setup, Verdict};
use amerikaner_replay::{Deals, Points, Rules, Seat, Seed};
use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, assert_contains, column};

const MARKUP: &str = "</script><!--<script><img src=x onerror=alert(1)>@DATA@";

fn secrets() -> [Seed; 2] {
    [Seed::for_simulation(1), Seed::for_simulation(2)]
}

/// A live game that is still running, with markup in every text that a user can write.
fn live_game(moves: usize) -> GameLog {
    let [seed, key] = secrets();
    let mut setup = Setup::new(MARKUP, Rules::STANDARD, Deals::Seeded(seed));
    setup.players[0] = Player::named(MARKUP);
    setup.players[1] = Player::named("W".repeat(256));
    let mut log = GameLog::new(Header::live(setup, key)).unwrap();
    for _ in 0..moves {
        log.append(&log.game().legal().actions()[0].into()).unwrap();
    }
    let seat = Seat::new(2).unwrap();
    let ruling = Ruling::new(Verdict::Adjust { seat, points: Points::whole(-5) }, MARKUP, MARKUP);
    log.append(&Change::Ruling(ruling).into()).unwrap();
    log.append(&Change::Player { seat, player: Player::named("Åse") }.into()).unwrap();
    log
}

fn save(scratch: &Scratch, name: &str, log: &GameLog) {
    let mut writer = LogWriter::new(File::create(scratch.path(name)).unwrap()).unwrap();
    writer.game(log).unwrap();
    writer.finish().unwrap();
}

/// Writes `page.html`, and returns the data in it.
#[track_caller]
fn report(scratch: &Scratch, arguments: &str, status: i32) -> Value {
    scratch.run(&format!("report {arguments} --out page.html"), status);
    data_of(&scratch.read_text("page.html"))
}

fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn frames(data: &Value) -> &[Value] {
    data["frames"].as_array().unwrap()
}

/// The text with this id, or the texts of a list of ids, in English and in Norwegian.
#[track_caller]
fn said(data: &Value, ids: &Value) -> [String; 2] {
    let ids = ids.as_array().cloned().unwrap_or(vec![ids.clone()]);
    [0, 1].map(|lang| {
        let text =
            |id: &Value| data["texts"][id.as_u64().unwrap() as usize][lang].as_str().unwrap();
        Vec::from_iter(ids.iter().map(text)).join(" ")
    })
}

fn simulate_bots(scratch: &Scratch, bots: &str, rounds: u32) {
    let rules = format!(r#"--rules {{"antallRunder":{rounds}}}"#);
    scratch.run(&format!("simulate --games 1 --seed 1 {rules} --bots {bots} --out bots.amlog"), 0);
}

#[test]
fn each_step_has_a_frame_with_its_rule_in_both_languages() {
    let data = report(&Scratch::with("game.jsonl", &samples::finished()), "game.jsonl", 0);
    let steps: Vec<_> = frames(&data).iter().filter_map(|frame| frame["step"].as_u64()).collect();
    assert_eq!(steps, (0..52).collect::<Vec<_>>());
    let lead = &frames(&data)[5];
    assert_eq!(said(&data, &lead["text"]), ["Kari plays ♥A.", "Kari legger ♥A."]);
    assert_contains(&said(&data, &lead["move"]["rule"])[0], "REGLER.md § ");
    assert_eq!(
        column(&data["checks"]["levels"], "held"),
        json!([true, false, false, false, false])
    );
}

#[test]
fn the_summary_has_the_result_each_round_and_every_ruling() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    let data = report(&scratch, "game.jsonl", 0);
    assert_eq!(
        said(&data, &data["result"]),
        ["Kari won with 50 points.", "Kari vant med 50 poeng."]
    );
    let round = &data["rounds"][0];
    assert_eq!(said(&data, &round["side"]), ["Kari alone", "Kari alene"]);
    assert_eq!(said(&data, &round["tally"]), ["Bid SOLO, took 12", "Bød SOLO, tok 12"]);
    assert_eq!((&round["totals"], &data["adjustments"]), (&json!([0, 0, 50, 0]), &json!(null)));

    let mut log = live_game(2);
    log.append(&Change::Revoke { seat: None }.into()).unwrap();
    save(&scratch, "live.amlog", &log);
    let data = report(&scratch, "live.amlog --include-running", 0);
    assert_eq!(column(&data["notices"], "entry"), json!([3, 4]));
    assert_eq!(said(&data, &data["notices"][1]["text"])[0], "Åse takes over from seat 3.");
    assert_eq!(data["adjustments"], json!([0, 0, -5, 0]));
}

#[test]
fn the_last_pass_keeps_its_deal_and_the_next_deal_has_its_own_frame() {
    let scratch = Scratch::with("game.jsonl", &samples::recorded("all-pass-full-circle-4p-t30"));
    let data = report(&scratch, "game.jsonl", 0);
    let [pass, deal] = [&frames(&data)[4], &frames(&data)[5]];
    assert_eq!((&pass["step"], &pass["secrets"]), (&json!(3), &json!({})));
    assert_eq!(pass["view"]["budrunde"]["passet"], json!([true, true, true, true]));
    assert_eq!(said(&data, &pass["text"])[0], "seat 1 passes. All passed.");
    assert_eq!((&deal["step"], &deal["view"]["rundeNr"]), (&json!(null), &json!(1)));
    assert_eq!(said(&data, &deal["text"])[0], "Round 2, dealt by seat 2. The cards are dealt.");
    assert_eq!(said(&data, &data["rounds"][0]["tally"]), ["All passed", "Alle passet"]);
}

#[test]
fn a_running_live_game_must_be_asked_for_and_its_secrets_stay_out() {
    let scratch = Scratch::new();
    save(&scratch, "live.amlog", &live_game(2));
    assert_contains(
        &scratch.run("report live.amlog --out page.html", 2).stderr,
        "--include-running",
    );
    assert!(!scratch.path("page.html").exists());

    let data = report(&scratch, "live.amlog --include-running", 0);
    assert_eq!(data["id"], MARKUP);
    let page = scratch.read_text("page.html");
    assert!(secrets().iter().all(|secret| !page.contains(&secret.reveal()[..16])));
    assert_eq!((page.matches("</script").count(), page.matches("<!--").count()), (2, 0));

    scratch.write_lines("imported.jsonl", &samples::running());
    let data = report(&scratch, "imported.jsonl", 0);
    assert_contains(&said(&data, &data["result"])[0], "not finished");
}

#[test]
fn a_bot_gives_the_reasons_that_bot_explain_does_and_can_be_audited() {
    let scratch = Scratch::new();
    simulate_bots(&scratch, "pimc:fast,greedy", 1);
    let data = report(&scratch, "bots.amlog --bots", 0);
    assert_eq!(column(&data["checks"]["levels"], "held"), json!([true, true, true, false, false]));
    let moves: Vec<_> = frames(&data).iter().filter(|frame| !frame["move"].is_null()).collect();
    assert!(moves.iter().all(|frame| frame["reasons"]["outcome"] == "agrees"));
    let weighed = moves.iter().find(|frame| !frame["reasons"]["rows"][1].is_null()).unwrap();
    assert_eq!(weighed["reasons"]["rows"][0][0], weighed["move"]["made"]);
    for frame in moves.iter().step_by(4) {
        let explained = ["en", "no"].map(|lang| {
            let command =
                format!("bot explain bots.amlog --json --lang {lang} --step {}", frame["step"]);
            let sentences = scratch.run(&command, 0).json()["reasons"].take();
            serde_json::from_value::<Vec<String>>(sentences).unwrap().join(" ")
        });
        assert_eq!(said(&data, &frame["reasons"]["text"]), explained);
    }
}

#[test]
fn a_long_game_spends_its_work_on_the_deciding_cards_unless_all_is_asked_for() {
    let scratch = Scratch::new();
    simulate_bots(&scratch, "pimc:worlds=800:exact=0", 8);
    let is_skipped = |frame: &&Value| frame["reasons"]["outcome"] == "skipped";
    let data = report(&scratch, "bots.amlog", 0);
    let skipped: Vec<_> = frames(&data).iter().filter(is_skipped).collect();
    assert_contains(&said(&data, &skipped[0]["reasons"]["text"])[0], "in 800 deals");
    let is_turn = |frame: &Value| !frame["hindsight"]["turn"].is_null();
    let first_turn = frames(&data).iter().find(|frame| is_turn(frame)).unwrap();
    assert!(first_turn["step"].as_u64() < skipped[skipped.len() - 1]["step"].as_u64());
    assert!(!skipped.into_iter().any(is_turn));
    let whole = report(&scratch, "bots.amlog --all-reasons", 0);
    assert_eq!(frames(&whole).iter().filter(is_skipped).count(), 0);
}

#[test]
fn a_very_long_game_keeps_its_end() {
    let scratch = Scratch::new();
    save(&scratch, "long.amlog", &live_game(20_100));
    let data = report(&scratch, "long.amlog --include-running", 0);
    assert_eq!(data["omitted"], json!({ "moves": 100, "notices": 0 }));
    let steps: Vec<_> = frames(&data).iter().filter_map(|frame| frame["step"].as_u64()).collect();
    assert_eq!(steps, Vec::from_iter(100..20_100));
    assert_eq!(column(&data["notices"], "entry"), json!([20_101, 20_102]));
}

#[test]
fn a_flood_of_rulings_is_cut_and_counted_and_leaves_the_play_alone() {
    let (scratch, mut log) = (Scratch::new(), live_game(2));
    let verdict = Verdict::Adjust { seat: Seat::new(0).unwrap(), points: Points::whole(1) };
    for number in 0..1_500 {
        let ruling = Ruling::new(verdict, "Liv", format!("number {number}"));
        log.append(&Change::Ruling(ruling).into()).unwrap();
    }
    save(&scratch, "ruled.amlog", &log);
    let data = report(&scratch, "ruled.amlog --include-running", 0);
    assert_eq!(data["omitted"], json!({ "moves": 0, "notices": 502 }));
    assert_eq!((frames(&data).len(), &data["adjustments"]), (1_003, &json!([1_500, 0, -5, 0])));
    assert_contains(&said(&data, &data["notices"][999]["text"])[0], "number 1499");
    // The change of player is among those left out, and still holds.
    assert_eq!(said(&data, &data["lineups"][1][2])[0], "Åse");
}

#[test]
fn bad_arguments_are_named_and_write_nothing() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    for (arguments, named) in [
        ("game.jsonl --out game.jsonl", ".html"),
        ("game.jsonl --game other --out page.html", "no game"),
        ("game.jsonl --seat 4 --out page.html", "no seat 4"),
        ("game.jsonl --seat Per --out page.html", "from 0 to 5"),
        ("missing.jsonl --out page.html", "missing.jsonl"),
        ("game.jsonl --out missing/page.html", "cannot write"),
    ] {
        assert_contains(&scratch.run(&format!("report {arguments}"), 2).stderr, named);
    }
    assert!(!scratch.path("page.html").exists());
}
