//! Pages of games, from the table `games` alone.

use super::connection::Connection;
use super::failure::Failure;
use super::rows::GameRow;
use crate::json::node::composed;
use crate::store::{Filter, Summary};

const ROWS_AT_A_TIME: usize = 1000;

pub(super) fn list(
    connection: &mut Connection,
    filter: &Filter,
    after: &str,
    limit: usize,
) -> Result<Vec<Summary>, Failure> {
    // The database takes no NUL. No id or group holds one, so cutting there changes no answer.
    let before_nul = |text: &str| text.split('\0').next().unwrap_or_default().to_owned();
    let (mut after, group) = (before_nul(after), filter.group.as_deref().map(before_nul));
    let status = filter.status.map(|status| status.name());
    let player = filter.player.as_deref().map(|name| serde_json::json!(composed(name)).to_string());

    let (sql, mut page) = (statement(filter), Vec::new());
    while page.len() < limit {
        let wanted = (limit - page.len()).min(ROWS_AT_A_TIME);
        let rows = connection.query(&sql, &[&after, &status, &group, &player, &(wanted as i64)])?;
        for row in &rows {
            let summary = GameRow::read(row)?.into_summary()?;
            after.clone_from(&summary.id);
            page.extend(Some(summary).filter(|summary| filter.matches(summary)));
        }
        if rows.len() < wanted {
            break;
        }
    }
    Ok(page)
}

/// Each kind of filter has its own statement, so that each gets the plan with its own index. The
/// test of the player only spares most rows the journey: the filter has the last word.
fn statement(filter: &Filter) -> String {
    let status = if filter.status.is_some() { "status = $2" } else { "$2::text IS NULL" };
    let group = if filter.group.is_some() { "duplicate_group = $3" } else { "$3::text IS NULL" };
    format!(
        "SELECT id, duplicate_group, revision, head, status, summary FROM amerikaner.games
        WHERE id > $1 AND {status} AND {group}
            AND ($4::text IS NULL OR strpos(summary, $4) > 0 OR summary IS NOT NFC NORMALIZED)
        ORDER BY id LIMIT $5"
    )
}
