//! How the room finds the server: its address, and links as QR codes.

use std::sync::Arc;

use axum::extract::State;
use qrcode::{EcLevel, QrCode};
use serde::Deserialize;
use serde_json::json;

use super::app::App;
use super::reply::{self, Refusal, Reply};
use super::request::{Body, Token};

pub(super) async fn show(State(app): State<Arc<App>>, Token(token): Token) -> Reply {
    app.require_operator(&token)?;
    reply::ok(&json!({ "address": app.config.room_address }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Links {
    links: Vec<String>,
}

/// Each code is its rows, with `#` for a dark square.
pub(super) async fn codes(State(app): State<Arc<App>>, Token(token): Token, body: Body) -> Reply {
    app.require_operator(&token)?;
    app.in_turn(move |_| {
        let Links { links } = body.json()?;
        if links.len() > 100 {
            return Err(Refusal::malformed("links: at most 100 at a time"));
        }
        let rows =
            |link: &String| {
                let code = QrCode::with_error_correction_level(link, EcLevel::L)
                    .map_err(|error| Refusal::malformed(format!("links: {error}")))?;
                Ok(Vec::from_iter(code.to_colors().chunks(code.width()).map(|row| {
                    String::from_iter(row.iter().map(|square| square.select('#', ' ')))
                })))
            };
        reply::ok(&json!({ "codes": links.iter().map(rows).collect::<Result<Vec<_>, Refusal>>()? }))
    })
    .await
}
