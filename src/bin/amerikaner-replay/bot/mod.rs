//! The commands under `bot`.

mod explain;

use crate::Common;
use crate::output::{Exit, Out};

#[derive(clap::Subcommand)]
pub enum Command {
    Explain(explain::Args),
}

pub fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    match command {
        Command::Explain(args) => explain::run(args, common, out),
    }
}
