use super::fault::{check_id, check_length};
use super::kinds::Effect;
use super::{Chance, Clock, Fault, Player, PlayerKey, Signed};
use super::{MAX_EVIDENCE_BYTES, MAX_NAME_BYTES, MAX_REASON_BYTES};
use crate::deal::Deal;
use crate::engine::Action;
use crate::log::disallowed;
use crate::paper::{HouseRules, Motion, Row};
use crate::rules::{Points, Rules, Seat};

/// What an entry records.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Change {
    /// A move.
    Action(Action),
    /// The deal that the game was waiting for.
    Deal(Deal),
    /// Someone else takes over a seat.
    Player { seat: Seat, player: Player },
    /// An organizer's decision. It changes the standings, and never the game's own state.
    Ruling(Ruling),
    /// The game ends unfinished.
    Abandon { reason: String },
    /// From here on, the people's moves are timed.
    Clock(Clock),
    /// A move that the clock made: a stand-in's for a person whose time ran out, or `NESTE`.
    TimedOut(Action),
    /// The clock starts the present wait anew, after a pause or an outage.
    Resume,
    /// The token of a seat, or with none that of the spectators, is replaced.
    Revoke { seat: Option<Seat> },
    /// Someone else takes over a seat, by a decision that says who made it and why. The seat's result
    /// stays with its first player.
    Substitute { seat: Seat, player: Player, by: String, why: String },
    /// The game is played with real cards, and its rounds are written on a sheet. It must be the first entry.
    Paper(HouseRules),
    /// Something is written on a paper game's sheet.
    Sheet(Mark),
    /// The operator asked for the cards of this game while they were secret. It changes nothing.
    Shown,
    /// Where the seed came from. It must come before the first move.
    Chance(Chance),
    /// From here on the person in this seat signs her moves.
    Key { seat: Seat, key: PlayerKey },
}

/// What can be written on a score sheet. An impossible round is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Mark {
    /// The next round, from whoever keeps the game. It counts at once.
    Write(Row),
    /// A player asks for something. It replaces any earlier proposal, and counts once it is confirmed.
    Propose { seat: Seat, motion: Motion },
    /// Another player agrees.
    Confirm { seat: Seat, motion: Motion },
    /// A player does not, so the proposal falls.
    Dispute { seat: Seat, why: String },
    /// A player writes alone, where the house rules ask for no confirmation. It counts at once.
    Keep { seat: Seat, motion: Motion },
}

impl Mark {
    /// The seat that makes it.
    pub fn seat(&self) -> Option<Seat> {
        match *self {
            Mark::Write(_) => None,
            Mark::Propose { seat, .. }
            | Mark::Confirm { seat, .. }
            | Mark::Keep { seat, .. }
            | Mark::Dispute { seat, .. } => Some(seat),
        }
    }
}

/// What a ruling decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Verdict {
    /// Adds to a seat's score, or takes from it.
    Adjust { seat: Seat, points: Points },
    /// The game does not count. If it is running, it ends.
    Void,
    /// A running game ends, and the scores so far stand.
    End,
    /// The seat's first player did not take part, so its result is not hers.
    Absent { seat: Seat },
    /// The ruling at this revision no longer holds. If it stopped the game, play goes on.
    Undo { revision: u64 },
    /// A running game goes on with real cards, from its scores so far. It cannot be undone.
    Paper,
    /// Writes or corrects a round of a sheet, even an impossible one. Only another such ruling changes it.
    Round { number: u16, row: Row },
}

/// An organizer's decision, with who made it and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ruling {
    /// What was decided.
    pub verdict: Verdict,
    /// Who decided: at most 256 bytes.
    pub by: String,
    /// Why: at most 4,096 bytes.
    pub why: String,
    /// A typed round that it is about, as it was typed, and legal or not: at most 16 KiB.
    pub evidence: Option<String>,
}

impl Ruling {
    /// A ruling.
    pub fn new(verdict: Verdict, by: impl Into<String>, why: impl Into<String>) -> Ruling {
        Ruling { verdict, by: by.into(), why: why.into(), evidence: None }
    }
}

/// A caller's name for one request, so that a retry is recognised.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Command {
    /// The seat that asked, or none for the operator. Each has its own ids.
    pub seat: Option<Seat>,
    /// 1 to 128 bytes, without control characters.
    pub id: String,
}

/// The work behind a bot's move, which is all that a clock or a node cap can change.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
pub struct Receipt {
    pub(crate) worlds: u32,
    pub(crate) capped: Vec<u32>,
}

impl Receipt {
    /// How many worlds were finished.
    pub fn worlds(&self) -> u32 {
        self.worlds
    }

    /// The worlds that hit a node cap and fell back to greedy play, in rising order.
    pub fn capped(&self) -> &[u32] {
        &self.capped
    }
}

/// One record of a game's log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What happened.
    pub change: Change,
    /// Who acted for the seat, if not its player: at most 256 bytes.
    pub actor: Option<String>,
    /// The writer's time, in milliseconds since 1970. Only a game's clock goes by it.
    pub time: Option<u64>,
    /// The request that made this entry.
    pub command: Option<Command>,
    /// The work behind a bot's move.
    pub receipt: Option<Receipt>,
    /// The signature of a seat that has a key.
    pub signed: Option<Box<Signed>>,
}

impl From<Change> for Entry {
    #[inline]
    fn from(change: Change) -> Entry {
        Entry { change, actor: None, time: None, command: None, receipt: None, signed: None }
    }
}

impl From<Action> for Entry {
    #[inline]
    fn from(action: Action) -> Entry {
        Change::Action(action).into()
    }
}

impl Entry {
    /// The move, if this entry is one, whether a seat or the clock made it.
    #[inline]
    pub fn action(&self) -> Option<Action> {
        if let Effect::Move(action) | Effect::TimeOut(action) = self.change.effect() {
            Some(action)
        } else {
            None
        }
    }

    #[inline]
    pub(super) fn has_notes(&self) -> bool {
        self.actor.is_some()
            || self.time.is_some()
            || self.command.is_some()
            || self.receipt.is_some()
    }

    /// The limits that hold whatever the state is.
    pub(super) fn check(&self, rules: &Rules) -> Result<(), Fault> {
        let check_seat = |seat: Seat| match seat.index() < rules.seat_count() {
            true => Ok(()),
            false => {
                Err(disallowed!("the table has no seat {seat}", "bordet har ingen plass {seat}"))
            }
        };
        match &self.change {
            Change::Action(_) | Change::Deal(_) => {}
            Change::Clock(_) | Change::TimedOut(_) | Change::Resume if self.time.is_none() => {
                return Err(Fault::malformed("an entry of the clock must have a time"));
            }
            Change::Clock(clock) => clock.check()?,
            Change::TimedOut(_) | Change::Resume | Change::Shown | Change::Chance(_) => {}
            Change::Key { seat, .. } => check_seat(*seat)?,
            Change::Revoke { seat } => seat.map_or(Ok(()), check_seat)?,
            Change::Player { seat, player } => check_seat(*seat).and(player.check())?,
            Change::Abandon { reason } => check_length("the reason", reason, MAX_REASON_BYTES)?,
            Change::Ruling(Ruling { verdict, by, why, evidence }) => {
                match verdict {
                    Verdict::Adjust { seat, .. } | Verdict::Absent { seat } => check_seat(*seat)?,
                    Verdict::Round { row, .. } => check_row(row, rules)?,
                    Verdict::Void | Verdict::End | Verdict::Undo { .. } | Verdict::Paper => {}
                }
                check_grounds(by, why)?;
                check_length(
                    "the evidence",
                    evidence.as_deref().unwrap_or_default(),
                    MAX_EVIDENCE_BYTES,
                )?;
            }
            Change::Paper(house) => check_house(*house, rules)?,
            Change::Sheet(mark) => {
                mark.seat().map_or(Ok(()), check_seat)?;
                match mark {
                    Mark::Write(row)
                    | Mark::Propose { motion: Motion::Round { row, .. }, .. }
                    | Mark::Keep { motion: Motion::Round { row, .. }, .. } => {
                        check_row(row, rules)?
                    }
                    Mark::Dispute { why, .. } => check_length("the reason", why, MAX_REASON_BYTES)?,
                    Mark::Propose { .. } | Mark::Confirm { .. } | Mark::Keep { .. } => {}
                }
            }
            Change::Substitute { seat, player, by, why } => {
                check_seat(*seat).and(player.check()).and(check_grounds(by, why))?
            }
        }
        check_length(
            "the actor's name",
            self.actor.as_deref().unwrap_or_default(),
            MAX_NAME_BYTES,
        )?;
        if let Some(command) = &self.command {
            command.seat.map_or(Ok(()), check_seat)?;
            check_id("a command id", &command.id)?;
        }
        if let Some(Receipt { worlds, capped }) = &self.receipt {
            if self.action().and_then(|action| action.seat()).is_none() {
                return Err(Fault::malformed("only a seat's move can have a receipt"));
            }
            if !capped.is_sorted_by(|a, b| a < b)
                || capped.last().is_some_and(|last| last >= worlds)
            {
                return Err(Fault::malformed(
                    "a receipt's capped worlds must rise, and be among its worlds",
                ));
            }
        }
        Ok(())
    }
}

pub(crate) fn check_grounds(by: &str, why: &str) -> Result<(), Fault> {
    if by.trim().is_empty() || why.trim().is_empty() {
        return Err(disallowed!(
            "a ruling must say who made it and why",
            "en avgjørelse må si hvem som tok den, og hvorfor"
        ));
    }
    check_length("the name in a ruling", by, MAX_NAME_BYTES)?;
    check_length("the reason", why, MAX_REASON_BYTES)
}

fn check_row(row: &Row, rules: &Rules) -> Result<(), Fault> {
    let seats = rules.seat_count();
    let cause = || {
        disallowed!(
            "a round needs a figure for each of the {seats} seats and no other: up to 99 tricks or 50,000 points, on a bid from 1 to 29",
            "en runde må ha ett tall for hver av de {seats} plassene: høyst 99 stikk eller 50 000 poeng, på et bud fra 1 til 29"
        )
    };
    row.fits(seats).then_some(()).ok_or_else(cause)
}

pub(crate) fn check_house(house: HouseRules, rules: &Rules) -> Result<(), Fault> {
    let (lowest, most) = (rules.switches().lowest_bid, HouseRules::MAX_TRICKS);
    match house.tricks {
        Some(tricks) if !(lowest..=most).contains(&tricks) => Err(disallowed!(
            "the tricks of a round must be from {lowest}, the lowest bid, to {most}",
            "antall stikk i en runde må være fra {lowest}, som er laveste bud, til {most}"
        )),
        _ => Ok(()),
    }
}
