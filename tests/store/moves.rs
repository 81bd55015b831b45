//! Games and moves for the tests of a store.

use std::path::Path;

use amerikaner_replay::bots::Bot;
use amerikaner_replay::log::{Player, Setup};
use amerikaner_replay::store::{Outcome, Snapshot, Store, Submission, Version};
use amerikaner_replay::verify::{Audit, Options, Report, Source};
use amerikaner_replay::*;

pub fn setup(id: &str, seed: u64) -> Setup {
    let mut setup = Setup::new(id, Rules::TRADITIONAL, Deals::Seeded(Seed::for_simulation(seed)));
    setup.players[0] = Player::named(format!("player {}", seed % 2));
    setup
}

/// The move that `greedy` would make now, unless the game is over.
pub fn next_move(store: &Store, id: &str) -> Option<Submission> {
    let log = store.log(id).unwrap();
    let (seat, revision) = (log.game().table().turn().unwrap_or_default(), log.revision());
    let action = match log.game().table().phase() {
        Phase::Finished => return None,
        Phase::RoundOver => Action::Next,
        _ => {
            "greedy"
                .parse::<Bot>()
                .unwrap()
                .decide(&log.game().view(seat), &log.bot_key(seat))
                .unwrap()
                .action
        }
    };
    Some(Submission::new(seat, action, revision, format!("move-{revision}")))
}

pub fn make_move(store: &Store, id: &str) -> Option<Version> {
    match store.submit(id, &next_move(store, id)?).unwrap() {
        Outcome::Applied(version) => Some(version),
        other => panic!("{other:?}"),
    }
}

pub fn audit(location: impl AsRef<Path>) -> Report {
    let mut audit = Audit::new(Options::default());
    match Snapshot::open_for_audit(&location) {
        Ok(snapshot) => audit.check(Source::store("store", &snapshot), |_| {}),
        Err(_) => return club::Inputs::find([location]).audit(Options::default(), None).unwrap(),
    }
    audit.finish()
}
