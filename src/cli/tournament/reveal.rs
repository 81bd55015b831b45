use std::path::PathBuf;

use crate::cli::output::Out;
use crate::cli::{Common, inputs};
use crate::club;
use crate::log::Hash;
use crate::tournament::Commitment;

/// Publish the secret, once every game is over
///
/// It writes the commitment again, with the secret in it. That gives away every hand of every game.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay tournament reveal --commitment commitment.json --secret friday.secret \\
    --store club --out revealed.json")]
pub struct Args {
    /// The published commitment
    #[arg(long, value_name = "FILE")]
    commitment: PathBuf,
    /// The secret that `commit` wrote
    #[arg(long, value_name = "FILE")]
    secret: PathBuf,
    /// The store that the games were played in
    #[arg(long)]
    store: PathBuf,
    /// The file to publish
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(serde::Serialize)]
struct Revealed {
    commitment: Hash,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let ((commitment, _), secret) =
        (super::read(&args.commitment, Commitment::read)?, super::read_secret(&args.secret)?);
    let revealed = club::reveal(&commitment, &secret, &inputs::find(&[args.store], common.lang))?;
    let hash = commitment.hash();
    if !super::read(&args.out, Commitment::read).is_ok_and(|(there, _)| there.hash() == hash) {
        super::refuse_to_replace(&[&args.out])?;
    }
    super::write(&args.out, false, &revealed)?;
    super::tell(
        common,
        out,
        Revealed { commitment: hash },
        format!("Publish {}.", args.out.display()),
    )
}
