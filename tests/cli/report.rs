//! `report`: the file, and the data in it. `tools/web/report.test.js` tests the page in a browser.

use std::fs::File;
use std::process::Command;

use amerikaner_replay::log::{Change, GameLog, Header, LogWriter, Player, Ruling, Setup, Verdict};
use amerikaner_replay::{Deals, Points, Rules, Seat, Seed};
use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, assert_contains, column, run};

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

#[test]
fn each_step_has_a_frame_with_its_rule_in_both_languages() {
    let data = report(&Scratch::with("game.jsonl", &samples::finished()), "game.jsonl", 0);
    let steps: Vec<_> = frames(&data).iter().filter_map(|frame| frame["step"].as_u64()).collect();
    assert_eq!(steps, (0..52).collect::<Vec<_>>());
    let lead = &frames(&data)[5];
    assert_eq!(lead["text"], json!({ "en": "Kari plays ♥A.", "no": "Kari legger ♥A." }));
    assert_contains(lead["move"]["rule"]["en"].as_str().unwrap(), "REGLER.md § ");
    assert_eq!(
        column(&data["checks"]["levels"], "held"),
        json!([true, false, false, false, false])
    );
}

#[test]
fn an_illegal_move_ends_the_page_with_its_reason_also_from_standard_input() {
    let scratch = Scratch::with("game.jsonl", &samples::illegal());
    let mut command = scratch.command("report - --out page.html --lang no");
    let printed = run(command.stdin(File::open(scratch.path("game.jsonl")).unwrap()), 1);
    assert_contains(&printed.stderr, "card-not-in-hand");
    let data = data_of(&scratch.read_text("page.html"));
    let last = frames(&data).last().unwrap();
    assert_eq!((&data["lang"], &last["step"]), (&json!("no"), &json!(9)));
    assert_contains(last["fault"]["message"]["en"].as_str().unwrap(), "♥A is not in the player's");
    assert_contains(last["fault"]["message"]["no"].as_str().unwrap(), "har ikke ♥A");
    assert_eq!(data["checks"]["findings"], json!([last["fault"]]));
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
    assert_eq!(report(&scratch, "imported.jsonl", 0)["status"], "running");
}

#[test]
fn hindsight_accounts_for_every_trick_between_best_play_and_the_result() {
    let scratch = Scratch::with("game.jsonl", &samples::recorded("match-6p-t25"));
    let data = report(&scratch, "game.jsonl", 0);
    let mut costly = 0;
    for round in frames(&data).chunk_by(|a, b| a["table"]["round"] == b["table"]["round"]) {
        let end = &round.last().unwrap()["table"];
        let declares = |seat: &Value| *seat == end["declarer"] || *seat == end["secretPartner"];
        let mut expected = None;
        for frame in round.iter().filter(|frame| !frame["hindsight"].is_null()) {
            let best = frame["hindsight"]["rows"][0]["tricks"].as_i64().unwrap();
            let cost = frame["hindsight"]["cost"].as_i64().unwrap();
            let for_declarer = |own| if declares(&frame["move"]["seat"]) { own } else { 8 - own };
            assert_eq!(expected.unwrap_or(for_declarer(best)), for_declarer(best), "{frame}");
            expected = Some(for_declarer(best - cost));
            costly += cost;
        }
        let side = (0..6).filter(|&seat| declares(&json!(seat)));
        let taken: i64 = side.map(|seat| end["seats"][seat]["tricks"].as_i64().unwrap()).sum();
        assert_eq!(expected.unwrap_or(0), taken);
    }
    assert!(costly > 0);
}

fn simulate_bots(scratch: &Scratch) {
    let rules = r#"--rules {"antallRunder":2}"#;
    scratch.run(
        &format!("simulate --games 1 --seed 1 {rules} --bots pimc:fast,greedy --out bots.amlog"),
        0,
    );
}

#[test]
fn a_bot_shows_its_candidates_and_can_be_audited() {
    let scratch = Scratch::new();
    simulate_bots(&scratch);
    let data = report(&scratch, "bots.amlog --bots", 0);
    assert_eq!(column(&data["checks"]["levels"], "held"), json!([true, true, true, false, false]));
    let moves = frames(&data).iter().filter(|frame| !frame["move"].is_null());
    assert!(moves.clone().all(|frame| frame["reasons"]["outcome"] == "agrees"));
    let weighed = moves.clone().find(|frame| !frame["reasons"]["candidates"][1].is_null()).unwrap();
    assert_eq!(weighed["reasons"]["candidates"][0]["move"], weighed["move"]["made"]);
}

#[test]
fn a_very_long_game_keeps_its_end() {
    let scratch = Scratch::new();
    save(&scratch, "long.amlog", &live_game(20_098));
    let data = report(&scratch, "long.amlog --include-running", 0);
    assert_eq!((&data["omitted"], frames(&data).len()), (&json!(100), 20_000));
    assert_eq!(column(&data["notices"], "entry"), json!([20_099, 20_100]));
}

#[test]
fn bad_arguments_are_named_and_write_nothing() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    for (arguments, named) in [
        ("game.jsonl --out game.jsonl", ".html"),
        ("game.jsonl --game other --out page.html", "no game"),
        ("missing.jsonl --out page.html", "missing.jsonl"),
        ("game.jsonl --out missing/page.html", "cannot write"),
    ] {
        assert_contains(&scratch.run(&format!("report {arguments}"), 2).stderr, named);
    }
    assert!(!scratch.path("page.html").exists());
}

#[test]
#[ignore = "needs Chromium, Node.js and `npm ci` in tools/web"]
fn the_page_works_in_chromium() {
    let scratch = Scratch::with("illegal.jsonl", &samples::illegal());
    scratch.run("report illegal.jsonl --out illegal.html", 1);
    let mut marked = live_game(2);
    marked.append(&Change::Abandon { reason: MARKUP.into() }.into()).unwrap();
    save(&scratch, "markup.amlog", &marked);
    scratch.run("report markup.amlog --out markup.html", 0);
    simulate_bots(&scratch);
    scratch.run("report bots.amlog --out bots.html", 0);
    for seats in [3, 5, 6] {
        let rules = format!(r#"--rules {{"antallRunder":1,"antallSpillere":{seats}}}"#);
        scratch.run(&format!("simulate --games 1 --seed 1 {rules} --out {seats}.amlog"), 0);
        scratch.run(&format!("report {seats}.amlog --out {seats}.html --lang no"), 0);
    }
    let mut node = Command::new("node");
    node.args(["--test", "tools/web/report.test.js"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    run(node.env("REPORT_PAGES", scratch.path("")), 0);
}
