//! Types a table's score sheet into its stored game.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};

use crate::Lang;
use crate::cli::door::Door;
use crate::cli::output::{Failure, Out};
use crate::cli::{Common, inputs};
use crate::club::request::MarkSheet;
use crate::club::request::values::{UnreadRow, Whole};
use crate::club::subject::GameId;
use crate::log::GameLog;
use crate::tournament::folded;
use crate::verify::{Cells, Reading};

/// Write the rounds of a score sheet into a paper game
///
/// The sheet must have the game's players in their seats. Rounds that the game has already are passed over.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay game sheet club --game friday-r1-t2 table-2.xlsx"
)]
pub struct Args {
    /// The store
    store: PathBuf,
    /// The game
    #[arg(long, value_name = "ID")]
    game: GameId,
    /// The sheet, as .csv or .xlsx
    sheet: PathBuf,
    /// What its cells hold
    #[arg(long, default_value = "tricks", value_name = "tricks|points|totals")]
    cells: Cells,
}

#[derive(serde::Serialize)]
struct Written {
    written: usize,
    unchanged: usize,
}

/// Those who began in the seats, as a printed sheet has them.
pub fn names(log: &GameLog) -> Vec<String> {
    let setup = log.header().setup();
    setup
        .rules
        .seats()
        .zip(&setup.players)
        .map(|(seat, player)| player.label(seat, Lang::English))
        .collect()
}

pub fn run(args: &Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let log = inputs::select(&args.store, Some(&args.game), common.lang)?.log;
    let stored =
        log.sheet().context("the game is not on paper; `tournament rule --paper` puts it there")?;
    let reading = Reading {
        rules: log.header().setup().rules,
        house: stored.house(),
        cells: args.cells,
        jokers: false,
    };
    let read = inputs::select_among(
        &inputs::find(&[&args.sheet], common.lang).reading(reading),
        &args.sheet,
        None,
    )?;
    if let Some(problem) = &read.problem {
        return Err(Failure::of(problem, common.lang).into());
    }
    let lines = read.log.sheet().context("the file is no score sheet")?.lines();
    let [seated, written] =
        [&log, &read.log].map(|log| Vec::from_iter(names(log).iter().map(|name| folded(name))));
    ensure!(
        seated == written,
        "the sheet's columns must be {}, in that order",
        names(&log).join(", ")
    );
    if let Some(place) =
        stored.lines().iter().zip(lines).position(|(old, new)| old.points != new.points)
    {
        bail!(
            "round {} is another in the game; correct it with `tournament rule --round`",
            place + 1
        );
    }
    let (door, new) =
        (Door::to(&args.store, false)?, lines.get(stored.lines().len()..).unwrap_or_default());
    for (line, revision) in new.iter().zip(log.revision()..) {
        let request = MarkSheet {
            signature: None,
            revision: Whole(revision),
            head: None,
            command_id: format!("sheet-{}", revision + 1),
            propose: None,
            confirm: None,
            dispute: None,
            write: Some(UnreadRow(serde_json::to_value(line.row)?)),
        };
        door.ask(&args.game, request).context("not every round was written; repeat the command")?;
    }
    door.close()?;
    let text =
        format!("Rounds written: {}. There already: {}.", new.len(), lines.len() - new.len());
    super::tournament::tell(
        common,
        out,
        Written { written: new.len(), unchanged: lines.len() - new.len() },
        text,
    )
}
