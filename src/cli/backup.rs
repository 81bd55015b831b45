use std::path::PathBuf;

use crate::cli::output::{self, Exit, Out};
use crate::cli::{Common, import};
use crate::club::backup::Backup;

/// Copy a whole store, with its running games, its key and its tokens
///
/// It works beside a running server, and checks every game on the way. Backing up to the same place
/// again adds what is new, and erases there what the store has erased. To restore, use the backup as
/// the store.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay backup club --out /mnt/backup/club")]
pub struct Args {
    /// The store to copy: a folder or a postgres:// URL
    store: PathBuf,
    /// The store to copy to, which is made if it is new
    #[arg(long, value_name = "STORE")]
    out: PathBuf,
    /// Go on past damage, and save all that is whole; the exit status is then 1
    #[arg(long)]
    keep_going: bool,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let (bar, keep_going, lang) = (output::progress(0), args.keep_going, common.lang);
    let backup = Backup { keep_going, lang, on_note: |note| output::note(note), meter: &bar };
    let copied = backup.copy(&args.store, &args.out)?;
    drop(bar);
    let mut exit = output::complain_of(&copied.skipped, lang);
    for name in &copied.differing {
        output::note(format_args!(
            "the backup has another {name} than the store, and keeps it; to have the store's, move the backup's away and run this again, or back up to a new place"
        ));
        exit = exit.and(Exit::FoundWrong);
    }
    let skipped = keep_going.then_some(copied.skipped.len());
    Ok(exit.and(import::tell(&copied.games, copied.erased, skipped, common, out)?))
}
