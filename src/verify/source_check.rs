//! What can be checked only over a whole file or store.

use std::collections::{HashMap, HashSet};

use super::{Code, Finding};
use crate::lang::words;
use crate::log::file::{Tally, Trailer};
use crate::log::{Erasure, Hash};

#[derive(Default)]
pub(super) struct SourceCheck {
    pub(super) tally: Tally,
    /// A block's bytes could not be told, so neither can the trailer's digest.
    pub(super) digest_spoiled: bool,
    games: HashSet<u128>,
    erased: HashMap<u128, (u64, Hash)>,
}

impl SourceCheck {
    /// Only a transcript may hold an id twice.
    pub(super) fn game(&mut self, id: &str, must_be_unique: bool) -> Option<Finding> {
        if !self.games.insert(key(id)) && must_be_unique {
            let cause = words!("the log holds this id twice", "loggen har denne id-en to ganger");
            return Some(Finding::new(Code::DuplicateGame, cause).in_game(id));
        }
        self.erased.contains_key(&key(id)).then(|| still_there(id))
    }

    pub(super) fn erasure(&mut self, erasure: &Erasure) -> Option<Finding> {
        let (id, end) = (&erasure.game, (erasure.revision, erasure.head));
        if self.erased.insert(key(id), end).is_some_and(|other| other != end) {
            let cause = words!(
                "two erasures of this id do not agree",
                "to slettinger av denne id-en stemmer ikke overens"
            );
            return Some(Finding::new(Code::DuplicateGame, cause).in_game(id));
        }
        self.games.contains(&key(id)).then(|| still_there(id))
    }

    pub(super) fn end(&self, trailer: Trailer) -> Option<Finding> {
        (trailer != self.tally.trailer() && !self.digest_spoiled).then(|| {
            Finding::new(
                Code::TrailerMismatch,
                words!(
                    "the file does not hold what its trailer counts: it was changed",
                    "filen har ikke det som avslutningen teller: den er endret"
                ),
            )
        })
    }
}

fn key(id: &str) -> u128 {
    Hash::of(id.as_bytes()).short()
}

fn still_there(id: &str) -> Finding {
    Finding::new(
        Code::ErasedButPresent,
        words!(
            "a record says that the game was erased, and it is there",
            "det står at kampen er slettet, men den finnes"
        ),
    )
    .in_game(id)
}
