use std::collections::HashSet;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::Finding;
use super::pieces::{self, Piece, Pieces};
use crate::json::node::composed;
use crate::json::{hashed, transcript};
use crate::lang::Lang;
use crate::log::file::{self, Tally, Trailer};
use crate::log::items::take_item;
use crate::log::{Checked, Fault, GameLog, Hash, Record, wire};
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
    /// A commitment, a seal or a genome.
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
    #[cfg(feature = "store")]
    snapshot: Option<&'a Snapshot>,
    lifetime: std::marker::PhantomData<&'a ()>,
}

/// A piece after the work that can be done on any thread.
#[derive(Default)]
struct Done {
    item: Option<Item>,
    /// The block's tag and hash, for the trailer.
    block: Option<(u8, Hash)>,
    trailer: Option<Trailer>,
    /// The block's bytes could not be told, so neither can the trailer's digest.
    spoils_digest: bool,
}

impl Done {
    fn valid_game(&self) -> Option<&GameLog> {
        match &self.item {
            Some(Item::Game(game)) if game.problem.is_none() => game.log.as_ref(),
            _ => None,
        }
    }
}

impl<'a> Source<'a> {
    /// A file in any of the three forms. `name` is used in findings, and its stem is the id of a
    /// transcript that states none.
    pub fn reader(name: &str, input: impl Read + Send + 'a) -> Source<'a> {
        let named_as_log = name.to_ascii_lowercase().ends_with(".amlog");
        Source::new(
            name,
            pieces::split(input, named_as_log)
                .unwrap_or_else(|error| Box::new([Err(error)].into_iter())),
        )
    }

    /// The games and records of a store.
    #[cfg(feature = "store")]
    pub fn store(name: &str, snapshot: &'a Snapshot) -> Source<'a> {
        let records = snapshot.records().iter().cloned().map(Piece::Record);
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
    #[doc(hidden)]
    pub fn failed(name: &str, problem: Finding) -> Source<'a> {
        let mut source = Source::new(name, Box::new(std::iter::empty()));
        source.preface.push(source.reader.problem(problem));
        source
    }

    fn new(name: &str, pieces: Pieces<'a>) -> Source<'a> {
        let reader = Reader {
            name: name.to_owned(),
            only: None,
            lang: Lang::default(),
            #[cfg(feature = "store")]
            snapshot: None,
            lifetime: std::marker::PhantomData,
        };
        Source { reader, pieces, preface: Vec::new() }
    }

    /// Leaves out every game but the one with this id.
    pub fn only(mut self, id: Option<&str>) -> Source<'a> {
        self.reader.only = id.map(str::to_owned);
        self
    }

    /// Sets the language of findings about the rules.
    pub fn lang(mut self, lang: Lang) -> Source<'a> {
        self.reader.lang = lang;
        self
    }

    pub(super) fn name(&self) -> &str {
        &self.reader.name
    }

    /// Checks the source and hands over what it holds, in order, until `take` fails.
    pub fn try_for_each<E: Send>(
        self,
        mut take: impl FnMut(Item) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let flow = self.scan(
            |_| (),
            |_, _| (),
            |item, _| take(item).map_or_else(ControlFlow::Break, ControlFlow::Continue),
        );
        flow.break_value().map_or(Ok(()), Err)
    }

    /// Also runs `inspect` on each valid game, on the worker threads, and then `inspect_batch` on a
    /// batch of them, with the records read so far. Batches follow from the source's bytes alone.
    pub(super) fn scan<T: Send, B: Send>(
        self,
        inspect: impl Fn(&GameLog) -> T + Sync,
        mut inspect_batch: impl FnMut(Vec<(&GameLog, &mut T)>, &[Record]) + Send,
        mut take: impl FnMut(Item, Option<T>) -> ControlFlow<B> + Send,
    ) -> ControlFlow<B> {
        let Source { reader, mut pieces, preface } = self;
        let mut whole =
            Whole { is_empty: preface.is_empty() && !reader.is_store(), ..Whole::default() };
        preface.into_iter().try_for_each(|item| take(item, None))?;

        let (mut records, mut batch, mut done) = (Vec::new(), next_batch(&mut pieces), Vec::new());
        while !(batch.is_empty() && done.is_empty()) {
            records.extend(batch.iter().filter_map(|piece| {
                if let Ok(Piece::Record(record)) = piece { Some(record.clone()) } else { None }
            }));
            let check = |piece| {
                let done = reader.check(piece);
                let inspected = done.valid_game().map(&inspect);
                (done, inspected)
            };
            let check_batch = || {
                let mut checked = parallel::map(batch, check);
                let games = checked
                    .iter_mut()
                    .filter_map(|(done, inspected)| done.valid_game().zip(inspected.as_mut()));
                inspect_batch(games.collect(), &records);
                checked
            };
            // The last batch is handed over, and the next one read, while this one is checked.
            let serial = || {
                done.into_iter().try_for_each(|(done, inspected)| {
                    let (item, problem) = whole.take(done);
                    item.map_or(ControlFlow::Continue(()), |item| take(item, inspected))?;
                    problem.map_or(ControlFlow::Continue(()), |problem| {
                        take(reader.problem(problem), None)
                    })
                })?;
                ControlFlow::Continue(next_batch(&mut pieces))
            };
            let (next, checked) = parallel::join(serial, check_batch);
            (batch, done) = (next?, checked);
        }
        // A file that was cut to nothing must not hide among good ones.
        if whole.is_empty {
            take(reader.problem(Finding::unchecked("no-games", "the file is empty")), None)
        } else {
            ControlFlow::Continue(())
        }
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

/// What can be checked only over a whole file.
#[derive(Default)]
struct Whole {
    is_empty: bool,
    tally: Tally,
    digest_spoiled: bool,
    ids: HashSet<u128>,
}

impl Whole {
    fn take(&mut self, done: Done) -> (Option<Item>, Option<Finding>) {
        self.is_empty = false;
        self.digest_spoiled |= done.spoils_digest;
        let mut problem = None;
        if let Some((tag, hash)) = done.block {
            self.tally.add(tag, hash);
            if let Some(Item::Game(game)) = &done.item
                && let Some(log) = &game.log
                && !self.ids.insert(Hash::of(log.id().as_bytes()).short())
            {
                problem = Some(
                    Finding::new("duplicate-game", "the log holds this id twice").in_game(log.id()),
                );
            }
        }
        if done.trailer.is_some_and(|trailer| trailer != self.tally.trailer())
            && !self.digest_spoiled
        {
            problem = Some(Finding::new(
                "trailer-mismatch",
                "the file does not hold what its trailer counts: it was changed",
            ));
        }
        (done.item, problem)
    }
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

    fn placed(&self, mut finding: Finding) -> Finding {
        finding.source = Some(self.name.clone());
        finding
    }

    fn wants(&self, id: &str) -> bool {
        self.only.as_ref().is_none_or(|only| composed(only) == composed(id))
    }

    fn check(&self, piece: io::Result<Piece>) -> Done {
        let piece = match piece {
            Ok(piece) => piece,
            Err(error) => {
                return Done {
                    item: Some(self.problem(Finding::unchecked("unreadable", error))),
                    ..Done::default()
                };
            }
        };
        let mut done = Done::default();
        let broken = |fault: &Fault, line| {
            let mut finding = Finding::of_fault(fault, self.lang);
            finding.line = line;
            Some(self.problem(finding))
        };
        done.item = match piece {
            Piece::Game(block) => {
                done.block = Some((file::GAME, Hash::of(&block.payload)));
                self.hashed_game(block.payload, block.cut.then(file::cut_short), |_| None)
            }
            Piece::HashedText(lines) => {
                let (body, fault) = hashed::game_body(&lines);
                (done.block, done.spoils_digest) =
                    (Some((file::GAME, Hash::of(&body))), fault.is_some());
                self.hashed_game(body, fault, |item| lines.get(item).map(|line| line.number))
            }
            Piece::Transcript(lines, place) => {
                let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy();
                let id = if place == 1 { stem.into_owned() } else { format!("{stem}-{place}") };
                let read = transcript::read(&lines, &id);
                let mut game = self.game(read.checked, read.line);
                (game.hashed, game.claims) = (false, read.claims);
                game.problem
                    .iter_mut()
                    .for_each(|problem| _ = problem.game.get_or_insert(id.clone()));
                game.log.as_ref().is_none_or(|log| self.wants(log.id())).then_some(Item::Game(game))
            }
            #[cfg(feature = "store")]
            Piece::Stored(number) => {
                self.snapshot.and_then(|snapshot| self.stored_game(snapshot, number))
            }
            Piece::Record(record) => {
                done.block = Some((file::RECORD, Hash::of(&record.encode())));
                Some(Item::Record(record))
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
        body: Vec<u8>,
        stopped: Option<Fault>,
        line_of: impl Fn(usize) -> Option<u64>,
    ) -> Option<Item> {
        let claimed_id = |body: &[u8]| {
            Some(wire::decode_header(take_item(&mut { body }).ok()?.0).ok()?.setup.id)
        };
        let id = claimed_id(&body);
        if let Some(id) = id.as_ref().filter(|id| !self.wants(id)) {
            // Without this game's bytes the trailer cannot show that the wanted game is whole.
            return stopped
                .map(|fault| self.problem(Finding::of_fault(&fault, self.lang).in_game(id)));
        }
        let mut checked = GameLog::check(body);
        if stopped.is_some() && matches!(checked.fault, None | Some(Fault::Truncated(_))) {
            checked.fault = stopped;
        }
        let line = line_of(checked.log.as_ref().map_or(0, |log| log.revision() as usize + 1));
        let mut game = self.game(checked, line);
        game.problem.iter_mut().for_each(|problem| problem.game.clone_from(&id));
        Some(Item::Game(game))
    }

    #[cfg(feature = "store")]
    fn stored_game(&self, snapshot: &Snapshot, number: usize) -> Option<Item> {
        let id = Some(snapshot.id(number)).filter(|id| self.wants(id))?;
        let unread = |error| (Checked { log: None, fault: None }, Some(error));
        let (checked, error) = snapshot.check(number).unwrap_or_else(unread);
        let mut game = self.game(checked, None);
        game.withheld = game.log.as_ref().is_some_and(|log| snapshot.withholds(log));
        game.problem = game
            .problem
            .or(error.map(|error| self.placed(error.into())))
            .map(|problem| problem.in_game(id));
        Some(Item::Game(game))
    }

    fn game(&self, Checked { log, fault }: Checked, line: Option<u64>) -> Box<ReadGame> {
        let problem = fault.map(|fault| {
            let mut finding = self.placed(Finding::of_fault(&fault, self.lang));
            finding.line = line;
            log.iter().fold(finding, |finding, log| {
                finding.at_step(log, log.actions(), log.game().table(), self.lang)
            })
        });
        Box::new(ReadGame { log, problem, hashed: true, withheld: false, claims: 0 })
    }
}
