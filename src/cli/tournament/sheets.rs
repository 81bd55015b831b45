use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::Named;
use crate::cli::output::{Out, counted};
use crate::cli::{Common, inputs};
use crate::log::GameLog;
use crate::tournament::Opening;
use crate::verify::Item;
use crate::web::blank_sheets;

/// Write the last round's blank score sheets, with the names in their seats, as a page to print
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament sheets club --name friday --out sheets.html --lang no"
)]
pub struct Args {
    #[command(flatten)]
    tournament: Named,
    /// The tournament's commitment, where several have that name
    #[arg(long, value_name = "FILE")]
    commitment: Option<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
}

#[derive(serde::Serialize)]
struct Written {
    sheets: usize,
}

pub fn run(
    Args { tournament, commitment, out: path }: Args,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    ensure!(
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html")),
        "--out must name an .html file"
    );
    let opening = commitment.map(|path| super::read(&path, Opening::read)).transpose()?;
    let store = inputs::find(&[&tournament.store], common.lang);
    let (evening, _) = super::choice::one(&store, &tournament.name, opening.as_ref())?;
    let is_own = |log: &GameLog| log.header().commitment() == Some(evening.opening().hash());
    let (round, mut games) =
        (evening.rounds().last().context("no round is drawn yet")?, Vec::new());
    store.each_item(None, |item| {
        if let Item::Game(game) = item {
            games.extend(game.log.filter(is_own).and_then(|log| {
                Some((round.tables.iter().position(|table| table.game == log.id())?, log))
            }));
        }
        anyhow::Ok(())
    })?;
    games.sort_by_key(|(table, _)| *table);
    super::write(&path, false, &blank_sheets(games.iter().map(|(_, log)| log), common.lang))?;
    let text = format!(
        "Open {} and print it: {} for round {}.",
        path.display(),
        counted(games.len() as u64, "sheet"),
        round.number
    );
    super::tell(common, out, Written { sheets: games.len() }, text)
}
