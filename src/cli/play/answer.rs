//! What a typed line means. Whether a move is legal is for the engine to say.

use super::prompt::numbered;
use crate::lang::say;
use crate::printable::printable;
use crate::text::typed;
use crate::{Action, Card, Lang, Legal};

#[derive(Debug, PartialEq)]
pub enum Answer {
    Move(Action),
    Hint,
    Help,
    Rules,
    Score,
    Quit,
}

pub fn parse(line: &str, legal: &Legal, lang: Lang) -> Result<Answer, String> {
    let line = line.trim().to_lowercase();
    Ok(match line.as_str() {
        "hint" | "tips" => Answer::Hint,
        "help" | "hjelp" | "?" => Answer::Help,
        "rules" | "regler" => Answer::Rules,
        "score" | "poeng" => Answer::Score,
        "quit" | "q" | "exit" | "avslutt" | "slutt" => Answer::Quit,
        _ => Answer::Move(action(&line, legal, lang).ok_or_else(|| {
            let line = printable(&line);
            say!(
                lang,
                "\"{line:.40}\" is not one of the choices. Type help for examples.",
                "«{line:.40}» er ikke et av valgene. Skriv hjelp for eksempler."
            )
        })?),
    })
}

fn action(line: &str, legal: &Legal, lang: Lang) -> Option<Action> {
    let words = line.split(|sign: char| sign.is_whitespace() || sign == ',');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let picked = picked(&words, legal, lang);
    Some(match (legal, &words[..], picked.as_deref()) {
        (&Legal::Bid { seat, .. }, [word], _) => Action::Bid { seat, bid: typed::bid(word)? },
        (&Legal::Discard { seat, .. }, _, Some(cards @ [_, ..])) => {
            Action::Discard { seat, cards: cards.iter().copied().collect() }
        }
        (&Legal::Choose { seat, .. }, _, Some(&[called])) => {
            Action::Choose { seat, trump: called.suit(), called: Some(called) }
        }
        (&Legal::Choose { seat, .. }, [trump, call @ ..], _) => {
            let called =
                if call.is_empty() { None } else { Some(typed::card(&call.join(" "), lang)?) };
            Action::Choose { seat, trump: typed::suit(trump)?, called }
        }
        (&Legal::Play { seat, cards }, [], _) if cards.len() == 1 => {
            Action::Play { seat, card: cards.lowest()? }
        }
        (&Legal::Play { seat, .. }, _, Some(&[card])) => Action::Play { seat, card },
        _ => return None,
    })
}

/// The cards that the words name, each in up to three words or by its number in the list.
fn picked(mut words: &[&str], legal: &Legal, lang: Lang) -> Option<Vec<Card>> {
    let mut cards = Vec::new();
    while let [first, ..] = words {
        let named = (1..=words.len().min(3))
            .find_map(|length| Some((typed::card(&words[..length].join(" "), lang)?, length)));
        let by_number =
            || Some((*numbered(legal).get(first.parse::<usize>().ok()?.checked_sub(1)?)?, 1));
        let (card, length) = named.or_else(by_number)?;
        cards.push(card);
        words = &words[length..];
    }
    Some(cards)
}

#[cfg(test)]
mod tests {
    use crate::{Call, CardSet, Seat, Suit};

    use super::*;

    const SEAT: Seat = Seat::new(0).unwrap();

    fn cards(ids: &str) -> CardSet {
        ids.split(' ').map(|id| id.parse::<Card>().unwrap()).collect()
    }

    #[test]
    fn a_card_has_many_spellings() {
        let legal = Legal::Play { seat: SEAT, cards: cards("SA R10 R2") };
        let ten = Answer::Move(Action::Play { seat: SEAT, card: "R10".parse().unwrap() });
        for line in ["r10", " R10\r\n", "d10", "10d", "♦10", "diamonds 10", "2"] {
            assert_eq!(parse(line, &legal, Lang::English).as_ref(), Ok(&ten), "{line}");
        }
        for line in ["", "0", "4", "1 2", "r", "r11", "æ♦"] {
            assert!(parse(line, &legal, Lang::English).is_err(), "{line}");
        }
    }

    #[test]
    fn a_discard_mixes_numbers_letters_and_words() {
        let legal = Legal::Discard { seat: SEAT, hand: cards("SA H3 KA KJ K2"), count: 4 };
        let discard = Action::Discard { seat: SEAT, cards: cards("SA H3 KA KJ") };
        assert_eq!(action("1 hjerter 3, kløver ess kkn", &legal, Lang::Norwegian), Some(discard));
    }

    #[test]
    fn a_called_card_names_trump_and_a_suit_alone_calls_none() {
        let (trumps, callable) = (Suit::ALL.to_vec(), cards("HA"));
        let legal = Legal::Choose { seat: SEAT, trumps, callable, call: Call::Optional };
        let ace = callable.lowest();
        for (line, called) in [("ha", ace), ("1", ace), ("♥, ♥A", ace), ("hjerter", None)] {
            let choice = Action::Choose { seat: SEAT, trump: Suit::Hearts, called };
            assert_eq!(action(&line.to_lowercase(), &legal, Lang::Norwegian), Some(choice));
        }
    }
}
