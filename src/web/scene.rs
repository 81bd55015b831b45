//! A live table as one seat or a spectator may know it.

use super::coaching::{self, Help};
pub(crate) use super::report::house_rules;
use super::report::result;
use crate::engine::{Event, Game};
use crate::json::{BriefView, answers};
use crate::lang::{Lang, say};
use crate::log::kinds::Effect;
use crate::log::{Change, GameLog, Mark, Player, Status, Step, Verdict};
use crate::paper::Motion;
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
        /// Whether a bot has each seat.
        bots: Vec<bool>,
        house_rules: String,
        rules_in_brief: Vec<String>,
        frames: Vec<Frame>,
        /// As in a frame, for the table as it is now.
        standing: [String; 2],
        /// Whether the frames do not follow on what the page has shown.
        is_jump: bool,
        /// Only when they have changed.
        rounds: Option<Vec<ScoredRound>>,
        adjustments: Vec<Points>,
        result: Option<String>,
        help: Option<Help>,
        /// What the clock did for the seat, until she moves herself.
        missed: Option<String>,
        /// A sheet's rounds, in words.
        told: Option<Vec<String>>,
        proposed: Option<String>,
        /// The seat's own proposal, if another has just said that it is wrong.
        disputed: Option<Disputed>,
    }

    Disputed { by: Seat, motion: Motion }

    /// The table after one entry.
    Frame {
        revision: u64,
        view: BriefView,
        text: Vec<String>,
        by_bot: bool,
        /// The round and the target, and the declaring side's tricks.
        standing: [String; 2],
    }


    ScoredRound { round: u32, text: String, why: String, made: bool, points: Vec<Points>, totals: Vec<Points> }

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
        // Among friends a bot's settings are left to the audit. A tournament's table is told them.
        let text = match &step.entry.change {
            Change::Player { seat, player } if log.header().commitment().is_none() => {
                vec![match player.bot {
                    Some(_) => say!(
                        lang,
                        "A bot plays for {}.",
                        "En bot spiller for {}.",
                        narrator.name(*seat)
                    ),
                    None => {
                        say!(lang, "{} takes the seat.", "{} tar plassen.", narrator.name(*seat))
                    }
                }]
            }
            _ => text,
        };
        let view = view(&step.after, seat);
        let standing = coaching::standing(&view.0, &narrator);
        Frame { revision: step.revision, view, text, by_bot: is_bots, standing }
    };
    // A clock's restart comes just before a move, which her page has shown already.
    let is_shown = |step: &&Step| !matches!(step.entry.change.effect(), Effect::Resume);
    let frames: Vec<_> = steps.iter().filter(is_shown).map(frame).collect();
    Drawing {
        seat,
        names,
        bots: log.players().iter().map(|player| player.bot.is_some()).collect(),
        standing: coaching::standing(&view(log.game(), seat).0, &narrator),
        missed: seat.and_then(|seat| coaching::missed(log, seat, lang)),
        disputed: seat.and_then(|seat| disputed(log, seat)),
        house_rules: house_rules(&rules, lang),
        rules_in_brief: rules_in_brief(&rules, lang),
        frames,
        is_jump: since.is_none(),
        rounds,
        adjustments: rules.seats().map(|seat| log.adjustment(seat)).collect(),
        result: (log.status() != Status::Running).then(|| result(log, None, lang)),
        help: seat
            .filter(|&seat| log.view(Some(seat)).is_to_act())
            .map(|seat| coaching::help(log.game(), seat, lang)),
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

fn disputed(log: &GameLog, own: Seat) -> Option<Disputed> {
    log.sheet()?;
    let last = Vec::from_iter(log.entries_after(log.revision().saturating_sub(2)));
    let [(first, _), (second, _)] = &last[..] else { return None };
    match (first.change.effect(), second.change.effect()) {
        (
            Effect::Mark(&Mark::Propose { seat, motion }),
            Effect::Mark(&Mark::Dispute { seat: by, .. }),
        ) => (seat == own && by != own).then_some(Disputed { by, motion }),
        _ => None,
    }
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
            why: coaching::points(&result, table.rules(), narrator),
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
