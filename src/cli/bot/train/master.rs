use std::path::PathBuf;

use crate::Seed;
use crate::cli::output::{self, Exit, Out};
use crate::cli::{Common, args};
use crate::training::master::{fit_master, fit_master_2};

/// Fit the weights of `master` by self-play. The defaults give those that this program ships
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay bot train master --out weights.bin")]
pub struct Args {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A number, or 64 hex digits
    #[arg(long, value_name = "S", value_parser = args::seed, default_value = "1")]
    seed: Seed,
    /// The steps of learning, each from some hundred rounds [default: 15000, and 2000 for version 2]
    #[arg(long, value_name = "N", value_parser = args::count)]
    steps: Option<u32>,
    /// The version of `master`. For 2, it fits the card network and the beliefs, each in that many steps
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=2))]
    bot_version: u8,
}

#[derive(serde::Serialize)]
struct Fitted {
    bytes: usize,
    shipped: bool,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    // The file is opened first, so that a bad path does not waste the work.
    let fitted = output::write_file(&args.out, false, |file| {
        let steps = args.steps.unwrap_or(if args.bot_version == 1 { 15_000 } else { 2000 });
        let bar = output::progress(u64::from(steps) * u64::from(args.bot_version));
        let fitted = match args.bot_version {
            1 => fit_master(args.seed, steps, || bar.inc(1)),
            _ => fit_master_2(args.seed, steps, || bar.inc(1)),
        };
        file.write_all(fitted.bytes())?;
        Ok(fitted)
    })?;
    let (bytes, is_shipped) = (fitted.bytes().len(), fitted.is_shipped());
    if common.json {
        out.json(&Fitted { bytes, shipped: is_shipped })?;
    } else {
        let verdict = if is_shipped { "the very weights" } else { "other weights than those" };
        out.say(format_args!(
            "Wrote {bytes} bytes to {}: {verdict} that this program ships",
            args.out.display()
        ))?;
    }
    Ok(Exit::Fine)
}
