//! The table of routes, and those that need no token.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::Serialize;
use tower_http::limit::RequestBodyLimitLayer;

use super::app::App;
use super::reply::{self, JSON, Refusal, Reply};
use super::{events, games, new_game, play};

const MAX_BODY_BYTES: usize = 64 * 1024;
const OPENAPI: &str = include_str!("../../schemas/openapi.json");
/// The OpenAPI file refers to this one by a relative address.
const DEFINITIONS: &str = include_str!("../../schemas/amerikaner.schema.json");

pub(super) fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/health", get(health))
        .route("/openapi.json", get(async || reply::typed(JSON, OPENAPI)))
        .route("/amerikaner.schema.json", get(async || reply::typed(JSON, DEFINITIONS)))
        .route("/games", get(games::list))
        .route("/games", post(new_game::create))
        .route("/games/{id}", get(games::summary))
        .route("/games/{id}/tokens", get(games::tokens))
        .route("/games/{id}/abandon", post(games::abandon))
        .route("/games/{id}/log", get(games::log))
        .route("/games/{id}/view", get(play::view))
        .route("/games/{id}/actions", post(play::act))
        .route("/games/{id}/events", get(events::scan))
        .route("/games/{id}/stream", get(events::stream))
        .fallback(async || {
            Refusal::new(StatusCode::NOT_FOUND, "no-such-route", "/openapi.json lists the routes")
        })
        .method_not_allowed_fallback(async || {
            let message = "the Allow header lists this route's methods";
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong-method", message)
        })
        .layer(RequestBodyLimitLayer::new(MAX_BODY_BYTES))
        .layer(map_response(too_large_in_json))
        .with_state(app)
}

/// The layer that refuses a large body says so in plain text.
async fn too_large_in_json(response: Response) -> Response {
    match response.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::too_large().into_response(),
        _ => response,
    }
}

#[derive(Serialize)]
struct Health {
    status: &'static str,
}

async fn health(State(app): State<Arc<App>>) -> Reply {
    // The failure was reported when it happened, and a probe would repeat it without end.
    app.blocking(|app| app.store().health().map_err(|_| Refusal::unavailable())).await?;
    reply::ok(&Health { status: "ok" })
}
