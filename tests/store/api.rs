//! One suite for both backends.

use std::path::Path;
use std::sync::Barrier;
use std::time::Duration;

use amerikaner_replay::log::{Change, Fault, GameLog, Header, Player, Ruling, Status, Verdict};
use amerikaner_replay::store::{Added, Filter, Outcome, Snapshot, Store, StoreError, Submission};
use amerikaner_replay::tournament::{Sealer, SigningKey};
use amerikaner_replay::verify::{Audit, Options, Source};
use amerikaner_replay::*;

use crate::{audit, make_move, next_move, setup};

on_both_backends!(
    a_repeated_command_gets_its_first_answer_also_after_a_restart,
    nothing_that_is_refused_is_stored,
    of_racing_writers_exactly_one_wins_and_a_follower_sees_each_move_once,
    pages_list_each_game_once_as_it_stands,
    closing_wakes_a_follower,
    opening_and_creating_are_different_calls,
    an_added_game_grows_but_is_never_replaced,
    a_snapshot_stays_at_its_moment,
    a_repeated_ruling_is_added_once,
    a_record_is_kept_once,
    any_text_stays_text_and_ids_are_ordered_by_their_bytes,
);

fn store_with_game(location: &Path) -> Store {
    let store = Store::create(location).unwrap();
    store.create_game(setup("a", 1)).unwrap();
    store
}

fn a_repeated_command_gets_its_first_answer_also_after_a_restart(location: &Path) {
    let store = store_with_game(location);
    let first = next_move(&store, "a").unwrap();
    let Outcome::Applied(version) = store.submit("a", &first).unwrap() else { panic!() };
    make_move(&store, "a");
    assert_eq!(store.submit("a", &first).unwrap(), Outcome::Duplicate(version));
    drop(store);

    let store = Store::open(location).unwrap();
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

fn nothing_that_is_refused_is_stored(location: &Path) {
    let store = store_with_game(location);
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

fn of_racing_writers_exactly_one_wins_and_a_follower_sees_each_move_once(location: &Path) {
    const WRITERS: usize = 6;
    let store = store_with_game(location);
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
    assert!(audit(location).is_ok());
}

fn pages_list_each_game_once_as_it_stands(location: &Path) {
    let store = store_with_game(location);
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

fn closing_wakes_a_follower(location: &Path) {
    let store = store_with_game(location);
    let mut feed = store.follow("a", 0).unwrap();
    assert!(feed.wait(Duration::from_millis(1)).unwrap().is_empty());
    let follower = std::thread::spawn(move || feed.wait(Duration::from_secs(600)));
    store.close().unwrap();
    assert!(follower.join().unwrap().is_err() && store.health().is_err());
}

fn opening_and_creating_are_different_calls(location: &Path) {
    assert!(matches!(Store::open(location), Err(StoreError::NoStore(_))));
    assert!(matches!(Snapshot::open(location), Err(StoreError::NoStore(_))));
    drop(Store::create(location).unwrap());
    assert!(matches!(Store::create(location), Err(StoreError::Occupied(_))));
    assert!(Store::open(location).unwrap().list(&Filter::default(), None, 1).unwrap().is_empty());
}

fn played(id: &str, seed: u64, moves: usize) -> GameLog {
    let mut log = GameLog::new(Header::simulated(setup(id, seed))).unwrap();
    (0..moves).for_each(|_| _ = log.append(&log.game().legal().actions()[0].into()).unwrap());
    log
}

fn an_added_game_grows_but_is_never_replaced(location: &Path) {
    use Added::{Extended, IdTaken, New, Unchanged};
    let store = Store::create(location).unwrap();
    assert_eq!(store.add(&[played("b", 1, 4), played("a", 1, 0)], &[]).unwrap(), [New, New]);
    assert_eq!(store.add(&[played("b", 1, 5)], &[]).unwrap(), [Extended]);
    let offered = [played("b", 1, 2), played("b", 2, 9), played("b", 1, 7), played("b", 1, 9)];
    assert_eq!(store.add(&offered, &[]).unwrap(), [Unchanged, IdTaken, Extended, Extended]);
    assert_eq!(store.log("b").unwrap().head(), offered[3].head());
    assert!(audit(location).is_ok());
}

fn a_snapshot_stays_at_its_moment(location: &Path) {
    let store = store_with_game(location);
    make_move(&store, "a");
    let snapshot = Snapshot::open(location).unwrap();
    make_move(&store, "a");
    store.create_game(setup("b", 1)).unwrap();
    let mut audit = Audit::new(Options::default());
    audit.check(Source::store("store", &snapshot), |_| {});
    let report = audit.finish();
    assert!(report.is_ok() && (report.games, report.actions) == (1, 1), "{report:?}");
}

fn a_repeated_ruling_is_added_once(location: &Path) {
    let store = store_with_game(location);
    let void = |why| Change::Ruling(Ruling::new(Verdict::Void, "judge", why));
    let first = store.append_once("a", void("late"), "r").unwrap();
    assert_eq!(store.append_once("a", void("late"), "r").unwrap(), first);
    let other = store.append_once("a", void("rude"), "r");
    assert!(matches!(other, Err(StoreError::Refused(Fault::CommandReused(_)))));
    assert_eq!(store.log("a").unwrap().revision(), 1);
}

fn a_record_is_kept_once(location: &Path) {
    let store = Store::create(location).unwrap();
    let [first, second] = [1, 2].map(|seed| {
        let key = SigningKey::new("club", &Seed::for_simulation(seed)).unwrap();
        Sealer::new(&[], Vec::new()).unwrap().sign(&key).unwrap().record()
    });
    store.add(&[], &[first.clone(), first.clone()]).unwrap();
    store.add(&[], &[second.clone(), first.clone()]).unwrap();
    assert_eq!(store.records().unwrap(), [first, second]);
    assert_eq!(Snapshot::open(location).unwrap().records(), store.records().unwrap());
}

fn any_text_stays_text_and_ids_are_ordered_by_their_bytes(location: &Path) {
    let store = Store::create(location).unwrap();
    let ids = ["'; DROP TABLE games; --", "Z", "\\%", "a", "{å,\"}", "🂡"];
    let names = ["nul\0", ",", "A\u{30a}se", "\"\\", "players", "Bo"];
    for (id, name) in ids.into_iter().zip(names) {
        let mut setup = setup(id, 1);
        setup.players[1] = Player::named(name);
        store.create_game(setup).unwrap();
        let mut first = next_move(&store, id).unwrap();
        first.command_id = Some(id.into());
        assert!(matches!(store.submit(id, &first), Ok(Outcome::Applied(_))));
    }
    let listed = |player: Option<&str>, after, limit| {
        let mut filter = Filter::default();
        filter.player = player.map(String::from);
        Vec::from_iter(store.list(&filter, after, limit).unwrap().into_iter().map(|game| game.id))
    };
    assert_eq!(listed(None, None, usize::MAX), ids);
    assert_eq!(listed(None, Some("Z\0"), 2), ids[2..4]);
    for (id, name) in ids.into_iter().zip(names) {
        assert_eq!(listed(Some(&name.replace("A\u{30a}", "Å")), None, 1), [id]);
    }
    assert!(matches!(store.log("a\0"), Err(StoreError::NoSuchGame(_))));
    assert!(audit(location).is_ok());
}
