use std::path::PathBuf;

use anyhow::ensure;

use super::{Named, label};
use crate::cli::Common;
use crate::cli::output::{self, Out};
use crate::club::Attendance;
use crate::club::request::{self, Newcomer};
use crate::club::subject::MemberName;
use crate::lang::say;
use crate::printable::printable;
use crate::tournament::Roster;

/// Let players in, at any time. They are in every round whose roll is not called yet
///
/// A roster is CSV or .xlsx with a column "navn" or "name", and perhaps "medlemsnr" or "id", "kallenavn" and "bot".
/// Hidden rows, and those who have not said that they come, are left out. If it is not sure who
/// somebody is, nobody is checked in, and it asks.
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
    /// What she is to be shown as. Her name then enters no file that is published
    #[arg(long, value_name = "NAME", conflicts_with = "roster")]
    nickname: Option<String>,
    /// Answers a question: she is the person that the club knows by this id
    #[arg(long, value_name = "ID", conflicts_with_all = ["roster", "new"])]
    same_as: Option<String>,
    /// Answers a question: she is none of the people that the club knows
    #[arg(long, conflicts_with = "roster")]
    new: bool,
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
    let CheckIn { tournament, roster: path, player, id, bot, nickname, same_as, new } = args;
    let (players, places, left_out) = match &path {
        Some(path) => {
            let roster = super::read(path, |file| {
                Roster::read(file).and_then(|it| it.check().map(|()| it))
            })?;
            ensure!(!roster.entrants.is_empty(), "the roster has no players who are coming");
            let places = roster
                .entrants
                .iter()
                .map(|it| format!("{}: line {}", path.display(), it.line))
                .collect();
            (roster.entrants.into_iter().map(Newcomer::from).collect(), places, roster.left_out)
        }
        None => {
            let one = Newcomer {
                name: player.unwrap_or_default(),
                id,
                bot,
                nickname,
                same_as,
                new: Some(new),
            };
            (vec![one], vec!["--bot".to_owned()], Vec::new())
        }
    };
    let bots =
        players.iter().zip(places).filter_map(|(one, place)| Some((one.bot.as_ref()?, place)));
    let door = tournament.door()?.with_bots(bots)?;
    let mut answer = door
        .ask_last(&tournament.name, request::CheckIn { players, roster: Some(path.is_some()) })?;
    answer.left_out.splice(0..0, left_out);
    answer.left_out.iter().for_each(|one| output::note(one.describe(common.lang)));
    if let ([player], [_], None) = (&answer.players[..], &answer.already[..], &path) {
        let name = &player.name;
        output::note(say!(
            common.lang,
            "{name:?} was checked in already. If this is another {name:?}, add --new, and her own --id or a name that tells them apart",
            "{name:?} var allerede sjekket inn. Er dette en annen {name:?}, legger du til --new, og hennes egen --id eller et navn som skiller dem"
        ));
    }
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
