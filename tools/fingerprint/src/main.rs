//! Prints what must be the same on every platform. `js/scripts/fingerprint.js` prints the same lines
//! through the npm package, and `.ci/platforms` compares them.
//!
//! Usage: `fingerprint FILE... -- BOT...`

use std::error::Error;

use amerikaner_replay::bots::Bot;
use amerikaner_replay::verify::{Audit, Options, Source};
use amerikaner_replay::{Deals, Game, Rules, Seed};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let mut arguments = std::env::args().skip(1);
    arguments.by_ref().take_while(|word| word != "--").try_for_each(|path| audit(&path))?;
    arguments.try_for_each(|bot| (3..=6).try_for_each(|seats| play_round(&bot, seats)))
}

/// Each game's head, and how many recorded decisions came out the same here.
fn audit(path: &str) -> Outcome {
    let bytes = std::fs::read(path)?;
    let mut options = Options::default();
    options.bots = true;
    let mut audit = Audit::new(options);
    audit.check(Source::reader(path, &bytes[..]), |log| {
        println!("head {path} {} {}", log.id(), log.head());
    });
    let report = audit.finish();
    // A transcript does not say who played, so it leaves the level `bots` unchecked.
    let mut problems = report.findings.iter().chain(&report.unchecked);
    if let Some(problem) = problems.find(|problem| problem.code != "level-unchecked") {
        return Err(format!("{path}: {}", problem.message).into());
    }
    println!("decisions {path} {}", report.bots.decisions);
    Ok(())
}

/// A new round with the bot in every seat. Unlike an audit, it also depends on where a node cap falls.
fn play_round(name: &str, seats: u8) -> Outcome {
    let (bot, key): (Bot, _) = (name.parse()?, Seed::for_simulation(seats.into()));
    let rules: Rules = serde_json::from_str(&format!(r#"{{"antallSpillere":{seats}}}"#))?;
    let mut game = Game::new(rules, Deals::Seeded(Seed::from_bytes([seats; 32])))?;
    while let Some(seat) = game.table().turn() {
        let action = bot.decide(&game.view(seat), &key)?.action;
        println!("move {name} {seats} {}", serde_json::to_string(&action)?);
        game.advance(action)?;
    }
    Ok(())
}
