//! The original's values, read from JSON.

use serde::{Deserialize, Deserializer};

use super::names::{AMERIKANERS, FIRST_BIDS, WINNER_RULES};
use super::node::{Node, Unambiguous};
use crate::cards::{Card, CardSet, Suit};
use crate::deal::{Deal, Deals};
use crate::engine::{Action, Game, Illegal, Phase};
use crate::log::Fault;
use crate::rules::{Bid, Points, Rules, Seat};

pub(crate) fn suit(node: Node<'_>) -> Result<Suit, Fault> {
    let sign = node.value.as_str().and_then(|text| text.parse().ok());
    sign.and_then(Suit::from_char).ok_or_else(|| node.expected("a suit: S, H, R or K"))
}

pub(crate) fn card(node: Node<'_>) -> Result<Card, Fault> {
    if node.value.is_string() {
        return node.parsed();
    }
    if !node.value.is_object() {
        return Err(node.expected(r#"a card, such as "SA" or {"farge":"S","verdi":14}"#));
    }
    node.expect_keys(&["farge", "verdi"])?;
    Card::new(suit(node.get("farge"))?, node.get("verdi").whole(2..=14)?)
        .ok_or_else(|| node.expected("a card"))
}

/// The cards of a list, or the first that it holds twice.
fn distinct(node: Node<'_>) -> Result<Result<CardSet, Card>, Fault> {
    let add = |set: CardSet, card| if set.contains(card) { Err(card) } else { Ok(set | card) };
    Ok(node.list(card)?.into_iter().try_fold(CardSet::EMPTY, add))
}

pub(crate) fn cards(node: Node<'_>) -> Result<CardSet, Fault> {
    distinct(node)?.map_err(|card| node.error(format!("{card} is listed twice")))
}

pub(crate) fn seat(node: Node<'_>) -> Result<Seat, Fault> {
    seat_among(node, crate::rules::MAX_SEATS)
}

pub(crate) fn seat_among(node: Node<'_>, seats: usize) -> Result<Seat, Fault> {
    Seat::new(node.whole(0..=seats - 1)?).ok_or_else(|| node.expected("a seat"))
}

pub(crate) fn bid(node: Node<'_>) -> Result<Bid, Fault> {
    let bid = match node.value.as_str() {
        Some(name) => Bid::named(name),
        None => node.whole(0..=u8::MAX).ok().map(Bid::Tricks),
    };
    bid.ok_or_else(|| node.expected("a number of tricks, PASS, AMERIKANER or SOLO"))
}

pub(crate) fn points(node: Node<'_>) -> Result<Points, Fault> {
    node.value
        .as_f64()
        .and_then(Points::from_f64)
        .ok_or_else(|| node.expected("points, in steps of 0.25"))
}

pub(crate) fn action(node: Node<'_>) -> Result<Action, Fault> {
    let types = [
        ("SPILL", Phase::Play),
        ("BUD", Phase::Auction),
        ("VRAK", Phase::Discard),
        ("VELG", Phase::Choose),
        ("NESTE", Phase::RoundOver),
    ];
    if !node.value.is_object() {
        return Err(node.expected("an action"));
    }
    let seat = || seat(node.get("spiller"));
    match node.get("type").code(&types)? {
        Phase::Play => {
            node.expect_keys(&["type", "spiller", "kort"])?;
            Ok(Action::Play { seat: seat()?, card: card(node.get("kort"))? })
        }
        Phase::Auction => {
            node.expect_keys(&["type", "spiller", "bud"])?;
            Ok(Action::Bid { seat: seat()?, bid: bid(node.get("bud"))? })
        }
        Phase::Discard => {
            node.expect_keys(&["type", "spiller", "kort"])?;
            let seat = seat()?;
            let twice = |card| Fault::Illegal {
                seat: Some(seat),
                illegal: Illegal::DuplicateDiscard { card },
            };
            Ok(Action::Discard { seat, cards: distinct(node.get("kort"))?.map_err(twice)? })
        }
        Phase::Choose => {
            node.expect_keys(&["type", "spiller", "trumf", "etterlyst"])?;
            Ok(Action::Choose {
                seat: seat()?,
                trump: suit(node.get("trumf"))?,
                called: node.get("etterlyst").optional(card)?,
            })
        }
        _ => node.expect_keys(&["type"]).map(|()| Action::Next),
    }
}

/// A missing rule is the standard one. An unknown one is an error, so that a misspelt rule never
/// plays as the default.
pub(crate) fn rules(node: Node<'_>) -> Result<Rules, Fault> {
    let mut switches = Rules::STANDARD.switches();
    if node.value.is_null() {
        return Ok(Rules::STANDARD);
    }
    node.strict().expect_keys(&[
        "antallSpillere",
        "målPoeng",
        "medByttekort",
        "antallRunder",
        "minsteBud",
        "budvinnerFaktor",
        "amerikaner",
        "førsteBud",
        "vinnerregel",
    ])?;
    for key in node.value.as_object().into_iter().flat_map(|object| object.keys()) {
        let value = node.get(key);
        match key.as_str() {
            "antallSpillere" => switches.seats = value.whole(3..=6)?,
            "målPoeng" => switches.target = value.whole(1..=10_000)?,
            "medByttekort" => switches.kitty = value.flag()?,
            "antallRunder" => {
                switches.rounds = value.optional(|rounds| rounds.whole(1..=10_000))?
            }
            "minsteBud" => switches.lowest_bid = value.whole(1..=17)?,
            "budvinnerFaktor" => switches.declarer_factor = value.whole(1..=2)?,
            "amerikaner" => switches.amerikaner = value.code(&AMERIKANERS)?,
            "førsteBud" => switches.first_bid = value.code(&FIRST_BIDS)?,
            _ => switches.winner = value.code(&WINNER_RULES)?,
        }
    }
    Rules::new(switches).map_err(|error| node.error(error))
}

/// A `frø`. Errors do not quote it, since it may be nearly a secret.
pub(crate) fn deals(node: Node<'_>) -> Result<Deals, Fault> {
    const EXACT_IN_JAVASCRIPT: i64 = (1 << 53) - 1;
    let deals = match node.value.as_str() {
        _ if node.value.is_null() => Some(Deals::Given),
        Some(text) => text.parse().ok().map(Deals::Seeded),
        // The original computes modulo 2³², so a timestamp is a valid seed.
        None => node
            .whole(-EXACT_IN_JAVASCRIPT..=EXACT_IN_JAVASCRIPT)
            .ok()
            .map(|seed| Deals::Original(seed as u32)),
    };
    deals.ok_or_else(|| node.error("expected a whole number, or a string of 64 hex digits"))
}

pub(crate) fn deal(node: Node<'_>, rules: &Rules) -> Result<Deal, Fault> {
    node.expect_keys(&["hender", "talong"])?;
    let deal =
        Deal::new(rules, &node.get("hender").list(cards)?).map_err(|error| node.error(error))?;
    match node.get("talong").optional(cards)? {
        Some(kitty) if kitty != deal.kitty() => {
            Err(node.get("talong").error("it is not the cards that the hands leave over"))
        }
        _ => Ok(deal),
    }
}

macro_rules! deserialize_with {
    ($($type:ty => $read:path),*) => {
        $(impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<$type, D::Error> {
                let Unambiguous(value) = Unambiguous::deserialize(deserializer)?;
                $read(Node::root(&value)).map_err(serde::de::Error::custom)
            }
        })*
    };
}

deserialize_with!(
    Suit => suit, Card => card, CardSet => cards, Seat => seat, Bid => bid, Points => points,
    Action => action, Rules => rules, Game => super::state::game,
    crate::log::PlayerKey => Node::parsed, crate::log::Signature => Node::parsed,
    crate::log::Hash => Node::parsed, crate::log::BotPin => super::hashed::pin
);
