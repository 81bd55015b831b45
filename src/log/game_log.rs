use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};
use std::fmt;

use super::clock::Timing;
use super::cursor::{Cursor, STRIDE};
use super::hash::{LANES, Link};
use super::items::{items, put_item, take_item};
use super::kinds::Effect;
use super::rulings::{Ending, Rulings};
use super::sheet::{self, AnySheet};
use super::signing::Signing;
use super::{
    Chance, Change, Command, Entry, Fault, Hash, Header, MAX_ENTRY_BYTES, MAX_GAME_BYTES, Player,
    Status, wire,
};
use crate::deal::Seed;
use crate::engine::{Action, Event, Events, Game};
use crate::lang::Lang;
use crate::rules::{MAX_SEATS, Seat};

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
    pub(super) rulings: Rulings,
    pub(super) ending: Ending,
    pub(super) sheet: AnySheet,
    /// The revision that each command led to.
    commands: HashMap<Command, u64>,
    timing: Option<Box<Timing>>,
    /// None until a seat has a key.
    pub(crate) signing: Option<Box<Signing>>,
    pub(crate) chance: Option<Box<Chance>>,
    /// Whether anything was done to it that an audit lists.
    pub(crate) has_interventions: bool,
    /// How often each seat's token was replaced, and last the spectators'.
    revocations: [u32; MAX_SEATS + 1],
    /// The names of those who have left a seat.
    former_names: BTreeSet<String>,
    /// The time of the first entry that has one, and of the last such move.
    times: (Option<u64>, Option<u64>),
    /// When a store first had the game. It is no part of the log: a header has no room for a time.
    #[cfg(feature = "store")]
    pub(crate) created: Option<u64>,
    /// A cursor at each multiple of [`STRIDE`].
    marks: Vec<Cursor>,
    /// Where the last item starts, if it was appended and not read. A store asks for it after every move.
    pub(super) appended_at: Option<usize>,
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
        let (rulings, ending, commands, timing, revocations, former_names, times) =
            Default::default();
        let marks = vec![Cursor {
            game: game.clone(),
            revision: 0,
            head,
            ending,
            sheet: None,
            offset: body.len(),
        }];
        Ok(GameLog {
            header,
            body,
            head,
            revision: 0,
            actions: 0,
            game,
            players,
            rulings,
            ending,
            sheet: None,
            commands,
            timing,
            signing: None,
            chance: None,
            has_interventions: false,
            revocations,
            former_names,
            times,
            #[cfg(feature = "store")]
            created: None,
            marks,
            appended_at: None,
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
        self.fold(entry, &mut |event| events.push(event))?;
        self.head = self.head.next(&self.header.key, &self.game, &bytes);
        self.revision += 1;
        self.appended_at = Some(self.body.len());
        put_item(&mut self.body, &bytes, &self.head);
        self.mark(self.body.len());
        Ok(events)
    }

    /// Checks stored bytes: every spelling, every rule and every hash.
    pub(crate) fn check(mut body: Vec<u8>) -> Checked {
        let mut rest = &body[..];
        let mut log = match GameLog::check_header(&mut rest) {
            Ok(log) => log,
            Err(fault) => return Checked { log: None, fault: Some(fault) },
        };
        match log.check_entries(rest, body.len()) {
            Ok(()) => {
                log.body = body;
                Checked { log: Some(log), fault: None }
            }
            // A wrong hash shows only after its entry is folded in, so fold again without it.
            Err((valid_bytes, fault)) => {
                body.truncate(valid_bytes);
                Checked { fault: Some(fault), ..GameLog::check(body) }
            }
        }
    }

    /// Folds a run of entries on the hashes that they claim, and then checks those. Gives the first
    /// fault with its place among the `end` bytes of the log.
    fn check_entries(&mut self, mut rest: &[u8], end: usize) -> Result<(), (usize, Fault)> {
        const RUN: usize = 4 * LANES;
        let (mut links, mut claimed, mut starts) =
            ([Link::EMPTY; RUN], [Hash::ZERO; RUN], [0; RUN]);
        let mut scratch = Vec::new();
        while !rest.is_empty() {
            let (mut count, mut outcome) = (0, Ok(()));
            while count < RUN && !rest.is_empty() {
                starts[count] = end - rest.len();
                if let Err(fault) = self.take_on_trust(&mut rest, &mut links[count], &mut scratch) {
                    outcome = Err((starts[count], fault));
                    break;
                }
                self.mark(end - rest.len());
                (claimed[count], count) = (self.head, count + 1);
            }
            for (group, claimed) in claimed[..count].chunks(LANES).enumerate() {
                if let Some(lane) =
                    Link::first_false(&links.as_chunks().0[group], claimed, &self.header.key)
                {
                    return Err((starts[group * LANES + lane], Fault::HashMismatch));
                }
            }
            outcome?;
        }
        Ok(())
    }

    fn check_header(rest: &mut &[u8]) -> Result<GameLog, Fault> {
        let (bytes, hash) = take_item(rest)?;
        let log = GameLog::new(wire::decode_header(bytes)?)?;
        if log.head == hash { Ok(log) } else { Err(Fault::HashMismatch) }
    }

    #[inline]
    fn take_on_trust<'a>(
        &mut self,
        rest: &mut &'a [u8],
        link: &mut Link<'a>,
        scratch: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let (bytes, hash) = take_item(rest)?;
        match wire::bare_move(bytes).filter(|_| self.is_plain()) {
            Some(action) => self.play(action, &mut |_| {})?,
            None => self.fold(
                &wire::decode_entry(bytes, &self.header.setup.rules, scratch)?,
                &mut |_| {},
            )?,
        }
        link.set(&self.head, &self.game, bytes);
        (self.head, self.revision) = (hash, self.revision + 1);
        Ok(())
    }

    #[inline]
    fn fold(&mut self, entry: &Entry, emit: &mut impl FnMut(Event)) -> Result<(), Fault> {
        match entry.change.effect() {
            // Nearly every entry of a simulated or imported game.
            Effect::Move(action)
                if !entry.has_notes() && entry.signed.is_none() && self.is_plain() =>
            {
                self.play(action, emit)
            }
            _ => self.fold_with_care(entry, emit),
        }
    }

    /// Whether a move changes nothing but the engine's state.
    #[inline]
    fn is_plain(&self) -> bool {
        self.timing.is_none() && self.signing.is_none()
    }

    #[inline]
    fn play(&mut self, action: Action, emit: &mut impl FnMut(Event)) -> Result<(), Fault> {
        if self.ending.status().is_some() {
            return Err(Fault::Ended);
        }
        self.game
            .step(action, emit)
            .map_err(|illegal| Fault::Illegal { seat: action.seat(), illegal })?;
        self.actions += 1;
        Ok(())
    }

    #[inline(never)]
    fn fold_with_care(&mut self, entry: &Entry, emit: &mut impl FnMut(Event)) -> Result<(), Fault> {
        entry.check(&self.header.setup.rules)?;
        if let Some(command) =
            entry.command.as_ref().filter(|command| self.commands.contains_key(command))
        {
            return Err(Fault::CommandReused(command.id.clone()));
        }
        let (effect, wait) = (entry.change.effect(), self.timed_wait());
        let (status, signed, mut unseats) = (self.status(), self.to_sign(entry)?, None);
        self.admit_to_sheet(effect)?;
        sheet::fold(effect, &mut self.game, &mut self.sheet, emit)?;
        match effect {
            Effect::Move(action) => self.play(action, emit)?,
            Effect::Rule(ruling) => self.rulings.add(ruling, self.revision + 1, status)?,
            Effect::Paper(_) | Effect::Mark(_) | Effect::Shown => {}
            Effect::Revoke(seat) => self.revocations[seat.map_or(MAX_SEATS, Seat::index)] += 1,
            _ if self.status() != Status::Running => return Err(Fault::Ended),
            Effect::TimeOut(action)
                if wait.is_some_and(|wait| Some(wait.deadline()) <= entry.time) =>
            {
                self.play(action, emit)?
            }
            Effect::TimeOut(_) => return Err(Fault::EarlyTimeOut),
            Effect::Deal(deal) => self
                .game
                .give(deal, emit)
                .map_err(|illegal| Fault::Illegal { seat: None, illegal })?,
            Effect::Seat(seat, player) => {
                let former = std::mem::replace(&mut self.players[seat.index()], player.clone());
                // She keeps her key while a bot plays under her name, or a token could get rid of it.
                let is_substitute = matches!(entry.change, Change::Substitute { .. });
                unseats = (is_substitute || former.name != player.name).then_some(seat);
                self.former_names.extend(former.name);
            }
            Effect::Chance(chance) if self.actions == 0 && self.chance.is_none() => {
                chance.check(&self.header)?;
                self.chance = Some(Box::new(chance.clone()));
            }
            Effect::Chance(_) => {
                return Err(Fault::malformed("a table's chance comes once, before the first move"));
            }
            Effect::Key(seat, _)
                if self.players[seat.index()].bot.is_some() || self.signer(seat).is_some() =>
            {
                return Err(Fault::malformed("only a person's seat that has no key can get one"));
            }
            Effect::Key(seat, _) => {
                let mut earlier = self.signing.iter().flat_map(|signing| &signing.signers);
                self.has_interventions =
                    self.has_interventions || earlier.any(|it| it.seat == seat);
            }
            Effect::SetClock(clock) => {
                self.timing = Some(Box::new(Timing::start(clock, entry.time.unwrap_or_default())));
            }
            Effect::Resume if self.timing.is_none() => {
                return Err(Fault::malformed("the game has no clock to resume"));
            }
            Effect::Resume | Effect::End(_) => {}
        }
        self.has_interventions |=
            matches!(effect, Effect::Seat(..) | Effect::Rule(_) | Effect::End(_) | Effect::Shown);
        self.follow_signers(entry, signed, unseats);
        self.ending.pass(effect, self.revision + 1);
        self.timing.iter_mut().for_each(|timing| timing.pass(effect, entry.time, wait));
        let is_move = entry.action().is_some() || matches!(effect, Effect::Mark(_));
        self.times = (self.times.0.or(entry.time), entry.time.filter(|_| is_move).or(self.times.1));
        self.commands.extend(entry.command.clone().map(|command| (command, self.revision + 1)));
        Ok(())
    }

    /// `offset` is where the entry that was just folded in ends.
    #[inline]
    fn mark(&mut self, offset: usize) {
        if self.revision.is_multiple_of(STRIDE) {
            self.marks.push(self.cursor_at_end(offset));
        }
    }

    fn cursor_at_end(&self, offset: usize) -> Cursor {
        let GameLog { revision, head, ending, .. } = *self;
        Cursor {
            game: self.game.clone(),
            revision,
            head,
            ending,
            sheet: self.sheet.clone(),
            offset,
        }
    }

    /// The nearest cursor that is not beyond a revision which the log has.
    pub(super) fn last_mark(&self, revision: u64) -> Option<Cursor> {
        match revision.cmp(&self.revision) {
            Ordering::Less => Some(self.marks[(revision / STRIDE) as usize].clone()),
            Ordering::Equal => Some(self.cursor_at_end(self.body.len())),
            Ordering::Greater => None,
        }
    }

    pub(super) fn timing(&self) -> Option<&Timing> {
        self.timing.as_deref()
    }

    /// How often the token of a seat, or with none the spectators', was replaced.
    #[cfg(feature = "server")]
    pub(crate) fn revocations(&self, seat: Option<Seat>) -> u32 {
        self.revocations[seat.map_or(MAX_SEATS, Seat::index)]
    }

    /// The names of those who have had a seat, and have none now.
    #[cfg(feature = "store")]
    pub(crate) fn former_names(&self) -> impl Iterator<Item = &String> {
        self.former_names
            .iter()
            .filter(|&name| self.players.iter().all(|player| player.name.as_ref() != Some(name)))
    }

    /// When the game began, and when its last move was made, as far as that is known.
    #[cfg(feature = "store")]
    pub(crate) fn times(&self) -> (Option<u64>, Option<u64>) {
        (self.created.or(self.times.0), self.times.1)
    }

    /// The time of the first entry that has one.
    #[cfg(feature = "postgres")]
    pub(crate) fn first_time(&self) -> Option<u64> {
        self.times.0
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

    /// The header's hash.
    pub(crate) fn first_head(&self) -> Hash {
        self.marks[0].head
    }

    /// The head that the log had at a revision. Revision 0 is the header alone.
    pub fn head_at(&self, revision: u64) -> Option<Hash> {
        self.split_at(revision).map(|(head, _)| head)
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
        Status::of(&self.game, self.ending.status())
    }

    /// Who sits in each seat now.
    pub fn players(&self) -> &[Player] {
        &self.players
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
        items(self.split_at(revision).map_or(&[], |(_, rest)| rest)).map(move |(bytes, hash)| {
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
