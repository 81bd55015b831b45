//! From ratings to moves. Only legal moves are rated, so any genome plays legally.

use super::network::{FRESH, Network, ONE, Probe};
use super::senses::{self, POINTS_PER_UNIT};
use crate::bots::knowledge::Knowledge;
use crate::bots::{Candidate, Decision};
use crate::cards::{CardSet, Suit};
use crate::engine::{Action, Call, Phase};
use crate::rules::Rules;

/// A choice among candidates: each move, in order, with what the network sees of it.
pub(crate) trait Question<T>: Iterator<Item = (T, Probe)> + Sized {
    /// The recurrent state starts fresh, and runs from each candidate to the next.
    #[inline]
    fn rate(self, network: &Network, mut take: impl FnMut(T, i32)) {
        let mut state = FRESH;
        self.for_each(|(candidate, probe)| take(candidate, network.rate(&probe, &mut state)));
    }

    /// The first of those that are rated highest.
    #[inline]
    fn best(self, network: &Network) -> T {
        let mut best = (None, i32::MIN);
        self.rate(network, |candidate, rating| {
            if rating > best.1 {
                best = (Some(candidate), rating);
            }
        });
        best.0.expect("the seat to act has a move")
    }
}

impl<T, I: Iterator<Item = (T, Probe)>> Question<T> for I {}

pub(crate) fn action(network: &Network, known: &Knowledge<'_>) -> Action {
    let seat = known.seat;
    match known.table.phase() {
        Phase::Auction => {
            let bids = senses::bids(known, expected_tricks(network, known));
            Action::Bid { seat, bid: bids.best(network) }
        }
        Phase::Discard => {
            let (trump, count) = (intended_trump(network, known), known.rules().kitty_size());
            Action::Discard { seat, cards: discard(network, known, trump, CardSet::EMPTY, count) }
        }
        Phase::Choose => choose(network, known, best_trump(network, known)),
        _ => {
            let cards = senses::distinct_cards(known);
            let card = match cards.lowest() {
                Some(only) if cards.len() == 1 => only,
                _ => senses::cards(known, cards).best(network),
            };
            Action::Play { seat, card }
        }
    }
}

/// The move, with each candidate's rating less that of the move.
pub(super) fn decide(network: &Network, known: &Knowledge<'_>) -> Decision {
    let (seat, action) = (known.seat, action(network, known));
    let (mut unit, mut millitricks, mut trump) = (1, None, None);
    let thousandths = |value: i32| i64::from(value) * 1000 / i64::from(ONE);
    let mut rated: Vec<(Action, i32)> = Vec::new();
    let mut note = |action, rating| rated.push((action, rating));
    match action {
        Action::Bid { .. } => {
            let tricks = expected_tricks(network, known);
            (unit, millitricks) = (POINTS_PER_UNIT, Some(thousandths(tricks)));
            senses::bids(known, tricks)
                .rate(network, |bid, rating| note(Action::Bid { seat, bid }, rating));
        }
        Action::Discard { cards, .. } => {
            trump = intended_trump(network, known);
            let sure = discard(network, known, trump, CardSet::EMPTY, cards.len() - 1);
            senses::discards(known, trump, sure).rate(network, |last, rating| {
                note(Action::Discard { seat, cards: sure | last }, rating)
            });
        }
        Action::Choose { .. } => {
            trumps(known)
                .rate(network, |trump, rating| note(choose(network, known, trump), rating));
        }
        _ => senses::cards(known, senses::distinct_cards(known))
            .rate(network, |card, rating| note(Action::Play { seat, card }, rating)),
    }
    let best = rated.iter().map(|&(_, rating)| rating).max().unwrap_or(0);
    let candidates = rated.iter().filter(|_| rated.len() > 1).map(|&(action, rating)| Candidate {
        action,
        millipoints: thousandths(unit * (rating - best)),
        millitricks,
        trump,
    });
    Decision { candidates: candidates.collect(), ..action.into() }
}

/// What the hand's tricks as declarer are estimated from.
pub(crate) fn prospects(network: &Network, known: &Knowledge<'_>) -> Probe {
    senses::prospects(known, best_trump(network, known))
}

/// In units of [`ONE`].
pub(crate) fn expected_tricks(network: &Network, known: &Knowledge<'_>) -> i32 {
    tricks_of(known.rules(), network.rate(&prospects(network, known), &mut FRESH.clone()))
}

/// A rating of 0 stands for half the tricks, and one of 2 for them all.
fn tricks_of(rules: &Rules, rating: i32) -> i32 {
    (2 * ONE + rating.clamp(-2 * ONE, 3 * ONE)) * rules.tricks() as i32 / 4
}

/// The suits that can be named, as far as the seat can tell by now.
pub(crate) fn trumps(known: &Knowledge<'_>) -> impl Question<Suit> {
    let must_call = known.table.call() == Call::Required;
    let can_be_named = move |&suit: &Suit| !must_call || !known.unseen.in_suit(suit).is_empty();
    senses::trumps(known, Suit::ALL.into_iter().filter(can_be_named))
}

fn best_trump(network: &Network, known: &Knowledge<'_>) -> Suit {
    trumps(known).best(network)
}

pub(crate) fn intended_trump(network: &Network, known: &Knowledge<'_>) -> Option<Suit> {
    let contract = known.table.contract()?;
    known.rules().has_trump(contract.bid).then(|| best_trump(network, known))
}

/// Adds one card at a time to `chosen`, until it has `count`.
pub(crate) fn discard(
    network: &Network,
    known: &Knowledge<'_>,
    trump: Option<Suit>,
    mut chosen: CardSet,
    count: usize,
) -> CardSet {
    while chosen.len() < count {
        chosen |= senses::discards(known, trump, chosen).best(network);
    }
    chosen
}

pub(crate) fn choose(network: &Network, known: &Knowledge<'_>, trump: Suit) -> Action {
    Action::Choose { seat: known.seat, trump, called: senses::calls(known, trump).best(network) }
}
