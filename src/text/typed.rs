//! Cards, suits and bids as people type them, in any letter case and either language.

use crate::cards::{Card, CardSet, Suit};
use crate::json::composed;
use crate::lang::Lang;
use crate::rules::Bid;

/// English spellings, then Norwegian ones, in the order of [`Suit::ALL`].
pub(super) const SUITS: [[&[&str]; 2]; 4] = [
    [&["s", "♠", "spade", "spades"], &["s", "♠", "♤", "sp", "spar"]],
    [&["h", "♥", "heart", "hearts"], &["h", "♥", "♡", "hjerter"]],
    [&["d", "♦", "diamond", "diamonds"], &["r", "♦", "♢", "ru", "ruter"]],
    [&["c", "♣", "club", "clubs"], &["k", "♣", "♧", "kl", "kløver", "klover"]],
];

/// From the ten up. Lower ranks are numbers alone.
pub(super) const HONOURS: [[&[&str]; 2]; 5] = [
    [&["10", "t", "ten"], &["10", "ti"]],
    [&["j", "jack"], &["kn", "knekt"]],
    [&["q", "queen"], &["d", "dame"]],
    [&["k", "king"], &["k", "konge"]],
    [&["a", "ace"], &["e", "ess"]],
];

/// A suit and a rank in either order, such as `♣A`, `ke`, `kløver ess` or `10 of hearts`.
///
/// `kd` is kløver dame in Norwegian and the king of diamonds in English, so `lang` decides then.
pub(crate) fn card(text: &str, lang: Lang) -> Option<Card> {
    let text = folded(text).replace(" of ", " ");
    let only = |cards: CardSet| cards.lowest().filter(|_| cards.len() == 1);
    only(readings(&text, None)).or_else(|| only(readings(&text, Some(lang))))
}

/// A suit's name, letter or symbol.
pub(crate) fn suit(text: &str) -> Option<Suit> {
    place(&SUITS, &folded(text), None).map(|place| Suit::ALL[place])
}

pub(crate) fn bid(text: &str) -> Option<Bid> {
    match folded(text).as_str() {
        "p" | "pass" => Some(Bid::Pass),
        "amerikaner" => Some(Bid::Amerikaner),
        "solo" => Some(Bid::Solo),
        number => number.parse().ok().map(Bid::Tricks),
    }
}

/// Phones put a mark after a suit's symbol, to have it drawn in colour.
pub(super) fn folded(text: &str) -> String {
    composed(text.trim()).to_lowercase().replace(['\u{fe0e}', '\u{fe0f}'], "")
}

/// Every card that the text can mean, in one language or in any mix of the two.
fn readings(text: &str, lang: Option<Lang>) -> CardSet {
    let read = |suit: &str, rank: &str| {
        let honour = place(&HONOURS, rank, lang).map(|place| 10 + place as u8);
        let rank = honour.or_else(|| rank.parse().ok().filter(|&number| number < 10))?;
        Card::new(Suit::ALL[place(&SUITS, suit, lang)?], rank)
    };
    let halves = text.char_indices().map(|(at, _)| (text[..at].trim(), text[at..].trim()));
    halves.flat_map(|(start, end)| [read(start, end), read(end, start)]).flatten().collect()
}

pub(super) fn place(spellings: &[[&[&str]; 2]], word: &str, lang: Option<Lang>) -> Option<usize> {
    spellings.iter().position(|[english, norwegian]| match lang {
        Some(lang) => lang.pick(english, norwegian).contains(&word),
        None => english.contains(&word) || norwegian.contains(&word),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const LANGS: [Lang; 2] = [Lang::English, Lang::Norwegian];

    #[test]
    fn a_card_is_the_same_in_either_language() {
        for (id, spellings) in [
            ("KA", &["kløver ess", "KLØVER  Ess", "ke", "ca", "ace of clubs", "♣\u{fe0f}E"][..]),
            ("KJ", &["kkn", "kn k", "kløver knekt", "jc"]),
            ("KK", &["kk", "kløver konge"]),
            ("RQ", &["rd", "dd", "dq", "ruter dame"]),
            ("H10", &["h10", "10h", "th", "hjerter ti"]),
        ] {
            for (text, lang) in spellings.iter().flat_map(|text| LANGS.map(|lang| (text, lang))) {
                assert_eq!(card(text, lang), id.parse().ok(), "{text}");
            }
        }
    }

    #[test]
    fn every_card_is_read_as_it_is_printed() {
        for known in (0..52).filter_map(Card::from_number) {
            for lang in LANGS {
                assert_eq!(
                    [card(&known.to_string(), lang), card(&known.pretty(), lang)],
                    [Some(known); 2]
                );
            }
        }
    }

    #[test]
    fn the_language_settles_what_has_two_readings_and_nonsense_has_none() {
        for text in ["kd", "dk"] {
            assert_eq!(LANGS.map(|lang| card(text, lang)), ["RK", "KQ"].map(|id| id.parse().ok()));
        }
        for text in ["", "k", "kn", "h1", "h11", "h14", "hs", "æ♦", "spar"] {
            assert_eq!(card(text, Lang::Norwegian), None, "{text}");
        }
    }
}
