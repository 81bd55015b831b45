//! How long a draw takes, as the organizer waits for it: the whole command, beside one that only opens the store.

mod support;

use amerikaner_replay::club::Club;
use amerikaner_replay::store::Store;
use amerikaner_replay::tournament::{Arrival, Pairing, Terms};
use support::{median, run, seconds, text};

const ROUNDS: usize = 8;

fn main() {
    println!("players  pairing  median draw  slowest draw  a check-in");
    for players in [300, 1000] {
        for pairing in [Pairing::Rotate, Pairing::Swiss] {
            let folder = tempfile::tempdir().unwrap();
            let (store, club) =
                (text(folder.path()), || Club::new(Store::open_or_create(folder.path()).unwrap()));
            let mut terms = Terms::new("cup");
            terms.pairing = pairing;
            let first = club();
            first.open_tournament(&terms, None).unwrap();
            let bot = first.enter_bot(&"greedy".parse().unwrap()).unwrap();
            let mut arrivals: Vec<_> =
                (0..players).map(|number| Arrival::named(format!("player {number}"))).collect();
            arrivals.iter_mut().for_each(|arrival| arrival.bot = Some(bot.clone()));
            first.desk("cup").check_in(&arrivals).unwrap();
            drop(first);
            let (mut draws, mut check_ins) = (Vec::new(), Vec::new());
            for round in 1..=ROUNDS {
                let check_in = [
                    "tournament",
                    "check-in",
                    store,
                    "--name",
                    "cup",
                    "--player",
                    "player 0",
                    "--bot",
                    "greedy",
                ];
                check_ins.push(seconds(|| drop(run(&check_in))));
                draws.push(seconds(|| {
                    drop(run(&[
                        "tournament",
                        "draw",
                        store,
                        "--name",
                        "cup",
                        "--outside-value",
                        &format!("3516624{}{}", round / 6 + 1, round % 6 + 1),
                    ]))
                }));
                play_out(&club(), round);
            }
            let slowest = draws.iter().copied().fold(0.0, f64::max);
            println!(
                "{players:7}  {:7}  {:9.3} s  {slowest:10.3} s  {:8.3} s",
                pairing.name(),
                median(&draws),
                median(&check_ins)
            );
        }
    }
}

/// Whole games, since each draw folds all those before it. They are stored in one go.
fn play_out(club: &Club, round: usize) {
    let evening = club.desk("cup").evening().unwrap();
    let tables = evening.rounds()[round - 1].tables.iter();
    let mut games: Vec<_> = tables.map(|table| club.store().log(&table.game).unwrap()).collect();
    games.iter_mut().for_each(|log| amerikaner_replay::bots::play_out(log, &[]).unwrap());
    club.store().add(&games, &[]).unwrap();
}
