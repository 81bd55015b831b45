//! The routes about the server itself.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::app::App;
use super::call::Token;
use super::metrics::CONTENT_TYPE;
use super::reply::{self, JSON, Reply, Respond};
use crate::club::Refusal;
use crate::club::access::Need;
use crate::club::subject::Scope;
use crate::json::answers;

answers! {
    Health {
        /// Always `ok`.
        status: &'static str,
        /// Whether the older part of the store is still being read through.
        checking: bool,
    }
}

pub(super) async fn openapi() -> Response {
    reply::typed(JSON, include_str!("../../schemas/openapi.json"))
}

pub(super) async fn definitions() -> Response {
    reply::typed(JSON, include_str!("../../schemas/amerikaner.schema.json"))
}

pub(super) async fn health(State(app): State<Arc<App>>) -> Reply {
    // The failure was reported when it happened, and a probe would repeat it without end.
    app.blocking(|app| app.store().health().map_err(|_| reply::unavailable())).await?;
    let condition = app.store().condition();
    match condition.problems.is_empty() {
        true => {
            Ok(Health { status: "ok", checking: condition.is_checking }.respond(StatusCode::OK))
        }
        false => Err(Refusal::Damaged),
    }
}

pub(super) async fn metrics(State(app): State<Arc<App>>, Token(token): Token) -> Reply {
    app.blocking(move |app| {
        app.club.identify(&token, Scope::Club)?.may(Need::Read, Scope::Club)?;
        Ok(reply::typed(CONTENT_TYPE, app.metrics.text(&app.store().condition())))
    })
    .await
}
