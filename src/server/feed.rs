//! The feed of all games, in pages or as server-sent events.

use std::pin::Pin;
use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::sse::Event;
use serde::{Deserialize, Serialize};

use super::app::App;
use super::reply::{self, Refusal, Reply};
use super::request::{Token, query};
use super::streams::{self, Followed, PAGE};
use super::values::{After, PageSize};
use crate::store::{News, NewsFeed, Position};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paging {
    after: Option<After>,
    #[serde(default)]
    limit: PageSize,
}

#[derive(Serialize)]
struct Page {
    updates: Vec<News>,
    next: Option<Position>,
}

pub(super) async fn page(State(app): State<Arc<App>>, Token(token): Token, uri: Uri) -> Reply {
    app.require_operator(&token)?;
    let Paging { after, limit: PageSize(limit) } = query(&uri)?;
    app.in_turn(move |app| {
        let mut feed = app.store().news(after.map(|After(position)| position));
        reply::ok(&Page { updates: feed.page(limit)?, next: feed.position() })
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Following {
    after: Option<After>,
    token: Option<String>,
}

pub(super) async fn stream(
    State(app): State<Arc<App>>,
    Token(token): Token,
    uri: Uri,
    headers: HeaderMap,
) -> Reply {
    let Following { after, token: in_query } = query(&uri)?;
    app.require_operator(&in_query.unwrap_or(token))?;
    let after =
        streams::last_event(&headers, "a position")?.or(after.map(|After(position)| position));
    // Read before the answer begins, so that a position of another history gets its 409.
    let open = move |app: &App| {
        let mut feed = app.store().news(after);
        Ok((feed.read(app)?.0, feed))
    };
    let (first, feed) = app.in_turn(open).await?;
    Ok(streams::events(app, first, feed))
}

impl Followed for NewsFeed {
    fn changed(&self) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        Box::pin(NewsFeed::changed(self))
    }

    fn read(&mut self, _: &App) -> Result<(Vec<Event>, bool), Refusal> {
        let message =
            |news: &News| Event::default().id(news.position.to_string()).data(reply::text(news));
        Ok((self.page(PAGE)?.iter().map(message).collect(), true))
    }
}
