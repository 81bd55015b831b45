//! The quick card player. It describes a turn by what that seat alone knows, and a network scores its cards.

use std::hint::select_unpredictable;

use super::network::{Blocks, Menu, Network, best, flag};
use super::round::Round;
use super::shape::Shape;
use super::trails::Trails;
use super::vectors::with_vectors;
use crate::bots::knowledge::{above, winners};
use crate::cards::{Card, CardSet};
use crate::engine::RoundResult;
use crate::rules::Seat;

pub(crate) const FACTS: usize = 4112;

pub(crate) type CardMenu = Menu<Card, 8, 9, 4>;

/// Plays the rest of a round, each seat its best card.
pub(crate) fn play_out(network: &Network<64>, round: Round, trails: &mut Trails) -> RoundResult {
    play_out_by(
        network,
        round,
        trails,
        #[inline(always)]
        |round, choices, menu: &mut CardMenu| describe(round, choices, menu),
    )
}

/// The same for a network that has other facts. `describe` must be a closure that is always inlined.
#[inline(always)]
pub(super) fn play_out_by<const W: usize, const S: usize, const O: usize, const G: usize>(
    network: &Network<W>,
    mut round: Round,
    trails: &mut Trails,
    describe: impl Fn(&Round, CardSet, &mut Menu<Card, S, O, G>),
) -> RoundResult {
    with_vectors(
        #[inline(always)]
        || {
            let mut menu = Menu::default();
            while !round.is_over() {
                // The partner is known once the called card has fallen.
                if round.place == 0
                    && round.called.is_none()
                    && let Some(ending) = trails.ending_from(&round, S > 8)
                {
                    round.tricks_won = ending;
                    break;
                }
                let choices = round.choices();
                let card = match choices.lowest() {
                    Some(card) if choices == card.into() => card,
                    _ => {
                        describe(&round, choices, &mut menu);
                        menu.choices[best(&network.scores(&menu))].0
                    }
                };
                round.play(card);
            }
            trails.end(round.tricks_won);
            round.result()
        },
    )
}

/// The other seats, as the seat to play knows them. Each is a mask.
pub(super) struct Sides {
    /// 0 declarer, 1 partner, 2 defender, 3 spoiler.
    pub(super) role: usize,
    pub(super) friends: u8,
    /// Those not known to be friends.
    pub(super) foes: u8,
    /// Those still to play to this trick.
    later: u8,
}

impl Sides {
    #[inline(always)]
    pub(super) fn of(round: &Round) -> Sides {
        let (seat, seats) = (round.turn, round.rules.seat_count());
        let (declarer, all) = (round.contract.declarer, (1u8 << seats) - 1);
        let is_partner = round.partner == Some(seat);
        let knows_sides = round.called.is_none() || is_partner || round.is_alone();
        let attackers = declarer.bit() | round.partner.filter(|_| knows_sides).map_or(0, Seat::bit);
        let defends = (2, if knows_sides { all & !attackers } else { 0 });
        let (role, side) = match round.spoiler == Some(seat) {
            true => (3, all & !attackers),
            false => select_unpredictable(
                (seat == declarer) | is_partner,
                (is_partner.into(), attackers),
                defends,
            ),
        };
        let later = ((1u16 << (seats - 1 - round.place)) - 1) << (seat.index() + 1);
        Sides {
            role,
            friends: side & !seat.bit(),
            foes: all & !side & !seat.bit(),
            later: (later | later >> seats) as u8 & all,
        }
    }

    /// 0 for a friend, 1 for the declarer as a foe, and 2 for another foe.
    #[inline(always)]
    fn regard(&self, round: &Round, other: Seat) -> (usize, usize) {
        let is_foe = self.friends & other.bit() == 0;
        (usize::from(is_foe) + usize::from(is_foe & (other != round.contract.declarer)), 3)
    }
}

#[inline(always)]
fn count(seats: u8) -> usize {
    seats.count_ones() as usize
}

/// Writes the facts of a turn with these cards to choose from. The menu is reused, as copies cost time.
///
/// A larger menu gets them first among the shared facts, and first and last among a card's own.
#[inline(always)]
pub(crate) fn describe<const S: usize, const O: usize, const G: usize>(
    round: &Round,
    mut choices: CardSet,
    menu: &mut Menu<Card, S, O, G>,
) {
    let (seat, seats, sides) = (round.turn, round.rules.seat_count(), Sides::of(round));
    let (hand, unseen) = (round.hands[seat.index()], round.unseen());
    let trumps = round.trumps;
    let trump_void = round.trump.map_or(0, |trump| round.void[trump.index()]);
    let may_ruff = if (unseen & trumps).is_empty() { 0 } else { !trump_void };
    let (role, attacks) = ((sides.role, 4), flag(sides.role < 2));
    let (foes_later, friends_later) = (sides.foes & sides.later, sides.friends & sides.later);

    let partner = round.partner.filter(|&partner| partner == seat || round.called.is_none());
    let taken = usize::from(round.tricks_won[round.contract.declarer.index()])
        + partner.map_or(0, |seat| usize::from(round.tricks_won[seat.index()]));
    let needed = round.needed.saturating_sub(taken);
    // 0 once the contract is lost, 1 when it needs every trick that is left, and so on.
    let slack = (round.tricks_left + 1).saturating_sub(needed);

    let (top, side_cards) = (winners(hand, unseen), hand - trumps);
    let holder =
        round.trick.map_or((0, 4), |(_, holder, _)| (1 + sides.regard(round, holder).0, 4));
    let (next, last) = (seat.after(1, seats), seat.after(seats - 1, seats));
    let called_comes =
        round.called.filter(|&called| round.is_first_trick() && unseen.contains(called));
    let (best_is_trump, above_best) = round.trick.map_or((0, 0), |(led, _, best)| {
        (
            usize::from(trumps.contains(best)) + usize::from(best.suit() != led),
            (unseen & above(best)).len(),
        )
    });

    let beating = round.trick.map_or(CardSet::DECK, |(.., best)| round.beating(best));

    let mut blocks = Blocks::default();
    let shared = [
        blocks.row([role, (seats - 3, 4), (round.place, 6)]),
        blocks.row([role, (round.tricks_left - 2, 12), flag(round.is_first_trick())]),
        blocks.row([role, (slack, 6), (needed, 5)]),
        blocks.row([
            role,
            sides.regard(round, next),
            sides.regard(round, last),
            flag(round.is_alone()),
        ]),
        blocks.row([role, ((hand & trumps).len(), 7), ((unseen & trumps).len(), 8)]),
        blocks.row([
            role,
            (count(sides.foes & may_ruff), 3),
            flag(sides.friends & may_ruff != 0),
            ((top & trumps).len(), 4),
        ]),
        blocks.row([
            holder,
            (best_is_trump, 3),
            (above_best, 4),
            (count(foes_later), 3),
            flag(friends_later != 0),
        ]),
        blocks.row([attacks, ((side_cards & top).len(), 6), ((side_cards - top).len(), 8)]),
    ];
    menu.shared[..8].copy_from_slice(&shared);

    menu.choices.clear();
    while let Some(suit) = choices.lowest().map(Card::suit) {
        let (cards, own, out) = (choices.in_suit(suit), hand.in_suit(suit), unseen.in_suit(suit));
        choices -= cards;
        let led = round.trick.map_or(suit, |(led, ..)| led);
        // A lead, a card that follows suit or one that cannot, each of trumps or not.
        let manner = usize::from(round.place > 0) + usize::from(led != suit);
        let is_trump = Some(suit) == round.trump;
        let kind = (2 * manner + usize::from(is_trump), 6);
        let void = if unseen.in_suit(led).is_empty() { u8::MAX } else { round.void[led.index()] };
        let ruffers = if Some(led) == round.trump { 0 } else { void & may_ruff };
        // 0 if one of these seats is known to be able to ruff, 1 if all are harmless, and else 2.
        let threat =
            |among: u8| (usize::from(among & ruffers == 0) << usize::from(among & !void != 0), 3);
        let last_leader = round.last_led_by[suit.index()].map_or(0, |leader| {
            1 + usize::from(leader != seat) + usize::from(sides.foes & leader.bit() != 0)
        });
        let declarer_void = round.void[suit.index()] & round.contract.declarer.bit() != 0;

        let mut blocks = blocks;
        let of_suit = [
            blocks.row([kind, (own.len() - 1, 6), (out.len(), 10)]),
            blocks.row([kind, attacks, Shape::of(own, out, suit).top(4)]),
            blocks.row([
                kind,
                role,
                threat(foes_later),
                threat(friends_later),
                flag(next.bit() & void != 0),
            ]),
            blocks.row([
                kind,
                attacks,
                (last_leader, 4),
                flag(declarer_void),
                flag(sides.foes & !round.void[suit.index()] == 0),
            ]),
        ];
        let mut cheaper_winner = false;
        for card in cards {
            let higher = CardSet::of_suit(suit) - CardSet::up_to(card);
            let (out_above, own_above) = ((out & higher).len(), (own & higher).len());
            let beats = beating.contains(card);
            // 0 if it loses, 1 for the cheapest card that wins so far, and 2 for a dearer one.
            let wins = (usize::from(beats) + usize::from(beats & cheaper_winner), 3);
            cheaper_winner |= beats;
            // Her own higher cards, up to the next one that is out.
            let run = ((own & higher).bits()
                & ((out & higher).bits() ^ (out & higher).bits().wrapping_sub(1)))
            .count_ones() as usize;
            let against_called =
                called_comes.map_or(0, |called| 1 + usize::from(card.beats(called, round.trump)));
            let is_lowest = flag(own.len() == own_above + 1);

            let mut blocks = blocks;
            let of_card = [
                blocks.row([kind, role, (out_above, 5), (own_above, 4)]),
                blocks.row([kind, (out.len() - out_above, 6), is_lowest, (run, 3)]),
                blocks.row([
                    kind,
                    wins,
                    flag(holder.0 == 1),
                    (out_above, 3),
                    (count(foes_later), 3),
                    flag(friends_later != 0),
                ]),
                blocks.row([kind, wins, role, flag(holder.0 == 1), threat(foes_later)]),
                blocks.row([
                    flag(round.place == 0),
                    attacks,
                    (against_called, 3),
                    is_lowest,
                    (out_above, 3),
                ]),
            ];
            let mut facts = [0; O];
            facts[..4].copy_from_slice(&of_suit);
            facts[O - 5..].copy_from_slice(&of_card);
            menu.choices.push((card, facts));
            blocks.end(FACTS);
        }
    }
}
