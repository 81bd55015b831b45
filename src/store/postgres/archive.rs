//! Reads a database in one read-only transaction, so as it was at one moment.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::connection::{Connection, column};
use super::failure::Failure;
use super::rows::miscount;
use super::schema::{self, Version};
use super::stored::StoredGame;
use super::target::Target;
use super::{order, records};
use crate::log::{Checked, Erasure, Hash, Record};
use crate::store::backend::Archive;
use crate::store::fingerprint::fingerprint;
#[cfg(feature = "cli")]
use crate::store::kept::Kept;
use crate::store::{Repaired, StoreError, lock};

const COUNTS: &str = "
    SELECT games, coalesce((SELECT min(game) < 1 OR max(game) > store.games
        FROM amerikaner.entries), false) AS has_strays
    FROM amerikaner.store";

pub(in crate::store) struct PostgresArchive {
    name: String,
    connection: Mutex<Connection>,
    version: Version,
    ids: Vec<Box<str>>,
    records: Vec<Record>,
    damage: Vec<String>,
    notices: Vec<String>,
}

impl PostgresArchive {
    pub(in crate::store) fn open(target: &Target) -> Result<PostgresArchive, StoreError> {
        PostgresArchive::read(target).map_err(|failure| failure.at(&target.name))
    }

    fn read(target: &Target) -> Result<PostgresArchive, Failure> {
        let mut connection = Connection::open(target)?;
        connection.begin("isolation level repeatable read, read only")?;
        // A reader may wait long for whoever takes its output.
        connection.script("SET LOCAL idle_in_transaction_session_timeout = 0")?;
        let version = schema::require(&mut connection)?;
        let (records, mut damage) = records::read(&mut connection, None)?;

        let (mut numbers, mut ids, mut erased) = (Vec::new(), Vec::new(), Vec::new());
        for (number, id, is_erased) in schema::games(&mut connection)? {
            numbers.push(number);
            if is_erased { &mut erased } else { &mut ids }.push(id);
        }
        damage.extend(check_erasures(&mut connection, version, &erased, &records)?);
        if version == Version::Two {
            damage.extend(order::damage(&mut connection)?);
        }
        let counts = connection.one(COUNTS, &[])?;
        damage.extend(miscount("games", column(&counts, "games")?, &numbers));
        if column(&counts, "has_strays")? {
            damage.push("the table entries has rows that belong to no game".into());
        }
        let (name, connection) = (target.name.clone(), Mutex::new(connection));
        let notices = Vec::from_iter(target.tls.notice());
        Ok(PostgresArchive { name, connection, version, ids, records, damage, notices })
    }

    fn fetch(&self, game: usize) -> Result<StoredGame, StoreError> {
        let stored =
            StoredGame::fetch(&mut lock(&self.connection), self.version, self.id(game), None);
        let lost = || Failure::Damaged("the index of the games' ids lacks this one".into());
        stored.and_then(|stored| stored.ok_or_else(lost)).map_err(|failure| failure.at(&self.name))
    }
}

/// What is wrong, unless the games that are marked as erased are exactly those that the records name.
fn check_erasures(
    connection: &mut Connection,
    version: Version,
    erased: &[Box<str>],
    records: &[Record],
) -> Result<Vec<String>, Failure> {
    // A backup can bring a second erasure of an id. The first is the one in the feed.
    let erasures = records.iter().rev().filter_map(Erasure::of);
    let (mut recorded, mut damage) = (BTreeMap::new(), Vec::new());
    recorded.extend(erasures.map(|erasure| (erasure.game.clone(), erasure)));
    for id in erased {
        let (stored, record) =
            (StoredGame::fetch(connection, version, id, None)?, recorded.remove(&**id));
        match stored.map_or(Ok(None), |stored| stored.erasure()) {
            Ok(left) if left.is_some() && left == record => {}
            Err(Failure::Damaged(cause)) => damage.push(cause),
            _ => damage.push(format!("the game {id:?} is erased, but no record has its erasure")),
        }
    }
    let unmarked =
        |id| format!("a record says that {id:?} was erased, but the table games does not");
    damage.extend(recorded.into_keys().map(unmarked));
    Ok(damage)
}

impl Archive for PostgresArchive {
    fn len(&self) -> usize {
        self.ids.len()
    }

    fn id(&self, game: usize) -> &str {
        &self.ids[game]
    }

    fn body(&self, game: usize) -> Result<Vec<u8>, StoreError> {
        Ok(self.fetch(game)?.body())
    }

    fn check(&self, game: usize) -> Result<(Checked, Option<StoreError>), StoreError> {
        let (checked, mismatch) = self.fetch(game)?.check();
        Ok((checked, mismatch.map(|failure| failure.at(&self.name))))
    }

    fn fingerprint(&self, game: usize) -> Result<(Vec<u8>, Hash), StoreError> {
        self.fetch(game).map(|stored| (stored.body(), fingerprint(&stored)))
    }

    fn records(&self) -> &[Record] {
        &self.records
    }

    #[cfg(feature = "cli")]
    fn kept(&self, name: &str) -> Result<Kept, StoreError> {
        let read = |connection: &mut Connection| match super::kept::is_hidden(connection)? {
            true => Ok(Kept::Hidden),
            false => {
                Ok(super::kept::keep(connection, name, None)?.map_or(Kept::Nothing, Kept::Text))
            }
        };
        read(&mut lock(&self.connection)).map_err(|failure: Failure| failure.at(&self.name))
    }

    fn damage(&self) -> &[String] {
        &self.damage
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }
}

/// A database has no second copy to mend from, so this can only tell whether it is sound.
pub(in crate::store) fn repair(target: &Target) -> Result<Repaired, StoreError> {
    let check = || {
        let archive = PostgresArchive::open(target)?;
        if let Some(cause) = archive.damage.first() {
            return Err(StoreError::Damaged(cause.clone()));
        }
        for game in 0..archive.len() {
            archive.fetch(game)?.into_log().map_err(|failure| failure.at(&archive.name))?;
        }
        Ok(Repaired {
            games: archive.len() as u64,
            notices: archive.notices,
            ..Repaired::default()
        })
    };
    check().map_err(|error| match error {
        StoreError::Damaged(cause) => {
            let advice = "a database holds one copy, so save what is left with \
                `backup --keep-going`, and restore the rest from an earlier backup";
            let parts = [cause, advice.into()].into_iter().chain(target.tls.notice());
            StoreError::CannotRepair(Vec::from_iter(parts).join("; "))
        }
        error => error,
    })
}
