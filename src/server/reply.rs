//! Answers, and the status and code of each error.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::engine::Illegal;
use crate::lang::Lang;
use crate::log::Fault;
use crate::store::StoreError;

pub(super) type Reply = Result<Response, Refusal>;

pub(super) const JSON: &str = "application/json";

/// No cache may keep an answer, since the same address shows each seat its own cards.
pub(super) fn typed(content_type: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "no-store")], body)
        .into_response()
}

pub(super) fn json(status: StatusCode, body: &Value) -> Response {
    typed(JSON, (status, body.to_string()))
}

pub(super) fn ok(body: &Value) -> Reply {
    Ok(json(StatusCode::OK, body))
}

/// An error, as the client gets it.
pub(super) struct Refusal {
    status: StatusCode,
    body: Value,
    /// For the operator alone, since it may name files or servers.
    cause: Option<String>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, code: &str, message: impl Display) -> Refusal {
        Refusal {
            status,
            body: json!({ "code": code, "message": message.to_string() }),
            cause: None,
        }
    }

    pub(super) fn malformed(message: impl Display) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, "malformed", message)
    }

    pub(super) fn unauthorized() -> Refusal {
        let message = "send a token that is valid here, as `Authorization: Bearer TOKEN`";
        Refusal::new(StatusCode::UNAUTHORIZED, "unauthorized", message)
    }

    pub(super) fn forbidden(message: &str) -> Refusal {
        Refusal::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    pub(super) fn conflict(revision: u64) -> Refusal {
        let message = format!("the game is at revision {revision}");
        Refusal::new(StatusCode::CONFLICT, "conflict", message).with("revision", revision)
    }

    pub(super) fn illegal(illegal: Illegal, lang: Lang) -> Refusal {
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, illegal.code(), illegal.message(lang))
            .with("paragraph", illegal.paragraph())
    }

    pub(super) fn unavailable() -> Refusal {
        let message = "the store is unavailable; repeat the request later";
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", message)
    }

    pub(super) fn internal(cause: impl Display) -> Refusal {
        let message = "the server failed, and has told its operator why";
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", message).caused_by(cause)
    }

    pub(super) fn cause(&self) -> Option<&str> {
        self.cause.as_deref()
    }

    fn caused_by(self, cause: impl Display) -> Refusal {
        Refusal { cause: Some(cause.to_string()), ..self }
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Refusal {
        self.body[key] = value.into();
        self
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        match fault {
            Fault::Ended | Fault::CommandReused(_) => {
                Refusal::new(StatusCode::CONFLICT, fault.code(), fault)
            }
            _ => Refusal::malformed(fault),
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Refusal {
        let (status, code) = match error {
            StoreError::NoSuchGame(_) => (StatusCode::NOT_FOUND, "no-such-game"),
            StoreError::IdTaken(_) => (StatusCode::CONFLICT, "id-taken"),
            StoreError::NotLive(_) => (StatusCode::CONFLICT, "not-live"),
            StoreError::NoSuchRevision { .. } => (StatusCode::BAD_REQUEST, "no-such-revision"),
            StoreError::WrongSeat => (StatusCode::FORBIDDEN, "wrong-seat"),
            StoreError::Refused(fault) => return fault.into(),
            StoreError::Io { .. } => return Refusal::unavailable().caused_by(error),
            _ => return Refusal::internal(error),
        };
        Refusal::new(status, code, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = json(self.status, &self.body);
        if self.status == StatusCode::UNAUTHORIZED {
            let scheme = HeaderValue::from_static("Bearer");
            response.headers_mut().insert(header::WWW_AUTHENTICATE, scheme);
        }
        response
    }
}
