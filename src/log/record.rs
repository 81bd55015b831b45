use super::{Erasure, Fault, Hash};

/// What a [`Record`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RecordKind {
    /// A tournament's commitment, as it was published.
    Commitment,
    /// A signed checkpoint.
    Seal,
    /// A network that has played in a game.
    Genome,
    /// What is left of an erased game: see [`Erasure`].
    Erasure,
    /// A large seal, as what changed since an earlier one.
    SealChanges,
}

impl RecordKind {
    pub(crate) const NAMED: [(&str, RecordKind); 5] = [
        ("commitment", RecordKind::Commitment),
        ("seal", RecordKind::Seal),
        ("genome", RecordKind::Genome),
        ("erasure", RecordKind::Erasure),
        ("seal-changes", RecordKind::SealChanges),
    ];

    #[cfg(feature = "tournament")]
    pub(crate) fn is_seal(self) -> bool {
        matches!(self, RecordKind::Seal | RecordKind::SealChanges)
    }
}

/// Data that belongs to no one game. It is known by its hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    kind: RecordKind,
    data: Vec<u8>,
}

impl Record {
    pub(crate) fn new(kind: RecordKind, data: Vec<u8>) -> Record {
        Record { kind, data }
    }

    /// For data from outside. An erasure must be readable, since an audit has to show it.
    pub(crate) fn checked(kind: RecordKind, data: Vec<u8>) -> Result<Record, Fault> {
        if kind == RecordKind::Erasure {
            Erasure::decode(&data)?;
        }
        Ok(Record::new(kind, data))
    }

    /// What the record holds.
    pub fn kind(&self) -> RecordKind {
        self.kind
    }

    /// The record's contents.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// The BLAKE3 hash of its contents.
    pub fn hash(&self) -> Hash {
        Hash::of(&self.data)
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        [&[self.kind as u8][..], &self.data].concat()
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Record, Fault> {
        let (&code, data) =
            bytes.split_first().ok_or_else(|| Fault::malformed("a record is empty"))?;
        match RecordKind::NAMED.get(usize::from(code)) {
            Some(&(_, kind)) => Record::checked(kind, data.to_vec()),
            None => Err(Fault::Unsupported(format!("record kind {code}"))),
        }
    }
}
