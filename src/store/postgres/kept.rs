//! The table `tokens`, which holds what a folder keeps in private files.

use super::connection::{Connection, column};
use super::failure::Failure;
use crate::store::kept::OPERATOR_TOKEN;

fn row_name(name: &str) -> &str {
    if name == OPERATOR_TOKEN { "operator" } else { name }
}

/// The first to offer a text for a name gets to fill its row.
pub(super) fn keep(
    connection: &mut Connection,
    name: &str,
    offer: Option<&str>,
) -> Result<Option<String>, Failure> {
    const OFFER: &str = "INSERT INTO amerikaner.tokens VALUES ($1, $2) ON CONFLICT DO NOTHING";
    const TOKEN: &str = "SELECT token FROM amerikaner.tokens WHERE name = $1";
    if let Some(offer) = offer {
        connection.query(OFFER, &[&row_name(name), &offer])?;
    }
    let rows = connection.query(TOKEN, &[&row_name(name)])?;
    rows.first().map(|row| Ok(column::<&str>(row, "token")?.trim().to_owned())).transpose()
}

#[cfg(feature = "club")]
pub(super) fn replace(
    connection: &mut Connection,
    name: &str,
    old: Option<&str>,
    new: &str,
) -> Result<bool, Failure> {
    const REPLACE: &str =
        "UPDATE amerikaner.tokens SET token = $3 WHERE name = $1 AND token = $2 RETURNING name";
    match old {
        Some(old) => Ok(!connection.query(REPLACE, &[&name, &old, &new])?.is_empty()),
        None => Ok(keep(connection, name, Some(new))?.as_deref() == Some(new)),
    }
}

/// Row security shows an empty table to a role that cannot write.
#[cfg(feature = "cli")]
pub(super) fn is_hidden(connection: &mut Connection) -> Result<bool, Failure> {
    const RIGHTS: &str = "
        SELECT NOT (has_table_privilege('amerikaner.entries', 'INSERT')
            AND has_table_privilege('amerikaner.tokens', 'SELECT')) AS is_hidden";
    column(&connection.one(RIGHTS, &[])?, "is_hidden")
}
