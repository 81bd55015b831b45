//! Pages of games, from the index.
//!
//! A game is filed on several shelves: that of all games, one for each of its players' names, and
//! its group's. Each shelf has an order by id and one by time, for each status.

use super::frame::checksum;
use super::index::{Change, Entries, View, merge};
use super::rows::{ORDER, Rows};
use crate::json::composed;
use crate::log::Status;
use crate::store::{Filter, StoreError, Summary};

const BY_ID: u8 = b'i';
const BY_TIME: u8 = b't';
const TIME_BYTES: usize = 8;

/// A hash, so that keys are short. Rows are matched against the filter, so two may be the same.
#[derive(Clone, Copy)]
struct Shelf([u8; 8]);

impl Shelf {
    const ALL: Shelf = Shelf([0; 8]);

    fn named(kind: &str, name: &str) -> Shelf {
        let sum = checksum([kind, name].join(":").as_bytes());
        Shelf(*sum.first_chunk().expect("a checksum is longer"))
    }

    fn prefix(self, order: u8, status: u8) -> Vec<u8> {
        [&[ORDER, order][..], &self.0, &[status]].concat()
    }
}

fn time_key(time: u64, id: &str) -> Vec<u8> {
    [&time.to_be_bytes(), id.as_bytes()].concat()
}

/// The keys that a game is filed under. One in the order of ids has the time as its value.
fn filings(game: &Summary) -> impl Iterator<Item = (Vec<u8>, Vec<u8>)> {
    let players = game.names().map(|name| Shelf::named("player", &name));
    let group = game.group.iter().map(|group| Shelf::named("group", group));
    let (time, status) = (game.began.unwrap_or(0), game.status as u8);
    players.chain(group).chain([Shelf::ALL]).flat_map(move |shelf| {
        let by_id = [&shelf.prefix(BY_ID, status), game.id.as_bytes()].concat();
        let by_time = [shelf.prefix(BY_TIME, status), time_key(time, &game.id)].concat();
        [(by_id, time.to_be_bytes().to_vec()), (by_time, Vec::new())]
    })
}

/// Files a game anew, unless it stands where it did.
pub(super) fn reorder(changes: &mut Vec<Change>, old: Option<&Summary>, new: &Summary) {
    let stays = old.is_some_and(|old| {
        (old.status, old.began, &old.players, &old.former_players)
            == (new.status, new.began, &new.players, &new.former_players)
    });
    if !stays {
        changes.extend(old.into_iter().flat_map(filings).map(|(key, _)| (key, None)));
        changes.extend(filings(new).map(|(key, value)| (key, Some(value))));
    }
}

/// Whether a game is under all its keys.
pub(super) fn is_filed(view: &View<'_>, game: &Summary) -> Result<bool, StoreError> {
    filings(game)
        .try_fold(true, |so_far, (key, value)| Ok(so_far && view.get(&key)? == Some(value)))
}

pub(super) fn page(
    view: &View<'_>,
    filter: &Filter,
    after: Option<&str>,
    limit: usize,
) -> Result<Vec<Summary>, StoreError> {
    let shelf = match (&filter.group, &filter.player) {
        (Some(group), _) => Shelf::named("group", group),
        (None, Some(player)) => Shelf::named("player", &composed(player)),
        (None, None) => Shelf::ALL,
    };
    let search = Search { view, filter, shelf, limit };
    if filter.newest_first { search.newest_first(after) } else { search.by_id(after) }
}

struct Search<'a> {
    view: &'a View<'a>,
    filter: &'a Filter,
    shelf: Shelf,
    limit: usize,
}

impl<'a> Search<'a> {
    /// A stretch of one order, of all the statuses that are asked for. The keys have no prefix.
    fn stretch(
        &self,
        order: u8,
        from: &[u8],
        before: Option<&[u8]>,
    ) -> Result<Entries<'a>, StoreError> {
        let (mut sources, falling) = (Vec::<Entries<'a>>::new(), order == BY_TIME);
        for &status in Status::ALL.iter().filter(|&&it| self.filter.status.is_none_or(|s| s == it))
        {
            let prefix = self.shelf.prefix(order, status as u8);
            let before = match before {
                Some(before) => [&prefix, before].concat(),
                None => self.shelf.prefix(order, status as u8 + 1),
            };
            let entries = self.view.range(&[&prefix, from].concat(), &before, falling)?;
            let strip = move |(mut key, value): Change| (key.split_off(prefix.len()), value);
            sources.push(Box::new(entries.map(move |entry| entry.map(&strip))));
        }
        Ok(merge(sources, falling))
    }

    /// The ids of the games that began in the filter's time and come before a key, newest first.
    fn in_time(
        &self,
        before: Option<Vec<u8>>,
    ) -> Result<impl Iterator<Item = Result<Vec<u8>, StoreError>> + use<'a>, StoreError> {
        let from = time_key(self.filter.began_from.unwrap_or(0), "");
        let before =
            before.into_iter().chain(self.filter.began_before.map(|at| time_key(at, ""))).min();
        let entries = self.stretch(BY_TIME, &from, before.as_deref())?;
        Ok(entries.map(|entry| Ok(entry?.0.split_off(TIME_BYTES))))
    }

    fn wanted(&self, id: &[u8]) -> Result<Option<Summary>, StoreError> {
        let id = std::str::from_utf8(id).map_err(|_| self.view.unsound())?;
        Ok(Some(self.view.known_row(id)?.summary).filter(|game| self.filter.matches(game)))
    }

    fn page_of(
        &self,
        ids: impl Iterator<Item = Result<Vec<u8>, StoreError>>,
    ) -> Result<Vec<Summary>, StoreError> {
        ids.filter_map(|id| id.and_then(|id| self.wanted(&id)).transpose())
            .take(self.limit)
            .collect()
    }

    fn newest_first(&self, after: Option<&str>) -> Result<Vec<Summary>, StoreError> {
        let key_of = |id: &str| match self.view.row(id)? {
            Some(row) => Ok(time_key(row.summary.began.unwrap_or(0), id)),
            None if self.view.is_erased(id)? => Err(StoreError::Erased(id.to_owned())),
            None => Err(StoreError::NoSuchGame(id.to_owned())),
        };
        self.page_of(self.in_time(after.map(key_of).transpose()?)?)
    }

    /// No one order has a span of time by id. So both are walked in step, until that of ids has
    /// filled the page, or that of time has shown all the games of the span.
    fn by_id(&self, after: Option<&str>) -> Result<Vec<Summary>, StoreError> {
        let from = after.map_or(Vec::new(), |id| [id.as_bytes(), &[0]].concat());
        let mut by_id = self.stretch(BY_ID, &from, None)?;
        let Filter { began_from, began_before, .. } = *self.filter;
        if began_from.is_none() && began_before.is_none() {
            return self.page_of(by_id.map(|entry| Ok(entry?.0)));
        }
        let (mut by_time, mut of_span, mut page) = (self.in_time(None)?, Vec::new(), Vec::new());
        while page.len() < self.limit
            && let Some((id, time)) = by_id.next().transpose()?
        {
            let time = time.and_then(|time| time.try_into().ok()).map(u64::from_be_bytes);
            if time >= began_from && began_before.is_none_or(|before| time < Some(before)) {
                page.extend(self.wanted(&id)?);
            }
            let Some(id) = by_time.next().transpose()? else {
                of_span.sort_unstable();
                return self.page_of(of_span.into_iter().map(Ok));
            };
            of_span.extend(Some(id).filter(|id| *id >= from));
        }
        Ok(page)
    }
}
