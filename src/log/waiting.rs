//! Who moves next.

use super::{BotPin, GameLog, Status};
use crate::engine::Phase;
use crate::rules::Seat;

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Waiting<'a> {
    /// The move of the person in this seat.
    Person(Seat),
    /// The move of the bot in this seat.
    Bot(Seat, &'a BotPin),
    /// `NESTE`, from any seat.
    #[non_exhaustive]
    NextRound {
        /// Whether a person is at the table. People get to look at a round's result for as long as
        /// they like, so the bots then leave the word to them.
        people: bool,
    },
    /// Cards that are dealt by hand.
    Deal,
    /// Nothing: the game is over.
    Nothing,
}

impl GameLog {
    /// What the game is waiting for.
    pub fn waiting_for(&self) -> Waiting<'_> {
        let (table, players) = (self.game().table(), self.players());
        match table.turn() {
            _ if self.status() != Status::Running => Waiting::Nothing,
            Some(seat) => match &players[seat.index()].bot {
                Some(pin) => Waiting::Bot(seat, pin),
                None => Waiting::Person(seat),
            },
            None if table.phase() == Phase::Dealing => Waiting::Deal,
            None => {
                Waiting::NextRound { people: players.iter().any(|player| player.bot.is_none()) }
            }
        }
    }
}

#[cfg(feature = "store")]
impl GameLog {
    /// What a seat, or with none a spectator, knows. The engine knows nothing of an abandonment or
    /// a voiding, so the turn is taken away here.
    pub(crate) fn view(&self, seat: Option<Seat>) -> crate::engine::View {
        let view = seat.map_or_else(|| self.game().spectator_view(), |seat| self.game().view(seat));
        if self.status() == Status::Running { view } else { view.without_turn() }
    }
}
