use std::path::Path;

use super::location::Location;
use super::{StoreError, local};

/// What [`repair`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Repaired {
    /// The games that the store holds now.
    pub games: u64,
    /// What was wrong. If nothing was, nothing was changed.
    pub mended: Vec<String>,
    /// What may be missing for good. There is none, unless loss was accepted.
    pub lost: Vec<String>,
    /// The folder in the store that keeps the replaced files, if any were.
    pub kept: Option<String>,
    /// What else there is to tell, such as that a connection was not encrypted. Log these.
    #[serde(skip)]
    pub notices: Vec<String>,
}

/// Mends a store that no process is writing to.
///
/// It changes nothing if the two copies hold different valid histories, or, without `accept_loss`,
/// if it cannot show that every acknowledged entry is recovered.
///
/// A database has one copy, so it is only checked: damage gives [`StoreError::CannotRepair`].
pub fn repair(location: impl AsRef<Path>, accept_loss: bool) -> Result<Repaired, StoreError> {
    match Location::of(location.as_ref())? {
        Location::Folder(folder) => local::repair(folder, accept_loss),
        #[cfg(feature = "postgres")]
        Location::Postgres(url) => super::postgres::repair(&url),
    }
}
