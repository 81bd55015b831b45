//! The moves that a bot weighed, recomputed from its seat's view.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::bots::{Bot, Decision, bot_moves, registry};
use crate::log::{GameLog, Record};
use crate::printable::printable;
use crate::text::signs;

/// The sampled worlds that are recomputed for one page.
const WORLDS_PER_GAME: u32 = 40_000;
/// A world can be slow under a bot's own settings, so no recomputing starts after this.
const TIME_PER_GAME: Duration = Duration::from_secs(60);
const CANDIDATES_SHOWN: usize = 17;

/// The reasons for each bot move from `first_revision` on, by revision.
pub(super) fn recompute(
    log: &GameLog,
    records: &[Record],
    first_revision: u64,
) -> HashMap<u64, Value> {
    let (started, mut worlds_left) = (Instant::now(), WORLDS_PER_GAME);
    let moves: Vec<_> = bot_moves(log)
        .filter(|(step, ..)| step.revision >= first_revision)
        .map(|(step, seat, pin)| {
            let worlds = step.entry.receipt.as_ref().map_or(0, |receipt| receipt.worlds());
            let cost = registry::solved_worlds(&pin, worlds);
            let affordable = cost <= worlds_left;
            worlds_left -= if affordable { cost } else { 0 };
            (step, seat, pin, worlds, affordable)
        })
        .collect();
    let explained = moves.par_iter().map(|(step, seat, pin, worlds, affordable)| {
        let (outcome, candidates) = if *affordable && started.elapsed() < TIME_PER_GAME {
            let (view, key) = (step.before.view(*seat), log.bot_key(*seat));
            let decision = Bot::from_pin(pin, records)
                .and_then(|bot| bot.recompute(&view, &key, step.entry.receipt.as_ref()));
            match decision {
                Ok(found) if Some(found.action) == step.entry.action() => ("agrees", rows(found)),
                Ok(found) => ("differs", rows(found)),
                Err(_) => ("unknown", Vec::new()),
            }
        } else {
            ("skipped", Vec::new())
        };
        let bot = printable(&pin.to_string()).into_owned();
        let reasons =
            json!({ "bot": bot, "outcome": outcome, "worlds": worlds, "candidates": candidates });
        (step.revision, reasons)
    });
    explained.collect()
}

/// The bot's choice, then the other candidates from the best down.
fn rows(Decision { action, mut candidates, .. }: Decision) -> Vec<Value> {
    candidates.sort_by_key(|it| Reverse((it.action == action, it.millipoints, it.millitricks)));
    let whole = |thousandths: i64| thousandths as f64 / 1000.0;
    let shown = candidates.iter().take(CANDIDATES_SHOWN).map(|candidate| {
        json!({
            "move": signs::action(candidate.action),
            "chosen": candidate.action == action,
            "points": whole(candidate.millipoints),
            "tricks": candidate.millitricks.map(whole),
        })
    });
    shown.collect()
}
