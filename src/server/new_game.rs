//! `POST /games`.

use std::fmt;
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::app::App;
use super::games::{SeatTokens, seat_tokens};
use super::reply::{self, Refusal, Reply, Stored};
use super::request::{Body, Token};
use super::values::{BotName, NewId, SecretSeed};
use crate::deal::{Deals, Seed};
use crate::log::{Player, Setup};
use crate::rules::Rules;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewGame {
    id: Option<NewId>,
    regler: Option<Rules>,
    spillere: Option<Vec<Option<Seated>>>,
    #[serde(rename = "frø")]
    seed: Option<SecretSeed>,
}

#[derive(Serialize)]
struct Created {
    #[serde(flatten)]
    tokens: SeatTokens,
    #[serde(flatten)]
    version: Stored,
}

pub(super) async fn create(State(app): State<Arc<App>>, Token(token): Token, body: Body) -> Reply {
    app.require_operator(&token)?;
    app.blocking(move |app| {
        let NewGame { id, regler, spillere, seed } = body.json()?;
        let random = || Seed::random().map_err(Refusal::internal);
        let id = match id {
            Some(NewId(id)) => id,
            None => hex::encode(&random()?.to_bytes()[..12]),
        };
        let seed = seed.map_or_else(random, |SecretSeed(seed)| Ok(seed))?;
        let mut setup = Setup::new(&id, regler.unwrap_or(Rules::STANDARD), Deals::Seeded(seed));
        if let Some(seated) = spillere {
            let player = |(seat, seated): (usize, Option<Seated>)| {
                seated
                    .map_or(Wish::default(), |Seated(wish)| wish)
                    .grant(app, &format!("spillere[{seat}].bot"))
            };
            setup.players = seated.into_iter().enumerate().map(player).collect::<Result<_, _>>()?;
        }
        let version = app.store().create_game(setup)?.into();
        app.bot_queue.push(&id);
        Ok(reply::json(StatusCode::CREATED, &Created { tokens: seat_tokens(app, &id)?, version }))
    })
    .await
}

/// Who is to sit in a seat.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wish {
    pub(super) name: Option<String>,
    pub(super) bot: Option<BotName>,
}

impl Wish {
    /// `place` is where the request named the bot.
    pub(super) fn grant(self, app: &App, place: &str) -> Result<Player, Refusal> {
        let Some(BotName(Some(bot))) = self.bot else {
            return Ok(Player { name: self.name, bot: None });
        };
        let bot = app.config.named_bots.get(&bot).cloned().map_or_else(|| bot.parse(), Ok);
        let bot = bot.map_err(|error| Refusal::malformed(format!("{place}: {error}")))?;
        Ok(Player { name: self.name, ..app.club.enlist(&bot)? })
    }
}

/// A wish, or just a name. serde's own untagged enums would lose the place of an error.
struct Seated(Wish);

impl<'de> Deserialize<'de> for Seated {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Seated, D::Error> {
        input.deserialize_any(NameOrWish).map(Seated)
    }
}

struct NameOrWish;

impl<'de> Visitor<'de> for NameOrWish {
    type Value = Wish;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a name, or an object such as {"name":"Åse","bot":true}"#)
    }

    fn visit_str<E>(self, name: &str) -> Result<Wish, E> {
        Ok(Wish { name: Some(name.to_owned()), bot: None })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Wish, A::Error> {
        Wish::deserialize(MapAccessDeserializer::new(map))
    }
}
