//! What a paper game's entries do to its sheet, and so to its state.
#![deny(clippy::wildcard_enum_match_arm)]

use crate::log::disallowed;
use std::sync::Arc;

use super::kinds::Effect;
use super::{Fault, GameLog, Mark, Ruling, Status, Verdict};
use crate::engine::{Event, Game};
use crate::paper::{HouseRules, Line, Motion, Row, Sheet};

/// Each one adds the later rounds up again, so they bound the work of an audit.
const MAX_CORRECTIONS: u16 = 1000;
const MAX_ENTRIES: u64 = 25_000;
/// The director has as many again of both, so that the players cannot use up her room.
const DIRECTORS_SHARE: u16 = 2;
/// What a seat may propose beyond one for each round that is written. A store holds it to that, and no audit does.
#[cfg(feature = "store")]
const SPARE_PROPOSALS: usize = 1000;

/// A game with recorded cards has none.
pub(super) type AnySheet = Option<Arc<Sheet>>;

/// Takes in an entry, if it is about the sheet. A refused one changes nothing.
pub(super) fn fold(
    effect: Effect<'_>,
    game: &mut Game,
    sheet: &mut AnySheet,
    emit: &mut impl FnMut(Event),
) -> Result<(), Fault> {
    let verdict = if let Effect::Rule(ruling) = effect { Some(ruling.verdict) } else { None };
    let begin = |house| Arc::new(Sheet::after(game.table(), house));
    let sheet = match (effect, verdict, &mut *sheet) {
        (Effect::Paper(house), _, none @ None) => none.insert(begin(house)),
        (_, Some(Verdict::Paper), none @ None) => none.insert(begin(HouseRules::default())),
        (Effect::Mark(mark), _, Some(sheet)) => {
            take_mark(Arc::make_mut(sheet), mark).map(|()| sheet)?
        }
        (_, Some(Verdict::Round { number, row }), Some(sheet)) => {
            let line = judge(sheet, number, row, true)?;
            write(Arc::make_mut(sheet), number, line);
            sheet
        }
        (Effect::Paper(_) | Effect::Deal(_), _, Some(_)) | (_, Some(Verdict::Paper), Some(_)) => {
            return Err(disallowed!(
                "the game is on paper already",
                "kampen føres allerede på ark"
            ));
        }
        (Effect::Mark(_), _, None) | (_, Some(Verdict::Round { .. }), None) => {
            return Err(disallowed!(
                "the game is not on paper, so it has no sheet",
                "kampen spilles ikke med ekte kort, så den har ikke noe ark"
            ));
        }
        _ => return Ok(()),
    };
    game.show(sheet.scoreboard(), emit);
    Ok(())
}

fn take_mark(sheet: &mut Sheet, mark: &Mark) -> Result<(), Fault> {
    match (mark, sheet.proposal) {
        (&Mark::Write(row), _) => {
            let number = next_number(sheet);
            let line = judge(sheet, number, row, false)?;
            write(sheet, number, line);
        }
        (Mark::Keep { .. }, _) if !sheet.house().unconfirmed => {
            return Err(disallowed!(
                "at this table, another player must confirm each round",
                "ved dette bordet må en annen spiller bekrefte hver runde"
            ));
        }
        (&Mark::Keep { motion, .. }, _) => {
            if let Motion::Round { number, row } = motion {
                let line = judge_players(sheet, number, row)?;
                write(sheet, number, line);
            }
        }
        (&Mark::Propose { seat, motion }, _) => {
            if let Motion::Round { number, row } = motion {
                judge_players(sheet, number, row)?;
            }
            sheet.proposal = Some((seat, motion));
            sheet.proposals[seat.index()] += 1;
        }
        (&Mark::Confirm { seat, motion }, Some((proposer, proposed)))
            if seat != proposer && motion == proposed =>
        {
            if let Motion::Round { number, row } = motion {
                let line = judge(sheet, number, row, false)?;
                write(sheet, number, line);
            }
            sheet.proposal = None;
        }
        (Mark::Confirm { .. }, Some(_)) => {
            return Err(disallowed!(
                "another player must confirm, and just what was proposed",
                "en annen spiller må bekrefte, og bare det som ble foreslått"
            ));
        }
        (Mark::Dispute { .. }, Some(_)) => sheet.proposal = None,
        (Mark::Confirm { .. } | Mark::Dispute { .. }, None) => {
            return Err(disallowed!(
                "nothing waits to be confirmed",
                "ingenting venter på å bli bekreftet"
            ));
        }
    }
    Ok(())
}

fn next_number(sheet: &Sheet) -> u16 {
    sheet.lines().len() as u16 + 1
}

fn judge(sheet: &Sheet, number: u16, row: Row, is_ruled: bool) -> Result<Line, Fault> {
    let next = next_number(sheet);
    if !(1..=next).contains(&number) {
        return Err(disallowed!(
            "the sheet's next round is number {next}, so it has no round {number}",
            "neste runde på arket er nummer {next}, så det har ingen runde {number}"
        ));
    }
    let most = if is_ruled { MAX_CORRECTIONS * DIRECTORS_SHARE } else { MAX_CORRECTIONS };
    if number < next && sheet.corrections >= most {
        return Err(disallowed!(
            "a sheet has at most 1,000 corrections, and the director may make as many again",
            "et ark kan ha høyst 1000 rettelser, og turneringslederen kan gjøre like mange til"
        ));
    }
    sheet.judge(number, row, is_ruled).map_err(Fault::Impossible)
}

fn judge_players(sheet: &Sheet, number: u16, row: Row) -> Result<Line, Fault> {
    let line = judge(sheet, number, row, false)?;
    if sheet.lines().get(usize::from(number) - 1).is_some_and(|line| line.is_ruled) {
        return Err(disallowed!(
            "a ruling wrote that round, so only a ruling can correct it",
            "turneringslederen førte den runden, så bare hun kan rette den"
        ));
    }
    Ok(line)
}

/// What was proposed before it was for another sheet.
fn write(sheet: &mut Sheet, number: u16, line: Line) {
    sheet.put(number, line);
    sheet.proposal = None;
}

/// The revision from which this can no longer be written on a sheet, since each cursor of the log keeps a copy of
/// that. Other rulings have no limit, so a game can always be ended.
fn room_for(effect: Effect<'_>) -> Option<u64> {
    let is_ruled = matches!(effect, Effect::Rule(Ruling { verdict: Verdict::Round { .. }, .. }));
    if is_ruled || matches!(effect, Effect::Mark(Mark::Write(_))) {
        return Some(MAX_ENTRIES * u64::from(DIRECTORS_SHARE));
    }
    matches!(effect, Effect::Mark(_)).then_some(MAX_ENTRIES)
}

impl GameLog {
    /// The score sheet, if the game is played with real cards, or has gone over to them.
    pub fn sheet(&self) -> Option<&Sheet> {
        self.sheet.as_deref()
    }

    /// Refuses a proposal that would drop another, and one of a seat that has had its share, so that it cannot
    /// fill the sheet for the others.
    #[cfg(feature = "store")]
    pub(crate) fn admit_proposal(&self, change: &super::Change) -> Result<(), Fault> {
        let (Effect::Mark(&Mark::Propose { seat, motion }), Some(sheet)) =
            (change.effect(), self.sheet())
        else {
            return Ok(());
        };
        let round =
            |motion| if let Motion::Round { number, .. } = motion { Some(number) } else { None };
        if sheet.proposal.is_some_and(|(by, waiting)| (by, round(waiting)) != (seat, round(motion)))
        {
            return Err(disallowed!(
                "something waits to be confirmed; confirm it or dispute it first",
                "noe venter på å bli bekreftet; bekreft eller avvis det først"
            ));
        }
        if usize::from(sheet.proposals[seat.index()]) >= SPARE_PROPOSALS + sheet.lines().len() {
            return Err(disallowed!(
                "this seat has made too many proposals that came to nothing; let another player or the director write",
                "denne plassen har kommet med for mange forslag som ikke ble noe av; la en annen spiller eller turneringslederen skrive"
            ));
        }
        Ok(())
    }

    /// Whether the game's standing lets this entry reach the sheet. A game that is over can still be corrected.
    pub(super) fn admit_to_sheet(&self, effect: Effect<'_>) -> Result<(), Fault> {
        let (is_running, has_scores) =
            (self.status() == Status::Running, self.status().gives_scores());
        let next = self.sheet().map_or(1, next_number);
        let is_open = match effect {
            _ if self.sheet.is_some()
                && room_for(effect).is_some_and(|it| self.revision() >= it) =>
            {
                return Err(disallowed!(
                    "a paper game's sheet takes 25,000 entries, and as many again from the director",
                    "arket i en kamp tar 25 000 oppføringer, og like mange til fra turneringslederen"
                ));
            }
            Effect::Paper(_) if self.revision() > 0 => {
                return Err(disallowed!(
                    "only a ruling can put a game on paper once it has begun",
                    "bare turneringslederen kan flytte en påbegynt kamp over på ark"
                ));
            }
            Effect::Mark(
                Mark::Propose { motion, .. }
                | Mark::Confirm { motion, .. }
                | Mark::Keep { motion, .. },
            ) => match *motion {
                Motion::Round { number, .. } if number < next => is_running || has_scores,
                Motion::Round { .. } => self.ending.status().is_none(),
                Motion::Stop => is_running,
            },
            Effect::Mark(Mark::Write(_)) => self.ending.status().is_none(),
            Effect::Rule(ruling) if ruling.verdict == Verdict::Paper => is_running,
            Effect::Rule(ruling) => {
                !matches!(ruling.verdict, Verdict::Round { .. }) || is_running || has_scores
            }
            Effect::Mark(Mark::Dispute { .. })
            | Effect::Paper(_)
            | Effect::Move(_)
            | Effect::TimeOut(_)
            | Effect::Deal(_)
            | Effect::Seat(..)
            | Effect::End(_)
            | Effect::SetClock(_)
            | Effect::Resume
            | Effect::Revoke(_)
            | Effect::Shown
            | Effect::Chance(_)
            | Effect::Key(..) => true,
        };
        is_open.then_some(()).ok_or(Fault::Ended)
    }
}
