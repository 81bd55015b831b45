//! Who sits with whom: what every draw shares, and version 1. Frozen, and specified in `docs/format.md`, since an audit repeats every draw.

use crate::deal::{Draws, Seed};

/// For each round and table, the players in seat order, by their places in the roster.
pub(super) type Schedule = Vec<Vec<Vec<u16>>>;

const SWAPS_PER_PLAYER: usize = 300;

/// As many tables of the wanted size as can be, and the rest one larger or one smaller.
pub(super) fn table_sizes(players: usize, wanted: usize) -> Vec<usize> {
    spread(players, ((2 * players + wanted) / (2 * wanted)).clamp(players.div_ceil(6), players / 3))
}

pub(super) fn spread(players: usize, tables: usize) -> Vec<usize> {
    (0..tables).map(|table| players / tables + usize::from(table < players % tables)).collect()
}

/// Seats at least three players for a number of rounds.
pub(super) fn schedule(players: usize, rounds: usize, wanted: usize) -> Schedule {
    let (sizes, mut draws) = (table_sizes(players, wanted), Draws::new(&Seed::for_simulation(0)));
    let (mut history, everybody) = (History::new(players), Vec::from_iter(0..players as u16));
    let round = |_| {
        let tables = history.seat(&everybody, None, &sizes, wanted, &mut draws);
        history.record(&tables, wanted);
        tables
    };
    (0..rounds).map(round).collect()
}

/// How often each two players have met, and each has sat at an odd table.
pub(super) struct History {
    meetings: Vec<Vec<u8>>,
    odd_tables: Vec<u8>,
}

pub(super) fn pairs(table: &[u16]) -> impl Iterator<Item = (usize, usize)> {
    table.iter().flat_map(move |&a| {
        table.iter().filter(move |&&b| b != a).map(move |&b| (a.into(), b.into()))
    })
}

/// A table of any other size is odd. A round's sizes differ by at most one, so this has no tie.
pub(super) fn usual_size(sizes: impl Iterator<Item = usize>, wanted: usize) -> usize {
    sizes.min_by_key(|size| size.abs_diff(wanted)).unwrap_or(wanted)
}

impl History {
    pub(super) fn new(players: usize) -> History {
        History { meetings: vec![vec![0; players]; players], odd_tables: vec![0; players] }
    }

    /// Parts the present players into tables of these sizes: by their ranks if they have any, and
    /// otherwise so that few meet again. Those who have had the fewest odd tables get them.
    pub(super) fn seat(
        &self,
        present: &[u16],
        ranks: Option<&[u16]>,
        sizes: &[usize],
        wanted: usize,
        draws: &mut Draws,
    ) -> Vec<Vec<u16>> {
        let (_, mut tables) = self.cut(present, ranks, sizes, wanted, draws);
        if ranks.is_none() {
            (0..SWAPS_PER_PLAYER * present.len()).for_each(|_| self.try_a_swap(&mut tables, draws));
        }
        tables
    }

    /// The players in order, and the tables that they give before any swap.
    pub(super) fn cut(
        &self,
        present: &[u16],
        ranks: Option<&[u16]>,
        sizes: &[usize],
        wanted: usize,
        draws: &mut Draws,
    ) -> (Vec<u16>, Vec<Vec<u16>>) {
        let order = in_order(present, ranks, draws);
        let usual = usual_size(sizes.iter().copied(), wanted);
        let odd_seats: usize = sizes.iter().filter(|&&size| size != usual).sum();
        let mut next_for_odd: Vec<u16> = order.iter().rev().copied().collect();
        next_for_odd.sort_by_key(|&player| self.odd_count(player));
        next_for_odd.truncate(odd_seats);

        let (odd, others): (Vec<u16>, Vec<u16>) =
            order.iter().partition(|player| next_for_odd.contains(player));
        let odd_size = sizes.iter().copied().find(|&size| size != usual).unwrap_or(usual);
        let tables = others.chunks(usual).chain(odd.chunks(odd_size)).map(<[u16]>::to_vec);
        (order, tables.collect())
    }

    fn try_a_swap(&self, tables: &mut [Vec<u16>], draws: &mut Draws) {
        let chosen = [draws.below(tables.len()), draws.below(tables.len())];
        let Ok([first, second]) = tables.get_disjoint_mut(chosen) else { return };
        let (a, b) = (draws.below(first.len()), draws.below(second.len()));
        if first.len() != second.len() && self.odd_count(first[a]) != self.odd_count(second[b]) {
            return;
        }
        let before = self.cost(first) + self.cost(second);
        std::mem::swap(&mut first[a], &mut second[b]);
        if self.cost(first) + self.cost(second) > before {
            std::mem::swap(&mut first[a], &mut second[b]);
        }
    }

    pub(super) fn meetings(&self, a: u16, b: u16) -> u8 {
        self.meetings[usize::from(a)][usize::from(b)]
    }

    pub(super) fn odd_count(&self, player: u16) -> u8 {
        self.odd_tables[usize::from(player)]
    }

    fn cost(&self, table: &[u16]) -> u32 {
        pairs(table).map(|(a, b)| u32::from(self.meetings[a][b]).pow(2)).sum()
    }

    /// Takes in one of at most 100 rounds.
    pub(super) fn record(&mut self, tables: &[Vec<u16>], wanted: usize) {
        let usual = usual_size(tables.iter().map(Vec::len), wanted);
        for table in tables {
            pairs(table).for_each(|(a, b)| self.meetings[a][b] += 1);
            for &player in table.iter().filter(|_| table.len() != usual) {
                self.odd_tables[usize::from(player)] += 1;
            }
        }
    }
}

/// The players by rank, and by lot where they have the same rank or none.
pub(super) fn in_order(present: &[u16], ranks: Option<&[u16]>, draws: &mut Draws) -> Vec<u16> {
    let mut places: Vec<usize> = (0..present.len()).collect();
    draws.shuffle(&mut places);
    places.sort_by_key(|&place| ranks.map(|ranks| ranks[place]));
    places.into_iter().map(|place| present[place]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_players_is_seated_once_in_each_round() {
        for (players, wanted) in
            (3..=23).flat_map(|players| (3..=6).map(move |wanted| (players, wanted)))
        {
            for round in schedule(players, 2, wanted) {
                assert!(
                    round.iter().all(|table| (3..=6).contains(&table.len())),
                    "{players} players at tables of {wanted}"
                );
                let mut seated = round.concat();
                seated.sort_unstable();
                assert_eq!(seated, (0..players as u16).collect::<Vec<_>>());
            }
        }
        assert_eq!(
            [table_sizes(13, 4), table_sizes(14, 4), table_sizes(15, 4)],
            [vec![5, 4, 4], vec![4, 4, 3, 3], vec![4, 4, 4, 3]]
        );
    }

    #[test]
    fn in_an_evening_of_32_nobody_meets_twice() {
        let mut met: Vec<_> =
            schedule(32, 5, 4).concat().iter().flat_map(|table| pairs(table)).collect();
        met.sort_unstable();
        met.dedup();
        assert_eq!(met.len(), 32 * 5 * 3);
    }

    #[test]
    fn odd_tables_go_round_within_one_for_each_player() {
        for (players, swiss) in (7..=23).flat_map(|players| [(players, false), (players, true)]) {
            let (mut history, mut draws) =
                (History::new(players), Draws::new(&Seed::for_simulation(1)));
            let everybody: Vec<u16> = (0..players as u16).collect();
            let (sizes, mut odd) = (table_sizes(players, 4), vec![0; players]);
            for _ in 0..7 {
                let tables = history.seat(
                    &everybody,
                    swiss.then_some(&everybody[..]),
                    &sizes,
                    4,
                    &mut draws,
                );
                history.record(&tables, 4);
                tables
                    .iter()
                    .filter(|table| table.len() != 4)
                    .flatten()
                    .for_each(|&player| odd[usize::from(player)] += 1);
                assert!(
                    odd.iter().max().unwrap() - odd.iter().min().unwrap() <= 1,
                    "{players} players: {odd:?}"
                );
            }
        }
    }
}
