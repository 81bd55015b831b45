//! What the rulings of a game come to, once those that were undone are taken away.
#![deny(clippy::wildcard_enum_match_arm)]

use super::kinds::Effect;
use super::{Fault, GameLog, Mark, Ruling, Status, Verdict};
use crate::engine::{Game, Phase};
use crate::log::disallowed;
use crate::paper::Motion;
use crate::rules::{MAX_SEATS, Points, Seat};

/// How a game was stopped from outside the engine, with the revisions that an undoing can name.
#[derive(Clone, Copy, Default)]
pub(super) struct Ending {
    stopped: Option<(u64, Status)>,
    voided: Option<u64>,
}

impl Ending {
    #[inline]
    pub(super) fn status(self) -> Option<Status> {
        self.voided.map(|_| Status::Voided).or(self.stopped.map(|(_, status)| status))
    }

    pub(super) fn suspends(self, game: &Game) -> bool {
        self.status().is_some()
            && self.stopped.is_none_or(|(_, status)| status == Status::Ended)
            && game.table().phase() != Phase::Finished
    }

    /// Takes in the entry that leads to `revision`.
    #[inline]
    pub(super) fn pass(&mut self, effect: Effect<'_>, revision: u64) {
        match effect {
            Effect::End(status) => self.stopped = Some((revision, status)),
            Effect::Mark(
                Mark::Confirm { motion: Motion::Stop, .. }
                | Mark::Keep { motion: Motion::Stop, .. },
            ) => self.stopped = Some((revision, Status::Ended)),
            Effect::Rule(ruling) => match ruling.verdict {
                Verdict::End => self.stopped = Some((revision, Status::Ended)),
                Verdict::Void => self.voided = self.voided.or(Some(revision)),
                Verdict::Undo { revision: undone } => {
                    self.stopped.take_if(|(at, _)| *at == undone);
                    self.voided.take_if(|at| *at == undone);
                }
                Verdict::Adjust { .. }
                | Verdict::Absent { .. }
                | Verdict::Paper
                | Verdict::Round { .. } => {}
            },
            Effect::Move(_)
            | Effect::TimeOut(_)
            | Effect::Deal(_)
            | Effect::Seat(..)
            | Effect::SetClock(_)
            | Effect::Resume
            | Effect::Paper(_)
            | Effect::Mark(_)
            | Effect::Revoke(_)
            | Effect::Shown
            | Effect::Chance(_)
            | Effect::Key(..) => {}
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Rulings {
    all: Vec<Ruling>,
    /// For each of `all`, its revision, and whether it is in force and so can be undone.
    places: Vec<(u64, bool)>,
    /// In quarter points. Wider than [`Points`], so that undoing is exact.
    adjustments: [i64; MAX_SEATS],
    absences: [i64; MAX_SEATS],
}

impl Rulings {
    /// Takes in the ruling that leads to `revision`, in a game that stands at `status`.
    pub(super) fn add(
        &mut self,
        ruling: &Ruling,
        revision: u64,
        status: Status,
    ) -> Result<(), Fault> {
        let is_in_force = match ruling.verdict {
            Verdict::End if status != Status::Running => return Err(Fault::Ended),
            Verdict::Void => status != Status::Voided,
            Verdict::Adjust { .. } | Verdict::Absent { .. } | Verdict::End => true,
            Verdict::Paper | Verdict::Round { .. } => false,
            Verdict::Undo { revision: undone } => {
                let Ok(place) = self.places.binary_search(&(undone, true)) else {
                    return Err(disallowed!(
                        "entry {undone} is not a ruling that is in force, so it cannot be undone; a round of a sheet is corrected instead",
                        "oppføring {undone} er ingen gjeldende avgjørelse, så den kan ikke angres; en runde på et ark rettes i stedet"
                    ));
                };
                self.places[place].1 = false;
                self.count(self.all[place].verdict, -1);
                false
            }
        };
        self.count(ruling.verdict, 1);
        self.all.push(ruling.clone());
        self.places.push((revision, is_in_force));
        Ok(())
    }

    #[cfg(feature = "tournament")]
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn adjustment(&self, seat: Seat) -> Points {
        let quarters = self.adjustments[seat.index()];
        Points::from_quarters(quarters.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    pub(super) fn is_absent(&self, seat: Seat) -> bool {
        self.absences[seat.index()] > 0
    }

    fn count(&mut self, verdict: Verdict, sign: i64) {
        match verdict {
            Verdict::Adjust { seat, points } => {
                self.adjustments[seat.index()] += sign * i64::from(points.quarters())
            }
            Verdict::Absent { seat } => self.absences[seat.index()] += sign,
            Verdict::Void
            | Verdict::End
            | Verdict::Undo { .. }
            | Verdict::Paper
            | Verdict::Round { .. } => {}
        }
    }
}

impl GameLog {
    /// The rulings, in order, also those that were undone.
    pub fn rulings(&self) -> &[Ruling] {
        &self.rulings.all
    }

    /// What the rulings that were not undone add to a seat's score.
    pub fn adjustment(&self, seat: Seat) -> Points {
        self.rulings.adjustment(seat)
    }

    /// Whether a ruling that was not undone says that the seat's first player was absent.
    pub fn is_absent(&self, seat: Seat) -> bool {
        self.rulings.is_absent(seat)
    }

    /// Whether the entry that led to this revision is a ruling that can be undone.
    #[cfg(feature = "server")]
    pub(crate) fn can_undo(&self, revision: u64) -> bool {
        self.rulings.places.binary_search(&(revision, true)).is_ok()
    }

    /// Whether only rulings keep the game from going on, so that undoing them would start it again.
    #[cfg_attr(not(feature = "store"), allow(dead_code, reason = "only a stored game goes on"))]
    pub(crate) fn is_suspended(&self) -> bool {
        self.ending.suspends(self.game())
    }
}
