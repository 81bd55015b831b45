//! Seals as a store keeps them: a small one whole, and a large one as its changes since another.

use std::collections::HashMap;

use serde_bytes::ByteArray;

use super::checkpoint::Games;
use super::{Checkpoint, TournamentError, invalid};
use crate::log::{Hash, Record, RecordKind, wire};

/// The longest note that is kept whole when there is an earlier seal to build on.
#[cfg(any(test, feature = "club"))]
const MAX_WHOLE_BYTES: usize = 64 << 10;
const VERSION: u8 = 1;

type HashV1 = ByteArray<32>;
type ChangesV1 = (u8, HashV1, HashV1, HashV1, Vec<(String, u64, HashV1)>, String);

/// A record of the kind [`RecordKind::SealChanges`].
struct Changes {
    hash: Hash,
    /// The seal that it is rebuilt from. The one that its text names may be kept elsewhere.
    base: Hash,
    previous: Hash,
    games: Games,
    signatures: String,
}

impl Changes {
    fn decode(record: &Record) -> Result<Changes, TournamentError> {
        match wire::read(record.data()) {
            Ok::<ChangesV1, _>((VERSION, hash, base, previous, games, signatures)) => {
                let games = games
                    .into_iter()
                    .map(|(id, length, head)| (id, (length, Hash(*head))))
                    .collect();
                let [hash, base, previous] = [hash, base, previous].map(|hash| Hash(*hash));
                Ok(Changes { hash, base, previous, games, signatures })
            }
            _ => Err(invalid(format!(
                "the record {:.12} of a seal's changes is damaged, or newer than this program",
                record.hash()
            ))),
        }
    }
}

/// The record for a seal that names `previous`, in a store that keeps `base`. It has every game of `base`.
#[cfg(any(test, feature = "club"))]
pub(super) fn record(seal: &Checkpoint, previous: Hash, base: &Checkpoint) -> Record {
    let whole = seal.record();
    if whole.data().len() <= MAX_WHOLE_BYTES {
        return whole;
    }
    let changed = seal.games.iter().filter(|&(id, end)| base.games.get(id) != Some(end));
    let games: Vec<_> =
        changed.map(|(id, (length, head))| (id, length, ByteArray::new(head.0))).collect();
    let [hash, base, previous] =
        [seal.hash(), base.hash(), previous].map(|it| ByteArray::new(it.0));
    let mut bytes = Vec::new();
    wire::put(&mut bytes, &(VERSION, hash, base, previous, games, &seal.signatures));
    Record::new(RecordKind::SealChanges, bytes)
}

/// The seals among a store's records, by number. None of them is held whole.
pub(super) struct Kept<'a> {
    /// Each record, and the number of its base, which is lower than its own.
    seals: Vec<(&'a Record, Option<usize>)>,
}

impl<'a> Kept<'a> {
    /// `visit` gets each seal's hash, and the games that its record lists.
    pub(super) fn find(
        records: &'a [Record],
        mut visit: impl FnMut(Hash, Games),
    ) -> Result<Kept<'a>, TournamentError> {
        let (mut seals, mut numbers) = (Vec::new(), HashMap::new());
        for record in records.iter().filter(|record| record.kind().is_seal()) {
            let (hash, base, games) = if record.kind() == RecordKind::Seal {
                let seal = Checkpoint::read(record.data())?;
                (seal.hash(), None, seal.games)
            } else {
                let Changes { hash, base, games, .. } = Changes::decode(record)?;
                let number = numbers.get(&base).ok_or_else(|| {
                    TournamentError::Contradiction(format!(
                        "the seal {hash:.12} is kept as its changes since the seal {base:.12}, which is gone"
                    ))
                })?;
                (hash, Some(*number), games)
            };
            numbers.insert(hash, seals.len());
            seals.push((record, base));
            visit(hash, games);
        }
        Ok(Kept { seals })
    }

    /// Those that no other is built on, oldest first. Every other seal is covered by one of them.
    pub(super) fn tips(&self) -> impl Iterator<Item = usize> {
        let mut is_base = vec![false; self.seals.len()];
        self.seals.iter().filter_map(|&(_, base)| base).for_each(|base| is_base[base] = true);
        (0..self.seals.len()).filter(move |&number| !is_base[number])
    }

    pub(super) fn rebuild(&self, number: usize) -> Result<Checkpoint, TournamentError> {
        let chain = std::iter::successors(Some(number), |&number| self.seals[number].1);
        let chain: Vec<_> = chain.map(|number| self.seals[number].0).collect();
        let (root, later) = chain.split_last().expect("a chain has its first link");
        let (mut seal, mut last) = (Checkpoint::read(root.data())?, None);
        for record in later.iter().rev() {
            let changes = last.insert(Changes::decode(record)?);
            seal.games.extend(std::mem::take(&mut changes.games));
        }
        let Some(Changes { hash, previous, signatures, .. }) = last else { return Ok(seal) };
        let seal = Checkpoint::write(Some(Some(previous)), seal.games, |_| signatures);
        if seal.hash() != hash {
            return Err(TournamentError::Contradiction(format!(
                "the store's records do not give the seal {hash:.12}: they were changed"
            )));
        }
        Ok(seal)
    }
}

impl Checkpoint {
    /// The seals among a store's records, oldest first. A large one is rebuilt as it was signed, when
    /// its turn comes. None is to be trusted before [`Checkpoint::check_signature`].
    pub fn kept_in(
        records: &[Record],
    ) -> Result<impl DoubleEndedIterator<Item = Result<Checkpoint, TournamentError>>, TournamentError>
    {
        let kept = Kept::find(records, |_, _| ())?;
        Ok((0..kept.seals.len()).map(move |number| kept.rebuild(number)))
    }
}
