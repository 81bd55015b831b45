//! A game's public events, in one answer or as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::access::Cards;
use super::app::App;
use super::reply::{self, Refusal, Reply};
use super::request::{GameId, Parameters, Token, number};
use crate::json::change_entries;
use crate::json::node::Node;
use crate::log::Change;
use crate::store::{Feed, Update};

/// Shorter than the time after which proxies commonly drop a silent connection.
const KEEP_ALIVE_EVERY: Duration = Duration::from_secs(15);
const KEEP_ALIVE: &str = ": keep-alive\n\n";
const END: &str = "event: end\ndata: {}\n\n";

pub(super) async fn scan(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GameId(id): GameId,
    parameters: Parameters,
) -> Reply {
    app.blocking(move |app| {
        app.may_see(&app.admit(&token, &id)?, Cards::InPlay)?;
        let since = parameters.among(&["since"])?.get("since").optional(number)?.unwrap_or(0);
        let updates: Vec<_> = app.store.events(&id, since)?.iter().map(update_json).collect();
        reply::ok(&json!({ "updates": updates }))
    })
    .await
}

pub(super) async fn stream(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GameId(id): GameId,
    parameters: Parameters,
    headers: HeaderMap,
) -> Reply {
    let query = parameters.among(&["since", "token"])?;
    // A browser's EventSource cannot send a header.
    let token = query.get("token").optional(Node::string)?.unwrap_or(token);
    // It also reconnects to its first address, so the header outranks `since`.
    let since = match headers.get("last-event-id") {
        Some(last) => (last.to_str().ok().and_then(|last| last.parse().ok()))
            .ok_or_else(|| Refusal::malformed("Last-Event-ID must be a revision"))?,
        None => query.get("since").optional(number)?.unwrap_or(0),
    };
    let follower = app
        .blocking(move |app| {
            app.may_see(&app.admit(&token, &id)?, Cards::InPlay)?;
            Ok(Follower { feed: app.store.follow(&id, since)?, token, id })
        })
        .await?;
    let chunks = futures_util::stream::unfold(Some(follower), move |follower| {
        let app = app.clone();
        async move {
            let (chunk, follower) = follower?.next_chunk(&app).await?;
            Some((Ok::<_, Infallible>(chunk), follower))
        }
    });
    // Without this header, nginx holds events back to fill a buffer.
    let unbuffered = [("x-accel-buffering", "no")];
    Ok(reply::typed("text/event-stream", (unbuffered, Body::from_stream(chunks))))
}

struct Follower {
    feed: Feed,
    token: String,
    id: String,
}

impl Follower {
    /// The next text to send, and the follower unless the game is over. After a failure the stream
    /// just stops, and the client learns why when it reconnects.
    async fn next_chunk(self, app: &Arc<App>) -> Option<(String, Option<Follower>)> {
        tokio::select! {
            biased;
            () = app.stopping() => None,
            () = self.feed.changed() => app.blocking(|app| self.read(app)).await.ok(),
            () = tokio::time::sleep(KEEP_ALIVE_EVERY) => Some((KEEP_ALIVE.into(), Some(self))),
        }
    }

    fn read(mut self, app: &App) -> Result<(String, Option<Follower>), Refusal> {
        let updates = self.feed.updates()?;
        // The seat may have gone to another player since the stream began.
        app.may_see(&app.admit(&self.token, &self.id)?, Cards::InPlay)?;
        let message = |update: &Update| {
            format!("id: {}\ndata: {}\n\n", update.version.revision, update_json(update))
        };
        let text: String = updates.iter().map(message).collect();
        Ok(match self.feed.is_over() {
            true => (text + END, None),
            false if text.is_empty() => (KEEP_ALIVE.into(), Some(self)),
            false => (text, Some(self)),
        })
    }
}

fn update_json(update: &Update) -> Value {
    json!({
        "revision": update.version.revision,
        "head": update.version.head,
        "hendelser": update.events,
        "notice": update.notice.as_ref().map(Notice),
    })
}

/// Spelt as in a log.
struct Notice<'a>(&'a Change);

impl Serialize for Notice<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        change_entries(&mut map, self.0)?;
        map.end()
    }
}
