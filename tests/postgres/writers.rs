//! Two stores on one database, which share no memory.

use std::sync::Barrier;
use std::thread;

use amerikaner_replay::club::Club;
use amerikaner_replay::log::{Change, Fault, Ruling, Status, Verdict};
use amerikaner_replay::store::{Outcome, Store, StoreError};
use amerikaner_replay::tournament::Terms;
use amerikaner_replay::{Action, Bid};

use crate::client::PATIENCE;
use crate::cluster::Database;
use crate::moves::{audit, make_move, next_move, setup};

fn two_stores() -> (Database, [Store; 2]) {
    let database = Database::new();
    let stores = [Store::create(&database.url).unwrap(), Store::open(&database.url).unwrap()];
    stores[0].create_game(setup("a", 1)).unwrap();
    (database, stores)
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn each_sees_at_once_what_the_other_acknowledged() {
    let (_database, stores) = two_stores();
    assert!(matches!(stores[1].create_game(setup("a", 2)), Err(StoreError::IdTaken(_))));
    for (writer, reader) in [(0, 1), (1, 0)].into_iter().cycle().take(60) {
        let version = make_move(&stores[writer], "a").unwrap();
        assert_eq!(stores[reader].view("a", None).unwrap().1, version);
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn an_old_copy_of_a_game_never_decides_an_answer() {
    let (_database, [one, other]) = two_stores();
    // Each time `other` has the game in memory, one move behind.
    let overtake = || {
        let submission = next_move(&other, "a").unwrap();
        let Ok(Outcome::Applied(version)) = one.submit("a", &submission) else { panic!() };
        (submission, version)
    };
    let (mut submission, _) = overtake();
    submission.action = Action::Bid { seat: submission.seat, bid: Bid::Amerikaner };
    let reused = other.submit("a", &submission);
    assert!(matches!(reused, Err(StoreError::Refused(Fault::CommandReused(_)))));

    let (submission, version) = overtake();
    assert_eq!(other.submit("a", &submission).unwrap(), Outcome::Duplicate(version));

    let (mut submission, _) = overtake();
    submission.command_id = Some("late".into());
    assert!(matches!(other.submit("a", &submission), Ok(Outcome::Conflict { revision: 3, .. })));

    overtake();
    let next = other.submit("a", &next_move(&one, "a").unwrap());
    assert!(matches!(next, Ok(Outcome::Applied(version)) if version.revision == 5));

    overtake();
    assert_eq!(other.abandon("a", "").unwrap().revision, 7);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn racing_for_many_games_gives_each_move_once_and_followers_all_of_them() {
    const MOVES: u64 = 80;
    let (database, stores) = two_stores();
    let ids = ["a", "b", "c", "d", "e", "f"];
    ids[1..].iter().for_each(|id| _ = stores[1].create_game(setup(id, 2)).unwrap());
    let onlooker = Store::open(&database.url).unwrap();
    let race = |id: &str, side: usize| {
        let (store, mut wins) = (&stores[side], 0);
        while let Some(mut next) =
            next_move(store, id).filter(|next| next.expected_revision < MOVES)
        {
            next.command_id = Some(format!("{side}-{}", next.expected_revision));
            wins += u64::from(matches!(store.submit(id, &next).unwrap(), Outcome::Applied(_)));
        }
        let void = Ruling::new(Verdict::Void, "judge", "a test");
        store.append_once(id, Change::Ruling(void), "the end").unwrap();
        wins
    };
    thread::scope(|scope| {
        let racers = ids.map(|id| [0, 1].map(|side| scope.spawn(move || race(id, side))));
        for (id, racers) in ids.into_iter().zip(racers) {
            let (mut feed, mut revisions) = (onlooker.follow(id, 0).unwrap(), Vec::new());
            while !feed.is_over() {
                let updates = feed.wait(PATIENCE).unwrap();
                revisions.extend(updates.iter().map(|update| update.version.revision));
            }
            assert_eq!(revisions, Vec::from_iter(1..=MOVES + 1));
            assert_eq!(racers.map(|racer| racer.join().unwrap()).iter().sum::<u64>(), MOVES);
            assert_eq!(onlooker.log(id).unwrap().status(), Status::Voided);
        }
    });
    assert!(audit(&database.url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn processes_that_start_together_make_one_store_one_key_and_one_game_of_an_id() {
    let (database, barrier) = (Database::new(), Barrier::new(4));
    let start = |number| {
        barrier.wait();
        let store = Store::open_or_create(&database.url);
        barrier.wait();
        let store = store.unwrap();
        let is_first = match store.create_game(setup("shared", number)) {
            Err(StoreError::IdTaken(_)) => false,
            created => created.map(|_| true).unwrap(),
        };
        store.create_game(setup(&format!("own-{number}"), number)).unwrap();
        let (club, terms) = (Club::new(store), Terms::new(format!("cup-{number}")));
        (is_first, club.open_tournament(&terms, None).unwrap().opening.key().clone())
    };
    let started = thread::scope(|scope| {
        [0, 1, 2, 3].map(|number| scope.spawn(move || start(number))).map(|one| one.join().unwrap())
    });
    assert_eq!(started.iter().filter(|(is_first, _)| *is_first).count(), 1);
    assert!(started.iter().all(|(_, key)| *key == started[0].1));
    let report = audit(&database.url);
    assert!(report.is_ok() && report.games == 5, "{report:?}");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_move_is_announced_to_listeners() {
    let (database, [one, _]) = two_stores();
    let listen = ["LISTEN amerikaner", "SELECT pg_sleep(0.2)"].map(|sql| ["-c", sql]).concat();
    thread::scope(|scope| {
        crate::support::wait_until(|| {
            let heard = scope.spawn(|| crate::cluster::stdout_of(database.psql().args(&listen)));
            let asleep = "SELECT count(*) FROM pg_stat_activity \
                WHERE datname = current_database() AND wait_event = 'PgSleep'";
            while database.sql(asleep) == "0" && !heard.is_finished() {}
            let payload = format!(r#"payload "{} a""#, make_move(&one, "a").unwrap().revision);
            heard.join().unwrap().contains(&payload)
        });
    });
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_store_can_be_used_and_dropped_within_an_async_task() {
    let (database, _) = two_stores();
    for mut builder in
        [tokio::runtime::Builder::new_current_thread, tokio::runtime::Builder::new_multi_thread]
            .map(|new| new())
    {
        let (runtime, url) = (builder.build().unwrap(), database.url.clone());
        let task = runtime.spawn(async move { make_move(&Store::open(url).unwrap(), "a") });
        assert!(runtime.block_on(task).unwrap().is_some());
    }
}
