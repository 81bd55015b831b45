//! The commands under `bot`.

mod arena;
mod explain;
mod strength;
mod train;

use crate::cli::Common;
use crate::cli::output::{Exit, Out};
use crate::training::Estimate;

#[derive(clap::Subcommand)]
pub enum Command {
    Arena(arena::Args),
    Strength(strength::Args),
    Explain(explain::Args),
    /// Let a bot learn by playing
    #[command(
        subcommand,
        after_help = "Example:\n  amerikaner-replay bot train master --out weights.bin"
    )]
    Train(train::Command),
}

pub fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    match command {
        Command::Arena(args) => arena::run(args, common, out),
        Command::Strength(args) => strength::run(args, common, out),
        Command::Explain(args) => explain::run(args, common, out),
        Command::Train(command) => train::run(command, common, out),
    }
}

/// The standard error times `scale`, as it follows a mean. One sample has none.
fn plus_minus(estimate: Estimate, scale: f64) -> String {
    estimate.stderr.map(|error| format!(" ± {:.2}", scale * error)).unwrap_or_default()
}
