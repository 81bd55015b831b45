//! The parts of a request, read so that every mistake gets an error in JSON.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use futures_util::StreamExt;
use serde_json::{Map, Value};

use super::app::App;
use super::reply::Refusal;
use crate::json::node::{Node, Unambiguous};
use crate::log::Fault;

const MAX_BODY_BYTES: usize = 64 * 1024;

/// The bearer token. A missing one is empty, which is nobody's.
pub(super) struct Token(pub(super) String);

impl<S: Sync> FromRequestParts<S> for Token {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Token, Infallible> {
        let token = parts.headers.get(header::AUTHORIZATION).and_then(|value| {
            let (scheme, token) = value.to_str().ok()?.split_once(' ')?;
            scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
        });
        Ok(Token(token.unwrap_or_default().to_owned()))
    }
}

pub(super) struct GameId(pub(super) String);

impl<S: Send + Sync> FromRequestParts<S> for GameId {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<GameId, Refusal> {
        let id = Path::from_request_parts(parts, state).await;
        id.map(|Path(id)| GameId(id)).map_err(|_| Refusal::malformed("a game's id must be UTF-8"))
    }
}

/// The query string, as an object of strings.
pub(super) struct Parameters(Value);

impl<S: Sync> FromRequestParts<S> for Parameters {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Parameters, Refusal> {
        let Query(pairs): Query<Vec<(String, String)>> =
            Query::try_from_uri(&parts.uri).map_err(Refusal::malformed)?;
        let mut parameters = Map::new();
        for (name, value) in pairs {
            if parameters.insert(name.clone(), value.into()).is_some() {
                return Err(Refusal::malformed(format!("the parameter {name:?} appears twice")));
            }
        }
        Ok(Parameters(parameters.into()))
    }
}

impl Parameters {
    /// Others are refused, so that a misspelt filter never lists everything.
    pub(super) fn among(&self, known: &[&str]) -> Result<Node<'_>, Fault> {
        known_keys(&self.0, known)
    }
}

/// A whole number that is given as text.
pub(super) fn number(node: Node<'_>) -> Result<u64, Fault> {
    node.text()?.parse().map_err(|_| node.expected("a whole number, 0 or more"))
}

pub(super) fn known_keys<'a>(object: &'a Value, known: &[&str]) -> Result<Node<'a>, Fault> {
    let node = Node::root(object).strict();
    node.expect_keys(known).map(|()| node)
}

/// A body that came within the limits of size and time.
pub(super) struct Body(Vec<u8>);

impl FromRequest<Arc<App>> for Body {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Body, Refusal> {
        let too_large =
            || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "too-large", "a body may have 64 KiB");
        if request.body().size_hint().lower() > MAX_BODY_BYTES as u64 {
            return Err(too_large());
        }
        let mut chunks = request.into_body().into_data_stream();
        let read = async {
            let mut bytes = Vec::new();
            while let Some(chunk) = chunks.next().await {
                let chunk: Bytes = chunk.map_err(Refusal::malformed)?;
                if bytes.len() + chunk.len() > MAX_BODY_BYTES {
                    return Err(too_large());
                }
                bytes.extend_from_slice(&chunk);
            }
            Ok(Body(bytes))
        };
        tokio::time::timeout(app.config.client_timeout, read).await.unwrap_or_else(|_| {
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "timeout", "the body came too slowly"))
        })
    }
}

impl Body {
    /// An empty body reads as `{}`.
    pub(super) fn json(&self) -> Result<Value, Refusal> {
        if self.0.is_empty() {
            return Ok(Map::new().into());
        }
        serde_json::from_slice(&self.0)
            .map(|Unambiguous(value)| value)
            .map_err(|error| Refusal::malformed(format!("the body is not valid JSON: {error}")))
    }
}
