use super::Why;
use super::rule::Decision;
use crate::Seat;
use crate::cli::output::Out;
use crate::cli::{Common, args};
use crate::club::request::SeatPlayer;

/// Let a person or a bot take over a seat, or give it back
///
/// The seat's result stays with the player who was drawn there, unless she is marked absent with
/// `rule --absent`. Her own name gives her the seat back.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay tournament substitute club --game friday-r1-t2 --seat 3 --bot master \\
    --by Kari --why \"Ola had to leave\"")]
#[command(group = clap::ArgGroup::new("who").required(true).multiple(true).args(["player", "bot"]))]
pub struct Args {
    #[command(flatten)]
    decision: Decision,
    /// The seat, from 0
    #[arg(long, value_name = "N", value_parser = args::seat)]
    seat: Seat,
    /// The person who is to sit there. If she has checked in, her link leads to the seat
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The bot that is to play there
    #[arg(long)]
    bot: Option<String>,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let Args { decision: Decision { target, why: Why { by, why } }, seat, player, bot } = args;
    let request =
        SeatPlayer { name: player, by: Some(by), why: Some(why), ..SeatPlayer::default() };
    let stored = target.seat("substitute", seat, request, bot)?;
    let token = stored.token.iter().flatten().map(|token| format!(" The seat's token is {token}."));
    let text = format!(
        "The substitution is entry {} of {}.{}",
        stored.revision,
        &*target.game,
        String::from_iter(token)
    );
    super::tell(common, out, stored, text)
}
