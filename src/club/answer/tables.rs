//! Answers about tables that gather and part.

use crate::club::subject::GameId;
use crate::json::answers;
use crate::log::Status;
use crate::rules::Seat;

answers! {
    OpenedTable {
        id: GameId,
        /// A token with which anybody takes an open seat.
        invitation: String,
        /// For the operator, those of the people that she has named.
        tokens: Vec<Option<String>>,
        /// When it is called off unless it has started, in milliseconds since 1970.
        expires: u64,
    }

    /// A seat, and its token for the game of this id.
    Seated { id: GameId, seat: Seat, token: String, started: bool }

    Lobby {
        id: GameId,
        seats: Vec<LobbySeat>,
        /// The asker's own.
        seat: Option<Seat>,
        started: bool,
        expires: Option<u64>,
        invitation: Option<String>,
        /// Whether its seats are kept for the players of an earlier game.
        again: bool,
        paper: bool,
        /// In words.
        rules: String,
    }

    LobbySeat { name: Option<String>, bot: bool, taken: bool }

    Lobbies { tables: Vec<Lobby> }

    Leaving { away: bool }

    Stopping {
        /// The seats that want to stop.
        wishing: Vec<Seat>,
        status: Status,
    }
}
