//! Checks, beside the writer, all that a quick opening did not read.

use super::background::Shared;
use super::copy::{CopyResult, SledCopy};
use super::frame::Position;
use super::listing;
use super::reader::Reader;
use super::rows::{Row, Rows};
use super::scan::{Contents, Scan, Tip};
use crate::store::StoreError;

/// Reports each problem as it is found. It stops early if the store is closed.
pub(super) fn all(shared: &Shared) -> Result<(), StoreError> {
    let end = shared.index.end();
    let reader = Reader { floor: Some(end), ..Reader::open(&shared.folder)? };
    let mut scan = Scan::after(Position::START, 0);
    scan.read_while(&reader, end.offset, &|| shared.is_running())?;
    let contents = scan.contents;
    if !shared.is_running() {
        return Ok(());
    }
    if !contents.damage.is_empty() {
        contents.damage.into_iter().for_each(|damage| shared.report(damage));
        return Ok(());
    }
    // From here on sled has all that was scanned.
    let copy = shared.copier.follow(shared).map_err(|error| shared.report_failure(Err(error)));
    let copy = copy.ok().flatten();
    for tip in contents.kept_games().take_while(|_| shared.is_running()) {
        shared.report_failure(check_game(shared, tip, copy.as_deref()));
    }
    for (part, place) in contents.records.iter().zip(0..) {
        if shared.index.record_place(part.hash)? != Some(place) {
            return Err(shared.index.unsound());
        }
    }
    match copy.filter(|_| shared.is_running()) {
        Some(copy) => check_rest_of_copy(shared, &copy, &contents),
        None => Ok(()),
    }
}

fn check_game(shared: &Shared, tip: &Tip, copy: Option<&SledCopy>) -> Result<(), StoreError> {
    // Before the index is read, so that a writer can only make sled's row the older.
    let copied = copy.map(|copy| copy.row(&tip.id)).transpose().map_err(StoreError::Damaged)?;
    let view = shared.index.view();
    let row = view.known_row(&tip.id)?;
    let is_filed = listing::is_filed(&view, &row.summary)? && view.id(tip.number)? == *tip.id;
    drop(view);
    let log = row.load(&shared.reader)?;
    if !is_filed || row.offset < tip.offset || row != Row::of(&log, tip.number, row.offset) {
        return Err(shared.index.unsound());
    }
    let agrees = match copy.zip(copied) {
        Some((copy, Some(copied))) if copied.offset >= tip.offset => copy.agrees(&log, &copied),
        Some(_) => Ok(false),
        None => Ok(true),
    };
    agrees.map_err(StoreError::Damaged)?.then_some(()).ok_or_else(|| {
        StoreError::Damaged(format!("sled and the journal disagree on the game {:?}", tip.id))
    })
}

/// sled must have the records, and nothing that the journal lacks.
fn check_rest_of_copy(
    shared: &Shared,
    copy: &SledCopy,
    contents: &Contents,
) -> Result<(), StoreError> {
    fn read<T>(found: CopyResult<T>) -> Result<T, StoreError> {
        found.map_err(StoreError::Damaged)
    }
    for found in copy.rows("").take_while(|_| shared.is_running()) {
        let (id, _) = read(found)?;
        if shared.index.row(&id)?.is_none() {
            shared.report(format!("sled holds the game {id:?}, which the journal lacks"));
        }
    }
    let hashes = read(copy.record_hashes())?;
    let mut agrees = (0..contents.records.len()).all(|place| hashes.contains_key(&place));
    for (place, hash) in hashes {
        read(copy.record(place, hash))?;
        agrees &= shared.index.record_place(hash)? == Some(place as u32);
    }
    let disagreement = || StoreError::Damaged("sled and the journal disagree on a record".into());
    agrees.then_some(()).ok_or_else(disagreement)
}
