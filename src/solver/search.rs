//! The search itself: can the leader's side take `need` more tricks?
//!
//! Sides need not alternate, so each seat asks for its own side's answer, and the point of view
//! turns only between tricks. A whole trick is compiled into one function.

use super::cpu::Cpu;
use super::hints::{Choice, Hints};
use super::node::{Node, Proof, Trick, lane_of, shift_of, shortened};
use super::order::{self, Weights};
use super::ranking::{Moves, Scores};
use super::sure_tricks;
use super::table::{Key, Table};
use crate::rules::MAX_SEATS;

/// The nodes between two looks at the caller's wish to stop: about 0.1 ms.
const POLL_NODES: u64 = 256;

pub(super) type StopCheck = Box<dyn Fn() -> bool + Send>;

pub(super) struct Search {
    pub(super) table: Table,
    pub(super) weights: &'static Weights,
    /// The tricks that were searched, and not answered at sight.
    pub(super) nodes: u64,
    pub(super) last_node: u64,
    next_poll: u64,
    pub(super) hints: Hints,
    /// For each seat of each trick that is being searched.
    scores: Box<[[Scores; MAX_SEATS]; 32]>,
    pub(super) should_stop: Option<StopCheck>,
    /// Once set, proofs mean nothing, and none is stored.
    pub(super) stopped: bool,
    /// In the root's trick, the cards that each seat must choose from if he legally can.
    pub(super) duties: [u64; MAX_SEATS],
    #[cfg(all(test, feature = "parallel"))]
    pub(super) sampler: Option<super::fit::Sampler>,
}

/// A seat's place in the trick, as a type, so that the seats can be compiled one inside the other.
pub(super) trait Place {
    const INDEX: usize;
    type Next: Place;
}

macro_rules! places {
    ($($place:ident $index:literal $next:ident),*) => {
        $(struct $place;

        impl Place for $place {
            const INDEX: usize = $index;
            type Next = $next;
        })*
    };
}

places!(First 0 Second, Second 1 Third, Third 2 Fourth, Fourth 3 Fifth, Fifth 4 Sixth, Sixth 5 Sixth);

impl Search {
    pub(super) fn new(table_bytes: usize) -> Search {
        Search {
            table: Table::new(table_bytes),
            weights: order::fitted(4),
            nodes: 0,
            last_node: u64::MAX,
            next_poll: 0,
            hints: Hints::new(),
            scores: Box::new([[Scores::ZERO; MAX_SEATS]; 32]),
            should_stop: None,
            stopped: false,
            duties: [0; MAX_SEATS],
            #[cfg(all(test, feature = "parallel"))]
            sampler: None,
        }
    }

    /// Begins a call that may search `cap` nodes.
    pub(super) fn begin(&mut self, cap: Option<u64>) {
        self.last_node = cap.map_or(u64::MAX, |cap| self.nodes.saturating_add(cap));
        (self.stopped, self.next_poll) = (false, self.nodes);
    }

    #[cold]
    fn poll(&mut self) -> bool {
        self.stopped = self.stopped
            || self.nodes >= self.last_node
            || self.should_stop.as_ref().is_some_and(|stop| stop());
        if !self.stopped {
            self.next_poll = self.last_node.min(self.nodes + POLL_NODES);
        }
        self.stopped
    }

    /// The first trick, which may have duties or be begun. It stays out of the table.
    #[inline(always)]
    pub(super) fn root<C: Cpu, const N: usize>(
        &mut self,
        cpu: C,
        node: &Node<N>,
        need: i32,
    ) -> Proof {
        self.seat::<C, First, N, true>(
            cpu,
            node,
            &Trick { all: node.all, ..Trick::default() },
            need,
        )
    }

    /// `need` is from 1 to the tricks left.
    #[inline(always)]
    pub(super) fn node<C: Cpu, const N: usize>(
        &mut self,
        cpu: C,
        node: &Node<N>,
        need: i32,
    ) -> Proof {
        let key = Key::of(cpu, node, need);
        if let Some(proof) = self.table.find::<N>(cpu, node, &key, need) {
            return proof;
        }
        if let Some(proof) = sure_tricks::decide(cpu, node, need) {
            return proof;
        }
        if self.nodes >= self.next_poll && self.poll() {
            return Proof::new(false, 0);
        }
        self.nodes += 1;
        let proof = self.seat::<C, First, N, false>(
            cpu,
            node,
            &Trick { all: node.all, ..Trick::default() },
            need,
        );
        if !self.stopped {
            self.table.store::<N>(cpu, node, &key, need, proof);
        }
        proof
    }

    #[inline(always)]
    fn seat<C: Cpu, P: Place, const N: usize, const ROOT: bool>(
        &mut self,
        cpu: C,
        node: &Node<N>,
        trick: &Trick,
        need: i32,
    ) -> Proof {
        let (place, depth) = (P::INDEX % N, node.left as usize % 32);
        let hand = node.hands[place];
        let mut legal = if hand & trick.led != 0 { hand & trick.led } else { hand };
        if ROOT && legal & self.duties[place] != 0 {
            legal &= self.duties[place];
        }
        // Touching cards are equivalent. The highest stands for its run.
        let moves = Moves { node, trick, cards: legal & !(legal << 1), need };
        let (mut card, mut choice, mut is_ranked) = (moves.cards, None, false);
        if !card.is_power_of_two() {
            let choice = *choice.insert(Choice::of(node, trick, place));
            card = if ROOT { 0 } else { moves.cards & self.hints.get(choice) };
            if card == 0 {
                (card, is_ranked) =
                    (cpu.rank::<P, N>(&moves, self.weights, &mut self.scores[depth][place]), true);
                self.hints.set(choice, card);
            }
        }
        #[cfg(all(test, feature = "parallel"))]
        let nodes_before = self.nodes;

        let wants = node.friends >> place & 1 == 1;
        let (mut open, mut ranks) = (moves.cards, 0);
        loop {
            let next = played(trick, node.trumps, place, card);
            let proof = if const { P::INDEX + 1 >= N || P::INDEX == 5 } {
                self.after_trick(cpu, node, &next, need)
            } else {
                self.seat::<C, P::Next, N, ROOT>(cpu, node, &next, need)
            };
            if proof.made() == wants {
                if let Some(choice) = choice {
                    self.hints.set(choice, card);
                }
                #[cfg(all(test, feature = "parallel"))]
                if let Some(sampler) = &mut self.sampler {
                    sampler.offer(&moves, place, self.nodes - nodes_before);
                }
                return proof;
            }
            let (covered, relied_on) = also_refuted(card, legal, proof);
            (open, ranks) = (open & !covered, ranks | relied_on);
            card = match open {
                0 => return Proof::new(!wants, ranks),
                _ if open.is_power_of_two() => open,
                _ => {
                    if !std::mem::replace(&mut is_ranked, true) {
                        cpu.rank::<P, N>(&moves, self.weights, &mut self.scores[depth][place]);
                    }
                    self.scores[depth][place].best(open)
                }
            };
        }
    }

    #[inline(always)]
    fn after_trick<C: Cpu, const N: usize>(
        &mut self,
        cpu: C,
        node: &Node<N>,
        trick: &Trick,
        need: i32,
    ) -> Proof {
        // The winner's rank mattered only if it beat a card of its own suit.
        let by_rank = if trick.played & lane_of(trick.best) != trick.best { trick.best } else { 0 };
        let (kept_lead, left) = (node.friends >> trick.winner & 1 == 1, node.left - 1);
        let next_need = if kept_lead { need - 1 } else { node.left - need };
        if next_need == 0 {
            return Proof::new(kept_lead, by_rank);
        }
        let (mut hands, mut lengths, mut shape) = ([0; N], [0; N], node.shape);
        for seat in 0..N {
            let card = node.hands[seat] & trick.played;
            let next_seat =
                if seat >= trick.winner { seat - trick.winner } else { seat + N - trick.winner }
                    % N;
            hands[next_seat] = cpu.squeeze(node.hands[seat], trick.played, node.all, trick.all);
            lengths[next_seat] = shortened(node.lengths[seat], lane_of(card));
            shape -= u128::from(1u16 << (shift_of(card) / 4)) << (16 * seat);
        }
        let turn = trick.winner as u32;
        let shape = match N {
            4 => (shape as u64).rotate_right(16 * turn).into(),
            _ => (shape >> (16 * turn) | shape << (16 * (N as u32 - turn))) & ((1 << (16 * N)) - 1),
        };
        let side = (if kept_lead { node.friends } else { !node.friends }) & ((1 << N) - 1);
        let friends = (side >> turn | side << (N as u32 - turn)) & ((1 << N) - 1);
        let next =
            Node { hands, lengths, shape, all: trick.all, trumps: node.trumps, friends, left };
        let proof = cpu.node(self, &next, next_need);
        Proof::new(
            proof.made() == kept_lead,
            by_rank | cpu.widen(proof.ranks(), trick.played, node.all, trick.all),
        )
    }
}

#[inline(always)]
fn played(trick: &Trick, trumps: u64, place: usize, card: u64) -> Trick {
    let lane = lane_of(card);
    let all = shortened(trick.all, lane);
    if place == 0 {
        return Trick { played: card, led: lane, best: card, winner: 0, all };
    }
    // Trump has the lowest lane, so among the cards that count, the lowest bit wins.
    let wins = (card & (trick.led | trumps) != 0) & (card < trick.best);
    let (best, winner) = if wins { (card, place) } else { (trick.best, trick.winner) };
    Trick { played: trick.played | card, led: trick.led, best, winner, all }
}

/// The moves that fail because `card` did, itself included, and the ranks that this relies on.
#[inline(always)]
fn also_refuted(card: u64, legal: u64, proof: Proof) -> (u64, u64) {
    let lane = lane_of(card);
    let mattered = proof.ranks() & lane;
    if mattered < card {
        // The card's rank made no difference, so no other small card of the suit does better.
        (lane & !u64::MAX.checked_shr(mattered.leading_zeros()).unwrap_or(0), proof.ranks())
    } else {
        // The card stood for its whole run, so the run must stay one.
        (card, proof.ranks() | ((legal + card) & !legal) >> 1)
    }
}
