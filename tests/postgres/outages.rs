//! Lost connections, crashes, and a database that is put back in time.

use std::net::TcpListener;
use std::sync::mpsc::channel;
use std::task::{Context, Wake, Waker};

use amerikaner_replay::store::{Feed, Outcome, Store, StoreError};

use crate::cli::{Scratch, assert_contains};
use crate::client::PATIENCE;
use crate::cluster::{Cluster, Database};
use crate::moves::{audit, make_move, next_move, setup};
use crate::relay::Relay;

pub fn store_with_game(url: &str) -> Store {
    let store = Store::create(url).unwrap();
    store.create_game(setup("a", 1)).unwrap();
    store
}

/// Unlike `Feed::wait`, this does not look again when its time is up.
pub fn is_woken(feed: &Feed) -> bool {
    struct Bell(std::sync::mpsc::Sender<()>);
    impl Wake for Bell {
        fn wake(self: std::sync::Arc<Bell>) {
            let _ = self.0.send(());
        }
    }
    let (bell, rung) = channel();
    let waker = Waker::from(std::sync::Arc::new(Bell(bell)));
    std::pin::pin!(feed.changed()).poll(&mut Context::from_waker(&waker)).is_ready()
        || rung.recv_timeout(PATIENCE).is_ok()
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_move_whose_answer_was_lost_is_a_duplicate_and_reaches_followers_unannounced() {
    let database = Database::new();
    let relay = Relay::to(&database);
    let (store, onlooker) = (store_with_game(&relay.url), Store::open(&database.url).unwrap());
    make_move(&store, "a");
    let mut feed = onlooker.follow("a", 1).unwrap();
    assert!(feed.updates().unwrap().is_empty());

    let submission = next_move(&store, "a").unwrap();
    relay.lose_answer_to("move-1");
    let error = store.submit("a", &submission).unwrap_err();
    assert!(matches!(error, StoreError::Io { .. }));
    assert_contains(&error.to_string(), "the connection to the database was lost");

    assert!(is_woken(&feed));
    let [update] = &feed.updates().unwrap()[..] else { panic!() };
    assert_eq!(store.submit("a", &submission).unwrap(), Outcome::Duplicate(update.version));
    assert_eq!(audit(&database.url).actions, 2);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn an_import_or_a_ruling_whose_answer_was_lost_is_safe_to_repeat() {
    let (database, scratch) = (Database::new(), Scratch::new());
    let relay = Relay::to(&database);
    store_with_game(&database.url);

    let simulate = format!("simulate --games 2 --seed 1 --json --store {}", relay.url);
    relay.lose_answer_to("COMMIT");
    assert_contains(&scratch.run(&simulate, 2).stderr, "was lost");
    assert_eq!(scratch.run(&simulate, 0).json()["unchanged"], 2);

    let rule = format!("tournament rule {} --game a --seat 0 --adjust 1 --by x --why y", relay.url);
    relay.lose_answer_to("ruling-1");
    assert_contains(&scratch.run(&rule, 2).stderr, "with --command-id ruling-1");
    scratch.run(&format!("{rule} --command-id ruling-1"), 0);
    assert_eq!(Store::open(&database.url).unwrap().log("a").unwrap().rulings().len(), 1);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_crash_loses_no_move_though_the_database_does_not_wait_for_its_disk() {
    let cluster = Cluster::start();
    let database = cluster.database();
    database.sql("ALTER SYSTEM SET synchronous_commit = off");
    database.sql("ALTER SYSTEM SET wal_writer_delay = '10s'");
    database.sql("SELECT pg_reload_conf()");
    let (store, onlooker) = (store_with_game(&database.url), Store::open(&database.url).unwrap());
    let [.., last] = [(); 20].map(|()| make_move(&store, "a").unwrap());
    let (mut feed, next) = (onlooker.follow("a", 20).unwrap(), next_move(&store, "a").unwrap());
    assert!(feed.updates().unwrap().is_empty());

    cluster.stop("immediate");
    assert_contains(&store.submit("a", &next).unwrap_err().to_string(), "cannot connect");
    assert!(store.health().is_err());
    cluster.resume();

    assert_eq!(store.view("a", None).unwrap().1, last);
    assert!(matches!(store.submit("a", &next), Ok(Outcome::Applied(_))));
    assert!(is_woken(&feed));
    assert_eq!(feed.updates().unwrap().len(), 1);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_game_that_was_put_back_is_read_anew_and_stops_its_followers() {
    let database = Database::new();
    let (store, other) = (store_with_game(&database.url), Store::open(&database.url).unwrap());
    database.sql("CREATE TABLE public.saved AS SELECT * FROM games");
    make_move(&store, "a");
    let (mut feed, second) = (store.follow("a", 0).unwrap(), next_move(&store, "a").unwrap());
    assert_eq!(feed.updates().unwrap().len(), 1);

    database.sql(
        "DELETE FROM entries WHERE revision > 0; DELETE FROM games; \
        INSERT INTO games SELECT * FROM public.saved",
    );
    other.abandon("a", "another history of the same length").unwrap();
    assert!(matches!(store.submit("a", &second), Ok(Outcome::Illegal(_))));
    assert!(matches!(feed.updates(), Err(StoreError::Damaged(_))));
    assert!(audit(&database.url).is_ok());
}

#[test]
#[ignore = "needs the feature postgres: run .ci/postgres"]
fn a_server_that_never_answers_is_given_up_on() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://a:b@{}/c?connect_timeout=1", silent.local_addr().unwrap());
    assert_contains(&Store::open(url).unwrap_err().to_string(), "no answer came in 1 s");
}
