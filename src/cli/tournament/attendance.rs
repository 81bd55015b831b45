use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::{Named, items, label};
use crate::cli::output::Out;
use crate::cli::remote::Door;
use crate::cli::{Common, args};
use crate::club::Club;
use crate::printable::printable;
use crate::tournament::{Arrival, Entrant, read_roster};

/// So many players fit in a request, whatever their names.
const PLAYERS_PER_REQUEST: usize = 100;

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
    player: String,
}

pub fn check_in(args: CheckIn, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let CheckIn { tournament, roster, player, id, bot } = args;
    let entrants = match &roster {
        Some(path) => super::read(path, read_roster)?,
        None => vec![Entrant { line: 0, name: player.unwrap_or_default(), id, bot }],
    };
    ensure!(!entrants.is_empty(), "the roster has no players");
    let arrival = |club: &Club, Entrant { line, name, id, bot }: Entrant| {
        let place = || {
            roster
                .as_ref()
                .map_or("--bot".into(), |path| format!("{}: line {line}", path.display()))
        };
        let bot = bot.as_deref().map(args::bot).transpose().with_context(place)?;
        anyhow::Ok(Arrival { name, id, bot: bot.map(|bot| club.enter_bot(&bot)).transpose()? })
    };
    let door = tournament.door(None)?;
    let at_once =
        if matches!(door, Door::Served(_)) { PLAYERS_PER_REQUEST } else { entrants.len() };
    let (mut players, mut changed, mut present) = (Vec::new(), 0, Value::Null);
    for some in entrants.chunks(at_once) {
        let each = some
            .iter()
            .map(|Entrant { name, id, bot, .. }| json!({ "name": name, "id": id, "bot": bot }));
        let answer = door.post(
            &tournament.address("/check-in"),
            &json!({ "players": Vec::from_iter(each) }),
            |club| {
                let arrivals: anyhow::Result<Vec<_>> =
                    some.iter().map(|entrant| arrival(club, entrant.clone())).collect();
                Ok(club.desk(&tournament.name).check_in(&arrivals?)?)
            },
        )?;
        players.extend_from_slice(items(&answer["players"]));
        (changed, present) =
            (changed + answer["changed"].as_u64().unwrap_or(0), answer["present"].clone());
    }
    door.close()?;
    tell(
        "Checked in",
        json!({ "players": players, "changed": changed, "present": present }),
        common,
        out,
    )
}

pub fn withdraw(
    Withdraw { tournament, player }: Withdraw,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    let door = tournament.door(None)?;
    let withdraw = |club: &Club| Ok(club.desk(&tournament.name).withdraw(&player)?);
    let answer =
        door.post(&tournament.address("/withdraw"), &json!({ "player": player }), withdraw)?;
    door.close()?;
    tell("Withdrawn", answer, common, out)
}

fn tell(what: &str, answer: Value, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    for player in items(&answer["players"]).iter().filter(|_| !common.json) {
        out.say(printable(&label(player)))?;
    }
    let text = format!("{what} now: {}. Present: {}.", answer["changed"], answer["present"]);
    super::tell(common, out, answer, text)
}
