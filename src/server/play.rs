//! A seat's view and its moves.

use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use serde::{Deserialize, Serialize};

use super::access::{Cards, Visit};
use super::app::App;
use super::reply::{self, Refusal, Reply, Stored};
use super::request::{Body, GamePath, Token, query};
use super::values::{Handling, LangCode, Whole};
use crate::engine::{Legal, View};
use crate::log::{GameLog, Hash, Waiting};
use crate::rules::Seat;
use crate::store::{Outcome, Submission, Version};
use crate::tournament::Checkpoint;

#[derive(Serialize)]
struct Seen {
    revision: u64,
    head: Hash,
    status: &'static str,
    visning: View,
    /// What the viewer may send now.
    lovlige: Option<Legal>,
}

impl Seen {
    fn of(log: &GameLog, seat: Option<Seat>) -> Seen {
        let visning = log.view(seat);
        let lovlige = match log.waiting_for() {
            Waiting::NextRound { .. } => seat.map(|_| Legal::Next),
            _ => visning.legal(),
        };
        Seen {
            revision: log.revision(),
            head: log.head(),
            status: log.status().name(),
            visning,
            lovlige,
        }
    }
}

pub(super) async fn view(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
) -> Reply {
    app.blocking(move |app| {
        let visit = app.admit(&token, &id)?;
        app.may_see(&visit, Cards::InPlay)?;
        reply::ok(&app.store().read(&id, |log| Seen::of(log, visit.seat()))?)
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wording {
    lang: Option<LangCode>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Move {
    revision: Whole,
    command_id: String,
    handling: Handling,
}

pub(super) async fn act(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
    body: Body,
) -> Reply {
    app.blocking(move |app| {
        let visit = app.admit(&token, &id)?;
        let seat = visit.seat().ok_or_else(|| Refusal::forbidden("a move needs a seat's token"))?;
        let lang = query::<Wording>(&uri)?.lang.map(|LangCode(lang)| lang).unwrap_or_default();
        let Move { revision: Whole(revision), command_id, handling: Handling(action) } =
            body.json()?;
        let outcome = match action {
            Ok(action) => {
                app.store().submit(&id, &Submission::new(seat, action, revision, command_id))?
            }
            Err(illegal) => Outcome::Illegal(illegal),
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

#[derive(Serialize)]
struct Acknowledgement {
    outcome: &'static str,
    #[serde(flatten)]
    version: Stored,
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoint: Option<String>,
}

/// The answer to a move that is in the log, whether since now or since an earlier try.
fn acknowledge(app: &App, visit: &Visit, outcome: &'static str, version: Version) -> Reply {
    if visit.has_bots {
        app.bot_queue.push(&visit.id);
    }
    let sign =
        |key| Checkpoint::of_game(key, &visit.id, version.revision, version.head).to_string();
    let checkpoint = app.config.signing_key.as_ref().map(sign);
    reply::ok(&Acknowledgement { outcome, version: version.into(), checkpoint })
}
