use std::path::PathBuf;

use crate::cli::import::Importer;
use crate::cli::output::{self, Exit, Failure, Out};
use crate::cli::{Common, inputs};
use crate::store::{Snapshot, display_name};
use crate::verify::{Item, Source};

/// Copy a whole store, secrets and running games included
///
/// It works beside a running server, and checks every game on the way. Backing up to the same place
/// again adds what is new. To restore, use the backup as the store.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay backup club --out /mnt/backup/club")]
pub struct Args {
    /// The store to copy: a folder or a postgres:// URL
    store: PathBuf,
    /// The store to copy to, which is made if it is new
    #[arg(long, value_name = "STORE")]
    out: PathBuf,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let snapshot = Snapshot::open(&args.store)?;
    let bar = output::progress(snapshot.game_count() as u64);
    // Opened at the first sound item, so that a damaged store leaves no empty backup behind.
    let mut importer = None;
    let open = || inputs::open_store(&args.out, true).map(Importer::new);
    Source::store(&display_name(&args.store), &snapshot).lang(common.lang).try_for_each(
        |item| {
            if let Some(problem) = inputs::problem_of(&item) {
                return Err(Failure::of(problem, common.lang).into());
            }
            match &item {
                Item::Note(note) => output::note(note),
                _ => bar.inc(1),
            }
            let importer = match &mut importer {
                Some(importer) => importer,
                None => importer.insert(open()?),
            };
            importer.take(item, common)
        },
    )?;
    drop(bar);
    importer.map_or_else(open, Ok)?.finish(common, out)
}
