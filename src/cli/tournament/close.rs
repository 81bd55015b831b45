use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Named, OwnKey};
use crate::cli::Common;
use crate::cli::export::{check_ending, write_log};
use crate::cli::output::Out;
use crate::cli::remote::Door;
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
    let (tournament, key) = (&args.tournament, args.key.read()?);
    let body = json!({ "key": key.as_ref().map(|key| key.reveal()) });
    let door = tournament.door(key)?;
    let answer = door.post(&tournament.address("/close"), &body, |club| {
        Ok(club.desk(&tournament.name).close()?)
    })?;
    let mut file = Vec::new();
    match &door {
        Door::Open(club) => club.desk(&tournament.name).write_evidence(&mut file)?,
        Door::Served(server) => {
            file = server.fetch("GET", &tournament.address("/log"), &Value::Null)?
        }
    }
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
    let [head, key] = ["head", "key"].map(|key| answer[key].as_str().unwrap_or_default());
    let text =
        format!("Publish {}. Its head is {head}, sealed with the key {key}", args.out.display());
    super::tell(common, out, answer, text)
}
