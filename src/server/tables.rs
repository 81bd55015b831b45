//! What the page of one table asks for.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use axum::extract::State;
use axum::http::Uri;
use serde::Deserialize;
use serde_json::{Value, json};

use super::access::{Caller, Cards};
use super::app::App;
use super::play::{Seen, Wording};
use super::reply::{self, JSON, Refusal, Reply};
use super::request::{Body, GamePath, Token, query};
use super::values::{Head, LangCode};
use crate::log::{LogWriter, RecordKind, Status};
use crate::tournament::Checkpoint;
use crate::verify::{Audit, Options, Source};
use crate::web::{ReportOptions, report_data, scene};

/// Short, so that a phone soon knows a dead line from a quiet table.
const LONGEST_WAIT: Duration = Duration::from_secs(8);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Waiting {
    since: Option<u64>,
    head: Option<Head>,
    lang: Option<LangCode>,
}

/// It answers at once if the game has moved on, and otherwise waits for that.
pub(super) async fn scene(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
) -> Reply {
    let (own_token, own_id) = (token.clone(), id.clone());
    let begin = move |app: &App| {
        app.may_see(&app.admit(&own_token, &own_id)?, Cards::InPlay)?;
        let Waiting { since, head, lang } = query(&uri)?;
        let (known, revision) = app.store().read(&own_id, |log| {
            (
                since.filter(|&since| {
                    log.head_at(since).is_some_and(|own| head.is_none_or(|Head(head)| head == own))
                }),
                log.revision(),
            )
        })?;
        let mut feed =
            (known == Some(revision)).then(|| app.store().follow(&own_id, revision)).transpose()?;
        let is_quiet =
            feed.as_mut().map(|feed| feed.page(1)).transpose()?.is_some_and(|news| news.is_empty());
        Ok((known, feed.filter(|_| is_quiet), lang.map(|LangCode(lang)| lang).unwrap_or_default()))
    };
    let (since, feed, lang) = app.in_turn(begin).await?;
    if let Some(feed) = &feed {
        tokio::select! {
            () = app.stopping() => return Err(Refusal::unavailable()),
            _ = tokio::time::timeout(LONGEST_WAIT, feed.changed()) => {}
        }
    }
    app.in_turn(move |app| {
        drop(feed);
        // The token may have been revoked meanwhile.
        let visit = app.admit(&token, &id)?;
        app.may_see(&visit, Cards::InPlay)?;
        let (mut answer, seen, is_drawn) = app.store().read(&id, |log| {
            let since = since.filter(|&since| since <= log.revision());
            (
                scene::scene(log, visit.seat(), since, lang),
                Seen::of(log, visit.seat(), app.club.now()),
                log.header().commitment().is_some(),
            )
        })?;
        let sign = |_| {
            Ok::<_, Refusal>(
                Checkpoint::of_game(&*app.club.signing_key()?, &id, seen.revision, seen.head)
                    .to_string(),
            )
        };
        answer.insert("checkpoint".into(), json!(visit.seat().map(sign).transpose()?));
        answer.insert("now".into(), json!(seen.with_deadline(app)?));
        answer.insert("isDrawn".into(), is_drawn.into());
        answer.insert("isCalling".into(), app.is_calling(&id).into());
        Ok(reply::typed(JSON, Value::Object(answer).to_string()))
    })
    .await
}

impl App {
    pub(super) fn is_calling(&self, game: &str) -> bool {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner).contains(game)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Call {
    calling: bool,
}

/// A raised hand is no part of the game, so it is not stored.
pub(super) async fn call(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    body: Body,
) -> Reply {
    app.blocking(move |app| {
        if app.admit(&token, &id)?.caller == Caller::Spectator {
            return Err(Refusal::forbidden("a spectator's token only reads"));
        }
        let Call { calling } = body.json()?;
        let mut calls = app.calls.lock().unwrap_or_else(PoisonError::into_inner);
        _ = if calling { calls.insert(id) } else { calls.remove(&id) };
        reply::ok(&json!({ "calling": calling }))
    })
    .await
}

pub(super) async fn again(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
) -> Reply {
    app.blocking(move |app| {
        let visit = app.admit(&token, &id)?;
        let seat = visit.seat().ok_or_else(|| Refusal::forbidden("only a player of the game can ask for another"))?;
        let (next, player) = (app.club.play_again(&id)?, app.store().read(&id, |log| log.players()[seat.index()].clone())?);
        app.agenda.push(&next);
        // An old link must not open a seat that has since got a new player, or a new token.
        let token = app.store().read(&next, |log| {
            app.config.tokens.of_seat(log, seat).filter(|_| log.players()[seat.index()] == player && log.revocations(Some(seat)) == 0)
        })?;
        reply::ok(&json!({ "id": next, "token": token.ok_or_else(|| Refusal::forbidden("the seat in the next game is another's now"))? }))
    })
    .await
}

pub(super) async fn decisions(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
) -> Reply {
    app.in_turn(move |app| {
        app.admit(&token, &id)?;
        let lang = query::<Wording>(&uri)?.lang();
        reply::ok(
            &json!({ "decisions": app.store().read(&id, |log| scene::decisions(log, lang))? }),
        )
    })
    .await
}

/// The data of a game's report. Not even the operator gets it while the cards are in play.
pub(super) async fn report(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
) -> Reply {
    let (own_id, own_app) = (id.clone(), app.clone());
    let check = move |app: &App| {
        let visit = app.admit(&token, &own_id)?;
        app.may_see(&visit, Cards::All)?;
        match visit.status == Status::Running || app.club.may_resume(&own_id)? {
            true => Err(Refusal::forbidden(
                "a report shows every hand, so it waits until the game is over for good",
            )),
            false => Ok(query::<Wording>(&uri)?.lang()),
        }
    };
    let lang = app.in_turn(check).await?;
    // One at a time, since each solves a whole game.
    let _turn = own_app.reports.acquire().await;
    app.blocking(move |app| {
        let (log, genomes) = (app.store().log(&id)?, app.store().records_of(RecordKind::Genome)?);
        let file = LogWriter::new(Vec::new())
            .and_then(|mut writer| writer.game(&log).and_then(|()| writer.finish()))
            .map_err(Refusal::internal)?;
        // This server made the bots' moves itself, and a report must be quick.
        let mut audit = Audit::new(Options { no_bots: true, ..Options::default() });
        audit.check(Source::reader("game.amlog", &file[..]), |_| {});
        Ok(reply::typed(
            JSON,
            report_data(
                &log,
                &genomes,
                &audit.finish(),
                None,
                &ReportOptions { lang, ..ReportOptions::default() },
            ),
        ))
    })
    .await
}
