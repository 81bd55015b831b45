//! Where the unseen cards are likely to lie, going by how the others have bid and played.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::network::{Blocks, CERTAIN, Network, flag, odds};
use crate::bots::knowledge::{Knowledge, above};
use crate::bots::sampler::World;
use crate::cards::{Card, CardSet, Suit};
use crate::deal::Draws;
use crate::rules::{Bid, MAX_SEATS, Seat};

pub(super) const FACTS: usize = 2104;
/// The holder that stands for the discard.
pub(crate) const FACE_DOWN: usize = MAX_SEATS;
pub(super) const IMPOSSIBLE: i32 = -(1 << 24);
/// The exchanges that are tried for each unseen card, to get from an even draw to a likely one.
const EXCHANGES: usize = 6;

/// What a seat's bids and cards suggest.
#[derive(Clone, Copy, Default)]
pub(super) struct Shown {
    /// The tricks of its highest bid.
    bid: usize,
    pub(super) played: CardSet,
    pub(super) led: CardSet,
    /// Played to a trick of another suit.
    pub(super) thrown: CardSet,
    /// The cards that would have taken a trick that it left to a foe: as the last seat, and earlier.
    declined: [CardSet; 2],
    /// The cards that would have done the same job more cheaply.
    cheaper: CardSet,
    /// For each suit, how often it led another.
    pub(super) other_leads: [usize; 4],
}

/// What one seat has seen of the others.
pub(crate) struct Clues<'a> {
    known: &'a Knowledge<'a>,
    pub(super) shown: [Shown; MAX_SEATS + 1],
    partner: Option<Seat>,
}

impl<'a> Clues<'a> {
    pub(crate) fn of(known: &'a Knowledge<'a>) -> Clues<'a> {
        let (table, mut shown) = (known.table, [Shown::default(); MAX_SEATS + 1]);
        let bids = table.bids().into_iter().flatten().chain(table.highest_bid());
        for (seat, bid) in bids.filter(|&(_, bid)| bid != Bid::Pass) {
            shown[seat.index()].bid = known.rules().tricks_needed(bid);
        }
        let (declarer, partner) = (table.contract().map(|it| it.declarer), known.partner());
        let attacks = |seat| Some(seat) == declarer || Some(seat) == partner;
        let trumps = table.trump().map_or(CardSet::EMPTY, CardSet::of_suit);
        for trick in table.tricks().map(|(trick, _)| trick).chain([table.current_trick()]) {
            let mut plays = trick.plays();
            let Some((mut holder, mut best)) = plays.next() else { continue };
            let (led, leader) = (best.suit(), &mut shown[holder.index()]);
            leader.played |= best;
            leader.led |= best;
            leader.other_leads.iter_mut().for_each(|count| *count += 1);
            leader.other_leads[led.index()] -= 1;
            for (place, (seat, card)) in plays.enumerate() {
                let shown = &mut shown[seat.index()];
                let ruffs = if trumps.contains(best) { CardSet::EMPTY } else { trumps };
                let allowed =
                    if card.suit() == led { CardSet::of_suit(led) } else { CardSet::DECK };
                let (beating, lower) =
                    ((above(best) | ruffs) & allowed, CardSet::of_suit(card.suit()) - above(card));
                shown.played |= card;
                if card.suit() != led {
                    shown.thrown |= card;
                }
                if beating.contains(card) {
                    shown.cheaper |= lower
                        & beating
                        & if table.called() == Some(card) { CardSet::EMPTY } else { lower };
                    (holder, best) = (seat, card);
                } else {
                    shown.cheaper |= lower;
                    if attacks(seat) != attacks(holder) {
                        shown.declined[usize::from(place + 2 < known.rules().seat_count())] |=
                            beating;
                    }
                }
            }
        }
        Clues { known, shown, partner }
    }

    /// The part of a fact that tells the holder's role, and whether the suit is trump.
    pub(super) fn kind(&self, holder: usize, suit: Suit) -> (usize, usize) {
        let table = self.known.table;
        let role = match holder {
            FACE_DOWN => 3,
            _ if table.contract().is_some_and(|it| it.declarer.index() == holder) => 0,
            _ => 2 - usize::from(self.partner.map(Seat::index) == Some(holder)),
        };
        (2 * role + usize::from(Some(suit) == table.trump()), 8)
    }

    /// The part that tells how high the holder bid.
    pub(super) fn boldness(&self, holder: usize) -> (usize, usize) {
        let (bid, tricks) = (self.shown[holder].bid, self.known.rules().tricks());
        (if bid == 0 { 0 } else { 1 + (bid + 6).saturating_sub(tricks) }, 8)
    }

    /// The facts that bear on whether `holder` has `card`.
    pub(crate) fn describe(&self, card: Card, holder: usize) -> [u16; 8] {
        let (known, shown, suit) = (self.known, &self.shown[holder], card.suit());
        let (table, rules) = (known.table, known.rules());
        let declarer = table.contract().expect("cards are played under a contract").declarer;
        let kind = self.kind(holder, suit);
        let (out_above, rank) = ((known.unseen & above(card)).len(), usize::from(card.rank()));
        // 0 if there is no such card, 1 if this one is below it, and 2 if it is above.
        let beside = |cards: CardSet| {
            (cards.in_suit(suit).lowest().map_or(0, |low| 1 + usize::from(card > low)), 3)
        };
        let declined = shown.declined.iter().position(|cards| cards.contains(card)).unwrap_or(2);
        let own = (known.hand | self.shown[known.seat.index()].played | known.view.discard())
            .in_suit(suit);
        let of_declarer = self.shown[declarer.index()].played.in_suit(suit).len();
        let declarer_is_void = known.possible[declarer.index()].in_suit(suit).is_empty();

        let mut blocks = Blocks::default();
        let facts = [
            blocks.row([kind, (rank - 2, 13), (rules.kitty_size(), 3)]),
            blocks.row([
                kind,
                (out_above, 4),
                (4 * table.tricks_played() / rules.tricks(), 4),
                flag(known.attacks()),
            ]),
            blocks.row([
                kind,
                (shown.played.in_suit(suit).len(), 6),
                (known.unseen.in_suit(suit).len() - 1, 8),
            ]),
            blocks.row([
                kind,
                beside(shown.led),
                beside(shown.thrown),
                flag(shown.cheaper.contains(card)),
            ]),
            blocks.row([kind, (declined, 3), (out_above, 3), (rules.seat_count() - 3, 4)]),
            blocks.row([kind, self.boldness(holder), (14 - rank, 4)]),
            blocks.row([
                kind,
                (shown.other_leads[suit.index()], 4),
                flag(out_above == 0),
                (own.len(), 6),
            ]),
            blocks.row([kind, (of_declarer, 5), flag(declarer_is_void)]),
        ];
        blocks.end(FACTS);
        facts
    }
}

/// How well each unseen card fits each holder. A world is as likely as the product of its cards' odds.
pub(crate) struct Beliefs(ArrayVec<(Card, [i32; MAX_SEATS + 1]), 52>);

impl Beliefs {
    pub(crate) fn new(network: &Network<32>, clues: &Clues<'_>) -> Beliefs {
        let known = clues.known;
        let fit = |card: Card, holder: usize| match may_hold(known, card, holder) {
            true => network.score(network.add([0; 32], &clues.describe(card, holder))),
            false => IMPOSSIBLE,
        };
        Beliefs(
            known
                .unseen
                .iter()
                .map(|card| (card, std::array::from_fn(|holder| fit(card, holder))))
                .collect(),
        )
    }

    /// Exchanges unseen cards at random, the more readily the better they then fit (Metropolis).
    pub(crate) fn stir(&self, mut world: World, draws: &mut Draws) -> World {
        let cards = &self.0[..];
        let mut holders: ArrayVec<usize, 52> =
            cards.iter().map(|&(card, _)| holder_of(&world, card)).collect();
        for _ in 0..EXCHANGES * cards.len() {
            let word = draws.word();
            let [a, b] =
                [word >> 24, word >> 16 & 255].map(|byte| byte as usize * cards.len() / 256);
            let (of_a, of_b, fits_a, fits_b) = (holders[a], holders[b], &cards[a].1, &cards[b].1);
            let loss = fits_a[of_a] + fits_b[of_b] - fits_a[of_b] - fits_b[of_a];
            let exchanges = word % CERTAIN < odds(loss.max(0));
            (holders[a], holders[b]) = select_unpredictable(exchanges, (of_b, of_a), (of_a, of_b));
        }
        let unseen: CardSet = cards.iter().map(|&(card, _)| card).collect();
        world.hands.iter_mut().chain([&mut world.face_down]).for_each(|hand| *hand -= unseen);
        for (&(card, _), holder) in cards.iter().zip(holders) {
            *world.hands.get_mut(holder).unwrap_or(&mut world.face_down) |= card;
        }
        world
    }
}

pub(crate) fn holder_of(world: &World, card: Card) -> usize {
    world.hands.iter().position(|hand| hand.contains(card)).unwrap_or(FACE_DOWN)
}

pub(super) fn may_hold(known: &Knowledge<'_>, card: Card, holder: usize) -> bool {
    match holder {
        FACE_DOWN => known.table.called() != Some(card),
        _ => known.possible.get(holder).is_some_and(|cards| cards.contains(card)),
    }
}
