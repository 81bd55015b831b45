use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::Seed;
use crate::cli::args::{self, RulesArgs, TimeLimit};
use crate::cli::output::{self, Exit, Out};
use crate::cli::{Common, export, import, inputs};
use crate::club::import::Importer;
use crate::json::JsonLogWriter;
use crate::log::{GameLog, Record};
use crate::training::Entrant;

/// Have bots play whole games
///
/// The same arguments give the same games. Without --store or --out they are printed, as a JSON Lines log.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay simulate --games 100 --seed 1 --bots greedy,random --store club"
)]
pub struct Args {
    /// How many games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// A number, or 64 hex digits
    #[arg(long, value_name = "S", value_parser = args::seed)]
    seed: Seed,
    /// Add the games to this store, which is made if it is new
    #[arg(long)]
    store: Option<PathBuf>,
    /// Write the games to this .amlog or .jsonl file
    #[arg(long, value_name = "FILE", conflicts_with = "store")]
    out: Option<PathBuf>,
    /// The bots, or exec:COMMAND, from seat 0. A short list repeats
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', default_value = "greedy", value_parser = args::entrant)]
    bots: Vec<Entrant>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let seats = args.rules.resolve()?.seat_count();
    anyhow::ensure!(
        args.bots.len() <= seats,
        "--bots names {} bots for {seats} seats",
        args.bots.len()
    );
    let mut genomes: Vec<Record> = args.bots.iter().filter_map(Entrant::genome).cloned().collect();
    genomes.sort_by(|a, b| a.data().cmp(b.data()));
    genomes.dedup();
    if let Some(location) = &args.store {
        let store = inputs::open_store(location, true)?;
        store.add(&[], &genomes)?;
        let mut importer = Importer::new(store.clone());
        play(&args, |log| Ok(importer.game(log).map(|()| true)?))?;
        let imported = importer.finish()?;
        store.close()?;
        return import::tell(&imported, 0, None, common, out);
    }
    match args.out.as_deref().filter(|&path| path != Path::new("-")) {
        Some(path) => export::write_log(path, false, out, |writer| {
            genomes.iter().try_for_each(|genome| writer.record(genome))?;
            play(&args, |log| Ok(writer.game(&log).map(|()| true)?))
        })?,
        None => {
            let mut writer = JsonLogWriter::new(out);
            genomes.iter().try_for_each(|genome| writer.record(genome))?;
            play(&args, |log| Ok(writer.game(&log).map(|()| !writer.get_ref().is_closed())?))?;
            writer.finish()?;
        }
    }
    Ok(Exit::Fine)
}

/// Hands over the games in order, while `take` asks for more.
fn play(args: &Args, mut take: impl FnMut(GameLog) -> anyhow::Result<bool>) -> anyhow::Result<()> {
    let entrants: Vec<_> = args.bots.iter().map(|bot| args.time_limit.on(bot)).collect();
    let batch = if entrants.iter().any(Entrant::needs_all_threads) { 1 } else { 128 };
    let rules = args.rules.resolve()?;
    // Other bots or rules give other ids, so that several runs fit in one store.
    let pins: Vec<_> = entrants.iter().map(Entrant::pin).collect();
    let tag = args.seed.derive(&serde_json::to_string(&(rules, pins))?, 0);
    let commands = entrants.iter().filter_map(Entrant::command);
    let tag = commands.fold(tag, |tag, command| tag.derive(command, 0)).reveal();
    let bar = output::progress(args.games);
    for first in (0..args.games).step_by(batch as usize) {
        let games =
            (first..args.games.min(first.saturating_add(batch))).into_par_iter().map(|number| {
                let id = format!("sim-{}-{:06}", &tag[..8], number + 1);
                let game = crate::training::simulate::simulate(
                    &id,
                    rules,
                    args.seed.derive("game", number),
                    &entrants,
                );
                bar.inc(1);
                game
            });
        for (log, forfeit) in games.collect::<Result<Vec<_>, _>>()? {
            if let Some(forfeit) = forfeit {
                bar.suspend(|| output::note(format_args!("{} is abandoned: {forfeit}", log.id())));
            }
            if !take(log)? {
                return Ok(());
            }
        }
    }
    Ok(())
}
