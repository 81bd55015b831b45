//! The seeds that have dealt a game, so that one which a caller gives is used only once.

use crate::deal::Deals;
use crate::log::Hash;

/// A seed as a header holds it.
pub(super) fn bytes(deals: Deals) -> Option<Vec<u8>> {
    match deals {
        Deals::Seeded(seed) => Some(seed.to_bytes().into()),
        Deals::Original(seed) => Some(seed.to_le_bytes().into()),
        Deals::Given => None,
    }
}

/// What stands for a seed in an index and in a record.
pub(super) fn mark(deals: Deals) -> Option<Hash> {
    bytes(deals).map(|seed| Hash::of(&[b"used seed", &seed[..]].concat()))
}

#[cfg(feature = "server")]
pub(super) use given::GivenSeeds;

#[cfg(feature = "server")]
mod given {
    use std::collections::HashSet;

    use crate::log::{GameLog, Record, RecordKind};
    use crate::store::{RecordFold, Store, StoreError};

    /// The marks of the seeds that were given. They outlive an erasure.
    #[derive(Default)]
    pub(in crate::store) struct GivenSeeds(HashSet<Vec<u8>>);

    impl RecordFold for GivenSeeds {
        const KIND: RecordKind = RecordKind::UsedSeed;

        fn take(&mut self, records: &[Record]) {
            self.0.extend(records.iter().map(|record| record.data().to_vec()));
        }
    }

    impl Store {
        /// Uses up the seed of a game that is yet to start, and says whether it was fresh.
        pub(crate) fn take_seed(&self, log: &GameLog) -> Result<bool, StoreError> {
            self.use_seed(log, &[])
        }

        /// Stores a new game unless its seed was used before, and says whether it did.
        pub(crate) fn create_unless_seed_used(&self, log: &GameLog) -> Result<bool, StoreError> {
            self.use_seed(log, std::slice::from_ref(log))
        }

        fn use_seed(&self, log: &GameLog, games: &[GameLog]) -> Result<bool, StoreError> {
            let deals = log.header().setup().deals;
            let used = super::mark(deals).map(|it| Record::new(RecordKind::UsedSeed, it.0.into()));
            self.step(|step| {
                let was_given = step.read(&self.0.given_seeds, |given| {
                    used.as_ref().is_some_and(|used| given.0.contains(used.data()))
                })?;
                // The id last, so that a repeat which comes between is still told of that.
                let is_used = was_given || self.0.backend.has_seed(deals)?;
                match self.0.backend.load(log.id()) {
                    Ok(None) => {}
                    Ok(Some(_)) | Err(StoreError::Erased(_)) => {
                        return Err(StoreError::IdTaken(log.id().to_owned()));
                    }
                    Err(error) => return Err(error),
                }
                if !is_used {
                    step.add(games.to_vec(), Vec::from_iter(used.clone()));
                }
                Ok(!is_used)
            })
        }
    }
}
