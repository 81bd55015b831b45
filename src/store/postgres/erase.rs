//! Erases a game while others write. Its row stays, so that its id and its number stay taken.

use super::batch::Batch;
use super::connection::{Connection, column};
use super::failure::Failure;
use super::growth::NewRows;
use super::schema::Version;
use super::stored::StoredGame;
use super::target::Target;
use super::{news, pool};
use crate::log::{Erasure, GameLog};
use crate::store::StoreError;
use crate::store::backend::Written;

pub(in crate::store) fn erase(
    target: &Target,
    id: &str,
    describe: &dyn Fn(&GameLog) -> Result<Erasure, StoreError>,
) -> Result<Erasure, StoreError> {
    let at = |failure: Failure| failure.at(&target.name);
    // Any early return drops the connection, and so ends the transaction.
    let mut connection = pool::connect(target).map_err(at)?;
    require_right(&mut connection).map_err(at)?;
    let mut batch = Batch::begin(&mut connection).map_err(at)?;
    let stored = hold(batch.connection, id).map_err(at)?;
    let stored = stored.ok_or_else(|| StoreError::NoSuchGame(id.to_owned()))?;
    if let Some(first) = stored.erasure().map_err(at)? {
        return Ok(first);
    }
    let log = stored.into_log().map_err(at)?;
    let erasure = describe(&log)?;
    replace(&mut batch, &log, &erasure).and_then(|()| batch.commit()).map_err(at)?;
    Ok(erasure)
}

fn require_right(connection: &mut Connection) -> Result<(), Failure> {
    const RIGHT: &str = "SELECT has_table_privilege('amerikaner.entries', 'DELETE') AS may_delete";
    let cause =
        "this role may not erase: use the store's owner, or grant DELETE on amerikaner.entries";
    let may_delete: bool = column(&connection.one(RIGHT, &[])?, "may_delete")?;
    may_delete.then_some(()).ok_or_else(|| Failure::Refused(cause.into()))
}

/// The game, which nobody can move on until the transaction ends.
fn hold(connection: &mut Connection, id: &str) -> Result<Option<StoredGame>, Failure> {
    if !id.contains('\0') {
        connection.query("SELECT FROM amerikaner.games WHERE id = $1 FOR UPDATE", &[&id])?;
    }
    StoredGame::fetch(connection, Version::Two, id, None)
}

fn replace(batch: &mut Batch<'_>, log: &GameLog, erasure: &Erasure) -> Result<(), Failure> {
    const EMPTY: &str = "
        WITH emptied AS (
            UPDATE amerikaner.games SET duplicate_group = NULL, created = NULL
            WHERE id = $1 RETURNING number
        )
        DELETE FROM amerikaner.entries WHERE game = (SELECT number FROM emptied)";
    batch.connection.query(EMPTY, &[&log.id()])?;
    let rows = NewRows::erased(erasure, Some((log.revision(), log.head())), log.times().0);
    let slot = batch.slot(1)?;
    if rows.extend(batch.connection, Some(slot))? == Written::Overtaken
        || batch.add_records(&[erasure.record()])? == Written::Overtaken
    {
        return Err(Failure::Refused("the database did not take the erasure".into()));
    }
    news::announce_erasure(batch.connection, log.id())
}
