use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use crate::cli::output::{self, Exit, Out, counted};
use crate::cli::paper_args::PaperArgs;
use crate::cli::{Common, inputs};
use crate::club::{Club, Import, Imported};

/// Check games, then store them
///
/// Nothing is stored unless every game is valid. Importing again changes nothing, and a longer copy
/// of a stored game extends it. A transcript that states no id gets its file's stem.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay import fixtures/games --store club")]
pub struct Args {
    /// Stores, log files, transcripts, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The store, which is made if it is new
    #[arg(long)]
    store: PathBuf,
    #[command(flatten)]
    paper: PaperArgs,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let checked =
        Import::check(inputs::find(&args.paths, common.lang).reading(args.paper.reading()?))
            .context("nothing was imported")?;
    let club = Club::new(inputs::open_store(&args.store, true)?);
    let imported = club.import(checked)?;
    club.store().close()?;
    tell(&imported, 0, None, common, out)
}

#[derive(Serialize)]
struct Counts {
    new: u64,
    extended: u64,
    unchanged: u64,
    refused: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    erased: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<usize>,
}

/// `erased` counts the erasures that a backup carries, and `skipped` the problems that
/// `backup --keep-going` went past.
pub fn tell(
    imported: &Imported,
    erased: u64,
    skipped: Option<usize>,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<Exit> {
    let erased_ids: HashSet<_> = imported.erased.iter().collect();
    for id in &imported.refused {
        output::complain(if erased_ids.contains(id) {
            format!(
                "the game {id:?} was erased from the store, and its id cannot be used again; this one was not stored"
            )
        } else {
            format!("the store has a different game with the id {id:?}; this one was not stored")
        });
    }
    let erased = Some(erased).filter(|&count| count > 0);
    let (Imported { new, extended, unchanged, .. }, refused) = (imported, imported.refused.len());
    if common.json {
        out.json(&Counts {
            new: *new,
            extended: *extended,
            unchanged: *unchanged,
            refused,
            erased,
            skipped,
        })?;
    } else {
        let (new, skipped) =
            (counted(*new, "new game"), skipped.map(|count| format!(", {count} skipped")));
        let skipped = skipped.unwrap_or_default();
        let erased = erased.map(|count| format!(", {count} erased")).unwrap_or_default();
        out.say(format_args!(
            "Stored {new}; {extended} extended, {unchanged} unchanged, {refused} refused{erased}{skipped}."
        ))?;
    }
    Ok(if refused > 0 { Exit::FoundWrong } else { Exit::Fine })
}
