//! Appends to the journal. Writers that arrive during one sync share the next.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::frame::{self, CHECKSUM_BYTES, HEAD_BYTES, PART_HEAD_BYTES, PartHead, Position};
use crate::store::lock;

/// The journal's file. Tests put one here that fails or loses power.
pub(super) trait Disk: Write + Send {
    fn sync(&mut self) -> io::Result<()>;
    fn cut(&mut self, length: u64) -> io::Result<()>;
}

impl Disk for File {
    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }

    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.set_len(length)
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
    games: u32,
    /// Why nothing more is written.
    stopped: Option<(io::ErrorKind, String)>,
}

impl Journal {
    pub(super) fn new(disk: Box<dyn Disk>, end: Position, games: u32) -> Journal {
        let (frame, number, offset) = (vec![0; HEAD_BYTES], end.frames + 1, end.offset);
        let queue =
            Queue { disk: Some(disk), synced: end, frame, number, offset, games, stopped: None };
        Journal { queue: Mutex::new(queue), turns: Default::default() }
    }

    /// Returns when the parts are on the disk, all in one frame.
    pub(super) fn append(&self, parts: &[Part<'_>]) -> io::Result<Vec<Placed>> {
        let mut queue = lock(&self.queue);
        queue.check_running()?;
        let size: usize =
            parts.iter().map(|part| PART_HEAD_BYTES + part.prefix.len() + part.bytes.len()).sum();
        if u32::try_from(queue.frame.len() + size).is_err() {
            return Err(io::Error::other("one write cannot be over 4 GiB"));
        }
        let placed = parts.iter().map(|part| queue.gather(part)).collect();
        let number = queue.number;
        while queue.synced.frames < number {
            queue.check_running()?;
            queue = match queue.disk.take() {
                Some(disk) => self.write_frame(queue, disk),
                None => self.turn(number).wait(queue).unwrap_or_else(PoisonError::into_inner),
            };
        }
        Ok(placed)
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
        drop(queue);

        let checksum = frame::seal(&mut frame, number);
        let written = disk.write_all(&frame).and_then(|()| disk.sync());
        if written.is_err() {
            // After a failed sync the system may still show the frame, though the disk lacks it.
            let _ = disk.cut(start);
        }

        let mut queue = lock(&self.queue);
        queue.disk = Some(disk);
        match written {
            Ok(()) => {
                queue.synced = Position { offset, frames: number, checksum };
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
        if head.kind == frame::ITEMS && head.first == 0 {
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
