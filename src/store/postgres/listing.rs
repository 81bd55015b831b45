//! Pages of games. Each index has the status before its order, so a page is a merge of one short
//! stretch for each status, and no filter reads past the games of another status or player.

use super::connection::{Connection, column, time_column};
use super::failure::Failure;
use super::rows::{GAME_COLUMNS, GameRow, name_key};
use super::value::Values;
use crate::json::composed;
use crate::log::Status;
use crate::store::{Filter, Summary};

const ROWS_AT_A_TIME: usize = 1000;

/// No index has a span of time in the order of the ids. A span with fewer games than this is sorted
/// for each page, and for a longer one the ids are walked.
const SHORT_SPAN: i64 = 5000;

/// Where the games are looked for. `$2` is the key.
struct Source {
    table: &'static str,
    number: &'static str,
    began: &'static str,
    has_key: &'static str,
}

const ALL: Source = Source {
    table: "games",
    number: "number",
    began: "coalesce(began, 0)",
    has_key: "$2::bytea IS NOT NULL",
};
const GROUP: Source =
    Source { has_key: "duplicate_group = (SELECT convert_from($2::bytea, 'UTF8'))", ..ALL };
const PLAYER: Source =
    Source { table: "players", number: "game", began: "began", has_key: "name = $2::bytea" };

/// Which index is read, and for which order.
#[derive(Clone, Copy)]
enum Walk {
    ById,
    NewestFirst,
    SpanById,
}

pub(super) fn list(
    connection: &mut Connection,
    filter: &Filter,
    after: Option<&str>,
    limit: usize,
) -> Result<Vec<Summary>, Failure> {
    let (source, key) = match (&filter.group, &filter.player) {
        (Some(group), _) => (GROUP, before_nul(group).into()),
        (None, Some(name)) => (PLAYER, name_key(&composed(name)).to_vec()),
        (None, None) => (ALL, Vec::new()),
    };
    let statuses = Status::ALL.iter().filter(|&&status| filter.status.is_none_or(|s| s == status));
    let statuses: Vec<String> = statuses.map(|status| status.name().into()).collect();
    let from = filter.began_from.unwrap_or(0).to_string();
    // The time and the id that the next games come before, or in the order of ids, after.
    let mut edge = (filter.began_before.map_or(1 << 64, u128::from), String::new());
    match after {
        Some(id) if filter.newest_first => edge = edge.min((began(connection, id)?, id.into())),
        Some(id) => edge.1 = before_nul(id).into(),
        None => {}
    }
    let mut ask = |sql: &str, (time, id): &(u128, String), count: i64| {
        let values: Values<'_> = &[&statuses, &key, &from, &time.to_string(), id, &count];
        connection.query(sql, values)
    };

    let mut walk = if filter.newest_first { Walk::NewestFirst } else { Walk::ById };
    if !filter.newest_first && (filter.began_from.is_some() || filter.began_before.is_some()) {
        let count = format!("SELECT count(*) FROM {}", source.stretches(Walk::NewestFirst));
        for row in ask(&count, &(edge.0, String::new()), SHORT_SPAN)? {
            if column::<i64>(&row, "count")? < SHORT_SPAN {
                walk = Walk::SpanById;
            }
        }
    }

    let (sql, mut page) = (source.page(walk), Vec::new());
    while page.len() < limit {
        let wanted = (limit - page.len()).min(ROWS_AT_A_TIME);
        let rows = ask(&sql, &edge, wanted as i64)?;
        for row in &rows {
            let summary = GameRow::read(row)?.to_summary()?;
            edge.1 = column(row, "edge_id")?;
            if filter.newest_first {
                edge.0 = time_column(row, "edge_time")?.unwrap_or(0).into();
            }
            // Names can share a key, and a group's games are not filed by name.
            page.extend(Some(summary).filter(|summary| filter.matches(summary)));
        }
        if rows.len() < wanted {
            break;
        }
    }
    Ok(page)
}

/// The database takes no NUL. No id or group holds one, so cutting there changes no answer.
fn before_nul(text: &str) -> &str {
    text.split('\0').next().unwrap_or_default()
}

fn began(connection: &mut Connection, id: &str) -> Result<u128, Failure> {
    const BEGAN: &str = "SELECT began::text FROM amerikaner.games WHERE id = $1";
    match connection.query(BEGAN, &[&before_nul(id)])?.first().filter(|_| !id.contains('\0')) {
        Some(row) => Ok(time_column(row, "began")?.unwrap_or(0).into()),
        None => Err(Failure::NoSuchGame(id.to_owned())),
    }
}

impl Source {
    /// For each status in `$1`, at most `$6` games that began at `$3` or later, from the edge `$4, $5`.
    fn stretches(&self, walk: Walk) -> String {
        let Source { table, number, began, has_key } = self;
        let games = format!(
            "SELECT {number} AS number, {began} AS time, id FROM amerikaner.{table} WHERE {has_key}"
        );
        let (from, before) = ("$3::text::numeric", "$4::text::numeric");
        let stretch = match walk {
            Walk::NewestFirst => format!(
                "{games} AND status = wanted
                    AND {began} >= {from} AND ({began}, id) < ({before}, $5::text)
                ORDER BY time DESC, id DESC"
            ),
            // With `status = wanted`, the planner could walk the index of all ids instead.
            Walk::ById => format!(
                "{games} AND (status, id) > (wanted, $5::text) AND status <= wanted
                    AND {began} >= {from} AND {began} < {before}
                ORDER BY status, id"
            ),
            Walk::SpanById => format!(
                "SELECT * FROM (
                    {games} AND status = wanted AND {began} >= {from} AND {began} < {before}
                    ORDER BY time OFFSET 0
                ) AS span WHERE id > $5::text ORDER BY id"
            ),
        };
        format!("unnest($1::text[]) AS wanted, LATERAL ({stretch} LIMIT $6::bigint) AS found")
    }

    /// `OFFSET 0` has a subquery planned by itself, so that it gets its own index.
    fn page(&self, walk: Walk) -> String {
        let order = match walk {
            Walk::NewestFirst => "found.time DESC, found.id DESC",
            Walk::ById | Walk::SpanById => "found.id",
        };
        format!(
            "SELECT {GAME_COLUMNS}, found.time::text AS edge_time, found.id AS edge_id
            FROM (SELECT found.* FROM {} ORDER BY {order} LIMIT $6::bigint) AS found
                LEFT JOIN LATERAL (
                    SELECT * FROM amerikaner.games WHERE number = found.number OFFSET 0
                ) AS games ON true
            ORDER BY {order}",
            self.stretches(walk)
        )
    }
}
