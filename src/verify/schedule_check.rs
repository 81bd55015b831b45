//! A schedule that was fixed beforehand: its games are exactly the promised ones, with the promised cards.

use super::dice::without_blanks;
use super::ledger::Promises;
use super::tournaments::Tournaments;
use super::{Code, Finding};
use crate::deal::Seed;
use crate::lang::words;
use crate::log::GameLog;
use crate::tournament::Commitment;

/// Whether any game or erasure here can be one of the schedule's.
pub(super) fn is_here(schedule: &Commitment, all: &Tournaments) -> bool {
    let is_claimed = |id: &str| {
        all.ledger.with_id(id).any(|row| !row.commitment.is_some_and(|it| all.knows(it)))
    };
    let is_lost = |id: &str| all.ledger.erased.contains_key(id) || all.ledger.bad.contains(id);
    all.ledger.under(schedule.hash()).next().is_some()
        || schedule.tables().any(|(id, _)| is_claimed(&id) || is_lost(&id))
}

/// The place of the outside value that the games were made from, and its spelling.
pub(super) fn value_among(
    values: &[String],
    schedule: &Commitment,
    secret: &Seed,
    all: &Tournaments,
) -> Option<(usize, String)> {
    let is_played = |promised: &GameLog| {
        all.ledger.under(schedule.hash()).any(|game| game.header.key == promised.header().key)
    };
    let spellings = values
        .iter()
        .enumerate()
        .flat_map(|(place, value)| [(place, value.clone()), (place, without_blanks(value))]);
    spellings.into_iter().find(|(_, value)| {
        schedule.games(secret, value).is_ok_and(|games| games.iter().take(100).any(is_played))
    })
}

/// Without both the secret and the value, the cards are not checked.
pub(super) fn check(
    schedule: &Commitment,
    secret_and_value: Option<(&Seed, &str)>,
    all: &Tournaments,
    misses: &dyn Fn(&str) -> bool,
) -> Vec<Finding> {
    let games = match secret_and_value {
        Some((secret, value)) => schedule.games(secret, value),
        None => schedule.games_from(&Seed::from_bytes([0; 32])),
    };
    let games = match games {
        Ok(games) => games,
        Err(error) => return vec![Finding::quoting(Code::LevelUnchecked, error)],
    };
    let promises = Promises {
        commitment: schedule.hash(),
        games: &games,
        has_secret: secret_and_value.is_some(),
        source: None,
        misses,
        is_known: &|commitment| all.knows(commitment),
    };
    all.ledger.hold_to(&promises).1
}

/// Why there is no secret to check with. `has_stray` says that one was given which fits no schedule.
pub(super) fn no_secret(has_stray: bool) -> Finding {
    match has_stray {
        true => Finding::plain(Code::WrongSecret),
        false => Finding::new(
            Code::SecretUnrevealed,
            words!(
                "the deals cannot be checked without the secret, which `tournament reveal` publishes",
                "kortene kan ikke kontrolleres uten hemmeligheten, som `tournament reveal` offentliggjør"
            ),
        ),
    }
}
