//! The bots: what they see, what they leave behind, and what an audit makes of it.
#![cfg(feature = "cli")]

mod agent;
mod audits;
mod laws;
mod neat;
mod races;
mod recorded;

use amerikaner_replay::bots::Bot;
use amerikaner_replay::log::{Entry, GameLog, Header, LogWriter, Player, Setup, Status};
use amerikaner_replay::verify::{Audit, Options, Report, Source};
use amerikaner_replay::*;

/// The bots that sample worlds, with little work, so that the tests are quick.
const QUICK_BOTS: &[&str] = &["pimc:worlds=3:exact=4", "master:worlds=3", "expert:worlds=3"];

fn bot(name: &str) -> Bot {
    name.parse().unwrap()
}

fn one_round(preset: Rules, seats: u8) -> Rules {
    let mut switches = preset.switches();
    (switches.seats, switches.rounds, switches.lowest_bid) = (seats, Some(1), 2);
    Rules::new(switches).unwrap()
}

/// A game with `bot` pinned in every seat, and the moves that `decide` makes for it.
fn record(
    rules: Rules,
    seed: u64,
    bot: &Bot,
    mut decide: impl FnMut(&GameLog, Seat) -> Entry,
) -> GameLog {
    let mut setup = Setup::new("game", rules, Deals::Seeded(Seed::for_simulation(seed)));
    setup.players.fill(Player::bot(bot.pin()));
    let mut log = GameLog::new(Header::simulated(setup)).unwrap();
    while log.status() == Status::Running {
        let entry =
            log.game().table().turn().map_or(Action::Next.into(), |seat| decide(&log, seat));
        log.append(&entry).unwrap();
    }
    log
}

fn honest(bot: &Bot, log: &GameLog, seat: Seat) -> Entry {
    bot.decide(&log.game().view(seat), &log.bot_key(seat)).unwrap().into()
}

fn audit_bytes(name: &str, bytes: &[u8]) -> Report {
    let mut options = Options::default();
    options.bots = true;
    let mut audit = Audit::new(options);
    audit.check(Source::reader(name, bytes), |_| {});
    audit.finish()
}

fn audit(log: &GameLog) -> Report {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    writer.game(log).unwrap();
    audit_bytes("game.amlog", &writer.finish().unwrap())
}
