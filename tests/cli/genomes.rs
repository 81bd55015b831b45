//! Which genomes an export carries, and which of them an audit finds.

use amerikaner_replay::Seat;
use amerikaner_replay::bots::Bot;
use amerikaner_replay::log::{Change, Clock, Entry, LogWriter, Player};
use serde_json::{Value, json};

use crate::logs::{evolved, greedy, new_game, played};
use crate::support::{Scratch, json_lines};

/// The kinds of an export's records, headers and trailer.
fn parts(scratch: &Scratch, arguments: &str) -> Value {
    let log = scratch.run(&format!("export {arguments} --include-running --out -"), 0).stdout;
    let parts = json_lines(&log).into_iter().filter(|line| line.get("format").is_some());
    parts.map(|line| line["kind"].clone()).collect()
}

#[test]
fn an_export_has_the_genomes_that_its_games_pin_each_once_before_its_first_game() {
    let (scratch, bot, unused) = (Scratch::new(), evolved(), "neat".parse::<Bot>().unwrap());
    let (mut later, mut timed) = (new_game("later", 1, None), new_game("timed", 1, None));
    let player = Player::bot(bot.pin());
    later.append(&Change::Player { seat: Seat::default(), player }.into()).unwrap();
    let mut clock = Entry::from(Change::Clock(Clock::new(1000, bot.pin())));
    clock.time = Some(1);
    timed.append(&clock).unwrap();
    let genomes = [&unused, &bot, &bot].map(|bot| bot.genome().unwrap().clone());
    let games = [&greedy("none", 1), &new_game("first", 1, Some(&bot)), &later, &timed];
    scratch.write_log("all.amlog", &genomes, &games);

    assert_eq!(
        parts(&scratch, "all.amlog"),
        json!(["game", "genome", "game", "game", "game", "end"])
    );
    assert_eq!(parts(&scratch, "all.amlog --game none"), json!(["game", "end"]));
    for id in ["first", "later", "timed"] {
        assert_eq!(
            parts(&scratch, &format!("all.amlog --game {id}")),
            json!(["genome", "game", "end"])
        );
    }
}

#[test]
fn a_genome_just_after_its_game_is_found_and_is_not_lost() {
    let (scratch, bot) = (Scratch::new(), evolved());
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    writer.game(&played("before", 1, &bot)).unwrap();
    writer.record(bot.genome().unwrap()).unwrap();
    writer.game(&played("after", 2, &bot)).unwrap();
    scratch.write("late.amlog", writer.finish().unwrap());
    scratch.verify("late.amlog --bots", 0);
    assert_eq!(parts(&scratch, "late.amlog --game before"), json!(["game", "genome", "end"]));
    scratch.run("import late.amlog --store club", 0);
    scratch.verify("club --bots", 0);
}
