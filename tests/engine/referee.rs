//! REGLER.md once more, plainly and slowly, for the engine to be compared with.

use std::cmp::Reverse;

use amerikaner_replay::{
    Action, Amerikaner, Bid, Card, CardSet, FirstBid, Game, Phase, Rules, Seat, Suit, Table,
    WinnerRule,
};

use crate::{card, seat};

/// §§ 2 and 11: the cards in each hand, the cards in the kitty, and the deck.
pub fn deal_sizes(rules: &Rules) -> (usize, usize, CardSet) {
    let (each, kitty, dropped) = match (rules.switches().seats, rules.switches().kitty) {
        (3, true) => (17, 1, 0),
        (4, true) => (12, 4, 0),
        (5, true) => (10, 2, 0),
        (6, true) => (8, 4, 0),
        (3, false) => (17, 0, 1),
        (4, false) => (13, 0, 0),
        (5, false) => (10, 0, 2),
        (6, false) => (8, 0, 4),
        table => panic!("no such table: {table:?}"),
    };
    let twos: CardSet = ["K2", "R2", "H2", "S2"].into_iter().take(dropped).map(card).collect();
    (each, kitty, CardSet::DECK - twos)
}

fn is_lone_amerikaner(rules: &Rules, bid: Bid) -> bool {
    bid == Bid::Amerikaner && rules.switches().amerikaner != Amerikaner::WithPartner
}

fn height(bid: Bid) -> u16 {
    match bid {
        Bid::Tricks(tricks) => tricks.into(),
        Bid::Amerikaner => 1000,
        Bid::Solo => 2000,
        _ => 0,
    }
}

/// The code of the first rule that an action breaks, in the order of `docs/rules.md`.
pub fn broken_rule(game: &Game, action: Action) -> Option<&'static str> {
    let (table, rules) = (game.table(), game.table().rules());
    let actor = match (action, table.phase()) {
        (Action::Next, Phase::RoundOver) => return None,
        (Action::Bid { seat, .. }, Phase::Auction)
        | (Action::Discard { seat, .. }, Phase::Discard)
        | (Action::Choose { seat, .. }, Phase::Choose)
        | (Action::Play { seat, .. }, Phase::Play) => seat,
        _ => return Some("wrong-phase"),
    };
    if table.turn() != Some(actor) {
        return Some("not-your-turn");
    }
    let (hand, (tricks, kitty, deck)) = (game.hands()[actor.index()], deal_sizes(rules));
    let standing = table.highest_bid().map(|(_, bid)| bid);
    let alone = standing.is_some_and(|bid| is_lone_amerikaner(rules, bid));
    let checks = match action {
        Action::Bid { bid: Bid::Pass, .. } => vec![],
        Action::Bid { bid, .. } => {
            let range = rules.switches().lowest_bid..=tricks as u8;
            vec![
                (matches!(bid, Bid::Tricks(n) if !range.contains(&n)), "bid-out-of-range"),
                (standing.is_some_and(|standing| height(bid) <= height(standing)), "bid-too-low"),
                (bid == Bid::Solo && is_lone_amerikaner(rules, Bid::Amerikaner), "no-solo"),
            ]
        }
        Action::Discard { cards, .. } => vec![
            (cards.len() != kitty, "wrong-discard-count"),
            (cards.iter().any(|card| !hand.contains(card)), "card-not-in-hand"),
        ],
        Action::Choose { called: None, .. } => {
            vec![(!alone && standing != Some(Bid::Solo), "must-call")]
        }
        Action::Choose { trump, called: Some(called), .. } => vec![
            (alone, "cannot-call"),
            (called.suit() != trump, "called-not-trump"),
            (hand.contains(called), "called-own-card"),
            (game.face_down().contains(called), "called-discarded-card"),
            (!deck.contains(called), "called-dropped-card"),
        ],
        Action::Play { card, .. } => card_checks(table, hand, card),
        other => panic!("no rule covers {other:?}"),
    };
    checks.into_iter().find_map(|(broken, code)| broken.then_some(code))
}

/// §§ 6 and 7.
fn card_checks(table: &Table, hand: CardSet, card: Card) -> Vec<(bool, &'static str)> {
    let first_trick = table.tricks_played() == 0;
    let led = table.current_trick().cards().first().map(|lead| lead.suit());
    let withholds = |card: Card, suit: Option<Suit>| {
        Some(card.suit()) != suit && hand.iter().any(|held| Some(held.suit()) == suit)
    };
    let owed = table.called().filter(|&called| hand.contains(called) && !withholds(called, led));
    vec![
        (!hand.contains(card), "card-not-in-hand"),
        (first_trick && owed.is_some_and(|called| called != card), "must-play-called-card"),
        (withholds(card, led), "must-follow-suit"),
        (first_trick && led.is_none() && withholds(card, table.trump()), "must-lead-trump"),
    ]
}

/// §§ 3 to 7: the phase and the seat to act in a round that is dealt and not played out.
pub fn awaited(game: &Game) -> (Phase, Seat) {
    let (table, rules) = (game.table(), game.table().rules());
    let seats = rules.seat_count();
    let said: Vec<(Seat, Bid)> = table.bids().unwrap().collect();
    let is_in = |seat: &Seat| !said.contains(&(*seat, Bid::Pass));
    let standing = said.iter().rfind(|(_, bid)| *bid != Bid::Pass);
    let won = standing.filter(|(_, bid)| {
        *bid == Bid::Solo
            || is_lone_amerikaner(rules, *bid)
            || rules.seats().filter(is_in).count() == 1
    });
    let Some(&(declarer, bid)) = won else {
        let forehand = usize::from(rules.switches().first_bid == FirstBid::Forehand);
        let start =
            said.last().map_or(usize::from(table.round()) + forehand, |last| last.0.index() + 1);
        return (Phase::Auction, (start..).map(|index| seat(index % seats)).find(is_in).unwrap());
    };
    let no_trump =
        bid == Bid::Amerikaner && rules.switches().amerikaner == Amerikaner::AloneNoTrump;
    if game.face_down().len() < deal_sizes(rules).1 {
        (Phase::Discard, declarer)
    } else if table.trump().is_none() && !no_trump {
        (Phase::Choose, declarer)
    } else {
        let leader = trick_winners(table).last().copied().unwrap_or(declarer);
        (Phase::Play, seat((leader.index() + table.current_trick().cards().len()) % seats))
    }
}

/// § 7.
fn trick_winners(table: &Table) -> Vec<Seat> {
    let winners = table.tricks().map(|(trick, _)| {
        let led = trick.cards()[0].suit();
        let strength =
            |card: Card| (Some(card.suit()) == table.trump(), card.suit() == led, card.rank());
        trick.plays().max_by_key(|&(_, card)| strength(card)).unwrap().0
    });
    winners.collect()
}

/// § 5, in a round that is played out.
fn partner(table: &Table) -> Option<Seat> {
    let called = table.called().filter(|_| table.contract().unwrap().bid != Bid::Solo)?;
    let mut plays = table.tricks().flat_map(|(trick, _)| trick.plays());
    plays.find(|&(_, card)| card == called).map(|(seat, _)| seat)
}

/// § 8: each seat's points for a round that is played out.
pub fn points(table: &Table) -> Vec<f64> {
    let (rules, contract, partner) = (table.rules(), table.contract().unwrap(), partner(table));
    let winners = trick_winners(table);
    let taken = |seat: Seat| winners.iter().filter(|&&winner| winner == seat).count() as f64;
    let (target, all) = (f64::from(rules.switches().target), winners.len() as f64);
    let (needed, declarer_stake, partner_stake) = match contract.bid {
        Bid::Tricks(n) => (n.into(), f64::from(n * rules.switches().declarer_factor), n.into()),
        _ if partner.is_some() => (all, target / 2.0, target / 4.0),
        _ => (all, target, 0.0),
    };
    let made = taken(contract.declarer) + partner.map_or(0.0, taken) >= needed;
    let sign = if made { 1.0 } else { -1.0 };
    let points = rules.seats().map(|seat| match seat {
        _ if seat == contract.declarer => sign * declarer_stake,
        _ if Some(seat) == partner => sign * partner_stake,
        _ => taken(seat),
    });
    points.collect()
}

/// § 9, after `rounds_played` rounds.
pub fn winner(table: &Table, rounds_played: u16) -> Option<Seat> {
    let switches = table.rules().switches();
    let score = |seat: &Seat| table.scores()[seat.index()];
    let side = [table.contract().map(|contract| contract.declarer), partner(table)];
    let side = side.into_iter().flatten();
    let qualifies = |seat: &Seat| match switches.rounds {
        Some(rounds) => rounds_played == rounds,
        None => score(seat).to_f64() >= switches.target.into(),
    };
    let side_first = switches.rounds.is_none() && switches.winner == WinnerRule::DeclaringSide;
    // Of equal scores, `min_by_key` keeps the first.
    let in_order = side.clone().chain(table.rules().seats());
    let highest = in_order.filter(qualifies).min_by_key(|seat| Reverse(score(seat)));
    side.filter(|_| side_first).find(qualifies).or(highest)
}
