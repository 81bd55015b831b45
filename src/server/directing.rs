//! What the operator does to a game: seats, tokens, rulings and its end.

use std::sync::Arc;

use axum::extract::{Path, State};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::app::App;
use super::new_game::named_bot;
use super::reply::{self, Refusal, Reply, Stored};
use super::request::{Body, GamePath, Token};
use super::sheets::motion;
use super::values::{BotName, Head, Whole};
use crate::club::wording::Wording;
use crate::lang::Lang;
use crate::log::{Change, Player};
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

body!(Seating { name: Option<String>, bot: Option<BotName>, by: Option<String>, why: Option<String> });
body!(Revocation {});
body!(Abandonment { reason: Option<String> });
body!(Judgement { by: String, why: String, adjust: Option<Points>, seat: Option<Seat>, player: Option<String>, void: Option<bool>, absent: Option<bool>, end: Option<bool>, undo: Option<Whole>, paper: Option<bool>, round: Option<Value>, evidence: Option<String> });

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
    app.boards.forget();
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
        let Seating { name, bot, by, why, .. } = &seating;
        let bot_name = bot.as_ref().and_then(|BotName(name)| name.as_deref());
        if name.is_none() && bot_name.is_none() {
            return Err(Refusal::malformed("say who is to sit there, with name or bot"));
        }
        let bot = bot_name.map(|name| named_bot(app, name, "bot")).transpose()?;
        let (player, change) = if by.is_some() || why.is_some() {
            let player = app.club.substitute(id, seat, name.as_deref(), bot.as_ref())?;
            let [by, why] = [by, why].map(|text| text.clone().unwrap_or_default());
            (player.clone(), Change::Substitute { seat, player, by, why })
        } else {
            let bot = bot.map(|bot| app.club.enlist_in(id, &bot)).transpose()?;
            let player = Player { name: name.clone(), ..bot.unwrap_or_default() };
            (player.clone(), Change::Player { seat, player })
        };
        let done = carry_out(app, id, &seating.instruction(change))?;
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
        let [absent, void, end, paper] =
            [asked.absent, asked.void, asked.end, asked.paper].map(Option::unwrap_or_default);
        let ruling = app.store().read(id, |log| {
            let wording = Wording {
                adjust: asked.adjust,
                absent,
                void,
                end,
                paper,
                undo: asked.undo.as_ref().map(|revision| revision.0),
                round: asked.round.as_ref().map(|round| motion(round, log)).transpose()?,
                seat: asked.seat,
                player: asked.player.clone(),
                by: asked.by.clone(),
                why: asked.why.clone(),
                evidence: asked.evidence.clone(),
            };
            wording.ruling(log, Lang::English)
        })??;
        carry_out(app, id, &asked.instruction(Change::Ruling(ruling)))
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
