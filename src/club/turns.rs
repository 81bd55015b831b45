//! The moves that no person makes: the bots' and the clock's.

use std::sync::PoisonError;

use rayon::prelude::*;

use super::{Club, ClubError, Refusal};
use crate::bots::{Bot, Decision, Turn};
use crate::log::{BotPin, GameLog, Origin, Player, RecordKind, Status};
use crate::store::{Filter, Mover, Outcome, Submission, Version};

const CACHED_BOTS: usize = 64;

/// A move that is due now.
pub(crate) struct Duty {
    pub(crate) turn: Turn,
    /// Whether it is the clock's, made for people whose time has run out.
    pub(crate) is_time_out: bool,
}

/// What a live game needs of its club.
pub(crate) enum Due {
    Now(Box<Duty>),
    /// At this time, unless somebody moves first.
    #[cfg_attr(not(feature = "server"), allow(dead_code, reason = "only the server keeps timers"))]
    At(u64),
    Nothing,
}

impl Club {
    /// The player to put in a seat that this bot is to play live. A bot that samples worlds gets a
    /// time budget, and a genome is stored, since an audit needs it.
    pub fn enlist(&self, bot: &Bot) -> Result<Player, ClubError> {
        self.keep_genome(bot)?;
        Ok(Player::bot(bot.clone().live().pin()))
    }

    /// [`Club::enlist`] for a game that has begun. In a tournament's game the bot gets no time budget.
    pub fn enlist_in(&self, id: &str, bot: &Bot) -> Result<Player, ClubError> {
        match self.store.read(id, |log| log.header().commitment())? {
            Some(_) => self.enter_bot(bot).map(Player::bot),
            None => self.enlist(bot),
        }
    }

    pub(super) fn keep_genome(&self, bot: &Bot) -> Result<(), ClubError> {
        bot.genome().map(|genome| self.store.add(&[], std::slice::from_ref(genome))).transpose()?;
        Ok(())
    }

    /// Makes the move that a live game waits for from its bots, or from its clock once the
    /// [deadline](Club::deadline) has passed, with the pin, the key and the receipt that an audit will
    /// ask for. It gives none if no such move is due, or if the game moved on meanwhile.
    pub fn play_bot(&self, id: &str) -> Result<Option<Version>, ClubError> {
        self.do_duty(id, || Some(self.now()))
    }

    fn do_duty(
        &self,
        id: &str,
        time: impl Fn() -> Option<u64>,
    ) -> Result<Option<Version>, ClubError> {
        let Due::Now(duty) = self.due(id)? else { return Ok(None) };
        self.commit(id, &duty, duty.turn.decide_with(|pin| self.bot(pin))?, time())
    }

    /// Plays out the running games of tournaments in which every seat is a bot's. `progress` is told
    /// how many running games there are, each time one is done with. It gives how many were played,
    /// and how many are left.
    pub fn play_bot_tables(
        &self,
        progress: impl Fn(usize) + Sync,
    ) -> Result<(usize, usize), ClubError> {
        let running = Filter { status: Some(Status::Running), ..Filter::default() };
        let running = self.store.list(&running, None, usize::MAX)?;
        let is_for_bots = |log: &GameLog| {
            log.header().commitment().is_some()
                && log.players().iter().all(|player| player.bot.is_some())
        };
        let played = running.par_iter().with_max_len(1).map(|game| {
            if self.store.read(&game.id, is_for_bots)? {
                // Without times, so that anyone who plays the games again gets the same heads.
                while self.do_duty(&game.id, || None)?.is_some() {}
            }
            progress(running.len());
            // In a database, a server may have taken the game over.
            Ok(usize::from(self.store.read(&game.id, GameLog::status)? != Status::Running))
        });
        let played = played.sum::<Result<usize, ClubError>>()?;
        Ok((played, running.len() - played))
    }

    /// A table pauses when all its people are away. In a tournament, one sleeper among bots must not hold up the room.
    fn keep_lone_table_going(&self, id: &str) -> Result<bool, ClubError> {
        let is_stuck = |log: &GameLog| {
            log.is_paused() && log.players().iter().filter(|it| it.bot.is_none()).count() == 1
        };
        if self.store.read(id, is_stuck)?
            && self.evening_of(id)?.is_some_and(|it| it.terms().clock.is_some())
        {
            return Ok(self.resume(id)?.is_some());
        }
        Ok(false)
    }

    pub(crate) fn due(&self, id: &str) -> Result<Due, ClubError> {
        match self.due_now(id)? {
            Due::Nothing if self.keep_lone_table_going(id)? => self.due_now(id),
            due => Ok(due),
        }
    }

    fn due_now(&self, id: &str) -> Result<Due, ClubError> {
        let found = self.store.read(id, |log| {
            let stand_in = || {
                let (wait, clock) = self.wait_in(log).zip(log.clock())?;
                let pin = wait.seat.map(|_| clock.stand_in.clone());
                Some((Turn::at(log, wait.seat.unwrap_or_default(), pin), Some(wait)))
            };
            Turn::of(log)
                .map(|turn| (turn, None))
                .or_else(stand_in)
                .filter(|_| log.header().origin() == Origin::Live)
        })?;
        let Some((turn, wait)) = found else { return Ok(Due::Nothing) };
        Ok(match wait.map(|wait| self.deadline_of(wait)).transpose()? {
            Some(deadline) if self.now() < deadline => Due::At(deadline),
            _ => Due::Now(Box::new(Duty { turn, is_time_out: wait.is_some() })),
        })
    }

    /// The expected head keeps a bot from moving twice, so it needs no command id.
    pub(crate) fn commit(
        &self,
        id: &str,
        duty: &Duty,
        decision: Decision,
        time: Option<u64>,
    ) -> Result<Option<Version>, ClubError> {
        let Turn { seat, revision, head, .. } = duty.turn;
        let mover = if duty.is_time_out { Mover::Clock } else { Mover::Seat { awake_since: 0 } };
        let submission = Submission {
            time,
            expected_head: Some(head),
            ..Submission::unnamed(seat, decision.action, revision, decision.receipt)
        };
        // The clock may have been set back since the time-out fell due.
        let lead = |log: &GameLog| {
            let due = log.timed_wait().filter(|_| duty.is_time_out).zip(time);
            self.lead_of(log)
                .max(due.map_or(0, |(wait, time)| wait.deadline().saturating_sub(time)))
        };
        match self.store.submit_ahead(id, submission, mover, lead)? {
            Outcome::Applied(version) | Outcome::Duplicate(version) => Ok(Some(version)),
            Outcome::Conflict { .. } => Ok(None),
            Outcome::Illegal(illegal) => {
                Err(Refusal::failed(format!("the bot's move was refused: {illegal}")).into())
            }
        }
    }

    pub(crate) fn bot(&self, pin: &BotPin) -> Result<Bot, ClubError> {
        let known = || self.bots.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bot) = known().get(pin) {
            return Ok(bot.clone());
        }
        let records =
            if pin.has("genome") { self.store.records_of(RecordKind::Genome)? } else { Vec::new() };
        let (bot, mut known) = (Bot::from_pin(pin, &records)?, known());
        if known.len() == CACHED_BOTS {
            known.clear();
        }
        known.insert(pin.clone(), bot.clone());
        Ok(bot)
    }
}
