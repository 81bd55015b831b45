//! Games and log files that the tests build through the library.

use amerikaner_replay::bots::{Bot, play_out};
use amerikaner_replay::log::{GameLog, Header, LogWriter, Player, Record, Setup};
use amerikaner_replay::{Deals, Rules, Seed};

use crate::support::Scratch;

/// A game of one round before its first move, with this bot in every seat, or with people.
pub fn new_game(id: &str, seed: u64, bot: Option<&Bot>) -> GameLog {
    let mut switches = Rules::STANDARD.switches();
    switches.rounds = Some(1);
    let deals = Deals::Seeded(Seed::for_simulation(seed));
    let mut setup = Setup::new(id, Rules::new(switches).unwrap(), deals);
    bot.into_iter().for_each(|bot| setup.players.fill(Player::bot(bot.pin())));
    GameLog::new(Header::simulated(setup)).unwrap()
}

pub fn played(id: &str, seed: u64, bot: &Bot) -> GameLog {
    let mut log = new_game(id, seed, Some(bot));
    play_out(&mut log, bot.genome().cloned().as_slice()).unwrap();
    log
}

pub fn greedy(id: &str, seed: u64) -> GameLog {
    played(id, seed, &"greedy".parse().unwrap())
}

/// The game with its first entries only.
pub fn cut(log: &GameLog, entries: usize) -> GameLog {
    let mut short = GameLog::new(log.header().clone()).unwrap();
    log.entries().take(entries).for_each(|(entry, _)| drop(short.append(&entry).unwrap()));
    short
}

/// `neat` with a genome that the program does not ship.
pub fn evolved() -> Bot {
    Bot::from_genome(include_bytes!("../../fixtures/released/v1/evolution/champion.genome"))
        .unwrap()
}

impl Scratch {
    pub fn write_log(&self, name: &str, records: &[Record], games: &[&GameLog]) {
        let mut writer = LogWriter::new(Vec::new()).unwrap();
        records.iter().for_each(|record| writer.record(record).unwrap());
        games.iter().for_each(|log| writer.game(log).unwrap());
        self.write(name, writer.finish().unwrap());
    }

    /// Adds games to a store by an import.
    #[track_caller]
    pub fn store(&self, store: &str, games: &[&GameLog]) {
        self.write_log("added.amlog", &[], games);
        self.run(&format!("import added.amlog --store {store}"), 0);
    }
}

impl Scratch {
    /// Starts the games `cup-r1-t1` and `cup-r2-t1` of `cup.json`, with the outside value 7.
    pub fn tournament(&self, store: &str) {
        self.write("roster.csv", "name,bot\nA,greedy\nB,greedy\nC,greedy\nD,greedy\n");
        let plan = r#"--name cup --rounds 2 --rules {"antallRunder":1}"#;
        let outside = "--outside-source dice --outside-spelling digits";
        self.run(
            &format!(
                "tournament commit roster.csv {plan} {outside} --out cup.json --secret cup.secret"
            ),
            0,
        );
        self.run(&format!("tournament start --commitment cup.json --secret cup.secret --outside-value 7 --store {store}"), 0);
    }
}
