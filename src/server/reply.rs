//! Answers, and the status and code of each error.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::club::ClubError;
use crate::engine::Illegal;
use crate::lang::Lang;
use crate::log::{Fault, Hash};
use crate::paper::Impossible;
use crate::store::{StoreError, Version};
use crate::tournament::TournamentError;

pub(super) type Reply = Result<Response, Refusal>;

pub(super) const JSON: &str = "application/json";

/// No cache may keep an answer, since the same address shows each seat its own cards.
pub(super) fn typed(content_type: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "no-store")], body)
        .into_response()
}

/// JSON with its keys sorted, as clients have always had it.
pub(super) fn text(body: &impl Serialize) -> String {
    serde_json::to_value(body).expect("an answer has string keys").to_string()
}

pub(super) fn json(status: StatusCode, body: &impl Serialize) -> Response {
    typed(JSON, (status, text(body)))
}

pub(super) fn ok(body: &impl Serialize) -> Reply {
    Ok(json(StatusCode::OK, body))
}

/// Where an entry has brought its game.
#[derive(Serialize)]
pub(super) struct Stored {
    revision: u64,
    head: Hash,
}

impl From<Version> for Stored {
    fn from(Version { revision, head }: Version) -> Stored {
        Stored { revision, head }
    }
}

/// An error, as the client gets it.
#[derive(Serialize)]
pub(super) struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paragraph: Option<u8>,
    /// For the operator alone, since it may name files or servers.
    #[serde(skip)]
    cause: Option<String>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, code: &'static str, message: impl Display) -> Refusal {
        Refusal {
            status,
            code,
            message: message.to_string(),
            revision: None,
            paragraph: None,
            cause: None,
        }
    }

    pub(super) fn too_large() -> Refusal {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "too-large",
            "a body may have 64 KiB, and a roster 2 MiB",
        )
    }

    pub(super) fn no_such_route() -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, "no-such-route", "/openapi.json lists the routes")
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
        Refusal {
            revision: Some(revision),
            ..Refusal::new(StatusCode::CONFLICT, "conflict", message)
        }
    }

    pub(super) fn illegal(illegal: Illegal, lang: Lang) -> Refusal {
        let refusal =
            Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, illegal.code(), illegal.message(lang));
        Refusal { paragraph: Some(illegal.paragraph()), ..refusal }
    }

    pub(super) fn impossible(cause: Impossible, lang: Lang) -> Refusal {
        Refusal::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            Fault::Impossible(cause).code(),
            cause.message(lang),
        )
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
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        match fault {
            Fault::Ended | Fault::CommandReused(_) => {
                Refusal::new(StatusCode::CONFLICT, fault.code(), fault)
            }
            Fault::Impossible(cause) => Refusal::impossible(cause, Lang::English),
            _ => Refusal::malformed(fault),
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Refusal {
        let (status, code) = match error {
            StoreError::NoSuchGame(_) => (StatusCode::NOT_FOUND, "no-such-game"),
            StoreError::Erased(_) => (StatusCode::GONE, "erased"),
            StoreError::Diverged(_) => (StatusCode::CONFLICT, "diverged"),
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

impl From<ClubError> for Refusal {
    fn from(error: ClubError) -> Refusal {
        match error {
            ClubError::Store(error) => error.into(),
            ClubError::Refused(refusal) if refusal.cause().is_none() => Refusal::new(
                StatusCode::from_u16(refusal.status()).expect("a status"),
                refusal.code(),
                refusal,
            ),
            ClubError::Tournament(TournamentError::Invalid(_) | TournamentError::Disallowed(_)) => {
                Refusal::malformed(error)
            }
            error => Refusal::internal(error),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = json(self.status, &self);
        if self.status == StatusCode::UNAUTHORIZED {
            let scheme = HeaderValue::from_static("Bearer");
            response.headers_mut().insert(header::WWW_AUTHENTICATE, scheme);
        }
        response
    }
}
