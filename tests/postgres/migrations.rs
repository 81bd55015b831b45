//! From the released schema to today's.

use amerikaner_replay::store::{Filter, Store, StoreError, erase};

use crate::cli::{Scratch, assert_contains, project_file};
use crate::cluster::{Database, stdout_of};
use crate::feeds::{all_after, told};
use crate::moves::{audit, make_move, setup};
use crate::relay::Relay;

/// As the released manual has them.
const AUDITOR: &str = "
    GRANT USAGE ON SCHEMA amerikaner TO ROLE;
    GRANT SELECT ON ALL TABLES IN SCHEMA amerikaner TO ROLE";
const SERVER: &str = "
    GRANT USAGE ON SCHEMA amerikaner TO ROLE;
    GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA amerikaner TO ROLE;
    GRANT UPDATE ON amerikaner.store, amerikaner.games TO ROLE";

pub fn restore_released(database: &Database) {
    let scratch = Scratch::new();
    scratch.write("v1.sql", project_file("fixtures/released/postgres-v1.sql"));
    stdout_of(database.psql().arg("-f").arg(scratch.path("v1.sql")));
}

fn released() -> Database {
    let database = Database::new();
    restore_released(&database);
    database
}

#[track_caller]
pub fn assert_migrates(url: &str) {
    let store = Store::open(url).unwrap();
    let mut filter = Filter::default();
    filter.player = Some("A\u{30a}se".into());
    let [game] = &store.list(&filter, None, 9).unwrap()[..] else { panic!() };
    assert_eq!((&*game.id, game.turn.map(|seat| seat.index())), ("på-vent", Some(0)));
    make_move(&store, "på-vent").unwrap();
    let news = all_after(url, None).unwrap();
    assert_eq!(news.len(), 60 + 59 + 53 + 5);
    assert_eq!(told(&news[59..61]), "cup-r1-t159 cup-r1-t20");
    assert!(audit(url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_migration_that_is_cut_off_anywhere_leaves_a_store_that_opens() {
    let database = released();
    let relay = Relay::to(&database);
    for last in ["LOCK amerikaner", "ADD order_id", "på-vent", "SET turn", "SET version"] {
        relay.lose_answer_to(last);
        assert_contains(&Store::open(&relay.url).unwrap_err().to_string(), "was lost");
        assert_eq!(database.sql("SELECT * FROM store"), "1|4|2", "{last}");
        assert!(audit(&database.url).is_ok(), "{last}");
    }
    relay.lose_answer_to("COMMIT");
    assert!(Store::open(&relay.url).is_err());
    assert_eq!(database.sql("SELECT version FROM store"), "2");
    assert_migrates(&database.url);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn writers_that_start_together_migrate_once_and_each_database_gets_its_own_order() {
    let [one, other] = [released(), released()];
    std::thread::scope(|scope| {
        for url in [&one.url, &one.url, &one.url, &other.url] {
            scope.spawn(move || Store::open(url).unwrap());
        }
    });
    let position = all_after(&one.url, None).unwrap()[0].position;
    assert!(matches!(all_after(&other.url, Some(position)), Err(StoreError::Diverged(_))));
    assert_migrates(&one.url);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn released_roles_are_told_who_must_migrate_and_then_keep_working() {
    let database = Database::new();
    let owner = database.as_role(&format!("GRANT CREATE ON DATABASE {} TO ROLE", database.name));
    restore_released(&owner);
    let (auditor, server) = (database.as_role(AUDITOR), database.as_role(SERVER));
    assert!(audit(&auditor.url).is_ok());
    assert_contains(&all_after(&auditor.url, None).unwrap_err().to_string(), "for writing first");
    let advice = format!("once as the role {:?}", owner.sql("SELECT current_user"));
    assert_contains(&Store::open(&server.url).unwrap_err().to_string(), &advice);

    // A superuser, who must not come to own anything.
    Store::open(&database.url).unwrap();
    assert_migrates(&server.url);
    let store = Store::open(&server.url).unwrap();
    store.create_game(setup("new", 1)).unwrap();
    store.abandon("new", "a test").unwrap();
    assert_contains(&erase(&server.url, "new", "asked").unwrap_err().to_string(), "may not erase");
    erase(&owner.url, "new", "asked").unwrap();
    assert!(told(&all_after(&auditor.url, None).unwrap()).ends_with("på-vent4 -new"));
    assert!(audit(&auditor.url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_released_server_cannot_store_an_entry_after_the_migration() {
    // Each of its statements that stores an entry names these columns.
    const RELEASED: &str = "
        INSERT INTO amerikaner.entries (game, revision, entry, hash, command_seat, command_id)
        VALUES (4, 4, '', '', NULL, NULL)";
    let database = released();
    database.sql(&format!("BEGIN; {RELEASED}; ROLLBACK"));
    Store::open(&database.url).unwrap();
    let refused = database.psql().args(["-c", RELEASED]).output().unwrap();
    assert_contains(&String::from_utf8_lossy(&refused.stderr), r#"null value in column "place""#);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_damaged_game_stays_a_finding_and_does_not_stop_the_migration() {
    let database = released();
    database.sql("UPDATE games SET summary = replace(summary, 'H', 'X') WHERE number = 1");
    let store = Store::open(&database.url).unwrap();
    assert!(matches!(store.log("cup-r1-t1"), Err(StoreError::Damaged(_))));
    make_move(&store, "på-vent").unwrap();
    assert_eq!(audit(&database.url).findings.len(), 1);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn the_second_releases_database_holds_its_sealed_games_and_takes_a_move() {
    let (database, scratch) = (Database::new(), Scratch::with_copy_of("fixtures/released/v2"));
    stdout_of(database.psql().arg("-f").arg(scratch.path("postgres.sql")));
    let url = &database.url;
    scratch
        .verify(&format!("{url} --checkpoint seal.txt --key store/club.key.pub --require seal"), 0);
    make_move(&Store::open(url).unwrap(), "waiting").unwrap();
    assert!(audit(url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn the_third_releases_database_holds_its_games_and_people_and_takes_a_move() {
    let (database, scratch) = (Database::new(), Scratch::with_copy_of("fixtures/released/v3"));
    stdout_of(database.psql().arg("-f").arg(scratch.path("postgres.sql")));
    let url = &database.url;
    assert_eq!(scratch.verify(url, 0)["games"], 5);
    assert!(scratch.run(&format!("tournament people {url}"), 0).stdout.contains("Bo Berg"));
    make_move(&Store::open(url).unwrap(), "g").unwrap();
    assert!(audit(url).is_ok());
}
