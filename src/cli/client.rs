use std::path::PathBuf;

use anyhow::Context;

use crate::cli::Common;
use crate::cli::output::{Exit, Out};
use crate::printable::printable;
use crate::web::site;

/// Write the players' pages as static files, which anybody can host and which play against any server
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay client --out public")]
pub struct Args {
    /// The folder, which is made if it is new
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    anyhow::ensure!(!common.json, "client is for people, and has no --json");
    let (name, files) = (args.out.display().to_string(), site::client());
    let is_own = args.out.join("assets/signer.wasm").exists();
    anyhow::ensure!(
        is_own || files.iter().all(|(path, _)| !args.out.join(path).exists()),
        "{name} has another site's pages; give a new folder"
    );
    std::fs::create_dir_all(args.out.join("assets")).with_context(|| name.clone())?;
    for (path, bytes) in files {
        std::fs::write(args.out.join(&path), bytes).with_context(|| format!("{name}: {path}"))?;
    }
    out.say(format_args!("Wrote the players' pages to {}", printable(&name)))?;
    Ok(Exit::Fine)
}
