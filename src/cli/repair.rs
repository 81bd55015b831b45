use std::path::PathBuf;

use crate::cli::Common;
use crate::cli::output::{BAD, Exit, Out, counted, note};
use crate::printable::printable;
use crate::store;

/// Mend a damaged store from its other copy
///
/// The replaced files are kept in the store. Nothing is changed if the two copies hold different
/// valid histories, or if an acknowledged move might be lost. Stop the server first.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay repair club")]
pub struct Args {
    /// The store
    store: PathBuf,
    /// Keep what can be recovered even if moves may be missing; the exit status is then 1
    #[arg(long)]
    accept_loss: bool,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let repaired = store::repair(&args.store, args.accept_loss)?;
    repaired.notices.iter().for_each(note);
    if common.json {
        out.json(&repaired)?;
    } else {
        repaired
            .mended
            .iter()
            .try_for_each(|damage| out.say(format_args!("found: {}", printable(damage))))?;
        repaired
            .lost
            .iter()
            .try_for_each(|loss| out.say(format_args!("{BAD}lost:{BAD:#} {}", printable(loss))))?;
        let games = counted(repaired.games, "game");
        match &repaired.kept {
            Some(kept) => out.say(format_args!(
                "Repaired. The store holds {games}, and the old files are in {kept}."
            ))?,
            None if !repaired.mended.is_empty() => {
                out.say(format_args!("Repaired. The store holds {games}."))?
            }
            None => out.say(format_args!("Nothing to repair. The store holds {games}."))?,
        }
    }
    Ok(if repaired.lost.is_empty() { Exit::Fine } else { Exit::FoundWrong })
}
