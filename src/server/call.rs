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
use crate::club::Refusal;
use crate::club::subject::{GameId, TokenId, TournamentName};
use crate::json::node::Unambiguous;
use crate::rules::Seat;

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

/// The `{id}` and `{n}` of a route. A router that this one is nested in may have parameters of its own.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct PathValues {
    pub(crate) id: String,
    pub(crate) n: String,
}

impl<S: Send + Sync> FromRequestParts<S> for PathValues {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<PathValues, Refusal> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(path)| path)
            .map_err(|_| Refusal::malformed("an id in the path must be UTF-8"))
    }
}

/// What a request is about, as a path has it.
pub(crate) trait InPath: Sized {
    fn read(path: PathValues) -> Result<Self, Refusal>;

    #[cfg(feature = "cli")]
    fn values(&self) -> PathValues;
}

macro_rules! in_path {
    ($($type:ty: |$path:pat_param| $read:expr, |$about:pat_param| ($id:expr, $n:expr);)*) => {$(
        impl InPath for $type {
            fn read($path: PathValues) -> Result<Self, Refusal> {
                Ok($read)
            }

            #[cfg(feature = "cli")]
            fn values(&self) -> PathValues {
                let $about = self;
                PathValues { id: $id.to_string(), n: $n.to_string() }
            }
        }
    )*};
}

in_path! {
    (): |_| (), |_| ("", "");
    GameId: |path| GameId(path.id), |id| (id, "");
    TournamentName: |path| TournamentName(path.id), |name| (name, "");
    TokenId: |path| TokenId(path.id), |id| (id, "");
    (GameId, Seat): |path| (GameId(path.id), seat(&path.n)?), |(id, seat)| (id, seat);
}

fn seat(number: &str) -> Result<Seat, Refusal> {
    let seat = number.parse().ok().and_then(Seat::new);
    seat.ok_or_else(|| Refusal::malformed("seats are numbered from 0 to 5"))
}

/// The query string.
pub(super) fn query<T: DeserializeOwned>(uri: &Uri) -> Result<T, Refusal> {
    Query::try_from_uri(uri).map(|Query(query)| query).map_err(unreadable)
}

/// A body that came within the limits of size and time.
#[derive(Default)]
pub(super) struct Body(Bytes);

impl FromRequest<Arc<App>> for Body {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Body, Refusal> {
        match tokio::time::timeout(app.config.client_timeout, Bytes::from_request(request, app))
            .await
        {
            Ok(Ok(bytes)) => Ok(Body(bytes)),
            Ok(Err(refused)) if refused.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(Refusal::TooLarge)
            }
            Ok(Err(broken)) => Err(Refusal::malformed(broken)),
            Err(_) => Err(Refusal::TooSlow),
        }
    }
}

impl Body {
    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.0.into()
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

#[derive(Deserialize)]
struct TokenInQuery {
    token: Option<String>,
}

pub(super) fn token_in_query(uri: &Uri) -> Option<String> {
    query::<TokenInQuery>(uri).ok()?.token
}
