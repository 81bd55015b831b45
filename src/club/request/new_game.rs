//! Starting games.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::values::{AccountId, BotName, Millis, NewId, OnPaper, SecretSeed};
use super::{Answered, GetTokens, Request};
use crate::bots::registry::DEFAULT_OPPONENT;
use crate::club::access::{Actor, Need};
use crate::club::answer::Created;
use crate::club::subject::GameId;
use crate::club::{Club, Refusal};
use crate::deal::{Deals, Seed};
use crate::log::{Clock, Hash, Player, Setup};
use crate::paper::HouseRules;
use crate::rules::{Rules, Seat};

requests! {
    /// Start a game
    CreateGame {
        /// By default a random one. Give one to make a retry safe.
        id: Option<NewId>,
        regler: Option<Rules>,
        spillere: Option<Vec<Option<NewPlayer>>>,
        /// Only the operator may choose it, and only once.
        #[serde(rename = "frø")]
        seed: Option<SecretSeed>,
        clock: Option<NewClock>,
        paper: Option<OnPaper>,
    }

    #[derive(serde::Serialize)]
    NewClock {
        move_ms: Millis,
        bank_ms: Option<Millis>,
        /// The bot that moves when the time is out; by default `master`.
        stand_in: Option<String>,
    }

    /// Who is to sit in a seat.
    #[derive(Default)]
    Wish {
        name: Option<String>,
        bot: Option<BotName>,
        /// The host's own id for her. The games of an account can be listed.
        account: Option<AccountId>,
    }
}

/// What a request for a game comes to.
pub(super) struct Planned {
    pub(super) setup: Setup,
    pub(super) seed: Seed,
    /// Whether the request gave the seed.
    pub(super) is_chosen: bool,
    pub(super) clock: Option<Clock>,
    pub(super) house: Option<HouseRules>,
    pub(super) accounts: Vec<(Seat, Hash)>,
}

impl CreateGame {
    pub(super) fn plan(self, club: &Club, actor: &Actor) -> Result<Planned, Refusal> {
        let CreateGame { id, regler, spillere, seed, clock, paper } = self;
        let (house, is_chosen) = (paper.and_then(|OnPaper(house)| house), seed.is_some());
        if is_chosen {
            actor.be_operator()?;
        }
        if house.is_some() && (is_chosen || clock.is_some()) {
            return Err(Refusal::malformed("a game with real cards has no frø and no clock"));
        }
        let random = || Seed::random().map_err(Refusal::failed);
        let id = GameId(match id {
            Some(NewId(id)) => id,
            None => hex::encode(&random()?.to_bytes()[..12]),
        });
        let seed = seed.map_or_else(random, |SecretSeed(seed)| Ok(seed))?;
        let mut setup = Setup::new(&*id, regler.unwrap_or(Rules::STANDARD), Deals::Seeded(seed));
        let mut accounts = Vec::new();
        for (seat, new) in setup.rules.seats().zip(spillere.iter().flatten()) {
            if let Some(NewPlayer(Wish { account: Some(AccountId(id)), .. })) = new {
                accounts.push((seat, club.account_hash(id)?));
            }
        }
        if let Some(players) = spillere {
            let player = |(seat, new): (usize, Option<NewPlayer>)| {
                let wish = new.map_or(Wish::default(), |NewPlayer(wish)| wish);
                wish.grant(club, &format!("spillere[{seat}].bot"))
            };
            setup.players =
                players.into_iter().enumerate().map(player).collect::<Result<_, _>>()?;
        }
        let clock = clock.map(|clock| clock.grant(club)).transpose()?;
        Ok(Planned { setup, seed, is_chosen, clock, house, accounts })
    }
}

impl Request for CreateGame {
    type About = ();
    type Answer = Created;
    const NEED: Need = Need::Direct;
    const STATUSES: &[u16] = &[201];

    fn carry_out(self, club: &Club, actor: &Actor, (): &()) -> Answered<Self> {
        let Planned { setup, is_chosen, clock, house, accounts, .. } = self.plan(club, actor)?;
        let id = GameId(setup.id.clone());
        club.check_not_waiting(&id)?;
        let version = match house {
            Some(house) => club.create_paper_game(setup, house)?,
            None if is_chosen => club.create_game_from_given_seed(setup, clock)?,
            None => club.create_game(setup, clock)?,
        };
        club.wake(&id);
        accounts
            .into_iter()
            .try_for_each(|(seat, account)| club.note_account(account, &id, seat))?;
        let tokens = GetTokens {}.carry_out(club, actor, &id)?;
        Ok(Created { tokens, revision: version.revision, head: version.head })
    }
}

impl NewClock {
    pub(super) fn grant(self, club: &Club) -> Result<Clock, Refusal> {
        let name = self.stand_in.as_deref().unwrap_or(DEFAULT_OPPONENT);
        let clock = club.clock(self.move_ms.0, &club.named_bot(name, "clock.standIn")?)?;
        Ok(Clock { bank_ms: self.bank_ms.map_or(0, |Millis(bank)| bank), ..clock })
    }
}

impl Wish {
    /// `place` is where the request named the bot.
    fn grant(self, club: &Club, place: &str) -> Result<Player, Refusal> {
        let Some(BotName(Some(bot))) = self.bot else {
            return Ok(Player { name: self.name, bot: None });
        };
        Ok(Player { name: self.name, ..club.enlist(&club.named_bot(&bot, place)?)? })
    }
}

/// A wish, or just a name. serde's own untagged enums would lose the place of an error.
pub(crate) struct NewPlayer(Wish);

impl<'de> Deserialize<'de> for NewPlayer {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<NewPlayer, D::Error> {
        input.deserialize_any(NameOrWish).map(NewPlayer)
    }
}

struct NameOrWish;

impl<'de> Visitor<'de> for NameOrWish {
    type Value = Wish;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a name, or an object such as {"name":"Åse","bot":true}"#)
    }

    fn visit_str<E>(self, name: &str) -> Result<Wish, E> {
        Ok(Wish { name: Some(name.to_owned()), ..Wish::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Wish, A::Error> {
        Wish::deserialize(MapAccessDeserializer::new(map))
    }
}
