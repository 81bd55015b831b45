//! What a server does for its laptop between requests: it keeps a backup, and keeps the machine awake.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::Lang;
use crate::cli::output;
use crate::club::Club;
use crate::club::backup::Backup;
use crate::club::room::Laptop;

const LOOK_EVERY: Duration = Duration::from_secs(2);
/// A backup checks every game, so a large store waits this many times as long as one took.
const REST: u32 = 20;
const SHORTEST_REST: Duration = Duration::from_secs(10);

pub struct Caretaker {
    pub laptop: Arc<Laptop>,
    /// The store, and where to back it up.
    pub backup: Option<(PathBuf, PathBuf)>,
    pub keeps_awake: bool,
}

/// A drop makes a last backup, and waits for it.
pub struct Working(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Drop for Working {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

impl Caretaker {
    pub fn start(self, club: Club) -> Working {
        let (stop, stopped) = mpsc::channel();
        let is_needed = self.backup.is_some() || self.keeps_awake;
        Working(is_needed.then(|| (stop, thread::spawn(move || self.run(&club, &stopped)))))
    }

    fn run(&self, club: &Club, stopped: &mpsc::Receiver<()>) {
        let (mut awake, mut copied, mut next, mut is_last) = (None, None, Instant::now(), false);
        loop {
            if let Some((from, to)) = &self.backup {
                // A database has no count of its writes.
                let (changes, start, now) = (club.store().changes(), Instant::now(), club.now());
                if changes.is_some() && changes == copied {
                    self.laptop.note_backup(|state| state.time = Some(now));
                } else if is_last || start >= next {
                    copied = if self.back_up(from, to, now) { changes } else { None };
                    next = Instant::now() + SHORTEST_REST.max(REST * start.elapsed());
                }
            }
            if is_last {
                return;
            }
            if self.keeps_awake && club.has_evening_going().unwrap_or(true) {
                awake.get_or_insert_with(stay_awake);
            } else {
                awake = None;
            }
            is_last = stopped.recv_timeout(LOOK_EVERY) != Err(RecvTimeoutError::Timeout);
        }
    }

    fn back_up(&self, from: &Path, to: &Path, now: u64) -> bool {
        let backup = Backup { keep_going: false, lang: Lang::English, on_note: |_| {}, meter: &() };
        let trouble = match backup.copy(from, to) {
            Ok(copied) if copied.differing.is_empty() && copied.games.refused.is_empty() => None,
            Ok(_) => Some(
                "it holds another club, or another history of this one; name a new place"
                    .to_owned(),
            ),
            Err(error) => Some(error.to_string()),
        };
        self.laptop.note_backup(|state| {
            if let Some(cause) = trouble.as_ref().filter(|_| !state.failed) {
                output::complain(format_args!("the backup is not up to date: {cause}"));
            }
            state.failed = trouble.is_some();
            state.time = if state.failed { state.time } else { Some(now) };
        });
        trouble.is_none()
    }
}

const REASON: &str = "An evening of Amerikaner is being played";

/// The machine does not fall asleep by itself until this is dropped.
#[cfg(any(windows, target_os = "macos"))]
fn stay_awake() -> Option<keepawake::KeepAwake> {
    let made = keepawake::Builder::default()
        .idle(true)
        .reason(REASON)
        .app_name("amerikaner-replay")
        .create();
    made.inspect_err(|error| output::note(format_args!("cannot keep this machine awake: {error}")))
        .ok()
}

/// The crate would bring a whole D-Bus client here. `cat` ends with its input, also if the server is killed.
#[cfg(not(any(windows, target_os = "macos")))]
fn stay_awake() -> Option<std::process::ChildStdin> {
    use std::process::{Command, Stdio};
    let mut inhibit = Command::new("systemd-inhibit");
    inhibit.args(["--what=idle:sleep", "--who=amerikaner-replay", "--why", REASON, "cat"]);
    let child = inhibit.stdin(Stdio::piped()).stdout(Stdio::null()).spawn();
    let mut child = child
        .inspect_err(|error| {
            output::note(format_args!("cannot keep this machine awake: systemd-inhibit: {error}"))
        })
        .ok()?;
    let input = child.stdin.take();
    thread::spawn(move || child.wait());
    input
}
