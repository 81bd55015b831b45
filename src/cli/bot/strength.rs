use super::plus_minus;
use crate::cli::Common;
use crate::cli::args::{self, TimeLimit};
use crate::cli::output::{self, BOLD, Exit, Out, counted};
use crate::training::{self, Entrant, Strength};

/// Measure a bot's card play against random cards, in fixed contracts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay bot strength pimc:fast --deals 200")]
pub struct Args {
    /// The bot, or exec:COMMAND
    #[arg(value_parser = args::entrant)]
    bot: Entrant,
    /// How many deals
    #[arg(long, value_name = "N", value_parser = args::count)]
    deals: u32,
    #[command(flatten)]
    time_limit: TimeLimit,
}

#[derive(serde::Serialize)]
struct Measured {
    #[serde(flatten)]
    mean: Roles<f64>,
    stderr: Roles<Option<f64>>,
    deals: u32,
    forfeits: u64,
}

#[derive(serde::Serialize)]
struct Roles<T> {
    attack: T,
    defence: T,
    random: T,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let bar = output::progress(args.deals.into());
    let Strength { attack, defence, random, forfeits, first_forfeit, .. } =
        training::strength(&args.time_limit.on(&args.bot), args.deals, || bar.inc(1))?;
    drop(bar);
    if let Some(first) = first_forfeit {
        output::note(format_args!("{}. The first: {first}", counted(forfeits, "forfeit")));
    }

    if common.json {
        out.json(&Measured {
            mean: Roles { attack: attack.mean, defence: defence.mean, random: random.mean },
            stderr: Roles { attack: attack.stderr, defence: defence.stderr, random: random.stderr },
            deals: args.deals,
            forfeits,
        })?;
        return Ok(Exit::Fine);
    }
    let deals = counted(args.deals.into(), "deal");
    out.say(format_args!("{}: the declaring pair's tricks of 12, over {deals}", args.bot.pin()))?;
    for (name, tricks, meaning) in [
        ("attack", attack, "the bot declares; more is better"),
        ("defence", defence, "the bot defends; fewer is better"),
        ("random", random, "every seat plays at random"),
    ] {
        let (mean, error) = (tricks.mean, plus_minus(tricks, 1.0));
        out.say(format_args!("  {name:8}{BOLD}{mean:5.2}{error}{BOLD:#}  {meaning}"))?;
    }
    Ok(Exit::Fine)
}
