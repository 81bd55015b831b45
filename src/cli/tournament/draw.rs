use std::path::PathBuf;

use super::{Named, OwnKey, label};
use crate::cli::Common;
use crate::cli::output::{self, BOLD, Out};
use crate::club::request::{self, CallRoll};
use crate::printable::printable;
use crate::tournament::evening::drawn_from;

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
    /// Take back the roll call that waits for its dice
    #[arg(long, requires_all = ["by", "why"])]
    again: bool,
    /// Who decided that
    #[arg(long, value_name = "NAME", requires = "again")]
    by: Option<String>,
    /// Why
    #[arg(long, value_name = "TEXT", requires = "again")]
    why: Option<String>,
    /// Write the signed head to this file, for the players to keep
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    key: OwnKey,
}

/// Seat and deal the next round, by chance from the players' phones, or from dice
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay tournament draw club --name friday")]
pub struct Draw {
    #[command(flatten)]
    tournament: Named,
    /// At least eight dice, rolled in front of the room after the roll call
    #[arg(long, visible_alias = "dice", value_name = "DICE", allow_hyphen_values = true)]
    outside_value: Option<String>,
    /// Throw away a roll call that waits for dice, and ask the phones again
    #[arg(long, conflicts_with = "outside_value")]
    again: bool,
    /// Seat the leaders alone. Their game decides the top places
    #[arg(long)]
    r#final: bool,
}

pub fn roll_call(args: RollCall, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let request = CallRoll {
        r#final: Some(args.r#final),
        again: Some(args.again),
        by: args.by,
        why: args.why,
        key: args.key.read()?,
    };
    let answer = args.tournament.door()?.ask_last(&args.tournament.name, request)?;
    let note = answer.signed_head.to_string();
    args.out.iter().try_for_each(|path| super::write(path, false, &note))?;
    if common.json {
        return Ok(out.json(&answer)?);
    }
    for player in &answer.players {
        out.say(printable(&label(&player.name, Some(&player.id))))?;
    }
    out.say(format_args!(
        "\nPresent for round {}: {}. Let the players keep this, and then roll the dice:\n",
        answer.round,
        answer.players.len()
    ))?;
    Ok(note.lines().try_for_each(|line| out.say(printable(line)))?)
}

pub fn draw(
    Draw { tournament, outside_value, again, r#final }: Draw,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    let request =
        request::Draw { outside_value, r#final: Some(r#final), round: None, again: Some(again) };
    let answer = tournament.door()?.ask_last(&tournament.name, request)?;
    let (round, number) = (&answer.round, answer.round.round);
    if !answer.new {
        output::note(format_args!(
            "round {number} was drawn from these dice already, and nothing changed; a new round needs new ones"
        ));
    }
    if common.json {
        return Ok(out.json(&answer)?);
    }
    let kind = if round.r#final { ", the final" } else { "" };
    out.say(format_args!(
        "{BOLD}Round {number}{kind}{BOLD:#}, drawn from {}, with the players from seat 0:",
        printable(&drawn_from(
            &round.phones,
            &round.missing,
            &round.outside_value,
            crate::Lang::English
        ))
    ))?;
    for table in &round.tables {
        let players = table.players.iter().map(|player| label(&player.name, player.id.as_deref()));
        out.say(printable(&format!("{}: {}", table.game, Vec::from_iter(players).join(", "))))?;
    }
    if !round.by_lot.is_empty() {
        out.say(printable(&format!(
            "The last seats went by lot among {}.",
            round.by_lot.join(", ")
        )))?;
    }
    Ok(())
}
