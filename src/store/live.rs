//! Live games: what a game server calls.

use super::backend::{Basis, Growth, Written};
use super::handle::until_not_overtaken;
use super::step::Step;
use super::{Instruction, Outcome, Store, StoreError, Submission, Version, lock, wall_time};
use crate::deal::Seed;
use crate::engine::{Illegal, Phase, View};
use crate::log::kinds::{Author, Effect};
use crate::log::{Change, Command, Entry, Fault, GameLog, Hash, Header, Origin, Setup, Signed};
use crate::rules::Seat;

/// Who makes a submitted move.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "the club and the command make the others")
)]
pub(crate) enum Mover {
    /// Its seat, which is not charged for any time before this one: nobody was serving then.
    Seat {
        awake_since: u64,
    },
    /// Its seat, in a game for practice. That may be a simulated one, whose seed the player chose.
    Practising,
    Clock,
}

impl Store {
    /// Starts a live game with a random key. Give it `Deals::Seeded(Seed::random()?)`.
    pub fn create_game(&self, setup: Setup) -> Result<Version, StoreError> {
        self.create_game_at(setup, wall_time(), None)
    }

    /// The game and its opening entry are stored together.
    pub(crate) fn create_game_at(
        &self,
        setup: Setup,
        time: u64,
        opening: Option<Change>,
    ) -> Result<Version, StoreError> {
        let log = new_game(setup, time, opening)?;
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
        self.submit_as(id, submission.clone(), Mover::Seat { awake_since: 0 })
    }

    pub(crate) fn submit_as(
        &self,
        id: &str,
        submission: Submission,
        mover: Mover,
    ) -> Result<Outcome, StoreError> {
        self.submit_ahead(id, submission, mover, |_| 0)
    }

    /// `lead` tells by how much the game's own time is ahead of the submission's and the mover's.
    pub(crate) fn submit_ahead(
        &self,
        id: &str,
        submission: Submission,
        mover: Mover,
        lead: impl Fn(&GameLog) -> u64,
    ) -> Result<Outcome, StoreError> {
        let Submission {
            seat,
            action,
            expected_revision,
            expected_head,
            command_id,
            actor,
            time,
            receipt,
            signature,
        } = submission;
        // Before any rule is tried, since a refusal would tell of the other seat's hand.
        if action.seat().is_some_and(|named| named != seat) {
            return Err(StoreError::WrongSeat);
        }
        let command = command_id.map(|id| Command { seat: Some(seat), id });
        let change =
            if mover == Mover::Clock { Change::TimedOut(action) } else { Change::Action(action) };
        let signed =
            signature.map(|signature| Box::new(Signed { revision: expected_revision, signature }));
        let entry = Entry { change, actor, time, command, receipt, signed };
        self.update(id, |log| {
            if let Some(answer) = settled(log, &entry, Some(expected_revision), expected_head)? {
                return Ok(answer);
            }
            if seat.index() >= log.players().len() {
                return Err(StoreError::WrongSeat);
            }
            if (mover, log.header().origin()) != (Mover::Practising, Origin::Simulated) {
                require_live(log)?;
            }
            log.check_signature(&entry).map_err(StoreError::Refused)?;
            let (mut entry, lead) = (timed(log, &entry), lead(log));
            entry.time = entry.time.map(|time| time.saturating_add(lead));
            if let Mover::Seat { awake_since } = mover {
                restart_wait_after_outage(log, &entry, awake_since.saturating_add(lead))?;
            }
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

    /// Appends what the operator decides, or what a seat writes on a score sheet. Moves go through [`Store::submit`].
    /// Nothing can be decided about a game whose tournament is closed.
    pub fn instruct(&self, id: &str, instruction: &Instruction) -> Result<Outcome, StoreError> {
        self.step(|step| step.instruct(id, instruction))
    }

    /// [`Store::instruct`], at whatever revision the game is.
    pub fn append(&self, id: &str, change: Change) -> Result<Version, StoreError> {
        self.instruct(id, &change.into()).map(version_of)
    }

    /// Like [`Store::append`], but safe to repeat: a command id that the operator has used for this
    /// change gets its first answer.
    pub fn append_once(
        &self,
        id: &str,
        change: Change,
        command_id: &str,
    ) -> Result<Version, StoreError> {
        self.instruct(id, &Instruction { command_id: Some(command_id.into()), ..change.into() })
            .map(version_of)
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

    /// Whether a game of this one's duplicate group is running, or is stopped and may yet play on. Until
    /// none is, show its log, events and views to nobody but its own seats: other tables have the same cards.
    pub fn withholds(&self, id: &str) -> Result<bool, StoreError> {
        let group = self.read(id, |log| log.header().group().map(str::to_owned))?;
        group.map_or(Ok(false), |group| self.withholds_group(&group))
    }

    pub(super) fn withholds_group(&self, group: &str) -> Result<bool, StoreError> {
        let may_resume = self.0.progress.read(self, |progress| progress.may_resume(group))?;
        self.0.backend.is_playing(group, may_resume)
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
                if self.write(&[growth], &[], Basis::default())? == Written::Overtaken {
                    return Ok(None);
                }
            }
            *cached = Some(log);
            if is_guess && !has_grown { Ok(None) } else { answer.map(Some) }
        })
    }
}

impl Step<'_> {
    /// [`Store::instruct`], as a part of this step.
    pub(crate) fn instruct(
        &mut self,
        id: &str,
        instruction: &Instruction,
    ) -> Result<Outcome, StoreError> {
        self.instruct_unless_closed(id, instruction, true)
    }

    /// A club that has logged an appeal may rule on a tournament that was closed.
    pub(crate) fn instruct_unless_closed(
        &mut self,
        id: &str,
        instruction: &Instruction,
        heeds_closing: bool,
    ) -> Result<Outcome, StoreError> {
        let Instruction {
            change,
            expected_revision,
            expected_head,
            command_id,
            time,
            actor,
            signature,
        } = instruction.clone();
        let seat = if let Author::Scorer(seat) = change.author() { Some(seat) } else { None };
        let command = command_id.map(|id| Command { seat, id });
        let signed = expected_revision
            .zip(signature)
            .map(|(revision, signature)| Box::new(Signed { revision, signature }));
        let (entry, store) = (Entry { command, time, actor, signed, ..change.into() }, self.store);
        let log = self.log(id)?;
        if let Some(answer) = settled(log, &entry, expected_revision, expected_head)? {
            return Ok(answer);
        }
        match entry.change.author() {
            Author::Seat | Author::Clock => return Err(StoreError::WrongSeat),
            Author::Dealer | Author::Scorer(_) => require_live(log)?,
            Author::Operator => {}
        }
        log.check_signature(&entry).map_err(StoreError::Refused)?;
        log.admit_proposal(&entry.change).map_err(StoreError::Refused)?;
        if let Some(commitment) =
            log.header().commitment().filter(|_| heeds_closing && entry.change.is_decision())
            && self.read(&store.0.progress, |progress| progress.is_closed(commitment))?
        {
            return Err(StoreError::TournamentClosed(id.to_owned()));
        }
        self.change(id, |log| {
            log.append(&timed(log, &entry)).map_err(StoreError::Refused)?;
            Ok(Outcome::Applied(Version::of(log)))
        })
    }
}

/// A live game with a random key, and its opening entry.
pub(crate) fn new_game(
    setup: Setup,
    time: u64,
    opening: Option<Change>,
) -> Result<GameLog, StoreError> {
    let key = Seed::random().map_err(StoreError::no_entropy)?;
    let mut log = GameLog::new(Header::live(setup, key)).map_err(StoreError::Refused)?;
    log.created = Some(time);
    if let Some(change) = opening {
        log.append(&Entry { time: Some(time), ..change.into() }).map_err(StoreError::Refused)?;
    }
    Ok(log)
}

impl Change {
    /// Whether it can change who plays a game, how, or what it counts for.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(crate) fn is_decision(&self) -> bool {
        match self.effect() {
            Effect::Seat(..)
            | Effect::Rule(_)
            | Effect::End(_)
            | Effect::SetClock(_)
            | Effect::Paper(_)
            | Effect::Mark(_) => true,
            Effect::Move(_)
            | Effect::TimeOut(_)
            | Effect::Deal(_)
            | Effect::Resume
            | Effect::Revoke(_)
            | Effect::Shown
            | Effect::Chance(_)
            | Effect::Key(..) => false,
        }
    }
}

fn version_of(outcome: Outcome) -> Version {
    match outcome {
        Outcome::Applied(version) | Outcome::Duplicate(version) => version,
        Outcome::Conflict { .. } | Outcome::Illegal(_) => {
            unreachable!("no revision was expected, and no move made")
        }
    }
}

pub(super) fn check_head(log: &GameLog, revision: u64, head: Hash) -> Result<(), StoreError> {
    if log.head_at(revision) == Some(head) {
        return Ok(());
    }
    Err(StoreError::Diverged(format!(
        "the game did not have that head at revision {revision}: its history is another, as after a restore"
    )))
}

/// The answer to a request that is not to be tried: one that was applied before, or comes too late.
fn settled(
    log: &GameLog,
    entry: &Entry,
    revision: Option<u64>,
    head: Option<Hash>,
) -> Result<Option<Outcome>, StoreError> {
    if let Some(head) = head {
        check_head(log, revision.unwrap_or(log.revision()), head)?;
    }
    let Some((command, first)) =
        entry.command.as_ref().and_then(|command| Some((command, log.revision_of(command)?)))
    else {
        let is_late = revision.is_some_and(|expected| expected != log.revision());
        return Ok(is_late.then(|| Outcome::Conflict { revision: log.revision() }));
    };
    let (applied, head) =
        log.entries_after(first - 1).next().expect("a command is that of an entry");
    match applied.change == entry.change {
        true => Ok(Some(Outcome::Duplicate(Version { revision: first, head }))),
        false => Err(StoreError::Refused(Fault::CommandReused(command.id.clone()))),
    }
}

/// A clock goes by the entries' times, so there an entry without one gets the system's.
fn timed(log: &GameLog, entry: &Entry) -> Entry {
    let needs_time =
        log.clock().is_some() || matches!(entry.change, Change::Clock(_) | Change::Resume);
    Entry { time: entry.time.or_else(|| needs_time.then(wall_time)), ..entry.clone() }
}

/// Starts the wait anew from the end of an outage, if this move would otherwise pay for it from the
/// bank. It is written with the move and not at the restart, so that a repeated request still finds
/// the revision that it expects.
fn restart_wait_after_outage(
    log: &mut GameLog,
    entry: &Entry,
    awake_since: u64,
) -> Result<(), StoreError> {
    let would_pay = log
        .timed_wait()
        .is_some_and(|wait| wait.since < awake_since && wait.charge(entry.time.unwrap_or(0)) > 0);
    if would_pay && entry.action().is_some_and(|action| log.game().apply(action).is_ok()) {
        log.append(&Entry { time: Some(awake_since), ..Change::Resume.into() })
            .map_err(StoreError::Refused)?;
    }
    Ok(())
}

/// The key of any other game follows from its header, and its seed is no secret.
fn require_live(log: &GameLog) -> Result<(), StoreError> {
    if log.header().origin() == Origin::Live {
        Ok(())
    } else {
        Err(StoreError::NotLive(log.id().to_owned()))
    }
}
