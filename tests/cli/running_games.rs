//! No command shows the cards of a live game that is running, unless it is asked to.

use amerikaner_replay::bots::{Bot, Turn};
use amerikaner_replay::log::{Change, GameLog, Header, Player, Setup};
use amerikaner_replay::paper::HouseRules;
use amerikaner_replay::{Deals, Rules, Seed};

use crate::support::{Scratch, assert_contains};

const SHOWING: [&str; 7] = [
    "replay g.amlog",
    "replay g.amlog --seat 2",
    "replay g.amlog --json",
    "replay g.amlog --json --views --until 0",
    "bot explain g.amlog --step 0",
    "report g.amlog --out g.html",
    "export g.amlog --out -",
];

fn live(deals: Deals) -> GameLog {
    let mut setup = Setup::new("g", Rules::STANDARD, deals);
    setup.players[1] = Player::bot("greedy".parse::<Bot>().unwrap().pin());
    GameLog::new(Header::live(setup, Seed::for_simulation(2))).unwrap()
}

#[test]
fn the_cards_take_a_flag_until_the_game_is_over() {
    let (scratch, mut log) = (Scratch::new(), live(Deals::Seeded(Seed::for_simulation(1))));
    log.append(&Turn::of(&log).unwrap().decide(&[]).unwrap().into()).unwrap();
    scratch.write_log("g.amlog", &[], &[&log]);
    for command in SHOWING {
        let printed = scratch.run(command, 2);
        assert_contains(&printed.stderr, "--include-running");
        assert_eq!(printed.stdout, "", "{command}");
        scratch.run(&format!("{command} --include-running"), 0);
    }
    log.append(&Change::Abandon { reason: "rain".into() }.into()).unwrap();
    scratch.write_log("g.amlog", &[], &[&log]);
    for command in SHOWING {
        scratch.run(command, 0);
    }
}

#[test]
fn a_running_sheet_has_no_cards_to_hide() {
    let (scratch, mut log) = (Scratch::new(), live(Deals::Given));
    log.append(&Change::Paper(HouseRules::default()).into()).unwrap();
    scratch.write_log("g.amlog", &[], &[&log]);
    assert_contains(&scratch.run("replay g.amlog", 0).stdout, "real cards");
}
