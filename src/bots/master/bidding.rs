//! The quick bidders: an imagined auction, and the facts by which a network scores a seat's bids.

use super::network::{Blocks, Menu, all_odds, best, flag, pick};
use super::weights::Weights;
use crate::bots::greedy::{count_of_rank, expected_tricks, ranks_of, suits_by_strength};
use crate::cards::CardSet;
use crate::engine::{Contract, Table};
use crate::rules::{Bid, Rules, Seat};

pub(super) const FACTS: usize = 1145;

pub(crate) type BidMenu = Menu<Bid, 14, 4>;

/// The kinds of bidder that a stranger may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Style {
    /// As `master`, who values a pass too.
    #[default]
    Shrewd,
    /// As `pimc`, who jumps to the bid that pays best if it stands.
    Direct,
    /// As `greedy`, who raises by the least while it is safe.
    Careful,
}

impl Style {
    /// Each as often as it is expected at a table.
    pub(crate) const FIELD: [Style; 5] =
        [Style::Shrewd, Style::Shrewd, Style::Direct, Style::Direct, Style::Careful];
}

#[derive(Clone, Copy)]
pub(crate) struct Auction {
    rules: Rules,
    pub(crate) turn: Seat,
    /// The seats that have passed, and those that have bid, as masks.
    passed: u8,
    bidders: u8,
    pub(super) highest: Option<Contract>,
}

impl Auction {
    /// This round's auction before anybody spoke.
    pub(super) fn opening(table: &Table) -> Auction {
        Auction {
            rules: *table.rules(),
            turn: table.first_bidder(),
            passed: 0,
            bidders: 0,
            highest: None,
        }
    }

    /// The auction as it stands.
    pub(crate) fn of(table: &Table) -> Auction {
        let bids = table.bids().into_iter().flatten().chain(table.highest_bid());
        let passers = table.rules().seats().filter(|&seat| table.has_passed(seat));
        Auction {
            rules: *table.rules(),
            turn: table.turn().expect("a seat is to bid"),
            passed: passers.fold(0, |mask, seat| mask | seat.bit()),
            bidders: bids
                .filter(|&(_, bid)| bid != Bid::Pass)
                .fold(0, |mask, (seat, _)| mask | seat.bit()),
            highest: table.highest_bid().map(|(declarer, bid)| Contract { declarer, bid }),
        }
    }

    /// Returns whether the auction goes on.
    pub(super) fn say(&mut self, bid: Bid) -> bool {
        let (seat, seats) = (self.turn, self.rules.seat_count());
        if bid == Bid::Pass {
            self.passed |= seat.bit();
        } else {
            self.bidders |= seat.bit();
            self.highest = Some(Contract { declarer: seat, bid });
        }
        let mut others = (1..seats).map(|steps| seat.after(steps, seats));
        self.turn = others.find(|next| self.passed & next.bit() == 0).unwrap_or(seat);
        let is_won =
            |highest: Contract| highest.declarer == self.turn || self.rules.is_alone(highest.bid);
        self.passed & self.turn.bit() == 0 && !self.highest.is_some_and(is_won)
    }

    /// The contract after `bid`, unless all pass. The seat that says it goes on with its best bids, and
    /// each other seat with what its style and its luck pick.
    #[inline(always)]
    pub(crate) fn conclude(
        mut self,
        mut bid: Bid,
        weights: &Weights,
        bidders: &[Bidder],
    ) -> Option<Contract> {
        let own = self.turn;
        while self.say(bid) {
            let Bidder { hand, style, luck } = bidders[self.turn.index()];
            let menu = self.describe(hand);
            let place = match self.turn == own {
                true => best(&weights.bidders[Style::Shrewd as usize].scores(&menu)),
                false => pick(&all_odds(&weights.bidders[style as usize].scores(&menu)), luck),
            };
            bid = menu.choices[place].0;
        }
        self.highest
    }

    /// The facts of the turn, for a seat with this hand. The pass comes first, and then the raises.
    #[inline(always)]
    pub(crate) fn describe(&self, hand: CardSet) -> BidMenu {
        let (rules, switches) = (&self.rules, self.rules.switches());
        let layout = (2 * (rules.seat_count() - 3) + usize::from(switches.kitty), 8);
        let suits = suits_by_strength(hand).map(|suit| ranks_of(hand, suit));
        let length = |ranks: u16| ranks.count_ones() as usize;
        // Ace, king, queen and jack as four bits.
        let honours = |ranks: u16| usize::from(ranks >> 9);
        let of_rank = |rank| count_of_rank(hand, rank) as usize;
        let standing = self.highest.map_or(Bid::Pass, |highest| highest.bid);
        let level = |bid| if bid == Bid::Pass { 0 } else { rules.tricks_needed(bid) };
        let lowest = (level(standing) + 1).max(switches.lowest_bid.into());
        let rivals = ((1 << rules.seat_count()) - 1) & !self.passed & !self.turn.bit();
        let count = |seats: u8| seats.count_ones() as usize;
        let expected = expected_tricks(rules, hand);

        let mut blocks = Blocks::default();
        let mut suit = |ranks| blocks.row([(length(ranks), 5), (honours(ranks) / 2, 8)]);
        let [second, third, fourth] = [suit(suits[1]), suit(suits[2]), suit(suits[3])];
        let shared = [
            second,
            third,
            fourth,
            blocks.row([(length(suits[0]) - 2, 7), (honours(suits[0]), 16)]),
            blocks.row([layout, (length(suits[0]) - 2, 8)]),
            blocks.row([layout, (length(suits[1]), 7)]),
            blocks.row([layout, (of_rank(14), 5)]),
            blocks.row([layout, (of_rank(13), 5)]),
            blocks.row([layout, (of_rank(12), 3)]),
            blocks.row([layout, (level(standing), 18)]),
            blocks.row([(count(rivals), 5), (count(rivals & !self.bidders), 5)]),
            blocks.row([flag(self.bidders & self.turn.bit() != 0), (count(self.bidders), 4)]),
            blocks.row([layout, (count(self.passed), 5)]),
            blocks.row([layout, flag(switches.declarer_factor == 2)]),
        ];
        let mut menu = Menu { shared, ..Menu::default() };
        for bid in rules.bids_over(standing) {
            let kind = match bid {
                Bid::Pass => 0,
                Bid::Tricks(_) => 1,
                _ => 2 + usize::from(rules.is_alone(bid)) + usize::from(!rules.has_trump(bid)),
            };
            // A pass is judged by the bid that it declines.
            let tricks = level(bid).max(lowest);
            let quarters_to_spare = (expected - 100 * tricks as i32 + 400).max(0) as usize / 25;
            let mut blocks = blocks;
            let facts = [
                blocks.row([layout, (if kind < 2 { level(bid) } else { 16 + kind }, 21)]),
                blocks.row([(kind, 5), (quarters_to_spare, 28)]),
                blocks.row([
                    (kind, 3),
                    (tricks - lowest, 6),
                    flag(self.highest.is_some()),
                    (count(rivals), 3),
                ]),
                blocks.row([
                    (kind, 5),
                    flag(switches.declarer_factor == 2),
                    (usize::from(switches.target) / 32, 4),
                ]),
            ];
            blocks.end(FACTS);
            menu.choices.push((bid, facts));
        }
        menu
    }
}

/// A seat in an imagined auction. Its luck is kept, so that bids are compared against the same replies.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bidder {
    pub(crate) hand: CardSet,
    pub(crate) style: Style,
    pub(crate) luck: u32,
}
