use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use super::{Card, Suit};

/// A set of cards. `|` is union, `&` intersection and `-` difference; it iterates in the deck's order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CardSet(u64);

impl CardSet {
    /// No cards.
    pub const EMPTY: CardSet = CardSet(0);
    /// All 52 cards.
    pub const DECK: CardSet = CardSet((1 << 52) - 1);

    /// The 13 cards of a suit.
    #[inline]
    pub const fn of_suit(suit: Suit) -> CardSet {
        CardSet(0x1FFF << (13 * suit as u32))
    }

    /// This card and all before it in the deck's order.
    #[cfg(feature = "bots")]
    #[inline]
    pub(crate) const fn up_to(card: Card) -> CardSet {
        CardSet((2 << card.number()) - 1)
    }

    /// Bit n stands for card number n.
    #[inline]
    pub(crate) const fn bits(self) -> u64 {
        self.0
    }

    pub(crate) const fn from_bits(bits: u64) -> Option<CardSet> {
        if bits >> 52 == 0 { Some(CardSet(bits)) } else { None }
    }

    /// The number of cards.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are no cards.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the card is in the set.
    #[inline]
    pub const fn contains(self, card: Card) -> bool {
        self.0 >> card.number() & 1 == 1
    }

    /// The set's cards of one suit.
    #[inline]
    pub const fn in_suit(self, suit: Suit) -> CardSet {
        CardSet(self.0 & CardSet::of_suit(suit).0)
    }

    /// The first card in the deck's order: within one suit, the lowest.
    #[inline]
    pub fn lowest(self) -> Option<Card> {
        (self.0 != 0).then(|| Card::from_bit(self.0.trailing_zeros()))
    }

    /// The last card in the deck's order: within one suit, the highest.
    #[inline]
    pub fn highest(self) -> Option<Card> {
        self.0.checked_ilog2().map(Card::from_bit)
    }

    /// The cards in the deck's order.
    #[inline]
    pub const fn iter(self) -> Cards {
        Cards(self)
    }

    /// This set, or `fallback` when it is empty.
    #[inline]
    pub(crate) const fn or(self, fallback: CardSet) -> CardSet {
        if self.0 == 0 { fallback } else { self }
    }
}

impl From<Card> for CardSet {
    #[inline]
    fn from(card: Card) -> CardSet {
        CardSet(1 << card.number())
    }
}

macro_rules! set_operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl<T: Into<CardSet>> $Op<T> for CardSet {
            type Output = CardSet;

            #[inline]
            fn $op(self, other: T) -> CardSet {
                let ($a, $b) = (self.0, other.into().0);
                CardSet($bits)
            }
        }

        impl<T: Into<CardSet>> $Assign<T> for CardSet {
            #[inline]
            fn $assign(&mut self, other: T) {
                *self = $Op::$op(*self, other);
            }
        }
    };
}

set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl<T: Into<CardSet>> FromIterator<T> for CardSet {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> CardSet {
        parts.into_iter().fold(CardSet::EMPTY, |set, part| set | part)
    }
}

impl IntoIterator for CardSet {
    type Item = Card;
    type IntoIter = Cards;

    #[inline]
    fn into_iter(self) -> Cards {
        self.iter()
    }
}

impl fmt::Debug for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// The cards of a [`CardSet`], in the deck's order.
#[derive(Clone, Debug)]
pub struct Cards(CardSet);

impl Iterator for Cards {
    type Item = Card;

    #[inline]
    fn next(&mut self) -> Option<Card> {
        let card = self.0.lowest()?;
        self.0.0 &= self.0.0 - 1;
        Some(card)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl DoubleEndedIterator for Cards {
    #[inline]
    fn next_back(&mut self) -> Option<Card> {
        let card = self.0.highest()?;
        self.0 -= card;
        Some(card)
    }
}

impl ExactSizeIterator for Cards {}
