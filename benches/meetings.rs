//! How often players meet again in an evening, for each size of field, beside a bound that no draw can beat.

use std::collections::HashMap;

use amerikaner_replay::bots::play_out;
use amerikaner_replay::club::Club;
use amerikaner_replay::store::Store;
use amerikaner_replay::tournament::{Arrival, Pairing, Terms};

const ROUNDS: usize = 5;
const EVENINGS: usize = 5;

fn pairs(players: usize) -> usize {
    players * players.saturating_sub(1) / 2
}

/// There are only so many pairs. And a table that is larger than the number of tables holds some
/// who sat together in the first round.
fn lower_bound(sizes: &[usize], rounds: usize) -> usize {
    let meetings = rounds * sizes.iter().copied().map(pairs).sum::<usize>();
    let together = |size: usize| {
        (0..sizes.len()).map(|table| pairs((size + table) / sizes.len())).sum::<usize>()
    };
    let in_each_round: usize = sizes.iter().copied().map(together).sum();
    meetings.saturating_sub(pairs(sizes.iter().sum())).max((rounds - 1) * in_each_round)
}

#[derive(Default)]
struct Met {
    times: HashMap<(usize, usize), usize>,
    sizes: Vec<usize>,
    /// For each table after the first round, the places between its best and its worst.
    spreads: Vec<usize>,
}

impl Met {
    fn repeats(&self) -> usize {
        self.times.values().map(|times| times - 1).sum()
    }
}

/// Bots come to every round. The club's secret is new each time, so the draws differ between runs.
fn evening(club: &Club, players: usize, pairing: Pairing, rounds: usize) -> Met {
    let mut terms = Terms::new(format!("cup-{}", club.tournaments().unwrap().len()));
    terms.pairing = pairing;
    club.open_tournament(&terms, None).unwrap();
    let (desk, bot) = (club.desk(&terms.name), club.enter_bot(&"greedy".parse().unwrap()).unwrap());
    let mut arrivals = Vec::from_iter((0..players).map(|it| Arrival::named(format!("bot {it}"))));
    arrivals.iter_mut().for_each(|arrival| arrival.bot = Some(bot.clone()));
    desk.check_in(&arrivals).unwrap();
    let mut met = Met::default();
    for round in 0..rounds {
        let ranking = desk.ranking().unwrap();
        desk.draw(&format!("3516624{}{}", round / 6 + 1, round % 6 + 1), false).unwrap();
        let evening = desk.evening().unwrap();
        let rank = |&member: &usize| {
            let id = &evening.members()[member].id;
            ranking.standings.iter().find(|row| row.id == *id).unwrap().rank
        };
        let tables = &evening.rounds()[round].tables;
        met.sizes = tables.iter().map(|table| table.seats.len()).collect();
        for table in tables {
            let seated = Vec::from_iter(table.seats.iter().flatten().copied());
            for (seat, &a) in seated.iter().enumerate() {
                for &b in &seated[..seat] {
                    *met.times.entry((a.min(b), a.max(b))).or_default() += 1;
                }
            }
            let ranks = || seated.iter().map(rank);
            met.spreads
                .extend((round > 0).then(|| ranks().max().unwrap() - ranks().min().unwrap()));
        }
        let mut games =
            Vec::from_iter(tables.iter().map(|table| club.store().log(&table.game).unwrap()));
        games.iter_mut().for_each(|log| play_out(log, &[]).unwrap());
        club.store().add(&games, &[]).unwrap();
    }
    met
}

fn main() {
    println!("players rounds bound | for rotate, then swiss: mean, worst, most of a pair, spread");
    for (players, rounds) in [(9, 2)].into_iter().chain((7..=40).map(|players| (players, ROUNDS))) {
        let folder = tempfile::tempdir().unwrap();
        let club = Club::new(Store::open_or_create(folder.path()).unwrap());
        for pairing in [Pairing::Rotate, Pairing::Swiss] {
            let all = [(); EVENINGS].map(|()| evening(&club, players, pairing, rounds));
            if pairing == Pairing::Rotate {
                print!("{players:7} {rounds:6} {:5}", lower_bound(&all[0].sizes, rounds));
            }
            let repeats = all.each_ref().map(Met::repeats);
            let spreads = Vec::from_iter(all.iter().flat_map(|met| &met.spreads));
            print!(
                " | {:5.1} {:3} {} {:4.1}",
                repeats.iter().sum::<usize>() as f64 / EVENINGS as f64,
                repeats.iter().max().unwrap(),
                all.iter().flat_map(|met| met.times.values()).max().unwrap(),
                spreads.iter().copied().sum::<usize>() as f64 / spreads.len() as f64,
            );
        }
        println!();
    }
}
