//! Cards and moves in a few signs, which are the same in both languages, and lists of them.

use crate::cards::{Card, CardSet, Suit};
use crate::engine::Action;
use crate::lang::Lang;

/// By suit, highest first.
pub(crate) fn sorted(cards: CardSet) -> impl Iterator<Item = Card> {
    Suit::ALL.into_iter().flat_map(move |suit| cards.in_suit(suit).iter().rev())
}

/// With blanks between.
pub(crate) fn cards(cards: CardSet) -> String {
    sorted(cards).map(Card::pretty).collect::<Vec<_>>().join(" ")
}

pub(crate) fn action(action: Action) -> String {
    match action {
        Action::Bid { bid, .. } => bid.to_string(),
        Action::Discard { cards: discard, .. } => cards(discard),
        Action::Choose { trump, called: None, .. } => trump.symbol().into(),
        // The called card's suit is trump.
        Action::Choose { called: Some(card), .. } | Action::Play { card, .. } => card.pretty(),
        Action::Next => "NESTE".into(),
    }
}

/// Such as "♠A, ♠K or ♦2".
pub(crate) fn any_of(cards: CardSet, lang: Lang) -> String {
    list(sorted(cards).map(Card::pretty).collect(), lang.pick("or", "eller"))
}

/// Such as "7, 8 and SOLO".
pub(crate) fn all_of(signs: impl Iterator<Item = String>, lang: Lang) -> String {
    list(signs.collect(), lang.pick("and", "og"))
}

fn list(mut signs: Vec<String>, conjunction: &str) -> String {
    let last = signs.pop().unwrap_or_default();
    if signs.is_empty() { last } else { format!("{} {conjunction} {last}", signs.join(", ")) }
}
