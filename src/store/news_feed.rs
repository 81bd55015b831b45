//! The feed of all games. A backend gives the order; here each item is folded, checked and made public.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::backend::{Growing, Place, Run};
use super::folded::Folded;
use super::location::Location;
use super::progress::Progress;
use super::watchers::{ALL_GAMES, Signal};
use super::{News, NewsKind, Position, Store, StoreError, Update, Version};
use crate::deal::Seed;
use crate::engine::Events;
use crate::log::cursor::Cursor;
use crate::log::items::take_item;
use crate::log::{Erasure, Fault, GameLog, Hash, RecordKind, Status, wire};

/// How often a feed that no writer wakes looks for more.
const POLL_EVERY: Duration = Duration::from_millis(100);
/// While writers are busy, a waiting feed reads no more often. Each read takes their locks and a core from them.
const GATHER_FOR: Duration = Duration::from_millis(8);
/// The fewest items that a backend is asked for.
const READ_AHEAD: usize = 64;
/// Beyond this many running games, the folds are dropped, and made again as they are needed.
const MOST_FOLDS: usize = 50_000;

/// Follows all games of a store, in one order. It gives every durable update once, whichever process
/// wrote it, and each game's in the order of their revisions.
pub struct NewsFeed {
    source: Source,
    /// Of the last update that was given.
    position: Option<Position>,
    /// Read, and not yet given.
    runs: VecDeque<Run>,
    folds: HashMap<String, Fold>,
    /// When it last caught up with several updates at once.
    busy_at: Option<Instant>,
}

enum Source {
    Writer(Store, Arc<Signal>),
    Reader(Box<dyn Growing>, Box<Folded<Progress>>),
}

/// A game as far as the feed has come.
struct Fold {
    id: Arc<str>,
    mark: u32,
    key: Seed,
    group: Option<String>,
    cursor: Cursor,
}

impl Store {
    /// The feed of all games, after a position or from the start.
    pub fn news(&self, after: Option<Position>) -> NewsFeed {
        NewsFeed::over(Source::Writer(self.clone(), self.0.watchers.watch(ALL_GAMES)), after)
    }
}

impl NewsFeed {
    /// Like [`Store::news`], for a process that does not write. It works beside the one that does.
    pub fn open(
        location: impl AsRef<Path>,
        after: Option<Position>,
    ) -> Result<NewsFeed, StoreError> {
        let reader = match Location::of(location.as_ref())? {
            Location::Folder(folder) => super::local::follow(folder)?,
            #[cfg(feature = "postgres")]
            Location::Postgres(url) => super::postgres::follow(&url)?,
        };
        Ok(NewsFeed::over(Source::Reader(reader, Box::default()), after))
    }

    fn over(source: Source, position: Option<Position>) -> NewsFeed {
        NewsFeed { source, position, runs: VecDeque::new(), folds: HashMap::new(), busy_at: None }
    }

    /// The position of the last update that was given, or else the one that the feed began after.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// At most `limit` of the updates that are there now, and none only if there are none. It gives
    /// [`StoreError::Diverged`] if the feed's position is not of this store's history. After any other
    /// error it can be called again.
    pub fn page(&mut self, limit: usize) -> Result<Vec<News>, StoreError> {
        let (start, mut page) = (self.position, Vec::new());
        let filled = self.fill(&mut page, limit);
        if filled.is_err() {
            self.runs.clear();
            self.folds.clear();
            // What came before the failure is sound, and the next call meets the failure first.
            self.position = page.last().map(|news| news.position).or(start);
        }
        if let Source::Writer(_, signal) = &self.source
            && (filled.is_err() || page.len() == limit)
        {
            signal.raise();
        }
        if page.is_empty() { filled.map(|()| page) } else { Ok(page) }
    }

    /// Waits for a page. It is empty if the time runs out.
    pub fn wait(&mut self, limit: usize, timeout: Duration) -> Result<Vec<News>, StoreError> {
        let start = Instant::now();
        if let Some(busy_at) = self.busy_at.take() {
            std::thread::sleep(GATHER_FOR.saturating_sub(busy_at.elapsed()).min(timeout));
        }
        loop {
            let (page, left) = (self.page(limit)?, timeout.saturating_sub(start.elapsed()));
            if !page.is_empty() || left.is_zero() {
                self.busy_at = (2..limit).contains(&page.len()).then(Instant::now);
                return Ok(page);
            }
            match &self.source {
                Source::Writer(_, signal) => signal.wait(left),
                Source::Reader(..) => std::thread::sleep(left.min(POLL_EVERY)),
            }
        }
    }

    /// Completes when a store's own feed may have something new.
    #[cfg(feature = "server")]
    pub(crate) fn changed(&self) -> impl Future<Output = ()> + Send + use<> {
        match &self.source {
            Source::Writer(_, signal) => signal.clone().raised(),
            Source::Reader(..) => unreachable!("a server follows its own store"),
        }
    }

    fn fill(&mut self, page: &mut Vec<News>, limit: usize) -> Result<(), StoreError> {
        // Each group is asked about once for a page.
        let (mut playing, mut has_more) = (HashMap::new(), true);
        while page.len() < limit {
            match self.runs.pop_front() {
                Some(Run::Erasure(place, erasure)) => self.tell_erasure(place, erasure, page),
                Some(run) => self.tell_items(run, &mut playing, page, limit)?,
                None if has_more => {
                    has_more = self.read_on((limit - page.len()).clamp(READ_AHEAD, 1 << 14))?
                }
                None => break,
            }
        }
        Ok(())
    }

    /// Reads from the feed's position on, so that its update is met again and shows that the history
    /// is still the same. It says whether there may be more after that.
    fn read_on(&mut self, count: usize) -> Result<bool, StoreError> {
        if let Source::Writer(_, signal) = &self.source {
            signal.lower();
        }
        let store = self.source.store();
        let mut runs = VecDeque::from(store.runs(self.position.map(|at| at.place), count + 1)?);
        if let Some(position) = self.position {
            let is_known = match skip_through(&mut runs, position.place) {
                Some(head) => head_mark(store, head) == position.head,
                None => (store.records(Some(RecordKind::Erasure))?.iter().filter_map(Erasure::of))
                    .any(|erasure| Position::game_mark(&erasure.game) == position.game),
            };
            if !is_known {
                let cause = "the feed's position is not of this store's history, as after a restore; follow it from the start";
                return Err(StoreError::Diverged(cause.into()));
            }
        }
        self.runs = runs;
        Ok(self.runs.iter().map(Run::length).sum::<usize>() >= count)
    }

    fn tell_erasure(&mut self, place: Place, erasure: Erasure, page: &mut Vec<News>) {
        let Erasure { game, revision, head, why, time } = erasure;
        self.folds.remove(&game);
        let position = Position {
            place,
            game: Position::game_mark(&game),
            head: head_mark(self.source.store(), head),
        };
        self.position = Some(position);
        let update = Update::bare(Version { revision, head }, Some(time));
        page.push(News {
            position,
            game: game.into(),
            kind: NewsKind::Erased { why },
            update,
            status: None,
        });
    }

    fn tell_items(
        &mut self,
        run: Run,
        playing: &mut HashMap<String, bool>,
        page: &mut Vec<News>,
        limit: usize,
    ) -> Result<(), StoreError> {
        let Run::Items { mut place, game, first, items, created } = run else { return Ok(()) };
        let damaged = |fault| StoreError::stored(format!("the game {game:?}"), fault);
        let (store, mut rest) = (self.source.store(), &items[..]);
        let mut tell = |page: &mut Vec<News>, fold: &Fold, kind, update| {
            let position =
                Position { place, game: fold.mark, head: head_mark(store, fold.cursor.head) };
            page.push(News {
                position,
                game: fold.id.clone(),
                kind,
                update,
                status: Some(fold.cursor.status()),
            });
            (place.1, self.position) = (place.1 + 1, Some(position));
        };
        let mut fold =
            match self.folds.remove(&game).filter(|fold| fold.cursor.revision + 1 == first) {
                Some(fold) => fold,
                None if first == 0 => {
                    let log = header_of(&mut rest).map_err(damaged)?;
                    let fold = Fold::of(&log, 0)
                        .filter(|_| log.id() == game)
                        .ok_or_else(|| damaged(Fault::HashMismatch))?;
                    let (rules, players) = (log.header().setup().rules, log.players().to_vec());
                    let update = Update::bare(Version { revision: 0, head: log.head() }, created);
                    tell(page, &fold, NewsKind::Created { rules, players }, update);
                    fold
                }
                None => match self.source.fold(&game, first - 1) {
                    // Since the run was read. Its erasure follows.
                    Err(StoreError::Erased(_)) => return Ok(()),
                    fold => {
                        fold?.ok_or_else(|| damaged(Fault::malformed("entries are missing")))?
                    }
                },
            };
        let is_withheld = match &fold.group {
            Some(group) if !playing.contains_key(group) => {
                *playing.entry(group.clone()).or_insert(self.source.withholds(group)?)
            }
            Some(group) => playing[group],
            None => false,
        };
        let mut scratch = Vec::new();
        while !rest.is_empty() && page.len() < limit {
            let mut update = fold.read(&mut rest, &mut scratch).map_err(damaged)?;
            let mut kind = NewsKind::Entry;
            if is_withheld && !update.events.is_empty() {
                (kind, update.events) = (NewsKind::Withheld, Events::default());
            }
            tell(page, &fold, kind, update);
        }
        if !rest.is_empty() {
            let (game, first) = (game.clone(), fold.cursor.revision + 1);
            self.runs.push_front(Run::Items {
                place,
                game,
                first,
                items: rest.to_vec(),
                created: None,
            });
        }
        if self.folds.len() == MOST_FOLDS {
            self.folds.clear();
        }
        if !rest.is_empty() || fold.cursor.status() == Status::Running {
            self.folds.insert(game, fold);
        }
        Ok(())
    }
}

impl Source {
    fn store(&self) -> &dyn Growing {
        match self {
            Source::Writer(store, _) => &*store.0.backend,
            Source::Reader(reader, _) => &**reader,
        }
    }

    fn withholds(&self, group: &str) -> Result<bool, StoreError> {
        match self {
            Source::Writer(store, _) => store.withholds_group(group),
            Source::Reader(reader, progress) => {
                let (may_resume, _) = progress.read_from(&**reader, |it| it.may_resume(group))?;
                reader.is_playing(group, may_resume)
            }
        }
    }

    fn fold(&self, id: &str, revision: u64) -> Result<Option<Fold>, StoreError> {
        match self {
            Source::Writer(store, _) => store.read(id, |log| Fold::of(log, revision)),
            Source::Reader(reader, _) => {
                Ok(reader.load(id)?.and_then(|log| Fold::of(&log, revision)))
            }
        }
    }
}

impl Fold {
    fn of(log: &GameLog, revision: u64) -> Option<Fold> {
        let (id, header) = (log.id(), log.header());
        let (mark, group) = (Position::game_mark(id), header.group.clone());
        Some(Fold { id: id.into(), mark, key: header.key, group, cursor: log.cursor_at(revision)? })
    }

    fn read(&mut self, items: &mut &[u8], scratch: &mut Vec<u8>) -> Result<Update, Fault> {
        let (before, (bytes, _)) = (self.cursor.head, take_item(&mut { *items })?);
        let (entry, events) = self.cursor.read(items, scratch)?;
        if before.next(&self.key, &self.cursor.game, bytes) != self.cursor.head {
            return Err(Fault::HashMismatch);
        }
        Ok(Update::of(&self.cursor, entry, events))
    }
}

impl Update {
    fn bare(version: Version, time: Option<u64>) -> Update {
        Update { version, events: Events::default(), notice: None, time, timed_out: false }
    }
}

impl Run {
    fn length(&self) -> usize {
        match self {
            Run::Items { items, .. } => crate::log::items::items(items).count(),
            Run::Erasure(..) => 1,
        }
    }
}

fn header_of(items: &mut &[u8]) -> Result<GameLog, Fault> {
    let (bytes, hash) = take_item(items)?;
    let log = GameLog::new(wire::decode_header(bytes)?)?;
    if log.head() == hash { Ok(log) } else { Err(Fault::HashMismatch) }
}

fn head_mark(store: &dyn Growing, head: Hash) -> u64 {
    head.short() as u64 ^ store.order_id()
}

/// Takes away all up to and including a place, and gives the head that stood there.
fn skip_through(runs: &mut VecDeque<Run>, last: Place) -> Option<Hash> {
    let mut found = None;
    while let Some(run) = runs.front_mut() {
        match run {
            Run::Erasure(place, _) | Run::Items { place, .. } if *place > last => break,
            Run::Erasure(place, erasure) => found = Some(erasure.head).filter(|_| *place == last),
            Run::Items { place, first, items, .. } => {
                let mut rest = &items[..];
                while *place <= last
                    && let Ok((_, head)) = take_item(&mut rest)
                {
                    found = Some(head).filter(|_| *place == last);
                    (place.1, *first) = (place.1 + 1, *first + 1);
                }
                if !rest.is_empty() && *place > last {
                    items.drain(..items.len() - rest.len());
                    break;
                }
            }
        }
        runs.pop_front();
    }
    found
}

impl Drop for NewsFeed {
    fn drop(&mut self) {
        if let Source::Writer(store, signal) = &self.source {
            store.0.watchers.unwatch(ALL_GAMES, signal);
        }
    }
}

impl fmt::Debug for NewsFeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NewsFeed").field("position", &self.position).finish_non_exhaustive()
    }
}
