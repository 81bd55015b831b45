//! The store against disks that fail and files that are damaged.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::Local;
use super::frame::Position;
use super::index::Index;
use super::journal::Disk;
use crate::deal::{Deals, Seed};
use crate::log::{GameLog, Header, Setup, Step};
use crate::rules::Rules;
use crate::store::{Added, Filter, Outcome, Store, StoreError, Submission, lock};

/// What a test knows of its disk, and what it has planned for it.
#[derive(Default)]
struct Plan {
    syncs: u32,
    /// The bytes that would survive a power cut.
    durable: u64,
    failing_sync: Option<u32>,
    /// The disk is full after this many more bytes.
    room: Option<usize>,
}

struct PlannedDisk(File, Arc<Mutex<Plan>>);

impl Write for PlannedDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut plan = lock(&self.1);
        let fitting = plan.room.map_or(bytes.len(), |room| room.min(bytes.len()));
        plan.room = plan.room.map(|room| room - fitting);
        if fitting == 0 {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            self.0.write(&bytes[..fitting])
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Disk for PlannedDisk {
    fn sync(&mut self) -> io::Result<()> {
        let mut plan = lock(&self.1);
        plan.syncs += 1;
        if plan.failing_sync == Some(plan.syncs) {
            return Err(io::Error::other("the disk failed"));
        }
        plan.durable = self.0.metadata()?.len();
        Ok(())
    }

    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.0.cut(length)
    }
}

fn planned_store(folder: &Path, plan: Plan) -> (Store, Arc<Mutex<Plan>>) {
    Store::open_or_create(folder).unwrap().close().unwrap();
    let plan = Arc::new(Mutex::new(plan));
    (
        Store::over(
            Local::open_on(folder, |file| Box::new(PlannedDisk(file, plan.clone()))).unwrap(),
            Arc::default(),
        ),
        plan,
    )
}

/// A game of low contracts, played for this many actions.
fn game(id: &str, seed: u64, actions: usize) -> GameLog {
    let setup = Setup::new(id, Rules::STANDARD, Deals::Seeded(Seed::for_simulation(seed)));
    let mut log = GameLog::new(Header::simulated(setup)).unwrap();
    for _ in 0..actions {
        let legal = log.game().legal().actions();
        let opens = log.game().table().highest_bid().is_none();
        log.append(&legal[usize::from(opens)].into()).unwrap();
    }
    log
}

#[test]
fn adding_games_takes_one_sync_and_adding_them_again_none() {
    let folder = tempfile::tempdir().unwrap();
    let (store, plan) = planned_store(folder.path(), Plan::default());
    let games = [game("a", 1, 200), game("b", 2, 200)];
    assert_eq!(store.add(&games, &[]).unwrap(), [Added::New; 2]);
    assert_eq!(store.add(&games, &[]).unwrap(), [Added::Unchanged; 2]);
    assert_eq!(lock(&plan).syncs, 1);
}

#[test]
fn a_game_grows_but_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    store.add(&[game("a", 1, 10)], &[]).unwrap();
    let offered = [game("a", 1, 5), game("a", 2, 30), game("a", 1, 20), game("a", 1, 30)];
    assert_eq!(
        store.add(&offered, &[]).unwrap(),
        [Added::Unchanged, Added::IdTaken, Added::Extended, Added::Extended]
    );
    assert_eq!(store.list(&Filter::default(), None, 9).unwrap()[0].revision, 30);
    store.close().unwrap();
    assert_eq!(Store::open(folder.path()).unwrap().log("a").unwrap().head(), offered[3].head());
}

#[test]
fn opening_and_creating_are_different_calls() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store");
    assert!(matches!(Store::open(&path), Err(StoreError::NoStore(_))) && !path.exists());
    let store = Store::create(&path).unwrap();
    assert!(matches!(Store::create(&path), Err(StoreError::Occupied(_))));
    assert!(matches!(Store::open(&path), Err(StoreError::Locked(_))));
    drop(store);
    Store::open(&path).unwrap();
}

#[test]
fn a_torn_last_frame_is_set_aside_only_after_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal");
    Store::create(folder.path()).unwrap().add(&[game("a", 1, 60)], &[]).unwrap();
    let whole = fs::read(&journal).unwrap();

    fs::write(&journal, [&whole[..], &whole[8..40]].concat()).unwrap();
    let store = Store::open(folder.path()).unwrap();
    assert!(store.notices()[0].contains("torn-1") && store.log("a").unwrap().revision() == 60);
    assert_eq!(fs::read(folder.path().join("torn-1")).unwrap(), whole[8..40]);
    drop(store);

    fs::write(&journal, &whole[..whole.len() - 1]).unwrap();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::Damaged(_))));
    // Without the mark it looks like a crash, but sled knows better.
    fs::remove_file(folder.path().join("closed")).unwrap();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::Damaged(_))));
    assert_eq!(fs::read(&journal).unwrap().len(), whole.len() - 1);
}

/// Submits the moves of a script until one fails, and returns how many were acknowledged.
fn submit_until_failure(store: &Store, script: &GameLog) -> u64 {
    if store.log("a").is_err() && store.create_game(script.header().setup().clone()).is_err() {
        return 0;
    }
    let submit = |step: &Step| {
        let action = step.entry.action().unwrap();
        let submission = Submission::new(
            action.seat().unwrap_or_default(),
            action,
            step.step,
            step.step.to_string(),
        );
        matches!(store.submit("a", &submission), Ok(Outcome::Applied(_) | Outcome::Duplicate(_)))
    };
    script.steps().take_while(submit).count() as u64
}

#[test]
fn a_failed_sync_or_a_full_disk_stops_all_writes_and_loses_nothing() {
    let script = game("a", 1, 70);
    let failed_syncs =
        [2, 3, 30, 60].map(|sync| Plan { failing_sync: Some(sync), ..Plan::default() });
    let full_disks = [400, 1111, 6000].map(|room| Plan { room: Some(room), ..Plan::default() });
    for plan in failed_syncs.into_iter().chain(full_disks) {
        let folder = tempfile::tempdir().unwrap();
        let (store, plan) = planned_store(folder.path(), plan);
        let acknowledged = submit_until_failure(&store, &script);
        *lock(&plan) = Plan::default();
        assert!(acknowledged < 70 && store.health().is_err() && store.abandon("a", "").is_err());
        assert_eq!(store.events("a", 0).unwrap().len() as u64, acknowledged);
        assert!(store.close().is_err());

        let store = Store::open(folder.path()).unwrap();
        assert_eq!(store.log("a").unwrap().revision(), acknowledged);
        assert_eq!(
            (submit_until_failure(&store, &script), store.log("a").unwrap().revision()),
            (70, 70)
        );
    }
}

#[test]
fn a_power_cut_keeps_every_acknowledged_move() {
    let folder = tempfile::tempdir().unwrap();
    let (store, plan) = planned_store(folder.path(), Plan::default());
    for moves in 1..=40 {
        let durable_before = lock(&plan).durable as usize;
        assert_eq!(submit_until_failure(&store, &game("a", 1, moves)), moves as u64);
        let journal = fs::read(folder.path().join("journal")).unwrap();
        // Bytes that were not synced are dropped, and the next frame is there in part, or as zeros.
        let synced = &journal[..lock(&plan).durable as usize];
        let begun = &journal[durable_before..][..moves * 2];
        let tail = if moves % 2 == 0 { begun.to_vec() } else { vec![0; begun.len()] };
        let after = tempfile::tempdir().unwrap();
        fs::write(after.path().join("journal"), [synced, &tail].concat()).unwrap();
        fs::copy(folder.path().join("closed"), after.path().join("closed")).unwrap();
        assert_eq!(Store::open(after.path()).unwrap().log("a").unwrap().revision(), moves as u64);
    }
}

#[test]
fn an_index_that_is_damaged_while_open_fails_and_is_thrown_away() {
    let folder = tempfile::tempdir().unwrap();
    let (index, path) = (Index::empty(folder.path()).unwrap(), folder.path().join("index"));
    // More than its cache holds.
    let keys = || (0..6000u32).map(|number| number.to_be_bytes().to_vec());
    let changes = keys().map(|key| (key, Some(vec![7; 3000]))).collect();
    index.apply(changes, Position { offset: 1 << 30, ..Position::START });
    index.commit().unwrap();
    let mut bytes = fs::read(&path).unwrap();
    bytes.iter_mut().step_by(500).filter(|byte| **byte == 7).for_each(|byte| *byte = 6);
    fs::write(&path, bytes).unwrap();

    let (read, failed): (Vec<_>, Vec<_>) =
        keys().map(|key| index.get(&key)).partition(Result::is_ok);
    assert!(read.into_iter().all(|value| value.unwrap() == Some(vec![7; 3000])));
    assert!(!failed.is_empty() && index.health().is_err() && !path.exists());
}
