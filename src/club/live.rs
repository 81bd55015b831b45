//! Live games, with the club's time on every entry, and their clocks.

use std::sync::atomic::Ordering;

use super::{Club, ClubError, Refusal};
use crate::bots::Bot;
use crate::deal::Deals;
use crate::log::clock::Wait;
use crate::log::{Change, Clock, GameLog, Setup};
use crate::paper::HouseRules;
use crate::store::{Instruction, Mover, Outcome, Submission, Version};

impl Club {
    /// Starts a live game with a random key. A clock is its first entry, and starts at once.
    pub fn create_game(&self, setup: Setup, clock: Option<Clock>) -> Result<Version, ClubError> {
        Ok(self.store.create_game_at(setup, self.now(), clock.map(Change::Clock))?)
    }

    /// [`Club::create_game`], for a seed that the caller chose. It is refused if any game of the store is
    /// dealt from it, or if it was given before, also for a game that has since been erased.
    #[cfg(feature = "server")]
    pub(crate) fn create_game_from_given_seed(
        &self,
        setup: Setup,
        clock: Option<Clock>,
    ) -> Result<Version, ClubError> {
        let log = crate::store::new_game(setup, self.now(), clock.map(Change::Clock))?;
        match self.store.create_unless_seed_used(&log)? {
            true => Ok(Version::of(&log)),
            false => Err(Refusal::SeedUsed.into()),
        }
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
        // Her bank does not pay for the time that her page spent on the others' moves either.
        let shown = |log: &GameLog| {
            let (wait, grace) = (log.timed_wait()?, self.grace_ms(log));
            (grace > 0).then(|| time.min(wait.since.saturating_add(grace)))
        };
        let shown = self.store.peek(id, shown).flatten().unwrap_or(0);
        let mover = Mover::Seat { awake_since: self.awake_since().max(shown) };
        Ok(self.store.submit_ahead(
            id,
            Submission { time: Some(time), ..submission.clone() },
            mover,
            |log| self.lead_of(log),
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
        self.store.read(id, |log| self.wait_in(log))?.map(|wait| self.deadline_of(wait)).transpose()
    }

    /// Gives every wait its whole time again from now, since nobody could move for a while. It writes
    /// no entry. On a database, call it when a program starts to serve; a folder's club begins so.
    pub fn restart_clocks(&self) -> Result<(), ClubError> {
        let now = self.now();
        self.awake_since.store(now, Ordering::SeqCst);
        Ok(self.store.restart_clocks(now)?)
    }

    /// The wait that a game's clock is timing, with the grace for a page.
    pub(crate) fn wait_in(&self, log: &GameLog) -> Option<Wait> {
        log.timed_wait().map(|wait| Wait { free_ms: wait.free_ms + self.grace_ms(log), ..wait })
    }

    /// Without a server there are no pages.
    #[cfg(not(feature = "server"))]
    fn grace_ms(&self, _: &GameLog) -> u64 {
        0
    }

    pub(crate) fn deadline_of(&self, wait: Wait) -> Result<u64, ClubError> {
        Ok(Wait { since: self.as_past(wait.since).max(self.hear_of_restarts()?), ..wait }
            .deadline())
    }

    fn hear_of_restarts(&self) -> Result<u64, ClubError> {
        let theirs = self.as_past(self.store.clocks_restarted()?);
        self.awake_since.fetch_max(theirs, Ordering::SeqCst);
        Ok(self.awake_since().max(theirs))
    }

    fn awake_since(&self) -> u64 {
        self.as_past(self.awake_since.load(Ordering::SeqCst))
    }
}

#[cfg(all(test, feature = "server"))]
mod tests {
    use super::*;
    use crate::deal::Seed;
    use crate::log::Header;
    use crate::rules::Rules;
    use crate::store::{Store, erase};

    #[test]
    fn a_given_seed_deals_one_game_whatever_became_of_it() {
        let folder = tempfile::tempdir().unwrap();
        let location = folder.path();
        let open = || Club::new(Store::open_or_create(location).unwrap());
        let seeds = [1, 2, 3].map(|number| Deals::Seeded(Seed::for_simulation(number)));
        let setup = |id: &str, deals| Setup::new(id, Rules::STANDARD, deals);
        let give = |club: &Club, id: &str, deals| {
            let created = club.create_game_from_given_seed(setup(id, deals), None);
            created.map(drop).map_err(|error| Refusal::from(error).reason())
        };

        let club = open();
        club.create_game(setup("older", seeds[0]), None).unwrap();
        let imported = GameLog::new(Header::simulated(setup("imported", Deals::Original(7))));
        club.store().add(&[imported.unwrap()], &[]).unwrap();
        assert_eq!(give(&club, "gone", seeds[1]), Ok(()));
        assert_eq!(give(&club, "gone", seeds[1]), Err("id-taken"));
        assert_eq!(give(&club, "new", seeds[0]), Err("seed-used"));
        drop(club);
        erase(location, "gone", "asked").unwrap();

        let club = &open();
        for deals in [seeds[0], seeds[1], Deals::Original(7)] {
            assert_eq!(give(club, "new", deals), Err("seed-used"));
        }
        assert_eq!(give(club, "gone", seeds[2]), Err("id-taken"));
        let racing = std::thread::scope(|scope| {
            let threads = ["a", "b", "c"].map(|id| scope.spawn(move || give(club, id, seeds[2])));
            threads.map(|thread| thread.join().unwrap())
        });
        assert_eq!(racing.iter().filter(|answer| **answer == Err("seed-used")).count(), 2);
    }
}
