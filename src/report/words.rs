//! The page's texts, in both languages.

use serde::Serialize;

use crate::cards::{CardSet, Suit};
use crate::engine::{Call, Game, Legal};
use crate::lang::{Lang, say};
use crate::log::{GameLog, Step};
use crate::rules::{Rules, Seat};
use crate::text::{Narrator, Pace, Sight};

/// A text in each of the page's languages.
#[derive(Clone, Serialize)]
pub(super) struct Text {
    en: String,
    no: String,
}

impl Text {
    pub(super) fn new(write: impl Fn(Lang) -> String) -> Text {
        Text { en: write(Lang::English), no: write(Lang::Norwegian) }
    }
}

/// By suit, highest first, with blanks between. Red and black suits alternate, as in a held hand.
pub(super) fn cards(cards: CardSet) -> String {
    let suits = [Suit::Spades, Suit::Hearts, Suit::Clubs, Suit::Diamonds];
    let sorted = suits.into_iter().flat_map(|suit| cards.in_suit(suit).iter().rev());
    sorted.map(|card| card.pretty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn house_rules(rules: &Rules) -> Text {
    let (seats, switches) = (rules.seat_count(), rules.switches());
    Text::new(|lang| match switches.rounds {
        Some(rounds) => {
            say!(lang, "{seats} players, rounds: {rounds}", "{seats} spillere, runder: {rounds}")
        }
        None => say!(
            lang,
            "{seats} players, to {} points",
            "{seats} spillere, til {} poeng",
            switches.target
        ),
    })
}

/// The narrator in both languages. It tells only what all seats saw.
pub(super) struct Narrators([Narrator; 2]);

impl Narrators {
    pub(super) fn new(log: &GameLog) -> Narrators {
        Narrators(
            [Lang::English, Lang::Norwegian].map(|lang| Narrator::new(log, Sight::Nobody, lang)),
        )
    }

    pub(super) fn name(&self, seat: Seat) -> Text {
        let [en, no] = self.0.each_ref().map(|narrator| narrator.name(seat).to_owned());
        Text { en, no }
    }

    pub(super) fn tell(&mut self, step: &Step) -> Text {
        let [en, no] = self.0.each_mut().map(|narrator| {
            let sentences = narrator.tell(step, Pace::ByCard).into_iter();
            sentences.map(|(_, sentence)| sentence + ".").collect::<Vec<_>>().join(" ")
        });
        Text { en, no }
    }
}

/// The rule that decides what the seat to act may do. It tells of that seat's hand.
#[rustfmt::skip]
pub(super) fn rule(game: &Game, legal: &Legal, lang: Lang) -> String {
    let table = game.table();
    let (text, paragraph) = match *legal {
        Legal::Play { seat, cards } => {
            let hand = game.view(seat).hand();
            // The engine's reason for refusing another card is the rule that binds.
            if let Some(refused) = (hand - cards).lowest() {
                return table.refuse_card(hand, refused).message(lang);
            }
            (match table.led_suit() {
                None => say!(lang, "any card in this hand may be led", "alle kortene på denne hånden kan spilles ut"),
                Some(led) if hand.in_suit(led).is_empty() => say!(lang,
                    "a player with no {} may play any card", "den som ikke har {}, kan legge hva som helst", lang.suit(led)),
                Some(_) => say!(lang, "every card in this hand follows suit", "alle kortene på denne hånden følger farge"),
            }, 7)
        }
        Legal::Bid { .. } => (say!(lang,
            "a player may pass, or bid higher than any standing bid",
            "spilleren kan passe, eller by høyere enn et bud som står"), 3),
        Legal::Discard { count, .. } => (say!(lang,
            "the declarer discards as many cards as the kitty had: {count}",
            "budvinneren vraker like mange kort som talongen hadde: {count}"), 4),
        Legal::Choose { call: Call::Required, .. } => (say!(lang,
            "the declarer names trump, and calls a trump that is neither in hand nor discarded",
            "budvinneren velger trumf og etterlyser en trumf som verken er på hånden eller vraket"), 5),
        Legal::Choose { call: Call::Optional, .. } => (say!(lang,
            "on SOLO any suit may be trump, and calling a card is optional",
            "ved SOLO kan alle farger bli trumf, og etterlysningen er frivillig"), 5),
        Legal::Choose { call: Call::Forbidden, .. } => (say!(lang,
            "playing alone, the declarer names trump and calls no card",
            "budvinneren spiller alene, velger trumf og etterlyser ikke noe kort"), 11),
        Legal::Dealing | Legal::Next | Legal::Finished => return String::new(),
    };
    format!("{text} (REGLER.md § {paragraph})")
}
