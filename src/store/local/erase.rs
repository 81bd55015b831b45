//! Erases a game by writing the store anew without it.
//!
//! The new journal has every frame where the old one had it, so the feed's positions hold. The
//! erasure takes effect when that journal gets its name, and all else that held the game is gone by then.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::Local;
use super::copy::{Level, sled_failed};
use super::folder::{self, CLOSED, INDEX, INDEX_SUMS, JOURNAL, OPEN, SLED};
use super::frame::{self, HEAD_BYTES, PART_HEAD_BYTES, PREAMBLE, Position};
use super::reader::{Reader, no_part};
use super::recovery::check_all;
use crate::log::items::take_prefixed;
use crate::log::{Erasure, GameLog};
use crate::store::backend::Backend;
use crate::store::{StoreError, files};

pub(in crate::store) fn erase(
    folder: &Path,
    id: &str,
    describe: &dyn Fn(&GameLog) -> Result<Erasure, StoreError>,
) -> Result<Erasure, StoreError> {
    folder::require_store(folder)?;
    let _lock = folder::lock_for_writing(folder)?;
    let reader = Reader::open(folder)?;
    // sled is about to be deleted, so the journal must be known to have all.
    let (contents, copy) = check_all(folder, &reader, &mut Vec::new())?;
    // In case nothing is erased: a repair trusts a sled that was closed where the journal was.
    let closed = folder::read_mark(folder, CLOSED) == Some(contents.end);
    if let Some(copy) = copy {
        copy.set_level(folder, Level { offset: contents.end.offset, closed })
            .map_err(sled_failed(folder))?;
    }
    if let Some(erasure) = contents.erasures.get(id) {
        return Ok(erasure.clone());
    }
    let tip = contents.kept_games().find(|tip| *tip.id == *id);
    let tip = tip.ok_or_else(|| StoreError::NoSuchGame(id.to_owned()))?;
    let erasure = describe(&reader.game(id, tip.offset)?)?;

    // They are damaged or cut short, so there is no telling which games they hold.
    let set_aside = folder::set_aside(folder)?.join(", ");
    if !set_aside.is_empty() {
        return Err(StoreError::CannotErase(format!(
            "recovery has set aside files that may hold this game, and the only copy of others: \
            {set_aside}. Look at them, and delete them or move them out of {}",
            folder.display()
        )));
    }
    folder::remove_drafts(folder)?;
    let (new, old) = (folder::draft_folder(folder)?, folder::draft_folder(folder)?);
    write_journal(&reader, contents.end, tip.number, &erasure, &new.path().join(JOURNAL))?;
    Local::open(new.path())?.close()?;
    drop(reader);

    // After a kill from here on, the journal alone is a whole store, be it the old or the new.
    folder::move_files(&[INDEX, INDEX_SUMS, SLED, CLOSED, OPEN], folder, old.path())?;
    folder::remove(old.path())?;
    folder::sync_folder(folder).map_err(StoreError::at(folder))?;
    folder::move_files(&[JOURNAL], new.path(), folder)?;
    folder::move_files(&[SLED, INDEX_SUMS, INDEX, CLOSED], new.path(), folder)?;
    Ok(erasure)
}

/// Copies the frames up to `end` with one game's parts blanked, and adds a frame with the erasure.
fn write_journal(
    reader: &Reader,
    end: Position,
    game: u32,
    erasure: &Erasure,
    path: &Path,
) -> Result<(), StoreError> {
    let failed = |error: io::Error| StoreError::at(path)(error);
    let mut out = BufWriter::with_capacity(1 << 20, folder::create_private(path).map_err(failed)?);
    out.write_all(&PREAMBLE).map_err(failed)?;
    let mut frames = reader.frames(Position::START.offset, end.offset);
    while let Some(frame) = frames.next()? {
        let mut bytes = frame.bytes.to_vec();
        for (offset, part) in frame.parts() {
            let (head, data) = part.ok_or_else(|| no_part(offset))?;
            if head.has_items() && head.game == game {
                let mut secret = data;
                if head.first == 0 {
                    take_prefixed(&mut secret).map_err(|_| no_part(offset))?;
                }
                let start = (offset - frame.offset) as usize;
                let end = start + PART_HEAD_BYTES + data.len();
                bytes[start] = frame::ERASED;
                bytes[end - secret.len()..end].fill(0);
            }
        }
        frame::seal(&mut bytes, frame.end.frames);
        out.write_all(&bytes).map_err(failed)?;
    }
    let (mut last, record) = (vec![0; HEAD_BYTES], erasure.record().encode());
    let length = record.len() as u32;
    frame::PartHead { kind: frame::RECORD, length, ..Default::default() }.write(&mut last);
    last.extend(record);
    frame::seal(&mut last, end.frames + 1);
    out.write_all(&last).and_then(|()| out.flush()).map_err(failed)?;
    files::sync_all(out.get_ref()).map_err(failed)
}
