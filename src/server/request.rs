//! The parts of a request, read so that every mistake gets an error in JSON.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::app::App;
use super::reply::Refusal;
use crate::json::node::Unambiguous;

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

/// The `{id}` of a route. A router that this one is nested in may have parameters of its own.
#[derive(Deserialize)]
pub(super) struct GamePath {
    pub(super) id: String,
}

impl<S: Send + Sync> FromRequestParts<S> for GamePath {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<GamePath, Refusal> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(path)| path)
            .map_err(|_| Refusal::malformed("an id in the path must be UTF-8"))
    }
}

/// The query string. Like a body it is read late, so that a stranger gets 401 whatever he sends.
pub(super) fn query<T: DeserializeOwned>(uri: &Uri) -> Result<T, Refusal> {
    Query::try_from_uri(uri).map(|Query(query)| query).map_err(unreadable)
}

/// A body that came within the limits of size and time.
pub(super) struct Body(Bytes);

impl FromRequest<Arc<App>> for Body {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Body, Refusal> {
        match tokio::time::timeout(app.config.client_timeout, Bytes::from_request(request, app))
            .await
        {
            Ok(Ok(bytes)) => Ok(Body(bytes)),
            Ok(Err(refused)) if refused.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(Refusal::too_large())
            }
            Ok(Err(broken)) => Err(Refusal::malformed(broken)),
            Err(_) => Err(Refusal::new(
                StatusCode::REQUEST_TIMEOUT,
                "timeout",
                "the body came too slowly",
            )),
        }
    }
}

impl Body {
    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// An empty body reads as `{}`.
    pub(super) fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let value = match serde_json::from_slice(&self.0) {
            _ if self.0.is_empty() => Map::new().into(),
            Ok(Unambiguous(object @ Value::Object(_))) => object,
            Ok(_) => return Err(Refusal::malformed("expected an object")),
            Err(error) => {
                return Err(Refusal::malformed(format!("the body is not valid JSON: {error}")));
            }
        };
        serde_path_to_error::deserialize(value).map_err(unreadable)
    }
}

/// In the words of the manual, which calls a field a key.
fn unreadable(error: impl ToString) -> Refusal {
    Refusal::malformed(error.to_string().replacen(" field `", " key `", 1))
}
