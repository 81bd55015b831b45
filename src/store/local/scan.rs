//! Goes through the journal: checks every frame, and finds where each game ends.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use super::frame::{self, Frame, GameData, HEAD_BYTES, PREAMBLE, PartHead, Position};
use super::reader::{Cursor, Reader};
use crate::log::items::take_item;
use crate::log::{Erasure, Fault, Hash, Record, RecordKind, wire};
use crate::store::{StoreError, files};

/// Where a game's last part is, and what it ends in.
pub(super) struct Tip {
    pub(super) number: u32,
    pub(super) id: Box<str>,
    pub(super) group: Option<String>,
    pub(super) offset: u64,
    pub(super) items: u32,
    pub(super) head: Hash,
    pub(super) is_erased: bool,
}

/// Where a record is.
#[derive(Clone, Copy)]
pub(super) struct RecordPart {
    pub(super) kind: RecordKind,
    pub(super) offset: u64,
    /// Of the part's data.
    pub(super) hash: Hash,
}

/// All that the sound frames of a journal say.
pub(super) struct Contents {
    /// By the games' numbers. A game whose first part is damaged has no place.
    pub(super) games: Vec<Tip>,
    /// The last parts of games that began before the scan did, by their numbers.
    pub(super) extended: BTreeMap<u32, u64>,
    /// The number of the next game.
    pub(super) next_game: u32,
    pub(super) records: Vec<RecordPart>,
    /// The first erasure of each id.
    pub(super) erasures: BTreeMap<String, Erasure>,
    /// The end of the last sound frame.
    pub(super) end: Position,
    /// The bytes after it, when a crash or a write in progress explains them.
    pub(super) torn_bytes: u64,
    /// How long the journal is, or is known to have been if that is longer.
    pub(super) known_length: u64,
    pub(super) damage: Vec<String>,
    /// Where the last lost frame ends, or the most there is if the journal has lost its end.
    pub(super) damaged_until: Option<u64>,
    /// The parts that follow a gap in their game, by their offsets.
    pub(super) orphans: Vec<(u64, PartHead)>,
}

impl Contents {
    pub(super) fn of(reader: &Reader) -> Result<Contents, StoreError> {
        let mut scan = Scan::after(Position::START, 0);
        scan.read_on(reader).map(|()| scan.contents)
    }

    /// The games that are not erased.
    pub(super) fn kept_games(&self) -> impl Iterator<Item = &Tip> {
        self.games.iter().filter(|tip| !tip.is_erased)
    }

    pub(super) fn read_records(&self, reader: &Reader) -> Result<Vec<Record>, StoreError> {
        self.records.iter().map(|part| reader.record(part.offset, part.hash)).collect()
    }

    pub(super) fn require_sound(&self) -> Result<(), StoreError> {
        self.damage.first().map_or(Ok(()), |damage| Err(StoreError::Damaged(damage.clone())))
    }
}

pub(super) struct Scan {
    pub(super) contents: Contents,
    /// How many games began before the scan did.
    earlier_games: u32,
    /// Each game's place in `contents`, by the hash of its id.
    places: HashMap<Hash, usize>,
    newer: Option<String>,
}

impl Scan {
    /// A scan of what follows a frame, by which this many games had begun.
    pub(super) fn after(end: Position, games: u32) -> Scan {
        let contents = Contents {
            games: Vec::new(),
            extended: BTreeMap::new(),
            next_game: games,
            records: Vec::new(),
            erasures: BTreeMap::new(),
            end,
            torn_bytes: 0,
            known_length: 0,
            damage: Vec::new(),
            damaged_until: None,
            orphans: Vec::new(),
        };
        Scan { contents, earlier_games: games, places: HashMap::new(), newer: None }
    }

    pub(super) fn tip(&self, id: &str) -> Option<&Tip> {
        self.places.get(&Hash::of(id.as_bytes())).map(|&place| &self.contents.games[place])
    }

    /// Reads all that has not been read. It can be called again while there is no damage.
    pub(super) fn read_on(&mut self, reader: &Reader) -> Result<(), StoreError> {
        self.read_while(reader, u64::MAX, &|| true)
    }

    /// Reads no further than `limit`. What it says is of no use once `is_wanted` has said no.
    pub(super) fn read_while(
        &mut self,
        reader: &Reader,
        limit: u64,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<(), StoreError> {
        let start = self.contents.end;
        self.contents.torn_bytes = 0;
        self.contents.known_length = reader.floor.map_or(0, |floor| floor.offset);
        match &reader.file {
            None => self.lose(u64::MAX, "the journal is missing".into()),
            Some(file) => {
                self.read(file, reader, limit, is_wanted).map_err(StoreError::at(&reader.path))?
            }
        }
        if start == Position::START && self.contents.damage.is_empty() {
            self.match_erasures();
        }
        self.newer.clone().map_or(Ok(()), |newer| Err(StoreError::Unsupported(newer)))
    }

    fn read(
        &mut self,
        file: &File,
        Reader { path, floor, .. }: &Reader,
        limit: u64,
        is_wanted: &dyn Fn() -> bool,
    ) -> io::Result<()> {
        let (length, mut offset) = (file.metadata()?.len().min(limit), self.contents.end.offset);
        self.contents.known_length = self.contents.known_length.max(length);
        if length > offset {
            sync_before_reading(file, path)?;
        }
        let (mut file, mut bytes, floor) = (Cursor { file, offset: 0 }, Vec::new(), *floor);
        file.by_ref().take(PREAMBLE.len() as u64).read_to_end(&mut bytes)?;
        self.check_preamble(&bytes);
        file.seek(SeekFrom::Start(offset))?;
        let mut input = BufReader::with_capacity(1 << 16, file);

        let mut passed_floor =
            floor.is_none_or(|floor| floor.offset < offset || floor == self.contents.end);
        while offset < length && self.newer.is_none() && is_wanted() {
            bytes.clear();
            input.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
            let head = frame::read_head(&bytes);
            if let Some((number, size)) = head.filter(|&(_, size)| offset + size <= length) {
                input.by_ref().take(size - HEAD_BYTES as u64).read_to_end(&mut bytes)?;
                if let Some(frame) = Frame::checked(offset, number, &bytes) {
                    self.take_frame(&frame);
                    offset += size;
                    passed_floor |= floor == Some(frame.end);
                    continue;
                }
            }
            // Only the last frame can be torn: a later one is begun only after this one is synced.
            let next = match head {
                Some((_, size)) => Some(offset + size).filter(|&next| next < length),
                None => find_head(&mut input, offset + 1, length)?,
            };
            if next.is_none() && floor.is_none_or(|floor| offset >= floor.offset) {
                self.contents.torn_bytes = length - offset;
            } else {
                self.lose(next.unwrap_or(u64::MAX), frame::damaged_at(offset));
            }
            offset = input.seek(SeekFrom::Start(next.unwrap_or(length)))?;
        }
        if floor.is_some_and(|floor| length < floor.offset)
            || (!passed_floor && self.contents.damage.is_empty())
        {
            self.lose(u64::MAX, "the journal lacks frames that it is known to have had".into());
        }
        Ok(())
    }

    fn lose(&mut self, until: u64, damage: String) {
        self.contents.damaged_until = self.contents.damaged_until.max(Some(until));
        self.contents.damage.push(damage);
    }

    fn check_preamble(&mut self, bytes: &[u8]) {
        match *bytes {
            _ if bytes == PREAMBLE => {}
            [b'A', b'M', b'J', b'N', b'L', version, inverted, b'\n']
                if inverted == !version && version > frame::JOURNAL_VERSION =>
            {
                self.newer = Some(format!("journal version {version}"));
            }
            _ => self.contents.damage.push("the journal's first bytes are damaged".into()),
        }
    }

    /// No game may be blanked without an erasure that shows it, or kept in spite of one.
    fn match_erasures(&mut self) {
        let Contents { games, erasures, damage, .. } = &mut self.contents;
        for tip in games {
            let erased_items =
                erasures.get(&*tip.id).map(|erasure| erasure.revision.saturating_add(1));
            // A backup's copy can be shorter than the game that its store erased.
            if erased_items.map(|items| items >= tip.items.into()) != tip.is_erased.then_some(true)
            {
                let id = &tip.id;
                damage.push(format!("the journal and its erasures disagree on the game {id:?}"));
            }
        }
    }

    fn take_frame(&mut self, frame: &Frame<'_>) {
        let (last, number) = (self.contents.end, frame.end.frames);
        if frame.offset == last.offset && number != last.frames.wrapping_add(1) {
            let damage = format!("the journal's frame {number} follows frame {}", last.frames);
            self.lose(u64::MAX, damage);
        }
        self.contents.end = frame.end;
        for (offset, part) in frame.parts() {
            if part.and_then(|(head, data)| self.take_part(head, data, offset)).is_none() {
                let damage = format!("the journal's part at byte {offset} is malformed");
                return self.lose(frame.end.offset, damage);
            }
        }
    }

    fn take_part(&mut self, head: PartHead, data: &[u8], offset: u64) -> Option<()> {
        match head.kind {
            frame::ITEMS | frame::DATED_ITEMS | frame::ERASED => {
                self.take_items(head, head.split(data)?, offset)?
            }
            frame::RECORD => match Record::decode(data) {
                Ok(record) => {
                    let (kind, hash) = (record.kind(), Hash::of(data));
                    self.contents.records.push(RecordPart { kind, offset, hash });
                    if let Some(erasure) = Erasure::of(&record) {
                        self.contents.erasures.entry(erasure.game.clone()).or_insert(erasure);
                    }
                }
                Err(Fault::Unsupported(newer)) => self.newer = Some(newer),
                Err(_) => return None,
            },
            kind => self.newer = Some(format!("journal part kind {kind}")),
        }
        Some(())
    }

    fn take_items(&mut self, part: PartHead, data: GameData<'_>, offset: u64) -> Option<()> {
        let (items, head) = (part.first.checked_add(part.count)?, Hash(*data.items.last_chunk()?));
        let (number, is_erased) = (part.game, part.kind == frame::ERASED);
        if is_erased && data.items.iter().any(|&byte| byte != 0) {
            return None;
        }
        let Contents { games, extended, next_game, damage, orphans, .. } = &mut self.contents;
        if let Some(id) = data.id {
            let in_order = number == *next_game || (number > *next_game && !damage.is_empty());
            let key = Hash::of(id.as_bytes());
            (in_order && part.previous == 0 && !self.places.contains_key(&key)).then_some(())?;
            *next_game = number.checked_add(1)?;
            self.places.insert(key, games.len());
            let group = group_of(data.items);
            games.push(Tip { number, id: id.into(), group, offset, items, head, is_erased });
            return Some(());
        }
        if number < self.earlier_games {
            extended.insert(number, offset);
            return Some(());
        }
        let place = games.binary_search_by_key(&number, |tip| tip.number).ok();
        match place.map(|place| &mut games[place]).filter(|tip| {
            (tip.offset, tip.items, tip.is_erased) == (part.previous, part.first, is_erased)
        }) {
            Some(tip) => (tip.offset, tip.items, tip.head) = (offset, items, head),
            None if damage.is_empty() => return None,
            None if is_erased => {}
            None => orphans.push((offset, part)),
        }
        Some(())
    }
}

fn group_of(mut items: &[u8]) -> Option<String> {
    wire::decode_header(take_item(&mut items).ok()?.0).ok()?.group
}

/// What a writer has not yet synced must not be seen. Read-only media refuse this, and have
/// nothing to sync.
fn sync_before_reading(file: &File, path: &std::path::Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, ReadOnlyFilesystem, Unsupported};
    // Windows syncs only through a handle that may write.
    let synced = match cfg!(windows) {
        true => File::options().write(true).open(path).and_then(|file| file.sync_data()),
        false => files::sync_data(file),
    };
    synced.or_else(|error| match error.kind() {
        ReadOnlyFilesystem | InvalidInput | PermissionDenied | Unsupported => Ok(()),
        _ => Err(error),
    })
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
