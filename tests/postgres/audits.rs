//! Changes by hand are findings.

use amerikaner_replay::store::{Outcome, Store, StoreError};
use serde_json::json;

use crate::cli::{Scratch, assert_contains, column};
use crate::cluster::Database;
use crate::moves::{make_move, next_move, setup};

/// The running games a, b and c, numbered 1 to 3, with 30 moves each, and a seal.
fn club(scratch: &Scratch) -> Database {
    let database = Database::new();
    let store = Store::create(&database.url).unwrap();
    for id in ["a", "b", "c"] {
        store.create_game(setup(id, 1)).unwrap();
        (0..30).for_each(|_| assert!(make_move(&store, id).is_some()));
    }
    scratch.run("tournament keygen --name club --out key", 0);
    scratch.run(&format!("tournament seal {} --key key --out seal.txt", database.url), 0);
    database
}

/// Hands over the database after each change, and then undoes it.
pub fn after_each(database: &Database, changes: &[String], check: impl Fn(&str)) {
    let for_tables = |sql: &str| {
        ["store", "games", "entries", "records"].map(|table| sql.replace('#', table)).join(";")
    };
    database.sql(&for_tables("CREATE TABLE public.saved_# AS SELECT * FROM #"));
    for change in changes {
        database.sql(change);
        check(change);
        database.sql(&for_tables("DELETE FROM #; INSERT INTO # SELECT * FROM public.saved_#"));
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn any_change_to_a_game_is_a_finding_in_that_game_alone() {
    let scratch = Scratch::new();
    let database = club(&scratch);
    let entry = [
        "entry = (SELECT entry FROM entries WHERE game = 2 AND revision = 14)",
        "entry = ''",
        "hash = set_bit(hash, 0, 1 - get_bit(hash, 0))",
        "entry = entry || substr(hash, 1, 1), hash = substr(hash, 2)",
        "revision = 99",
        "command_id = NULL",
        "command_seat = 5",
        "place = 0",
        "place = (SELECT place FROM entries WHERE game = 2 AND revision = 16), step = 1",
        "step = -1",
    ];
    let game = [
        "revision = 29",
        "head = ''",
        "status = 'finished'",
        "duplicate_group = 'g'",
        "summary = replace(summary, 'player 1', 'Åse')",
        "summary = 'x'",
        "turn = NULL",
        "created = 1",
        "began = 1",
        "moved = 1",
        "names = ''",
        "former_players = '[]'",
    ];
    let deleted = ["revision = 15", "revision = 0", "revision = 30", "revision > 15", "true"];
    let changes = [
        &entry.map(|set| format!("UPDATE entries SET {set} WHERE game = 2 AND revision = 15"))[..],
        &game.map(|set| format!("UPDATE games SET {set} WHERE id = 'b'")),
        &deleted.map(|rows| format!("DELETE FROM entries WHERE game = 2 AND {rows}")),
        &["UPDATE entries SET revision = 31 WHERE game = 2 AND revision = 30".into()],
        &["DELETE FROM players WHERE game = 2".into()],
        &["UPDATE players SET status = 'voided' WHERE game = 2".into()],
    ];
    after_each(&database, &changes.concat(), |change| {
        let report = scratch.verify(&database.url, 1);
        assert_eq!(column(&report["findings"], "game"), json!(["b"]), "{change}");
        let store = Store::open(&database.url).unwrap();
        assert!(matches!(store.log("b"), Err(StoreError::Damaged(_))), "{change}");
        store.log("c").unwrap();
    });
    scratch.verify(&format!("{} --checkpoint seal.txt --key key.pub", database.url), 0);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_lost_game_or_record_is_a_finding_and_stops_a_backup() {
    let scratch = Scratch::new();
    let database = club(&scratch);
    let changes = [
        "DELETE FROM entries WHERE game = 2; DELETE FROM games WHERE number = 2",
        "DELETE FROM entries WHERE game = 3; DELETE FROM games WHERE number = 3",
        "DELETE FROM games WHERE number = 3; UPDATE store SET games = 2",
        "DELETE FROM entries; DELETE FROM games",
        "UPDATE games SET id = 'z' WHERE id = 'b'",
        "DELETE FROM records",
        "UPDATE records SET record = set_byte(record, 0, 0)",
        "DELETE FROM store",
    ];
    after_each(&database, &changes.map(String::from), |change| {
        let report = scratch.verify(&database.url, 1);
        assert_eq!(column(&report["findings"], "code"), json!(["store-damaged"]), "{change}");
        scratch.run(&format!("backup {} --out copy", database.url), 1);
        let refusal = scratch.run(&format!("repair {}", database.url), 1).stderr;
        assert_contains(&refusal, "save what is left with `backup --keep-going`");
        assert!(!refusal.contains("`repair`"), "{refusal}");
    });
    database.sql("DROP INDEX one_entry_per_place");
    scratch.verify(&database.url, 1);
    database.sql("DROP TABLE entries");
    scratch.verify(&database.url, 1);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_removal_that_covers_its_tracks_is_caught_by_the_seal() {
    let scratch = Scratch::new();
    let database = club(&scratch);
    database.sql(
        "DELETE FROM entries WHERE game = 3; DELETE FROM games WHERE number = 3; \
        UPDATE store SET games = 2",
    );
    let report =
        scratch.verify(&format!("{} --checkpoint seal.txt --key key.pub", database.url), 1);
    assert_eq!(column(&report["findings"], "code"), json!(["seal-removed"]));
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_damaged_game_does_not_fail_the_moves_that_share_its_commit() {
    let scratch = Scratch::new();
    let database = club(&scratch);
    let store = &Store::open(&database.url).unwrap();
    let moves = ["a", "b", "c"].map(|id| (id, next_move(store, id).unwrap()));
    // The trigger holds up the first move, so that the other two wait together.
    database.sql(
        "INSERT INTO entries VALUES (2, 31, '', '', NULL, NULL, 1, 1);
        CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_sleep(0.3); RETURN NEW; END';
        CREATE TRIGGER slow BEFORE UPDATE ON games FOR EACH ROW EXECUTE FUNCTION slow()",
    );
    let outcomes = std::thread::scope(|scope| {
        let submit = moves.map(|(id, next)| {
            std::thread::sleep(std::time::Duration::from_millis(30));
            scope.spawn(move || store.submit(id, &next))
        });
        submit.map(|thread| thread.join().unwrap())
    });
    use Outcome::Applied;
    assert!(
        matches!(outcomes, [Ok(Applied(_)), Err(StoreError::Damaged(_)), Ok(Applied(_))]),
        "{outcomes:?}"
    );
}
