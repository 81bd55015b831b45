use std::fmt;
use std::str::FromStr;

use super::backend::Place;
use crate::log::{Fault, Hash};

/// A point in the feed of all games. It prints and parses as an opaque word, which holds no secret.
///
/// It survives a restart and an erasure. A store that was restored, repaired or made by a backup may
/// have another order, and then refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) place: Place,
    /// These two tell whether a store has the same update at that place.
    pub(super) game: u32,
    pub(super) head: u64,
}

impl Position {
    pub(super) fn game_mark(id: &str) -> u32 {
        Hash::of(id.as_bytes()).short() as u32
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { place: Place(major, minor), game, head } = self;
        write!(f, "{major:x}-{minor:x}-{game:08x}-{head:016x}")
    }
}

impl FromStr for Position {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Position, Fault> {
        let read = || {
            let mut numbers = text.split('-').map(|number| u64::from_str_radix(number, 16).ok());
            let place = Place(numbers.next()??, numbers.next()??.try_into().ok()?);
            let position =
                Position { place, game: numbers.next()??.try_into().ok()?, head: numbers.next()?? };
            (position.to_string() == text).then_some(position)
        };
        read().ok_or_else(|| Fault::malformed("expected a position, as the feed gives them"))
    }
}

impl serde::Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}
