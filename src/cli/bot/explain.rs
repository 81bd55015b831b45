use std::path::PathBuf;

use anyhow::Context;

use crate::bots::reasons::Reasons;
use crate::bots::{self, Bot, BotError, Candidate};
use crate::cli::output::{BAD, Exit, Failure, GOOD, Out};
use crate::cli::{Common, inputs, telling};
use crate::log::{BotPin, GameLog, Receipt};
use crate::printable::printable;
use crate::review::deals::deals;
use crate::text::{Narrator, Sight, signs};
use crate::{Action, Seat};

/// Say why a bot moved as it did, or judge a person's move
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
    let seat = played.seat().with_context(|| format!("step {number} is nobody's move"))?;
    let Some((pin, decision)) = explained else {
        return coach(&log, number, common, out).map(|()| Exit::Fine);
    };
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

fn coach(log: &GameLog, step: u64, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let (lang, deals) = (common.lang, deals(log));
    let found = deals.iter().find_map(|deal| {
        let place = deal.acts.iter().position(|act| act.step == step)?;
        let is_discard = matches!(deal.acts[place].action, Action::Discard { .. });
        let decision = deal.decisions().into_iter().rfind(|it| it.place <= place)?;
        (!is_discard || decision.place == place).then_some((&deal.acts[place], decision))
    });
    let (act, decision) =
        found.context("a discard is judged with its trump, and none was chosen")?;
    let (seat, advice) = (act.seat, decision.advice(decision.solve()));
    let reasons =
        Vec::from_iter([advice.in_foresight(lang)].into_iter().chain(advice.in_hindsight(lang)));
    if common.json {
        let [cost, error] =
            [advice.weight.cost, advice.weight.error].map(|it| f64::from(it) / 1000.0);
        return Ok(out.json(&serde_json::json!({
            "game": log.id(), "step": step, "seat": seat, "played": act.action, "expert": advice.expert.signs(),
            "cost": cost, "costStderr": error, "tricksLost": advice.tricks_lost, "judgement": advice.judgement(), "reasons": reasons,
        }))?);
    }
    out.say(printable(&act.sitter.player.label(seat, lang)))?;
    out.say(format_args!(
        "{}: {}",
        lang.pick("Hand", "Hånd"),
        telling::cards(decision.view().hand())
    ))?;
    telling::table(&Narrator::new(log, Sight::Seat(seat), lang), &decision.before)
        .map_or(Ok(()), |line| out.say(line))?;
    Ok(reasons.iter().try_for_each(|line| out.say(telling::coloured(line)))?)
}
