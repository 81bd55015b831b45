//! Appends to the journal. Writers that arrive during one sync share the next.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, OnceLock};

use super::frame::{self, CHECKSUM_BYTES, HEAD_BYTES, PART_HEAD_BYTES, PartHead, Position};
use super::index::{Change, Index};
use crate::store::{files, lock};

/// The journal's file. Tests put one here that fails or loses power.
pub(super) trait Disk: Write + Send {
    fn sync(&mut self) -> io::Result<()>;
    fn cut(&mut self, length: u64) -> io::Result<()>;
}

impl Disk for File {
    fn sync(&mut self) -> io::Result<()> {
        files::sync_data(self)
    }

    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.set_len(length)?;
        self.seek(SeekFrom::Start(length)).map(drop)
    }
}

/// A part to be written. Its head's length, and the number of a new game, are filled in.
pub(super) struct Part<'a> {
    pub(super) head: PartHead,
    pub(super) prefix: Vec<u8>,
    pub(super) bytes: &'a [u8],
}

/// Where a part was written, and its game's number.
pub(super) type Placed = (u64, u32);

pub(super) struct Journal {
    queue: Mutex<Queue>,
    index: Arc<Index>,
    /// Held by the thread that is writing a frame, and locked before the queue.
    disk: Mutex<Box<dyn Disk>>,
}

/// Why nothing more is written.
type Stop = (io::ErrorKind, String);

struct Queue {
    /// The frame that is being gathered, its number, and where it will start.
    frame: Vec<u8>,
    number: u64,
    offset: u64,
    /// What that frame changes in the index.
    changes: Vec<Change>,
    /// What its writers wait for, once it has any. They wake without a lock, which those of the next frame need.
    outcome: Option<Arc<OnceLock<Result<(), Stop>>>>,
    games: u32,
    stopped: Option<Stop>,
}

impl Journal {
    pub(super) fn new(disk: Box<dyn Disk>, index: Arc<Index>, games: u32) -> Journal {
        let (end, changes) = (index.end(), Vec::new());
        let (frame, number, offset) = (vec![0; HEAD_BYTES], end.frames + 1, end.offset);
        let queue = Queue { frame, number, offset, changes, outcome: None, games, stopped: None };
        Journal { queue: Mutex::new(queue), index, disk: Mutex::new(disk) }
    }

    /// Returns when the parts are on the disk, all in one frame, and the index has the changes
    /// that `describe` makes of their places. The index takes a frame at a time, so that it always
    /// stands for the journal up to one position.
    pub(super) fn append(
        &self,
        parts: &[Part<'_>],
        describe: impl FnOnce(&[Placed], &mut Vec<Change>),
    ) -> io::Result<()> {
        let mut queue = lock(&self.queue);
        queue.check_running().map_err(error_of)?;
        let size: usize =
            parts.iter().map(|part| PART_HEAD_BYTES + part.prefix.len() + part.bytes.len()).sum();
        if u32::try_from(queue.frame.len() + size).is_err() {
            return Err(io::Error::other("one write cannot be over 4 GiB"));
        }
        let placed: Vec<_> = parts.iter().map(|part| queue.gather(part)).collect();
        describe(&placed, &mut queue.changes);
        let is_first = queue.outcome.is_none();
        let outcome = queue.outcome.get_or_insert_default().clone();
        drop(queue);
        let written =
            if is_first { outcome.get_or_init(|| self.write_frame()) } else { outcome.wait() };
        written.clone().map_err(error_of)
    }

    /// Waits for the frame before, and writes all that has been gathered by then.
    fn write_frame(&self) -> Result<(), Stop> {
        let (mut disk, mut queue) = (lock(&self.disk), lock(&self.queue));
        queue.check_running()?;
        let mut frame = std::mem::replace(&mut queue.frame, vec![0; HEAD_BYTES]);
        let (number, start) = (queue.number, queue.offset);
        let offset = start + (frame.len() + CHECKSUM_BYTES) as u64;
        (queue.number, queue.offset, queue.outcome) = (number + 1, offset, None);
        let changes = std::mem::take(&mut queue.changes);
        drop(queue);

        let end = Position { offset, frames: number, checksum: frame::seal(&mut frame, number) };
        if let Err(error) = disk.write_all(&frame).and_then(|()| disk.sync()) {
            // After a failed sync the system may still show the frame, though the disk lacks it.
            let _ = disk.cut(start);
            let cause = format!("{error}; the store takes no more writes until it is opened again");
            return Err(lock(&self.queue).stopped.insert((error.kind(), cause)).clone());
        }
        self.index.apply(changes, end);
        Ok(())
    }

    /// Where the synced frames end, unless a write has failed.
    pub(super) fn end(&self) -> io::Result<Position> {
        lock(&self.queue).check_running().map_err(error_of)?;
        Ok(self.index.end())
    }
}

fn error_of((kind, cause): Stop) -> io::Error {
    io::Error::new(kind, cause)
}

impl Queue {
    fn check_running(&self) -> Result<(), Stop> {
        self.stopped.clone().map_or(Ok(()), Err)
    }

    fn gather(&mut self, part: &Part<'_>) -> Placed {
        let mut head =
            PartHead { length: (part.prefix.len() + part.bytes.len()) as u32, ..part.head };
        if head.has_items() && head.first == 0 {
            head.game = self.games;
            self.games += 1;
        }
        let offset = self.offset + self.frame.len() as u64;
        head.write(&mut self.frame);
        self.frame.extend_from_slice(&part.prefix);
        self.frame.extend_from_slice(part.bytes);
        (offset, head.game)
    }
}
