//! A table with real cards: one player enters a round, and another confirms or disputes it.

use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use serde::Deserialize;
use serde_json::Value;

use super::access::Caller;
use super::app::App;
use super::play::{Wording, acknowledge};
use super::reply::{Refusal, Reply};
use super::request::{Body, GamePath, Token, query};
use super::values::{Head, Whole};
use crate::club::ClubError;
use crate::json::node::Node;
use crate::json::paper;
use crate::log::{Change, Fault, GameLog, Mark};
use crate::paper::Motion;
use crate::store::{Instruction, Outcome, StoreError};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Marking {
    revision: Whole,
    head: Option<Head>,
    command_id: String,
    propose: Option<Value>,
    confirm: Option<Value>,
    dispute: Option<String>,
    write: Option<Value>,
}

pub(super) fn motion(value: &Value, log: &GameLog) -> Result<Motion, Fault> {
    paper::motion(Node::root(value).strict(), log.players().len())
}

impl Marking {
    fn mark(&self, caller: Caller, log: &GameLog) -> Result<Mark, Refusal> {
        Ok(match (caller, &self.propose, &self.confirm, &self.dispute, &self.write) {
            (Caller::Seat(seat), Some(asked), None, None, None) => {
                Mark::Propose { seat, motion: motion(asked, log)? }
            }
            (Caller::Seat(seat), None, Some(asked), None, None) => {
                Mark::Confirm { seat, motion: motion(asked, log)? }
            }
            (Caller::Seat(seat), None, None, Some(why), None) => {
                Mark::Dispute { seat, why: why.clone() }
            }
            (Caller::Operator, None, None, None, Some(row)) => {
                Mark::Write(paper::row(Node::root(row).strict(), log.players().len())?)
            }
            (Caller::Spectator, ..) => {
                return Err(Refusal::forbidden("a spectator's token only reads"));
            }
            _ => {
                return Err(Refusal::malformed(
                    r#"a seat sends one of "propose", "confirm" and "dispute", and the operator "write""#,
                ));
            }
        })
    }
}

pub(super) async fn mark(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
    body: Body,
) -> Reply {
    app.blocking(move |app| {
        let visit = app.admit(&token, &id)?;
        let lang = query::<Wording>(&uri)?.lang();
        let asked: Marking = body.json()?;
        let instruction = Instruction {
            expected_revision: Some(asked.revision.0),
            expected_head: asked.head.as_ref().map(|head| head.0),
            command_id: Some(asked.command_id.clone()),
            ..Change::Sheet(app.store().read(&id, |log| asked.mark(visit.caller, log))??).into()
        };
        match app.club.instruct(&id, &instruction) {
            Ok(Outcome::Applied(version)) => acknowledge(app, &visit, "applied", version),
            Ok(Outcome::Duplicate(version)) => acknowledge(app, &visit, "duplicate", version),
            Ok(Outcome::Conflict { revision }) => Err(Refusal::conflict(revision)),
            Ok(Outcome::Illegal(illegal)) => Err(Refusal::illegal(illegal, lang)),
            Err(ClubError::Store(StoreError::Refused(Fault::Impossible(cause)))) => {
                Err(Refusal::impossible(cause, lang))
            }
            Err(error) => Err(error.into()),
        }
    })
    .await
}
