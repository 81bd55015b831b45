//! What a step of an evening costs in a new store, beside the same in one with 200 past evenings.

mod support;

use amerikaner_replay::Seat;
use amerikaner_replay::club::Club;
use amerikaner_replay::log::{Change, Mark, Ruling, Verdict};
use amerikaner_replay::paper::{HouseRules, Motion, Row};
use amerikaner_replay::store::Store;
use amerikaner_replay::tournament::{Arrival, Terms};
use support::{median, seconds};

const PAST_EVENINGS: usize = 200;
const PLAYERS: usize = 40;

/// Opens an evening on paper, and draws its first round.
fn begin(club: &Club, name: &str) -> Vec<String> {
    let mut terms = Terms::new(name);
    terms.paper = Some(HouseRules::default());
    club.open_tournament(&terms, None).unwrap();
    club.desk(name).check_in(&Vec::from_iter((0..PLAYERS).map(player))).unwrap();
    club.desk(name).roll_call(false).unwrap();
    let drawn = club.desk(name).draw("11111111", false).unwrap();
    drawn.round().tables.iter().map(|table| table.game.clone()).collect()
}

fn player(number: usize) -> Arrival {
    Arrival::named(format!("player {number}"))
}

fn main() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let clubs = folders.each_ref().map(|folder| Club::new(Store::create(folder.path()).unwrap()));
    for name in (0..PAST_EVENINGS).map(|number| format!("past-{number}")) {
        let end = Change::Ruling(Ruling::new(Verdict::End, "judge", "time")).into();
        begin(&clubs[1], &name).iter().for_each(|id| _ = clubs[1].instruct(id, &end).unwrap());
        clubs[1].desk(&name).close().unwrap();
    }
    clubs.iter().for_each(|club| drop(begin(club, "now")));

    let motion = Motion::Round { number: 1, row: Row::passed(4) };
    let mark = Change::Sheet(Mark::Propose { seat: Seat::default(), motion }).into();
    let check_in = |club: &Club| {
        club.desk("now").withdraw("player 0").unwrap();
        seconds(|| drop(club.desk("now").check_in(&[player(0)]).unwrap()))
    };
    type Timed<'a> = &'a dyn Fn(&Club) -> f64;
    let steps: [(&str, Timed<'_>); 3] = [
        ("a check-in", &check_in),
        ("a sheet's mark", &|club| seconds(|| _ = club.instruct("now-r1-t1", &mark).unwrap())),
        ("a game's evening", &|club| seconds(|| _ = club.may_resume("now-r1-t1").unwrap())),
    ];
    println!("{:18}{:>10}{:>12}{:>8}", "", "first", format!("after {PAST_EVENINGS}"), "ratio");
    for (name, step) in steps {
        let times = Vec::from_iter((0..200).map(|_| clubs.each_ref().map(step)));
        let [first, later] =
            [0, 1].map(|club| 1e6 * median(&Vec::from_iter(times.iter().map(|pair| pair[club]))));
        println!("{name:18}{first:>7.1} µs{later:>9.1} µs{:>8.2}", later / first);
    }
}
