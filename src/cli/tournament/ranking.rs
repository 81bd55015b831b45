//! The standings of one evening, and of a season.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;

use crate::cli::output::{self, Out};
use crate::cli::table_output::TableArgs;
use crate::cli::{Common, inputs};
use crate::tournament::{Ranking, Season};

/// Add up closed evenings by club and player id, with each player's record
///
/// An evening gives from 0 to 100: the share of its other players that she finished ahead of.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament season club --best 8 --out season.xlsx"
)]
pub struct SeasonArgs {
    /// Stores, the files that `close` wrote, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Count only each player's best N evenings
    #[arg(long, value_name = "N")]
    best: Option<NonZeroUsize>,
    /// Count only this evening. Repeat it for each
    #[arg(long)]
    name: Vec<String>,
    #[command(flatten)]
    table: TableArgs,
}

pub fn show(
    ranking: &Ranking,
    args: &TableArgs,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    if common.json {
        return Ok(out.json(ranking)?);
    }
    for (id, status) in &ranking.left_out {
        output::note(format_args!("the game {id} is {}, and gives no scores", status.name()));
    }
    let lang = common.lang;
    args.show(&ranking.table(lang), lang, out)?;
    if args.is_for_people() {
        let order = ranking.order_in(lang).join(lang.pick(", then ", ", så "));
        out.say(format_args!(
            "{} {order}.",
            lang.pick("Ordered by any final, then", "Ordnet etter en eventuell finale, så")
        ))?;
    }
    Ok(())
}

pub fn season(args: SeasonArgs, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let (lang, names) = (common.lang, Vec::from_iter(args.name.iter().map(String::as_str)));
    let season =
        Season::of(&crate::club::rankings(&inputs::find(&args.paths, lang), &names)?, args.best);
    season.left_out.iter().for_each(|name| {
        let why = match (season.cancelled.contains(name), season.erased.contains(name)) {
            (true, _) => "was called off",
            (_, true) => "has an erased game",
            _ => "is not closed",
        };
        output::note(format_args!("the tournament {name:?} {why}, and does not count"))
    });
    ensure!(!season.evenings.is_empty(), "there is no closed tournament here");
    if common.json {
        return Ok(out.json(&season)?);
    }
    args.table.show(&season.table(lang), lang, out)
}
