//! A game's public events, in one answer or as server-sent events.

use std::pin::Pin;
use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::sse::Event;
use serde::Deserialize;

use super::access::Cards;
use super::app::App;
use super::reply::{self, JSON, Refusal, Reply};
use super::request::{GamePath, Token, query};
use super::streams::{self, Followed, PAGE};
use super::values::{Head, PageSize};
use crate::store::{Feed, Update};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scan {
    #[serde(default)]
    since: u64,
    head: Option<Head>,
    limit: Option<PageSize>,
}

pub(super) async fn scan(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
) -> Reply {
    let open = move |app: &App| {
        app.may_see(&app.admit(&token, &id)?, Cards::InPlay)?;
        let Scan { since, head, limit } = query(&uri)?;
        head.map(|Head(head)| app.store().check_head(&id, since, head)).transpose()?;
        Ok((app.store().follow(&id, since)?, limit.map_or(usize::MAX, |PageSize(limit)| limit)))
    };
    let ((mut feed, limit), mut sent) = (app.in_turn(open).await?, 0);
    streams::in_parts(app, JSON, move |_, out| {
        if sent == 0 {
            out.extend(br#"{"updates":["#);
        }
        let page = feed.page(PAGE.min(limit - sent))?;
        for update in &page {
            out.extend((sent > 0).then_some(b','));
            out.extend(reply::text(update).bytes());
            sent += 1;
        }
        let has_more = page.len() == PAGE;
        if !has_more {
            out.extend(b"]}");
        }
        Ok(has_more)
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Following {
    #[serde(default)]
    since: u64,
    head: Option<Head>,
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
    let Following { since, head, token: in_query } = query(&uri)?;
    let (token, last) = (in_query.unwrap_or(token), streams::last_event(&headers, "a revision")?);
    let open = move |app: &App| {
        app.may_see(&app.admit(&token, &id)?, Cards::InPlay)?;
        head.map(|Head(head)| app.store().check_head(&id, since, head)).transpose()?;
        Ok(Follower { feed: app.store().follow(&id, last.unwrap_or(since))?, token, id })
    };
    let follower = app.in_turn(open).await?;
    Ok(streams::events(app, Vec::new(), follower))
}

struct Follower {
    feed: Feed,
    token: String,
    id: String,
}

impl Followed for Follower {
    fn changed(&self) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        Box::pin(self.feed.changed())
    }

    fn read(&mut self, app: &App) -> Result<(Vec<Event>, bool), Refusal> {
        let updates = self.feed.page(PAGE)?;
        // The token may have been revoked since the stream began.
        app.may_see(&app.admit(&self.token, &self.id)?, Cards::InPlay)?;
        let message = |update: &Update| {
            Event::default().id(update.version.revision.to_string()).data(reply::text(update))
        };
        let end = self.feed.is_over().then(|| Event::default().event("end").data("{}"));
        Ok((updates.iter().map(message).chain(end).collect(), !self.feed.is_over()))
    }
}
