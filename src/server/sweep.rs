//! Finds the games in which a bot or the clock may be waiting for a server that is gone.
//!
//! A bot's move is made by the server that took the move before it. No server holds a claim on a game:
//! if two think at once, the expected revision lets one move through, and the other leaves the game.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::ServerError;
use super::app::App;
use crate::log::{Hash, Status};
use crate::store::{Filter, Store, StoreError};

/// Longer than a bot thinks by default, so that a living server is seldom second-guessed.
const SWEEP_EVERY: Duration = Duration::from_secs(2);
const PAGE: usize = 1000;

type Heads = HashMap<String, Hash>;

/// Queues every running game, since any may have been waiting for a bot when the server stopped. Beside
/// other writers, it goes on to queue each game that stands still.
pub(super) fn start(app: &Arc<App>) -> Result<(), ServerError> {
    let running = running_games(app.store())?;
    running.keys().for_each(|id| app.agenda.push(id));
    if app.store().is_shared() {
        let (app, sweep) = (app.clone(), Sweep { last: running.clone(), queued: running });
        let thread = thread::Builder::new().name("bot sweep".into());
        thread.spawn(move || sweep.run(&app)).map_err(ServerError::Io)?;
    }
    Ok(())
}

fn running_games(store: &Store) -> Result<Heads, StoreError> {
    let running = Filter { status: Some(Status::Running), ..Filter::default() };
    let (mut heads, mut page) = (Heads::new(), store.list(&running, None, PAGE)?);
    while let Some(last) = page.last() {
        heads.extend(page.iter().map(|game| (game.id.clone(), game.head)));
        page = store.list(&running, Some(&last.id), PAGE)?;
    }
    Ok(heads)
}

#[derive(Default)]
struct Sweep {
    last: Heads,
    /// A game that waits for a person is looked at once, not at every sweep.
    queued: Heads,
}

impl Sweep {
    fn run(mut self, app: &App) {
        let mut was_failing = false;
        loop {
            thread::sleep(SWEEP_EVERY);
            let running = running_games(app.store());
            if app.agenda.is_closed() {
                return;
            }
            if let Err(error) = &running
                && !was_failing
            {
                (app.config.report)(&format!("cannot look for bots that are to move: {error}"));
            }
            was_failing = running.is_err();
            if let Ok(running) = running {
                self.newly_still(running).iter().for_each(|id| app.agenda.push(id));
            }
        }
    }

    fn newly_still(&mut self, running: Heads) -> Vec<String> {
        self.queued.retain(|id, head| running.get(id) == Some(head));
        let mut still = Vec::new();
        for (id, &head) in &running {
            if self.last.get(id) == Some(&head) && self.queued.insert(id.clone(), head).is_none() {
                still.push(id.clone());
            }
        }
        self.last = running;
        still
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_queued_once_each_time_it_stands_still() {
        let mut sweep = Sweep::default();
        let queued = [1, 2, 2, 2, 3, 3]
            .map(|head| sweep.newly_still([("g".into(), Hash::of(&[head]))].into()).len());
        assert_eq!(queued, [0, 0, 1, 0, 0, 1]);
    }
}
