//! What happened and what the rules allowed, in both languages.

use serde::Serialize;

use crate::cards::{CardSet, Suit};
use crate::engine::{Action, Call, Event, Game, Legal};
use crate::lang::{Lang, say};
use crate::log::{Change, Player, Step, Verdict};
use crate::printable::printable;
use crate::rules::{Rules, Seat};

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

    fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.en, &self.no)
    }
}

/// By suit, highest first, with blanks between. Red and black suits alternate, as in a held hand.
pub(super) fn cards(cards: CardSet) -> String {
    let suits = [Suit::Spades, Suit::Hearts, Suit::Clubs, Suit::Diamonds];
    let sorted = suits.into_iter().flat_map(|suit| cards.in_suit(suit).iter().rev());
    sorted.map(|card| card.pretty()).collect::<Vec<_>>().join(" ")
}

/// A move in a few signs.
pub(super) fn action(action: Action) -> String {
    match action {
        Action::Bid { bid, .. } => bid.to_string(),
        Action::Discard { cards: discard, .. } => cards(discard),
        Action::Choose { trump, called: None, .. } => trump.symbol().into(),
        Action::Choose { called: Some(card), .. } | Action::Play { card, .. } => card.pretty(),
        Action::Next => "NESTE".into(),
    }
}

pub(super) fn name(seat: Seat, player: &Player) -> Text {
    Text::new(|lang| match (&player.name, &player.bot) {
        (Some(name), _) => printable(name).into_owned(),
        (None, Some(bot)) => format!("{} {seat}", printable(bot.name())),
        (None, None) => say!(lang, "Seat {seat}", "Plass {seat}"),
    })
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

/// What an entry did, as far as all seats saw it. `names` are those from before the entry.
pub(super) fn told(step: &Step, names: &[Text]) -> Text {
    Text::new(|lang| {
        let who = |seat: Seat| names[seat.index()].get(lang).to_owned();
        let events = step.events.iter().filter_map(|found| event(found, &step.after, &who, lang));
        let change = change(&step.entry.change, &who, lang);
        let actor = step.entry.actor.as_deref().map(printable);
        let actor = actor.map(|actor| say!(lang, "Entered by {actor}.", "Ført inn av {actor}."));
        change.into_iter().chain(events).chain(actor).collect::<Vec<_>>().join(" ")
    })
}

#[rustfmt::skip]
fn change(change: &Change, who: &impl Fn(Seat) -> String, lang: Lang) -> Option<String> {
    Some(match change {
        Change::Player { seat, player } => say!(lang,
            "{} takes over from {}.", "{} tar over for {}.", name(*seat, player).get(lang), who(*seat)),
        Change::Ruling(ruling) => {
            let verdict = match ruling.verdict {
                Verdict::Adjust { seat, points } => say!(lang, "{} {points:+} points", "{} {points:+} poeng", who(seat)),
                Verdict::Void => say!(lang, "the game is void", "kampen er annullert"),
            };
            say!(lang, "Ruling by {}: {verdict}. Reason: {}", "Avgjørelse av {}: {verdict}. Grunn: {}",
                printable(&ruling.by), printable(&ruling.why))
        }
        Change::Abandon { reason } => say!(lang,
            "The game is abandoned. Reason: {}", "Kampen er avbrutt. Grunn: {}", printable(reason)),
        Change::Action(_) | Change::Deal(_) => return None,
    })
}

#[rustfmt::skip]
fn event(event: &Event, after: &Game, who: &impl Fn(Seat) -> String, lang: Lang) -> Option<String> {
    Some(match *event {
        Event::NewRound { round, dealer } => say!(lang, "Round {}: {} deals.", "Runde {}: {} gir.", u32::from(round) + 1, who(dealer)),
        Event::Dealt { .. } => say!(lang, "The cards are dealt.", "Kortene er gitt."),
        Event::Bid { seat, bid } => say!(lang, "{} bids {bid}.", "{} byr {bid}.", who(seat)),
        Event::Passed { seat } => say!(lang, "{} passes.", "{} passer.", who(seat)),
        Event::AllPassed => say!(lang, "All have passed.", "Alle har passet."),
        Event::AuctionWon { seat, bid } => say!(lang, "{} wins the auction with {bid}.", "{} vinner budrunden med {bid}.", who(seat)),
        Event::Discarded { seat, count } => say!(lang, "{} discards {count} face down.", "{} vraker {count} kort.", who(seat)),
        Event::TrumpChosen { trump, called: None } => say!(lang, "Trump is {}.", "Trumf er {}.", lang.suit(trump)),
        Event::TrumpChosen { trump, called: Some(card) } => say!(lang,
            "Trump is {}, and {} is called.", "Trumf er {}, og {} er etterlyst.", lang.suit(trump), card.pretty()),
        Event::Played { seat, card } => say!(lang, "{} plays {}.", "{} legger {}.", who(seat), card.pretty()),
        Event::CalledCardFell { .. } => say!(lang, "{} is the partner.", "{} er makker.", who(after.table().partner()?)),
        Event::TrickWon { winner, .. } => say!(lang, "{} takes the trick.", "{} tar stikket.", who(winner)),
        Event::RoundOver { result, .. } if result.made => say!(lang,
            "The bid of {} is made (tricks: {}).", "Budet på {} er klart (stikk: {}).", result.contract.bid, result.side_tricks),
        Event::RoundOver { result, .. } => say!(lang,
            "The bid of {} fails (tricks: {}).", "Budet på {} ryker (stikk: {}).", result.contract.bid, result.side_tricks),
        Event::GameOver { winner: Some(seat) } => say!(lang, "{} wins the game.", "{} vinner kampen.", who(seat)),
        Event::GameOver { winner: None } => say!(lang, "The game ends without a winner.", "Kampen ender uten vinner."),
    })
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
