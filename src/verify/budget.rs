//! The games whose bots take real work. They wait for the end of the audit, so that the whole of
//! that work is known, and can be refused, before any of it is done.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::bot_moves::Work;
use super::game_check::GameCheck;
use super::{Code, Finding, Options};
use crate::lang::words;
use crate::log::{GameLog, Record};
use crate::parallel;

/// The default for a whole audit, and the limit for one move.
const MINUTE: Duration = Duration::from_secs(60);
/// Beyond this the waiting games are done early, which bounds the memory.
const MOST_WAITING_BYTES: usize = 64 << 20;

/// Is told how much of the bots' work is done, and how much is known, both as one core's time.
pub(super) type Progress = Arc<dyn Fn(Duration, Duration) + Send + Sync>;

/// A game, its genomes, and all else that was found in it.
pub(super) type Waiting = (GameLog, Vec<Record>, GameCheck);

#[derive(Default)]
pub(super) struct Budget {
    waiting: Vec<Waiting>,
    bytes: usize,
    asked: Work,
    done_nanos: AtomicU64,
    pub(super) progress: Option<Progress>,
}

impl Budget {
    /// Takes a game in, and gives back those that are done with.
    pub(super) fn add(&mut self, mut game: Waiting, options: &Options) -> Vec<GameCheck> {
        let (log, _, game_check) = &mut game;
        let Work { worlds, time, costliest_move } = game_check.work;
        if options.max_worlds.is_none() && costliest_move > MINUTE {
            let minutes = minutes(costliest_move);
            let cause = words!(
                "the bots were not checked: one move asks for about {minutes} minutes of work, and may take one. --max-worlds {worlds} allows this game, and --no-bots leaves the bots out",
                "botene ble ikke kontrollert: ett trekk krever om lag {minutes} minutters arbeid, og kan ta ett. --max-worlds {worlds} tillater denne kampen, og --no-bots lar botene være"
            );
            game_check
                .bot_findings
                .push(Finding::new(Code::TooManyWorlds, cause).in_game(log.id()));
            return vec![game.2];
        }
        self.asked.worlds += worlds;
        self.asked.time += time;
        self.bytes += log.body().len();
        self.waiting.push(game);
        if self.bytes > MOST_WAITING_BYTES { self.settle(options) } else { Vec::new() }
    }

    /// Recomputes all the waiting games, or none if the audit asks for too much.
    pub(super) fn settle(&mut self, options: &Options) -> Vec<GameCheck> {
        let (waiting, is_allowed) =
            (std::mem::take(&mut self.waiting), self.overrun(options).is_none());
        self.bytes = 0;
        let done = |time: Duration| {
            let nanos = time.as_nanos() as u64;
            let done = self.done_nanos.fetch_add(nanos, Ordering::Relaxed) + nanos;
            self.progress.iter().for_each(|tell| tell(Duration::from_nanos(done), self.asked.time));
        };
        if is_allowed && !waiting.is_empty() {
            done(Duration::ZERO);
        }
        parallel::map(waiting, |(log, genomes, mut game_check)| {
            if is_allowed {
                game_check.recompute_bots(&log, &genomes, options, &done);
            }
            game_check
        })
    }

    pub(super) fn overrun(&self, options: &Options) -> Option<Finding> {
        let (worlds, minutes) = (self.asked.worlds, minutes(self.asked.time));
        let cause = match options.max_worlds {
            Some(limit) if worlds > limit => words!(
                "the bots were not checked: their receipts ask for {worlds} worlds, and --max-worlds allows {limit}",
                "botene ble ikke kontrollert: kvitteringene krever {worlds} verdener, og --max-worlds tillater {limit}"
            ),
            None if !options.bots && self.asked.time > MINUTE => words!(
                "the bots were not checked: that takes about {minutes} minutes of one core, and an audit spends one unless you ask. --bots does it all, --game checks one game, and --no-bots leaves the bots out",
                "botene ble ikke kontrollert: det tar om lag {minutes} minutter på én kjerne, og en kontroll bruker ett hvis du ikke ber om mer. --bots gjør alt, --game kontrollerer én kamp, og --no-bots lar botene være"
            ),
            _ => return None,
        };
        Some(Finding::new(Code::TooManyWorlds, cause))
    }
}

fn minutes(time: Duration) -> u64 {
    time.as_secs().div_ceil(60).max(2)
}
