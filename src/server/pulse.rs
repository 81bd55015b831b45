//! Notices when nobody could move: the machine slept, or the store was away.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use super::ServerError;
use super::app::App;
use crate::club::ClubError;

const BEAT_EVERY: Duration = Duration::from_secs(1);
/// So long without a beat is an outage.
const OUTAGE_MS: u64 = 3000;

/// The start of a server ends an outage too.
pub(super) fn start(app: &Arc<App>) -> Result<(), ServerError> {
    let app = app.clone();
    app.excuse_any_outage().unwrap_or_else(|error| app.report(&error.to_string()));
    let beat = move || {
        let mut told = Vec::new();
        while !app.agenda.is_closed() {
            // A failure is reported by whoever meets it in earnest.
            if app.store().health().is_ok() && app.excuse_any_outage().is_ok() {
                app.last_beat.fetch_max(app.club.now(), Ordering::SeqCst);
            }
            let problems = app.store().condition().problems;
            problems
                .iter()
                .filter(|problem| !told.contains(*problem))
                .for_each(|problem| (app.config.report)(problem));
            told = problems;
            thread::sleep(BEAT_EVERY);
        }
    };
    thread::Builder::new().name("pulse".into()).spawn(beat).map(drop).map_err(ServerError::Io)
}

impl App {
    /// Called before anything that goes by a clock, so that no outage is charged to a player.
    pub(super) fn excuse_any_outage(&self) -> Result<(), ClubError> {
        let now = self.club.now();
        if now.saturating_sub(self.last_beat.load(Ordering::SeqCst)) > OUTAGE_MS {
            self.club.restart_clocks()?;
            self.last_beat.fetch_max(now, Ordering::SeqCst);
        }
        Ok(())
    }
}
