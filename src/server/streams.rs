//! Answers that are sent as they are read, so that a long one takes no more memory than a short one.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::HeaderMap;
use axum::response::Response;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};

use super::app::App;
use super::call::token_in_query;
use super::door::Call;
use super::reply::{self, Reply};
use crate::club::Refusal;
use crate::club::request::Request;

pub(super) const CONTENT_TYPE: &str = "text/event-stream";
/// A browser gives a stream up for good at any status but 200, so this is how it is told to try again.
pub(super) const COME_BACK: &str = "retry: 2000\nevent: unavailable\ndata: {}\n\n";
/// The updates or entries that are read at a time.
pub(super) const PAGE: usize = 128;

/// Shorter than the time after which proxies commonly drop a silent connection.
const HEARTBEAT_EVERY: Duration = Duration::from_secs(15);
/// An answer up to this size is sent whole, with its length. That covers most games.
const WHOLE_BYTES: usize = 256 << 10;
/// Room for the page that takes a part over its size.
const LAST_PAGE_BYTES: usize = 32 << 10;

/// `write` adds the next part of the answer, and says whether there is more. If it fails once the
/// answer has begun, the connection is broken off, so that no client takes a part for the whole.
pub(super) async fn in_parts(
    app: Arc<App>,
    content_type: &'static str,
    write: impl FnMut(&App, &mut Vec<u8>) -> Result<bool, Refusal> + Send + 'static,
) -> Reply {
    async fn fill<W>(
        app: &Arc<App>,
        mut write: W,
        bytes: usize,
    ) -> Result<(Vec<u8>, Option<W>), Refusal>
    where
        W: FnMut(&App, &mut Vec<u8>) -> Result<bool, Refusal> + Send + 'static,
    {
        app.in_turn(move |app| {
            // Parts of one size reuse each other's memory, where growing ones leave holes.
            let mut part = Vec::with_capacity(bytes + LAST_PAGE_BYTES);
            while write(app, &mut part)? {
                if part.len() >= bytes {
                    return Ok((part, Some(write)));
                }
            }
            Ok((part, None))
        })
        .await
    }
    let (first, write) = fill(&app, write, WHOLE_BYTES).await?;
    if write.is_none() {
        return Ok(reply::typed(content_type, first));
    }
    let rest = stream::try_unfold(write, move |write| {
        let app = app.clone();
        async move {
            let Some(write) = write else { return Ok(None) };
            fill(&app, write, WHOLE_BYTES / 8)
                .await
                .map(Some)
                .map_err(|_| io::Error::other("the store failed"))
        }
    });
    Ok(reply::typed(content_type, Body::from_stream(stream::once(async { Ok(first) }).chain(rest))))
}

/// What a stream of events follows.
pub(super) trait Followed: Send + 'static {
    fn changed(&self) -> Pin<Box<dyn Future<Output = ()> + Send>>;

    /// The events that are there now, and whether more can come.
    fn read(&mut self, app: &App) -> Result<(Vec<Event>, bool), Refusal>;
}

/// Server-sent events, of which `first` are read already. After a failure the stream just stops, and
/// the client learns why when it reconnects.
pub(super) fn events(app: Arc<App>, first: Vec<Event>, followed: impl Followed) -> Response {
    let open = app.metrics.open_stream();
    let batches = stream::unfold(Some((followed, open)), move |following| {
        let app = app.clone();
        async move {
            let (mut followed, open) = following?;
            tokio::select! {
                biased;
                () = app.stopping() => return None,
                () = followed.changed() => {}
            }
            let read = app.in_turn(move |app| Ok((followed.read(app)?, followed)));
            let ((events, goes_on), followed) = read.await.ok()?;
            Some((events, goes_on.then_some((followed, open))))
        }
    });
    let events = stream::iter(first).chain(batches.flat_map(stream::iter)).map(Ok::<_, Infallible>);
    // An event, since a browser does not show a comment, and could not tell silence from a dead line.
    let heartbeat = KeepAlive::new()
        .interval(HEARTBEAT_EVERY)
        .event(Event::default().event("heartbeat").data("{}"));
    // Without this header, nginx holds events back to fill a buffer.
    reply::typed(
        CONTENT_TYPE,
        ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(heartbeat)),
    )
}

/// Where a browser that reconnects has come to. It asks at its first address, so this outranks the query.
pub(super) fn last_event<T: std::str::FromStr>(
    headers: &HeaderMap,
    what: &str,
) -> Result<Option<T>, Refusal> {
    let read = |last: &axum::http::HeaderValue| {
        (last.to_str().ok().and_then(|last| last.parse().ok()))
            .ok_or_else(|| Refusal::malformed(format!("Last-Event-ID must be {what}")))
    };
    headers.get("last-event-id").map(read).transpose()
}

/// A browser's EventSource cannot send a header.
pub(super) fn with_token_in_query<R: Request>(
    app: &App,
    call: Call<R>,
) -> Result<Call<R>, Refusal> {
    match token_in_query(&call.uri) {
        Some(token) if app.config.operator.is(&token) => Err(Refusal::OperatorInQuery),
        Some(token) => Ok(Call { token, ..call }),
        None => Ok(call),
    }
}
