//! A whole run as bytes.

use super::{Evolution, Run};
use crate::log::Hash;

/// The number changes with the method, since a resumed run must equal an unbroken one.
const MAGIC: &[u8] = b"amerikaner-replay neat checkpoint 1\n";
const ANY_VERSION: &[u8] = b"amerikaner-replay neat checkpoint ";

/// Why a run cannot be resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The bytes are something else.
    #[error("not a checkpoint of neat")]
    NotACheckpoint,
    /// A release with another method wrote it.
    #[error("the checkpoint is from a release that trains in another way")]
    Unsupported,
    /// It is cut short or changed.
    #[error("the checkpoint is damaged")]
    Damaged,
}

impl Evolution {
    /// All that the run needs to go on.
    pub fn checkpoint(&self) -> Vec<u8> {
        let body = rmp_serde::to_vec(&self.0).expect("a run is plain data");
        [MAGIC, &Hash::of(&body).to_bytes(), &body].concat()
    }

    /// The run that [`Evolution::checkpoint`] saved.
    pub fn from_checkpoint(bytes: &[u8]) -> Result<Evolution, CheckpointError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(match bytes.starts_with(ANY_VERSION) {
            true => CheckpointError::Unsupported,
            false => CheckpointError::NotACheckpoint,
        })?;
        let whole =
            rest.split_first_chunk().filter(|(sum, body)| **sum == Hash::of(body).to_bytes());
        let run = whole.and_then(|(_, body)| rmp_serde::from_slice(body).ok());
        run.filter(is_sound).map(Evolution).ok_or(CheckpointError::Damaged)
    }
}

fn is_sound(run: &Run) -> bool {
    (1..=Evolution::MAX_DEALS).contains(&run.deals)
        && (1..=Evolution::MAX_POPULATION as usize).contains(&run.population.members.len())
        && run.population.is_sound()
        && run.hall.iter().chain([&run.champion]).all(|genes| genes.genome().check().is_ok())
}
