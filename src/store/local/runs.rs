//! The order of all games' items is the journal's. A place is a frame's offset, and how many items
//! and records come before it in that frame.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use super::frame::{self, Frame, PART_HEAD_BYTES, Position};
use super::reader::{Reader, no_part};
use crate::log::{Erasure, Record, RecordKind};
use crate::store::backend::{Place, Run};
use crate::store::{StoreError, lock};

/// A frame of this size is not read whole again for each page that starts in it.
const LARGE_FRAME_BYTES: usize = 1 << 16;
const MOST_OUTLINES: usize = 16;

/// What the feed needs of a checked frame, but for the items, whose hashes it checks itself.
struct Outline {
    offset: u64,
    end: u64,
    pieces: Vec<Piece>,
}

struct Piece {
    /// The places that it takes in its frame.
    places: std::ops::Range<u32>,
    content: Content,
}

enum Content {
    Items { game: u32, first: u32, created: Option<u64>, offset: u64, length: usize },
    Erasure(Box<Erasure>),
}

impl Outline {
    fn of(frame: &Frame<'_>) -> Result<Outline, StoreError> {
        let (mut pieces, mut place) = (Vec::new(), 0u32);
        for (offset, part) in frame.parts() {
            let (head, data) = part.ok_or_else(|| no_part(offset))?;
            let (count, content) = match head.kind {
                frame::RECORD if data.first() == Some(&(RecordKind::Erasure as u8)) => {
                    let erasure = Record::decode(data).ok().as_ref().and_then(Erasure::of);
                    (1, Some(Content::Erasure(erasure.ok_or_else(|| no_part(offset))?.into())))
                }
                frame::RECORD => (1, None),
                frame::ERASED => (head.count, None),
                _ => {
                    let split = head.split(data).filter(|_| head.has_items());
                    let split = split.ok_or_else(|| no_part(offset))?;
                    let (created, length) = (split.created, split.items.len());
                    let offset = offset + (PART_HEAD_BYTES + data.len() - length) as u64;
                    let (game, first) = (head.game, head.first);
                    (head.count, Some(Content::Items { game, first, created, offset, length }))
                }
            };
            let places = place..place.checked_add(count).ok_or_else(|| no_part(offset))?;
            place = places.end;
            pieces.extend(content.map(|content| Piece { places, content }));
        }
        Ok(Outline { offset: frame.offset, end: frame.end.offset, pieces })
    }
}

/// The large frames that were read last.
#[derive(Default)]
pub(super) struct Outlines(Mutex<VecDeque<Arc<Outline>>>);

impl Outlines {
    /// As [`crate::store::backend::Growing::runs`], in a journal that is synced up to `end`.
    pub(super) fn runs(
        &self,
        reader: &Reader,
        from: Option<Place>,
        end: u64,
        limit: usize,
        id_of: impl Fn(u32) -> Result<String, StoreError>,
    ) -> Result<Vec<Run>, StoreError> {
        if let Some(Place(offset, _)) = from
            && (offset >= end || !reader.starts_frame(offset)?)
        {
            return Ok(Vec::new());
        }
        let from = from.unwrap_or(Place(Position::START.offset, 0));
        let mut page = Page { from, wanted: limit, runs: Vec::new(), ids: HashMap::new(), id_of };
        let known = lock(&self.0).iter().find(|outline| outline.offset == from.0).cloned();
        if let Some(outline) = &known {
            page.take(outline, |offset, length| reader.read(offset, length))?;
        }
        let mut frames = reader.frames(known.map_or(from.0, |outline| outline.end), end);
        while page.wanted > 0
            && let Some(frame) = frames.next()?
        {
            let outline = Outline::of(&frame)?;
            page.take(&outline, |offset, length| {
                Ok(frame.bytes[(offset - frame.offset) as usize..][..length].to_vec())
            })?;
            if frame.bytes.len() >= LARGE_FRAME_BYTES {
                let mut outlines = lock(&self.0);
                outlines.truncate(MOST_OUTLINES - 1);
                outlines.push_front(Arc::new(outline));
            }
        }
        Ok(page.runs)
    }
}

struct Page<F> {
    from: Place,
    /// How many more items are asked for.
    wanted: usize,
    runs: Vec<Run>,
    ids: HashMap<u32, String>,
    id_of: F,
}

impl<F: Fn(u32) -> Result<String, StoreError>> Page<F> {
    fn take(
        &mut self,
        outline: &Outline,
        read: impl Fn(u64, usize) -> Result<Vec<u8>, StoreError>,
    ) -> Result<(), StoreError> {
        let start = if outline.offset == self.from.0 { self.from.1 } else { 0 };
        let passed = outline.pieces.partition_point(|piece| piece.places.end <= start);
        for Piece { places, content } in &outline.pieces[passed..] {
            if self.wanted == 0 {
                break;
            }
            let place = Place(outline.offset, places.start);
            self.runs.push(match *content {
                Content::Erasure(ref erasure) => Run::Erasure(place, Erasure::clone(erasure)),
                Content::Items { game, first, created, offset, length } => {
                    let game = match self.ids.entry(game) {
                        Entry::Occupied(known) => known.get().clone(),
                        Entry::Vacant(new) => new.insert((self.id_of)(game)?).clone(),
                    };
                    let (first, items) = (first.into(), read(offset, length)?);
                    Run::Items { place, game, first, items, created }
                }
            });
            self.wanted = self.wanted.saturating_sub((places.start.max(start)..places.end).len());
        }
        Ok(())
    }
}
