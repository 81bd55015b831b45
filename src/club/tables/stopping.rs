//! A table agrees to stop. Each wish is a record of the club's, and the last one ends the game by a ruling.

use super::away_from;
use crate::club::{Club, Refusal};
use crate::log::{Change, GameLog, Ruling, Status, Verdict};
use crate::rules::Seat;

impl Club {
    /// `wants` false says no, which drops everybody's wish.
    pub(in crate::club) fn wish_to_stop(
        &self,
        id: &str,
        seat: Seat,
        wants: bool,
    ) -> Result<(), Refusal> {
        // One who has left her seat for a while still has a say.
        let people = |log: &GameLog| {
            let is_persons = |&seat: &Seat| {
                log.players()[seat.index()].bot.is_none() || away_from(log, seat).is_some()
            };
            Vec::from_iter(log.header().setup().rules.seats().filter(is_persons))
        };
        let (people, status, is_drawn, revision) = self.store.read(id, |log| {
            (people(log), log.status(), log.header().commitment().is_some(), log.revision())
        })?;
        if is_drawn {
            return Err(Refusal::NeedsRuling);
        }
        if status != Status::Running {
            return Ok(());
        }
        self.note_wish_to_stop(id, wants.then_some(seat))?;
        let wishing = self.wishing_to_stop(id)?;
        if wants && people.iter().all(|seat| wishing.contains(seat)) {
            let ruling = Ruling::new(Verdict::End, "the table", "all the players agreed to stop");
            // Two who agree at the same moment end it once.
            let once = Some(format!("the table stops at {revision}"));
            let end =
                crate::store::Instruction { command_id: once, ..Change::Ruling(ruling).into() };
            let _ = self.instruct(id, &end)?;
        }
        Ok(())
    }
}
