use std::path::Path;

use super::ClubError;
use crate::store::{Snapshot, Store, StoreError, display_name};
use crate::tournament::{Checkpoint, Sealer, SigningKey};
use crate::verify::Source;

/// A seal of a whole store.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sealed {
    /// The checkpoint to publish.
    pub checkpoint: Checkpoint,
    /// Whether the store keeps it. A folder that is open for writing does not, so give the checkpoint
    /// as an earlier one next time.
    pub is_kept: bool,
    /// What was found and dealt with on opening the store.
    pub notices: Vec<String>,
}

/// Signs the length and head of every game in the store at `location`, erased ones too. It refuses a
/// game that is not valid, and a history that contradicts a seal in the store or among `earlier`.
pub fn seal(
    location: impl AsRef<Path>,
    key: &SigningKey,
    earlier: &[Checkpoint],
) -> Result<Sealed, ClubError> {
    let store = match Store::open(&location) {
        Err(StoreError::Locked(_)) => None,
        store => Some(store?),
    };
    let sign = || {
        let snapshot = Snapshot::open(&location)?;
        let mut sealer = Sealer::new(snapshot.records(), earlier.to_vec())?;
        Source::store(&display_name(&location), &snapshot).try_for_each(|item| {
            item.valid_game()?.map_or(Ok(()), |log| sealer.add(log).map_err(ClubError::from))
        })?;
        Ok::<_, ClubError>(sealer.sign_for_store(key)?)
    };
    let Some(store) = store else {
        return Ok(Sealed { checkpoint: sign()?.0, is_kept: false, notices: Vec::new() });
    };
    // In a database another seal can come between, and this one must then follow it.
    let checkpoint = store
        .add_planned(|| sign().map(|(checkpoint, seal)| (Vec::new(), vec![seal], checkpoint)))?;
    store.close()?;
    Ok(Sealed { checkpoint, is_kept: true, notices: store.notices().to_vec() })
}
