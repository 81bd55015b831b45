//! What each kind of entry is: who may write it, who may see it, and what it does to the fold.
//!
//! No `match` here has a default arm, so a new kind does not compile until it has answered all three.
#![deny(clippy::wildcard_enum_match_arm)]

use super::{Chance, Change, Clock, Mark, Player, PlayerKey, Ruling, Status};
use crate::deal::Deal;
use crate::engine::Action;
use crate::paper::HouseRules;
use crate::rules::Seat;

/// Who may write an entry to a store.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg(feature = "store")]
pub(crate) enum Author {
    /// A seat, through `submit`, in a live game.
    Seat,
    /// The clock, once a wait is overdue.
    Clock,
    /// A seat of a paper table, through `instruct`, in a live game.
    Scorer(Seat),
    /// The operator, in a live game.
    Dealer,
    /// The operator, in any game.
    Operator,
}

/// Who may see an entry itself while its game is running. Its events are always public.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg(feature = "store")]
pub(crate) enum Audience {
    /// It can hold hidden cards.
    Nobody,
    Everybody,
}

/// What an entry does to the fold.
#[derive(Clone, Copy)]
pub(crate) enum Effect<'a> {
    Move(Action),
    /// A move that is allowed only once its wait is overdue.
    TimeOut(Action),
    Deal(&'a Deal),
    Seat(Seat, &'a Player),
    /// It may also follow the game's end.
    Rule(&'a Ruling),
    /// The game ends, whatever the engine is waiting for.
    End(Status),
    SetClock(&'a Clock),
    Resume,
    /// It may also follow the game's end, since a token still opens the log then.
    Revoke(Option<Seat>),
    Paper(HouseRules),
    /// A correction may also follow the game's end.
    Mark(&'a Mark),
    /// It may also follow the game's end, since other tables may still be playing the same cards.
    Shown,
    Chance(&'a Chance),
    Key(Seat, &'a PlayerKey),
}

impl Change {
    #[cfg(feature = "store")]
    pub(crate) fn author(&self) -> Author {
        match self {
            Change::Action(_) => Author::Seat,
            Change::TimedOut(_) => Author::Clock,
            Change::Sheet(mark) => mark.seat().map_or(Author::Operator, Author::Scorer),
            Change::Deal(_)
            | Change::Paper(_)
            | Change::Clock(_)
            | Change::Resume
            | Change::Chance(_)
            | Change::Key { .. }
            | Change::Revoke { .. } => Author::Dealer,
            Change::Player { .. }
            | Change::Substitute { .. }
            | Change::Ruling(_)
            | Change::Abandon { .. }
            | Change::Shown => Author::Operator,
        }
    }

    #[cfg(feature = "store")]
    pub(crate) fn audience(&self) -> Audience {
        match self {
            Change::Action(_) | Change::TimedOut(_) | Change::Deal(_) | Change::Chance(_) => {
                Audience::Nobody
            }
            Change::Player { .. }
            | Change::Substitute { .. }
            | Change::Ruling(_)
            | Change::Abandon { .. }
            | Change::Clock(_)
            | Change::Resume
            | Change::Paper(_)
            | Change::Sheet(_)
            | Change::Revoke { .. }
            | Change::Key { .. }
            | Change::Shown => Audience::Everybody,
        }
    }

    #[inline]
    pub(crate) fn effect(&self) -> Effect<'_> {
        match self {
            Change::Action(action) => Effect::Move(*action),
            Change::Deal(deal) => Effect::Deal(deal),
            Change::Player { seat, player } | Change::Substitute { seat, player, .. } => {
                Effect::Seat(*seat, player)
            }
            Change::Ruling(ruling) => Effect::Rule(ruling),
            Change::Abandon { .. } => Effect::End(Status::Abandoned),
            Change::Clock(clock) => Effect::SetClock(clock),
            Change::TimedOut(action) => Effect::TimeOut(*action),
            Change::Resume => Effect::Resume,
            Change::Paper(house) => Effect::Paper(*house),
            Change::Sheet(mark) => Effect::Mark(mark),
            Change::Revoke { seat } => Effect::Revoke(*seat),
            Change::Shown => Effect::Shown,
            Change::Chance(chance) => Effect::Chance(chance),
            Change::Key { seat, key } => Effect::Key(*seat, key),
        }
    }
}
