//! Live games: what a game server calls.

use super::backend::{Growth, Written};
use super::handle::until_not_overtaken;
use super::{Filter, Store, StoreError, lock};
use crate::deal::Seed;
use crate::engine::{Action, Illegal, Phase, View};
use crate::log::kinds::Author;
use crate::log::{
    Change, Command, Entry, Fault, GameLog, Hash, Header, Origin, Receipt, Setup, Status,
};
use crate::rules::Seat;

/// A point in a game's log. Whatever it stands for is durable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Version {
    /// The number of entries.
    pub revision: u64,
    /// The hash after the last of them.
    pub head: Hash,
}

impl Version {
    fn of(log: &GameLog) -> Version {
        Version { revision: log.revision(), head: log.head() }
    }
}

/// A seat's request to act.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submission {
    /// The seat that the caller has shown it may act for.
    pub seat: Seat,
    /// That seat's own action, or [`Action::Next`].
    pub action: Action,
    /// The revision that the action was chosen at.
    pub expected_revision: u64,
    /// Names the request, so that it is safe to repeat: 1 to 128 bytes, unique for this seat in this game.
    pub command_id: Option<String>,
    /// Who acts for the seat, if not its player.
    pub actor: Option<String>,
    /// The caller's time, in milliseconds since 1970.
    pub time: Option<u64>,
    /// The receipt of a bot's decision.
    pub receipt: Option<Receipt>,
}

impl Submission {
    /// A request with a command id, and nothing optional.
    pub fn new(
        seat: Seat,
        action: Action,
        expected_revision: u64,
        command_id: impl Into<String>,
    ) -> Submission {
        Submission {
            seat,
            action,
            expected_revision,
            command_id: Some(command_id.into()),
            actor: None,
            time: None,
            receipt: None,
        }
    }

    /// A request that is never repeated.
    #[cfg(feature = "club")]
    pub(crate) fn unnamed(
        seat: Seat,
        action: Action,
        revision: u64,
        receipt: Option<Receipt>,
    ) -> Submission {
        Submission { command_id: None, receipt, ..Submission::new(seat, action, revision, "") }
    }
}

/// The answer to a [`Submission`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub enum Outcome {
    /// The action is in the log, durably.
    Applied(Version),
    /// This command was applied before, and this was the answer then.
    Duplicate(Version),
    /// The game has moved on. Nothing was stored.
    #[non_exhaustive]
    Conflict {
        /// The game's revision now.
        revision: u64,
    },
    /// The rules refuse the action. Nothing was stored.
    Illegal(Illegal),
}

impl Store {
    /// Starts a live game with a random key. Give it `Deals::Seeded(Seed::random()?)`.
    pub fn create_game(&self, setup: Setup) -> Result<Version, StoreError> {
        let key = Seed::random().map_err(StoreError::no_entropy)?;
        let log = GameLog::new(Header::live(setup, key)).map_err(StoreError::Refused)?;
        match self.add(std::slice::from_ref(&log), &[])?[..] {
            [super::Added::New] => Ok(Version::of(&log)),
            _ => Err(StoreError::IdTaken(log.id().to_owned())),
        }
    }

    /// Applies a seat's action, if the game is at the expected revision.
    ///
    /// After [`StoreError::Io`] the action may or may not be stored. Submit it again, and it is
    /// applied once. A folder must be opened anew first.
    pub fn submit(&self, id: &str, submission: &Submission) -> Result<Outcome, StoreError> {
        self.submit_in(id, submission, &[Origin::Live])
    }

    /// [`Store::submit`], for games of these origins.
    pub(crate) fn submit_in(
        &self,
        id: &str,
        submission: &Submission,
        origins: &[Origin],
    ) -> Result<Outcome, StoreError> {
        let Submission { seat, action, expected_revision, command_id, actor, time, receipt } =
            submission.clone();
        // Before any rule is tried, since a refusal would tell of the other seat's hand.
        if action.seat().is_some_and(|named| named != seat) {
            return Err(StoreError::WrongSeat);
        }
        let command = command_id.map(|id| Command { seat: Some(seat), id });
        let entry = Entry { change: Change::Action(action), actor, time, command, receipt };
        self.update(id, |log| {
            if let Some(version) = first_answer(log, &entry)? {
                return Ok(Outcome::Duplicate(version));
            }
            if log.revision() != expected_revision {
                return Ok(Outcome::Conflict { revision: log.revision() });
            }
            if seat.index() >= log.players().len() {
                return Err(StoreError::WrongSeat);
            }
            require_origin(log, origins)?;
            match log.append(&entry) {
                Ok(_) => Ok(Outcome::Applied(Version::of(log))),
                Err(Fault::Illegal { illegal, .. }) => Ok(Outcome::Illegal(illegal)),
                Err(Fault::Ended) => {
                    Ok(Outcome::Illegal(Illegal::WrongPhase { phase: Phase::Finished }))
                }
                Err(fault) => Err(StoreError::Refused(fault)),
            }
        })
    }

    /// Appends what the operator decides: a given deal, a change of player or a ruling. Moves go
    /// through [`Store::submit`].
    pub fn append(&self, id: &str, change: Change) -> Result<Version, StoreError> {
        self.append_entry(id, change.into())
    }

    /// Like [`Store::append`], but safe to repeat: a command id that the operator has used for this
    /// change gets its first answer.
    pub fn append_once(
        &self,
        id: &str,
        change: Change,
        command_id: &str,
    ) -> Result<Version, StoreError> {
        let command = Some(Command { seat: None, id: command_id.to_owned() });
        self.append_entry(id, Entry { command, ..change.into() })
    }

    fn append_entry(&self, id: &str, entry: Entry) -> Result<Version, StoreError> {
        self.update(id, |log| {
            if let Some(version) = first_answer(log, &entry)? {
                return Ok(version);
            }
            match entry.change.author() {
                Author::Seat => return Err(StoreError::WrongSeat),
                Author::Dealer => require_origin(log, &[Origin::Live])?,
                Author::Operator => {}
            }
            log.append(&entry).map(|_| Version::of(log)).map_err(StoreError::Refused)
        })
    }

    /// Ends a running game unfinished. Its log stays.
    pub fn abandon(&self, id: &str, reason: &str) -> Result<Version, StoreError> {
        self.append(id, Change::Abandon { reason: reason.to_owned() })
    }

    /// What a seat, or with none a spectator, knows of the game now. Once it is abandoned or voided,
    /// it is nobody's turn.
    pub fn view(&self, id: &str, seat: Option<Seat>) -> Result<(View, Version), StoreError> {
        self.read(id, |log| (log.view(seat), Version::of(log)))
    }

    /// Whether a game of this one's duplicate group is still running. Until none is, show its log,
    /// events and views to nobody but its own seats: other tables are playing the same cards.
    pub fn withholds(&self, id: &str) -> Result<bool, StoreError> {
        let group = self.read(id, |log| log.header().group().map(str::to_owned))?;
        Ok(group.is_some()
            && !self
                .list(&Filter { group, status: Some(Status::Running), player: None }, None, 1)?
                .is_empty())
    }

    /// Stores whatever `change` appends. The game stays locked until then, so nobody sees it sooner.
    fn update<T>(
        &self,
        id: &str,
        change: impl Fn(&mut GameLog) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let slot = self.0.cache.slot(id);
        let mut cached = lock(&slot.log);
        // A move is first tried on the game as we know it, since the write finds out if that is old.
        let mut may_be_old = self.is_shared() && cached.is_some();
        until_not_overtaken(|| {
            let is_guess = std::mem::take(&mut may_be_old);
            if !is_guess {
                self.current(id, &mut cached)?;
            }
            // Out of the cache meanwhile, so that a failure leaves nothing there that is not stored.
            let mut log = cached.take().expect("the game was just read");
            let stored = log.revision();
            let answer = change(&mut log);
            let has_grown = log.revision() > stored;
            if has_grown {
                let growth = Growth { log: &log, stored: Some(stored) };
                if self.0.backend.write(&[growth], &[], None)? == Written::Overtaken {
                    return Ok(None);
                }
                self.0.watchers.wake(id);
            }
            *cached = Some(log);
            if is_guess && !has_grown { Ok(None) } else { answer.map(Some) }
        })
    }
}

/// The version that an entry's command led to, if it was applied before.
fn first_answer(log: &GameLog, entry: &Entry) -> Result<Option<Version>, StoreError> {
    let Some(command) = &entry.command else { return Ok(None) };
    let Some(revision) = log.revision_of(command) else { return Ok(None) };
    let (first, head) =
        log.entries_after(revision - 1).next().expect("a command is that of an entry");
    match first.change == entry.change {
        true => Ok(Some(Version { revision, head })),
        false => Err(StoreError::Refused(Fault::CommandReused(command.id.clone()))),
    }
}

/// The key of a game that is not live follows from its header, and its seed is no secret.
fn require_origin(log: &GameLog, origins: &[Origin]) -> Result<(), StoreError> {
    if origins.contains(&log.header().origin()) {
        Ok(())
    } else {
        Err(StoreError::NotLive(log.id().to_owned()))
    }
}
