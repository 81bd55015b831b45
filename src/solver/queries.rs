//! The three questions, each answered by a series of "can the side take n?".

use std::fmt;

use super::Position;
use super::cpu::{Cpu, Portable};
use super::node::{LANE, Node, Proof};
use super::order;
use super::search::Search;
use crate::cards::{Card, CardSet, Suit};
use crate::rules::MAX_SEATS;

/// The search reached its node cap, or the caller stopped it. There is no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was stopped before it had an exact answer")]
#[non_exhaustive]
pub struct Stopped;

/// A solver and its memory. Use one for each thread.
///
/// What it has proved stays for later positions, until the memory is full and it starts afresh.
/// That changes the time that an answer takes, and never the answer.
pub struct Solver {
    pub(super) search: Search,
    node_cap: Option<u64>,
    portable: bool,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl Solver {
    /// A solver whose proofs take at most 256 MiB. A four-seat deal seldom needs more than 10.
    pub fn new() -> Solver {
        Solver::with_memory(256 << 20)
    }

    /// A solver whose proofs take at most this many bytes, or 64 KiB if that is more. It takes them as needed.
    pub fn with_memory(bytes: usize) -> Solver {
        Solver { search: Search::new(bytes), node_cap: None, portable: false }
    }

    /// Stops each later call when it has searched this many nodes. How many a position takes depends on
    /// the solver's version and on what it remembers: [`Solver::clear`] makes the count repeat.
    pub fn set_node_cap(&mut self, nodes: Option<u64>) {
        self.node_cap = nodes;
    }

    /// Stops a call when `should_stop` says so. It is asked many times in each millisecond.
    pub fn stop_when(&mut self, should_stop: impl Fn() -> bool + Send + 'static) {
        self.search.should_stop = Some(Box::new(should_stop));
    }

    /// Uses no instruction beyond the target's baseline. The answers and node counts are the same.
    pub fn set_portable(&mut self, portable: bool) {
        self.portable = portable;
    }

    /// Forgets all proofs, and keeps the memory. Between unrelated deals that is faster.
    pub fn clear(&mut self) {
        self.search.table.clear();
        self.search.hints.clear();
    }

    /// The nodes searched so far, in all calls. A node is the start of a trick.
    pub fn nodes(&self) -> u64 {
        self.search.nodes
    }

    /// Whether the team takes at least this many of the remaining tricks, this one included.
    pub fn can_take(&mut self, position: &Position, tricks: usize) -> Result<bool, Stopped> {
        self.begin(position);
        self.takes(position, None, tricks.min(usize::from(u8::MAX)) as i32)
    }

    /// [`Solver::can_take`], once the seat to play has played this legal card.
    pub(crate) fn can_take_after(
        &mut self,
        position: &Position,
        card: Card,
        tricks: usize,
    ) -> Result<bool, Stopped> {
        self.begin(position);
        self.takes(position, Some(card), tricks.min(usize::from(u8::MAX)) as i32)
    }

    /// How many of the remaining tricks the team takes, this one included.
    pub fn tricks(&mut self, position: &Position) -> Result<usize, Stopped> {
        self.begin(position);
        self.value(position).map(|tricks| tricks as usize)
    }

    /// [`Solver::tricks`] after each legal card of the seat to play, in the deck's order.
    pub fn cards(&mut self, position: &Position) -> Result<Vec<(Card, usize)>, Stopped> {
        self.cards_knowing(position, None)
    }

    /// [`Solver::cards`], where the value of one card may be known, as when a round is solved from its end.
    pub(crate) fn cards_knowing(
        &mut self,
        position: &Position,
        known: Option<(Card, usize)>,
    ) -> Result<Vec<(Card, usize)>, Stopped> {
        self.begin(position);
        let (legal, team_plays) = (position.legal_cards(), position.is_team(position.turn()));
        let best = match known.map(|(_, tricks)| tricks as i32) {
            None => self.value(position)?,
            Some(tricks) if team_plays => {
                self.value_within(position, None, tricks, position.tricks_left() as i32, 0)?
            }
            Some(tricks) => self.value_within(position, None, 0, tricks, tricks)?,
        };
        let others = position
            .hands
            .iter()
            .copied()
            .chain(position.trick.iter().map(|&card| card.into()))
            .collect::<CardSet>()
            - legal;
        let mut values: Vec<(Card, usize)> = Vec::with_capacity(legal.len());
        for card in legal {
            let touches = |&&(other, _): &&(Card, usize)| {
                let between = CardSet::up_to(card.max(other)) - CardSet::up_to(card.min(other));
                other.suit() == card.suit() && (others & between).is_empty()
            };
            let mut value = best;
            match values.last().into_iter().chain(&known).find(touches) {
                Some(&(_, same)) => value = same as i32,
                None if team_plays => {
                    while !self.takes(position, Some(card), value)? {
                        value -= 1;
                    }
                }
                None => {
                    while self.takes(position, Some(card), value + 1)? {
                        value += 1;
                    }
                }
            }
            values.push((card, value as usize));
        }
        Ok(values)
    }

    /// Whether the first of two legal cards is better or worse for the side that plays it.
    #[cfg(feature = "server")]
    pub(crate) fn compare(
        &mut self,
        position: &Position,
        [one, other]: [Card; 2],
    ) -> Result<std::cmp::Ordering, Stopped> {
        self.begin(position);
        let value = self.value_within(
            position,
            Some(one),
            0,
            position.tricks_left() as i32,
            guess(position),
        )?;
        let order =
            value.cmp(&self.value_within(position, Some(other), value - 1, value + 1, value)?);
        Ok(if position.is_team(position.turn()) { order } else { order.reverse() })
    }

    fn begin(&mut self, position: &Position) {
        self.search.weights = order::fitted(position.hands.len());
        self.search.begin(self.node_cap);
    }

    /// Steps from a guess, since a question far from the value is cheap but not free.
    pub(super) fn value(&mut self, position: &Position) -> Result<i32, Stopped> {
        self.value_within(position, None, 0, position.tricks_left() as i32, guess(position))
    }

    fn value_within(
        &mut self,
        position: &Position,
        card: Option<Card>,
        mut at_least: i32,
        mut at_most: i32,
        mut need: i32,
    ) -> Result<i32, Stopped> {
        while at_least < at_most {
            need = need.clamp(at_least + 1, at_most);
            if self.takes(position, card, need)? { at_least = need } else { at_most = need - 1 }
        }
        Ok(at_least)
    }

    fn takes(
        &mut self,
        position: &Position,
        card: Option<Card>,
        tricks: i32,
    ) -> Result<bool, Stopped> {
        let left = position.tricks_left() as i32;
        if tricks <= 0 || tricks > left {
            return Ok(tricks <= 0);
        }
        let team_leads = position.is_team(position.leader);
        let need = if team_leads { tricks } else { left - tricks + 1 };
        let made = match position.hands.len() {
            3 => self.ask::<3>(position, card, need),
            4 => self.ask::<4>(position, card, need),
            5 => self.ask::<5>(position, card, need),
            _ => self.ask::<6>(position, card, need),
        };
        if self.search.stopped { Err(Stopped) } else { Ok(made == team_leads) }
    }

    fn ask<const N: usize>(&mut self, position: &Position, card: Option<Card>, need: i32) -> bool {
        let node;
        (node, self.search.duties) = root::<N>(position, card);
        self.search_root(&node, need).made()
    }

    pub(super) fn search_root<const N: usize>(&mut self, node: &Node<N>, need: i32) -> Proof {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = super::cpu::Bmi2::detect().filter(|_| !self.portable) {
            return cpu.root(&mut self.search, node, need);
        }
        Portable.root(&mut self.search, node, need)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("nodes", &self.nodes()).finish_non_exhaustive()
    }
}

/// The team's share of the high cards and the trumps, as a share of the tricks.
fn guess(position: &Position) -> i32 {
    let worth = |card: Card| {
        i32::from(card.rank().saturating_sub(9))
            + if Some(card.suit()) == position.trump { 4 } else { 0 }
    };
    let (mut team, mut all) = (0, 1);
    for (seat, hand) in position.hands.iter().enumerate() {
        let held: i32 = hand.iter().map(worth).sum();
        all += held;
        team += held * i32::from(position.team >> seat & 1);
    }
    let left = position.tricks_left() as i32;
    (left * (3 * team - all / 2) + all) / (2 * all)
}

/// The start of the position's trick. The cards already in it, and `card`, go back to their hands as duties.
fn root<const N: usize>(position: &Position, card: Option<Card>) -> (Node<N>, [u64; MAX_SEATS]) {
    let seat = |place: usize| position.leader.after(place, N);
    let fixed = |place: usize| position.trick.iter().copied().chain(card).nth(place);
    let held: [CardSet; N] = std::array::from_fn(|place| {
        position.hands[seat(place).index()] | fixed(place).map_or(CardSet::EMPTY, CardSet::from)
    });
    let in_play: CardSet = held.iter().copied().collect();
    let first_lane = position.trump.map_or(0, Suit::index);
    let bit = |card: Card| {
        let above = (in_play.in_suit(card.suit()) - CardSet::up_to(card)).len();
        1u64 << (16 * (card.suit().index() ^ first_lane) + above)
    };
    let trumps = if position.trump.is_some() { LANE } else { 0 };
    let side = if position.is_team(position.leader) { position.team } else { !position.team };
    let mut node = Node {
        hands: [0; N],
        lengths: [0; N],
        shape: 0,
        all: 0,
        trumps,
        friends: 0,
        left: held[0].len() as i32,
    };
    let mut duties = [0; MAX_SEATS];
    for place in 0..N {
        node.hands[place] = held[place].iter().fold(0, |hand, card| hand | bit(card));
        node.all |= node.hands[place];
        node.friends |= u32::from(side & seat(place).bit() != 0) << place;
        for lane in 0..4 {
            let length = (node.hands[place] >> (16 * lane) & LANE).count_ones();
            node.lengths[place] |= ((1 << length) - 1) << (16 * lane);
            node.shape |= u128::from(length) << (16 * place + 4 * lane);
        }
        duties[place] = match fixed(place) {
            Some(card) => bit(card),
            None if !position.first_trick => 0,
            None if place == 0 => trumps,
            None => position.called.map_or(0, bit),
        };
    }
    (node, duties)
}
