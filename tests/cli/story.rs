//! What the organizer did, and every bot that played, can be read without an audit.

use serde_json::{Value, json};

use crate::schemas::validator;
use crate::support::{Scratch, assert_contains, column};
use crate::tournament::{COMMIT, START, with_roster};

const EXPERT: &str = "expert v1 (worlds=16,without=spoiling)";

fn faults() -> Scratch {
    Scratch::with_copy_of("tests/cli/data/faults")
}

fn bot_names(lists: &Value) -> Value {
    lists.as_array().unwrap().iter().map(|bots| column(bots, "name")).collect()
}

#[test]
fn replay_tells_a_tournament_with_times_in_both_languages() {
    let scratch = faults();
    let told = scratch.run("replay swapped-names/evening.amlog", 1).stdout;
    for part in [
        "2026-12-31 04:43:01 UTC  Per (id p306ef45d1b) is renamed to Åse.",
        "nm-r1-t1: Kari, Per, Ola, Åse",
        "--game",
    ] {
        assert_contains(&told, part);
    }
    let told = scratch.run("replay bots-in-disguise --lang no", 0).stdout;
    assert_contains(
        &told,
        &format!("Ola (id 1) spilles nå av boten {EXPERT} i stedet for et menneske."),
    );
    assert_contains(told.split_once("Sluttresultat").unwrap().1, "1  Åse");

    let acts = scratch.run("replay bots-in-disguise --json", 0).json_lines();
    let validator = validator("act");
    acts.iter().for_each(|act| assert!(validator.is_valid(act), "{act}"));
    assert_eq!(
        column(&json!(acts[4..]), "kind"),
        json!([
            "check-in",
            "bot-change",
            "roll-call",
            "draw",
            "bot-change",
            "roll-call",
            "draw",
            "closing",
            "seal"
        ])
    );
}

#[test]
fn a_tournaments_only_game_is_still_given_to_those_who_ask_for_a_game() {
    let scratch = faults();
    for options in ["--json", "--seat 1", "--until 3"] {
        let replay = |game| {
            scratch.run(&format!("replay three-fridays/oslo.amlog {options} {game}"), 0).stdout
        };
        assert_eq!(replay(""), replay("--game fredag-r1-t1"));
    }
    assert_contains(&scratch.run("replay three-fridays/oslo.amlog", 0).stdout, "Final standings");
    assert_contains(&scratch.run("replay bots-in-disguise --seat 1", 2).stderr, "--game");
}

#[test]
fn a_bot_is_named_in_each_game_that_it_plays() {
    let scratch = faults();
    let ola = format!("Ola [bot: {EXPERT}]");
    assert_contains(&scratch.run("list bots-in-disguise", 0).stdout, &ola);
    let rows = scratch.list("bots-in-disguise");
    assert_eq!(bot_names(&rows[1]["bots"]), json!([["random"], [], ["master"], ["expert"]]));
    let replay = |game| scratch.run(&format!("replay bots-in-disguise --game {game}"), 0).stdout;
    assert_contains(&replay("nm-r1-t1"), &format!("Seat 1: {ola}"));
    assert_contains(&replay("nm-r2-t1"), "Kari [bot: random v1] takes over from Kari (new phone)");
    scratch.run("report bots-in-disguise --game nm-r1-t1 --out game.html", 0);
    assert_contains(&scratch.read_text("game.html"), &format!("Plass 2: {ola}"));
}

#[test]
fn a_bot_is_named_in_every_table_of_standings() {
    let scratch = faults();
    for command in ["standings", "standings --name nm", "season"] {
        let run =
            |format| scratch.run(&format!("tournament {command} bots-in-disguise {format}"), 0);
        let standings = run("--json").json()["standings"].take();
        let bots_of = |name| {
            let player = standings.as_array().unwrap().iter().find(|player| player["name"] == name);
            player.unwrap()["bots"].clone()
        };
        assert_eq!(
            bots_of("Åse"),
            json!([{ "name": "master", "version": 1, "settings": "worlds=3" }])
        );
        assert_eq!(column(&bots_of("Ola"), "name"), json!(["expert"]), "{command}");
        assert_contains(&run("").stdout, EXPERT);
        let csv = run("--csv").stdout;
        let lines: Vec<_> = csv.lines().collect();
        assert!(
            lines[0].ends_with(",bots") && lines[1].ends_with(",master v1 (worlds=3)"),
            "{csv}"
        );
    }
}

#[test]
fn a_bot_that_gave_the_seat_back_is_still_listed() {
    let scratch = with_roster(4, "");
    scratch.run(&format!("{COMMIT} --rounds 1"), 0);
    scratch.run(&format!("{START} 7"), 0);
    let substitute = "tournament substitute club --game cup-r1-t1 --seat 1 --by Liv --why ill";
    scratch.run(&format!("{substitute} --player Eva --bot greedy"), 0);
    scratch.run(&format!("{substitute} --player Eva"), 0);
    assert_contains(&scratch.run("list club", 0).stdout, "Eva [earlier, bot: greedy v1]");
    assert_contains(
        &scratch.run("replay club --include-running", 0).stdout,
        "Eva takes over from Eva [bot: greedy v1]",
    );
}

#[test]
fn a_fixed_schedule_takes_only_substitutes_that_do_fixed_work() {
    let scratch = with_roster(4, "greedy");
    scratch.run(&format!("{COMMIT} --rounds 1"), 0);
    scratch.run(&format!("{START} 7"), 0);
    for door in ["tournament substitute --by Liv --why ill", "game seat"] {
        let seat = |bot, status| {
            scratch.run(&format!("{door} club --game cup-r1-t1 --seat 1 --bot {bot}"), status)
        };
        assert_contains(&seat("pimc:ms=1", 2).stderr, "fixed work");
        assert_contains(&seat("pimc:nodes=1000", 2).stderr, "fixed work");
        seat("pimc", 0);
    }
    assert_eq!(bot_names(&scratch.list("club")[0]["bots"])[1], json!(["greedy", "pimc"]));
}

#[test]
fn games_of_tournaments_with_one_name_are_no_copies() {
    let table = faults()
        .run("tournament standings three-fridays three-fridays/oslo.amlog --json", 0)
        .json();
    assert_eq!(column(&table["standings"], "games"), json!(vec![1; 12]));
}
