//! The search's own picture of the cards.
//!
//! A hand is a `u64` of four 16-bit lanes, one for each suit, with trump in lane 0. Ranks are
//! relative: bit 0 of a lane is the suit's highest card still in play, and there are no gaps. So
//! equal endings look equal, and touching bits are equivalent cards. Seats count from the leader.

pub(super) const LANE: u64 = 0xFFFF;
/// The top card of every suit.
pub(super) const TOPS: u64 = 0x0001_0001_0001_0001;

/// The start of a trick.
#[derive(Clone, Copy)]
pub(super) struct Node<const N: usize> {
    pub(super) hands: [u64; N],
    /// Each seat's suit lengths in unary: as many low bits of a lane as it has cards there. So `|`
    /// gives the longest of several holdings, and `&` the shortest.
    pub(super) lengths: [u64; N],
    /// The same lengths in binary, four bits for each suit and 16 for each seat.
    pub(super) shape: u128,
    /// All cards in play.
    pub(super) all: u64,
    /// Lane 0, or nothing without trump.
    pub(super) trumps: u64,
    /// The leader's side, as a mask of seats.
    pub(super) friends: u32,
    pub(super) left: i32,
}

impl<const N: usize> Node<N> {
    /// All ones if the seat is on the leader's side, and otherwise zero.
    #[inline(always)]
    pub(super) fn if_friend(&self, seat: usize) -> u64 {
        u64::from(self.friends >> seat & 1).wrapping_neg()
    }
}

/// A trick in progress. Its cards are still in the node's hands.
#[derive(Clone, Copy, Default)]
pub(super) struct Trick {
    pub(super) played: u64,
    /// The lane of the suit led.
    pub(super) led: u64,
    /// The winning card so far, and its seat.
    pub(super) best: u64,
    pub(super) winner: usize,
    /// What the node's `all` will be after the trick.
    pub(super) all: u64,
}

/// Whether the leader's side takes the tricks that it needs, and the cards whose rank decided that.
/// The answer holds wherever the shape is the same, and those cards and all above have the same owners.
#[derive(Clone, Copy)]
pub(super) struct Proof(u64);

impl Proof {
    #[inline(always)]
    pub(super) fn new(made: bool, ranks: u64) -> Proof {
        Proof(u64::from(made) << 63 | ranks)
    }

    #[inline(always)]
    pub(super) fn made(self) -> bool {
        self.0 >> 63 == 1
    }

    #[inline(always)]
    pub(super) fn ranks(self) -> u64 {
        self.0 & !(1 << 63)
    }
}

#[inline(always)]
pub(super) fn lowest_bit(bits: u64) -> u64 {
    bits & bits.wrapping_neg()
}

/// Where the lane of the first of these cards starts.
#[inline(always)]
pub(super) fn shift_of(cards: u64) -> u32 {
    cards.trailing_zeros() & 48
}

#[inline(always)]
pub(super) fn lane_of(card: u64) -> u64 {
    LANE << shift_of(card)
}

/// Unary lengths with one card less in a lane.
#[inline(always)]
pub(super) fn shortened(lengths: u64, lane: u64) -> u64 {
    lengths & (lengths >> 1 | !lane)
}

/// The lanes that are not empty, filled.
#[inline(always)]
pub(super) fn filled_lanes(bits: u64) -> u64 {
    ((bits + 0x7FFF * TOPS) >> 15 & TOPS) * LANE
}
