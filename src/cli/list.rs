use std::path::PathBuf;

use crate::Lang;
use crate::cli::output::{self, BOLD, Exit, Out};
use crate::cli::{Common, inputs};
use crate::log::{GameLog, Status};
use crate::printable::printable;
use crate::store::{Filter, Summary};
use crate::verify::Item;

/// Show one row for each game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay list games/ --player Åse --status finished")]
pub struct Args {
    /// A store, a log file, a transcript, a folder of them, or - for standard input
    path: PathBuf,
    /// Only the game with this id
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    /// Only games with a player of this name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only games that are running, finished, abandoned or voided
    #[arg(long, value_parser = status)]
    status: Option<Status>,
}

fn status(name: &str) -> Result<Status, &'static str> {
    Status::ALL
        .iter()
        .copied()
        .find(|status| status.name() == name)
        .ok_or("expected running, finished, abandoned or voided")
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let mut filter = Filter::default();
    (filter.player, filter.status) = (args.player, args.status);
    let (mut exit, mut rows, mut has_games) = (Exit::Fine, 0, false);
    let inputs = inputs::find(&[&args.path], common.lang);
    inputs.each_item(args.game.as_deref(), |item| -> anyhow::Result<()> {
        has_games |= matches!(item, Item::Game(_));
        if let Some(problem) = item.problem() {
            output::complain(problem.describe(common.lang));
            exit = exit.and(Exit::of(problem));
        } else if let Item::Game(game) = item
            && let Some(log) = game.log
            && let summary = Summary::of(&log)
            && filter.matches(&summary)
        {
            if common.json {
                return Ok(out.json(&summary)?);
            }
            if rows == 0 {
                let headings = common.lang.pick(
                    ["game", "status", "actions", "head", "scores"],
                    ["kamp", "status", "trekk", "hode", "poeng"],
                );
                out.say(format_args!("{BOLD}{}{BOLD:#}", row(headings)))?;
            }
            rows += 1;
            let (actions, head) = (log.actions().to_string(), log.head().to_string());
            out.say(row([
                &printable(log.id()),
                log.status().name(),
                &actions,
                &head[..12],
                &scores(&log, common.lang),
            ]))?;
        }
        Ok(())
    })?;
    if exit == Exit::Fine && !has_games {
        return Err(inputs::no_game(&args.path, args.game.as_deref()));
    }
    Ok(exit)
}

fn row([id, status, actions, head, scores]: [&str; 5]) -> String {
    format!("{id:<40} {status:<9} {actions:>7}  {head:<12}  {scores}")
}

/// The winner has a star.
fn scores(log: &GameLog, lang: Lang) -> String {
    let table = log.game().table();
    let each = table.rules().seats().map(|seat| {
        let star = if table.winner() == Some(seat) { " ★" } else { "" };
        format!(
            "{}: {}{star}",
            printable(&log.player_name(seat, lang)),
            table.scores()[seat.index()]
        )
    });
    each.collect::<Vec<_>>().join(", ")
}
