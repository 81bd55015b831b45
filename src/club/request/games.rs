//! Reading what everybody may know of games: listings, events and decisions.

use super::values::{AccountId, After, Head, LangCode, Order, PageSize, StatusName, language};
use super::{Answered, Request};
use crate::club::access::{Actor, Cards, Need};
use crate::club::answer::{Decisions, FeedPage, GamePage, GameRow, GameTokens};
use crate::club::subject::GameId;
use crate::club::{Club, Refusal};
use crate::log::Status;
use crate::store::{Feed, Filter, NewsFeed, StoreError, Summary};
use crate::web::scene;

requests! {
    /// List games
    ListGames {
        /// Games where a player of this name sits, or has sat.
        player: Option<String>,
        /// The tournament games that count for the person with this id, newest first. It takes no other filter.
        person: Option<String>,
        /// The games in which this account of the host's took a seat, newest first. It takes no other filter.
        account: Option<AccountId>,
        /// Running games in which nobody has moved for this many seconds.
        idle: Option<u64>,
        /// Gives `bots` and `adjustments` also for games that are over, which takes reading each.
        details: Option<bool>,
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
            status: self
                .status
                .map(|StatusName(status)| status)
                .or(self.idle.map(|_| Status::Running)),
            group: None,
            began_from: self.from,
            began_before: self.before,
            newest_first: self.order.is_some_and(|Order(newest)| newest),
        };
        let PageSize(limit) = self.limit.unwrap_or_default();
        // One more than is shown tells whether there is another page.
        let account = self.account.map(|AccountId(id)| club.seats_of(club.account_hash(&id)?));
        let (seats, after) = (account.transpose()?, self.after.as_deref());
        let mut games = match (&self.person, &seats, self.idle) {
            (Some(person), ..) => club.page_of(club.games_of_person(person)?, after, limit + 1)?,
            (_, Some(seats), _) => {
                club.page_of(seats.iter().map(|(id, _)| id.clone()).collect(), after, limit + 1)?
            }
            (.., Some(seconds)) => club.idle_page(&filter, seconds, after, limit + 1)?,
            _ => club.store.list(&filter, after, limit + 1)?,
        };
        let next = (games.len() > limit).then(|| games[limit - 1].id.clone());
        games.truncate(limit);
        let row = |summary: Summary| {
            let seat = seats.iter().flatten().find(|(id, _)| *id == summary.id).map(|it| it.1);
            let is_wanted = self.details.unwrap_or(summary.status == Status::Running);
            GameRow { seat, ..club.row(summary, is_wanted) }
        };
        Ok(GamePage { games: games.into_iter().map(row).collect(), next })
    }
}

impl Club {
    /// A game that cannot be read is still listed.
    fn row(&self, summary: Summary, with_details: bool) -> GameRow {
        let read = |log: &crate::log::GameLog| {
            let seats = log.header().setup().rules.seats();
            (log.bots(), seats.map(|seat| log.adjustment(seat)).collect())
        };
        let details = with_details.then(|| self.store.read(&summary.id, read).ok());
        let (bots, adjustments) = details.flatten().unzip();
        let adjustments = adjustments.filter(|_| !summary.withheld);
        GameRow { summary, bots, adjustments, tournament: None, seat: None }
    }

    fn idle_page(
        &self,
        filter: &Filter,
        seconds: u64,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Summary>, Refusal> {
        const AT_A_TIME: usize = 1000;
        let since = self.now().saturating_sub(seconds.saturating_mul(1000));
        let is_idle = |it: &Summary| {
            it.status == Status::Running && it.moved.or(it.began).unwrap_or(0) <= since
        };
        let (mut idle, mut after) = (Vec::new(), after.map(str::to_owned));
        while idle.len() < limit {
            let page = self.store.list(filter, after.as_deref(), AT_A_TIME)?;
            let Some(last) = page.last() else { break };
            after = Some(last.id.clone());
            idle.extend(page.into_iter().filter(is_idle));
        }
        Ok(idle)
    }

    /// `ids` has the oldest first.
    fn page_of(
        &self,
        mut ids: Vec<String>,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Summary>, Refusal> {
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
            ids.iter().rev().map(summary).filter(|row| {
                !matches!(row, Err(StoreError::Erased(_) | StoreError::NoSuchGame(_)))
            });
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
        let tournament = club.evening_of(id)?.map(|evening| evening.name().into());
        Ok(GameRow { tournament, ..club.row(summary, true) })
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
