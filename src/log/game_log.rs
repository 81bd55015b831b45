use std::collections::HashMap;
use std::fmt;

use super::items::{items, put_item, take_item};
use super::kinds::Effect;
use super::{
    Command, Entry, Fault, Hash, Header, MAX_ENTRY_BYTES, MAX_GAME_BYTES, Player, Ruling, wire,
};
use crate::deal::Seed;
use crate::engine::{Event, Events, Game, Phase};
use crate::lang::Lang;
use crate::rules::Seat;

/// Where a recorded game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// More moves can follow.
    Running,
    /// It was played to its end.
    Finished,
    /// It was given up before its end.
    Abandoned,
    /// A ruling says that it does not count.
    Voided,
}

impl Status {
    /// Every status.
    pub const ALL: &[Status] =
        &[Status::Running, Status::Finished, Status::Abandoned, Status::Voided];

    /// A stable name for programs.
    pub fn name(self) -> &'static str {
        match self {
            Status::Running => "running",
            Status::Finished => "finished",
            Status::Abandoned => "abandoned",
            Status::Voided => "voided",
        }
    }
}

/// A game's log, checked in every entry, with the state that it folds to.
///
/// ```
/// use amerikaner_replay::log::{GameLog, Header, Setup};
/// use amerikaner_replay::{Deals, Rules, Seed};
///
/// let setup = Setup::new("demo", Rules::STANDARD, Deals::Seeded(Seed::for_simulation(7)));
/// let mut log = GameLog::new(Header::simulated(setup))?;
/// let first_head = log.head();
/// let pass = log.game().legal().actions()[0];
/// log.append(&pass.into())?;
/// assert_ne!(log.head(), first_head);
/// assert_eq!(log.append(&pass.into()).unwrap_err().code(), "not-your-turn");
/// assert_eq!(log.revision(), 1);
/// # Ok::<(), amerikaner_replay::log::Fault>(())
/// ```
#[derive(Clone)]
pub struct GameLog {
    header: Header,
    body: Vec<u8>,
    head: Hash,
    revision: u64,
    actions: u64,
    game: Game,
    players: Vec<Player>,
    rulings: Vec<Ruling>,
    /// Set by an abandonment or a void ruling, which the engine knows nothing of.
    ended: Option<Status>,
    /// The revision that each command led to.
    commands: HashMap<Command, u64>,
}

/// A log as far as it is valid, and what stopped it there.
pub(crate) struct Checked {
    pub(crate) log: Option<GameLog>,
    pub(crate) fault: Option<Fault>,
}

#[cfg(any(test, feature = "store"))]
impl Checked {
    pub(crate) fn into_result(self) -> Result<GameLog, Fault> {
        self.fault.map_or_else(|| Ok(self.log.expect("a log without a fault has a header")), Err)
    }
}

impl GameLog {
    /// A log of this header and no entries.
    pub fn new(header: Header) -> Result<GameLog, Fault> {
        header.check()?;
        let game = Game::new(header.setup.rules, header.setup.deals).map_err(Fault::malformed)?;
        let bytes = wire::encode_header(&header);
        let head = Hash::ZERO.next(&header.key, &game, &bytes);
        let mut body = Vec::new();
        put_item(&mut body, &bytes, &head);
        let players = header.setup.players.clone();
        let (rulings, commands) = Default::default();
        Ok(GameLog {
            header,
            body,
            head,
            revision: 0,
            actions: 0,
            game,
            players,
            rulings,
            ended: None,
            commands,
        })
    }

    /// Appends an entry and returns its events. A refused entry changes nothing.
    pub fn append(&mut self, entry: &Entry) -> Result<Events, Fault> {
        let mut bytes = Vec::with_capacity(16);
        wire::encode_entry(entry, &mut bytes);
        // The slack lets a game that has hit the limit still be abandoned or ruled on.
        let room = if entry.action().is_some() {
            MAX_GAME_BYTES / 2
        } else {
            MAX_GAME_BYTES - 2 * MAX_ENTRY_BYTES
        };
        if bytes.len() > MAX_ENTRY_BYTES || self.body.len() > room {
            return Err(Fault::malformed("the entry is over 1 MiB, or the game's log is full"));
        }
        let mut events = Events::default();
        self.fold(entry, &bytes, &mut |event| events.push(event))?;
        put_item(&mut self.body, &bytes, &self.head);
        Ok(events)
    }

    /// Checks stored bytes: every spelling, every rule and every hash.
    pub(crate) fn check(mut body: Vec<u8>) -> Checked {
        let mut rest = &body[..];
        let mut log = match GameLog::check_header(&mut rest) {
            Ok(log) => log,
            Err(fault) => return Checked { log: None, fault: Some(fault) },
        };
        let mut scratch = Vec::new();
        while !rest.is_empty() {
            let valid_bytes = body.len() - rest.len();
            if let Err(fault) = log.check_item(&mut rest, &mut scratch) {
                // A wrong hash shows only after its entry is folded in, so fold again without it.
                body.truncate(valid_bytes);
                return Checked { fault: Some(fault), ..GameLog::check(body) };
            }
        }
        log.body = body;
        Checked { log: Some(log), fault: None }
    }

    fn check_header(rest: &mut &[u8]) -> Result<GameLog, Fault> {
        let (bytes, hash) = take_item(rest)?;
        let log = GameLog::new(wire::decode_header(bytes)?)?;
        if log.head == hash { Ok(log) } else { Err(Fault::HashMismatch) }
    }

    #[inline]
    fn check_item(&mut self, rest: &mut &[u8], scratch: &mut Vec<u8>) -> Result<(), Fault> {
        let (bytes, hash) = take_item(rest)?;
        let entry = wire::decode_entry(bytes, &self.header.setup.rules, scratch)?;
        self.fold(&entry, bytes, &mut |_| {})?;
        if self.head == hash { Ok(()) } else { Err(Fault::HashMismatch) }
    }

    #[inline]
    fn fold(
        &mut self,
        entry: &Entry,
        bytes: &[u8],
        emit: &mut impl FnMut(Event),
    ) -> Result<(), Fault> {
        if entry.has_notes() || entry.action().is_none() {
            entry.check(&self.header.setup.rules)?;
            if let Some(command) =
                entry.command.as_ref().filter(|command| self.commands.contains_key(command))
            {
                return Err(Fault::CommandReused(command.id.clone()));
            }
        }
        let effect = entry.change.effect();
        match effect {
            Effect::Move(action) if self.ended.is_none() => {
                self.game
                    .step(action, emit)
                    .map_err(|illegal| Fault::Illegal { seat: action.seat(), illegal })?;
                self.actions += 1;
            }
            Effect::Move(_) => return Err(Fault::Ended),
            Effect::Rule(ruling) => self.rulings.push(ruling.clone()),
            Effect::Deal(_) | Effect::Seat(..) | Effect::End(_)
                if self.status() != Status::Running =>
            {
                return Err(Fault::Ended);
            }
            Effect::Deal(deal) => self
                .game
                .give(deal, emit)
                .map_err(|illegal| Fault::Illegal { seat: None, illegal })?,
            Effect::Seat(seat, player) => self.players[seat.index()] = player.clone(),
            Effect::End(_) => {}
        }
        self.ended = effect.ending().or(self.ended);
        self.head = self.head.next(&self.header.key, &self.game, bytes);
        self.revision += 1;
        if let Some(command) = &entry.command {
            self.commands.insert(command.clone(), self.revision);
        }
        Ok(())
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The game's id.
    pub fn id(&self) -> &str {
        &self.header.setup.id
    }

    /// The state after the last entry.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The last hash. It stands for the whole log, and is safe to show to players.
    pub fn head(&self) -> Hash {
        self.head
    }

    /// The head that the log had at a revision. Revision 0 is the header alone.
    pub fn head_at(&self, revision: u64) -> Option<Hash> {
        items(&self.body).nth(usize::try_from(revision).ok()?).map(|(_, hash)| hash)
    }

    /// The number of entries.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The number of entries that are moves.
    pub fn actions(&self) -> u64 {
        self.actions
    }

    /// Where the game stands.
    pub fn status(&self) -> Status {
        self.ended.unwrap_or(if self.game.table().phase() == Phase::Finished {
            Status::Finished
        } else {
            Status::Running
        })
    }

    /// Who sits in each seat now.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The rulings, in order.
    pub fn rulings(&self) -> &[Ruling] {
        &self.rulings
    }

    /// What to call the player in a seat. It is a user's text: escape it before showing it.
    pub fn player_name(&self, seat: Seat, lang: Lang) -> String {
        self.players.get(seat.index()).unwrap_or(&Player::default()).label(seat, lang)
    }

    /// The secret key of the bot in a seat, from which each of its decisions gets its own. It tells
    /// nothing of the game's key.
    pub fn bot_key(&self, seat: Seat) -> Seed {
        self.header.key.derive("bot", seat.index() as u64)
    }

    /// The header and the entries, as they are stored.
    pub(crate) fn body(&self) -> &[u8] {
        &self.body
    }

    /// The entries in order, each with the hash that it leads to.
    pub fn entries(&self) -> impl Iterator<Item = (Entry, Hash)> + '_ {
        self.entries_after(0)
    }

    /// The revision that a command led to, if it is in the log.
    #[cfg(feature = "store")]
    pub(crate) fn revision_of(&self, command: &Command) -> Option<u64> {
        self.commands.get(command).copied()
    }

    pub(crate) fn entries_after(&self, revision: u64) -> impl Iterator<Item = (Entry, Hash)> + '_ {
        let mut scratch = Vec::new();
        items(&self.body).skip(revision as usize + 1).map(move |(bytes, hash)| {
            let entry = wire::decode_entry(bytes, &self.header.setup.rules, &mut scratch);
            (entry.expect("a log holds only entries that decode"), hash)
        })
    }
}

impl fmt::Debug for GameLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("GameLog");
        fields
            .field("id", &self.id())
            .field("revision", &self.revision)
            .field("head", &self.head)
            .finish_non_exhaustive()
    }
}
