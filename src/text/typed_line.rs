//! A line of several cards. `K` is kløver or konge, and `D` dame or diamonds, so every way to read the
//! line is tried, and only a line with one reading is taken.

use super::typed::{HONOURS, SUITS, folded, place};
use crate::cards::{Card, CardSet, Suit};
use crate::lang::Lang;

/// More than any hand has suits and ranks.
const MAX_SIGNS: usize = 100;
/// Signs that stand for nothing: a void suit, and the word in `ace of spades`.
const FILLERS: [&str; 5] = ["-", "–", "—", "of", ":"];

#[derive(Debug, PartialEq)]
pub(crate) enum Unread {
    Nonsense,
    /// Two of its readings.
    Ambiguous(Vec<Card>, Vec<Card>),
}

/// A suit's or a rank's spelling.
struct Sign {
    text: &'static str,
    starts_word: bool,
    /// It follows a comma, a semicolon or a wide gap.
    starts_group: bool,
}

impl Sign {
    fn suit(&self, lang: Lang) -> Option<Suit> {
        place(&SUITS, self.text, self.is_letter().then_some(lang)).map(|place| Suit::ALL[place])
    }

    /// Norwegians write A, Q and J too, while `D` is a rank in their language alone.
    fn rank(&self, lang: Lang) -> Option<u8> {
        let lang = (lang == Lang::English && self.text.len() <= 2).then_some(lang);
        place(&HONOURS, self.text, lang).map(|place| 10 + place as u8).or(self.text.parse().ok())
    }

    fn is_letter(&self) -> bool {
        self.text.len() == 1
    }

    fn is_letter_suit(&self) -> bool {
        self.is_letter()
            && place(&SUITS, self.text, None).is_some()
            && place(&HONOURS, self.text, None).is_none()
    }
}

fn signs(line: &str) -> Option<Vec<Sign>> {
    let spellings = || {
        SUITS
            .iter()
            .chain(&HONOURS)
            .flatten()
            .copied()
            .flatten()
            .chain(&["2", "3", "4", "5", "6", "7", "8", "9"])
            .chain(&FILLERS)
    };
    let (line, mut signs) = (folded(line).replace("  ", ","), Vec::new());
    for group in line.split([',', ';', '\t', '|']) {
        let first = signs.len();
        for mut word in group.split_whitespace() {
            let start = signs.len();
            while !word.is_empty() {
                let text = *spellings()
                    .filter(|text| word.starts_with(**text))
                    .max_by_key(|text| text.len())
                    .filter(|_| signs.len() < MAX_SIGNS)?;
                word = &word[text.len()..];
                if !FILLERS.contains(&text) {
                    signs.push(Sign {
                        text,
                        starts_word: signs.len() == start,
                        starts_group: signs.len() == first,
                    });
                }
            }
        }
    }
    Some(signs)
}

/// Each card with its own suit, in either order: `♠E KD 10h`.
fn as_pairs(signs: &[Sign], lang: Lang) -> Option<Vec<Card>> {
    let card = |suit: &Sign, rank: &Sign| Card::new(suit.suit(lang)?, rank.rank(lang)?);
    let pair = |pair: &[Sign]| match pair {
        [first, second] if !second.starts_group || signs.len() == 2 => {
            card(first, second).or(card(second, first))
        }
        _ => None,
    };
    let is_glued =
        signs.chunks(2).any(|pair| !pair[0].starts_word) && signs.iter().any(Sign::is_letter_suit);
    signs.chunks(2).map(pair).collect::<Option<_>>().filter(|_| !is_glued)
}

/// A suit, and then its ranks: `♠ E K 9`. `is_suit` decides for a sign that can be both.
fn as_groups(signs: &[Sign], lang: Lang, is_suit: &dyn Fn(usize) -> bool) -> Option<Vec<Card>> {
    let (mut suit, mut cards) = (None, Vec::new());
    for (place, sign) in signs.iter().enumerate() {
        match (sign.suit(lang), sign.rank(lang)) {
            (Some(new), rank) if rank.is_none() || is_suit(place) => suit = Some(new),
            (_, rank) => cards.push(Card::new(suit?, rank?)?),
        }
    }
    Some(cards)
}

fn readings(signs: &[Sign]) -> Vec<Vec<Card>> {
    let spells_suits =
        signs.iter().any(|sign| !sign.is_letter() && sign.suit(Lang::English).is_some());
    let has_groups = signs.iter().filter(|sign| sign.starts_group).count() > 1;
    let has_runs = signs.iter().any(Sign::is_letter_suit)
        && signs.iter().all(|sign| !sign.starts_word || place(&SUITS, sign.text, None).is_some());
    let mut all = Vec::new();
    for lang in [Lang::Norwegian, Lang::English] {
        let pairs = as_pairs(signs, lang);
        if spells_suits {
            // Where suits have symbols or names, a letter is a rank.
            all.extend(as_groups(signs, Lang::Norwegian, &|_| false).or(pairs));
        } else if has_groups {
            all.extend(
                pairs.or_else(|| as_groups(signs, lang, &|place| signs[place].starts_group)),
            );
        } else if has_runs || (pairs.is_some() && signs.iter().any(|sign| !sign.starts_word)) {
            all.extend(pairs.or_else(|| as_groups(signs, lang, &|place| signs[place].starts_word)));
        } else {
            all.extend(pairs);
            all.extend((0..=signs.len()).filter_map(|clubs| {
                as_groups(signs, lang, &|place| place == clubs && signs[place].starts_word)
            }));
        }
    }
    all.sort();
    all.dedup();
    all
}

/// PBN's form: spades, hearts, diamonds and clubs, with dots between.
fn dotted(line: &str) -> Option<Vec<Card>> {
    let suits: [&str; 4] = Vec::from_iter(line.split('.')).try_into().ok()?;
    let mut cards = Vec::new();
    for (suit, ranks) in Suit::ALL.into_iter().zip(suits) {
        for sign in signs(ranks)? {
            cards.push(Card::new(suit, sign.rank(Lang::Norwegian)?)?);
        }
    }
    Some(cards)
}

/// The cards in the order written. `fits` says how many there may be, which can settle a line; a line
/// with one reading is given even if it has another number, or a card twice.
pub(crate) fn cards(line: &str, fits: impl Fn(usize) -> bool) -> Result<Vec<Card>, Unread> {
    if let Some(cards) = dotted(line) {
        return Ok(cards);
    }
    let mut all = readings(&signs(line.trim_end_matches('.')).ok_or(Unread::Nonsense)?);
    let is_sound = |cards: &Vec<Card>| {
        fits(cards.len()) && CardSet::from_iter(cards.iter().copied()).len() == cards.len()
    };
    if all.iter().any(is_sound) {
        all.retain(is_sound);
    }
    let mut all = all.into_iter();
    match (all.next(), all.next()) {
        (Some(only), None) => Ok(only),
        (Some(one), Some(other)) => Err(Unread::Ambiguous(one, other)),
        (None, _) => Err(Unread::Nonsense),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str, count: usize) -> Result<String, Unread> {
        cards(line, |found| found == count)
            .map(|cards| Vec::from_iter(cards.iter().map(Card::to_string)).join(" "))
    }

    #[test]
    fn a_hand_is_the_same_however_it_is_typed() {
        for line in [
            "♠ E K 9  ♥ D  ♦ kn 10  ♣ K 5",
            "♠EK9 ♥D ♦kn10 ♣K5",
            "spar ess konge 9, hjerter dame, ruter knekt ti, kløver konge 5",
            "S E K 9, H D, R kn 10, K K 5",
            "SEK9 HD Rkn10 KK5",
            "S: AK9 H: Q D: JT C: K5",
            "S A K 9 H Q D J 10 C K 5",
            "AK9.Q.JT.K5",
            "SA SK S9 HQ RJ R10 KK K5",
            "as ks 9s qh jd td kc 5c",
            "A♠\u{fe0f} K♠ 9♠ Q♥ J♦ 10♦ K♣ 5♣",
        ] {
            assert_eq!(read(line, 8).as_deref(), Ok("SA SK S9 HQ RJ R10 KK K5"), "{line}");
        }
    }

    #[test]
    fn a_line_that_does_not_settle_k_or_d_is_not_guessed() {
        for (line, count) in [("KD", 1), ("SK DK H5", 3), ("S E K 9 H 3 K 8", 5)] {
            assert!(matches!(read(line, count), Err(Unread::Ambiguous(..))), "{line}");
        }
        assert_eq!(read("KD KE", 2).as_deref(), Ok("KQ KA"));
        assert_eq!(read("KD 5D", 2).as_deref(), Ok("RK R5"));
        assert_eq!(read("S E 9 K 8", 3).as_deref(), Ok("SA S9 K8"));
        assert_eq!(read("spar X", 1), Err(Unread::Nonsense));
    }
}
