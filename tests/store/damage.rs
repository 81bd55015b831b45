//! A flip, cut or deletion in any one file is harmless, or is reported and then mended in full.

use std::fs;
use std::path::{Path, PathBuf};

use amerikaner_replay::Seed;
use amerikaner_replay::log::{GameLog, Hash};
use amerikaner_replay::store::{Filter, Store, StoreError, repair};
use tempfile::TempDir;

use crate::{audit, make_move, setup};

pub type Files = Vec<(PathBuf, Vec<u8>)>;

pub fn files(folder: &Path) -> Files {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let read =
        |path: &Path| (path.strip_prefix(folder).unwrap().to_owned(), fs::read(path).unwrap());
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| read(entry.path())).collect()
}

pub fn laid_out(files: &[(PathBuf, Vec<u8>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn heads(folder: &Path) -> Result<Vec<Hash>, StoreError> {
    let store = Store::open(folder)?;
    store
        .list(&Filter::default(), None, 99)?
        .iter()
        .map(|game| store.log(&game.id).map(|log| log.head()))
        .collect()
}

/// Adds interleaved moves to three games, and closes the store.
fn played(folder: &Path, moves: usize) -> Files {
    let store = Store::open_or_create(folder).unwrap();
    for turn in 0..moves {
        let id = ["a", "b", "c"][turn % 3];
        if store.log(id).is_err() {
            store.create_game(setup(id, turn as u64)).unwrap();
        }
        make_move(&store, id);
    }
    store.close().unwrap();
    files(folder)
}

#[test]
fn a_snapshot_that_sled_was_killed_in_is_no_damage() {
    let folder = TempDir::new().unwrap();
    played(folder.path(), 6);
    fs::write(folder.path().join("sled/snap.00000000FFFFFFFF.generating"), "").unwrap();
    assert!(audit(folder.path()).is_ok());
}

#[test]
fn damage_to_any_one_file_is_harmless_or_reported_and_mended() {
    let folder = TempDir::new().unwrap();
    played(folder.path(), 150);
    let sound = played(folder.path(), 60);
    let (expected, mut reported) = (heads(folder.path()).unwrap(), 0);
    for (file, (name, bytes)) in sound.iter().enumerate() {
        let used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let trials = if used > 1000 { 30 } else { used.min(4) };
        for trial in 0..=trials {
            let random = u64::from_le_bytes(
                *Seed::for_simulation(trial as u64).to_bytes().first_chunk().unwrap(),
            ) as usize;
            let place = [0, used.saturating_sub(1), 5, 8]
                .get(trial / 2)
                .copied()
                .unwrap_or(random % used.max(1));
            let mut damaged = sound.clone();
            match trial % 2 {
                _ if trial == trials => drop(damaged.remove(file)),
                0 => damaged[file].1[place] ^= 1 << (random % 8),
                _ => damaged[file].1.truncate(place),
            }
            let case = format!("{name:?}, trial {trial}, byte {place}");
            let (audited, opened) = (laid_out(&damaged), laid_out(&damaged));
            let report = audit(audited.path());
            // A writer must not take the damage for a shorter game, nor spoil the repair.
            match heads(opened.path()) {
                Ok(found) => assert_eq!(found, expected, "{case}"),
                Err(error) => assert!(
                    matches!(error, StoreError::Damaged(_)) && !report.is_ok(),
                    "{case}: {error}"
                ),
            }
            if report.is_ok() {
                assert_eq!(report.actions, 210, "{case}");
                continue;
            }
            reported += 1;
            assert!(!report.findings.is_empty(), "{case}: {report:?}");
            let repaired =
                repair(opened.path(), false).unwrap_or_else(|error| panic!("{case}: {error}"));
            assert!(
                audit(opened.path()).is_ok() && heads(opened.path()).unwrap() == expected,
                "{case}"
            );
            if name == Path::new("journal") && trial < trials {
                assert_eq!(
                    fs::read(opened.path().join(repaired.kept.unwrap()).join(name)).unwrap(),
                    damaged[file].1
                );
            }
        }
    }
    assert!(reported >= 31, "every damage to the journal is reported, not {reported}");
}

fn is_sled((name, _): &&(PathBuf, Vec<u8>)) -> bool {
    name.starts_with("sled")
}

fn with_sled_of(journal: &Files, sled: &Files) -> Files {
    journal
        .iter()
        .filter(|file| !is_sled(file))
        .chain(sled.iter().filter(is_sled))
        .cloned()
        .collect()
}

fn flip_journal(files: &mut Files, place: impl Fn(usize) -> usize) {
    let (_, journal) = files.iter_mut().find(|(name, _)| name == Path::new("journal")).unwrap();
    let place = place(journal.len());
    journal[place] ^= 1;
}

#[test]
fn a_lagging_sled_mends_what_it_covers_and_no_loss_is_silent() {
    let folder = TempDir::new().unwrap();
    let (early, late) = (played(folder.path(), 30), played(folder.path(), 30));
    let (lagging, expected) = (with_sled_of(&late, &early), heads(folder.path()).unwrap());
    let sound = laid_out(&lagging);
    assert!(audit(sound.path()).is_ok() && repair(sound.path(), false).unwrap().kept.is_none());

    // It was brought level, so it can now stand in for the whole journal.
    fs::remove_file(sound.path().join("journal")).unwrap();
    repair(sound.path(), false).unwrap();
    assert_eq!(heads(sound.path()).unwrap(), expected);

    let mut covered = lagging.clone();
    flip_journal(&mut covered, |_| 100);
    let covered = laid_out(&covered);
    repair(covered.path(), false).unwrap();
    assert_eq!(heads(covered.path()).unwrap(), expected);

    let mut beyond = lagging;
    flip_journal(&mut beyond, |length| length - 30);
    let store = laid_out(&beyond);
    let before = files(store.path());
    assert!(matches!(repair(store.path(), false), Err(StoreError::CannotRepair(_))));
    assert!(files(store.path()) == before);
    assert!(!repair(store.path(), true).unwrap().lost.is_empty());
    assert_eq!(audit(store.path()).actions, 59);
}

#[test]
fn repair_does_not_choose_between_two_valid_histories() {
    let first = TempDir::new().unwrap();
    let second = laid_out(&played(first.path(), 9));
    Store::open(second.path()).unwrap().abandon("a", "in one history only").unwrap();
    let mixed = laid_out(&with_sled_of(&played(first.path(), 9), &files(second.path())));
    assert_eq!(audit(mixed.path()).findings[0].code, "store-damaged");
    for accept_loss in [false, true] {
        assert!(
            repair(mixed.path(), accept_loss)
                .unwrap_err()
                .to_string()
                .contains("two different valid histories")
        );
    }
    assert!(matches!(Store::open(mixed.path()), Err(StoreError::Damaged(_))));
}

#[test]
fn backup_and_repair_work_from_the_command_line() {
    let folder = TempDir::new().unwrap();
    let (live, copy) = (folder.path().join("live"), folder.path().join("copy"));
    let status = |arguments: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_amerikaner-replay"));
        command
            .current_dir(folder.path())
            .args(arguments.split(' '))
            .output()
            .unwrap()
            .status
            .code()
            .unwrap()
    };
    played(&live, 9);
    let store = Store::open(&live).unwrap();
    for _ in 0..2 {
        make_move(&store, "a");
        assert_eq!((status("backup live --out copy"), status("repair live")), (0, 2));
        assert_eq!(
            heads(&copy).unwrap(),
            ["a", "b", "c"].map(|id| store.log(id).as_ref().map(GameLog::head).unwrap())
        );
    }
    drop(store);
    // As after a crash, the journal's lost end looks like a torn write to all but sled.
    let journal = fs::read(live.join("journal")).unwrap();
    fs::write(live.join("journal"), &journal[..journal.len() - 10]).unwrap();
    fs::remove_file(live.join("closed")).unwrap();
    assert_eq!(
        ["backup live --out short", "list live", "verify live --journal-only"].map(status),
        [1, 1, 0]
    );
    fs::remove_file(live.join("journal")).unwrap();
    assert_eq!(
        ["verify live", "backup live --out other", "repair live", "verify live"].map(status),
        [1, 1, 0, 0]
    );
    assert!(!folder.path().join("other").exists());
    let schema = serde_json::from_str(include_str!("../../schemas/repair.schema.json")).unwrap();
    assert!(jsonschema::is_valid(
        &schema,
        &serde_json::to_value(repair(&live, false).unwrap()).unwrap()
    ));
}

#[test]
#[cfg(unix)]
fn a_start_with_no_room_to_write_leaves_sled_where_it_is() {
    let folder = TempDir::new().unwrap();
    let store = Store::create(folder.path()).unwrap();
    store.create_game(setup("a", 1)).unwrap();
    store.close().unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 0; exec "$0" tournament open --name cup --store "$1""#;
    let mut start = std::process::Command::new("sh");
    start.args(["-c", script, env!("CARGO_BIN_EXE_amerikaner-replay")]).arg(folder.path());
    assert_eq!(start.output().unwrap().status.code(), Some(2));
    assert!(!folder.path().join("sled-replaced-1").exists());
    assert!(audit(folder.path()).is_ok());
    assert_eq!(Store::open(folder.path()).unwrap().notices(), [""; 0]);
}
