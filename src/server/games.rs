//! Routes about whole games: listings, tokens and logs.

use std::io;
use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use serde::{Deserialize, Serialize};

use super::access::Cards;
use super::app::App;
use super::reply::{self, Refusal, Reply};
use super::request::{GamePath, Token, query};
use super::streams::{self, PAGE};
use super::values::{Order, PageSize, StatusName};
use crate::bots::genomes_of;
use crate::json::JsonLogWriter;
use crate::log::{Hash, RecordKind};
use crate::store::{Feed, Filter, Summary};

/// Other keys are refused, so that a misspelt filter never lists everything.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    player: Option<String>,
    status: Option<StatusName>,
    from: Option<u64>,
    before: Option<u64>,
    order: Option<Order>,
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
    let Listing { player, status, from, before, order, after, limit: PageSize(limit) } =
        query(&uri)?;
    let filter = Filter {
        player,
        status: status.map(|StatusName(status)| status),
        group: None,
        began_from: from,
        began_before: before,
        newest_first: order.is_some_and(|Order(newest)| newest),
    };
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
        let visit = app.admit(&token, &id)?;
        let mut summary = app.store().read(&id, Summary::of)?;
        if visit.seat().is_none() && app.store().withholds(&id)? {
            summary.withhold();
        }
        let mut answer = serde_json::to_value(summary).map_err(Refusal::internal)?;
        if let Some(evening) = app.club.tournament_of(&id)? {
            answer["tournament"] = evening.name().into();
        }
        reply::ok(&answer)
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
    spectator: String,
}

pub(super) fn seat_tokens(app: &App, id: &str) -> Result<SeatTokens, Refusal> {
    let all = &app.config.tokens;
    Ok(app.store().read(id, |log| SeatTokens {
        id: id.to_owned(),
        tokens: log.game().table().rules().seats().map(|seat| all.of_seat(log, seat)).collect(),
        spectator: all.of_spectators(log),
    })?)
}

pub(super) async fn log(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
) -> Reply {
    let mut download = app
        .in_turn(move |app| {
            app.may_see(&app.admit(&token, &id)?, Cards::All)?;
            Download::begin(app, id)
        })
        .await?;
    streams::in_parts(app, "application/x-ndjson", move |app, out| download.write(app, out)).await
}

/// A log as it was at one revision, on its way out as JSON Lines.
struct Download {
    id: String,
    writer: Option<JsonLogWriter<Vec<u8>>>,
    sent: u64,
    end: (u64, Hash),
    /// Keeps the game in memory meanwhile.
    _feed: Feed,
}

impl Download {
    /// Its genomes come along, as in an export, so that the bots' moves can be audited.
    fn begin(app: &App, id: String) -> Result<Download, Refusal> {
        let (_feed, genomes) =
            (app.store().follow(&id, 0)?, app.store().records_of(RecordKind::Genome)?);
        let mut writer = JsonLogWriter::new(Vec::new());
        let end = app.store().read(&id, |log| {
            genomes_of(log, &genomes).iter().try_for_each(|genome| writer.record(genome))?;
            writer.header(log).map(|()| (log.revision(), log.head()))
        })?;
        Ok(Download {
            id,
            writer: Some(writer),
            sent: 0,
            end: end.map_err(Refusal::internal)?,
            _feed,
        })
    }

    fn write(&mut self, app: &App, out: &mut Vec<u8>) -> Result<bool, Refusal> {
        let (Some(mut writer), (last, head)) = (self.writer.take(), self.end) else {
            return Ok(false);
        };
        let until = last.min(self.sent + PAGE as u64);
        let written = app.store().read(&self.id, |log| match log.head_at(last) == Some(head) {
            true => writer.entries(log, self.sent, until),
            false => Err(io::Error::other("the store was restored while a log was being sent")),
        })?;
        written.map_err(Refusal::internal)?;
        self.sent = until;
        if until == last {
            out.extend(writer.finish().map_err(Refusal::internal)?);
        } else {
            out.extend(std::mem::take(writer.get_mut()));
            self.writer = Some(writer);
        }
        Ok(until < last)
    }
}
