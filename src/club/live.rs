//! Live games, with the club's time on every entry, and their clocks.

use std::sync::atomic::Ordering;

use super::{Club, ClubError, Refusal};
use crate::bots::Bot;
use crate::deal::{Deals, Seed};
use crate::log::clock::Wait;
use crate::log::{Change, Clock, GameLog, Setup, Status};
use crate::paper::HouseRules;
use crate::store::{Instruction, Mover, Outcome, StoreError, Submission, Version};

impl Club {
    /// Starts a live game with a random key. A clock is its first entry, and starts at once.
    pub fn create_game(&self, setup: Setup, clock: Option<Clock>) -> Result<Version, ClubError> {
        Ok(self.store.create_game_at(setup, self.now(), clock.map(Change::Clock))?)
    }

    /// Starts a game that is played with real cards. Its players write on its sheet through [`Club::instruct`].
    pub fn create_paper_game(&self, setup: Setup, house: HouseRules) -> Result<Version, ClubError> {
        if setup.players.iter().any(|player| player.bot.is_some()) {
            return Err(Refusal::BotOnPaper.into());
        }
        Ok(self.store.create_game_at(
            Setup { deals: Deals::Given, ..setup },
            self.now(),
            Some(Change::Paper(house)),
        )?)
    }

    /// Starts another game for the table of one that is over, with its players, rules and clock, and gives
    /// its id. All who ask get the same game.
    pub fn play_again(&self, id: &str) -> Result<String, ClubError> {
        let old = self.store.log(id)?;
        if old.status() == Status::Running || old.header().commitment().is_some() {
            return Err(Refusal::CannotPlayAgain.into());
        }
        let id = hex::encode(&old.header().key.derive("again", 0).to_bytes()[..12]);
        let deals = Deals::Seeded(Seed::random().map_err(StoreError::no_entropy)?);
        let setup = Setup {
            id: id.clone(),
            rules: old.header().setup().rules,
            players: old.players().to_vec(),
            deals,
        };
        let created = match old.sheet() {
            Some(sheet) => self.create_paper_game(setup, sheet.house()),
            None => self.create_game(setup, old.clock().cloned()),
        };
        match created {
            Ok(_) | Err(ClubError::Store(StoreError::IdTaken(_))) => Ok(id),
            Err(error) => Err(error),
        }
    }

    /// A clock with no bank, whose stand-in is this bot. A genome is stored, since an audit needs it.
    pub fn clock(&self, move_ms: u32, stand_in: &Bot) -> Result<Clock, ClubError> {
        self.keep_genome(stand_in)?;
        Ok(Clock::new(move_ms, stand_in.pin()))
    }

    /// [`crate::store::Store::submit`], at the club's time. A move that is late counts, unless the
    /// stand-in's has landed: the expected revision lets only one of them through.
    pub fn submit(&self, id: &str, submission: &Submission) -> Result<Outcome, ClubError> {
        let time = self.now();
        // Only a move that draws on a bank is worth a question to the other servers.
        let draws = |log: &GameLog| log.timed_wait().is_some_and(|wait| wait.charge(time) > 0);
        if self.store.is_shared() && self.store.peek(id, draws).unwrap_or(true) {
            self.hear_of_restarts()?;
        }
        let mover = Mover::Seat { awake_since: self.awake_since.load(Ordering::SeqCst) };
        Ok(self.store.submit_as(
            id,
            Submission { time: Some(time), ..submission.clone() },
            mover,
        )?)
    }

    /// Starts the clock of a table that has paused, and gives none for any other. So any of its
    /// players may ask for it.
    pub fn resume(&self, id: &str) -> Result<Option<Version>, ClubError> {
        let paused_at = self.store.read(id, |log| log.is_paused().then(|| log.revision()))?;
        let resume = Instruction { expected_revision: paused_at, ..Change::Resume.into() };
        Ok(match paused_at.map(|_| self.instruct(id, &resume)).transpose()? {
            Some(Outcome::Applied(version)) => Some(version),
            _ => None,
        })
    }

    /// When the clock will move for the people that this game waits for, in milliseconds since 1970.
    /// Call [`Club::play_bot`] then.
    pub fn deadline(&self, id: &str) -> Result<Option<u64>, ClubError> {
        self.store.read(id, GameLog::timed_wait)?.map(|wait| self.deadline_of(wait)).transpose()
    }

    /// Gives every wait its whole time again from now, since nobody could move for a while. It writes
    /// no entry. On a database, call it when a program starts to serve; a folder's club begins so.
    pub fn restart_clocks(&self) -> Result<(), ClubError> {
        let now = self.now();
        self.awake_since.fetch_max(now, Ordering::SeqCst);
        Ok(self.store.restart_clocks(now)?)
    }

    pub(crate) fn deadline_of(&self, wait: Wait) -> Result<u64, ClubError> {
        Ok(Wait { since: wait.since.max(self.hear_of_restarts()?), ..wait }.deadline())
    }

    fn hear_of_restarts(&self) -> Result<u64, ClubError> {
        let theirs = self.store.clocks_restarted()?;
        Ok(self.awake_since.fetch_max(theirs, Ordering::SeqCst).max(theirs))
    }
}
