use std::sync::Barrier;
use std::time::Duration;

use amerikaner_replay::log::{Change, Fault, GameLog, Header, Status};
use amerikaner_replay::store::{Filter, Outcome, Store, StoreError, Submission};
use amerikaner_replay::*;
use tempfile::TempDir;

use crate::{audit, make_move, next_move, setup};

fn store_with_game() -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let store = Store::create(folder.path()).unwrap();
    store.create_game(setup("a", 1)).unwrap();
    (folder, store)
}

#[test]
fn a_repeated_command_gets_its_first_answer_also_after_a_restart() {
    let (folder, store) = store_with_game();
    let first = next_move(&store, "a").unwrap();
    let Outcome::Applied(version) = store.submit("a", &first).unwrap() else { panic!() };
    make_move(&store, "a");
    assert_eq!(store.submit("a", &first).unwrap(), Outcome::Duplicate(version));
    drop(store);

    let store = Store::open(folder.path()).unwrap();
    assert_eq!(store.submit("a", &first).unwrap(), Outcome::Duplicate(version));
    let mut other = first.clone();
    other.action = Action::Bid { seat: first.seat, bid: Bid::Amerikaner };
    assert!(matches!(store.submit("a", &other), Err(StoreError::Refused(Fault::CommandReused(_)))));

    // Each seat has its own ids.
    let mut third = next_move(&store, "a").unwrap();
    third.command_id = first.command_id;
    assert!(
        matches!(store.submit("a", &third), Ok(Outcome::Applied(version)) if version.revision == 3)
    );
}

#[test]
fn nothing_that_is_refused_is_stored() {
    let (_folder, store) = store_with_game();
    let (valid, seat) = (next_move(&store, "a").unwrap(), Seat::new(1).unwrap());
    let submit = |action, revision, command: &str| {
        store.submit("a", &Submission::new(seat, action, revision, command))
    };
    assert!(matches!(submit(valid.action, 1, "c"), Ok(Outcome::Conflict { revision: 0, .. })));
    assert!(
        matches!(submit(Action::Next, 0, "c"), Ok(Outcome::Illegal(illegal)) if illegal.code() == "wrong-phase")
    );
    assert!(matches!(submit(valid.action, 0, &"c".repeat(129)), Err(StoreError::Refused(_))));
    assert!(matches!(
        submit(Action::Bid { seat: Seat::default(), bid: Bid::Pass }, 0, "c"),
        Err(StoreError::WrongSeat)
    ));
    assert!(matches!(store.append("a", Change::Action(valid.action)), Err(StoreError::WrongSeat)));
    assert!(matches!(store.submit("b", &valid), Err(StoreError::NoSuchGame(_))));
    assert!(matches!(store.create_game(setup("a", 1)), Err(StoreError::IdTaken(_))));
    assert!(matches!(store.events("a", 1), Err(StoreError::NoSuchRevision { .. })));
    store.add(&[GameLog::new(Header::simulated(setup("known", 1))).unwrap()], &[]).unwrap();
    assert!(matches!(store.submit("known", &valid), Err(StoreError::NotLive(_))));

    assert_eq!(store.abandon("a", "the lights went out").unwrap().revision, 1);
    assert!(matches!(submit(valid.action, 1, "c"), Ok(Outcome::Illegal(_))));
    assert!(matches!(store.abandon("a", "again"), Err(StoreError::Refused(Fault::Ended))));
    assert_eq!(store.log("a").unwrap().actions(), 0);
}

#[test]
fn of_racing_writers_exactly_one_wins_and_a_follower_sees_each_move_once() {
    const WRITERS: usize = 6;
    let (folder, store) = store_with_game();
    let (barrier, mut feed) = (Barrier::new(WRITERS), store.follow("a", 0).unwrap());
    let writer = |number: usize| {
        let mut wins = 0;
        while let Some(mut submission) = next_move(&store, "a") {
            submission.command_id = Some(format!("{number}-{}", submission.expected_revision));
            barrier.wait();
            wins +=
                u64::from(matches!(store.submit("a", &submission).unwrap(), Outcome::Applied(_)));
            barrier.wait();
        }
        wins
    };
    let (wins, followed) = std::thread::scope(|scope| {
        let writers: Vec<_> =
            (0..WRITERS).map(|number| scope.spawn(move || writer(number))).collect();
        let mut followed = Vec::new();
        while !feed.is_over() {
            let updates = feed.wait(Duration::from_secs(60)).unwrap();
            assert!(!updates.is_empty(), "the feed was not woken");
            followed.extend(updates);
        }
        (writers.into_iter().map(|writer| writer.join().unwrap()).sum::<u64>(), followed)
    });
    let log = store.log("a").unwrap();
    assert_eq!((wins, log.status()), (log.revision(), Status::Finished));
    assert_eq!(followed, store.events("a", 0).unwrap());
    assert_eq!(followed[7..], store.events("a", 7).unwrap());
    assert!(
        followed
            .iter()
            .map(|update| (update.version.head, update.events.clone()))
            .eq(log.steps().map(|step| (step.head, step.events)))
    );
    assert!(audit(folder.path()).is_ok());
}

#[test]
fn pages_list_each_game_once_as_it_stands() {
    let (_folder, store) = store_with_game();
    for number in 0..12 {
        let id = format!("game-{number:02}");
        store.create_game(setup(&id, number)).unwrap();
        (0..number).for_each(|_| assert!(make_move(&store, &id).is_some()));
        if number % 3 == 0 {
            store.abandon(&id, "").unwrap();
        }
    }
    let mut filter = Filter::default();
    (filter.player, filter.status) = (Some("player 0".into()), Some(Status::Running));
    let first = store.list(&filter, None, 3).unwrap();
    let second = store.list(&filter, Some(&first[2].id), 3).unwrap();
    assert_eq!(
        first.iter().chain(&second).map(|game| game.revision).collect::<Vec<_>>(),
        [2, 4, 8, 10]
    );
}

#[test]
fn closing_wakes_a_follower() {
    let (_folder, store) = store_with_game();
    let mut feed = store.follow("a", 0).unwrap();
    assert!(feed.wait(Duration::from_millis(1)).unwrap().is_empty());
    let follower = std::thread::spawn(move || feed.wait(Duration::from_secs(600)));
    store.close().unwrap();
    assert!(follower.join().unwrap().is_err() && store.health().is_err());
}
