//! Who is calling, and what they may see.

use super::app::App;
use super::reply::Refusal;
use crate::log::Status;
use crate::rules::Seat;
use crate::store::StoreError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Caller {
    Operator,
    Seat(Seat),
    Spectator,
}

/// A caller who has been let in to a game.
pub(super) struct Visit {
    pub(super) id: String,
    pub(super) caller: Caller,
    pub(super) status: Status,
    /// Whether a move can leave the game waiting for a bot or for its clock.
    pub(super) needs_club: bool,
}

/// How much of a game's cards an answer shows.
#[derive(Clone, Copy)]
pub(super) enum Cards {
    /// Those on the table, and a seat's own: a view, events or a stream.
    InPlay,
    /// Every hand, and the seed: the log.
    All,
}

impl App {
    pub(super) fn require_operator(&self, token: &str) -> Result<(), Refusal> {
        self.config.tokens.is_operator(token).then_some(()).ok_or_else(Refusal::unauthorized)
    }

    /// Only the operator is told that a game does not exist.
    pub(super) fn admit(&self, token: &str, id: &str) -> Result<Visit, Refusal> {
        let tokens = &self.config.tokens;
        let is_operator = tokens.is_operator(token);
        if !is_operator && !tokens.is_for_game(token, id) {
            return Err(Refusal::unauthorized());
        }
        let visit = self.store().read(id, |log| {
            let caller = if is_operator {
                Caller::Operator
            } else if tokens.is_spectators(token, log) {
                Caller::Spectator
            } else {
                Caller::Seat(tokens.seat_of(token, log)?)
            };
            let needs_club =
                log.clock().is_some() || log.players().iter().any(|player| player.bot.is_some());
            Some(Visit { id: id.to_owned(), caller, status: log.status(), needs_club })
        });
        match visit {
            Err(StoreError::NoSuchGame(_) | StoreError::Erased(_)) if !is_operator => {
                Err(Refusal::unauthorized())
            }
            visit => visit?.ok_or_else(Refusal::unauthorized),
        }
    }

    /// Every answer that shows a card passes here first. No game is locked meanwhile.
    pub(super) fn may_see(&self, visit: &Visit, cards: Cards) -> Result<(), Refusal> {
        match (visit.caller, cards, visit.status) {
            (Caller::Seat(_) | Caller::Spectator, Cards::All, Status::Running) => {
                Err(Refusal::forbidden("only the operator gets the log before the game is over"))
            }
            (Caller::Seat(_) | Caller::Spectator, Cards::All, _)
                if self.club.may_resume(&visit.id)? =>
            {
                Err(Refusal::forbidden(
                    "a stopped table may yet play on with these cards; ask again when the next round is called",
                ))
            }
            (Caller::Seat(_), Cards::InPlay, _) => Ok(()),
            _ if self.store().withholds(&visit.id)? => Err(Refusal::forbidden(
                "the game is withheld until every table of its duplicate group is done",
            )),
            _ => Ok(()),
        }
    }
}

impl Visit {
    pub(super) fn seat(&self) -> Option<Seat> {
        match self.caller {
            Caller::Seat(seat) => Some(seat),
            Caller::Operator | Caller::Spectator => None,
        }
    }

    pub(super) fn require_operator(&self) -> Result<(), Refusal> {
        match self.caller {
            Caller::Operator => Ok(()),
            Caller::Seat(_) | Caller::Spectator => {
                Err(Refusal::forbidden("this needs the operator's token"))
            }
        }
    }
}
