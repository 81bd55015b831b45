//! Tells other processes of our writes, and wakes our feeds for theirs.
//!
//! A wake-up carries no entry: a feed reads on from its own revision, so it can be late but never
//! skips. `NOTIFY` is sent after the commit, since within it a lock would make all commits take
//! turns. Whatever is lost, to a kill or a broken connection, is found by polling.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::sync::Notify;

use super::connection::{Connection, column};
use super::failure::Failure;
use super::order::Horizon;
use super::target::Target;
use crate::store::lock;
use crate::store::watchers::{ALL_GAMES, Watchers};

const POLL_EVERY: Duration = Duration::from_secs(1);
/// For a connection that cannot listen, while a game is followed.
const DEAF_POLL_EVERY: Duration = Duration::from_millis(100);
const RECONNECT_AFTER: Duration = Duration::from_millis(500);
/// The writes of this long share one announcement, so that a busy writer is not slowed by them.
const GATHER_FOR: Duration = Duration::from_millis(10);

pub(super) struct News {
    outbox: Arc<Outbox>,
    /// Disconnects when the thread ends.
    ended: Mutex<Receiver<()>>,
}

#[derive(Default)]
struct Outbox {
    revisions: Mutex<BTreeMap<String, u64>>,
    filled: Notify,
    is_closed: AtomicBool,
}

impl News {
    pub(super) fn start(target: Arc<Target>, watchers: Arc<Watchers>) -> io::Result<News> {
        let (outbox, (running, ended)) = (Arc::<Outbox>::default(), channel());
        let news = News { outbox: outbox.clone(), ended: Mutex::new(ended) };
        thread::Builder::new().name("postgres news".into()).spawn(move || {
            let _running = running;
            // Callers meet an outage in their own calls, so it is not reported from here.
            while exchange(&target, &outbox, &watchers).is_err() && !outbox.is_closed() {
                lock(&outbox.revisions).clear();
                thread::sleep(RECONNECT_AFTER);
            }
        })?;
        Ok(news)
    }

    pub(super) fn announce(&self, id: &str, revision: u64) {
        lock(&self.outbox.revisions).insert(id.to_owned(), revision);
        self.outbox.filled.notify_one();
    }

    /// Gives the last announcements a moment to get out.
    pub(super) fn close(&self) {
        if !self.outbox.is_closed.swap(true, Ordering::SeqCst) {
            self.outbox.filled.notify_one();
            let _ = lock(&self.ended).recv_timeout(POLL_EVERY);
        }
    }
}

/// Announces an erasure when its transaction commits. No feed of the game has seen that far.
pub(super) fn announce_erasure(connection: &mut Connection, id: &str) -> Result<(), Failure> {
    connection.query("SELECT pg_notify('amerikaner', $1)", &[&payload(id, u64::MAX)]).map(drop)
}

fn payload(id: &str, revision: u64) -> String {
    format!("{revision} {id}")
}

impl Outbox {
    fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::SeqCst)
    }

    /// Whether there was anything to send.
    fn send(&self, connection: &mut Connection) -> Result<bool, Failure> {
        // News need not wait for the disk. The setting ends with the statement's transaction.
        const NOTIFY: &str = "
            SELECT set_config('synchronous_commit', 'off', true), count(pg_notify('amerikaner', news))
            FROM unnest($1::text[]) news";
        let revisions = std::mem::take(&mut *lock(&self.revisions));
        let payloads: Vec<_> =
            revisions.iter().map(|(id, &revision)| payload(id, revision)).collect();
        if !payloads.is_empty() {
            connection.query(NOTIFY, &[&payloads])?;
        }
        Ok(!payloads.is_empty())
    }
}

/// Runs until the store is closed or the connection is lost.
fn exchange(target: &Target, outbox: &Outbox, watchers: &Watchers) -> Result<(), Failure> {
    let mut connection = Connection::open(target)?;
    let listens = connection.listen("amerikaner")?;
    let (mut next_poll, mut horizon) = (Instant::now(), None);
    loop {
        let is_last = outbox.is_closed();
        let has_sent = outbox.send(&mut connection)?;
        if is_last {
            return Ok(());
        }
        if Instant::now() >= next_poll {
            poll(&mut connection, watchers, &mut horizon)?;
            let is_urgent = !listens && !watchers.games().is_empty();
            next_poll = Instant::now() + if is_urgent { DEAF_POLL_EVERY } else { POLL_EVERY };
        }
        if has_sent {
            thread::sleep(GATHER_FOR);
        }
        let time = next_poll.saturating_duration_since(Instant::now());
        let payloads = connection.notifications(time, outbox.filled.notified())?;
        if !payloads.is_empty() {
            watchers.wake(ALL_GAMES);
        }
        for payload in payloads {
            if let Some((revision, id)) = payload.split_once(' ')
                && let Ok(revision) = revision.parse::<u64>()
            {
                watchers.wake_if(id, |seen| seen < revision);
            }
        }
    }
}

/// `horizon` is that of the last poll. It also moves when a writer that held the feed up is gone.
fn poll(
    connection: &mut Connection,
    watchers: &Watchers,
    horizon: &mut Option<Horizon>,
) -> Result<(), Failure> {
    const REVISIONS: &str = "SELECT id, revision FROM amerikaner.games WHERE id = ANY($1)";
    let (games, before) = (watchers.games(), horizon.take());
    if games.iter().any(|id| id == ALL_GAMES) {
        *horizon = Some(Horizon::now(connection)?);
        if *horizon != before {
            watchers.wake(ALL_GAMES);
        }
    }
    // Asked also when nothing is followed, so that a dead connection is noticed.
    for row in connection.query(REVISIONS, &[&games])? {
        let revision: i64 = column(&row, "revision")?;
        watchers.wake_if(column(&row, "id")?, |seen| seen as i64 != revision);
    }
    Ok(())
}
