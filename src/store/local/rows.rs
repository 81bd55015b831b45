//! What the index holds of games and records, and under which keys.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteArray;

use super::copy::CopyRow;
use super::index::{Change, Index, View};
use super::listing;
use super::reader::Reader;
use super::scan::{Contents, RecordPart};
use crate::log::{GameLog, Hash, RecordKind, wire};
use crate::store::summary::{IndexedSummary, StoredSummary};
use crate::store::{StoreError, Summary, seeds};

// The first byte of each key, and what follows it.
/// An id. It has a [`Row`].
const GAME: u8 = b'g';
/// A game's number. It has the id.
const NUMBER: u8 = b'n';
/// Nothing. It has the number of the next game.
const GAME_COUNT: u8 = b'G';
/// The id of an erased game.
const ERASED: u8 = b'x';
/// A record's kind and place. It has the offset and the hash.
const RECORD: u8 = b'r';
/// A record's hash. It has the place.
const RECORD_HASH: u8 = b'h';
const RECORD_COUNT: u8 = b'R';
/// The mark of a game's seed.
const SEED: u8 = b's';
/// See [`listing`].
pub(super) const ORDER: u8 = b'o';

#[derive(PartialEq)]
pub(super) struct Row {
    /// The game's number in the journal, and the offset of its last part there.
    pub(super) number: u32,
    pub(super) offset: u64,
    pub(super) created: Option<u64>,
    pub(super) summary: Summary,
}

impl Row {
    pub(super) fn of(log: &GameLog, number: u32, offset: u64) -> Row {
        Row { number, offset, created: log.created, summary: Summary::of(log) }
    }

    /// The game from the journal, checked in every entry and against this row.
    pub(super) fn load(&self, reader: &Reader) -> Result<GameLog, StoreError> {
        let id = &self.summary.id;
        let log = reader.game(id, self.offset)?;
        let is_same = (log.head(), log.created) == (self.summary.head, self.created);
        is_same.then_some(log).ok_or_else(|| {
            StoreError::Damaged(format!(
                "the journal's game {id:?} is not the one that was written"
            ))
        })
    }

    pub(super) fn for_copy(&self) -> CopyRow {
        let Row { number, offset, created, .. } = *self;
        CopyRow { number, offset, summary: StoredSummary::of(&self.summary), created }
    }
}

fn key(kind: u8, rest: &[u8]) -> Vec<u8> {
    [&[kind], rest].concat()
}

fn put(kind: u8, rest: &[u8], value: &impl Serialize) -> Change {
    let mut bytes = Vec::with_capacity(128);
    wire::put(&mut bytes, value);
    (key(kind, rest), Some(bytes))
}

pub(super) fn put_game(changes: &mut Vec<Change>, old: Option<&Row>, row: &Row) {
    let Row { number, offset, created, summary } = row;
    let value = (number, offset, created, IndexedSummary::of(summary));
    changes.push(put(GAME, summary.id.as_bytes(), &value));
    if old.is_none() {
        changes.push(put(NUMBER, &number.to_be_bytes(), &summary.id));
        changes.push(put(GAME_COUNT, &[], &(number + 1)));
    }
    listing::reorder(changes, old.map(|old| &old.summary), summary);
}

pub(super) fn put_record(changes: &mut Vec<Change>, place: u32, part: &RecordPart) {
    let kind_and_place = key(part.kind as u8, &place.to_be_bytes());
    changes.push(put(RECORD, &kind_and_place, &(part.offset, ByteArray::new(part.hash.0))));
    changes.push(put(RECORD_HASH, &part.hash.0, &place));
    changes.push(put(RECORD_COUNT, &[], &(place + 1)));
}

pub(super) fn seed(log: &GameLog) -> Option<Change> {
    seeds::mark(log.header().setup().deals).map(|mark| put(SEED, &mark.0, &()))
}

pub(super) fn erased(id: &str) -> Change {
    put(ERASED, id.as_bytes(), &())
}

/// Adds what a scan has found after the index's end.
pub(super) fn absorb(
    index: &Index,
    reader: &Reader,
    contents: &Contents,
) -> Result<(), StoreError> {
    let earlier = contents
        .extended
        .iter()
        .map(|(&number, &offset)| index.id(number).map(|id| (id, number, offset)));
    let new = contents.kept_games().map(|tip| Ok((tip.id.to_string(), tip.number, tip.offset)));
    for game in earlier.chain(new) {
        let (id, number, offset) = game?;
        let (log, old, mut changes) = (reader.game(&id, offset)?, index.row(&id)?, Vec::new());
        if old.as_ref().is_some_and(|old| {
            (old.number, Some(old.summary.head)) != (number, log.head_at(old.summary.revision))
        }) {
            return Err(StoreError::Damaged(format!("the journal has two games {id:?}")));
        }
        put_game(&mut changes, old.as_ref(), &Row::of(&log, number, offset));
        changes.extend(seed(&log).filter(|_| old.is_none()));
        index.apply_some(changes)?;
    }
    let mut changes = vec![put(GAME_COUNT, &[], &contents.next_game)];
    for (part, place) in contents.records.iter().zip(index.record_count()?..) {
        put_record(&mut changes, place, part);
    }
    changes.extend(contents.erasures.keys().map(|id| erased(id)));
    index.apply(changes, contents.end);
    Ok(())
}

/// The records of one kind, or of all, oldest first.
pub(super) fn records(
    view: &View<'_>,
    kind: Option<RecordKind>,
) -> Result<Vec<RecordPart>, StoreError> {
    let mut parts = Vec::new();
    for (_, of) in RecordKind::NAMED.into_iter().filter(|(_, of)| kind.is_none_or(|it| it == *of)) {
        parts.extend(records_from(view, of, 0)?);
    }
    parts.sort_by_key(|part| part.offset);
    Ok(parts)
}

/// The records of one kind from a place on, oldest first.
pub(super) fn records_from(
    view: &View<'_>,
    kind: RecordKind,
    place: u32,
) -> Result<Vec<RecordPart>, StoreError> {
    let from = key(RECORD, &key(kind as u8, &place.to_be_bytes()));
    let part = |entry: Result<Change, StoreError>| {
        let (offset, hash): (u64, ByteArray<32>) = view.decode(&entry?.1.unwrap_or_default())?;
        Ok(RecordPart { kind, offset, hash: Hash(*hash) })
    };
    view.range(&from, &[RECORD, kind as u8 + 1], false)?.map(part).collect()
}

/// Look-ups, in the index as it is or in a view of it.
pub(super) trait Rows {
    fn bytes(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError>;

    /// Discards the index, which lacks something or holds nonsense.
    fn unsound(&self) -> StoreError;

    fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, StoreError> {
        wire::read(bytes).map_err(|_| self.unsound())
    }

    fn value<T: DeserializeOwned>(&self, kind: u8, rest: &[u8]) -> Result<Option<T>, StoreError> {
        self.bytes(&key(kind, rest))?.map(|bytes| self.decode(&bytes)).transpose()
    }

    fn row(&self, id: &str) -> Result<Option<Row>, StoreError> {
        let row = |(number, offset, created, summary): (_, _, _, IndexedSummary)| {
            let summary = summary.with_id(id).ok_or_else(|| self.unsound())?;
            Ok(Row { number, offset, created, summary })
        };
        self.value(GAME, id.as_bytes())?.map(row).transpose()
    }

    /// The row of a game that is known to be there.
    fn known_row(&self, id: &str) -> Result<Row, StoreError> {
        self.row(id)?.ok_or_else(|| self.unsound())
    }

    fn id(&self, number: u32) -> Result<String, StoreError> {
        self.value(NUMBER, &number.to_be_bytes())?.ok_or_else(|| {
            StoreError::Damaged(format!(
                "the journal has a part of an unknown game, number {number}"
            ))
        })
    }

    fn is_erased(&self, id: &str) -> Result<bool, StoreError> {
        Ok(self.bytes(&key(ERASED, id.as_bytes()))?.is_some())
    }

    #[cfg(feature = "server")]
    fn has_seed(&self, mark: Hash) -> Result<bool, StoreError> {
        Ok(self.bytes(&key(SEED, &mark.0))?.is_some())
    }

    fn game_count(&self) -> Result<u32, StoreError> {
        Ok(self.value(GAME_COUNT, &[])?.unwrap_or(0))
    }

    fn record_count(&self) -> Result<u32, StoreError> {
        Ok(self.value(RECORD_COUNT, &[])?.unwrap_or(0))
    }

    fn record_place(&self, hash: Hash) -> Result<Option<u32>, StoreError> {
        self.value(RECORD_HASH, &hash.0)
    }
}

impl Rows for Index {
    fn bytes(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        self.get(key)
    }

    fn unsound(&self) -> StoreError {
        self.discard("it does not agree with the journal".into())
    }
}

impl Rows for View<'_> {
    fn bytes(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        self.get(key)
    }

    fn unsound(&self) -> StoreError {
        self.index().unsound()
    }
}
