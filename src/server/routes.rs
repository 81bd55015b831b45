//! The table of routes, and those about the server itself.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post, put};
use serde::Serialize;
use tower_http::limit::RequestBodyLimitLayer;

use super::app::App;
use super::reply::{self, JSON, Refusal, Reply};
use super::request::Token;
use super::{
    board, directing, events, feed, games, metrics, new_game, pages, play, room, sheets, tables,
    tournaments,
};

const MAX_BODY_BYTES: usize = 64 << 10;
const MAX_ROSTER_BYTES: usize = 2 << 20;
const OPENAPI: &str = include_str!("../../schemas/openapi.json");
/// The OpenAPI file refers to this one by a relative address.
const DEFINITIONS: &str = include_str!("../../schemas/amerikaner.schema.json");

pub(super) fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/", get(pages::app))
        .route("/report", get(pages::report))
        .route("/assets/{file}", get(pages::asset))
        .route("/room", get(room::show))
        .route("/qr", post(room::codes))
        .route("/health", get(health))
        .route("/openapi.json", get(async || reply::typed(JSON, OPENAPI)))
        .route("/amerikaner.schema.json", get(async || reply::typed(JSON, DEFINITIONS)))
        .route("/metrics", get(measure))
        .route("/feed", get(feed::page))
        .route("/feed/stream", get(feed::stream))
        .route("/games", get(games::list))
        .route("/games", post(new_game::create))
        .route("/games/{id}", get(games::summary))
        .route("/games/{id}/tokens", get(games::tokens))
        .route("/games/{id}/seats/{n}", put(directing::seat))
        .route("/games/{id}/seats/{n}/revoke", post(directing::revoke_seat))
        .route("/games/{id}/spectators/revoke", post(directing::revoke_spectators))
        .route("/games/{id}/rulings", post(directing::rule))
        .route("/games/{id}/abandon", post(directing::abandon))
        .route("/games/{id}/resume", post(play::resume))
        .route("/games/{id}/log", get(games::log))
        .route("/games/{id}/view", get(play::view))
        .route("/games/{id}/actions", post(play::act))
        .route("/games/{id}/sheet", post(sheets::mark))
        .route("/games/{id}/events", get(events::scan))
        .route("/games/{id}/stream", get(events::stream))
        .route("/games/{id}/scene", get(tables::scene))
        .route("/games/{id}/call", post(tables::call))
        .route("/games/{id}/again", post(tables::again))
        .route("/games/{id}/decisions", get(tables::decisions))
        .route("/games/{id}/report", get(tables::report))
        .route("/tournaments", get(tournaments::list))
        .route("/tournaments", post(tournaments::open))
        .route("/tournaments/{id}", get(tournaments::show))
        .route("/tournaments/{id}/check-in", post(tournaments::check_in))
        .route("/tournaments/{id}/withdraw", post(tournaments::withdraw))
        .route("/tournaments/{id}/roll-call", post(tournaments::roll_call))
        .route("/tournaments/{id}/draw", post(tournaments::draw))
        .route("/tournaments/{id}/close", post(tournaments::close))
        .route("/tournaments/{id}/standings", get(tournaments::standings))
        .route("/tournaments/{id}/log", get(tournaments::log))
        .route("/tournaments/{id}/board", get(board::show))
        .route("/tournaments/{id}/links", get(tournaments::links))
        .route("/tournaments/{id}/new-link", post(tournaments::new_link))
        .route("/tournaments/{id}/timer", post(tournaments::timer))
        .route("/tournaments/{id}/sheets", get(tournaments::sheets))
        .route("/season", get(tournaments::season))
        .fallback(async || Refusal::no_such_route())
        // A layer covers only the routes above it.
        .layer(RequestBodyLimitLayer::new(MAX_BODY_BYTES))
        .route(
            "/tournaments/{id}/roster",
            post(tournaments::roster).layer(RequestBodyLimitLayer::new(MAX_ROSTER_BYTES)),
        )
        .method_not_allowed_fallback(async || {
            let message = "the Allow header lists this route's methods";
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong-method", message)
        })
        .with_state(app)
}

#[derive(Serialize)]
struct Health {
    status: &'static str,
    /// Whether the older part of the store is still being read through.
    checking: bool,
}

async fn health(State(app): State<Arc<App>>) -> Reply {
    // The failure was reported when it happened, and a probe would repeat it without end.
    app.blocking(|app| app.store().health().map_err(|_| Refusal::unavailable())).await?;
    let condition = app.store().condition();
    if !condition.problems.is_empty() {
        let message = "the store is damaged, or cannot keep its second copy; the server has told its operator how";
        return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "damaged", message));
    }
    reply::ok(&Health { status: "ok", checking: condition.is_checking })
}

async fn measure(State(app): State<Arc<App>>, Token(token): Token) -> Reply {
    app.require_operator(&token)?;
    Ok(reply::typed(metrics::CONTENT_TYPE, app.metrics.text(&app.store().condition())))
}
