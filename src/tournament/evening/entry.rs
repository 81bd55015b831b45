//! The entries that follow an evening's opening, and their bytes. Frozen, and specified in `docs/evenings.md`.

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_bytes::ByteArray;

use crate::deal::Seed;
use crate::json::composed;
use crate::lang::{Words, words};
use crate::log::outcome::Outcome;
use crate::log::wire::{self, PlayerV1};
use crate::log::{BotPin, Fault, Hash, Player, PlayerKey, Record, RecordKind, disallowed};
use crate::tournament::Grounds;

const MAX_NAME_BYTES: usize = 180;
const MAX_ID_BYTES: usize = 64;

/// A member's number is her place in the order of first check-ins, from 0.
#[derive(Clone, Debug)]
pub(crate) enum Entry {
    /// Each one's id, and her name and bot.
    CheckIn(Vec<(String, Player)>),
    Withdraw(u16),
    /// Fixes all that the next draw depends on, but for the outside value.
    RollCall {
        is_final: bool,
        pins: Vec<Pin>,
        /// For each member who is present, how many of those present are ahead of her.
        ranks: Vec<u16>,
        /// What phones have promised, each after its member.
        promises: Vec<(u16, Hash)>,
    },
    /// The value of each of the roll call's promises, if it came.
    Values(Vec<Option<Hash>>),
    /// A member's games begin with this key in her seat, until her link is replaced.
    Key(u16, PlayerKey),
    Draw {
        outside_value: String,
        /// Each seat's member, or none for the bot that fills.
        tables: Vec<Vec<Option<u16>>>,
    },
    Close {
        pins: Vec<Pin>,
        /// Each member's rank and score.
        standings: Vec<(u16, i64)>,
        secret: Seed,
    },
    /// The signature lines of the head that the closing led to.
    Seal(String),
    /// When the last round is to be over, if there is a limit. Nothing follows from it but what the room is shown.
    Timer(Option<u64>),
    /// A member's link is replaced.
    NewLink(u16),
    Mend(Mend, Grounds),
    /// A member has a seat that was drawn for another, by the entry of this revision in its game.
    StandIn(StandIn),
    /// Entries of the club's register of people, as it stores them.
    Register(Vec<String>),
}

/// A mistake that is put right.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mend {
    /// The roll call that waits for its draw no longer holds.
    Recall,
    /// Each of two members had the other's seat in a round.
    Swap {
        round: u32,
        members: [u16; 2],
    },
    /// The last closing is to be replaced.
    Appeal,
    /// Whether the evening is to count in no season.
    Cancel(bool),
    Rename(u16, String),
}

#[derive(Clone, Copy, Debug, Serialize, serde::Deserialize)]
pub(crate) struct StandIn {
    pub(crate) game: u32,
    pub(crate) seat: u8,
    pub(crate) member: u16,
    pub(crate) revision: u64,
}

/// How far a game had come. An entry pins the games that have changed since they were last pinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pin {
    /// Its place among all the evening's games, from 0.
    pub(crate) game: u32,
    pub(crate) revision: u64,
    pub(crate) head: Hash,
    /// It tells a ruling that was taken out from any other change.
    pub(crate) rulings: u64,
}

impl Pin {
    pub(crate) fn of(game: usize, outcome: &Outcome) -> Pin {
        Pin {
            game: game as u32,
            revision: outcome.revision,
            head: outcome.head,
            rulings: outcome.rulings,
        }
    }
}

const CHECK_IN: u8 = 1;
const WITHDRAW: u8 = 2;
const ROLL_CALL: u8 = 3;
const DRAW: u8 = 4;
const CLOSE: u8 = 5;
const SEAL: u8 = 6;
const TIMER: u8 = 7;
const NEW_LINK: u8 = 8;
const RECALL: u8 = 9;
const SWAP: u8 = 10;
const APPEAL: u8 = 11;
const CANCEL: u8 = 12;
const RENAME: u8 = 13;
const STAND_IN: u8 = 14;
const REGISTER: u8 = 15;
const CALL_OF_PHONES: u8 = 16;
const VALUES: u8 = 17;
const KEY: u8 = 18;

type PinV1 = (u32, u64, ByteArray<32>, u64);

fn pins_to_wire(pins: &[Pin]) -> Vec<PinV1> {
    pins.iter().map(|pin| (pin.game, pin.revision, pin.head.0.into(), pin.rulings)).collect()
}

fn pins_from_wire(pins: Vec<PinV1>) -> Vec<Pin> {
    pins.into_iter()
        .map(|(game, revision, head, rulings)| Pin { game, revision, head: Hash(*head), rulings })
        .collect()
}

/// Every entry is `[kind, previous, time, contents]`, so that an unknown kind still has its place.
pub(super) fn link(bytes: &[u8]) -> Result<(Hash, u64), Fault> {
    let (_, previous, time, _): (u8, ByteArray<32>, u64, IgnoredAny) = wire::read(bytes)?;
    Ok((Hash(*previous), time))
}

fn contents<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    wire::read(bytes).map(|(_, _, _, contents): (u8, IgnoredAny, u64, T)| contents)
}

fn mend<T: DeserializeOwned>(bytes: &[u8], make: fn(T) -> Mend) -> Result<Entry, Fault> {
    contents(bytes).map(|(what, by, why)| Entry::Mend(make(what), Grounds { by, why }))
}

impl Entry {
    pub(crate) fn record(&self, previous: Hash, time: u64) -> Record {
        fn put(kind: u8, (previous, time): (Hash, u64), contents: impl Serialize) -> Record {
            let mut bytes = Vec::new();
            wire::put(&mut bytes, &(kind, ByteArray::new(previous.0), time, contents));
            Record::new(RecordKind::Tournament, bytes)
        }
        let link = (previous, time);
        match self {
            Entry::CheckIn(all) => put(
                CHECK_IN,
                link,
                Vec::from_iter(all.iter().map(|(id, player)| (id, wire::player_to_wire(player)))),
            ),
            Entry::Withdraw(member) => put(WITHDRAW, link, member),
            Entry::RollCall { is_final, pins, ranks, promises } if promises.is_empty() => {
                put(ROLL_CALL, link, (is_final, pins_to_wire(pins), ranks))
            }
            Entry::RollCall { is_final, pins, ranks, promises } => {
                let promises = promises.iter().map(|&(member, it)| (member, ByteArray::new(it.0)));
                put(
                    CALL_OF_PHONES,
                    link,
                    (is_final, pins_to_wire(pins), ranks, Vec::from_iter(promises)),
                )
            }
            Entry::Values(all) => put(
                VALUES,
                link,
                Vec::from_iter(all.iter().map(|it| it.map(|it| ByteArray::new(it.0)))),
            ),
            Entry::Key(member, key) => put(KEY, link, (member, ByteArray::new(key.0))),
            Entry::Draw { outside_value, tables } => put(DRAW, link, (outside_value, tables)),
            Entry::Close { pins, standings, secret } => {
                put(CLOSE, link, (pins_to_wire(pins), standings, ByteArray::new(secret.to_bytes())))
            }
            Entry::Timer(end) => put(TIMER, link, end),
            Entry::NewLink(member) => put(NEW_LINK, link, member),
            Entry::Seal(signatures) => put(SEAL, link, signatures),
            Entry::Mend(mend, Grounds { by, why }) => match mend {
                Mend::Recall => put(RECALL, link, ((), by, why)),
                Mend::Swap { round, members: [a, b] } => put(SWAP, link, ((round, a, b), by, why)),
                Mend::Appeal => put(APPEAL, link, ((), by, why)),
                Mend::Cancel(is_cancelled) => put(CANCEL, link, (is_cancelled, by, why)),
                Mend::Rename(member, name) => put(RENAME, link, ((member, name), by, why)),
            },
            Entry::StandIn(stand_in) => put(STAND_IN, link, stand_in),
            Entry::Register(entries) => put(REGISTER, link, entries),
        }
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Entry, Fault> {
        let entry = match wire::leading(bytes)? {
            [CHECK_IN] => {
                let all: Vec<(String, PlayerV1)> = contents(bytes)?;
                Entry::CheckIn(
                    all.into_iter()
                        .map(|(id, player)| (id, wire::player_from_wire(player)))
                        .collect(),
                )
            }
            [WITHDRAW] => Entry::Withdraw(contents(bytes)?),
            [ROLL_CALL] => {
                let (is_final, pins, ranks) = contents(bytes)?;
                Entry::RollCall {
                    is_final,
                    pins: pins_from_wire(pins),
                    ranks,
                    promises: Vec::new(),
                }
            }
            [CALL_OF_PHONES] => {
                let (is_final, pins, ranks, all): (_, _, _, Vec<(u16, ByteArray<32>)>) =
                    contents(bytes)?;
                let promises = all.into_iter().map(|(member, it)| (member, Hash(*it))).collect();
                Entry::RollCall { is_final, pins: pins_from_wire(pins), ranks, promises }
            }
            [VALUES] => {
                let all: Vec<Option<ByteArray<32>>> = contents(bytes)?;
                Entry::Values(all.into_iter().map(|it| it.map(|it| Hash(*it))).collect())
            }
            [KEY] => contents(bytes)
                .map(|(member, key): (_, ByteArray<32>)| Entry::Key(member, PlayerKey(*key)))?,
            [DRAW] => contents(bytes)
                .map(|(outside_value, tables)| Entry::Draw { outside_value, tables })?,
            [CLOSE] => {
                let (pins, standings, secret): (_, _, ByteArray<32>) = contents(bytes)?;
                Entry::Close {
                    pins: pins_from_wire(pins),
                    standings,
                    secret: Seed::from_bytes(*secret),
                }
            }
            [TIMER] => Entry::Timer(contents(bytes)?),
            [NEW_LINK] => Entry::NewLink(contents(bytes)?),
            [SEAL] => Entry::Seal(contents(bytes)?),
            [RECALL] => mend(bytes, |()| Mend::Recall)?,
            [SWAP] => mend(bytes, |(round, a, b)| Mend::Swap { round, members: [a, b] })?,
            [APPEAL] => mend(bytes, |()| Mend::Appeal)?,
            [CANCEL] => mend(bytes, Mend::Cancel)?,
            [RENAME] => mend(bytes, |(member, name)| Mend::Rename(member, name))?,
            [STAND_IN] => Entry::StandIn(contents(bytes)?),
            [REGISTER] => Entry::Register(contents(bytes)?),
            [kind] => return Err(Fault::Unsupported(format!("tournament entry kind {kind}"))),
        };
        let (previous, time) = link(bytes)?;
        if entry.record(previous, time).data() == bytes {
            Ok(entry)
        } else {
            Err(wire::not_canonical())
        }
    }
}

/// Such text is typed again and compared, so it has one spelling.
pub(crate) fn check_text(what: Words, text: &str, most_bytes: usize) -> Result<(), Fault> {
    let length = text.len();
    Err(if text.trim().is_empty() {
        disallowed!("{what} must not be blank", "{what:#} kan ikke være tomt")
    } else if length > most_bytes {
        disallowed!(
            "{what} has {length} bytes, and may have {most_bytes}",
            "{what:#} er på {length} byte, og kan være på høyst {most_bytes}"
        )
    } else if text.trim() != text || text.contains(char::is_control) || composed(text) != text {
        disallowed!(
            "{what} must be one line, with no blank at either end",
            "{what:#} må være én linje, uten mellomrom først eller sist"
        )
    } else {
        return Ok(());
    })
}

pub(crate) fn check_name(name: &str) -> Result<(), Fault> {
    check_text(words!("a player's name", "navnet på en spiller"), name, MAX_NAME_BYTES)
}

pub(crate) fn check_id(id: &str) -> Result<(), Fault> {
    check_text(words!("a player's id", "et medlemsnummer"), id, MAX_ID_BYTES)
}

pub(super) fn check_bot(bot: &BotPin) -> Result<(), Fault> {
    bot.check()?;
    let cause = "a tournament's bots must do fixed work, with no time budget and no node cap";
    bot.does_fixed_work().then_some(()).ok_or_else(|| Fault::malformed(cause))
}
