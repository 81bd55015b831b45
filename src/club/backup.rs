//! A whole store, copied game by game and checked on the way.

use std::path::Path;

use super::import::Importer;
use super::input::Meter;
use super::{ClubError, Imported};
use crate::lang::Lang;
use crate::store::{Snapshot, Store, StoreError, display_name};
use crate::verify::{Finding, Item, Source};

pub(crate) struct Backup<'a> {
    /// Passes over what is damaged, where the default is to stop there.
    pub(crate) keep_going: bool,
    pub(crate) lang: Lang,
    pub(crate) on_note: fn(&str),
    pub(crate) meter: &'a dyn Meter,
}

impl Backup<'_> {
    /// Gives what was stored, and what was passed over.
    pub(crate) fn copy(
        &self,
        from: &Path,
        to: &Path,
    ) -> Result<(Imported, Vec<Finding>), ClubError> {
        let snapshot = Snapshot::open(from)?;
        self.meter.lengthen(snapshot.game_count() as u64);
        let open = || -> Result<Importer, StoreError> {
            let store = Store::open_or_create(to)?;
            store.notices().iter().for_each(|notice| (self.on_note)(notice));
            Ok(Importer::new(store))
        };
        // Opened at the first sound item, so that a damaged store leaves no empty backup behind.
        let (mut importer, mut skipped) = (None, Vec::new());
        Source::store(&display_name(from), &snapshot).lang(self.lang).try_for_each(|item| {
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
        let store = importer.store.clone();
        let imported = importer.finish(skipped.is_empty())?;
        store.close()?;
        Ok((imported, skipped))
    }
}
