use std::path::PathBuf;

use anyhow::Context;

use crate::bots::Bot;
use crate::cli::output::{Exit, Failure, Out, counted};
use crate::cli::{Common, args, inputs};
use crate::log::Record;
use crate::store::{Added, StoreError};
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

/// The genomes that the commitment pins by their hashes.
fn genomes(commitment: &Commitment, given: &[Bot]) -> anyhow::Result<Vec<Record>> {
    let given: Vec<Record> = given.iter().filter_map(Bot::genome).cloned().collect();
    let mut pinned = Vec::new();
    for player in &commitment.plan().players {
        let Some(pin) = player.bot.as_ref().filter(|pin| pin.name() == "neat") else { continue };
        let bot = Bot::from_pin(pin, &given).ok().with_context(|| {
            let name = player.name.as_deref().unwrap_or_default();
            format!("{name:?} plays as {pin}; give that genome's file with --genome")
        })?;
        pinned.extend(bot.genome().filter(|genome| !pinned.contains(*genome)).cloned());
    }
    Ok(pinned)
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let (commitment, _) = super::read(&args.commitment, Commitment::read)?;
    let games = commitment.games(&super::read_secret(&args.secret)?, &args.outside_value)?;
    let mut records = genomes(&commitment, &args.genome)?;
    records.push(commitment.record());
    let store = inputs::open_store(&args.store, true)?;
    // Checked first, so that a tournament is stored whole or not at all.
    for game in &games {
        match store.log(game.id()) {
            Ok(stored) if stored.header() != game.header() => return Err(id_taken(game.id())),
            Ok(_) | Err(StoreError::NoSuchGame(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    let added = store.add(&games, &records)?;
    // In a database, another process can come between.
    if let Some(place) = added.iter().position(|&added| added == Added::IdTaken) {
        return Err(id_taken(games[place].id()));
    }
    let new = added.iter().filter(|&&added| added == Added::New).count();
    store.close()?;
    let text = format!("Created {} of the {} promised.", counted(new as u64, "game"), games.len());
    super::tell(common, out, serde_json::json!({ "games": games.len(), "new": new }), text)
}

fn id_taken(id: &str) -> anyhow::Error {
    let cause = format!(
        "the store has another game with the id {id:?}; was the tournament started with another outside value?"
    );
    Failure(Exit::FoundWrong, cause).into()
}
