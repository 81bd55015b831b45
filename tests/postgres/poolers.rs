//! Behind PgBouncer, where a session serves other clients too.

use std::fs;
use std::process::{Child, Command, Stdio};

use amerikaner_replay::club::Club;
use amerikaner_replay::log::Status;
use amerikaner_replay::store::{Filter, Store, StoreError};
use amerikaner_replay::tournament::Terms;
use tempfile::TempDir;

use crate::cli::{Scratch, assert_contains};
use crate::cluster::{Cluster, Database, SCRIPT, program, stdout_of};
use crate::commands::start_cup;
use crate::moves::{audit, make_move, setup};
use crate::outages::{is_woken, store_with_game};
use crate::support::wait_until;
use crate::{feeds, listings, migrations};

/// With one session, each client meets whatever the others left in it.
const ONE_SESSION: &str = "pool_mode = transaction\ndefault_pool_size = 1";

struct Pooler {
    url: String,
    process: Child,
    _folder: TempDir,
}

impl Pooler {
    fn to(database: &Database, settings: &str) -> Pooler {
        let (folder, address) = (TempDir::new().unwrap(), database.address());
        let (place, (host, port)) = (folder.path().display(), address.split_once(':').unwrap());
        let settings = format!(
            "[databases]\n* = host={host} port={port}\n[pgbouncer]\nunix_socket_dir = {place}\n\
            auth_type = scram-sha-256\nauth_file = users\n{settings}\n"
        );
        fs::write(folder.path().join("pgbouncer.ini"), settings).unwrap();
        let users = format!("\"owner\" \"{}\"\n", database.password());
        fs::write(folder.path().join("users"), users).unwrap();
        let mut command = Command::new(SCRIPT);
        let process = command.arg("pool").arg(folder.path()).stdin(Stdio::null()).spawn().unwrap();

        let url = format!("{}?host={place}&port=6432", database.url.replace(address, ""));
        let pooler = Pooler { url, process, _folder: folder };
        wait_until(|| pooler.psql("SELECT").output().unwrap().status.success());
        pooler
    }

    /// Another client of the pooler.
    fn psql(&self, statements: &str) -> Command {
        let mut psql = program("psql");
        psql.args([&self.url, "-XqAt", "-c", statements]);
        psql
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn nothing_is_left_in_a_session_that_others_get() {
    const STATE: &str = "
        SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
        UNION ALL SELECT statement FROM pg_prepared_statements
        UNION ALL SELECT pg_listening_channels()";
    let pooler = Pooler::to(&Database::new(), ONE_SESSION);
    let store = store_with_game(&pooler.url);
    make_move(&store, "a").unwrap();
    store.close().unwrap();
    assert_eq!(stdout_of(&mut pooler.psql(STATE)), "");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_crash_loses_no_move_though_another_client_turned_off_the_wait_for_the_disk() {
    let cluster = Cluster::start();
    let database = cluster.database();
    database.sql("ALTER SYSTEM SET wal_writer_delay = '10s'");
    database.sql("SELECT pg_reload_conf()");
    let pooler = Pooler::to(&database, ONE_SESSION);
    let store = store_with_game(&pooler.url);
    stdout_of(&mut pooler.psql("SET synchronous_commit = off"));
    let [.., last] = [(); 20].map(|()| make_move(&store, "a").unwrap());
    cluster.stop("immediate");
    cluster.resume();
    assert_eq!(Store::open(&database.url).unwrap().view("a", None).unwrap().1, last);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn every_statement_works_and_every_write_has_its_settings_in_either_mode() {
    const SPY: &str = "
        CREATE TABLE public.seen (settings text);
        CREATE FUNCTION public.spy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO public.seen VALUES (concat_ws(', ', current_setting('synchronous_commit'),
                current_setting('transaction_isolation'), current_setting('lock_timeout')));
            RETURN NULL;
        END $$;
        CREATE TRIGGER spy AFTER INSERT ON entries EXECUTE FUNCTION public.spy();
        CREATE TRIGGER spy AFTER INSERT ON records EXECUTE FUNCTION public.spy();
        CREATE TRIGGER spy AFTER INSERT ON tokens EXECUTE FUNCTION public.spy()";
    for mode in ["session", "transaction", "transaction\nserver_reset_query_always = 1"] {
        let (database, scratch) = (Database::new(), Scratch::new());
        for default in ["synchronous_commit = off", "default_transaction_isolation = serializable"]
        {
            database.sql(&format!("ALTER DATABASE {} SET {default}", database.name));
        }
        let pooler = Pooler::to(&database, &format!("pool_mode = {mode}\nserver_round_robin = 1"));
        let url = &pooler.url;
        let (store, onlooker) = (store_with_game(url), Store::open(url).unwrap());
        database.sql(SPY);

        let mut feed = onlooker.follow("a", 0).unwrap();
        assert!(feed.updates().unwrap().is_empty());
        make_move(&store, "a").unwrap();
        assert!(is_woken(&feed));
        assert_eq!(feed.updates().unwrap().len(), 1);

        store.create_game(setup("b", 2)).unwrap();
        assert!(matches!(store.create_game(setup("b", 3)), Err(StoreError::IdTaken(_))));
        let open =
            |store: &Store| Club::new(store.clone()).open_tournament(&Terms::new("cup"), None);
        assert_eq!(open(&store).unwrap().opening, open(&onlooker).unwrap().opening);
        scratch.run(&format!("backup {url} --out copy"), 0);
        let copy = Store::open(scratch.path("copy")).unwrap();
        (0..3).for_each(|_| _ = make_move(&copy, "a").unwrap());
        store.add(&[copy.log("a").unwrap()], &[]).unwrap();
        store.abandon("b", "a test").unwrap();
        start_cup(&scratch, url, "name\nA\nB\nC\nD\nE\nF\nG\nH\n");
        let mut filter = Filter::default();
        filter.status = Some(Status::Abandoned);
        assert_eq!(onlooker.list(&filter, None, 9).unwrap().len(), 1);

        let report = audit(url);
        assert!(report.is_ok() && (report.games, report.actions) == (4, 4), "{report:?}");
        let seen = database.sql("SELECT DISTINCT settings FROM public.seen ORDER BY 1");
        assert_eq!(seen, "on, read committed, 10s\non, read committed, 250ms", "{mode}");
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn feeds_erasures_listings_and_the_migration_work_in_shared_sessions() {
    let pooled = |test: &dyn Fn(&Database, &str)| {
        let database = Database::new();
        test(&database, &Pooler::to(&database, "pool_mode = transaction").url);
    };
    pooled(&|database, url| feeds::end_late(database, url, true));
    pooled(&|_, url| feeds::hear_of_all_kinds(url));
    pooled(&|_, url| listings::page_through_every_filter(url));
    pooled(&|database, url| {
        migrations::restore_released(database);
        migrations::assert_migrates(url);
    });
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_pooler_that_allows_no_transaction_is_refused_on_opening() {
    let database = Database::new();
    store_with_game(&database.url);
    let pooler = Pooler::to(&database, "pool_mode = statement");
    assert_contains(&Store::open(&pooler.url).unwrap_err().to_string(), "statement pool");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn without_a_pooler_a_move_is_one_statement() {
    let database = Database::new();
    let store = store_with_game(&format!("{}?application_name=bl%C3%A5b%C3%A6r", database.url));
    make_move(&store, "a").unwrap();
    let last_statements = "SELECT query FROM pg_stat_activity WHERE datname = current_database()";
    assert_contains(&database.sql(last_statements), "WITH moved");
}
