//! The tables: what they refuse, who may use them, and their versions.

use amerikaner_replay::club::Club;
use amerikaner_replay::store::{Outcome, Store, StoreError};
use amerikaner_replay::tournament::{Arrival, Terms};
use serde_json::json;

use crate::cli::{Scratch, assert_contains, column, project_file};
use crate::cluster::{Database, stdout_of};
use crate::moves::{make_move, next_move, setup};

fn with_one_move(url: &str) {
    let store = Store::create(url).unwrap();
    store.create_game(setup("a", 1)).unwrap();
    make_move(&store, "a").unwrap();
}

/// The statements of a block in the manual, so that they are the ones that are tested.
fn grants_in_manual(role: &str) -> String {
    let manual = project_file("docs/postgres.md");
    let ending = format!(" TO {role};");
    let grants = manual.lines().filter_map(|line| line.strip_suffix(&ending));
    grants.map(|grant| format!("{grant} TO ROLE;")).collect()
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn the_database_refuses_a_second_entry_for_a_revision_or_a_command() {
    let database = Database::new();
    with_one_move(&database.url);
    for (row, constraint) in [
        ("1, 1, '', '', NULL, NULL, 9, 0", "one_entry_per_revision"),
        ("1, 2, '', '', 1, 'move-0', 9, 0", "one_entry_per_command"),
        ("1, 2, '', '', NULL, NULL, 1, 0", "one_entry_per_place"),
    ] {
        let insert = format!("INSERT INTO entries VALUES ({row})");
        let refused = database.psql().args(["-c", &insert]).output().unwrap();
        assert_contains(&String::from_utf8_lossy(&refused.stderr), constraint);
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_newer_schema_is_unsupported_and_left_alone() {
    let (database, scratch) = (Database::new(), Scratch::new());
    with_one_move(&database.url);
    database.sql("UPDATE store SET version = 3; DROP TABLE records");
    assert!(matches!(Store::open_or_create(&database.url), Err(StoreError::Unsupported(_))));
    let report = scratch.verify(&database.url, 2);
    assert_eq!(
        (&report["findings"], &report["unchecked"][0]["code"]),
        (&json!([]), &json!("unsupported"))
    );
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_database_that_cannot_hold_every_id_or_has_other_tables_is_refused() {
    let latin = Database::with_options("ENCODING LATIN1");
    assert_contains(&Store::create(&latin.url).unwrap_err().to_string(), "LATIN1, not UTF8");
    let taken = Database::new();
    taken.sql("CREATE SCHEMA amerikaner; CREATE TABLE members ()");
    assert!(matches!(Store::open_or_create(&taken.url), Err(StoreError::Occupied(_))));
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn an_auditor_needs_only_to_read_and_never_gets_the_operators_token() {
    let (database, scratch) = (Database::new(), Scratch::new());
    with_one_move(&database.url);
    database.sql("INSERT INTO tokens VALUES ('operator', 'a token')");
    let auditor = database.as_role(&grants_in_manual("auditor"));
    scratch.verify(&format!("{} --require hashes --expect-games 1", auditor.url), 0);
    let copied = scratch.run(&format!("backup {} --out copy", auditor.url), 0);
    assert_contains(&copied.stderr, "only the store's writers may read");
    assert!(!scratch.path("copy/operator-token").exists());
    assert_contains(&Store::open(&auditor.url).unwrap_err().to_string(), "may not write");

    let reader_of_all = database.as_role("GRANT pg_read_all_data TO ROLE");
    let count = "SELECT count(*) FROM tokens";
    assert_eq!([&database, &auditor, &reader_of_all].map(|role| role.sql(count)), ["1", "0", "0"]);

    let report = scratch.verify(&database.as_role("").url, 2);
    assert_contains(report["unchecked"][0]["message"].as_str().unwrap(), "permission denied");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_server_needs_no_right_to_change_an_entry_or_to_make_a_schema() {
    let database = Database::new();
    with_one_move(&database.as_role("CREATE SCHEMA amerikaner AUTHORIZATION ROLE").url);
    let store = Store::open(database.as_role(&grants_in_manual("server")).url).unwrap();
    store.create_game(setup("b", 1)).unwrap();
    assert!(make_move(&store, "a").is_some());
    let club = Club::new(store);
    club.open_tournament(&Terms::new("cup"), None).unwrap();
    club.desk("cup").check_in(&["A", "B", "C"].map(Arrival::named)).unwrap();
    club.desk("cup").roll_call(false).unwrap();
    club.desk("cup").draw("11111111", false).unwrap();
    club.store().abandon("cup-r1-t1", "rain").unwrap();
    assert!(club.desk("cup").close().unwrap().is_new);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_database_of_version_1_verifies_and_plays_on() {
    let (database, scratch) = (Database::new(), Scratch::new());
    for name in ["postgres-v1.sql", "postgres-v1-seal.txt", "postgres-v1.key.pub"] {
        scratch.write(name, project_file(&format!("fixtures/released/{name}")));
    }
    stdout_of(database.psql().arg("-f").arg(scratch.path("postgres-v1.sql")));
    let audit = "--bots --checkpoint postgres-v1-seal.txt --key postgres-v1.key.pub";
    let audit =
        format!("{} {audit} --require rules,hashes,bots,seal --expect-games 4", database.url);
    assert_eq!(scratch.verify(&audit, 0)["newer"], json!([]));

    let store = Store::open(&database.url).unwrap();
    assert_eq!(store.records().unwrap().len(), 2);
    let next = next_move(&store, "på-vent").unwrap();
    assert!(matches!(store.submit("på-vent", &next), Ok(Outcome::Applied(_))));
    assert_eq!(column(&scratch.verify(&audit, 0)["newer"], "game"), json!(["på-vent"]));
}
