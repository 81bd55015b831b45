//! What version 2 reads from the others' cards: how each was played, and what was still out then.

use super::beliefs::{self, Clues, FACE_DOWN};
use super::network::{Blocks, flag};
use crate::bots::knowledge::{Knowledge, above};
use crate::cards::{Card, CardSet, Suit};
use crate::rules::MAX_SEATS;

const CARD_FACTS: usize = beliefs::FACTS + 2 * 1280 + 312 + 288 + 432 + 288;
const HOLDING_FACTS: usize = CARD_FACTS + 640 + 640 + 2 * 640 + 960 + 720 + 640;
pub(crate) const FACTS: usize = HOLDING_FACTS + 480 + 300 + 400;

/// How a card came to its trick. 0 stands for no card.
#[derive(Clone, Copy)]
enum Manner {
    Led = 1,
    UnderFriend,
    UnderFoe,
    Ahead,
    WonLast,
    Thrown,
    Ruffed,
}

#[derive(Clone, Copy)]
struct Trace {
    card: Card,
    manner: Manner,
    /// The other cards of its suit that had not been played.
    out: CardSet,
}

/// What one seat has done.
#[derive(Clone, Copy, Default)]
struct Trail {
    /// For each suit, its first card, and the last of any later ones.
    traces: [[Option<Trace>; 2]; 4],
    /// Cards that were the highest of their suit when it led a trump, and when it led another side suit.
    not_cashed: [CardSet; 2],
    /// Cards that were the highest of the suit that it followed: behind a friend, and behind a foe.
    held_back: [CardSet; 2],
    declined_to_ruff: bool,
}

/// The unseen cards of one suit in one hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Holding {
    pub(super) length: usize,
    /// Two bits, for the highest unseen card and the next.
    pub(super) tops: usize,
}

/// How the declarer has divided the unseen cards of one suit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Division {
    pub(super) kept: usize,
    pub(super) put_away: usize,
    /// Whether he kept a card below one that he put away.
    pub(super) kept_lower: bool,
}

pub(crate) struct Traces<'a> {
    pub(super) known: &'a Knowledge<'a>,
    pub(super) declarer: usize,
    clues: Clues<'a>,
    trails: [Trail; MAX_SEATS],
}

impl<'a> Traces<'a> {
    pub(crate) fn of(known: &'a Knowledge<'a>) -> Traces<'a> {
        let (table, mut trails) = (known.table, [Trail::default(); MAX_SEATS]);
        let declarer = table.contract().expect("cards are played under a contract").declarer;
        let (partner, trump) = (known.partner(), table.trump());
        let attacks = |seat| seat == declarer || Some(seat) == partner;
        let mut out = known.rules().deck();
        for trick in table.tricks().map(|(trick, _)| trick).chain([table.current_trick()]) {
            let Some((mut holder, mut best)) = trick.plays().next() else { continue };
            let led = best.suit();
            for (place, (seat, card)) in trick.plays().enumerate() {
                let (trail, follows) = (&mut trails[seat.index()], card.suit() == led);
                let tops: CardSet =
                    Suit::ALL.into_iter().filter_map(|suit| out.in_suit(suit).highest()).collect();
                let (wins, behind_foe) =
                    (card.beats(best, trump), attacks(seat) != attacks(holder));
                let manner = match (follows, wins) {
                    _ if place == 0 => Manner::Led,
                    (true, false) if behind_foe => Manner::UnderFoe,
                    (true, false) => Manner::UnderFriend,
                    (true, true) if place + 1 < known.rules().seat_count() => Manner::Ahead,
                    (true, true) => Manner::WonLast,
                    (false, false) => Manner::Thrown,
                    (false, true) => Manner::Ruffed,
                };
                if place == 0 {
                    trail.not_cashed[usize::from(Some(led) != trump)] |=
                        tops - CardSet::of_suit(led);
                } else if follows && best.suit() == led {
                    trail.held_back[usize::from(behind_foe)] |= tops & above(best);
                }
                trail.declined_to_ruff |= !follows && !wins && behind_foe;
                out -= card;
                let traces = &mut trail.traces[card.suit().index()];
                traces[usize::from(traces[0].is_some())] =
                    Some(Trace { card, manner, out: out.in_suit(card.suit()) });
                if wins {
                    (holder, best) = (seat, card);
                }
            }
        }
        Traces { known, declarer: declarer.index(), clues: Clues::of(known), trails }
    }

    /// The seat whose cards tell about a holder: for the discard, the declarer.
    fn teller(&self, holder: usize) -> usize {
        if holder == FACE_DOWN { self.declarer } else { holder }
    }

    /// The facts that bear on whether `holder` has `card`. Those of version 1 come first.
    pub(crate) fn of_card(&self, card: Card, holder: usize) -> [u16; 14] {
        let (table, suit, teller) = (self.known.table, card.suit(), self.teller(holder));
        let (kind, trail) = (self.clues.kind(holder, suit), &self.trails[teller]);
        let played = self.clues.shown[teller].played.in_suit(suit);
        let higher = (above(card) - table.played()).len();
        let beside = |other: Option<Card>| (other.map_or(0, |it| 1 + usize::from(card > it)), 3);
        let among = |sets: [CardSet; 2]| sets.map(|cards| flag(cards.contains(card)));
        let ([by_trump, by_side], [by_friend, by_foe]) =
            (among(trail.not_cashed), among(trail.held_back));

        let mut blocks = Blocks::after(beliefs::FACTS);
        let [first, last] = trail.traces[suit.index()].map(|trace| {
            let parts = trace.map_or([0; 3], |Trace { card: then, manner, out }| {
                let between = |low, high| ((out & above(low)) - above(high) - high).len();
                let place = match card > then {
                    true => 2 + between(then, card),
                    false => between(card, then).min(1),
                };
                [manner as usize, (out & above(then)).len(), place]
            });
            blocks.row([kind, (parts[0], 8), (parts[1], 4), (parts[2], 5)])
        });
        let called = table.called().filter(|called| called.suit() == suit);
        let mut facts = [0; 14];
        facts[..8].copy_from_slice(&self.clues.describe(card, holder));
        facts[8..].copy_from_slice(&[
            first,
            last,
            blocks.row([kind, beside(called), (usize::from(card.rank()) - 2, 13)]),
            blocks.row([kind, by_trump, by_side, (higher, 3), (played.len(), 3)]),
            blocks.row([kind, beside(played.lowest()), beside(played.highest()), (higher, 6)]),
            blocks.row([kind, by_friend, by_foe, (higher, 3), (played.len(), 3)]),
        ]);
        blocks.end(CARD_FACTS);
        facts
    }

    /// The facts that bear on whether `holder` has so much of a suit.
    pub(crate) fn of_holding(&self, holder: usize, suit: Suit, holding: Holding) -> [u16; 7] {
        let (known, rules, trail) =
            (self.known, self.known.rules(), &self.trails[self.teller(holder)]);
        let (kind, shown) = (self.clues.kind(holder, suit), &self.clues.shown[holder]);
        let count = |cards: CardSet| cards.in_suit(suit).len();
        let dealt = (holding.length + count(shown.played), 10);
        let is_top = |card| (known.hand & above(card)).is_empty();
        let has_top = holding.tops >= 2 && known.unseen.in_suit(suit).highest().is_some_and(is_top);
        let (length, top) = ((holding.length, 5), flag(has_top));
        let manners =
            trail.traces[suit.index()].map(|it| (it.map_or(0, |it| it.manner as usize), 8));
        let thrown_elsewhere = shown.thrown.len() - count(shown.thrown);

        let mut blocks = Blocks::after(CARD_FACTS);
        let facts = [
            blocks.row([kind, dealt, (rules.seat_count() - 3, 4), flag(rules.kitty_size() > 0)]),
            blocks.row([kind, dealt, self.clues.boldness(holder)]),
            blocks.row([kind, length, top, manners[0]]),
            blocks.row([kind, length, top, manners[1]]),
            blocks.row([
                kind,
                length,
                top,
                (shown.other_leads[suit.index()], 4),
                (count(shown.led), 3),
            ]),
            blocks.row([kind, length, top, (count(shown.thrown), 3), (thrown_elsewhere, 3)]),
            blocks.row([kind, length, (holding.tops, 4), top, flag(trail.declined_to_ruff)]),
        ];
        blocks.end(HOLDING_FACTS);
        facts
    }

    /// The facts that bear on whether the declarer has divided a suit so.
    pub(crate) fn of_division(&self, suit: Suit, division: Division) -> [u16; 3] {
        let (rules, shown) = (self.known.rules(), &self.clues.shown[self.declarer]);
        let (is_trump, played) =
            (flag(self.known.table.trump() == Some(suit)), shown.played.in_suit(suit));
        let (kept, put_away) = (division.kept + played.len(), (division.put_away, 5));
        let honour =
            played.highest().map_or(0, |card| 1 + usize::from(card.rank().saturating_sub(11)));

        let mut blocks = Blocks::after(HOLDING_FACTS);
        let facts = [
            blocks.row([
                is_trump,
                (kept, 6),
                put_away,
                flag(division.kept_lower),
                (rules.seat_count() - 3, 4),
            ]),
            blocks.row([is_trump, (kept, 6), put_away, (honour, 5)]),
            blocks.row([
                is_trump,
                (kept + division.put_away, 10),
                put_away,
                (rules.seat_count() - 3, 4),
            ]),
        ];
        blocks.end(FACTS);
        facts
    }
}
