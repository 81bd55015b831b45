//! Bots under the original's names for their settings. They are handed a view, never the game.

use std::collections::VecDeque;
use std::time::Duration;

use amerikaner_replay::bots::{Agent, Bot};
use amerikaner_replay::{Action, Game, Illegal, Phase, Seat, Seed};
use serde_json::Value;

use crate::message::{self, Answer, Refusal, Request};

/// How many agents keep what they have pondered. The one that has waited longest forgets it.
const AGENTS: usize = 1024;
const LONGEST_MILLIS: f64 = 3_600_000.0;

/// The bot that `valg` describes, and its key.
fn chosen(request: &Request<'_>) -> Result<(Bot, Seed), Refusal> {
    let options = &request.arguments["valg"];
    let keys = ["bot", "verdener", "terskel", "nodeTak", "tidsbudsjettMs", "frø"];
    message::check_keys("valg", options, &keys)?;
    let mut name =
        message::read::<Option<String>>("bot", &options["bot"])?.unwrap_or("pimc".into());
    let mut bot = name.parse()?;
    for key in &keys[1..5] {
        if let Some(setting) = setting(key, &options[key])? {
            name = format!("{name}:{setting}");
            bot = name.parse().map_err(|error| Refusal::malformed(key, error))?;
        }
    }
    let key = match &options["frø"] {
        Value::Null => request.entropy("key")?,
        seed => message::seed(seed, |seed| seed, |number| Seed::for_simulation(number as u64))?,
    };
    Ok((bot, key))
}

/// An option as it is written in a bot's name.
fn setting(key: &str, value: &Value) -> Result<Option<String>, Refusal> {
    if value.is_null() {
        return Ok(None);
    }
    let number = number(key, value)?;
    Ok(match key {
        "verdener" => Some(format!("worlds={number}")),
        "terskel" => Some(format!("exact={}", number.min(17.0))),
        _ if number == f64::INFINITY => None,
        "nodeTak" => Some(format!("nodes={}", number.min(u32::MAX.into()))),
        _ => Some(format!("ms={}", number.clamp(1.0, LONGEST_MILLIS).floor())),
    })
}

/// JSON has no infinity, so it comes as text.
fn number(name: &str, value: &Value) -> Result<f64, Refusal> {
    let number = if value == "Infinity" { Some(f64::INFINITY) } else { value.as_f64() };
    number.ok_or_else(|| Refusal::malformed(name, format!("expected a number, not {value}")))
}

/// A time that has run out is no time at all.
fn time(request: &Request<'_>, name: &str) -> Result<Duration, Refusal> {
    let millis = number(name, &request.arguments[name])?;
    Ok(Duration::from_secs_f64(millis.clamp(0.0, LONGEST_MILLIS) / 1000.0))
}

/// The seat to act, or none if the game only waits for the next round.
fn turn(game: &Game) -> Result<Option<Seat>, Refusal> {
    match (game.table().turn(), game.table().phase()) {
        (turn @ Some(_), _) | (turn, Phase::RoundOver) => Ok(turn),
        (None, phase) => Err(Illegal::WrongPhase { phase }.into()),
    }
}

pub fn choose(request: &Request<'_>, game: &Game) -> Result<Answer, Refusal> {
    let (bot, key) = chosen(request)?;
    Ok(Answer::of(&match turn(game)? {
        Some(seat) => bot.decide(&game.view(seat), &key)?.action,
        None => Action::Next,
    }))
}

pub fn check_agent(request: &Request<'_>) -> Result<Answer, Refusal> {
    request.get::<Seat>("plass")?;
    chosen(request).map(|_| Answer::of(&()))
}

/// Agents by their numbers, the most recently used first. Every request describes its agent in
/// full, so JavaScript has nothing to free.
#[derive(Default)]
pub struct Agents(VecDeque<(u64, Agent)>);

impl Agents {
    pub fn ponder(&mut self, request: &Request<'_>, game: &Game) -> Result<Answer, Refusal> {
        let view = game.view(request.seat("plass", game.table().rules())?);
        Ok(Answer::of(&self.find(request)?.ponder(&view, time(request, "ms")?)))
    }

    pub fn decide(&mut self, request: &Request<'_>, game: &Game) -> Result<Answer, Refusal> {
        let seat = request.seat("plass", game.table().rules())?;
        let (view, agent) = (game.view(seat), self.find(request)?);
        Ok(Answer::of(&match turn(game)? {
            None => Action::Next,
            Some(turn) if turn != seat => return Err(Illegal::NotYourTurn { turn }.into()),
            _ if request.arguments["maksMs"].is_null() => agent.decide(&view)?.action,
            _ => agent.decide_within(&view, time(request, "maksMs")?)?.action,
        }))
    }

    fn find(&mut self, request: &Request<'_>) -> Result<&mut Agent, Refusal> {
        let number: u64 = request.get("agent")?;
        let known = self.0.iter().position(|(known, _)| *known == number);
        let agent = match known.and_then(|at| self.0.remove(at)) {
            Some((_, agent)) => agent,
            None => chosen(request).map(|(bot, key)| Agent::new(bot, key))?,
        };
        self.0.push_front((number, agent));
        self.0.truncate(AGENTS);
        Ok(&mut self.0[0].1)
    }
}
