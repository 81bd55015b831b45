//! Cuts a file into pieces that can be checked apart. This part runs on one thread, so it does
//! as little as it can.

use std::io::{self, BufReader, Read};

use crate::json::hashed::{self, Part};
use crate::json::lines::{Line, Lines};
use crate::json::transcript;
#[cfg(feature = "tournament")]
use crate::log::Checked;
use crate::log::file::{self, Block, Trailer};
use crate::log::{Fault, MAX_GAME_BYTES, Record};

pub(super) enum Piece {
    /// A game of a binary log.
    Game(Block),
    /// A game of a hashed text log.
    HashedText(Vec<Line>),
    /// A game of a transcript, with its place in the file from 1.
    Transcript(Vec<Line>, u64),
    /// A game of a store, by its number.
    #[cfg(feature = "store")]
    Stored(usize),
    /// A game that a person wrote down, with its first fault and that one's line.
    #[cfg(feature = "tournament")]
    Written(Box<Checked>, Option<u64>),
    Record(Record),
    /// A block that cannot be read, though the trailer still covers it.
    Unknown(Block, Fault),
    /// The same in a text file, with its line. Its bytes, which the trailer covers, cannot be told.
    UnknownText(Fault, u64),
    End(Trailer),
    /// What is wrong with the file, and on which line.
    Broken(Fault, Option<u64>),
}

impl Piece {
    /// About how much memory it takes.
    pub(super) fn weight(&self) -> usize {
        match self {
            Piece::Game(block) | Piece::Unknown(block, _) => block.payload.len(),
            Piece::HashedText(lines) | Piece::Transcript(lines, _) => {
                lines.iter().map(|line| line.bytes.len()).sum()
            }
            Piece::Record(record) => record.data().len(),
            _ => 1 << 15,
        }
    }
}

pub(super) type Pieces<'a> = Box<dyn Iterator<Item = io::Result<Piece>> + Send + 'a>;

/// The pieces of a log or a transcript. The name decides when its first bytes are damaged.
pub(super) fn split<'a>(name: &str, mut input: impl Read + Send + 'a) -> io::Result<Pieces<'a>> {
    let named_as_log = name.to_ascii_lowercase().ends_with(".amlog");
    let mut start = Vec::new();
    input.by_ref().take(file::PREAMBLE.len() as u64).read_to_end(&mut start)?;
    if start.starts_with(file::MAGIC) || (named_as_log && !start.starts_with(b"{")) {
        if let Err(fault) = file::check_preamble(&start) {
            return Ok(Box::new([Ok(Piece::Broken(fault, None))].into_iter()));
        }
        let mut blocks =
            Blocks { input: BufReader::with_capacity(1 << 14, input), progress: Progress::Hashed };
        return Ok(Box::new(std::iter::from_fn(move || blocks.next().transpose())));
    }
    let lines = Lines::new(io::Cursor::new(start).chain(input));
    let mut text = Text { lines, next_first: None, progress: Progress::Start, games: 0 };
    Ok(Box::new(std::iter::from_fn(move || text.next().transpose())))
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Start,
    Plain,
    /// A trailer must come.
    Hashed,
    /// Nothing more may come.
    Ended,
    Done,
}

fn after_trailer() -> Fault {
    Fault::malformed("there is more after the file's trailer")
}

struct Blocks<R> {
    input: R,
    progress: Progress,
}

impl<R: Read> Blocks<R> {
    fn next(&mut self) -> io::Result<Option<Piece>> {
        let progress = std::mem::replace(&mut self.progress, Progress::Done);
        if progress == Progress::Done {
            return Ok(None);
        }
        let block = match (file::read_block(&mut self.input)?, progress) {
            (Ok(None), Progress::Ended) => return Ok(None),
            (_, Progress::Ended) => return Ok(Some(Piece::Broken(after_trailer(), None))),
            (Ok(Some(block)), _) if !block.cut || block.tag == file::GAME => block,
            (Ok(_), _) => return Ok(Some(Piece::Broken(file::cut_short(), None))),
            (Err(fault), _) => return Ok(Some(Piece::Broken(fault, None))),
        };
        if !block.cut {
            self.progress = if block.tag == file::END { Progress::Ended } else { Progress::Hashed };
        }
        Ok(Some(match block.tag {
            file::GAME => Piece::Game(block),
            file::END => Trailer::decode(&block.payload)
                .map_or_else(|fault| Piece::Broken(fault, None), Piece::End),
            file::RECORD => Record::decode(&block.payload)
                .map_or_else(|fault| Piece::Unknown(block, fault), Piece::Record),
            tag => Piece::Unknown(block, Fault::Unsupported(format!("block kind {tag}"))),
        }))
    }
}

struct Text<'a> {
    lines: Lines<'a>,
    next_first: Option<Line>,
    progress: Progress,
    games: u64,
}

impl<'a> Text<'a> {
    fn next(&mut self) -> io::Result<Option<Piece>> {
        let progress = std::mem::replace(&mut self.progress, Progress::Done);
        let first = match (progress, self.next_first.take()) {
            (Progress::Done, _) => return Ok(None),
            (_, Some(first)) => Some(first),
            (_, None) => self.lines.read()?,
        };
        let Some(first) = first else {
            return Ok(
                (progress == Progress::Hashed).then(|| Piece::Broken(file::cut_short(), None))
            );
        };
        let number = first.number;
        let broken = |fault| Ok(Some(Piece::Broken(fault, Some(number))));
        if progress == Progress::Ended {
            return broken(after_trailer());
        }
        let part = match first.parse() {
            Ok(value) => hashed::part(&value).transpose(),
            Err(fault) => Err(fault),
        };
        let (piece, next) = match (part, progress) {
            (Err(fault), _) => return broken(fault),
            (Ok(None), Progress::Hashed) | (Ok(Some(_)), Progress::Plain) => {
                return broken(Fault::malformed("the file mixes a hashed log with a transcript"));
            }
            (Ok(Some(Part::End(trailer))), _) => (Some(Piece::End(trailer)), Progress::Ended),
            (Ok(Some(Part::Record(record))), _) => (Some(Piece::Record(record)), Progress::Hashed),
            (Ok(Some(Part::Unknown(fault))), _) => {
                // It may have lines of its own, as a game has.
                (
                    self.game(first, Lines::read)?.map(|_| Piece::UnknownText(fault, number)),
                    Progress::Hashed,
                )
            }
            (Ok(Some(Part::Game)), _) => {
                (self.game(first, Lines::read_entries)?.map(Piece::HashedText), Progress::Hashed)
            }
            (Ok(None), _) => (
                self.game(first, Lines::read)?.map(|lines| Piece::Transcript(lines, self.games)),
                Progress::Plain,
            ),
        };
        if piece.is_none() {
            return broken(Fault::malformed("the game that starts here has over 512 MiB of text"));
        }
        self.progress = next;
        Ok(piece)
    }

    /// The lines up to the next part, unless they are too many.
    fn game(
        &mut self,
        first: Line,
        read: fn(&mut Lines<'a>) -> io::Result<Option<Line>>,
    ) -> io::Result<Option<Vec<Line>>> {
        self.games += 1;
        let (mut lines, mut size) = (vec![first], 0);
        while let Some(line) = read(&mut self.lines)? {
            if transcript::starts_part(&line) {
                self.next_first = Some(line);
                break;
            }
            size += line.text_length() + 2 * size_of::<Line>();
            if size > 2 * MAX_GAME_BYTES {
                return Ok(None);
            }
            lines.push(line);
        }
        Ok(Some(lines))
    }
}
