//! The standings of one evening, and of a season.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;

use crate::Lang;
use crate::cli::output::{self, Out};
use crate::cli::table_output::TableArgs;
use crate::cli::{Common, inputs};
use crate::log::BotPin;
use crate::spreadsheet::{Cell, Table};
use crate::tournament::{Career, Placing, Ranking, Scoring, Season};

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

/// A column's heading in English and in Norwegian, and its cell.
type Column<'a, T> = ([&'a str; 2], &'a dyn Fn(&T) -> Cell);

fn table<T>(title: &str, columns: &[Column<'_, T>], rows: &[T], lang: Lang) -> Table {
    Table {
        title: title.into(),
        heading: columns
            .iter()
            .map(|([english, norwegian], _)| lang.pick(*english, *norwegian).into())
            .collect(),
        rows: rows.iter().map(|row| columns.iter().map(|(_, cell)| cell(row)).collect()).collect(),
    }
}

/// Adds a last column with each row's bots, if there are any.
pub fn with_bots<'a>(
    mut table: Table,
    bots: impl Iterator<Item = &'a [BotPin]> + Clone,
    lang: Lang,
) -> Table {
    if bots.clone().any(|bots| !bots.is_empty()) {
        table.heading.push(lang.pick("bots", "boter").into());
        for (row, bots) in table.rows.iter_mut().zip(bots) {
            row.push(match bots {
                [] => Cell::Empty,
                _ => Cell::Text(Vec::from_iter(bots.iter().map(BotPin::to_string)).join(" + ")),
            });
        }
    }
    table
}

fn count(number: u32) -> Cell {
    Cell::Number(number.into())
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
    // The first seven are those of every table of standings, which scripts read by their places.
    let columns: [Column<'_, Placing>; _] = [
        (["rank", "plass"], &|player| count(player.rank as u32)),
        (["name", "navn"], &|player| Cell::Text(player.name.clone())),
        (["points", "poeng"], &|player| Cell::Number(player.points.to_f64())),
        (["wins", "seire"], &|player| count(player.wins)),
        (["best", "beste"], &|player| {
            player.best.map_or(Cell::Empty, |best| Cell::Number(best.to_f64()))
        }),
        (["games", "kamper"], &|player| count(player.games)),
        (["adjustments", "justering"], &|player| Cell::Number(player.adjustments.to_f64())),
        (["id", "id"], &|player| Cell::Text(player.id.clone())),
        (["score", "score"], &|player| Cell::Number(player.score.to_f64())),
        (["final", "finale"], &|player| {
            player.final_place.map_or(Cell::Empty, |place| count(place as u32))
        }),
        (["missed", "fravær"], &|player| count(player.missed)),
        (["margin", "margin"], &|player| Cell::Number(player.margin.to_f64())),
    ];
    let columns = &columns[..columns.len() - usize::from(ranking.scoring != Scoring::Duplicate)];
    let table = table(lang.pick("Standings", "Resultater"), columns, &ranking.standings, lang);
    let bots = ranking.standings.iter().map(|player| &player.bots[..]);
    args.show(&with_bots(table, bots, lang), lang, out)?;
    if args.is_for_people() {
        let heading = |key: &&str| {
            columns
                .iter()
                .find(|(names, _)| names[0] == *key)
                .map(|(names, _)| lang.pick(names[0], names[1]))
        };
        let order = Vec::from_iter(ranking.scoring.order().iter().filter_map(heading))
            .join(lang.pick(", then ", ", så "));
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
        let why = if season.erased.contains(name) { "has an erased game" } else { "is not closed" };
        output::note(format_args!("the tournament {name:?} {why}, and does not count"))
    });
    ensure!(!season.evenings.is_empty(), "there is no closed tournament here");
    if common.json {
        return Ok(out.json(&season)?);
    }
    let columns: [Column<'_, Career>; _] = [
        (["rank", "plass"], &|player| count(player.rank as u32)),
        (["name", "navn"], &|player| Cell::Text(player.name.clone())),
        (["id", "id"], &|player| Cell::Text(player.id.clone())),
        (["score", "score"], &|player| Cell::Number(player.score.to_f64())),
        (["evenings", "kvelder"], &|player| count(player.evenings.len() as u32)),
        (["games", "kamper"], &|player| count(player.games)),
        (["wins", "seire"], &|player| count(player.wins)),
        (["1st", "nr. 1"], &|player| count(player.places[0])),
        (["2nd", "nr. 2"], &|player| count(player.places[1])),
        (["3rd", "nr. 3"], &|player| count(player.places[2])),
        (["lower", "lavere"], &|player| count(player.places[3..].iter().sum())),
        (["bids", "bud"], &|player| count(player.bids)),
        (["made", "klart"], &|player| count(player.made)),
        (["club", "klubb"], &|player| {
            Cell::Text(Vec::from_iter(player.clubs.iter().map(|key| short(key))).join(" "))
        }),
    ];
    let columns = &columns[..columns.len() - usize::from(season.clubs.len() == 1)];
    let table = table(lang.pick("Season", "Sesong"), columns, &season.standings, lang);
    let bots = season.standings.iter().map(|player| &player.bots[..]);
    args.table.show(&with_bots(table, bots, lang), lang, out)
}

/// A public key's name and its eight hex digits, since most keys are just called `club`.
fn short(key: &str) -> String {
    Vec::from_iter(key.split('+').take(2)).join("+")
}
