//! The commands under `bot`.

mod arena;
mod explain;
mod strength;

use amerikaner_replay::training::Estimate;

use crate::Common;
use crate::output::{Exit, Out};

#[derive(clap::Subcommand)]
pub enum Command {
    Arena(arena::Args),
    Strength(strength::Args),
    Explain(explain::Args),
}

pub fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    match command {
        Command::Arena(args) => arena::run(args, common, out),
        Command::Strength(args) => strength::run(args, common, out),
        Command::Explain(args) => explain::run(args, common, out),
    }
}

/// The standard error times `scale`, as it follows a mean. One sample has none.
fn plus_minus(estimate: Estimate, scale: f64) -> String {
    estimate.stderr.map(|error| format!(" ± {:.2}", scale * error)).unwrap_or_default()
}
