//! Putting an evening's mistakes right. Each is an entry with who and why.

use super::{Closed, Club, ClubError, Desk, Refusal, RollCall};
use crate::log::{Change, Erasure, RecordKind, Ruling, Status, Verdict};
use crate::rules::Seat;
use crate::store::{Instruction, Step};
use crate::tournament::evening::{Entry, Mend};
use crate::tournament::{Evening, Grounds};

impl Desk<'_> {
    /// Takes back a roll call that waits for its dice, and calls the roll of those who are present now.
    pub fn roll_call_again(
        &self,
        is_final: bool,
        grounds: &Grounds,
    ) -> Result<RollCall, ClubError> {
        self.step(|evening, step| {
            let (recalled, round) = (evening.mended.recalled.last(), evening.rounds().len() + 1);
            let is_repeat = recalled.is_some_and(|(own, _, why)| *own == round && why == grounds)
                && evening.call.as_ref().is_some_and(|call| {
                    call.is_final == is_final && call.present == evening.present()
                });
            if !is_repeat {
                evening.append(Entry::Mend(Mend::Recall, grounds.clone()), self.club.now())?;
            }
            self.signed_roll_call(evening, step, is_final)
        })
    }

    /// Two players had each other's chairs in a round, by default the last. Each gets the result that she played
    /// for. At tables that are still playing each takes the other's seat, and where phones show the cards both get new links.
    pub fn swap(
        &self,
        players: [&str; 2],
        round: Option<u32>,
        is_appeal: bool,
        grounds: &Grounds,
    ) -> Result<Evening, ClubError> {
        self.step(|evening, step| {
            let members = [evening.member_called(players[0])?, evening.member_called(players[1])?];
            let round = round.unwrap_or(evening.rounds().len() as u32);
            if evening.repeats_swap(round, members, grounds) {
                return Ok(evening.clone());
            }
            self.club.admit_appeal(evening, is_appeal, grounds)?;
            let swap = Mend::Swap { round, members: members.map(|member| member as u16) };
            evening.append(Entry::Mend(swap, grounds.clone()), self.club.now())?;
            if !evening.has_ended() {
                self.change_seats(evening, step, members, round as usize - 1, grounds)?;
            }
            Ok(evening.clone())
        })
    }

    fn change_seats(
        &self,
        evening: &mut Evening,
        step: &mut Step<'_>,
        members: [usize; 2],
        round: usize,
        grounds: &Grounds,
    ) -> Result<(), ClubError> {
        let round = evening.rounds()[round].clone();
        for (table, seats) in round.tables.iter().zip(evening.credited(&round)) {
            let seated =
                seats.iter().enumerate().filter_map(|(seat, member)| Seat::new(seat).zip(*member));
            for (seat, member) in seated.filter(|(_, member)| members.contains(member)) {
                let place = evening.place_of(&table.game).expect("it was drawn");
                let log = step.log(&table.game)?;
                let is_others = evening
                    .holder(place, log, seat)
                    .is_some_and(|holder| holder != member && members.contains(&holder));
                if log.status() == Status::Running && is_others {
                    let (player, Grounds { by, why }) =
                        (evening.player_in(&round, Some(member)), grounds.clone());
                    let outcome = step.instruct(
                        &table.game,
                        &self.club.timed(Change::Substitute { seat, player, by, why }),
                    )?;
                    self.club.hand_over(
                        evening,
                        step,
                        (&table.game, seat),
                        (Some(member), &outcome),
                    )?;
                }
            }
        }
        // Each phone has had the other's link.
        match evening.terms().paper {
            None => members
                .into_iter()
                .try_for_each(|member| self.club.renew_link(evening, step, member)),
            Some(_) => Ok(()),
        }
    }

    /// Calls off a tournament that was opened by accident, or was only a trial. Its running games are voided, it is
    /// closed, and it counts in no season. With `is_cancelled` false it counts after all.
    pub fn cancel(&self, is_cancelled: bool, grounds: &Grounds) -> Result<Closed, ClubError> {
        self.step(|evening, step| {
            if evening.is_cancelled() != is_cancelled {
                if evening.is_closed() {
                    evening.append(Entry::Mend(Mend::Appeal, grounds.clone()), self.club.now())?;
                }
                evening.append(
                    Entry::Mend(Mend::Cancel(is_cancelled), grounds.clone()),
                    self.club.now(),
                )?;
                let games = self.club.games_of(evening, Some(step))?.outcomes;
                for (table, _) in
                    evening.tables().zip(games).filter(|(_, game)| game.status == Status::Running)
                {
                    let void = Ruling::new(Verdict::Void, &grounds.by, &grounds.why);
                    let _ = step.instruct(&table.game, &self.club.timed(Change::Ruling(void)))?;
                }
            } else if !evening.has_ended() {
                return Err(Refusal::NotCancelled.into());
            }
            self.seal(evening, step)
        })
    }
}

impl Club {
    fn timed(&self, change: Change) -> Instruction {
        Instruction { time: Some(self.now()), ..change.into() }
    }

    /// Lets a correction into a tournament that has been closed, if it is asked for as an appeal.
    pub(super) fn admit_appeal(
        &self,
        evening: &mut Evening,
        is_appeal: bool,
        grounds: &Grounds,
    ) -> Result<(), ClubError> {
        if evening.has_ended() && !is_appeal {
            return Err(Refusal::Closed.into());
        }
        if evening.is_closed() {
            let erasures = self.store.records_of(RecordKind::Erasure)?;
            if erasures
                .iter()
                .filter_map(Erasure::of)
                .any(|erasure| evening.place_of(&erasure.game).is_some())
            {
                return Err(Refusal::AppealErased.into());
            }
            evening.append(Entry::Mend(Mend::Appeal, grounds.clone()), self.now())?;
        }
        Ok(())
    }
}
