//! The index's file, with a checksum for each of redb's pages.
//!
//! redb checks its own checksums only when it reads the whole file. A flipped bit in a key would
//! otherwise hide a game, and a hidden game's id could be taken again. The checksums have a file of
//! their own, since a page from an earlier time would bring one that fits it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use redb::{BackendError, StorageBackend};

use super::frame::{CHECKSUM_BYTES, checksum};
use crate::store::{files, lock};

const PAGE: usize = 4096;

#[derive(Debug)]
pub(super) struct Blocks {
    files: Mutex<Files>,
    /// Second handles, so that a sync does not hold up reads.
    for_sync: Files,
}

#[derive(Debug)]
pub(super) struct Files {
    pub(super) pages: File,
    pub(super) sums: File,
}

impl Blocks {
    pub(super) fn new(files: Files) -> io::Result<Blocks> {
        let for_sync = Files { pages: files.pages.try_clone()?, sums: files.sums.try_clone()? };
        Ok(Blocks { files: Mutex::new(files), for_sync })
    }
}

impl Files {
    fn seek(&mut self, page: u64) -> io::Result<()> {
        self.pages.seek(SeekFrom::Start(page * PAGE as u64))?;
        self.sums.seek(SeekFrom::Start(page * CHECKSUM_BYTES as u64)).map(drop)
    }

    fn read(&mut self, number: u64, page: &mut [u8; PAGE]) -> io::Result<()> {
        let mut sum = [0; CHECKSUM_BYTES];
        self.seek(number)?;
        self.pages.read_exact(page)?;
        self.sums.read_exact(&mut sum)?;
        // A page that was never written is zeros, which redb takes for no page of a tree.
        if sum == checksum(page) || (sum == [0; CHECKSUM_BYTES] && *page == [0; PAGE]) {
            return Ok(());
        }
        Err(io::Error::new(io::ErrorKind::InvalidData, format!("its page {number} is damaged")))
    }

    fn write(&mut self, number: u64, page: &[u8; PAGE]) -> io::Result<()> {
        let sum = checksum(page);
        self.seek(number)?;
        self.pages.write_all(page)?;
        self.sums.write_all(&sum)
    }
}

/// The number of the page that holds an offset, and which of its bytes are among the next `length`.
fn locate(offset: u64, length: usize) -> (u64, std::ops::Range<usize>) {
    let start = (offset % PAGE as u64) as usize;
    (offset / PAGE as u64, start..PAGE.min(start + length))
}

impl StorageBackend for Blocks {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.for_sync.pages.metadata()?.len() / PAGE as u64 * PAGE as u64)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let (mut page, mut done) = ([0; PAGE], 0);
        while done < out.len() {
            let (number, range) = locate(offset + done as u64, out.len() - done);
            lock(&self.files).read(number, &mut page)?;
            out[done..][..range.len()].copy_from_slice(&page[range.clone()]);
            done += range.len();
        }
        Ok(())
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        let pages = length.div_ceil(PAGE as u64);
        self.for_sync.sums.set_len(pages * CHECKSUM_BYTES as u64)?;
        Ok(self.for_sync.pages.set_len(pages * PAGE as u64)?)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        files::sync_data(&self.for_sync.pages)?;
        Ok(files::sync_data(&self.for_sync.sums)?)
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        let (mut page, mut done) = ([0; PAGE], 0);
        while done < data.len() {
            let (number, range) = locate(offset + done as u64, data.len() - done);
            let mut files = lock(&self.files);
            if range.len() < PAGE {
                files.read(number, &mut page)?;
            }
            page[range.clone()].copy_from_slice(&data[done..][..range.len()]);
            files.write(number, &page)?;
            done += range.len();
        }
        Ok(())
    }
}
