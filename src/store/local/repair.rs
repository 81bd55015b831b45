//! Mends either copy of a store from the other.
//!
//! Every game is gathered from both copies into a new store. That takes the old one's place only
//! when nothing is in doubt, and the old files are kept.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;

use super::Local;
use super::copy::{CopyRow, SledCopy};
use super::folder::{self, CLOSED, INDEX, INDEX_SUMS, JOURNAL, OPEN, REPLACED, SLED};
use super::frame::PartHead;
use super::reader::Reader;
use super::scan::{Contents, Tip};
use crate::log::items::{items, put_item};
use crate::log::{Erasure, Fault, GameLog, Record};
use crate::store::backend::{Backend, Basis, Growth};
use crate::store::{Repaired, StoreError, files};

pub(in crate::store) fn repair(folder: &Path, accept_loss: bool) -> Result<Repaired, StoreError> {
    folder::require_store(folder)?;
    let lock = folder::lock_for_writing(folder)?;
    let reader = Reader::open(folder)?;
    let contents = Contents::of(&reader)?;
    let copy = SledCopy::open_private(folder).map_err(StoreError::at(&folder.join(SLED)))?;

    let mut outcome = Repaired { mended: contents.damage.clone(), ..Repaired::default() };
    let copy = copy.map_err(|damage| outcome.mended.push(damage)).ok();
    let draft = folder::draft_folder(folder)?;
    let new = Local::create(draft.path())?;
    let mut gathering = Gathering {
        reader: &reader,
        contents: &contents,
        copy: copy.as_ref(),
        outcome,
        journal_is_short: false,
        sled_is_short: false,
    };
    gathering.gather_into(&new)?;
    gathering.check_coverage(folder);
    new.close()?;

    let (mut outcome, sled_is_short) = (gathering.outcome, gathering.sled_is_short);
    // Not every file system on Windows can replace a file that is open.
    drop(reader);
    if let Some(loss) = outcome.lost.first().filter(|_| !accept_loss) {
        return Err(StoreError::CannotRepair(format!(
            "{loss}; restore a backup, or accept the loss to keep the rest"
        )));
    }
    if !outcome.mended.is_empty() {
        let (name, kept) = folder::free_name(folder, REPLACED);
        swap(folder, draft.path(), &kept)?;
        outcome.kept = Some(name);
    } else if !SledCopy::is_possible(folder) {
        return Ok(outcome);
    } else if sled_is_short
        || copy
            .as_ref()
            .and_then(SledCopy::level)
            .is_none_or(|level| !level.closed || level.offset != contents.end.offset)
    {
        // No damage, but the next would find only one copy. Without an index, opening compares all.
        folder::remove(&folder.join(INDEX))?;
        drop(lock);
        let store = Local::open(folder)?;
        outcome.mended =
            [store.notices(), &["sled was missing or behind the journal".into()]].concat();
        store.close()?;
    }
    Ok(outcome)
}

/// After a crash at any point, the store is either the old one or opens as the new.
fn swap(folder: &Path, new: &Path, kept: &Path) -> Result<(), StoreError> {
    let keep_journal = || {
        folder::create_folder(kept)?;
        if folder.join(JOURNAL).exists() {
            let mut copy = folder::create_private(&kept.join(JOURNAL))?;
            std::io::copy(&mut fs::File::open(folder.join(JOURNAL))?, &mut copy)?;
            files::sync_all(&copy)?;
        }
        Ok(())
    };
    keep_journal().map_err(StoreError::at(kept))?;
    folder::move_files(&[INDEX, INDEX_SUMS, CLOSED, OPEN], folder, kept)?;
    folder::move_files(&[JOURNAL], new, folder)?;
    folder::move_files(&[SLED], folder, kept)?;
    folder::move_files(&[SLED, INDEX_SUMS, INDEX, CLOSED], new, folder)
}

struct Gathering<'a> {
    reader: &'a Reader,
    contents: &'a Contents,
    copy: Option<&'a SledCopy>,
    outcome: Repaired,
    /// sled has something that the journal lacks.
    journal_is_short: bool,
    /// The other way round.
    sled_is_short: bool,
}

/// What is known of one game.
#[derive(Default)]
struct Traces<'a> {
    tip: Option<&'a Tip>,
    row: Option<CopyRow>,
    /// Its number in the journal.
    number: u32,
}

impl Gathering<'_> {
    fn gather_into(&mut self, new: &Local) -> Result<(), StoreError> {
        let journal_games = self.contents.kept_games().map(|tip| {
            (tip.id.to_string(), Traces { tip: Some(tip), row: None, number: tip.number })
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
        self.contents
            .orphans
            .iter()
            .for_each(|&(offset, head)| orphans.entry(head.game).or_default().push((offset, head)));

        let records = self.records()?;
        new.write(&[], &records, Basis::default())?;
        let erased: HashSet<_> = records.iter().filter_map(Erasure::of).map(|it| it.game).collect();
        for (id, traces) in games.extract_if(.., |(id, _)| erased.contains(id)) {
            orphans.remove(&traces.number);
            self.outcome.mended.push(format!("a copy still held the erased game {id:?}"));
        }
        let blanked = self.contents.games.iter().filter(|tip| tip.is_erased);
        for Tip { id, .. } in blanked.filter(|tip| !erased.contains(&*tip.id)) {
            if games.iter().all(|(other, _)| **other != **id) {
                self.outcome.lost.push(format!("neither copy has the game {id:?}, or its erasure"));
            }
        }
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
                Basis::default(),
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
        let journal = self.contents.read_records(self.reader)?;
        self.sled_is_short |= copied.len() < journal.len();
        for (&place, record) in &copied {
            match journal.get(place) {
                Some(other) if other == record || !self.contents.damage.is_empty() => {}
                Some(_) => {
                    return Err(StoreError::CannotRepair(
                        "the journal and sled hold different records".into(),
                    ));
                }
                None => self.journal_lacks("a record"),
            }
        }
        Ok(copied.into_values().chain(journal).collect())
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
        let stored = traces.tip.map(|tip| self.reader.items_after(0, tip.offset)).transpose()?;
        let copied_time = traces.row.as_ref().map(|row| row.created);
        let created = stored.as_ref().map(|items| items.created).or(copied_time).flatten();
        if copied_time.is_some_and(|time| time != created) {
            self.outcome.mended.push(format!("sled has another time for the game {id:?}"));
        }
        self.sled_is_short |=
            traces.row.as_ref().map(|row| row.offset) < traces.tip.map(|tip| tip.offset);
        let from_journal = match stored {
            Some(items) => self.valid_part(id, items.bytes)?,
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
            let (held, part) = (items(&body).count(), self.reader.items(*offset)?.1.bytes);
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
        best.iter_mut().for_each(|log| log.created = created);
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
        let closed_at = folder::read_mark(folder, CLOSED).map(|mark| mark.offset);
        // A writer may have added frames before it came to tell sled that it had begun.
        let is_whole = !folder.join(OPEN).exists()
            && level.is_some_and(|level| {
                level.closed && closed_at.is_none_or(|offset| offset == level.offset)
            });
        let covers = |end: u64| level.is_some_and(|level| end <= level.offset);
        let is_covered = match self.contents.damaged_until {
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
