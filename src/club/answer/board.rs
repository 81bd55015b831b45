//! A tournament as its pages draw it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::club::access::Device;
use crate::club::subject::GameId;
use crate::json::answers;
use crate::log::{PlayerKey, Status};
use crate::rules::{Points, Seat};
use crate::tournament::evening::SeatedRound;
use crate::tournament::{Grounds, Member, Opening, Ranking};

answers! {
    Polled {
        /// Null if it is at the version that was asked with.
        board: Option<Board>,
        /// The server's time, since a phone's may be wrong.
        now: u64,
        version: String,
    }

    /// What everybody is told.
    Common {
        opening: Opening,
        closed: bool,
        cancelled: bool,
        under_appeal: bool,
        /// Whether the last round is a final that counts, so that no other follows.
        in_final: bool,
        recalled: Vec<Recalled>,
        present: usize,
        roll_call: Option<Called>,
        /// Whether phones can take part in its draws.
        takes_phones: bool,
        /// Whether their promises are wanted now.
        gathering: bool,
        /// How many notes of its draws the club has signed.
        notes: usize,
        /// How many rounds are drawn.
        drawn: usize,
        /// Whether a table is playing, so that no draw is near.
        playing: bool,
        ends: Option<u64>,
        ranking: Ranking,
    }

    /// A roll call that waits for its draw.
    Called {
        round: usize,
        r#final: bool,
        present: usize,
        /// Those who will have a seat.
        players: Vec<String>,
        /// Those who are level for a final's last seats.
        by_lot: Vec<String>,
        /// False while phones are sending their values.
        needs_dice: bool,
        /// Those whose phones promised a value that did not come.
        missing: Vec<String>,
    }

    /// A roll call that was taken back.
    Recalled { round: usize, grounds: Grounds }

    PlayerBoard {
        #[serde(flatten)]
        common: Arc<Common>,
        own: OwnPart,
    }

    OwnPart { member: Member, label: String, key: Option<PlayerKey>, is_called: Option<bool>, games: Vec<OwnGame>, devices: Vec<Device> }

    #[derive(Clone)]
    OwnGame {
        game: GameId,
        round: u32,
        table: usize,
        seat: Seat,
        /// Null while another has her seat.
        token: Option<String>,
        status: Status,
        names: Vec<String>,
    }

    RoomBoard {
        #[serde(flatten)]
        common: Arc<Common>,
        #[serde(flatten)]
        room: Arc<RoomPart>,
    }

    RoomPart {
        r#final: Option<FinalTable>,
        players: Vec<Member>,
        rounds: Vec<SeatedRound>,
        /// By the game's id.
        tables: BTreeMap<String, TableStanding>,
    }

    /// The final, with its spectators' token.
    FinalTable { game: GameId, token: String }

    TableStanding {
        status: Status,
        names: Vec<String>,
        /// Null while other tables play the same cards.
        scores: Option<Vec<Points>>,
        played: u32,
        turn: Option<Seat>,
        moved: Option<u64>,
        on_paper: bool,
        is_calling: bool,
        /// For each seat, whether another sits there than who was drawn.
        substituted: Vec<bool>,
    }
}

#[derive(serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "one is made for an answer, and sent")]
pub(crate) enum Board {
    Player(PlayerBoard),
    Room(RoomBoard),
}
