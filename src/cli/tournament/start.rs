use std::path::PathBuf;

use crate::bots::Bot;
use crate::cli::output::{Out, counted};
use crate::cli::{Common, args, inputs};
use crate::club::{Club, Start};
use crate::tournament::Commitment;

/// Create the promised games, once the outside value is known
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay tournament start --commitment commitment.json --secret friday.secret \\
    --outside-value 3,9,14,20,21,28,33 --store club")]
pub struct Args {
    /// The published commitment
    #[arg(long, value_name = "FILE")]
    commitment: PathBuf,
    /// The secret that `commit` wrote
    #[arg(long, value_name = "FILE")]
    secret: PathBuf,
    /// The outside value, spelt exactly as the commitment says
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    outside_value: String,
    /// The store, which is made if it is new
    #[arg(long)]
    store: PathBuf,
    /// A genome that the roster named as neat:FILE. Repeat it for each
    #[arg(long, value_name = "FILE", value_parser = args::genome)]
    genome: Vec<Bot>,
}

#[derive(serde::Serialize)]
struct Started {
    games: usize,
    new: usize,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let (commitment, _) = super::read(&args.commitment, Commitment::read)?;
    let secret = super::read_secret(&args.secret)?;
    let start = Start::check(&commitment, &secret, &args.outside_value, &args.genome)?;
    let club = Club::new(inputs::open_store(&args.store, true)?);
    let (new, games) = (club.start(&start)?, start.game_count());
    club.store().close()?;
    let text = format!("Created {} of the {games} promised.", counted(new as u64, "game"));
    super::tell(common, out, Started { games, new }, text)
}
