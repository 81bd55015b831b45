//! After an erasure no file in a folder holds the game's names, seed or key.

use std::fs;
use std::path::{Path, PathBuf};

use amerikaner_replay::log::{Change, GameLog, Header, Player};
use amerikaner_replay::store::{NewsFeed, Store, StoreError, erase, repair};
use amerikaner_replay::{Deals, Seat, Seed};
use tempfile::TempDir;

use crate::damage::{files, laid_out};
use crate::large::{large, read_feed};
use crate::{audit, make_move, setup};

pub const GAME: &str = "forgotten";

/// Plays the game between the moves of another, and returns what must not be left of it.
pub fn play_secret_game(folder: &Path) -> Vec<Vec<u8>> {
    let (store, seed) = (Store::open_or_create(folder).unwrap(), Seed::random().unwrap());
    let mut secret = setup(GAME, 0);
    (secret.players[0], secret.deals) = (Player::named("Gudrun Glemt"), Deals::Seeded(seed));
    let key = Seed::random().unwrap();
    store.add(&[GameLog::new(Header::live(secret, key)).unwrap()], &[]).unwrap();
    store.create_game(setup("kept", 1)).unwrap();
    for id in [GAME, "kept"].repeat(10) {
        make_move(&store, id);
    }
    let (seat, player) = (Seat::default(), Player::named("Vidar Vekk"));
    store.append(GAME, Change::Player { seat, player }).unwrap();
    vec![
        b"Gudrun Glemt".into(),
        b"Vidar Vekk".into(),
        seed.to_bytes().into(),
        key.to_bytes().into(),
    ]
}

pub fn files_with(folder: &Path, secrets: &[Vec<u8>]) -> Vec<PathBuf> {
    let has = |bytes: &[u8], secret: &[u8]| {
        let starts = bytes.iter().enumerate().filter(|(_, byte)| **byte == secret[0]);
        { starts }.any(|(at, _)| bytes[at..].starts_with(secret))
    };
    let files = files(folder).into_iter();
    files.filter(|(_, bytes)| secrets.iter().any(|it| has(bytes, it))).map(|file| file.0).collect()
}

#[test]
fn no_file_keeps_an_erased_game_and_all_else_goes_on() {
    for (folder, has_index) in [(TempDir::new().unwrap(), false), (large(), true)] {
        let path = folder.path();
        let secrets = play_secret_game(path);
        assert!(secrets.chunks(1).all(|secret| files_with(path, secret).len() >= 2));
        // A repair and a torn write each set some of the game aside.
        let journal = fs::read(path.join("journal")).unwrap();
        fs::remove_file(path.join("journal")).unwrap();
        repair(path, false).unwrap();
        let torn = [fs::read(path.join("journal")).unwrap(), b"Gudrun Glemt".into()].concat();
        fs::write(path.join("journal"), torn).unwrap();
        fs::write(path.join("sled-replaced-3"), &journal).unwrap();
        let store = Store::open(path).unwrap();
        for id in [GAME, "kept", GAME] {
            make_move(&store, id);
        }
        let (before, head) = (read_feed(store.news(None), 5000), store.log(GAME).unwrap().head());
        assert!(matches!(erase(path, GAME, "asked"), Err(StoreError::Locked(_))));
        drop(store);
        let holders = files_with(path, &secrets);
        for name in ["journal", "sled", "torn-1", "replaced-1"] {
            assert!(holders.iter().any(|file| file.starts_with(name)), "{name}");
        }
        assert_eq!(holders.contains(&"index".into()), has_index);
        let start = before.iter().position(|(_, game, _)| game == GAME).unwrap();
        let beside = NewsFeed::open(path, Some(before[start].0)).unwrap();

        let refusal = erase(path, GAME, "asked").unwrap_err().to_string();
        assert!(refusal.contains("replaced-1, sled-replaced-3, torn-1"), "{refusal}");
        assert_eq!(fs::read(path.join("sled-replaced-3")).unwrap(), journal);
        fs::remove_dir_all(path.join("replaced-1")).unwrap();
        ["sled-replaced-3", "torn-1"].iter().for_each(|it| fs::remove_file(path.join(it)).unwrap());

        let erasure = erase(path, GAME, "asked").unwrap();
        fs::write(path.join("torn-1"), "of another game").unwrap();
        assert_eq!((erasure.head, erasure.revision), (head, 13));
        assert_eq!(erase(path, GAME, "again").unwrap(), erasure);
        assert!(path.join("torn-1").exists());
        assert_eq!(files_with(path, &secrets), [] as [&Path; 0]);
        let report = audit(path);
        assert!(report.is_ok(), "{report:?}");
        assert_eq!(repair(path, false).unwrap().mended, [""; 0]);

        let store = Store::open(path).unwrap();
        assert!(matches!(store.log(GAME), Err(StoreError::Erased(_))));
        assert!(store.create_game(setup(GAME, 2)).is_err());
        let rest = read_feed(beside, 4);
        for at in start..before.len() {
            let after = read_feed(store.news(Some(before[at].0)), 5);
            let kept = before[at + 1..].iter().filter(|(_, game, _)| game != GAME);
            assert!(after.iter().eq(kept.chain(rest.last())) && (at > start || after == rest));
        }
        assert_eq!(rest.last().unwrap().1, GAME);
        store.create_game(setup("later", 3)).unwrap();
        make_move(&store, "kept");
        store.close().unwrap();
        assert!(audit(path).is_ok());

        fs::remove_file(path.join("journal")).unwrap();
        repair(path, false).unwrap();
        assert!(matches!(Store::open(path).unwrap().log(GAME), Err(StoreError::Erased(_))));
        assert!(audit(path).is_ok() && files_with(path, &secrets).is_empty());
    }
}

#[test]
fn a_game_cannot_be_blanked_without_an_erasure_to_show_for_it() {
    let folder = TempDir::new().unwrap();
    play_secret_game(folder.path());
    let length = fs::read(folder.path().join("journal")).unwrap().len();
    erase(folder.path(), GAME, "asked").unwrap();
    let journal = fs::read(folder.path().join("journal")).unwrap();
    let forged = laid_out(&[("journal".into(), journal[..length].to_vec())]);
    assert!(!audit(forged.path()).is_ok());
    assert!(matches!(Store::open(forged.path()), Err(StoreError::Damaged(_))));
    assert!(matches!(repair(forged.path(), false), Err(StoreError::CannotRepair(_))));
}

#[test]
fn a_damaged_store_is_not_erased_from() {
    let folder = TempDir::new().unwrap();
    play_secret_game(folder.path());
    let mut journal = fs::read(folder.path().join("journal")).unwrap();
    journal[100] ^= 1;
    fs::write(folder.path().join("journal"), journal).unwrap();
    let before = files(folder.path());
    assert!(matches!(erase(folder.path(), GAME, "asked"), Err(StoreError::Damaged(_))));
    assert!(files(folder.path()) == before);
}
