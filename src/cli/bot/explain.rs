use std::path::PathBuf;

use anyhow::Context;

use crate::bots::reasons::Reasons;
use crate::bots::{self, Bot, BotError, Candidate};
use crate::cli::output::{BAD, Exit, Failure, GOOD, Out};
use crate::cli::{Common, inputs, telling};
use crate::log::{BotPin, Receipt};
use crate::printable::printable;
use crate::text::{Narrator, Sight, signs};
use crate::{Action, Seat};

/// Recompute one decision of a bot, and say why it moved as it did
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay bot explain club --game final --step 12")]
pub struct Args {
    /// A store, a log file, a folder of them, or - for standard input
    path: PathBuf,
    /// The game, where there are several
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    /// The action's index, from 0, as `replay` shows it
    #[arg(long, value_name = "N")]
    step: u64,
    /// Allow a live game that is not over
    #[arg(long)]
    include_running: bool,
}

#[derive(serde::Serialize)]
struct Explained<'a> {
    game: &'a str,
    step: u64,
    seat: Seat,
    bot: BotPin,
    receipt: Option<Receipt>,
    played: Action,
    action: Action,
    agrees: bool,
    candidates: Vec<Candidate>,
    reasons: Vec<String>,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let (lang, number) = (common.lang, args.step);
    let inputs::Selected { log, problem, records } =
        inputs::select(&args.path, args.game.as_deref(), lang)?
            .for_showing(args.include_running)?;
    if let Some(problem) = problem {
        return Err(Failure::of(&problem, lang).into());
    }
    let found = log
        .steps()
        .find_map(|step| Some((step.entry.action().filter(|_| step.step == number)?, step.before)));
    let (played, game) = found.with_context(|| {
        format!("the game has {} actions, so there is no step {number}", log.actions())
    })?;
    let explained = bots::explain(&log, number, &records).map_err(|error| {
        let exit = if matches!(error, BotError::BadReceipt(_)) {
            Exit::FoundWrong
        } else {
            Exit::CouldNotCheck
        };
        Failure(exit, format!("step {number}: {error}"))
    })?;
    let ((pin, decision), seat) =
        explained.zip(played.seat()).with_context(|| format!("no bot made step {number}"))?;
    let agrees = decision.action == played;
    let reasons = Reasons::of(&Bot::from_pin(&pin, &records)?, &game.view(seat), &decision);

    if common.json {
        out.json(&Explained {
            game: log.id(),
            step: number,
            seat,
            bot: pin,
            receipt: decision.receipt,
            played,
            action: decision.action,
            agrees,
            candidates: decision.candidates,
            reasons: reasons.sentences(lang),
        })?;
    } else {
        out.say(format_args!(
            "{}: {}",
            printable(&log.player_name(seat, lang)),
            printable(&pin.to_string())
        ))?;
        out.say(format_args!(
            "{}: {}",
            lang.pick("Hand", "Hånd"),
            telling::cards(game.view(seat).hand())
        ))?;
        telling::table(&Narrator::new(&log, Sight::Seat(seat), lang), &game)
            .map_or(Ok(()), |line| out.say(line))?;
        reasons.sentences(lang).iter().try_for_each(|line| out.say(telling::coloured(line)))?;
        if let Some(receipt) = decision.receipt.as_ref().filter(|receipt| receipt.worlds() > 0) {
            let (worlds, capped) = (receipt.worlds(), receipt.capped().len());
            out.say(lang.pick(
                format!("Worlds: {worlds}, of which {capped} hit the node cap"),
                format!("Verdener: {worlds}, og {capped} av dem nådde nodetaket"),
            ))?;
        }
        telling::candidates(&reasons, lang).iter().try_for_each(|line| out.say(line))?;
        let (chosen, played) = (signs::action(decision.action), signs::action(played));
        out.say(match agrees {
            true => format!("{GOOD}{}{GOOD:#}: {chosen}", lang.pick("As recorded", "Som i loggen")),
            false => format!(
                "{BAD}{}{BAD:#}: {chosen} ≠ {played}",
                lang.pick("Not as recorded", "Ikke som i loggen")
            ),
        })?;
    }
    Ok(if agrees { Exit::Fine } else { Exit::FoundWrong })
}
