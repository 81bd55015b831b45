use std::path::PathBuf;

use super::choice;
use crate::cli::output::{self, BOLD, Out};
use crate::cli::paper_args::PaperArgs;
use crate::cli::table_output::TableArgs;
use crate::cli::{Common, inputs};
use crate::log::Erasure;
use crate::spreadsheet::{Cell, Table};
use crate::tournament::tables::with_bots;
use crate::tournament::{Commitment, Opening, Standing};
use crate::verify::why_none;
use crate::{Lang, Points, club};

/// Add up verified games and rulings
///
/// With --name, these are a tournament's own standings. Otherwise the order is by points, then wins, then the best single game. Players who are equal in all three
/// share a rank, and those with no games come last. A bad game gives no table at all.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament standings club --name friday --out friday.xlsx"
)]
pub struct Args {
    /// Stores, log files, transcripts, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The tournament, if it was begun with `open`
    #[arg(long)]
    name: Option<String>,
    /// Count only this tournament's games, and fail if one is missing
    #[arg(long, value_name = "FILE")]
    commitment: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    paper: PaperArgs,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Totals<'a> {
    order: [&'static str; 3],
    standings: Vec<Standing>,
    left_out: Vec<LeftOut<'a>>,
    erased: Vec<&'a Erasure>,
    notes: &'a [String],
}

#[derive(serde::Serialize)]
struct LeftOut<'a> {
    id: &'a str,
    status: &'static str,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let games = inputs::find(&args.paths, common.lang).reading(args.paper.reading()?);
    let (mut opening, mut commitment) = (None, None);
    match &args.commitment {
        Some(path) if args.name.is_some() || super::read(path, Opening::is_file)? => {
            opening = Some(super::read(path, Opening::read)?)
        }
        Some(path) => commitment = Some(super::read(path, Commitment::read)?.0),
        None => {}
    }
    if let Some(name) = args.name.as_ref().or(opening.as_ref().map(|opening| &opening.terms().name))
    {
        let (_, ranking) = choice::one(&games, name, opening.as_ref())?;
        return super::ranking::show(&ranking, &args.table, common, out);
    }
    let standings = club::standings(&games, commitment.as_ref())?;
    let (table, lang) = (standings.table(), common.lang);
    let erased = standings.erased();
    anyhow::ensure!(!table.is_empty(), "there are no games{}", why_none(erased.into_iter()));
    if common.json {
        let left_out: Vec<_> = standings
            .left_out()
            .iter()
            .map(|(id, status)| LeftOut { id, status: status.name() })
            .collect();
        return Ok(out.json(&Totals {
            order: ["points", "wins", "best"],
            standings: table,
            left_out,
            erased,
            notes: standings.notes(),
        })?);
    }
    standings.left_out().iter().for_each(|(id, status)| {
        output::note(format_args!("the game {id} is {}, and gives no scores", status.name()))
    });
    erased.iter().for_each(|erasure| output::note(erasure.told()));
    standings.notes().iter().for_each(output::note);
    let table = to_table(&table, lang);
    if args.table.is_for_people() {
        print_table(&table, lang, out)
    } else {
        args.table.show(&table, lang, out)
    }
}

fn to_table(players: &[Standing], lang: Lang) -> Table {
    let heading = lang.pick(
        ["rank", "name", "points", "wins", "best", "games", "adjustments"],
        ["plass", "navn", "poeng", "seire", "beste", "kamper", "justering"],
    );
    let points = |points: Points| Cell::Number(points.to_f64());
    let row = |player: &Standing| {
        vec![
            Cell::Number(player.rank as f64),
            Cell::Text(player.name.clone()),
            points(player.points),
            Cell::Number(player.wins.into()),
            player.best.map_or(Cell::Empty, points),
            Cell::Number(player.games.into()),
            points(player.adjustments),
        ]
    };
    let table = Table {
        title: lang.pick("Standings", "Resultater").into(),
        heading: heading.map(String::from).into(),
        rows: players.iter().map(row).collect(),
    };
    with_bots(table, players.iter().map(|player| &player.bots[..]), lang)
}

/// The columns have fixed widths, which scripts may rely on.
fn print_table(table: &Table, lang: Lang, out: &mut Out) -> anyhow::Result<()> {
    let rows: Vec<Vec<String>> =
        table.rows.iter().map(|row| row.iter().map(|cell| cell.shown(lang)).collect()).collect();
    let width = rows.iter().map(|row| row[1].chars().count()).fold(4, usize::max);
    let line = |cells: &[String]| {
        let [rank, name, points, wins, best, games, adjustments] =
            std::array::from_fn(|column| &cells[column]);
        let bots = cells
            .get(7)
            .filter(|bots| !bots.is_empty())
            .map(|bots| format!("  {bots}"))
            .unwrap_or_default();
        format!(
            "{rank:>5}  {name:width$} {points:>8} {wins:>6} {best:>7} {games:>7} {adjustments:>12}{bots}"
        )
    };
    out.say(format_args!("{BOLD}{}{BOLD:#}", line(&table.heading)))?;
    rows.iter().try_for_each(|row| out.say(line(row)))?;
    Ok(out.say(lang.pick(
        "Ordered by points, then wins, then the best game.",
        "Ordnet etter poeng, så seire, så beste kamp.",
    ))?)
}
