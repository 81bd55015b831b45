//! Answers about a club's tournaments, and about who is let in.

use serde::{Deserialize, Serialize};

use crate::club::access::Role;
use crate::club::subject::TokenId;
use crate::json::answers;
use crate::log::Hash;
use crate::tournament::Ranking;

answers! {
    Tournaments { tournaments: Vec<ListedTournament> }

    ListedTournament { name: String, time: u64, players: usize, rounds: usize, closed: bool, cancelled: bool }

    /// A tournament that is closed.
    #[derive(Deserialize)]
    Sealed {
        head: Hash,
        key: String,
        ranking: Relayed<Ranking>,
        new: bool,
        /// After an appeal, the head of the closing that no longer counts.
        replaces: Option<Hash>,
    }

    Links { projector: String, players: Vec<PlayerLink> }

    PlayerLink {
        id: String,
        name: String,
        /// Her name, with her id if another has that name too.
        label: String,
        token: String,
    }

    #[derive(Deserialize)]
    Room {
        /// Where the room's phones reach the server, if not where the asker does.
        address: Option<String>,
        /// The machine's networks, if it serves a room. The likeliest is first.
        adapters: Option<Vec<Adapter>>,
        /// False until somebody is invited.
        open: bool,
        /// When another machine first got through to that address.
        reached: Option<u64>,
        /// Null unless the server keeps one.
        backup: Option<BackupState>,
    }

    #[derive(Deserialize)]
    Adapter { name: String, address: String }

    #[derive(Clone, Debug, Default, Deserialize)]
    BackupState {
        /// When it last had all that the store had.
        time: Option<u64>,
        /// Whether the last try failed. The operator is told why.
        failed: bool,
    }

    #[derive(Deserialize)]
    Invitation {
        /// It makes one browser a director, at `/#code=CODE`.
        code: String,
        /// In milliseconds since 1970.
        expires: u64,
    }

    /// The token is not shown again.
    #[derive(Deserialize)]
    NewToken { id: TokenId, name: String, token: String }

    #[derive(Deserialize)]
    ListedTokens { tokens: Vec<ListedToken> }

    #[derive(Deserialize)]
    ListedToken {
        id: TokenId,
        role: Role,
        /// A projector has its tournament's.
        name: String,
        invited_by: Option<String>,
        time: u64,
    }
}

/// A part of an answer that a command only prints, and so need not understand when its server sends it.
#[derive(Serialize, Deserialize)]
#[serde(untagged, bound(deserialize = ""))]
pub(crate) enum Relayed<T> {
    #[serde(skip_deserializing)]
    Own(T),
    Heard(serde_json::Value),
}
