//! The threads that play the bots' seats.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::ServerError;
use super::app::App;
use crate::bots::{Bot, BotError, Decision};
use crate::deal::Seed;
use crate::engine::{Action, Illegal, Phase, View};
use crate::log::{BotPin, GameLog, Origin, Status};
use crate::rules::Seat;
use crate::store::{Outcome, StoreError, Submission};

/// A decision spreads over rayon's threads, so these only keep a slow bot from holding up the rest.
const WORKERS: usize = 4;
const RETRY_AFTER: Duration = Duration::from_secs(1);
const CACHED_BOTS: usize = 64;

pub(super) fn start(app: &Arc<App>) -> Result<(), ServerError> {
    for _ in 0..WORKERS {
        let worker = Worker { app: app.clone(), bots: HashMap::new() };
        thread::Builder::new()
            .name("bots".into())
            .spawn(|| worker.run())
            .map_err(ServerError::Io)?;
    }
    Ok(())
}

/// All that a bot needs, so that it can think while the game is unlocked.
struct Turn {
    seat: Seat,
    revision: u64,
    pin: BotPin,
    view: View,
    key: Seed,
}

impl Turn {
    fn of(log: &GameLog) -> Option<Turn> {
        if log.status() != Status::Running || log.header().origin() != Origin::Live {
            return None;
        }
        let table = log.game().table();
        let seat = match table.phase() {
            // People get to look at a round's result for as long as they like.
            Phase::RoundOver if log.players().iter().all(|player| player.bot.is_some()) => {
                Seat::new(0)?
            }
            _ => table.turn()?,
        };
        Some(Turn {
            seat,
            revision: log.revision(),
            pin: log.players()[seat.index()].bot.clone()?,
            view: log.game().view(seat),
            key: log.bot_key(seat),
        })
    }
}

#[derive(Debug, thiserror::Error)]
enum Stuck {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Bot(#[from] BotError),
    #[error("its move was refused: {0}")]
    Refused(Illegal),
    #[error("it panicked")]
    Panicked,
}

struct Worker {
    app: Arc<App>,
    bots: HashMap<BotPin, Bot>,
}

impl Worker {
    fn run(mut self) {
        let app = self.app.clone();
        let (queue, mut store_was_down) = (&app.bot_queue, false);
        while let Some(id) = queue.take() {
            let moved = catch_unwind(AssertUnwindSafe(|| self.make_one_move(&id)))
                .unwrap_or(Err(Stuck::Panicked));
            let store_is_down = matches!(moved, Err(Stuck::Store(StoreError::Io { .. })));
            // An outage is told once, and a store that was closed under a bot is no news.
            let is_known = (store_is_down && store_was_down) || queue.is_closed();
            if let Err(stuck) = moved
                && !is_known
            {
                (app.config.report)(&format!("a bot cannot move in the game {id:?}: {stuck}"));
            }
            if store_is_down {
                thread::sleep(RETRY_AFTER);
                queue.push(&id);
            }
            store_was_down = store_is_down;
            queue.release(id);
        }
    }

    /// The game then goes to the back of the queue, so that bots alone cannot starve other games.
    fn make_one_move(&mut self, id: &str) -> Result<(), Stuck> {
        let Some(turn) = self.app.store.read(id, Turn::of)? else { return Ok(()) };
        let Decision { action, receipt, .. } = match turn.view.table().phase() {
            Phase::RoundOver => Action::Next.into(),
            _ => self.bot(turn.pin)?.decide(&turn.view, &turn.key)?,
        };
        // The expected revision is enough to keep a bot from moving twice.
        let submission = Submission {
            command_id: None,
            receipt,
            ..Submission::new(turn.seat, action, turn.revision, "")
        };
        match self.app.store.submit(id, &submission)? {
            Outcome::Illegal(illegal) => return Err(Stuck::Refused(illegal)),
            // The server that came first carries on, or else the sweep brings the game back.
            Outcome::Conflict { .. } if self.app.store.is_shared() => {}
            _ => self.app.bot_queue.push(id),
        }
        Ok(())
    }

    fn bot(&mut self, pin: BotPin) -> Result<&Bot, Stuck> {
        if self.bots.len() > CACHED_BOTS {
            self.bots.clear();
        }
        Ok(match self.bots.entry(pin) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let bot = Bot::from_pin(unknown.key(), &self.app.store.records()?)?;
                unknown.insert(bot)
            }
        })
    }
}
