use crate::engine::{Game, Phase};

/// Where a recorded game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// More moves can follow.
    Running,
    /// It was played to its end.
    Finished,
    /// It was given up before its end.
    Abandoned,
    /// A ruling says that it does not count.
    Voided,
}

impl Status {
    /// Every status.
    pub const ALL: &[Status] =
        &[Status::Running, Status::Finished, Status::Abandoned, Status::Voided];

    /// A stable name for programs.
    pub fn name(self) -> &'static str {
        match self {
            Status::Running => "running",
            Status::Finished => "finished",
            Status::Abandoned => "abandoned",
            Status::Voided => "voided",
        }
    }

    /// `ended` is what an abandonment or a voiding has made of the game, if anything.
    pub(super) fn of(game: &Game, ended: Option<Status>) -> Status {
        ended.unwrap_or(if game.table().phase() == Phase::Finished {
            Status::Finished
        } else {
            Status::Running
        })
    }
}
