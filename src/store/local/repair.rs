//! Mends either copy of a store from the other.
//!
//! Every game is gathered from both copies into a new store. That takes the old one's place only
//! when nothing is in doubt, and the old files are kept.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use super::Local;
use super::copy::{IndexRow, SledCopy};
use super::folder::{self, JOURNAL, MARK, SLED};
use super::frame::PartHead;
use super::index::{Index, Reader, Tip};
use crate::log::items::{items, put_item};
use crate::log::{Fault, GameLog, Record};
use crate::store::backend::{Backend, Growth};
use crate::store::{Repaired, StoreError};

pub(in crate::store) fn repair(folder: &Path, accept_loss: bool) -> Result<Repaired, StoreError> {
    folder::require_store(folder)?;
    let lock = folder::lock_for_writing(folder)?;
    let reader = Reader::open(folder)?;
    let index = reader.index(folder)?;
    let copy = SledCopy::open_private(folder).map_err(StoreError::at(&folder.join(SLED)))?;

    let mut outcome = Repaired { mended: index.damage.clone(), ..Repaired::default() };
    let copy = copy.map_err(|damage| outcome.mended.push(damage)).ok();
    let draft = tempfile::Builder::new()
        .prefix(".repair")
        .tempdir_in(folder)
        .map_err(StoreError::at(folder))?;
    let new = Local::create(draft.path())?;
    let mut gathering = Gathering {
        reader: &reader,
        index: &index,
        copy: copy.as_ref(),
        outcome,
        journal_is_short: false,
    };
    gathering.gather_into(&new)?;
    gathering.check_coverage(folder);
    new.close()?;

    let mut outcome = gathering.outcome;
    if let Some(loss) = outcome.lost.first().filter(|_| !accept_loss) {
        return Err(StoreError::CannotRepair(format!(
            "{loss}; restore a backup, or accept the loss to keep the rest"
        )));
    }
    if !outcome.mended.is_empty() {
        let (name, kept) = folder::free_name(folder, "replaced");
        swap(folder, draft.path(), &kept).map_err(StoreError::at(&kept))?;
        outcome.kept = Some(name);
    } else if copy
        .as_ref()
        .and_then(SledCopy::level)
        .is_none_or(|level| !level.closed || level.offset != index.end.offset)
    {
        // No damage, but the next would find only one copy.
        drop(lock);
        let store = Local::open(folder)?;
        outcome.mended =
            [store.notices(), &["sled was missing or behind the journal".into()]].concat();
        store.close()?;
    }
    Ok(outcome)
}

/// After a crash at any point, the store is either the old one or opens as the new.
fn swap(folder: &Path, new: &Path, kept: &Path) -> std::io::Result<()> {
    let keep = |name: &str| {
        if folder.join(name).exists() {
            fs::rename(folder.join(name), kept.join(name))
        } else {
            Ok(())
        }
    };
    folder::create_folder(kept)?;
    if folder.join(JOURNAL).exists() {
        fs::copy(folder.join(JOURNAL), kept.join(JOURNAL))?;
        fs::File::open(kept.join(JOURNAL))?.sync_all()?;
    }
    keep(MARK)?;
    folder::sync_folder(kept)?;
    folder::sync_folder(folder)?;
    fs::rename(new.join(JOURNAL), folder.join(JOURNAL))?;
    folder::sync_folder(folder)?;
    keep(SLED)?;
    [SLED, MARK].iter().try_for_each(|name| fs::rename(new.join(name), folder.join(name)))?;
    folder::sync_folder(kept).and(folder::sync_folder(folder))
}

struct Gathering<'a> {
    reader: &'a Reader,
    index: &'a Index,
    copy: Option<&'a SledCopy>,
    outcome: Repaired,
    /// sled has something that the journal lacks.
    journal_is_short: bool,
}

/// What is known of one game.
#[derive(Default)]
struct Traces<'a> {
    tip: Option<&'a Tip>,
    row: Option<IndexRow>,
    /// Its number in the journal.
    number: u32,
}

impl Gathering<'_> {
    fn gather_into(&mut self, new: &Local) -> Result<(), StoreError> {
        let journal_games = self.index.games.iter().map(|(number, tip)| {
            (tip.id.to_string(), Traces { tip: Some(tip), row: None, number: *number })
        });
        let mut games: HashMap<String, Traces<'_>> = journal_games.collect();
        for found in self.copy.into_iter().flat_map(|copy| copy.rows("")) {
            match found {
                Ok((id, row)) => {
                    let traces = games
                        .entry(id)
                        .or_insert(Traces { number: row.number, ..Traces::default() });
                    traces.row = Some(row);
                }
                Err(damage) => self.outcome.mended.push(damage),
            }
        }
        let mut games: Vec<_> = games.into_iter().collect();
        games.sort_by(|(a, first), (b, second)| (first.number, a).cmp(&(second.number, b)));
        let mut orphans: BTreeMap<u32, Vec<(u64, PartHead)>> = BTreeMap::new();
        self.index
            .orphans
            .iter()
            .for_each(|&(offset, head)| orphans.entry(head.game).or_default().push((offset, head)));

        new.write(&[], &self.records()?, None)?;
        for batch in games.chunks(128) {
            let mut logs = Vec::new();
            for (id, traces) in batch {
                logs.extend(self.game(
                    id,
                    traces,
                    orphans.remove(&traces.number).unwrap_or_default(),
                )?);
            }
            new.write(
                &logs.iter().map(|log| Growth { log, stored: None }).collect::<Vec<_>>(),
                &[],
                None,
            )?;
            self.outcome.games += logs.len() as u64;
        }
        self.outcome.lost.extend(
            orphans
                .keys()
                .map(|number| format!("neither copy has the start of game number {number}")),
        );
        Ok(())
    }

    fn records(&mut self) -> Result<Vec<Record>, StoreError> {
        let copied = self.copy.map_or(Ok(BTreeMap::new()), SledCopy::records);
        let copied = copied.map_err(|damage| self.outcome.mended.push(damage)).unwrap_or_default();
        for (&place, record) in &copied {
            match self.index.records.get(place) {
                Some(other) if other == record || !self.index.damage.is_empty() => {}
                Some(_) => {
                    return Err(StoreError::CannotRepair(
                        "the journal and sled hold different records".into(),
                    ));
                }
                None => self.journal_lacks("a record"),
            }
        }
        Ok(copied.into_values().chain(self.index.records.iter().cloned()).collect())
    }

    fn journal_lacks(&mut self, what: &str) {
        if !std::mem::replace(&mut self.journal_is_short, true) {
            self.outcome.mended.push(format!("sled has {what} that the journal lacks"));
        }
    }

    /// The longest history that the two copies support.
    fn game(
        &mut self,
        id: &str,
        traces: &Traces<'_>,
        orphans: Vec<(u64, PartHead)>,
    ) -> Result<Option<GameLog>, StoreError> {
        let from_journal = match traces.tip {
            Some(tip) => self.valid_part(id, self.reader.body(tip.offset)?)?,
            None => None,
        };
        let from_sled = self.copy.zip(traces.row.as_ref()).and_then(|(copy, row)| {
            let log = copy.game(id, row).map_err(|damage| self.outcome.mended.push(damage)).ok()?;
            if copy.agrees(&log, row) != Ok(true) {
                self.outcome.mended.push(format!("sled's summary of the game {id:?} is wrong"));
            }
            Some(log)
        });
        let mut best = match (from_journal, from_sled) {
            (Some(journal), Some(sled)) if journal.body().starts_with(sled.body()) => Some(journal),
            (Some(journal), Some(sled)) if !sled.body().starts_with(journal.body()) => {
                return Err(two_histories(id));
            }
            (_, Some(sled)) => {
                self.journal_lacks(&format!("entries of the game {id:?}"));
                Some(sled)
            }
            (journal, None) => journal,
        };

        // Parts after a damaged frame count again where sled has filled the gap before them.
        let mut known_items = [
            traces.tip.map(|tip| tip.items.into()),
            traces.row.as_ref().map(|row| row.summary.revision + 1),
        ]
        .into_iter()
        .flatten()
        .max();
        let mut body = best.as_ref().map_or(Vec::new(), |log| log.body().to_vec());
        for (offset, head) in &orphans {
            known_items = known_items.max(Some(u64::from(head.first) + u64::from(head.count)));
            let (held, (_, part)) = (items(&body).count(), self.reader.part(*offset)?);
            if items(&body)
                .skip(head.first as usize)
                .zip(items(&part))
                .any(|(ours, theirs)| ours != theirs)
            {
                return Err(two_histories(id));
            }
            if let Some(overlap) = held.checked_sub(head.first as usize) {
                items(&part)
                    .skip(overlap)
                    .for_each(|(bytes, hash)| put_item(&mut body, bytes, &hash));
            }
        }
        if !orphans.is_empty() && best.is_some() {
            best = self.valid_part(id, body)?;
        }
        let missing = known_items
            .unwrap_or(0)
            .saturating_sub(best.as_ref().map_or(0, |log| log.revision() + 1));
        if missing > 0 {
            self.outcome
                .lost
                .push(format!("neither copy has the last {missing} entries of the game {id:?}"));
        }
        Ok(best)
    }

    fn valid_part(&mut self, id: &str, body: Vec<u8>) -> Result<Option<GameLog>, StoreError> {
        let checked = GameLog::check(body);
        match checked.fault {
            Some(fault @ Fault::Unsupported(_)) => {
                return Err(StoreError::stored(format!("the game {id:?}"), fault));
            }
            Some(fault) => self.outcome.mended.push(format!("the journal's game {id:?}: {fault}")),
            None => {}
        }
        Ok(checked.log.filter(|log| log.id() == id))
    }

    /// A lost frame may have held a game's last entries, or a whole game, and leave no other trace.
    /// So sled must be known to have followed the journal past it.
    fn check_coverage(&mut self, folder: &Path) {
        let level = self.copy.and_then(SledCopy::level);
        let closed_at = folder::read_mark(folder).map(|mark| mark.offset);
        let is_whole = level.is_some_and(|level| {
            level.closed && closed_at.is_none_or(|offset| offset == level.offset)
        });
        let covers = |end: u64| level.is_some_and(|level| end <= level.offset);
        let is_covered = match self.index.damaged_until {
            Some(u64::MAX) => is_whole,
            Some(end) => is_whole || covers(end),
            None => is_whole || !self.journal_is_short,
        };
        if !is_covered {
            self.outcome
                .lost
                .push("the journal has lost frames that sled may not have followed".into());
        }
    }
}

fn two_histories(id: &str) -> StoreError {
    StoreError::CannotRepair(format!(
        "the journal and sled hold two different valid histories of the game {id:?}"
    ))
}
