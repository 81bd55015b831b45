//! Reading what everybody may know of games: listings, events and decisions.

use super::values::{After, Head, LangCode, Order, PageSize, StatusName, language};
use super::{Answered, Request};
use crate::club::access::{Actor, Cards, Need};
use crate::club::answer::{Decisions, FeedPage, GamePage, GameRow, GameTokens};
use crate::club::subject::GameId;
use crate::club::{Club, Refusal};
use crate::store::{Feed, Filter, NewsFeed, StoreError, Summary};
use crate::web::scene;

requests! {
    /// List games
    ListGames {
        /// Games where a player of this name sits, or has sat.
        player: Option<String>,
        /// The tournament games that count for the person with this id, newest first. It takes no other filter.
        person: Option<String>,
        /// Adds what rulings have given each seat, which takes reading each game.
        adjustments: Option<bool>,
        status: Option<StatusName>,
        /// Games that began at or after this time, in milliseconds since 1970.
        from: Option<u64>,
        before: Option<u64>,
        order: Option<Order>,
        /// The `next` of the page before.
        after: Option<String>,
        limit: Option<PageSize>,
    }

    /// A game's status, players and scores
    #[derive(serde::Serialize)]
    GetGame {}

    /// The tokens and links of a game's seats
    GetTokens {}

    /// A game's rulings and changes of player, in words
    GetDecisions { lang: Option<LangCode> }

    /// The public events
    GetEvents {
        /// The revision to begin after.
        since: Option<u64>,
        /// The head at that revision.
        head: Option<Head>,
        limit: Option<PageSize>,
    }

    /// The public events as they come
    FollowEvents {
        since: Option<u64>,
        head: Option<Head>,
        /// For a browser's EventSource, which cannot send a header. It is never the operator's.
        #[allow(dead_code, reason = "the server reads it before the request")]
        token: Option<String>,
    }

    /// The updates of all games, in one order
    GetFeed { after: Option<After>, limit: Option<PageSize> }

    /// The updates of all games, as they come
    FollowFeed {
        after: Option<After>,
        /// For a browser's EventSource, which cannot send a header. It is never the operator's.
        #[allow(dead_code, reason = "the server reads it before the request")]
        token: Option<String>,
    }
}

impl Request for ListGames {
    type About = ();
    type Answer = GamePage;
    const NEED: Need = Need::Read;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        let filter = Filter {
            player: self.player,
            status: self.status.map(|StatusName(status)| status),
            group: None,
            began_from: self.from,
            began_before: self.before,
            newest_first: self.order.is_some_and(|Order(newest)| newest),
        };
        let PageSize(limit) = self.limit.unwrap_or_default();
        // One more than is shown tells whether there is another page.
        let mut games = match &self.person {
            Some(person) => club.page_of_person(person, self.after.as_deref(), limit + 1)?,
            None => club.store.list(&filter, self.after.as_deref(), limit + 1)?,
        };
        let next = (games.len() > limit).then(|| games[limit - 1].id.clone());
        games.truncate(limit);
        let row = |summary: Summary| {
            let is_wanted = self.adjustments == Some(true) && !summary.withheld;
            let read = || {
                club.store.read(&summary.id, |log| {
                    log.header().setup().rules.seats().map(|seat| log.adjustment(seat)).collect()
                })
            };
            Ok(GameRow {
                adjustments: is_wanted.then(read).transpose()?,
                summary,
                tournament: None,
            })
        };
        Ok(GamePage { games: games.into_iter().map(row).collect::<Result<_, Refusal>>()?, next })
    }
}

impl Club {
    fn page_of_person(
        &self,
        person: &str,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Summary>, Refusal> {
        let mut ids = self.games_of_person(person)?;
        ids.truncate(
            after.map_or(usize::MAX, |after| ids.iter().position(|id| id == after).unwrap_or(0)),
        );
        let summary = |id: &String| {
            let mut summary = self.store.read(id, Summary::of)?;
            if self.store.withholds(id)? {
                summary.withhold();
            }
            Ok(summary)
        };
        let rows =
            ids.iter().rev().map(summary).filter(|row| !matches!(row, Err(StoreError::Erased(_))));
        Ok(rows.take(limit).collect::<Result<_, _>>()?)
    }
}

impl Request for GetGame {
    type About = GameId;
    type Answer = GameRow;
    const NEED: Need = Need::Follow;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let mut summary = club.store.read(id, Summary::of)?;
        if actor.seat().is_none() && club.store.withholds(id)? {
            summary.withhold();
        }
        Ok(GameRow {
            summary,
            tournament: club.evening_of(id)?.map(|evening| evening.name().into()),
            adjustments: None,
        })
    }
}

impl Request for GetTokens {
    type About = GameId;
    type Answer = GameTokens;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let tokens = club.served_tokens()?;
        Ok(club.store.read(id, |log| {
            let rules = log.header().setup().rules;
            GameTokens {
                id: id.clone(),
                tokens: rules.seats().map(|seat| actor.token_for(&tokens, log, seat)).collect(),
                links: rules.seats().map(|seat| tokens.link_to_seat(log, seat)).collect(),
                spectator: tokens.of_spectators(log),
            }
        })?)
    }
}

impl Request for GetDecisions {
    type About = GameId;
    type Answer = Decisions;
    const NEED: Need = Need::Follow;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, _: &Actor, id: &GameId) -> Answered<Self> {
        Ok(Decisions {
            decisions: club.store.read(id, |log| scene::decisions(log, language(&self.lang)))?,
        })
    }
}

impl Request for GetEvents {
    type About = GameId;
    /// With the most updates to send.
    type Answer = (Feed, usize);
    const NEED: Need = Need::Follow;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let following = FollowEvents { since: self.since, head: self.head, token: None };
        let limit = self.limit.map_or(usize::MAX, |PageSize(limit)| limit);
        Ok((following.carry_out(club, actor, id)?, limit))
    }
}

impl Request for FollowEvents {
    type About = GameId;
    type Answer = Feed;
    const NEED: Need = Need::Follow;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        club.may_see(actor, id, Cards::InPlay)?;
        let since = self.since.unwrap_or_default();
        self.head.map(|Head(head)| club.store.check_head(id, since, head)).transpose()?;
        Ok(club.store.follow(id, since)?)
    }
}

impl Request for GetFeed {
    type About = ();
    type Answer = FeedPage;
    const NEED: Need = Need::Read;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        let mut feed = club.store.news(self.after.map(|After(position)| position));
        Ok(FeedPage {
            updates: feed.page(self.limit.unwrap_or_default().0)?,
            next: feed.position(),
        })
    }
}

impl Request for FollowFeed {
    type About = ();
    type Answer = NewsFeed;
    const NEED: Need = Need::Read;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        Ok(club.store.news(self.after.map(|After(position)| position)))
    }
}
