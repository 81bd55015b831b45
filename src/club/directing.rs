//! What the operator decides about one game, and when that is refused.

use std::sync::Arc;

use super::{Club, ClubError, Refusal};
use crate::bots::Bot;
use crate::json::composed;
use crate::log::{Change, Clock, Command, Fault, GameLog, Mark, Player, Ruling, Status, Verdict};
use crate::paper::Motion;
use crate::rules::Seat;
use crate::store::{Instruction, Outcome, Step, StoreError, Version};
use crate::tournament::{DrawnRound, Evening, Grounds};
use crate::written::{Reading, read_round};

impl Club {
    /// [`crate::store::Store::instruct`], at the club's time. It refuses a ruling that would count for
    /// nothing, or let people play on with cards that they may have seen.
    ///
    /// In a tournament that is run round by round, a decision without a command id is taken for a
    /// repeat if it is the same as the game's last one.
    pub fn instruct(&self, id: &str, instruction: &Instruction) -> Result<Outcome, ClubError> {
        self.decide_in_step(id, instruction, false)
    }

    /// [`Club::instruct`] for a ruling on a tournament that may be closed. That closing is then set aside, and
    /// the standings are final again after the next [`super::Desk::close`].
    pub fn appeal(&self, id: &str, instruction: &Instruction) -> Result<Outcome, ClubError> {
        self.decide_in_step(id, instruction, true)
    }

    fn decide_in_step(
        &self,
        id: &str,
        instruction: &Instruction,
        is_appeal: bool,
    ) -> Result<Outcome, ClubError> {
        let Instruction { change, command_id, .. } = instruction;
        let seat = if let Change::Sheet(mark) = change { mark.seat() } else { None };
        let command = command_id.clone().map(|id| Command { seat, id });
        self.store.step(|step| {
            let log = step.log(id)?;
            let is_known = command.as_ref().is_some_and(|it| log.revision_of(it).is_some());
            let timed = Instruction {
                time: Some(self.now().saturating_add(self.lead_of(log))),
                ..instruction.clone()
            };
            if !change.is_decision() || is_known {
                return Ok(step.instruct(id, &timed)?);
            }
            let evening = match log.header().commitment() {
                Some(commitment) => step.read(&self.evenings, |it| it.under(commitment))??,
                None => None,
            };
            let log = step.log(id)?;
            if let Some(version) =
                repeated(log, change).filter(|_| command.is_none() && evening.is_some())
            {
                return Ok(Outcome::Duplicate(version));
            }
            let is_ruling = matches!(change, Change::Ruling(_));
            if evening.as_ref().is_some_and(|evening| evening.has_ended())
                && !(is_appeal && is_ruling)
            {
                return Err(Refusal::Closed.into());
            }
            refusal(log, change, evening.as_deref())
                .or_else(|| unreadable_evidence(log, change))
                .map_or(Ok(()), Err)?;
            match evening.filter(|evening| {
                evening.has_ended() || matches!(change, Change::Substitute { .. })
            }) {
                Some(evening) => self.decide_with(Arc::unwrap_or_clone(evening), step, id, &timed),
                None => Ok(step.instruct(id, &timed)?),
            }
        })
    }

    /// A decision that the tournament's own log must tell of too.
    fn decide_with(
        &self,
        mut evening: Evening,
        step: &mut Step<'_>,
        id: &str,
        instruction: &Instruction,
    ) -> Result<Outcome, ClubError> {
        let stored = evening.records().len();
        let member = match &instruction.change {
            Change::Substitute { player, .. } => self.standing_in(&evening, step, player)?,
            _ => None,
        };
        let outcome = step.instruct_unless_closed(id, instruction, false)?;
        match (&instruction.change, &outcome) {
            (&Change::Substitute { seat, .. }, _) => {
                self.hand_over(&mut evening, step, (id, seat), (member, &outcome))?
            }
            (Change::Ruling(Ruling { by, why, .. }), Outcome::Applied(_)) => {
                self.admit_appeal(&mut evening, true, &Grounds::new(by, why))?
            }
            _ => {}
        }
        step.add(Vec::new(), evening.records()[stored..].to_vec());
        Ok(outcome)
    }

    /// The player for a [`Change::Substitute`]. The name of the seat's first player gives her the seat back. The
    /// id or the name of one who has checked in to the game's tournament means her, and her link then leads to the seat.
    pub fn substitute(
        &self,
        id: &str,
        seat: Seat,
        name: Option<&str>,
        bot: Option<&Bot>,
    ) -> Result<Player, ClubError> {
        let mut name = name.map(|name| composed(name.trim()).into_owned());
        let first =
            self.store.read(id, |log| log.header().setup().players.get(seat.index()).cloned())?;
        let mut is_first = first.as_ref().is_some_and(|first| first.name == name);
        let evening = self.evening_of(id)?;
        if let Some((evening, text)) = evening.as_ref().zip(name.as_deref())
            && evening.members_called(text).is_empty()
        {
            name = self.nickname_for(text)?.or(name);
        }
        if let Some((evening, text)) =
            evening.zip(name.as_deref()).filter(|_| bot.is_none() && !is_first)
            && !evening.members_called(text).is_empty()
        {
            let member = evening.member_called(text)?;
            is_first = evening.tables().any(|table| {
                table.game == id && table.seats.get(seat.index()) == Some(&Some(member))
            });
            name = Some(evening.labels().swap_remove(member));
        }
        match first.filter(|_| bot.is_none() && is_first) {
            Some(first) => Ok(first),
            None => Ok(Player { name, bot: bot.map(|bot| self.enter_bot(bot)).transpose()? }),
        }
    }

    /// Whether undoing a ruling could set this game's cards in play again, here or at another table.
    /// Until it cannot, show its log to no player.
    pub fn may_resume(&self, id: &str) -> Result<bool, ClubError> {
        let Some(evening) = self.evening_of(id)? else { return Ok(false) };
        let Some(round) = open_round(&evening, id) else { return Ok(false) };
        let is_shared = self.store.read(id, |log| log.header().group().is_some())?;
        for table in round.tables.iter().filter(|table| is_shared || table.game == id) {
            match self.store.read(&table.game, GameLog::is_suspended) {
                Ok(false) | Err(StoreError::Erased(_)) => {}
                answer => return Ok(answer?),
            }
        }
        Ok(false)
    }
}

/// The game's round, unless the evening has gone on from it.
fn open_round<'a>(evening: &'a Evening, id: &str) -> Option<&'a DrawnRound> {
    evening.present_round().filter(|round| round.tables.iter().any(|table| table.game == id))
}

fn is_replaced_final(evening: &Evening, id: &str) -> bool {
    let round = evening.rounds().iter().find(|round| round.is_final && round.tables[0].game == id);
    round.is_some_and(|round| evening.call_of(round.number as usize + 1).is_some())
}

fn repeated(log: &GameLog, change: &Change) -> Option<Version> {
    let is_signed =
        |change: &Change| matches!(change, Change::Ruling(_) | Change::Substitute { .. });
    let entries = is_signed(change).then(|| log.entries())?;
    let decisions = entries.zip(1..).filter(|((entry, _), _)| is_signed(&entry.change));
    let ((last, head), revision) = decisions.last()?;
    (last.change == *change).then_some(Version { revision, head })
}

/// A typed round may break the rules, but it must be one.
fn unreadable_evidence(log: &GameLog, change: &Change) -> Option<Refusal> {
    let Change::Ruling(Ruling { evidence: Some(text), .. }) = change else { return None };
    let reading = Reading { rules: log.header().setup().rules, ..Reading::default() };
    let (fault, line) = read_round(text.as_bytes(), "evidence", &reading)
        .faults
        .into_iter()
        .find(|(fault, _)| !matches!(fault, Fault::Illegal { .. }))?;
    Some(Refusal::BadEvidence { line: line.unwrap_or(1), cause: fault.to_string() })
}

fn refusal(log: &GameLog, change: &Change, evening: Option<&Evening>) -> Option<Refusal> {
    let verdict =
        if let Change::Ruling(Ruling { verdict, .. }) = change { Some(*verdict) } else { None };
    let resumes = || {
        let trial = (log.status() != Status::Running).then(|| log.clone());
        trial.is_some_and(|mut trial| {
            trial.append(&change.clone().into()).is_ok() && trial.status() == Status::Running
        })
    };
    Some(match (change, verdict, evening) {
        (_, Some(Verdict::Undo { .. }), Some(evening))
            if log.status() == Status::Voided && is_replaced_final(evening, log.id()) =>
        {
            Refusal::FinalReplaced
        }
        (_, Some(Verdict::Adjust { .. } | Verdict::Absent { .. }), _)
            if log.status() == Status::Voided =>
        {
            Refusal::GameVoid
        }
        (_, Some(Verdict::Undo { .. }), None) if resumes() => Refusal::CardsShown,
        (_, Some(Verdict::Undo { .. }), Some(evening))
            if open_round(evening, log.id()).is_none() && resumes() =>
        {
            Refusal::RoundGone
        }
        (Change::Sheet(_), _, Some(evening)) | (_, Some(Verdict::Round { .. }), Some(evening))
            if open_round(evening, log.id()).is_none() && resumes() =>
        {
            Refusal::LeftUnfinished
        }
        (
            Change::Sheet(
                Mark::Propose { motion: Motion::Stop, .. }
                | Mark::Keep { motion: Motion::Stop, .. },
            )
            | Change::Paper(_),
            _,
            Some(_),
        ) => Refusal::NeedsRuling,
        (_, Some(Verdict::Paper), _) if log.players().iter().any(|player| player.bot.is_some()) => {
            Refusal::BotAtPaperTable
        }
        (Change::Player { player, .. } | Change::Substitute { player, .. }, _, _)
            if player.bot.is_some() && log.sheet().is_some() =>
        {
            Refusal::BotOnPaper
        }
        (Change::Player { .. }, _, Some(_)) => Refusal::NeedsSubstitution,
        (Change::Abandon { .. }, _, Some(_)) => Refusal::NoAbandoning,
        (
            Change::Player { player: Player { bot: Some(bot), .. }, .. }
            | Change::Substitute { player: Player { bot: Some(bot), .. }, .. }
            | Change::Clock(Clock { stand_in: bot, .. }),
            _,
            _,
        ) if log.header().commitment().is_some() && !bot.does_fixed_work() => Refusal::BotSteerable,
        _ => return None,
    })
}
