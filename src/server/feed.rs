//! The feed of all games, as server-sent events.

use std::pin::Pin;
use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::sse::Event;

use super::app::App;
use super::door::Call;
use super::reply::{self, Reply};
use super::streams::{self, Followed, PAGE};
use crate::club::Refusal;
use crate::club::request::FollowFeed;
use crate::store::{News, NewsFeed};

pub(super) async fn stream(
    State(app): State<Arc<App>>,
    call: Call<FollowFeed>,
    headers: HeaderMap,
) -> Reply {
    let call = streams::with_token_in_query(&app, call)?;
    // Read before the answer begins, so that a position of another history gets its 409.
    let open = move |app: &App| {
        let asked = call.ask(app)?;
        let last = streams::last_event(&headers, "a position")?;
        let mut follower =
            Follower { feed: last.map_or(asked, |last| app.store().news(Some(last))), call };
        Ok((follower.read(app)?.0, follower))
    };
    let (first, follower) = app.in_turn(open).await?;
    Ok(streams::events(app, first, follower))
}

struct Follower {
    feed: NewsFeed,
    call: Call<FollowFeed>,
}

impl Followed for Follower {
    fn changed(&self) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        Box::pin(self.feed.changed())
    }

    fn read(&mut self, app: &App) -> Result<(Vec<Event>, bool), Refusal> {
        let page = self.feed.page(PAGE)?;
        // The token may have been revoked since the stream began.
        self.call.admit(app)?;
        let message =
            |news: &News| Event::default().id(news.position.to_string()).data(reply::text(news));
        Ok((page.iter().map(message).collect(), true))
    }
}
