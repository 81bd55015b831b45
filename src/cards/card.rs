use std::fmt;
use std::str::FromStr;

/// A suit. The order is the deck's, and gives no rank in bidding or play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    /// Spar, `S`.
    Spades,
    /// Hjerter, `H`.
    Hearts,
    /// Ruter, `R`.
    Diamonds,
    /// Kløver, `K`.
    Clubs,
}

impl Suit {
    /// The four suits in the deck's order.
    pub const ALL: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];

    /// The suit's place in [`Suit::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The Norwegian initial, as card ids spell it.
    pub const fn letter(self) -> char {
        ['S', 'H', 'R', 'K'][self.index()]
    }

    /// The symbol printed on the cards.
    pub const fn symbol(self) -> char {
        ['♠', '♥', '♦', '♣'][self.index()]
    }

    /// The suit with this initial or symbol, in either letter case.
    pub(crate) fn from_char(sign: char) -> Option<Suit> {
        Suit::ALL
            .into_iter()
            .find(|suit| suit.letter() == sign.to_ascii_uppercase() || suit.symbol() == sign)
    }
}

/// One of the 52 cards. It prints and parses as its short id: suit, then rank.
///
/// ```
/// use amerikaner_replay::{Card, Suit};
///
/// let card: Card = "h10".parse()?;
/// assert_eq!((card.suit(), card.rank()), (Suit::Hearts, 10));
/// assert_eq!(card.to_string(), "H10");
/// # Ok::<(), amerikaner_replay::ParseCardError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

const RANK_NAMES: [&str; 13] = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

impl Card {
    /// Fills the unused places of fixed arrays.
    pub(crate) const FILLER: Card = Card(0);

    /// The card of this suit and rank, from 2 to 14 (the ace).
    pub const fn new(suit: Suit, rank: u8) -> Option<Card> {
        if rank >= 2 && rank <= 14 { Some(Card(suit as u8 * 13 + rank - 2)) } else { None }
    }

    /// The card at this place of the unshuffled deck.
    pub(crate) const fn from_number(number: u8) -> Option<Card> {
        if number < 52 { Some(Card(number)) } else { None }
    }

    /// For a bit of a [`super::CardSet`], which is always below 52.
    #[inline]
    pub(super) const fn from_bit(bit: u32) -> Card {
        Card(bit as u8)
    }

    /// The card's place in the unshuffled deck: S2 is 0 and KA is 51.
    #[inline]
    pub(crate) const fn number(self) -> u8 {
        self.0
    }

    /// The card's suit.
    #[inline]
    pub const fn suit(self) -> Suit {
        Suit::ALL[(self.0 / 13) as usize & 3]
    }

    /// The rank, from 2 to 14 (the ace).
    #[inline]
    pub const fn rank(self) -> u8 {
        self.0 % 13 + 2
    }

    /// The card as people read it, such as `♥10`.
    pub fn pretty(self) -> String {
        format!("{}{}", self.suit().symbol(), self.rank_name())
    }

    fn rank_name(self) -> &'static str {
        RANK_NAMES[usize::from(self.0 % 13)]
    }

    /// Whether this card takes the trick from `best`, the card that holds it so far.
    #[inline]
    pub(crate) fn beats(self, best: Card, trump: Option<Suit>) -> bool {
        if self.suit() == best.suit() { self > best } else { Some(self.suit()) == trump }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.suit().letter(), self.rank_name())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The text is not a card's short id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a card: write a suit (S, H, R, K) and a rank (2 to 10, J, Q, K, A), such as SA or H10"
)]
pub struct ParseCardError(String);

impl FromStr for Card {
    type Err = ParseCardError;

    fn from_str(text: &str) -> Result<Card, ParseCardError> {
        let mut signs = text.trim().chars();
        let suit = signs.next().and_then(Suit::from_char);
        let rank = RANK_NAMES.iter().position(|name| name.eq_ignore_ascii_case(signs.as_str()));
        suit.zip(rank)
            .and_then(|(suit, rank)| Card::new(suit, rank as u8 + 2))
            .ok_or_else(|| ParseCardError(text.chars().take(24).collect()))
    }
}
