use std::path::PathBuf;

use crate::cli::output::{self, Out, counted};
use crate::cli::{Common, inputs};
use crate::club::Club;

/// Play out the tournament games in which every seat is a bot's
///
/// Games with people in them are played through `serve` or the library.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay tournament play club")]
pub struct Args {
    /// The store
    store: PathBuf,
}

#[derive(serde::Serialize)]
struct Played {
    played: usize,
    running: usize,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let (club, bar) = (Club::new(inputs::open_store(&args.store, false)?), output::progress(0));
    let (played, left) = club.play_bot_tables(|running| {
        bar.set_length(running as u64);
        bar.inc(1);
    })?;
    drop(bar);
    club.store().close()?;
    let text = format!("Played {}; still running: {left}.", counted(played as u64, "game"));
    super::tell(common, out, Played { played, running: left }, text)
}
