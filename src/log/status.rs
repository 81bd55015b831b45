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
    /// A ruling stopped it before its end, and the scores so far stand.
    Ended,
}

impl Status {
    /// Every status.
    pub const ALL: &[Status] =
        &[Status::Running, Status::Finished, Status::Abandoned, Status::Voided, Status::Ended];

    /// A stable name for programs.
    pub fn name(self) -> &'static str {
        match self {
            Status::Running => "running",
            Status::Finished => "finished",
            Status::Abandoned => "abandoned",
            Status::Voided => "voided",
            Status::Ended => "ended",
        }
    }

    /// Whether the game's scores count.
    pub fn gives_scores(self) -> bool {
        matches!(self, Status::Finished | Status::Ended)
    }

    /// `ended` is what an abandonment or a ruling has made of the game, if anything.
    pub(super) fn of(game: &Game, ended: Option<Status>) -> Status {
        ended.unwrap_or(if game.table().phase() == Phase::Finished {
            Status::Finished
        } else {
            Status::Running
        })
    }
}
