//! Routes about whole games: listings, tokens, abandoning and logs.

use std::io;
use std::sync::Arc;

use axum::extract::State;
use serde_json::{Value, json};

use super::access::Cards;
use super::app::App;
use super::reply::{self, Refusal, Reply};
use super::request::{Body, GameId, Parameters, Token, known_keys, number};
use crate::json::JsonLogWriter;
use crate::json::node::Node;
use crate::log::{Fault, GameLog, Record, RecordKind, Status};
use crate::store::{Filter, Summary};

const DEFAULT_PAGE: usize = 100;
const LARGEST_PAGE: u64 = 1000;

pub(super) async fn list(
    State(app): State<Arc<App>>,
    Token(token): Token,
    parameters: Parameters,
) -> Reply {
    app.require_operator(&token)?;
    let query = parameters.among(&["player", "status", "after", "limit"])?;
    let statuses: Vec<_> = Status::ALL.iter().map(|&status| (status.name(), status)).collect();
    let filter = Filter {
        group: None,
        player: query.get("player").optional(Node::string)?,
        status: query.get("status").optional(|status| status.named(&statuses))?,
    };
    let after = query.get("after").optional(Node::string)?;
    let limit = query.get("limit").optional(page_size)?.unwrap_or(DEFAULT_PAGE);
    app.blocking(move |app| {
        // One more than is shown tells whether there is another page.
        let mut games = app.store.list(&filter, after.as_deref(), limit + 1)?;
        let next = (games.len() > limit).then(|| games[limit - 1].id.clone());
        games.truncate(limit);
        reply::ok(&json!({ "games": games, "next": next }))
    })
    .await
}

fn page_size(node: Node<'_>) -> Result<usize, Fault> {
    match number(node) {
        Ok(size @ 1..=LARGEST_PAGE) => Ok(size as usize),
        _ => Err(node.expected(format!("a whole number from 1 to {LARGEST_PAGE}"))),
    }
}

pub(super) async fn summary(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GameId(id): GameId,
) -> Reply {
    app.blocking(move |app| {
        app.admit(&token, &id)?;
        reply::ok(&json!(app.store.read(&id, Summary::of)?))
    })
    .await
}

pub(super) async fn tokens(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GameId(id): GameId,
) -> Reply {
    app.blocking(move |app| {
        app.admit(&token, &id)?.require_operator()?;
        reply::ok(&seat_tokens(app, &id)?)
    })
    .await
}

pub(super) fn seat_tokens(app: &App, id: &str) -> Result<Value, Refusal> {
    let tokens: Vec<_> = app.store.read(id, |log| {
        let seats = log.game().table().rules().seats();
        seats.map(|seat| app.config.tokens.of_seat(log, seat)).collect()
    })?;
    Ok(json!({ "id": id, "tokens": tokens }))
}

pub(super) async fn abandon(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GameId(id): GameId,
    body: Body,
) -> Reply {
    app.blocking(move |app| {
        app.admit(&token, &id)?.require_operator()?;
        let body = body.json()?;
        let reason = known_keys(&body, &["reason"])?.get("reason").optional(Node::string)?;
        let version = app.store.abandon(&id, &reason.unwrap_or_default())?;
        reply::ok(&json!({ "revision": version.revision, "head": version.head }))
    })
    .await
}

pub(super) async fn log(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GameId(id): GameId,
) -> Reply {
    app.blocking(move |app| {
        app.may_see(&app.admit(&token, &id)?, Cards::All)?;
        let lines = json_lines(&app.store.log(&id)?, &app.store.records()?);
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
