//! Proof that binds the organizer too: fair seats and deals, signed seals, and standings.
//!
//! An [`Evening`] is a tournament that is run round by round, as a hash-chained log of its own;
//! `club::Desk` writes one. A [`Commitment`] fixes a whole schedule beforehand instead, but for an
//! outside value that nobody knows yet. A [`Checkpoint`] is signed during or after play, and fixes
//! what happened. `docs/tournaments.md` tells the whole story, and what is not proved.
//!
//! ```
//! use amerikaner_replay::log::Player;
//! use amerikaner_replay::tournament::{Commitment, Plan};
//! use amerikaner_replay::Seed;
//!
//! let players = ["Åse", "Per", "Kari", "Ola", "Liv", "Nils", "Siri"].map(Player::named);
//! let plan = Plan::new("friday", players.into(), "Friday's lottery draw", "seven rising numbers, with commas");
//! let secret = Seed::random()?;
//! let commitment = Commitment::new(&plan, &secret)?;
//! let games = commitment.games(&secret, "3,9,14,20,21,28,33")?;
//! assert_eq!(games.iter().map(|game| game.players().len()).collect::<Vec<_>>(), [4, 3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod copies;
pub(crate) mod evening;
#[cfg(all(test, feature = "bots"))]
pub(crate) mod forgeries;
mod grounds;
#[cfg(test)]
mod large_seals;
mod mixing;
mod note;
pub(crate) mod people;
mod promise;
mod roster;
mod schedule;
mod sealer;
mod seating;
mod standings;
mod starters;
mod stored_seals;
#[cfg(feature = "server")]
pub(crate) mod tables;

pub use checkpoint::Checkpoint;
pub use evening::{
    Act, Appearance, Arrival, Career, DrawnRound, DrawnTable, Evening, Member, Opening, Pairing,
    Placing, Ranking, Score, Scoring, Season, SignedHead, Terms,
};
pub use grounds::Grounds;
pub use note::{SigningKey, VerifyingKey};
#[cfg(feature = "server")]
pub(crate) use people::told_apart;
pub(crate) use people::{called, folded};
#[cfg(feature = "club")]
pub(crate) use promise::game_id;
pub use roster::{Absence, Entrant, LeftOut, Roster, read_roster};
pub use schedule::{Commitment, Plan};
pub use sealer::Sealer;
pub use standings::{Standing, Standings};

/// Why a tournament's file or step is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// A roster, a plan, a key or a file is not what it must be.
    #[error("{0}")]
    Invalid(String),
    /// A person asked for what the tournament does not allow, or must say more.
    #[error("{0}")]
    Disallowed(crate::lang::Words),
    /// The secret is not the one that was committed to.
    #[error("the secret is not the one that the commitment was made with")]
    WrongSecret,
    /// The checkpoint was changed, or signed with another key.
    #[error("{0}")]
    BadSignature(String),
    /// The games are not those that an earlier seal covers.
    #[error("{0}")]
    Contradiction(String),
}

fn invalid(cause: impl ToString) -> TournamentError {
    TournamentError::Invalid(cause.to_string())
}

/// The most bytes in a file of a tournament. A seal of a million games fits.
pub(crate) const MAX_FILE_BYTES: u64 = 200 << 20;

/// A small text file, saved in any of the ways that a transcript may be, with plain line endings.
pub(crate) fn read_text(input: impl std::io::Read + Send) -> Result<String, TournamentError> {
    use std::io::Read;

    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(invalid)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(invalid("the file is over 200 MiB"));
    }
    Ok(crate::json::encoding::decode(&bytes).map_err(invalid)?.into_owned())
}
