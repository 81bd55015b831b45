//! A live table as one seat or a spectator may know it.

use std::collections::BTreeMap;

use super::report::{house_rules, result, rule};
use crate::cards::CardSet;
use crate::engine::{Event, Game, Legal};
use crate::json::{BriefView, answers};
use crate::lang::{Lang, say};
use crate::log::kinds::Effect;
use crate::log::{GameLog, Player, Status, Step, Verdict};
use crate::review::tally;
use crate::rules::{Points, Seat};
use crate::text::{Narrator, Pace, Sight, rules_in_brief};

/// A page that is further behind gets the table as it is now.
const MAX_FRAMES: u64 = 64;
/// The last rounds, for the score table.
const MAX_ROUNDS: usize = 200;

answers! {
    Drawing {
        seat: Option<Seat>,
        names: Vec<String>,
        house_rules: String,
        rules_in_brief: Vec<String>,
        frames: Vec<Frame>,
        /// Whether the frames do not follow on what the page has shown.
        is_jump: bool,
        /// Only when they have changed.
        rounds: Option<Vec<ScoredRound>>,
        adjustments: Vec<Points>,
        result: Option<String>,
        help: Option<Help>,
        /// A sheet's rounds, in words.
        told: Option<Vec<String>>,
        proposed: Option<String>,
    }

    /// The table after one entry.
    Frame { revision: u64, view: BriefView, text: Vec<String>, by_bot: bool }

    /// For the seat to act: the rule, why each other card is refused, and the cards that it may call.
    Help { rule: String, why_not: BTreeMap<String, String>, callable: CardSet }

    ScoredRound { round: u32, text: String, made: bool, points: Vec<Points>, totals: Vec<Points> }

    /// A ruling or a change of player.
    Decision {
        revision: u64,
        text: Option<String>,
        can_undo: bool,
        /// Whether it stopped a running game, so that undoing it would start that again.
        stops: bool,
    }
}

/// `since` is the revision that the page has shown, if its history is this log's.
pub(crate) fn drawing(
    log: &GameLog,
    seat: Option<Seat>,
    since: Option<u64>,
    lang: Lang,
) -> Drawing {
    let (rules, since) =
        (log.header().setup().rules, since.filter(|since| log.revision() - since <= MAX_FRAMES));
    let steps: Vec<_> =
        log.steps_after(since.unwrap_or(log.revision().saturating_sub(1))).collect();
    let sight = seat.map_or(Sight::Nobody, Sight::Seat);
    let mut narrator = Narrator::of_the_present(log, &steps, sight, lang);
    let names: Vec<_> = rules.seats().map(|seat| narrator.name(seat).to_owned()).collect();
    let is_scored =
        |step: &Step| step.events.iter().any(|event| matches!(event, Event::RoundOver { .. }));
    let rounds = (since.is_none() || steps.iter().any(is_scored)).then(|| rounds(log, &narrator));
    let frame = |step: &Step| {
        let mover = step.entry.action().and_then(|action| action.seat());
        let is_bots = matches!(step.entry.change.effect(), Effect::TimeOut(_))
            || mover.is_some_and(|mover| log.players()[mover.index()].bot.is_some());
        let text: Vec<_> = narrator
            .tell(step, Pace::ByCard)
            .into_iter()
            .map(|(_, sentence)| sentence + ".")
            .collect();
        Frame { revision: step.revision, view: view(&step.after, seat), text, by_bot: is_bots }
    };
    let frames: Vec<_> = steps.iter().map(frame).collect();
    Drawing {
        seat,
        names,
        house_rules: house_rules(&rules, lang),
        rules_in_brief: rules_in_brief(&rules, lang),
        frames,
        is_jump: since.is_none(),
        rounds,
        adjustments: rules.seats().map(|seat| log.adjustment(seat)).collect(),
        result: (log.status() != Status::Running).then(|| result(log, None, lang)),
        help: seat
            .filter(|&seat| log.view(Some(seat)).is_to_act())
            .map(|seat| help(log.game(), seat, lang)),
        told: log
            .sheet()
            .map(|sheet| sheet.lines().iter().map(|line| narrator.row(&line.row)).collect()),
        proposed: log
            .sheet()
            .and_then(|sheet| sheet.proposal())
            .map(|(_, motion)| narrator.motion(&motion)),
    }
}

fn view(game: &Game, seat: Option<Seat>) -> BriefView {
    BriefView(seat.map_or_else(|| game.spectator_view(), |seat| game.view(seat)))
}

fn help(game: &Game, seat: Seat, lang: Lang) -> Help {
    let (legal, hand) = (game.legal(), game.view(seat).hand());
    let refused = if let Legal::Play { cards, .. } = legal { hand - cards } else { CardSet::EMPTY };
    let why_not = refused
        .iter()
        .map(|card| (card.pretty(), game.table().refuse_card(hand, card).message(lang)))
        .collect();
    let callable =
        if let Legal::Choose { callable, .. } = legal { callable } else { CardSet::EMPTY };
    Help { rule: rule(game, &legal, lang), why_not, callable }
}

fn rounds(log: &GameLog, narrator: &Narrator) -> Vec<ScoredRound> {
    let line = |step: Step| {
        let (table, lang) = (step.after.table(), narrator.lang);
        let result = step.entry.action().and(table.result())?;
        let partner = result
            .partner
            .map(|seat| say!(lang, " with {}", " med {}", narrator.name(seat)))
            .unwrap_or_default();
        let text = format!(
            "{}{partner}: {}",
            narrator.name(result.contract.declarer),
            tally(table, lang)?
        );
        Some(ScoredRound {
            round: u32::from(table.round()) + 1,
            text,
            made: result.made,
            points: result.points.to_vec(),
            totals: table.scores().to_vec(),
        })
    };
    let mut rounds: Vec<_> = log.steps().filter_map(line).collect();
    rounds.split_off(rounds.len().saturating_sub(MAX_ROUNDS))
}

/// Every ruling and change of player, for the director.
pub(crate) fn decisions(log: &GameLog, lang: Lang) -> Vec<Decision> {
    let mut narrator = Narrator::calling(Player::shown, log, Sight::Nobody, lang);
    let steps = log.steps().filter(|step| {
        matches!(step.entry.change.effect(), Effect::Rule(_) | Effect::Seat(..) | Effect::End(_))
    });
    let statuses = log.outcomes();
    let told = |step: Step| {
        let text =
            narrator.tell(&step, Pace::ByCard).into_iter().next().map(|(_, sentence)| sentence);
        let is_stop = |verdict| matches!(verdict, Verdict::End | Verdict::Void);
        let is_stop =
            matches!(step.entry.change.effect(), Effect::Rule(ruling) if is_stop(ruling.verdict));
        let stops = is_stop
            && statuses
                .iter()
                .all(|it| it.revision + 1 != step.revision || it.status == Status::Running);
        Decision { revision: step.revision, text, can_undo: log.can_undo(step.revision), stops }
    };
    steps.map(told).collect()
}
