//! The answers that take their time: a scene waits for news, a report for its turn, and a log for its reader.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;

use super::app::App;
use super::call::query;
use super::door::Call;
use super::reply::{self, Reply, Respond};
use super::streams::{self, PAGE};
use crate::club::access::Cards;
use crate::club::request::{AwaitScene, GetLog, GetScene, Request};
use crate::club::subject::GameId;

/// Short, so that a phone soon knows a dead line from a quiet table.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub(super) async fn scene(State(app): State<Arc<App>>, call: Call<GetScene>) -> Reply {
    let (first, mut calls) = (call.clone(), app.club.watch_calls());
    let begin = move |app: &App| {
        app.club.handle(&first.admit(app)?, &first.about, AwaitScene(query(&first.uri)?))
    };
    let feed = app.in_turn(begin).await?;
    if let Some(feed) = &feed {
        tokio::select! {
            () = app.stopping() => return Err(reply::unavailable()),
            _ = tokio::time::timeout(LONGEST_WAIT, feed.changed()) => {}
            _ = calls.changed() => {}
        }
    }
    // The token is checked again, since it may have been revoked meanwhile.
    app.in_turn(move |app| {
        drop(feed);
        Ok(call.ask(app)?.respond(StatusCode::OK))
    })
    .await
}

pub(super) async fn report<R>(State(app): State<Arc<App>>, call: Call<R>) -> Reply
where
    R: Request<About = GameId, Answer: Respond> + serde::de::DeserializeOwned,
{
    let first = call.clone();
    app.in_turn(move |app| app.club.may_see(&first.admit(app)?, &first.about, Cards::All)).await?;
    app.among(&app.reports, move |app| Ok(call.ask(app)?.respond(StatusCode::OK))).await
}

pub(super) async fn log(State(app): State<Arc<App>>, call: Call<GetLog>) -> Reply {
    let mut download = app.in_turn(move |app| call.ask(app)).await?;
    streams::in_parts(app, "application/x-ndjson", move |app, out| {
        download.write(&app.club, PAGE, out)
    })
    .await
}
