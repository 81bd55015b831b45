//! The auction (REGLER.md § 3).

use super::Illegal;
use crate::rules::{Bid, Rules, Seat};

/// Every number from 1 to 17, the two big bids, and the passes.
const LONGEST: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Auction {
    /// The seats that have passed, as a mask.
    pub(super) passed: u8,
    pub(super) highest: Option<(Seat, Bid)>,
    /// Each bid's code, with its seat in the top three bits.
    history: [u8; LONGEST],
    length: u8,
    /// The original's saved states do not say how the auction went.
    history_known: bool,
}

impl Auction {
    pub(super) const NEW: Auction =
        Auction { passed: 0, highest: None, history: [0; LONGEST], length: 0, history_known: true };

    #[inline]
    pub(super) fn check(&self, rules: &Rules, bid: Bid) -> Result<(), Illegal> {
        let (lowest, highest) = (rules.switches().lowest_bid, rules.tricks() as u8);
        match (bid, self.highest) {
            (Bid::Pass, _) => Ok(()),
            (Bid::Tricks(tricks), _) if tricks < lowest || tricks > highest => {
                Err(Illegal::BidOutOfRange { lowest, highest })
            }
            (Bid::Solo, _) if !rules.has_solo() => Err(Illegal::NoSolo),
            (_, Some((_, standing))) if bid <= standing => Err(Illegal::BidTooLow { standing }),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn record(&mut self, seat: Seat, bid: Bid) {
        if bid == Bid::Pass {
            self.passed |= seat.bit();
        } else {
            self.highest = Some((seat, bid));
        }
        if self.history_known {
            self.history[usize::from(self.length)] = (seat.index() as u8) << 5 | bid.code();
            self.length += 1;
        }
    }

    /// The next seat after `seat` that is still in. That can be `seat` itself.
    #[inline]
    pub(super) fn next_bidder(&self, seat: Seat, seats: usize) -> Option<Seat> {
        (1..=seats).map(|steps| seat.after(steps, seats)).find(|next| self.passed & next.bit() == 0)
    }

    pub(super) fn history(&self) -> Option<impl Iterator<Item = (Seat, Bid)> + Clone + '_> {
        let unpack =
            |&byte: &u8| Some((Seat::new(usize::from(byte >> 5))?, Bid::from_code(byte & 31)));
        self.history_known
            .then(|| self.history[..usize::from(self.length)].iter().filter_map(unpack))
    }

    pub(super) fn forget_history(&mut self) {
        *self = Auction {
            passed: self.passed,
            highest: self.highest,
            history_known: false,
            ..Auction::NEW
        };
    }
}
