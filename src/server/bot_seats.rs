//! The threads that play the bots' seats.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::ServerError;
use super::app::App;
use crate::club::ClubError;
use crate::store::StoreError;

/// A decision spreads over rayon's threads, so these only keep a slow bot from holding up the rest.
const WORKERS: usize = 4;
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub(super) fn start(app: &Arc<App>) -> Result<(), ServerError> {
    for _ in 0..WORKERS {
        let app = app.clone();
        thread::Builder::new()
            .name("bots".into())
            .spawn(move || work(&app))
            .map_err(ServerError::Io)?;
    }
    Ok(())
}

fn work(app: &App) {
    let (queue, mut store_was_down) = (&app.bot_queue, false);
    while let Some(id) = queue.take() {
        let moved = catch_unwind(AssertUnwindSafe(|| app.club.play_bot(&id)))
            .unwrap_or_else(|_| Err(ClubError::Refused("it panicked".into())));
        let store_is_down = matches!(moved, Err(ClubError::Store(StoreError::Io { .. })));
        // An outage is told once, and a store that was closed under a bot is no news.
        let is_known = (store_is_down && store_was_down) || queue.is_closed();
        match moved {
            // To the back of the queue, so that bots alone cannot starve other games.
            Ok(Some(_)) => queue.push(&id),
            Err(stuck) if !is_known => {
                (app.config.report)(&format!("a bot cannot move in the game {id:?}: {stuck}"))
            }
            _ => {}
        }
        if store_is_down {
            thread::sleep(RETRY_AFTER);
            queue.push(&id);
        }
        store_was_down = store_is_down;
        queue.release(id);
    }
}
