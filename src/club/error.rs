use super::Refusal;
use crate::bots::BotError;
use crate::lang::Lang;
use crate::store::StoreError;
use crate::tournament::TournamentError;
use crate::tournament::evening::Breach;
use crate::verify::Finding;

/// Why a club did not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClubError {
    /// The store could not be read or written, or refused an entry.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A seat's bot is not one of this program's, or cannot move.
    #[error(transparent)]
    Bot(#[from] BotError),
    /// A tournament's file is not valid, or the games contradict it.
    #[error(transparent)]
    Tournament(#[from] TournamentError),
    /// Games that had to be sound are not, or could not be read. There is at least one finding.
    #[error("{}", .0.iter().map(|finding| finding.describe(Lang::English)).collect::<Vec<_>>().join("; "))]
    Found(Vec<Finding>),
    /// It is not allowed, or not yet.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl From<Breach> for ClubError {
    fn from(breach: Breach) -> ClubError {
        Refusal::OutOfOrder { words: breach.words }.into()
    }
}

impl From<&Finding> for ClubError {
    fn from(finding: &Finding) -> ClubError {
        ClubError::Found(vec![finding.clone()])
    }
}
