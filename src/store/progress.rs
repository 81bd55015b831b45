//! How far each tournament has come. The store reads no more of their logs than it takes to guard their games.

use std::collections::{HashMap, HashSet};

use serde::de::IgnoredAny as Any;
use serde_bytes::ByteArray;

use super::backend::Growing;
use super::folded::RecordFold;
use super::{Filter, StoreError, Summary};
use crate::log::{GameLog, Hash, Record, RecordKind, Status, wire};

// The kinds of entry that move a tournament on, as `docs/evenings.md` has them.
const OPEN: u8 = 0;
const ROLL_CALL: u8 = 3;
const DRAW: u8 = 4;
const CLOSE: u8 = 5;

#[derive(Default)]
pub(super) struct Progress {
    /// Each tournament, by the hash of its last entry.
    by_head: HashMap<Hash, Tournament>,
    /// The kind and hash of each entry that came before the one that it follows, by that one's hash.
    early: HashMap<Hash, (u8, Hash)>,
    closed: HashSet<Hash>,
    /// The group of each round that is drawn, and followed by no roll call or closing.
    present_rounds: HashSet<String>,
}

struct Tournament {
    commitment: Hash,
    name: String,
    rounds: u32,
}

impl Tournament {
    fn group(&self) -> String {
        format!("{}-r{}", self.name, self.rounds)
    }
}

impl Progress {
    pub(super) fn is_closed(&self, commitment: Hash) -> bool {
        self.closed.contains(&commitment)
    }

    /// Whether a table of this duplicate group could play on, if a ruling that stopped it were undone.
    pub(super) fn may_resume(&self, group: &str) -> bool {
        self.present_rounds.contains(group)
    }

    /// Gives the entry from which a log may now go on. What cannot be read is for an audit to find.
    fn add(&mut self, record: &Record) -> Option<Hash> {
        let (bytes, hash) = (record.data(), record.hash());
        if wire::leading(bytes).ok()? == [OPEN] {
            #[derive(serde::Deserialize)]
            struct Opening(
                Any,
                Any,
                Any,
                String,
                Any,
                Any,
                Any,
                Any,
                Any,
                Any,
                Any,
                #[serde(default)] Any,
            );
            let name = wire::read::<Opening>(bytes).ok()?.3;
            self.by_head.insert(hash, Tournament { commitment: hash, name, rounds: 0 });
            return Some(hash);
        }
        let (kind, previous, _, _): (u8, ByteArray<32>, Any, Any) = wire::read(bytes).ok()?;
        self.early.insert(Hash(*previous), (kind, hash));
        Some(Hash(*previous))
    }

    fn follow(&mut self, mut head: Hash) {
        let Some(mut tournament) = self.by_head.remove(&head) else { return };
        while let Some((kind, next)) = self.early.remove(&head) {
            if matches!(kind, ROLL_CALL | CLOSE) {
                self.present_rounds.remove(&tournament.group());
            }
            if kind == DRAW {
                tournament.rounds += 1;
                self.present_rounds.insert(tournament.group());
            }
            self.closed.extend((kind == CLOSE).then_some(tournament.commitment));
            head = next;
        }
        self.by_head.insert(head, tournament);
    }
}

impl RecordFold for Progress {
    const KIND: RecordKind = RecordKind::Tournament;

    fn take(&mut self, records: &[Record]) {
        for record in records {
            if let Some(head) = self.add(record) {
                self.follow(head);
            }
        }
    }
}

/// Whether a game keeps its group's cards in play.
pub(super) fn is_playing(log: &GameLog, may_resume: bool) -> bool {
    log.status() == Status::Running || (may_resume && log.is_suspended())
}

/// [`Growing::is_playing`], for a store that can list its games.
pub(super) fn lists_playing(
    store: &dyn Growing,
    list: impl Fn(&Filter, usize) -> Result<Vec<Summary>, StoreError>,
    group: &str,
    may_resume: bool,
) -> Result<bool, StoreError> {
    let all = Filter { group: Some(group.into()), ..Filter::default() };
    if !list(&Filter { status: Some(Status::Running), ..all.clone() }, 1)?.is_empty() {
        return Ok(true);
    }
    // One listing of every status, so that a table which is started again meanwhile cannot slip between two.
    let games = if may_resume { list(&all, usize::MAX)? } else { Vec::new() };
    for game in games.iter().filter(|game| game.status != Status::Finished) {
        match store.load(&game.id) {
            Ok(Some(log)) if is_playing(&log, true) => return Ok(true),
            Ok(_) | Err(StoreError::Erased(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(false)
}
