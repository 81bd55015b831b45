use std::path::PathBuf;

use super::{Named, OwnKey};
use crate::cli::Common;
use crate::cli::export::{check_ending, write_log};
use crate::cli::output::Out;
use crate::club::request::{CloseTournament, GetTournamentLog};
use crate::verify::{Item, Source};

/// Make the standings final, seal them, and write the one file that players check
///
/// The file holds the tournament's log, its games, the seal and the secret. Repeat the command to
/// write it again.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament close club --name friday --out friday.amlog"
)]
pub struct Args {
    #[command(flatten)]
    tournament: Named,
    /// The file to publish: .amlog, or .jsonl for text
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    key: OwnKey,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    check_ending(&args.out)?;
    let (name, key) = (&args.tournament.name, args.key.read()?);
    let door = args.tournament.door()?;
    let answer = door.ask(name, CloseTournament { key })?;
    let file = door.fetch(name, GetTournamentLog {})?;
    door.close()?;
    write_log(&args.out, false, out, |writer| {
        Source::reader("the tournament's file", &file[..]).try_for_each(|item| {
            match (item.valid_game()?, &item) {
                (Some(log), _) => anyhow::Ok(writer.game(log)?),
                (_, Item::Record(record)) => Ok(writer.record(record)?),
                _ => Ok(()),
            }
        })
    })?;
    let (head, key) = (answer.head, &answer.key);
    let old = String::from_iter(
        answer.replaces.map(|old| format!(" It replaces the file with the head {old}.")),
    );
    let text = format!(
        "Publish {}.{old} Its head is {head}, sealed with the key {key}",
        args.out.display()
    );
    super::tell(common, out, answer, text)
}
