//! The library as the npm package calls it. It reads arguments and writes answers, and knows no rule.
//!
//! `js/src/core.js` is its only caller, and the package's tests are its tests. It keeps nothing but
//! caches between calls, so an instance can be thrown away at any time.
#![cfg(target_family = "wasm")]

mod abi;
mod bots;
mod engine;
mod logs;
mod message;
mod states;

use message::{Answer, Refusal, Request};

#[derive(Default)]
struct Caches {
    states: states::States,
    agents: bots::Agents,
}

fn answer(request: &Request<'_>, caches: &mut Caches) -> Result<Answer, Refusal> {
    let Caches { states, agents } = caches;
    match request.get::<String>("call")?.as_str() {
        "new" => engine::new(request, states),
        "apply" => engine::apply(request, states),
        "legal" => Ok(Answer::of(&states.read(request.data)?.legal())),
        "legalCards" => engine::legal_cards(request, &states.read(request.data)?),
        "callable" => engine::callable(request, &states.read(request.data)?),
        "view" => engine::view(request, &states.read(request.data)?),
        "choose" => bots::choose(request, &states.read(request.data)?),
        "checkAgent" => bots::check_agent(request),
        "ponder" => agents.ponder(request, &states.read(request.data)?),
        "decide" => agents.decide(request, &states.read(request.data)?),
        "newLog" => logs::new(request),
        "readLogs" => logs::read_all(request),
        "append" => logs::append(request),
        "playBot" => logs::play_bot(request),
        "logText" => logs::text(request),
        "verify" => logs::verify(request),
        other => Err(Refusal::malformed("call", format!("there is no {other:?}"))),
    }
}
