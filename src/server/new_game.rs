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
use super::values::{BotName, Millis, NewId, OnPaper, SecretSeed};
use crate::bots::Bot;
use crate::bots::registry::DEFAULT_OPPONENT;
use crate::deal::{Deals, Seed};
use crate::log::{Clock, Player, Setup};
use crate::rules::Rules;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewGame {
    id: Option<NewId>,
    regler: Option<Rules>,
    spillere: Option<Vec<Option<Seated>>>,
    #[serde(rename = "frø")]
    seed: Option<SecretSeed>,
    clock: Option<NewClock>,
    paper: Option<OnPaper>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct NewClock {
    move_ms: Millis,
    bank_ms: Option<Millis>,
    stand_in: Option<String>,
}

impl NewClock {
    fn grant(self, app: &App) -> Result<Clock, Refusal> {
        let stand_in =
            named_bot(app, self.stand_in.as_deref().unwrap_or(DEFAULT_OPPONENT), "clock.standIn")?;
        Ok(Clock {
            bank_ms: self.bank_ms.map_or(0, |Millis(bank)| bank),
            ..app.club.clock(self.move_ms.0, &stand_in)?
        })
    }
}

/// `place` is where the request named it.
pub(super) fn named_bot(app: &App, name: &str, place: &str) -> Result<Bot, Refusal> {
    let bot = app.config.named_bots.get(name).cloned().map_or_else(|| name.parse(), Ok);
    bot.map_err(|error| Refusal::malformed(format!("{place}: {error}")))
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
        let NewGame { id, regler, spillere, seed, clock, paper } = body.json()?;
        let house = paper.and_then(|OnPaper(house)| house);
        if house.is_some() && (seed.is_some() || clock.is_some()) {
            return Err(Refusal::malformed("a game with real cards has no frø and no clock"));
        }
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
        let version = match house {
            Some(house) => app.club.create_paper_game(setup, house)?.into(),
            None => app
                .club
                .create_game(setup, clock.map(|clock| clock.grant(app)).transpose()?)?
                .into(),
        };
        app.agenda.push(&id);
        Ok(reply::json(StatusCode::CREATED, &Created { tokens: seat_tokens(app, &id)?, version }))
    })
    .await
}

/// Who is to sit in a seat.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wish {
    name: Option<String>,
    bot: Option<BotName>,
}

impl Wish {
    /// `place` is where the request named the bot.
    fn grant(self, app: &App, place: &str) -> Result<Player, Refusal> {
        let Some(BotName(Some(bot))) = self.bot else {
            return Ok(Player { name: self.name, bot: None });
        };
        Ok(Player { name: self.name, ..app.club.enlist(&named_bot(app, &bot, place)?)? })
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
