//! Answers about games.

use serde::{Deserialize, Serialize};

use crate::club::access::Device;
use crate::club::subject::GameId;
use crate::engine::{Action, Legal, View};
use crate::json::answers;
use crate::log::{BotPin, Hash, PlayerKey, Status};
use crate::paper::Sheet;
use crate::rules::{Points, Seat};
use crate::store::{News, Position, Summary};
use crate::web::scene::{Decision, Drawing};

/// Whether an entry is in the log since now, or since an earlier try.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Landing {
    Applied,
    Duplicate,
}

answers! {
    /// An entry is in the log, durably.
    #[derive(Deserialize)]
    Stored {
        outcome: Landing,
        revision: u64,
        head: Hash,
        /// After a move: a seal of the game at this revision, unless the server lacks its tournament's key.
        #[serde(skip_serializing_if = "Option::is_none")]
        checkpoint: Option<String>,
        /// Where a token is at stake: the new one. It is null for a bot, and a director is given no seat's.
        #[serde(skip_serializing_if = "Option::is_none")]
        token: Option<Option<String>>,
        /// What a person joins that seat with.
        #[serde(skip_serializing_if = "Option::is_none")]
        link: Option<String>,
    }

    GameTokens {
        id: GameId,
        /// One for each seat; null for a bot, in a game that is not live, and for a director.
        tokens: Vec<Option<String>>,
        /// What a person joins each seat with.
        links: Vec<Option<String>>,
        spectator: String,
    }

    Created {
        #[serde(flatten)]
        tokens: GameTokens,
        revision: u64,
        head: Hash,
    }

    /// A game, and the asker's token in it.
    SeatToken { id: GameId, token: String }

    GamePage {
        games: Vec<GameRow>,
        /// The `after` of the next page.
        next: Option<String>,
    }

    FeedPage { updates: Vec<News>, next: Option<Position> }

    /// A game as one seat or a spectator knows it now.
    Seen {
        revision: u64,
        head: Hash,
        status: Status,
        visning: View,
        /// What the asker may send now.
        lovlige: Option<Legal>,
        deadline: Option<u64>,
        clock: Option<ClockFace>,
        #[serde(skip_serializing_if = "Option::is_none")]
        sheet: Option<Sheet>,
        /// For a seat that has a key.
        #[serde(skip_serializing_if = "Option::is_none")]
        proof: Option<Proof>,
    }

    /// What a witness needs of a view.
    Proof {
        /// What the seat has been shown and has signed. It has no signature if the server lacks the key.
        note: String,
        /// The line of the club's public key.
        club: Option<String>,
        /// What `shown` was until its last change.
        before: Hash,
    }

    Keyed { key: PlayerKey }

    /// What the club has signed of its draws, after the note that was asked with.
    DrawNotes {
        club: String,
        commitment: Option<Hash>,
        /// The player's id, in a tournament.
        member: Option<String>,
        /// Whether promises are wanted now.
        gathering: bool,
        /// False if the club does not know that note.
        follows: bool,
        notes: Vec<String>,
    }

    ClockFace {
        /// The server's time, since a phone's may be wrong.
        now: u64,
        move_ms: u32,
        banks_ms: Vec<u32>,
        paused: bool,
    }

    /// A table as its page draws it.
    Scene {
        #[serde(flatten)]
        drawing: Drawing,
        now: Seen,
        is_drawn: bool,
        is_calling: bool,
        /// For each seat, whether a person has it and her page is not in touch.
        out_of_touch: Vec<bool>,
        /// The seats that want to stop, or once the game is over to play again.
        wishing: Vec<Seat>,
        may_hint: bool,
        /// Those that have opened a link to this seat.
        devices: Vec<Device>,
    }

    Decisions { decisions: Vec<Decision> }

    /// What a bot would do with the seat's view.
    Hint { revision: u64, handling: Action }

    /// The worst first.
    Coached { moves: Vec<CoachedMove> }

    CoachedMove { round: u32, step: u64, text: String }

    /// Tokens that open a game's report, and nothing else.
    ReportLinks {
        /// With every hand.
        all: String,
        /// With what one seat knew.
        seats: Vec<String>,
    }

    Resumed { resumed: bool }

    Calling { calling: bool }
}

/// A game's row, with the tournament that drew it.
#[derive(Serialize)]
pub(crate) struct GameRow {
    #[serde(flatten)]
    pub(crate) summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tournament: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) adjustments: Option<Vec<Points>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bots: Option<Vec<Vec<BotPin>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) seat: Option<Seat>,
}

/// An answer that is made in another form than as a struct.
pub(crate) struct Document {
    pub(crate) media_type: &'static str,
    pub(crate) bytes: Vec<u8>,
}
