//! URLs with several hosts.

use std::net::TcpListener;
use std::{fs, thread};

use amerikaner_replay::store::{Snapshot, Store};

use crate::cli::{Scratch, assert_contains};
use crate::cluster::{Cluster, Database};
use crate::moves::make_move;
use crate::outages::store_with_game;
use crate::tls::certify;

/// The database's URL, with a host that accepts connections before its own.
fn behind(first: &TcpListener, database: &Database) -> String {
    database.url.replace('@', &format!("@{},", first.local_addr().unwrap()))
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_host_that_never_answers_is_passed_over() {
    let (database, silent) = (Database::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    store_with_game(&database.url);
    let url = format!("{}?connect_timeout=2", behind(&silent, &database));
    assert!(make_move(&Store::open(&url).unwrap(), "a").is_some());

    let error = Snapshot::open(format!("{url}&dbname=none")).err().unwrap().to_string();
    assert_contains(&error, r#"host 1: no answer came in 2 s; host 2: database "none" does not"#);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn each_of_libpqs_session_attributes_picks_its_server() {
    // The stores differ, so that the number of games tells which one was reached.
    let (primary, cluster) = (Database::new(), Cluster::start());
    let standby = cluster.database();
    Store::create(&primary.url).unwrap();
    store_with_game(&standby.url);
    standby.sql(&format!("ALTER ROLE owner PASSWORD '{}'", primary.password()));
    let admin = format!("postgres://owner:{}@{}/postgres", primary.password(), standby.address());
    Database { url: admin, name: "postgres".into() }
        .sql(&format!("ALTER DATABASE {} RENAME TO {}", standby.name, primary.name));
    cluster.stop("fast");
    fs::write(cluster.data().join("standby.signal"), "").unwrap();
    cluster.resume();

    let (one, other) = (primary.address(), standby.address());
    let games = |hosts: &[&str], wanted: &str| {
        let url = primary.url.replace(one, &hosts.join(","));
        let snapshot = Snapshot::open(format!("{url}?target_session_attrs={wanted}"));
        snapshot.map(|snapshot| snapshot.game_count()).map_err(|error| error.to_string())
    };
    for wanted in ["read-write", "primary"] {
        assert_eq!(games(&[other, one], wanted), Ok(0), "{wanted}");
    }
    for wanted in ["read-only", "standby", "prefer-standby"] {
        assert_eq!(games(&[one, other], wanted), Ok(1), "{wanted}");
    }
    assert_eq!((games(&[one, other], "any"), games(&[other, one], "any")), (Ok(0), Ok(1)));
    assert_eq!(games(&[one], "prefer-standby"), Ok(0));

    primary.sql(&format!("ALTER DATABASE {} SET default_transaction_read_only = on", primary.name));
    assert_eq!((games(&[one], "primary"), games(&[one], "read-only")), (Ok(0), Ok(0)));
    assert_contains(&games(&[one], "standby").unwrap_err(), "not a standby");
    assert_contains(&games(&[one], "read-write").unwrap_err(), "does not allow writes");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_url_and_its_files_are_read_once() {
    let (database, scratch) = (Database::new(), Scratch::new());
    certify(&scratch, "root", "root", None);
    let (roots, first) = (scratch.path("root.crt"), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("{}?sslrootcert={}", behind(&first, &database), roots.display());
    // The file is gone from the first connection on, and making a store takes three.
    thread::spawn(move || first.incoming().for_each(|_hung_up| _ = fs::remove_file(&roots)));
    Store::open_or_create(&url).unwrap();
    assert_contains(&Store::open(&url).unwrap_err().to_string(), "root.crt");
}
