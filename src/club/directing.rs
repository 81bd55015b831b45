//! What the operator decides about one game, and when that is refused.

use super::{Club, ClubError, Refusal};
use crate::bots::Bot;
use crate::json::composed;
use crate::log::{Change, Clock, Command, Fault, GameLog, Mark, Player, Ruling, Status, Verdict};
use crate::paper::Motion;
use crate::rules::Seat;
use crate::store::{Instruction, Outcome, StoreError, Version};
use crate::tournament::{DrawnRound, Evening};
use crate::written::{Reading, read_round};

impl Club {
    /// [`crate::store::Store::instruct`], at the club's time. It refuses a ruling that would count for
    /// nothing, or let people play on with cards that they may have seen.
    ///
    /// In a tournament that is run round by round, a decision without a command id is taken for a
    /// repeat if it is the same as the game's last one.
    pub fn instruct(&self, id: &str, instruction: &Instruction) -> Result<Outcome, ClubError> {
        let Instruction { change, command_id, .. } = instruction;
        let seat = if let Change::Sheet(mark) = change { mark.seat() } else { None };
        let command = command_id.clone().map(|id| Command { seat, id });
        self.store.step(|step| {
            let log = step.log(id)?;
            let is_known = command.as_ref().is_some_and(|it| log.revision_of(it).is_some());
            if change.is_decision() && !is_known {
                let evening = match log.header().commitment() {
                    Some(commitment) => step.read(&self.register, |it| it.under(commitment))??,
                    None => None,
                };
                let log = step.log(id)?;
                if command.is_none()
                    && evening.is_some()
                    && let Some(version) = repeated(log, change)
                {
                    return Ok(Outcome::Duplicate(version));
                }
                refusal(log, change, evening.as_deref())
                    .or_else(|| unreadable_evidence(log, change))
                    .map_or(Ok(()), Err)?;
            }
            let time = Some(self.now().saturating_add(self.lead_of(step.log(id)?)));
            Ok(step.instruct(id, &Instruction { time, ..instruction.clone() })?)
        })
    }

    /// The player for a [`Change::Substitute`]. The name of the seat's first player gives her the seat back.
    pub fn substitute(
        &self,
        id: &str,
        seat: Seat,
        name: Option<&str>,
        bot: Option<&Bot>,
    ) -> Result<Player, ClubError> {
        let name = name.map(|name| composed(name.trim()).into_owned());
        let first =
            self.store.read(id, |log| log.header().setup().players.get(seat.index()).cloned())?;
        match first.filter(|first| bot.is_none() && first.name == name) {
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
        (_, _, Some(evening)) if evening.is_closed() => Refusal::Closed,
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
            Change::Sheet(Mark::Propose { motion: Motion::Stop, .. }) | Change::Paper(_),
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
