//! Reads frames, games and records from the journal, at any offset and from any thread.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::folder::{self, JOURNAL};
use super::frame::{self, CHECKSUM_BYTES, Frame, HEAD_BYTES, PART_HEAD_BYTES, PartHead, Position};
use crate::log::{GameLog, Hash, MAX_GAME_BYTES, Record};
use crate::store::StoreError;

/// Most parts are one move, and come whole with their head in a read of this size.
const SHORT_PART_BYTES: usize = 256;
const READ_AHEAD_BYTES: u64 = 1 << 16;

pub(super) struct Reader {
    /// A missing journal reads as a damaged one.
    pub(super) file: Option<File>,
    pub(super) path: PathBuf,
    /// How far the journal is known to have come before it was opened.
    pub(super) floor: Option<Position>,
}

/// Items of one game, as in its body.
pub(super) struct Items {
    pub(super) bytes: Vec<u8>,
    /// [`GameLog::created`], if the header is among them.
    pub(super) created: Option<u64>,
}

impl Reader {
    pub(super) fn open(folder: &Path) -> Result<Reader, StoreError> {
        // Read first, so that a writer cannot meanwhile put it past our end.
        let (floor, path) = (folder::read_floor(folder), folder.join(JOURNAL));
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened.map_err(StoreError::at(&path))?),
        };
        Ok(Reader { file, path, floor })
    }

    /// Fewer bytes than `length` only where the journal ends.
    fn read_up_to(&self, offset: u64, length: usize) -> Result<Vec<u8>, StoreError> {
        let (mut bytes, mut filled) = (vec![0; length], 0);
        while let Some(file) = self.file.as_ref().filter(|_| filled < length) {
            match read_at(file, &mut bytes[filled..], offset + filled as u64) {
                Ok(0) => break,
                Ok(read) => filled += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(StoreError::at(&self.path)(error)),
            }
        }
        bytes.truncate(filled);
        Ok(bytes)
    }

    pub(super) fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, StoreError> {
        let bytes = self.read_up_to(offset, length)?;
        let end = offset + length as u64;
        (bytes.len() == length)
            .then_some(bytes)
            .ok_or_else(|| StoreError::Damaged(format!("the journal ends before byte {end}")))
    }

    /// Whether this very frame ends there.
    pub(super) fn has(&self, end: &Position) -> Result<bool, StoreError> {
        let start = end.offset.saturating_sub(CHECKSUM_BYTES as u64);
        Ok(*end == Position::START || self.read_up_to(start, CHECKSUM_BYTES)? == end.checksum)
    }

    pub(super) fn starts_frame(&self, offset: u64) -> Result<bool, StoreError> {
        Ok(frame::read_head(&self.read_up_to(offset, HEAD_BYTES)?).is_some())
    }

    /// The frames between two offsets, which must all be sound.
    pub(super) fn frames(&self, offset: u64, end: u64) -> Frames<'_> {
        Frames { reader: self, offset, end, buffer: Vec::new(), used: 0 }
    }

    fn part(&self, offset: u64) -> Result<(PartHead, Vec<u8>), StoreError> {
        let mut bytes = self.read_up_to(offset, SHORT_PART_BYTES)?;
        let head = bytes.first_chunk().map(PartHead::read);
        let head = head
            .filter(|head| head.previous < offset && head.length as usize <= 2 * MAX_GAME_BYTES)
            .ok_or_else(|| no_part(offset))?;
        let length = head.length as usize;
        if PART_HEAD_BYTES + length > bytes.len() {
            return Ok((head, self.read(offset + PART_HEAD_BYTES as u64, length)?));
        }
        bytes.drain(..PART_HEAD_BYTES);
        bytes.truncate(length);
        Ok((head, bytes))
    }

    /// The head and the items of the part at an offset, unchecked.
    pub(super) fn items(&self, offset: u64) -> Result<(PartHead, Items), StoreError> {
        let (head, mut bytes) = self.part(offset)?;
        let data =
            head.split(&bytes).filter(|_| head.has_items()).ok_or_else(|| no_part(offset))?;
        let (created, prefix) = (data.created, bytes.len() - data.items.len());
        bytes.drain(..prefix);
        Ok((head, Items { bytes, created }))
    }

    /// A game's items, unchecked, from its part after the one at `after` to the one at `last`.
    /// After 0 is from the start.
    pub(super) fn items_after(&self, after: u64, mut last: u64) -> Result<Items, StoreError> {
        let (mut parts, mut created) = (Vec::new(), None);
        while last > after {
            let (head, items) = self.items(last)?;
            parts.push(items.bytes);
            (last, created) = (head.previous, items.created);
        }
        parts.reverse();
        let bytes = if parts.len() == 1 { parts.remove(0) } else { parts.concat() };
        Ok(Items { bytes, created })
    }

    /// The game whose last part is at this offset, checked in every entry.
    pub(super) fn game(&self, id: &str, last: u64) -> Result<GameLog, StoreError> {
        let Items { bytes, created } = self.items_after(0, last)?;
        let mut log = GameLog::check(bytes)
            .into_result()
            .map_err(|fault| StoreError::stored(format!("the game {id:?}"), fault))?;
        log.created = created;
        (log.id() == id).then_some(log).ok_or_else(|| {
            StoreError::Damaged(format!("the journal files another game under {id:?}"))
        })
    }

    /// The record at an offset, whose part's data has this hash.
    pub(super) fn record(&self, offset: u64, hash: Hash) -> Result<Record, StoreError> {
        let (_, bytes) = self.part(offset)?;
        let what = format!("the journal's record at byte {offset}");
        if Hash::of(&bytes) != hash {
            return Err(StoreError::Damaged(format!("{what} is not what was written")));
        }
        Record::decode(&bytes).map_err(|fault| StoreError::stored(what, fault))
    }
}

pub(super) fn no_part(offset: u64) -> StoreError {
    StoreError::Damaged(format!("the journal has no sound part at byte {offset}"))
}

pub(super) struct Frames<'a> {
    reader: &'a Reader,
    /// Where the next frame starts.
    pub(super) offset: u64,
    end: u64,
    buffer: Vec<u8>,
    /// The bytes of the buffer that come before `offset`.
    used: usize,
}

impl Frames<'_> {
    pub(super) fn next(&mut self) -> Result<Option<Frame<'_>>, StoreError> {
        let offset = self.offset;
        if offset >= self.end {
            return Ok(None);
        }
        let damaged = || StoreError::Damaged(frame::damaged_at(offset));
        let head = frame::read_head(self.peek(HEAD_BYTES as u64)?);
        let (number, size) =
            head.filter(|(_, size)| offset + size <= self.end).ok_or_else(damaged)?;
        let bytes = self.peek(size)?.len();
        (self.offset, self.used) = (offset + size, self.used + bytes);
        let frame = Frame::checked(offset, number, &self.buffer[self.used - bytes..self.used]);
        frame.map(Some).ok_or_else(damaged)
    }

    fn peek(&mut self, length: u64) -> Result<&[u8], StoreError> {
        if ((self.buffer.len() - self.used) as u64) < length {
            let wanted = length.max(READ_AHEAD_BYTES).min(self.end - self.offset);
            (self.buffer, self.used) = (self.reader.read_up_to(self.offset, wanted as usize)?, 0);
        }
        let rest = &self.buffer[self.used..];
        Ok(&rest[..rest.len().min(length as usize)])
    }
}

/// Reads a file from a place of its own. On Windows every `read_at` moves the file's own cursor.
pub(super) struct Cursor<'a> {
    pub(super) file: &'a File,
    pub(super) offset: u64,
}

impl io::Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_at(self.file, buffer, self.offset).inspect(|&read| self.offset += read as u64)
    }
}

impl io::Seek for Cursor<'_> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        let offset = match to {
            io::SeekFrom::Start(offset) => Some(offset),
            io::SeekFrom::Current(steps) => self.offset.checked_add_signed(steps),
            io::SeekFrom::End(steps) => self.file.metadata()?.len().checked_add_signed(steps),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}
