//! Appends to the journal. Writers that arrive during one sync share the next.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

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
    /// By a frame's parity, so that a sync does not wake those who wait for the next.
    turns: [Condvar; 2],
}

struct Queue {
    /// Taken by the thread that is writing a frame.
    disk: Option<Box<dyn Disk>>,
    synced: Position,
    /// The frame that is being gathered, its number, and where it will start.
    frame: Vec<u8>,
    number: u64,
    offset: u64,
    /// What that frame changes in the index.
    changes: Vec<Change>,
    games: u32,
    /// Why nothing more is written.
    stopped: Option<(io::ErrorKind, String)>,
}

impl Journal {
    pub(super) fn new(disk: Box<dyn Disk>, index: Arc<Index>, games: u32) -> Journal {
        let (end, changes) = (index.end(), Vec::new());
        let (frame, number, offset) = (vec![0; HEAD_BYTES], end.frames + 1, end.offset);
        let queue = Queue {
            disk: Some(disk),
            synced: end,
            frame,
            number,
            offset,
            changes,
            games,
            stopped: None,
        };
        Journal { queue: Mutex::new(queue), index, turns: Default::default() }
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
        queue.check_running()?;
        let size: usize =
            parts.iter().map(|part| PART_HEAD_BYTES + part.prefix.len() + part.bytes.len()).sum();
        if u32::try_from(queue.frame.len() + size).is_err() {
            return Err(io::Error::other("one write cannot be over 4 GiB"));
        }
        let placed: Vec<_> = parts.iter().map(|part| queue.gather(part)).collect();
        describe(&placed, &mut queue.changes);
        let number = queue.number;
        while queue.synced.frames < number {
            queue.check_running()?;
            queue = match queue.disk.take() {
                Some(disk) => self.write_frame(queue, disk),
                None => self.turn(number).wait(queue).unwrap_or_else(PoisonError::into_inner),
            };
        }
        Ok(())
    }

    fn turn(&self, frame: u64) -> &Condvar {
        &self.turns[frame as usize % 2]
    }

    fn write_frame<'a>(
        &'a self,
        mut queue: MutexGuard<'a, Queue>,
        mut disk: Box<dyn Disk>,
    ) -> MutexGuard<'a, Queue> {
        let mut frame = std::mem::replace(&mut queue.frame, vec![0; HEAD_BYTES]);
        let (number, start) = (queue.number, queue.offset);
        let offset = start + (frame.len() + CHECKSUM_BYTES) as u64;
        (queue.number, queue.offset) = (number + 1, offset);
        let changes = std::mem::take(&mut queue.changes);
        drop(queue);

        let end = Position { offset, frames: number, checksum: frame::seal(&mut frame, number) };
        let written = disk.write_all(&frame).and_then(|()| disk.sync());
        if written.is_ok() {
            self.index.apply(changes, end);
        } else {
            // After a failed sync the system may still show the frame, though the disk lacks it.
            let _ = disk.cut(start);
        }

        let mut queue = lock(&self.queue);
        queue.disk = Some(disk);
        match written {
            Ok(()) => {
                queue.synced = end;
                self.turn(number + 1).notify_one();
            }
            Err(error) => {
                queue.stopped = Some((
                    error.kind(),
                    format!("{error}; the store takes no more writes until it is opened again"),
                ));
                self.turn(number + 1).notify_all();
            }
        }
        self.turn(number).notify_all();
        queue
    }

    /// Where the synced frames end, unless a write has failed.
    pub(super) fn end(&self) -> io::Result<Position> {
        let queue = lock(&self.queue);
        queue.check_running().map(|()| queue.synced)
    }
}

impl Queue {
    fn check_running(&self) -> io::Result<()> {
        self.stopped.clone().map_or(Ok(()), |(kind, cause)| Err(io::Error::new(kind, cause)))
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
