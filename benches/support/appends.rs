//! Writers that make moves in a store as fast as it takes them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use amerikaner_replay::log::Setup;
use amerikaner_replay::store::{Outcome, Store, Submission};
use amerikaner_replay::{Action, Deals, Rules, Seed, bots};

use super::{quantile, seconds};

pub const STRETCH_SECONDS: f64 = 2.0;

/// Whole games' moves, made beforehand so that only the store is timed.
pub struct Scripts {
    rules: Rules,
    games: Vec<Vec<Action>>,
    pub started: AtomicU64,
    prepared: Mutex<Vec<u64>>,
}

impl Scripts {
    pub fn new(rules: Rules) -> Scripts {
        let log = |seed| {
            bots::simulate(
                "script",
                rules,
                Seed::for_simulation(seed),
                &["greedy".parse().unwrap()],
            )
            .unwrap()
        };
        let games = (0..64)
            .map(|seed| log(seed).entries().filter_map(|(entry, _)| entry.action()).collect())
            .collect();
        Scripts { rules, games, started: AtomicU64::new(0), prepared: Mutex::default() }
    }

    /// Creates games beforehand, so that a short stretch does not begin with every writer doing so.
    pub fn prepare(&self, store: &Store, games: usize) {
        self.prepared.lock().unwrap().extend((0..games).map(|_| self.create(store)));
    }

    fn create(&self, store: &Store) -> u64 {
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        let id = format!("game-{number}");
        store
            .create_game(Setup::new(
                &id,
                self.rules,
                Deals::Seeded(Seed::for_simulation(number % 64)),
            ))
            .unwrap();
        number
    }

    /// Plays a new game, while `go_on` says so after each move's seconds.
    pub fn play(&self, store: &Store, mut go_on: impl FnMut(f64) -> bool) {
        let prepared = self.prepared.lock().unwrap().pop();
        let number = prepared.unwrap_or_else(|| self.create(store));
        let id = format!("game-{number}");
        for (revision, &action) in self.games[number as usize % 64].iter().enumerate() {
            let submission = Submission::new(
                action.seat().unwrap_or_default(),
                action,
                revision as u64,
                revision.to_string(),
            );
            if !go_on(seconds(|| {
                assert!(matches!(store.submit(&id, &submission), Ok(Outcome::Applied(_))))
            })) {
                return;
            }
        }
    }
}

/// Appends a second, and the p99 in ms.
pub fn stretch(writers: usize, write: impl Fn(&Instant, &mut Vec<f64>) + Sync) -> [f64; 2] {
    let start = Instant::now();
    let writer = || {
        let mut times = Vec::new();
        while start.elapsed().as_secs_f64() < STRETCH_SECONDS {
            write(&start, &mut times);
        }
        times
    };
    let times: Vec<f64> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..writers).map(|_| scope.spawn(writer)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    [times.len() as f64 / start.elapsed().as_secs_f64(), 1e3 * quantile(&times, 0.99)]
}
