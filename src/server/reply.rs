//! Answers and refusals as HTTP.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::club::Refusal;
use crate::club::answer::Document;
use crate::json::answers;
use crate::lang::Lang;

pub(super) type Reply = Result<Response, Refusal>;

pub(super) const JSON: &str = "application/json";

/// No cache may keep an answer, since the same address shows each seat its own cards.
pub(super) fn typed(content_type: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "no-store")], body)
        .into_response()
}

pub(super) fn text(body: &impl Serialize) -> String {
    serde_json::to_string(body).expect("an answer has string keys")
}

pub(super) trait Respond {
    fn respond(self, status: StatusCode) -> Response;
}

impl<T: Serialize> Respond for T {
    fn respond(self, status: StatusCode) -> Response {
        typed(JSON, (status, text(&self)))
    }
}

impl Respond for Document {
    fn respond(self, status: StatusCode) -> Response {
        typed(self.media_type, (status, self.bytes))
    }
}

answers! {
    /// Why a request was not carried out.
    #[derive(serde::Deserialize)]
    Error {
        /// Its kind. An illegal move has its rule's code.
        code: String,
        /// What tells it from others of its kind.
        reason: String,
        /// In English, or as `?lang=` asks.
        message: String,
        messages: Messages,
        /// The game's revision, in a conflict.
        #[serde(skip_serializing_if = "Option::is_none")]
        revision: Option<u64>,
        /// The paragraph of REGLER.md that a move breaks.
        #[serde(skip_serializing_if = "Option::is_none")]
        paragraph: Option<u8>,
    }

    #[derive(serde::Deserialize)]
    Messages { en: String, no: String }
}

pub(super) fn refuse(refusal: &Refusal, lang: Lang) -> Response {
    let error = Error {
        code: refusal.code().into(),
        reason: refusal.reason().into(),
        message: refusal.message(lang),
        messages: Messages {
            en: refusal.message(Lang::English),
            no: refusal.message(Lang::Norwegian),
        },
        revision: if let Refusal::Conflict { revision } = refusal { Some(*revision) } else { None },
        paragraph: if let Refusal::Illegal(illegal) = refusal {
            Some(illegal.paragraph())
        } else {
            None
        },
    };
    let status = StatusCode::from_u16(refusal.status()).expect("a refusal has a status of HTTP's");
    let mut response = error.respond(status);
    if status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        refuse(&self, Lang::English)
    }
}

/// The server is stopping, or the cause has been told already.
pub(super) fn unavailable() -> Refusal {
    Refusal::Unavailable { cause: String::new() }
}
