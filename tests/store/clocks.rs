//! Clocks, on a time that the test sets.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use amerikaner_replay::club::Club;
use amerikaner_replay::log::{Change, Waiting};
use amerikaner_replay::store::{Outcome, Store, StoreError};
use amerikaner_replay::*;

use crate::{audit, next_move, setup};

on_both_backends!(
    a_slow_move_draws_on_the_bank_and_an_empty_bank_times_out,
    an_outage_costs_neither_the_move_nor_the_bank,
    of_a_move_and_its_time_out_one_lands,
    the_clock_goes_on_between_rounds,
    a_system_clock_that_is_set_back_stops_no_game,
);

#[derive(Clone, Default)]
pub struct Time(Arc<AtomicU64>);

impl Time {
    pub fn now(&self) -> u64 {
        self.0.load(Ordering::SeqCst)
    }

    pub fn set(&self, time: u64) {
        self.0.store(time, Ordering::SeqCst);
    }

    /// As a server does when it starts.
    pub fn serve(&self, location: &Path) -> Club {
        let time = self.clone();
        let club = Club::with_time(Store::open_or_create(location).unwrap(), move || time.now());
        club.restart_clocks().unwrap();
        club
    }
}

/// A game at time 0, with 10 ms for a move and 100 in the bank.
fn timed(location: &Path) -> (Club, Time) {
    let time = Time::default();
    let club = time.serve(location);
    let mut clock = club.clock(10, &"greedy".parse().unwrap()).unwrap();
    clock.bank_ms = 100;
    club.create_game(setup("a", 1), Some(clock)).unwrap();
    (club, time)
}

fn act(club: &Club) -> Outcome {
    club.submit("a", &next_move(club.store(), "a").unwrap()).unwrap()
}

fn banked(club: &Club) -> u32 {
    club.store().log("a").unwrap().banks_ms().unwrap().iter().sum()
}

fn a_slow_move_draws_on_the_bank_and_an_empty_bank_times_out(location: &Path) {
    let (club, time) = timed(location);
    time.set(40);
    assert!(matches!(act(&club), Outcome::Applied(_)));
    assert_eq!((banked(&club), club.deadline("a").unwrap()), (370, Some(150)));
    time.set(149);
    assert_eq!(club.play_bot("a").unwrap(), None);
    time.set(150);
    assert!(club.play_bot("a").unwrap().is_some());
    assert_eq!(banked(&club), 270);
    let updates = club.store().events("a", 1).unwrap();
    let told: Vec<_> = updates.iter().map(|update| (update.time, update.timed_out)).collect();
    assert_eq!(told, [(Some(40), false), (Some(150), true)]);
    let forged =
        club.store().append("a", Change::TimedOut(next_move(club.store(), "a").unwrap().action));
    assert!(matches!(forged, Err(StoreError::WrongSeat)) && audit(location).is_ok());
}

fn an_outage_costs_neither_the_move_nor_the_bank(location: &Path) {
    let (club, time) = timed(location);
    let pending = next_move(club.store(), "a").unwrap();
    drop(club);
    time.set(5000);
    let club = time.serve(location);
    assert_eq!((club.deadline("a").unwrap(), club.play_bot("a").unwrap()), (Some(5110), None));
    time.set(5013);
    let Outcome::Applied(version) = club.submit("a", &pending).unwrap() else { panic!() };
    assert_eq!(club.submit("a", &pending).unwrap(), Outcome::Duplicate(version));
    assert_eq!(banked(&club), 397);
}

fn of_a_move_and_its_time_out_one_lands(location: &Path) {
    let (club, time) = timed(location);
    for _ in 0..20 {
        let (late, barrier) = (next_move(club.store(), "a").unwrap(), std::sync::Barrier::new(2));
        club.resume("a").unwrap();
        time.set(time.now() + 1000);
        let before = club.store().log("a").unwrap().actions();
        std::thread::scope(|scope| {
            scope.spawn(|| (barrier.wait(), club.play_bot("a").unwrap()));
            scope.spawn(|| (barrier.wait(), club.submit("a", &late).unwrap()));
        });
        assert_eq!(club.store().log("a").unwrap().actions(), before + 1);
    }
}

fn the_clock_goes_on_between_rounds(location: &Path) {
    let (club, time) = timed(location);
    while !matches!(club.store().log("a").unwrap().waiting_for(), Waiting::NextRound { .. }) {
        assert!(matches!(act(&club), Outcome::Applied(_)));
    }
    time.set(10);
    club.play_bot("a").unwrap().unwrap();
    let (last, _) = club.store().log("a").unwrap().entries().last().unwrap();
    assert_eq!((last.change, banked(&club)), (Change::TimedOut(Action::Next), 400));
}

fn a_system_clock_that_is_set_back_stops_no_game(location: &Path) {
    const HOUR: u64 = 3_600_000;
    let (mut club, time) = timed(location);
    time.set(2 * HOUR);
    club.restart_clocks().unwrap();
    assert!(matches!(act(&club), Outcome::Applied(_)));

    time.set(HOUR);
    let clock = club.store().log("a").unwrap().clock().cloned();
    club.create_game(setup("new", 2), clock).unwrap();
    for _ in 0..2 {
        let due = time.now() + 110;
        assert_eq!(["a", "new"].map(|id| club.deadline(id).unwrap()), [Some(due); 2]);
        time.set(due - 1);
        assert_eq!(club.play_bot("a").unwrap(), None);
        time.set(due);
        assert!(["a", "new"].iter().all(|id| club.play_bot(id).unwrap().is_some()));
        assert_eq!(club.deadline("a").unwrap(), Some(due + 110));
        drop(club);
        club = time.serve(location);
    }
    assert_eq!(club.store().log("a").unwrap().actions(), 3);
    assert!(audit(location).is_ok());
}
