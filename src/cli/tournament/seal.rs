use std::path::{Path, PathBuf};

use crate::Lang;
use crate::cli::output::{self, Failure, Out, counted};
use crate::cli::{Common, inputs};
use crate::store::{Snapshot, StoreError, display_name};
use crate::tournament::{Checkpoint, Sealer, SigningKey};
use crate::verify::{Item, Source};

/// Sign a checkpoint of every game's length and head
///
/// It refuses a history that contradicts an earlier seal: one that the store keeps, one given with
/// --previous, or the one in the file that it would replace.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament seal club --key club.key --out seal.txt"
)]
pub struct Args {
    /// The store
    store: PathBuf,
    /// The secret key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The checkpoint's file, to publish
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// An earlier checkpoint that the store may not keep
    #[arg(long, value_name = "FILE")]
    previous: Vec<PathBuf>,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let key = super::read(&args.key, SigningKey::read)?;
    let replaced = Some(&args.out)
        .filter(|path| path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0));
    let kept: Vec<_> = args
        .previous
        .iter()
        .chain(replaced)
        .map(|path| super::read(path, Checkpoint::read))
        .collect::<Result<_, _>>()?;
    let store = match inputs::open_store(&args.store, false) {
        Err(error) if matches!(error.downcast_ref(), Some(StoreError::Locked(_))) => None,
        store => Some(store?),
    };
    let seal = loop {
        let snapshot = Snapshot::open(&args.store)?;
        let seal = sealer(&args.store, &snapshot, kept.clone(), common.lang)?.sign(&key)?;
        let Some(store) = &store else {
            output::note(
                "a server is writing to the store, so the seal is not kept there; give it as --previous or --out next time",
            );
            break seal;
        };
        // In a database another seal can come between, and this one must then follow it.
        if store.add_record_after(&seal.record(), snapshot.records().len())? {
            store.close()?;
            break seal;
        }
    };
    super::write(&args.out, false, &seal.to_string())?;
    let text = format!(
        "Sealed {}. Publish {}; its hash is {}.",
        counted(seal.game_count() as u64, "game"),
        args.out.display(),
        seal.hash()
    );
    super::tell(
        common,
        out,
        serde_json::json!({ "games": seal.game_count(), "seal": seal.hash() }),
        text,
    )
}

/// A sealer that has been given every game.
fn sealer(
    location: &Path,
    snapshot: &Snapshot,
    kept: Vec<Checkpoint>,
    lang: Lang,
) -> anyhow::Result<Sealer> {
    let mut sealer = Sealer::new(snapshot.records(), kept)?;
    Source::store(&display_name(location), snapshot).lang(lang).try_for_each(|item| {
        match (inputs::problem_of(&item), &item) {
            (Some(problem), _) => Err(Failure::of(problem, lang).into()),
            (None, Item::Game(game)) => {
                game.log.iter().try_for_each(|log| anyhow::Ok(sealer.add(log)?))
            }
            _ => Ok(()),
        }
    })?;
    Ok(sealer)
}
