//! The mistakes that are about a whole evening.

use super::{Named, OwnKey, Why, tell};
use crate::cli::Common;
use crate::cli::output::Out;
use crate::club::request;
use crate::club::subject::MemberName;

/// Two players had each other's chairs: give each the result that she played for
///
/// At tables that are still playing, each takes the other's seat. Unless they play with real cards, both get new links.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament swap club --name friday --player Åse --with Per --by Liv --why \"Wrong tables\""
)]
pub struct Swap {
    #[command(flatten)]
    tournament: Named,
    /// One of them, by id or name
    #[arg(long, value_name = "ID-OR-NAME")]
    player: MemberName,
    /// The other
    #[arg(long, value_name = "ID-OR-NAME")]
    with: MemberName,
    /// The round [default: the last]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Set the closing aside, if there is one. Then close again
    #[arg(long)]
    appeal: bool,
    #[command(flatten)]
    why: Why,
}

/// Call off a tournament that was opened by accident, or was a trial. It then counts in no season
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament cancel club --name friday --by Liv --why \"A trial\""
)]
pub struct Cancel {
    #[command(flatten)]
    tournament: Named,
    /// Let it count after all
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    why: Why,
    #[command(flatten)]
    key: OwnKey,
}

pub fn swap(args: Swap, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let Swap { tournament, player, with, round, appeal, why: Why { by, why } } = args;
    let names = format!("{} and {}", &*player, &*with);
    let request = request::Swap {
        players: vec![player, with],
        round,
        appeal: Some(appeal),
        by: Some(by),
        why,
    };
    let answer = tournament.door()?.ask_last(&tournament.name, request)?;
    let next = if answer.under_appeal { " Close the tournament again." } else { "" };
    tell(common, out, answer, format!("{names} have the results that they played for.{next}"))
}

pub fn cancel(args: Cancel, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let Cancel { tournament, undo, why: Why { by, why }, key } = args;
    let request = request::Cancel { undo: Some(undo), by: Some(by), why, key: key.read()? };
    let answer = tournament.door()?.ask_last(&tournament.name, request)?;
    let text = if undo {
        "It counts in the season."
    } else {
        "It is called off, and counts in no season."
    };
    tell(common, out, answer, text.into())
}
