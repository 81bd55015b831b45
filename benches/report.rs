//! The work, the memory and the size of `report`, for three heavy games. It reads `/proc`, as on Linux.

mod support;

use std::fs::{self, File};
use std::path::Path;

use amerikaner_replay::bots::Bot;
use amerikaner_replay::log::{Change, GameLog, Header, LogWriter, Player, Ruling, Setup, Verdict};
use amerikaner_replay::{Deals, Points, Rules, Seat, Seed};
use support::{bytes_in, median, run_measured, text};

const RUNS: usize = 3;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let measure = |what: &str, log: &GameLog, flags: &[&str]| {
        measure(what, log, flags, scratch.path());
    };
    let masters = game("master", 10_000, 2_100);
    measure("four `master`", &masters, &[]);
    measure("the same with --all-reasons", &masters, &["--all-reasons"]);
    measure("four `greedy` to 1,000 points", &game("greedy", 1_000, u64::MAX), &[]);

    let mut ruled = game("greedy", 100, u64::MAX);
    for number in 0..100_000 {
        let verdict = Verdict::Adjust { seat: Seat::new(0).unwrap(), points: Points::whole(1) };
        let ruling = Ruling::new(verdict, "the director", format!("ruling number {number}"));
        ruled.append(&Change::Ruling(ruling).into()).unwrap();
    }
    measure("100,000 rulings", &ruled, &[]);
}

/// A game of four of this bot, to its end or to so many actions.
fn game(bot: &str, target: u16, actions: u64) -> GameLog {
    let (bot, mut switches): (Bot, _) = (bot.parse().unwrap(), Rules::STANDARD.switches());
    switches.target = target;
    let deals = Deals::Seeded(Seed::for_simulation(1));
    let mut setup = Setup::new("bench", Rules::new(switches).unwrap(), deals);
    setup.players = vec![Player::bot(bot.pin()); 4];
    let mut log = GameLog::new(Header::simulated(setup)).unwrap();
    while log.actions() < actions {
        let entry = match (log.game().table().turn(), log.game().legal().actions().first()) {
            (Some(seat), _) => {
                bot.decide(&log.game().view(seat), &log.bot_key(seat)).unwrap().into()
            }
            (None, Some(&next)) => next.into(),
            (None, None) => break,
        };
        log.append(&entry).unwrap();
    }
    log
}

fn measure(what: &str, log: &GameLog, flags: &[&str], folder: &Path) {
    let (input, page) = (folder.join("game.amlog"), folder.join("game.html"));
    let mut writer = LogWriter::new(File::create(&input).unwrap()).unwrap();
    writer.game(log).unwrap();
    writer.finish().unwrap();
    let arguments = [&["report", text(&input), "--out", text(&page)], flags].concat();
    let (mut seconds, mut memory) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let before = childrens_cpu_seconds();
        memory.push(run_measured(&arguments).1);
        seconds.push(childrens_cpu_seconds() - before);
    }
    let html = fs::read_to_string(&page).unwrap();
    println!(
        "{what}, {} actions: {:.1} CPU seconds, {:.0} MB of memory, a page of {:.2} MB; {} bot moves with figures, {} without",
        log.actions(),
        median(&seconds),
        median(&memory),
        bytes_in(&page) as f64 / 1e6,
        html.matches(r#""rows":[[""#).count(),
        html.matches(r#""outcome":"skipped""#).count(),
    );
}

/// The user and system time of all the children that have ended.
fn childrens_cpu_seconds() -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let after_name = stat.rsplit_once(") ").unwrap().1.split(' ');
    after_name.skip(13).take(2).map(|it| it.parse::<f64>().unwrap()).sum::<f64>() / TICKS_PER_SECOND
}
