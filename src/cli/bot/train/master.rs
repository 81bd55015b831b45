use std::path::PathBuf;

use crate::Seed;
use crate::cli::output::{self, Exit, Out};
use crate::cli::{Common, args};
use crate::training::master::fit_master;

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
    /// The steps of learning, each from about a hundred rounds
    #[arg(long, value_name = "N", value_parser = args::count, default_value_t = 15_000)]
    steps: u32,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    // The file is opened first, so that a bad path does not waste the work.
    let fitted = output::write_file(&args.out, false, |file| {
        let bar = output::progress(args.steps.into());
        let fitted = fit_master(args.seed, args.steps, || bar.inc(1));
        file.write_all(fitted.bytes())?;
        Ok(fitted)
    })?;
    let (bytes, is_shipped) = (fitted.bytes().len(), fitted.is_shipped());
    if common.json {
        out.json(&serde_json::json!({ "bytes": bytes, "shipped": is_shipped }))?;
    } else {
        let verdict = if is_shipped { "the very weights" } else { "other weights than those" };
        out.say(format_args!(
            "Wrote {bytes} bytes to {}: {verdict} that this program ships",
            args.out.display()
        ))?;
    }
    Ok(Exit::Fine)
}
