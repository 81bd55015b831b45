use std::path::PathBuf;

use rayon::prelude::*;

use crate::bots::play_out;
use crate::cli::output::{self, Out, counted};
use crate::cli::{Common, inputs};
use crate::log::Status;
use crate::store::{Added, Filter};

/// Play out the tournament games in which every seat is a bot's
///
/// Games with people in them are played through `serve` or the library.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay tournament play club")]
pub struct Args {
    /// The store
    store: PathBuf,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let store = inputs::open_store(&args.store, false)?;
    let mut filter = Filter::default();
    filter.status = Some(Status::Running);
    let (running, records) = (store.list(&filter, None, usize::MAX)?, store.records()?);
    let bar = output::progress(running.len() as u64);
    let played = running.par_iter().with_max_len(1).map(|game| {
        let mut log = store.log(&game.id)?;
        let for_bots = log.header().commitment().is_some()
            && log.players().iter().all(|player| player.bot.is_some());
        // In a database, a server may have made other moves meanwhile.
        let is_played = for_bots && {
            play_out(&mut log, &records)?;
            store.add(&[log], &[])? != [Added::IdTaken]
        };
        bar.inc(1);
        anyhow::Ok(u64::from(is_played))
    });
    let played = played.sum::<anyhow::Result<u64>>()?;
    drop(bar);
    store.close()?;
    let left = running.len() as u64 - played;
    let text = format!("Played {}; still running: {left}.", counted(played, "game"));
    super::tell(common, out, serde_json::json!({ "played": played, "running": left }), text)
}
