//! `POST /games`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use serde_json::Value;

use super::Config;
use super::app::App;
use super::games::seat_tokens;
use super::reply::{self, Refusal, Reply};
use super::request::{Body, Token, known_keys};
use crate::bots::Bot;
use crate::deal::{Deals, Seed};
use crate::json::node::Node;
use crate::json::read;
use crate::log::{Fault, Player, Setup};

/// What `"bot": true` stands for.
const DEFAULT_BOT: &str = "master";

pub(super) async fn create(State(app): State<Arc<App>>, Token(token): Token, body: Body) -> Reply {
    app.require_operator(&token)?;
    app.blocking(move |app| {
        let setup = setup(&body.json()?, &app.config)?;
        store_genomes(app, &setup)?;
        let id = setup.id.clone();
        let version = app.store.create_game(setup)?;
        app.bot_queue.push(&id);
        let mut created = seat_tokens(app, &id)?;
        created["revision"] = version.revision.into();
        created["head"] = version.head.to_string().into();
        Ok(reply::json(StatusCode::CREATED, &created))
    })
    .await
}

/// They are stored first, so that no stored game lacks its own.
fn store_genomes(app: &App, setup: &Setup) -> Result<(), Refusal> {
    let known: Vec<_> = app.config.named_bots.values().filter_map(Bot::genome).cloned().collect();
    let pins = setup.players.iter().filter_map(|player| player.bot.as_ref());
    let genomes: Vec<_> =
        pins.filter_map(|pin| Bot::from_pin(pin, &known).ok()?.genome().cloned()).collect();
    if !genomes.is_empty() {
        app.store.add(&[], &genomes)?;
    }
    Ok(())
}

fn setup(body: &Value, config: &Config) -> Result<Setup, Refusal> {
    let body = known_keys(body, &["id", "regler", "spillere", "frø"])?;
    let random = || Seed::random().map_err(Refusal::internal);
    let id = match body.get("id").optional(game_id)? {
        Some(id) => id,
        None => hex::encode(&random()?.to_bytes()[..12]),
    };
    let seed = body.get("frø").optional(seed)?.map_or_else(random, Ok)?;
    let mut setup = Setup::new(id, read::rules(body.get("regler"))?, Deals::Seeded(seed));
    if let Some(players) =
        body.get("spillere").optional(|players| players.list(|it| player(it, config)))?
    {
        setup.players = players;
    }
    Ok(setup)
}

fn game_id(node: Node<'_>) -> Result<String, Fault> {
    match node.text()? {
        "." | ".." => Err(node.error("clients drop . and .. from an address")),
        id => Ok(id.to_owned()),
    }
}

/// A number is refused, since a player could find it from one hand. Errors do not quote a seed.
fn seed(node: Node<'_>) -> Result<Seed, Fault> {
    let seed = node.value.as_str().and_then(|text| text.parse().ok());
    seed.ok_or_else(|| node.error("expected a string of 64 hex digits"))
}

fn player(node: Node<'_>, config: &Config) -> Result<Player, Fault> {
    match node.value {
        Value::Null => Ok(Player::default()),
        Value::String(name) => Ok(Player::named(name)),
        Value::Object(_) => {
            node.expect_keys(&["name", "bot"])?;
            let name = node.get("name").optional(Node::string)?;
            Ok(Player { name, bot: bot(node.get("bot"), config)?.map(|bot| bot.live().pin()) })
        }
        _ => Err(node.expected(r#"a name, or an object such as {"name":"Åse","bot":true}"#)),
    }
}

fn bot(node: Node<'_>, config: &Config) -> Result<Option<Bot>, Fault> {
    let name = match node.value {
        Value::Null | Value::Bool(false) => return Ok(None),
        Value::Bool(true) => DEFAULT_BOT,
        Value::String(name) => name,
        _ => return Err(node.expected("true, false or a bot's name")),
    };
    let named = config.named_bots.get(name).cloned();
    named.map_or_else(|| name.parse(), Ok).map(Some).map_err(|error| node.error(error))
}
