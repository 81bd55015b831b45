//! The steps of a tournament that is run round by round.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{StatusCode, Uri};
use serde::Deserialize;
use serde_json::json;

use super::app::App;
use super::new_game::named_bot;
use super::play::Wording;
use super::reply::{self, Refusal, Reply};
use super::request::{Body, GamePath, Token, query};
use super::tokens::Guest;
use super::values::{OnPaper, PairingName, ScoringName, SecretKey, SecretSeed};
use crate::club::Club;
use crate::log::BotPin;
use crate::rules::Rules;
use crate::tournament::{Arrival, Entrant, Evening, Terms, read_roster};
use crate::web::blank_sheets::blank_pages;

/// Defines routes that take the app, the `{id}` of a tournament and a body, once the operator is let in.
macro_rules! steps {
    ($(fn $route:ident($app:ident, $name:ident, $body:ident) $work:block)*) => {$(
        pub(super) async fn $route(State(app): State<Arc<App>>, Token(token): Token, GamePath { id }: GamePath, $body: Body) -> Reply {
            app.require_operator(&token)?;
            let answer = app.blocking(move |$app| { let $name = &id; $work }).await;
            app.boards.forget();
            answer
        }
    )*};
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewTournament {
    name: String,
    regler: Option<Rules>,
    scoring: Option<ScoringName>,
    pairing: Option<PairingName>,
    fill: Option<String>,
    paper: Option<OnPaper>,
    secret: Option<SecretSeed>,
    key: Option<SecretKey>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arrivals {
    players: Vec<Newcomer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Newcomer {
    name: String,
    id: Option<String>,
    bot: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Leaver {
    player: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Calling {
    r#final: Option<bool>,
    key: Option<SecretKey>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Drawing {
    outside_value: String,
    r#final: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Closing {
    key: Option<SecretKey>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Timer {
    minutes: Option<u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SeasonQuery {
    best: Option<NonZeroUsize>,
}

fn signing(app: &App, key: Option<SecretKey>) -> Club {
    key.into_iter().fold(app.club.clone(), |club, SecretKey(key)| club.with_key(key))
}

fn entered(app: &App, bot: Option<String>, place: &str) -> Result<Option<BotPin>, Refusal> {
    bot.map(|name| Ok(app.club.enter_bot(&named_bot(app, &name, place)?)?)).transpose()
}

pub(super) async fn open(State(app): State<Arc<App>>, Token(token): Token, body: Body) -> Reply {
    app.require_operator(&token)?;
    app.blocking(move |app| {
        let asked: NewTournament = body.json()?;
        let terms = Terms {
            name: asked.name,
            rules: asked.regler.unwrap_or(Rules::STANDARD),
            scoring: asked.scoring.map(|name| name.0).unwrap_or_default(),
            pairing: asked.pairing.map(|name| name.0).unwrap_or_default(),
            fill: entered(app, asked.fill, "fill")?,
            paper: asked.paper.and_then(|paper| paper.0),
        };
        let opened =
            signing(app, asked.key).open_tournament(&terms, asked.secret.map(|secret| secret.0))?;
        Ok(reply::json(if opened.is_new { StatusCode::CREATED } else { StatusCode::OK }, &opened))
    })
    .await
}

pub(super) async fn list(State(app): State<Arc<App>>, Token(token): Token) -> Reply {
    app.require_operator(&token)?;
    let evenings = app.blocking(|app| Ok(app.club.tournaments()?)).await?;
    let each = evenings.iter().map(|evening| {
        let (players, rounds) = (evening.members().len(), evening.rounds().len());
        json!({ "name": evening.name(), "time": evening.opening().time(), "players": players, "rounds": rounds, "closed": evening.is_closed() })
    });
    reply::ok(&json!({ "tournaments": Vec::from_iter(each) }))
}

pub(super) async fn season(State(app): State<Arc<App>>, Token(token): Token, uri: Uri) -> Reply {
    app.require_operator(&token)?;
    let SeasonQuery { best } = query(&uri)?;
    app.in_turn(move |app| reply::ok(&app.club.season(best)?)).await
}

steps! {
    fn show(app, name, _body) {
        reply::ok(&app.club.desk(name).evening()?)
    }

    fn check_in(app, name, body) {
        let arrival = |(Newcomer { name, id, bot }, place): (_, usize)| {
            Ok(Arrival { name, id, bot: entered(app, bot, &format!("players[{place}].bot"))? })
        };
        let arrivals: Result<Vec<_>, Refusal> = body.json::<Arrivals>()?.players.into_iter().zip(0..).map(arrival).collect();
        reply::ok(&app.club.desk(name).check_in(&arrivals?)?)
    }

    fn withdraw(app, name, body) {
        reply::ok(&app.club.desk(name).withdraw(&body.json::<Leaver>()?.player)?)
    }

    fn roll_call(app, name, body) {
        let asked: Calling = body.json()?;
        reply::ok(&signing(app, asked.key).desk(name).roll_call(asked.r#final.unwrap_or_default())?)
    }

    fn draw(app, name, body) {
        let asked: Drawing = body.json()?;
        let drawn = app.club.desk(name).draw(&asked.outside_value, asked.r#final.unwrap_or_default())?;
        drawn.round().tables.iter().for_each(|table| app.agenda.push(&table.game));
        reply::ok(&drawn)
    }

    fn close(app, name, body) {
        reply::ok(&signing(app, body.json::<Closing>()?.key).desk(name).close()?)
    }

    fn standings(app, name, _body) {
        reply::ok(&app.club.desk(name).ranking()?)
    }

    fn roster(app, name, body) {
        let arrival = |Entrant { line, name, id, bot }| Ok(Arrival { name, id, bot: entered(app, bot, &format!("line {line}"))? });
        let arrivals: Result<Vec<_>, Refusal> = read_roster(body.bytes()).map_err(Refusal::malformed)?.into_iter().map(arrival).collect();
        reply::ok(&app.club.desk(name).check_in(&arrivals?)?)
    }

    fn timer(app, name, body) {
        let left = body.json::<Timer>()?.minutes.map(|minutes| Duration::from_secs(60 * u64::from(minutes)));
        reply::ok(&app.club.desk(name).set_timer(left)?)
    }

    fn links(app, name, _body) {
        links_of(app, &app.club.desk(name).evening()?)
    }

    fn new_link(app, name, body) {
        links_of(app, &app.club.desk(name).replace_link(&body.json::<Leaver>()?.player)?)
    }
}

fn links_of(app: &App, evening: &Evening) -> Reply {
    let token = |guest| app.config.tokens.of_guest(evening, guest);
    let people = evening.members().iter().enumerate().filter(|(_, member)| member.bot.is_none());
    let players = people.map(|(number, member)| json!({ "id": member.id, "name": member.name, "token": token(Guest::Player(number)) }));
    reply::ok(&json!({ "projector": token(Guest::Projector), "players": Vec::from_iter(players) }))
}

/// Its players may have it too, since it is theirs to check.
pub(super) async fn log(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
) -> Reply {
    app.in_turn(move |app| {
        let mut file = Vec::new();
        app.admit_to_tournament(&token, &id)?;
        app.club.desk(&id).write_evidence(&mut file)?;
        Ok(reply::typed("application/octet-stream", file))
    })
    .await
}

pub(super) async fn sheets(
    State(app): State<Arc<App>>,
    Token(token): Token,
    GamePath { id }: GamePath,
    uri: Uri,
) -> Reply {
    app.require_operator(&token)?;
    app.in_turn(move |app| {
        let (evening, lang) = (app.club.desk(&id).evening()?, query::<Wording>(&uri)?.lang());
        let tables = evening.rounds().last().into_iter().flat_map(|round| &round.tables);
        let games =
            tables.map(|table| app.store().log(&table.game)).collect::<Result<Vec<_>, _>>()?;
        Ok(reply::typed("text/html; charset=utf-8", blank_pages(&games, lang)))
    })
    .await
}
