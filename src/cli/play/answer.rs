//! What a typed line means. Whether a move is legal is for the engine to say.

use super::prompt::numbered;
use crate::cli::narrate::say;
use crate::printable::printable;
use crate::{Action, Bid, Card, CardSet, Lang, Legal, Suit};

#[derive(Debug, PartialEq)]
pub enum Answer {
    Move(Action),
    Hint,
    Help,
    Score,
    Quit,
}

pub fn parse(line: &str, legal: &Legal, lang: Lang) -> Result<Answer, String> {
    let line = line.trim().to_lowercase();
    Ok(match line.as_str() {
        "hint" | "tips" => Answer::Hint,
        "help" | "hjelp" | "?" => Answer::Help,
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
    let pick = |word: &str| match word.parse::<usize>() {
        Ok(number) => numbered(legal).get(number.checked_sub(1)?).copied(),
        Err(_) => card(word, lang),
    };
    Some(match (legal, &words[..]) {
        (&Legal::Bid { seat, .. }, [word]) => Action::Bid { seat, bid: bid(word)? },
        (&Legal::Discard { seat, .. }, [_, ..]) => {
            let cards = words.iter().map(|word| pick(word)).collect::<Option<CardSet>>()?;
            Action::Discard { seat, cards }
        }
        (&Legal::Choose { seat, .. }, [word]) => match pick(word) {
            Some(called) => Action::Choose { seat, trump: called.suit(), called: Some(called) },
            None => Action::Choose { seat, trump: suit(word, lang)?, called: None },
        },
        (&Legal::Choose { seat, .. }, [trump, called]) => {
            Action::Choose { seat, trump: suit(trump, lang)?, called: Some(card(called, lang)?) }
        }
        (&Legal::Play { seat, cards }, []) if cards.len() == 1 => {
            Action::Play { seat, card: cards.lowest()? }
        }
        (&Legal::Play { seat, .. }, [_, ..]) => {
            Action::Play { seat, card: pick(&words.join(" "))? }
        }
        _ => return None,
    })
}

fn bid(word: &str) -> Option<Bid> {
    match word {
        "p" | "pass" => Some(Bid::Pass),
        "amerikaner" => Some(Bid::Amerikaner),
        "solo" => Some(Bid::Solo),
        _ => word.parse().ok().map(Bid::Tricks),
    }
}

/// A suit's name, letter or symbol.
fn suit(word: &str, lang: Lang) -> Option<Suit> {
    Suit::ALL.into_iter().find(|&suit| {
        let name = lang.suit(suit);
        let signs = [suit.letter().to_ascii_lowercase(), suit.symbol()];
        word == name
            || word.parse().is_ok_and(|sign| signs.contains(&sign) || name.starts_with(sign))
    })
}

/// A suit and a rank, in either order.
fn card(word: &str, lang: Lang) -> Option<Card> {
    word.char_indices().find_map(|(at, _)| {
        let (start, end) = (word[..at].trim(), word[at..].trim());
        let read = |name, rank| format!("{}{rank}", suit(name, lang)?.letter()).parse().ok();
        read(start, end).or_else(|| read(end, start))
    })
}

#[cfg(test)]
mod tests {
    use crate::{Call, Seat};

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
