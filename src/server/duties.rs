//! The threads that make the bots' and the clocks' moves.
//!
//! A clerk takes a game from the agenda, and makes a move that needs no thought at once. Any other
//! goes to the thinkers, and the game stays taken until they are done with it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::ServerError;
use super::app::App;
use super::thinkers::Thinking;
use crate::bots::Decision;
use crate::bots::thought::Thought;
use crate::club::ClubError;
use crate::club::turns::Due;
use crate::engine::Action;
use crate::log::GameLog;
use crate::store::StoreError;

/// Of each kind. A decision spreads over rayon's threads, so more would only wait for the same cores.
const THREADS: usize = 4;
const SLICE: Duration = Duration::from_millis(20);
/// How often a bot that thinks long looks whether its move is still wanted.
const LOOK_EVERY: Duration = Duration::from_millis(200);
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub(super) fn start(app: &Arc<App>) -> Result<(), ServerError> {
    for (name, work) in [("clerk", clerk as fn(&App)), ("thinker", thinker)].repeat(THREADS) {
        let app = app.clone();
        thread::Builder::new()
            .name(name.into())
            .spawn(move || work(&app))
            .map_err(ServerError::Io)?;
    }
    Ok(())
}

fn clerk(app: &App) {
    while let Some(game) = app.agenda.take() {
        attend(app, game.clone(), || begin(app, game));
    }
}

fn thinker(app: &App) {
    while let Some(thinking) = app.thinkers.take() {
        attend(app, thinking.game.clone(), || think(app, thinking));
    }
}

/// Runs a step, which gives what is left to think about. If nothing is, the game is given back.
fn attend(app: &App, game: String, step: impl FnOnce() -> Result<Option<Thinking>, ClubError>) {
    let panicked = |_| Err(crate::club::Refusal::failed("it panicked").into());
    match catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(panicked) {
        Ok(Some(thinking)) => return app.thinkers.push(thinking),
        Ok(None) | Err(ClubError::Store(StoreError::Erased(_))) => {}
        // A store that was closed under a bot is no news.
        Err(_) if app.agenda.is_closed() => {}
        Err(error @ ClubError::Store(StoreError::Io { .. } | StoreError::Diverged(_))) => {
            app.report(&error.to_string());
            app.agenda.push_after(&game, RETRY_AFTER);
        }
        Err(error) => app.report(&format!("a bot cannot move in the game {game:?}: {error}")),
    }
    app.agenda.release(game);
}

fn begin(app: &App, game: String) -> Result<Option<Thinking>, ClubError> {
    app.restart_clocks_after_outage()?;
    let duty = match app.club.due(&game)? {
        Due::Now(duty) => duty,
        Due::At(deadline) => {
            app.agenda
                .push_after(&game, Duration::from_millis(deadline.saturating_sub(app.club.now())));
            return Ok(None);
        }
        Due::Nothing => return Ok(None),
    };
    let thought = match &duty.turn.pin {
        Some(pin) => Thought::begin(
            &app.club.bot(pin)?,
            &duty.turn.view,
            &duty.turn.key,
            app.config.max_bot_time,
        )?,
        None => Decision::from(Action::Next).into(),
    };
    finish(app, Thinking { game, duty, thought, spent: Duration::ZERO, wanted_at: Instant::now() })
}

fn think(app: &App, mut thinking: Thinking) -> Result<Option<Thinking>, ClubError> {
    if thinking.wanted_at.elapsed() > LOOK_EVERY {
        if app.store().read(&thinking.game, GameLog::head)? != thinking.duty.turn.head {
            app.agenda.push(&thinking.game);
            return Ok(None);
        }
        thinking.wanted_at = Instant::now();
    }
    let start = Instant::now();
    thinking.thought.advance(SLICE);
    thinking.spent += start.elapsed();
    app.metrics.thought_for(start.elapsed());
    finish(app, thinking)
}

/// Stores the move, unless there is more to think about.
fn finish(app: &App, thinking: Thinking) -> Result<Option<Thinking>, ClubError> {
    if !thinking.thought.is_done() {
        return Ok(Some(thinking));
    }
    let Thinking { game, duty, thought, .. } = thinking;
    let stored = app.club.commit(&game, &duty, thought.conclude(), Some(app.club.now()))?.is_some();
    if stored {
        app.metrics.moved(if duty.is_time_out { "clock" } else { "bot" });
    }
    // Where another server came first it carries on, or else the sweep brings the game back.
    if stored || !app.store().is_shared() {
        app.agenda.push(&game);
    }
    Ok(None)
}
