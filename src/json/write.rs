//! The original's values, written as JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::names::{AMERIKANERS, FIRST_BIDS, PHASES, WINNER_RULES, name_of};
use crate::cards::{Card, CardSet, Suit};
use crate::deal::{Deal, Deals};
use crate::engine::{
    Action, Call, Event, Events, Game, Legal, Phase, RoundResult, Table, Trick, View,
};
use crate::log::{Hash, Status};
use crate::rules::{Bid, PerSeat, Points, Rules, Seat};

/// A seat's bid in the auction.
struct Said((Seat, Bid));
/// A contract's bid, as `melding`.
struct Declared(Bid);
struct Play((Seat, Card));
struct Taken((Trick, Seat));
struct AuctionSoFar<'a>(&'a Table);
struct Sizes<'a>(&'a Rules);
/// The source of the deals, as `frø`. It is a secret, so [`Deals`] itself does not serialize.
pub(super) struct Source<'a>(pub(super) &'a Deals);

serialize! {
    Suit: |suit, out| out.serialize_char(suit.letter());
    Card: |card, out| object!(out, { "farge": card.suit(), "verdi": card.rank() });
    CardSet: |cards, out| out.collect_seq(cards.iter());
    Seat: |seat, out| out.serialize_u8(seat.index() as u8);
    Status: |status, out| out.serialize_str(status.name());
    Hash: |hash, out| out.collect_str(hash);
    Phase: |phase, out| out.serialize_str(name_of(&PHASES, *phase));
    Events: |events, out| out.collect_seq(events);
    Trick: |trick, out| out.collect_seq(trick.plays().map(Play));
    Deal: |deal, out| object!(out, { "hender": deal.hands(), "talong": deal.kitty() });
    Said: |Said((seat, bid)), out| object!(out, { "spiller": seat, "bud": bid });
    Play: |Play((seat, card)), out| object!(out, { "spiller": seat, "kort": card });
    Taken: |Taken((trick, winner)), out| object!(out, { "kort": trick, "vinner": winner });
    Bid: |bid, out| match bid {
        Bid::Tricks(tricks) => out.serialize_u8(*tricks),
        named => out.collect_str(named),
    };
    Points: |points, out| match points.quarters() {
        quarters if quarters % 4 == 0 => out.serialize_i32(quarters / 4),
        _ => out.serialize_f64(points.to_f64()),
    };
    Source<'_>: |Source(deals), out| match deals {
        Deals::Seeded(seed) => out.serialize_str(&seed.reveal()),
        Deals::Original(seed) => out.serialize_u32(*seed),
        Deals::Given => out.serialize_none(),
    };
    Declared: |Declared(bid), out| match bid {
        Bid::Tricks(tricks) => object!(out, { "type": "tall", "bud": tricks }),
        Bid::Solo => object!(out, { "type": "solo", "bud": 0 }),
        _ => object!(out, { "type": "amerikaner", "bud": 0 }),
    };
    Sizes<'_>: |Sizes(rules), out| {
        object!(out, { "kortPerSpiller": rules.tricks(), "talong": rules.kitty_size(), "antallStikk": rules.tricks() })
    };
    AuctionSoFar<'_>: |AuctionSoFar(table), out| object!(out, {
        "passet": PerSeat::from_fn(table.rules().seat_count(), |seat| table.has_passed(seat)),
        "høyeste": table.highest_bid().map(Said),
    });
    Rules: |rules, out| {
        let switches = rules.switches();
        object!(out, {
            "antallSpillere": switches.seats,
            "medByttekort": switches.kitty,
            "målPoeng": switches.target,
            "antallRunder": switches.rounds,
            "minsteBud": switches.lowest_bid,
            "budvinnerFaktor": switches.declarer_factor,
            "amerikaner": name_of(&AMERIKANERS, switches.amerikaner),
            "førsteBud": name_of(&FIRST_BIDS, switches.first_bid),
            "vinnerregel": name_of(&WINNER_RULES, switches.winner),
        })
    };
    RoundResult: |result, out| object!(out, {
        "delta": result.points,
        "klart": result.made,
        "lagStikk": result.side_tricks,
        "melding": Declared(result.contract.bid),
        "budvinner": result.contract.declarer,
        "makker": result.partner,
        "stikkVunnet": result.tricks_won,
    });
    Action: |action, out| match action {
        Action::Bid { seat, bid } => object!(out, { "type": "BUD", "spiller": seat, "bud": bid }),
        Action::Discard { seat, cards } => object!(out, { "type": "VRAK", "spiller": seat, "kort": cards }),
        Action::Choose { seat, trump, called } => {
            object!(out, { "type": "VELG", "spiller": seat, "trumf": trump, "etterlyst": called })
        }
        Action::Play { seat, card } => object!(out, { "type": "SPILL", "spiller": seat, "kort": card }),
        Action::Next => object!(out, { "type": "NESTE" }),
    };
    Event: |event, out| match event {
        Event::Dealt { round } => object!(out, { "type": "KORT_GITT", "rundeNr": round }),
        Event::Bid { seat, bid } => object!(out, { "type": "BUD", "spiller": seat, "bud": bid }),
        Event::Passed { seat } => object!(out, { "type": "PASS", "spiller": seat }),
        Event::AllPassed => object!(out, { "type": "ALLE_PASSET" }),
        Event::AuctionWon { seat, bid } => object!(out, { "type": "BUDVINNER", "spiller": seat, "bud": bid }),
        Event::Discarded { seat, count } => object!(out, { "type": "VRAKET", "spiller": seat, "antall": count }),
        Event::TrumpChosen { trump, called } => object!(out, { "type": "TRUMF_VALGT", "trumf": trump, "etterlyst": called }),
        Event::Played { seat, card } => object!(out, { "type": "KORT_SPILT", "spiller": seat, "kort": card }),
        Event::CalledCardFell { seat } => object!(out, { "type": "MAKKER_AVSLØRT", "spiller": seat }),
        Event::TrickWon { winner, trick } => object!(out, { "type": "STIKK_FERDIG", "vinner": winner, "stikk": trick }),
        Event::RoundOver { result, scores } => object!(out, { "type": "RUNDE_SLUTT", "resultat": result, "totalPoeng": scores }),
        Event::NewRound { round, dealer } => object!(out, { "type": "NY_RUNDE", "rundeNr": round, "giver": dealer }),
        Event::GameOver { winner } => object!(out, { "type": "KAMP_SLUTT", "vinner": winner }),
    };
    Legal: |legal, out| match legal {
        Legal::Dealing => object!(out, { "fase": Phase::Dealing }),
        Legal::Bid { seat, bids } => object!(out, { "fase": Phase::Auction, "spiller": seat, "bud": bids }),
        Legal::Discard { seat, hand, count } => {
            object!(out, { "fase": Phase::Discard, "spiller": seat, "antall": count, "hånd": hand })
        }
        Legal::Choose { seat, trumps, call, .. } => object!(out, {
            "fase": Phase::Choose,
            "spiller": seat,
            "trumf": trumps,
            "måEtterlyse": *call == Call::Required,
            "kanEtterlyse": *call != Call::Forbidden,
        }),
        Legal::Play { seat, cards } => object!(out, { "fase": Phase::Play, "spiller": seat, "kort": cards }),
        Legal::Next => object!(out, { "fase": Phase::RoundOver, "kanFortsette": true }),
        Legal::Finished => object!(out, { "fase": Phase::Finished }),
    };
    View: |view, out| write_view(view, true, out);
    Game: |game, out| {
        let (mut map, table) = (out.serialize_map(None)?, game.table());
        let (kitty, discard) = match table.contract() {
            None => (game.face_down(), CardSet::EMPTY),
            Some(_) => (CardSet::EMPTY, game.face_down()),
        };
        let has_lead = table.phase() == Phase::Play || table.tricks_played() > 0;
        table_entries(&mut map, table, true)?;
        map.serialize_entry("giving", &Sizes(table.rules()))?;
        map.serialize_entry("antallSpillere", &table.rules().seat_count())?;
        map.serialize_entry("frø", &Source(game.deals()))?;
        map.serialize_entry("hender", &game.hands())?;
        map.serialize_entry("talong", &kitty)?;
        map.serialize_entry("vrak", &discard)?;
        map.serialize_entry("makker", &game.secret_partner())?;
        map.serialize_entry("makkerAvslørt", &table.called_from().is_some())?;
        map.serialize_entry("utspiller", &has_lead.then(|| table.current_trick().leader()))?;
        map.end()
    };
}

impl<T: Serialize> Serialize for PerSeat<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}

/// A view with no tricks in its history, for a page that is sent one after each card.
#[cfg(feature = "server")]
pub(crate) struct BriefView(pub(crate) View);

#[cfg(feature = "server")]
serialize! {
    BriefView: |BriefView(view), out| write_view(view, false, out);
}

fn write_view<S: Serializer>(view: &View, has_tricks: bool, out: S) -> Result<S::Ok, S::Error> {
    let (mut map, table) = (out.serialize_map(None)?, view.table());
    table_entries(&mut map, table, has_tricks)?;
    map.serialize_entry("deg", &view.seat())?;
    map.serialize_entry("dinHånd", &view.hand())?;
    map.serialize_entry("antallKort", &table.hand_sizes())?;
    map.serialize_entry("makker", &table.partner())?;
    map.serialize_entry("dittVrak", &view.discard())?;
    map.serialize_entry("lovligeKort", &view.legal_cards())?;
    map.end()
}

/// What a view and a state have in common.
fn table_entries<M: SerializeMap>(
    map: &mut M,
    table: &Table,
    has_tricks: bool,
) -> Result<(), M::Error> {
    map.serialize_entry("regler", table.rules())?;
    map.serialize_entry("fase", &table.phase())?;
    map.serialize_entry("iTur", &table.turn())?;
    map.serialize_entry("rundeNr", &table.round())?;
    map.serialize_entry("spilteRunder", &table.rounds_played())?;
    map.serialize_entry("giver", &table.dealer())?;
    map.serialize_entry("totalPoeng", &table.scores())?;
    map.serialize_entry("vinner", &table.winner())?;
    map.serialize_entry("budrunde", &AuctionSoFar(table))?;
    map.serialize_entry(
        "budhistorikk",
        &table.bids().map(|bids| bids.map(Said).collect::<Vec<_>>()),
    )?;
    map.serialize_entry("budvinner", &table.contract().map(|contract| contract.declarer))?;
    map.serialize_entry("melding", &table.contract().map(|contract| Declared(contract.bid)))?;
    map.serialize_entry("trumf", &table.trump())?;
    map.serialize_entry("etterlyst", &table.called())?;
    map.serialize_entry("bord", &table.current_trick())?;
    map.serialize_entry("stikkVunnet", &table.tricks_won())?;
    map.serialize_entry("stikkSpilt", &table.tricks_played())?;
    map.serialize_entry("forrigeStikk", &table.tricks().next_back().map(Taken))?;
    map.serialize_entry(
        "historikk",
        &Vec::from_iter(table.tricks().filter(|_| has_tricks).map(Taken)),
    )?;
    map.serialize_entry("sisteRunde", &table.result())
}
