//! A game's public events, in one answer or as server-sent events.

use std::pin::Pin;
use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::sse::Event;

use super::app::App;
use super::door::Call;
use super::reply::{self, JSON, Reply};
use super::streams::{self, Followed, PAGE};
use crate::club::Refusal;
use crate::club::access::Cards;
use crate::club::request::{FollowEvents, GetEvents};
use crate::store::{Feed, Update};

pub(super) async fn scan(State(app): State<Arc<App>>, call: Call<GetEvents>) -> Reply {
    let ((mut feed, limit), mut sent) = (app.in_turn(move |app| call.ask(app)).await?, 0);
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

pub(super) async fn stream(
    State(app): State<Arc<App>>,
    call: Call<FollowEvents>,
    headers: HeaderMap,
) -> Reply {
    let (call, last) =
        (streams::with_token_in_query(&app, call)?, streams::last_event(&headers, "a revision")?);
    let open = move |app: &App| {
        let asked = call.ask(app)?;
        let feed = last.map_or(Ok(asked), |last| app.store().follow(&call.about, last))?;
        Ok(Follower { feed, call })
    };
    let follower = app.in_turn(open).await?;
    Ok(streams::events(app, Vec::new(), follower))
}

struct Follower {
    feed: Feed,
    call: Call<FollowEvents>,
}

impl Followed for Follower {
    fn changed(&self) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        Box::pin(self.feed.changed())
    }

    fn read(&mut self, app: &App) -> Result<(Vec<Event>, bool), Refusal> {
        let updates = self.feed.page(PAGE)?;
        // The token may have been revoked since the stream began.
        app.club.may_see(&self.call.admit(app)?, &self.call.about, Cards::InPlay)?;
        let message = |update: &Update| {
            Event::default().id(update.version.revision.to_string()).data(reply::text(update))
        };
        let end = self.feed.is_over().then(|| Event::default().event("end").data("{}"));
        Ok((updates.iter().map(message).chain(end).collect(), !self.feed.is_over()))
    }
}
