use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::chart;
use crate::Seed;
use crate::cli::output::{self, Exit, Out, counted};
use crate::cli::{Common, args};
use crate::log::Hash;
use crate::printable::printable;
use crate::training::neat::Evolution;
use crate::training::neat::Generation;

const CHECKPOINT: &str = "checkpoint";
const CHAMPION: &str = "champion.genome";

/// Evolve a network for `neat`. The defaults give the champion that this program ships
///
/// The run is saved after each generation. The same command resumes it, and a larger --generations
/// extends it, to the very result of an unbroken run.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay bot train neat --out run --seed 7 --generations 50
  amerikaner-replay bot arena neat:run/champion.genome greedy --deals 2000 --seed 1")]
pub struct Args {
    /// The run's folder, for its checkpoint, champion and learning curve
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// A number, or 64 hex digits
    #[arg(long, value_name = "S", value_parser = args::seed, default_value = "1")]
    seed: Seed,
    /// The generation to stop after
    #[arg(long, value_name = "N", value_parser = args::count, default_value_t = 240)]
    generations: u32,
    /// The number of genomes
    #[arg(long, value_name = "N", value_parser = up_to(Evolution::MAX_POPULATION), default_value_t = 64)]
    population: u32,
    /// The deals that each genome plays from every seat, in each generation
    #[arg(long, value_name = "N", value_parser = up_to(Evolution::MAX_DEALS), default_value_t = 100)]
    deals: u32,
}

fn up_to(limit: u32) -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(limit))
}

#[derive(serde::Serialize)]
struct Evolved {
    generations: u32,
    genome: Option<Hash>,
    edge: f64,
    shipped: bool,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    std::fs::create_dir_all(&args.out)
        .with_context(|| format!("cannot make the folder {}", args.out.display()))?;
    let mut run = resume_or_start(&args)?;
    let done = run.curve().len() as u32;
    if done > 0 {
        output::note(format_args!("resuming after generation {done}"));
    }
    let bar = output::progress((args.generations - done).into());
    // A kill may have come between the checkpoint and the files that follow from it.
    save(&run, &args.out)?;
    for _ in done..args.generations {
        run.advance();
        save(&run, &args.out)?;
        let Generation { number, edge, .. } = last(&run);
        bar.set_message(format!("generation {number}, edge {edge:+.2},"));
        bar.inc(1);
    }
    drop(bar);

    let Generation { number, edge, hidden_nodes, links, .. } = last(&run);
    let pin = run.champion().pin();
    let is_shipped = pin == args::bot("neat")?.pin();
    if common.json {
        out.json(&Evolved {
            generations: number,
            genome: run.champion().genome().map(|genome| genome.hash()),
            edge,
            shipped: is_shipped,
        })?;
    } else {
        out.say(format_args!(
            "After {}, the champion has {} and {}, and an edge of {edge:+.2} against greedy.",
            counted(number.into(), "generation"),
            counted(hidden_nodes.into(), "hidden node"),
            counted(links.into(), "link"),
        ))?;
        let file = args.out.join(CHAMPION).display().to_string();
        let shipped = if is_shipped { ", and is the one that this program ships" } else { "" };
        out.say(format_args!("It plays as neat:{}{shipped}.", printable(&file)))?;
    }
    Ok(Exit::Fine)
}

fn last(run: &Evolution) -> Generation {
    *run.curve().last().expect("a run has at least one generation")
}

/// Nothing that another run left in the folder is ever replaced.
fn resume_or_start(args: &Args) -> anyhow::Result<Evolution> {
    let path = args.out.join(CHECKPOINT);
    let place = || path.display().to_string();
    let run = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            ensure!(
                !args.out.join(CHAMPION).exists(),
                "{} has a champion but no checkpoint; name another --out",
                args.out.display()
            );
            return Ok(Evolution::new(args.seed, args.population, args.deals));
        }
        bytes => Evolution::from_checkpoint(&bytes.with_context(place)?).with_context(place)?,
    };
    let (seed, population, deals) = run.origin();
    ensure!(
        (seed, population, deals) == (args.seed, args.population, args.deals),
        "{} is of another run, with --population {population} --deals {deals} and {} --seed; name another --out",
        place(),
        if seed == args.seed { "the same" } else { "another" }
    );
    let done = run.curve().len();
    ensure!(
        done <= args.generations as usize,
        "{} is at generation {done}, which is past --generations",
        place()
    );
    Ok(run)
}

fn save(run: &Evolution, folder: &Path) -> anyhow::Result<()> {
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.join(name);
        output::write_file(&path, false, |file| {
            file.write_all(bytes).with_context(|| format!("cannot write {}", path.display()))
        })
    };
    write(CHECKPOINT, &run.checkpoint())?;
    if run.curve().is_empty() {
        return Ok(());
    }
    write(CHAMPION, run.champion().genome().expect("a champion is neat").data())?;
    let mut table = csv::Writer::from_writer(Vec::new());
    run.curve().iter().try_for_each(|row| table.serialize(row))?;
    write("curve.csv", &table.into_inner()?)?;
    write("curve.svg", chart::svg(run.curve()).as_bytes())
}
