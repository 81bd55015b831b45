use std::path::PathBuf;

use crate::cli::Common;
use crate::cli::output::{self, Out, counted};
use crate::club::{self, Sealed};
use crate::log::Hash;
use crate::tournament::{Checkpoint, SigningKey};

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

#[derive(serde::Serialize)]
struct Signed {
    games: usize,
    seal: Hash,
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
    let Sealed { checkpoint: seal, is_kept, notices } = club::seal(&args.store, &key, &kept)?;
    notices.iter().for_each(output::note);
    if !is_kept {
        output::note(
            "a server is writing to the store, so the seal is not kept there; give it as --previous or --out next time",
        );
    }
    super::write(&args.out, false, &seal.to_string())?;
    let text = format!(
        "Sealed {}. Publish {}; its hash is {}.",
        counted(seal.game_count() as u64, "game"),
        args.out.display(),
        seal.hash()
    );
    super::tell(common, out, Signed { games: seal.game_count(), seal: seal.hash() }, text)
}
