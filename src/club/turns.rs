//! The bots' moves in stored games.

use std::sync::PoisonError;

use rayon::prelude::*;

use super::{Club, ClubError};
use crate::bots::{Bot, Decision, Turn};
use crate::log::{BotPin, GameLog, Origin, Player, RecordKind, Status};
use crate::store::{Filter, Outcome, Submission, Version};

const CACHED_BOTS: usize = 64;

impl Club {
    /// The player to put in a seat that this bot is to play live. A bot that samples worlds gets a
    /// time budget, and a genome is stored, since an audit needs it.
    pub fn enlist(&self, bot: &Bot) -> Result<Player, ClubError> {
        if let Some(genome) = bot.genome() {
            self.store.add(&[], std::slice::from_ref(genome))?;
        }
        Ok(Player::bot(bot.clone().live().pin()))
    }

    /// Makes the move that a live game waits for from its bots, with the pin, the key and the receipt
    /// that an audit will ask for. It gives none if no such move is due, or if the game moved on meanwhile.
    pub fn play_bot(&self, id: &str) -> Result<Option<Version>, ClubError> {
        let Some(turn) = self.turn(id)? else { return Ok(None) };
        self.commit(id, &turn, turn.decide_with(|pin| self.bot(pin))?)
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
                while self.play_bot(&game.id)?.is_some() {}
            }
            progress(running.len());
            // In a database, a server may have taken the game over.
            Ok(usize::from(self.store.read(&game.id, GameLog::status)? != Status::Running))
        });
        let played = played.sum::<Result<usize, ClubError>>()?;
        Ok((played, running.len() - played))
    }

    pub(crate) fn turn(&self, id: &str) -> Result<Option<Turn>, ClubError> {
        let due = |log: &GameLog| Turn::of(log).filter(|_| log.header().origin() == Origin::Live);
        Ok(self.store.read(id, due)?)
    }

    /// The expected revision keeps a bot from moving twice, so it needs no command id.
    pub(crate) fn commit(
        &self,
        id: &str,
        turn: &Turn,
        decision: Decision,
    ) -> Result<Option<Version>, ClubError> {
        match self.store.submit(
            id,
            &Submission::unnamed(turn.seat, decision.action, turn.revision, decision.receipt),
        )? {
            Outcome::Applied(version) | Outcome::Duplicate(version) => Ok(Some(version)),
            Outcome::Conflict { .. } => Ok(None),
            Outcome::Illegal(illegal) => {
                Err(ClubError::Refused(format!("the bot's move was refused: {illegal}")))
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
