//! Who sits where. A commitment lists the result, so this may improve without breaking an audit.

use crate::deal::{Draws, Seed};

/// For each round and table, the players in seat order, by their places in the roster.
pub(super) type Schedule = Vec<Vec<Vec<u16>>>;

/// As many tables of the wanted size as can be, and the rest one larger or one smaller.
fn table_sizes(players: usize, wanted: usize) -> Vec<usize> {
    let tables = ((2 * players + wanted) / (2 * wanted)).clamp(players.div_ceil(6), players / 3);
    (0..tables).map(|table| players / tables + usize::from(table < players % tables)).collect()
}

/// Seats at least three players so that they meet again, and sit at an odd table, as seldom as a
/// short search finds.
pub(super) fn seat(players: usize, rounds: usize, wanted: usize) -> Schedule {
    let (sizes, mut draws) = (table_sizes(players, wanted), Draws::new(&Seed::for_simulation(0)));
    let mut history =
        History { meetings: vec![vec![0; players]; players], odd_tables: vec![0; players], wanted };
    let round = |_| {
        let mut order: Vec<u16> = (0..players as u16).collect();
        draws.shuffle(&mut order);
        let mut order = order.into_iter();
        let mut tables: Vec<Vec<u16>> =
            sizes.iter().map(|&size| order.by_ref().take(size).collect()).collect();
        for _ in 0..300 * players {
            let Ok([first, second]) =
                tables.get_disjoint_mut([draws.below(sizes.len()), draws.below(sizes.len())])
            else {
                continue;
            };
            let (a, b, before) = (
                draws.below(first.len()),
                draws.below(second.len()),
                history.cost(first) + history.cost(second),
            );
            std::mem::swap(&mut first[a], &mut second[b]);
            if history.cost(first) + history.cost(second) > before {
                std::mem::swap(&mut first[a], &mut second[b]);
            }
        }
        tables.iter().for_each(|table| history.record(table));
        tables
    };
    (0..rounds).map(round).collect()
}

struct History {
    meetings: Vec<Vec<u32>>,
    odd_tables: Vec<u32>,
    wanted: usize,
}

fn pairs(table: &[u16]) -> impl Iterator<Item = (usize, usize)> {
    table.iter().flat_map(move |&a| {
        table.iter().filter(move |&&b| b != a).map(move |&b| (a.into(), b.into()))
    })
}

impl History {
    fn cost(&self, table: &[u16]) -> u32 {
        let odd = table
            .iter()
            .filter(|_| table.len() != self.wanted)
            .map(|&player| 3 * self.odd_tables[usize::from(player)]);
        pairs(table).map(|(a, b)| self.meetings[a][b].pow(2)).chain(odd).sum()
    }

    fn record(&mut self, table: &[u16]) {
        pairs(table).for_each(|(a, b)| self.meetings[a][b] += 1);
        table.iter().for_each(|&player| {
            self.odd_tables[usize::from(player)] += u32::from(table.len() != self.wanted)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_players_is_seated_once_in_each_round() {
        for (players, wanted) in
            (3..=23).flat_map(|players| (3..=6).map(move |wanted| (players, wanted)))
        {
            for round in seat(players, 2, wanted) {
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
            seat(32, 5, 4).concat().iter().flat_map(|table| pairs(table)).collect();
        met.sort_unstable();
        met.dedup();
        assert_eq!(met.len(), 32 * 5 * 3);
    }
}
