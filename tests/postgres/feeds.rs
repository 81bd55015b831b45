//! The order of all games' entries, when commits come late and databases are restored.

use std::thread;

use amerikaner_replay::store::{News, NewsFeed, NewsKind, Position, Store, StoreError, erase};

use crate::cli::{Scratch, assert_contains};
use crate::client::PATIENCE;
use crate::cluster::{Cluster, Database, program, stdout_of};
use crate::moves::{audit, make_move, next_move, setup};
use crate::outages::store_with_game;
use crate::support::wait_until;

/// Each update as `a0`, `a1` and so on, and an erasure as `-a`.
pub fn told(news: &[News]) -> String {
    let word = |news: &News| match news.kind {
        NewsKind::Erased { .. } => format!("-{}", news.game),
        _ => format!("{}{}", news.game, news.update.version.revision),
    };
    Vec::from_iter(news.iter().map(word)).join(" ")
}

pub fn all_after(url: &str, position: Option<Position>) -> Result<Vec<News>, StoreError> {
    NewsFeed::open(url, position)?.page(usize::MAX)
}

/// Unlike a bare `wait`, this fails if the feed only looks again because its time is up.
pub fn woken_by(feed: &mut NewsFeed, cause: impl FnOnce() + Send) -> String {
    assert_eq!(told(&feed.page(9).unwrap()), "");
    let start = std::time::Instant::now();
    let news = thread::scope(|scope| {
        scope.spawn(cause);
        feed.wait(9, PATIENCE).unwrap()
    });
    assert!(start.elapsed() < PATIENCE, "nothing woke the feed");
    told(&news)
}

/// Holds a move of the first game in its commit, after it has drawn its place.
struct Gate<'a>(&'a Database);

impl Gate<'_> {
    fn shut(database: &Database) -> Gate<'_> {
        database.sql(
            "CREATE TABLE public.gate (commits boolean);
            CREATE FUNCTION public.wait() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                WHILE NOT EXISTS (SELECT FROM public.gate) LOOP PERFORM pg_sleep(0.01); END LOOP;
                ASSERT (SELECT commits FROM public.gate);
                RETURN NULL;
            END $$;
            CREATE CONSTRAINT TRIGGER wait AFTER INSERT ON entries INITIALLY DEFERRED
                FOR EACH ROW WHEN (NEW.game = 1) EXECUTE FUNCTION public.wait()",
        );
        Gate(database)
    }

    fn await_session(&self, event: &str) {
        let waiting = format!(
            "SELECT count(*) FROM pg_stat_activity
            WHERE datname = current_database() AND wait_event = '{event}'"
        );
        wait_until(|| self.0.sql(&waiting) != "0");
    }

    fn open(&self, commits: bool) {
        self.0.sql(&format!("INSERT INTO public.gate VALUES ({commits})"));
    }
}

/// The game a's move draws its place first, and ends after another server's move in b.
pub fn end_late(database: &Database, url: &str, commits: bool) {
    let (slow, quick) = (store_with_game(url), Store::open(url).unwrap());
    quick.create_game(setup("b", 2)).unwrap();
    let (mut feed, mut reader) = (quick.news(None), NewsFeed::open(url, None).unwrap());
    assert_eq!([&mut feed, &mut reader].map(|feed| told(&feed.page(9).unwrap())), ["a0 b0"; 2]);

    let (gate, next) = (Gate::shut(database), next_move(&slow, "a").unwrap());
    let expected = if commits { "a1 b1" } else { "b1" };
    thread::scope(|scope| {
        let late = scope.spawn(|| slow.submit("a", &next));
        gate.await_session("PgSleep");
        make_move(&quick, "b").unwrap();
        assert_eq!(database.sql("SELECT game FROM entries WHERE revision = 1"), "2");
        assert_eq!(told(&reader.page(9).unwrap()), "");
        assert_eq!(woken_by(&mut feed, || gate.open(commits)), expected);
        assert_eq!(late.join().unwrap().is_ok(), commits);
    });
    assert_eq!(told(&reader.page(9).unwrap()), expected);
    assert!(audit(url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_late_commit_or_rollback_holds_up_the_feed_and_no_other_move() {
    for commits in [true, false] {
        let database = Database::new();
        end_late(&database, &database.url, commits);
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_move_that_waits_for_a_stalled_writer_does_not_keep_its_servers_other_moves_waiting() {
    let database = Database::new();
    let (slow, other) = (store_with_game(&database.url), Store::open(&database.url).unwrap());
    other.create_game(setup("b", 2)).unwrap();
    let (gate, next) = (Gate::shut(&database), next_move(&slow, "a").unwrap());
    thread::scope(|scope| {
        let first = scope.spawn(|| slow.submit("a", &next).unwrap());
        gate.await_session("PgSleep");
        let second = scope.spawn(|| other.submit("a", &next).unwrap());
        gate.await_session("transactionid");
        make_move(&other, "b").unwrap();
        let is_waiting = !second.is_finished();
        gate.open(true);
        assert!(is_waiting);
        assert_ne!(first.join().unwrap(), second.join().unwrap());
    });
    assert_eq!(told(&all_after(&database.url, None).unwrap()), "a0 b0 a1 b1");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_follower_beside_two_busy_servers_gets_the_order_that_a_later_one_gets() {
    let database = Database::new();
    let stores = [Store::create(&database.url).unwrap(), Store::open(&database.url).unwrap()];
    let (mut feed, mut seen) = (stores[0].news(None), Vec::new());
    thread::scope(|scope| {
        for game in 0..8 {
            let (store, id) = (&stores[game % 2], format!("{game}-"));
            scope.spawn(move || {
                store.create_game(setup(&id, 1)).unwrap();
                (0..49).for_each(|_| _ = make_move(store, &id).unwrap());
            });
        }
        while seen.len() < 400 {
            let page = feed.wait(7, PATIENCE).unwrap();
            assert!(!page.is_empty(), "only {} came", seen.len());
            seen.extend(page);
        }
    });
    assert_eq!(seen, all_after(&database.url, None).unwrap());
}

pub fn hear_of_all_kinds(url: &str) {
    let (store, onlooker) = (Store::create(url).unwrap(), Store::open(url).unwrap());
    let feed = &mut onlooker.news(None);
    assert_eq!(woken_by(feed, || _ = store.create_game(setup("a", 1)).unwrap()), "a0");
    assert_eq!(woken_by(feed, || _ = make_move(&store, "a")), "a1");
    assert_eq!(woken_by(feed, || _ = erase(url, "a", "asked").unwrap()), "-a");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn another_process_wakes_the_feed_with_a_creation_a_move_or_an_erasure() {
    hear_of_all_kinds(&Database::new().url);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_position_survives_a_dump_into_a_new_cluster_unless_it_is_later_than_the_dump() {
    let (database, scratch, cluster) = (Database::new(), Scratch::new(), Cluster::start());
    let store = store_with_game(&database.url);
    store.create_game(setup("b", 2)).unwrap();
    ["a", "b", "a"].into_iter().for_each(|id| _ = make_move(&store, id));
    stdout_of(program("pg_dump").args([&database.url, "-f"]).arg(scratch.path("dump.sql")));
    make_move(&store, "a");
    let news = all_after(&database.url, None).unwrap();

    let restored = cluster.database();
    stdout_of(restored.psql().arg("-f").arg(scratch.path("dump.sql")));
    make_move(&Store::open(&restored.url).unwrap(), "b");
    assert_eq!(told(&all_after(&restored.url, Some(news[2].position)).unwrap()), "b1 a2 b2");
    let lost = all_after(&restored.url, Some(news[5].position));
    assert!(matches!(lost, Err(StoreError::Diverged(_))), "{lost:?}");
    assert!(audit(&restored.url).is_ok());

    let far = "ffffffffffffffff-ffffffff-00000000-0000000000000000".parse().unwrap();
    assert!(matches!(all_after(&restored.url, Some(far)), Err(StoreError::Diverged(_))));

    cluster.stop("fast");
    std::fs::write(cluster.data().join("standby.signal"), "").unwrap();
    cluster.resume();
    assert_contains(&all_after(&restored.url, None).unwrap_err().to_string(), "follow the primary");
    assert!(audit(&restored.url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_sequence_that_was_put_back_is_a_finding_and_gets_no_writer() {
    let database = Database::new();
    make_move(&store_with_game(&database.url), "a");
    database.sql("SELECT setval('places', 1)");
    assert!(!audit(&database.url).is_ok());
    assert_contains(&Store::open(&database.url).unwrap_err().to_string(), "sequence places");
    database.sql("SELECT setval('amerikaner.places', max(place)) FROM amerikaner.entries");
    assert!(Store::open(&database.url).is_ok() && audit(&database.url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_longer_copy_adds_its_entries_at_once_and_the_game_keeps_its_time() {
    let (database, scratch) = (Database::new(), Scratch::new());
    let (store, folder) =
        (store_with_game(&database.url), Store::create(scratch.path("f")).unwrap());
    let began = || store.list(&Default::default(), None, 1).unwrap()[0].began.unwrap();
    let first = began();
    folder.add(&[store.log("a").unwrap()], &[]).unwrap();
    for entries in [2, 1] {
        let mut copy =
            amerikaner_replay::log::GameLog::new(store.log("a").unwrap().header().clone());
        (0..entries).for_each(|_| _ = make_move(&folder, "a"));
        for (entry, _) in folder.log("a").unwrap().entries() {
            copy.as_mut().unwrap().append(&entry).unwrap();
        }
        store.add(&[copy.unwrap()], &[]).unwrap();
    }
    let news = all_after(&database.url, None).unwrap();
    assert_eq!((&*told(&news), news[0].update.time, began()), ("a0 a1 a2 a3", Some(first), first));
    assert!(audit(&database.url).is_ok());
}
