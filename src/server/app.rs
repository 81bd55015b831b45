//! What all requests and bots share.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, watch};

use super::Config;
use super::agenda::Agenda;
use super::metrics::Metrics;
use super::thinkers::Thinkers;
use crate::club::host::Hosting;
use crate::club::{Club, Refusal};
use crate::store::Store;

const READERS: usize = 8;
const REPEAT_AFTER: Duration = Duration::from_secs(5);

pub(super) struct App {
    pub(super) club: Club,
    pub(super) config: Config,
    pub(super) agenda: Arc<Agenda>,
    pub(super) thinkers: Thinkers,
    pub(super) metrics: Metrics,
    /// When the server was last known to be able to take moves.
    pub(super) last_awake: AtomicU64,
    /// One at a time, since each solves a whole game.
    pub(super) reports: Arc<Semaphore>,
    readers: Arc<Semaphore>,
    stopping: watch::Sender<bool>,
    last_report: Mutex<Option<(String, Instant)>>,
}

impl App {
    pub(super) fn new(store: Store, config: Config) -> App {
        let agenda = Arc::<Agenda>::default();
        let woken = agenda.clone();
        let club = Club::new(store).hosting(Hosting {
            operator: Some(config.operator.clone()),
            named_bots: config.named_bots.clone(),
            room_address: config.room_address.clone(),
            laptop: config.laptop.clone(),
            analyses: config.analyses.clone(),
            wake: Some(Box::new(move |game| woken.push(game))),
        });
        App {
            club: config.signing_key.clone().into_iter().fold(club, Club::with_key),
            config,
            agenda,
            thinkers: Thinkers::default(),
            metrics: Metrics::new(),
            last_awake: AtomicU64::new(0),
            reports: Semaphore::new(1).into(),
            readers: Semaphore::new(READERS).into(),
            stopping: watch::Sender::new(false),
            last_report: Mutex::default(),
        }
    }

    pub(super) fn store(&self) -> &Store {
        self.club.store()
    }

    /// Runs work that may wait for the store. It runs to its end even if the client hangs up.
    pub(super) async fn blocking<T: Send + 'static>(
        self: &Arc<App>,
        work: impl FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let app = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&app)).await;
        done.unwrap_or_else(|panic| Err(Refusal::failed(panic)))
            .inspect_err(|refusal| refusal.cause().into_iter().for_each(|cause| self.report(cause)))
    }

    /// [`App::blocking`], for reads of which there can be hundreds at once. A few run at a time, which
    /// bounds their threads and their memory.
    pub(super) async fn in_turn<T: Send + 'static>(
        self: &Arc<App>,
        work: impl FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.among(&self.readers, work).await
    }

    /// The work holds its place, so a caller who hangs up does not let the next one begin.
    pub(super) async fn among<T: Send + 'static>(
        self: &Arc<App>,
        places: &Arc<Semaphore>,
        work: impl FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = places.clone().acquire_owned().await;
        self.blocking(move |app| {
            let _place = place;
            work(app)
        })
        .await
    }

    /// An outage fails every request alike, so a cause that was just told is not told again.
    pub(super) fn report(&self, cause: &str) {
        let mut last = self.last_report.lock().unwrap_or_else(PoisonError::into_inner);
        if last.as_ref().is_none_or(|(told, at)| told != cause || at.elapsed() > REPEAT_AFTER) {
            *last = Some((cause.to_owned(), Instant::now()));
            drop(last);
            (self.config.report)(cause);
        }
    }

    pub(super) fn stop(&self) {
        self.stopping.send_replace(true);
    }

    /// Completes once the server is shutting down.
    pub(super) async fn stopping(&self) {
        let _ = self.stopping.subscribe().wait_for(|&stopping| stopping).await;
    }
}
