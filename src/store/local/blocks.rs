//! The index's file, with a checksum before each of redb's pages.
//!
//! redb checks its own checksums only when it reads the whole file. A flipped bit in a key would
//! otherwise hide a game, and a hidden game's id could be taken again.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use redb::{BackendError, StorageBackend};

use super::frame::{CHECKSUM_BYTES, checksum};
use crate::store::lock;

const PAGE: usize = 4096;
const BLOCK: usize = CHECKSUM_BYTES + PAGE;

#[derive(Debug)]
pub(super) struct Blocks {
    file: Mutex<File>,
    /// A second handle, so that a sync does not hold up reads.
    for_sync: File,
}

impl Blocks {
    pub(super) fn new(file: File) -> io::Result<Blocks> {
        Ok(Blocks { for_sync: file.try_clone()?, file: Mutex::new(file) })
    }
}

/// It covers the page's number, so that a page in the wrong place is damage too.
fn page_checksum(number: u64, page: &[u8]) -> [u8; CHECKSUM_BYTES] {
    (u128::from_le_bytes(checksum(page)) ^ u128::from(number)).to_le_bytes()
}

fn read_block(file: &mut File, number: u64, block: &mut [u8; BLOCK]) -> io::Result<()> {
    file.seek(SeekFrom::Start(number * BLOCK as u64))?;
    file.read_exact(block)?;
    let (sum, page) = block.split_at(CHECKSUM_BYTES);
    // A block that was never written is zeros, which redb takes for no page of a tree.
    if sum == page_checksum(number, page) || *block == [0; BLOCK] {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::InvalidData, format!("its page {number} is damaged")))
}

/// The number of the block that holds an offset, and which of its bytes are among the next `length`.
fn locate(offset: u64, length: usize) -> (u64, std::ops::Range<usize>) {
    let start = CHECKSUM_BYTES + (offset % PAGE as u64) as usize;
    (offset / PAGE as u64, start..BLOCK.min(start + length))
}

impl StorageBackend for Blocks {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.for_sync.metadata()?.len() / BLOCK as u64 * PAGE as u64)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let (mut block, mut done) = ([0; BLOCK], 0);
        while done < out.len() {
            let (number, range) = locate(offset + done as u64, out.len() - done);
            read_block(&mut lock(&self.file), number, &mut block)?;
            out[done..][..range.len()].copy_from_slice(&block[range.clone()]);
            done += range.len();
        }
        Ok(())
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        Ok(self.for_sync.set_len(length.div_ceil(PAGE as u64) * BLOCK as u64)?)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(self.for_sync.sync_data()?)
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        let (mut block, mut done) = ([0; BLOCK], 0);
        while done < data.len() {
            let (number, range) = locate(offset + done as u64, data.len() - done);
            let mut file = lock(&self.file);
            if range.len() < PAGE {
                read_block(&mut file, number, &mut block)?;
            }
            block[range.clone()].copy_from_slice(&data[done..][..range.len()]);
            let (sum, page) = block.split_at_mut(CHECKSUM_BYTES);
            sum.copy_from_slice(&page_checksum(number, page));
            file.seek(SeekFrom::Start(number * BLOCK as u64))?;
            file.write_all(&block)?;
            done += range.len();
        }
        Ok(())
    }
}
