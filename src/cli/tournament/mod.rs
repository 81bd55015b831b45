//! The commands under `tournament`, in the order of an evening.

mod attendance;
pub(super) mod choice;
mod close;
mod commit;
mod draw;
mod keygen;
mod mending;
mod open;
mod people;
mod play;
pub(super) mod ranking;
mod reveal;
mod rule;
mod seal;
mod sheets;
mod standings;
mod start;
mod substitute;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::Seed;
use crate::cli::Common;
use crate::cli::door::Door;
use crate::cli::output::{self, Exit, Out};
use crate::club::request::values::SecretKey;
use crate::club::subject::TournamentName;
use crate::tournament::{SigningKey, TournamentError};

#[derive(clap::Subcommand)]
pub enum Command {
    Open(open::Args),
    CheckIn(attendance::CheckIn),
    Withdraw(attendance::Withdraw),
    RollCall(draw::RollCall),
    Draw(draw::Draw),
    Sheets(sheets::Args),
    Play(play::Args),
    Substitute(substitute::Args),
    End(rule::End),
    Rule(rule::Args),
    Swap(mending::Swap),
    Standings(standings::Args),
    Close(close::Args),
    Cancel(mending::Cancel),
    Season(ranking::SeasonArgs),
    People(people::List),
    Rename(people::Rename),
    Merge(people::Merge),
    Split(people::Split),
    Forget(people::Forget),
    Keygen(keygen::Args),
    Commit(commit::Args),
    Start(start::Args),
    Seal(seal::Args),
    Reveal(reveal::Args),
}

pub fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    match command {
        Command::Open(args) => open::run(args, common, out),
        Command::CheckIn(args) => attendance::check_in(args, common, out),
        Command::Withdraw(args) => attendance::withdraw(args, common, out),
        Command::RollCall(args) => draw::roll_call(args, common, out),
        Command::Draw(args) => draw::draw(args, common, out),
        Command::Substitute(args) => substitute::run(args, common, out),
        Command::End(args) => rule::end(args, common, out),
        Command::Sheets(args) => sheets::run(args, common, out),
        Command::Close(args) => close::run(args, common, out),
        Command::Season(args) => ranking::season(args, common, out),
        Command::Swap(args) => mending::swap(args, common, out),
        Command::Cancel(args) => mending::cancel(args, common, out),
        Command::People(args) => people::list(args, common, out),
        Command::Rename(args) => people::rename(args, common, out),
        Command::Merge(args) => people::merge(args, common, out),
        Command::Split(args) => people::split(args, common, out),
        Command::Forget(args) => people::forget(args, common, out),
        Command::Keygen(args) => keygen::run(args, common, out),
        Command::Commit(args) => commit::run(args, common, out),
        Command::Start(args) => start::run(args, common, out),
        Command::Play(args) => play::run(args, common, out),
        Command::Rule(args) => rule::run(args, common, out),
        Command::Seal(args) => seal::run(args, common, out),
        Command::Reveal(args) => reveal::run(args, common, out),
        Command::Standings(args) => standings::run(args, common, out),
    }
    .map(|()| Exit::Fine)
}

/// A tournament that was begun with `open`.
#[derive(clap::Args)]
struct Named {
    /// The store
    store: PathBuf,
    /// The tournament's name
    #[arg(long)]
    name: TournamentName,
}

impl Named {
    fn door(&self) -> anyhow::Result<Door> {
        Door::to(&self.store, false)
    }
}

#[derive(clap::Args)]
struct Why {
    /// Who decided
    #[arg(long, value_name = "NAME")]
    by: String,
    /// Why
    #[arg(long, value_name = "TEXT")]
    why: String,
}

#[derive(clap::Args)]
struct OwnKey {
    /// Your own secret key, from `keygen`, in place of the one that the store keeps
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl OwnKey {
    fn read(&self) -> anyhow::Result<Option<SecretKey>> {
        self.key.as_deref().map(|path| read(path, SigningKey::read).map(SecretKey)).transpose()
    }
}

/// A player in a step's answer. One with no id is a bot that fills a seat.
fn label(name: &str, id: Option<&str>) -> String {
    format!("{name} ({})", id.unwrap_or("bot"))
}

/// Reads one of a tournament's files. An error names it.
pub fn read<T>(
    path: &Path,
    parse: impl FnOnce(File) -> Result<T, TournamentError>,
) -> anyhow::Result<T> {
    let name = || path.display().to_string();
    parse(File::open(path).with_context(name)?).with_context(name)
}

/// The secret in the organizer's own file, or in a revealed commitment.
pub fn read_secret(path: &Path) -> anyhow::Result<Seed> {
    crate::verify::secret_in(&crate::club::audit::read_file(path)?)
        .with_context(|| path.display().to_string())
}

fn write(path: &Path, secret: bool, text: &str) -> anyhow::Result<()> {
    output::write_file(path, secret, |file| Ok(file.write_all(text.as_bytes())?))
}

/// A secret that is lost cannot be made again, and a commitment may be published already.
fn refuse_to_replace(paths: &[&Path]) -> anyhow::Result<()> {
    match paths.iter().find(|path| path.exists()) {
        Some(path) => {
            anyhow::bail!("{} exists already; move it away, or name another file", path.display())
        }
        None => Ok(()),
    }
}

/// Prints the JSON or the sentence.
pub fn tell(
    common: &Common,
    out: &mut Out,
    json: impl serde::Serialize,
    text: String,
) -> anyhow::Result<()> {
    if common.json {
        out.json(&json)
    } else {
        writeln!(out, "{}", crate::printable::printable(&text))
    }
    .map_err(Into::into)
}
