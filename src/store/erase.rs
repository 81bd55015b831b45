use std::path::Path;

use super::location::Location;
use super::{StoreError, local};
use crate::log::{Erasure, GameLog};

/// Removes a game's bytes from a store for good, and leaves an [`Erasure`] in their place. A folder
/// must not be open for writing. Erasing a game again gives the first erasure.
pub fn erase(location: impl AsRef<Path>, id: &str, why: &str) -> Result<Erasure, StoreError> {
    erase_as(location.as_ref(), id, &|log| {
        let (game, why, time) = (id.to_owned(), why.to_owned(), super::wall_time());
        let erasure = Erasure { game, revision: log.revision(), head: log.head(), why, time };
        erasure.check().map(|()| erasure).map_err(StoreError::Refused)
    })
}

/// `describe` is given the game as it is stored, and says what is to be left of it, or refuses.
pub(crate) fn erase_as(
    location: &Path,
    id: &str,
    describe: &dyn Fn(&GameLog) -> Result<Erasure, StoreError>,
) -> Result<Erasure, StoreError> {
    match Location::of(location)? {
        Location::Folder(folder) => local::erase(folder, id, describe),
        #[cfg(feature = "postgres")]
        Location::Postgres(url) => super::postgres::erase(&url, id, describe),
    }
}
