//! What only this package's own command needs of the library. It is no part of the public API, and
//! may change in any release.

#[cfg(feature = "bots")]
pub use crate::solver::read::{Problem, read_positions};
#[cfg(feature = "store")]
pub use crate::store::location::is_url;
pub use crate::text::printable;
#[cfg(feature = "training")]
pub use crate::training::{
    master::{MasterWeights, fit_master},
    neat::{CheckpointError, Evolution, Generation},
    simulate::simulate,
};
