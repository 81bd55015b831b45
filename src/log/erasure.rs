use serde_bytes::ByteArray;

use super::fault::{check_id, check_length};
use super::{Fault, Hash, MAX_REASON_BYTES, Record, RecordKind, wire};

/// All that is left of a game that was erased. It is kept as a [`Record`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Erasure {
    /// The game's id, which cannot be used again.
    pub game: String,
    /// The number of entries that it had.
    pub revision: u64,
    /// Its last hash.
    pub head: Hash,
    /// Why it was erased: at most 4,096 bytes.
    pub why: String,
    /// When, in milliseconds since 1970.
    pub time: u64,
}

impl Erasure {
    /// The erasure that a record is, if it is one.
    pub fn of(record: &Record) -> Option<Erasure> {
        (record.kind() == RecordKind::Erasure).then(|| Erasure::decode(record.data()).ok())?
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Erasure, Fault> {
        let (game, revision, head, why, time): (_, _, ByteArray<32>, _, _) = wire::read(bytes)?;
        let erasure = Erasure { game, revision, head: Hash(*head), why, time };
        erasure.check()?;
        if erasure.record().data() == bytes { Ok(erasure) } else { Err(wire::not_canonical()) }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        check_id("a game's id", &self.game)?;
        if self.why.trim().is_empty() {
            return Err(Fault::malformed("an erasure must say why"));
        }
        check_length("the reason", &self.why, MAX_REASON_BYTES)
    }

    pub(crate) fn record(&self) -> Record {
        let (Erasure { game, revision, head, why, time }, mut bytes) = (self, Vec::new());
        wire::put(&mut bytes, &(game, revision, ByteArray::new(head.0), why, time));
        Record::new(RecordKind::Erasure, bytes)
    }
}
