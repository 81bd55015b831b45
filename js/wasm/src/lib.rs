//! The library as the npm package calls it. It reads arguments and writes answers, and knows no rule.
//!
//! `js/src/core.js` is its only caller, and the package's tests are its tests. It keeps nothing but
//! caches from one of the package's functions to the next, so an instance can be thrown away.
#![cfg(target_family = "wasm")]

mod abi;
#[cfg(feature = "bots")]
mod audit;
#[cfg(feature = "bots")]
mod bots;
#[cfg(feature = "tournament")]
mod checker;
mod engine;
mod log_file;
mod logs;
mod message;
#[cfg(feature = "tournament")]
mod proofs;

use amerikaner_replay::json::numbers::{self, Numbers};
use message::{Answer, Refusal, Request};

#[derive(Default)]
struct Caches {
    held: engine::Held,
    logs: logs::Logs,
    #[cfg(feature = "bots")]
    agents: bots::Agents,
}

/// Answers a call in numbers, which `CALLS` in `core.js` names. False means that it must come in
/// text first: a state that is not as we write it, or a log that is not open.
fn run(
    call: u32,
    subject: i32,
    action: [i32; 4],
    Caches { held, logs, .. }: &mut Caches,
    out: &mut Numbers,
) -> Result<bool, Refusal> {
    let action = || {
        numbers::action(action).ok_or_else(|| Refusal::malformed("handling", "expected an action"))
    };
    match call {
        0 => return Ok(out.room.get(..subject as usize).is_some_and(|state| held.take(state))),
        1 => held.apply(action()?, out.clear())?,
        2 => out.clear().view(&held.view(subject)?),
        3 => out.clear().legal(&held.game().legal()),
        4 => out.clear().cards(held.view(subject)?.legal_cards()),
        5 => return logs.append(subject, action()?, out.clear()),
        _ => return Ok(logs.find(subject).map(|file| out.clear().game(file.log.game())).is_some()),
    }
    Ok(true)
}

/// Answers a call in text. A state or a step that it gives is in `out`.
fn answer(
    request: &Request<'_>,
    caches: &mut Caches,
    out: &mut Numbers,
) -> Result<Answer, Refusal> {
    match request.get::<String>("call")?.as_str() {
        "new" => caches.held.start(request, out.clear()),
        "hold" => caches.held.read(request),
        "action" => Ok(Answer::of(&request.action()?)),
        "seat" => Ok(Answer::of(&request.seat("spiller", caches.held.game().table().rules())?)),
        "callable" => caches.held.callable(request),
        "newLog" => log_file::new(request),
        "readLogs" => log_file::read_all(request),
        "openLog" => caches.logs.open(request),
        "summary" => caches.logs.ask(request, |file| Ok(Answer::of(&file.summary()))),
        "logBytes" => caches.logs.ask(request, |file| Ok(file.saved())),
        "logText" => caches.logs.ask(request, |file| file.text()),
        "playBot" => caches.logs.ask(request, |file| file.play_bot(out.clear())),
        "restore" => caches.logs.ask(request, |file| file.restore(request)),
        #[cfg(feature = "bots")]
        "choose" => bots::choose(request, caches.held.game()),
        #[cfg(feature = "bots")]
        "checkAgent" => bots::check_agent(request),
        #[cfg(feature = "bots")]
        "ponder" => caches.agents.ponder(request, caches.held.game()),
        #[cfg(feature = "bots")]
        "decide" => caches.agents.decide(request, caches.held.game()),
        #[cfg(feature = "bots")]
        "verify" => audit::verify(request),
        #[cfg(feature = "tournament")]
        "check" => checker::check(request),
        #[cfg(feature = "tournament")]
        "showGame" => checker::show_game(request),
        other => Err(Refusal::malformed("call", format!("there is no {other:?}"))),
    }
}
