use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::Resettable;
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::cli::output::{self, Exit, Out, counted};
use crate::cli::{Cli, Common};
use crate::printable::printable;

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay man --out ~/.local/share/man/man1")]
pub struct Args {
    /// The folder for the pages, which is made if it is new
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    anyhow::ensure!(!common.json, "man is for people, and has no --json");
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    match args.out {
        None => render(&command, out)?,
        Some(folder) => {
            let name = folder.display().to_string();
            std::fs::create_dir_all(&folder).with_context(|| name.clone())?;
            let pages = counted(write_pages(&command, &folder)?, "page");
            out.say(format_args!("Wrote {pages} to {}", printable(&name)))?;
        }
    }
    Ok(Exit::Fine)
}

/// Writes the pages of a command and of all below it, and counts them.
fn write_pages(command: &Command, folder: &Path) -> anyhow::Result<u64> {
    let path = folder.join(Man::new(command.clone()).get_filename());
    output::write_file(&path, false, |file| Ok(render(command, file)?))?;
    command.get_subcommands().try_fold(1, |pages, below| Ok(pages + write_pages(below, folder)?))
}

fn render(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    Man::new(command.clone().after_help(Resettable::Reset))
        .source(concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION")))
        .render(out)?;
    // Left to the generator, the examples would be run together as a paragraph.
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut section = Roff::new();
    section.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in examples.lines().filter(|line| !line.starts_with("Example")) {
        section.text([roman(line.strip_prefix("  ").unwrap_or(line))]);
    }
    section.control("fi", []).to_writer(out)
}
