//! Routes about whole games: listings, tokens, abandoning and logs.

use std::io;
use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use serde::{Deserialize, Serialize};

use super::access::Cards;
use super::app::App;
use super::reply::{self, Refusal, Reply, Stored};
use super::request::{Body, GamePath, Token, query};
use super::values::{PageSize, StatusName};
use crate::json::JsonLogWriter;
use crate::log::{GameLog, Record, RecordKind};
use crate::store::{Filter, Summary};

/// Other keys are refused, so that a misspelt filter never lists everything.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    player: Option<String>,
    status: Option<StatusName>,
    after: Option<String>,
    #[serde(default)]
    limit: PageSize,
}

#[derive(Serialize)]
struct Page {
    games: Vec<Summary>,
    next: Option<String>,
}

pub(super) async fn list(State(app): State<Arc<App>>, Token(token): Token, uri: Uri) -> Reply {
    app.require_operator(&token)?;
    let Listing { player, status, after, limit: PageSize(limit) } = query(&uri)?;
    let filter =
        Filter { player, status: status.map(|StatusName(status)| status), ..Filter::default() };
    app.blocking(move |app| {
        // One more than is shown tells whether there is another page.
        let mut games = app.store().list(&filter, after.as_deref(), limit + 1)?;
        let next = (games.len() > limit).then(|| games[limit - 1].id.clone());
        games.truncate(limit);
        reply::ok(&Page { games, next })
    })
    .await
}

pub(super) async fn summary(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
) -> Reply {
    app.blocking(move |app| {
        app.admit(&token, &id)?;
        reply::ok(&app.store().read(&id, Summary::of)?)
    })
    .await
}

pub(super) async fn tokens(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
) -> Reply {
    app.blocking(move |app| {
        app.admit(&token, &id)?.require_operator()?;
        reply::ok(&seat_tokens(app, &id)?)
    })
    .await
}

#[derive(Serialize)]
pub(super) struct SeatTokens {
    id: String,
    tokens: Vec<Option<String>>,
}

pub(super) fn seat_tokens(app: &App, id: &str) -> Result<SeatTokens, Refusal> {
    let tokens: Vec<_> = app.store().read(id, |log| {
        let seats = log.game().table().rules().seats();
        seats.map(|seat| app.config.tokens.of_seat(log, seat)).collect()
    })?;
    Ok(SeatTokens { id: id.to_owned(), tokens })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Abandonment {
    reason: Option<String>,
}

pub(super) async fn abandon(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    body: Body,
) -> Reply {
    app.blocking(move |app| {
        app.admit(&token, &id)?.require_operator()?;
        let Abandonment { reason } = body.json()?;
        reply::ok(&Stored::from(app.store().abandon(&id, &reason.unwrap_or_default())?))
    })
    .await
}

pub(super) async fn log(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
) -> Reply {
    app.blocking(move |app| {
        app.may_see(&app.admit(&token, &id)?, Cards::All)?;
        let lines = json_lines(&app.store().log(&id)?, &app.store().records()?);
        Ok(reply::typed("application/x-ndjson", lines.map_err(Refusal::internal)?))
    })
    .await
}

/// Genomes come along, as in an export, so that the bots' moves can be audited.
fn json_lines(log: &GameLog, records: &[Record]) -> io::Result<Vec<u8>> {
    let mut writer = JsonLogWriter::new(Vec::new());
    for genome in records.iter().filter(|record| record.kind() == RecordKind::Genome) {
        writer.record(genome)?;
    }
    writer.game(log)?;
    writer.finish()
}
