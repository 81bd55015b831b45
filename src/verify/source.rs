use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::memory::Recall;
use super::pieces::{Piece, Pieces};
use super::source_check::SourceCheck;
use super::valid::{Known, Valid};
use super::{Code, Finding};
use crate::json::composed;
use crate::json::lines::Line;
use crate::json::{hashed, transcript};
use crate::lang::{Lang, words};
use crate::log::file::{self, Trailer};
use crate::log::items::take_item;
use crate::log::{Checked, Erasure, Fault, GameLog, Hash, Record, RecordKind, wire};
use crate::parallel;
#[cfg(feature = "store")]
use crate::store::Snapshot;

/// About how many bytes are checked at a time. It bounds memory, and keeps the work in the cache.
const BATCH_BYTES: usize = 2 << 20;

/// A game that was read, valid or not.
#[derive(Debug)]
#[non_exhaustive]
pub struct ReadGame {
    /// The game as far as it is valid. There is none if its header is not.
    pub log: Option<GameLog>,
    /// Why it goes no further, or why it cannot be trusted.
    pub problem: Option<Finding>,
    /// Whether it came with hashes. A transcript does not.
    pub hashed: bool,
    /// Whether its store has a running game with the same deals. If so, show none of its cards.
    pub withheld: bool,
    /// The actions whose claimed events were checked.
    pub claims: u64,
}

/// What a [`Source`] holds.
#[derive(Debug)]
#[non_exhaustive]
pub enum Item {
    /// A game.
    Game(Box<ReadGame>),
    /// A commitment, a seal, a genome or an erasure.
    Record(Record),
    /// Something wrong with the file or store as a whole. Games read before it may not be all.
    Problem(Box<Finding>),
    /// Something worth knowing.
    Note(String),
}

/// A log file, a transcript or a store, to be read once.
pub struct Source<'a> {
    reader: Reader<'a>,
    pieces: Pieces<'a>,
    /// What is known before any game is read.
    preface: Vec<Item>,
}

/// What checking one piece needs to know.
struct Reader<'a> {
    name: String,
    only: Option<String>,
    lang: Lang,
    recall: Option<Recall>,
    #[cfg(feature = "store")]
    snapshot: Option<&'a Snapshot>,
    lifetime: std::marker::PhantomData<&'a ()>,
}

/// What a source holds, as an audit with a memory meets it.
pub(super) enum Found {
    Item(Item),
    Known(Box<Known>),
}

/// A piece after the work that can be done on any thread.
#[derive(Default)]
struct Done {
    found: Option<Found>,
    /// The block's tag and hash, for the trailer.
    block: Option<(u8, Hash)>,
    trailer: Option<Trailer>,
    /// The block's bytes could not be told, so neither can the trailer's digest.
    spoils_digest: bool,
    /// For a memory: the hash of all else that a store keeps of the game.
    beside: Option<Hash>,
    lines: Option<GameLines>,
}

/// Where a game stands in a text file.
#[derive(Clone, Copy)]
pub(super) struct GameLines {
    first: u64,
    /// Whether each entry has the next line.
    is_dense: bool,
}

impl GameLines {
    fn of(lines: &[Line]) -> Option<GameLines> {
        let (first, (last, count)) = (lines.first()?.number, Line::end_of(lines)?);
        Some(GameLines { first, is_dense: last - first + 1 == count })
    }

    /// The line of an entry if that is known, or else the header's.
    pub(super) fn of_entry(self, entry: Option<u64>) -> u64 {
        self.first + entry.filter(|_| self.is_dense).unwrap_or(0)
    }
}

impl Done {
    fn valid_game(&self) -> Option<Valid<'_>> {
        match self.found.as_ref()? {
            Found::Item(Item::Game(game)) if game.problem.is_none() => {
                game.log.as_ref().map(Valid::Folded)
            }
            Found::Item(_) => None,
            Found::Known(known) => Some(Valid::Known(known)),
        }
    }

    /// What is wrong with it beside the pieces that came before.
    fn add_to(&self, whole: &mut SourceCheck) -> Option<Finding> {
        whole.digest_spoiled |= self.spoils_digest;
        self.block.into_iter().for_each(|(tag, hash)| whole.tally.add(tag, hash));
        let is_block = self.block.is_some();
        match &self.found {
            Some(Found::Item(Item::Game(game))) => whole.game(game.log.as_ref()?.id(), is_block),
            Some(Found::Known(known)) => whole.game(&known.header.setup.id, is_block),
            Some(Found::Item(Item::Record(record))) => whole.erasure(&Erasure::of(record)?),
            _ => whole.end(self.trailer?),
        }
    }
}

impl<'a> Source<'a> {
    /// A file in any of the three forms. `name` is used in findings, and its stem is the id of a
    /// transcript that states none.
    pub fn reader(name: &str, input: impl Read + Send + 'a) -> Source<'a> {
        #[cfg(feature = "tournament")]
        return Source::reader_with(name, input, &super::Reading::default());
        #[cfg(not(feature = "tournament"))]
        Source::of_file(name, super::pieces::split(name, input))
    }

    /// [`Source::reader`], with the rules for a file that a person wrote: a score sheet if the name ends
    /// in `.csv` or `.xlsx`, and a typed round if it ends in `.txt`.
    #[cfg(feature = "tournament")]
    pub fn reader_with(
        name: &str,
        input: impl Read + Send + 'a,
        reading: &super::Reading,
    ) -> Source<'a> {
        Source::of_file(name, super::written_files::split(name, input, reading))
    }

    fn of_file(name: &str, pieces: io::Result<Pieces<'a>>) -> Source<'a> {
        Source::new(name, pieces.unwrap_or_else(|error| Box::new([Err(error)].into_iter())))
    }

    /// The games and records of a store, but not those that only a backup takes.
    #[cfg(feature = "store")]
    pub fn store(name: &str, snapshot: &'a Snapshot) -> Source<'a> {
        let records = snapshot.records().iter().filter(|it| !it.kind().is_private());
        let records = records.cloned().map(Piece::Record);
        let mut source = Source::new(
            name,
            Box::new(records.chain((0..snapshot.game_count()).map(Piece::Stored)).map(Ok)),
        );
        let damage = snapshot.damage().iter().map(|cause| {
            source.reader.problem(crate::store::StoreError::Damaged(cause.clone()).into())
        });
        source.preface = damage
            .chain(snapshot.notices().iter().map(|notice| Item::Note(format!("{name}: {notice}"))))
            .collect();
        source.reader.snapshot = Some(snapshot);
        source
    }

    /// A source that could not be opened, and holds only that problem.
    #[cfg(feature = "club")]
    pub(crate) fn failed(name: &str, problem: Finding) -> Source<'a> {
        let mut source = Source::new(name, Box::new(std::iter::empty()));
        source.preface.push(source.reader.problem(problem));
        source
    }

    fn new(name: &str, pieces: Pieces<'a>) -> Source<'a> {
        let reader = Reader {
            name: name.to_owned(),
            only: None,
            lang: Lang::default(),
            recall: None,
            #[cfg(feature = "store")]
            snapshot: None,
            lifetime: std::marker::PhantomData,
        };
        Source { reader, pieces, preface: Vec::new() }
    }

    /// Leaves out every game and erasure but those with this id.
    pub fn only(mut self, id: Option<&str>) -> Source<'a> {
        self.reader.only = id.map(str::to_owned);
        self
    }

    /// Sets the language of findings about the rules.
    pub fn lang(mut self, lang: Lang) -> Source<'a> {
        self.reader.lang = lang;
        self
    }

    pub(super) fn recall(mut self, recall: Option<Recall>) -> Source<'a> {
        self.reader.recall = recall;
        self
    }

    pub(crate) fn name(&self) -> &str {
        &self.reader.name
    }

    /// The records of its register of people, if it is a store.
    #[cfg(feature = "tournament")]
    pub(super) fn register(&self) -> Option<Vec<&Record>> {
        #[cfg(feature = "store")]
        if let Some(snapshot) = self.reader.snapshot {
            return Some(
                snapshot.records().iter().filter(|it| it.kind() == RecordKind::People).collect(),
            );
        }
        None
    }

    /// Checks the source and hands over what it holds, in order, until `take` fails.
    pub fn try_for_each<E: Send>(
        self,
        mut take: impl FnMut(Item) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let flow = self.scan(
            |_, _, _| (),
            |found, _, _| match found {
                Found::Item(item) => {
                    take(item).map_or_else(ControlFlow::Break, ControlFlow::Continue)
                }
                Found::Known(_) => unreachable!("only an audit gives a source a memory"),
            },
        );
        flow.break_value().map_or(Ok(()), Err)
    }

    /// Also runs `inspect` on each valid game, on the worker threads, with the genomes that have been
    /// read so far.
    pub(super) fn scan<T: Send, B: Send>(
        self,
        inspect: impl Fn(Valid<'_>, &[Record], Option<Hash>) -> T + Sync,
        mut take: impl FnMut(Found, Option<T>, Option<GameLines>) -> ControlFlow<B> + Send,
    ) -> ControlFlow<B> {
        let Source { reader, mut pieces, preface } = self;
        let (mut whole, mut genomes) = (SourceCheck::default(), Vec::new());
        let (mut batch, mut done) = (next_batch(&mut pieces), Vec::<(Done, _)>::new());
        // A file that was cut to nothing must not hide among good ones.
        if preface.is_empty() && batch.is_empty() && !reader.is_store() {
            let empty = reader
                .problem(Finding::new(Code::NoGames, words!("the file is empty", "filen er tom")));
            return take(Found::Item(empty), None, None);
        }
        preface.into_iter().try_for_each(|item| take(Found::Item(item), None, None))?;

        while !(batch.is_empty() && done.is_empty()) {
            genomes.extend(batch.iter().filter_map(|piece| match piece {
                Ok(Piece::Record(record)) if record.kind() == RecordKind::Genome => {
                    Some(record.clone())
                }
                _ => None,
            }));
            let check = |piece| {
                let done = reader.check(piece, &genomes);
                let inspected = done.valid_game().map(|game| inspect(game, &genomes, done.beside));
                (done, inspected)
            };
            // The last batch is handed over, and the next one read, while this one is checked.
            let serial = || {
                for (done, inspected) in done {
                    let problem = done.add_to(&mut whole);
                    if let Some(found) = done.found {
                        take(found, inspected, done.lines)?;
                    }
                    if let Some(problem) = problem {
                        take(Found::Item(reader.problem(problem)), None, None)?;
                    }
                }
                ControlFlow::Continue(next_batch(&mut pieces))
            };
            let (next, checked) = parallel::join(serial, || parallel::map(batch, check));
            (batch, done) = (next?, checked);
        }
        ControlFlow::Continue(())
    }
}

fn next_batch(pieces: &mut Pieces<'_>) -> Vec<io::Result<Piece>> {
    let (mut batch, mut weight) = (Vec::new(), 0);
    while let Some(piece) = (weight < BATCH_BYTES).then(|| pieces.next()).flatten() {
        weight += piece.as_ref().map_or(0, Piece::weight) + 1024;
        batch.push(piece);
    }
    batch
}

impl Reader<'_> {
    fn is_store(&self) -> bool {
        #[cfg(feature = "store")]
        return self.snapshot.is_some();
        #[cfg(not(feature = "store"))]
        return false;
    }

    fn problem(&self, finding: Finding) -> Item {
        Item::Problem(Box::new(self.placed(finding)))
    }

    fn placed(&self, finding: Finding) -> Finding {
        finding.in_source(&self.name).in_lang(self.lang)
    }

    fn wants(&self, id: &str) -> bool {
        self.only.as_ref().is_none_or(|only| composed(only) == composed(id))
    }

    fn check(&self, piece: io::Result<Piece>, genomes: &[Record]) -> Done {
        let piece = match piece {
            Ok(piece) => piece,
            Err(error) => {
                return Done {
                    found: Some(Found::Item(
                        self.problem(Finding::quoting(Code::Unreadable, error)),
                    )),
                    ..Done::default()
                };
            }
        };
        let mut done = Done::default();
        let broken = |fault: &Fault, line| {
            let mut finding = Finding::of_fault(fault);
            finding.line = line;
            Some(Found::Item(self.problem(finding)))
        };
        done.found = match piece {
            Piece::Game(block) => {
                let (hash, stopped) = (Hash::of(&block.payload), block.cut.then(file::cut_short));
                done.block = Some((file::GAME, hash));
                self.hashed_game(block.payload, hash, stopped, genomes, |_| None)
            }
            Piece::HashedText(lines) => {
                done.lines = GameLines::of(&lines);
                let (body, fault) = hashed::game_body(&lines);
                let hash = Hash::of(&body);
                (done.block, done.spoils_digest) = (Some((file::GAME, hash)), fault.is_some());
                self.hashed_game(body, hash, fault, genomes, |item| Line::numbers(&lines).nth(item))
            }
            Piece::Transcript(lines, place) => {
                done.lines =
                    GameLines::of(&lines).map(|lines| GameLines { is_dense: false, ..lines });
                let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy();
                let id = if place == 1 { stem.into_owned() } else { format!("{stem}-{place}") };
                let is_other = |log: GameLog| !self.wants(log.id());
                if self.only.is_some()
                    && transcript::read(&lines[..1], &id).checked.log.is_some_and(is_other)
                {
                    return done;
                }
                let read = transcript::read(&lines, &id);
                let refusal = match read.checked.fault {
                    Some(Fault::Illegal { illegal, .. }) => Some(Box::new((illegal, read.action))),
                    _ => None,
                };
                let mut game = self.game(read.checked, read.line);
                (game.hashed, game.claims) = (false, read.claims);
                if let Some(problem) = &mut game.problem {
                    problem.game.get_or_insert(id);
                    problem.refusal = refusal;
                }
                Some(Found::Item(Item::Game(game)))
            }
            #[cfg(feature = "tournament")]
            Piece::Written(checked, line) => {
                let mut game = self.game(*checked, line);
                game.hashed = false;
                let is_sheet = game.log.as_ref().is_some_and(|log| log.sheet().is_some());
                game.problem
                    .iter_mut()
                    .for_each(|problem| problem.step = problem.step.filter(|_| !is_sheet));
                game.log
                    .as_ref()
                    .is_none_or(|log| self.wants(log.id()))
                    .then_some(Found::Item(Item::Game(game)))
            }
            #[cfg(feature = "store")]
            Piece::Stored(number) => self
                .snapshot
                .and_then(|snapshot| self.stored_game(snapshot, number, genomes, &mut done.beside)),
            Piece::Record(record) => {
                done.block = Some((file::RECORD, Hash::of(&record.encode())));
                let is_wanted =
                    Erasure::of(&record).is_none_or(|erasure| self.wants(&erasure.game));
                is_wanted.then_some(Found::Item(Item::Record(record)))
            }
            Piece::Unknown(block, fault) => {
                done.block = Some((block.tag, Hash::of(&block.payload)));
                broken(&fault, None)
            }
            Piece::UnknownText(fault, line) => {
                done.spoils_digest = true;
                broken(&fault, Some(line))
            }
            Piece::End(trailer) => {
                done.trailer = Some(trailer);
                None
            }
            Piece::Broken(fault, line) => broken(&fault, line),
        };
        done
    }

    /// `stopped` is why `body` goes no further, and `line_of` finds an item in a text file.
    fn hashed_game(
        &self,
        mut body: Vec<u8>,
        hash: Hash,
        stopped: Option<Fault>,
        genomes: &[Record],
        line_of: impl Fn(usize) -> Option<u64>,
    ) -> Option<Found> {
        let claimed_id = |body: &[u8]| {
            Some(wire::decode_header(take_item(&mut { body }).ok()?.0).ok()?.setup.id)
        };
        let id = claimed_id(&body);
        if let Some(id) = id.as_ref().filter(|id| !self.wants(id)) {
            // Without this game's bytes the trailer cannot show that the wanted game is whole.
            return stopped
                .map(|fault| Found::Item(self.problem(Finding::of_fault(&fault).in_game(id))));
        }
        if let Some(recall) = self.recall.as_ref().filter(|_| stopped.is_none()) {
            match recall.game(body, hash, None, genomes) {
                Ok(known) => return Some(Found::Known(known)),
                Err(unknown) => body = unknown,
            }
        }
        let mut checked = GameLog::check(body);
        if stopped.is_some() && matches!(checked.fault, None | Some(Fault::Truncated(_))) {
            checked.fault = stopped;
        }
        let line = line_of(checked.log.as_ref().map_or(0, |log| log.revision() as usize + 1));
        let mut game = self.game(checked, line);
        game.problem.iter_mut().for_each(|problem| problem.game.clone_from(&id));
        Some(Found::Item(Item::Game(game)))
    }

    #[cfg(feature = "store")]
    fn stored_game(
        &self,
        snapshot: &Snapshot,
        number: usize,
        genomes: &[Record],
        beside: &mut Option<Hash>,
    ) -> Option<Found> {
        let id = Some(snapshot.id(number)).filter(|id| self.wants(id))?;
        // What cannot be read here is reported by the whole check below.
        if let Some(recall) = &self.recall
            && let Ok((body, rest)) = snapshot.fingerprint(number)
        {
            *beside = Some(rest);
            let hash = Hash::of(&body);
            if let Ok(known) = recall.game(body, hash, *beside, genomes) {
                return Some(Found::Known(known));
            }
        }
        let unread = |error| (Checked { log: None, fault: None }, Some(error));
        let (checked, error) = snapshot.check(number).unwrap_or_else(unread);
        let mut game = self.game(checked, None);
        game.withheld = game.log.as_ref().is_some_and(|log| snapshot.withholds(log));
        game.problem = game
            .problem
            .or(error.map(|error| self.placed(error.into())))
            .map(|problem| problem.in_game(id));
        Some(Found::Item(Item::Game(game)))
    }

    fn game(&self, Checked { log, fault }: Checked, line: Option<u64>) -> Box<ReadGame> {
        let problem = fault.map(|fault| {
            let mut finding = self.placed(Finding::of_fault(&fault));
            finding.line = line;
            log.iter().fold(finding, |finding, log| {
                finding.at_step(log, log.actions(), log.game().table(), self.lang)
            })
        });
        Box::new(ReadGame { log, problem, hashed: true, withheld: false, claims: 0 })
    }
}
