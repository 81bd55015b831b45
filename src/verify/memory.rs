//! What audits have found valid, so that the next one pays only for what is new.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::BotCounts;
use super::valid::Known;
use crate::log::items::take_item;
use crate::log::relation::{History, Relation};
use crate::log::{GameLog, Hash, Record, Status, wire};

/// The games and tournaments that earlier audits found valid. It holds ids, lengths, counts and hashes, and no secret.
/// An audit trusts it, so keep it where the games' owner cannot write.
///
/// ```
/// use amerikaner_replay::log::{GameLog, Header, LogWriter, Setup};
/// use amerikaner_replay::verify::{Audit, Memory, Options, Source};
/// use amerikaner_replay::{Deals, Rules, Seed};
///
/// let setup = Setup::new("demo", Rules::STANDARD, Deals::Seeded(Seed::for_simulation(7)));
/// let mut writer = LogWriter::new(Vec::new())?;
/// writer.game(&GameLog::new(Header::simulated(setup))?)?;
/// let log = writer.finish()?;
///
/// let mut saved = Memory::default().to_bytes();
/// for skipped in [0, 1] {
///     let mut options = Options::default();
///     options.memory = Some(Memory::read(&saved[..])?);
///     let mut audit = Audit::new(options);
///     audit.check(Source::reader("club.amlog", &log[..]), |_| {});
///     let remembered = audit.finish().remembered.unwrap();
///     assert_eq!(remembered.games, skipped);
///     saved = remembered.memory.to_bytes();
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Memory {
    pub(super) games: Arc<BTreeMap<String, Vec<Memo>>>,
    /// By their commitments.
    pub(super) tournaments: Arc<BTreeMap<Hash, LogMemo>>,
}

/// How far a tournament's log had come.
#[derive(Clone)]
pub(super) struct LogMemo {
    pub(super) name: String,
    pub(super) source: String,
    /// The number of entries, and the last one's hash.
    pub(super) end: (u64, Hash),
    pub(super) is_closed: bool,
}

/// A tournament's log, as this audit met it.
pub(super) struct LogEnd {
    pub(super) memo: LogMemo,
    /// Each entry's. The first is the commitment's.
    pub(super) hashes: Vec<Hash>,
}

impl History for LogEnd {
    fn id(&self) -> &str {
        &self.memo.name
    }

    fn end(&self) -> (u64, Hash) {
        self.memo.end
    }

    fn earlier_head(&self, entries: u64) -> Option<Hash> {
        Some(self.hashes[entries.saturating_sub(1) as usize])
    }
}

/// What an audit skipped thanks to its [`Memory`]. The report's other counts include it.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Remembered {
    /// The games that were not folded again.
    pub games: u64,
    /// Their actions.
    pub actions: u64,
    /// The bots' moves that were not recomputed again.
    pub decisions: u64,
    /// The memory for the next audit. Keep it whatever the verdict is.
    #[serde(skip)]
    pub memory: Memory,
}

/// One copy of a game.
#[derive(Clone)]
pub(super) struct Memo {
    pub(super) source: String,
    /// The number of entries, and the head.
    pub(super) end: (u64, Hash),
    /// None if it is erased, or another version of the program checked it.
    pub(super) facts: Option<Facts>,
    pub(super) bots: Option<BotsChecked>,
    /// The memory's file does not keep this.
    pub(super) is_erasure: bool,
}

/// What folding a game gave.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// The hash of its bytes.
    pub(super) bytes: Hash,
    /// The hash of all else that its store keeps of it.
    pub(super) beside: Option<Hash>,
    pub(super) actions: u64,
    pub(super) status: Status,
    pub(super) time_outs: u64,
    pub(super) has_interventions: bool,
}

/// How far a game's bots were recomputed and found right.
#[derive(Clone)]
pub(super) struct BotsChecked {
    pub(super) revision: u64,
    pub(super) counts: BotCounts,
    /// Those of the source's genomes that the game pins.
    pub(super) genomes: Vec<Hash>,
}

impl BotsChecked {
    /// Without its genomes a game cannot be recomputed, and an audit must say so.
    pub(super) fn holds_with(&self, genomes: &[Record]) -> bool {
        self.genomes.iter().all(|&hash| genomes.iter().any(|genome| genome.hash() == hash))
    }
}

impl Memory {
    pub(super) fn copies(&self, id: &str) -> &[Memo] {
        self.games.get(id).map_or(&[], Vec::as_slice)
    }

    /// The furthest that the bots were checked in a copy which this game has all of.
    pub(super) fn bots_checked(&self, game: &impl History) -> Option<&BotsChecked> {
        let copies = self.copies(game.id()).iter();
        let held = copies.filter(|memo| matches!(game.relation_to(memo.end), Relation::Extends(_)));
        held.filter_map(|memo| memo.bots.as_ref()).max_by_key(|bots| bots.revision)
    }
}

/// Tells which games need not be folded.
pub(super) struct Recall {
    pub(super) memory: Memory,
    /// Whether only a game whose bots were checked to its end counts.
    pub(super) bots: bool,
}

impl Recall {
    /// `bytes` is the hash of `body`, which is given back if the game is not known.
    pub(super) fn game(
        &self,
        body: Vec<u8>,
        bytes: Hash,
        beside: Option<Hash>,
        genomes: &[Record],
    ) -> Result<Box<Known>, Vec<u8>> {
        let find = || {
            let header = wire::decode_header(take_item(&mut &body[..]).ok()?.0).ok()?;
            let (memo, facts) = self.memory.copies(&header.setup.id).iter().find_map(|memo| {
                let facts = memo.facts.filter(|facts| facts.bytes == bytes)?;
                let is_whole =
                    |bots: &BotsChecked| bots.revision == memo.end.0 && bots.holds_with(genomes);
                let suffices = (beside.is_none() || beside == facts.beside)
                    && (!self.bots || memo.bots.as_ref().is_some_and(is_whole));
                suffices.then(|| (memo.clone(), facts))
            })?;
            // A memory is input too, and must not make a later fold panic.
            let start = GameLog::new(header.clone()).ok()?;
            body.starts_with(start.body()).then_some((header, memo, facts))
        };
        match find() {
            Some((header, memo, facts)) => Ok(Box::new(Known { header, body, memo, facts })),
            None => Err(body),
        }
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").field("games", &self.games.len()).finish_non_exhaustive()
    }
}
