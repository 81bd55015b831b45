//! Plays a world with all hands open, by rules of thumb, until the solver takes over. Frozen:
//! decisions depend on it.

use super::knowledge::winners;
use crate::cards::{Card, CardSet, Suit};
use crate::rules::Seat;
use crate::solver::{Position, Solver, Stopped};

/// Finds what a world is worth.
pub(super) struct Judge<'a> {
    pub(super) solver: &'a mut Solver,
    /// The last tricks, which are solved exactly.
    pub(super) exact: usize,
    /// The solver's node count at which this world is given up.
    pub(super) last_node: Option<u64>,
    /// The moves that are out of a race, as a mask.
    pub(super) dropped: u32,
}

impl Judge<'_> {
    fn solver(&mut self) -> &mut Solver {
        self.solver
            .set_node_cap(self.last_node.map(|last| last.saturating_sub(self.solver.nodes())));
        self.solver
    }

    /// The team's tricks from here on.
    pub(super) fn tricks(&mut self, mut position: Position) -> Result<usize, Stopped> {
        let mut won = 0;
        while position.tricks_left() > self.exact {
            let card = choose(&position);
            won += play(&mut position, card);
        }
        Ok(won + self.solver().tricks(&position)?)
    }

    /// The team's tricks from here on, after each of these cards.
    pub(super) fn cards(
        &mut self,
        position: &Position,
        cards: &[Card],
    ) -> Result<Vec<usize>, Stopped> {
        if position.tricks_left() <= self.exact {
            let all = self.solver().cards(position)?;
            return Ok(cards
                .iter()
                .filter_map(|card| all.iter().find(|(other, _)| other == card))
                .map(|&(_, tricks)| tricks)
                .collect());
        }
        let after = |card| {
            let mut next = position.clone();
            Ok(play(&mut next, card) + self.tricks(next)?)
        };
        cards.iter().copied().map(after).collect()
    }
}

/// Plays a card, and returns 1 if that gave the team a trick.
fn play(position: &mut Position, card: Card) -> usize {
    position.put(card);
    if position.trick.len() < position.hands.len() {
        return 0;
    }
    position.leader = best(position).0;
    position.trick.clear();
    (position.first_trick, position.called) = (false, None);
    position.is_team(position.leader).into()
}

/// The seat and card that hold a trick that is begun.
fn best(position: &Position) -> (Seat, Card) {
    let plays = position.trick.iter().copied().enumerate();
    let (place, card) = plays
        .reduce(|best, play| if play.1.beats(best.1, position.trump) { play } else { best })
        .expect("the trick is begun");
    (position.leader.after(place, position.hands.len()), card)
}

fn choose(position: &Position) -> Card {
    let open = Open {
        position,
        legal: position.legal_cards(),
        trumps: position.trump.map_or(CardSet::EMPTY, CardSet::of_suit),
    };
    if position.trick.is_empty() { open.lead() } else { open.follow() }
        .expect("the seat to play has a card")
}

struct Open<'a> {
    position: &'a Position,
    legal: CardSet,
    trumps: CardSet,
}

impl Open<'_> {
    /// The hands of the friends, or of the enemies, who are still to play to this trick.
    fn later(&self, friends: bool) -> impl Iterator<Item = CardSet> {
        let (position, seats) = (self.position, self.position.hands.len());
        let side = position.is_team(position.turn()) == friends;
        let later =
            (position.trick.len() + 1..seats).map(move |place| position.leader.after(place, seats));
        later
            .filter(move |&seat| position.is_team(seat) == side)
            .map(|seat| position.hands[seat.index()])
    }

    /// The strongest card that those friends or enemies can play.
    fn strongest(&self, friends: bool, led: Suit) -> Option<Card> {
        let playable: CardSet =
            self.later(friends).map(|hand| hand.in_suit(led).or(hand & self.trumps)).collect();
        (playable & self.trumps).or(playable).highest()
    }

    fn holds_against(&self, card: Card, threat: Option<Card>) -> bool {
        threat.is_none_or(|threat| !threat.beats(card, self.position.trump))
    }

    fn lead(&self) -> Option<Card> {
        let enemy_cards: CardSet = self.later(false).collect();
        let own_trumps = self.legal & self.trumps;
        let friend_wins = |suit| {
            self.strongest(true, suit)
                .is_some_and(|card| self.holds_against(card, self.strongest(false, suit)))
        };
        if let (Some(called), Some(low)) = (self.position.called, own_trumps.lowest())
            && self.later(true).any(|hand| hand.contains(called))
            && self.holds_against(called, self.strongest(false, called.suit()))
        {
            return Some(low);
        }
        let longest =
            |friends| self.later(friends).map(|hand| (hand & self.trumps).len()).max().unwrap_or(0);
        let draws_trumps =
            longest(false) > 0 && own_trumps.len().max(longest(true)) >= longest(false);
        let top = winners(self.legal, enemy_cards);
        if let (true, Some(low)) = (draws_trumps, own_trumps.lowest())
            && let Some(card) =
                (top & self.trumps).lowest().or(friend_wins(low.suit()).then_some(low))
        {
            return Some(card);
        }
        let side_cards = self.legal - self.trumps;
        let cashing = (top & side_cards)
            .iter()
            .find(|&card| self.holds_against(card, self.strongest(false, card.suit())));
        let to_friend = || {
            Suit::ALL
                .into_iter()
                .find_map(|suit| side_cards.in_suit(suit).lowest().filter(|_| friend_wins(suit)))
        };
        let from_length = || {
            side_cards
                .or(self.legal)
                .iter()
                .min_by_key(|card| (13 - self.legal.in_suit(card.suit()).len(), card.rank()))
        };
        cashing.or_else(to_friend).or_else(from_length)
    }

    fn follow(&self) -> Option<Card> {
        let (position, led) = (self.position, self.position.trick[0].suit());
        let ((holder, best), threat) = (best(position), self.strongest(false, led));
        let friend_holds = position.is_team(holder) == position.is_team(position.turn());
        let wins =
            |card: Card| card.beats(best, position.trump) && self.holds_against(card, threat);
        let friend_wins = (friend_holds && self.holds_against(best, threat))
            || self.strongest(true, led).is_some_and(wins);
        if !friend_wins && let Some(card) = self.legal.iter().find(|&card| wins(card)) {
            return Some(card);
        }
        let others = position.hands.iter().copied().collect::<CardSet>() - self.legal;
        let top = winners(self.legal, others);
        self.legal
            .iter()
            .min_by_key(|&card| (self.trumps.contains(card), top.contains(card), card.rank()))
    }
}
