use std::path::PathBuf;

use serde_json::json;

use super::{Named, OwnKey, items, label};
use crate::cli::Common;
use crate::cli::output::{self, BOLD, Out};
use crate::printable::printable;

/// Fix who is in the next round, and sign that. Show it to the room before the dice are rolled
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament roll-call club --name friday --out round-1.txt"
)]
pub struct RollCall {
    #[command(flatten)]
    tournament: Named,
    /// The round is the final
    #[arg(long)]
    r#final: bool,
    /// Write the signed head to this file, for the players to keep
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    key: OwnKey,
}

/// Seat and deal the next round, from those who are present
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament draw club --name friday --outside-value 35166241"
)]
pub struct Draw {
    #[command(flatten)]
    tournament: Named,
    /// What nobody could know at the roll call, such as eight dice rolled in front of the room
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    outside_value: String,
    /// Seat the leaders alone. Their game decides the top places
    #[arg(long)]
    r#final: bool,
}

pub fn roll_call(args: RollCall, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let (tournament, key) = (&args.tournament, args.key.read()?);
    let body = json!({ "final": args.r#final, "key": key.as_ref().map(|key| key.reveal()) });
    let door = tournament.door(key)?;
    let answer = door.post(&tournament.address("/roll-call"), &body, |club| {
        Ok(club.desk(&tournament.name).roll_call(args.r#final)?)
    })?;
    door.close()?;
    let note = answer["signedHead"].as_str().unwrap_or_default();
    args.out.iter().try_for_each(|path| super::write(path, false, note))?;
    if common.json {
        return Ok(out.json(&answer)?);
    }
    let players = items(&answer["players"]);
    players.iter().try_for_each(|player| out.say(printable(&label(player))))?;
    out.say(format_args!(
        "\nPresent for round {}: {}. Let the players keep this, and then roll the dice:\n",
        answer["round"],
        players.len()
    ))?;
    Ok(note.lines().try_for_each(|line| out.say(printable(line)))?)
}

pub fn draw(
    Draw { tournament, outside_value, r#final }: Draw,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    let (door, body) =
        (tournament.door(None)?, json!({ "outsideValue": outside_value, "final": r#final }));
    let answer = door.post(&tournament.address("/draw"), &body, |club| {
        Ok(club.desk(&tournament.name).draw(&outside_value, r#final)?)
    })?;
    door.close()?;
    if answer["new"] == false {
        output::note(format_args!(
            "round {} was drawn from this value already, and nothing changed; a new round needs a new value",
            answer["round"]
        ));
    }
    if common.json {
        return Ok(out.json(&answer)?);
    }
    let kind = if answer["final"] == true { ", the final" } else { "" };
    out.say(format_args!(
        "{BOLD}Round {}{kind}{BOLD:#}, drawn from {}, with the players from seat 0:",
        answer["round"],
        printable(&format!("{:?}", outside_value.trim()))
    ))?;
    for table in items(&answer["tables"]) {
        let players: Vec<_> = items(&table["players"]).iter().map(label).collect();
        out.say(printable(&format!(
            "{}: {}",
            table["game"].as_str().unwrap_or_default(),
            players.join(", ")
        )))?;
    }
    Ok(())
}
