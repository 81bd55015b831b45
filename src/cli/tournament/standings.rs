use std::io::Write;
use std::path::PathBuf;

use crate::cli::output::{self, BOLD, Out};
use crate::cli::{Common, inputs};
use crate::printable::printable;
use crate::tournament::{Commitment, Standing};
use crate::verify::why_none;
use crate::{Lang, Points, club};

/// Add up verified games and rulings
///
/// The order is by points, then wins, then the best single game. Players who are equal in all three
/// share a rank. A bad game gives no table at all.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament standings club --commitment commitment.json --csv --lang no"
)]
pub struct Args {
    /// Stores, log files, transcripts, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Count only this tournament's games, and fail if one is missing
    #[arg(long, value_name = "FILE")]
    commitment: Option<PathBuf>,
    /// Print CSV; with --lang no, as Norwegian Excel reads it
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let commitment = args
        .commitment
        .map(|path| super::read(&path, Commitment::read))
        .transpose()?
        .map(|(commitment, _)| commitment);
    let standings = club::standings(&inputs::find(&args.paths, common.lang), commitment.as_ref())?;
    let (table, lang) = (standings.table(), common.lang);
    let erased = standings.erased();
    anyhow::ensure!(!table.is_empty(), "there are no games{}", why_none(erased.into_iter()));
    if common.json {
        let left_out: Vec<_> = standings
            .left_out()
            .iter()
            .map(|(id, status)| serde_json::json!({ "id": id, "status": status.name() }))
            .collect();
        return Ok(out.json(&serde_json::json!({ "order": ["points", "wins", "best"], "standings": table, "leftOut": left_out, "erased": erased }))?);
    }
    standings.left_out().iter().for_each(|(id, status)| {
        output::note(format_args!("the game {id} is {}, and gives no scores", status.name()))
    });
    erased.iter().for_each(|erasure| output::note(erasure.told()));
    let heading = lang.pick(
        ["rank", "name", "points", "wins", "best", "games", "adjustments"],
        ["plass", "navn", "poeng", "seire", "beste", "kamper", "justering"],
    );
    if args.csv {
        print_csv(heading, &table, lang, out)
    } else {
        print_table(heading, &table, lang, out)
    }
}

fn cells(player: &Standing, lang: Lang) -> [String; 7] {
    let number = |points: Points| points.to_string().replace('.', lang.pick(".", ","));
    let (rank, name, best) = (
        player.rank.to_string(),
        printable(&player.name).into_owned(),
        player.best.map(number).unwrap_or_default(),
    );
    [
        rank,
        name,
        number(player.points),
        player.wins.to_string(),
        best,
        player.games.to_string(),
        number(player.adjustments),
    ]
}

fn print_csv(
    heading: [&str; 7],
    table: &[Standing],
    lang: Lang,
    out: &mut Out,
) -> anyhow::Result<()> {
    // Excel takes a file for UTF-8 only if it has a BOM.
    out.write_all(lang.pick("", "\u{feff}").as_bytes())?;
    let separator = lang.pick(",", ";");
    writeln!(out, "{}", heading.join(separator))?;
    for mut row in table.iter().map(|player| cells(player, lang)) {
        row[1] = csv_text(&row[1]);
        writeln!(out, "{}", row.join(separator))?;
    }
    Ok(())
}

/// A user's text as one cell, whichever separator the spreadsheet splits at, and never a formula. The
/// `csv` crate quotes only for the separator that it writes.
fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    match text.contains([',', ';', '"']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
        false => format!("{guard}{text}"),
    }
}

fn print_table(
    heading: [&str; 7],
    table: &[Standing],
    lang: Lang,
    out: &mut Out,
) -> anyhow::Result<()> {
    let rows: Vec<_> = table.iter().map(|player| cells(player, lang)).collect();
    let width = rows.iter().map(|row| row[1].chars().count()).fold(4, usize::max);
    let line = |[rank, name, points, wins, best, games, adjustments]: [&str; 7]| {
        format!(
            "{rank:>5}  {name:width$} {points:>8} {wins:>6} {best:>7} {games:>7} {adjustments:>12}"
        )
    };
    out.say(format_args!("{BOLD}{}{BOLD:#}", line(heading)))?;
    rows.iter().try_for_each(|row| out.say(line(row.each_ref().map(String::as_str))))?;
    Ok(out.say(lang.pick(
        "Ordered by points, then wins, then the best game.",
        "Ordnet etter poeng, så seire, så beste kamp.",
    ))?)
}
