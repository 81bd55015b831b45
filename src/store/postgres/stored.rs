//! A game's rows, read back and checked against each other.

use tokio_postgres::Row;

use super::connection::{Connection, column, time_column};
use super::failure::Failure;
use super::records;
use super::rows::{ERASED, EntryRows, GAME_COLUMNS, GameRow, Listed};
use super::schema::Version;
use crate::log::items::put_prefixed;
use crate::log::{Checked, Erasure, GameLog, wire};

/// Only the reader of a whole game pays for the look at `players`.
const IS_LISTED: &str = "
    CASE WHEN $2::bigint >= 0 THEN true ELSE (
        SELECT coalesce(string_agg(name, ''::bytea ORDER BY name), '') = games.names
            AND coalesce(bool_and((players.id, players.status, players.began)
                = (games.id, games.status, coalesce(games.began, 0))), true)
        FROM amerikaner.players WHERE game = games.number
    ) END AS is_listed";

/// What the database holds of a game at one moment, unchecked.
#[derive(Hash)]
pub(super) struct StoredGame {
    version: Version,
    game: GameRow,
    created: Option<u64>,
    entries: EntryRows,
    /// What is wrong with its places or with its rows in `players`.
    misfiled: Option<&'static str>,
}

impl StoredGame {
    /// The game's row, and its entries after a revision, or all of them.
    pub(super) fn fetch(
        connection: &mut Connection,
        version: Version,
        id: &str,
        after: Option<u64>,
    ) -> Result<Option<StoredGame>, Failure> {
        // No id holds a NUL, and the database would refuse the question.
        if id.contains('\0') {
            return Ok(None);
        }
        let first = after.map_or(i64::MIN, |revision| revision as i64 + 1);
        let rows = connection.query(&statement(version), &[&id, &first])?;
        rows.first().map(|row| StoredGame::read(row, version)).transpose()
    }

    fn read(row: &Row, version: Version) -> Result<StoredGame, Failure> {
        let (game, created, misfiled) = match version {
            Version::One => (GameRow::read_version_1(row)?, None, None),
            Version::Two => (GameRow::read(row)?, time_column(row, "created")?, misfiled(row)?),
        };
        Ok(StoredGame { version, game, created, entries: EntryRows::read(row)?, misfiled })
    }

    pub(super) fn body(&self) -> Vec<u8> {
        let mut body = Vec::new();
        for (entry, hash) in self.entries.entries.iter().zip(&self.entries.hashes) {
            put_prefixed(&mut body, entry);
            body.extend(hash);
        }
        body
    }

    fn fold(&self) -> Checked {
        let mut checked = GameLog::check(self.body());
        checked.log.iter_mut().for_each(|log| log.created = self.created);
        checked
    }

    /// The whole game as far as it is valid, and what else is wrong with its rows.
    pub(super) fn check(&self) -> (Checked, Option<Failure>) {
        let checked = self.fold();
        let valid = checked.log.as_ref().filter(|_| checked.fault.is_none());
        let mismatch = valid.and_then(|log| self.mismatch(log, None));
        (checked, mismatch.map(Failure::Damaged))
    }

    pub(super) fn into_log(self) -> Result<GameLog, Failure> {
        if self.erasure()?.is_some() {
            return Err(Failure::Erased(self.game.id));
        }
        let place = format!("the game {:?}", self.game.id);
        let log = self.fold().into_result().map_err(|fault| Failure::stored(&place, fault))?;
        self.mismatch(&log, None)
            .map_or(Ok(log), |cause| Err(Failure::Damaged(format!("{place}: {cause}"))))
    }

    /// The erasure, if these rows are what one leaves.
    pub(super) fn erasure(&self) -> Result<Option<Erasure>, Failure> {
        let GameRow { id, status, listed, .. } = &self.game;
        if status != ERASED {
            return Ok(None);
        }
        let first = self.entries.entries.first().zip(self.entries.hashes.first());
        let erasure = first.and_then(|(bytes, hash)| records::erasure(bytes, hash));
        let is_exact = |erasure: &Erasure| {
            self.game == GameRow::erased(&erasure.game, listed.began)
                && self.entries == EntryRows::erased(erasure.record().encode())
                && self.misfiled.is_none()
        };
        erasure.filter(is_exact).map(Some).ok_or_else(|| {
            Failure::Damaged(format!(
                "the game {id:?} is marked as erased, but its rows are not those of an erasure"
            ))
        })
    }

    /// The log with these entries added, if they are the ones that follow it.
    pub(super) fn extend(&self, mut log: GameLog) -> Option<GameLog> {
        let (known, rules, mut scratch) = (log.revision(), log.header().setup().rules, Vec::new());
        for bytes in &self.entries.entries {
            log.append(&wire::decode_entry(bytes, &rules, &mut scratch).ok()?).ok()?;
        }
        log.created = self.created;
        self.mismatch(&log, Some(known)).is_none().then_some(log)
    }

    fn mismatch(&self, log: &GameLog, after: Option<u64>) -> Option<String> {
        let mut expected = GameRow::of(log);
        if self.version == Version::One {
            expected.listed = Listed::default();
        }
        let (claimed, found) = (self.game.revision, expected.revision);
        if claimed != found {
            Some(format!("its entries end at revision {found}, but it had reached {claimed}"))
        } else if self.game != expected {
            Some("its row in the table games does not follow from its entries".into())
        } else if self.entries != EntryRows::of(log, after) {
            Some("a row in the table entries has columns that do not follow from its entry".into())
        } else {
            self.misfiled.map(String::from)
        }
    }
}

/// One statement, so that the row and the entries are of the same moment.
fn statement(version: Version) -> String {
    let (columns, places) = match version {
        Version::One => ("id, duplicate_group, revision, head, status, summary".into(), ""),
        Version::Two => (
            format!("{GAME_COLUMNS}, created::text, {IS_LISTED}"),
            ", array_agg(place) AS places, array_agg(step) AS steps",
        ),
    };
    format!(
        "SELECT {columns}, found.*
        FROM amerikaner.games, LATERAL (
            SELECT count(*), array_agg(e.revision) AS revisions, array_agg(entry) AS entries,
                array_agg(hash) AS hashes, array_agg(command_seat) AS command_seats,
                array_agg(command_id) AS command_ids{places}
            FROM (
                SELECT * FROM amerikaner.entries
                WHERE game = games.number AND entries.revision >= $2::bigint
                ORDER BY entries.revision
            ) AS e
        ) AS found
        WHERE id = $1"
    )
}

fn misfiled(row: &Row) -> Result<Option<&'static str>, Failure> {
    let numbers =
        |name| column::<Option<Vec<Option<i64>>>>(row, name).map(Option::unwrap_or_default);
    let places: Option<Vec<_>> = (numbers("places")?.into_iter().zip(numbers("steps")?))
        .map(|(place, step)| super::order::place(place?, step?))
        .collect();
    Ok(match places {
        None => Some("an entry has no place in the feed's order"),
        Some(places) if !places.is_sorted_by(|earlier, later| earlier < later) => {
            Some("the feed's order has its entries out of order")
        }
        Some(_) if column(row, "is_listed")? => None,
        Some(_) => Some("its rows in the table players do not follow from its entries"),
    })
}
