//! A folder that is large enough to open from its index, without reading its journal.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use amerikaner_replay::log::{Change, GameLog, Player, Status};
use amerikaner_replay::store::{Filter, NewsFeed, Position, Store, StoreError, Summary, repair};
use amerikaner_replay::{Rules, Seat, Seed, bots};
use tempfile::TempDir;

use crate::damage::{Files, files, laid_out};
use crate::{audit, make_move, setup};

/// Over a MiB of whole games, and 24 live ones in every state.
pub fn large() -> TempDir {
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        let folder = TempDir::new().unwrap();
        let store = Store::create(folder.path()).unwrap();
        let whole = |number| {
            let (id, seed) = (format!("whole-{number:02}"), Seed::for_simulation(number));
            bots::simulate(&id, Rules::STANDARD, seed, &["greedy".parse().unwrap()]).unwrap()
        };
        for batch in (0..60).map(whole).collect::<Vec<GameLog>>().chunks(20) {
            store.add(batch, &[]).unwrap();
        }
        (0..24).for_each(|number| play_live(&store, number));
        store.close().unwrap();
        assert!(folder.path().join("index").exists());
        files(folder.path())
    });
    laid_out(&FILES)
}

fn play_live(store: &Store, number: u64) {
    let id = format!("live-{:02}", number * 7 % 40);
    store.create_game(setup(&id, number)).unwrap();
    make_move(store, &id);
    if number.is_multiple_of(3) {
        let (seat, player) = (Seat::default(), Player::named("stand-in"));
        store.append(&id, Change::Player { seat, player }).unwrap();
    }
    if number.is_multiple_of(4) {
        store.abandon(&id, "rain").unwrap();
    }
}

fn everything(store: &Store) -> Result<Vec<Summary>, StoreError> {
    store.list(&Filter::default(), None, usize::MAX)
}

/// Each update's position, game and revision, read in pages of this size.
pub fn read_feed(mut feed: NewsFeed, page: usize) -> Vec<(Position, String, u64)> {
    let pages = std::iter::repeat_with(|| feed.page(page).unwrap());
    let news = pages.take_while(|page| !page.is_empty()).flatten();
    news.map(|news| (news.position, news.game.to_string(), news.update.version.revision)).collect()
}

fn checked(store: &Store) -> Vec<String> {
    store.check_in_background();
    while store.condition().is_checking {
        std::thread::sleep(Duration::from_millis(5));
    }
    store.condition().problems
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn every_listing_is_what_a_search_of_all_games_gives() {
    let folder = large();
    let store = Store::open(folder.path()).unwrap();
    // Some changes are in the index's file, and some in memory above it.
    (24..30).for_each(|number| play_live(&store, number));
    store.abandon("live-07", "late").unwrap();
    let all = everything(&store).unwrap();
    let mut times: Vec<u64> = all.iter().filter_map(|game| game.began).collect();
    times.sort_unstable();
    assert_eq!((all.len(), times.len()), (90, 30));
    let spans = [
        (None, None),
        (Some(times[20]), None),
        (None, Some(times[9])),
        (Some(times[5]), Some(times[12])),
        (Some(9), Some(3)),
    ];
    for player in [None, Some("player 0"), Some("stand-in"), Some("nobody")] {
        for status in [None, Some(Status::Running), Some(Status::Abandoned)] {
            for ((from, before), newest_first) in
                spans.into_iter().flat_map(|span| [(span, false), (span, true)])
            {
                let mut filter = Filter::default();
                (filter.player, filter.status) = (player.map(Into::into), status);
                (filter.began_from, filter.began_before) = (from, before);
                filter.newest_first = newest_first;
                let mut expected = all.clone();
                expected.retain(|game| {
                    let mut names = game.players.iter().flatten().chain(&game.former_players);
                    player.is_none_or(|player| names.any(|name| name == player))
                        && status.is_none_or(|status| status == game.status)
                        && (from.unwrap_or(0)..before.unwrap_or(u64::MAX))
                            .contains(&game.began.unwrap_or(0))
                });
                if newest_first {
                    expected.sort_by(|a, b| (b.began, &b.id).cmp(&(a.began, &a.id)));
                }
                let mut found: Vec<Summary> = Vec::new();
                for page in expected.chunks(7).chain([&[][..]]) {
                    found.extend(
                        store.list(&filter, found.last().map(|game| &*game.id), 7).unwrap(),
                    );
                    assert!(found.ends_with(page), "{filter:?}");
                }
                assert_eq!(found, expected, "{filter:?}");
            }
        }
    }
    assert_eq!(checked(&store), [""; 0]);
    store.close().unwrap();
    fs::remove_file(folder.path().join("index")).unwrap();
    assert_eq!(everything(&Store::open(folder.path()).unwrap()).unwrap(), all);
}

#[test]
fn the_feed_is_the_same_in_any_pages_and_from_any_process() {
    let folder = large();
    let store = Store::open(folder.path()).unwrap();
    let mut beside = NewsFeed::open(folder.path(), None).unwrap();
    let early = beside.page(usize::MAX).unwrap().len();
    play_live(&store, 24);
    let all = read_feed(store.news(None), 5000);
    let items: u64 = everything(&store).unwrap().iter().map(|game| game.revision + 1).sum();
    assert_eq!((all.len() as u64, all.len() - early), (items, 4));
    assert_eq!(read_feed(beside, 3), all[early..]);
    assert!(read_feed(store.news(None), 333) == all);
    for at in (0..all.len() - 1).step_by(997) {
        assert_eq!(store.news(Some(all[at].0)).page(1).unwrap()[0].position, all[at + 1].0);
    }
    for place in ["0-0", "9-0", "8-ffffffff", "ffffffffffffffff-0"] {
        let position = format!("{place}-00000000-0000000000000000").parse().unwrap();
        assert!(matches!(store.news(Some(position)).page(1), Err(StoreError::Diverged(_))));
    }
}

#[test]
fn damage_that_opening_did_not_read_is_never_served_and_is_found_in_the_background() {
    let folder = large();
    let before = everything(&Store::open(folder.path()).unwrap()).unwrap();
    edit(&folder.path().join("journal"), |journal| journal[5000] ^= 1);
    let store = Store::open(folder.path()).unwrap();
    assert_eq!(store.condition().problems, [""; 0]);
    assert_eq!(checked(&store), ["the journal's frame at byte 8 is damaged"]);
    assert!(matches!(store.log("whole-00"), Err(StoreError::Damaged(_))));
    assert!(matches!(store.news(None).page(1), Err(StoreError::Damaged(_))));
    assert!(store.log("whole-01").is_ok());
    store.close().unwrap();
    assert!(!audit(folder.path()).is_ok());
    repair(folder.path(), false).unwrap();
    let store = Store::open(folder.path()).unwrap();
    assert_eq!((everything(&store).unwrap(), checked(&store)), (before, vec![]));
}

#[test]
fn a_damaged_index_never_gives_a_wrong_answer_and_is_made_anew() {
    let folder = large();
    let sound = files(folder.path());
    let index = fs::read(folder.path().join("index")).unwrap();
    let expected = everything(&Store::open(folder.path()).unwrap()).unwrap();
    // Each place that has this id, as a key or a value, and then the file's ends.
    let mut places: Vec<_> =
        (0..index.len()).filter(|&at| index[at..].starts_with(b"whole-31")).collect();
    places.extend([20, 100, index.len() - 1]);
    assert!(places.len() > 5);
    for place in places.into_iter().map(Some).chain([None]) {
        let folder = laid_out(&sound);
        edit(&folder.path().join("index"), |index| match place {
            Some(place) => index[place] ^= 1,
            None => index.truncate(index.len() / 2),
        });
        let store = Store::open(folder.path()).unwrap();
        // With debug assertions redb reads every page as it opens, and so meets the damage sooner.
        match store.log("whole-31").and_then(|_| everything(&store)) {
            Ok(found) => assert_eq!(found, expected),
            Err(error) => {
                assert!(error.to_string().contains("made anew"), "{error}");
                assert!(store.health().is_err() && !store.condition().problems.is_empty());
                drop(store);
                assert_eq!(everything(&Store::open(folder.path()).unwrap()).unwrap(), expected);
            }
        }
    }
}

#[test]
fn an_old_index_catches_up_and_a_journal_that_lost_its_end_does_not_open() {
    let folder = large();
    let (path, early) = (folder.path(), files(folder.path()));
    let store = Store::open(path).unwrap();
    make_move(&store, "live-07");
    (24..27).for_each(|number| play_live(&store, number));
    let expected = everything(&store).unwrap();
    let length = fs::metadata(path.join("journal")).unwrap().len();
    while !fs::read(path.join("open")).unwrap().starts_with(&length.to_le_bytes()) {
        std::thread::sleep(Duration::from_millis(10));
    }
    let after_kill = || {
        let folder = laid_out(&early);
        for name in ["journal", "open"] {
            fs::copy(path.join(name), folder.path().join(name)).unwrap();
        }
        folder
    };

    let torn = after_kill();
    edit(&torn.path().join("journal"), |journal| journal.extend_from_within(8..100));
    let reopened = Store::open(torn.path()).unwrap();
    assert!(reopened.notices()[0].contains("torn-1"));
    assert_eq!((everything(&reopened).unwrap(), checked(&reopened)), (expected, vec![]));

    let short = after_kill();
    edit(&short.path().join("journal"), |journal| journal.truncate(journal.len() - 1));
    assert!(matches!(Store::open(short.path()), Err(StoreError::Damaged(_))));
    assert!(!audit(short.path()).is_ok());
    assert!(matches!(repair(short.path(), false), Err(StoreError::CannotRepair(_))));
}

#[test]
fn a_lost_sled_is_filled_again_until_it_can_stand_in_for_the_journal() {
    let folder = large();
    fs::remove_dir_all(folder.path().join("sled")).unwrap();
    for _ in 0..2 {
        make_move(&Store::open(folder.path()).unwrap(), "live-07");
    }
    let expected = everything(&Store::open(folder.path()).unwrap()).unwrap();
    fs::remove_file(folder.path().join("journal")).unwrap();
    repair(folder.path(), false).unwrap();
    assert_eq!(everything(&Store::open(folder.path()).unwrap()).unwrap(), expected);
}

#[test]
fn a_failure_of_sled_shows_before_the_close_and_refuses_no_move() {
    let folder = large();
    let store = Store::open(folder.path()).unwrap();
    assert_eq!(checked(&store), [""; 0]);
    // sled keeps its own handle, but the file can no longer be synced by its name.
    fs::rename(folder.path().join("sled/db"), folder.path().join("elsewhere")).unwrap();
    let reason = "x".repeat(4000);
    for number in 0..1100 {
        let id = format!("filler-{number}");
        store.create_game(setup(&id, number)).unwrap();
        store.abandon(&id, &reason).unwrap();
    }
    while store.condition().problems.is_empty() {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(store.condition().problems[0].contains("sled"));
    assert!(make_move(&store, "live-07").is_some() && store.health().is_ok());
    assert!(store.close().is_err());
}

#[test]
fn the_released_store_has_a_feed_and_opening_changes_no_byte_of_its_journal() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/released/v1/store");
    let folder = laid_out(&files(&released));
    let before = files(folder.path());
    let read = read_feed(NewsFeed::open(folder.path(), None).unwrap(), 100);
    assert!(files(folder.path()) == before);
    let store = Store::open(folder.path()).unwrap();
    let items: u64 = everything(&store).unwrap().iter().map(|game| game.revision + 1).sum();
    assert!(items > 0 && read.len() as u64 == items && read_feed(store.news(None), 7) == read);
    assert_eq!(checked(&store), [""; 0]);
    store.close().unwrap();
    let journal = |folder: &Path| fs::read(folder.join("journal")).unwrap();
    assert!(journal(folder.path()) == journal(&released) && audit(folder.path()).is_ok());
}

/// The index's files before a game was erased, and the folder afterwards.
fn erased_beside_its_old_index() -> (Files, TempDir) {
    let folder = large();
    let mut index = files(folder.path());
    index.retain(|(name, _)| name.to_str().unwrap().starts_with("index"));
    amerikaner_replay::store::erase(folder.path(), "live-07", "asked").unwrap();
    (index, folder)
}

#[test]
fn an_index_from_before_an_erasure_is_thrown_away() {
    let (index, folder) = erased_beside_its_old_index();
    let expected = everything(&Store::open(folder.path()).unwrap()).unwrap();
    index.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let store = Store::open(folder.path()).unwrap();
    assert_eq!((everything(&store).unwrap(), checked(&store)), (expected, vec![]));
    assert!(matches!(store.log("live-07"), Err(StoreError::Erased(_))));
}

#[test]
fn a_page_of_an_earlier_index_never_gives_a_wrong_listing() {
    const PAGE: usize = 4096;
    let (index, folder) = erased_beside_its_old_index();
    let expected = everything(&Store::open(folder.path()).unwrap()).unwrap();
    let (sound, new) = (files(folder.path()), fs::read(folder.path().join("index")).unwrap());
    let pages = index[0].1.chunks(PAGE).zip(new.chunks(PAGE)).enumerate();
    let telling =
        Vec::from_iter(pages.filter(|(_, (old, new))| {
            old != new && old.windows(7).any(|bytes| bytes == b"live-07")
        }));
    assert!(!telling.is_empty());
    for (number, (old, _)) in telling {
        let stale = laid_out(&sound);
        edit(&stale.path().join("index"), |index| {
            index[number * PAGE..][..PAGE].copy_from_slice(old)
        });
        let first = everything(&Store::open(stale.path()).unwrap());
        let listed = first.or_else(|_| everything(&Store::open(stale.path()).unwrap()));
        assert_eq!(listed.unwrap(), expected, "page {number}");
    }
}
