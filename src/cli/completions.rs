use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::output::{Exit, Out};
use crate::cli::{Cli, Common};

/// Print the script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay completions fish > ~/.config/fish/completions/amerikaner-replay.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    anyhow::ensure!(!common.json, "completions prints a script, and has no --json");
    // The generator panics if its output fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    out.write_all(&script)?;
    Ok(Exit::Fine)
}
