//! Steps that meet: each is stored whole, and only if what it read still holds.

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use amerikaner_replay::club::{Club, ClubError};
use amerikaner_replay::log::{Change, Status, Verdict};
use amerikaner_replay::store::{Instruction, Outcome, Store, StoreError};
use amerikaner_replay::tournament::{Arrival, Terms};
use amerikaner_replay::{Points, Seat};

use crate::audit;
use crate::evenings::{drawn, open, rule, ruling};

on_both_backends!(
    of_a_closing_and_an_undoing_one_is_stored,
    a_penalty_that_is_sent_to_two_servers_counts_once,
    the_store_itself_rules_on_no_game_of_a_closed_evening,
    a_crowd_that_checks_in_at_once_all_get_in,
);

/// Another process where there can be one.
pub fn beside(store: &Store, location: &Path) -> Store {
    if location.is_dir() { store.clone() } else { Store::open(location).unwrap() }
}

/// Runs `second` on another server while `first` has read what it needs, and is looking at the time.
fn overlap<A, B: Send>(
    club: &Club,
    location: &Path,
    first: impl FnOnce(&Club) -> A,
    second: impl FnOnce(&Club) -> B + Send,
) -> (A, B) {
    let ((go, may_go), (done, is_done)) = (mpsc::channel(), mpsc::channel::<()>());
    let pause = Arc::new(Mutex::new(None::<(mpsc::Sender<()>, mpsc::Receiver<()>)>));
    // In one process the second waits for the first's games.
    let patience = Duration::from_millis(if location.is_dir() { 100 } else { 10_000 });
    let armed = pause.clone();
    let slow = Club::with_time(club.store().clone(), move || {
        if let Some((go, is_done)) = armed.lock().unwrap().take() {
            go.send(()).unwrap();
            let _ = is_done.recv_timeout(patience);
        }
        1
    });
    *pause.lock().unwrap() = Some((go, is_done));
    let other = Club::new(beside(club.store(), location));
    thread::scope(|scope| {
        let second = scope.spawn(move || {
            let _done = done;
            may_go.recv_timeout(Duration::from_secs(30)).unwrap();
            second(&other)
        });
        (first(&slow), second.join().unwrap())
    })
}

fn of_a_closing_and_an_undoing_one_is_stored(location: &Path) {
    let club = open(location);
    for name in ["close-first", "undo-first"] {
        let id = format!("{name}-r1-t1");
        drawn(&club, name, 4, |_| ());
        let undoing = ruling(Verdict::Undo { revision: rule(&club, &id, Verdict::End) }).into();
        let close = |club: &Club| club.desk(name).close().is_ok();
        let undo = |club: &Club| club.instruct(&id, &undoing).is_ok();
        let stored = match name {
            "close-first" => overlap(&club, location, close, undo),
            _ => overlap(&club, location, undo, close),
        };
        assert_ne!(stored.0, stored.1, "{name}");
        let is_running = club.store().log(&id).unwrap().status() == Status::Running;
        assert_ne!(club.desk(name).evening().unwrap().is_closed(), is_running, "{name}");
    }
    assert!(audit(location).is_ok());
}

fn a_penalty_that_is_sent_to_two_servers_counts_once(location: &Path) {
    let club = open(location);
    drawn(&club, "cup", 4, |_| ());
    let (seat, points) = (Seat::default(), Points::whole(-5));
    let penalty: Instruction = ruling(Verdict::Adjust { seat, points }).into();
    let send = |club: &Club| club.instruct("cup-r1-t1", &penalty).unwrap();
    let (first, second) = overlap(&club, location, send, send);
    assert_ne!(matches!(first, Outcome::Duplicate(_)), matches!(second, Outcome::Duplicate(_)));
    assert_eq!(club.store().log("cup-r1-t1").unwrap().adjustment(seat), points);
}

fn the_store_itself_rules_on_no_game_of_a_closed_evening(location: &Path) {
    let (club, id) = (open(location), "cup-r1-t1");
    drawn(&club, "cup", 4, |_| ());
    let store = beside(club.store(), location);
    let ended = store.append_once(id, ruling(Verdict::End), "end").unwrap();
    club.desk("cup").close().unwrap();
    for verdict in [Verdict::Void, Verdict::Undo { revision: ended.revision }] {
        assert!(matches!(store.append(id, ruling(verdict)), Err(StoreError::TournamentClosed(_))));
    }
    assert_eq!(store.append_once(id, ruling(Verdict::End), "end").unwrap(), ended);
    assert_eq!(store.append(id, Change::Revoke { seat: None }).unwrap().revision, 2);
}

fn a_crowd_that_checks_in_at_once_all_get_in(location: &Path) {
    let club = open(location);
    club.open_tournament(&Terms::new("cup"), None).unwrap();
    let clubs = [Club::new(beside(club.store(), location)), club];
    thread::scope(|scope| {
        for (number, club) in clubs.iter().cycle().take(120).enumerate() {
            let arrival = [Arrival::named(format!("P{number}"))];
            scope.spawn(move || club.desk("cup").check_in(&arrival).unwrap());
        }
    });
    assert_eq!(clubs[0].desk("cup").evening().unwrap().members().len(), 120);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_club_forgets_what_its_database_was_put_back_from() {
    let database = crate::cluster::Database::new();
    let [club, other] = [(); 2].map(|()| open(database.url.as_ref()));
    club.open_tournament(&Terms::new("lost"), None).unwrap();
    assert!(club.desk("lost").evening().is_ok());
    database.sql("DELETE FROM records; UPDATE store SET records = 0");
    other.open_tournament(&Terms::new("found"), None).unwrap();
    assert!(club.desk("found").evening().is_ok());
    assert!(matches!(club.desk("lost").evening(), Err(ClubError::Refused(_))));
}
