//! The threads beside a writer: one commits the index, one keeps sled level, and one may check all.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::copier::Copier;
use super::copy::SledCopy;
use super::index::Index;
use super::reader::Reader;
use super::{check, folder};
use crate::store::{Condition, StoreError, lock};

const TICK: Duration = Duration::from_millis(500);
/// sled follows after this long or this many bytes. A write for each move would swell it tenfold.
const COPY_EVERY: Duration = Duration::from_secs(30);
const COPY_BYTES: u64 = 4 << 20;
const MOST_PROBLEMS: usize = 100;

/// What the writer and its threads share.
pub(super) struct Shared {
    pub(super) folder: PathBuf,
    pub(super) reader: Reader,
    pub(super) index: Arc<Index>,
    pub(super) copier: Copier,
    condition: Mutex<Condition>,
    /// The offset in the mark `open`.
    marked: Mutex<u64>,
    is_stopping: AtomicBool,
}

impl Shared {
    pub(super) fn new(
        folder: &Path,
        reader: Reader,
        index: Index,
        copy: Option<SledCopy>,
    ) -> Shared {
        Shared {
            folder: folder.to_owned(),
            reader,
            marked: Mutex::new(index.end().offset),
            index: Arc::new(index),
            copier: Copier::new(copy),
            condition: Mutex::default(),
            is_stopping: AtomicBool::new(false),
        }
    }

    pub(super) fn is_running(&self) -> bool {
        !self.is_stopping.load(Ordering::Relaxed)
    }

    pub(super) fn report(&self, problem: String) {
        let problems = &mut lock(&self.condition).problems;
        if problems.len() < MOST_PROBLEMS && !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    pub(super) fn report_failure(&self, outcome: Result<(), StoreError>) {
        match outcome {
            Ok(()) => {}
            Err(StoreError::Damaged(damage)) => self.report(damage),
            Err(error) => self.report(error.to_string()),
        }
    }

    pub(super) fn condition(&self) -> Condition {
        self.report_failure(self.index.health());
        lock(&self.condition).clone()
    }

    /// The journal has all that the index lacks, so a failure is no reason to refuse a write.
    pub(super) fn commit_index(&self) {
        self.report_failure(self.index.commit());
    }

    /// Notes how far the journal has come, so that the next opening sees if it has lost its end.
    pub(super) fn mark(&self) -> Result<(), StoreError> {
        let (mut marked, end) = (lock(&self.marked), self.index.end());
        if *marked != end.offset {
            folder::advance_mark(&self.folder, &end)?;
            *marked = end.offset;
        }
        Ok(())
    }

    /// Waits a moment, and says whether to go on.
    fn tick(&self) -> bool {
        if self.is_running() {
            thread::park_timeout(TICK);
        }
        self.is_running()
    }

    fn keep_index(&self) {
        while self.tick() {
            self.report_failure(self.mark());
            self.commit_index();
        }
    }

    fn keep_copy(&self) {
        let mut last: Option<(Instant, u64)> = None;
        while self.is_running() {
            let end = self.index.end().offset;
            if last.is_none_or(|(time, offset)| {
                end - offset >= COPY_BYTES || time.elapsed() >= COPY_EVERY
            }) {
                last = Some((Instant::now(), end));
                self.report_failure(self.copier.follow(self).map(drop));
            }
            self.tick();
        }
    }

    fn check(&self) {
        self.report_failure(check::all(self));
        lock(&self.condition).is_checking = false;
    }
}

pub(super) struct Background {
    shared: Arc<Shared>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Background {
    pub(super) fn start(shared: &Arc<Shared>) -> Result<Background, StoreError> {
        let background = Background { shared: shared.clone(), threads: Mutex::default() };
        background.spawn("store index", Shared::keep_index)?;
        background.spawn("store copy", Shared::keep_copy)?;
        Ok(background)
    }

    fn spawn(&self, name: &str, work: fn(&Shared)) -> Result<(), StoreError> {
        let shared = self.shared.clone();
        let thread = thread::Builder::new().name(name.into()).spawn(move || work(&shared));
        let mut threads = lock(&self.threads);
        threads.retain(|thread| !thread.is_finished());
        threads.push(thread.map_err(StoreError::at(&self.shared.folder))?);
        Ok(())
    }

    /// Starts a check, unless one is under way.
    pub(super) fn check(&self) {
        let was_checking = std::mem::replace(&mut lock(&self.shared.condition).is_checking, true);
        if !was_checking && let Err(error) = self.spawn("store check", Shared::check) {
            self.shared.report(error.to_string());
            lock(&self.shared.condition).is_checking = false;
        }
    }

    pub(super) fn stop(&self) {
        self.shared.is_stopping.store(true, Ordering::Relaxed);
        let threads = std::mem::take(&mut *lock(&self.threads));
        threads.iter().for_each(|thread| thread.thread().unpark());
        // A thread that has panicked has said so, and closing does its work again.
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop();
    }
}
