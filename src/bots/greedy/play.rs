//! Card play.

use crate::bots::knowledge::{Knowledge, above, winners};
use crate::cards::{Card, CardSet, Suit};
use crate::rules::Seat;

pub(crate) fn card(known: &Knowledge<'_>) -> Card {
    let legal = known.view.legal_cards();
    let trumps = known.table.trump().map_or(CardSet::EMPTY, CardSet::of_suit);
    let player = Player { known, legal, trumps, friends: known.friends() };
    let chosen = match known.table.current_trick().best(known.table.trump()) {
        _ if legal.len() == 1 => legal.lowest(),
        None => player.lead(),
        Some((holder, best)) => player.follow(holder, best),
    };
    chosen.expect("the seat to act has a card")
}

struct Player<'a> {
    known: &'a Knowledge<'a>,
    legal: CardSet,
    trumps: CardSet,
    friends: u8,
}

impl Player<'_> {
    /// What each opponent who is still to play to this trick can hold.
    fn later_opponents(&self) -> impl Iterator<Item = CardSet> {
        let seats = self.known.rules().seat_count();
        let later = (1..seats - self.known.table.current_trick().cards().len())
            .map(move |steps| self.known.seat.after(steps, seats));
        later
            .filter(|seat| self.friends & seat.bit() == 0)
            .map(|seat| self.known.possible[seat.index()])
    }

    /// Whether no opponent can outrank this card, and none is known to be able to ruff it.
    fn is_safe(&self, card: Card, led: Suit) -> bool {
        let overtakers = if self.trumps.contains(card) { above(card) } else { self.trumps };
        self.later_opponents().all(|cards| match cards.in_suit(led) {
            following if following.is_empty() => (cards & overtakers).is_empty(),
            following => card.suit() != led || (following & above(card)).is_empty(),
        })
    }

    fn lead(&self) -> Option<Card> {
        let known = self.known;
        let (own_trumps, side_cards) = (self.legal & self.trumps, self.legal - self.trumps);
        let trumps_out = self.later_opponents().collect::<CardSet>() & self.trumps;
        let top = winners(self.legal, known.unseen);

        if known.table.tricks_played() == 0 && !own_trumps.is_empty() {
            // The partner must play the called card now: do not spend a high trump on it too.
            let partner_wins = !known.table.is_alone()
                && known.table.called() == (known.unseen & self.trumps).highest();
            return if partner_wins {
                own_trumps.lowest()
            } else {
                (top & own_trumps).or(own_trumps).lowest()
            };
        }
        if known.attacks() && !trumps_out.is_empty() && !own_trumps.is_empty() {
            if let Some(card) = (top & own_trumps).lowest() {
                return Some(card);
            }
            if !known.is_declarer() {
                return own_trumps.highest();
            }
            if own_trumps.len() > trumps_out.len() {
                return own_trumps.lowest();
            }
        }
        let cashing = (top & side_cards).iter().filter(|&card| self.is_safe(card, card.suit()));
        let least_likely_ruffed =
            cashing.max_by_key(|card| (known.unseen.in_suit(card.suit()).len(), card.rank()));
        least_likely_ruffed.or_else(|| {
            // With trumps, empty a short suit in order to ruff it; without, or as declarer, set up a long one.
            let wants_void = !own_trumps.is_empty() && !known.is_declarer();
            side_cards.or(self.legal).iter().min_by_key(|card| {
                let length = known.hand.in_suit(card.suit()).len();
                (
                    !self.is_safe_from_ruff(card.suit()),
                    if wants_void { length } else { 13 - length },
                    card.rank(),
                )
            })
        })
    }

    fn is_safe_from_ruff(&self, suit: Suit) -> bool {
        self.later_opponents()
            .all(|cards| !cards.in_suit(suit).is_empty() || (cards & self.trumps).is_empty())
    }

    fn follow(&self, holder: Seat, best: Card) -> Option<Card> {
        let (table, led) = (self.known.table, self.known.table.led_suit()?);
        let friend_holds = self.friends & holder.bit() != 0;
        // In the first trick the called card is still to come, and beats all that is unseen below it.
        let called_comes = table.tricks_played() == 0
            && table
                .called()
                .is_some_and(|called| called.suit() == led && self.known.unseen.contains(called));
        if friend_holds && self.is_safe(best, led) {
            return self.cheapest();
        }
        let beating: CardSet =
            self.legal.iter().filter(|card| card.beats(best, table.trump())).collect();
        let safe = beating.iter().find(|&card| self.is_safe(card, led));
        let worth_a_try = match beating.lowest() {
            Some(ruff) if ruff.suit() != led => {
                Some(ruff).filter(|_| !friend_holds || best.rank() < 12)
            }
            // Second hand plays low; a later one makes the opponents pay for the trick.
            Some(_)
                if table.current_trick().cards().len() > 1
                    && !called_comes
                    && (!friend_holds || best.rank() < 10) =>
            {
                beating.highest()
            }
            _ => None,
        };
        safe.or(worth_a_try).or_else(|| self.cheapest())
    }

    /// The card that is missed least.
    fn cheapest(&self) -> Option<Card> {
        let top = winners(self.legal, self.known.unseen);
        let can_ruff = !(self.known.hand & self.trumps).is_empty();
        self.legal.iter().min_by_key(|&card| {
            let length = if can_ruff { self.known.hand.in_suit(card.suit()).len() } else { 0 };
            (self.trumps.contains(card), top.contains(card), usize::from(card.rank()) + 2 * length)
        })
    }
}
