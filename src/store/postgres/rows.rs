//! A game as rows. All but the entries' bytes, their places and `created` follows from those.

use serde::{Deserialize, Serialize};
use tokio_postgres::Row;

use super::connection::{column, time_column};
use super::failure::Failure;
use crate::log::items::items;
use crate::log::{GameLog, Hash, Status, wire};
use crate::rules::{Points, Seat};
use crate::store::Summary;

/// The `command_seat` of the operator's commands. A null would escape the unique index.
const OPERATOR: i16 = -1;

/// The `status` of what is left of an erased game.
pub(super) const ERASED: &str = "erased";
/// The `revision` of that row, and of its one row in `entries`, which holds the erasure.
pub(super) const ERASURE_REVISION: i64 = -1;

/// What [`GameRow::read`] reads.
pub(super) const GAME_COLUMNS: &str = "games.id, duplicate_group, games.revision, head, \
    games.status, summary, turn, games.began::text, moved::text, former_players, names";

/// A row of `games`, without its `number` and `created`.
#[derive(Default, PartialEq, Hash)]
pub(super) struct GameRow {
    pub(super) id: String,
    pub(super) group: Option<String>,
    pub(super) revision: i64,
    pub(super) head: Vec<u8>,
    pub(super) status: String,
    pub(super) summary: String,
    pub(super) listed: Listed,
}

/// The columns that version 1 lacks.
#[derive(Default, PartialEq, Hash)]
pub(super) struct Listed {
    pub(super) turn: Option<i16>,
    pub(super) began: Option<u64>,
    pub(super) moved: Option<u64>,
    /// JSON, if there are any.
    pub(super) former_players: Option<String>,
    /// The [`name_key`]s that the game is found by, sorted and end to end.
    pub(super) names: Vec<u8>,
}

/// The column `summary`. It is JSON in a `text`, since a name may hold a NUL and `jsonb` may not.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Details {
    actions: u64,
    players: Vec<Option<String>>,
    quarter_points: Vec<i32>,
    winner: Option<usize>,
}

/// What a composed name is filed under. Two names may share a key.
pub(super) fn name_key(name: &str) -> [u8; 8] {
    *Hash::of(name.as_bytes()).0.first_chunk().expect("a hash is longer")
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers and strings are JSON")
}

impl GameRow {
    pub(super) fn of(log: &GameLog) -> GameRow {
        let game = Summary::of(log);
        let mut names: Vec<_> = game.names().map(|name| name_key(&name)).collect();
        names.sort_unstable();
        names.dedup();
        GameRow {
            id: game.id,
            group: game.group,
            revision: game.revision as i64,
            head: game.head.0.into(),
            status: game.status.name().into(),
            summary: json(&Details {
                actions: game.actions,
                players: game.players,
                quarter_points: game.scores.iter().map(|score| score.quarters()).collect(),
                winner: game.winner.map(Seat::index),
            }),
            listed: Listed {
                turn: game.turn.map(|seat| seat.index() as i16),
                began: game.began,
                moved: game.moved,
                former_players: (!game.former_players.is_empty())
                    .then(|| json(&game.former_players)),
                names: names.into_flattened(),
            },
        }
    }

    /// It keeps `began`, so that a listing can go on after it.
    pub(super) fn erased(id: &str, began: Option<u64>) -> GameRow {
        GameRow {
            id: id.into(),
            revision: ERASURE_REVISION,
            status: ERASED.into(),
            listed: Listed { began, ..Listed::default() },
            ..GameRow::default()
        }
    }

    pub(super) fn read(row: &Row) -> Result<GameRow, Failure> {
        let listed = Listed {
            turn: column(row, "turn")?,
            began: time_column(row, "began")?,
            moved: time_column(row, "moved")?,
            former_players: column(row, "former_players")?,
            names: column(row, "names")?,
        };
        Ok(GameRow { listed, ..GameRow::read_version_1(row)? })
    }

    pub(super) fn read_version_1(row: &Row) -> Result<GameRow, Failure> {
        Ok(GameRow {
            id: column(row, "id")?,
            group: column(row, "duplicate_group")?,
            revision: column(row, "revision")?,
            head: column(row, "head")?,
            status: column(row, "status")?,
            summary: column(row, "summary")?,
            listed: Listed::default(),
        })
    }

    pub(super) fn to_summary(&self) -> Result<Summary, Failure> {
        let read = || {
            let Details { actions, players, quarter_points, winner } =
                serde_json::from_str(&self.summary).ok()?;
            let Listed { turn, began, moved, ref former_players, .. } = self.listed;
            Some(Summary {
                id: self.id.clone(),
                status: *Status::ALL.iter().find(|known| known.name() == self.status)?,
                revision: self.revision.try_into().ok()?,
                actions,
                head: Hash(self.head[..].try_into().ok()?),
                players,
                scores: quarter_points.into_iter().map(Points::from_quarters).collect(),
                winner: winner.and_then(Seat::new),
                group: self.group.clone(),
                turn: turn.and_then(|seat| Seat::new(seat as usize)),
                began,
                moved,
                former_players: serde_json::from_str(former_players.as_deref().unwrap_or("[]"))
                    .ok()?,
                withheld: false,
            })
        };
        read().ok_or_else(|| {
            let id = &self.id;
            Failure::Damaged(format!("the table games has a row for {id:?} that cannot be read"))
        })
    }
}

/// Rows of `entries` without their places, a column at a time. Revision 0 is the header.
#[derive(Default, PartialEq, Hash)]
pub(super) struct EntryRows {
    pub(super) revisions: Vec<i64>,
    pub(super) entries: Vec<Vec<u8>>,
    pub(super) hashes: Vec<Vec<u8>>,
    pub(super) command_seats: Vec<Option<i16>>,
    pub(super) command_ids: Vec<Option<String>>,
}

impl EntryRows {
    /// The rows after a revision that the log has, or all of them.
    pub(super) fn of(log: &GameLog, after: Option<u64>) -> EntryRows {
        let rest = |revision| log.split_at(revision).expect("the log has that revision").1;
        let (body, first) = after.map_or((log.body(), 0), |last| (rest(last), last as i64 + 1));
        let (mut rows, mut scratch) = (EntryRows::default(), Vec::new());
        for ((bytes, hash), revision) in items(body).zip(first..) {
            let command = (revision > 0).then(|| {
                wire::decode_entry(bytes, &log.header().setup().rules, &mut scratch)
                    .expect("a log holds only entries that decode")
                    .command
            });
            let (seat, id) = command.flatten().map(|command| (command.seat, command.id)).unzip();
            rows.revisions.push(revision);
            rows.entries.push(bytes.to_vec());
            rows.hashes.push(hash.0.into());
            rows.command_seats
                .push(seat.map(|seat| seat.map_or(OPERATOR, |seat| seat.index() as i16)));
            rows.command_ids.push(id);
        }
        rows
    }

    /// The one row of an erased game, which puts the erasure in the feed.
    pub(super) fn erased(encoded_record: Vec<u8>) -> EntryRows {
        EntryRows {
            revisions: vec![ERASURE_REVISION],
            hashes: vec![Hash::of(&encoded_record).0.into()],
            entries: vec![encoded_record],
            command_seats: vec![None],
            command_ids: vec![None],
        }
    }

    pub(super) fn read(row: &Row) -> Result<EntryRows, Failure> {
        if column::<i64>(row, "count")? == 0 {
            return Ok(EntryRows::default());
        }
        Ok(EntryRows {
            revisions: column(row, "revisions")?,
            entries: column(row, "entries")?,
            hashes: column(row, "hashes")?,
            command_seats: column(row, "command_seats")?,
            command_ids: column(row, "command_ids")?,
        })
    }
}

/// What is wrong, unless the numbers are exactly 1 to `count`.
pub(super) fn miscount(table: &str, count: i64, numbers: &[i64]) -> Option<String> {
    wrong_count(table, count, numbers.len() as i64).or_else(|| {
        let is_in_order = numbers.iter().copied().eq(1..=count);
        (!is_in_order).then(|| format!("the rows of the table {table} have other numbers"))
    })
}

pub(super) fn wrong_count(table: &str, count: i64, found: i64) -> Option<String> {
    (found != count).then(|| format!("the table {table} was given {count} rows, and has {found}"))
}
