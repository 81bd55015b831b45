//! What an erasure leaves in the tables.

use amerikaner_replay::Seat;
use amerikaner_replay::log::{Change, Player, RecordKind};
use amerikaner_replay::store::{Added, Filter, Snapshot, Store, StoreError, erase};

use crate::cluster::{Database, program, stdout_of};
use crate::feeds::{all_after, told};
use crate::moves::{audit, make_move, next_move, setup};
use crate::outages::{is_woken, store_with_game};
use crate::relay::Relay;

/// The games a and b, where b has had two players that a has not.
fn club() -> (Database, Store) {
    let database = Database::new();
    let store = store_with_game(&database.url);
    store.create_game(setup("b", 2)).unwrap();
    let (seat, player) = (Seat::new(0).unwrap(), Player::named("Solveig"));
    store.append("b", Change::Player { seat, player }).unwrap();
    make_move(&store, "b").unwrap();
    (database, store)
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn an_erasure_beside_a_server_leaves_no_byte_or_name_and_keeps_the_id() {
    let (database, store) = club();
    let traces = database.sql(
        "SELECT encode(entry, 'hex') FROM entries WHERE game = 2
        UNION SELECT encode(name, 'hex') FROM players WHERE game = 2
        UNION VALUES ('Solveig'), ('player 0'), ('move-1')",
    );
    let traces_left = || {
        let dump = stdout_of(program("pg_dump").arg(&database.url));
        traces.lines().filter(|trace| dump.contains(trace)).count()
    };
    assert_eq!(traces_left(), 8);
    let (log, next) = (store.log("b").unwrap(), next_move(&store, "b").unwrap());
    let (mut feed, news) = (store.follow("b", 2).unwrap(), all_after(&database.url, None).unwrap());
    assert!(feed.updates().unwrap().is_empty());

    let erasure = erase(&database.url, "b", "asked").unwrap();
    assert_eq!((erasure.revision, erasure.head, traces_left()), (2, log.head(), 0));
    assert_eq!(erase(&database.url, "b", "again").unwrap(), erasure);
    assert!(matches!(erase(&database.url, "b\0", "asked"), Err(StoreError::NoSuchGame(_))));
    assert!(matches!(store.submit("b", &next), Err(StoreError::Erased(_))));
    assert!(is_woken(&feed) && matches!(feed.updates(), Err(StoreError::Erased(_))));
    assert!(matches!(store.create_game(setup("b", 3)), Err(StoreError::IdTaken(_))));
    assert_eq!(store.add(&[log], &[]).unwrap(), [Added::Erased]);

    let mut filter = Filter::default();
    assert_eq!(store.list(&filter, None, 9).unwrap().len(), 1);
    filter.newest_first = true;
    assert_eq!(store.list(&filter, Some("b"), 9).unwrap()[0].id, "a");
    assert_eq!(told(&all_after(&database.url, None).unwrap()), "a0 -b");
    assert_eq!(told(&all_after(&database.url, Some(news[2].position)).unwrap()), "-b");
    let report = audit(&database.url);
    assert!(report.is_ok() && report.games == 1, "{report:?}");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn an_erasure_that_is_cut_off_changes_nothing() {
    let (database, store) = club();
    let relay = Relay::to(&database);
    relay.lose_answer_to("pg_notify");
    assert!(erase(&relay.url, "b", "asked").is_err());
    assert_eq!(make_move(&store, "b").unwrap().revision, 3);
    assert!(store.records().unwrap().is_empty() && audit(&database.url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn an_erasure_among_records_takes_an_id_that_is_not_there() {
    let erasures = ["asked", "asked elsewhere"].map(|why| {
        let (database, store) = club();
        erase(&database.url, "b", why).unwrap();
        assert!(store.records_of(RecordKind::Seal).unwrap().is_empty());
        store.records_of(RecordKind::Erasure).unwrap()
    });
    let database = Database::new();
    let store = store_with_game(&database.url);
    for records in [&erasures[0], &erasures[0]] {
        store.add(&[], records).unwrap();
    }
    assert!(matches!(store.add(&[], &erasures[1]), Err(StoreError::IdTaken(_))));
    assert!(matches!(store.log("b"), Err(StoreError::Erased(_))));
    assert_eq!(erase(&database.url, "b", "again").unwrap().why, "asked");
    assert_eq!(told(&all_after(&database.url, None).unwrap()), "a0 -b");
    assert_eq!(store.records().unwrap().len(), 1);
    assert!(audit(&database.url).is_ok());

    let (_database, has_it) = club();
    assert!(matches!(has_it.add(&[], &erasures[0]), Err(StoreError::IdTaken(_))));
    assert!(has_it.log("b").is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn an_erasure_hides_no_change_by_hand() {
    let (database, _) = club();
    erase(&database.url, "b", "asked").unwrap();
    let changes = [
        "DELETE FROM entries WHERE game = 1; DELETE FROM games WHERE number = 1",
        "UPDATE games SET status = 'erased' WHERE id = 'a'",
        "DELETE FROM entries WHERE game = 2",
        "DELETE FROM entries WHERE game = 2; DELETE FROM games WHERE number = 2; \
            UPDATE store SET games = 1",
        "DELETE FROM records; UPDATE store SET records = 0",
        "UPDATE games SET summary = 'Solveig' WHERE id = 'b'",
        "INSERT INTO entries VALUES (2, 0, '', '', NULL, NULL, 2, 0)",
    ];
    crate::audits::after_each(&database, &changes.map(String::from), |change| {
        assert!(Snapshot::open(&database.url).is_ok() && !audit(&database.url).is_ok(), "{change}");
    });
    assert!(audit(&database.url).is_ok());
}
