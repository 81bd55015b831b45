use std::io::Write;
use std::path::PathBuf;

use crate::Lang;
use crate::cli::output::{self, BOLD, Exit, Out};
use crate::cli::paper_args::PaperArgs;
use crate::cli::{Common, inputs};
use crate::lang::say;
use crate::log::{BotPin, GameLog, Status};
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
    /// Only games where a player of this name sits, or has sat
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only games that are running, finished, abandoned, voided or ended
    #[arg(long, value_parser = status)]
    status: Option<Status>,
    /// Show the games that began last first
    #[arg(long)]
    newest: bool,
    #[command(flatten)]
    paper: PaperArgs,
}

#[derive(serde::Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    bots: Vec<Vec<BotPin>>,
}

fn status(name: &str) -> Result<Status, &'static str> {
    Status::ALL
        .iter()
        .copied()
        .find(|status| status.name() == name)
        .ok_or("expected running, finished, abandoned, voided or ended")
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let filter = Filter { player: args.player, status: args.status, ..Filter::default() };
    let (mut exit, mut has_games) = (Exit::Fine, false);
    let (mut held, mut erasures, mut has_rows) = (Vec::new(), Vec::new(), false);
    let mut show = |line: String| {
        if common.json {
            return writeln!(out, "{line}");
        }
        if !std::mem::replace(&mut has_rows, true) {
            let headings = common.lang.pick(
                ["game", "status", "actions", "head", "scores"],
                ["kamp", "status", "trekk", "hode", "poeng"],
            );
            out.say(format_args!("{BOLD}{}{BOLD:#}", row(headings)))?;
        }
        out.say(line)
    };
    let inputs = inputs::find(&[&args.path], common.lang).reading(args.paper.reading()?);
    inputs.each_item(args.game.as_deref(), |item| -> anyhow::Result<()> {
        has_games |= matches!(item, Item::Game(_));
        erasures.extend(item.erasure());
        if let Some(problem) = item.problem() {
            output::complain(problem.describe(common.lang));
            exit = exit.and(Exit::of(problem));
        } else if let Item::Game(game) = item
            && let Some(log) = game.log
            && let mut summary = Summary::of(&log)
            && filter.matches(&summary)
        {
            if game.withheld {
                summary.withhold();
            }
            let line = if common.json {
                serde_json::to_string(&Row { summary: &summary, bots: log.bots() })?
            } else {
                line(&log, &summary, common.lang)
            };
            if args.newest { held.push((summary, line)) } else { show(line)? }
        }
        Ok(())
    })?;
    // The order of a store's own listing.
    held.sort_by(|(a, _), (b, _)| {
        (b.began.unwrap_or(0), &b.id).cmp(&(a.began.unwrap_or(0), &a.id))
    });
    held.into_iter().try_for_each(|(_, line)| show(line))?;
    if exit == Exit::Fine && !has_games {
        return Err(inputs::no_game(&args.path, args.game.as_deref(), &erasures));
    }
    erasures.iter().for_each(|erasure| output::note(erasure.told()));
    Ok(exit)
}

fn line(log: &GameLog, summary: &Summary, lang: Lang) -> String {
    let (actions, head) = (log.actions().to_string(), log.head().to_string());
    row([
        &printable(log.id()),
        log.status().name(),
        &actions,
        &head[..12],
        &scores(log, summary, lang),
    ])
}

fn row([id, status, actions, head, scores]: [&str; 5]) -> String {
    format!("{id:<40} {status:<9} {actions:>7}  {head:<12}  {scores}")
}

/// The winner has a star.
fn scores(log: &GameLog, summary: &Summary, lang: Lang) -> String {
    let each = log.header().setup().rules.seats().zip(log.bots()).map(|(seat, bots)| {
        let player = &log.players()[seat.index()];
        let others = bots.iter().filter(|&bot| Some(bot) != player.bot.as_ref());
        let title = others.fold(player.title(seat, lang), |title, bot| {
            say!(lang, "{title} [earlier, bot: {bot}]", "{title} [tidligere, bot: {bot}]")
        });
        let star = if summary.winner == Some(seat) { " ★" } else { "" };
        format!(
            "{}: {}{star}",
            printable(&title),
            if summary.withheld { "?".into() } else { summary.scores[seat.index()].to_string() }
        )
    });
    each.collect::<Vec<_>>().join(", ")
}
