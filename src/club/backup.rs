//! A whole store, copied game by game and checked on the way, with its key and tokens.

use std::collections::HashMap;
use std::path::Path;

use super::import::Importer;
use super::paths::Meter;
use super::{ClubError, Imported};
use crate::lang::Lang;
use crate::log::relation::{History, Relation};
use crate::log::{Erasure, GameLog, RecordKind};
use crate::store::erase::erase_as;
use crate::store::kept::{self, Kept};
use crate::store::{Snapshot, Store, StoreError, display_name};
use crate::verify::{Finding, Item, Source};

pub(crate) struct Backup<'a> {
    /// Passes over what is damaged, where the default is to stop there.
    pub(crate) keep_going: bool,
    pub(crate) lang: Lang,
    pub(crate) on_note: fn(&str),
    pub(crate) meter: &'a dyn Meter,
}

pub(crate) struct Copied {
    pub(crate) games: Imported,
    /// The store's erased games that are now erased in the backup too.
    pub(crate) erased: u64,
    /// What was passed over.
    pub(crate) skipped: Vec<Finding>,
    /// The names of the key and tokens of which the backup has another, which was left as it is.
    pub(crate) differing: Vec<&'static str>,
    /// Whether the backup has all that the store's seals can speak of.
    is_whole: bool,
}

impl Backup<'_> {
    pub(crate) fn copy(&self, from: &Path, to: &Path) -> Result<Copied, ClubError> {
        let snapshot = Snapshot::open(from)?;
        let (store, mut copied) = self.copy_games(&snapshot, &display_name(from), to)?;
        let is_in_doubt =
            |id: &str| copied.skipped.iter().any(|problem| problem.game.as_deref() == Some(id));
        let erasures = snapshot.records().iter().filter_map(Erasure::of);
        let erasures = erasures.filter(|erasure| !is_in_doubt(&erasure.game)).collect();
        let store = self.copy_erasures(erasures, store, to, &mut copied)?;
        let private = snapshot.records().iter().filter(|record| record.kind().is_private());
        store.add(&[], &private.cloned().collect::<Vec<_>>())?;
        copied.differing = self.copy_kept(&snapshot, &store)?;
        // A store must not hold a seal that it contradicts.
        if copied.is_whole && copied.games.refused.is_empty() {
            let seals = snapshot.records().iter().filter(|record| record.kind().is_seal());
            store.add(&[], &seals.cloned().collect::<Vec<_>>())?;
        }
        store.close()?;
        Ok(copied)
    }

    /// Gives the names under which the backup keeps something else.
    fn copy_kept(
        &self,
        snapshot: &Snapshot,
        store: &Store,
    ) -> Result<Vec<&'static str>, StoreError> {
        let (mut differing, mut hidden) = (Vec::new(), Vec::new());
        for name in kept::NAMES {
            match snapshot.kept(name)? {
                // It would be the public half of another key than the backup's.
                _ if name == kept::PUBLIC_KEY && differing.contains(&kept::CLUB_KEY) => {}
                Kept::Text(text) if store.keep(name, &text)? != text => differing.push(name),
                Kept::Text(_) | Kept::Nothing => {}
                Kept::Hidden => hidden.push(name),
            }
        }
        // What the store has forgotten, its backup must forget too.
        if let Kept::Text(text) = snapshot.kept(kept::FULL_NAMES)?
            && differing.is_empty()
        {
            store.change_kept(kept::FULL_NAMES, |_| Ok::<_, StoreError>((text.clone(), ())))?;
        }
        if !hidden.is_empty() {
            (self.on_note)(&format!(
                "only the store's writers may read {}, so this backup can be audited, but cannot go on with a tournament or its links",
                hidden.join(", ")
            ));
        }
        Ok(differing)
    }

    fn open(&self, to: &Path) -> Result<Store, StoreError> {
        let store = Store::open_or_create(to)?;
        store.notices().iter().for_each(|notice| (self.on_note)(notice));
        Ok(store)
    }

    fn copy_games(
        &self,
        snapshot: &Snapshot,
        name: &str,
        to: &Path,
    ) -> Result<(Store, Copied), ClubError> {
        self.meter.lengthen(snapshot.game_count() as u64);
        let open = || self.open(to).map(Importer::new);
        // Opened at the first sound item, so that a damaged store leaves no empty backup behind.
        let (mut importer, mut skipped) = (None, Vec::new());
        Source::store(name, snapshot).lang(self.lang).try_for_each(|item| {
            self.meter.advance(matches!(item, Item::Game(_)).into());
            match (item.problem(), &item) {
                (Some(problem), _) if self.keep_going => skipped.push(problem.clone()),
                (Some(problem), _) => return Err(problem.into()),
                (None, Item::Note(note)) => (self.on_note)(note),
                (None, _) => match &mut importer {
                    Some(importer) => importer,
                    None => importer.insert(open()?),
                }
                .take(item)?,
            }
            Ok::<_, ClubError>(())
        })?;
        let importer = importer.map_or_else(open, Ok)?;
        let (store, is_whole) = (importer.store.clone(), skipped.is_empty());
        Ok((
            store,
            Copied {
                games: importer.finish()?,
                erased: 0,
                skipped,
                differing: Vec::new(),
                is_whole,
            },
        ))
    }

    /// Gives the store back, since a folder must be closed while a game is erased from it.
    fn copy_erasures(
        &self,
        erasures: Vec<Erasure>,
        store: Store,
        to: &Path,
        copied: &mut Copied,
    ) -> Result<Store, ClubError> {
        let records = store.records_of(RecordKind::Erasure)?;
        let earlier: HashMap<_, _> =
            records.iter().filter_map(Erasure::of).map(|own| (own.game.clone(), own)).collect();
        let (mut absent, mut present) = (Vec::new(), Vec::new());
        for erasure in erasures {
            match earlier.get(&erasure.game).map(|own| own.relation_to(erasure.end())) {
                Some(Relation::Rewritten) => copied.games.refused.push(erasure.game),
                Some(Relation::Extends(_)) => copied.erased += 1,
                Some(Relation::Shortened(_)) => {
                    (self.on_note)(&format!(
                        "the backup's own erasure of the game {:?} is of a shorter copy, so no seal was copied; a new backup would have them",
                        erasure.game
                    ));
                    (copied.erased, copied.is_whole) = (copied.erased + 1, false);
                }
                None => match store.read(&erasure.game, |log| left_of(log, &erasure).is_ok()) {
                    Ok(true) => present.push(erasure),
                    Ok(false) => copied.games.refused.push(erasure.game),
                    Err(StoreError::NoSuchGame(_)) => absent.push(erasure.record()),
                    Err(error) => return Err(error.into()),
                },
            }
        }
        store.add(&[], &absent)?;
        copied.erased += (absent.len() + present.len()) as u64;
        if present.is_empty() {
            return Ok(store);
        }
        store.close()?;
        drop(store);
        for erasure in present {
            erase_as(to, &erasure.game, &|log| left_of(log, &erasure))?;
            (self.on_note)(&format!("in the backup too, {}", erasure.told()));
        }
        Ok(self.open(to)?)
    }
}

/// What is to be left of the backup's copy of an erased game, unless it is another game. An erasure
/// has only the last head, so a shorter copy is taken to be an older one.
fn left_of(copy: &GameLog, erasure: &Erasure) -> Result<Erasure, StoreError> {
    match copy.relation_to(erasure.end()) {
        Relation::Rewritten => Err(StoreError::IdTaken(erasure.game.clone())),
        Relation::Shortened(_) => Ok(erasure.clone()),
        Relation::Extends(_) => {
            Ok(Erasure { revision: copy.revision(), head: copy.head(), ..erasure.clone() })
        }
    }
}
