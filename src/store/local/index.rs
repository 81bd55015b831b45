//! Reads the journal: checks every frame, and finds where each game ends.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::folder::{self, JOURNAL};
use super::frame::{
    self, CHECKSUM_BYTES, HEAD_BYTES, PART_HEAD_BYTES, PREAMBLE, PartHead, Position,
};
use crate::log::items::take_prefixed;
use crate::log::{Hash, MAX_GAME_BYTES, Record};
use crate::store::StoreError;

/// Where a game's last part is, and what it ends in.
pub(super) struct Tip {
    pub(super) id: Box<str>,
    pub(super) offset: u64,
    pub(super) items: u32,
    pub(super) head: Hash,
}

/// All that the sound frames of a journal say.
pub(super) struct Index {
    /// By the games' numbers. A game whose first part is damaged has no place.
    pub(super) games: Vec<(u32, Tip)>,
    pub(super) records: Vec<Record>,
    /// The end of the last sound frame.
    pub(super) end: Position,
    /// The bytes after it, when a crash or a write in progress explains them.
    pub(super) torn_bytes: u64,
    /// How long the journal is, or was at its last clean close if that is longer.
    pub(super) known_length: u64,
    pub(super) damage: Vec<String>,
    /// Where the last lost frame ends, or the most there is if the journal has lost its end.
    pub(super) damaged_until: Option<u64>,
    /// The parts that follow a gap in their game, by their offsets.
    pub(super) orphans: Vec<(u64, PartHead)>,
}

/// The journal, open for reading at any offset from any thread.
pub(super) struct Reader {
    file: Option<File>,
    path: PathBuf,
}

impl Reader {
    /// A missing journal reads as a damaged one.
    pub(super) fn open(folder: &Path) -> Result<Reader, StoreError> {
        let path = folder.join(JOURNAL);
        match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Reader { file: None, path })
            }
            opened => Ok(Reader { file: Some(opened.map_err(StoreError::at(&path))?), path }),
        }
    }

    pub(super) fn index(&self, folder: &Path) -> Result<Index, StoreError> {
        // The mark is read first, so that a writer who closes meanwhile cannot put it past our end.
        let mut scan = Scan::new(folder::read_mark(folder));
        match &self.file {
            None => scan.lose(u64::MAX, "the journal is missing".into()),
            Some(file) => scan.read(file).map_err(StoreError::at(&self.path))?,
        }
        scan.newer.map_or(Ok(scan.index), |newer| Err(StoreError::Unsupported(newer)))
    }

    pub(super) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), StoreError> {
        let file = self.file.as_ref().ok_or(io::ErrorKind::NotFound.into());
        file.and_then(|file| read_exact_at(file, buffer, offset))
            .map_err(StoreError::at(&self.path))
    }

    /// The head and the items of the part at an offset.
    pub(super) fn part(&self, offset: u64) -> Result<(PartHead, Vec<u8>), StoreError> {
        let mut head = [0; PART_HEAD_BYTES];
        self.read_at(offset, &mut head)?;
        let head = PartHead::read(&head);
        if head.previous >= offset || head.length as usize > 2 * MAX_GAME_BYTES {
            return Err(StoreError::Damaged(format!("the journal has no part at byte {offset}")));
        }
        let mut bytes = vec![0; head.length as usize];
        self.read_at(offset + PART_HEAD_BYTES as u64, &mut bytes)?;
        if head.first == 0 {
            let mut items = &bytes[..];
            take_prefixed(&mut items).map_err(|fault| StoreError::stored("the journal", fault))?;
            bytes.drain(..bytes.len() - items.len());
        }
        Ok((head, bytes))
    }

    /// The header and entries of the game whose last part is at this offset.
    pub(super) fn body(&self, mut offset: u64) -> Result<Vec<u8>, StoreError> {
        let mut parts = Vec::new();
        while offset != 0 {
            let (head, bytes) = self.part(offset)?;
            parts.push(bytes);
            offset = head.previous;
        }
        parts.reverse();
        Ok(if parts.len() == 1 { parts.remove(0) } else { parts.concat() })
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
    if read == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

struct Scan {
    index: Index,
    mark: Option<Position>,
    ids: HashSet<Hash>,
    newer: Option<String>,
}

impl Scan {
    fn new(mark: Option<Position>) -> Scan {
        let (games, records, damage, orphans) = Default::default();
        let index = Index {
            games,
            records,
            end: Position::START,
            torn_bytes: 0,
            known_length: mark.map_or(0, |mark| mark.offset),
            damage,
            damaged_until: None,
            orphans,
        };
        Scan { index, mark, ids: HashSet::new(), newer: None }
    }

    fn read(&mut self, file: &File) -> io::Result<()> {
        let length = file.metadata()?.len();
        self.index.known_length = self.index.known_length.max(length);
        // What a writer has not yet synced must not be seen, so sync all that we are about to read.
        // Read-only media refuse this, and have nothing to sync.
        if let Err(error) = file.sync_data()
            && !matches!(
                error.kind(),
                io::ErrorKind::ReadOnlyFilesystem
                    | io::ErrorKind::InvalidInput
                    | io::ErrorKind::PermissionDenied
                    | io::ErrorKind::Unsupported
            )
        {
            return Err(error);
        }
        let mut input = BufReader::with_capacity(1 << 16, file);
        input.rewind()?;
        let mut frame = Vec::new();
        input.by_ref().take(PREAMBLE.len() as u64).read_to_end(&mut frame)?;
        self.check_preamble(&frame);

        let (mut offset, mut passed_mark) =
            (Position::START.offset, self.mark.is_none_or(|mark| mark == Position::START));
        while offset < length && self.newer.is_none() {
            frame.clear();
            input.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut frame)?;
            let head = frame::read_head(&frame);
            if let Some((number, size)) = head.filter(|&(_, size)| offset + size <= length) {
                input.by_ref().take(size - HEAD_BYTES as u64).read_to_end(&mut frame)?;
                if self.take_frame(&frame, number, offset) {
                    offset += size;
                    passed_mark |= self.mark == Some(self.index.end);
                    continue;
                }
            }
            // Only the last frame can be torn: a later one is begun only after this one is synced.
            let next = match head {
                Some((_, size)) => Some(offset + size).filter(|&next| next < length),
                None => find_head(&mut input, offset + 1, length)?,
            };
            if next.is_none() && self.mark.is_none_or(|mark| offset >= mark.offset) {
                self.index.torn_bytes = length - offset;
            } else {
                self.lose(
                    next.unwrap_or(u64::MAX),
                    format!("the journal's frame at byte {offset} is damaged"),
                );
            }
            offset = input.seek(SeekFrom::Start(next.unwrap_or(length)))?;
        }
        if self.mark.is_some_and(|mark| length < mark.offset)
            || (!passed_mark && self.index.damage.is_empty())
        {
            self.lose(
                u64::MAX,
                "the journal lacks frames that it had when the store was closed".into(),
            );
        }
        Ok(())
    }

    fn lose(&mut self, until: u64, damage: String) {
        self.index.damaged_until = self.index.damaged_until.max(Some(until));
        self.index.damage.push(damage);
    }

    fn check_preamble(&mut self, bytes: &[u8]) {
        match *bytes {
            _ if bytes == PREAMBLE => {}
            [b'A', b'M', b'J', b'N', b'L', version, inverted, b'\n']
                if inverted == !version && version > frame::JOURNAL_VERSION =>
            {
                self.newer = Some(format!("journal version {version}"));
            }
            _ => self.index.damage.push("the journal's first bytes are damaged".into()),
        }
    }

    fn take_frame(&mut self, frame: &[u8], number: u64, offset: u64) -> bool {
        let Some((content, &checksum)) = frame.split_last_chunk::<CHECKSUM_BYTES>() else {
            return false;
        };
        if frame::checksum(content) != checksum {
            return false;
        }
        if offset == self.index.end.offset && number != self.index.end.frames.wrapping_add(1) {
            self.lose(
                u64::MAX,
                format!("the journal's frame {number} follows frame {}", self.index.end.frames),
            );
        }
        self.index.end = Position { offset: offset + frame.len() as u64, frames: number, checksum };
        let mut rest = &content[HEAD_BYTES..];
        while !rest.is_empty() {
            let part_offset = offset + (content.len() - rest.len()) as u64;
            if self.take_part(&mut rest, part_offset).is_none() {
                self.lose(
                    offset + frame.len() as u64,
                    format!("the journal's part at byte {part_offset} is malformed"),
                );
                break;
            }
        }
        true
    }

    fn take_part(&mut self, rest: &mut &[u8], offset: u64) -> Option<()> {
        let head = PartHead::read(rest.split_off(..PART_HEAD_BYTES)?.try_into().ok()?);
        let bytes = rest.split_off(..head.length as usize)?;
        match head.kind {
            frame::ITEMS => self.take_items(head, bytes, offset)?,
            frame::RECORD => match Record::decode(bytes) {
                Ok(record) => self.index.records.push(record),
                Err(crate::log::Fault::Unsupported(newer)) => self.newer = Some(newer),
                Err(_) => return None,
            },
            kind => self.newer = Some(format!("journal part kind {kind}")),
        }
        Some(())
    }

    fn take_items(&mut self, head: PartHead, mut bytes: &[u8], offset: u64) -> Option<()> {
        let (items, last) = (head.first.checked_add(head.count)?, Hash(*bytes.last_chunk()?));
        let Index { games, damage, orphans, .. } = &mut self.index;
        if head.first == 0 {
            let id = std::str::from_utf8(take_prefixed(&mut bytes).ok()?).ok()?;
            let expected = games.last().map_or(0, |&(number, _)| u64::from(number) + 1);
            let in_order = u64::from(head.game) == expected
                || (u64::from(head.game) > expected && !damage.is_empty());
            (in_order && head.previous == 0 && self.ids.insert(Hash::of(id.as_bytes())))
                .then_some(())?;
            games.push((head.game, Tip { id: id.into(), offset, items, head: last }));
            return Some(());
        }
        let place = games.binary_search_by_key(&head.game, |&(number, _)| number).ok();
        match place
            .map(|place| &mut games[place].1)
            .filter(|tip| (tip.offset, tip.items) == (head.previous, head.first))
        {
            Some(tip) => (tip.offset, tip.items, tip.head) = (offset, items, last),
            None if damage.is_empty() => return None,
            None => orphans.push((offset, head)),
        }
        Some(())
    }
}

/// The first valid head of a frame at or after `offset`.
fn find_head(
    input: &mut (impl Read + Seek),
    mut offset: u64,
    length: u64,
) -> io::Result<Option<u64>> {
    let mut block = Vec::new();
    loop {
        input.seek(SeekFrom::Start(offset))?;
        block.clear();
        input.take(length.saturating_sub(offset).min(1 << 16)).read_to_end(&mut block)?;
        if block.len() < HEAD_BYTES {
            return Ok(None);
        }
        if let Some(at) =
            block.windows(HEAD_BYTES).position(|head| frame::read_head(head).is_some())
        {
            return Ok(Some(offset + at as u64));
        }
        offset += (block.len() - HEAD_BYTES + 1) as u64;
    }
}
