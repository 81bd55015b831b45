//! A game's public events, in one answer or as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};

use super::access::Cards;
use super::app::App;
use super::reply::{self, Refusal, Reply};
use super::request::{GamePath, Token, query};
use crate::store::{Feed, Update};

/// Shorter than the time after which proxies commonly drop a silent connection.
const KEEP_ALIVE_EVERY: Duration = Duration::from_secs(15);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scan {
    #[serde(default)]
    since: u64,
}

#[derive(Serialize)]
struct Updates {
    updates: Vec<Update>,
}

pub(super) async fn scan(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
) -> Reply {
    app.blocking(move |app| {
        app.may_see(&app.admit(&token, &id)?, Cards::InPlay)?;
        let updates = app.store().events(&id, query::<Scan>(&uri)?.since)?;
        reply::ok(&Updates { updates })
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Following {
    #[serde(default)]
    since: u64,
    /// A browser's EventSource cannot send a header.
    token: Option<String>,
}

pub(super) async fn stream(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
    headers: HeaderMap,
) -> Reply {
    let following: Following = query(&uri)?;
    let token = following.token.unwrap_or(token);
    // An EventSource reconnects to its first address, so the header outranks `since`.
    let since = match headers.get("last-event-id") {
        Some(last) => (last.to_str().ok().and_then(|last| last.parse().ok()))
            .ok_or_else(|| Refusal::malformed("Last-Event-ID must be a revision"))?,
        None => following.since,
    };
    let follower = app
        .blocking(move |app| {
            app.may_see(&app.admit(&token, &id)?, Cards::InPlay)?;
            Ok(Follower { feed: app.store().follow(&id, since)?, token, id })
        })
        .await?;
    let batches = stream::unfold(Some(follower), move |follower| {
        let app = app.clone();
        async move { follower?.next_batch(&app).await }
    });
    let keep_alive = KeepAlive::new().interval(KEEP_ALIVE_EVERY).text("keep-alive");
    let events =
        Sse::new(batches.flat_map(stream::iter).map(Ok::<_, Infallible>)).keep_alive(keep_alive);
    // Without this header, nginx holds events back to fill a buffer.
    Ok(reply::typed("text/event-stream", ([("x-accel-buffering", "no")], events)))
}

struct Follower {
    feed: Feed,
    token: String,
    id: String,
}

impl Follower {
    /// The next events to send, and the follower unless the game is over. After a failure the stream
    /// just stops, and the client learns why when it reconnects.
    async fn next_batch(self, app: &Arc<App>) -> Option<(Vec<Event>, Option<Follower>)> {
        tokio::select! {
            biased;
            () = app.stopping() => None,
            () = self.feed.changed() => app.blocking(|app| self.read(app)).await.ok(),
        }
    }

    fn read(mut self, app: &App) -> Result<(Vec<Event>, Option<Follower>), Refusal> {
        let updates = self.feed.updates()?;
        // The seat may have gone to another player since the stream began.
        app.may_see(&app.admit(&self.token, &self.id)?, Cards::InPlay)?;
        let message = |told: Update| {
            Event::default().id(told.version.revision.to_string()).data(reply::text(&told))
        };
        let mut events: Vec<_> = updates.into_iter().map(message).collect();
        let is_over = self.feed.is_over();
        events.extend(is_over.then(|| Event::default().event("end").data("{}")));
        Ok((events, (!is_over).then_some(self)))
    }
}
