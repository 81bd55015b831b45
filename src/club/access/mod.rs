//! Who is asking, and every permission, cards included.

mod accounts;
mod calls;
mod devices;
mod ledger;
mod staff;
mod tokens;

pub(crate) use devices::Device;
pub(super) use devices::Holder;
pub(super) use ledger::Ledger;
pub(crate) use ledger::Role;
pub(crate) use tokens::OperatorToken;
pub(super) use tokens::{Guest, Tokens};

use super::subject::{GameId, MemberNumber, Scope, TournamentName};
use super::{Club, Refusal};
use crate::log::{GameLog, Status};
use crate::rules::Seat;
use crate::tournament::Grounds;

/// Who makes a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Actor {
    /// A backend, or the store's owner.
    Operator,
    /// A browser that runs evenings and tables. `id` is that of her token.
    Director {
        id: String,
        name: String,
    },
    Reader,
    Seat(GameId, Seat),
    /// One who has a seat's link, and must be logged before she gets its token.
    Invited(GameId, Seat),
    /// One who has left her seat to a bot.
    Away(GameId, Seat),
    /// One who has a table's invitation.
    Guest(GameId),
    /// One who was sent a game's report, with this seat's cards or with all.
    Reviewer(GameId, Option<Seat>),
    Spectator(GameId),
    Player(TournamentName, MemberNumber),
    Projector(TournamentName),
    Stranger,
}

/// What a request takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Nothing,
    /// To read what the whole room may know of any game or tournament.
    Read,
    /// The same, of the one that the token is for.
    Follow,
    /// To run evenings and tables.
    Direct,
    /// To play in a game, or to direct it.
    TakePart,
    Play,
    /// To have a seat, also while a bot plays it.
    Sit,
    Join,
    /// To be one of a tournament's players.
    Attend,
    /// [`Need::Follow`], or a table's invitation.
    Gather,
    /// [`Need::Direct`], or a table's invitation.
    SitDown,
    /// [`Need::Follow`], or a link to the game's report.
    Review,
}

/// How much of a game's cards an answer shows.
#[derive(Clone, Copy)]
pub(crate) enum Cards {
    /// Those on the table, and a seat's own: a view, events or a stream.
    InPlay,
    /// Every hand, and the seed: the log or a report.
    All,
}

impl Actor {
    /// It asks no store, so a door can call it before it reads a request.
    pub(crate) fn may(&self, need: Need, scope: Scope<'_>) -> Result<(), Refusal> {
        use Actor::*;
        let is_at_home = match self {
            Operator | Director { .. } | Reader => true,
            Seat(game, _)
            | Away(game, _)
            | Invited(game, _)
            | Reviewer(game, _)
            | Guest(game)
            | Spectator(game) => scope == Scope::Game(game),
            Player(name, _) | Projector(name) => scope == Scope::Tournament(name),
            Stranger => false,
        };
        Err(match (need, self) {
            (Need::Nothing, _) => return Ok(()),
            _ if !is_at_home => Refusal::Unauthorized,
            (Need::Join, Invited(..)) | (Need::Play, Seat(..)) | (Need::Attend, Player(..)) => {
                return Ok(());
            }
            (Need::Sit, Seat(..) | Away(..))
            | (Need::Gather | Need::SitDown, Guest(_))
            | (Need::Review, Reviewer(..)) => return Ok(()),
            (_, Invited(..) | Guest(_)) => Refusal::NotJoined,
            (_, Reviewer(..)) => Refusal::OnlyReads,
            (Need::Play | Need::TakePart, Away(..)) => Refusal::Away,
            (Need::Follow | Need::Gather | Need::Review, _)
            | (Need::Read, Reader)
            | (Need::TakePart, Seat(..)) => return Ok(()),
            (
                Need::Read | Need::Direct | Need::SitDown | Need::TakePart,
                Operator | Director { .. },
            ) => {
                return Ok(());
            }
            (_, Player(..) | Projector(_)) => Refusal::Unauthorized,
            (Need::Play | Need::Sit | Need::Join | Need::Attend, _) => Refusal::NeedsSeat,
            (_, Reader) | (Need::TakePart, _) => Refusal::OnlyReads,
            (Need::SitDown, _) => Refusal::NeedsInvitation,
            (Need::Read | Need::Direct, _) => Refusal::NeedsDirector,
        })
    }

    /// For what would let her know cards, or let a program in.
    pub(super) fn be_operator(&self) -> Result<(), Refusal> {
        (*self == Actor::Operator).then_some(()).ok_or(Refusal::NeedsOperator)
    }

    pub(super) fn seat(&self) -> Option<Seat> {
        if let Actor::Seat(_, seat) | Actor::Away(_, seat) = self { Some(*seat) } else { None }
    }

    pub(super) fn member(&self) -> Option<MemberNumber> {
        if let Actor::Player(_, member) = self { Some(*member) } else { None }
    }

    pub(super) fn may_direct(&self) -> bool {
        self.may(Need::Direct, Scope::Club).is_ok()
    }

    /// A director acts under her own name, whatever her request says.
    pub(super) fn name(&self) -> Option<&str> {
        if let Actor::Director { name, .. } = self { Some(name) } else { None }
    }

    pub(super) fn grounds(&self, by: Option<String>, why: String) -> Grounds {
        Grounds::new(self.name().map(String::from).or(by).unwrap_or_default(), why)
    }

    /// A seat's token shows its hand, so only the operator gets it. Others get the seat's link.
    pub(super) fn token_for(&self, tokens: &Tokens, log: &GameLog, seat: Seat) -> Option<String> {
        tokens.of_seat(log, seat).filter(|_| self.be_operator().is_ok())
    }
}

impl Club {
    /// Whether anybody can still play with this game's cards.
    pub(super) fn is_in_play(&self, id: &GameId) -> Result<bool, Refusal> {
        Ok(self.store.read(id, GameLog::status)? == Status::Running || self.may_resume(id)?)
    }

    /// At another table a person holds the cards of a duplicate's bot, and no player would be told of a look at them.
    pub(super) fn may_seat_person(
        &self,
        actor: &Actor,
        id: &GameId,
        seat: Seat,
    ) -> Result<(), Refusal> {
        let is_bots = |log: &GameLog| {
            log.header().setup().players.get(seat.index()).is_some_and(|first| first.bot.is_some())
        };
        match actor.be_operator().is_err()
            && self.store.read(id, is_bots)?
            && self.store.withholds(id)?
        {
            true => Err(Refusal::SharedHand),
            false => Ok(()),
        }
    }

    /// Every answer that shows a card passes here first. No game is locked meanwhile.
    pub(crate) fn may_see(&self, actor: &Actor, id: &GameId, cards: Cards) -> Result<(), Refusal> {
        match cards {
            Cards::All if self.store.read(id, GameLog::status)? == Status::Running => {
                Err(Refusal::StillRunning)
            }
            Cards::All if self.may_resume(id)? => Err(Refusal::MayResume),
            Cards::InPlay if actor.seat().is_some() => Ok(()),
            _ if self.store.withholds(id)? => Err(Refusal::Withheld),
            _ => Ok(()),
        }
    }
}
