use std::ops::RangeInclusive;

use super::{Bid, MAX_DEALS, Seat};
use crate::cards::{Card, CardSet, Suit};

/// How the bid AMERIKANER is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Amerikaner {
    /// With trump and a partner, and SOLO above it.
    WithPartner,
    /// Alone with trump. There is no SOLO.
    Alone,
    /// Alone without trump. There is no SOLO.
    AloneNoTrump,
}

/// Who starts the auction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FirstBid {
    /// The seat after the dealer.
    Forehand,
    /// The dealer.
    Dealer,
}

/// Who wins when several seats reach the target in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WinnerRule {
    /// The declarer, then the partner, then the highest score.
    DeclaringSide,
    /// The highest score.
    Highest,
}

/// The house rules as someone asks for them (REGLER.md § 11). [`Rules::new`] checks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Switches {
    /// `antallSpillere`: 3 to 6.
    pub seats: u8,
    /// `målPoeng`: 1 to 10,000.
    pub target: u16,
    /// `medByttekort`: whether the deal leaves a kitty.
    pub kitty: bool,
    /// `antallRunder`: ends the game after this many played rounds, and not at the target.
    pub rounds: Option<u16>,
    /// `minsteBud`: 1 up to the number of tricks.
    pub lowest_bid: u8,
    /// `budvinnerFaktor`: the declarer's multiple of a number bid, 1 or 2.
    pub declarer_factor: u8,
    /// `amerikaner`.
    pub amerikaner: Amerikaner,
    /// `førsteBud`.
    pub first_bid: FirstBid,
    /// `vinnerregel`.
    pub winner: WinnerRule,
}

/// A switch is outside its range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key} must be from {} to {}, not {value}", range.start(), range.end())]
pub struct RulesError {
    key: &'static str,
    value: u16,
    range: RangeInclusive<u16>,
}

/// A checked set of house rules.
///
/// ```
/// use amerikaner_replay::Rules;
///
/// let mut switches = Rules::TRADITIONAL.switches();
/// switches.seats = 5;
/// assert_eq!(Rules::new(switches)?.tricks(), 10);
/// # Ok::<(), amerikaner_replay::RulesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules(Switches);

impl Rules {
    /// Four seats with a kitty, to 100 points.
    pub const STANDARD: Rules = Rules(Switches {
        seats: 4,
        target: 100,
        kitty: true,
        rounds: None,
        lowest_bid: 5,
        declarer_factor: 2,
        amerikaner: Amerikaner::WithPartner,
        first_bid: FirstBid::Forehand,
        winner: WinnerRule::DeclaringSide,
    });

    /// As most Norwegian tables play: 13 cards each, to 52 points, AMERIKANER alone without trump.
    pub const TRADITIONAL: Rules = Rules(Switches {
        target: 52,
        kitty: false,
        lowest_bid: 6,
        declarer_factor: 1,
        amerikaner: Amerikaner::AloneNoTrump,
        winner: WinnerRule::Highest,
        ..Rules::STANDARD.0
    });

    /// Checks that every switch is within its range.
    pub fn new(switches: Switches) -> Result<Rules, RulesError> {
        let check = |key, value: u16, range: RangeInclusive<u16>| {
            if range.contains(&value) { Ok(()) } else { Err(RulesError { key, value, range }) }
        };
        check("antallSpillere", switches.seats.into(), 3..=6)?;
        let rules = Rules(switches);
        check("målPoeng", switches.target, 1..=10_000)?;
        check("antallRunder", switches.rounds.unwrap_or(1), 1..=MAX_DEALS)?;
        check("minsteBud", switches.lowest_bid.into(), 1..=rules.tricks() as u16)?;
        check("budvinnerFaktor", switches.declarer_factor.into(), 1..=2)?;
        Ok(rules)
    }

    /// The switches that these rules stand for.
    #[inline]
    pub const fn switches(&self) -> Switches {
        self.0
    }

    /// The number of seats.
    #[inline]
    pub const fn seat_count(&self) -> usize {
        self.0.seats as usize
    }

    /// The seats, clockwise from 0.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.seat_count())
    }

    /// The tricks of a round, which is also the cards that each seat is dealt.
    #[inline]
    pub const fn tricks(&self) -> usize {
        match (self.0.seats, self.0.kitty) {
            (3, _) => 17,
            (4, true) => 12,
            (4, false) => 13,
            (5, _) => 10,
            _ => 8,
        }
    }

    /// The number of cards in the kitty.
    pub const fn kitty_size(&self) -> usize {
        if self.0.kitty { self.spare_cards() } else { 0 }
    }

    const fn spare_cards(&self) -> usize {
        52 - self.tricks() * self.seat_count()
    }

    /// The cards in use. Without a kitty, twos are dropped until the deal comes out even.
    pub fn deck(&self) -> CardSet {
        let dropped = Suit::ALL.into_iter().rev().take(self.spare_cards() - self.kitty_size());
        CardSet::DECK - dropped.filter_map(|suit| Card::new(suit, 2)).collect::<CardSet>()
    }

    /// Whether the declarer of this contract has no partner. Such a bid ends the auction at once.
    #[inline]
    pub(crate) fn is_alone(&self, contract: Bid) -> bool {
        contract == Bid::Solo || (contract == Bid::Amerikaner && !self.has_solo())
    }

    #[inline]
    pub(crate) fn has_solo(&self) -> bool {
        self.0.amerikaner == Amerikaner::WithPartner
    }

    pub(crate) fn has_trump(&self, contract: Bid) -> bool {
        contract != Bid::Amerikaner || self.0.amerikaner != Amerikaner::AloneNoTrump
    }

    /// The pass, and then the bids that top `standing`, rising.
    pub(crate) fn bids_over(&self, standing: Bid) -> impl Iterator<Item = Bid> + Clone + use<> {
        let numbers = (self.0.lowest_bid..=self.tricks() as u8).map(Bid::Tricks);
        let raises = numbers.chain([Bid::Amerikaner]).chain(self.has_solo().then_some(Bid::Solo));
        [Bid::Pass].into_iter().chain(raises.filter(move |&bid| bid > standing))
    }

    /// The tricks that make this contract.
    #[cfg(feature = "bots")]
    pub(crate) fn tricks_needed(&self, contract: Bid) -> usize {
        contract.tricks_needed(self.tricks() as u8).into()
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::STANDARD
    }
}
