//! Version 2 of who sits with whom. Frozen, and specified in `docs/evenings.md`, since an audit repeats every draw.

use super::seating::{History, pairs, usual_size};
use crate::deal::Draws;

type Tables = Vec<Vec<u16>>;

/// In a smaller field, taking turns at the odd table would keep the same people together.
const FEWEST_FOR_TURNS: usize = 13;
/// A search gets stuck in a small field, where there is time to begin again.
const PLAYERS_FOR_ALL_TRIES: usize = 200;
const SWAPS_PER_PLAYER: usize = 300;
/// How far down the standings a swap may reach.
const SWISS_REACH: usize = 16;
/// What a second meeting costs, where a gap of `g` places between two at a table costs 4g². `swiss` takes
/// the first price that makes repeats rare, so that its tables stay as close as they can.
const PRICES: [i64; 4] = [200, 500, 1200, 6000];
/// At most one meeting in so many is then a repeat.
const RARE: usize = 6;
/// What `swiss` pays for each meeting after the second.
const THIRD_MEETING: i64 = 50_000;

/// One round's search for tables. Players go by their places in `present`.
pub(super) struct Mixing<'a> {
    pub(super) history: &'a History,
    pub(super) present: &'a [u16],
    /// For `swiss`, how many are ahead of each.
    pub(super) ranks: Option<&'a [u16]>,
    pub(super) sizes: &'a [usize],
    pub(super) wanted: usize,
}

/// What a seating costs by.
struct Tariff {
    places: Vec<i64>,
    repeat: i64,
}

impl Mixing<'_> {
    /// `first` is the evening's first round, which a plan for the others is laid over.
    pub(super) fn seat(&self, first: &[Vec<u16>], draws: &mut Draws) -> Tables {
        let mut tariff = Tariff { places: self.places(), repeat: 0 };
        let mut planned = if self.ranks.is_none() { self.planned(first) } else { Vec::new() };
        draws.shuffle(&mut planned);
        let mut tables = Tables::new();
        for price in PRICES {
            tariff.repeat = price;
            tables = self.cheapest(&planned, &tariff, draws);
            if self.ranks.is_none() || self.has_few_repeats(&tables) {
                break;
            }
        }
        let place = |&player: &u16| tariff.places[usize::from(player)];
        tables.sort_by_key(|table| table.iter().map(place).min());
        tables.iter_mut().flatten().for_each(|player| *player = self.present[usize::from(*player)]);
        tables
    }

    /// Of equals, the earliest.
    fn cheapest(&self, planned: &[Tables], tariff: &Tariff, draws: &mut Draws) -> Tables {
        let cost = |tables: &Tables| self.cost(tables, tariff);
        let mut best = planned.iter().min_by_key(|tables| cost(tables)).cloned();
        for _ in 0..PLAYERS_FOR_ALL_TRIES.div_ceil(self.present.len()) {
            if best.as_ref().is_some_and(|best| cost(best) == 0) {
                break;
            }
            best = best.into_iter().chain([self.search(tariff, draws)]).min_by_key(cost);
        }
        best.expect("there is at least one try")
    }

    fn has_few_repeats(&self, tables: &Tables) -> bool {
        let all = Vec::from_iter(tables.iter().flat_map(|table| pairs(table)));
        RARE * all.iter().filter(|&&(a, b)| self.meetings(a, b) > 0).count() <= all.len()
    }

    fn meetings(&self, a: usize, b: usize) -> u8 {
        self.history.meetings(self.present[a], self.present[b])
    }

    /// Twice each one's place, where those who are level share the middle of theirs.
    fn places(&self) -> Vec<i64> {
        let Some(ranks) = self.ranks else { return vec![0; self.present.len()] };
        let level = |rank| ranks.iter().filter(|&&other| other == rank).count() as i64;
        ranks.iter().map(|&rank| 2 * i64::from(rank) + level(rank)).collect()
    }

    fn pair(&self, a: u16, b: u16, tariff: &Tariff) -> i64 {
        let [a, b] = [a, b].map(usize::from);
        let meetings = match i64::from(self.meetings(a, b)) {
            0 => 0,
            1 => tariff.repeat,
            times if self.ranks.is_some() => THIRD_MEETING * (times - 1),
            times => tariff.repeat * times,
        };
        meetings + (tariff.places[a] - tariff.places[b]).pow(2)
    }

    fn odd_turns(&self, player: u16) -> i64 {
        self.history.odd_count(self.present[usize::from(player)]).into()
    }

    fn is_odd(&self, table: &[u16]) -> bool {
        table.len() != usual_size(self.sizes.iter().copied(), self.wanted)
    }

    fn cost(&self, tables: &Tables, tariff: &Tariff) -> i64 {
        let has_turns = self.present.len() >= FEWEST_FOR_TURNS;
        let of_table = |table: &Vec<u16>| -> i64 {
            let of_seat = |(seat, &player): (usize, &u16)| {
                let others = table[..seat].iter().map(|&other| self.pair(player, other, tariff));
                let is_counted = !has_turns && self.is_odd(table);
                others.sum::<i64>() + if is_counted { self.odd_turns(player) } else { 0 }
            };
            table.iter().enumerate().map(of_seat).sum()
        };
        tables.iter().map(of_table).sum()
    }

    /// Swaps players between tables. A swap for the worse is taken less and less often.
    fn search(&self, tariff: &Tariff, draws: &mut Draws) -> Tables {
        let count = self.present.len();
        let (order, mut tables) =
            self.history.cut(self.present, self.ranks, self.sizes, self.wanted, draws);
        let place = |member: &u16| self.present.binary_search(member).expect("she is present");
        let order = Vec::from_iter(order.iter().map(place));
        let mut seat_of = vec![(0, 0); count];
        for (number, table) in tables.iter_mut().enumerate() {
            for (seat, member) in table.iter_mut().enumerate() {
                let player = place(member);
                (*member, seat_of[player]) = (player as u16, (number, seat));
            }
        }
        let reach = if self.ranks.is_some() { SWISS_REACH.min(count - 1) } else { count - 1 };
        let swaps = SWAPS_PER_PLAYER * count;
        for left in (0..swaps).rev() {
            let one = draws.below(count);
            let (a, b) = (order[one], order[(one + 1 + draws.below(reach)) % count]);
            let ((here, a_seat), (there, b_seat)) = (seat_of[a], seat_of[b]);
            let turns = (self.odd_turns(b as u16) - self.odd_turns(a as u16))
                * (i64::from(self.is_odd(&tables[here])) - i64::from(self.is_odd(&tables[there])));
            if here == there || (turns != 0 && count >= FEWEST_FOR_TURNS) {
                continue;
            }
            let change = |table: &[u16], leaves: usize, comes: usize| -> i64 {
                let others = table.iter().filter(|&&other| usize::from(other) != leaves);
                let with = |player: usize, other| self.pair(player as u16, other, tariff);
                others.map(|&other| with(comes, other) - with(leaves, other)).sum()
            };
            let rise = change(&tables[here], a, b) + change(&tables[there], b, a) + turns;
            let heat = (tariff.repeat as u64 * 5 / 4 * left as u64 / swaps as u64) as usize;
            if rise <= draws.below(heat + 1) as i64 {
                (tables[here][a_seat], tables[there][b_seat]) = (b as u16, a as u16);
                seat_of.swap(a, b);
            }
        }
        tables
    }

    /// The rounds of a plan in which nobody meets twice, if those present are the first round's, at
    /// equal tables. A search that looks at one round alone walks into dead ends.
    fn planned(&self, first: &[Vec<u16>]) -> Vec<Tables> {
        let place = |member| self.present.binary_search(member).ok().map(|place| place as u16);
        let grid: Option<Tables> =
            first.iter().map(|table| table.iter().map(place).collect()).collect();
        let (count, size) = (self.sizes.len(), self.sizes[0]);
        let fits = |grid: &Tables| {
            grid.len() == count
                && count * size == self.present.len()
                && grid.iter().all(|table| table.len() == size)
        };
        let Some(grid) = grid.filter(|grid| fits(grid) && size <= count && is_field(count)) else {
            return Vec::new();
        };
        let line = |slope, start| {
            Vec::from_iter((0..size).map(|seat| grid[on_line(count, start, slope, seat)][seat]))
        };
        let slanted =
            (1..count).map(|slope| (0..count).map(|start| line(slope, start)).collect::<Tables>());
        let by_seat = (0..size).map(|seat| grid.iter().map(|table| table[seat]).collect());
        slanted.chain((size == count).then(|| by_seat.collect())).collect()
    }
}

/// The orders of the finite fields that are used. With more tables, a search does as well.
fn is_field(order: usize) -> bool {
    [3, 4, 5, 7, 8, 11, 13].contains(&order)
}

/// `start + slope × step` in the field of this order.
fn on_line(order: usize, start: usize, slope: usize, step: usize) -> usize {
    if order % 2 == 1 {
        return (start + slope * step) % order;
    }
    // Polynomials over two elements, in which x² is x + 1 for order 4, and x³ is for order 8.
    let times_x =
        |value: &usize| Some(if 2 * value < order { 2 * value } else { (2 * value) ^ order ^ 3 });
    let multiples = std::iter::successors(Some(slope), times_x).zip(0..3);
    multiples
        .filter(|(_, bit)| step >> bit & 1 == 1)
        .fold(start, |sum, (multiple, _)| sum ^ multiple)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::deal::Seed;
    use crate::tournament::seating::table_sizes;

    /// Everybody comes to every round, and a place at a table goes by lot.
    fn evening(players: usize, wanted: usize, rounds: usize, swiss: bool, seed: u64) -> History {
        let (mut history, mut draws) =
            (History::new(players), Draws::new(&Seed::for_simulation(seed)));
        let (present, sizes) = (Vec::from_iter(0..players as u16), table_sizes(players, wanted));
        let (mut first, mut scores) = (Vec::new(), vec![0; players]);
        for _ in 0..rounds {
            let ahead = |own: &usize| scores.iter().filter(|&other| other > own).count() as u16;
            let ranks = Vec::from_iter(scores.iter().map(ahead));
            let ranks = swiss.then_some(&ranks[..]);
            let mixing =
                Mixing { history: &history, present: &present, ranks, sizes: &sizes, wanted };
            let mut tables = mixing.seat(&first, &mut draws);
            for table in &mut tables {
                draws.shuffle(table);
                for (place, &player) in table.iter().enumerate() {
                    scores[usize::from(player)] += 1000 * place + draws.below(100);
                }
            }
            let mut seated = tables.concat();
            seated.sort_unstable();
            assert_eq!(seated, present);
            history.record(&tables, wanted);
            if first.is_empty() {
                first = tables;
            }
        }
        history
    }

    /// The repeated meetings, and the most of any pair.
    fn repeats(history: &History, players: u16) -> (u32, u8) {
        let all = (0..players).flat_map(|a| (0..a).map(move |b| history.meetings(a, b)));
        all.fold((0, 0), |(sum, most), times| {
            (sum + u32::from(times.saturating_sub(1)), most.max(times))
        })
    }

    #[test]
    fn nobody_meets_twice_where_a_plan_allows_it() {
        for (players, wanted, rounds) in [(16, 4, 5), (20, 4, 5), (32, 4, 8), (9, 3, 4), (25, 5, 6)]
        {
            for seed in 0..3 {
                let history = evening(players, wanted, rounds, false, seed);
                assert_eq!(repeats(&history, players as u16), (0, 1), "{players}");
            }
        }
    }

    #[test]
    fn nine_players_meet_as_many_as_two_tables_allow() {
        assert!((0..3).all(|seed| repeats(&evening(9, 4, 2, false, seed), 9).0 == 6));
    }

    #[test]
    fn swiss_keeps_repeats_rare_and_no_pair_meets_three_times() {
        for seed in 0..4 {
            let (sum, most) = repeats(&evening(16, 4, 5, true, seed), 16);
            assert!(sum <= 20 && most <= 2, "{sum}, {most}");
        }
    }

    #[test]
    fn from_thirteen_players_the_odd_table_goes_round() {
        for (players, swiss) in [(13, false), (14, true), (15, false), (21, true)] {
            let history = evening(players, 4, 4, swiss, 1);
            let turns = || (0..players as u16).map(|player| history.odd_count(player));
            assert!(turns().max().unwrap() - turns().min().unwrap() <= 1, "{players}");
        }
    }
}
