//! The journal's bytes: a preamble, then numbered frames of parts. `docs/format.md` specifies them.

use crate::log::items::take_prefixed;

/// The layout of frames and parts.
pub(super) const JOURNAL_VERSION: u8 = 1;
pub(super) const PREAMBLE: [u8; 8] =
    [b'A', b'M', b'J', b'N', b'L', JOURNAL_VERSION, !JOURNAL_VERSION, b'\n'];
pub(super) const MAGIC: [u8; 4] = [0xF5, b'A', b'M', b'F'];
pub(super) const HEAD_BYTES: usize = 20;
pub(super) const CHECKSUM_BYTES: usize = 16;
pub(super) const PART_HEAD_BYTES: usize = 25;

pub(super) fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    field(blake3::hash(bytes).as_bytes(), 0)
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes[at..at + N].try_into().expect("the range has N bytes")
}

/// The end of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) offset: u64,
    /// The frame's number, from 1.
    pub(super) frames: u64,
    pub(super) checksum: [u8; CHECKSUM_BYTES],
}

impl Position {
    pub(super) const START: Position =
        Position { offset: PREAMBLE.len() as u64, frames: 0, checksum: [0; CHECKSUM_BYTES] };

    /// As in a mark's file, with a checksum of its own.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes =
            [&self.offset.to_le_bytes()[..], &self.frames.to_le_bytes(), &self.checksum].concat();
        bytes.extend(checksum(&bytes));
        bytes
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Position> {
        let (fields, sum) = bytes.split_last_chunk::<CHECKSUM_BYTES>()?;
        let (offset, rest) = fields.split_first_chunk()?;
        let (frames, last) = rest.split_first_chunk()?;
        let end = Position {
            offset: u64::from_le_bytes(*offset),
            frames: u64::from_le_bytes(*frames),
            checksum: last.try_into().ok()?,
        };
        (checksum(fields) == *sum).then_some(end)
    }
}

/// Fills in the head that `frame` has room for, and appends the checksum.
pub(super) fn seal(frame: &mut Vec<u8>, number: u64) -> [u8; CHECKSUM_BYTES] {
    let length = (frame.len() - HEAD_BYTES) as u32;
    frame[..4].copy_from_slice(&MAGIC);
    frame[4..12].copy_from_slice(&number.to_le_bytes());
    frame[12..16].copy_from_slice(&length.to_le_bytes());
    let head_sum = checksum(&frame[..16]);
    frame[16..HEAD_BYTES].copy_from_slice(&head_sum[..4]);
    let sum = checksum(frame);
    frame.extend(sum);
    sum
}

/// A frame's number and whole size. The head has its own checksum, so that a damaged length is
/// never taken for a frame that a crash cut short.
pub(super) fn read_head(head: &[u8]) -> Option<(u64, u64)> {
    let valid = head.len() >= HEAD_BYTES
        && head[..4] == MAGIC
        && head[16..HEAD_BYTES] == checksum(&head[..16])[..4];
    valid.then(|| {
        let length = u64::from(u32::from_le_bytes(field(head, 12)));
        (u64::from_le_bytes(field(head, 4)), length + (HEAD_BYTES + CHECKSUM_BYTES) as u64)
    })
}

pub(super) fn damaged_at(offset: u64) -> String {
    format!("the journal's frame at byte {offset} is damaged")
}

/// A frame whose checksum is right.
pub(super) struct Frame<'a> {
    pub(super) offset: u64,
    pub(super) end: Position,
    /// All but the checksum.
    pub(super) bytes: &'a [u8],
}

impl<'a> Frame<'a> {
    pub(super) fn checked(offset: u64, number: u64, whole: &'a [u8]) -> Option<Frame<'a>> {
        let (bytes, &sum) = whole.split_last_chunk()?;
        let end = Position { offset: offset + whole.len() as u64, frames: number, checksum: sum };
        (bytes.len() >= HEAD_BYTES && checksum(bytes) == sum).then_some(Frame {
            offset,
            end,
            bytes,
        })
    }

    /// Each part's offset, with its head and data unless it runs past the frame.
    pub(super) fn parts(&self) -> impl Iterator<Item = (u64, Option<(PartHead, &'a [u8])>)> {
        let (end, mut rest) = (self.offset + self.bytes.len() as u64, &self.bytes[HEAD_BYTES..]);
        std::iter::from_fn(move || {
            let (offset, part) = (end - rest.len() as u64, std::mem::take(&mut rest));
            let split = part.split_first_chunk().and_then(|(head, after)| {
                let head = PartHead::read(head);
                let (data, others) = after.split_at_checked(head.length as usize)?;
                rest = others;
                Some((head, data))
            });
            (!part.is_empty()).then_some((offset, split))
        })
    }
}

/// A run of one game's items. The first run starts with the game's id, behind its length.
pub(super) const ITEMS: u8 = 0;
pub(super) const RECORD: u8 = 1;
/// A game's first run, with the time of its creation between the id and the items.
pub(super) const DATED_ITEMS: u8 = 2;
/// What an erasure leaves of a run: its head, the id if it had one, and zeros.
pub(super) const ERASED: u8 = 3;

/// The data of a game's part.
pub(super) struct GameData<'a> {
    /// In the first part alone.
    pub(super) id: Option<&'a str>,
    pub(super) created: Option<u64>,
    pub(super) items: &'a [u8],
}

#[derive(Clone, Copy, Default)]
pub(super) struct PartHead {
    pub(super) kind: u8,
    /// Games are numbered from 0 as they are created.
    pub(super) game: u32,
    /// The number of the first item. The header is item 0.
    pub(super) first: u32,
    pub(super) count: u32,
    /// Where the game's part before this one starts, or 0. A game is read by following these
    /// back, so a reader needs only one offset for each game, however its parts are interleaved.
    pub(super) previous: u64,
    pub(super) length: u32,
}

impl PartHead {
    pub(super) fn has_items(&self) -> bool {
        matches!(self.kind, ITEMS | DATED_ITEMS)
    }

    pub(super) fn split<'a>(&self, mut items: &'a [u8]) -> Option<GameData<'a>> {
        let (mut id, mut created) = (None, None);
        if self.first == 0 {
            id = Some(std::str::from_utf8(take_prefixed(&mut items).ok()?).ok()?);
        }
        if self.kind == DATED_ITEMS {
            let (time, rest) = items.split_first_chunk().filter(|_| self.first == 0)?;
            (created, items) = (Some(u64::from_le_bytes(*time)), rest);
        }
        Some(GameData { id, created, items })
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.push(self.kind);
        [self.game, self.first, self.count]
            .iter()
            .for_each(|number| out.extend(number.to_le_bytes()));
        out.extend(self.previous.to_le_bytes());
        out.extend(self.length.to_le_bytes());
    }

    pub(super) fn read(bytes: &[u8; PART_HEAD_BYTES]) -> PartHead {
        let number = |at| u32::from_le_bytes(field(bytes, at));
        let previous = u64::from_le_bytes(field(bytes, 13));
        PartHead {
            kind: bytes[0],
            game: number(1),
            first: number(5),
            count: number(9),
            previous,
            length: number(21),
        }
    }
}
