//! What a table's page explains where it happens. All of it follows from one seat's view.

use std::collections::BTreeMap;

use crate::cards::CardSet;
use crate::engine::{Call, Game, Legal, Phase, RoundResult, View};
use crate::json::answers;
use crate::lang::{Lang, say};
use crate::log::GameLog;
use crate::log::kinds::Effect;
use crate::rules::{Bid, Rules, Seat};
use crate::text::{Narrator, signs};

/// No seat's last move is further back in a round.
const LOOK_BACK: u64 = 64;

answers! {
    /// For the seat to act.
    Help {
        /// What each bid would mean.
        bids: BTreeMap<String, String>,
        /// What discarding or calling means.
        task: Option<String>,
        /// Why each other card is refused.
        why_not: BTreeMap<String, String>,
        callable: CardSet,
    }
}

#[rustfmt::skip]
fn meaning(bid: Bid, rules: &Rules, lang: Lang) -> String {
    if bid == Bid::Pass {
        return say!(lang, "You cannot bid again in this round.", "Du kan ikke by igjen i denne runden.");
    }
    let (needed, all, (own, partners)) = (rules.tricks_needed(bid), rules.tricks(), rules.stakes(bid));
    let [own, partners] = [own, partners].map(|points| lang.decimal(points));
    match rules.is_alone(bid) {
        true => say!(lang,
            "All {all} tricks, alone. You win {own} points, or lose as many.",
            "Alle {all} stikk, alene. Du vinner {own} poeng, eller taper like mange."),
        false => say!(lang,
            "{needed} of {all} tricks with a partner. You win or lose {own} points, and she {partners}.",
            "{needed} av {all} stikk med en makker. Du vinner eller taper {own} poeng, og hun {partners}."),
    }
}

#[rustfmt::skip]
pub(super) fn help(game: &Game, seat: Seat, lang: Lang) -> Help {
    let (legal, hand, table) = (game.legal(), game.view(seat).hand(), game.table());
    let refused = if let Legal::Play { cards, .. } = legal { hand - cards } else { CardSet::EMPTY };
    let bids = table.legal_bids().filter(|_| table.phase() == Phase::Auction);
    let task = match legal {
        Legal::Discard { .. } => Some(say!(lang,
            "You have taken up the kitty. What you discard is out of the round.",
            "Du har tatt opp talongen. Det du vraker, er ute av runden.")),
        Legal::Choose { call: Call::Required, .. } => Some(say!(lang,
            "Whoever holds the card that you call is your partner.",
            "Den som har kortet du etterlyser, blir makkeren din.")),
        Legal::Choose { call: Call::Optional, .. } => Some(say!(lang,
            "A card that you call must fall in the first trick. You still play alone.",
            "Et kort du etterlyser, må legges i første stikk. Du spiller likevel alene.")),
        _ => None,
    };
    Help {
        bids: bids.map(|bid| (bid.to_string(), meaning(bid, table.rules(), lang))).collect(),
        task,
        why_not: refused.iter().map(|card| (card.pretty(), table.refuse_card(hand, card).reason(lang))).collect(),
        callable: if let Legal::Choose { callable, .. } = legal { callable } else { CardSet::EMPTY },
    }
}

/// The round and the target, and how the declaring side stands as far as this view knows it.
#[rustfmt::skip]
pub(super) fn standing(view: &View, narrator: &Narrator) -> [String; 2] {
    let (table, lang) = (view.table(), narrator.lang);
    let switches = table.rules().switches();
    let number = u32::from(table.rounds_played()) + u32::from(table.result().is_none());
    let round = match switches.rounds {
        Some(rounds) => say!(lang, "Round {number} of {rounds}", "Runde {number} av {rounds}"),
        None => say!(lang, "Round {number} · first to {}", "Runde {number} · først til {}", switches.target),
    };
    let Some(contract) = table.contract() else { return [round, String::new()] };
    let holds_call = !table.is_alone() && table.called().is_some_and(|card| view.hand().contains(card));
    let partner = table.partner().or(view.seat().filter(|_| holds_call));
    let side = Vec::from_iter([contract.declarer].into_iter().chain(partner));
    let taken: u8 = side.iter().map(|seat| table.tricks_won()[seat.index()]).sum();
    let needed = table.rules().tricks_needed(contract.bid);
    let side = match (view.seat().filter(|seat| side.contains(seat)), partner) {
        (Some(_), None) if table.is_alone() => say!(lang, "You have", "Du har"),
        (Some(_), _) => say!(lang, "We have", "Vi har"),
        (None, Some(_)) => say!(lang, "They have", "De har"),
        (None, None) => say!(lang, "{} has", "{} har", narrator.name(contract.declarer)),
    };
    [round, say!(lang, "{side} {taken} of {needed}", "{side} {taken} av {needed}")]
}

/// Why a round gave what it did.
#[rustfmt::skip]
pub(super) fn points(result: &RoundResult, rules: &Rules, narrator: &Narrator) -> String {
    let (lang, bid) = (narrator.lang, result.contract.bid);
    let (own, partners) = rules.stakes(bid);
    let [own, partners] = [own, partners].map(|points| lang.decimal(points));
    let (name, verb) = (narrator.name(result.contract.declarer), match result.made {
        true => lang.pick("wins", "får"),
        false => lang.pick("loses", "mister"),
    });
    let partner = result.partner.map(|seat| say!(lang,
        ", and {} {partners} as partner", ", og {} {partners} som makker", narrator.name(seat))).unwrap_or_default();
    say!(lang,
        "{name} {verb} {own} for the bid{partner}. The others get a point for each trick.",
        "{name} {verb} {own} for budet{partner}. De andre får ett poeng per stikk.")
}

/// What the clock did for this seat, unless she has moved since.
#[rustfmt::skip]
pub(super) fn missed(log: &GameLog, seat: Seat, lang: Lang) -> Option<String> {
    use crate::engine::Action;
    log.clock()?;
    let own = log.entries_after(log.revision().saturating_sub(LOOK_BACK)).filter(|(entry, _)| {
        entry.action().is_some_and(|action| action.seat() == Some(seat))
    });
    let (last, _) = own.last()?;
    let Effect::TimeOut(action) = last.change.effect() else { return None };
    let signs = signs::action(action);
    let deed = match action {
        Action::Bid { bid: Bid::Pass, .. } => say!(lang, "passed", "passet"),
        Action::Bid { .. } => say!(lang, "bid {signs}", "bød {signs}"),
        Action::Discard { .. } => say!(lang, "discarded {signs}", "vraket {signs}"),
        Action::Play { .. } => say!(lang, "played {signs}", "la {signs}"),
        _ => say!(lang, "chose {signs}", "valgte {signs}"),
    };
    Some(say!(lang, "Your time ran out. A bot {deed} for you.", "Tiden din gikk ut. En bot {deed} for deg."))
}
