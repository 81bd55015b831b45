//! Which game is played, and where it is kept.

use anyhow::ensure;

use super::Args;
use crate::bots::Bot;
use crate::log::{GameLog, Header, Origin, Player, Setup, Status};
use crate::store::{Filter, Store, StoreError};
use crate::{Deals, Seat, Seed};

pub fn new_game(args: &Args, id: &str) -> anyhow::Result<GameLog> {
    let rules = args.rules.resolve()?;
    let (seats, bots) = (rules.seat_count(), args.bots.len());
    ensure!(args.seat.index() < seats, "--seat: this table has seats 0 to {}", seats - 1);
    ensure!(bots < seats, "--bots names {bots} bots for {} seats", seats - 1);

    let mut setup = Setup::new(id, rules, Deals::Seeded(args.seed.map_or_else(Seed::random, Ok)?));
    let opponents = args.bots.iter().cycle().take(seats - 1);
    let names = crate::log::BOT_NAMES.into_iter().filter(|name| args.name.as_deref() != Some(name));
    let seated = |(bot, name): (&Bot, &str)| Player {
        bot: Some(bot.clone().live().pin()),
        ..Player::named(name)
    };
    setup.players = opponents.zip(names).map(seated).collect();
    setup
        .players
        .insert(args.seat.index(), args.name.clone().map(Player::named).unwrap_or_default());
    Ok(GameLog::new(match args.seed {
        Some(_) => Header::simulated(setup),
        None => Header::live(setup, Seed::random()?),
    })?)
}

pub fn game_to_resume(store: &Store, args: &Args) -> anyhow::Result<Option<GameLog>> {
    if let Some(id) = &args.game {
        let Some(log) = stored(store, id)? else { return Ok(None) };
        ensure!(!args.new, "the store already has a game called {id:?}");
        let status = log.status();
        ensure!(status == Status::Running, "the game {id:?} is {}", status.name());
        return Ok(Some(log));
    }
    if args.new {
        return Ok(None);
    }
    let running = Filter { status: Some(Status::Running), ..Filter::default() };
    for summary in store.list(&running, None, usize::MAX)?.iter().rev() {
        let log = store.log(&summary.id)?;
        if persons_seat(&log).is_some() {
            return Ok(Some(log));
        }
    }
    Ok(None)
}

/// The person's seat, if this is a game of one person against bots that deals its own cards.
/// A tournament's game is not: whoever has the store would see the person's hand.
pub fn persons_seat(log: &GameLog) -> Option<Seat> {
    let (header, players) = (log.header(), log.players());
    let mut people =
        header.setup().rules.seats().filter(|seat| players[seat.index()].bot.is_none());
    let is_ours = header.origin() != Origin::Imported
        && header.commitment().is_none()
        && matches!(header.setup().deals, Deals::Seeded(_));
    people.next().filter(|_| is_ours && people.next().is_none())
}

pub fn free_id(store: &Store) -> anyhow::Result<String> {
    let mut number = 1;
    loop {
        let id = format!("play-{number:06}");
        if stored(store, &id)?.is_none() {
            return Ok(id);
        }
        number += 1;
    }
}

fn stored(store: &Store, id: &str) -> Result<Option<GameLog>, StoreError> {
    match store.log(id) {
        Err(StoreError::NoSuchGame(_)) => Ok(None),
        found => found.map(Some),
    }
}
