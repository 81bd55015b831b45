//! One round as a person types it after the game: the hands, the contract, and any tricks.

use super::{Reading, Written, new_log, seat_named};
use crate::cards::{Card, CardSet};
use crate::deal::Deal;
use crate::engine::{Action, Phase, Table};
use crate::json::composed;
use crate::json::encoding;
use crate::log::{Change, Fault, GameLog, MAX_EVIDENCE_BYTES};
use crate::rules::{Bid, Seat};
use crate::text::typed_line::{self, Unread};
use crate::text::{signs, typed};
use crate::tournament::folded;

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Kitty,
    Bid,
    Discard,
    Trump,
    Trick(usize),
}

impl Label {
    /// Any other label is a player's name.
    fn of(text: &str) -> Option<Label> {
        match &*folded(text) {
            "talong" | "byttekort" | "kitty" => Some(Label::Kitty),
            "bud" | "bid" | "kontrakt" | "contract" => Some(Label::Bid),
            "vrak" | "discard" => Some(Label::Discard),
            "trumf" | "trump" | "trumps" => Some(Label::Trump),
            other => other
                .trim_start_matches("stikk")
                .trim_start_matches("trick")
                .trim()
                .trim_end_matches('.')
                .parse()
                .ok()
                .map(Label::Trick),
        }
    }
}

/// A line's number, what is before its colon, and what is after.
type Line<'a> = (u64, &'a str, &'a str);

pub(crate) fn read(bytes: &[u8], id: &str, reading: &Reading) -> Written {
    let text = match decode(bytes) {
        Ok(text) => text,
        Err(fault) => return Written::failed(fault, None),
    };
    let lines = text
        .lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let lines = lines.map(|(line, number)| {
        line.split_once(':')
            .map_or((number, "", line), |(label, rest)| (number, label.trim(), rest.trim()))
    });
    // What comes before the first hand is a title.
    let is_title = |&(_, label, rest): &Line<'_>| {
        label.is_empty()
            || (!rest.contains(['♠', '♥', '♦', '♣'])
                && typed_line::cards(rest, |_| true) == Err(Unread::Nonsense))
    };
    let all: Vec<_> = lines.collect();
    let lines = all.iter().position(|line| !is_title(line)).map_or(&all[..], |first| &all[first..]);
    let (hands, rest) = lines.split_at(
        lines
            .iter()
            .take_while(|(_, label, _)| !label.is_empty() && Label::of(label).is_none())
            .count(),
    );
    let names: Vec<String> = hands.iter().map(|(_, name, _)| (*name).to_owned()).collect();
    let mut reader = match new_log(id, reading.rules, &names) {
        Ok(log) => Reader { log, names },
        Err(fault) => {
            let cause = format!(
                "a typed round begins with a line for each hand, such as \"Åse: ♠ E K 9 ♥ D 3 …\"; {fault}"
            );
            return Written::failed(
                Fault::Malformed(cause),
                rest.first().or(lines.first()).map(|line| line.0),
            );
        }
    };
    let fault = reader.deal(hands).and_then(|()| {
        rest.iter().try_for_each(|line| reader.take(line).map_err(|fault| (fault, line.0)))
    });
    Written {
        log: Some(reader.log),
        faults: Vec::from_iter(fault.err().map(|(fault, line)| (fault, Some(line)))),
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > 4 * MAX_EVIDENCE_BYTES {
        return Err(Fault::malformed("a typed round has at most 64 KiB"));
    }
    Ok(composed(&encoding::decode(bytes).map_err(Fault::malformed)?).into_owned())
}

fn cards(text: &str, fits: impl Fn(usize) -> bool) -> Result<Vec<Card>, Fault> {
    let show = |cards: &[Card]| Vec::from_iter(cards.iter().map(|card| card.pretty())).join(" ");
    let cards = typed_line::cards(text, fits).map_err(|unread| match unread {
        Unread::Nonsense => Fault::Malformed(format!("{text:?} cannot be read as cards; write them as ♠E, spar ess or SA")),
        Unread::Ambiguous(one, other) => Fault::Ambiguous(format!(
            "K is both kløver and konge, and D both dame and diamonds, so this can be {} or {}; write the suits as symbols or words",
            show(&one),
            show(&other)
        )),
    })?;
    match (1..cards.len()).find(|&place| cards[..place].contains(&cards[place])) {
        Some(place) => Err(Fault::Malformed(format!("{} is there twice", cards[place].pretty()))),
        None => Ok(cards),
    }
}

struct Reader {
    log: GameLog,
    names: Vec<String>,
}

impl Reader {
    fn table(&self) -> Table {
        *self.log.game().table()
    }

    fn deal(&mut self, lines: &[Line<'_>]) -> Result<(), (Fault, u64)> {
        let rules = *self.table().rules();
        let (mut hands, size) = (Vec::<CardSet>::new(), rules.tricks());
        for &(line, _, text) in lines {
            hands.push(
                cards(text, |count| count == size)
                    .map_err(|fault| (fault, line))?
                    .into_iter()
                    .collect(),
            );
        }
        let left = hands.iter().fold(rules.deck(), |left, &hand| left - hand);
        let missing = if left.is_empty() {
            String::new()
        } else {
            format!("; no hand has {}", signs::cards(left))
        };
        for (seat, (&hand, &(line, name, _))) in hands.iter().zip(lines).enumerate() {
            let shared = hands[..seat]
                .iter()
                .zip(&self.names)
                .find_map(|(&other, name)| Some(((hand & other).lowest()?, name)));
            let cause = match shared {
                Some((card, other)) => {
                    format!("both {other} and {name} have {}{missing}", card.pretty())
                }
                None if hands.iter().all(|other| other.len() == hand.len())
                    && hand.len() != size =>
                {
                    format!(
                        "each hand has {} cards, and these rules deal {size}; give the table's own with --rules",
                        hand.len()
                    )
                }
                None if hand.len() != size => {
                    format!("{name} has {} cards, and a hand has {size}{missing}", hand.len())
                }
                None => continue,
            };
            return Err((Fault::Malformed(cause), line));
        }
        let deal = Deal::new(&rules, &hands).map_err(Fault::malformed);
        deal.and_then(|deal| self.log.append(&Change::Deal(deal).into()))
            .map(drop)
            .map_err(|fault| (fault, lines[0].0))
    }

    fn act(&mut self, action: impl FnOnce(Seat) -> Action) -> Result<(), Fault> {
        self.log.append(&action(self.table().turn().unwrap_or_default()).into()).map(drop)
    }

    fn take(&mut self, &(_, label, text): &Line<'_>) -> Result<(), Fault> {
        let table = self.table();
        let (rules, trick) = (table.rules(), table.tricks_played() + 1);
        match (Label::of(label), table.phase()) {
            (Some(Label::Kitty), Phase::Auction) => match self.log.game().face_down() {
                kitty
                    if kitty
                        == cards(text, |count| count == kitty.len())?.into_iter().collect() =>
                {
                    Ok(())
                }
                kitty => Err(Fault::Malformed(format!(
                    "the hands leave another kitty: {}",
                    signs::cards(kitty)
                ))),
            },
            (Some(Label::Bid), Phase::Auction) => self.auction(text),
            (Some(Label::Discard), Phase::Discard) => {
                let cards = cards(text, |count| count == rules.kitty_size())?.into_iter().collect();
                self.act(|seat| Action::Discard { seat, cards })
            }
            (Some(Label::Trump), Phase::Choose) => self.choose(text),
            (Some(Label::Trump), Phase::Play)
                if table.trump().is_none() && ["ingen", "none", "-"].contains(&&*folded(text)) =>
            {
                Ok(())
            }
            (Some(Label::Trick(number)), Phase::Play)
                if number == trick && table.current_trick().plays().next().is_none() =>
            {
                match cards(text, |count| count <= rules.seat_count())? {
                    cards if cards.len() > rules.seat_count() => Err(Fault::Malformed(format!(
                        "a trick has {} cards, and this one has {}",
                        rules.seat_count(),
                        cards.len()
                    ))),
                    cards => cards
                        .into_iter()
                        .try_for_each(|card| self.act(|seat| Action::Play { seat, card })),
                }
            }
            (_, phase) => Err(Fault::Malformed(match phase {
                Phase::Auction => "expected the contract here, as in \"Bud: Åse 8\"".into(),
                Phase::Discard => "expected the discard here, as in \"Vrak: ♣5 ♣2 ♥2 ♦3\"".into(),
                Phase::Choose => {
                    "expected trump and the called card here, as in \"Trumf: spar, ♠D\"".into()
                }
                Phase::Play if table.current_trick().plays().next().is_some() => {
                    format!("trick {trick} lacks a card, so nothing can follow it")
                }
                Phase::Play => {
                    format!("expected trick {trick} here, as in \"{trick}: ♠E ♠D ♠5 ♠3\"")
                }
                _ => "the round is over, so nothing can follow".into(),
            })),
        }
    }

    /// Only the winning bid is typed, so the others are taken to pass.
    fn auction(&mut self, text: &str) -> Result<(), Fault> {
        let bid = |word: &str| {
            if folded(word) == "am" {
                Some(Bid::Amerikaner)
            } else {
                typed::bid(word).filter(|&bid| bid != Bid::Pass)
            }
        };
        let halves = [
            text.rsplit_once(char::is_whitespace),
            text.split_once(char::is_whitespace).map(|(bid, name)| (name, bid)),
        ];
        let found = halves.into_iter().flatten().find_map(|(name, word)| {
            Some((name.trim_matches([' ', ',']), bid(word.trim_matches(','))?))
        });
        let (name, bid) = found.ok_or_else(|| {
            Fault::malformed("expected the declarer and the bid, as in \"Bud: Åse 8\"")
        })?;
        let declarer = seat_named(&self.names, name).map_err(Fault::Malformed)?;
        while self.table().phase() == Phase::Auction {
            self.act(|seat| Action::Bid {
                seat,
                bid: if seat == declarer { bid } else { Bid::Pass },
            })?;
        }
        Ok(())
    }

    /// A suit, a suit and a card, or the called card alone.
    fn choose(&mut self, text: &str) -> Result<(), Fault> {
        let one = |text: &str| match cards(text, |count| count == 1)?[..] {
            [card] => Ok(card),
            _ => Err(Fault::malformed(
                "expected trump and one called card, as in \"Trumf: spar, ♠D\"",
            )),
        };
        let (first, rest) = text.split_once([' ', ',']).unwrap_or((text, ""));
        let (trump, called) = match (typed::suit(first), rest.trim_matches([' ', ','])) {
            (Some(trump), "") => (trump, None),
            (Some(trump), rest) => (
                trump,
                Some(one(rest).or_else(|fault| {
                    one(&format!("{} {rest}", trump.symbol())).map_err(|_| fault)
                })?),
            ),
            (None, _) => one(text).map(|card| (card.suit(), Some(card)))?,
        };
        self.act(|seat| Action::Choose { seat, trump, called })
    }
}
