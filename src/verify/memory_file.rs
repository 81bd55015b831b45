//! A [`Memory`] as bytes. `docs/verify.md` specifies them.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

use serde_bytes::ByteArray;

use super::memory::{BotsChecked, Facts, LogMemo, Memo};
use super::{BotCounts, Memory};
use crate::log::{Hash, Status, wire};

const MAGIC: &[u8] = b"AMMEMORY";
/// Version 1 has no tournaments, and is still written where there are none.
const VERSION: u8 = 2;
const PROGRAM: &str = env!("CARGO_PKG_VERSION");
/// Several million games fit.
const MAX_BYTES: u64 = 2 << 30;

type HashV1 = ByteArray<32>;
type FactsV1 = (HashV1, Option<HashV1>, u64, String, u64, bool);
type BotsV1 = (u64, u64, u64, u64, Vec<HashV1>);
type MemoV1 = (String, String, u64, HashV1, Option<FactsV1>, Option<BotsV1>);
type LogV2 = (HashV1, String, String, u64, HashV1, bool);

impl Memory {
    /// Reads what [`Memory::to_bytes`] gave. Anything else, or anything damaged, is an error of the
    /// kind `InvalidData`.
    pub fn read(input: impl Read) -> io::Result<Memory> {
        let invalid = |cause: &str| io::Error::new(io::ErrorKind::InvalidData, cause);
        let damaged =
            || invalid("the audit's memory is damaged; restore it, or remove it to start anew");
        let (mut input, mut bytes) = (input.take(MAGIC.len() as u64), Vec::new());
        input.read_to_end(&mut bytes)?;
        if bytes != MAGIC {
            return Err(invalid("this is not an audit's memory, or its start is damaged"));
        }
        input.set_limit(MAX_BYTES);
        input.read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(invalid("the audit's memory is over 2 GiB"));
        }
        let (covered, sum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        match covered.get(MAGIC.len()..).filter(|_| Hash::of(covered).0 == *sum) {
            Some([version @ 1..=VERSION, payload @ ..]) => {
                decode(*version, payload).ok_or_else(damaged)
            }
            Some([version, ..]) => Err(invalid(&format!(
                "the audit's memory has version {version}, and this program reads {VERSION}"
            ))),
            _ => Err(damaged()),
        }
    }

    /// The bytes to keep. Replace the old file by renaming a new one over it, so that one is always whole.
    pub fn to_bytes(&self) -> Vec<u8> {
        let copies =
            self.games.iter().flat_map(|(id, memos)| memos.iter().map(|memo| to_wire(id, memo)));
        let log = |(commitment, memo): (&Hash, &LogMemo)| -> LogV2 {
            let LogMemo { name, source, end: (entries, head), is_closed } = memo.clone();
            (commitment.0.into(), name, source, entries, head.0.into(), is_closed)
        };
        let (copies, logs) =
            (Vec::from_iter(copies), Vec::from_iter(self.tournaments.iter().map(log)));
        let mut bytes = [MAGIC, &[if logs.is_empty() { 1 } else { VERSION }]].concat();
        match logs.is_empty() {
            true => wire::put(&mut bytes, &(PROGRAM, copies)),
            false => wire::put(&mut bytes, &(PROGRAM, copies, logs)),
        }
        bytes.extend(Hash::of(&bytes).0);
        bytes
    }
}

fn to_wire(id: &str, Memo { source, end: (revision, head), facts, bots, .. }: &Memo) -> MemoV1 {
    let hash = |hash: Hash| ByteArray::new(hash.0);
    let facts =
        facts.map(|Facts { bytes, beside, actions, status, time_outs, has_interventions }| {
            (
                hash(bytes),
                beside.map(hash),
                actions,
                status.name().into(),
                time_outs,
                has_interventions,
            )
        });
    let bots = bots.clone().map(|BotsChecked { revision, counts, genomes }| {
        let BotCounts { decisions, cut_short, fell_back } = counts;
        (revision, decisions, cut_short, fell_back, genomes.into_iter().map(hash).collect())
    });
    (id.into(), source.clone(), *revision, hash(*head), facts, bots)
}

fn decode(version: u8, payload: &[u8]) -> Option<Memory> {
    let (program, copies, logs): (String, Vec<MemoV1>, Vec<LogV2>) = match version {
        1 => wire::read(payload).map(|(program, copies)| (program, copies, Vec::new())).ok()?,
        _ => wire::read(payload).ok()?,
    };
    let mut games = BTreeMap::<_, Vec<_>>::new();
    for (id, source, revision, head, facts, bots) in copies {
        let mut memo = Memo {
            source,
            end: (revision, Hash(*head)),
            facts: None,
            bots: None,
            is_erasure: false,
        };
        // Another version may judge otherwise. What the games were still binds.
        if program == PROGRAM {
            if let Some(facts) = facts {
                memo.facts = Some(facts_from_wire(facts, revision)?);
            }
            if let Some(bots) = bots {
                memo.bots = Some(bots_from_wire(bots, revision)?);
            }
        }
        games.entry(id).or_default().push(memo);
    }
    let log = |(commitment, name, source, entries, head, is_closed): LogV2| {
        (Hash(*commitment), LogMemo { name, source, end: (entries, Hash(*head)), is_closed })
    };
    Some(Memory {
        games: Arc::new(games),
        tournaments: Arc::new(logs.into_iter().map(log).collect()),
    })
}

/// Counts are added up, so each is held to what a game can have.
fn are_within(counts: &[u64], entries: u64) -> bool {
    entries <= crate::log::MAX_GAME_BYTES as u64 && counts.iter().all(|&count| count <= entries)
}

fn facts_from_wire(facts: FactsV1, entries: u64) -> Option<Facts> {
    let (bytes, beside, actions, status, time_outs, has_interventions) = facts;
    let status = *Status::ALL.iter().find(|known| known.name() == status)?;
    let (bytes, beside) = (Hash(*bytes), beside.map(|hash| Hash(*hash)));
    are_within(&[actions, time_outs], entries).then_some(Facts {
        bytes,
        beside,
        actions,
        status,
        time_outs,
        has_interventions,
    })
}

fn bots_from_wire(bots: BotsV1, entries: u64) -> Option<BotsChecked> {
    let (revision, decisions, cut_short, fell_back, genomes) = bots;
    are_within(&[revision, decisions, cut_short, fell_back], entries).then(|| BotsChecked {
        revision,
        counts: BotCounts { decisions, cut_short, fell_back },
        genomes: genomes.into_iter().map(|hash| Hash(*hash)).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(version: u8, program: &str, actions: u64) -> Vec<u8> {
        let hash = ByteArray::new([7; 32]);
        let facts = (hash, None, actions, "running".into(), 0, false);
        let memo: MemoV1 =
            ("a".into(), "club".into(), 5, hash, Some(facts), Some((5, 1, 0, 0, Vec::new())));
        let mut bytes = [MAGIC, &[version]].concat();
        wire::put(&mut bytes, &(program, [memo]));
        bytes.extend(Hash::of(&bytes).0);
        bytes
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_refused() {
        let whole = file(1, PROGRAM, 5);
        assert_eq!(Memory::read(&whole[..]).unwrap().to_bytes(), whole);
        for place in 0..whole.len() {
            assert!(Memory::read(&whole[..place]).is_err());
            for bit in 0..8 {
                let mut flipped = whole.clone();
                flipped[place] ^= 1 << bit;
                assert!(Memory::read(&flipped[..]).is_err());
            }
        }
        assert!(Memory::read(&file(1, PROGRAM, u64::MAX)[..]).is_err());
        let newer = Memory::read(&file(3, PROGRAM, 5)[..]).unwrap_err();
        assert!(newer.to_string().contains("has version 3"));
    }

    #[test]
    fn of_another_programs_memory_only_the_lengths_and_heads_count() {
        let memory = Memory::read(&file(1, "0.0.1", 5)[..]).unwrap();
        let [memo] = memory.copies("a") else { panic!() };
        assert!(memo.end == (5, Hash([7; 32])) && memo.facts.is_none() && memo.bots.is_none());
    }
}
