//! What people write down at a table with real cards, read into a log: score sheets, and typed rounds.

mod columns;
mod round;
mod sheet;
#[cfg(all(test, feature = "bots"))]
mod tests;

use std::str::FromStr;

#[cfg(feature = "cli")]
pub(crate) use columns::Columns;
#[cfg(feature = "cli")]
pub(crate) use round::decode as decode_round;
pub(crate) use round::read as read_round;
pub(crate) use sheet::read as read_sheet;

use crate::deal::Deals;
use crate::log::{Fault, GameLog, Header, Origin, Player, Setup};
use crate::paper::HouseRules;
use crate::rules::{Rules, Seat};
use crate::tournament::called;

/// What a sheet's cells hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cells {
    /// Each player's tricks.
    #[default]
    Tricks,
    /// Each round's points.
    Points,
    /// The running totals.
    Totals,
}

impl FromStr for Cells {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Cells, &'static str> {
        match &*name.to_ascii_lowercase() {
            "tricks" => Ok(Cells::Tricks),
            "points" => Ok(Cells::Points),
            "totals" => Ok(Cells::Totals),
            _ => Err("expected tricks, points or totals"),
        }
    }
}

/// What a score sheet or a typed round does not say of itself.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// The rules. The file gives the number of seats.
    pub rules: Rules,
    /// The house rules of a sheet.
    pub house: HouseRules,
    /// What a sheet's cells hold.
    pub cells: Cells,
    /// Whether jokers make the deal come out even, so that a sheet's tricks follow from its number of players.
    pub jokers: bool,
}

/// A game as far as it is valid, and everything that is wrong with its file, each with its line.
#[derive(Default)]
pub(crate) struct Written {
    pub(crate) log: Option<GameLog>,
    pub(crate) faults: Vec<(Fault, Option<u64>)>,
}

impl Written {
    fn failed(fault: Fault, line: Option<u64>) -> Written {
        Written { log: None, faults: vec![(fault, line)] }
    }
}

fn new_log(id: &str, rules: Rules, names: &[String]) -> Result<GameLog, Fault> {
    let listed =
        || names.iter().take(10).map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    if !(3..=6).contains(&names.len()) {
        return Err(Fault::Malformed(format!(
            "a table has 3 to 6 players, and this one has {}: {}",
            names.len(),
            listed()
        )));
    }
    if let Some((_, name)) = names
        .iter()
        .enumerate()
        .find(|&(seat, name)| seat_named(names, name).is_ok_and(|first| first.index() < seat))
    {
        return Err(Fault::Ambiguous(format!(
            "two players are called {name:?}; give them different names"
        )));
    }
    let mut switches = rules.switches();
    switches.seats = names.len() as u8;
    let (rules, players) = (
        Rules::new(switches).map_err(Fault::malformed)?,
        names.iter().map(Player::named).collect(),
    );
    GameLog::new(Header::derived(
        Setup { id: id.into(), rules, players, deals: Deals::Given },
        Origin::Imported,
    ))
}

fn seat_named(names: &[String], name: &str) -> Result<Seat, String> {
    (called(name, names.iter()).first().copied().and_then(Seat::new))
        .ok_or_else(|| format!("{name:?} is none of the players, who are {}", names.join(", ")))
}
