//! A seat's view and its moves.

use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use serde::{Deserialize, Serialize};

use super::access::{Caller, Cards, Visit};
use super::app::App;
use super::reply::{self, Refusal, Reply, Stored};
use super::request::{Body, GamePath, Token, query};
use super::values::{Handling, Head, LangCode, Whole};
use crate::engine::{Legal, View};
use crate::lang::Lang;
use crate::log::clock::Wait;
use crate::log::{Clock, GameLog, Hash, Waiting};
use crate::paper::Sheet;
use crate::rules::Seat;
use crate::store::{Outcome, Submission, Version};
use crate::tournament::Checkpoint;

#[derive(Serialize)]
pub(super) struct Seen {
    pub(super) revision: u64,
    pub(super) head: Hash,
    status: &'static str,
    visning: View,
    /// What the viewer may send now.
    lovlige: Option<Legal>,
    deadline: Option<u64>,
    clock: Option<ClockFace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<Sheet>,
    #[serde(skip)]
    wait: Option<Wait>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClockFace {
    /// The server's time, since a phone's may be wrong.
    now: u64,
    move_ms: u32,
    banks_ms: Vec<u32>,
    paused: bool,
}

impl Seen {
    pub(super) fn of(log: &GameLog, seat: Option<Seat>, now: u64) -> Seen {
        let visning = log.view(seat);
        let lovlige = match log.waiting_for() {
            Waiting::NextRound { .. } => seat.map(|_| Legal::Next),
            _ => visning.legal(),
        };
        let face = |(clock, banks): (&Clock, &[u32])| ClockFace {
            now,
            move_ms: clock.move_ms,
            banks_ms: banks.to_vec(),
            paused: log.is_paused(),
        };
        Seen {
            revision: log.revision(),
            head: log.head(),
            status: log.status().name(),
            visning,
            lovlige,
            deadline: None,
            clock: log.clock().zip(log.banks_ms()).map(face),
            sheet: log.sheet().cloned(),
            wait: log.timed_wait(),
        }
    }

    /// It may ask the store, so no game may be locked meanwhile.
    pub(super) fn with_deadline(mut self, app: &App) -> Result<Seen, Refusal> {
        if let Some(wait) = self.wait {
            app.restart_clocks_after_outage()?;
            self.deadline = Some(app.club.deadline_of(wait)?);
        }
        Ok(self)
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
        let seen = app.store().read(&id, |log| Seen::of(log, visit.seat(), app.club.now()))?;
        reply::ok(&seen.with_deadline(app)?)
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wording {
    lang: Option<LangCode>,
}

impl Wording {
    pub(super) fn lang(self) -> Lang {
        self.lang.map(|LangCode(lang)| lang).unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Move {
    revision: Whole,
    head: Option<Head>,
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
        let lang = query::<Wording>(&uri)?.lang();
        let Move { revision: Whole(revision), head, command_id, handling: Handling(action) } =
            body.json()?;
        let outcome = match action {
            Ok(action) => {
                app.restart_clocks_after_outage()?;
                let expected_head = head.map(|Head(head)| head);
                app.club.submit(
                    &id,
                    &Submission {
                        expected_head,
                        ..Submission::new(seat, action, revision, command_id)
                    },
                )?
            }
            Err(illegal) => Outcome::Illegal(illegal),
        };
        match outcome {
            Outcome::Applied(version) => {
                app.metrics.moved("person");
                acknowledge(app, &visit, "applied", version)
            }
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
pub(super) fn acknowledge(
    app: &App,
    visit: &Visit,
    outcome: &'static str,
    version: Version,
) -> Reply {
    if visit.needs_club {
        app.agenda.push(&visit.id);
    }
    let sign =
        |key| Checkpoint::of_game(key, &visit.id, version.revision, version.head).to_string();
    let checkpoint = app.config.signing_key.as_ref().map(sign);
    reply::ok(&Acknowledgement { outcome, version: version.into(), checkpoint })
}

#[derive(Serialize)]
struct Resumption {
    resumed: bool,
}

/// Any player may start a paused table, since it may be waiting for another who is still away.
pub(super) async fn resume(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
) -> Reply {
    app.blocking(move |app| {
        if app.admit(&token, &id)?.caller == Caller::Spectator {
            return Err(Refusal::forbidden("a spectator's token only reads"));
        }
        let resumed = app.club.resume(&id)?.is_some();
        app.agenda.push(&id);
        reply::ok(&Resumption { resumed })
    })
    .await
}
