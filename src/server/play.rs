//! A seat's view and its moves.

use std::sync::Arc;

use axum::extract::State;
use serde_json::{Value, json};

use super::access::{Cards, Visit};
use super::app::App;
use super::reply::{self, Refusal, Reply};
use super::request::{Body, GameId, Parameters, Token, known_keys};
use crate::engine::{Legal, Phase, View};
use crate::json::read;
use crate::lang::Lang;
use crate::log::{Fault, Status};
use crate::rules::Seat;
use crate::store::{Outcome, Submission, Version};
use crate::tournament::Checkpoint;

const LANGS: [(&str, Lang); 2] = [("en", Lang::English), ("no", Lang::Norwegian)];

pub(super) async fn view(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GameId(id): GameId,
) -> Reply {
    app.blocking(move |app| {
        let visit = app.admit(&token, &id)?;
        app.may_see(&visit, Cards::InPlay)?;
        let (view, revision, head, status) = app.store.read(&id, |log| {
            let game = log.game();
            let view = visit.seat().map_or_else(|| game.spectator_view(), |seat| game.view(seat));
            (view, log.revision(), log.head(), log.status())
        })?;
        reply::ok(&json!({
            "revision": revision,
            "head": head,
            "status": status.name(),
            "visning": view,
            "lovlige": legal(&view, status),
        }))
    })
    .await
}

/// What the viewer may send now. Between rounds, any seat may go on.
fn legal(view: &View, status: Status) -> Option<Legal> {
    match view.table().phase() {
        _ if status != Status::Running || view.seat().is_none() => None,
        Phase::RoundOver => Some(Legal::Next),
        _ => view.legal(),
    }
}

pub(super) async fn act(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GameId(id): GameId,
    parameters: Parameters,
    body: Body,
) -> Reply {
    app.blocking(move |app| {
        let visit = app.admit(&token, &id)?;
        let seat = visit.seat().ok_or_else(|| Refusal::forbidden("a move needs a seat's token"))?;
        let query = parameters.among(&["lang"])?;
        let lang = query.get("lang").optional(|lang| lang.named(&LANGS))?.unwrap_or_default();
        let outcome = match submission(seat, &body.json()?) {
            Ok(submission) => app.store.submit(&id, &submission)?,
            Err(Fault::Illegal { illegal, .. }) => Outcome::Illegal(illegal),
            Err(fault) => return Err(fault.into()),
        };
        match outcome {
            Outcome::Applied(version) => acknowledge(app, &visit, "applied", version),
            Outcome::Duplicate(version) => acknowledge(app, &visit, "duplicate", version),
            Outcome::Conflict { revision } => Err(Refusal::conflict(revision)),
            Outcome::Illegal(illegal) => Err(Refusal::illegal(illegal, lang)),
        }
    })
    .await
}

fn submission(seat: Seat, body: &Value) -> Result<Submission, Fault> {
    let body = known_keys(body, &["handling", "revision", "commandId"])?;
    let revision = body.get("revision").whole(0..=u64::MAX)?;
    let command_id = body.get("commandId").string()?;
    Ok(Submission::new(seat, read::action(body.get("handling"))?, revision, command_id))
}

/// The answer to a move that is in the log, whether since now or since an earlier try.
fn acknowledge(app: &App, visit: &Visit, outcome: &str, version: Version) -> Reply {
    if visit.has_bots {
        app.bot_queue.push(&visit.id);
    }
    let mut answer =
        json!({ "outcome": outcome, "revision": version.revision, "head": version.head });
    if let Some(key) = &app.config.signing_key {
        answer["checkpoint"] =
            Checkpoint::of_game(key, &visit.id, version.revision, version.head).to_string().into();
    }
    reply::ok(&answer)
}
