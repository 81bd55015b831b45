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
    #[error("{0}")]
    Refused(String),
    /// No tournament has that name. The message lists those that there are.
    #[error("{0}")]
    NoSuchTournament(String),
}

impl ClubError {
    pub(super) fn no_such_tournament(name: &str, known: Vec<&str>) -> ClubError {
        let latest: Vec<_> = known.iter().rev().take(20).map(|name| format!("{name:?}")).collect();
        ClubError::NoSuchTournament(match &latest[..] {
            [] => format!("there is no tournament {name:?}; `tournament open` begins one"),
            _ => format!("there is no tournament {name:?}; the latest are {}", latest.join(", ")),
        })
    }
}

impl From<Breach> for ClubError {
    fn from(breach: Breach) -> ClubError {
        ClubError::Refused(breach.words.english)
    }
}

impl From<&Finding> for ClubError {
    fn from(finding: &Finding) -> ClubError {
        ClubError::Found(vec![finding.clone()])
    }
}
