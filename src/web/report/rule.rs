//! The rule that decides what a seat may do, in words.

use crate::engine::{Call, Game, Legal};
use crate::lang::{Lang, say};

/// For the seat to act. It tells of that seat's hand.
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
