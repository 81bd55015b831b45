//! From HTTP to the club and back: a token gives an actor, and a route gives a request.

use std::sync::Arc;

use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::app::App;
use super::call::{Body, InPath, PathValues, Token, query};
use super::reply::{self, Respond};
use super::routes::Route;
use crate::club::Refusal;
use crate::club::access::{Actor, Need};
use crate::club::request::values::{LangCode, language};
use crate::club::request::{CheckInRoster, PreviewRoster, Request};
use crate::club::subject::{Scope, Subject};

/// A request that is not read yet, so that a stranger gets 401 whatever he sends.
pub(super) struct Call<R: Request> {
    pub(super) token: String,
    pub(super) about: R::About,
    pub(super) uri: Uri,
}

impl<R: Request> Clone for Call<R> {
    fn clone(&self) -> Call<R> {
        Call { token: self.token.clone(), about: self.about.clone(), uri: self.uri.clone() }
    }
}

impl<R: Request<About: InPath>> FromRequestParts<Arc<App>> for Call<R> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Call<R>, Refusal> {
        let Ok(Token(token)) = Token::from_request_parts(parts, app).await;
        let about = InPath::read(PathValues::from_request_parts(parts, app).await?)?;
        Ok(Call { token, about, uri: parts.uri.clone() })
    }
}

impl<R: Request> Call<R> {
    /// It may wait for the store.
    pub(super) fn admit(&self, app: &App) -> Result<Actor, Refusal> {
        let scope = self.about.scope();
        let actor = app.club.identify(&self.token, scope)?;
        actor.may(R::NEED, scope)?;
        if let Scope::Game(_) = scope {
            app.restart_clocks_after_outage()?;
        }
        Ok(actor)
    }

    /// Carries out the request in the query string.
    pub(super) fn ask(&self, app: &App) -> Result<R::Answer, Refusal>
    where
        R: DeserializeOwned,
    {
        app.club.handle(&self.admit(app)?, &self.about, query::<R>(&self.uri)?)
    }
}

pub(super) trait Readable: Sized {
    fn read(method: &str, uri: &Uri, body: Body) -> Result<Self, Refusal>;
}

impl<R: DeserializeOwned> Readable for R {
    fn read(method: &str, uri: &Uri, body: Body) -> Result<R, Refusal> {
        match method {
            // A request without keys passes over whatever came with it.
            _ if size_of::<R>() == 0 => Body::default().json(),
            "get" => query(uri),
            _ => body.json(),
        }
    }
}

impl Readable for CheckInRoster {
    fn read(_: &str, _: &Uri, body: Body) -> Result<CheckInRoster, Refusal> {
        Ok(CheckInRoster(body.into_bytes()))
    }
}

impl Readable for PreviewRoster {
    fn read(_: &str, _: &Uri, body: Body) -> Result<PreviewRoster, Refusal> {
        Ok(PreviewRoster(body.into_bytes()))
    }
}

#[derive(Deserialize)]
struct Wording {
    lang: Option<LangCode>,
}

pub(super) async fn answer<R>(State(app): State<Arc<App>>, call: Call<R>, body: Body) -> Response
where
    R: Route<Answer: Respond> + Readable,
{
    let wording = query::<Wording>(&call.uri).map(|wording| language(&wording.lang));
    let lang = wording.clone().unwrap_or_default();
    let work = move |app: &App| {
        let actor = call.admit(app)?;
        // A game server passes `lang` on to its players, so it should hear of a wrong one.
        if matches!(R::NEED, Need::Play | Need::TakePart) {
            wording?;
        }
        let answer = app.club.handle(&actor, &call.about, R::read(R::METHOD, &call.uri, body)?)?;
        if R::LEADS_TO_SEAT {
            call.admit(app)?;
        }
        if R::has_moved(&answer) {
            app.metrics.moved("person");
        }
        let status = StatusCode::from_u16(R::status(&answer)).map_err(Refusal::failed)?;
        Ok(answer.respond(status))
    };
    let done = if R::IS_HEAVY { app.in_turn(work).await } else { app.blocking(work).await };
    done.unwrap_or_else(|refusal| reply::refuse(&refusal, lang))
}
