use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::json::composed;
use crate::log::{GameLog, Hash, Status};
use crate::rules::{Points, Seat};

/// What a listing says of a game. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The game's id.
    pub id: String,
    /// Where it stands.
    pub status: Status,
    /// The number of entries.
    pub revision: u64,
    /// The number of moves.
    pub actions: u64,
    /// The last hash.
    pub head: Hash,
    /// The names of the players now in each seat.
    pub players: Vec<Option<String>>,
    /// Each seat's total, without rulings.
    pub scores: Vec<Points>,
    /// The winner at the table. A game that was voided after its end keeps its own, so read `status` first.
    pub winner: Option<Seat>,
    /// The duplicate group.
    pub group: Option<String>,
    /// The seat that a running game waits for. There is none between rounds.
    pub turn: Option<Seat>,
    /// When it began, in milliseconds since 1970, if that is known.
    pub began: Option<u64>,
    /// When its last move was made, if that is known.
    pub moved: Option<u64>,
    /// The names of those who have had a seat, and have none now.
    pub former_players: Vec<String>,
    /// Whether other tables are still playing the same cards. The scores are then 0, and there is no winner.
    pub withheld: bool,
}

impl Summary {
    /// The summary of a log.
    pub(crate) fn of(log: &GameLog) -> Summary {
        let table = log.game().table();
        Summary {
            id: log.id().to_owned(),
            status: log.status(),
            revision: log.revision(),
            actions: log.actions(),
            head: log.head(),
            players: log.players().iter().map(|player| player.name.clone()).collect(),
            scores: table.scores().to_vec(),
            winner: table.winner(),
            group: log.header().group().map(str::to_owned),
            turn: table.turn().filter(|_| log.status() == Status::Running),
            began: log.times().0,
            moved: log.times().1,
            former_players: log.former_names().cloned().collect(),
            withheld: false,
        }
    }

    /// Takes away the result, which would tell other tables what their cards are worth.
    pub(crate) fn withhold(&mut self) {
        self.scores.fill(Points::default());
        (self.winner, self.withheld) = (None, true);
    }

    /// The names that the game is found by, composed.
    pub(super) fn names(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.players.iter().flatten().chain(&self.former_players).map(|name| composed(name))
    }
}

impl Serialize for Summary {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        crate::json::object!(out, {
            "id": self.id,
            "actions": self.actions,
            "finished": self.status == Status::Finished,
            "scores": self.scores,
            "winner": self.winner,
            "head": self.head,
            "status": self.status.name(),
            "revision": self.revision,
            "players": self.players,
            "group": self.group,
            "turn": self.turn,
            "began": self.began,
            "moved": self.moved,
            "formerPlayers": self.former_players,
            "withheld": self.withheld,
        })
    }
}

/// What a folder's second copy keeps of a [`Summary`]. Released stores hold it, so it never changes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredSummary {
    status: String,
    pub(super) revision: u64,
    actions: u64,
    head: serde_bytes::ByteArray<32>,
    players: Vec<Option<String>>,
    quarters: Vec<i32>,
    winner: Option<usize>,
    group: Option<String>,
}

impl StoredSummary {
    pub(super) fn of(summary: &Summary) -> StoredSummary {
        StoredSummary {
            status: summary.status.name().to_owned(),
            revision: summary.revision,
            actions: summary.actions,
            head: summary.head.0.into(),
            players: summary.players.clone(),
            quarters: summary.scores.iter().map(|score| score.quarters()).collect(),
            winner: summary.winner.map(Seat::index),
            group: summary.group.clone(),
        }
    }

    pub(super) fn head(&self) -> Hash {
        Hash(*self.head)
    }
}

/// All of a [`Summary`] but its id, as a folder's index keeps it.
#[derive(Serialize, Deserialize)]
pub(super) struct IndexedSummary {
    stored: StoredSummary,
    turn: Option<usize>,
    began: Option<u64>,
    moved: Option<u64>,
    former_players: Vec<String>,
}

impl IndexedSummary {
    pub(super) fn of(summary: &Summary) -> IndexedSummary {
        IndexedSummary {
            stored: StoredSummary::of(summary),
            turn: summary.turn.map(Seat::index),
            began: summary.began,
            moved: summary.moved,
            former_players: summary.former_players.clone(),
        }
    }

    pub(super) fn with_id(self, id: &str) -> Option<Summary> {
        let IndexedSummary { stored, turn, began, moved, former_players } = self;
        Some(Summary {
            id: id.to_owned(),
            status: *Status::ALL.iter().find(|status| status.name() == stored.status)?,
            revision: stored.revision,
            actions: stored.actions,
            head: stored.head(),
            players: stored.players,
            scores: stored.quarters.into_iter().map(Points::from_quarters).collect(),
            winner: stored.winner.and_then(Seat::new),
            group: stored.group,
            turn: turn.and_then(Seat::new),
            began,
            moved,
            former_players,
            withheld: false,
        })
    }
}

/// Which games to list, and in which order. The default takes all, in the order of their ids' bytes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Only games where a player of this name sits, or has sat.
    pub player: Option<String>,
    /// Only games that stand so.
    pub status: Option<Status>,
    /// Only games of this duplicate group.
    pub group: Option<String>,
    /// Only games that began at this time or later, in milliseconds since 1970.
    pub began_from: Option<u64>,
    /// Only games that began before this time. A game whose time is not known counts as from 0.
    pub began_before: Option<u64>,
    /// Orders the games by when they began and then by id, both falling.
    pub newest_first: bool,
}

impl Filter {
    /// Whether the game is among those asked for.
    pub(crate) fn matches(&self, summary: &Summary) -> bool {
        self.status.is_none_or(|status| status == summary.status)
            && (self.group.is_none() || self.group == summary.group)
            && self.began_from.is_none_or(|from| summary.began.unwrap_or(0) >= from)
            && self.began_before.is_none_or(|before| summary.began.unwrap_or(0) < before)
            && self
                .player
                .as_deref()
                .is_none_or(|wanted| summary.names().any(|name| name == composed(wanted)))
    }
}
