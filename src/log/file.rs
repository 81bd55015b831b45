//! The log file: a preamble, a block for each record and game, and a trailer that covers them all.

use std::io::{self, Read, Write};

use serde_bytes::ByteArray;

use super::{FILE_VERSION, Fault, GameLog, Hash, MAX_GAME_BYTES, Record, wire};

pub(crate) const MAGIC: &[u8; 5] = b"AMLOG";
/// The version is repeated inverted, so that a flipped bit is not taken for a newer format.
pub(crate) const PREAMBLE: [u8; 8] =
    [b'A', b'M', b'L', b'O', b'G', FILE_VERSION, !FILE_VERSION, b'\n'];

pub(crate) const GAME: u8 = b'G';
pub(crate) const RECORD: u8 = b'R';
pub(crate) const END: u8 = b'E';

/// What a file's trailer says of the blocks before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trailer {
    pub(crate) games: u64,
    pub(crate) records: u64,
    pub(crate) digest: Hash,
}

impl Trailer {
    fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        wire::put(&mut bytes, &(self.games, self.records, ByteArray::new(self.digest.0)));
        bytes
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Trailer, Fault> {
        let decoded = wire::read::<(u64, u64, ByteArray<32>)>(bytes).ok();
        let trailer = decoded.map(|(games, records, digest)| Trailer {
            games,
            records,
            digest: Hash(*digest),
        });
        trailer
            .filter(|trailer| trailer.encode() == bytes)
            .ok_or_else(|| Fault::malformed("the file's trailer is damaged"))
    }
}

/// Builds a [`Trailer`]. It takes each block's hash, so that blocks can be hashed on any thread.
#[derive(Default)]
pub(crate) struct Tally {
    games: u64,
    records: u64,
    hasher: blake3::Hasher,
}

impl Tally {
    pub(crate) fn add(&mut self, tag: u8, block: Hash) {
        self.games += u64::from(tag == GAME);
        self.records += u64::from(tag == RECORD);
        self.hasher.update(&[tag]).update(&block.0);
    }

    pub(crate) fn trailer(&self) -> Trailer {
        Trailer {
            games: self.games,
            records: self.records,
            digest: Hash(*self.hasher.finalize().as_bytes()),
        }
    }
}

pub(crate) fn check_preamble(bytes: &[u8]) -> Result<(), Fault> {
    match *bytes {
        [b'A', b'M', b'L', b'O', b'G', version, inverted, b'\n'] if inverted == !version => {
            wire::check_version("format version", version.into(), FILE_VERSION)
        }
        _ if PREAMBLE.starts_with(bytes) => Err(cut_short()),
        _ => Err(Fault::malformed("the file does not start as a log file does")),
    }
}

pub(crate) fn cut_short() -> Fault {
    Fault::Truncated("the file ends before its trailer: it was cut short".into())
}

/// A block's tag and payload.
pub(crate) struct Block {
    pub(crate) tag: u8,
    pub(crate) payload: Vec<u8>,
    /// The file ended inside the payload.
    pub(crate) cut: bool,
}

/// Reads the next block, if the input has one.
pub(crate) fn read_block(input: &mut impl Read) -> io::Result<Result<Option<Block>, Fault>> {
    let mut start = Vec::with_capacity(5);
    input.take(5).read_to_end(&mut start)?;
    let (tag, length) = match start[..] {
        [] => return Ok(Ok(None)),
        [tag, a, b, c, d] => (tag, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return Ok(Err(cut_short())),
    };
    if length > MAX_GAME_BYTES {
        return Ok(Err(Fault::malformed("a block claims to be over 256 MiB")));
    }
    // The length is not trusted with an allocation.
    let mut payload = Vec::with_capacity(length.min(1 << 20));
    input.take(length as u64).read_to_end(&mut payload)?;
    Ok(Ok(Some(Block { tag, cut: payload.len() < length, payload })))
}

/// Writes a log file (`.amlog`). It is valid only after [`LogWriter::finish`].
pub struct LogWriter<W> {
    out: W,
    tally: Tally,
}

impl<W: Write> LogWriter<W> {
    /// Starts a file.
    pub fn new(mut out: W) -> io::Result<LogWriter<W>> {
        out.write_all(&PREAMBLE)?;
        Ok(LogWriter { out, tally: Tally::default() })
    }

    /// Adds a game.
    pub fn game(&mut self, log: &GameLog) -> io::Result<()> {
        self.block(GAME, log.body())
    }

    /// Adds a record. It must come before the games that need it.
    pub fn record(&mut self, record: &Record) -> io::Result<()> {
        self.block(RECORD, &record.encode())
    }

    /// Writes the trailer, flushes, and returns the output.
    pub fn finish(mut self) -> io::Result<W> {
        self.block(END, &self.tally.trailer().encode())?;
        self.out.flush()?;
        Ok(self.out)
    }

    pub(crate) fn block(&mut self, tag: u8, payload: &[u8]) -> io::Result<()> {
        self.tally.add(tag, Hash::of(payload));
        self.out.write_all(&[tag])?;
        self.out.write_all(&(payload.len() as u32).to_le_bytes())?;
        self.out.write_all(payload)
    }
}
