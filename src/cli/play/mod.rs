//! A person against bots, in the terminal.

mod answer;
mod keyboard;
mod prompt;
mod saved;
mod sitting;

use std::path::PathBuf;

use crate::bots::Bot;
use crate::cli::args::{self, RulesArgs};
use crate::cli::output::{Exit, Out};
use crate::cli::{Common, inputs};
use crate::lang::say;
use crate::printable::printable;
use crate::store::{Added, display_name};
use crate::{Seat, Seed};

/// Play against bots
///
/// Every move is stored as it is made. If the store has a running game, it is resumed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay play --name Åse --lang no")]
pub struct Args {
    /// The other seats in order: beginner, regular, expert, or any other bot. A short list repeats
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', default_value = "regular", value_parser = args::bot)]
    bots: Vec<Bot>,
    /// Your seat
    #[arg(long, value_name = "N", default_value = "0", value_parser = args::seat)]
    seat: Seat,
    /// Your name
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    rules: RulesArgs,
    /// Where the games are kept [default: amerikaner-replay/games in the system's folder for data]
    #[arg(long)]
    store: Option<PathBuf>,
    /// The game to resume, or the id of a new one
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    /// Start a new game, even if another is running
    #[arg(long)]
    new: bool,
    /// Deal from this seed, for tests. Whoever knows it knows every hand
    #[arg(long, value_name = "S", value_parser = args::seed)]
    seed: Option<Seed>,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    anyhow::ensure!(!common.json, "play is for people, and has no --json");
    let lang = common.lang;
    out.break_lines();
    // A mistake in the arguments should not leave an empty store behind.
    saved::new_game(&args, args.game.as_deref().unwrap_or("unnamed"))?;
    let location = args.store.clone().map_or_else(inputs::default_store, Ok)?;
    let store = inputs::open_store(&location, true)?;

    let (log, resumed) = match saved::game_to_resume(&store, &args)? {
        Some(log) => (log, true),
        None => {
            let id = args.game.clone().map_or_else(|| saved::free_id(&store), Ok)?;
            let (log, genomes) =
                (saved::new_game(&args, &id)?, args.bots.iter().filter_map(Bot::genome));
            let added =
                store.add(std::slice::from_ref(&log), &genomes.cloned().collect::<Vec<_>>())?;
            anyhow::ensure!(added != [Added::IdTaken], "the store has another game called {id:?}");
            (log, false)
        }
    };
    let (id, place) = (printable(log.id()).into_owned(), display_name(&location));
    let place = printable(&place);
    let mut sitting = sitting::Sitting::new(&store, log, lang)?;
    out.say(match resumed {
        true => say!(
            lang,
            "Resuming {id} from {place}, with its own rules and players. --new starts another game.",
            "Fortsetter {id} fra {place}, med samme regler og spillere. --new starter en ny kamp."
        ),
        false => say!(lang, "New game {id}, kept in {place}.", "Ny kamp {id}, lagres i {place}."),
    })?;
    out.say(
        lang.pick("Type help to see what you can do.", "Skriv hjelp for å se hva du kan gjøre."),
    )?;

    if !sitting.play(out)? {
        out.say(say!(
            lang,
            "The game {id} is saved. Run play again to resume it.",
            "Kampen {id} er lagret. Kjør play igjen for å fortsette."
        ))?;
    }
    store.close()?;
    Ok(Exit::Fine)
}
