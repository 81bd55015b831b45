use std::path::PathBuf;

use anyhow::ensure;

use super::{Named, label};
use crate::cli::Common;
use crate::cli::output::Out;
use crate::club::Attendance;
use crate::club::request::{self, Newcomer};
use crate::club::subject::MemberName;
use crate::printable::printable;
use crate::tournament::{Entrant, read_roster};

/// Let players in, at any time. They are in every round whose roll is not called yet
///
/// A roster is CSV or .xlsx with a column "navn" or "name", and perhaps "medlemsnr" or "id", and "bot".
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament check-in club --name friday --roster roster.xlsx"
)]
#[command(group = clap::ArgGroup::new("who").required(true).args(["roster", "player"]))]
pub struct CheckIn {
    #[command(flatten)]
    tournament: Named,
    /// A list of players
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// One player's name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Her member number, which tells her from others of that name
    #[arg(long, conflicts_with = "roster")]
    id: Option<String>,
    /// The bot that plays under that name
    #[arg(long, conflicts_with = "roster")]
    bot: Option<String>,
}

/// Leave a player out of the rounds to come. Her results stand, and she can check in again
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament withdraw club --name friday --player Åse"
)]
pub struct Withdraw {
    #[command(flatten)]
    tournament: Named,
    /// Her id or her name
    #[arg(long, value_name = "ID-OR-NAME")]
    player: MemberName,
}

pub fn check_in(args: CheckIn, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let CheckIn { tournament, roster, player, id, bot } = args;
    let entrants = match &roster {
        Some(path) => super::read(path, read_roster)?,
        None => vec![Entrant { line: 0, name: player.unwrap_or_default(), id, bot }],
    };
    ensure!(!entrants.is_empty(), "the roster has no players");
    let place = |line| {
        roster.as_ref().map_or("--bot".into(), |path| format!("{}: line {line}", path.display()))
    };
    let bots =
        entrants.iter().filter_map(|entrant| Some((entrant.bot.as_ref()?, place(entrant.line))));
    let door = tournament.door()?.with_bots(bots)?;
    let players =
        entrants.into_iter().map(|Entrant { name, id, bot, .. }| Newcomer { name, id, bot });
    let answer =
        door.ask_last(&tournament.name, request::CheckIn { players: players.collect() })?;
    tell("Checked in", &answer, common, out)
}

pub fn withdraw(
    Withdraw { tournament, player }: Withdraw,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    let answer = tournament.door()?.ask_last(&tournament.name, request::Withdraw { player })?;
    tell("Withdrawn", &answer, common, out)
}

fn tell(what: &str, answer: &Attendance, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    for player in answer.players.iter().filter(|_| !common.json) {
        out.say(printable(&label(&player.name, Some(&player.id))))?;
    }
    let text = format!("{what} now: {}. Present: {}.", answer.changed, answer.present);
    super::tell(common, out, answer, text)
}
