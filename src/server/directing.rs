//! What the operator does to a game: seats, tokens, rulings and its end.

use std::sync::Arc;

use axum::extract::{Path, State};
use serde::{Deserialize, Serialize};

use super::app::App;
use super::new_game::Wish;
use super::reply::{self, Refusal, Reply, Stored};
use super::request::{Body, GamePath, Token};
use super::values::{BotName, Head, Whole};
use crate::lang::Lang;
use crate::log::{Change, Ruling, Verdict};
use crate::rules::{Points, Seat};
use crate::store::{Instruction, Outcome};

/// Defines a body that also has the keys which make a request safe to repeat. serde cannot both
/// flatten a struct and refuse unknown keys.
macro_rules! body {
    ($name:ident { $($field:ident: $type:ty),* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "camelCase")]
        struct $name {
            $($field: $type,)*
            revision: Option<Whole>,
            head: Option<Head>,
            command_id: Option<String>,
        }

        impl $name {
            fn instruction(&self, change: Change) -> Instruction {
                Instruction {
                    expected_revision: self.revision.as_ref().map(|revision| revision.0),
                    expected_head: self.head.as_ref().map(|head| head.0),
                    command_id: self.command_id.clone(),
                    ..change.into()
                }
            }
        }
    };
}

body!(Seating { name: Option<String>, bot: Option<BotName> });
body!(Revocation {});
body!(Abandonment { reason: Option<String> });
body!(Judgement { by: String, why: String, adjust: Option<Points>, seat: Option<Seat>, player: Option<String>, void: Option<bool> });

#[derive(Serialize)]
struct Done {
    outcome: &'static str,
    #[serde(flatten)]
    version: Stored,
    /// Only where a token is at stake. A bot has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<Option<String>>,
}

fn carry_out(app: &App, id: &str, instruction: &Instruction) -> Result<Done, Refusal> {
    let (outcome, version) = match app.club.instruct(id, instruction)? {
        Outcome::Applied(version) => ("applied", version),
        Outcome::Duplicate(version) => ("duplicate", version),
        Outcome::Conflict { revision } => return Err(Refusal::conflict(revision)),
        Outcome::Illegal(illegal) => return Err(Refusal::illegal(illegal, Lang::English)),
    };
    app.agenda.push(id);
    Ok(Done { outcome, version: version.into(), token: None })
}

/// Runs the operator's request to a game.
async fn as_operator(
    app: Arc<App>,
    token: String,
    id: String,
    work: impl FnOnce(&App, &str) -> Result<Done, Refusal> + Send + 'static,
) -> Reply {
    app.blocking(move |app| {
        app.admit(&token, &id)?.require_operator()?;
        reply::ok(&work(app, &id)?)
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct SeatPath {
    n: String,
}

impl SeatPath {
    fn seat(&self) -> Result<Seat, Refusal> {
        self.n
            .parse()
            .ok()
            .and_then(Seat::new)
            .ok_or_else(|| Refusal::malformed("seats are numbered from 0 to 5"))
    }
}

pub(super) async fn seat(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    Path(path): Path<SeatPath>,
    body: Body,
) -> Reply {
    as_operator(app, token, id, move |app, id| {
        let (seat, seating): (_, Seating) = (path.seat()?, body.json()?);
        let player =
            Wish { name: seating.name.clone(), bot: seating.bot.clone() }.grant(app, "bot")?;
        if player == Default::default() {
            return Err(Refusal::malformed("say who is to sit there, with name or bot"));
        }
        let done = carry_out(
            app,
            id,
            &seating.instruction(Change::Player { seat, player: player.clone() }),
        )?;
        // After a repeated request, the seat may be a later player's.
        let token = app.store().read(id, |log| {
            app.config.tokens.of_seat(log, seat).filter(|_| log.players()[seat.index()] == player)
        })?;
        Ok(Done { token: Some(token), ..done })
    })
    .await
}

pub(super) async fn revoke_seat(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    Path(path): Path<SeatPath>,
    body: Body,
) -> Reply {
    as_operator(app, token, id, move |app, id| revoke(app, id, Some(path.seat()?), &body)).await
}

pub(super) async fn revoke_spectators(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    body: Body,
) -> Reply {
    as_operator(app, token, id, move |app, id| revoke(app, id, None, &body)).await
}

fn revoke(app: &App, id: &str, seat: Option<Seat>, body: &Body) -> Result<Done, Refusal> {
    let done =
        carry_out(app, id, &body.json::<Revocation>()?.instruction(Change::Revoke { seat }))?;
    let tokens = &app.config.tokens;
    let token = app.store().read(id, |log| {
        seat.map_or_else(|| Some(tokens.of_spectators(log)), |seat| tokens.of_seat(log, seat))
    })?;
    Ok(Done { token: Some(token), ..done })
}

pub(super) async fn rule(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    body: Body,
) -> Reply {
    as_operator(app, token, id, move |app, id| {
        let asked: Judgement = body.json()?;
        let verdict = match (asked.adjust, asked.seat, &asked.player, asked.void.unwrap_or(false)) {
            (Some(points), Some(seat), None, false) => Verdict::Adjust { seat, points },
            (Some(points), None, Some(name), false) => Verdict::Adjust {
                seat: app.store().read(id, |log| log.seat_named(name, Lang::English))??,
                points,
            },
            (None, None, None, true) => Verdict::Void,
            _ => {
                return Err(Refusal::malformed(
                    r#"a ruling has "adjust" with "seat" or "player", or else "void":true"#,
                ));
            }
        };
        carry_out(
            app,
            id,
            &asked.instruction(Change::Ruling(Ruling::new(verdict, &asked.by, &asked.why))),
        )
    })
    .await
}

pub(super) async fn abandon(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    body: Body,
) -> Reply {
    as_operator(app, token, id, move |app, id| {
        let asked: Abandonment = body.json()?;
        carry_out(
            app,
            id,
            &asked
                .instruction(Change::Abandon { reason: asked.reason.clone().unwrap_or_default() }),
        )
    })
    .await
}
