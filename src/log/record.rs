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
    /// An entry of the log of a tournament that is run round by round.
    Tournament,
    /// The secret of such a tournament. Until it is closed, this gives away every hand.
    Secret,
    /// A club's tokens and devices. Only a store and its backups hold these.
    Access,
    /// What stands for a seed that was given for a live game. Only a store and its backups hold these.
    UsedSeed,
    /// An entry of a club's register of people. Only a store and its backups hold these.
    People,
    /// What one phone saw. Only a witness file has one.
    Witness,
}

impl RecordKind {
    pub(crate) const NAMED: [(&str, RecordKind); 11] = [
        ("commitment", RecordKind::Commitment),
        ("seal", RecordKind::Seal),
        ("genome", RecordKind::Genome),
        ("erasure", RecordKind::Erasure),
        ("seal-changes", RecordKind::SealChanges),
        ("tournament", RecordKind::Tournament),
        ("secret", RecordKind::Secret),
        ("access", RecordKind::Access),
        ("used-seed", RecordKind::UsedSeed),
        ("people", RecordKind::People),
        ("witness", RecordKind::Witness),
    ];

    /// Whether it leaves a store only in a backup.
    #[cfg(feature = "store")]
    pub(crate) fn is_private(self) -> bool {
        matches!(self, RecordKind::Access | RecordKind::UsedSeed | RecordKind::People)
    }

    #[cfg(feature = "tournament")]
    pub(crate) fn is_seal(self) -> bool {
        matches!(self, RecordKind::Seal | RecordKind::SealChanges)
    }
}

/// Data that belongs to no one game. It is known by its hash.
#[derive(Clone, PartialEq, Eq)]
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

/// The data is left out, since it can be a secret.
impl std::fmt::Debug for Record {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Record");
        fields.field("kind", &self.kind).field("hash", &self.hash()).finish_non_exhaustive()
    }
}
