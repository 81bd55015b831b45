//! Notices when nobody could move: the machine slept, the store was away, or the system's clock was set.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use super::ServerError;
use super::app::App;
use crate::club::ClubError;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// So long without a sign of life is an outage.
const OUTAGE_MS: u64 = 3000;

/// The start of a server ends an outage too.
pub(super) fn start(app: &Arc<App>) -> Result<(), ServerError> {
    let app = app.clone();
    app.restart_clocks_after_outage().unwrap_or_else(|error| app.report(&error.to_string()));
    let watch = move || {
        let mut told = Vec::new();
        while !app.agenda.is_closed() {
            // A failure is reported by whoever meets it in earnest.
            if app.store().health().is_ok() && app.restart_clocks_after_outage().is_ok() {
                app.last_awake.store(app.club.now(), Ordering::SeqCst);
            }
            let problems = app.store().condition().problems;
            problems
                .iter()
                .filter(|problem| !told.contains(*problem))
                .for_each(|problem| (app.config.report)(problem));
            told = problems;
            thread::sleep(LOOK_EVERY);
        }
    };
    thread::Builder::new()
        .name("outage watch".into())
        .spawn(watch)
        .map(drop)
        .map_err(ServerError::Io)
}

impl App {
    /// Called before anything that goes by a clock, so that no outage is charged to a player.
    pub(super) fn restart_clocks_after_outage(&self) -> Result<(), ClubError> {
        let now = self.club.now();
        if now.abs_diff(self.last_awake.load(Ordering::SeqCst)) > OUTAGE_MS {
            self.club.restart_clocks()?;
            self.last_awake.store(now, Ordering::SeqCst);
        }
        Ok(())
    }
}
