//! The commands under `bot train`.

mod chart;
mod master;
mod neat;

use crate::cli::Common;
use crate::cli::output::{Exit, Out};

#[derive(clap::Subcommand)]
pub enum Command {
    Master(master::Args),
    Neat(neat::Args),
}

pub fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    match command {
        Command::Master(args) => master::run(args, common, out),
        Command::Neat(args) => neat::run(args, common, out),
    }
}
