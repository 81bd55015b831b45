//! What the report opens on: the result, and a line for each round.

use serde::Serialize;

use super::findings;
use super::texts::{TextId, Texts};
use crate::engine::{Phase, Table};
use crate::lang::{Lang, say};
use crate::log::{GameLog, Status};
use crate::log::{Player, titled};
use crate::paper::Line;
use crate::printable::printable;
use crate::review::{Fate, tally};
use crate::rules::{PerSeat, Points, Rules, Seat};
use crate::text::Narrator;
use crate::verify::Finding;

/// In English and in Norwegian.
type Name = [String; 2];

/// Who did what in a round, by the names that the seats had at that moment.
#[derive(Default)]
pub(super) struct Marks {
    pub(super) declarer: Option<Name>,
    pub(super) partner: Option<Name>,
    /// Who played the card that decided the contract, and its step if the report shows it.
    pub(super) decider: Option<(Name, Option<u64>)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RoundLine {
    round: u32,
    side: Option<TextId>,
    tally: TextId,
    fate: Option<TextId>,
    traced: bool,
    decided_at: Option<u64>,
    made: Option<bool>,
    points: Option<PerSeat<Points>>,
    totals: Vec<Points>,
}

fn name(name: &Name, lang: Lang) -> &str {
    lang.pick(&name[0], &name[1])
}

#[rustfmt::skip]
pub(crate) fn house_rules(rules: &Rules, lang: Lang) -> String {
    let (seats, target) = (rules.seat_count(), rules.switches().target);
    match rules.switches().rounds {
        Some(1) => say!(lang, "{seats} players, one round", "{seats} spillere, én runde"),
        Some(rounds) => say!(lang, "{seats} players, {rounds} rounds", "{seats} spillere, {rounds} runder"),
        None => say!(lang, "{seats} players, to {target} points", "{seats} spillere, til {target} poeng"),
    }
}

/// How the game ended, in a sentence.
#[rustfmt::skip]
#[deny(clippy::wildcard_enum_match_arm)]
pub(in crate::web) fn result(log: &GameLog, fault: Option<&Finding>, lang: Lang) -> String {
    let (table, round) = (log.game().table(), u32::from(log.game().table().round()) + 1);
    match (fault, log.status(), table.winner()) {
        (Some(fault), ..) => findings::headline(log, fault, lang),
        (None, Status::Finished, Some(seat)) => {
            let (name, points) = (log.players()[seat.index()].shown(seat, lang), table.scores()[seat.index()].to_string());
            let (name, points) = (printable(&name), lang.decimal(points));
            say!(lang, "{name} won with {points} points.", "{name} vant med {points} poeng.")
        }
        (None, Status::Finished, None) => say!(lang, "The game ended without a winner.", "Kampen endte uten vinner."),
        (None, Status::Running, _) => say!(lang, "The game is not finished. It is in round {round}.", "Kampen er ikke ferdig. Den er i runde {round}."),
        (None, Status::Abandoned, _) => say!(lang, "The game was abandoned in round {round}.", "Kampen ble avbrutt i runde {round}."),
        (None, Status::Ended, _) => say!(lang, "The game was ended in round {round}, and the scores stand.", "Kampen ble avsluttet i runde {round}, og poengene står."),
        (None, Status::Voided, _) => say!(lang, "The game is void, and does not count.", "Kampen er annullert, og teller ikke."),
    }
}

/// A sentence for each seat that a bot had at the start. A later one has its notice.
pub(super) fn bots(log: &GameLog, texts: &mut Texts) -> Vec<TextId> {
    let setup = log.header().setup();
    let bots = setup.rules.seats().zip(&setup.players).filter(|(_, player)| player.bot.is_some());
    let told = |seat: Seat, player: &Player, lang| {
        let (number, title) =
            (seat.index() + 1, titled(&player.shown(seat, lang), player.bot.as_slice()));
        say!(lang, "Seat {number}: {}", "Plass {number}: {}", printable(&title))
    };
    bots.map(|(seat, player)| texts.add(|lang| told(seat, player, lang))).collect()
}

/// What the rulings add to each seat's score, unless that is nothing.
pub(super) fn adjustments(log: &GameLog) -> Option<Vec<Points>> {
    let seats = log.game().table().rules().seats();
    let sums: Vec<_> = seats.map(|seat| log.adjustment(seat)).collect();
    sums.iter().any(|&sum| sum != Points::ZERO).then_some(sums)
}

/// `table` is the round's last.
pub(super) fn round(
    table: &Table,
    all_passed: bool,
    marks: &Marks,
    fate: Option<&Fate>,
    texts: &mut Texts,
) -> RoundLine {
    let without_contract = |lang| match all_passed || table.phase() == Phase::Finished {
        true => say!(lang, "All passed", "Alle passet"),
        false => say!(lang, "The auction was not finished", "Budrunden ble ikke ferdig"),
    };
    let side = marks.declarer.as_ref().map(|declarer| {
        texts.add(|lang| match (name(declarer, lang), &marks.partner) {
            (declarer, Some(it)) => {
                say!(lang, "{declarer} with {}", "{declarer} med {}", name(it, lang))
            }
            (declarer, None) if table.is_alone() => {
                say!(lang, "{declarer} alone", "{declarer} alene")
            }
            (declarer, None) => declarer.to_owned(),
        })
    });
    let player = |lang| marks.decider.as_ref().map_or("", |(player, _)| name(player, lang));
    RoundLine {
        round: u32::from(table.round()) + 1,
        side,
        tally: texts.add(|lang| tally(table, lang).unwrap_or_else(|| without_contract(lang))),
        fate: fate.map(|fate| texts.add(|lang| fate.describe(player(lang), lang))),
        traced: fate.is_some_and(|fate| fate.makeable.is_some() || fate.decider().is_some()),
        decided_at: marks.decider.as_ref().and_then(|(_, step)| *step),
        made: table.result().map(|result| result.made),
        points: table.result().map(|result| result.points),
        totals: table.scores().to_vec(),
    }
}

/// A round of a score sheet, which has no cards to look back on.
pub(super) fn sheet_round(
    line: &Line,
    round: u32,
    narrators: &[Narrator; 2],
    texts: &mut Texts,
) -> RoundLine {
    RoundLine {
        round,
        side: line.outcome().map(|(declarer, _)| {
            texts.add(|lang| lang.pick(&narrators[0], &narrators[1]).name(declarer).to_owned())
        }),
        tally: texts.add(|lang| lang.pick(&narrators[0], &narrators[1]).row(&line.row)),
        fate: None,
        traced: false,
        decided_at: None,
        made: line.outcome().map(|(_, made)| made),
        points: Some(line.points),
        totals: line.totals().to_vec(),
    }
}
