//! Draws worlds, each equally likely among all that agree with a view. Frozen: decisions depend on it.
//!
//! Dealing card by card and retrying at a dead end is biased. So the ways to deal the rest are
//! counted exactly, and one number picks among them all.

use arrayvec::ArrayVec;

use super::knowledge::Knowledge;
use crate::cards::{Card, CardSet};
use crate::deal::Draws;
use crate::engine::Game;
use crate::rules::{MAX_SEATS, PerSeat};

/// Every seat's hand, and the cards face down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct World {
    pub(crate) hands: PerSeat<CardSet>,
    pub(crate) face_down: CardSet,
}

impl World {
    /// The real one.
    pub(crate) fn of(game: &Game) -> World {
        World { hands: game.hands(), face_down: game.face_down() }
    }
}

/// The holder that stands for the kitty, or for a discard that this seat has not seen.
const FACE_DOWN: usize = MAX_SEATS;

/// Holders that can hold the same cards. They are dealt to as one, which keeps the count small.
struct Pool {
    possible: CardSet,
    /// Each holder, with its number of cards.
    holders: ArrayVec<(usize, usize), MAX_SEATS>,
    size: usize,
    /// What one card of room here adds to an index of `ways`.
    stride: usize,
}

pub(crate) struct Sampler {
    /// What the seat knows for itself.
    known: World,
    cards: Vec<Card>,
    pools: Vec<Pool>,
    /// For each amount of room in the pools, the ways to deal that many of the first cards. Six seats
    /// have at most 10³¹.
    ways: Vec<u128>,
}

impl Sampler {
    pub(crate) fn new(known: &Knowledge<'_>) -> Sampler {
        let sizes = known.table.hand_sizes();
        let others = known.rules().seats().filter(|&seat| seat != known.seat);
        let mut holders: Vec<_> = others
            .map(|seat| (seat.index(), sizes[seat.index()].into(), known.possible[seat.index()]))
            .collect();
        let face_down =
            known.unseen.len() - holders.iter().map(|&(_, size, _)| size).sum::<usize>();
        holders.push((
            FACE_DOWN,
            face_down,
            known.unseen - known.table.called().map_or(CardSet::EMPTY, CardSet::from),
        ));

        let mut pools: Vec<Pool> = Vec::new();
        for (holder, size, possible) in holders {
            let at = pools.iter().position(|pool| pool.possible == possible).unwrap_or_else(|| {
                pools.push(Pool { possible, holders: ArrayVec::new(), size: 0, stride: 0 });
                pools.len() - 1
            });
            pools[at].holders.push((holder, size));
            pools[at].size += size;
        }
        let states = pools.iter_mut().fold(1, |stride, pool| {
            pool.stride = stride;
            stride * (pool.size + 1)
        });
        let hands = PerSeat::from_fn(sizes.len(), |seat| {
            if seat == known.seat { known.hand } else { CardSet::EMPTY }
        });
        let known_world = World { hands, face_down: known.view.discard() };
        let mut sampler = Sampler {
            known: known_world,
            cards: known.unseen.iter().collect(),
            pools,
            ways: vec![0; states],
        };
        sampler.count();
        sampler
    }

    fn count(&mut self) {
        let mut room = [0; MAX_SEATS];
        self.ways[0] = 1;
        for state in 1..self.ways.len() {
            for (room, pool) in room.iter_mut().zip(&self.pools) {
                *room = if *room == pool.size { 0 } else { *room + 1 };
                if *room > 0 {
                    break;
                }
            }
            let card = self.cards[room.iter().sum::<usize>() - 1];
            let takers = self
                .pools
                .iter()
                .zip(room)
                .filter(|(pool, room)| *room > 0 && pool.possible.contains(card));
            self.ways[state] = takers.map(|(pool, _)| self.ways[state - pool.stride]).sum();
        }
    }

    pub(crate) fn draw(&self, draws: &mut Draws) -> World {
        let mut state = self.ways.len() - 1;
        // The real deal agrees with the view, so there is at least one way.
        let mut pick = draws.wide_below(self.ways[state]);
        let mut dealt: [ArrayVec<Card, 52>; MAX_SEATS] = Default::default();
        for &card in self.cards.iter().rev() {
            for (pool, dealt) in self.pools.iter().zip(&mut dealt) {
                if dealt.len() < pool.size && pool.possible.contains(card) {
                    let ways = self.ways[state - pool.stride];
                    if pick < ways {
                        dealt.push(card);
                        state -= pool.stride;
                        break;
                    }
                    pick -= ways;
                }
            }
        }
        let mut world = self.known;
        for (pool, dealt) in self.pools.iter().zip(&mut dealt) {
            draws.shuffle(dealt);
            let mut cards = dealt.iter().copied();
            for &(holder, size) in &pool.holders {
                *world.hands.get_mut(holder).unwrap_or(&mut world.face_down) |=
                    cards.by_ref().take(size).collect::<CardSet>();
            }
        }
        world
    }
}

#[cfg(test)]
mod tests;
