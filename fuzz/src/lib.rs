//! What every fuzz target checks, beyond that nothing panics or hangs.

use amerikaner_replay::json::JsonLogWriter;
use amerikaner_replay::log::{GameLog, LogWriter};
use amerikaner_replay::verify::{Item, Source};

/// The valid games of a source, and whether it had nothing else.
pub fn read(source: Source<'_>) -> (Vec<GameLog>, bool) {
    let (mut games, mut is_clean) = (Vec::new(), true);
    let outcome = source.try_for_each(|item| -> Result<(), ()> {
        match item {
            Item::Game(game) if game.problem.is_none() => games.extend(game.log),
            _ => is_clean = false,
        }
        Ok(())
    });
    (games, is_clean && outcome.is_ok())
}

pub fn binary_form(games: &[GameLog]) -> Vec<u8> {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    games.iter().for_each(|log| writer.game(log).unwrap());
    writer.finish().unwrap()
}

/// Whatever was accepted must survive both forms of a log.
pub fn check_round_trips(games: &[GameLog]) {
    for log in games {
        let mut text = JsonLogWriter::new(Vec::new());
        text.game(log).unwrap();
        for bytes in [text.finish().unwrap(), binary_form(std::slice::from_ref(log))] {
            let (again, is_clean) = read(Source::reader("again", &bytes[..]));
            assert!(is_clean && again.len() == 1 && again[0].head() == log.head());
        }
    }
}
